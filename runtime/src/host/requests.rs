//! What abilities ask of the game: targets, tasks and projectiles.

use gasworks_schemas::assets::Shape;

use crate::library::NodeDef;
use crate::state::{Projectile, Wait};
use crate::{AbilityId, ActorId, Micros, PinValue, ProjectileHandle, Spec, Targets, TaskHandle};

/// What an ability asks the game to look for. [`Shape`] says how each number is meant.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TargetQuery<'a> {
    /// Who is looking.
    pub owner: ActorId,
    /// For which ability; `None` for an effect's `Nearby` step.
    pub ability: Option<AbilityId>,
    /// Where to look.
    pub shape: Shape,
    /// The actors or the point that are aimed at.
    pub aim: &'a Targets,
    /// How far it reaches from the owner; infinite if there is no limit.
    pub range: f64,
    /// The size of a circle, or half the width of a line.
    pub radius: f64,
    /// The whole width of a cone, in degrees.
    pub angle: f64,
}

impl<'a> TargetQuery<'a> {
    /// `None` for any other task than targeting.
    pub(crate) fn of_task(
        owner: ActorId,
        ability: AbilityId,
        node: &NodeDef,
        wait: &'a Wait,
    ) -> Option<Self> {
        let Wait::Aim { at, range, radius, angle, .. } = wait else { return None };
        Some(Self {
            owner,
            ability: Some(ability),
            shape: node.op.targeting()?.shape,
            aim: at,
            range: if *range > 0.0 { *range } else { f64::INFINITY },
            radius: *radius,
            angle: *angle,
        })
    }
}

/// A host task that an ability is starting.
#[derive(Clone, Copy)]
pub struct HostTaskCall<'a> {
    pub(crate) task: TaskHandle,
    pub(crate) name: &'a str,
    pub(crate) node: &'a NodeDef,
    pub(crate) inputs: &'a [PinValue],
}

impl<'a> HostTaskCall<'a> {
    /// What to give to [`Driver::finish_task`](crate::Driver::finish_task). Its actor is the ability's owner.
    pub fn task(&self) -> TaskHandle {
        self.task
    }

    /// Its name, as the project spells it.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// One of the inputs that the project declares for it.
    pub fn input(&self, name: &str) -> Option<&'a PinValue> {
        let names = self.node.inputs.iter().map(|input| &input.name);
        self.inputs.get(gasworks_schemas::names::place_of(name, names)?)
    }
}

/// A look at a projectile in flight.
#[derive(Clone, Copy, Debug)]
pub struct ProjectileInfo<'a> {
    pub(crate) owner: ActorId,
    pub(crate) flying: &'a Projectile,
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
