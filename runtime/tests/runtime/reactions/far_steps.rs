//! `Extend`, `ChangeCooldown` and `Nearby`.

use super::shorthand::*;

fn doing(steps: &str) -> String {
    format!("(execution: [{steps}])")
}

#[test]
fn extend_moves_the_end_of_what_matches_and_leaves_the_endless_alone() {
    let mut arena = novice(&[
        ("Mine", &doing(r#"Extend(effect: "Haste", from: Source, seconds: 3)"#)),
        ("Tagged", &doing(r#"Extend(tags: ["Buff", "Blue"], seconds: -0.5)"#)),
    ]);
    let mine = arena.apply("Haste").unwrap();
    let theirs = arena.apply_between("Haste", arena.dummy, arena.dummy).unwrap();
    arena.apply_all(&["Aura", "Mine", "Tagged"]);
    assert_eq!([arena.remaining(mine), arena.remaining(theirs)], [4.5, 1.5]);
    arena.until(4.5);
    assert_eq!(arena.effects(), ["Aura"]);
}

#[test]
fn an_effect_that_is_left_no_time_expires_at_once() {
    let fields = format!("duration: Seconds(3), on_expired: [{}], on_removed: [{}]", note("7"), note("8"));
    let steps = "Extend(seconds: -2),".to_owned() + &note("stacks(target, 'Sleep')");
    let mut arena = novice(&[("Sleep", &reacting(&fields, &[on("Taken Damage", &steps)]))]);
    arena.apply_all(&["Sleep", "Hit", "Hit"]);
    assert_eq!(arena.heard(), [1.0, 7.0, 0.0]);
}

#[test]
fn change_cooldown_reaches_abilities_by_name_by_tag_or_all_of_them() {
    let changes = r#"ChangeCooldown(on: Source, ability: "A", change: Shorten, amount: 4),
        ChangeCooldown(on: Source, tags: ["Kind"], change: Lengthen, amount: 2), ChangeCooldown(change: Reset),
        ChangeCooldown(on: Source, change: SpeedUp, amount: 2),"#;
    let mut arena = caster(&[
        ("A.ability", &asset("cooldown: (seconds: 10)", PAY)),
        ("B.ability", &asset(r#"cooldown: (seconds: 10), tags: ["Kind.Move"]"#, PAY)),
        (
            "Hurry",
            &doing(&[changes, &note("cooldown(source, 'A')"), &note("cooldown(source, 'B')")].concat()),
        ),
    ]);
    arena.press();
    arena.apply("Hurry");
    assert_eq!(arena.heard(), [(10.0 - 4.0) / 2.0, (10.0 + 2.0) / 2.0]);
}

/// Everyone is near, for a radius of 5.
struct Crowd;

impl Host for Crowd {
    fn find_targets(&mut self, world: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        (query.radius == 5.0).then(|| world.actors().collect())
    }
}

#[test]
fn nearby_filters_sorts_and_keeps_the_first_few_or_finds_just_the_middle_if_the_game_does_not_answer() {
    let text = doing(&format!(
        r#"Let(name: "sum", value: 0), Nearby(radius: "level", filter: (none: ["Red"]), sort_by: "-other.Tally", most: 2,
            steps: [{}{}]), {}"#,
        note("other.Tally"),
        set("sum", "sum + other.Tally"),
        note("sum")
    ));
    let mut arena = novice(&[("Pulse", &text)]).hosted_by(Crowd);
    let actors = [arena.hero, arena.dummy, arena.spawn(), arena.spawn()];
    actors
        .into_iter()
        .zip([1.0, 2.0, 4.0, 8.0])
        .for_each(|(actor, tally)| arena.set_on(actor, "Tally", tally));
    arena.tag_on(actors[3], "Red");
    arena.apply_level("Pulse", 5.0);
    arena.apply("Pulse");
    assert_eq!(arena.heard(), [4.0, 2.0, 6.0, 2.0, 2.0]);
}

#[cfg(feature = "scenario")]
#[test]
fn on_the_stage_nearby_finds_the_middle_and_then_the_nearest_up_to_the_edge() {
    let actors = [("far", 16), ("edge", 15), ("middle", 10), ("near", 8), ("hero", 0)].map(|(name, x)| {
        format!(r#""{name}": (template: "Fighter", position: ({x}, 0), values: {{"Tally": {x}}}),"#)
    });
    let story = format!(
        r#"(duration: 1, actors: {{{}}}, steps: [(at: 0, do: Apply(effect: "Pulse", source: "hero", target: "middle"))])"#,
        actors.concat()
    );
    let pulse = doing(&format!("Nearby(radius: 5, steps: [{}])", note("other.Tally")));
    let library = library(&[("Pulse", &pulse), ("Story.scenario", &story)]);
    let options = scenario::Options::default().listen(Interest::GAMEPLAY);
    let mut playback = scenario::Playback::new(&library, "Story", options).unwrap();
    playback.play(&mut NoHost).unwrap();
    let found = playback.drain_events().filter_map(|event| match event.kind {
        EventKind::Sent { magnitude, .. } => Some(magnitude),
        _ => None,
    });
    assert_eq!(found.collect::<Vec<_>>(), [10.0, 8.0, 15.0]);
}
