//! Projectiles. The world keeps what they carry; the host flies them, and says what they hit.

use super::flow::At;
use super::state::Projectile;
use crate::formula::{Frame, Scope};
use crate::tags::Tested;
use crate::world::{Engine, Phase};
use crate::{
    AbilityId, ActorId, Error, EventId, EventKind, Hit, Host, Interest, Limit, Micros, ProjectileHandle,
    Spec, Targets, Warning,
};

/// For one actor. Past this, the oldest goes.
const MOST_PROJECTILES: usize = 4096;

/// A look at a projectile in flight.
#[derive(Clone, Copy, Debug)]
pub struct ProjectileInfo<'a> {
    pub(super) owner: ActorId,
    pub(super) flying: &'a Projectile,
}

impl<'a> ProjectileInfo<'a> {
    /// Its handle, whose actor launched it.
    pub fn handle(&self) -> ProjectileHandle {
        ProjectileHandle { actor: self.owner, serial: self.flying.serial }
    }

    /// The ability that launched it.
    pub fn ability(&self) -> AbilityId {
        self.flying.slot.ability
    }

    /// What a hit applies.
    pub fn spec(&self) -> &'a Spec {
        &self.flying.spec
    }

    /// What it was launched towards.
    pub fn aim(&self) -> &'a Targets {
        &self.flying.aim
    }

    /// In the game's units of length, per second.
    pub fn speed(&self) -> f64 {
        self.flying.speed
    }

    /// How far from its middle it reaches.
    pub fn radius(&self) -> f64 {
        self.flying.radius
    }

    /// When it is gone, unless its hits use it up first.
    pub fn ends(&self) -> Micros {
        self.flying.ends
    }
}

impl Engine<'_> {
    pub(super) fn launch(&mut self, at: At<'_>) -> Option<()> {
        let (owner, since) = (at.handle.actor, self.view.now());
        let (speed, radius) = (self.number_in(at, "speed")?, self.number_in(at, "radius")?);
        let ends = since + Micros::from_seconds(self.number_in(at, "lifetime")?).max(Micros::new(1));
        let (most_hits, aim) = ((self.number_in(at, "hits")? as u32).max(1), self.actors_in(at, "targets"));
        let spec = match self.spec_in(at) {
            Some(spec) => spec,
            None => self.spec_of_node(at, at.node.effect?, None)?,
        };
        let locals = self.in_scope_of(at, None, &[], |evaluator, scope| {
            evaluator.memory.locals[scope.frame.locals..].into()
        })?;
        let (slot, abilities) = (self.instance(at.handle)?.slot, self.abilities_mut(owner)?);
        let oldest = abilities
            .projectiles
            .first()
            .map(|oldest| oldest.serial)
            .filter(|_| abilities.projectiles.len() >= MOST_PROJECTILES);
        let (serial, node) = (abilities.next_serial(), (at.id.index, locals));
        if let Some(serial) = oldest {
            let effect = self.library.effect_for(at.id.ability);
            self.warn(owner, at.cause, Warning::PastLimit { effect, limit: Limit::Projectiles });
            self.end_projectile(ProjectileHandle { actor: owner, serial }, at.cause);
        }
        let (projectile, ability) = (ProjectileHandle { actor: owner, serial }, slot.ability);
        let cause =
            self.emit(Interest::ABILITIES, owner, at.cause, || EventKind::Launched { projectile, ability });
        let flying = Projectile {
            serial,
            slot,
            node,
            since,
            ends,
            cause,
            spec,
            aim,
            speed,
            radius,
            most_hits,
            struck: smallvec::SmallVec::new(),
        };
        self.abilities_mut(owner)?.projectiles.push(flying);
        self.schedule.enter(Phase::Projectile, owner, serial, &self.view.actors);
        let info = self.view.projectile(projectile).ok().filter(|_| !self.view.is_replaying)?;
        self.host.launch(self.view, &info);
        Some(())
    }

    /// Says whether it counts as a hit. The owner may have been despawned since the launch.
    pub(super) fn strike(
        &mut self,
        projectile: ProjectileHandle,
        target: ActorId,
        hit: Option<Hit>,
    ) -> Result<bool, Error> {
        let (owner, flying) = (projectile.actor, self.view.projectile(projectile)?.flying.clone());
        if flying.struck.contains(&target) || !self.passes_filter(owner, &flying, target) {
            return Ok(false);
        }
        let state = self.view.actors.remains_mut(owner).filter(|_| self.work.may_change(owner));
        state
            .and_then(|state| state.abilities.projectiles.get_mut(flying.serial))
            .ok_or(Error::NotNow)?
            .struck
            .push(target);
        let cause = Some(self.emit(Interest::ABILITIES, owner, Some(flying.cause), || EventKind::Struck {
            projectile,
            target,
        }));
        if flying.struck.len() + 1 >= flying.most_hits as usize {
            self.end_projectile(projectile, cause);
        }
        let mut spec = flying.spec;
        spec.extras.context =
            hit.into_iter().fold(std::mem::take(&mut spec.extras.context), crate::Context::with_hit);
        if self.view.actors.remains(spec.source).is_some() {
            let _refusal_is_an_event = self.apply_copy(&spec, target, cause);
        }
        Ok(true)
    }

    fn passes_filter(&mut self, owner: ActorId, flying: &Projectile, target: ActorId) -> bool {
        let (node, locals) = &flying.node;
        let nodes = self.library.ability(flying.slot.ability).map(|ability| &ability.graph.nodes);
        let filter = nodes.and_then(|nodes| nodes.get(*node as usize)?.filter.as_ref());
        self.evaluate(owner, Some(flying.cause), |evaluator| {
            let frame = Frame {
                locals: evaluator.memory.locals.len(),
                ..Frame::of_ability(owner, Some(target), flying.slot.item)
            };
            evaluator.memory.locals.extend(locals);
            let passes = evaluator.passes(filter, Tested::Actor(target), &Scope::new(&flying.spec, &frame));
            evaluator.memory.locals.truncate(frame.locals);
            passes
        })
    }

    pub(crate) fn end_projectile(&mut self, projectile: ProjectileHandle, cause: Option<EventId>) {
        let state =
            self.view.actors.remains_mut(projectile.actor).filter(|_| self.work.may_change(projectile.actor));
        if let Some(flying) = state.and_then(|state| state.abilities.projectiles.remove(projectile.serial)) {
            let cause = cause.or(Some(flying.cause));
            self.emit(Interest::ABILITIES, projectile.actor, cause, || EventKind::ProjectileEnded {
                projectile,
            });
        }
    }
}
