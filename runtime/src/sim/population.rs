//! Actors arriving and leaving.

use super::engine::Engine;
use crate::library::Loadout;
use crate::state::TagChange;
use crate::write::{Notice, WorldMut, effects, index, looping_cues, notices, sets, tags};
use crate::{ActorId, Error, EventId, EventKind, Interest, MontageEnd, TemplateId};

impl Engine<'_> {
    pub fn spawn(&mut self, loadout: &Loadout) -> Result<ActorId, Error> {
        self.spawn_from(loadout, None)
    }

    pub fn spawn_template(&mut self, template: TemplateId) -> Result<ActorId, Error> {
        self.spawn_from(self.library.template(template), Some(template))
    }

    /// `unchanged` is the template that `loadout` is, if it is exactly that.
    fn spawn_from(&mut self, loadout: &Loadout, unchanged: Option<TemplateId>) -> Result<ActorId, Error> {
        let WorldMut { view, watchers, .. } = &mut self.world;
        if view.authority.is_rolled_back() {
            return Err(Error::NotNow);
        }
        let actor =
            view.actors.spawn(view.seed, view.now, |slot| watchers.is_source(slot)).ok_or(Error::OutOfIds)?;
        if let Some(state) = view.actor_mut(actor) {
            state.template = loadout.template;
        }
        let cause = Some(self.world.emit(Interest::ACTORS, actor, None, || EventKind::Spawned));
        if !unchanged
            .is_some_and(|template| self.call.prototypes.copy(&mut self.world, template, actor, cause))
        {
            sets::add(&mut self.world, actor, &loadout.sets, &loadout.values, cause);
            tags::change_all(&mut self.world, actor, &loadout.tags, TagChange::AddLoose(1), cause);
            self.settle(cause);
        }
        for (effect, level) in &loadout.effects {
            if self.world.view.may_change(actor) {
                let spec = self.world.make_spec(*effect, actor).with_level(*level);
                let _refusal_is_an_event = self.apply(spec, actor, cause);
            }
        }
        if !loadout.abilities.is_empty() {
            self.grant_all(actor, &loadout.abilities, cause);
        }
        Ok(actor)
    }

    /// The actor freezes as it is, so that effects from it can go on reading its last values.
    pub fn despawn(&mut self, actor: ActorId, cause: Option<EventId>) {
        let view = &*self.world.view;
        if !view.may_change(actor) || view.authority.is_rolled_back() || view.is_client() {
            return;
        }
        let cause = Some(self.world.emit(Interest::ACTORS, actor, cause, || EventKind::Despawned));
        self.in_batch(|engine| {
            engine.release_abilities(actor, cause);
            notices::notify(&mut engine.world, actor, &Notice::Despawned, cause);
            engine.settle(cause);
            let world = &mut engine.world;
            for handle in world.view.effect_handles(actor) {
                if world.view.active(handle).is_some_and(|active| active.announced_on == Some(true)) {
                    effects::show_cues(world, handle, false, cause);
                }
                index::watch(world, handle, false);
            }
            looping_cues::clear(world, actor, cause);
            world.view.actors.despawn(actor, world.view.now);
        });
        self.settle(cause);
    }

    /// Gives an actor a new body, by the game's own id.
    pub fn swap_avatar(&mut self, actor: ActorId, avatar: u64) {
        let Some(abilities) = self.world.view.abilities_mut(actor) else { return };
        abilities.avatar = avatar;
        let montages = abilities.montages.serials(|_| true);
        let cause =
            Some(self.world.emit(Interest::ACTORS, actor, None, || EventKind::AvatarSwapped { avatar }));
        looping_cues::show_again(&mut self.world, actor, cause);
        for playing in montages {
            self.stop_montage(actor, playing, MontageEnd::Cancelled, cause);
        }
        notices::notify(&mut self.world, actor, &Notice::AvatarSwapped, cause);
        self.settle(cause);
    }
}
