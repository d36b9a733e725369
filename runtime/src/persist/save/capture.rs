//! A world to its saved form.

use std::collections::BTreeMap;

use gasworks_schemas::sort;

use super::format::{Name, SavedActor, SavedContext, SavedEffect, SavedSpec, SavedWorld};
use super::ties::saved_heritage;
use crate::sim::Simulation;
use crate::state::{ActiveEffect, Actor, DEFAULT_WORK_LIMIT, Value};
use crate::{ActorId, Context, ContextFieldId, Id, Library, Micros, Spec};

pub(crate) fn capture(world: &Simulation) -> SavedWorld {
    let actors = &world.view.actors;
    let mut names = NameTable::default();
    let mut writer = Writer::new(&world.library, &mut names);
    let user_data = world.view.user_data.iter().filter(|(actor, _)| actors.last_known(*actor).is_some());
    SavedWorld {
        actors: actors
            .occupied()
            .map(|(id, slot)| writer.actor(id, slot.despawned_at(), slot.actor()))
            .collect(),
        names: names.into_list(),
        library: world.library.fingerprint(),
        seed: world.view.seed,
        now: world.view.now().get(),
        events: world.events.count(),
        spawned: actors.spawned(),
        free: actors.tombstones().collect(),
        vacant: Some(actors.vacant_slots().collect()),
        work_limit: Some(world.view.work_limit).filter(|limit| *limit != DEFAULT_WORK_LIMIT),
        user_data: user_data.map(|(actor, number)| (actor.to_bits(), number)).collect(),
    }
}

/// Each text once, numbered in the order of first use.
#[derive(Default)]
pub(crate) struct NameTable(BTreeMap<String, Name>);

impl NameTable {
    pub fn into_list(self) -> Vec<String> {
        let mut entries: Vec<(String, Name)> = self.0.into_iter().collect();
        sort::sort_by_key(&mut entries, |(_, name)| *name);
        entries.into_iter().map(|(text, _)| text).collect()
    }
}

pub(crate) struct Writer<'a> {
    pub library: &'a Library,
    /// With none, a name is a place in the library's dictionary.
    names: Option<&'a mut NameTable>,
}

impl<'a> Writer<'a> {
    pub fn new(library: &'a Library, names: &'a mut NameTable) -> Self {
        Self { library, names: Some(names) }
    }

    /// For a reader that has the very same library.
    #[cfg(feature = "net")]
    pub fn for_wire(library: &'a Library) -> Self {
        Self { library, names: None }
    }

    pub fn text(&mut self, text: &str) -> Name {
        let Some(NameTable(names)) = &mut self.names else {
            return self.library.dictionary().binary_search_by(|own| own.as_str().cmp(text)).unwrap_or(0)
                as Name;
        };
        if let Some(known) = names.get(text) {
            return *known;
        }
        let next = names.len() as Name;
        names.insert(text.to_owned(), next);
        next
    }

    pub fn name<I: Id>(&mut self, id: I) -> Name {
        self.text(self.library.names().name(I::KIND, id.number()))
    }

    pub fn actor(&mut self, id: ActorId, despawned_at: Option<Micros>, actor: &Actor) -> SavedActor {
        let attributes = actor.attributes.iter().map(|stored| {
            let Value { base, current, limits } = stored.value;
            (self.name(stored.id), [base, current, limits.min, limits.max, limits.floor])
        });
        SavedActor {
            attributes: attributes.collect(),
            serial: id.serial(),
            despawned_at: despawned_at.map(Micros::get),
            dice: actor.rng.0,
            counter: actor.effects.counter(),
            sets: actor.attributes.sets().iter().map(|set| self.name(*set)).collect(),
            loose_tags: actor.tags.loose().map(|(tag, count)| (self.name(tag), count)).collect(),
            effects: actor.effects.iter().map(|effect| self.effect(effect)).collect(),
            abilities: self.abilities(actor),
            template: actor
                .template
                .filter(|own| {
                    self.library.template(*own).matters_after_spawning() || actor.ties.making.is_some()
                })
                .map(|own| self.name(own)),
            ties: self.ties(&actor.ties),
            clocks: self.clocks(id, actor),
        }
    }

