//! Enemies, who go for a hero that comes near, and are replaced when they die.

use bevy::prelude::*;
use gasworks_bevy::{Actor, Error, Gasworks};

use crate::field::METER;
use crate::fighters::{self, DEAD, Fighter, fighter};
use crate::hero::Hero;

const SIGHT: f32 = 7.0 * METER;
const REACH: f32 = 2.4 * METER;
const ELBOW_ROOM: f32 = 2.4 * METER;
/// The share of its `Speed` that an enemy walks at.
const PACE: f32 = 0.3;

#[derive(Component)]
pub struct Enemy {
    is_hostile: bool,
    swing: Timer,
    respawn: Timer,
}

pub fn spawn(mut commands: Commands) {
    for (template, home, colour, is_hostile) in [
        ("Dummy", Vec2::new(40.0, 30.0), Color::srgb_u8(201, 173, 120), false),
        ("Knight", Vec2::new(190.0, 170.0), Color::srgb_u8(226, 102, 102), true),
        ("Troll", Vec2::new(340.0, -100.0), Color::srgb_u8(167, 122, 214), true),
    ] {
        let [swing, respawn] = [1.5, 3.0].map(|seconds| Timer::from_seconds(seconds, TimerMode::Repeating));
        commands.spawn((Enemy { is_hostile, swing, respawn }, fighter(template, home, colour)));
    }
}

pub fn hunt(
    mut gasworks: Gasworks,
    time: Res<Time>,
    hero: Single<(Entity, &Transform), With<Hero>>,
    mut enemies: Query<(Entity, &Actor, &Fighter, &mut Enemy, &mut Transform), Without<Hero>>,
    mut commands: Commands,
) {
    let (hero, hero_at) = (hero.0, hero.1.translation.xy());
    for (entity, actor, fighter, mut enemy, mut body) in &mut enemies {
        if gasworks.has_tag(entity, &DEAD) == Ok(true) && enemy.respawn.tick(time.delta()).just_finished() {
            // Inserting the component again replaces the actor with a fresh one.
            commands.entity(entity).insert(actor.clone());
            body.translation = fighter.home.extend(0.0);
        }
        let (at, speed) = (body.translation.xy(), fighters::speed(&gasworks, entity) * PACE);
        let sees_prey = at.distance(hero_at) < SIGHT && gasworks.has_tag(hero, &DEAD) == Ok(false);
        let goal = if enemy.is_hostile && sees_prey { hero_at } else { fighter.home };
        if goal != hero_at || at.distance(goal) > REACH {
            body.translation += (goal - at).clamp_length_max(speed * time.delta_secs()).extend(0.0);
        } else if speed > 0.0
            && enemy.swing.tick(time.delta()).just_finished()
            && let Err(error) = strike(&mut gasworks, entity, hero)
        {
            warn!("{error}");
        }
    }
}

/// Keeps enemies apart, so that their bars and captions can be read.
pub fn spread(mut enemies: Query<&mut Transform, With<Enemy>>) {
    let mut pairs = enemies.iter_combinations_mut();
    while let Some([mut one, mut other]) = pairs.fetch_next() {
        let gap = (one.translation - other.translation).xy();
        let push = gap.normalize_or(Vec2::X) * (ELBOW_ROOM - gap.length()).max(0.0) / 2.0;
        one.translation += push.extend(0.0);
        other.translation -= push.extend(0.0);
    }
}

fn strike(gasworks: &mut Gasworks, enemy: Entity, hero: Entity) -> Result<(), Error> {
    let weapon_damage = gasworks.library()?.id("Data.Damage")?;
    let spec = gasworks.spec("Strike", enemy)?.with_caller(weapon_damage, 5.0);
    gasworks.apply_spec(&spec, hero).map(drop)
}
