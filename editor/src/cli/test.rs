use std::path::PathBuf;

use gasworks_runtime::scenario::{Options, Playback, Verdict};
use gasworks_runtime::{Micros, NoHost};
use gasworks_schemas::assets::{Asset, AssetKind};
use gasworks_schemas::names::fold;
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::{AssetFile, Diagnostic, Severity};

use super::{Failure, Outcome, frame_length, open, output};
use crate::analysis::log::describe_outcome;
use crate::analysis::words::counted;
use crate::document::Document;

/// A repeated expectation can fail thousands of times.
const MOST_FAILURES_SHOWN: usize = 20;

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
    let mut scenarios: Vec<&AssetFile> = chosen.map(|file| &**file).collect();
    scenarios.sort_by_key(|file| fold(file.name()));
    if let Some(filter) = arguments.filter.as_ref().filter(|_| scenarios.is_empty()) {
        return Err(Failure::Usage(format!("no scenario's name contains `{filter}`")));
    }
    let soundness = output::errors(&document);
    let options = arguments.step.into_iter().fold(Options::default(), Options::frame);
    let failed = scenarios.iter().filter(|file| !passes(&document, file, options)).count();
    output::say(format_args!("{} passed, {failed} failed", scenarios.len() - failed));
    if failed > 0 {
        Err(Failure::Content(format!("{} failed", counted(failed, "scenario"))))
    } else {
        soundness
    }
}

fn passes(document: &Document, file: &AssetFile, options: Options) -> bool {
    let has_errors = document.checked().in_file(file.path()).iter().any(Diagnostic::is_error);
    let Some(Asset::Scenario(scenario)) = file.asset().filter(|_| !has_errors) else {
        output::say(format_args!("FAIL  {}: it has errors", file.name()));
        return false;
    };
    let mut playback = Playback::of_file(document.library(), file, options);
    let stopped = playback.play(&mut NoHost).err();
    let (failures, rest): (Vec<_>, Vec<_>) = playback
        .drain_outcomes()
        .filter(|outcome| outcome.verdict != Verdict::Done)
        .partition(|outcome| outcome.is_failure());
    if failures.is_empty() && stopped.is_none() {
        output::say(format_args!("ok    {} ({})", file.name(), counted(rest.len(), "expectation")));
        return true;
    }
    output::say(format_args!("FAIL  {}", file.name()));
    for failure in failures.iter().take(MOST_FAILURES_SHOWN) {
        let words =
            format!("at {}: {}", failure.at, describe_outcome(failure, scenario.steps.get(failure.step)));
        output::say(format_args!("      {words}"));
        let hint =
            format!("`gasworks run {} {}` shows what happened", document.folder().display(), file.name());
        let mut problem = [Diagnostic::new(Severity::Error, file.path(), words, hint)
            .in_field(FieldPath::of("steps").join(failure.step).join("do"))];
        file.locate(&mut problem);
        output::problems(document, problem.iter());
    }
    if failures.len() > MOST_FAILURES_SHOWN {
        output::say(format_args!("      and {} more", failures.len() - MOST_FAILURES_SHOWN));
    }
    stopped.into_iter().for_each(|stopped| output::say(format_args!("      {stopped}")));
    false
}
