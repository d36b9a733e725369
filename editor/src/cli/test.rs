use std::path::PathBuf;
use std::sync::Arc;

use gasworks_runtime::scenario::{Options, Playback, Verdict};
use gasworks_runtime::{Micros, NoHost};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::names::fold;

use super::play::{self, MOST_SHOWN, frame_length};
use super::{Failure, Outcome, open, output};
use crate::analysis::trace::Trace;
use crate::analysis::words::counted;
use crate::document::Document;

/// A few seconds' worth, which is millions of ticks.
const MOST_WORK: u64 = 20_000_000;

/// Warnings are events, which take memory, so they are looked for in a scenario's opening only.
const WORK_WATCHED: u64 = 100_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// Runs only the scenarios whose names contain this
    filter: Option<String>,
    /// Advances in frames of this length, as a game would
    #[arg(long, value_name = "SECONDS", value_parser = frame_length)]
    step: Option<Micros>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let document = open(&arguments.project)?;
    let filter = fold(arguments.filter.as_deref().unwrap_or_default());
    let chosen = document
        .project()
        .files()
        .filter(|file| file.kind() == AssetKind::Scenario && fold(file.name()).contains(&filter));
    let mut scenarios: Vec<&Arc<AssetFile>> = chosen.collect();
    scenarios.sort_by_key(|file| fold(file.name()));
    if let Some(filter) = arguments.filter.as_ref().filter(|_| scenarios.is_empty()) {
        return Err(Failure::Usage(format!("no scenario's name contains `{filter}`")));
    }
    let soundness = output::errors(&document);
    let mut failed = 0;
    for file in &scenarios {
        failed += usize::from(!passes(&document, file, arguments.step)?);
    }
    output::say(format_args!("{} passed, {failed} failed", scenarios.len() - failed));
    if failed > 0 {
        Err(Failure::Content(format!("{} failed", counted(failed, "scenario"))))
    } else {
        soundness
    }
}

fn passes(document: &Document, file: &Arc<AssetFile>, frame: Option<Micros>) -> Result<bool, Failure> {
    if play::has_errors(document, file) {
        output::say(format_args!("FAIL  {}: it has errors", file.name()));
        return Ok(false);
    }
    let (library, options) = (document.library(), Options::default());
    play::report_warnings(&Trace::record(library, Arc::clone(file), options.most_work(WORK_WATCHED)));
    let mut playback =
        Playback::of_file(library, file, play::bounded(library, file, options, MOST_WORK, frame)?);
    let stopped = playback.play(&mut NoHost).err();
    let (failures, rest): (Vec<_>, Vec<_>) = playback
        .drain_outcomes()
        .filter(|outcome| outcome.verdict != Verdict::Done)
        .partition(|outcome| outcome.is_failure());
    if failures.is_empty() && stopped.is_none() {
        output::say(format_args!("ok    {} ({})", file.name(), counted(rest.len(), "expectation")));
        return Ok(true);
    }
    output::say(format_args!("FAIL  {}", file.name()));
    let hint = format!("`gasworks run {} {}` shows what happened", document.folder().display(), file.name());
    let shown = &failures[..failures.len().min(MOST_SHOWN)];
    let denials = play::denials_before(library, file, options.most_work(MOST_WORK), shown);
    for (failure, denial) in shown.iter().zip(denials) {
        let hint = denial.map_or_else(|| hint.clone(), |denial| format!("{denial}; {hint}"));
        output::say(format_args!("      {}", play::failure_words(file, failure)));
        play::report_failure(document, file, failure, &hint);
    }
    if failures.len() > MOST_SHOWN {
        output::say(format_args!("      and {} more", failures.len() - MOST_SHOWN));
    }
    if let Some(stopped) = stopped {
        output::say(format_args!("      {stopped}"));
        play::report_stop(document, file, stopped);
    }
    Ok(false)
}
