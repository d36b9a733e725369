//! Actors that move and fight by themselves, alone and in packs.

use super::*;

const BITES: &str = r#"abilities: [(ability: "Bite")], priorities: [(ability: "Bite")]"#;

/// The hero starts at (0, 0).
#[track_caller]
fn meet(duration: f64, wolf: &str, rest: &str) -> Playback {
    play(
        &[],
        &format!(
            r#"duration: {duration}, actors: {{"hero": (template: "Hero"), "wolf": (template: "Foe", {wolf})}}, {rest}"#
        ),
    )
}

fn wolves(playback: &Playback) -> Vec<Point> {
    playback.world().actors().skip(1).map(|wolf| playback.stage().position(wolf).unwrap()).collect()
}

#[test]
fn a_chaser_bites_as_it_comes_into_range_and_stops_where_bodies_touch() {
    let playback = meet(4.5, &format!("position: (5.555, 0), moves: Chase, {BITES}"), "");
    assert_at(&playback, "wolf", (1.0, 0.0));
    // It is in range after 4.055 / 2 s.
    assert_eq!(hits(&playback, "hero"), [2.03, 3.03, 4.03]);
}

#[test]
fn a_chaser_is_slowed_for_exactly_as_long_as_the_slow_lasts() {
    let slow = r#"steps: [(at: 0.53, do: Apply(effect: "Slow", target: "wolf"))]"#;
    assert_at(&meet(3.0, "position: (10, 0), moves: Chase", slow), "wolf", (10.0 - 5.0, 0.0));
}

#[test]
fn one_that_flees_stops_at_ten_and_a_strafer_keeps_its_distance() {
    assert_at(&meet(9.0, "position: (0, 3), moves: Flee", ""), "wolf", (0.0, 10.0));
    // Each of the 20 steps is a chord of 0.2.
    let angle = 20.0 * 2.0 * (0.1_f64 / 4.0).asin();
    assert_at(
        &meet(2.0, "position: (4, 0), moves: Strafe", ""),
        "wolf",
        (4.0 * angle.cos(), 4.0 * angle.sin()),
    );
}

#[test]
fn a_chaser_slides_round_the_end_of_a_wall_and_a_strafer_turns_back() {
    let chaser = meet(12.0, "position: (6, 6), moves: Chase", "walls: [((3, 1), (3, 9))]");
    assert!((apart(position(&chaser, "wolf"), (0.0, 0.0)) - 1.0).abs() < 1e-6);
    let strafer = meet(3.0, "position: (4, 0), moves: Strafe", "walls: [((0, 1), (9, 1))]");
    assert!(position(&strafer, "wolf").1 < -2.0);
}

#[test]
fn a_pack_stands_around_its_position_and_its_name_means_the_first() {
    let playback = meet(0.0, "position: (9, 1), pack: 19", "");
    assert_eq!(playback.actors().map(|(name, _)| name).collect::<Vec<_>>(), ["hero", "wolf"]);
    assert_at(&playback, "wolf", (9.0, 1.0));
    assert_at(&playback, "wolf 2", (10.2, 1.0));
    assert_at(&playback, "wolf 8", (11.4, 1.0));
    assert_eq!(wolves(&playback).len(), 19);
}

#[test]
fn a_pack_surrounds_its_enemy_without_piling_up_and_comes_to_rest() {
    let wolf = format!("position: (9, 0), pack: 30, moves: Chase, {BITES}");
    let playback = meet(15.0, &wolf, "");
    let places = wolves(&playback);
    for (index, place) in places.iter().enumerate() {
        assert!((0.999..5.0).contains(&apart(*place, (0.0, 0.0))), "{place:?}");
        assert!(places[..index].iter().all(|other| apart(*place, *other) > 0.899), "{place:?}");
    }
    assert!(hits(&playback, "hero").iter().filter(|at| **at > 14.0).count() >= 4);
    assert_eq!(wolves(&meet(16.0, &wolf, "")), places);
}

#[test]
fn every_member_of_a_large_pack_notices_a_target_that_comes_into_range() {
    // Only the last, at the far corner of the fourth ring, and its neighbours can reach that place.
    let step = r#"steps: [(at: 1.02, do: Move(actor: "hero", to: (55.9, 0)))]"#;
    assert_eq!(hits(&meet(2.5, &format!("position: (50, 0), pack: 38, {BITES}"), step), "hero"), [1.1, 2.1]);
}

