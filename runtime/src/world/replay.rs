//! Rolling one actor back, and replaying it while the others stand still.

use super::Call;
use super::actors::{Actor, Place};
use super::schedule::Schedule;
use crate::abilities::OutsideLoans;
use crate::{ActorId, Driver, Error, EventKind, Interest, Library, Micros, World};

/// A copy of one actor at one moment.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub(super) library: Library,
    pub(super) actor: ActorId,
    pub(super) at: Micros,
    pub(super) state: Actor,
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
            library: self.library.clone(),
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
    /// them until the end of an ability that is no longer running.
    pub fn replay<T>(
        &mut self,
        checkpoint: &Checkpoint,
        calls: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, Error> {
        let (actor, present) = (checkpoint.actor, self.now());
        self.outside_batch_and_replay()?;
        self.actor(actor)?;
        if !checkpoint.library.has_same_content(self.library()) {
            return Err(Error::OtherLibrary);
        }
        if checkpoint.at > present {
            return Err(Error::NotNow);
        }
        let others_schedule = std::mem::take(&mut self.world.schedule);
        let loans = self.engine().outside_loans(actor);
        self.roll_back(checkpoint, present);
        let result = self.enclose(calls, |writer, calls| {
            let place = Place { serial: actor.serial, despawned_at: None, actor: checkpoint.state.clone() };
            Call::Replay(actor.to_bits(), checkpoint.at.get(), Box::new(writer.actor(&place)), calls)
        });
        self.engine().advance_to(present, u64::MAX);
        self.rejoin(actor, others_schedule, loans);
        Ok(result)
    }

    fn roll_back(&mut self, checkpoint: &Checkpoint, present: Micros) {
        let (mut engine, actor) = (self.engine(), checkpoint.actor);
        engine.unindex(actor);
        engine.actor_mut(actor).into_iter().for_each(|state| state.clone_from(&checkpoint.state));
        (engine.view.now, engine.work.replay) = (checkpoint.at, Some((actor, present)));
        engine.index(actor);
        engine.emit(Interest::ACTORS, actor, None, || EventKind::RolledBack);
    }

    fn rejoin(&mut self, actor: ActorId, others_schedule: Schedule, loans: OutsideLoans) {
        (self.world.schedule, self.world.work.replay) = (others_schedule, None);
        self.engine().call(|engine| {
            engine.handles_on(actor).into_iter().for_each(|handle| engine.reschedule(handle, (None, None)));
            engine.index_abilities(actor);
            engine.mark_everything(actor);
            engine.work.batches += 1;
            engine.restore_loans(actor, loans);
            engine.work.batches -= 1;
            engine.settle(None);
        });
    }
}
