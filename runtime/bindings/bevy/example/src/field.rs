//! The floor, its walls, and the look of what flies over it.

use bevy::prelude::*;
use gasworks_bevy::{Duty, Gasworks, Projectile, Space};

use crate::fighters::{Fighter, RADIUS};

/// In pixels. The content's lengths are in meters.
pub const METER: f32 = 44.0;
/// The hero turns only by walking, so a dash goes that way and not at an enemy.
pub const SPACE: Space = Space::new_2d(METER).without(Duty::Turns);
const FLOOR: Rect = Rect { min: Vec2::new(-616.0, -240.0), max: Vec2::new(616.0, 310.0) };

pub fn spawn(mut commands: Commands) {
    let floor = Sprite::from_color(Color::srgb_u8(37, 42, 53), FLOOR.size());
    commands.spawn((floor, Transform::from_translation(FLOOR.center().extend(-10.0))));
}

/// A wall stops a walk, and ends a dash or a push.
pub fn keep_inside(mut gasworks: Gasworks, mut bodies: Query<(Entity, &mut Transform), With<Fighter>>) {
    let room = FLOOR.inflate(-RADIUS);
    for (entity, mut body) in bodies.iter_mut().filter(|(_, body)| !room.contains(body.translation.xy())) {
        body.translation = body.translation.xy().clamp(room.min, room.max).extend(body.translation.z);
        if let Ok(actor) = gasworks.actor(entity) {
            let _ = gasworks.drive().map(|mut game| game.block_motion(actor));
        }
    }
}

pub fn dress_projectile(
    added: On<Add, Projectile>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    let mesh = Mesh2d(meshes.add(Circle::new(0.3 * METER)));
    let material = MeshMaterial2d(materials.add(Color::srgb_u8(255, 140, 40)));
    let ball = (mesh, material, Transform::from_xyz(0.0, 0.0, 5.0));
    commands.entity(added.entity).insert((Visibility::default(), children![ball]));
}
