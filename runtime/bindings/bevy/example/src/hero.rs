//! The player's keys. Every spell is aimed at the nearest enemy.

use bevy::prelude::*;
use gasworks_bevy::runtime::{Payload, Targets, Waiting};
use gasworks_bevy::{ActorWorld, Facing, Gasworks, GasworksView, LibraryLoaded};

use crate::enemies::Enemy;
use crate::field::METER;
use crate::fighters::{self, DEAD, fighter};

/// Each key, its label, and the input that it presses. The content says which ability has that input.
pub const KEYS: [(KeyCode, &str, &str); 5] = [
    (KeyCode::Digit1, "1", "Input.Skill1"),
    (KeyCode::Digit2, "2", "Input.Skill2"),
    (KeyCode::Digit3, "3", "Input.Skill3"),
    (KeyCode::Space, "Space", "Input.Dash"),
    (KeyCode::ShiftLeft, "Shift", "Input.Sprint"),
];

#[derive(Component)]
pub struct Hero;

#[derive(Component)]
pub struct Reticle;

pub fn spawn(
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    commands.spawn((Hero, fighter("Mage", Vec2::new(-260.0, 30.0), Color::srgb_u8(96, 165, 250))));
    let ring = Mesh2d(meshes.add(Annulus::new(0.98, 1.0).mesh().resolution(64)));
    let material = MeshMaterial2d(materials.add(Color::srgb_u8(255, 140, 40)));
    commands.spawn((Reticle, ring, material, Visibility::Hidden));
}

pub fn walk(
    gasworks: GasworksView,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    hero: Single<(Entity, &mut Transform, &mut Facing), With<Hero>>,
) {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};

    let (entity, mut body, mut facing) = hero.into_inner();
    let axis = |less, more| f32::from(keys.any_pressed(more)) - f32::from(keys.any_pressed(less));
    let way =
        Vec2::new(axis([KeyA, ArrowLeft], [KeyD, ArrowRight]), axis([KeyS, ArrowDown], [KeyW, ArrowUp]));
    if let Some(way) = way.try_normalize() {
        facing.0 = way.extend(0.0);
        body.translation += facing.0 * fighters::speed(&gasworks, entity) * time.delta_secs();
    }
}

type Enemies<'w, 's> = Query<'w, 's, (Entity, &'static Transform), With<Enemy>>;

fn nearest(actors: &ActorWorld, enemies: &Enemies, hero: &Transform) -> Option<(Entity, Vec2)> {
    let living = enemies.iter().filter(|(enemy, _)| actors.has_tag(*enemy, &DEAD) == Ok(false));
    let places = living.map(|(enemy, body)| (enemy, body.translation.xy()));
    places.min_by_key(|(_, at)| at.distance_squared(hero.translation.xy()) as u32)
}

pub fn cast(
    mut gasworks: Gasworks,
    mut loads: MessageReader<LibraryLoaded>,
    keys: Res<ButtonInput<KeyCode>>,
    hero: Single<(Entity, &Transform), With<Hero>>,
    enemies: Enemies,
) {
    let (hero, body) = *hero;
    let report = |error| warn!("{error}");
    if loads.read().any(|load| !load.is_reload) {
        gasworks.apply("Recovery", hero, hero).map_or_else(report, drop);
    }
    let target = nearest(&gasworks, &enemies, body).and_then(|(enemy, _)| gasworks.actor(enemy).ok());
    let aim: Targets = target.into_iter().collect();
    for (key, _, input) in KEYS {
        if keys.just_pressed(key) {
            gasworks.press(hero, input, &Payload::at(aim.clone())).map_or_else(report, drop);
        }
        if keys.just_released(key) {
            gasworks.release(hero, input).unwrap_or_else(report);
        }
    }
    // Meteor waits for its player to confirm the spot.
    if keys.just_released(KeyCode::Digit2)
        && let Ok(actor) = gasworks.actor(hero)
    {
        let _ = gasworks.drive().map(|mut game| game.confirm(actor, &aim));
    }
}

/// The range and the radius, in pixels, of a spell that waits for its spot.
fn aiming(actors: &ActorWorld, hero: Entity) -> Option<(f32, f32)> {
    let running = actors.world().ok()?.abilities(actors.actor(hero).ok()?).ok()?;
    let task = running.flat_map(|own| own.tasks()).find(|task| task.waiting() == Waiting::Confirmation)?;
    task.targeting().map(|query| (query.range as f32 * METER, query.radius as f32 * METER))
}

pub fn show_reticle(
    gasworks: GasworksView,
    hero: Single<(Entity, &Transform), With<Hero>>,
    reticle: Single<Entity, With<Reticle>>,
    enemies: Enemies,
    mut commands: Commands,
) {
    let (hero, body) = *hero;
    match aiming(&gasworks, hero).zip(nearest(&gasworks, &enemies, body)) {
        Some(((range, radius), (_, target))) => {
            let spot = body.translation.xy().move_towards(target, range).extend(-1.0);
            let ring = Transform::from_translation(spot).with_scale(Vec3::splat(radius));
            commands.entity(*reticle).insert((ring, Visibility::Visible))
        }
        None => commands.entity(*reticle).insert(Visibility::Hidden),
    };
}
