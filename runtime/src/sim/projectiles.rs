//! Projectiles. The world keeps what they carry; the host flies them, and says what they hit.

use smallvec::SmallVec;

use super::Engine;
use crate::base::geometry::{self, ALONG_X, ALONG_Z, Point};
use crate::eval::{Evaluator, Frame, Scope, Tested};
use crate::host::places;
use crate::library::{FlightRules, NodeOp};
use crate::state::{Course, KeptFilter, Projectile, Slot};
use crate::write::{Due, Phase, WorldMut, abilities};
use crate::{
    ActorId, Error, EventId, EventKind, Hit, Interest, Limit, Micros, Placement, ProjectileHandle,
    ProjectileInfo, Spec, Targets, Warning,
};

/// For one actor. Past this, the oldest goes.
pub(crate) const MAX_PROJECTILES: usize = 4096;
/// Of one with an `on_end`, so that those which launch each other let time pass.
const SHORTEST_FLIGHT: Micros = Micros::new(1000);

/// A `Launch` step or a `LaunchProjectile` node, with its operands evaluated. The fields are as in a [`Projectile`].
pub(super) struct Launch {
    pub slot: Slot,
    pub node: Option<u32>,
    pub locals: SmallVec<[f64; 2]>,
    pub filter: Option<Box<KeptFilter>>,
    pub spec: Spec,
    /// An actor or a point. `None` if a node leaves it to the owner.
    pub start: Option<Targets>,
    pub aim: Targets,
    pub numbers: Numbers,
    pub rules: FlightRules,
    pub is_shotgun: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Numbers {
    pub speed: f64,
    pub radius: f64,
    pub lifetime: f64,
    pub hits: f64,
    pub count: f64,
    pub spread: f64,
}

/// Where the one at `index` in a fan goes. The fan turns around `up`, and `middle` is towards the aim.
#[doc(hidden)]
pub fn fan_direction(middle: Point, up: Point, index: u32, count: u32, spread: f64) -> Point {
    let degrees = match (f64::from(index), f64::from(count)) {
        (index, count) if spread.abs() >= 360.0 => index * 360.0 / count,
        (_, 1.0) => 0.0,
        (index, count) => spread * (index / (count - 1.0) - 0.5),
    };
    geometry::turned(middle, up, degrees)
}

/// That of the middle of the fan, and what the fan turns around.
fn course(world: &mut WorldMut<'_>, owner: ActorId, launch: &Launch) -> (Course, Point) {
    let start = launch.start.as_ref();
    let placement = Placement::of(start.and_then(Targets::first).unwrap_or(owner), world.view, world.host);
    let origin = match start {
        Some(start) if start.first().is_none() => start.point(),
        _ => placement.map(|own| own.position),
    };
    let way = origin.and_then(|origin| {
        let aimed = match launch.aim.first().filter(|_| launch.rules.is_homing) {
            Some(followed) => Placement::of(followed, world.view, world.host)?.position,
            None => places::point_of(&launch.aim, world.view, world.host)?,
        };
        Some(geometry::way(origin, aimed).unwrap_or((ALONG_X, 0.0)))
    });
    let course = Course {
        origin,
        direction: way.map_or(ALONG_X, |(way, _)| way),
        distance: way.map(|(_, distance)| distance),
    };
    (course, placement.map_or(ALONG_Z, |own| own.up))
}

impl Engine<'_> {
    /// The owner may have been despawned. With a start that is empty, nothing flies.
    pub(super) fn launch_all(&mut self, owner: ActorId, launch: Launch, cause: Option<EventId>) {
        let count = (launch.numbers.count as u32).min(MAX_PROJECTILES as u32);
        if count == 0 || launch.start.as_ref().is_some_and(Targets::is_empty) {
            return;
        }
        let (course, up) = course(&mut self.world, owner, &launch);
        let Launch { slot, node, locals, filter, spec, start, aim, numbers, rules, is_shotgun } = launch;
        let since = self.world.view.now();
        let shortest = if rules.on_end.is_some() { SHORTEST_FLIGHT } else { Micros::new(1) };
        let start =
            start.map(|start| start.first().map_or(ActorId::NOBODY, |actor| self.world.view.carrier(actor)));
        let Some(state) = self.world.view.last_known_mut(owner) else { return };
        let first = state.abilities.counter + 1;
        let mut flying = Projectile {
            serial: 0,
            slot,
            node,
            locals,
            filter,
            since,
            ends: since + Micros::from_seconds(numbers.lifetime).max(shortest),
            cause: EventId::default(),
            spec,
            aim,
            speed: numbers.speed,
            radius: numbers.radius,
            max_hits: (numbers.hits as u32).max(1),
            struck: SmallVec::new(),
            rules,
            course,
            start,
            ignored: Vec::new(),
            volley: if is_shotgun || count == 1 { 0..0 } else { first..first + u64::from(count) },
        };
        let direction = |index: u32| fan_direction(course.direction, up, index, count, numbers.spread);
        for index in 0..count - 1 {
            if !self.spend(owner, cause) {
                // The rest of its serials will go to others.
                return self.close_volley(owner, first, first + u64::from(index));
            }
            flying.course.direction = direction(index);
            self.set_off(owner, flying.clone(), cause);
        }
        flying.course.direction = direction(count - 1);
        self.set_off(owner, flying, cause);
    }

