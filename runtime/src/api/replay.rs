//! Rolling one actor back, and replaying it while the others stand still.

use std::collections::BTreeSet;

use crate::persist::recording::format::Call;
use crate::sim::{Engine, OutsideGrants};
use crate::state::Actor;
use crate::write::clocks;
use crate::write::{WorldMut, index};
use crate::write::{links, motion};
use crate::{ActorId, Driver, Error, EventKind, Interest, Library, Micros, World};

/// A copy of one actor at one moment.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub(crate) library: Library,
    pub(crate) actor: ActorId,
    pub(crate) at: Micros,
    pub(crate) state: Actor,
}

impl Checkpoint {
    /// When it was taken.
    pub fn at(&self) -> Micros {
        self.at
    }
}

impl World {
    /// Copies one actor, for [`Driver::replay`].
    pub fn checkpoint(&self, actor: ActorId) -> Result<Checkpoint, Error> {
        Ok(Checkpoint {
            library: self.library().clone(),
            actor,
            at: self.now(),
            state: self.actor(actor)?.clone(),
        })
    }
}

impl Driver<'_> {
    /// Puts an actor and the clock back to a checkpoint, makes `calls`, and plays on to the present.
    ///
    /// Meanwhile other actors are read as they are now and never changed, so the cost does not depend on them.
    /// Afterwards, their lasting modifiers follow the actor's new values as usual, and they lose what was lent to
    /// them until the end of an ability or an effect that is no longer there.
    pub fn replay<T>(
        &mut self,
        checkpoint: &Checkpoint,
        calls: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, Error> {
        let actor = checkpoint.actor;
        let present = self.now();
        self.outside_batch_and_replay()?;
        self.actor(actor)?;
        if !checkpoint.library.has_same_content(self.library()) {
            return Err(Error::OtherLibrary);
        }
        if checkpoint.at > present {
            return Err(Error::NotNow);
        }
        let others_schedule = std::mem::take(&mut self.world.simulation.schedule);
        let outside_grants = OutsideGrants::of(self, actor);
        let was_moving = self.motion(actor).is_some();
        self.with_engine(|engine| roll_back(&mut engine.world, checkpoint, present));
        let result = self.enclose(calls, |writer, calls| {
            let saved = writer.actor(actor, None, &checkpoint.state);
            Call::Replay(actor.to_bits(), checkpoint.at.get(), Box::new(saved), calls)
        });
        self.with_engine(|engine| engine.advance_to(present, u64::MAX));
        self.world.simulation.schedule = others_schedule;
        self.world.simulation.view.authority.end_rollback();
        self.call(|engine| rejoin(engine, actor, outside_grants, was_moving));
        Ok(result)
    }
}

fn roll_back(world: &mut WorldMut<'_>, checkpoint: &Checkpoint, present: Micros) {
    let actor = checkpoint.actor;
    index::leave(world, actor);
    if let Some(state) = world.view.actor_mut(actor) {
        // Only its links are its own doing. Spawns and casts concern others, who stand still.
        let present = std::mem::take(&mut state.ties);
        state.clone_from(&checkpoint.state);
        if let Some(present) = present.written() {
            let ties = &mut *state.ties;
            ties.made.clone_from(&present.made);
            ties.casts.clone_from(&present.casts);
            ties.cast_counter = present.cast_counter;
        }
    }
    world.view.now = checkpoint.at;
    world.view.authority.roll_back(actor, present);
    index::enter(world, actor);
    world.emit(Interest::ACTORS, actor, None, || EventKind::RolledBack);
}

fn rejoin(engine: &mut Engine<'_>, actor: ActorId, outside_grants: OutsideGrants, was_moving: bool) {
    index::schedule_effects(&mut engine.world, actor);
    index::enter_abilities(&mut engine.world, actor);
    clocks::reschedule_effects(&mut engine.world, actor, |_| true);
    index::mark_everything(&mut engine.world, actor);
    engine.in_batch(|engine| {
        engine.restore_outside_grants(actor, outside_grants);
        links::prune(&mut engine.world, actor, |view, other| !view.contains(other), None);
        engine.end_orphans(actor, None);
    });
    if was_moving || engine.world.view.motion(actor).is_some() {
        motion::tell_host(&mut engine.world, actor);
    }
    engine.settle(None);
    run_missed_turns(engine, actor);
}

/// Others' effects on its turns stood still in the replay, and the turns of its own effects' sources were over already.
fn run_missed_turns(engine: &mut Engine<'_>, actor: ActorId) {
    let own = engine.world.view.actors.get(actor).into_iter().flat_map(|state| state.effects.iter());
    let lent = clocks::effects_on(&engine.world, actor).map(|(.., stopwatch)| stopwatch);
    let stepped = own.filter_map(|active| active.stopwatch()).chain(lent).filter(|own| own.is_stepped);
    let counts: BTreeSet<_> = stepped.map(|own| (own.owner, own.clock)).collect();
    for (owner, clock) in counts {
        engine.queue_advance(owner, clock, Micros::ZERO, None);
    }
}
