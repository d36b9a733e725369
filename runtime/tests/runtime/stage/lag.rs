//! Places in a networked scenario.

use super::*;

const RIFLE: &str = r#"(graph: (
    nodes: {"aim": WaitTargetData(shape: Line, range: 20, radius: 0.1), "hurt": ApplyEffect(effect: "Hit")},
    wires: [("activated", "aim"), ("aim.found", "hurt"), ("aim.targets", "hurt.targets")]))"#;

fn scenario(steps: &str) -> String {
    format!(
        r#"duration: 3, network: (latency: 0.15), steps: [{steps}], actors: {{
            "hero": (template: "Hero", client: "ann", abilities: [(ability: "Rifle", input: "Red")]),
            "foe": (template: "Foe", position: (10, 0), moves: Strafe, values: {{"Speed": 6}})}}"#
    )
}

/// Where the strafer is at a time: it goes round at 0.6 radians a second.
fn strafer_at(time: f64) -> Point {
    (10.0 * (0.6 * time).cos(), 10.0 * (0.6 * time).sin())
}

#[test]
fn a_shot_at_where_the_player_sees_a_strafer_hits_and_one_at_where_it_really_is_misses() {
    let hits_at = |on: &str, time: f64| {
        let point = strafer_at(time);
        let step =
            format!(r#"(at: 2, {on} do: Activate(actor: "hero", ability: "Rifle", point: {point:?}))"#);
        hits(&play(&[("Rifle.ability", RIFLE)], &scenario(&step)), "foe").len()
    };
    assert_eq!(hits_at(r#"on: "ann","#, 2.0 - 0.15), 1);
    assert_eq!(hits_at(r#"on: "ann","#, 2.0), 0);
    assert_eq!(hits_at("", 2.0), 1);
}

#[test]
fn a_client_sees_others_as_late_as_their_news_and_itself_on_time() {
    let steps = r#"(at: 0, do: Steer(actor: "foe", heading: 0)), (at: 0, do: Steer(actor: "hero", heading: 180)),
        (at: 2, do: Expect(value: "distance(hero, foe)", is: "10 + 2 * 2 + 6 * 2")),
        (at: 2, on: "ann", do: Expect(value: "distance(hero, foe)", is: "10 + 2 * 2 + 6 * (2 - 0.15)", within: 0.05))"#;
    play(&[("Rifle.ability", RIFLE)], &scenario(steps));
}

#[test]
fn packs_and_spawns_reach_a_client_whose_priorities_mind_the_range() {
    let playback = play(
        &[],
        r#"duration: 4, network: (latency: 0.1), steps: [(at: 1, do: Apply(effect: "Mark", target: "hero", point: (1, 1)))],
        actors: {
            "hero": (template: "Hero", client: "ann", abilities: [(ability: "Bite", input: "Red")], priorities: [(ability: "Bite", target: "wolf")]),
            "wolf": (template: "Foe", position: (0, 6), pack: 2, moves: Chase)}"#,
    );
    assert_eq!(playback.client_world(0).unwrap().actors().count(), 4);
    // It is in range after 4.5 / 2 s, which takes 0.1 s to be seen, and the bite as long again to arrive.
    let first = hits(&playback, "wolf")[0];
    assert!((2.45..2.55).contains(&first), "{first}");
}
