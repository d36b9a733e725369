//! Events, as flat structs, since a union is awkward in most languages that call C.

use std::ffi::c_char;

use gasworks_runtime::{AttributeId, Event, Interest, Subject};

use crate::context::{gw_context, gw_targets};
use crate::details::{add_details, gw_event_extras};
use crate::event_kinds::*;
use crate::flatten::{flatten, flatten_all};
use crate::handles::{gw_actor, gw_handle, somebody};
use crate::inbox::Inbox;
use crate::library::Content;
use crate::memory::{Growing, fill_from, gw_bool, put, put_sized, size};
use crate::names::gw_id;
use crate::play::Play;
use crate::reasons::gw_reason;
use crate::session::{adjust, manage, with_inbox};
use crate::status::{Failure, Outcome, guard, gw_status};
use crate::world::{gw_micros, gw_world};

/// Something that happened to `actor`. Each `GW_EVENT` says which fields it sets, and the others are 0 or empty. Its
/// pointers last until the world's next `gw_next_event` or `gw_take_events`, or until the world is freed. In a dry run, they
/// end with the run too.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_event {
    pub size: usize,
    pub kind: gw_event_kind,
    pub phase: gw_phase,
    /// Counted from 1, listened to or not.
    pub number: u64,
    /// The number of the event that led to it; 0 if a call did.
    pub cause: u64,
    pub at: gw_micros,
    pub actor: gw_actor,
    pub other: gw_actor,
    pub handle: gw_handle,
    pub attribute: gw_id,
    pub tag: gw_id,
    pub effect: gw_id,
    pub ability: gw_id,
    pub cue: gw_id,
    pub montage: gw_id,
    pub value: f64,
    pub old_value: f64,
    pub base: f64,
    pub old_base: f64,
    pub asked: f64,
    pub magnitude: f64,
    pub excess: f64,
    pub level: f64,
    /// In the world's time, at its clock's present rate. `GW_FOREVER` if it has no end, and `GW_NEVER` if that has no date.
    pub ends: gw_micros,
    pub count: u32,
    pub flag: gw_bool,
    pub targets: gw_targets,
    /// Never null.
    pub text: *const c_char,
    /// Never null.
    pub context: *const gw_context,
    /// Null unless it was refused, denied or rejected.
    pub reason: *const gw_reason,
    /// Never null.
    pub extras: *const gw_event_extras,
    /// The time until `ends`, in millionths of the seconds or the turns of its own clock; or `GW_FOREVER`.
    pub left: gw_micros,
    pub clock: gw_id,
    /// What `gw_client_input` gave.
    pub key: u64,
    pub point: [f64; 3],
    pub detail: gw_detail,
    pub reserved: u32,
}

unsafe impl Growing for gw_event {}

const TOPICS: [(gw_topics, Interest); 11] = [
    (GW_TOPIC_ACTORS, Interest::ACTORS),
    (GW_TOPIC_ATTRIBUTES, Interest::ATTRIBUTES),
    (GW_TOPIC_EXECUTIONS, Interest::EXECUTIONS),
    (GW_TOPIC_TAGS, Interest::TAGS),
    (GW_TOPIC_EFFECTS, Interest::EFFECTS),
    (GW_TOPIC_CUES, Interest::CUES),
    (GW_TOPIC_GAMEPLAY, Interest::GAMEPLAY),
    (GW_TOPIC_WARNINGS, Interest::WARNINGS),
    (GW_TOPIC_ABILITIES, Interest::ABILITIES),
    (GW_TOPIC_GRAPHS, Interest::GRAPHS),
    (GW_TOPIC_NETWORK, Interest::NETWORK),
];

pub(crate) fn interest(topics: gw_topics) -> Outcome<Interest> {
    if topics & !(GW_TOPIC_ALL | GW_TOPIC_GRAPHS | GW_TOPIC_NETWORK) != 0 {
        return Err(Failure::argument(format!("{topics:#x} has a bit that is no GW_TOPIC")));
    }
    let wanted = TOPICS.into_iter().filter(|(bit, _)| topics & bit != 0);
    Ok(wanted.fold(Interest::NONE, |all, (_, interest)| all | interest))
}

/// Chooses which events are kept from now on; to start with, none are. They pile up until they are taken.
#[unsafe(no_mangle)]
pub extern "C" fn gw_listen(world: gw_world, topics: gw_topics) -> gw_status {
    guard(|| {
        manage(world, |session| {
            let interest = interest(topics)?;
            match &mut session.play {
                Play::Own(own) => own.world.listen(interest),
                Play::Client(joined) => joined.client.listen(interest),
                Play::Playback(_) => {
                    return Err(Failure::not_now("a playback's topics are among its options"));
                }
            }
            session.interest = interest;
            Ok(())
        })
    })
}

