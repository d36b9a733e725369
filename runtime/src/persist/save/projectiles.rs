//! Projectiles to their saved form and back. One whose node or filter has changed is gone.

use std::sync::Arc;

use super::ability_format::SavedProjectile;
use super::capture::{Writer, storable};
use super::capture_abilities::saved_targets;
use super::format::Name;
use super::rebuild::Reader;
use super::rebuild_abilities::read_targets;
use super::world_format::{SavedFilter, SavedFlight, SavedRunner};
use crate::library::{FlightRules, Instruction, LaunchFilter, NodeOp, Steps};
use crate::state::{Course, Doing, KeptFilter, Projectile, Slot};
use crate::{AbilityId, ActorId, EffectId, EventId, Library, Micros};

/// In place of a node.
const BY_A_STEP: u32 = u32::MAX;

impl Writer<'_> {
    pub(super) fn projectile(&mut self, flying: &Projectile) -> SavedProjectile {
        let Slot { ability, item } = flying.slot;
        let (graph, node) = flying.node.map_or((0, BY_A_STEP), |node| (self.signature(flying.slot), node));
        SavedProjectile {
            serial: flying.serial,
            slot: (
                if ability == AbilityId::NONE { self.text("") } else { self.name(ability) },
                item.map(ActorId::to_bits),
            ),
            node: (graph, node, flying.locals.iter().copied().map(storable).collect()),
            since: flying.since.get(),
            ends: flying.ends.get(),
            cause: flying.cause.get(),
            spec: self.named_spec(&flying.spec),
            aim: saved_targets(&flying.aim),
            speed: flying.speed,
            radius: flying.radius,
            most_hits: flying.max_hits,
            struck: flying.struck.iter().copied().map(ActorId::to_bits).collect(),
            flight: self.flight(flying),
        }
    }

    /// `None` if all of it is as by default.
    fn flight(&mut self, flying: &Projectile) -> Option<SavedFlight> {
        let Projectile { rules, course, start, ignored, volley, filter, .. } = flying;
        let is_plain = *rules == FlightRules::default() && *course == Course::default() && start.is_none();
        if is_plain && ignored.is_empty() && volley.is_empty() && filter.is_none() {
            return None;
        }
        Some(SavedFlight {
            side: rules.side,
            homing: rules.is_homing,
            stops_at_aim: rules.stops_at_aim,
            on_end: rules.on_end.map(|effect| self.name(effect)),
            origin: course.origin,
            direction: course.direction,
            distance: course.distance,
            start: start.map(ActorId::to_bits),
            ignored: ignored.iter().copied().map(ActorId::to_bits).collect(),
            volley: (volley.start, volley.end),
            filter: filter.as_ref().map(|kept| Box::new(self.filter(kept))),
        })
    }

    fn filter(&mut self, kept: &KeptFilter) -> SavedFilter {
        let effect = kept.spec.effect;
        let runner = match self.library.ability_of(effect) {
            Some(ability) => SavedRunner::Ability(self.name(ability)),
            None if effect == EffectId::NONE => SavedRunner::Neither,
            None => SavedRunner::Effect(self.name(effect)),
        };
        SavedFilter {
            key: self.text(&kept.filter.key),
            runner,
            spec: self.spec(&kept.spec),
            doing: kept
                .spec
                .extras
                .doing
                .map(|own| (own.instance, own.item.map(ActorId::to_bits), own.variables)),
            target: kept.target.to_bits(),
            outer: kept.outer.map(ActorId::to_bits),
            stacks: kept.stacks,
            duration: kept.duration,
            elapsed: kept.elapsed,
        }
    }
}

/// The steps that can run with a spec of this effect, which may stand for an ability.
fn steps_of(library: &Library, effect: EffectId) -> impl Iterator<Item = &Steps> {
    let ability = library.ability_of(effect).and_then(|ability| library.ability(ability));
    let nodes = ability.into_iter().flat_map(|ability| &ability.graph.nodes);
    let of_nodes =
        nodes.filter_map(|node| if let NodeOp::Do(own) = &node.op { Some(&own.steps) } else { None });
    let of_attributes = library.shared().attributes.iter().map(|attribute| &attribute.on_execute);
    library.effect(effect).into_iter().flat_map(|own| own.all_steps()).chain(of_nodes).chain(of_attributes)
}

