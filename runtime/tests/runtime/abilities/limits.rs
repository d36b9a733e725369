//! Graphs that would never stop come to an end, with a warning and with nothing left behind.

use super::caster::*;
use super::ending::{GLOW, LENDER, LENDER_FIELDS, assert_nothing_is_left};

/// Casts `A` and plays for a minute, on a small stack.
fn stops(fields: &'static str, text: &'static str, expected: fn(&Warning) -> bool) {
    on_a_small_stack(move || {
        let ability = asset(&format!("{LENDER_FIELDS}, {fields}"), &format!("{LENDER} {text}"));
        let jolt = r#"(length: 1, slot: "Arm", sections: [(name: "Top", start: 0)], notifies: [(at: 0, event: "Data")])"#;
        let mut arena = caster(&[("A.ability", &ability), ("Jolt.montage", jolt), GLOW]);
        arena.cast("A");
        arena.until(60.0);
        let warnings = arena.clone().warnings();
        assert!(warnings.iter().any(expected), "{warnings:?}");
        assert_nothing_is_left(&mut arena);
    });
}

fn graph_stopped(warning: &Warning) -> bool {
    matches!(warning, Warning::GraphStopped { .. })
}

fn chain_stopped(warning: &Warning) -> bool {
    matches!(warning, Warning::ChainStopped { .. })
}

#[test]
fn a_loop_that_surely_has_no_wait_is_a_check_error() {
    let errors =
        Library::compile(&project(&[("A.ability", &asset("", "activated -> $1 -> $2 -> $1"))])).unwrap_err();
    assert!(errors.to_string().contains("has no wait in it"), "{errors}");
}

#[test]
fn a_loop_whose_wait_comes_to_zero_stops_at_the_budget() {
    stops("", r#"spin = WaitDelay(seconds: "self.Tally"); lent -> spin -> spin"#, graph_stopped);
}

#[test]
fn a_huge_repeat_stops_at_the_budget() {
    stops("", "spin = Repeat(times: 1e18); lent -> spin", graph_stopped);
}

#[test]
fn tasks_that_breed_stop_at_their_limit() {
    let text = "wait = WaitDelay(seconds: 0.01); two = Sequence(count: 2); lent -> wait -> two; two.1 -> wait; two.2 -> wait";
    stops("", text, graph_stopped);
}

#[test]
fn an_ability_that_triggers_itself_stops_at_the_most_instances() {
    let fields = r#"instancing: PerExecution, triggers: [Event("Event.Go")]"#;
    stops(fields, r#"go = SendEvent(event: "Event.Go"); lent -> go"#, |warning| {
        matches!(warning, Warning::PastLimit { limit: Limit::RunningAbilities, .. })
    });
}

#[test]
fn an_ability_that_retriggers_itself_stops() {
    stops("retrigger: true", r#"go = ActivateAbility(ability: "A"); lent -> go"#, chain_stopped);
}

#[test]
fn a_wait_that_wakes_itself_stops() {
    let text = r#"echo = WaitEvent(event: "Event.Go"); go = SendEvent(event: "Event.Go"); stop = End;
        lent -> echo -> echo; lent -> go; echo -> go; play.completed -> stop"#;
    stops("", text, chain_stopped);
}

#[test]
fn a_montage_that_restarts_at_zero_stops() {
    stops("", r#"jolt = PlayMontage(montage: "Jolt"); lent -> jolt; jolt.notify -> jolt"#, chain_stopped);
}

#[test]
fn a_montage_that_jumps_back_at_zero_stops() {
    let text = r#"jolt = PlayMontage(montage: "Jolt"); back = JumpToSection(montage: "Jolt", section: "Top");
        lent -> jolt; jolt.notify -> back"#;
    stops("", text, chain_stopped);
}

#[test]
fn montages_that_answer_each_interruption_stop() {
    let text = r#"a = PlayMontage(montage: "Jolt"); b = PlayMontage(montage: "Jolt"); lent -> a; lent -> b;
        a.interrupted -> a; a.cancelled -> a; b.interrupted -> b; b.cancelled -> b"#;
    stops("", text, chain_stopped);
}

#[test]
fn abilities_that_trigger_each_other_through_damage_stop_and_name_the_chain() {
    on_a_small_stack(|| {
        let thorns = r#"hit = ApplyEffect(effect: "Prick", to: Instigator); activated -> hit"#;
        let mut arena = caster(&[
            ("A.ability", &asset(r#"instancing: NonInstanced, triggers: [Event("Event.Hit")]"#, thorns)),
            (
                "Prick",
                r#"(modifiers: [(attribute: "Damage", op: Add, magnitude: 1)], on_applied: [Send(event: "Event.Hit")])"#,
            ),
        ]);
        arena.call(|game, _, dummy| game.grant(dummy, "A", Grant::default()));
        arena.drive().set_work_limit(1000);
        arena.apply("Prick");
        let [Warning::ChainStopped { chain, .. }, ..] = &arena.clone().warnings()[..] else { panic!() };
        assert_eq!(arena.world.library().ability_of(chain[1]), Some(arena.id("A")));
        assert_nothing_is_left(&mut arena);
    });
}

#[test]
fn a_passive_that_grants_and_revokes_itself_stops() {
    on_a_small_stack(|| {
        let text = r#"off = RemoveEffect(effect: "Form", from: Owner); on = ApplyEffect(effect: "Form", to: Owner);
            activated -> off; ended -> on"#;
        let mut arena = novice(&[
            ("A.ability", &asset("instancing: PerExecution, triggers: [Granted]", text)),
            ("Form", r#"(duration: Infinite, abilities: [(ability: "A")])"#),
        ]);
        let hero = arena.hero;
        arena.drive().set_work_limit(1000);
        let _stopped = arena.world.spec("Form", hero).and_then(|form| arena.drive().apply(&form, hero));
        assert!(arena.clone().warnings().iter().any(chain_stopped));
        assert_eq!(arena.world.grants(hero).unwrap().count(), arena.world.effects(hero).unwrap().count());
        assert_nothing_is_left(&mut arena);
    });
}

#[test]
fn an_actor_runs_at_most_1024_instances() {
    let mut arena = solo("instancing: PerExecution", HOLD);
    (0..1024).for_each(|_| _ = arena.cast("A"));
    assert_eq!(arena.denial("A"), "the actor has too many running abilities");
}

#[test]
fn the_budget_is_for_each_scheduled_item_and_not_for_an_advance() {
    let mut arena = casting(
        "beat = RepeatEvery(seconds: 1); loop = Repeat(times: 1000); activated -> beat -> loop; loop.done -> $1",
    );
    arena.until(20.0);
    assert_eq!(arena.heard().len(), 20);
}
