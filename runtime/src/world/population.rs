//! Actors arriving and leaving.

use super::Engine;
use crate::abilities::Notice;
use crate::library::Loadout;
use crate::tags::TagCounts;
use crate::{ActorId, EffectHandle, Error, EventId, EventKind, Interest, TemplateId};

impl Engine<'_> {
    pub fn spawn(&mut self, loadout: &Loadout) -> Result<ActorId, Error> {
        self.spawn_from(loadout, None)
    }

    pub fn spawn_template(&mut self, template: TemplateId) -> Result<ActorId, Error> {
        self.spawn_from(self.library.template(template), Some(template))
    }

    /// `unchanged` is the template that `loadout` is, if it is exactly that.
    fn spawn_from(&mut self, loadout: &Loadout, unchanged: Option<TemplateId>) -> Result<ActorId, Error> {
        if self.work.replay.is_some() {
            return Err(Error::NotNow);
        }
        let actor = self
            .view
            .actors
            .spawn(self.view.seed, self.view.now, |slot| self.watchers.is_source(slot))
            .ok_or(Error::OutOfIds)?;
        let cause = Some(self.emit(Interest::ACTORS, actor, None, || EventKind::Spawned));
        if let Some(state) = self.actor_mut(actor) {
            state.template = loadout.template;
        }
        if !unchanged.is_some_and(|template| self.copy_prototype(actor, template, cause)) {
            self.add_sets(actor, &loadout.sets, &loadout.values, cause);
            for tag in &loadout.tags {
                self.change_tag(actor, *tag, cause, TagCounts::add_loose);
            }
            self.settle(cause);
        }
        for (effect, level) in &loadout.effects {
            if self.may_change(actor) {
                let spec = self.make_spec(*effect, actor).with_level(*level);
                let _refusal_is_an_event = self.apply(spec, actor, cause);
            }
        }
        if !loadout.abilities.is_empty() {
            self.grant_all(actor, loadout.abilities.iter().copied(), cause);
        }
        Ok(actor)
    }

    /// The actor freezes as it is, so that effects from it can go on reading its last values.
    pub fn despawn(&mut self, actor: ActorId, cause: Option<EventId>) {
        if !self.may_change(actor) || self.work.replay.is_some() || self.view.is_client {
            return;
        }
        let cause = Some(self.emit(Interest::ACTORS, actor, cause, || EventKind::Despawned));
        // Nothing reacts until the actor is gone.
        self.work.batches += 1;
        self.release_abilities(actor, cause);
        self.notify(actor, &Notice::Despawned, cause);
        self.settle(cause);
        for handle in self.handles_on(actor) {
            if self.active(handle).is_some_and(|active| active.announced_on == Some(true)) {
                self.show_cues(handle, false, cause);
            }
            self.watch(handle, false);
        }
        self.clear_cues(actor, cause);
        self.view.actors.despawn(actor, self.view.now);
        self.work.batches -= 1;
        self.settle(cause);
    }

    /// Enters all that an actor waits for and follows in the indexes.
    pub(super) fn index(&mut self, actor: ActorId) {
        self.handles_on(actor).into_iter().for_each(|handle| self.index_effect(handle));
        self.index_abilities(actor);
    }

    /// Before its state is replaced. The schedule drops what is outdated by itself.
    pub(super) fn unindex(&mut self, actor: ActorId) {
        self.handles_on(actor).into_iter().for_each(|handle| self.watch(handle, false));
        self.index_listeners(actor, false);
    }

    pub(super) fn handles_on(&self, actor: ActorId) -> Vec<EffectHandle> {
        self.view.effects(actor).into_iter().flatten().map(|effect| effect.handle()).collect()
    }

    /// Marks all that the actor has, for when its state was replaced from outside the rules. The caller settles.
    pub(super) fn mark_everything(&mut self, actor: ActorId) {
        for attribute in self.view.attributes(actor).into_iter().flatten().collect::<Vec<_>>() {
            self.mark_modified(actor, attribute);
        }
        self.handles_on(actor).into_iter().for_each(|handle| self.queue_conditions(handle));
        self.wake_watchers(actor, |_| true);
        self.stir_everything(actor);
    }
}
