//! Cues that stay on while an effect or an ability holds them.

use gasworks_schemas::assets::CueMoment;

use super::cues;
use super::cues::CueCall;
use super::schedule::Phase;
use super::world_mut::WorldMut;
use crate::eval::Frame;
use crate::state::{Hold, Holder, Loop};
use crate::{ActorId, CueId, CuePhase, EffectHandle, EventId, EventKind, Interest, Micros, TagId};

/// A looping cue that is on already does not play again.
pub(crate) fn add(world: &mut WorldMut<'_>, call: &CueCall<'_>, holder: Holder) {
    let actor = call.frame.target;
    let library = world.library;
    let played = cues::translate(world, call);
    for phase in [CuePhase::OnActive, CuePhase::WhileActive] {
        let cause = Some(cues::announce(world, call, phase));
        for cue in library.cues_for(played, phase.moment()) {
            let Some(state) = world.view.actors.get(actor) else { return };
            if !state.cues.is_on(cue.id) {
                cues::play(world, cue, call, phase, cause);
            }
        }
    }
    let since = world.view.now();
    let is_local = call.spec.context.ability().is_some_and(|ability| world.view.is_local(ability));
    let is_ability = matches!(holder, Holder::Ability(_));
    let Some(state) = world.view.actor_mut(actor) else { return };
    if is_ability || !library.overview().cues.is_empty() {
        let spec = is_ability.then(|| call.spec.clone());
        state.cues.holds.push(Hold { holder, sent: call.tag, played, magnitude: call.magnitude, spec });
    }
    for cue in library.loops_for(played) {
        match state.cues.loops.iter_mut().find(|looping| looping.cue == cue.id) {
            Some(looping) => looping.ends = None,
            None => state.cues.loops.push(Loop {
                serial: state.abilities.serial(is_local),
                cue: cue.id,
                since,
                ends: None,
            }),
        }
    }
}

fn take_hold(world: &mut WorldMut<'_>, actor: ActorId, holder: Holder, sent: TagId) -> Option<Hold> {
    let holds = &mut world.view.actor_mut(actor)?.cues.written_mut()?.holds;
    world.memory.fuel += holds.len() as u64 / 16;
    let place = holds.iter().position(|hold| hold.holder == holder && hold.sent == sent)?;
    Some(holds.remove(place))
}

/// For a cue that an ability added.
pub(crate) fn remove(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    holder: Holder,
    sent: TagId,
    cause: Option<EventId>,
) {
    if let Some(Hold { spec: Some(spec), played, magnitude, .. }) = take_hold(world, actor, holder, sent) {
        let frame = Frame { cause, ..Frame::new(spec.source, actor) };
        let_go(world, &CueCall::new(sent, &spec, &frame).with_magnitude(magnitude), Some(played));
    }
}

pub(super) fn remove_of_effect(world: &mut WorldMut<'_>, call: &CueCall<'_>, effect: u64) {
    let hold = take_hold(world, call.frame.target, Holder::Effect(effect), call.tag);
    let_go(world, call, hold.map(|hold| hold.played));
}

fn let_go(world: &mut WorldMut<'_>, call: &CueCall<'_>, played: Option<TagId>) {
    let actor = call.frame.target;
    let library = world.library;
    let cause = Some(cues::announce(world, call, CuePhase::Removed));
    let Some(played) = played else { return };
    for cue in library.cues_for(played, CueMoment::Removed) {
        if world.view.actors.get(actor).is_some_and(|state| !state.cues.is_held(cue.id, library)) {
            cues::play(world, cue, call, CuePhase::Removed, cause);
        }
    }
    for cue in library.loops_for(played) {
        let_linger(world, actor, cue.id, cause);
    }
}

