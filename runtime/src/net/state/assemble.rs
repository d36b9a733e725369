//! Fields to an actor. Nothing in them is trusted.

use std::collections::BTreeMap;

use gasworks_schemas::assets::NameKind;

use super::{Access, Fields, Key, Section, montage};
use crate::net::wire::Wire;
use crate::persist::save::ability_format::SavedAbilities;
use crate::persist::save::clock_format::SavedClocks;
use crate::persist::save::format::{SavedActor, SavedEffect, SavedSpec};
use crate::persist::save::world_format::SavedTies;
use crate::persist::save::{Reader, Writer};
use crate::state::{Actor, Limits, TagCounts, Value};
use crate::{ActorId, AttributeId, Library, Micros, NetRole, TagId, TemplateId};

/// Far above any honest count of a tag, and far enough below the largest number for counting on.
const MAX_GRANTED: u32 = 1 << 30;

fn index_in(library: &Library, kind: NameKind, id: u64) -> Option<u32> {
    u32::try_from(id).ok().filter(|id| *id < library.count(kind))
}

struct Parts<'a>(&'a Fields);

impl Parts<'_> {
    /// With their ids.
    fn all<T: Wire>(&self, section: Section) -> Option<Vec<(u64, T)>> {
        let fields = self.0.range(Key(section, 0)..=Key(section, u64::MAX));
        fields.map(|(key, bytes)| Some((key.1, T::decoded(bytes)?))).collect()
    }

    fn list<T: Wire>(&self, section: Section) -> Option<Vec<T>> {
        Some(self.all(section)?.into_iter().map(|(_, item)| item).collect())
    }

    /// The outer `None` is a fault, and the inner one a field that was not sent.
    fn optional<T: Wire>(&self, section: Section, id: u64) -> Option<Option<T>> {
        self.0.get(&Key(section, id)).map_or(Some(None), |bytes| T::decoded(bytes).map(Some))
    }

    fn one<T: Wire + Default>(&self, section: Section, id: u64) -> Option<T> {
        self.optional(section, id).map(Option::unwrap_or_default)
    }

    fn effect(&self, serial: u64, effect: u32, mut spec: SavedSpec) -> Option<SavedEffect> {
        let ((stacks, on), (duration, ends), vars, mut rank) =
            self.optional(Section::EffectState, serial)??;
        let ((stamp, landed_at, joined_at), snapshots, samples, (resting, speed, spare_stacks)) =
            self.one(Section::EffectInside, serial)?;
        let period_timer = self.optional(Section::PeriodTimer, serial)?;
        spec.vars = vars;
        if let Some(secrets) = self.optional(Section::EffectSecrets, serial)? {
            (spec, rank) = secrets;
        }
        spec.snapshots = snapshots;
        let (aim, motion, lent): (Option<_>, _, _) = self.one(Section::EffectTies, serial)?;
        if aim.is_some() {
            spec.heritage.get_or_insert_default().aim = aim;
        }
        Some(SavedEffect {
            effect,
            serial,
            stamp,
            landed_at,
            joined_at,
            cause: 0,
            stacks,
            on,
            duration,
            ends: self.optional(Section::SecretEnds, serial)?.unwrap_or(ends),
            rhythm: period_timer,
            samples,
            rank,
            resting,
            speed,
            spare_stacks,
            motion,
            lent,
            spec,
        })
    }

    fn ties(&self, library: &Library) -> Option<SavedTies> {
        let mut ties = SavedTies { making: self.optional(Section::Maker, 0)?, ..SavedTies::default() };
        for (id, actors) in self.all::<Vec<ActorId>>(Section::Link)? {
            let name = Writer::for_wire(library).name(TagId(index_in(library, NameKind::Tag, id)?));
            let numbers: Vec<f64> = self.one(Section::LinkNumbers, id)?;
            let numbers = numbers.into_iter().chain(std::iter::repeat(0.0));
            ties.links.push((name, actors.into_iter().map(ActorId::to_bits).zip(numbers).collect()));
        }
        Some(ties)
    }

    fn clocks(&self) -> Option<SavedClocks> {
        let merged = |first, second| {
            let both: BTreeMap<_, _> = self.all(first)?.into_iter().chain(self.all(second)?).collect();
            Some(both.into_iter().collect())
        };
        Some(SavedClocks {
            counts: self.list(Section::Count)?,
            effects: merged(Section::EffectStopwatch, Section::SecretStopwatch)?,
            abilities: merged(Section::MontageStopwatch, Section::Stopwatch)?,
        })
    }

    /// All but its attributes and tags.
    fn saved(&self, id: ActorId, library: &Library) -> Option<SavedActor> {
        let (template, avatar): (Option<u32>, u64) = self.one(Section::Head, 0)?;
        let template = template.and_then(|template| index_in(library, NameKind::Actor, template.into()));
        // A mirror hands out no serials, so any that it has are in order.
        let (counter, serials) = self.optional(Section::Counters, 0)?.unwrap_or((1 << 60, 1 << 60));
        let mut loops = [self.list(Section::Loop)?, self.list(Section::LocalLoop)?].concat();
        loops.sort_unstable();
        let effects = self
            .all(Section::Effect)?
            .into_iter()
            .map(|(serial, (effect, spec))| self.effect(serial, effect, spec));
        let montages = self.all(Section::Montage)?.into_iter().map(|(serial, shown)| {
            montage::join(serial, &shown, self.one(Section::MontageInside, serial)?, library)
        });
        let abilities = SavedAbilities {
            counter: serials,
            role: 0,
            avatar,
            grants: self.list(Section::Grant)?,
            instances: self.list(Section::Instance)?,
            tasks: self.list(Section::Task)?,
            recharges: self.list(Section::Recharge)?,
            pauses: self.list(Section::Pause)?,
            buffered: self.one(Section::Buffered, 0)?,
            montages: montages.collect::<Option<_>>()?,
            projectiles: self.list(Section::Projectile)?,
            kept: self.one(Section::Kept, 0)?,
            worn: self.list(Section::Worn)?,
            cues: self.one(Section::Holds, 0)?,
            loops,
        };
        Some(SavedActor {
            serial: id.serial(),
            despawned_at: None,
            dice: 0,
            counter,
            sets: self.one(Section::Sets, 0)?,
            attributes: Vec::new(),
            loose_tags: Vec::new(),
            effects: effects.collect::<Option<_>>()?,
            abilities: Some(abilities),
            template: template.map(|own| Writer::for_wire(library).name(TemplateId(own))),
            ties: Some(self.ties(library)?).filter(|ties| ties.making.is_some() || !ties.links.is_empty()),
            clocks: self.clocks()?,
        })
    }
}

