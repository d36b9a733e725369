//! Finds every problem in a project.

mod abilities;
mod actors;
mod attributes;
mod calls;
mod checked;
mod clients;
mod clocks;
mod cues;
mod dependents;
mod diagnostic;
mod display;
mod effects;
mod endings;
mod findings;
mod flow;
mod graphs;
mod kits;
mod mentions;
mod montages;
mod nodes;
mod prediction;
mod problems;
mod reach;
mod reactions;
mod scenarios;
mod settings;
mod slips;
mod steps;
mod supply;
mod tunes;

use crate::references::Needs;
use std::collections::HashSet;

pub use checked::{Checked, FEW_FILES};
pub use diagnostic::{Diagnostic, Severity};
pub use effects::SHORTEST_PERIOD;
pub use montages::LONGEST_MONTAGE;
pub use scenarios::{LARGEST_PACK, LONGEST_SCENARIO};
pub use tunes::tuned_abilities;

use self::problems::Problems;
use crate::assets::{Asset, Curve, NameKind, TagList};
use crate::limits::MAX_PROBLEMS;
use crate::names::{LONGEST_LINEAGE, Names, caseless, fold, name_key, name_map, name_problem};
use crate::path::{FieldPath, Segment};
use crate::sort::sort_by_key;
use crate::{AssetFile, Project, SETTINGS_FILE};

/// The problems of one file, which need not be part of the project, without the warnings that take all files to see.
pub fn check_file(project: &Project, names: &Names, file: &AssetFile) -> Vec<Diagnostic> {
    check_with(project, names, file, None, Problems::up_to(MAX_PROBLEMS))
}

/// The same with no limit on their number, for the test that every field of every asset is checked.
pub fn check_file_in_full(project: &Project, names: &Names, file: &AssetFile) -> Vec<Diagnostic> {
    check_with(project, names, file, None, Problems::up_to(usize::MAX))
}

/// The errors that [`check_file`] gives, with no time spent on warnings.
fn errors_in_file(project: &Project, names: &Names, file: &AssetFile) -> Vec<Diagnostic> {
    check_with(project, names, file, None, Problems::errors_up_to(MAX_PROBLEMS))
}

fn missing_settings() -> Diagnostic {
    Diagnostic::new(Severity::Error, SETTINGS_FILE, "the project has no settings", "restore this file")
}

/// With the warnings that come from the project as a whole, which wait until the file has no errors.
fn check_with(
    project: &Project,
    names: &Names,
    file: &AssetFile,
    unmet: Option<Vec<Diagnostic>>,
    found: Problems,
) -> Vec<Diagnostic> {
    let mut report =
        Report { project, names, file, found, unusable: HashSet::new(), needs: Needs::default() };
    report.file_name();
    if let Some(asset) = file.asset() {
        crate::references::walk(&mut asset.clone(), &mut report);
        file.needs.get_or_init(|| std::mem::take(&mut report.needs));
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
    if !report.found.has_errors() {
        unmet.into_iter().flatten().for_each(|warning| _ = report.found.add(warning));
    }
    let mut found = report.found.finish(file.path());
    #[cfg(feature = "store")]
    {
        file.locate(&mut found);
        // What was not read may be just what a warning misses.
        found.retain(|found| !file.is_broken() || found.is_error() && !file.may_be_unread(found));
    }
    found.extend(file.unreadable.iter().cloned());
    sort_by_key(&mut found, |diagnostic| diagnostic.span().start);
    found
}

/// Collects the problems of one file.
struct Report<'a> {
    project: &'a Project,
    names: &'a Names,
    file: &'a AssetFile,
    found: Problems,
    /// Numbers that are not finite, about which there is nothing more to say.
    unusable: HashSet<FieldPath>,
    /// Gathered on the way, which spares a game's load a second walk.
    needs: Needs,
}

impl<'a> Report<'a> {
    #[cold]
    #[inline(never)]
    fn add(
        &mut self,
        severity: Severity,
        field: &FieldPath,
        message: String,
        hint: String,
    ) -> Option<&mut Diagnostic> {
        let mut diagnostic = Diagnostic::new(severity, self.file.path(), message, hint);
        diagnostic.field = field.clone();
        self.found.add(diagnostic)
    }

    #[cold]
    #[inline(never)]
    fn error(&mut self, field: &FieldPath, message: impl Into<String>, hint: impl Into<String>) {
        if !self.unusable.contains(field) {
            self.add(Severity::Error, field, message.into(), hint.into());
        }
    }

    /// An error about something that is not written, which a broken file may hold in a part that was not read.
    #[cold]
    #[inline(never)]
    fn lack(&mut self, field: &FieldPath, message: impl Into<String>, hint: impl Into<String>) {
        if !self.file.is_broken() {
            self.error(field, message, hint);
        }
    }

    #[cold]
    #[inline(never)]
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
        } else if let Some(index) = self.names.find_declared(kind, name)
            && let other = &self.names.declared(kind)[index as usize].file
            && other != self.file.path()
        {
            self.error(
                &top,
                format!("the {} `{name}` is also declared by {other}", kind.noun()),
                "rename one of the files",
            );
        }
    }

    /// What two declarations must not share. A bundle may hold names that differ only in how they are composed.
    fn identity(&self, name: &str) -> String {
        self.identity_form()(name)
    }

    fn identity_form(&self) -> fn(&str) -> String {
        if self.file.is_bare() { caseless } else { fold }
    }

    /// Reports each name that repeats an earlier one.
    fn unique<'n>(
        &mut self,
        noun: &str,
        names: impl IntoIterator<Item = &'n String>,
        field: impl Fn(usize) -> FieldPath,
    ) {
        let names: Vec<&String> = names.into_iter().collect();
        self.unique_among(noun, &names, &field);
    }

    /// Apart from [`Self::unique`], so that it is compiled once.
    fn unique_among(&mut self, noun: &str, names: &[&String], field: &dyn Fn(usize) -> FieldPath) {
        if names.len() < 2 {
            return;
        }
        let mut seen = name_map(names.len());
        for (index, name) in names.iter().enumerate() {
            if seen.insert(name_key(name, self.identity_form()), ()).is_some() {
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
        if !self.found.wants_warnings() {
            return;
        }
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
