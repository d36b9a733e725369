//! Turns, haste and hitstop.

use gasworks_runtime::ClockId;

use crate::handles::{self, gw_actor};
use crate::library::{LIBRARIES, gw_library, kind_of};
use crate::memory::{give, gw_bool};
use crate::names::{GW_KIND_ABILITY, GW_KIND_EFFECT, gw_id};
use crate::session::{change, read};
use crate::status::{guard, gw_status};
use crate::world::gw_world;

/// Moves an actor's count of a stepped clock, such as "Turn", on, and runs all that comes due. The world's time stays.
#[unsafe(no_mangle)]
pub extern "C" fn gw_advance_clock(world: gw_world, actor: gw_actor, clock: gw_id, turns: f64) -> gw_status {
    change(world, |game, content| {
        Ok(game.advance_clock(handles::required(actor)?, content.own::<ClockId>(clock)?, turns)?)
    })
}

/// How far an actor's count of a clock has come, in its seconds or its turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_clock(
    world: gw_world,
    actor: gw_actor,
    clock: gw_id,
    value: *mut f64,
) -> gw_status {
    read(world, |view, content| unsafe {
        give(value, "value", view.clock(handles::required(actor)?, content.own::<ClockId>(clock)?)?)
    })
}

/// How many times as fast as the world that count runs; 0 for a stepped clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_rate(
    world: gw_world,
    actor: gw_actor,
    clock: gw_id,
    rate: *mut f64,
) -> gw_status {
    read(world, |view, content| unsafe {
        give(rate, "rate", view.rate(handles::required(actor)?, content.own::<ClockId>(clock)?)?)
    })
}

/// The clock of an effect's duration and period, or of an ability's cooldown.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_clock(library: gw_library, id: gw_id, clock: *mut gw_id) -> gw_status {
    guard(|| {
        let content = LIBRARIES.get(library)?;
        let own = match kind_of(id, &[GW_KIND_EFFECT, GW_KIND_ABILITY], "an effect or an ability")? {
            GW_KIND_EFFECT => content.library.effect_clock(content.own(id)?),
            _ => content.library.cooldown_clock(content.own(id)?),
        };
        unsafe { give(clock, "clock", content.id(own)) }
    })
}

/// Whether a clock counts turns, and so moves only by `gw_advance_clock`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_is_stepped(
    library: gw_library,
    clock: gw_id,
    is_stepped: *mut gw_bool,
) -> gw_status {
    guard(|| {
        let content = LIBRARIES.get(library)?;
        unsafe { give(is_stepped, "is_stepped", content.library.is_stepped(content.own(clock)?).into()) }
    })
}
