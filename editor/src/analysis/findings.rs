//! What is wrong in a run of all the scenarios, one step at a time.

use std::collections::{BTreeMap, HashSet};

use gasworks_runtime::Library;
use gasworks_runtime::scenario::{Outcome, Verdict};
use gasworks_schemas::assets::{Action, Asset, ScenarioStep};
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::{AssetFile, Project};

use super::expectation::{self, Acceptance};
use super::fault;
use super::log::describe_outcome;
use super::suite::Report;
use crate::describe::words::number;
use crate::document::Edit;

/// Tells a finding from run to run, though its step moves or its value changes: the file, the action, and how many
/// steps before it have the same.
pub type Identity = (String, String, usize);

#[derive(Clone, Debug)]
pub struct Finding {
    pub identity: Identity,
    pub scenario: String,
    pub scenario_path: String,
    /// The file to mend: the scenario's, or that of an asset with an error or a fault.
    pub path: String,
    pub field: FieldPath,
    /// When it first went wrong; `None` if the scenario was not played.
    pub at: Option<f64>,
    pub words: String,
    /// The step's place, and the step as it was run.
    pub step: Option<(usize, ScenarioStep)>,
    pub acceptance: Result<Acceptance, &'static str>,
}

pub fn of_report(library: &Library, report: &Report) -> Vec<Finding> {
    let file: &AssetFile = &report.file;
    let whole = |kind: &str, field: FieldPath, at: Option<f64>, words: String| Finding {
        identity: (file.path().to_owned(), kind.to_owned(), 0),
        scenario: file.name().to_owned(),
        scenario_path: file.path().to_owned(),
        path: file.path().to_owned(),
        field,
        at,
        words,
        step: None,
        acceptance: Err("The scenario has to run to its end first."),
    };
    let error = report.error.iter().map(|error| {
        let culprit = if error.file() == file.path() { String::new() } else { format!("{}: ", error.file()) };
        let words = format!("not played: {culprit}{}", error.message());
        Finding { path: error.file().to_owned(), ..whole("error", error.field().clone(), None, words) }
    });
    let stop = report.stopped.iter().map(|stopped| {
        whole("stop", FieldPath::of("duration"), Some(stopped.at.seconds()), stopped.to_string())
    });
    let faults = report.checks.iter().filter(|check| check.step == Outcome::NO_STEP).map(|outcome| {
        let words = describe_outcome(outcome, None);
        let (path, field) = fault::site(library, outcome).unwrap_or((file.path(), FieldPath::of("steps")));
        Finding {
            path: path.to_owned(),
            acceptance: Err("Mend the fault, or add a step that expects it."),
            ..whole(&words, field, Some(outcome.at.seconds()), words.clone())
        }
    });
    let mut by_step = BTreeMap::<usize, Vec<&Outcome>>::new();
    report.checks.iter().for_each(|check| by_step.entry(check.step).or_default().push(check));
    let steps = by_step.into_iter().filter_map(|(place, runs)| {
        let first = *runs.iter().find(|run| run.is_failure())?;
        let (steps, step) = (&report.scenario()?.steps, report.step(first)?);
        let twins = steps[..place].iter().filter(|other| other.action == step.action).count();
        let failed = runs.iter().filter(|run| run.is_failure()).count();
        let often = if runs.len() > 1 {
            format!(" ({failed} of {} repeats fail)", runs.len())
        } else {
            String::new()
        };
        let field = FieldPath::of("steps").join(place).join("do");
        Some(Finding {
            identity: (file.path().to_owned(), format!("{:?}", step.action), twins),
            step: Some((place, step.clone())),
            acceptance: expectation::accept(step, &runs),
            ..whole("", field, Some(first.at.seconds()), words(first, step) + &often)
        })
    });
    let mut findings: Vec<Finding> = error.chain(stop).chain(faults).chain(steps).collect();
    findings.sort_by(|a, b| a.at.unwrap_or(0.0).total_cmp(&b.at.unwrap_or(0.0)));
    findings
}

/// Short numbers, unless they would hide the difference.
fn words(failure: &Outcome, step: &ScenarioStep) -> String {
    match (&failure.verdict, &step.action) {
        (Verdict::Checked { expected, actual, .. }, Action::Expect { value, .. })
            if number(*expected) != number(*actual) =>
        {
            format!("{value} is {}, expected {}", number(*actual), number(*expected))
        }
        _ => describe_outcome(failure, Some(step)),
    }
}

pub fn identities(findings: &[Finding]) -> HashSet<Identity> {
    findings.iter().map(|finding| finding.identity.clone()).collect()
}

/// One edit that accepts them all. A step that was edited since it ran is left as it is.
pub fn accept<'a>(project: &Project, findings: impl IntoIterator<Item = &'a Finding>) -> Edit {
    let mut changed = BTreeMap::new();
    for finding in findings {
        if let (Some((place, ran)), Ok(acceptance), Some(Asset::Scenario(scenario))) =
            (&finding.step, &finding.acceptance, project.asset(&finding.path))
            && scenario.steps.get(*place) == Some(ran)
        {
            changed.entry(&finding.path).or_insert_with(|| scenario.clone()).steps[*place] =
                acceptance.step.clone();
        }
    }
    let edits = changed.into_iter().map(|(path, scenario)| Edit::change(path, Asset::Scenario(scenario)));
    Edit::Group { label: "Accept new values".to_owned(), edits: edits.collect() }
}

/// A comment beside a step whose new value was accepted, which may still tell of the old one.
pub struct Remark {
    pub path: String,
    /// Such as `Duel, step 2`.
    pub place: String,
    pub text: String,
    accepted: ScenarioStep,
}

impl Remark {
    pub fn on(project: &Project, finding: &Finding) -> Option<Self> {
        let (step, accepted) = (finding.step.as_ref()?.0, finding.acceptance.as_ref().ok()?.step.clone());
        let comments = project.file(&finding.path)?.comments_on(&FieldPath::of("steps").join(step));
        let place = format!("{}, step {}", finding.scenario, step + 1);
        (!comments.is_empty()).then(|| Self {
            path: finding.path.clone(),
            place,
            text: comments.join(" "),
            accepted,
        })
    }

    /// Until the comment is changed, or the value is again.
    pub fn stands(&self, project: &Project) -> bool {
        let Some(file) = project.file(&self.path) else { return false };
        let Some(Asset::Scenario(scenario)) = file.asset() else { return true };
        let mut places = scenario.steps.iter().enumerate().filter(|(_, step)| **step == self.accepted);
        places.any(|(place, _)| file.comments_on(&FieldPath::of("steps").join(place)).join(" ") == self.text)
    }
}