/// Also keeps these events of one actor, of one attribute, or with both set of one actor's attribute. It replaces the
/// earlier choice for the same pair, so no topics stop it.
#[unsafe(no_mangle)]
pub extern "C" fn gw_listen_to(
    world: gw_world,
    actor: gw_actor,
    attribute: gw_id,
    topics: gw_topics,
) -> gw_status {
    adjust(world, |target, content| {
        let subject = match (somebody(actor), content.own_or_none::<AttributeId>(attribute)?) {
            (Some(actor), Some(attribute)) => Subject::AttributeOf(actor, attribute),
            (Some(actor), None) => Subject::Actor(actor),
            (None, Some(attribute)) => Subject::Attribute(attribute),
            (None, None) => {
                return Err(Failure::argument("`actor` and `attribute` are both 0; use gw_listen"));
            }
        };
        Ok(target.listen_to(subject, interest(topics)?)?)
    })
}

fn whole(inbox: &mut Inbox, place: usize, present: &Content) -> Outcome<gw_event> {
    let (own, content, loans) = inbox.one(place, present)?;
    let mut event = flatten(own, content);
    add_details(own, content, loans, &mut event);
    Ok(event)
}

/// Takes the oldest event, or gives `GW_EMPTY`. The world may be changed between two of these calls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_next_event(world: gw_world, event: *mut gw_event) -> gw_status {
    with_inbox(world, |inbox, content, drain| {
        let event = unsafe { put_sized(event, "event")? };
        if inbox.take(1, drain) == 0 {
            return Err(Failure::empty());
        }
        event.set(whole(inbox, 0, content)?);
        Ok(())
    })
}

#[cold]
unsafe fn flatten_for_older_header(run: &[Event], content: &Content, out: *mut gw_event, size: usize) {
    for (place, own) in run.iter().enumerate() {
        let event = gw_event { size, ..flatten(own, content) };
        unsafe {
            (&raw const event).cast::<u8>().copy_to_nonoverlapping(out.byte_add(place * size).cast(), size)
        };
    }
}

/// Takes up to `capacity` of the oldest events, or gives `GW_EMPTY`. Set the `size` of the first. Fewer than
/// `capacity` means that none is left. This is several times cheaper than `gw_next_event`, since it leaves `targets`,
/// `text`, `context`, `reason` and `extras` empty until `gw_event_details` is asked for them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_take_events(
    world: gw_world,
    events: *mut gw_event,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    with_inbox(world, |inbox, content, drain| {
        if capacity == 0 {
            return Err(Failure::argument("`capacity` is 0"));
        }
        // The array is laid out by the game's header.
        let (stride, count) = unsafe { (size(events, "events")?, put(count, "count")?) };
        let taken = inbox.take(capacity, drain);
        count.set(taken);
        if taken == 0 {
            return Err(Failure::empty());
        }
        let mut next = events;
        inbox.for_each_run(content, |run, content| unsafe {
            if stride == size_of::<gw_event>() {
                flatten_all(run, content, std::slice::from_raw_parts_mut(next.cast(), run.len()));
            } else {
                flatten_for_older_header(run, content, next, stride);
            }
            next = next.byte_add(run.len() * stride);
        });
        Ok(())
    })
}

/// Gives the whole of one of the events that were taken last, by its place among them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_event_details(world: gw_world, place: usize, event: *mut gw_event) -> gw_status {
    with_inbox(world, |inbox, content, _| {
        unsafe { put_sized(event, "event")? }.set(whole(inbox, place, content)?);
        Ok(())
    })
}

/// Lists the places in `log` of the event that led to the one at `place`, and so on back to a call of the game's. `log`
/// holds events in the order in which they were taken. Listen to everything for an unbroken chain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_event_causes(
    log: *const gw_event,
    log_count: usize,
    place: usize,
    buffer: *mut usize,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| {
        if place >= log_count {
            return Err(Failure::argument(format!("`place` is {place}, and the log has {log_count} events")));
        }
        let stride = unsafe { size(log, "log")? };
        if stride < std::mem::offset_of!(gw_event, at) {
            return Err(Failure::argument(format!("the size of `log` is {stride}; set it with sizeof")));
        }
        let at = |place: usize| unsafe { log.byte_add(place * stride) };
        let cause_of = |place: &usize| {
            let cause = unsafe { (*at(*place)).cause };
            let earlier = (0..*place).rev().map(|place| (place, unsafe { (*at(place)).number }));
            earlier
                .take_while(|(_, number)| cause != 0 && *number >= cause)
                .find(|(_, number)| *number == cause)
        };
        let causes = std::iter::successors(Some(place), |place| Some(cause_of(place)?.0)).skip(1);
        unsafe { fill_from(buffer, capacity, count, causes) }
    })
}
