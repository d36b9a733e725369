//! The host: what the runtime cannot know, which is where things are.

use std::collections::BTreeMap;

use bevy::prelude::*;
use gasworks_bevy::runtime::{
    ActorId, EventKind, Host, Motion, Placement, ProjectileHandle, ProjectileInfo, Shape, TargetQuery,
    Targets, View,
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
    facings: BTreeMap<ActorId, Vec2>,
    motions: BTreeMap<ActorId, Motion>,
    launched: Vec<(Vec2, Ball)>,
}

#[derive(Component)]
pub struct Ball {
    handle: ProjectileHandle,
    velocity: Vec2,
    radius: f32,
}

fn in_meters(pixels: Vec2) -> [f64; 3] {
    (pixels / METER).extend(0.0).as_dvec3().to_array()
}

fn in_pixels([x, y, _]: [f64; 3]) -> Vec2 {
    Vec2::new(x as f32, y as f32) * METER
}

impl Field {
    fn aimed_at(&self, aim: &Targets) -> Option<Vec2> {
        aim.point().map(in_pixels).or_else(|| self.places.get(aim.actors().first()?).copied())
    }
}

impl Host for Field {
    fn place(&mut self, _: &View, actor: ActorId) -> Option<Placement> {
        Some(Placement::new(in_meters(*self.places.get(&actor)?), in_meters(*self.facings.get(&actor)?)))
    }

    fn set_motion(&mut self, _: &View, actor: ActorId, motion: Option<&Motion>) {
        match motion {
            Some(motion) => self.motions.insert(actor, *motion),
            None => self.motions.remove(&actor),
        };
    }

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
                Some(around(spot).with_point(in_meters(spot)))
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
pub fn note_places(mut gasworks: Gasworks, bodies: Query<(Entity, &Transform, &Fighter)>) {
    let (mut places, mut facings) = (BTreeMap::new(), BTreeMap::new());
    for (entity, body, fighter) in &bodies {
        if let Ok(actor) = gasworks.actor(entity) {
            places.insert(actor, body.translation.xy());
            facings.insert(actor, fighter.facing);
        }
    }
    if let Some(field) = gasworks.host_mut::<Field>() {
        (field.places, field.facings) = (places, facings);
    }
}

/// Moves those who dash or are pushed. The hero turns only by walking, so a dash goes that way and not at an enemy.
pub fn carry(mut gasworks: Gasworks, time: Res<Time>, mut bodies: Query<&mut Transform, With<Fighter>>) {
    let motions = gasworks.host::<Field>().map(|field| field.motions.clone());
    for (actor, motion) in motions.into_iter().flatten() {
        let body = gasworks.entity(actor).and_then(|entity| bodies.get_mut(entity).ok());
        let Some(mut body) = body else { continue };
        let from = body.translation.xy();
        let to = in_pixels(motion.moved(in_meters(from), time.delta_secs_f64()));
        if !step(&mut body, to - from) {
            let _ = gasworks.drive().map(|mut game| game.block_motion(actor));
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
