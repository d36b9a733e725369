//! Counts and stopwatches to their saved form and back.

use super::capture::Writer;
use super::clock_format::{SavedClocks, SavedCount, SavedStopwatch};
use super::rebuild::Reader;
use crate::state::{Abilities, Actor, Count, Stopwatch};
use crate::{ActorId, ClockId, Micros};

impl Writer<'_> {
    pub fn count(&mut self, &Count { clock, since, count, rate }: &Count) -> SavedCount {
        let rate = (!self.library.is_stepped(clock)).then_some(rate);
        SavedCount { clock: self.name(clock), since: since.get(), count: count.get(), rate }
    }

    pub fn stopwatch(&mut self, stopwatch: &Stopwatch) -> SavedStopwatch {
        let Stopwatch { clock, is_stepped, is_paused, owner, offset } = *stopwatch;
        let clock = self.name(clock);
        SavedStopwatch { clock, stepped: is_stepped, paused: is_paused, owner: owner.to_bits(), offset }
    }

    pub(super) fn clocks(&mut self, id: ActorId, actor: &Actor) -> SavedClocks {
        let library = self.library;
        // With these, a patch that moves an ability to another clock can keep how long its button has been down.
        let buttons = actor.abilities.grants.iter().filter(|grant| grant.pressed_at.is_some());
        let buttons = buttons.filter_map(|grant| {
            let clock = library.ability(grant.slot.ability)?.clock;
            (clock != ClockId::WORLD).then_some((grant.serial, Stopwatch::at_count(id, clock)))
        });
        let montages = actor.abilities.montages.iter().filter_map(|own| Some((own.serial, own.stopwatch?)));
        let mut abilities: Vec<_> = actor.abilities.stopwatches().chain(montages).chain(buttons).collect();
        gasworks_schemas::sort::sort_by_key(&mut abilities, |(serial, _)| *serial);
        let effects = actor.effects.iter().filter_map(|active| Some((active.serial, active.stopwatch()?)));
        SavedClocks {
            counts: actor.ties.counts.iter().map(|count| self.count(count)).collect(),
            effects: effects.map(|(serial, own)| (serial, self.stopwatch(own))).collect(),
            abilities: abilities.iter().map(|(serial, own)| (*serial, self.stopwatch(own))).collect(),
        }
    }
}

impl SavedCount {
    pub(super) fn read(&self, clock: ClockId) -> Count {
        let rate = self.rate.unwrap_or(0.0);
        Count { clock, since: Micros::new(self.since), count: Micros::new(self.count), rate }
    }
}

fn place_for(abilities: &mut Abilities, serial: u64) -> Option<&mut Option<Stopwatch>> {
    let Abilities { instances, tasks, recharges, pauses, montages, .. } = abilities;
    (instances.get_mut(serial).map(|own| &mut own.stopwatch))
        .or_else(|| Some(&mut tasks.get_mut(serial)?.stopwatch))
        .or_else(|| Some(&mut recharges.get_mut(serial)?.stopwatch))
        .or_else(|| Some(&mut pauses.get_mut(serial)?.stopwatch))
        .or_else(|| Some(&mut montages.get_mut(serial)?.stopwatch))
}

pub(super) fn set_stopwatch(abilities: &mut Abilities, serial: u64, stopwatch: Option<Stopwatch>) {
    if let Some(place) = place_for(abilities, serial) {
        *place = stopwatch;
    }
}

impl Reader<'_> {
    /// The rest of the actor is in place already. What is on a clock that is gone, or now of the other kind, is left
    /// for [`refit`](super::refit).
    pub(super) fn clocks(&mut self, saved: &SavedClocks, actor: &mut Actor) {
        for count in &saved.counts {
            if let Some(clock) = self.id::<ClockId>(count.clock)
                && clock != ClockId::WORLD
                && self.library.is_stepped(clock) == count.rate.is_none()
            {
                actor.ties.set_count(count.read(clock));
            }
        }
        for (serial, stopwatch) in &saved.effects {
            if let Some(active) = actor.effects.get_mut(*serial) {
                active.upkeep.stopwatch = self.stopwatch(stopwatch);
            }
        }
        for (serial, stopwatch) in &saved.abilities {
            set_stopwatch(&mut actor.abilities, *serial, self.stopwatch(stopwatch));
        }
    }

    fn stopwatch(&mut self, saved: &SavedStopwatch) -> Option<Stopwatch> {
        let SavedStopwatch { clock, stepped, paused, owner, offset } = *saved;
        let clock = self.id(clock).filter(|clock| self.library.is_stepped(*clock) == stepped)?;
        let owner = ActorId::from_bits(owner);
        Some(Stopwatch { clock, is_stepped: stepped, is_paused: paused, owner, offset })
    }
}
