//! Tag responses: the count of one tag less that of another picks an effect and its level.

use crate::library::ResponseSide;
use crate::world::{Deferred, Engine};
use crate::{ActorId, EffectHandle, EffectId, EventId, TagId};

impl Engine<'_> {
    /// Queues the responses that count `changed`, or all of them.
    pub(crate) fn queue_responses(&mut self, actor: ActorId, changed: Option<TagId>) {
        for (index, sides) in self.library.shared().responses.iter().enumerate() {
            if sides
                .iter()
                .flatten()
                .any(|side| changed.is_none_or(|tag| self.library.tag_matches(tag, side.tag)))
            {
                self.work.agenda.defer(Deferred::Respond { actor, response: index });
            }
        }
    }

    pub(crate) fn respond(&mut self, actor: ActorId, response: usize, cause: Option<EventId>) {
        let [positive, negative] = &self.library.shared().responses[response];
        let lead = |engine: &Self, side: &Option<ResponseSide>, rival: &Option<ResponseSide>| {
            let count = |side: &Option<ResponseSide>| {
                let held = side.as_ref().zip(engine.view.actors.get(actor));
                held.map_or(0, |(side, state)| state.tags.within(side.tag, engine.library).min(side.cap))
            };
            count(side).saturating_sub(count(rival))
        };
        // The side that has fallen behind goes first, so that the two effects are never on together.
        let mut order = [(positive, negative), (negative, positive)];
        if lead(self, positive, negative) > 0 {
            order.reverse();
        }
        for (side, rival) in order {
            if let Some(effect) = side.as_ref().and_then(|side| side.effect) {
                self.keep_response(actor, effect, lead(self, side, rival), cause);
            }
        }
    }

    fn keep_response(&mut self, actor: ActorId, effect: EffectId, level: u32, cause: Option<EventId>) {
        let Some(state) = self.view.actors.get(actor) else { return };
        let active = state.effects.copies_of(effect).find(|copy| copy.spec.extras.is_response);
        match (
            active.map(|copy| (EffectHandle { actor, serial: copy.serial }, copy.spec.level)),
            f64::from(level),
        ) {
            (None, 0.0) => {}
            (Some((handle, _)), 0.0) => self.remove(handle, None, None, cause),
            (Some((_, old)), level) if old == level => {}
            (Some((handle, _)), level) => self.alter(handle, cause, |active| active.spec.level = level),
            (None, level) => {
                let mut spec = self.make_spec(effect, actor);
                (spec.level, spec.extras.is_response) = (level, true);
                let _refusal_is_an_event = self.apply(spec, actor, cause);
            }
        }
    }
}
