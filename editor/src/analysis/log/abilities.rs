//! Words for what abilities, montages, cue assets and graphs do.

use gasworks_runtime::{
    AbilityId, ActorId, CuePhase, Denial, Event, EventKind, Library, Micros, MontageEnd, NodeId, PinValue,
    Targets, TaskHandle,
};

use super::own_time;
use crate::analysis::trace::Trace;
use crate::describe::caster::denial_reason;
use crate::describe::words::{counted, listed, number};

/// How many events back the start of a task is looked for, so that wording a long run stays quick.
const LOOK_BACK: usize = 5_000;

pub(super) fn describe(trace: &Trace, event: &Event) -> Option<String> {
    let library = &trace.library;
    let with = |ability: &AbilityId, item: &Option<ActorId>| match item {
        Some(item) => format!("{} ({})", library.name(*ability), trace.actor_name(*item)),
        None => library.name(*ability).to_owned(),
    };
    let at_level =
        |level: &f64| if *level == 1.0 { String::new() } else { format!(" at level {}", number(*level)) };
    let in_graph = |node: &NodeId| {
        format!("{}: {}", library.name(node.ability()), library.node_title(*node).unwrap_or_default())
    };
    Some(match &event.kind {
        EventKind::AvatarSwapped { .. } => "gets a new avatar".to_owned(),
        EventKind::Granted { ability, item, level, .. } => {
            format!("is granted {}{}", with(ability, item), at_level(level))
        }
        EventKind::LevelChanged { ability, item, level, .. } => {
            format!("{} is now at level {}", with(ability, item), number(*level))
        }
        EventKind::Revoked { ability, .. } => format!("{} is revoked", library.name(*ability)),
        EventKind::Activated { ability, item, level, targets, .. } => {
            let cause = event.cause.and_then(|cause| trace.event(cause));
            let was_kept = cause.is_some_and(|cause| matches!(cause.kind, EventKind::Buffered { .. }));
            let kept = if was_kept { " from the buffered press" } else { "" };
            format!("{} starts{kept}{}{}", with(ability, item), at_level(level), aim_words(trace, targets))
        }
        EventKind::Buffered { ability, item, until, .. } => {
            format!("{} is buffered until {} s", with(ability, item), number(until.seconds()))
        }
        EventKind::Denied { ability, item, reason, at_commit, .. } => {
            format!("{} {}", with(ability, item), denial_words(library, *reason, *at_commit))
        }
        EventKind::Committed { ability, cost, cooldown, .. } => {
            format!("{} {}", library.name(*ability), commit_words(*cost, *cooldown))
        }
        EventKind::Ended { ability, cancelled, .. } => {
            format!("{} {}", library.name(*ability), if *cancelled { "is cancelled" } else { "ends" })
        }
        EventKind::CooldownChanged { ability, item, charges, next, left, .. } => {
            let wait = own_time(library, library.cooldown_clock(*ability), event.at, *next, *left);
            let (name, left) = (with(ability, item), counted(*charges as usize, "charge"));
            let words = |[within, then]: [&str; 2], next: Micros| match &wait {
                Some(wait) => format!("{within} {wait}"),
                None => format!("{then} {} s", number(next.seconds())),
            };
            match (*next, charges) {
                (Some(next), 0) => format!("{name} is on cooldown {}", words(["for", "until"], next)),
                (Some(next), _) => {
                    format!("{name} has {left} left, and gets another {}", words(["in", "at"], next))
                }
                (None, ..=1) => format!("{name} is off cooldown"),
                (None, _) => format!("{name} has all {left} back"),
            }
        }
        EventKind::MontageStarted { montage, rate, .. } => {
            let rate = if *rate == 1.0 { String::new() } else { format!(" at rate {}", number(*rate)) };
            format!("montage {} starts{rate}", library.name(*montage))
        }
        EventKind::MontageSection { montage, section, .. } if section.is_empty() => {
            format!("montage {} is at its start", library.name(*montage))
        }
        EventKind::MontageSection { montage, section, .. } => {
            format!("montage {} enters {section}", library.name(*montage))
        }
        EventKind::MontageRate { montage, rate: 0.0, .. } => {
            format!("montage {} holds still", library.name(*montage))
        }
        EventKind::MontageRate { montage, rate, .. } => {
            format!("montage {} goes on at rate {}", library.name(*montage), number(*rate))
        }
        EventKind::MontageBlendingOut { montage, .. } => {
            format!("montage {} blends out", library.name(*montage))
        }
        EventKind::MontageEnded { montage, end, .. } => {
            let verb = match end {
                MontageEnd::Completed => "completes",
                MontageEnd::Interrupted => "is interrupted",
                _ => "is cancelled",
            };
            format!("montage {} {verb}", library.name(*montage))
        }
        EventKind::Launched { ability: AbilityId::NONE, .. } => "launches a projectile".to_owned(),
        EventKind::Launched { ability, .. } => format!("{} launches a projectile", library.name(*ability)),
        EventKind::Struck { target, .. } => format!("a projectile hits {}", trace.actor_name(*target)),
        EventKind::ProjectileEnded { .. } => "a projectile is gone".to_owned(),
        EventKind::CuePlayed { cue, phase, parameters, .. } => {
            format!("{} {} for cue {}", library.name(*cue), cue_verb(*phase), library.name(parameters.sent))
        }
        EventKind::CueDestroyed { cue, .. } => format!("looping cue {} is gone", library.name(*cue)),
        EventKind::NodeRan { node, .. } => format!("{} runs", in_graph(node)),
        EventKind::PinSet { node, pin, is_output, value, .. } => {
            let verb = if *is_output { "gives" } else { "reads" };
            format!("{} {verb} {pin} = {}", in_graph(node), value_words(trace, value))
        }
        EventKind::TaskStarted { node, .. } => format!("{} waits", in_graph(node)),
        EventKind::TaskEnded { task, .. } => {
            let name = node_of(trace, event, *task).map_or("a task".to_owned(), |node| in_graph(&node));
            format!("{name} stops waiting")
        }
        _ => return None,
    })
}

