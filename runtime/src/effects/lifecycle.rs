//! Keeps tags, attributes and the world's indexes in step with an active effect.

use super::{ActiveEffect, Spec};
use crate::abilities::{Notice, Stir};
use crate::cues::{CueCall, Holder};
use crate::formula::{Frame, Scope};
use crate::library::{EffectDef, Signal};
use crate::tags::TagCounts;
use crate::world::{Engine, Phase};
use crate::{EffectHandle, EventId, EventKind, Interest, Micros};

/// An effect's next expiry and next tick.
pub(crate) type Dates = (Option<Micros>, Option<Micros>);

impl Engine<'_> {
    #[inline(always)]
    pub(crate) fn active(&self, handle: EffectHandle) -> Option<&ActiveEffect> {
        self.view.actors.get(handle.actor)?.effects.get(handle.serial)
    }

    #[inline(always)]
    pub(crate) fn active_mut(&mut self, handle: EffectHandle) -> Option<&mut ActiveEffect> {
        self.actor_mut(handle.actor)?.effects.get_mut(handle.serial)
    }

    /// A copy of the effect's spec and its circumstances, which steps can use whatever becomes of the effect.
    #[inline]
    pub(super) fn detach(&mut self, handle: EffectHandle) -> Option<(Spec, Frame)> {
        let active = self.view.actors.get(handle.actor)?.effects.get(handle.serial)?;
        Some((active.spec.clone(), Frame::of_active(handle.actor, active, self.view.now())))
    }

    /// Enters an effect in the schedule and among the followers of what it reads.
    pub(crate) fn index_effect(&mut self, handle: EffectHandle) {
        self.watch(handle, true);
        self.reschedule(handle, (None, None));
    }

    pub(crate) fn watch(&mut self, handle: EffectHandle, watching: bool) {
        let Some(active) =
            self.view.actors.get(handle.actor).and_then(|state| state.effects.get(handle.serial))
        else {
            return;
        };
        let follows =
            self.library.effect(active.spec.effect).map_or(&[][..], |definition| &definition.follows);
        let source = Some(active.spec.source).filter(|source| self.view.actors.remains(*source).is_some());
        if watching {
            self.watchers.add(handle, source, follows)
        } else {
            self.watchers.remove(handle, source, follows)
        }
    }

    /// Schedules those of an effect's dates that differ from `before`. The schedule drops outdated ones itself.
    pub(crate) fn reschedule(&mut self, handle: EffectHandle, before: Dates) {
        let Some(active) = self.active(handle) else { return };
        for (phase, old, new) in [
            (Phase::Expiry, before.0, Phase::Expiry.date(active)),
            (Phase::Tick, before.1, Phase::Tick.date(active)),
        ] {
            if new != old {
                self.schedule.enter(phase, handle.actor, handle.serial, &self.view.actors);
            }
        }
    }

    /// Samples what the effect's lasting modifiers cannot follow.
    pub(crate) fn sample(&mut self, handle: EffectHandle, cause: Option<EventId>) {
        let library = self.library;
        let Some(active) = self.active(handle) else { return };
        let Some(definition) =
            library.effect(active.spec.effect).filter(|definition| !definition.samples.is_empty())
        else {
            return;
        };
        let (source, start) = (active.spec.source, self.work.memory.locals.len());
        self.evaluate(source, cause, |evaluator| {
            let active = evaluator.view.actors.get(handle.actor)?.effects.get(handle.serial)?;
            let scope = Scope::of_active(handle.actor, active, evaluator.view.now());
            for sample in &definition.samples {
                let value = evaluator.value(sample, &scope);
                evaluator.memory.locals.push(value);
            }
            Some(())
        });
        let samples = self.work.memory.locals.drain(start..);
        if let Some(active) =
            self.view.actors.get_mut(handle.actor).and_then(|state| state.effects.get_mut(handle.serial))
        {
            active.upkeep.samples.clear();
            active.upkeep.samples.extend(samples);
        }
    }

    /// Switches an effect's grants and lasting modifiers on or off. The caller settles.
    pub(crate) fn switch(&mut self, handle: EffectHandle, on: bool, cause: Option<EventId>) {
        let Some(active) = self.active_mut(handle).filter(|active| active.is_on != on) else { return };
        active.is_on = on;
        let Some((spec, _)) = self.detach(handle) else { return };
        self.change_grants(handle, &spec, on, cause);
        self.queue_ability_grants(handle, cause);
        self.mark_modifiers(handle);
        self.queue_buffered(handle.actor);
    }

    fn queue_ability_grants(&mut self, handle: EffectHandle, cause: Option<EventId>) {
        let definition = self.active(handle).and_then(|active| self.library.effect(active.spec.effect));
        if definition.is_some_and(|definition| !definition.abilities.is_empty()) {
            self.stir(handle.actor, Stir::EffectGrants(handle.serial), cause);
        }
    }

    /// Tells the tasks that listen to the holder. The caller settles.
    #[inline]
    pub(super) fn note_stacks(
        &mut self,
        handle: EffectHandle,
        (old, new): (u32, u32),
        expired: bool,
        cause: Option<EventId>,
    ) {
        if !self.watchers.listeners(handle.actor).is_empty()
            && let Some((spec, _)) = self.detach(handle)
        {
            self.notify(handle.actor, &Notice::Stacks { spec: &spec, handle, old, new, expired }, cause);
        }
    }

    #[inline]
    pub(super) fn change_grants(
        &mut self,
        handle: EffectHandle,
        spec: &Spec,
        on: bool,
        cause: Option<EventId>,
    ) {
        let has_grants =
            |definition: &EffectDef| !definition.grants.is_empty() || !spec.extras.grants.is_empty();
        if self.library.effect(spec.effect).is_none_or(has_grants) {
            self.change_each_grant(handle, spec, on, cause);
        }
    }

    #[inline(never)]
    fn change_each_grant(&mut self, handle: EffectHandle, spec: &Spec, on: bool, cause: Option<EventId>) {
        for tag in spec.grants(self.library) {
            self.change_tag(handle.actor, tag, cause, if on { TagCounts::grant } else { TagCounts::revoke });
        }
    }

    fn mark_modifiers(&mut self, handle: EffectHandle) {
        let definition = self.active(handle).and_then(|active| self.library.effect(active.spec.effect));
        for modifier in definition.into_iter().flat_map(|definition| &definition.lasting) {
            self.mark_modified(handle.actor, modifier.attribute);
        }
    }

    /// Tells whatever depends on an effect's stacks, level or spec. The caller settles.
    pub(crate) fn note_altered(&mut self, handle: EffectHandle) {
        let Some(effect) = self.active(handle).map(|active| active.spec.effect) else { return };
        self.mark_modifiers(handle);
        self.queue_conditions(handle);
        self.queue_ability_grants(handle, self.active(handle).map(|active| active.cause));
        self.signal(handle.actor, Signal::Stacks(effect));
    }

    pub(super) fn replace_spec(&mut self, handle: EffectHandle, new: &Spec, cause: Option<EventId>) {
        let Some((old, _)) = self.detach(handle) else { return };
        self.watch(handle, false);
        let is_on = self.active_mut(handle).is_some_and(|active| {
            active.spec.clone_from(new);
            if old.extras.is_response {
                active.spec.extras.is_response = true;
            }
            active.is_on
        });
        self.watch(handle, true);
        if is_on && old.extras.grants != new.extras.grants {
            self.change_grants(handle, new, true, cause);
            self.change_grants(handle, &old, false, cause);
        }
    }

    /// Changes an effect's stacks, level, caller values or timer, then announces it and settles.
    pub(crate) fn alter(
        &mut self,
        handle: EffectHandle,
        cause: Option<EventId>,
        change: impl FnOnce(&mut ActiveEffect),
    ) {
        let Some(active) = self.active_mut(handle) else { return };
        let before = (Phase::Expiry.date(active), Phase::Tick.date(active));
        let old_stacks = active.stacks;
        change(active);
        let (effect, level, stacks, ends) =
            (active.spec.effect, active.spec.level, active.stacks, active.timer.last_end());
        let cause = Some(self.emit(Interest::EFFECTS, handle.actor, cause, || EventKind::Altered {
            effect,
            handle,
            level,
            stacks,
            ends,
        }));
        self.reschedule(handle, before);
        self.note_altered(handle);
        self.note_stacks(handle, (old_stacks, stacks), false, cause);
        self.settle(cause);
    }

    /// Switches a lasting effect's cues on or off.
    pub(crate) fn show_cues(&mut self, handle: EffectHandle, on: bool, cause: Option<EventId>) {
        let definition = self.active(handle).and_then(|active| self.library.effect(active.spec.effect));
        let Some(definition) = definition.filter(|definition| !definition.cues.is_empty()) else { return };
        let Some((spec, frame)) = self.detach(handle) else { return };
        for cue in &definition.cues {
            let call = CueCall::new(*cue, &spec, &Frame { cause, ..frame });
            if on {
                self.add_cue(&call, Holder::Effect(handle.serial));
            } else {
                self.remove_effect_cue(&call, handle.serial);
            }
        }
    }
}
