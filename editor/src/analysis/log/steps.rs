//! Words for a scenario's steps, and for what they came to.

use gasworks_runtime::scenario::{Outcome, Verdict};
use gasworks_schemas::assets::{Action, ScenarioStep, Sighting};

use crate::describe::actions::reason_words;
use crate::describe::step_summary::advance;
use crate::describe::words::number;

pub fn describe_outcome(outcome: &Outcome, step: Option<&ScenarioStep>) -> String {
    match step.and_then(|step| step.on.as_ref()).filter(|_| outcome.client.is_some()) {
        Some(client) => format!("on {client}: {}", verdict_words(outcome, step)),
        None => verdict_words(outcome, step),
    }
}

fn verdict_words(outcome: &Outcome, step: Option<&ScenarioStep>) -> String {
    let action = step.map(|step| describe_action(&step.action)).unwrap_or_default();
    match (&outcome.verdict, step.map(|step| &step.action)) {
        (Verdict::Checked { actual, passed: true, .. }, Some(Action::Expect { value, .. })) => {
            format!("{value} is {}, as expected", number(*actual))
        }
        (Verdict::Checked { expected, actual, .. }, Some(Action::Expect { value, .. }))
            if actual.is_nan() && outcome.client.is_some() =>
        {
            format!("expected {value} to be {expected}, but this client has no value for it")
        }
        // In full, since the two may differ only far behind the point.
        (Verdict::Checked { expected, actual, .. }, Some(Action::Expect { value, .. })) => {
            format!("expected {value} to be {expected}, but it is {actual}")
        }
        (Verdict::Checked { actual, passed, .. }, Some(expectation @ Action::ExpectEvent { .. })) => {
            let joint = if *passed { "and" } else { "but" };
            let happened = if *actual == 0.0 {
                "never happened".to_owned()
            } else {
                format!("happened {}", times(*actual as u64))
            };
            format!("expected {}, {joint} it {happened}", expected_event(expectation).unwrap_or_default())
        }
        (Verdict::Failed(error), _) => format!("could not {action}: {error}"),
        (Verdict::Fault { words, .. }, _) => format!("fault: {words}"),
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
        Action::Apply { effect, target, point, .. } => {
            let aimed = point.map(|point| format!(", aimed at {}", place(point))).unwrap_or_default();
            format!("apply {effect} to {target}{aimed}")
        }
        Action::Remove { effect, target, .. } => format!("remove {effect} from {target}"),
        Action::AddTag { actor, tag } => format!("add {tag} to {actor}"),
        Action::RemoveTag { actor, tag } => format!("remove {tag} from {actor}"),
        Action::SetBase { actor, attribute, value } => format!("set {actor}.{attribute} to {value}"),
        Action::Advance { actor, clock, by } => advance(actor, clock.as_deref(), by, "advance"),
        Action::Despawn { actor } => format!("despawn {actor}"),
        Action::Expect { value, is, .. } => format!("expect {value} to be {is}"),
        Action::ExpectEvent { .. } => format!("expect {}", expected_event(action).unwrap_or_default()),
        Action::Activate { actor, ability, target, point, item } => {
            format!("have {actor} use {ability}{}{}", after("with", item), aim(target, point))
        }
        Action::Cancel { actor, ability } => format!("cancel {ability} on {actor}"),
        Action::Press { actor, input, ability, item, target, point } => {
            format!(
                "have {actor} press {}{}{}",
                button(input, ability),
                after("with", item),
                aim(target, point)
            )
        }
        Action::Release { actor, input, ability, item } => {
            format!("have {actor} release {}{}", button(input, ability), after("with", item))
        }
        Action::Confirm { actor, target, point } => format!("have {actor} confirm{}", aim(target, point)),
        Action::Decline { actor } => format!("have {actor} decline"),
        Action::Supply { actor, target, point } => {
            format!("supply {actor} with an aim{}", aim(target, point))
        }
        Action::Send { actor, event, source, target, .. } => {
            format!("send {event} to {actor}{}{}", after("from", source), after("about", target))
        }
        Action::Grant { actor, ability, item, .. } => {
            format!("grant {ability} to {actor}{}", after("with", item))
        }
        Action::Revoke { actor, ability } => format!("revoke {ability} from {actor}"),
        Action::Equip { actor, item } => format!("have {actor} equip {item}"),
        Action::Unequip { actor, item } => format!("have {actor} unequip {item}"),
        Action::SetLevel { actor, ability, effect, level } => {
            let what = ability.as_ref().or(effect.as_ref()).map_or("nothing", String::as_str);
            format!("set {actor}'s {what} to level {level}")
        }
        Action::HandOver { actor, item, to } => format!("have {actor} hand {item} to {to}"),
        Action::SwapAvatar { actor } => format!("give {actor} a new avatar"),
        Action::Walk { actor, to } => format!("have {actor} walk to {}", place(*to)),
        Action::Steer { actor, heading: Some(heading) } => {
            format!("have {actor} walk at {}°", number(*heading))
        }
        Action::Steer { actor, heading: None } => format!("have {actor} stop"),
        Action::Move { actor, to } => format!("move {actor} to {}", place(*to)),
    }
}

/// Such as "Fireball to be denied on mage once since 4 s because it is on cooldown".
fn expected_event(action: &Action) -> Option<String> {
    let Action::ExpectEvent { event, of, reason, actor, count, since } = action else { return None };
    let verb = match event {
        Sighting::Ticked => "tick".to_owned(),
        Sighting::Expired => "expire".to_owned(),
        Sighting::Ended => "end".to_owned(),
        Sighting::Fault => "have a fault".to_owned(),
        Sighting::Cue => "be cued".to_owned(),
        Sighting::TagCorrected | Sighting::EffectCorrected | Sighting::AbilityCorrected => {
            "be corrected".to_owned()
        }
        Sighting::CueTakenBack => "be taken back".to_owned(),
        other => format!("be {other:?}").to_lowercase(),
    };
    let parts = [
        Some(format!("{of} {}to {verb}", if *count == Some(0) { "not " } else { "" })),
        actor.as_ref().map(|actor| format!("on {actor}")),
        count.filter(|count| *count > 0).map(|count| times(count.into())),
        (*since > 0.0).then(|| format!("since {} s", number(*since))),
        reason.map(|reason| format!("because {}", reason_words(*event, reason))),
    ];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

fn times(count: u64) -> String {
    if count == 1 { "once".to_owned() } else { format!("{count} times") }
}