fn node_of(trace: &Trace, ended: &Event, handle: TaskHandle) -> Option<NodeId> {
    let earlier = &trace.events[..trace.events.partition_point(|event| event.id < ended.id)];
    earlier.iter().rev().take(LOOK_BACK).find_map(|event| match event.kind {
        EventKind::TaskStarted { task, node, .. } if task == handle => Some(node),
        _ => None,
    })
}

pub fn denial_words(library: &Library, reason: Denial, at_commit: bool) -> String {
    format!(
        "{}: {}",
        if at_commit { "could not commit" } else { "did not start" },
        denial_reason(reason, library)
    )
}

pub fn commit_words(cost: bool, cooldown: bool) -> &'static str {
    match (cost, cooldown) {
        (true, false) => "commits its cost",
        (false, true) => "commits its cooldown",
        _ => "commits",
    }
}

/// Empty if there is no aim, and otherwise with a comma in front.
pub fn aim_words(trace: &Trace, targets: &Targets) -> String {
    if targets.is_empty() { String::new() } else { format!(", aimed at {}", target_words(trace, targets)) }
}

fn target_words(trace: &Trace, targets: &Targets) -> String {
    let actors = targets.actors().iter().map(|actor| trace.actor_name(*actor).to_owned());
    let point = targets.point().map(|[x, y, _]| format!("({}, {})", number(x), number(y)));
    listed(&actors.chain(point).collect::<Vec<_>>(), "and")
}

fn value_words(trace: &Trace, value: &PinValue) -> String {
    match value {
        PinValue::Number(value) => number(*value),
        PinValue::Condition(holds) => holds.to_string(),
        PinValue::Actors(targets) if targets.is_empty() => "nobody".to_owned(),
        PinValue::Actors(targets) => target_words(trace, targets),
        PinValue::Tag(Some(tag)) => trace.library.name(*tag).to_owned(),
        PinValue::Spec(Some(spec)) => format!("a spec of {}", trace.library.name(spec.effect())),
        PinValue::Handle(handles) => counted(handles.len(), "active effect"),
        _ => "nothing".to_owned(),
    }
}

pub(super) fn cue_verb(phase: CuePhase) -> &'static str {
    match phase {
        CuePhase::OnActive => "starts",
        CuePhase::WhileActive => "is on",
        CuePhase::Removed => "stops",
        CuePhase::Updated => "is updated",
        _ => "plays",
    }
}
