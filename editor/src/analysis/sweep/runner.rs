//! Shares runs out among threads. A run depends only on its point and seed, and results keep their order.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use gasworks_runtime::scenario::{Measure, Options, Outcome, Playback, Verdict};
use gasworks_runtime::{Library, NoHost};
use gasworks_schemas::AssetFile;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::{Plan, scenario_in};
use crate::analysis::job::Progress;
use crate::analysis::log::describe_outcome;

/// For one run. It also bounds how long a cancel takes.
const MAX_WORK: u64 = 5_000_000;

/// Each costs the whole of that, so a sweep is given up after so many.
const MAX_TOO_LONG: usize = 16;

/// The runs that a thread takes at a time.
const BATCH: usize = 64;

/// What the runs at one point came to.
#[derive(Default)]
pub struct Samples {
    /// Of the runs that reached the end and did not fail, in order of seed.
    pub values: Vec<f64>,
    pub too_long: usize,
    pub failed: usize,
    /// What went wrong in the first run that failed.
    pub failure: Option<String>,
    /// What is wrong with the content at this point. Nothing was run then.
    pub error: Option<String>,
}

impl Samples {
    fn of_error(why: &str) -> Self {
        Self { error: Some(why.to_owned()), ..Self::default() }
    }

    /// `later` is of the seeds that follow.
    fn followed_by(mut self, later: Self) -> Self {
        self.values.extend(later.values);
        self.too_long += later.too_long;
        self.failed += later.failed;
        Self { failure: self.failure.or(later.failure), error: self.error.or(later.error), ..self }
    }
}

type Ready = Result<(Playback, Measure), String>;

pub fn ready(plan: &Plan, library: &Library) -> Ready {
    let file = library.checked().project().file(&plan.scenario).ok_or("the scenario is gone")?;
    let mut playback = Playback::of_file(library, file, Options::default().most_work(MAX_WORK));
    let measure = playback.watch(&plan.measure).map_err(|error| error.to_string())?;
    Ok((playback, measure))
}

fn ready_at(plan: &Plan, values: &[f64]) -> Ready {
    let mut project = plan.library.checked().project().clone();
    for (path, asset) in plan.assets_at(&project, values)? {
        project.insert(AssetFile::bare(&path, asset));
    }
    let library = plan.library.after_edit(project);
    plan.first_error(&library).map_or_else(|| ready(plan, &library), Err)
}

fn is_given_up(too_long: &AtomicUsize) -> bool {
    too_long.load(Ordering::Relaxed) > MAX_TOO_LONG
}

/// What went wrong in a run, if anything did. A wrong expectation does not count: a sweep is there to move the numbers.
fn failure(plan: &Plan, run: &mut Playback) -> Option<String> {
    let counts =
        |outcome: &Outcome| outcome.is_failure() && !matches!(outcome.verdict, Verdict::Checked { .. });
    let outcome = run.drain_outcomes().find(counts)?;
    let scenario = scenario_in(plan.library.checked().project(), &plan.scenario);
    let step = scenario.and_then(|scenario| scenario.steps.get(outcome.step));
    Some(format!("at {}: {}", outcome.at, describe_outcome(&outcome, step)))
}

fn play(
    plan: &Plan,
    ready: &Ready,
    seeds: impl Iterator<Item = u64>,
    progress: &Progress,
    too_long: &AtomicUsize,
) -> Samples {
    let mut samples = Samples { error: ready.as_ref().err().cloned(), ..Samples::default() };
    for seed in seeds.take_while(|_| !progress.is_cancelled() && !is_given_up(too_long)) {
        if let Ok((playback, measure)) = ready {
            let mut run = playback.reseeded(seed);
            match run.play(&mut NoHost).map(|()| failure(plan, &mut run)) {
                Ok(None) => samples.values.push(run.read(measure)),
                Ok(Some(why)) => {
                    samples.failed += 1;
                    samples.failure.get_or_insert(why);
                }
                Err(_) => {
                    samples.too_long += 1;
                    too_long.fetch_add(1, Ordering::Relaxed);
                }
            }
        }
        progress.finish_piece();
    }
    samples
}

/// The samples at each of `points`, or `None` once cancelled.
pub fn sample(plan: &Plan, points: &[Vec<f64>], progress: &Progress) -> Option<Vec<Samples>> {
    let own_seed = scenario_in(plan.library.checked().project(), &plan.scenario).map(|own| own.seed);
    let first_seed = plan.seed.or(own_seed).unwrap_or(0);
    let batches = plan.runs.div_ceil(BATCH);
    let too_long = AtomicUsize::new(0);
    progress.expect((points.len() * plan.runs) as u64);
    let sample_at = |values: &Vec<f64>| {
        if progress.is_cancelled() || is_given_up(&too_long) {
            return Samples::default();
        }
        let ready = ready_at(plan, values);
        let play_batch = |batch: usize| {
            let runs = batch * BATCH..plan.runs.min((batch + 1) * BATCH);
            play(plan, &ready, runs.map(|run| first_seed.wrapping_add(run as u64)), progress, &too_long)
        };
        (0..batches).into_par_iter().map(play_batch).reduce(Samples::default, Samples::followed_by)
    };
    let threads = plan.threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    // In the global pool, a long sweep would hold up the window's own work.
    let pool = |threads: usize| ThreadPoolBuilder::new().num_threads(threads).build();
    let none_has_a_value = |why: &str| points.iter().map(|_| Samples::of_error(why)).collect();
    let all = match pool(threads.min(points.len() * batches).max(1)).or_else(|_| pool(1)) {
        // One point may take far longer than the next, so any of them can go to an idle thread.
        Ok(pool) => pool.install(|| points.par_iter().with_max_len(1).map(sample_at).collect()),
        Err(error) => none_has_a_value(&format!("the system gives no thread to play on: {error}")),
    };
    if is_given_up(&too_long) {
        // Which points were reached by then depends on the threads.
        return Some(none_has_a_value(&format!(
            "given up, as more than {MAX_TOO_LONG} runs were too long; shorten the scenario, or narrow the range"
        )));
    }
    (!progress.is_cancelled()).then_some(all)
}
