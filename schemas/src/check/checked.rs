//! A project with its problems, which are found when they are asked for.

use std::sync::{Arc, OnceLock};

use super::findings::Findings;
use super::{Diagnostic, check_file, errors_in_file, missing_settings};
use crate::assets::NameKind;
use crate::names::{Names, changes_names};
use crate::{AssetFile, Project, SETTINGS_FILE};

/// So many files are checked within a frame.
pub const FEW_FILES: usize = 400;

/// A project with its names and its problems.
///
/// The check of many files is only [begun](Self::begin): each file is then checked when it is first asked about, and any
/// thread can [finish](Self::finish) the rest, for all clones at once.
#[derive(Clone, Debug)]
pub struct Checked {
    project: Project,
    names: Arc<Names>,
    findings: Arc<OnceLock<Findings>>,
    /// By file, for as long as there are no findings.
    early: Arc<[OnceLock<Box<[Diagnostic]>>]>,
    /// Set by [`Self::without_errors`], so that no file is checked again to learn that it is sound.
    has_no_errors: bool,
}

impl Checked {
    pub fn new(project: Project) -> Self {
        let checked = Self::begin(project);
        checked.findings();
        checked
    }

    /// Finishes at once only if the project has [few files](FEW_FILES).
    pub fn begin(project: Project) -> Self {
        Self::begin_with(Arc::new(Names::new(&project)), project)
    }

    /// Refuses a project with the very [errors](Self::errors) that a full check finds. Warnings are not looked for
    /// until they are asked for, which a game never does.
    pub fn without_errors(project: Project) -> Result<Self, Vec<Diagnostic>> {
        let checked = Self::unchecked(Arc::new(Names::new(&project)), project);
        let project = &checked.project;
        let mut errors = Vec::new();
        for file in project.files() {
            errors.append(&mut errors_in_file(project, &checked.names, file));
        }
        if project.file(SETTINGS_FILE).is_none() {
            let place = errors.partition_point(|error| error.file() < SETTINGS_FILE);
            errors.insert(place, missing_settings());
        }
        errors.extend_from_slice(&project.skipped);
        let is_shown = checked.is_shown();
        errors.retain(|found| found.is_error() && is_shown(&found));
        if errors.is_empty() { Ok(Self { has_no_errors: true, ..checked }) } else { Err(errors) }
    }

    fn unchecked(names: Arc<Names>, project: Project) -> Self {
        let early = project.files().map(|_| OnceLock::new()).collect();
        Self { project, names, findings: Arc::default(), early, has_no_errors: false }
    }

    fn begin_with(names: Arc<Names>, project: Project) -> Self {
        let checked = Self::unchecked(names, project);
        if checked.project.files().len() <= FEW_FILES {
            checked.findings();
        }
        checked
    }

    pub fn is_finished(&self) -> bool {
        self.findings.get().is_some()
    }

    /// Checks everything that is left, unless it `is_cancelled` first.
    pub fn finish(&self, is_cancelled: &dyn Fn() -> bool) {
        if !self.is_finished() {
            let findings = Findings::new(&self.project, &self.names, is_cancelled);
            if !is_cancelled() {
                self.findings.get_or_init(|| findings);
            }
        }
    }

    fn findings(&self) -> &Findings {
        self.findings.get_or_init(|| Findings::new(&self.project, &self.names, &|| false))
    }

    /// Checks an edited version of the same project, redoing only what the edit can have changed. If that is many
    /// files, the check is only [begun](Self::begin).
    #[must_use]
    pub fn after_edit(&self, project: Project) -> Self {
        let has_names = |path| {
            self.project.file(path).zip(project.file(path)).is_none_or(|(old, new)| changes_names(old, new))
        };
        let names = if project.differences(&self.project).any(has_names) {
            Arc::new(self.names.after_edit(&project))
        } else {
            Arc::clone(&self.names)
        };
        match self.findings.get().zip(self.affected(&project)).filter(|(_, places)| places.len() <= FEW_FILES)
        {
            Some((findings, affected)) => {
                let findings = findings.after_edit(&self.project, &project, &names, affected);
                Self {
                    project,
                    names,
                    findings: Arc::new(findings.into()),
                    early: Arc::default(),
                    has_no_errors: false,
                }
            }
            None => Self::begin_with(names, project),
        }
    }

    /// The files of `edited` whose meaning differs from this project's, or `None` if any may: a name or an image has
    /// changed, or this check is not finished.
    pub fn affected_by(&self, edited: &Project) -> Option<Vec<Arc<AssetFile>>> {
        Some(self.affected(edited)?.into_iter().map(|place| Arc::clone(edited.file_at(place))).collect())
    }

    fn affected(&self, edited: &Project) -> Option<Vec<usize>> {
        #[cfg(feature = "store")]
        if !edited.has_images_of(&self.project) {
            return None;
        }
        let changed = edited.differences(&self.project).map(|path| {
            let place = edited.place(path).ok()?;
            self.names.are_kept_by(self.project.file(path)?, edited.file_at(place)).then_some(place)
        });
        Some(self.findings.get()?.users.reached_from(changed.collect::<Option<_>>()?, edited))
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn names(&self) -> &Arc<Names> {
        &self.names
    }

    /// Finishes the check if need be.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let all =
            self.findings().by_file.values().flat_map(|found| found.iter()).chain(&self.project.skipped);
        all.filter(self.is_shown())
    }

    /// Whatever else seems wrong with a newer project may be right in its own format.
    fn is_shown(&self) -> impl Fn(&&Diagnostic) -> bool + use<> {
        #[cfg(feature = "store")]
        let is_newer = self.project.is_newer();
        #[cfg(not(feature = "store"))]
        let is_newer = false;
        move |diagnostic| !is_newer || diagnostic.file() == SETTINGS_FILE
    }

    /// Finishes the check if need be.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics().filter(|diagnostic| diagnostic.is_error())
    }

    /// Until the check is finished, this lacks the warnings that take the whole project to see. It never lacks an error.
    pub fn in_file(&self, path: &str) -> &[Diagnostic] {
        match self.findings.get() {
            Some(findings) => findings.by_file.get(path).map_or(&[], |found| found),
            None => self.project.place(path).map_or(&[], |place| {
                let check = || check_file(&self.project, &self.names, self.project.file_at(place)).into();
                self.early[place].get_or_init(check)
            }),
        }
    }

    pub fn has_errors_in(&self, path: &str) -> bool {
        !self.has_no_errors && self.in_file(path).iter().any(Diagnostic::is_error)
    }

    /// Whether an asset, every parent of it, and every sub-graph and host task that it runs, is free of errors.
    pub fn is_sound(&self, kind: NameKind, index: u32) -> bool {
        if self.has_no_errors {
            return true;
        }
        let (lineage, ends) = self.names.lineage(&self.project, kind, index);
        let mut files = lineage.iter().map(|index| &self.names.declared(kind)[*index as usize].file);
        ends && !files.any(|file| self.has_errors_in(file))
            && lineage.iter().all(|index| self.runs_only_sound_parts(kind, *index))
    }
}
