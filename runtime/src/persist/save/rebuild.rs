//! A saved form to a world, whose library may have been patched since.

use super::undone::UndoneRenames;
use gasworks_schemas::Formula;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::check::SHORTEST_PERIOD;
use gasworks_schemas::formula::{Place, Term, bind};
use gasworks_schemas::names::Names;
use gasworks_schemas::names::place_of;

use super::format::{Name, SavedActor, SavedContext, SavedEffect, SavedSpec, SavedWorld};
use super::rebuild_abilities::{Repair, repair};
use super::refit::refit;
use super::ties::{list_spawns, read_heritage};
use crate::library::{Capture, EffectDef, LifetimeDef, Program};
use crate::sim::{Engine, Simulation};
use crate::state::{
    ActiveEffect, ActiveEffects, Actor, ArenaSlot, DEFAULT_WORK_LIMIT, Limits, PeriodTimer, Rng, TagChange,
    Timer, Value,
};
use crate::write::{WorldMut, effects, exclusive, index, tags};
use crate::{
    ActorId, AttributeId, CarryOver, Context, EffectHandle, EffectId, EventId, Hit, Host, Id, Library,
    Micros, Motion, SetId, Spec,
};

/// `world` is new and empty.
pub(super) fn rebuild(
    world: &mut Simulation,
    saved: &SavedWorld,
    undone: Option<&UndoneRenames<'_>>,
    host: &mut dyn Host,
) -> CarryOver {
    let mut reader = Reader::new(&world.library, &saved.names).following(undone);
    let mut slots = vec![ArenaSlot::vacant(); saved.actors.len() + saved.vacant.as_ref().map_or(0, Vec::len)];
    let mut ids = Vec::with_capacity(saved.actors.len());
    for (slot, actor) in saved.slots() {
        let id = ActorId::new(actor.serial, slot);
        slots[slot as usize] =
            ArenaSlot::new(id.serial(), actor.despawned_at.map(Micros::new), reader.actor(id, actor));
        ids.push(id);
    }
    let Reader { report, gaps, mut repairs, .. } = reader;
    // A runtime that never freed an actor did not keep the tombstones in order.
    world.view.actors.restore(slots, &saved.free, saved.vacant.is_some(), saved.spawned);
    world.view.now = Micros::new(saved.now);
    world.view.work_limit = saved.work_limit.unwrap_or(DEFAULT_WORK_LIMIT);
    world.events.set_count(saved.events);
    for (actor, number) in &saved.user_data {
        world.view.user_data.set(ActorId::from_bits(*actor), *number);
    }

    refit(&mut world.view, saved, &mut repairs);

    let living: Vec<ActorId> = world.view.actors().collect();
    list_spawns(&mut world.view.actors, &living);
    let mut engine = world.engine(host);
    for id in ids {
        engine.world.view.actors.share_layout(id);
        index::enter(&mut engine.world, id);
    }
    // With the same content, the saved values already are the settled ones.
    if engine.library.fingerprint() != saved.library || !repairs.is_empty() {
        settle_patched(&mut engine, &living, &gaps, &repairs);
    }
    report
}

fn settle_patched(
    engine: &mut Engine<'_>,
    living: &[ActorId],
    gaps: &[(EffectHandle, Gap)],
    repairs: &[Repair],
) {
    engine.call(|engine| {
        for (handle, gap) in gaps {
            fill(&mut engine.world, *handle, *gap);
        }
        for actor in living {
            index::mark_everything(&mut engine.world, *actor);
        }
        engine.in_batch(|engine| repair(engine, living, repairs));
        engine.settle(None);
    });
    // A call for each, since one call's work would not reach every actor of a large world.
    for actor in living {
        engine.call(|engine| {
            tags::queue_responses(&mut engine.world, *actor, None);
            engine.settle(None);
        });
    }
}

/// Something that a patched effect needs and the save does not have.
#[derive(Clone, Copy)]
enum Gap {
    Snapshot(usize),
    Samples,
    Var(usize),
    Rank,
    PeriodTimer,
    /// It was inhibited by a query that it no longer has.
    NoConditions,
}