    pub fn effect(&mut self, active: &ActiveEffect) -> SavedEffect {
        let spec = &active.spec;
        let definition = self.library.effect(spec.effect);
        let samples = definition.into_iter().flat_map(|definition| &definition.samples);
        SavedEffect {
            effect: self.name(spec.effect),
            serial: active.serial,
            stamp: active.stamp(),
            landed_at: active.landed_at.get(),
            joined_at: active.joined_at().get(),
            cause: active.cause.get(),
            stacks: active.stacks,
            on: active.is_on,
            duration: active.timer.duration().map(Micros::get),
            ends: active.timer.ends().map(|(end, count)| (end.get(), count)).collect(),
            rhythm: active.period_timer().map(|timer| (timer.start.get(), timer.period, timer.tick)),
            samples: samples
                .zip(&active.upkeep.samples)
                .map(|(sample, value)| (self.text(sample.origin.text()), storable(*value)))
                .collect(),
            rank: definition
                .and_then(|definition| definition.exclusive.as_ref())
                .map(|_| (active.upkeep.rank, active.upkeep.is_outranked)),
            speed: active.upkeep.speed,
            spare_stacks: active.upkeep.spare_stacks,
            motion: active.upkeep.motion.map(|motion| (motion.direction, motion.speed, motion.goal)),
            lent: active.upkeep.lent.iter().map(|(effect, stacks)| (effect.to_bits(), *stacks)).collect(),
            resting: active
                .upkeep
                .reaction_cooldowns
                .iter()
                .map(|(index, until)| (*index, until.get()))
                .collect(),
            spec: self.spec(spec),
        }
    }

    pub fn spec(&mut self, spec: &Spec) -> SavedSpec {
        let captures =
            self.library.effect(spec.effect).into_iter().flat_map(|definition| &definition.captures);
        let vars = self.library.effect(spec.effect).into_iter().flat_map(|definition| &definition.vars);
        SavedSpec {
            vars: vars.zip(&spec.extras.vars).map(|((name, _), value)| (self.text(name), *value)).collect(),
            source: spec.source.to_bits(),
            heritage: saved_heritage(spec),
            level: spec.level,
            asked: (spec.extras.stacks, spec.extras.duration, spec.extras.period),
            response: spec.is_response,
            callers: spec.extras.callers.iter().map(|(tag, value)| (self.name(*tag), *value)).collect(),
            snapshots: captures
                .zip(&spec.extras.captured)
                .map(|(capture, value)| (self.text(&capture.key), storable(*value)))
                .collect(),
            tags: spec.extras.tags.iter().map(|tag| self.name(*tag)).collect(),
            grants: spec.extras.grants.iter().map(|tag| self.name(*tag)).collect(),
            context: (spec.context != Context::default()).then(|| self.context(&spec.context)),
        }
    }

    pub fn context(&mut self, context: &Context) -> SavedContext {
        SavedContext {
            fields: (0..)
                .zip(context.fields())
                .map(|(field, value)| (self.name(ContextFieldId(field)), *value))
                .collect(),
            instigator: context.instigator().map(ActorId::to_bits),
            causer: context.causer().map(ActorId::to_bits),
            source_object: context.source_object(),
            actors: context.actors().map(ActorId::to_bits).collect(),
            hit: context.hit().map(|hit| (hit.point, hit.normal, hit.part)),
            origin: context.origin(),
            ability: context.ability().map(|ability| self.name(ability)),
        }
    }
}

/// A part of a formula can be NaN, and platforms disagree on a NaN's bits.
pub(super) fn storable(value: f64) -> f64 {
    if value.is_nan() { f64::from_bits(0x7ff8 << 48) } else { value }
}
