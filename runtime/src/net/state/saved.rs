//! The types of a saved world on the wire, so that what a client is sent meets the same checks as a save. A cause is
//! the number of one of the server's events, which means nothing elsewhere. Casts, hits and despawns are the server's
//! alone, so what only they need is left out too.

use gasworks_schemas::assets::{Revocation, Side};

use crate::net::wire::{Wire, wire_enum, wire_struct};
use crate::persist::save::ability_format::{
    SavedGrant, SavedHold, SavedHolder, SavedInstance, SavedLoan, SavedPress, SavedProjectile, SavedRecharge,
    SavedTask, SavedValue, SavedWait,
};
use crate::persist::save::clock_format::{SavedCount, SavedStopwatch};
use crate::persist::save::format::{Name, SavedContext, SavedSpec};
use crate::persist::save::world_format::{SavedFlight, SavedHeritage, SavedMaking};

wire_struct! {
    SavedSpec { source, level, asked, response, callers, snapshots, tags, grants, context, vars, heritage }
    SavedHeritage { aim, hit_index; aimed_at, cast }
    SavedMaking { maker, point; since, ends, ends_with_maker }
    SavedFlight { side, homing, stops_at_aim, origin, direction, distance, start; on_end, ignored, volley, filter }
    SavedGrant { serial, slot, level, input, by_effect, leaving, pressed_at, tripped }
    SavedInstance { serial, slot, graph, since, level, context, tag, instigator, targets, magnitude, grants, values, loans, free, heritage; variables }
    SavedTask { serial, instance, node, since, due, on, wait; cause }
    SavedRecharge { serial, slot, level, spent, since, ends, length, speed, grants }
    SavedPress { slot, until, instigator, targets, magnitude, context; cause }
    SavedProjectile { serial, slot, node, since, ends, spec, aim, speed, radius, most_hits, struck, flight; cause }
    SavedHold { holder, sent, played, magnitude }
    SavedCount { clock, since, count, rate }
    SavedStopwatch { clock, stepped, paused, owner, offset }
}
wire_enum! { Side: 0 Anyone, 1 Enemies, 2 Allies, }
wire_enum! { Revocation: 0 Cancel, 1 Finish, 2 Keep, }
wire_enum! { SavedLoan: 0 Stacks(effect), 1 Tag(actor, tag), 2 Cue(actor, tag), }
wire_enum! { SavedValue: 0 Number(number), 1 Condition(holds), 2 Actors(actors), 3 Tag(tag), 4 Spec(spec), 5 Handle(handles), }
wire_enum! { SavedHolder: 0 Effect(serial), 1 Ability { handle, level, context }, }
wire_enum! { SavedWait:
    0 Plain, 1 Beat { period, done, times }, 2 Aim { at, range, radius, angle, most }, 3 Event(tag), 4 Tag { tag, met },
    5 Threshold { threshold, met }, 6 Effect(effect), 7 StandIn(values), 8 Host, 9 Until,
}

/// A byte with a bit for each part that it has, and then those parts alone.
impl Wire for SavedContext {
    fn put(&self, out: &mut Vec<u8>) {
        let Self { fields, instigator, causer, source_object, actors, hit, origin, ability } = self;
        let fields: Vec<(Name, f64)> = fields.iter().copied().filter(|(_, value)| *value != 0.0).collect();
        let parts = [
            (!fields.is_empty()).then(|| fields.encoded()),
            instigator.map(|part| part.encoded()),
            causer.map(|part| part.encoded()),
            source_object.map(|part| part.encoded()),
            (!actors.is_empty()).then(|| actors.encoded()),
            hit.map(|part| part.encoded()),
            origin.map(|part| part.encoded()),
            ability.map(|part| part.encoded()),
        ];
        out.push(parts.iter().rev().fold(0, |bits, part| bits << 1 | u8::from(part.is_some())));
        for part in parts.into_iter().flatten() {
            out.extend(part);
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        fn part<T: Wire>(bits: u8, index: u8, bytes: &mut &[u8]) -> Option<Option<T>> {
            if bits >> index & 1 == 1 { T::take(bytes).map(Some) } else { Some(None) }
        }
        let bits = u8::take(bytes)?;
        Some(Self {
            fields: part(bits, 0, bytes)?.unwrap_or_default(),
            instigator: part(bits, 1, bytes)?,
            causer: part(bits, 2, bytes)?,
            source_object: part(bits, 3, bytes)?,
            actors: part(bits, 4, bytes)?.unwrap_or_default(),
            hit: part(bits, 5, bytes)?,
            origin: part(bits, 6, bytes)?,
            ability: part(bits, 7, bytes)?,
        })
    }
}
