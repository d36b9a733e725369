//! What a finished check knows. An edit shares each part that it leaves as it was.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::cues::rivals;
use super::dependents::Users;
use super::prediction::Prediction;
use super::problems::Problems;
use super::supply::{Ledger, Supply};
use super::{Diagnostic, check_with, missing_settings};
use crate::assets::AssetKind;
use crate::limits::MAX_PROBLEMS;
use crate::names::Names;
use crate::{AssetFile, Project, SETTINGS_FILE};

#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    /// Only of the files that have any.
    pub by_file: Arc<BTreeMap<Arc<str>, Arc<[Diagnostic]>>>,
    pub users: Arc<Users>,
    /// By the file's place.
    ledgers: Arc<Vec<Arc<Ledger>>>,
    supply: Arc<Supply>,
    prediction: Prediction,
}

impl Findings {
    /// If it `is_cancelled`, they are not to be used.
    pub fn new(project: &Project, names: &Names, is_cancelled: &dyn Fn() -> bool) -> Self {
        let files = || project.files().take_while(|_| !is_cancelled());
        let ledgers: Vec<_> = files().map(|file| Arc::new(Ledger::of(file, names))).collect();
        let mut findings = Self {
            by_file: Arc::default(),
            users: Arc::new(Users::new(project, names, files())),
            supply: Arc::new(Supply::of(ledgers.iter().map(Arc::as_ref))),
            ledgers: Arc::new(ledgers),
            prediction: Prediction::new(project, names, files()),
        };
        let rivals = rivals(project);
        files().enumerate().for_each(|(place, _)| findings.check(project, names, &rivals, place));
        if project.file(SETTINGS_FILE).is_none() {
            Arc::make_mut(&mut findings.by_file).insert(SETTINGS_FILE.into(), [missing_settings()].into());
        }
        findings
    }

    /// Checks the `affected` files, and those whose warnings from the project as a whole have changed with them.
    pub fn after_edit(
        &self,
        before: &Project,
        project: &Project,
        names: &Names,
        mut affected: Vec<usize>,
    ) -> Self {
        let mut findings = self.clone();
        let versions: Vec<[&AssetFile; 2]> = affected
            .iter()
            .map(|place| [before, project].map(|project| &**project.file_at(*place)))
            .collect();
        for (place, [old, new]) in
            affected.iter().zip(&versions).filter(|(_, [old, new])| !std::ptr::eq(*old, *new))
        {
            Users::update(&mut findings.users, project, names, *place, [old, new]);
            let ledger = Ledger::of(new, names);
            if ledger != *self.ledgers[*place] {
                Supply::update(&mut findings.supply, &self.ledgers[*place], &ledger);
                Arc::make_mut(&mut findings.ledgers)[*place] = Arc::new(ledger);
            }
        }
        if !Arc::ptr_eq(&self.supply, &findings.supply) {
            let is_moved = |place: &usize| findings.ledgers[*place].is_moved(&self.supply, &findings.supply);
            affected.extend((0..findings.ledgers.len()).filter(is_moved));
        }
        let repredicted = findings.prediction.update(project, names, &versions);
        affected.extend(repredicted.iter().filter_map(|path| project.place(path).ok()));
        affected.sort_unstable();
        affected.dedup();
        let has_cues = affected.iter().any(|place| project.file_at(*place).kind() == AssetKind::Cue);
        let rivals = if has_cues { rivals(project) } else { HashMap::new() };
        affected.into_iter().for_each(|place| findings.check(project, names, &rivals, place));
        findings
    }

    fn check(&mut self, project: &Project, names: &Names, rivals: &HashMap<&str, Diagnostic>, place: usize) {
        let file = project.file_at(place);
        let mut wider = self.ledgers[place].warnings(file.path(), names, &self.supply);
        wider.extend(rivals.get(file.path()).cloned());
        wider.extend_from_slice(self.prediction.warnings(file.path()));
        let found = check_with(project, names, file, Some(wider), Problems::up_to(MAX_PROBLEMS));
        match (found, self.by_file.get(file.path())) {
            (found, known) if *found == *known.map_or(&[][..], |known| known) => {}
            (found, _) if found.is_empty() => drop(Arc::make_mut(&mut self.by_file).remove(file.path())),
            (found, _) => drop(Arc::make_mut(&mut self.by_file).insert(file.path().into(), found.into())),
        }
    }
}
