//! Words for what effects remember and react to, and which of it is worth a line.

use std::collections::HashSet;

use gasworks_runtime::{EffectId, Event, EventId, EventKind, Library};
use gasworks_schemas::assets::{Effect, NameKind, Occasion, Step};

use crate::analysis::trace::Trace;
use crate::describe::applied::nested;
use crate::describe::words::{listed, number};

/// How many events after an application its vars are looked for, so that wording a long run stays quick.
const LOOK_AHEAD: usize = 256;

/// `120 → 90 (Vow) → 9 (Guardian)`, if this is a change that went through reactions.
pub(super) fn trail(library: &Library, executed: &Event) -> Option<String> {
    let EventKind::Executed { asked, reactions, .. } = &executed.kind else { return None };
    let stages = reactions.iter().map(|(by, left)| format!(" → {} ({})", number(*left), library.name(*by)));
    (!reactions.is_empty()).then(|| number(*asked) + &stages.collect::<String>())
}

/// What to add to the line of an attribute's new value, if reactions had a say in it.
pub(super) fn behind_change(trace: &Trace, changed: &Event) -> Option<String> {
    let cause = trace.event(changed.cause?).filter(|cause| cause.actor == changed.actor)?;
    match (&changed.kind, &cause.kind) {
        (
            EventKind::AttributeChanged { attribute, .. },
            EventKind::Executed { attribute: written, effect, .. },
        ) if attribute == written => {
            Some(format!(" by {}: {}", trace.library.name(*effect), trail(&trace.library, cause)?))
        }
        _ => None,
    }
}

/// What to add to the line of an application that gave its effect vars.
pub(super) fn first_vars(trace: &Trace, applied: &Event) -> String {
    let later = &trace.events[trace.events.partition_point(|event| event.id <= applied.id)..];
    let together = later.iter().take(LOOK_AHEAD).take_while(|event| event.at == applied.at);
    let vars: Vec<String> = together
        .filter(|event| event.cause == Some(applied.id) && is_told_with_application(trace, event))
        .filter_map(|event| match &event.kind {
            EventKind::VarSet { name, value, .. } => Some(format!("{name} = {}", number(*value))),
            _ => None,
        })
        .collect();
    if vars.is_empty() { String::new() } else { format!(", with {}", listed(&vars, "and")) }
}

pub(super) fn is_told_with_application(trace: &Trace, var_set: &Event) -> bool {
    let Some(cause) = var_set.cause.and_then(|cause| trace.event(cause)) else { return false };
    let is_near = var_set.id.get() - cause.id.get() <= LOOK_AHEAD as u64 && cause.at == var_set.at;
    matches!((&var_set.kind, &cause.kind), (EventKind::VarSet { handle, .. }, EventKind::Applied { handle: landed, .. })
        if is_near && Some(*handle) == *landed)
}

fn written(library: &Library, effect: EffectId) -> Option<Effect> {
    let (names, project) = (library.checked().names(), library.checked().project());
    names.resolved_effect(project, names.find(NameKind::Effect, library.name(effect)).ok()?)
}

/// Whether any of its reactions has a `Refuse` step.
pub(super) fn can_refuse(library: &Library, effect: EffectId) -> bool {
    let reactions = written(library, effect).and_then(|effect| effect.reactions).unwrap_or_default();
    reactions.iter().flat_map(|reaction| nested(&reaction.steps)).any(|step| *step == Step::Refuse)
}

/// The group in which an inhibited effect was outranked, where nothing else could have inhibited it.
pub(super) fn outranking_group(library: &Library, effect: EffectId) -> Option<String> {
    let effect = written(library, effect)?;
    let is_unconditional = effect.ongoing.is_none_or(|query| query == Default::default());
    effect.exclusive.flatten().filter(|_| is_unconditional).map(|exclusive| exclusive.group)
}

/// The reactions that get a line. A changed amount or var has its own, so those are the ones that did more, or that
/// may have changed a duration.
pub(super) fn worth_a_line(trace: &Trace) -> HashSet<EventId> {
    let reacted = || {
        trace.events.iter().filter_map(|event| match event.kind {
            EventKind::Reacted { effect, .. } => Some((event.id, effect)),
            _ => None,
        })
    };
    let mut timing: HashSet<EffectId> = reacted().map(|(_, effect)| effect).collect();
    if timing.is_empty() {
        return HashSet::new();
    }
    timing.retain(|effect| {
        let reactions = written(&trace.library, *effect).and_then(|effect| effect.reactions);
        (reactions.iter().flatten())
            .any(|reaction| matches!(reaction.on, Occasion::Applying(_) | Occasion::Receiving(_)))
    });
    let deeds = trace.events.iter().filter(|event| !matches!(event.kind, EventKind::VarSet { .. }));
    let causes: HashSet<EventId> = deeds.filter_map(|event| event.cause).collect();
    reacted()
        .filter(|(id, effect)| causes.contains(id) || timing.contains(effect))
        .map(|(id, _)| id)
        .collect()
}