/// As it was at `now`. `None` if the fields make no sense.
pub(in crate::net) fn assemble(
    id: ActorId,
    fields: &Fields,
    access: Access,
    library: &Library,
    now: Micros,
) -> Option<Actor> {
    let parts = Parts(fields);
    let index = |kind: NameKind, id: u64| index_in(library, kind, id);
    let saved = parts.saved(id, library)?;
    saved.validate(u32::MAX, if access.simulates() { now.get() } else { 0 }).ok()?;
    let mut reader = Reader::new(library, library.dictionary());
    let mut actor = reader.actor(id, &saved);
    // Its times were let through as a stopwatch's, and would now be the world's.
    let has_lost_a_clock = saved
        .clocks
        .effects
        .iter()
        .any(|(serial, _)| actor.effects.get(*serial).is_some_and(|active| active.stopwatch().is_none()));
    if has_lost_a_clock || (access.simulates() && !reader.is_flawless()) {
        return None;
    }
    let mut made = Vec::new();
    for (spawn, template) in parts.all::<u64>(Section::Spawn)? {
        made.push((TemplateId(index(NameKind::Actor, template)?), ActorId::from_bits(spawn)));
    }
    if !made.is_empty() {
        made.sort_unstable();
        actor.ties.made = made;
    }
    actor.abilities.role = if access.simulates() { NetRole::Client } else { NetRole::Mirror };
    actor.abilities.hides_effects = !access.sees_effects;
    if !access.simulates() {
        for playing in actor.abilities.montages.iter_mut() {
            playing.due = montage::natural_end(playing, library);
        }
    }

    for (id, (current, base)) in parts.all::<(f64, Option<f64>)>(Section::Attribute)? {
        let attribute = AttributeId(index(NameKind::Attribute, id)?);
        let base = base.unwrap_or(current);
        if !base.is_finite() || !current.is_finite() {
            return None;
        }
        actor.attributes.insert(attribute, base, library);
        actor.attributes.change(attribute, |value| *value = Value { base, current, limits: Limits::NONE });
        actor.attributes.set_modified(attribute, actor.effects.modify(attribute, library));
    }
    for (id, [min, max, floor]) in parts.all::<[f64; 3]>(Section::Bounds)? {
        let is_sound = floor <= min && min < f64::INFINITY && max > f64::NEG_INFINITY;
        if !is_sound {
            return None;
        }
        let attribute = AttributeId(index(NameKind::Attribute, id)?);
        actor.attributes.change(attribute, |value| value.limits = Limits { min, max, floor });
    }
    actor.tags = TagCounts::default();
    for (id, (loose, granted)) in parts.all::<(u32, u32)>(Section::Tag)? {
        actor.tags.set_parts(TagId(index(NameKind::Tag, id)?), loose, granted.min(MAX_GRANTED));
    }
    Some(actor)
}
