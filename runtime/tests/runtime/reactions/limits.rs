//! Chains of reactions end, and reactions cost nothing where there are none.

use super::shorthand::*;

fn was_stopped(arena: &mut Arena) -> bool {
    arena.warnings().iter().any(|warning| matches!(warning, Warning::ChainStopped { .. }))
}

fn in_nearby(steps: &str, depth: usize) -> String {
    (0..depth).fold(steps.to_owned(), |steps, _| format!("Nearby(radius: 1, steps: [{steps}])"))
}

#[test]
fn the_deepest_chains_of_reactions_stop_on_a_small_stack() {
    on_a_small_stack(|| {
        let links = [
            ("Incoming Damage", r#"Modify(attribute: "Damage", op: Add, magnitude: 1)"#),
            ("Taken Health", r#"Apply(effect: "Hit")"#),
            ("Receiving Buff", r#"Apply(effect: "Haste")"#),
            ("Received Buff", r#"Apply(effect: "Haste")"#),
            ("Event Event.Go", r#"Send(event: "Event.Go")"#),
            ("Incoming Health", r#"Apply(effect: "Tick")"#),
        ];
        for ((occasion, step), depth) in links.into_iter().flat_map(|link| [(link, 0), (link, 3)]) {
            // Each link makes a new copy, which is not yet running and so may answer.
            let steps = format!(r#"Apply(effect: "Link"), RemoveSelf(), {}"#, in_nearby(step, depth));
            let mut arena = novice(&[
                ("Link", &upon(occasion, &steps)),
                ("Tick", r#"(parent: "Hit", duration: Seconds(1), period: (every: 1))"#),
                ("Go", r#"(parent: "Hit", on_applied: [Apply(effect: "Haste"), Send(event: "Event.Go")])"#),
            ]);
            arena.apply_all(&["Link", "Go"]);
            assert!(was_stopped(&mut arena), "{occasion}");
        }
    });
}

#[test]
fn many_thorns_against_many_run_out_of_work_and_the_next_hit_is_answered_afresh() {
    on_a_small_stack(|| {
        let mut arena = novice(&[("Thorns", &upon("Taken Damage", &strike_back("1")))]);
        for _ in 0..12 {
            arena.apply("Thorns");
            arena.wear("Thorns");
        }
        arena.apply("Hit");
        assert!(was_stopped(&mut arena));
        let stranger = arena.spawn();
        arena.apply_between("Hit", stranger, arena.dummy);
        assert_eq!(arena.get_on(stranger, "Health"), 1000.0 - 12.0);
    });
}

#[test]
fn an_effect_that_cuts_itself_short_and_comes_back_never_leaves_an_end_due_at_once() {
    on_a_small_stack(|| {
        for depth in 0..4 {
            let text = format!(
                r#"(duration: Seconds(1), on_applied: [{}], on_expired: [Apply(effect: "Spark")])"#,
                in_nearby("Extend(seconds: -9)", depth)
            );
            let mut arena = novice(&[("Spark", &text)]);
            arena.apply("Spark");
            assert!(was_stopped(&mut arena));
            let mut effects = arena.world.effects(arena.dummy).unwrap();
            assert!(effects.all(|active| active.remaining() == Some(seconds(1.0))));
        }
    });
}

/// The least work in which 20 hits between two actors can be played, while a bystander has these effects.
#[cfg(feature = "scenario")]
fn work_of_hits(bystander: &str, target: &str) -> u64 {
    let story = |times: u32| {
        format!(
            r#"(duration: 30, steps: [(at: 0, do: Apply(effect: "Hit", source: "hero", target: "dummy"), every: 1, times: {times})],
            actors: {{"hero": (template: "Fighter"), "dummy": (template: "Fighter", effects: [{target}]),
                "bystander": (template: "Fighter", effects: [{bystander}])}})"#
        )
    };
    let ear = upon("Taken Damage", "");
    let library =
        library(&with_common(&[("Ear", &ear), ("Short.scenario", &story(1)), ("Long.scenario", &story(21))]));
    let limits: Vec<u64> = (0..4096).collect();
    let [short, long] = ["Short", "Long"].map(|name| {
        limits.partition_point(|limit| {
            let options = scenario::Options::default().most_work(*limit);
            scenario::Playback::new(&library, name, options).unwrap().play(&mut NoHost).is_err()
        })
    });
    (long - short) as u64
}

#[cfg(feature = "scenario")]
#[test]
fn actors_without_reactions_do_no_work_for_them() {
    let plain = work_of_hits("", "");
    assert_eq!(work_of_hits(r#""Ear", "Ear", "Ear""#, r#""Aura", "Aura", "Aura""#), plain);
    assert!(work_of_hits("", r#""Ear""#) >= plain + 20);
}