#[test]
fn in_a_packs_own_priorities_its_name_means_each_member() {
    let wolf = r#"position: (0, 1), pack: 3, abilities: [(ability: "Bite")],
        priorities: [(ability: "Bite", target: "wolf", when: "wolf.Tally < 2")]"#;
    let playback = meet(5.0, wolf, r#"steps: [(at: 0, do: Apply(effect: "Hit", target: "wolf"))]"#);
    assert_eq!(hits(&playback, "wolf"), [0.0, 0.0]);
    assert_eq!(hits(&playback, "wolf 3"), [0.0, 1.0]);
}

#[test]
fn a_templates_priorities_drive_the_scenarios_actors_and_spawns_alike() {
    let trap = r#"(sets: ["Body"], targetable: false, values: {"Team": 1}, abilities: [(ability: "Bite")],
        priorities: [(ability: "Bite", when: "distance(self, target) < 1.01 and target.Tally < 2")])"#;
    let playback = play(
        &[("Trap.actor", trap), ("Lay", r#"(execution: [Spawn(template: "Trap", at: Aim)])"#)],
        r#"duration: 20, actors: {
            "hero": (template: "Hero", position: (4, 0)), "old": (template: "Trap", position: (4, 0)),
            "foe": (template: "Foe", position: (0, 0))},
        steps: [
            (at: 0, do: Apply(effect: "Lay", target: "hero", point: (10, 0)), every: 0.5, times: 2),
            (at: 0, do: Steer(actor: "foe", heading: 0)),
            (at: 3, do: SetBase(actor: "foe", attribute: "Tally", value: 0))]"#,
    );
    assert_eq!(hits(&playback, "foe"), [1.5, 2.5, 4.5, 4.5]);
    assert!(hits(&playback, "hero").is_empty());
    assert_at(&playback, "Trap 2", (10.0, 0.0));
}

#[test]
fn a_priority_with_no_target_of_an_actor_that_stands_alone_aims_at_nobody() {
    assert!(hits(&meet(2.0, &format!("position: (1, 0), {BITES}"), ""), "hero").is_empty());
}

#[test]
fn a_chaser_turns_on_its_own_side_when_it_is_charmed() {
    let playback = play(
        &[],
        r#"duration: 9, steps: [(at: 1, do: Apply(effect: "Charm", target: "wolf"))], actors: {
            "hero": (template: "Hero"), "wolf": (template: "Foe", position: (6, 0), moves: Chase),
            "keeper": (template: "Foe", position: (10, 0))}"#,
    );
    assert_at(&playback, "wolf", (9.0, 0.0));
}

#[test]
fn minions_that_summon_themselves_are_stopped() {
    let library = library(
        &[
            (
                "Imp.actor",
                r#"(sets: ["Body"], abilities: [(ability: "Breed")], priorities: [(ability: "Breed")])"#,
            ),
            (
                "Breed.ability",
                r#"(graph: (nodes: {"go": Do(steps: [Spawn(template: "Imp")], to: Owner)}, wires: [("activated", "go")]))"#,
            ),
        ],
        r#"duration: 9, actors: {"hero": (template: "Hero"), "imp": (template: "Imp")}"#,
    );
    let mut playback = Playback::new(&library, "Story", Options::default().most_work(100_000)).unwrap();
    assert!(playback.play(&mut NoHost).is_err());
}

#[test]
fn a_pack_gets_past_dummies_that_stand_in_its_way() {
    let playback = play(
        &[],
        r#"duration: 8, actors: {"hero": (template: "Hero"), "dummy": (template: "Foe", position: (5, 0), pack: 7),
            "wolf": (template: "Foe", position: (10, 0), pack: 3, moves: Chase)}"#,
    );
    for wolf in ["wolf", "wolf 2", "wolf 3"] {
        assert!(apart(position(&playback, wolf), (0.0, 0.0)) < 2.0, "{wolf}");
    }
}

#[test]
fn an_ally_that_was_charmed_in_the_same_call_is_found_as_an_enemy() {
    let turn = r#"(execution: [Apply(effect: "Charm", level: 2), Nearby(radius: 1, side: Enemies, steps: [Apply(effect: "Hit", on: Other)])])"#;
    let playback = play(
        &[("Turn", turn)],
        r#"duration: 2, actors: {"hero": (template: "Hero"), "friend": (template: "Hero")},
            steps: [(at: 1, do: Apply(effect: "Turn", source: "hero", target: "friend"))]"#,
    );
    assert_eq!(hits(&playback, "friend"), [1.0]);
}

#[test]
fn a_point_that_picks_a_member_of_a_pack_is_no_part_of_the_aim() {
    let late = r#"(graph: (nodes: {"wait": WaitDelay(seconds: 1), "shoot": LaunchProjectile(effect: "Hit", speed: 200, side: Enemies)},
        wires: [("activated", "wait"), ("wait", "shoot")]))"#;
    let playback = play(
        &[("Late.ability", late)],
        r#"duration: 2, actors: {"hero": (template: "Hero", abilities: [(ability: "Late")]), "w": (template: "Foe", position: (10, 0), pack: 2, moves: Strafe)},
            steps: [(at: 0, do: Activate(actor: "hero", ability: "Late", target: "w", point: (11.2, 0)))]"#,
    );
    assert_eq!(hits(&playback, "w").len() + hits(&playback, "w 2").len(), 1);
}

#[test]
fn pushes_that_start_each_other_at_a_wall_let_time_pass() {
    let pin =
        r#"(duration: Seconds(1), motion: (way: Away, distance: 4, on_blocked: [Apply(effect: "Pin")]))"#;
    let playback = play(
        &[("Pin", pin)],
        r#"duration: 0.5, walls: [((6, -5), (6, 5))], actors: {"hero": (template: "Hero"), "foe": (template: "Foe")},
            steps: [(at: 0, do: Apply(effect: "Pin", source: "hero", target: "foe"))]"#,
    );
    assert_at(&playback, "foe", (5.999, 0.0));
}
