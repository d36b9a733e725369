//! Finds every problem in a project.

mod abilities;
mod actors;
mod attributes;
mod calls;
mod clients;
mod cues;
mod dependents;
mod diagnostic;
mod effects;
mod flow;
mod graphs;
mod mentions;
mod montages;
mod nodes;
mod prediction;
mod reach;
mod reactions;
mod scenarios;
mod settings;
mod slips;
mod supply;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

pub use diagnostic::{Diagnostic, Severity};
pub use effects::SHORTEST_PERIOD;
pub use montages::LONGEST_MONTAGE;
pub use scenarios::LONGEST_SCENARIO;

use crate::assets::{Asset, AssetKind, Curve, NameKind, TagList};
use crate::names::{LONGEST_LINEAGE, Names, fold, name_problem};
use crate::path::{FieldPath, Segment};
use crate::{AssetFile, Project, SETTINGS_FILE};
use prediction::Prediction;
use supply::{Ledger, Supply};

/// A project with its names and its problems.
#[derive(Clone, Debug)]
pub struct Checked {
    project: Project,
    names: Arc<Names>,
    by_file: BTreeMap<String, Vec<Diagnostic>>,
    ledgers: BTreeMap<String, Arc<Ledger>>,
    supply: Supply,
    prediction: Prediction,
}

impl Checked {
    pub fn new(project: Project) -> Self {
        let mut checked = Self {
            names: Arc::new(Names::new(&project)),
            project,
            by_file: BTreeMap::new(),
            ledgers: BTreeMap::new(),
            supply: Supply::default(),
            prediction: Prediction::default(),
        };
        checked.check_again(checked.project.files().cloned().collect());
        if checked.project.file(SETTINGS_FILE).is_none() {
            let missing = Diagnostic::new(
                Severity::Error,
                SETTINGS_FILE,
                "the project has no settings",
                "restore this file",
            );
            checked.by_file.insert(SETTINGS_FILE.to_owned(), vec![missing]);
        }
        checked
    }

    /// Checks an edited version of the same project, redoing only what the edit can have changed.
    #[must_use]
    pub fn after_edit(&self, project: Project) -> Self {
        let Some(affected) = self.affected_by(&project) else { return Self::new(project) };
        let mut checked = Self {
            project,
            names: Arc::clone(&self.names),
            by_file: self.by_file.clone(),
            ledgers: self.ledgers.clone(),
            supply: self.supply.clone(),
            prediction: self.prediction.clone(),
        };
        checked.check_again(affected);
        checked
    }

    /// Checks `files`, and those whose warnings from the project as a whole have changed with them.
    fn check_again(&mut self, mut files: Vec<Arc<AssetFile>>) {
        for file in &files {
            match Ledger::of(file, &self.names) {
                ledger if ledger.is_empty() => self.ledgers.remove(file.path()),
                ledger => self.ledgers.insert(file.path().to_owned(), Arc::new(ledger)),
            };
        }
        let repredicted = self.prediction.update(&self.project, &self.names, &files);
        let before = std::mem::replace(&mut self.supply, Supply::of(self.ledgers.values().map(Arc::as_ref)));
        let moved = self.ledgers.iter().filter(|(_, ledger)| ledger.is_moved(&before, &self.supply));
        let moved = moved.map(|(path, _)| path).chain(&repredicted);
        files.extend(moved.filter_map(|path| self.project.file(path).cloned()));
        files.sort_by(|one, other| one.path().cmp(other.path()));
        files.dedup_by(|one, other| Arc::ptr_eq(one, other));
        files.iter().for_each(|file| self.check(file));
    }

    /// The files of `edited` whose meaning differs from this project's, or `None` if any name may have changed.
    pub fn affected_by(&self, edited: &Project) -> Option<Vec<Arc<AssetFile>>> {
        let mut changed: HashSet<&str> = HashSet::new();
        for path in edited.differences(&self.project) {
            let file = self.project.file(path).and(edited.file(path))?;
            if matches!(file.kind(), AssetKind::Settings | AssetKind::Tags | AssetKind::Attributes) {
                return None;
            }
            changed.insert(file.path());
        }
        let has_changed = |kind: NameKind, index: u32| {
            changed.contains(self.names.declared(kind)[index as usize].file.as_str())
        };
        let graphs = dependents::graphs_that_depend_on(edited, &self.names, &changed);
        let has_cue_changed =
            changed.iter().any(|path| edited.file(path).is_some_and(|file| file.kind() == AssetKind::Cue));
        let depends_on_change = |file: &AssetFile| match file.asset() {
            Some(Asset::Effect(effect)) if effect.parent.is_some() => {
                let index = self.names.find_declared(NameKind::Effect, file.name());
                let lineage = index.map(|index| self.names.lineage(edited, NameKind::Effect, index).0);
                lineage.into_iter().flatten().any(|index| has_changed(NameKind::Effect, index))
            }
            Some(Asset::Scenario(scenario)) => {
                let templates = scenario.actors.iter().filter_map(|(_, actor)| actor.template.as_ref());
                let mut found = templates.filter_map(|name| self.names.find(NameKind::Actor, name).ok());
                found.any(|index| has_changed(NameKind::Actor, index))
            }
            Some(Asset::Settings(settings)) => !settings.tag_responses.is_empty(),
            Some(Asset::Ability(_) | Asset::Graph(_)) => graphs.contains(file.path()),
            Some(Asset::Cue(_)) => has_cue_changed,
            _ => false,
        };
        Some(
            edited
                .files()
                .filter(|file| changed.contains(file.path()) || depends_on_change(file))
                .cloned()
                .collect(),
        )
    }

