//! Counts and stopwatches as fields of their own, so that content without clocks sends nothing for them.

use super::Section;
use crate::net::wire::Wire;
use crate::persist::save::Writer;
use crate::state::{Abilities, ActiveEffect, Actor, Stopwatch};
use crate::{ActorId, Library};

/// `shared` is what its owner may see of its abilities.
pub(super) fn put_clocks(
    put: &mut impl FnMut(Section, u64, Vec<u8>),
    actor: &Actor,
    shared: &Abilities,
    library: &Library,
) {
    let mut writer = Writer::for_wire(library);
    let secrets = library.secrets();
    for count in &actor.ties.counts {
        put(Section::Count, count.clock.0.into(), writer.count(count).encoded());
    }
    for (serial, stopwatch) in shared.stopwatches() {
        put(Section::Stopwatch, serial, writer.stopwatch(&stopwatch).encoded());
    }
    for playing in actor.abilities.montages.iter() {
        let Some(stopwatch) = &playing.stopwatch else { continue };
        let is_secret = secrets.hides_clock(stopwatch.clock);
        let section = if is_secret { Section::Stopwatch } else { Section::MontageStopwatch };
        put(section, playing.serial, writer.stopwatch(stopwatch).encoded());
    }
}

/// A stopwatch tells where its count stood, so one on a secret clock stands still for all but the count's own player.
pub(super) fn put_effect_clock(
    put: &mut impl FnMut(Section, u64, Vec<u8>),
    active: &ActiveEffect,
    library: &Library,
    is_owned_too: impl Fn(ActorId) -> bool,
) {
    let Some(mut stopwatch) = active.stopwatch().copied() else { return };
    let mut writer = Writer::for_wire(library);
    if library.secrets().hides_clock(stopwatch.clock) {
        if is_owned_too(stopwatch.owner) {
            put(Section::SecretStopwatch, active.serial, writer.stopwatch(&stopwatch).encoded());
        }
        let offset = active.landed_at.get().cast_signed();
        stopwatch = Stopwatch { is_paused: true, offset, ..stopwatch };
    }
    put(Section::EffectStopwatch, active.serial, writer.stopwatch(&stopwatch).encoded());
}
