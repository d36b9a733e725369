use std::path::PathBuf;

use gasworks_runtime::Micros;
use gasworks_runtime::scenario::Options;
use gasworks_schemas::assets::NameKind;

use super::{Failure, Outcome, frame_length, open, output};
use crate::analysis::timeline::Timeline;
use crate::analysis::trace::Trace;
use crate::analysis::{csv, json, log, svg};
use crate::document::write_output;

/// Every event is kept, so this bounds the memory.
const MOST_WORK: u64 = 2_000_000;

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
    let names = document.names();
    let index = names.find(NameKind::Scenario, &arguments.scenario);
    let index =
        index.map_err(|unknown| Failure::Usage(format!("{}; {}", unknown.message(), unknown.hint(names))))?;
    let soundness = output::errors(&document);
    let file = document.project().file(&names.declared(NameKind::Scenario)[index as usize].file);
    let Some(file) = file.filter(|file| file.asset().is_some()) else { return soundness };

    // Frames are work too, but they leave nothing to keep.
    let duration =
        gasworks_runtime::scenario::Playback::of_file(document.library(), file, Options::default())
            .duration();
    let frames = arguments.step.map_or(0, |frame| duration.get() / frame.get()).min(100 * MOST_WORK);
    let options =
        arguments.seed.into_iter().fold(Options::default().most_work(MOST_WORK + frames), Options::seed);
    let trace = Trace::record(
        document.library(),
        file.clone(),
        arguments.step.into_iter().fold(options, Options::frame),
    );
    report(arguments, &trace).map_err(Failure::Usage)?;
    match trace.stopped {
        Some(stopped) => Err(Failure::Content(stopped.to_string())),
        None if !trace.passed() => Err(Failure::Content("an expectation failed".to_owned())),
        None => soundness,
    }
}

fn report(arguments: &Arguments, trace: &Trace) -> Result<(), String> {
    if let Some(path) = &arguments.csv {
        write_output(path, &csv::table(&Timeline::new(trace)).map_err(|error| error.to_string())?)?;
    }
    if let Some(path) = &arguments.svg {
        write_output(path, svg::picture(trace.file.name(), &Timeline::new(trace)).as_bytes())?;
    }
    if arguments.json {
        output::say(json::run(trace));
        return Ok(());
    }
    let wrote_files = arguments.csv.is_some() || arguments.svg.is_some();
    let width = trace.actors.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    for line in log::lines(trace).iter().filter(|line| !wrote_files || line.topic == log::Topic::Trouble) {
        output::say(format_args!(
            "{:>9.3} s  {:width$}  {}",
            line.at.seconds(),
            line.actor(trace),
            line.text(trace)
        ));
    }
    arguments
        .csv
        .iter()
        .chain(&arguments.svg)
        .for_each(|path| output::say(format_args!("Wrote {}", path.display())));
    Ok(())
}