    fn check(&mut self, file: &AssetFile) {
        let unmet = self
            .ledgers
            .get(file.path())
            .map(|ledger| ledger.warnings(file.path(), &self.names, &self.supply));
        let wider = [&unmet.unwrap_or_default(), self.prediction.warnings(file.path())].concat();
        let found = check_with(&self.project, &self.names, file, wider);
        if found.is_empty() {
            self.by_file.remove(file.path());
        } else {
            self.by_file.insert(file.path().to_owned(), found);
        }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn names(&self) -> &Arc<Names> {
        &self.names
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        // Whatever else seems wrong with a newer project may be right in its own format.
        #[cfg(feature = "store")]
        let is_newer = self.project.is_newer();
        #[cfg(not(feature = "store"))]
        let is_newer = false;
        let all = self.by_file.values().flatten().chain(&self.project.skipped);
        all.filter(move |diagnostic| !is_newer || diagnostic.file() == SETTINGS_FILE)
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics().filter(|diagnostic| diagnostic.is_error())
    }

    pub fn in_file(&self, path: &str) -> &[Diagnostic] {
        self.by_file.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn has_errors_in(&self, path: &str) -> bool {
        self.in_file(path).iter().any(Diagnostic::is_error)
    }

    /// Whether an asset, every parent of it, and every sub-graph and host task that it runs, is free of errors.
    pub fn is_sound(&self, kind: NameKind, index: u32) -> bool {
        let (lineage, ends) = self.names.lineage(&self.project, kind, index);
        let mut files = lineage.iter().map(|index| &self.names.declared(kind)[*index as usize].file);
        ends && !files.any(|file| self.has_errors_in(file)) && self.runs_only_sound_parts(kind, index)
    }
}

/// The problems of one file, which need not be part of the project.
pub fn check_file(project: &Project, names: &Names, file: &AssetFile) -> Vec<Diagnostic> {
    check_with(project, names, file, Vec::new())
}

/// With the warnings that come from the project as a whole, which wait until the file has no errors.
fn check_with(project: &Project, names: &Names, file: &AssetFile, unmet: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut report = Report { project, names, file, found: Vec::new(), unusable: HashSet::new() };
    report.file_name();
    if let Some(asset) = file.asset() {
        crate::references::walk(&mut asset.clone(), &mut report);
        match asset {
            Asset::Settings(settings) => report.settings(settings),
            Asset::Tags(list) => report.tag_list(list),
            Asset::Attributes(set) => report.attribute_set(set),
            Asset::Curve(curve) => report.curve(curve),
            Asset::Effect(effect) => report.effect(effect),
            Asset::Actor(template) => report.template(template),
            Asset::Scenario(scenario) => report.scenario(scenario),
            Asset::Ability(ability) => report.ability(ability),
            Asset::Graph(sub_graph) => report.sub_graph(sub_graph),
            Asset::Montage(montage) => report.montage(montage),
            Asset::Cue(cue) => report.cue(cue),
        }
    }
    let mut found = report.found;
    if !found.iter().any(Diagnostic::is_error) {
        found.extend(unmet);
    }
    #[cfg(feature = "store")]
    {
        file.locate(&mut found);
        // What was not read may be just what a warning misses.
        found.retain(|found| !file.is_broken() || found.is_error() && !file.may_be_unread(found));
    }
    found.extend(file.unreadable.iter().cloned());
    found.sort_by_key(|diagnostic| diagnostic.span().start);
    found
}

/// Collects the problems of one file.
struct Report<'a> {
    project: &'a Project,
    names: &'a Names,
    file: &'a AssetFile,
    found: Vec<Diagnostic>,
    /// Numbers that are not finite, about which there is nothing more to say.
    unusable: HashSet<FieldPath>,
}

impl<'a> Report<'a> {
    fn add(
        &mut self,
        severity: Severity,
        field: &FieldPath,
        message: String,
        hint: String,
    ) -> &mut Diagnostic {
        let mut diagnostic = Diagnostic::new(severity, self.file.path(), message, hint);
        diagnostic.field = field.clone();
        self.found.push_mut(diagnostic)
    }

