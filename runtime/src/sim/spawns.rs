//! The `Spawn` and `Despawn` steps.

use super::Engine;
use super::effects::child_spec;
use crate::eval::Frame;
use crate::host::places;
use crate::library::{Signal, SpawnDef};
use crate::state::Making;
use crate::write::{Phase, WorldMut, signals};
use crate::{ActorId, AttributeId, EventId, Limit, Micros, SpawnInfo, Spec, TemplateId, Warning};

/// Living actors that content has made, in the whole world.
const MAX_SPAWNED: u32 = 16_384;
/// By one call or timer. Each new actor adds to a call's budget, so that alone would never stop a summon of itself.
const MAX_SPAWNS_AT_ONCE: u32 = 4096;
/// Despawned actors are kept for a minute, so spawns that come and go could otherwise fill the memory.
const MAX_TOMBSTONES: usize = 262_144;

/// What a `Spawn` step adds to a template.
pub(super) struct Birth {
    pub making: Making,
    /// The maker's team, and then the step's own.
    pub values: Vec<(AttributeId, f64)>,
    pub cause: Option<EventId>,
}

impl Birth {
    /// For an actor that has only just entered the arena. The caller settles.
    pub fn announce(&self, world: &mut WorldMut<'_>, actor: ActorId, template: TemplateId) {
        let maker = self.making.maker;
        world.view.actors.set_making(actor, self.making);
        if let Some(state) = world.view.last_known_mut(maker) {
            state.ties.set_made(template, actor, true);
            let rng = state.rng.split();
            if let Some(state) = world.view.actor_mut(actor) {
                state.rng = rng;
            }
        }
        world.schedule.enter(Phase::Lifetime, actor, 0, &world.view.actors);
        world.host.spawn(world.view, &SpawnInfo { actor, template, maker, point: self.making.point });
        signals::fire(world, maker, Signal::Spawns(template));
    }
}

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn spawn_step(&mut self, step: &SpawnDef, spec: &Spec, frame: &Frame) {
        let view = &*self.world.view;
        let maker = frame.source;
        if view.is_client()
            || view.authority.is_rolled_back()
            || (step.ends_with_maker && !view.contains(maker))
        {
            return;
        }
        let Some((birth, most)) = read_birth(&mut self.world, step, spec, frame) else { return };
        let actors = &self.world.view.actors;
        if self.call.spawns >= MAX_SPAWNS_AT_ONCE
            || actors.made() >= MAX_SPAWNED
            || actors.tombstone_count() >= MAX_TOMBSTONES
        {
            return self.world.warn(
                frame.target,
                frame.cause,
                Warning::PastLimit { effect: spec.effect, limit: Limit::Spawns },
            );
        }
        self.call.spawns += 1;
        let Ok((actor, cause)) = self.spawn_from(self.library.template(step.template), None, Some(&birth))
        else {
            return;
        };
        while let Some(oldest) = oldest_beyond(&self.world, maker, step.template, most) {
            self.despawn(oldest, cause);
        }
        for effect in &step.effects {
            if let Some(child) = child_spec(&mut self.world, effect, maker, spec, frame) {
                self.apply_or_postpone(child, None, &Frame { target: actor, cause, ..*frame });
            }
        }
    }

    /// It goes when the present call or timer is done, so that the steps under way still find it.
    pub(crate) fn despawn_later(&mut self, actor: ActorId, cause: Option<EventId>) {
        self.call.leaving.push_back((actor, cause));
    }
}

/// With how many the maker may have. `None` if a formula fails, a party is not there, or it would have no time or room.
fn read_birth(
    world: &mut WorldMut<'_>,
    step: &SpawnDef,
    spec: &Spec,
    frame: &Frame,
) -> Option<(Birth, usize)> {
    let at = frame.spot(step.at, spec, world.view)?;
    let since = world.view.now();
    let ends = match &step.seconds {
        Some(seconds) => Some(since + Micros::from_seconds(world.number(seconds, spec, frame)?)),
        None => None,
    };
    let most =
        step.most.as_ref().map_or(Some(f64::INFINITY), |most| world.number(most, spec, frame))? as usize;
    let team = world.evaluate(frame.source, frame.cause, |evaluator| evaluator.team_of(frame.source));
    let mut values = Vec::from_iter(world.library.shared().team.zip(team));
    for (attribute, value) in &step.values {
        values.push((*attribute, world.number(value, spec, frame)?));
    }
    let point = places::point_of(&at, world.view, world.host);
    let making = Making { maker: frame.source, point, since, ends, ends_with_maker: step.ends_with_maker };
    (ends != Some(since) && most > 0).then_some((Birth { making, values, cause: frame.cause }, most))
}

fn oldest_beyond(world: &WorldMut<'_>, maker: ActorId, template: TemplateId, most: usize) -> Option<ActorId> {
    let ties = &world.view.actors.last_known(maker)?.ties;
    let made = &ties.made[ties.made_from(template)];
    made.first().map(|(_, actor)| *actor).filter(|oldest| made.len() > most && world.view.may_change(*oldest))
}
