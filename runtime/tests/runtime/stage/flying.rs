//! Projectiles among walls and moving actors.

use super::*;

/// At 0 s the hero, at (0, 0), shoots at the foe. `Marker 1` is where that ends.
#[track_caller]
fn shoot(fields: &str, foe: Point, walls: &str, steps: &str) -> Playback {
    let launch = format!(r#"(execution: [Launch(effect: "Hit", lifetime: 8, on_end: "Mark", {fields})])"#);
    play(
        &[("Shot", &launch)],
        &format!(
            r#"duration: 10, walls: [{walls}],
            actors: {{"hero": (template: "Hero"), "foe": (template: "Foe", position: {foe:?}),
                "other": (template: "Foe", position: (20, 8)), "friend": (template: "Hero", position: (3, 0))}},
            steps: [(at: 0, do: Apply(effect: "Shot", source: "hero", target: "foe")), {steps}]"#
        ),
    )
}

const SLOW: &str = "speed: 5, side: Enemies";

#[test]
fn it_meets_an_actor_that_walks_towards_it_away_from_it_or_across_its_way() {
    let steer =
        |actor: &str, heading: u32| format!(r#"(at: 0, do: Steer(actor: "{actor}", heading: {heading}))"#);
    assert_eq!(hits(&shoot(SLOW, (14.5, 0.0), "", &steer("foe", 180)), "foe"), [14.0 / (5.0 + 2.0)]);
    assert_eq!(hits(&shoot(SLOW, (15.5, 0.0), "", &steer("foe", 0)), "foe"), [15.0 / (5.0 - 2.0)]);
    // Both would be at (20, 0) at 4 s, and they close at the root of 5 * 5 + 2 * 2.
    let crossing = shoot(SLOW, (10.0, 0.0), "", &format!("{}, {}", steer("foe", 90), steer("other", 270)));
    assert!(hits(&crossing, "foe").is_empty());
    assert_eq!(hits(&crossing, "other"), [seconds(4.0 - 0.5 / 29.0_f64.sqrt()).seconds()]);
}

#[test]
fn a_wall_ends_it_and_shields_one_who_leans_on_the_far_side() {
    for speed in ["speed: 5, side: Enemies", "speed: 1000000000, side: Enemies", "speed: 5, homing: true"] {
        let playback = shoot(speed, (6.1, 0.0), "((6, -1), (6, 1))", "");
        assert!(hits(&playback, "foe").is_empty(), "{speed}");
        assert_at(&playback, "Marker 1", (5.999, 0.0));
        assert!(playback.stage().flights().is_empty());
    }
}

#[test]
fn one_that_stops_at_its_aim_ends_where_that_stood() {
    let dodge = r#"(at: 0.5, do: Move(actor: "foe", to: (12, 0)))"#;
    let playback = shoot(&format!("{SLOW}, stop_at_aim: true"), (10.0, 0.0), "", dodge);
    assert!(hits(&playback, "foe").is_empty());
    assert_at(&playback, "Marker 1", (10.0, 0.0));
}

#[test]
fn one_that_homes_follows_a_runner_or_flies_to_where_it_last_stood() {
    let run = r#"(at: 0, do: Steer(actor: "foe", heading: 90))"#;
    let playback = shoot("speed: 5, homing: true", (10.0, 0.0), "", run);
    // A pursuit catches up after 10 * 5 / (5 * 5 - 2 * 2) s, and touches about 0.5 / (5 - 2) s before that.
    let [at] = hits(&playback, "foe")[..] else { panic!("it hits once") };
    assert!((at - (50.0 / 21.0 - 0.5 / 3.0)).abs() < 0.01, "{at}");
    assert!(hits(&playback, "friend").is_empty());

    let gone = format!(r#"{run}, (at: 1, do: Despawn(actor: "foe"))"#);
    assert_at(&shoot("speed: 5, homing: true", (10.0, 0.0), "", &gone), "Marker 1", (10.0, 2.0));
}

#[test]
fn sides_are_judged_at_the_touch() {
    let charm =
        |actor: &str| format!(r#"(at: 0.4, do: Apply(effect: "Charm", target: "{actor}", level: 3))"#);
    assert!(hits(&shoot(SLOW, (10.0, 0.0), "", ""), "friend").is_empty());
    assert_eq!(hits(&shoot(SLOW, (10.0, 0.0), "", &charm("friend")), "friend"), [0.5]);
    assert_eq!(hits(&shoot(SLOW, (10.0, 0.0), "", &charm("hero")), "friend"), [0.5]);
}

#[test]
fn what_goes_round_in_no_time_is_stopped_as_too_much_work() {
    let bounce = r#"(execution: [Nearby(radius: 3, filter: (when: "other != target"), most: 1, steps: [
        Launch(effect: "Again", start: Target, at: Other, homing: true, speed: 10, lifetime: 5)])])"#;
    let scenario = r#"duration: 1, steps: [(at: 0, do: Apply(effect: "Again", target: "a"))],
            actors: {"a": (template: "Foe"), "b": (template: "Foe", position: (-0.2, 0))}"#;
    let library = library(&[("Again", bounce)], scenario);
    let mut playback = Playback::new(&library, "Story", Options::default().most_work(50_000)).unwrap();
    assert_eq!(playback.play(&mut NoHost).unwrap_err().at, Micros::ZERO);
}
