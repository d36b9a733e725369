//! Places from `Transform`s, and what content does to them.

use std::f32::consts::FRAC_PI_2;

use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::*;
use gasworks_bevy::runtime::{ActorId, Host, Library, Motion, Payload, Placement, Targets, View};
use gasworks_bevy::{Actor, Duty, Facing, GasworksPlugin, Space, sync_transforms};

use crate::game::{Game, SAMPLE, assert_near, content};
use crate::page::samples;

pub const FLAT: Space = Space::new_2d(10.0);
pub const SOLID: Space = Space::new_3d(1.0);

pub fn in_space(space: Space) -> Game {
    Game::with(GasworksPlugin::default().with_space(space))
}

fn shape(fields: &str) -> String {
    let nodes = format!(r#""find": WaitTargetData({fields}), "hit": ApplyEffect(effect: "Hit", to: Target)"#);
    let wires = r#"("activated", "find"), ("find.found", "hit"), ("find.targets", "hit.targets")"#;
    format!("(graph: (nodes: {{{nodes}}}, wires: [{wires}]))")
}

fn tools() -> Library {
    let hurt =
        |amount| format!(r#"(modifiers: [(attribute: "Health", op: Add, magnitude: "0 - {amount}")])"#);
    content(&[
        ("Hit.effect.ron", &hurt("1")),
        ("Measure.effect.ron", &hurt("distance(source, target)")),
        ("Blink.effect.ron", "(motion: (way: Forward, distance: 3))"),
        ("Pulse.effect.ron", r#"(execution: [Nearby(radius: 2, steps: [Apply(effect: "Hit", on: Other)])])"#),
        ("Bomb.actor.ron", r#"(sets: ["Vitals"], effects: ["Pulse", "Blink"])"#),
        ("Cone.ability.ron", &shape("shape: Cone, range: 5, angle: 90")),
        ("Line.ability.ron", &shape("shape: Line, range: 5, radius: 1")),
        ("Point.ability.ron", &shape("shape: Point, range: 5, radius: 1")),
        ("Radius.ability.ron", &shape("shape: Radius, radius: 3")),
    ])
}

fn with_tools(space: Space) -> Game {
    Game::playing(&tools(), GasworksPlugin::default().with_space(space))
}

fn distance(game: &mut Game, from: ActorId, to: Entity) -> f64 {
    let before = game.health(to);
    game.call(|gasworks| gasworks.apply_spec(&gasworks.world()?.spec("Measure", from)?, to)).unwrap();
    before - game.health(to)
}

fn global(game: &mut Game, entity: Entity) -> GlobalTransform {
    let compute = move |helper: TransformHelper| helper.compute_global_transform(entity).unwrap();
    game.world().run_system_once(compute).unwrap()
}

#[test]
fn without_a_space_transforms_mean_nothing() {
    let mut game = Game::new();
    game.app.add_systems(bevy_app::Update, samples::report);
    let (mage, dummy) = (game.spawn_at("Mage", Vec3::ZERO), game.spawn_at("Dummy", [300.0, 0.0, 0.0]));
    let target = game.actor(dummy);
    game.cast(mage, "DrainLife", target);
    game.wait(4.0);
    game.cast(mage, "Dash", target);
    game.cast(mage, "WarpTime", FLAT.aim(Vec3::ZERO));
    game.wait(1.0);
    assert_eq!((game.health(dummy), *game.transform(mage)), (900.0, Transform::IDENTITY));
    assert_eq!((game.actor_count(), game.all_with::<Actor>().len()), (3, 2));
}

#[test]
fn a_flat_space_has_layers_and_a_solid_one_has_height() {
    for (space, wanted) in [(FLAT, 5.0), (SOLID, 130.0)] {
        let mut game = with_tools(space);
        let (one, other) = (game.spawn_at("Dummy", Vec3::ZERO), game.spawn_at("Dummy", [30.0, 40.0, 120.0]));
        let one = game.actor(one);
        assert_eq!(distance(&mut game, one, other), wanted);
    }
}

#[test]
fn a_move_is_seen_in_the_next_frame_or_after_a_sync() {
    let mut game = with_tools(SOLID);
    let (one, other) = (game.spawn_at("Dummy", Vec3::ZERO), game.spawn_at("Dummy", Vec3::X));
    let one = game.actor(one);
    game.transform(other).translation.x = 2.0;
    game.app.update();
    assert_eq!(distance(&mut game, one, other), 2.0);
    game.transform(other).translation.x = 3.0;
    game.world().run_system_once(sync_transforms).unwrap();
    assert_eq!(distance(&mut game, one, other), 3.0);
}

#[test]
fn a_despawned_actor_is_where_it_last_stood_even_if_its_parent_took_it_along() {
    let mut game = with_tools(SOLID);
    let ship = game.world().spawn(Transform::from_xyz(10.0, 0.0, 0.0)).id();
    let [dummy, walker, sailor] = [0.0, 1.0, 2.0].map(|x| game.spawn_at("Dummy", [x, 0.0, 0.0]));
    game.world().entity_mut(sailor).insert(ChildOf(ship));
    game.app.update();
    let gone = [walker, sailor].map(|entity| game.call(|gasworks| gasworks.spec("Measure", entity)).unwrap());
    game.transform(walker).translation.x = 7.0;
    game.world().despawn(walker);
    game.world().despawn(ship);
    game.wait(30.0);
    let left = gone.map(|spec| {
        game.call(|gasworks| gasworks.apply_spec(&spec, dummy)).unwrap();
        game.health(dummy)
    });
    assert_eq!(left, [1000.0 - 7.0, 993.0 - 12.0]);
}

#[test]
fn a_child_turns_and_dashes_in_global_axes_under_any_parent() {
    let parents = [
        Transform::from_xyz(5.0, 6.0, 7.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)),
        Transform::from_rotation(Quat::from_rotation_z(1.0)).with_scale(Vec3::new(-2.0, 3.0, 1.0)),
    ];
    for parent in parents {
        let mut game = in_space(FLAT);
        let root = game.world().spawn(Transform::from_xyz(1.0, 1.0, 1.0)).id();
        let parent = game.world().spawn((parent, ChildOf(root))).id();
        let mage = game
            .world()
            .spawn((Actor::new("Mage"), Transform::from_xyz(1.0, 2.0, 3.0), ChildOf(parent)))
            .id();
        let start = global(&mut game, mage).translation();
        game.cast(mage, "Dash", FLAT.aim(start + Vec3::new(-30.0, 40.0, 0.0)));
        game.wait(1.0);
        let end = global(&mut game, mage);
        assert_near(end.translation() - start, [-24.0, 32.0, 0.0]);
        assert_near(end.affine().transform_vector3(Vec3::X).normalize(), [-0.6, 0.8, 0.0]);
    }
}

#[test]
fn a_rider_and_its_mount_that_both_teleport_each_end_where_content_put_them() {
    let mut game = with_tools(SOLID);
    let (rider, mount) = (game.spawn_at("Dummy", Vec3::Y), game.spawn_at("Dummy", Vec3::ZERO));
    game.world().entity_mut(rider).insert(ChildOf(mount));
    for entity in [rider, mount] {
        game.call(|gasworks| gasworks.apply("Blink", entity, entity)).unwrap();
    }
    game.app.update();
    assert_near(global(&mut game, mount).translation(), [0.0, 0.0, -3.0]);
    assert_near(global(&mut game, rider).translation(), [0.0, 1.0, -3.0]);
}

#[test]
fn an_actor_turns_without_leaning_and_a_model_can_face_another_axis() {
    for (space, forward) in [(SOLID, Vec3::NEG_Z), (SOLID.with_forward(Vec3::Z), Vec3::Z)] {
        for level in [Vec3::X, -forward] {
            let mut game = in_space(space);
            let mage = game.spawn_at("Mage", Vec3::ZERO);
            game.cast(mage, "Dash", space.aim(level * 10.0 + Vec3::Y * 5.0));
            game.wait(0.5);
            let end = *game.transform(mage);
            assert_near(end.translation, level * 4.0);
            assert_near(end.rotation * forward, level);
            assert_near(*end.up(), Vec3::Y);
        }
    }
}

#[test]
fn a_facing_stands_in_for_the_rotation() {
    let mut game = in_space(FLAT);
    let mage = game.world().spawn((Actor::new("Mage"), Transform::default(), Facing(Vec3::Y))).id();
    game.cast(mage, "Dash", Targets::default());
    game.wait(0.5);
    game.cast(mage, "Dash", FLAT.aim(Vec3::new(-100.0, 40.0, 0.0)));
    game.wait(0.5);
    assert_eq!(*game.transform(mage), Transform::from_xyz(-40.0, 40.0, 0.0));
    assert_near(game.world().get::<Facing>(mage).unwrap().0, Vec3::NEG_X);
}

#[test]
fn a_teleport_counts_at_once_and_starting_effects_have_a_place_even_after_waiting() {
    let mut game = Game::unloaded(GasworksPlugin::default().with_space(FLAT));
    let (near, bomb) = (game.spawn_at("Dummy", [110.0, 0.0, 0.0]), game.spawn_at("Bomb", Vec3::ZERO));
    game.transform(bomb).translation = Vec3::new(100.0, 0.0, 9.0);
    game.app.update();
    game.call(|gasworks| gasworks.swap_library(&tools())).unwrap();
    assert_eq!(game.health(near), 999.0);
    let actor = game.actor(bomb);
    assert_eq!(distance(&mut game, actor, near), 2.0);
    game.app.update();
    assert_eq!(game.transform(bomb).translation, Vec3::new(130.0, 0.0, 9.0));
}

#[test]
fn shapes_are_solid_and_include_their_edges() {
    let spots = [
        [0.0, 0.0, 0.0],
        [3.0, 0.0, 0.0],
        [3.0, 3.0, 0.0],
        [5.0, 0.0, 1.0],
        [5.1, 0.0, 0.0],
        [-1.0, 0.0, 0.0],
    ];
    for (shape, wanted) in
        [("Radius", vec![0, 1, 5]), ("Cone", vec![1, 2]), ("Line", vec![1, 3]), ("Point", vec![3, 4])]
    {
        let mut game = with_tools(SOLID);
        let dummies = spots.map(|spot| game.spawn_at("Dummy", spot));
        game.cast(dummies[0], shape, SOLID.aim(Vec3::X * 20.0));
        let hit: Vec<_> = (0..spots.len()).filter(|index| game.health(dummies[*index]) < 1000.0).collect();
        assert_eq!(hit, wanted, "{shape}");
    }
}

#[test]
fn a_wall_of_the_games_blocks_a_push() {
    let mut game = in_space(SOLID);
    let (mage, dummy) = (game.spawn_at("Mage", Vec3::ZERO), game.spawn_at("Dummy", Vec3::X * 2.0));
    let target = game.actor(dummy);
    game.cast(mage, "Shove", target);
    game.wait(0.22);
    assert_near(game.transform(dummy).translation, Vec3::X * 4.2);
    game.transform(dummy).translation.x = 4.0;
    assert_eq!(game.call(|gasworks| gasworks.drive().unwrap().block_motion(target)), Ok(true));
    game.wait(1.0);
    assert_eq!((game.transform(dummy).translation.x, game.health(dummy)), (4.0, 940.0));
}

#[test]
fn a_dash_goes_on_through_a_swap_and_a_restore() {
    let mut game = in_space(FLAT);
    let mage = game.spawn_at("Mage", Vec3::ZERO);
    let actor = game.actor(mage);
    game.cast(mage, "Dash", Targets::default());
    game.wait(0.1);
    let (save, saved_at) = (game.call(|gasworks| gasworks.world().unwrap().save()), *game.transform(mage));
    game.call(|gasworks| gasworks.swap_library(&SAMPLE)).unwrap();
    game.wait(1.0);
    assert_near(game.transform(mage).translation, Vec3::X * 40.0);

    game.call(|gasworks| gasworks.restore(&save)).unwrap();
    game.world().entity_mut(mage).insert((Actor::existing(actor), saved_at));
    game.wait(1.0);
    assert_near(game.transform(mage).translation, Vec3::X * 40.0);
}

#[test]
fn a_transform_that_nothing_moves_is_not_marked_as_changed() {
    let mut game = in_space(FLAT);
    let mage = game.spawn_at("Mage", Vec3::ZERO);
    game.cast(mage, "Dash", FLAT.aim(Vec3::ONE));
    game.wait(0.5);
    let changed = game.transform(mage).last_changed();
    game.wait(0.5);
    assert_eq!(game.transform(mage).last_changed(), changed);
}

#[derive(Default)]
struct Own {
    elsewhere: Option<ActorId>,
    told: Vec<&'static str>,
}

impl Host for Own {
    fn place(&mut self, _: &View, actor: ActorId) -> Option<Placement> {
        (self.elsewhere == Some(actor)).then(|| Placement::new([1.0, 0.0, 0.0], [1.0, 0.0, 0.0]))
    }

    fn turn_to(&mut self, _: &View, _: ActorId, _: &Targets) {
        self.told.push("turn");
    }

    fn set_motion(&mut self, _: &View, _: ActorId, motion: Option<&Motion>) {
        self.told.extend(motion.map(|_| "motion"));
    }

    fn teleport(&mut self, _: &View, _: ActorId, _: [f64; 3]) {
        self.told.push("teleport");
    }
}

#[test]
fn a_hosts_place_comes_first_in_shapes_too() {
    let mut game =
        Game::playing(&tools(), GasworksPlugin::default().with_space(SOLID).with_host(Own::default()));
    let [caster, far, overridden] = [0.0, 50.0, 50.0].map(|x| game.spawn_at("Dummy", [x, 0.0, 0.0]));
    game.call(|gasworks| gasworks.host_mut::<Own>().unwrap().elsewhere = gasworks.actor(overridden).ok());
    game.call(|gasworks| gasworks.apply("Pulse", caster, caster)).unwrap();
    assert_eq!((game.health(far), game.health(overridden)), (1000.0, 999.0));
}

#[test]
fn a_duty_that_the_game_takes_over_is_only_told_to_its_host() {
    let space = SOLID.without(Duty::Turns).without(Duty::Motions).without(Duty::Teleports);
    let plugin = || GasworksPlugin::default().with_space(space).with_host(Own::default());
    let (mut dashing, mut blinking) = (Game::with(plugin()), Game::playing(&tools(), plugin()));
    let (mage, dummy) = (dashing.spawn_at("Mage", Vec3::ZERO), blinking.spawn_at("Dummy", Vec3::ZERO));
    dashing.call(|gasworks| gasworks.activate(mage, "Dash", &Payload::at(space.aim(Vec3::X)))).unwrap();
    blinking.call(|gasworks| gasworks.apply("Blink", dummy, dummy)).unwrap();
    for (mut game, entity, told) in
        [(dashing, mage, vec!["turn", "motion"]), (blinking, dummy, vec!["teleport"])]
    {
        game.wait(0.5);
        assert_eq!(*game.transform(entity), Transform::IDENTITY);
        assert_eq!(game.call(|gasworks| gasworks.host::<Own>().unwrap().told.clone()), told);
    }
}
