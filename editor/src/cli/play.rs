//! What `test` and `run` share: how far a scenario may go, and how its troubles are told.

use gasworks_runtime::scenario::{Options, Outcome, Playback};
use gasworks_runtime::{EventKind, Interest, Library, Micros, NoHost};
use gasworks_schemas::assets::{Asset, NameKind};
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::{AssetFile, Diagnostic, Severity};

use super::{Failure, output};
use crate::analysis::fault;
use crate::analysis::log::{denial_words, describe_outcome};
use crate::analysis::runaway::{Runaway, STINT};
use crate::document::Document;

/// A repeated step can go wrong thousands of times.
pub const MAX_SHOWN: usize = 20;

/// The path of the scenario that the command line names.
pub fn find_scenario<'a>(document: &'a Document, name: &str) -> Result<&'a str, Failure> {
    let names = document.names();
    match names.find(NameKind::Scenario, name) {
        Ok(index) => Ok(&names.declared(NameKind::Scenario)[index as usize].file),
        Err(unknown) => Err(Failure::Usage(format!("{}; {}", unknown.message(), unknown.hint(names)))),
    }
}

const MAX_FRAMES: u64 = 50_000_000;

/// Reads `--step`.
pub fn frame_length(text: &str) -> Result<Micros, String> {
    let frame = text.parse::<f64>().ok().filter(|seconds| seconds.is_finite()).map(Micros::from_seconds);
    frame
        .filter(|frame| *frame > Micros::ZERO)
        .ok_or_else(|| "write a number of seconds, at least 0.000001".to_owned())
}

/// Adds frames to bounded `options`, so that their length never decides whether or where a scenario is stopped.
pub fn in_frames(
    library: &Library,
    file: &AssetFile,
    options: Options,
    frame: Option<Micros>,
) -> Result<Options, Failure> {
    let Some(frame) = frame else { return Ok(options) };
    // Frames count as work, and a runaway would spend any allowance that was made for them.
    let mut rehearsal = Playback::of_file(library, file, options);
    if rehearsal.play(&mut NoHost).is_err() {
        return Ok(options);
    }
    match rehearsal.duration().get() / frame.get() {
        ..=MAX_FRAMES => Ok(options.frame(frame).most_work(u64::MAX)),
        frames => Err(Failure::Usage(format!(
            "{} would take {frames} frames, and the most is {MAX_FRAMES}; choose a longer --step",
            file.name()
        ))),
    }
}

/// Why a scenario fails before it is played, to follow its name.
pub fn error_words(scenario: &AssetFile, error: &Diagnostic) -> String {
    if error.file() == scenario.path() {
        "it has errors".to_owned()
    } else {
        format!("it uses a file with errors: {}", error.file())
    }
}

/// The time, the expected and the actual value.
pub fn failure_words(file: &AssetFile, failure: &Outcome) -> String {
    let step = match file.asset() {
        Some(Asset::Scenario(scenario)) => scenario.steps.get(failure.step),
        _ => None,
    };
    format!("at {}: {}", failure.at, describe_outcome(failure, step))
}

/// For each failure, in order of time, the latest activation that was denied up to then, in words.
pub fn denials_before(
    library: &Library,
    file: &AssetFile,
    options: Options,
    failures: &[Outcome],
) -> Vec<Option<String>> {
    let mut playback = Playback::of_file(library, file, options.listen(Interest::ABILITIES));
    let mut latest = None;
    let before = |failure: &Outcome| {
        let mut played = Ok(false);
        // In stints, so that a long run's events are never all kept at once.
        while played == Ok(false) {
            played = playback.play_some(failure.at, STINT, &mut NoHost);
            let denials = playback.drain_events().filter_map(|event| match event.kind {
                EventKind::Denied { ability, reason, at_commit, .. } => {
                    Some((event.at, event.actor, ability, reason, at_commit))
                }
                _ => None,
            });
            latest = denials.last().or(latest);
        }
        let (at, actor, ability, reason, at_commit) = latest?;
        let (actor, _) = playback.actors().find(|(_, id)| *id == actor)?;
        Some(format!(
            "at {at}, {actor}: {} {}",
            library.name(ability),
            denial_words(library, reason, at_commit)
        ))
    };
    failures.iter().map(before).collect()
}

/// As an error at the step that failed, or at what a fault is of.
pub fn report_failure(document: &Document, file: &AssetFile, failure: &Outcome, hint: &str) {
    let words = failure_words(file, failure);
    if failure.step != Outcome::NO_STEP {
        return report(document, file, FieldPath::of("steps").join(failure.step).join("do"), words, hint);
    }
    let culprit = fault::culprit(document.library(), failure).unwrap_or_default();
    let mut hint = format!(
        "mend it, or if it is meant, add `ExpectEvent(event: Fault, of: \"{culprit}\")` to {}",
        file.name()
    );
    if failure.client.is_some() {
        hint += ", with `on` the client if the server never meets it";
    }
    let site = fault::site(document.library(), failure);
    match site.and_then(|(path, field)| Some((document.project().file(path)?, field))) {
        Some((faulty, field)) => report(document, faulty, field, words, &hint),
        None => report(document, file, FieldPath::of("steps"), words, &hint),
    }
}

/// As an error at the scenario's duration.
pub fn report_stop(document: &Document, file: &AssetFile, runaway: Runaway) {
    report(document, file, FieldPath::of("duration"), runaway.what, &runaway.hint);
}

fn report(document: &Document, file: &AssetFile, field: FieldPath, words: String, hint: &str) {
    let mut problem = [Diagnostic::new(Severity::Error, file.path(), words, hint).in_field(field)];
    file.locate(&mut problem);
    output::problems(document, problem.iter());
}
