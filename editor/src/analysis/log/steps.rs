//! Words for a scenario's steps, and for what they came to.

use gasworks_runtime::scenario::{Outcome, Verdict};
use gasworks_schemas::assets::{Action, ScenarioStep};

use crate::analysis::words::number;

pub fn describe_outcome(outcome: &Outcome, step: Option<&ScenarioStep>) -> String {
    let action = step.map(|step| describe_action(&step.action)).unwrap_or_default();
    match (&outcome.verdict, step.map(|step| &step.action)) {
        (Verdict::Checked { actual, passed: true, .. }, Some(Action::Expect { value, .. })) => {
            format!("{value} is {}, as expected", number(*actual))
        }
        // In full, since the two may differ only far behind the point.
        (Verdict::Checked { expected, actual, .. }, Some(Action::Expect { value, .. })) => {
            format!("expected {value} to be {expected}, but it is {actual}")
        }
        (Verdict::Failed(error), _) => format!("could not {action}: {error}"),
        _ => action,
    }
}

/// An order, so that it can follow "could not".
pub fn describe_action(action: &Action) -> String {
    let after = |word: &str, name: &Option<String>| {
        name.as_ref().map(|name| format!(" {word} {name}")).unwrap_or_default()
    };
    let place = |(x, y): (f64, f64)| format!("({}, {})", number(x), number(y));
    let aim = |target: &Option<String>, point: &Option<(f64, f64)>| {
        after("at", &target.clone().or(point.map(place)))
    };
    let button = |input: &Option<String>, ability: &Option<String>| {
        input.clone().or_else(|| ability.clone()).unwrap_or_else(|| "every button".to_owned())
    };
    match action {
        Action::Apply { effect, target, .. } => format!("apply {effect} to {target}"),
        Action::Remove { effect, target, .. } => format!("remove {effect} from {target}"),
        Action::AddTag { actor, tag, .. } => format!("add {tag} to {actor}"),
        Action::RemoveTag { actor, tag, .. } => format!("remove {tag} from {actor}"),
        Action::SetBase { actor, attribute, value, .. } => format!("set {actor}.{attribute} to {value}"),
        Action::Despawn { actor, .. } => format!("despawn {actor}"),
        Action::Expect { value, is, .. } => format!("expect {value} to be {is}"),
        Action::Activate { actor, ability, target, point, item, .. } => {
            format!("have {actor} use {ability}{}{}", after("with", item), aim(target, point))
        }
        Action::Cancel { actor, ability, .. } => format!("cancel {ability} on {actor}"),
        Action::Press { actor, input, ability, item, target, point, .. } => {
            format!(
                "have {actor} press {}{}{}",
                button(input, ability),
                after("with", item),
                aim(target, point)
            )
        }
        Action::Release { actor, input, ability, item, .. } => {
            format!("have {actor} release {}{}", button(input, ability), after("with", item))
        }
        Action::Confirm { actor, target, point, .. } => format!("have {actor} confirm{}", aim(target, point)),
        Action::Decline { actor, .. } => format!("have {actor} decline"),
        Action::Supply { actor, target, point, .. } => {
            format!("supply {actor} with an aim{}", aim(target, point))
        }
        Action::Send { actor, event, source, target, .. } => {
            format!("send {event} to {actor}{}{}", after("from", source), after("about", target))
        }
        Action::Grant { actor, ability, item, .. } => {
            format!("grant {ability} to {actor}{}", after("with", item))
        }
        Action::Revoke { actor, ability, .. } => format!("revoke {ability} from {actor}"),
        Action::Equip { actor, item, .. } => format!("have {actor} equip {item}"),
        Action::Unequip { actor, item, .. } => format!("have {actor} unequip {item}"),
        Action::HandOver { actor, item, to, .. } => format!("have {actor} hand {item} to {to}"),
        Action::SwapAvatar { actor, .. } => format!("give {actor} a new avatar"),
        Action::Move { actor, to, .. } => format!("move {actor} to {}", place(*to)),
        other => other.keyword().to_owned(),
    }
}