fn fill(world: &mut WorldMut<'_>, handle: EffectHandle, gap: Gap) {
    let library = world.library;
    let Some(definition) = world.view.active(handle).and_then(|active| library.effect(active.spec.effect))
    else {
        return;
    };
    let mut value_of = |program: &Program| {
        world
            .evaluate_active(handle, None, |evaluator, scope| evaluator.value(program, scope))
            .unwrap_or(f64::NAN)
    };
    match gap {
        Gap::Snapshot(index) => {
            let value = value_of(&definition.captures[index].program);
            if let Some(active) = world.view.active_mut(handle) {
                active.spec.extras.captured[index] = value;
            }
        }
        Gap::PeriodTimer => {
            let period = definition.period.as_ref().map(|period| value_of(&period.every));
            let period = period.filter(|period| period.is_finite() && *period >= SHORTEST_PERIOD);
            let now = world.view.active(handle).map(|active| active.now(world.view));
            let timer = now.zip(period).map(|(now, period)| PeriodTimer::new(now, period));
            effects::set_period_timer(world, handle, timer);
        }
        Gap::Var(index) => {
            let value = value_of(&definition.vars[index].1);
            if let Some(active) = world.view.active_mut(handle) {
                active.spec.extras.vars[index] = if value.is_finite() { value } else { 0.0 };
            }
        }
        Gap::Rank => exclusive::rank(world, definition, handle),
        Gap::Samples => effects::sample(world, definition, handle, None),
        Gap::NoConditions => {
            effects::switch(world, handle, true, None);
            world.agenda.note_switched(handle);
        }
    }
}

pub(crate) struct Reader<'a> {
    pub library: &'a Library,
    names: &'a [String],
    undone: Option<&'a UndoneRenames<'a>>,
    report: CarryOver,
    gaps: Vec<(EffectHandle, Gap)>,
    pub(super) repairs: Vec<Repair>,
}

impl<'a> Reader<'a> {
    pub fn new(library: &'a Library, names: &'a [String]) -> Self {
        Self {
            library,
            names,
            undone: None,
            report: CarryOver::default(),
            gaps: Vec::new(),
            repairs: Vec::new(),
        }
    }

    pub(super) fn following(self, undone: Option<&'a UndoneRenames<'a>>) -> Self {
        Self { undone, ..self }
    }

    /// Whether all that it has read fits the library as it stands.
    #[cfg(feature = "net")]
    pub fn is_flawless(&self) -> bool {
        self.report.lost.is_empty() && self.gaps.is_empty() && self.repairs.is_empty()
    }