/// For a looping cue that may have lost its last holder.
pub(crate) fn let_linger(world: &mut WorldMut<'_>, actor: ActorId, cue: CueId, cause: Option<EventId>) {
    let library = world.library;
    let now = world.view.now();
    let Some(state) = world.view.actor_mut(actor) else { return };
    if !state.cues.is_on(cue) || state.cues.is_held(cue, library) {
        return;
    }
    let Some(looping) =
        state.cues.loops.iter_mut().find(|looping| looping.cue == cue && looping.ends.is_none())
    else {
        return;
    };
    let linger = Micros::from_seconds(library.cue_def(cue).map_or(0.0, |cue| cue.written.linger));
    looping.ends = Some(now + linger);
    let serial = looping.serial;
    if linger == Micros::ZERO {
        destroy(world, actor, serial, cause);
    } else {
        world.schedule.enter(Phase::Cue, actor, serial, &world.view.actors);
    }
}

pub(crate) fn destroy(world: &mut WorldMut<'_>, actor: ActorId, serial: u64, cause: Option<EventId>) {
    if let Some(state) = world.view.actor_mut(actor)
        && let Some(place) = state.cues.loops.iter().position(|looping| looping.serial == serial)
    {
        let cue = state.cues.loops.remove(place).cue;
        world.emit(Interest::CUES, actor, cause, || EventKind::CueDestroyed { cue });
    }
}

/// For an actor that is leaving the world, once its effects' cues are off.
pub(crate) fn clear(world: &mut WorldMut<'_>, actor: ActorId, cause: Option<EventId>) {
    let Some(cues) = world.view.actors.get(actor).and_then(|state| state.cues.written()) else { return };
    for hold in cues.holds.clone() {
        remove(world, actor, hold.holder, hold.sent, cause);
    }
    while let Some(first) = world.view.changeable(actor).and_then(|state| state.cues.loops.first()) {
        destroy(world, actor, first.serial, cause);
    }
}

/// Plays `WhileActive` of each looping cue that is on, as for a player who joins late.
pub(crate) fn show_again(world: &mut WorldMut<'_>, actor: ActorId, cause: Option<EventId>) {
    let Some(state) = world.view.actors.get(actor) else { return };
    let mut shown = Vec::new();
    for hold in state.cues.holds.clone() {
        let (spec, stacks) = match (hold.holder, hold.spec) {
            (Holder::Effect(serial), _) => {
                let Some(active) = world.view.active(EffectHandle { actor, serial }) else { continue };
                (active.spec.clone(), active.stacks)
            }
            (Holder::Ability(_), Some(spec)) => (spec, 1),
            (Holder::Ability(_), None) => return,
        };
        let frame = Frame { stacks, ..Frame::new(spec.source, actor) };
        let call = CueCall::new(hold.sent, &spec, &frame).with_magnitude(hold.magnitude);
        for cue in world.library.cues_for(hold.played, CueMoment::WhileActive) {
            if cue.is_looping() && !shown.contains(&cue.id) {
                shown.push(cue.id);
                cues::play(world, cue, &call, CuePhase::WhileActive, cause);
            }
        }
    }
}

/// An effect's stacks have changed.
#[inline(never)]
pub(super) fn update_of_effect(world: &mut WorldMut<'_>, handle: EffectHandle, cause: Option<EventId>) {
    let Some((spec, frame)) = super::effects::detach(world.view, handle) else { return };
    let Some(definition) = world.library.effect(spec.effect) else { return };
    for cue in &definition.cues {
        update(world, &CueCall::new(*cue, &spec, &Frame { cause, ..frame }), Holder::Effect(handle.serial));
    }
}

/// For a cue that `holder` holds. An ability's is updated only if its magnitude differs.
pub(crate) fn update(world: &mut WorldMut<'_>, call: &CueCall<'_>, holder: Holder) {
    let holds = world.view.actor_mut(call.frame.target).and_then(|state| state.cues.written_mut());
    let hold = holds
        .and_then(|own| own.holds.iter_mut().find(|hold| hold.holder == holder && hold.sent == call.tag));
    let Some(hold) =
        hold.filter(|hold| matches!(holder, Holder::Effect(_)) || hold.magnitude != call.magnitude)
    else {
        return;
    };
    let mut handlers = world.library.cues_for(hold.played, CueMoment::Updated).peekable();
    if handlers.peek().is_some() {
        hold.magnitude = call.magnitude;
        let cause = Some(cues::announce(world, call, CuePhase::Updated));
        for cue in handlers {
            cues::play(world, cue, call, CuePhase::Updated, cause);
        }
    }
}
