//! Shapes and projectiles on a scenario's stage.

use gasworks_runtime::scenario::{Options, Playback};

use super::caster::*;

const CAST: &str = r#"(at: 0, do: Activate(actor: "hero", ability: "A", target: "near"))"#;

/// Each actor that `Hit` lands on, with when. It is the same at any frame rate.
#[track_caller]
fn struck(text: &str, steps: &str) -> Vec<String> {
    let places = [("far", 10, 0), ("near", 4, 0), ("corner", 3, 3), ("side", 0, 5), ("behind", -2, 0)];
    let others = places
        .map(|(name, x, y)| format!(r#""{name}": (template: "Fighter", position: ({x}, {y})),"#))
        .concat();
    let scenario = format!(
        r#"(duration: 10, steps: [{steps}], actors: {{"hero": (template: "Fighter", abilities: [(ability: "A")]), {others}}})"#
    );
    let library = library(&with_common(&[("A.ability", &asset("", text)), ("Story.scenario", &scenario)]));
    let [whole, framed] = [Options::default(), Options::default().frame(seconds(0.07))].map(|options| {
        let mut playback = Playback::new(&library, "Story", options.listen(Interest::EFFECTS)).unwrap();
        playback.play(&mut NoHost).unwrap();
        assert!(playback.drain_outcomes().all(|outcome| !outcome.is_failure()));
        let events: Vec<Event> = playback.drain_events().collect();
        let name = |actor: ActorId| playback.actors().find(|(_, other)| *other == actor).unwrap().0;
        events.iter().map(|event| format!("{} {}", name(event.actor), event.at.seconds())).collect::<Vec<_>>()
    });
    assert_eq!(whole, framed);
    whole
}

fn look(fields: &str) -> String {
    format!(
        r#"look = WaitTargetData({fields}); hit = ApplyEffect(effect: "Hit"); look.targets -> hit.targets; activated -> look -> hit"#
    )
}

#[test]
fn each_shape_finds_who_is_inside_or_on_its_edge_nearest_first() {
    let cases = [
        ("shape: Owner", "hero"),
        ("shape: Actor", "near"),
        ("shape: Actor, range: 4", "near"),
        ("shape: Actor, range: 3.9", ""),
        ("shape: Radius, radius: 4", "hero behind near"),
        ("shape: Cone, range: 5, angle: 90", "near corner"),
        ("shape: Cone, angle: 89", "near far"),
        ("shape: Cone, range: 5, angle: 360", "behind near corner side"),
        ("shape: Line, range: 10, radius: 1", "near far"),
        ("shape: Line, range: 9, radius: 3", "near corner"),
        ("shape: Point, radius: 4", "near corner hero"),
        ("shape: Point, range: 1, radius: 2.9", "hero"),
    ];
    for (fields, expected) in cases {
        assert_eq!(struck(&look(fields), CAST).join(" ").replace(" 0", ""), expected, "{fields}");
    }
}

#[test]
fn a_scenario_confirms_declines_and_supplies_aims() {
    let steps = |deed: &str| {
        format!(
            r#"{CAST}, (at: 1, do: {deed}(actor: "hero", point: (0, 5))), (at: 2, do: {deed}(actor: "hero", target: "far"))"#
        )
    };
    let by = |confirm: &str| look(&format!("shape: Point, radius: 1, confirm: {confirm}"));
    assert_eq!(struck(&by("User"), &steps("Confirm")), ["side 1"]);
    assert_eq!(struck(&by("Host"), &steps("Supply")), ["side 1"]);
    assert_eq!(struck(&by("HostMany"), &steps("Supply")), ["side 1", "far 2"]);
    assert!(struck(&by("Host"), &steps("Confirm")).is_empty());
    assert!(
        struck(&by("User"), &format!(r#"{}, (at: 0.5, do: Decline(actor: "hero"))"#, steps("Confirm")))
            .is_empty()
    );
}

/// At 2 a second, it touches `near` after 3.5 and `far` after 9.5, since a body reaches 0.5.
fn shot(fields: &str, steps: &str) -> Vec<String> {
    let text = format!(r#"shoot = LaunchProjectile(effect: "Hit", speed: 2, {fields}); activated -> shoot"#);
    struck(&text, &format!("{CAST}, {steps}"))
}

#[test]
fn a_projectile_flies_straight_until_its_hits_or_its_time_are_used_up() {
    assert_eq!(shot("lifetime: 9", ""), ["near 1.75"]);
    assert_eq!(shot("lifetime: 9, hits: 5", ""), ["near 1.75", "far 4.75"]);
    assert_eq!(shot("lifetime: 4, hits: 5", ""), ["near 1.75"]);
    assert_eq!(shot("lifetime: 9, radius: 1", ""), ["near 1.25"]);
}

#[test]
fn a_projectile_flies_through_those_that_fail_its_filter_or_are_gone() {
    let red = r#"(at: 1, do: AddTag(actor: "near", tag: "Red"))"#;
    assert_eq!(shot(r#"lifetime: 9, filter: (none: ["Red"])"#, red), ["far 4.75"]);
    let gone = r#"(at: 1, do: Despawn(actor: "near")), (at: 1, do: Despawn(actor: "hero"))"#;
    assert_eq!(shot("lifetime: 9", gone), ["far 4.75"]);
}

#[test]
fn an_actor_can_step_out_of_a_projectiles_way_or_into_it() {
    let step = |actor: &str, x: f64, y: f64| {
        shot("lifetime: 9", &format!(r#"(at: 1, do: Move(actor: "{actor}", to: ({x}, {y})))"#))
    };
    assert_eq!(step("near", 4.0, 1.0), ["far 4.75"]);
    assert_eq!(step("near", 1.0, 0.0), ["far 4.75"]);
    assert_eq!(step("side", 2.0, 0.0), ["side 1"]);
    assert_eq!(step("side", 3.0, 0.0), ["side 1.25"]);
}
