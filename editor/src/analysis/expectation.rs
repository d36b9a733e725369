//! Writes what a run gave as what a scenario expects.

use gasworks_runtime::Event;
use gasworks_runtime::scenario::{Outcome, Verdict, sighting_of};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Action, ScenarioStep};
use gasworks_schemas::formula::word;

use super::trace::Trace;

/// A written number is at least this close to the real one, however tolerant its expectation is.
const FINEST: f64 = 0.000_001;

/// The formula for an actor's attribute.
pub fn attribute_of(actor: &str, attribute: &str) -> String {
    [actor].into_iter().chain(attribute.split('.')).map(word).collect::<Vec<_>>().join(".")
}

/// The number with the fewest decimals that passes for `value`, so that 0.1 + 0.2 is written as 0.3.
fn tidy(value: f64, within: f64) -> f64 {
    let mut rounded = (0..=17).filter_map(|decimals| format!("{value:.decimals$}").parse::<f64>().ok());
    rounded.find(|rounded| (rounded - value).abs() <= within.min(FINEST) / 2.0).unwrap_or(value) + 0.0
}

/// An expectation that a formula has the value that it has now. A file cannot hold one that is not finite.
pub fn of_value(formula: &Formula, present: f64) -> Option<Action> {
    let mut action = Action::blank("Expect", "").filter(|_| present.is_finite())?;
    if let Action::Expect { value, is, within } = &mut action {
        (*value, *is) = (formula.clone(), tidy(present, *within).into());
    }
    Some(action)
}

/// An expectation that an event happens, no sooner than `from`. Not every kind of event can be expected.
pub fn of_event(trace: &Trace, happened: &Event, from: f64) -> Option<Action> {
    let (kind, name, why) = sighting_of(&happened.kind, &trace.library)?;
    let who = trace.is_named(happened.actor).then(|| trace.actor_name(happened.actor).to_owned());
    Some(Action::ExpectEvent {
        event: kind,
        of: name.to_owned(),
        reason: why,
        actor: who,
        count: None,
        since: from,
    })
}

/// A step, changed to expect what happened.
#[derive(Clone, Debug)]
pub struct Acceptance {
    pub step: ScenarioStep,
    /// Whether a number takes the place of a formula, which may say why the old value was right.
    pub drops_formula: bool,
}

/// The change that makes all of a step's `runs` pass, or why there is none.
pub fn accept(step: &ScenarioStep, runs: &[&Outcome]) -> Result<Acceptance, &'static str> {
    let actual =
        |run: &&Outcome| if let Verdict::Checked { actual, .. } = run.verdict { actual } else { f64::NAN };
    let (mut step, first) = (step.clone(), runs.first().map_or(f64::NAN, actual));
    let (written, within, drops_formula) = match &mut step.action {
        Action::Expect { .. } if !first.is_finite() => {
            return Err("The value is not a finite number, so it cannot be written as one.");
        }
        Action::Expect { is, within, .. } => {
            let written = tidy(first, *within);
            (written, *within, std::mem::replace(is, written.into()).as_number().is_none())
        }
        Action::ExpectEvent { count, .. } => (f64::from(*count.insert(first as u32)), 0.0, false),
        _ => return Err("This step could not be done. Edit it, or delete it."),
    };
    if runs.iter().map(actual).all(|actual| (actual - written).abs() <= within) {
        Ok(Acceptance { step, drops_formula })
    } else {
        Err("It repeats, and the value differs between repeats, so no one number would pass.")
    }
}
