//! `removed_when` and `ongoing`: inhibition and resuming.

use gasworks_schemas::assets::Resume;

use super::Rhythm;
use super::removal::Ending;
use crate::formula::Scope;
use crate::tags::Tested;
use crate::world::{Deferred, Engine, Phase};
use crate::{EffectHandle, EventId, EventKind, Interest, Warning};

/// An effect that is switched this often in one settling stays inhibited.
const MOST_FLIPS: u8 = 32;
const GIVEN_UP: u8 = u8::MAX;

impl Engine<'_> {
    pub(crate) fn queue_conditions(&mut self, handle: EffectHandle) {
        let library = self.library;
        let Some(active) = self.active_mut(handle).filter(|active| !active.awaits_conditions) else { return };
        if library.effect(active.spec.effect).is_some_and(|definition| definition.has_conditions()) {
            active.awaits_conditions = true;
            let age = active.age(handle.actor);
            self.work.agenda.queue_conditions(age);
        }
    }

    pub(crate) fn test_conditions(&mut self, handle: EffectHandle, cause: Option<EventId>) {
        let library = self.library;
        let Some(active) = self.active_mut(handle) else { return };
        active.awaits_conditions = false;
        let (effect, source, is_on, flips) =
            (active.spec.effect, active.spec.source, active.is_on, active.flips);
        let verdict = self
            .evaluate_known(source, cause, |evaluator| {
                let (definition, holder) = (library.effect(effect)?, Tested::Actor(handle.actor));
                let active = evaluator.view.actors.get(handle.actor)?.effects.get(handle.serial)?;
                let scope = Scope {
                    ignores_own_grants: is_on,
                    ..Scope::of_active(handle.actor, active, evaluator.view.now())
                };
                evaluator.memory.effort += 1;
                let goes = definition.removed_when.is_some()
                    && evaluator.passes(definition.removed_when.as_ref(), holder, &scope);
                Some((goes, !goes && evaluator.passes(definition.ongoing.as_ref(), holder, &scope)))
            })
            .flatten();
        let is_exclusive = library.effect(effect).is_some_and(|definition| definition.exclusive.is_some());
        // One that is about to be given up on displaces nobody.
        let contends = is_exclusive && (is_on || flips < MOST_FLIPS);
        let verdict = verdict
            .map(|(goes, on)| (goes, if contends && !goes { self.contend(handle, on, cause) } else { on }));
        if is_exclusive && !contends {
            self.contend(handle, false, cause);
        }
        match verdict {
            Some((true, _)) => drop(self.lift(handle, Ending::ByCondition, None, cause)),
            Some((_, on)) if on != is_on && flips != GIVEN_UP => {
                let gives_up = on && flips >= MOST_FLIPS;
                self.active_mut(handle)
                    .into_iter()
                    .for_each(|active| active.flips = if gives_up { GIVEN_UP } else { flips + 1 });
                self.work.agenda.note_switched(handle);
                if gives_up {
                    self.warn(handle.actor, cause, Warning::Unstable { effect })
                } else {
                    self.switch(handle, on, cause)
                }
            }
            _ => {}
        }
    }

    /// Tells the game where an effect has ended up, once conditions are stable.
    pub(crate) fn announce_switch(&mut self, handle: EffectHandle, cause: Option<EventId>) {
        let Some(active) = self.active_mut(handle) else { return };
        active.flips = 0;
        let (effect, age, is_on) = (active.spec.effect, active.age(handle.actor), active.is_on);
        match (active.announced_on.replace(is_on), is_on) {
            (None, true) => self.show_cues(handle, true, cause),
            (Some(false), true) => {
                let cause =
                    Some(self.emit(Interest::EFFECTS, handle.actor, cause, || EventKind::Resumed {
                        effect,
                        handle,
                    }));
                self.show_cues(handle, true, cause);
                self.work.agenda.defer(Deferred::Resume { age, cause });
            }
            (was_on @ (None | Some(true)), false) => {
                let cause = Some(self.emit(Interest::EFFECTS, handle.actor, cause, || {
                    EventKind::Inhibited { effect, handle }
                }));
                if was_on.is_some() {
                    self.show_cues(handle, false, cause);
                }
            }
            _ => {}
        }
    }

    pub(crate) fn resume(&mut self, handle: EffectHandle, cause: Option<EventId>) {
        let (library, now) = (self.library, self.view.now());
        let definition = self
            .active(handle)
            .filter(|active| active.is_on)
            .and_then(|active| library.effect(active.spec.effect));
        self.cancel_tagged(
            handle.actor,
            definition.map_or(&[], |definition| &definition.cancels),
            None,
            cause,
        );
        let Some(active) = self.active_mut(handle).filter(|active| active.is_on) else { return };
        let period = library.effect(active.spec.effect).and_then(|definition| definition.period.as_ref());
        let Some((policy, rhythm)) = period.map(|period| period.on_resume).zip(active.rhythm()) else {
            return;
        };
        if policy != Resume::Keep {
            let before = (Phase::Expiry.date(active), Phase::Tick.date(active));
            active.set_rhythm(Some(Rhythm::new(now, rhythm.period)));
            self.reschedule(handle, before);
        }
        if policy == Resume::ExecuteAndReset {
            self.tick(handle, cause);
        }
    }
}
