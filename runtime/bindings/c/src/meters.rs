//! What a run's events add up to.

use std::sync::{Arc, Mutex};

use gasworks_runtime::scenario::Meters;

use crate::event_kinds::gw_topics;
use crate::handles::{Registry, gw_actor};
use crate::library::{Content, LIBRARIES, gw_library};
use crate::memory::{fill_from, put};
use crate::names::gw_id;
use crate::session::with_inbox;
use crate::status::{Failure, GW_ERROR_INTERNAL, Outcome, guard, gw_status};
use crate::world::{gw_micros, gw_world, length};

/// Totals of damage, healing and uptime.
pub type gw_meters = u64;

/// What a world has to listen to for meters.
#[cfg_attr(not(test), expect(dead_code, reason = "it is for the header"))]
pub const GW_TOPICS_OF_METERS: gw_topics = 29;

static METERS: Registry<Mutex<(Meters, Arc<Content>)>> = Registry::new(0xD5, "set of meters");

/// The executed changes of one origin, added up. No amount is negative. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_tally {
    pub target: gw_actor,
    pub attribute: gw_id,
    pub source: gw_actor,
    /// The ability that applied the effect, or whose cost this was; or 0.
    pub ability: gw_id,
    /// 0 for an ability's own cost.
    pub effect: gw_id,
    /// These two are after bounds, which cut off the next two.
    pub loss: f64,
    pub gain: f64,
    pub overkill: f64,
    pub overheal: f64,
    pub hits: u64,
}

/// The share of the time in which an actor had an effect that was not inhibited, or held a tag. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_uptime {
    pub actor: gw_actor,
    pub id: gw_id,
    pub share: f64,
}

fn with_meters(meters: gw_meters, call: impl FnOnce(&mut Meters, &mut Arc<Content>) -> Outcome) -> Outcome {
    let shared = METERS.get(meters)?;
    let broken = |_| Failure::new(GW_ERROR_INTERNAL, "a fault has broken these meters; free them");
    let (meters, content) = &mut *shared.lock().map_err(broken)?;
    call(meters, content)
}

/// Meters for the events of worlds that play this library. Free them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_meters_new(library: gw_library, meters: *mut gw_meters) -> gw_status {
    guard(|| {
        let (content, meters) = (LIBRARIES.get(library)?, unsafe { put(meters, "meters")? });
        meters.set(METERS.add(Mutex::new((Meters::new(&content.library), content)))?);
        Ok(())
    })
}

/// No world is touched.
#[unsafe(no_mangle)]
pub extern "C" fn gw_meters_free(meters: gw_meters) -> gw_status {
    guard(|| METERS.remove(meters))
}

/// Counts the events that were taken last from a world. Meters follow a swap: totals carry over by name, and those of
/// what the new library lacks are dropped.
#[unsafe(no_mangle)]
pub extern "C" fn gw_meters_observe(meters: gw_meters, world: gw_world) -> gw_status {
    with_inbox(world, |inbox, present, _| {
        with_meters(meters, |meters, own| {
            inbox.for_each_run(present, |run, content| {
                if let Some(first) = run.first().filter(|_| !Arc::ptr_eq(content, own)) {
                    if !content.has_same_ids(own) {
                        meters.swap_library(&content.library, first.at);
                    }
                    *own = Arc::clone(content);
                }
                run.iter().for_each(|event| meters.observe(event));
            });
            Ok(())
        })
    })
}

/// Lists the changes so far, apart by where they came from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_meters_tallies(
    meters: gw_meters,
    buffer: *mut gw_tally,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| {
        with_meters(meters, |meters, content| {
            let tallies = meters.tallies().map(|(origin, tally)| gw_tally {
                target: origin.target.to_bits(),
                attribute: content.id(origin.attribute),
                source: origin.source.to_bits(),
                ability: content.id_or_none(origin.ability),
                effect: content.id_or_none(origin.effect),
                loss: tally.loss,
                gain: tally.gain,
                overkill: tally.overkill,
                overheal: tally.overheal,
                hits: tally.hits,
            });
            unsafe { fill_from(buffer, capacity, count, tallies) }
        })
    })
}

/// Lists each lasting effect and then each tag that an actor has had, with its share of the time up to `now`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_meters_uptimes(
    meters: gw_meters,
    now: gw_micros,
    buffer: *mut gw_uptime,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| {
        with_meters(meters, |meters, content| {
            let now = length(now)?;
            let effects =
                meters.effects().map(|(actor, own)| (actor, content.id(own), meters.uptime(actor, own, now)));
            let tags = meters
                .tags()
                .map(|(actor, own)| (actor, content.id(own), meters.tag_uptime(actor, own, now)));
            let all =
                effects.chain(tags).map(|(actor, id, share)| gw_uptime { actor: actor.to_bits(), id, share });
            unsafe { fill_from(buffer, capacity, count, all) }
        })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_topics_are_those_that_meters_need() {
        assert_eq!(crate::events::interest(super::GW_TOPICS_OF_METERS).unwrap(), super::Meters::interest());
    }
}
