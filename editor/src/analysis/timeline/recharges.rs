//! The words on a cooldown's bar.

use gasworks_runtime::{AbilityId, ActorId, Micros, NoHost, World};

use super::Timeline;
use crate::analysis::trace::Trace;
use crate::describe::words::{counted, number};

/// For a part of which no more is known.
pub(super) const UNREAD: &str = "recharging";

/// A part of a cooldown's bar that begins with no date for its end: its clock counts turns, or has changed its rate.
pub(super) struct Undated {
    pub at: Micros,
    pub actor: ActorId,
    pub slot: (AbilityId, Option<ActorId>),
    pub span: usize,
}

/// `when` is such as `at 3 s`.
pub(super) fn words(charges: u32, when: &str) -> String {
    match charges {
        0 => format!("ready {when}"),
        _ => format!("{} left, next {when}", counted(charges as usize, "charge")),
    }
}

/// No event says how much is left then, so the run is played once more, to ask it.
pub(super) fn read(timeline: &mut Timeline, trace: &Trace, mut parts: Vec<Undated>) {
    parts.sort_by_key(|part| part.at);
    let Some(first) = parts.first().filter(|_| trace.client.is_none()) else { return };
    let mut playback = trace.playback_at(first.at);
    for part in parts {
        if playback.world().now() < part.at && playback.play_until(part.at, &mut NoHost).is_err() {
            return;
        }
        playback.drain_events().for_each(drop);
        if let Some((words, label)) = words_in(playback.world(), &part).zip(label_of(timeline, &part)) {
            *label = words;
        }
    }
}

fn label_of<'a>(timeline: &'a mut Timeline, part: &Undated) -> Option<&'a mut String> {
    let lanes = &mut timeline.actors[*timeline.places.get(&part.actor)?];
    let labels = &mut lanes.tracks.abilities.get_mut(&part.slot)?.cooldown.spans[part.span].labels;
    let place = labels.binary_search_by(|(at, _)| at.total_cmp(&part.at.seconds())).ok()?;
    Some(&mut labels[place].1)
}

fn words_in(world: &World, part: &Undated) -> Option<String> {
    let grant = world.grants(part.actor).ok()?.find(|grant| (grant.ability(), grant.item()) == part.slot)?;
    let (library, left) = (world.library(), grant.recharge()?.0.seconds());
    let clock = library.cooldown_clock(part.slot.0);
    let when = match world.rate(part.actor, clock).ok()? {
        _ if library.is_stepped(clock) => format!("in {} {}", number(left), library.unit(clock, left == 1.0)),
        0.0 => format!("{} s after its clock goes on", number(left)),
        rate => format!("at {} s", number(part.at.seconds() + left / rate)),
    };
    Some(words(grant.charges().0, &when))
}
