//! Projectiles. The world keeps what they carry; the host flies them, and says what they hit.

use smallvec::SmallVec;

use super::flow::NodeRun;
use crate::eval::{Evaluator, Frame, Scope, Tested};
use crate::library::{LaunchOp, NodeOp};
use crate::sim::engine::Engine;
use crate::state::Projectile;
use crate::write::{Due, Phase, abilities};
use crate::{
    ActorId, Error, EventId, EventKind, Hit, Interest, Limit, Micros, ProjectileHandle, ProjectileInfo,
    Warning,
};

/// For one actor. Past this, the oldest goes.
const MAX_PROJECTILES: usize = 4096;

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn launch(&mut self, at: &NodeRun<'_>, launch: &LaunchOp) {
        let owner = at.handle.actor;
        let Some(mut flying) = self.load_projectile(at, launch) else { return };
        let world = &mut self.world;
        let Some(own) = world.view.abilities_mut(owner) else { return };
        flying.serial = own.next_serial();
        if own.projectiles.len() >= MAX_PROJECTILES {
            let oldest = ProjectileHandle { actor: owner, serial: own.projectiles[0].serial };
            let effect = self.library.effect_for(at.id.ability);
            world.warn(owner, at.cause, Warning::PastLimit { effect, limit: Limit::Projectiles });
            abilities::end_projectile(world, oldest, at.cause);
        }
        let projectile = ProjectileHandle { actor: owner, serial: flying.serial };
        flying.cause = world.emit(Interest::ABILITIES, owner, at.cause, || EventKind::Launched {
            projectile,
            ability: at.id.ability,
        });
        let due = Due::new(Phase::Projectile, flying.since, flying.ends, owner, flying.serial);
        let Some(own) = world.view.abilities_mut(owner) else { return };
        own.projectiles.push(flying);
        world.schedule.push(due, &world.view.actors);
        if let Some(flying) = world.view.in_flight(projectile)
            && !world.view.is_replaying()
        {
            world.host.launch(world.view, &ProjectileInfo { owner, flying });
        }
    }

    /// It has no serial and no cause yet.
    #[inline]
    fn load_projectile(&mut self, at: &NodeRun<'_>, launch: &LaunchOp) -> Option<Projectile> {
        let since = self.world.view.now();
        let speed = self.number_in(at, launch.speed)?;
        let radius = self.number_in(at, launch.radius)?;
        let ends = since + Micros::from_seconds(self.number_in(at, launch.lifetime)?).max(Micros::new(1));
        let max_hits = (self.number_in(at, launch.hits)? as u32).max(1);
        let aim = self.actors_in(at, launch.targets);
        let spec = match self.spec_in(at, launch.spec.wired) {
            Some(mut spec) => {
                self.set_callers(at, &mut spec, None)?;
                spec
            }
            None => self.make_spec(at, launch.spec.recipe.as_ref()?, None)?,
        };
        let locals = self.evaluate_at(at, None, &[], |evaluator, scope| {
            SmallVec::from_slice(&evaluator.memory.locals[scope.frame.locals..])
        })?;
        Some(Projectile {
            serial: 0,
            slot: self.world.view.instance(at.handle)?.slot,
            node: (at.id.index, locals),
            since,
            ends,
            cause: EventId::default(),
            spec,
            aim,
            speed,
            radius,
            max_hits,
            struck: SmallVec::new(),
        })
    }

    /// Says whether it counts as a hit. The owner may have been despawned since the launch.
    pub fn strike(
        &mut self,
        projectile: ProjectileHandle,
        target: ActorId,
        hit: Option<Hit>,
    ) -> Result<bool, Error> {
        let owner = projectile.actor;
        let flying = self.world.view.in_flight(projectile).ok_or(Error::NoSuchProjectile)?;
        let launched = Some(flying.cause);
        if flying.struck.contains(&target)
            || !self.world.evaluate(owner, launched, |evaluator| passes_filter(evaluator, projectile, target))
        {
            return Ok(false);
        }
        let state = self.world.view.last_known_mut(owner);
        let flying = state
            .and_then(|state| state.abilities.projectiles.get_mut(projectile.serial))
            .ok_or(Error::NotNow)?;
        flying.struck.push(target);
        let is_spent = flying.struck.len() >= flying.max_hits as usize;
        let mut spec = flying.spec.clone();
        let cause = Some(
            self.world
                .emit(Interest::ABILITIES, owner, launched, || EventKind::Struck { projectile, target }),
        );
        if is_spent {
            abilities::end_projectile(&mut self.world, projectile, cause);
        }
        if let Some(hit) = hit {
            spec.context = std::mem::take(&mut spec.context).with_hit(hit);
        }
        if self.world.view.if_known(spec.source).is_some() {
            spec.disown();
            let _refusal_is_an_event = self.apply(spec, target, cause);
        }
        Ok(true)
    }
}

fn passes_filter(evaluator: &mut Evaluator<'_>, projectile: ProjectileHandle, target: ActorId) -> bool {
    let view = evaluator.view;
    let Some(flying) = view.in_flight(projectile) else { return false };
    let (node, locals) = &flying.node;
    let node = view
        .library()
        .ability(flying.slot.ability)
        .and_then(|ability| ability.graph.nodes.get(*node as usize));
    let Some(NodeOp::LaunchProjectile(launch)) = node.map(|node| &node.op) else { return true };
    let frame = Frame {
        locals: evaluator.memory.locals.len(),
        ..Frame::of_ability(projectile.actor, Some(target), flying.slot.item)
    };
    evaluator.memory.locals.extend_from_slice(locals);
    let passes =
        evaluator.passes(launch.filter.as_ref(), Tested::Actor(target), &Scope::new(&flying.spec, &frame));
    evaluator.memory.locals.truncate(frame.locals);
    passes
}
