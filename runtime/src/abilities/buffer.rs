//! A press that came too early, kept until its ability may start. An actor keeps only its latest.

use super::Stir;
use super::activate::Started;
use super::state::{Buffered, Slot};
use crate::formula::Evaluator;
use crate::world::Engine;
use crate::{ActorId, Denial, EventId, EventKind, Interest, Micros, Payload};

impl Buffered {
    /// Besides its owner, the actors that the checks look at.
    fn others(&self) -> impl Iterator<Item = ActorId> {
        [self.slot.item, self.payload.instigator, self.payload.targets.first()].into_iter().flatten()
    }
}

impl Engine<'_> {
    /// An activation that a player or the game asks for.
    pub(super) fn request(
        &mut self,
        owner: ActorId,
        slots: &[Slot],
        payload: &Payload,
        cause: Option<EventId>,
    ) -> Started {
        let earlier = self.abilities_mut(owner).and_then(|abilities| abilities.buffered.take());
        let started = self.activate_any(owner, slots, payload, cause);
        let may_pass = matches!(started, Err(reason) if !matches!(reason, Denial::NotGranted | Denial::Role | Denial::Broken));
        let time =
            |slot: &Slot| self.library.ability(slot.ability).map_or(Micros::ZERO, |ability| ability.buffer);
        let kept = match slots.iter().copied().find(|slot| may_pass && time(slot) > Micros::ZERO) {
            Some(slot @ Slot { ability, item }) => {
                let until = self.view.now() + time(&slot);
                let cause = self.emit(Interest::ABILITIES, owner, cause, || EventKind::Buffered {
                    ability,
                    item,
                    until,
                });
                Some(Buffered { slot, payload: payload.clone(), until, cause, is_queued: false })
            }
            // A press that does nothing leaves the earlier one alone.
            None => earlier.filter(|_| started.is_err()),
        };
        if let Some(abilities) = self.abilities_mut(owner) {
            abilities.buffered = kept;
        }
        self.index_press(owner);
        started
    }

    pub(super) fn index_press(&mut self, owner: ActorId) {
        let press = self.view.actors.get(owner).and_then(|state| state.abilities.buffered.as_ref());
        for other in press.into_iter().flat_map(Buffered::others) {
            if other != owner && self.view.contains(other) {
                self.watchers.add_presser(other, owner);
            }
        }
    }

    /// Anything that changes on an actor may be what its press was waiting for, or one that involves it. The caller
    /// settles.
    pub(crate) fn queue_buffered(&mut self, actor: ActorId) {
        if !self.library.overview().has_buffers {
            return;
        }
        self.queue_press(actor);
        if !self.watchers.pressers(actor).is_empty() {
            let view = &*self.view;
            self.watchers.retain_pressers(actor, |owner| {
                let press = view.actors.get(*owner).and_then(|state| state.abilities.buffered.as_ref());
                press.is_some_and(|press| {
                    view.now() <= press.until && press.others().any(|other| other == actor)
                })
            });
            for place in 0..self.watchers.pressers(actor).len() {
                self.queue_press(self.watchers.pressers(actor)[place]);
            }
        }
    }

    fn queue_press(&mut self, owner: ActorId) {
        let press = self.actor_mut(owner).and_then(|state| state.abilities.written_mut()?.buffered.as_mut());
        if let Some(press) = press.filter(|press| !press.is_queued) {
            press.is_queued = true;
            self.stir(owner, Stir::Buffered, None);
        }
    }

    pub(super) fn try_buffered(&mut self, owner: ActorId) -> Option<()> {
        let now = self.view.now();
        let mut buffered =
            self.abilities_mut(owner)?.buffered.take().filter(|buffered| now <= buffered.until)?;
        // Looking leaves the dice alone, and sends no warning twice.
        let memory = &mut self.work.memory;
        let warnings = memory.warnings.len();
        let verdict = Evaluator::new(self.view, memory, Some(&mut self.host)).check_activation(
            owner,
            buffered.slot,
            &buffered.payload,
        );
        memory.warnings.truncate(warnings);
        if verdict.is_ok() {
            return self
                .activate_any(owner, &[buffered.slot], &buffered.payload, Some(buffered.cause))
                .ok()
                .map(drop);
        }
        buffered.is_queued = false;
        self.abilities_mut(owner)?.buffered = Some(buffered);
        Some(())
    }
}
