use std::io::{self, Write};
use std::path::PathBuf;

use gasworks_runtime::Micros;
use gasworks_runtime::scenario::Options;

use super::play::{self, MAX_SHOWN, frame_length};
use super::{Failure, Outcome, open, output};
use crate::analysis::reach::errors_reached;
use crate::analysis::runaway::{Runaway, traced};
use crate::analysis::timeline::Timeline;
use crate::analysis::trace::Trace;
use crate::analysis::{csv, json, log, svg};
use crate::describe::words::counted;
use crate::document::write_output;

/// A runaway's log only repeats itself, and would take long to scroll by.
const MAX_RUNAWAY_LINES: usize = 200;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// The scenario's name
    scenario: String,
    /// Uses this seed, and not the scenario's own
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Advances in frames of this length, as a game would
    #[arg(long, value_name = "SECONDS", value_parser = frame_length)]
    step: Option<Micros>,
    /// Prints every event and the final values as JSON
    #[arg(long)]
    json: bool,
    /// Writes the timeline as a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Writes the timeline as a picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let document = open(&arguments.project)?;
    let file = document.project().file(play::find_scenario(&document, &arguments.scenario)?);
    let soundness = output::errors(&document);
    // With its faulty steps left out it would be another scenario, whose numbers would mislead.
    let Some(file) = file.filter(|file| !document.checked().has_errors_in(file.path())) else {
        return soundness;
    };
    let errors = errors_reached(document.checked(), file);

    let options = arguments.seed.into_iter().fold(Options::default(), Options::seed);
    let options = play::in_frames(document.library(), file, traced(options), arguments.step)?;
    let trace = Trace::record(document.library(), file.clone(), options);
    // Part of a timeline would pass for the whole.
    let is_whole = trace.stopped.is_none() && errors.is_empty();
    if is_whole {
        write_timelines(arguments, &trace).map_err(Failure::Usage)?;
    }
    output::stream(|out| print(arguments, &trace, is_whole, out))?;

    let failures: Vec<_> = trace.outcomes.iter().filter(|outcome| outcome.is_failure()).collect();
    for failure in failures.iter().take(MAX_SHOWN) {
        play::report_failure(&document, file, failure, "the log shows what led up to it");
    }
    if let Some(runaway) = Runaway::of(&trace) {
        play::report_stop(&document, file, runaway);
        return Err(Failure::Content(format!("{} did not reach its end", file.name())));
    }
    if let Some(error) = errors.first() {
        return Err(Failure::Content(format!("{} failed: {}", file.name(), play::error_words(file, error))));
    }
    match failures.len() {
        0 => soundness,
        failed => Err(Failure::Content(format!("{} failed", counted(failed, "check")))),
    }
}

fn write_timelines(arguments: &Arguments, trace: &Trace) -> Result<(), String> {
    if let Some(path) = &arguments.csv {
        write_output(path, &csv::table(&Timeline::new(trace)).map_err(|error| error.to_string())?)?;
    }
    if let Some(path) = &arguments.svg {
        write_output(path, svg::picture(trace.file.name(), &Timeline::new(trace)).as_bytes())?;
    }
    Ok(())
}

fn print(arguments: &Arguments, trace: &Trace, is_whole: bool, out: &mut impl Write) -> io::Result<()> {
    if arguments.json {
        serde_json::to_writer(&mut *out, &json::run(trace))?;
        return writeln!(out);
    }
    let mut written = arguments.csv.iter().chain(&arguments.svg).peekable();
    if written.peek().is_some() && is_whole {
        return written.try_for_each(|path| writeln!(out, "Wrote {}", path.display()));
    }
    let width = trace.actors.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let most = if trace.stopped.is_some() { MAX_RUNAWAY_LINES } else { usize::MAX };
    log::lines(trace).iter().take(most).try_for_each(|line| {
        writeln!(out, "{:>9.3} s  {:width$}  {}", line.at.seconds(), line.actor(trace), line.text(trace))
    })
}
