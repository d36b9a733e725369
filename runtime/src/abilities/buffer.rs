//! A press that came too early, kept until its ability may start. An actor keeps only its latest.

use super::Stir;
use super::activate::Started;
use super::state::{Buffered, Slot};
use crate::formula::Evaluator;
use crate::world::Engine;
use crate::{ActorId, Denial, EventKind, Interest, Micros, Payload};

impl Engine<'_> {
    /// An activation that a player or the game asks for.
    pub(super) fn request(&mut self, owner: ActorId, slots: &[Slot], payload: &Payload) -> Started {
        let earlier = self.abilities_mut(owner).and_then(|abilities| abilities.buffered.take());
        let started = self.activate_any(owner, slots, payload, None);
        let may_pass = matches!(started, Err(reason) if !matches!(reason, Denial::NotGranted | Denial::Role | Denial::Broken));
        let time =
            |slot: &Slot| self.library.ability(slot.ability).map_or(Micros::ZERO, |ability| ability.buffer);
        let kept = match slots.iter().copied().find(|slot| may_pass && time(slot) > Micros::ZERO) {
            Some(slot @ Slot { ability, item }) => {
                let until = self.view.now() + time(&slot);
                let cause = self.emit(Interest::ABILITIES, owner, None, || EventKind::Buffered {
                    ability,
                    item,
                    until,
                });
                Some(Box::new(Buffered { slot, payload: payload.clone(), until, cause, is_queued: false }))
            }
            // A press that does nothing leaves the earlier one alone.
            None => earlier.filter(|_| started.is_err()),
        };
        self.abilities_mut(owner)
            .into_iter()
            .zip([kept])
            .for_each(|(abilities, kept)| abilities.buffered = kept);
        started
    }

    /// Anything that changes on an actor may be what its press was waiting for. The caller settles.
    pub(crate) fn queue_buffered(&mut self, owner: ActorId) {
        let abilities = self.library.overview().has_buffers.then(|| self.abilities_mut(owner)).flatten();
        if let Some(buffered) =
            abilities.and_then(|own| own.buffered.as_mut()).filter(|buffered| !buffered.is_queued)
        {
            buffered.is_queued = true;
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
        let verdict = Evaluator::new(self.view, memory, Some(&mut *self.host)).check_activation(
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
