//! Plays a scenario over a range of numbers and seeds, and measures each run at its end.

mod axis;
mod knob;
pub mod report;
mod runner;
mod solve;
mod statistics;

use std::num::NonZeroUsize;

use gasworks_runtime::Library;
use gasworks_schemas::Project;
use gasworks_schemas::assets::{Asset, AssetKind, Scenario};
use gasworks_schemas::check::Checked;
use gasworks_schemas::store::kind_of;

pub use axis::{Axis, Range};
pub use knob::{Knob, find_knob, knobs};
pub use solve::{Solution, read_goal, solve};
pub use statistics::{Histogram, PERCENTILES, Point, Statistics};

use super::job::Progress;
use super::reach::{errors_reached, reached};

/// Every run's value is kept until its point is summed up, so these bound the memory.
pub const MAX_POINTS: usize = 40_401;
pub const MAX_RUNS: usize = 5_000_000;

/// What to vary, and what to measure.
#[derive(Clone)]
pub struct Plan {
    pub library: Library,
    /// The scenario's file.
    pub scenario: String,
    pub measure: String,
    pub axes: Vec<Axis>,
    /// At each point. Every point gets the same seeds, so that luck does not pass for a trend.
    pub runs: usize,
    /// The first run's seed, if it is not the scenario's own. The others count up from it.
    pub seed: Option<u64>,
    /// Left out, one for each core.
    pub threads: Option<NonZeroUsize>,
}

/// Why a plan cannot be run.
#[derive(Debug)]
pub enum Refusal {
    Plan(String),
    Content(String),
}

/// A finished sweep.
pub struct Sweep {
    pub plan: Plan,
    /// The last axis changes fastest.
    pub points: Vec<Point>,
    /// Only when nothing is varied.
    pub histogram: Option<Histogram>,
}

fn scenario_in<'a>(project: &'a Project, path: &str) -> Option<&'a Scenario> {
    match project.asset(path)? {
        Asset::Scenario(scenario) => Some(scenario),
        _ => None,
    }
}

impl Plan {
    pub fn check(&self) -> Result<(), Refusal> {
        let points = self.axes.iter().fold(1, |points: usize, axis| points.saturating_mul(axis.values.len()));
        let why = match &self.axes[..] {
            [_, _, _, ..] => "a sweep varies at most two numbers".to_owned(),
            [a, b] if a.knob.is(&b.knob) => format!("`{}` is varied twice; choose another", a.knob.path),
            _ if self.runs == 0 => "a sweep needs at least 1 run".to_owned(),
            _ if points > MAX_POINTS => {
                format!("that is {points} points, and the most is {MAX_POINTS}; take longer steps")
            }
            _ if points.saturating_mul(self.runs) > MAX_RUNS => {
                format!("that is more than {MAX_RUNS} runs in all; take longer steps or fewer runs")
            }
            _ if self.measure.trim().is_empty() => "write a formula to measure".to_owned(),
            _ => {
                let Err(why) = runner::ready(self, &self.library) else { return Ok(()) };
                // An error in the content is the likelier cause, and the one to mend first.
                return Err(match self.first_error(&self.library) {
                    Some(error) => Refusal::Content(error),
                    None => Refusal::Plan(format!("cannot measure that: {why}")),
                });
            }
        };
        Err(Refusal::Plan(why))
    }

    /// `None` if it was cancelled. The plan should have passed its [check](Self::check).
    pub fn run(self, progress: &Progress) -> Option<Sweep> {
        let settings = self.axes.iter().fold(vec![Vec::new()], |settings: Vec<Vec<f64>>, axis| {
            let extended = settings
                .iter()
                .flat_map(|outer| axis.values.iter().map(move |value| [&outer[..], &[*value]].concat()));
            extended.collect()
        });
        let samples = runner::sample(&self, &settings, progress)?;
        let histogram =
            samples.first().filter(|_| self.axes.is_empty()).and_then(|only| Histogram::of(&only.values));
        let points = settings.into_iter().zip(samples).map(|(at, samples)| Point::new(at, samples)).collect();
        Some(Sweep { plan: self, points, histogram })
    }

    /// The assets that change when the varied numbers take these values, by file.
    pub fn assets_at(&self, project: &Project, values: &[f64]) -> Result<Vec<(String, Asset)>, String> {
        let mut changed: Vec<(String, Asset)> = Vec::new();
        for (Axis { knob, .. }, value) in self.axes.iter().zip(values) {
            let earlier = changed.iter().position(|(file, _)| *file == knob.file);
            let asset = earlier.map(|index| changed.remove(index).1);
            let asset = asset.or_else(|| project.asset(&knob.file).cloned());
            let mut asset = asset.ok_or_else(|| format!("{} is gone", knob.file))?;
            knob.set(&mut asset, *value)?;
            changed.push((knob.file.clone(), asset));
        }
        Ok(changed)
    }

    /// Whether a result still holds for an edited project, in which the varied numbers have these values.
    pub fn holds_for(&self, edited: &Project, values: &[f64]) -> bool {
        let swept = self.library.checked().project();
        let varied = self.assets_at(swept, values).unwrap_or_default();
        let varied_only = self.assets_at(edited, values).is_ok_and(|now| now == varied);
        let is_varied = |path: &str| varied.iter().any(|(file, _)| file == path);
        // The measure may name what the scenario does not, such as a curve.
        let may_matter = |path: &&str| kind_of(path) != Some(AssetKind::Scenario) || *path == self.scenario;
        let mut changed = edited.differences(swept).filter(may_matter);
        varied_only && changed.all(|path| is_varied(path) || edited.asset(path) == swept.asset(path))
    }

    /// In what the scenario uses, or in a file whose number is varied.
    fn first_error(&self, library: &Library) -> Option<String> {
        let checked = library.checked();
        let used = errors_reached(checked, checked.project().file(&self.scenario)?);
        let varied = self.axes.iter().flat_map(|axis| checked.in_file(&axis.knob.file));
        let error = used.into_iter().chain(varied).find(|problem| problem.is_error())?;
        Some(format!("{}: {} (the scenario uses a file with errors)", error.file(), error.message()))
    }
}

/// What the scenario at a path uses.
pub fn files_reached<'a>(checked: &'a Checked, scenario: &str) -> Vec<&'a str> {
    checked.project().file(scenario).map(|file| reached(checked, file)).unwrap_or_default()
}
