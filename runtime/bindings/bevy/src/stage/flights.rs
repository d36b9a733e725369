//! Projectiles in the air, and their entities.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::DVec3;
use bevy_transform::components::Transform;
use gasworks_runtime::{ActorId, Hit, Micros, ProjectileHandle, ProjectileInfo, View};

use super::bodies::Move;
use super::sight::{EDGE, Sight, can_be_found};
use super::{Duty, Pose, Space};
use crate::actor_world::Shared;

/// The clock stops this often to look for hits, so that a long frame changes no result. The preview steers as often.
const LONGEST_STRETCH: Micros = Micros::new(10_000);
/// So that those which launch each other as they end let time pass.
const SHORTEST_FLIGHT: Micros = Micros::new(1000);

/// A projectile that the plugin flies. Its entity comes with a `Transform`, and goes when the projectile ends.
///
/// Despawn the entity to end the projectile, as at a wall. After a restore, spawn this with a `Transform` to fly a saved
/// one on from there.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(immutable, on_insert = resume, on_discard = end)]
pub struct Projectile(pub ProjectileHandle);

/// Something to tell the world.
pub(super) enum Report {
    Touched(ProjectileHandle, ActorId, Hit),
    Arrived(ProjectileHandle),
}

struct Flight {
    handle: ProjectileHandle,
    entity: Option<Entity>,
    position: DVec3,
    /// When it was there.
    since: Micros,
    heading: DVec3,
    speed: f64,
    /// Where and when it ends by itself.
    goal: Option<(DVec3, Micros)>,
    launched: Micros,
    touched: Vec<ActorId>,
}

impl Flight {
    fn new(world: &View, info: &ProjectileInfo<'_>, position: DVec3, space: Space) -> Self {
        let mut flight = Self {
            handle: info.handle(),
            entity: None,
            position,
            since: world.now(),
            heading: space.flatten(info.direction()).normalize_or(DVec3::X),
            speed: info.speed(),
            goal: None,
            launched: world.now(),
            touched: vec![world.carrier(info.start())],
        };
        if let Some(length) = info.stops_after().filter(|_| info.homing().is_none()) {
            let origin = info.origin().map_or(position, |origin| space.flatten(origin));
            flight.stop_at(origin + flight.heading * length);
        }
        flight
    }

    fn stop_at(&mut self, goal: DVec3) {
        let arrival = self.since + Micros::from_seconds(self.position.distance(goal) / self.speed);
        self.goal = Some((goal, arrival.max(self.launched + SHORTEST_FLIGHT)));
    }

    fn position(&self, now: Micros) -> DVec3 {
        let flown = self.speed * (now - self.since).seconds();
        match self.goal {
            Some((goal, arrival)) if now >= arrival || flown >= self.position.distance(goal) => goal,
            _ => self.position + self.heading * flown,
        }
    }

    /// How far along the next `length` of its way it first comes within reach of a point.
    fn contact(&self, point: DVec3, reach: f64, length: f64) -> Option<f64> {
        let offset = point - self.position;
        let ahead = offset.dot(self.heading);
        let half_chord = (reach * reach - self.heading.cross(offset).length_squared()).sqrt();
        // A miss is NaN, which fails both.
        (ahead + half_chord >= 0.0 && ahead - half_chord <= length).then(|| (ahead - half_chord).max(0.0))
    }

    /// If it cannot hit its aim, it flies to where that is, and ends.
    fn steer(&mut self, aim: ActorId, sight: &mut Sight<'_>) {
        let Some(goal) = sight.position(aim) else { return };
        self.heading = (goal - self.position).normalize_or(self.heading);
        self.goal = None;
        if !can_be_found(sight.world, aim) || self.touched.contains(&aim) {
            self.stop_at(goal);
        }
    }
}

#[derive(Default)]
pub(crate) struct Flights {
    /// In the order of launching.
    flying: Vec<Flight>,
    /// The entities of those that have ended.
    spent: Vec<Entity>,
}

impl Flights {
    pub(super) fn clear(&mut self) {
        self.spent.extend(self.flying.drain(..).filter_map(|flight| flight.entity));
    }

    pub(super) fn launch(&mut self, world: &View, info: &ProjectileInfo<'_>, space: Space) {
        // On a client, one that was taken back can come again with the same handle.
        let earlier = self.flying.extract_if(.., |flight| flight.handle == info.handle());
        self.spent.extend(earlier.filter_map(|flight| flight.entity));
        self.flying
            .extend(info.origin().map(|origin| Flight::new(world, info, space.flatten(origin), space)));
    }

    pub(super) fn position(&self, world: &View, handle: ProjectileHandle) -> Option<DVec3> {
        Some(self.flying.iter().find(|flight| flight.handle == handle)?.position(world.now()))
    }

