//! A press that came too early, kept until its ability may start. An actor keeps only its latest.

use super::activate::{Started, matching_slots};
use crate::eval::Evaluator;
use crate::sim::engine::Engine;
use crate::state::{AbilitySelector, Buffered, Remote, Slot};
use crate::write::{WorldMut, index};
use crate::{ActorId, Denial, EventId, EventKind, Interest, Micros, Payload};

impl Engine<'_> {
    pub fn request_matching(
        &mut self,
        owner: ActorId,
        selector: &AbilitySelector<'_>,
        payload: &Payload,
        cause: Option<EventId>,
    ) -> Started {
        self.request(owner, &matching_slots(self.world.view, owner, selector), payload, cause)
    }

    /// An activation that a player or the game asks for.
    pub(super) fn request(
        &mut self,
        owner: ActorId,
        slots: &[Slot],
        payload: &Payload,
        cause: Option<EventId>,
    ) -> Started {
        let earlier = self.world.view.abilities_mut(owner).and_then(|abilities| abilities.buffered.take());
        let started = self.activate_any(owner, slots, payload, cause);
        let kept = match started {
            Ok(_) => None,
            // A press that does nothing leaves the earlier one alone.
            Err(Denial::NotGranted | Denial::Role | Denial::Broken) => earlier,
            Err(_) => self.buffer(owner, slots, payload, cause).or(earlier),
        };
        if let Some(abilities) = self.world.view.abilities_mut(owner)
            && (kept.is_some() || abilities.buffered.is_some())
        {
            abilities.buffered = kept;
            index::enter_press(&mut self.world, owner);
        }
        started
    }

    /// For the first of `slots` that has a buffer.
    #[inline(never)]
    fn buffer(
        &mut self,
        owner: ActorId,
        slots: &[Slot],
        payload: &Payload,
        cause: Option<EventId>,
    ) -> Option<Buffered> {
        let time =
            |slot: &Slot| self.library.ability(slot.ability).map_or(Micros::ZERO, |ability| ability.buffer);
        let slot = *slots.iter().find(|slot| time(slot) > Micros::ZERO)?;
        let until = self.world.view.now() + time(&slot);
        let buffered = || EventKind::Buffered { ability: slot.ability, item: slot.item, until };
        let cause = self.world.emit(Interest::ABILITIES, owner, cause, buffered);
        let lag = self.world.view.authority.lag_of(owner);
        Some(Buffered { slot, payload: payload.clone(), until, cause, lag, is_queued: false })
    }

    pub(super) fn try_buffered(&mut self, owner: ActorId) {
        let WorldMut { view, memory, host, .. } = &mut self.world;
        let Some(mut press) = view.abilities_mut(owner).and_then(|abilities| abilities.buffered.take())
        else {
            return;
        };
        if press.until < view.now() {
            return;
        }
        // Looking leaves the dice alone, and sends no warning twice.
        let warnings = memory.warnings.len();
        let verdict =
            Evaluator::new(view, memory, Some(*host)).check_activation(owner, press.slot, &press.payload);
        memory.warnings.truncate(warnings);
        if verdict.is_ok() {
            let slack = view.authority.remote_of(owner).map_or(0.0, |remote| remote.slack);
            let remote = Remote { actor: owner, lag: press.lag, slack, is_checked: false };
            let outer = view.authority.remote.replace(remote);
            let _denial_is_an_event =
                self.activate_any(owner, &[press.slot], &press.payload, Some(press.cause));
            self.world.view.authority.remote = outer;
        } else if let Some(abilities) = view.abilities_mut(owner) {
            press.is_queued = false;
            abilities.buffered = Some(press);
        }
    }
}