    fn error(&mut self, field: &FieldPath, message: impl Into<String>, hint: impl Into<String>) {
        if !self.unusable.contains(field) {
            self.add(Severity::Error, field, message.into(), hint.into());
        }
    }

    /// An error about something that is not written, which a broken file may hold in a part that was not read.
    fn lack(&mut self, field: &FieldPath, message: impl Into<String>, hint: impl Into<String>) {
        if !self.file.is_broken() {
            self.error(field, message, hint);
        }
    }

    fn warning(&mut self, field: &FieldPath, message: impl Into<String>, hint: impl Into<String>) {
        if !self.unusable.contains(field) {
            self.add(Severity::Warning, field, message.into(), hint.into());
        }
    }

    /// This file's index among its kind, unless another file has taken its name.
    fn own_index(&self) -> Option<u32> {
        let kind = NameKind::of_asset(self.file.kind())?;
        let index = self.names.find_declared(kind, self.file.name())?;
        (self.names.declared(kind)[index as usize].file == self.file.path()).then_some(index)
    }

    /// Another file's asset, unless parts of it were not read.
    fn whole_asset(&self, kind: NameKind, index: u32) -> Option<&'a Asset> {
        let file = self.project.file(&self.names.declared(kind).get(index as usize)?.file)?;
        file.asset().filter(|_| !file.is_broken())
    }

    fn file_name(&mut self) {
        let Some(kind) = NameKind::of_asset(self.file.kind()) else { return };
        let (top, name) = (FieldPath::default(), self.file.name());
        if let Some(problem) = name_problem(Some(kind), name) {
            self.error(&top, problem, "rename the file");
        } else if let (Some(index), None) = (self.names.find_declared(kind, name), self.own_index()) {
            let other = &self.names.declared(kind)[index as usize].file;
            self.error(
                &top,
                format!("the {} `{name}` is also declared by {other}", kind.noun()),
                "rename one of the files",
            );
        }
    }

    /// Reports each name that repeats an earlier one.
    fn unique<'n>(
        &mut self,
        noun: &str,
        names: impl IntoIterator<Item = &'n String>,
        field: impl Fn(usize) -> FieldPath,
    ) {
        let mut seen = HashSet::new();
        for (index, name) in names.into_iter().enumerate() {
            if !seen.insert(fold(name)) {
                self.error(
                    &field(index),
                    format!("the {noun} `{name}` is listed twice"),
                    "rename or remove one of them",
                );
            }
        }
    }

    fn lineage(&mut self, kind: NameKind, field: &'static str) {
        let Some(index) = self.own_index() else { return };
        if let (lineage, false) = self.names.lineage(self.project, kind, index) {
            let mut chain: Vec<&str> = lineage.iter().map(|index| self.names.name(kind, *index)).collect();
            let fault = if chain.len() > LONGEST_LINEAGE {
                chain.splice(3.., ["…"]);
                format!("is longer than {LONGEST_LINEAGE}")
            } else {
                let (from_last, _) = self.names.lineage(self.project, kind, lineage[lineage.len() - 1]);
                chain.push(self.names.name(kind, *from_last.get(1).unwrap_or(&from_last[0])));
                "is a cycle".to_owned()
            };
            let message = format!("the chain of `{field}` {fault}: {}", chain.join(" → "));
            self.error(&FieldPath::of(field), message, format!("remove `{field}` from one of them"));
        }
    }

    fn tag_list(&mut self, list: &TagList) {
        let mut seen = HashSet::new();
        for (index, (tag, _)) in list.tags.iter().enumerate().filter(|(_, (tag, _))| !seen.insert(fold(tag)))
        {
            let field = FieldPath::of("tags").join(Segment::Key(index));
            self.warning(&field, format!("the tag `{tag}` is listed twice"), "remove one of them");
        }
    }

    fn curve(&mut self, curve: &Curve) {
        let keys = FieldPath::of("keys");
        if curve.keys.is_empty() {
            self.lack(&keys, "a curve needs at least one key", "add one, such as (1, 10)");
        }
        let mut seen = HashSet::new();
        for (index, (x, _)) in curve.keys.iter().enumerate() {
            if !seen.insert((x + 0.0).to_bits()) {
                self.error(&keys.join(index), format!("two keys are at {x}"), "move or remove one of them");
            }
        }
    }
}
