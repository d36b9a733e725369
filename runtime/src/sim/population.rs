//! Actors arriving and leaving.

use super::engine::Engine;
use super::spawns::Birth;
use crate::library::Loadout;
use crate::library::Signal;
use crate::state::TagChange;
use crate::write::Ending;
use crate::write::{Notice, WorldMut, effects, index, looping_cues, notices, sets, tags};
use crate::write::{links, motion, signals};
use crate::{ActorId, Error, EventId, EventKind, Interest, MontageEnd, TemplateId};

impl Engine<'_> {
    pub fn spawn(&mut self, loadout: &Loadout) -> Result<ActorId, Error> {
        Ok(self.spawn_from(loadout, None, None)?.0)
    }

    pub fn spawn_template(&mut self, template: TemplateId) -> Result<ActorId, Error> {
        Ok(self.spawn_from(self.library.template(template), Some(template), None)?.0)
    }

    /// `unchanged` is the template that `loadout` is, if it is exactly that. Also gives the event.
    pub(super) fn spawn_from(
        &mut self,
        loadout: &Loadout,
        unchanged: Option<TemplateId>,
        birth: Option<&Birth>,
    ) -> Result<(ActorId, Option<EventId>), Error> {
        let WorldMut { view, watchers, .. } = &mut self.world;
        if view.authority.is_rolled_back() {
            return Err(Error::NotNow);
        }
        let actor =
            view.actors.spawn(view.seed, view.now, |slot| watchers.is_source(slot)).ok_or(Error::OutOfIds)?;
        if let Some(state) = view.actor_mut(actor) {
            state.template = loadout.template;
        }
        let cause = Some(self.world.emit(
            Interest::ACTORS,
            actor,
            birth.and_then(|birth| birth.cause),
            || EventKind::Spawned,
        ));
        if let Some((birth, template)) = birth.zip(loadout.template) {
            birth.announce(&mut self.world, actor, template);
        }
        if !unchanged
            .is_some_and(|template| self.call.prototypes.copy(&mut self.world, template, actor, cause))
        {
            let values = [&loadout.values[..], birth.map_or(&[], |birth| &birth.values)];
            sets::add(&mut self.world, actor, &loadout.sets, values.into_iter().flatten().copied(), cause);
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
        Ok((actor, cause))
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
            engine.take_back_loans(actor, cause);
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
            let was_moving =
                world.view.actors.get(actor).is_some_and(|state| state.effects.mover().is_some());
            world.view.actors.despawn(actor, world.view.now);
            if was_moving {
                motion::tell_host(world, actor);
            }
            engine.cut_ties(actor, cause);
        });
        self.settle(cause);
    }

    /// For an actor that has just been despawned. The caller has a batch open, and settles.
    fn cut_ties(&mut self, gone: ActorId, cause: Option<EventId>) {
        let Some(state) = self.world.view.actors.last_known(gone) else { return };
        let ends_with_it = |actor: &ActorId| {
            self.world
                .view
                .actors
                .get(*actor)
                .and_then(|state| state.ties.making)
                .is_some_and(|making| making.ends_with_maker)
        };
        self.call.leaving.extend(
            state.ties.made.iter().map(|(_, actor)| *actor).filter(ends_with_it).map(|actor| (actor, cause)),
        );
        if let Some((making, template)) = state.ties.making.zip(state.template)
            && let Some(maker) = self.world.view.last_known_mut(making.maker)
        {
            maker.ties.set_made(template, gone, false);
            signals::fire(&mut self.world, making.maker, Signal::Spawns(template));
        }
        for holder in self.world.watchers.tied_to(gone) {
            links::remove_everywhere(&mut self.world, holder, gone, cause);
            self.end_orphans(holder, cause);
        }
    }

    /// Ends those of an actor's effects that need a source which is gone.
    pub fn end_orphans(&mut self, holder: ActorId, cause: Option<EventId>) {
        for handle in self.world.view.effect_handles(holder).into_iter().rev() {
            if let Some(active) = self.world.view.active(handle)
                && !self.world.view.contains(active.spec.source)
                && let Some(effect) =
                    self.library.effect(active.spec.effect).filter(|effect| effect.needs_source())
            {
                let ending = if effect.ends_with_source { Ending::Removed } else { Ending::Expired };
                self.take_stacks(handle, u32::MAX, ending, None, cause);
            }
        }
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
