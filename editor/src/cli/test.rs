use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gasworks_runtime::Micros;
use gasworks_runtime::scenario::Options;
use gasworks_schemas::AssetFile;
use gasworks_schemas::names::fold;

use super::junit::{self, Case};
use super::play::{self, MAX_SHOWN, frame_length};
use super::{Failure, Outcome, open, output};
use crate::analysis::job::Progress;
use crate::analysis::reach::errors_reached;
use crate::analysis::runaway::{MAX_WORK, Runaway};
use crate::analysis::suite::{self, Report};
use crate::describe::words::counted;
use crate::document::{Document, write_output};

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// Runs only the scenarios whose names contain this
    filter: Option<String>,
    /// Advances in frames of this length, as a game would
    #[arg(long, value_name = "SECONDS", value_parser = frame_length)]
    step: Option<Micros>,
    /// Also writes the results as JUnit XML, whether they pass or fail
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let document = open(&arguments.project)?;
    let filter = fold(arguments.filter.as_deref().unwrap_or_default());
    let mut scenarios = suite::scenarios(document.project());
    scenarios.retain(|file| fold(file.name()).contains(&filter));
    if let Some(filter) = arguments.filter.as_ref().filter(|_| scenarios.is_empty()) {
        return Err(Failure::Usage(format!("no scenario's name contains `{filter}`")));
    }
    let soundness = output::errors(&document);
    let mut cases: Vec<Case> =
        scenarios.iter().map(|file| test(&document, file, arguments.step)).collect::<Result<_, _>>()?;
    let failed = cases.iter().filter(|case| !case.troubles.is_empty()).count();
    output::say(format_args!("{} passed, {failed} failed", cases.len() - failed));
    if let Some(path) = &arguments.junit {
        cases.extend(other_errors(&document, &scenarios));
        let xml = junit::xml(document.name(), &cases).map_err(|error| error.to_string());
        xml.and_then(|xml| write_output(path, &xml)).map_err(Failure::Usage)?;
    }
    if failed > 0 {
        Err(Failure::Content(format!("{} failed", counted(failed, "scenario"))))
    } else {
        soundness
    }
}

/// Errors outside the tested scenarios fail the command, so its report must not be all green.
fn other_errors(document: &Document, tested: &[&Arc<AssetFile>]) -> Option<Case> {
    let tested: HashSet<&str> = tested.iter().map(|file| file.path()).collect();
    let others: Vec<_> = document.checked().errors().filter(|error| !tested.contains(error.file())).collect();
    Some(Case {
        name: "The project has no errors".to_owned(),
        file: others.first()?.file().to_owned(),
        time: Duration::ZERO,
        is_error: true,
        troubles: others.iter().map(ToString::to_string).collect(),
    })
}

fn test(document: &Document, file: &Arc<AssetFile>, frame: Option<Micros>) -> Result<Case, Failure> {
    let (library, mut options, start) = (document.library(), Options::default(), Instant::now());
    if errors_reached(document.checked(), file).is_empty() {
        options = play::in_frames(library, file, options.most_work(MAX_WORK), frame)?;
    }
    let report = Report::new(library, file, options, &Progress::default());
    Ok(Case {
        name: file.name().to_owned(),
        file: file.path().to_owned(),
        time: start.elapsed(),
        is_error: report.error.is_some() || report.stopped.is_some(),
        troubles: tell(document, &report),
    })
}

/// Prints a report, and gives the lines that say what went wrong.
fn tell(document: &Document, report: &Report) -> Vec<String> {
    let file = &report.file;
    if let Some(error) = &report.error {
        output::say(format_args!("FAIL  {}: {}", file.name(), play::error_words(file, error)));
        return vec![error.to_string()];
    }
    if report.passed() {
        output::say(format_args!("ok    {} ({})", file.name(), counted(report.checks.len(), "expectation")));
        return Vec::new();
    }
    output::say(format_args!("FAIL  {}", file.name()));
    let mut troubles = Vec::new();
    let mut say = |trouble: String| {
        output::say(format_args!("      {trouble}"));
        troubles.push(trouble);
    };
    let hint = format!("`gasworks run {} {}` shows what happened", document.folder().display(), file.name());
    let shown: Vec<_> = report.failures().take(MAX_SHOWN).cloned().collect();
    let options = Options::default().most_work(MAX_WORK);
    for (failure, denial) in shown.iter().zip(play::denials_before(document.library(), file, options, &shown))
    {
        let hint = denial.map_or_else(|| hint.clone(), |denial| format!("{denial}; {hint}"));
        say(play::failure_words(file, failure));
        play::report_failure(document, file, failure, &hint);
    }
    if let more @ 1.. = report.failures().count() - shown.len() {
        say(format!("and {more} more"));
    }
    if let Some(stopped) = report.stopped {
        say(stopped.to_string());
        let hint = format!(
            "`gasworks run {} {}` tells what keeps it busy",
            document.folder().display(),
            file.name()
        );
        play::report_stop(document, file, Runaway::out_of_work(stopped, hint));
    }
    troubles
}
