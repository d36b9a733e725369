//! What abilities ask of the game: targets, tasks and projectiles.

use crate::{AbilityHandle, Distance, View};
use gasworks_schemas::assets::Shape;
use gasworks_schemas::assets::Side;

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
    /// How the project measures ranges and circles.
    pub distance: Distance,
    /// The moment that the owner's player was seeing, at most a second ago. To make up for lag, look for others where
    /// they stood then. It is the present, unless this is a [server](crate::NetRole::Server) and a client's input
    /// started or aimed the ability whose node asks.
    pub seen_at: Micros,
    /// If only one actor's enemies will be kept, that actor. The game may then leave its allies out.
    pub enemies_of: Option<ActorId>,
}

impl<'a> TargetQuery<'a> {
    /// `None` for any other task than targeting.
    pub(crate) fn of_task(
        view: &View,
        running: AbilityHandle,
        ability: AbilityId,
        node: &NodeDef,
        wait: &'a Wait,
    ) -> Option<Self> {
        let Wait::Aim { at, range, radius, angle, .. } = wait else { return None };
        Some(Self {
            owner: running.actor,
            ability: Some(ability),
            shape: node.op.targeting()?.shape,
            enemies_of: Some(running.actor)
                .filter(|_| node.op.targeting().is_some_and(|own| own.sieve.criteria.side == Side::Enemies)),
            aim: at,
            range: if *range > 0.0 { *range } else { f64::INFINITY },
            radius: *radius,
            angle: *angle,
            distance: view.library().shared().distance,
            seen_at: view.seen_at(running),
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

    /// The ability that led to it, or [`AbilityId::NONE`].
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

    /// The actor that it leaves from, and does not hit. If it leaves from a point, its owner.
    pub fn start(&self) -> ActorId {
        self.flying.start.filter(|start| *start != ActorId::NOBODY).unwrap_or(self.owner)
    }

    /// Where it sets off. `None` if the game gave no place for its [start](Self::start).
    pub fn origin(&self) -> Option<[f64; 3]> {
        self.flying.course.origin
    }

    /// Which way it sets off, with a length of 1: towards its aim, and turned by its place in a fan.
    pub fn direction(&self) -> [f64; 3] {
        self.flying.course.direction
    }

    /// The actor that it follows, and alone can hit. If that is despawned, fly to where it last stood, and end there.
    pub fn homing(&self) -> Option<ActorId> {
        self.flying.aim.first().filter(|_| self.flying.rules.is_homing)
    }

    /// After how many units of length to [end](crate::Driver::end_projectile) it, if it stops at its aim.
    pub fn stops_after(&self) -> Option<f64> {
        self.flying.course.distance.filter(|_| self.flying.rules.stops_at_aim)
    }

    /// Whether it flies through an actor for sure, as it does through the one that it leaves from. For any other,
    /// [`Driver::projectile_hit`](crate::Driver::projectile_hit) tests its side and its filter.
    pub fn passes_through(&self, actor: ActorId) -> bool {
        self.refuses(actor) || (self.flying.start.is_none() && actor == self.owner)
    }

    /// A game that turns a projectile back may report a hit on its thrower.
    pub(crate) fn refuses(&self, actor: ActorId) -> bool {
        let flying = self.flying;
        flying.start == Some(actor)
            || self.homing().is_some_and(|followed| followed != actor)
            || flying.struck.contains(&actor)
            || flying.ignored.contains(&actor)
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