/// Steps with another number of names may have given theirs other places.
fn find_filter(library: &Library, effect: EffectId, key: &str, locals: usize) -> Option<Arc<LaunchFilter>> {
    let mut found = None;
    steps_of(library, effect).filter(|steps| steps.locals.max(1) == locals).any(|steps| {
        Instruction::any(&steps.instructions, &mut |step| {
            if let Instruction::Launch(launch) = step {
                found = launch.filter.clone().filter(|filter| filter.key == key);
            }
            found.is_some()
        })
    });
    found
}

impl Reader<'_> {
    pub(super) fn projectile(&mut self, saved: &SavedProjectile) -> Option<Projectile> {
        let is_by_step = saved.node.1 == BY_A_STEP;
        let ability = if is_by_step { self.ability_or_none(saved.slot.0) } else { self.id(saved.slot.0)? };
        let flying = self.fitting_projectile(saved, ability);
        if flying.is_none() {
            let what = self.text(if is_by_step { saved.spec.0 } else { saved.slot.0 });
            self.lose(format!("a projectile of `{what}` has changed, so it is gone"));
        }
        flying
    }

    /// A step's projectile does not need its ability.
    fn ability_or_none(&mut self, name: Name) -> AbilityId {
        if self.text(name).is_empty() { AbilityId::NONE } else { self.id(name).unwrap_or(AbilityId::NONE) }
    }

    fn fitting_projectile(&mut self, saved: &SavedProjectile, ability: AbilityId) -> Option<Projectile> {
        let (graph, node, ref locals) = saved.node;
        let node = (node != BY_A_STEP).then_some(node);
        let spec = self.loose_spec(&saved.spec)?;
        if node.is_some() && self.library.ability(ability)?.graph.signature != graph {
            return None;
        }
        let mut flying = Projectile {
            serial: saved.serial,
            slot: Slot { ability, item: saved.slot.1.map(ActorId::from_bits) },
            node,
            locals: locals[..].into(),
            filter: None,
            rules: FlightRules::default(),
            course: Course::default(),
            start: None,
            ignored: Vec::new(),
            volley: 0..0,
            since: Micros::new(saved.since),
            ends: Micros::new(saved.ends),
            cause: EventId::new(saved.cause),
            spec,
            aim: read_targets(&saved.aim),
            speed: saved.speed,
            radius: saved.radius,
            max_hits: saved.most_hits,
            struck: saved.struck.iter().copied().map(ActorId::from_bits).collect(),
        };
        let Some(flight) = &saved.flight else { return Some(flying) };
        flying.rules = FlightRules {
            side: flight.side,
            is_homing: flight.homing,
            stops_at_aim: flight.stops_at_aim,
            on_end: flight.on_end.and_then(|effect| self.id(effect)),
        };
        flying.course =
            Course { origin: flight.origin, direction: flight.direction, distance: flight.distance };
        flying.start = flight.start.map(ActorId::from_bits);
        flying.ignored = flight.ignored.iter().copied().map(ActorId::from_bits).collect();
        flying.volley = flight.volley.0..flight.volley.1;
        if let Some(filter) = &flight.filter {
            flying.filter = Some(Box::new(self.filter(filter, locals.len())?));
        }
        Some(flying)
    }

    fn filter(&mut self, saved: &SavedFilter, locals: usize) -> Option<KeptFilter> {
        let effect = match saved.runner {
            SavedRunner::Effect(effect) => self.id(effect)?,
            SavedRunner::Ability(ability) => self.library.effect_for(self.id(ability)?),
            SavedRunner::Neither => EffectId::NONE,
        };
        let filter = find_filter(self.library, effect, self.text(saved.key), locals)?;
        let (mut spec, missing_snapshots) = self.spec(effect, &saved.spec);
        let missing_vars =
            if saved.spec.vars.is_empty() { Vec::new() } else { self.vars(&saved.spec, &mut spec) };
        if !missing_snapshots.is_empty() || !missing_vars.is_empty() {
            return None;
        }
        spec.extras.doing = saved.doing.map(|(instance, item, variables)| Doing {
            instance,
            item: item.map(ActorId::from_bits),
            variables,
        });
        Some(KeptFilter {
            filter,
            spec,
            target: ActorId::from_bits(saved.target),
            outer: saved.outer.map(ActorId::from_bits),
            stacks: saved.stacks,
            duration: saved.duration,
            elapsed: saved.elapsed,
        })
    }
}
