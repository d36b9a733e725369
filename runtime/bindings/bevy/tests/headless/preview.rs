//! The sample's scenarios, played by the plugin alone and by the preview, side by side.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy_math::{Quat, Vec3};
use bevy_time::{Fixed, Time, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use gasworks_bevy::runtime::scenario::{Options, Playback};
use gasworks_bevy::runtime::{Micros, NoHost, Targets};
use gasworks_bevy::{Actor, GasworksPlugin, Space};

use crate::game::{Game, SAMPLE};

/// A scenario's steps, but for its expectations.
enum Step {
    Cast(&'static str, &'static str),
    CastAt(&'static str, &'static str, &'static str),
    CastOn(&'static str, &'static str, (f64, f64)),
    Move(&'static str, (f64, f64)),
}

use Step::{Cast, CastAt, CastOn, Move};

/// How the stage is laid in the game's world.
struct Layout {
    space: Space,
    translation: fn((f64, f64)) -> Vec3,
    rotation: fn(f32) -> Quat,
}

const LAYOUTS: [Layout; 2] = [
    Layout {
        space: Space::new_2d(44.0),
        translation: |(x, y)| Vec3::new(x as f32 * 44.0, y as f32 * 44.0, 0.0),
        rotation: Quat::from_rotation_z,
    },
    Layout {
        space: Space::new_3d(1.0),
        translation: |(x, y)| Vec3::new(x as f32, 0.0, -y as f32),
        rotation: |radians| Quat::from_rotation_y(radians - std::f32::consts::FRAC_PI_2),
    },
];

/// Gives everyone's health and place at the end, having compared them each quarter of a second.
fn play(scenario: &str, steps: &[(f64, Step)]) -> BTreeMap<String, (f64, (f64, f64))> {
    let mut ends = BTreeMap::new();
    for (layout, frames_in_a_quarter) in LAYOUTS.iter().flat_map(|layout| [(layout, 16), (layout, 1)]) {
        let mut preview = Playback::new(&SAMPLE, scenario, Options::default()).unwrap();
        preview.play_until(Micros::ZERO, &mut NoHost).unwrap();
        let mut game = Game::with(GasworksPlugin::default().with_space(layout.space));
        game.app
            .insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(250) / frames_in_a_quarter))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        game.call(|gasworks| gasworks.restore(&preview.world().save())).unwrap();
        let mut cast = BTreeMap::new();
        for (name, actor) in preview.actors() {
            let stage = preview.stage();
            let transform = Transform::from_translation((layout.translation)(stage.position(actor).unwrap()))
                .with_rotation((layout.rotation)(stage.facing(actor).unwrap().to_radians() as f32));
            cast.insert(
                name.to_owned(),
                (actor, game.world().spawn((Actor::existing(actor), transform)).id()),
            );
        }
        for quarter in 1..=(preview.duration().seconds() * 4.0) as u32 {
            let now = f64::from(quarter) / 4.0;
            (0..frames_in_a_quarter).for_each(|_| game.app.update());
            for (_, step) in steps.iter().filter(|(at, _)| *at == now) {
                match *step {
                    Cast(who, ability) => game.cast(cast[who].1, ability, Targets::default()),
                    CastAt(who, ability, whom) => game.cast(cast[who].1, ability, cast[whom].0),
                    CastOn(who, ability, point) => {
                        game.cast(cast[who].1, ability, layout.space.aim((layout.translation)(point)));
                    }
                    Move(who, to) => game.transform(cast[who].1).translation = (layout.translation)(to),
                }
            }
            preview.play_until(Micros::from_seconds(now), &mut NoHost).unwrap();
            for (name, (actor, entity)) in &cast {
                let context = format!("{name} at {now} s, in {:?} at {frames_in_a_quarter}", layout.space);
                let health = preview.world().current(*actor, "Health").unwrap();
                assert_eq!(game.health(*entity), health, "{context}");
                let place = preview.stage().position(*actor).unwrap();
                let (found, wanted) = (game.transform(*entity).translation, (layout.translation)(place));
                // A hit is told up to 10 ms late, so a pull that it starts lags by that much.
                let slack = if scenario.starts_with("Hook") && now < 2.0 { 0.15 } else { 1e-5 };
                let meter = (layout.translation)((1.0, 0.0)).x;
                assert!(found.distance(wanted) <= slack * meter, "{context}: {found} is not {wanted}");
                ends.insert(name.clone(), (health, place));
            }
        }
    }
    ends
}

#[test]
fn two_dashes_go_where_the_entity_faces() {
    let ends = play("TwoDashes", &[(1.0, Cast("mage", "Dash")), (2.0, Cast("mage", "Dash"))]);
    let start = Playback::new(&SAMPLE, "TwoDashes", Options::default()).map(|mut preview| {
        preview.play_until(Micros::ZERO, &mut NoHost).unwrap();
        preview.stage().position(preview.actors().next().unwrap().1).unwrap()
    });
    assert_eq!(ends["mage"].1.0 - start.unwrap().0, 8.0);
}

#[test]
fn a_dash_cuts_those_that_it_passes_as_it_gets_there() {
    let rush = |to| CastOn("ronin", "BladeRush", to);
    let ends = play("RushCutsEachOnce", &[(1.0, rush((10.0, 0.0))), (3.5, rush((0.0, 0.0)))]);
    assert_eq!((ends["first"].0, ends["aside"].0), (840.0, 1000.0));
}

#[test]
fn an_arrow_leaves_a_zone_that_hurts_those_who_are_in_it() {
    let steps = [
        (1.0, CastOn("archer", "AcidArrow", (10.0, 0.0))),
        (2.75, Move("leaves", (15.0, 0.0))),
        (4.25, Move("enters", (8.0, 1.0))),
    ];
    let ends = play("ArrowLeavesAPool", &steps);
    assert_eq!(
        ["stays", "leaves", "enters", "friend"].map(|name| ends[name].0),
        [880.0, 960.0, 980.0, 1000.0]
    );
}

#[test]
fn a_zone_slows_the_clocks_of_those_who_are_in_it() {
    let ends = play("TimeCrawlsInTheBubble", &[(1.0, CastOn("mage", "WarpTime", (4.0, 0.0)))]);
    assert_eq!(ends["inside"].0, 560.0);
}

#[test]
fn lightning_jumps_to_the_nearest() {
    let at = |whom| CastAt("shaman", "ChainLightning", whom);
    assert_eq!(play("LightningNeverGoesBack", &[(1.0, at("first")), (4.0, at("second"))])["fourth"].0, 936.0);
}

#[test]
fn a_hook_passes_an_ally_and_pulls_the_first_enemy() {
    let steps = [(1.0, CastOn("butcher", "Hook", (10.0, 0.0))), (3.5, CastAt("butcher", "Hook", "far"))];
    assert_eq!(play("HookDragsTheFirstEnemy", &steps)["victim"].0, 950.0);
}

#[test]
fn an_orb_homes_and_bounces() {
    assert_eq!(
        play("OrbBouncesBackAndForth", &[(1.0, CastAt("lich", "BouncingOrb", "first"))])["second"].0,
        840.0
    );
}

#[test]
fn arrows_fan_out_around_the_up_of_the_space() {
    let ends = play("ArrowsFanOutAndPierce", &[(1.0, CastOn("archer", "Volley", (10.0, 0.0)))]);
    assert_eq!((ends["third"].0, ends["flank"].0), (951.0, 900.0));
}
