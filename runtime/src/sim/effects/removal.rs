//! Effects and stacks going away, or being changed.

use crate::eval::Frame;
use crate::write::Deferred;
use crate::{EventKind, Interest};
use gasworks_schemas::assets::StackExpiry;

use crate::library::EffectDef;
use crate::sim::engine::Engine;
use crate::state::is_far_behind;
use crate::state::{ActiveEffect, EffectSelector};
use crate::write::{Ending, effects};
use crate::{ActorId, EffectHandle, EventId, Micros};

impl Engine<'_> {
    /// Changes an effect's stacks, level, caller values or timer, then announces it and settles.
    pub fn alter(
        &mut self,
        handle: EffectHandle,
        cause: Option<EventId>,
        mut change: impl FnMut(&mut ActiveEffect),
    ) {
        if let Some(event) = effects::alter(&mut self.world, handle, cause, &mut change) {
            self.settle(Some(event));
        }
    }

    /// One effect at a time, the newest first. Those that land meanwhile are left. Gives how many matched.
    pub fn remove_matching(
        &mut self,
        actor: ActorId,
        selector: &EffectSelector<'_>,
        by: Option<ActorId>,
        cause: Option<EventId>,
    ) -> usize {
        let mut newer = u64::MAX;
        let mut removed = 0;
        self.world.memory.fuel +=
            self.world.view.actors.get(actor).map_or(0, |state| state.effects.len() as u64 / 4);
        while selector.most.is_none_or(|most| removed < most as usize)
            && let Some(state) = self.world.view.actors.get(actor)
        {
            let Some(next) =
                state.effects.older_than(newer).find(|active| selector.matches(active, self.library))
            else {
                break;
            };
            newer = next.serial;
            removed += 1;
            self.remove(EffectHandle { actor, serial: newer }, selector.stacks, by, cause);
        }
        removed
    }

    /// Takes some stacks, or with `None` the whole effect.
    pub fn remove(
        &mut self,
        handle: EffectHandle,
        stacks: Option<u32>,
        by: Option<ActorId>,
        cause: Option<EventId>,
    ) {
        self.take_stacks(handle, stacks.unwrap_or(u32::MAX), Ending::Removed, by, cause);
    }

    pub(crate) fn take_stacks(
        &mut self,
        handle: EffectHandle,
        taken: u32,
        ending: Ending,
        by: Option<ActorId>,
        cause: Option<EventId>,
    ) {
        let Some(active) = self.world.view.active_mut(handle) else { return };
        let left = active.stacks.saturating_sub(taken);
        if left == 0 {
            let event = effects::lift(&mut self.world, handle, ending, by, cause);
            self.settle(event);
        } else if taken > 0 {
            self.lose_stacks(handle, taken, by, cause, |active| {
                active.stacks = left;
                active.timer.keep_stacks(left);
                active.upkeep.spare_stacks = active.upkeep.spare_stacks.and(Some(0));
            });
        }
    }

    /// `change` takes so many stacks from an effect that stays.
    fn lose_stacks(
        &mut self,
        handle: EffectHandle,
        lost: u32,
        by: Option<ActorId>,
        cause: Option<EventId>,
        mut change: impl FnMut(&mut ActiveEffect),
    ) {
        let Some(event) = effects::alter(&mut self.world, handle, cause, &mut change) else { return };
        let definition =
            self.world.view.active(handle).and_then(|active| self.library.effect(active.spec.effect));
        if definition.is_some_and(|own| !own.on_stacks_lost.instructions.is_empty())
            && let Some((spec, frame)) = effects::detach(self.world.view, handle)
        {
            let frame = Frame { other: by, spec_is_kept: false, cause: Some(event), ..frame };
            self.world.agenda.defer(Deferred::StacksLost { spec, frame, lost });
        }
        self.settle(Some(event));
    }

    /// The motion that is moving an actor has met a wall. Says whether there was one.
    pub fn block_motion(&mut self, actor: ActorId) -> bool {
        let mover = self.world.view.actors.get(actor).and_then(|state| state.effects.mover());
        let Some(handle) = mover.map(|active| active.handle(actor)) else { return false };
        let Some((mut spec, frame)) = effects::detach(self.world.view, handle) else { return false };
        let effect = spec.effect;
        let cause = Some(
            self.world
                .emit(Interest::ACTORS, actor, frame.cause, || EventKind::MotionBlocked { effect, handle }),
        );
        if let Some(motion) = self.library.effect(effect).and_then(|own| own.motion.as_ref()) {
            self.answer(actor, cause, |engine| {
                engine.run_steps(
                    &motion.on_blocked,
                    &mut spec,
                    &Frame { spec_is_kept: false, cause, ..frame },
                    0.0,
                )
            });
        }
        self.remove(handle, None, None, cause);
        true
    }

    /// An effect's timer has run out, or that of some of its stacks.
    #[inline]
    pub(crate) fn expire(&mut self, handle: EffectHandle) {
        let Some(active) = self.world.view.active(handle) else { return };
        let Some(definition) = self.library.effect(active.spec.effect) else { return };
        let is_partial = definition.period.as_ref().is_some_and(|period| period.is_partial);
        if definition.stacking.is_none() && !is_partial {
            let cause = Some(active.cause);
            let event = effects::lift(&mut self.world, handle, Ending::Expired, None, cause);
            return self.settle(event);
        }
        if is_partial {
            self.tick_partly(handle, definition);
        }
        self.expire_stacks(handle, definition);
    }

    #[inline(never)]
    fn expire_stacks(&mut self, handle: EffectHandle, definition: &EffectDef) {
        let Some(active) = self.world.view.active(handle) else { return };
        let now = active.now(self.world.view);
        // A last tick may have given it more time.
        let Some(end) = active.timer.next_end().filter(|end| *end <= now) else { return };
        let end =
            if is_far_behind(end, now, active.timer.duration().unwrap_or_default()) { now } else { end };
        let cause = Some(active.cause);
        match (active.timer.stacks_due(now), definition.stacking.as_ref().map(|stacking| stacking.expiry)) {
            (Some(due), _) => self.take_stacks(handle, due, Ending::Expired, None, cause),
            (_, Some(StackExpiry::Refresh)) => self.alter(handle, cause, |active| active.timer.restart(end)),
            (_, Some(StackExpiry::RemoveOne)) if active.stacks > 1 => {
                self.lose_stacks(handle, 1, None, cause, |active| {
                    active.stacks -= 1;
                    active.timer.restart(end);
                })
            }
            _ => self.take_stacks(handle, u32::MAX, Ending::Expired, None, cause),
        }
    }

    /// Moves the end of an effect's timer, for steps that run on `actor`.
    pub(crate) fn extend(
        &mut self,
        handle: EffectHandle,
        seconds: f64,
        actor: ActorId,
        cause: Option<EventId>,
    ) {
        let Some(active) =
            self.world.view.changeable(handle.actor).and_then(|state| state.effects.get(handle.serial))
        else {
            return;
        };
        let now = active.now(self.world.view);
        let Some(left) = active.timer.remaining(now) else { return };
        let left = left + Micros::from_seconds(seconds) - Micros::from_seconds(-seconds);
        if !self.spend(actor, cause) {
            return;
        }
        // Both or neither, and within this call's budget: an end that was left to the schedule would get a new budget,
        // and effects which cut each other short would never stop.
        self.answer(actor, cause, |engine| {
            engine.alter(handle, cause, |active| active.timer.set_remaining(now, left, None));
            if seconds < 0.0
                && engine.world.view.active(handle).is_some_and(|active| active.timer.next_end() <= Some(now))
            {
                engine.expire(handle);
            }
        });
    }
}
