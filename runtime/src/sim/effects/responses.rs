//! Tag responses: the count of one tag less that of another picks an effect and its level.

use crate::library::ResponseSide;
use crate::sim::engine::Engine;
use crate::{ActorId, EffectId, EventId, View};

/// By how much `side` outnumbers `rival` on an actor.
fn lead(view: &View, actor: ActorId, side: &Option<ResponseSide>, rival: &Option<ResponseSide>) -> u32 {
    let count = |side: &Option<ResponseSide>| match (side, view.actors.get(actor)) {
        (Some(side), Some(state)) => state.tags.within(side.tag, view.library()).min(side.cap),
        _ => 0,
    };
    count(side).saturating_sub(count(rival))
}

impl Engine<'_> {
    pub(crate) fn respond(&mut self, actor: ActorId, response: usize, cause: Option<EventId>) {
        let [positive, negative] = &self.library.shared().responses[response];
        // The side that has fallen behind goes first, so that the two effects are never on together.
        let mut order = [(positive, negative), (negative, positive)];
        if lead(self.world.view, actor, positive, negative) > 0 {
            order.reverse();
        }
        for (side, rival) in order {
            if let Some(effect) = side.as_ref().and_then(|side| side.effect) {
                self.keep_response(actor, effect, lead(self.world.view, actor, side, rival).into(), cause);
            }
        }
    }

    fn keep_response(&mut self, actor: ActorId, effect: EffectId, level: f64, cause: Option<EventId>) {
        let Some(state) = self.world.view.actors.get(actor) else { return };
        let active = state.effects.copies_of(effect).find(|copy| copy.spec.is_response);
        match active.map(|active| (active.handle(actor), active.spec.level)) {
            None if level == 0.0 => {}
            None => {
                let mut spec = self.world.make_spec(effect, actor).with_level(level);
                spec.is_response = true;
                let _refusal_is_an_event = self.apply(spec, actor, cause);
            }
            Some((handle, _)) if level == 0.0 => self.remove(handle, None, None, cause),
            Some((_, old)) if old == level => {}
            Some((handle, _)) => self.alter(handle, cause, |active| active.spec.level = level),
        }
    }
}