    /// Always later than now. It is just before a lifetime's end too, after which a hit would come too late.
    pub(super) fn next_stop(&self, world: &View) -> Micros {
        let ends = self.flying.iter().filter_map(|flight| world.projectile(flight.handle).ok());
        let arrivals = self.flying.iter().filter_map(|flight| Some(flight.goal?.1));
        let stops = ends.map(|info| info.ends() - Micros::new(1)).chain(arrivals);
        stops.filter(|stop| *stop > world.now()).fold(world.now() + LONGEST_STRETCH, Micros::min)
    }

    fn drop_ended(&mut self, world: &View) {
        let ended = self.flying.extract_if(.., |flight| world.projectile(flight.handle).is_err());
        self.spent.extend(ended.filter_map(|flight| flight.entity));
    }

    /// Brings each to the present, and gives what they met on the way, the earliest first.
    pub(super) fn fly(&mut self, mut sight: Sight<'_>) -> Vec<Report> {
        let (world, now) = (sight.world, sight.world.now());
        self.drop_ended(world);
        if self.flying.is_empty() {
            return Vec::new();
        }
        let everyone: Vec<_> = sight.everyone().collect();
        let (mut touches, mut arrivals) = (Vec::new(), Vec::new());
        for flight in &mut self.flying {
            let Ok(info) = world.projectile(flight.handle) else { continue };
            let to = flight.position(now);
            let (reach, length) = (
                info.radius().max(0.0) + sight.bodies.space.body_radius + EDGE,
                flight.position.distance(to),
            );
            for (actor, point) in &everyone {
                let Some(along) = flight.contact(*point, reach, length) else { continue };
                if !info.passes_through(*actor) && !flight.touched.contains(actor) {
                    flight.touched.push(*actor);
                    let at = flight.since + Micros::from_seconds(along / flight.speed);
                    let hit = Hit::new(
                        (flight.position + flight.heading * along).into(),
                        (-flight.heading).into(),
                        0,
                    );
                    touches.push((at, Report::Touched(flight.handle, *actor, hit)));
                }
            }
            (flight.position, flight.since) = (to, now);
            if flight.goal.is_some_and(|(_, arrival)| now >= arrival) {
                arrivals.push(Report::Arrived(flight.handle));
            } else if let Some(aim) = info.homing().filter(|_| now > flight.launched) {
                flight.steer(aim, &mut sight);
            }
        }
        touches.sort_by_key(|(at, _)| *at);
        touches.into_iter().map(|(_, touch)| touch).chain(arrivals).collect()
    }

    pub(super) fn moves(&self, world: &View, space: Space) -> impl Iterator<Item = (Entity, Move)> {
        self.flying.iter().filter_map(move |flight| {
            let translation = Some(space.translation(flight.position(world.now()).into()));
            Some((flight.entity?, Move { translation, facing: Some(flight.heading.as_vec3()) }))
        })
    }

    /// Gives entities to the new, and takes them from the ended.
    pub fn publish(&mut self, world: &View, space: Space, commands: &mut Commands) {
        self.drop_ended(world);
        self.spent.drain(..).for_each(|entity| commands.entity(entity).try_despawn());
        for flight in self.flying.iter_mut().filter(|flight| flight.entity.is_none()) {
            let transform =
                Transform::from_translation(space.translation(flight.position(world.now()).into()))
                    .with_rotation(space.rotation(flight.heading));
            flight.entity = Some(commands.spawn((Projectile(flight.handle), transform)).id());
        }
    }
}

fn resume(mut ecs: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    let (Some(&Projectile(handle)), Some(pose)) = (ecs.get(entity), Pose::of(&ecs, entity)) else { return };
    let mut shared = ecs.resource_mut::<Shared>();
    let (Some(world), Some(stage), _) = shared.0.parts() else { return };
    let (flights, space) = (&mut stage.flights, stage.bodies.space);
    if !space.does(Duty::Projectiles) || flights.position(world, handle).is_some() {
        return;
    }
    flights.spent.retain(|other| *other != entity);
    match world.projectile(handle) {
        Ok(info) => {
            let flight = Flight::new(world, &info, space.position(pose.translation), space);
            flights.flying.push(Flight { entity: Some(entity), ..flight });
        }
        Err(_) => flights.spent.push(entity),
    }
}

fn end(mut ecs: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    let Some(mut shared) = ecs.get_resource_mut::<Shared>() else { return };
    let is_own = |flight: &Flight| flight.entity == Some(entity);
    let mut flying = shared.0.hosts.stage.iter().flat_map(|stage| &stage.flights.flying);
    let Some(handle) = flying.find(|flight| is_own(flight)).map(|flight| flight.handle) else { return };
    // First, since its `on_end` asks where it is.
    let _not_on_a_client = shared.0.drive().map(|mut game| game.end_projectile(handle));
    if let Some(stage) = &mut shared.0.hosts.stage {
        stage.flights.flying.retain(|flight| !is_own(flight));
    }
}