    #[cold]
    fn close_volley(&mut self, owner: ActorId, first: u64, end: u64) {
        let Some(state) = self.world.view.last_known_mut(owner) else { return };
        for serial in first..end {
            if let Some(flying) = state.abilities.projectiles.get_mut(serial) {
                flying.volley.end = flying.volley.end.min(end);
            }
        }
    }

    fn set_off(&mut self, owner: ActorId, mut flying: Projectile, cause: Option<EventId>) {
        let world = &mut self.world;
        let ability = flying.slot.ability;
        let Some(own) = world.view.last_known_mut(owner).map(|state| &mut *state.abilities) else { return };
        flying.serial = own.next_serial();
        if own.projectiles.len() >= MAX_PROJECTILES {
            let oldest = ProjectileHandle { actor: owner, serial: own.projectiles[0].serial };
            let effect =
                if flying.node.is_some() { self.library.effect_for(ability) } else { flying.spec.effect };
            world.warn(owner, cause, Warning::PastLimit { effect, limit: Limit::Projectiles });
            abilities::remove_projectile(world, oldest, cause);
        }
        let projectile = ProjectileHandle { actor: owner, serial: flying.serial };
        flying.cause =
            world.emit(Interest::ABILITIES, owner, cause, || EventKind::Launched { projectile, ability });
        let due = Due::new(Phase::Projectile, flying.since, flying.ends, owner, flying.serial);
        let Some(state) = world.view.last_known_mut(owner) else { return };
        state.abilities.projectiles.push(flying);
        world.schedule.push(due, &world.view.actors);
        if let Some(flying) = world.view.in_flight(projectile)
            && !world.view.is_replaying()
        {
            world.host.launch(world.view, &ProjectileInfo { owner, flying });
        }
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
        if (ProjectileInfo { owner, flying }).refuses(target)
            || !self.world.view.is_targetable(target)
            || !self.world.evaluate(owner, launched, |evaluator| passes_filter(evaluator, projectile, target))
        {
            return Ok(false);
        }
        let all = &mut self.world.view.last_known_mut(owner).ok_or(Error::NotNow)?.abilities.projectiles;
        let flying = all.get_mut(projectile.serial).ok_or(Error::NotNow)?;
        let mut spec = flying.spec.clone();
        if spec.extras.heritage.hit_index as usize != flying.struck.len() {
            spec.extras.heritage.hit_index = flying.struck.len() as u32;
        }
        flying.struck.push(target);
        let is_spent = flying.struck.len() >= flying.max_hits as usize
            || ProjectileInfo { owner, flying }.homing().is_some();
        for serial in flying.volley.clone().filter(|serial| *serial != projectile.serial) {
            self.world.memory.fuel += 1;
            if let Some(other) = all.get_mut(serial) {
                other.ignored.push(target);
            }
        }
        let cause = Some(
            self.world
                .emit(Interest::ABILITIES, owner, launched, || EventKind::Struck { projectile, target }),
        );
        let mut last = None;
        if is_spent {
            last = last_effect(&mut self.world, projectile, hit.map(|hit| hit.point), Some(target));
            abilities::remove_projectile(&mut self.world, projectile, cause);
        }
        if let Some(hit) = hit {
            spec.context = std::mem::take(&mut spec.context).with_hit(hit);
        }
        if self.world.view.if_known(spec.source).is_some() {
            spec.is_response = false;
            let _refusal_is_an_event = self.apply(spec, target, cause);
        }
        self.apply_last_effect(last, cause);
        Ok(true)
    }

