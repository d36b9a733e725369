//! What a game can ask about sides, motion, spawns and links.

use crate::eval::{Frame, Scope, ask};
use crate::{ActorId, Error, Key, TagId, TemplateId, View};

impl View {
    /// Whether two actors are of one team, or are one actor.
    pub fn are_allies(&self, a: ActorId, b: ActorId) -> bool {
        ask(self, |evaluator| evaluator.are_allies(a, b))
    }

    /// How fast an actor walks now, by the project's `speed`, and never below 0. `None` without that setting, or if it
    /// reads an attribute that the actor lacks.
    pub fn speed(&self, actor: ActorId) -> Option<f64> {
        let formula = self.library().shared().speed.as_ref()?;
        let speed = ask(self, |evaluator| {
            evaluator.value_if_present(formula, &Scope::bare(&Frame::on(actor, None)))
        })?;
        speed.is_finite().then(|| speed.max(0.0))
    }

    /// The template that an actor was made from, by the game or by content. A client picks its looks by this.
    pub fn template(&self, actor: ActorId) -> Option<TemplateId> {
        self.actors.last_known(actor)?.template
    }

    /// The template that a `Spawn` step made an actor from.
    pub fn spawned_from(&self, actor: ActorId) -> Option<TemplateId> {
        let state = self.actors.last_known(actor)?;
        state.ties.making.and(state.template)
    }

    /// The living actors that an actor has spawned, by template and then the oldest first.
    pub fn spawns(&self, maker: ActorId) -> impl Iterator<Item = ActorId> {
        self.actors.last_known(maker).into_iter().flat_map(|state| &state.ties.made).map(|(_, actor)| *actor)
    }

    /// One of an actor's links, from front to back, each actor with its number. A client has a link that is shuffled
    /// in the order of the ids.
    pub fn link(
        &self,
        actor: ActorId,
        name: impl Key<TagId>,
    ) -> Result<impl Iterator<Item = (ActorId, f64)>, Error> {
        let name = name.resolve(self.library())?;
        Ok(self.actor(actor)?.ties.link(name).into_iter().flat_map(|link| link.iter()))
    }
}
