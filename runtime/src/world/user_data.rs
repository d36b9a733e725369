//! The game's own number for each actor.

use crate::{ActorId, Error, View, World};

/// By slot, the serial of the actor that was given a number, and the number. It is apart from the actors' state, so
/// that a rollback or a server's update leaves it alone, and a game that sets none pays nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct UserData(Vec<(u32, u64)>);

impl UserData {
    fn get(&self, actor: ActorId) -> u64 {
        match self.0.get(actor.slot as usize) {
            Some(&(serial, number)) if serial == actor.serial => number,
            _ => 0,
        }
    }

    pub fn set(&mut self, actor: ActorId, number: u64) {
        let slot = actor.slot as usize;
        if self.0.len() <= slot {
            if number == 0 {
                return;
            }
            self.0.resize(slot + 1, (0, 0));
        }
        self.0[slot] = (actor.serial, number);
    }

    /// Each number but 0, whether or not its actor is still kept.
    pub fn iter(&self) -> impl Iterator<Item = (ActorId, u64)> {
        let all = (0..).zip(&self.0).map(|(slot, &(serial, number))| (ActorId { serial, slot }, number));
        all.filter(|(_, number)| *number != 0)
    }
}

impl View {
    /// What [`World::set_user_data`] has set, or else 0. It can still be read for at least 60 s of the world's time
    /// after the actor is despawned, as on its `Despawned` event.
    #[inline]
    pub fn user_data(&self, actor: ActorId) -> Result<u64, Error> {
        self.actors.remains(actor).ok_or(Error::NoSuchActor)?;
        Ok(self.user_data.get(actor))
    }
}

impl World {
    /// Keeps a number of the game's own on an actor, such as its entity's id. It is saved with the world. The rules
    /// never read it, a replay does not roll it back, and a server does not send it.
    pub fn set_user_data(&mut self, actor: ActorId, number: u64) -> Result<(), Error> {
        self.actor(actor)?;
        self.view.user_data.set(actor, number);
        Ok(())
    }
}
