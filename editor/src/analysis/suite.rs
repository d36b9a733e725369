//! A project's scenarios, run as tests.

use std::sync::Arc;

use gasworks_runtime::scenario::{Options, Outcome, Playback, TooLong, Verdict};
use gasworks_runtime::{Library, NoHost};
use gasworks_schemas::assets::{Asset, AssetKind, Scenario, ScenarioStep};
use gasworks_schemas::names::fold;
use gasworks_schemas::{AssetFile, Diagnostic, Project};

use super::job::Progress;
use super::reach::errors_reached;
use super::runaway::{MAX_WORK, STINT};

/// What one scenario came to.
#[derive(Clone, Debug)]
pub struct Report {
    pub file: Arc<AssetFile>,
    /// The first error in its file, or else in a file that it uses. With one, it is not played.
    pub error: Option<Diagnostic>,
    /// Each run of an expectation, and each step that could not be done, in order of time.
    pub checks: Vec<Outcome>,
    pub stopped: Option<TooLong>,
}

impl Report {
    /// If it is cancelled, the report is of only a part of the run.
    pub fn new(library: &Library, file: &Arc<AssetFile>, options: Options, progress: &Progress) -> Self {
        let error = errors_reached(library.checked(), file).first().copied().cloned();
        let mut report = Self { file: Arc::clone(file), error, checks: Vec::new(), stopped: None };
        if report.error.is_some() {
            return report;
        }
        let mut playback = Playback::of_file(library, file, options);
        while !progress.is_cancelled() {
            let played = playback.play_some(playback.duration(), STINT, &mut NoHost);
            report
                .checks
                .extend(playback.drain_outcomes().filter(|outcome| outcome.verdict != Verdict::Done));
            if played != Ok(false) {
                report.stopped = played.err();
                break;
            }
        }
        report
    }

    pub fn scenario(&self) -> Option<&Scenario> {
        match self.file.asset()? {
            Asset::Scenario(scenario) => Some(scenario),
            _ => None,
        }
    }

    pub fn step(&self, outcome: &Outcome) -> Option<&ScenarioStep> {
        self.scenario()?.steps.get(outcome.step)
    }

    pub fn failures(&self) -> impl Iterator<Item = &Outcome> {
        self.checks.iter().filter(|outcome| outcome.is_failure())
    }

    pub fn passed(&self) -> bool {
        self.error.is_none() && self.stopped.is_none() && self.failures().next().is_none()
    }
}

/// In order of name.
pub fn scenarios(project: &Project) -> Vec<&Arc<AssetFile>> {
    let mut files: Vec<_> = project.files().filter(|file| file.kind() == AssetKind::Scenario).collect();
    files.sort_by_cached_key(|file| fold(file.name()));
    files
}

/// A report for each of the project's [`scenarios`]. Those of a cancelled run are not to be used.
pub fn run_all(library: &Library, progress: &Progress) -> Vec<Report> {
    let (files, options) = (scenarios(library.checked().project()), Options::default().most_work(MAX_WORK));
    progress.expect(files.len() as u64);
    let wanted = files.into_iter().take_while(|_| !progress.is_cancelled());
    wanted
        .map(|file| Report::new(library, file, options, progress))
        .inspect(|_| progress.finish_piece())
        .collect()
}
