use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use super::{Failure, Outcome, open, output, play};
use crate::analysis::job::Progress;
use crate::analysis::sweep::{
    Axis, Histogram, Plan, Range, Refusal, Solution, Sweep, find_knob, read_goal, report, solve,
};
use crate::describe::words::{counted, number};
use crate::document::write_output;

const LONGEST_BAR: usize = 40;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// The scenario's name
    scenario: String,
    /// What to read at the scenario's end, such as `dummy.Health`
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    measure: String,
    /// A number to vary, such as `hero.Power=10..50:5` or `Bleed.period.every=0.5..2:0.25`; at most twice
    #[arg(long, value_name = "PATH=FROM..TO:STEP", value_parser = variation)]
    vary: Vec<(String, Range)>,
    /// Runs at each point, each with the next seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    runs: usize,
    /// Finds the values of the one varied number at which the measure is this
    #[arg(long, value_name = "GOAL", allow_negative_numbers = true, value_parser = read_goal)]
    solve: Option<f64>,
    /// Starts from this seed, and not the scenario's own
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Uses this many threads, which never changes a result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Writes the table, and does not print it
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

fn variation(text: &str) -> Result<(String, Range), &'static str> {
    let parts =
        text.rsplit_once('=').and_then(|(path, range)| Some((path.trim().to_owned(), Range::parse(range)?)));
    parts.ok_or("write a path, a range and a step, such as `hero.Power=10..50:5`")
}

pub fn run(arguments: &Arguments) -> Outcome {
    let document = open(&arguments.project)?;
    let scenario = play::find_scenario(&document, &arguments.scenario)?.to_owned();
    let soundness = output::errors(&document);
    if arguments.solve.is_some() && arguments.vary.len() != 1 {
        return Err(Failure::Usage("--solve needs exactly one --vary".to_owned()));
    }
    let axis =
        |(path, range): &(String, Range)| Axis::new(find_knob(document.checked(), &scenario, path)?, *range);
    let plan = Plan {
        library: document.library().clone(),
        measure: arguments.measure.clone(),
        axes: arguments.vary.iter().map(axis).collect::<Result<_, _>>().map_err(Failure::Usage)?,
        runs: arguments.runs,
        seed: arguments.seed,
        threads: arguments.threads.and_then(|threads| NonZeroUsize::new(threads.into())),
        scenario,
    };
    plan.check().map_err(|refusal| match refusal {
        Refusal::Plan(why) => Failure::Usage(why),
        Refusal::Content(why) => Failure::Content(why),
    })?;
    let Some(sweep) = with_progress(|progress| plan.run(progress)) else { return soundness };
    match &arguments.csv {
        Some(path) => {
            report::csv(&sweep).and_then(|table| write_output(path, &table)).map_err(Failure::Usage)?;
            output::say(format_args!("Wrote {}", path.display()));
        }
        None => output::stream(|out| print(&sweep, out))?,
    }
    if let Some(goal) = arguments.solve
        && let Some(solution) = with_progress(|progress| solve(&sweep, goal, progress))
    {
        output::say(report::answer(&solution, goal));
        if !matches!(solution, Solution::Met { .. }) {
            return Err(Failure::Content("the goal was not met".to_owned()));
        }
    }
    let mut failed = sweep.points.iter().filter(|point| point.has_failed());
    let Some(first) = failed.next() else { return soundness };
    let count = counted(1 + failed.count(), "point");
    Err(Failure::Content(format!("{count} failed; the first: {}", report::trouble(first))))
}

/// Counts the runs on a terminal, once they have taken a while.
fn with_progress<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let (progress, (working, ended)) = (&Progress::default(), channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut line = String::new();
            while io::stderr().is_terminal()
                && ended.recv_timeout(Duration::from_millis(500)) == Err(RecvTimeoutError::Timeout)
            {
                let (done, total) = progress.counts();
                line = format!("{done} of {total} runs");
                let _ = write!(io::stderr(), "{line}\r");
            }
            if !line.is_empty() {
                let _ = write!(io::stderr(), "{}\r", " ".repeat(line.len()));
            }
        });
        let _until_the_work_ends = working;
        work(progress)
    })
}

fn print(sweep: &Sweep, out: &mut impl Write) -> io::Result<()> {
    if let (Some(histogram), [point]) = (&sweep.histogram, &sweep.points[..])
        && let Some(statistics) = point.statistics.as_ref().filter(|_| sweep.plan.runs > 1)
    {
        let lines = report::spread(statistics).into_iter().chain([report::trouble(point)]);
        lines.filter(|line| !line.is_empty()).try_for_each(|line| writeln!(out, "{line}"))?;
        return print_histogram(histogram, out);
    }
    let mut rows = report::rows(sweep, number);
    let last = rows[0].len() - 1;
    if rows[1..].iter().all(|row| row[last].is_empty()) {
        rows[0][last].clear();
    }
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    // Formatting refuses a width that does not fit 16 bits.
    let widths: Vec<usize> = (0..last).map(|column| width(column).min(200)).collect();
    rows.iter().try_for_each(|row| {
        let cells: String =
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}  ")).collect();
        writeln!(out, "{}", (cells + &row[last]).trim_end())
    })
}

fn print_histogram(histogram: &Histogram, out: &mut impl Write) -> io::Result<()> {
    let tallest = histogram.counts.iter().copied().max().unwrap_or(1);
    writeln!(out, "\n{:>12}  {:>8}", "from", "runs")?;
    histogram.counts.iter().enumerate().try_for_each(|(bin, count)| {
        let bar = "#".repeat((count * LONGEST_BAR).div_ceil(tallest));
        writeln!(out, "{}", format!("{:>12}  {count:>8}  {bar}", number(histogram.edge(bin))).trim_end())
    })
}
