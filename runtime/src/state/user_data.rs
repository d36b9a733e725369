//! The game's own number for each actor.

use crate::ActorId;

/// By slot, the serial of the actor that was given a number, and the number. It is apart from the actors' state, so
/// that a rollback or a server's update leaves it alone, and a game that sets none pays nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct UserData(Vec<(u32, u64)>);

impl UserData {
    pub fn get(&self, actor: ActorId) -> u64 {
        match self.0.get(actor.slot() as usize) {
            Some(&(serial, number)) if serial == actor.serial() => number,
            _ => 0,
        }
    }

    pub fn set(&mut self, actor: ActorId, number: u64) {
        let slot = actor.slot() as usize;
        if self.0.len() <= slot {
            if number == 0 {
                return;
            }
            self.0.resize(slot + 1, (0, 0));
        }
        self.0[slot] = (actor.serial(), number);
    }

    /// Each number but 0, whether or not its actor is still kept.
    pub fn iter(&self) -> impl Iterator<Item = (ActorId, u64)> {
        let all = (0..).zip(&self.0).map(|(slot, &(serial, number))| (ActorId::new(serial, slot), number));
        all.filter(|(_, number)| *number != 0)
    }
}
