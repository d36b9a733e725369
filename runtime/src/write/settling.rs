//! The part of settling that runs no content.

use super::world_mut::WorldMut;
use super::{attributes, conditions};
use crate::EventId;

/// Bounds can move base, which can move conditions, which can move bounds. Honest content stops after a round or two.
const MAX_ROUNDS: u32 = 64;

/// Conditions until they are stable, then bounds, then the announcements. In a batch, it only keeps values readable.
/// Says whether deferred work is to be run now.
pub(crate) fn stabilise(world: &mut WorldMut<'_>, cause: Option<EventId>) -> bool {
    attributes::refresh(world);
    if world.agenda.is_in_batch() {
        world.send_warnings(cause);
        return false;
    }
    for round in 1.. {
        while let Some(handle) = world.agenda.next_conditions() {
            conditions::test(world, handle, cause);
            attributes::refresh(world);
        }
        if round > MAX_ROUNDS {
            attributes::give_up_on_bounds(world, cause);
            break;
        }
        if !attributes::enforce_bounds(world, cause) {
            break;
        }
    }
    world.memory.dirty.clear();
    world.send_warnings(cause);
    while let Some(handle) = world.agenda.next_switched() {
        conditions::announce_switch(world, handle, cause);
    }
    !world.agenda.is_idle()
}