    pub fn text(&self, name: Name) -> &'a str {
        self.names.get(name as usize).map_or("", String::as_str)
    }

    pub fn lose(&mut self, what: String) {
        self.report.lost.insert(what);
    }

    pub fn id<I: Id>(&mut self, name: Name) -> Option<I> {
        let names = self.library.names();
        let text = self.text(name);
        let mut found = names.find(I::KIND, text).ok().or_else(|| self.undone?.find(I::KIND, text));
        if found.is_none() && I::KIND == NameKind::Attribute {
            // An attribute that has moved to another set is still the same attribute.
            found = text.rsplit('.').next().and_then(|short| names.find(I::KIND, short).ok());
        }
        if found.is_none() {
            self.lose(format!("the {} `{text}` is gone", I::KIND.noun()));
        }
        found.map(I::at)
    }

    pub fn ids<I: Id, C: FromIterator<I>>(&mut self, names: &[Name]) -> C {
        names.iter().filter_map(|name| self.id(*name)).collect()
    }

    pub fn actor(&mut self, id: ActorId, saved: &SavedActor) -> Actor {
        let library = self.library;
        let mut actor = Actor {
            rng: Rng(saved.dice),
            effects: ActiveEffects::counted_to(saved.counter),
            ..Actor::default()
        };
        let sets: Vec<SetId> = self.ids(&saved.sets);
        for attribute in
            sets.iter().flat_map(|set| library.names().members(set.0)).map(|index| AttributeId(*index))
        {
            actor.attributes.insert(attribute, library.attribute(attribute).base, library);
        }
        *actor.attributes.sets_mut() = sets;
        for (name, [base, current, min, max, floor]) in saved.attributes.iter().copied() {
            let Some(attribute) = self.id(name) else { continue };
            let limits = Limits { min, max, floor };
            let is_meta = library.attribute(attribute).meta;
            let restore = |own: &mut Value| {
                *own = if is_meta { Value { limits, ..*own } } else { Value { base, current, limits } }
            };
            if !actor.attributes.change(attribute, restore) {
                self.lose(format!("the attribute `{}` is no longer in an actor's sets", self.text(name)));
            }
        }
        for (name, count) in &saved.loose_tags {
            if let Some(tag) = self.id(*name) {
                actor.tags.change(tag, TagChange::AddLoose(*count));
            }
        }
        for effect in &saved.effects {
            let active = self.effect(id, effect);
            if effect.motion.is_some() && active.as_ref().is_none_or(|own| own.upkeep.motion.is_none()) {
                self.repairs.push(Repair::TellMotion(id));
            }
            let Some(active) = active else {
                for (lent, stacks) in effect.lent.iter().rev() {
                    self.repairs.push(Repair::TakeBackStacks(id, EffectHandle::from_bits(*lent), *stacks));
                }
                continue;
            };
            if active.is_on {
                actor.tags.grant_all(active.spec.grants(library));
                for modifier in
                    library.effect(active.spec.effect).into_iter().flat_map(|effect| &effect.lasting)
                {
                    actor.attributes.set_modified(modifier.attribute, true);
                }
            }
            actor.effects.push(active);
        }
        actor.template = saved.template.and_then(|template| self.id(template));
        if let Some(ties) = &saved.ties {
            actor.ties = self.ties(ties).into();
            if ties.making.is_some() && actor.template.is_none() {
                self.repairs.push(Repair::Despawn(id));
            }
        }
        if let Some(abilities) = &saved.abilities {
            self.abilities(id, abilities, &mut actor);
        }
        self.clocks(&saved.clocks, &mut actor);
        actor
    }

    fn effect(&mut self, holder: ActorId, saved: &SavedEffect) -> Option<ActiveEffect> {
        let effect = self.id(saved.effect)?;
        let handle = EffectHandle { actor: holder, serial: saved.serial };
        let definition = self
            .library
            .effect(effect)
            .filter(|definition| !matches!(definition.lifetime, LifetimeDef::Instant));
        let per_stack = definition.is_some_and(EffectDef::has_timer_per_stack);
        let ends: Vec<(Micros, u32)> =
            saved.ends.iter().map(|(end, count)| (Micros::new(*end), *count)).collect();
        let timer = Timer::restore(saved.duration.map(Micros::new), &ends, per_stack.then_some(saved.stacks));
        let Some((definition, timer)) = definition.zip(timer) else {
            self.lose(format!("the effect `{}` can no longer stay active", self.text(saved.effect)));
            return None;
        };
        let (mut spec, missing) = self.spec(effect, &saved.spec);
        self.gaps.extend(missing.into_iter().map(|index| (handle, Gap::Snapshot(index))));
        let missing = self.vars(&saved.spec, &mut spec);
        self.gaps.extend(missing.into_iter().map(|index| (handle, Gap::Var(index))));
        let rank = if definition.exclusive.is_some() { saved.rank } else { None };
        let has_same_samples = definition
            .samples
            .iter()
            .map(|sample| sample.origin.text())
            .eq(saved.samples.iter().map(|(name, _)| self.text(*name)));
        if definition.exclusive.is_some() && rank.is_none() {
            self.gaps.push((handle, Gap::Rank));
        }
        if !has_same_samples {
            self.gaps.push((handle, Gap::Samples));
        }
        if definition.period.is_some() && saved.rhythm.is_none() {
            self.gaps.push((handle, Gap::PeriodTimer));
        }
        if !saved.on && !definition.has_conditions() {
            self.gaps.push((handle, Gap::NoConditions));
        }

        let landed_at = Micros::new(saved.landed_at);
        let joined = (saved.stamp, Micros::new(saved.joined_at));
        let mut active = ActiveEffect::new(definition, spec, saved.serial, landed_at, timer);
        active.cause = EventId::new(saved.cause);
        active.stacks = saved.stacks;
        active.is_on = saved.on;
        active.announced_on = Some(saved.on);
        active.set_period_timer(if definition.period.is_some() { saved.period_timer() } else { None });
        let upkeep = &mut *active.upkeep;
        upkeep.joined = (joined != (saved.serial, landed_at)).then_some(joined);
        upkeep.speed = saved.speed;
        upkeep.spare_stacks = saved.spare_stacks;
        if definition.motion.is_some() {
            upkeep.motion = saved.motion.map(|(direction, speed, goal)| Motion { direction, speed, goal });
        }
        upkeep.lent.extend(saved.lent.iter().map(|(lent, stacks)| (EffectHandle::from_bits(*lent), *stacks)));
        upkeep
            .reaction_cooldowns
            .extend(saved.resting.iter().map(|(index, until)| (*index, Micros::new(*until))));
        (upkeep.rank, upkeep.is_outranked) = rank.unwrap_or_default();
        upkeep.samples.extend(saved.samples.iter().map(|(_, value)| *value));
        // A copy leaves out the parts that have stayed blank.
        Some(active.clone())
    }

    /// Gives a spec its vars, and the places of those that the save does not have.
    pub(super) fn vars(&self, saved: &SavedSpec, spec: &mut Spec) -> Vec<usize> {
        let declared = self.library.effect(spec.effect).into_iter().flat_map(|definition| &definition.vars);
        let mut missing = Vec::new();
        for (index, (name, _)) in declared.enumerate() {
            let place = place_of(name, saved.vars.iter().map(|(other, _)| self.text(*other)));
            if place.is_none() {
                missing.push(index);
            }
            spec.extras.vars.push(place.map_or(0.0, |place| saved.vars[place].1));
        }
        missing
    }

    /// With the places of the snapshots that the save does not have.
    pub fn spec(&mut self, effect: EffectId, saved: &SavedSpec) -> (Spec, Vec<usize>) {
        let definition = self.library.effect(effect);
        let mut missing = Vec::new();
        let mut spec = Spec::blank(effect, ActorId::from_bits(saved.source));
        spec.signature = definition.map(|definition| definition.signature).unwrap_or_default();
        spec.level = saved.level;
        spec.is_response = saved.response;
        read_heritage(saved.heritage.as_ref(), &mut spec);
        (spec.extras.stacks, spec.extras.duration, spec.extras.period) = saved.asked;
        spec.extras.callers =
            saved.callers.iter().filter_map(|(name, value)| Some((self.id(*name)?, *value))).collect();
        spec.extras.tags = self.ids(&saved.tags);
        for tag in self.ids::<crate::TagId, Vec<_>>(&saved.grants) {
            spec = spec.with_grant(tag);
        }
        spec.context = saved.context.as_ref().map(|context| self.context(context)).unwrap_or_default();
        for (index, capture) in definition.into_iter().flat_map(|definition| &definition.captures).enumerate()
        {
            let value = self.snapshot(capture, &saved.snapshots);
            if value.is_none() {
                missing.push(index);
            }
            spec.extras.captured.push(value.unwrap_or(0.0));
        }
        (spec, missing)
    }

    fn snapshot(&self, capture: &Capture, saved: &[(Name, f64)]) -> Option<f64> {
        // Binding the old text follows redirects, so a snapshot survives a rename.
        let read_in = |names: &Names, text: &str| match bind(
            &Formula::new(text),
            &gasworks_schemas::formula::Scope::new(Place::Effect),
            names,
        ) {
            Ok(Term::Read(who, read)) => Some((who, read)),
            _ => None,
        };
        let reads_the_same = |name: Name| {
            let reads = |names: &Names, wanted| {
                read_in(names, self.text(name)).is_some_and(|read| Some(read) == wanted)
            };
            reads(self.library.names(), capture.read)
                || self.undone.is_some_and(|undone| reads(undone.old, read_in(undone.old, &capture.key)))
        };
        let same_text = saved.iter().find(|(name, _)| self.text(*name) == capture.key);
        same_text.or_else(|| saved.iter().find(|(name, _)| reads_the_same(*name))).map(|(_, value)| *value)
    }

    pub fn context(&mut self, saved: &SavedContext) -> Context {
        let mut context = Context::default();
        for (name, value) in &saved.fields {
            if let Some(field) = self.id(*name) {
                context.set_field(field, *value);
            }
        }
        if let Some(instigator) = saved.instigator {
            context = context.with_instigator(ActorId::from_bits(instigator));
        }
        if let Some(causer) = saved.causer {
            context = context.with_causer(ActorId::from_bits(causer));
        }
        if let Some(object) = saved.source_object {
            context = context.with_source_object(object);
        }
        for actor in &saved.actors {
            context = context.with_actor(ActorId::from_bits(*actor));
        }
        if let Some((point, normal, part)) = saved.hit {
            context = context.with_hit(Hit::new(point, normal, part));
        }
        if let Some(ability) = saved.ability.and_then(|ability| self.id(ability)) {
            context = context.with_ability(ability);
        }
        if let Some(origin) = saved.origin {
            context = context.with_origin(origin);
        }
        context
    }
}
