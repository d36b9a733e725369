//! The host: what the runtime cannot know, which is where things are.

use std::collections::BTreeMap;

use bevy::prelude::*;
use gasworks_bevy::runtime::{
    self, ActorId, EventKind, Host, HostTaskCall, ProjectileHandle, ProjectileInfo, Shape, TargetQuery,
    Targets, TaskHandle, View,
};
use gasworks_bevy::{ActorMessage, Gasworks};

use crate::fighters::{Fighter, RADIUS};

/// In pixels. The content's lengths are in meters.
pub const METER: f32 = 44.0;
const FLOOR: Rect = Rect { min: Vec2::new(-616.0, -240.0), max: Vec2::new(616.0, 310.0) };

#[derive(Default)]
pub struct Field {
    /// Ordered, so that targets always come in the same order.
    places: BTreeMap<ActorId, Vec2>,
    launched: Vec<(Vec2, Ball)>,
    lunges: Vec<Lunge>,
}

#[derive(Component)]
pub struct Ball {
    handle: ProjectileHandle,
    velocity: Vec2,
    radius: f32,
}

#[derive(Clone, Copy)]
struct Lunge {
    task: TaskHandle,
    speed: f32,
    seconds_left: f32,
}

impl Field {
    fn aimed_at(&self, aim: &Targets) -> Option<Vec2> {
        let point = aim.point().map(|[x, y, _]| Vec2::new(x as f32, y as f32) * METER);
        point.or_else(|| self.places.get(aim.actors().first()?).copied())
    }
}

impl Host for Field {
    fn find_targets(&mut self, _: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        let (owner, aim) = (*self.places.get(&query.owner)?, self.aimed_at(query.aim));
        let (range, radius) = (query.range as f32 * METER, query.radius as f32 * METER);
        let around = |middle: Vec2| -> Targets {
            self.places.iter().filter(|(_, at)| at.distance(middle) <= radius).map(|(id, _)| *id).collect()
        };
        match query.shape {
            Shape::Actor if owner.distance(aim?) > range => Some(Targets::default()),
            Shape::Radius => Some(around(owner)),
            Shape::Point => {
                let spot = owner.move_towards(aim?, range);
                Some(around(spot).with_point((spot / METER).extend(0.0).as_dvec3().to_array()))
            }
            // Whatever is aimed at. The mage has no cones or lines.
            _ => None,
        }
    }

    fn launch(&mut self, _: &View, projectile: &ProjectileInfo<'_>) {
        let handle = projectile.handle();
        let Some(&from) = self.places.get(&handle.actor()) else { return };
        let way = self.aimed_at(projectile.aim()).and_then(|to| (to - from).try_normalize());
        let velocity = way.unwrap_or(Vec2::X) * projectile.speed() as f32 * METER;
        self.launched.push((from, Ball { handle, velocity, radius: projectile.radius() as f32 * METER }));
    }

    fn start_task(&mut self, _: &View, call: &HostTaskCall<'_>, _: &mut runtime::Commands) -> bool {
        let ("Lunge", Some(meters), Some(seconds)) =
            (call.name(), call.input("meters"), call.input("seconds"))
        else {
            return false;
        };
        let seconds_left = (seconds.number() as f32).max(0.001);
        let speed = meters.number() as f32 * METER / seconds_left;
        self.lunges.push(Lunge { task: call.task(), speed, seconds_left });
        true
    }

    fn stop_task(&mut self, _: &View, task: TaskHandle) {
        self.lunges.retain(|lunge| lunge.task != task);
    }
}

pub fn spawn(mut commands: Commands) {
    let floor = Sprite::from_color(Color::srgb_u8(37, 42, 53), FLOOR.size());
    commands.spawn((floor, Transform::from_translation(FLOOR.center().extend(-10.0))));
}

/// Says whether it got there without meeting a wall.
pub fn step(body: &mut Transform, by: Vec2) -> bool {
    let (wanted, room) = (body.translation.xy() + by, FLOOR.inflate(-RADIUS));
    body.translation = wanted.clamp(room.min, room.max).extend(body.translation.z);
    room.contains(wanted)
}

/// A hook runs inside a call, where it cannot query the ECS, so it gets the places beforehand.
pub fn note_places(mut gasworks: Gasworks, bodies: Query<(Entity, &Transform), With<Fighter>>) {
    let places = bodies.iter().filter_map(|(own, at)| Some((gasworks.actor(own).ok()?, at.translation.xy())));
    let places = places.collect();
    if let Some(field) = gasworks.host_mut::<Field>() {
        field.places = places;
    }
}

pub fn lunge(mut gasworks: Gasworks, time: Res<Time>, mut bodies: Query<(&mut Transform, &Fighter)>) {
    let lunges = gasworks.host_mut::<Field>().map(|field| std::mem::take(&mut field.lunges));
    for mut lunge in lunges.into_iter().flatten() {
        let body = gasworks.entity(lunge.task.actor()).and_then(|entity| bodies.get_mut(entity).ok());
        let Some((mut body, fighter)) = body else { continue };
        let seconds = time.delta_secs().min(lunge.seconds_left);
        lunge.seconds_left -= seconds;
        let is_free = step(&mut body, fighter.facing * lunge.speed * seconds);
        if !is_free || lunge.seconds_left <= 0.0 {
            let exit = if is_free { "arrived" } else { "blocked" };
            let _ = gasworks.drive().map(|mut game| game.finish_task(lunge.task, exit, &[]));
        } else if let Some(field) = gasworks.host_mut::<Field>() {
            field.lunges.push(lunge);
        }
    }
}

pub fn fly(
    mut gasworks: Gasworks,
    time: Res<Time>,
    mut balls: Query<(&mut Transform, &Ball)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    let Some(field) = gasworks.host_mut::<Field>() else { return };
    for (from, ball) in field.launched.drain(..) {
        let mesh = Mesh2d(meshes.add(Circle::new(ball.radius * 0.6)));
        let material = MeshMaterial2d(materials.add(Color::srgb_u8(255, 140, 40)));
        commands.spawn((ball, mesh, material, Transform::from_translation(from.extend(5.0))));
    }
    let mut touches = Vec::new();
    for (mut at, ball) in &mut balls {
        // The whole stretch, so that a long frame cannot carry it through someone.
        let from = at.translation.xy();
        let stretch = Segment2d::new(from, from + ball.velocity * time.delta_secs());
        at.translation = stretch.point2().extend(at.translation.z);
        let is_touched = |place: Vec2| stretch.closest_point(place).distance(place) <= ball.radius + RADIUS;
        let touched = field.places.iter().filter(|(_, place)| is_touched(**place));
        touches.extend(touched.map(|(actor, _)| (ball.handle, *actor)));
    }
    for (ball, actor) in touches {
        // The runtime decides whether it is a hit. An error means that an earlier hit used the ball up.
        let _ = gasworks.drive().map(|mut game| game.projectile_hit(ball, actor, None));
    }
}

pub fn land(
    mut messages: MessageReader<ActorMessage>,
    balls: Query<(Entity, &Ball)>,
    mut commands: Commands,
) {
    for message in messages.read() {
        if let EventKind::ProjectileEnded { projectile, .. } = message.event.kind
            && let Some((entity, _)) = balls.iter().find(|(_, ball)| ball.handle == projectile)
        {
            commands.entity(entity).despawn();
        }
    }
}
