//! Walking, motions and walls.

use super::*;

/// The hero starts at (0, 0), and the foe at (-1, 0).
#[track_caller]
fn walk(duration: f64, walls: &str, steps: &str) -> Playback {
    play(
        &[],
        &format!(
            r#"duration: {duration}, walls: [{walls}], steps: [{steps}],
            actors: {{"hero": (template: "Hero"), "foe": (template: "Foe", position: (-1, 0))}}"#
        ),
    )
}

const WALK: &str = r#"(at: 0, do: Walk(actor: "hero", to: (10, 0)))"#;
const WALL: &str = "((2, -4), (2, 4))";

#[test]
fn a_walk_follows_the_live_speed_and_ends_at_its_place() {
    let steps = format!(r#"{WALK}, (at: 1, do: Apply(effect: "Slow", target: "hero"))"#);
    let midway = walk(3.0, "", &steps);
    assert_at(&midway, "hero", (2.0 + 1.0 + 2.0, 0.0));
    assert_eq!(midway.stage().destination(actor(&midway, "hero")), Some((10.0, 0.0)));
    let arrived = walk(9.0, "", &steps);
    assert_eq!(position(&arrived, "hero"), (10.0, 0.0));
    assert_eq!(arrived.stage().destination(actor(&arrived, "hero")), None);
}

#[test]
fn an_actor_with_no_speed_walks_at_the_default() {
    let scenario = format!(r#"duration: 1, steps: [{WALK}], actors: {{"hero": (template: "Fighter")}}"#);
    assert_at(&play(&[], &scenario), "hero", (4.0, 0.0));
    assert_at(&play(&[("gasworks", "(format: 1)")], &scenario), "hero", (4.0, 0.0));
}

#[test]
fn steering_goes_on_until_it_is_stopped_and_turns_the_actor() {
    let playback = walk(
        5.0,
        "",
        r#"(at: 1, do: Steer(actor: "hero", heading: 270)), (at: 4, do: Steer(actor: "hero"))"#,
    );
    assert_at(&playback, "hero", (0.0, -6.0));
    assert!((playback.stage().facing(actor(&playback, "hero")).unwrap() - 270.0).abs() < 1e-9);
}

#[test]
fn a_wall_ends_a_walk_just_short_of_it_and_the_actor_can_walk_away() {
    assert_at(&walk(5.0, WALL, WALK), "hero", (1.999, 0.0));
    assert_at(&walk(5.0, "((2, 0), (6, 0))", WALK), "hero", (1.999, 0.0));
    let back = format!(r#"{WALK}, (at: 2, do: Walk(actor: "hero", to: (0, 1)))"#);
    assert_at(&walk(5.0, WALL, &back), "hero", (0.0, 1.0));
}

#[test]
fn a_steered_actor_slides_along_a_wall_and_past_its_end_but_not_out_of_a_corner() {
    let steer = r#"(at: 0, do: Steer(actor: "hero", heading: 45))"#;
    let each_way = 2.0_f64.sqrt();
    assert_at(&walk(2.0, WALL, steer), "hero", (1.999, 2.0 * each_way));
    // It is free again at a height of 4.002.
    assert_at(&walk(5.0, WALL, steer), "hero", (1.999 + 5.0 * each_way - 4.002, 5.0 * each_way));
    assert_at(&walk(3.0, "((2, -4), (2, 3)), ((2, 3), (2, 9))", steer), "hero", (1.999, 3.0 * each_way));
    assert_at(&walk(9.0, &format!("{WALL}, ((-4, 4), (2, 4))"), steer), "hero", (1.999, 3.999));
}

#[test]
fn walking_waits_for_a_motion_and_the_newest_motion_moves() {
    let push = r#"(at: 1, do: Apply(effect: "Push", source: "foe", target: "hero"))"#;
    assert_at(&walk(3.0, "", &format!("{WALK}, {push}")), "hero", (2.0 + 4.0 + 2.0, 0.0));
    // The leap reaches its aim in 0.3 s, and holds the hero there until after the push has run out.
    let leap = r#"(at: 1.5, do: Apply(effect: "Leap", target: "hero", point: (2, 3)))"#;
    let playback = walk(3.0, "", &format!("{push}, {leap}"));
    assert_at(&playback, "hero", (2.0, 3.0));
    assert_eq!(playback.stage().facing(actor(&playback, "hero")), Some(0.0));
}

#[test]
fn a_wall_blocks_each_push_into_it() {
    let playback =
        walk(5.0, WALL, r#"(at: 1, do: Apply(effect: "Push", source: "foe", target: "hero"), every: 2)"#);
    assert_eq!(hits(&playback, "hero"), [seconds(1.0 + 1.999 / 4.0).seconds(), 3.0, 5.0]);
    assert_at(&playback, "hero", (1.999, 0.0));
}

#[test]
fn a_despawned_actor_is_where_it_last_stood() {
    let steps =
        r#"(at: 1, do: Despawn(actor: "hero")), (at: 3, do: Expect(value: "distance(foe, hero)", is: 3))"#;
    walk(3.0, "", &format!("{WALK}, {steps}"));
}

#[test]
fn a_first_notices_movement() {
    let expect = r#"(at: 3, do: Expect(value: "first(distance(foe, hero) > 3.505)", is: 1.26))"#;
    walk(3.0, "", &format!("{WALK}, {expect}"));
}

#[test]
fn circles_follow_the_projects_distance_and_never_find_an_item() {
    for (distance, expected) in [("Straight", [1, 0]), ("Tiles", [0, 0]), ("King", [1, 1])] {
        let playback = play(
            &[
                ("gasworks", &format!("(format: 1, distance: {distance})")),
                ("Burst", r#"(execution: [Nearby(radius: 3, steps: [Apply(effect: "Hit", on: Other)])])"#),
            ],
            r#"duration: 1, steps: [(at: 0, do: Apply(effect: "Burst", target: "hero"))], actors: {
                "hero": (template: "Hero", items: ["ring"]), "ring": (template: "Foe", position: (1, 0)),
                "near": (template: "Foe", position: (2, 2)), "far": (template: "Foe", position: (-3, 3))}"#,
        );
        assert_eq!(["near", "far"].map(|name| hits(&playback, name).len()), expected, "{distance}");
        assert!(hits(&playback, "ring").is_empty());
    }
}

#[test]
fn a_games_own_host_has_the_first_say_on_places() {
    struct AllInOneSpot;
    impl Host for AllInOneSpot {
        fn place(&mut self, _: &View, _: ActorId) -> Option<Placement> {
            Some(Placement::new([7.0; 3], [1.0; 3]))
        }
    }
    let scenario = r#"duration: 1, actors: {"a": (), "b": ()}, steps: [(at: 0, do: Expect(value: "distance(a, b)", is: 0))]"#;
    let mut playback = Playback::new(&library(&[], scenario), "Story", Options::default()).unwrap();
    playback.play(&mut AllInOneSpot).unwrap();
    assert!(!playback.drain_outcomes().next().unwrap().is_failure());
}