    /// Its time has run out, or the game has ended it.
    pub fn end_projectile(&mut self, projectile: ProjectileHandle) {
        let last = last_effect(&mut self.world, projectile, None, None);
        let cause = abilities::remove_projectile(&mut self.world, projectile, None);
        self.apply_last_effect(last, cause);
    }

    #[inline]
    fn apply_last_effect(&mut self, last: Option<Spec>, cause: Option<EventId>) {
        if let Some(spec) = last.filter(|spec| self.world.view.may_change(spec.source)) {
            let source = spec.source;
            let _refusal_is_an_event = self.apply(spec, source, cause);
        }
    }
}

/// The `on_end` effect of a projectile that is about to end, perhaps at a `point` or on a `target`.
#[inline]
fn last_effect(
    world: &mut WorldMut<'_>,
    projectile: ProjectileHandle,
    point: Option<Point>,
    target: Option<ActorId>,
) -> Option<Spec> {
    let flying = world.view.in_flight(projectile)?;
    let effect = flying.rules.on_end?;
    // A client does not fly it, and so cannot tell where it ends.
    if world.view.is_client() {
        return None;
    }
    let carried = flying.spec.clone();
    let aimed_at = flying.aim.first();
    let Course { origin, direction, distance } = flying.course;
    let flown = flying.speed.max(0.0) * (world.view.now() - flying.since).seconds();
    let flown = distance.filter(|_| flying.rules.stops_at_aim).map_or(flown, |distance| flown.min(distance));
    let end = point
        .or_else(|| world.host.projectile_place(world.view, projectile))
        .or_else(|| Some(Placement::of(target?, world.view, world.host)?.position))
        .or(origin.map(|origin| geometry::along(origin, direction, flown)));
    let mut spec = world
        .make_spec(effect, carried.source)
        .with_level(carried.level)
        .with_context(carried.context.without_fields());
    spec.extras.callers.clone_from(&carried.extras.callers);
    spec.extras.heritage.cast = carried.extras.heritage.cast;
    spec.extras.heritage.set_aim(end.filter(|end| geometry::is_finite(*end)), target.or(aimed_at));
    Some(spec)
}

fn passes_filter(evaluator: &mut Evaluator<'_>, projectile: ProjectileHandle, target: ActorId) -> bool {
    let view = evaluator.view;
    let owner = projectile.actor;
    let Some(flying) = view.in_flight(projectile) else { return false };
    if !evaluator.is_on_side(flying.rules.side, owner, target) {
        return false;
    }
    let node = flying
        .node
        .and_then(|node| view.library().ability(flying.slot.ability)?.graph.nodes.get(node as usize));
    let (query, spec, frame) = match (flying.filter.as_deref(), node.map(|node| &node.op)) {
        (Some(&KeptFilter { ref filter, ref spec, target: holder, outer, stacks, duration, elapsed }), _) => {
            (
                Some(&filter.query),
                spec,
                Frame { other: Some(target), outer, stacks, duration, elapsed, ..Frame::new(owner, holder) },
            )
        }
        (_, Some(NodeOp::LaunchProjectile(launch))) => {
            (launch.filter.as_ref(), &flying.spec, Frame::of_ability(owner, Some(target), flying.slot.item))
        }
        _ => return true,
    };
    let frame = Frame { locals: evaluator.memory.locals.len(), ..frame };
    evaluator.memory.locals.extend_from_slice(&flying.locals);
    let passes = evaluator.passes(query, Tested::Actor(target), &Scope::new(spec, &frame));
    evaluator.memory.locals.truncate(frame.locals);
    passes
}
