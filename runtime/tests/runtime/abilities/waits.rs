//! The nodes that wait for time, the world or the player.

use super::caster::*;

#[test]
fn a_stopped_task_leaves_by_no_exit() {
    let mut arena = casting(
        "slow = WaitDelay(seconds: 2); fast = WaitDelay(seconds: 1); activated -> slow -> $2; activated -> fast -> slow.stop;
        ended -> $9",
    );
    arena.until(5.0);
    assert_eq!(arena.timeline(), [(1.0, 9.0)]);
}

#[test]
fn an_interval_runs_so_many_times_and_its_rounding_never_adds_up() {
    for (at_once, times) in [(false, [0.333_333, 0.666_667, 1.0]), (true, [0.0, 0.333_333, 0.666_667])] {
        let mut arena = casting(&format!(
            r#"beat = RepeatEvery(seconds: "1 / 3", times: 3, at_once: {at_once}); activated -> beat -> $0;
            beat.index -> $0.magnitude; beat.done -> $9"#
        ));
        arena.until(5.0);
        assert_eq!(arena.timeline(), [(times[0], 0.0), (times[1], 1.0), (times[2], 2.0), (times[2], 9.0)]);
    }
}

#[test]
fn an_interval_without_a_count_goes_on_and_is_at_least_a_millisecond() {
    let mut arena = casting(r#"beat = RepeatEvery(seconds: "self.Tally"); activated -> beat -> $1"#);
    arena.until(0.01);
    assert_eq!((arena.heard().len(), arena.running()), (10, vec!["A"]));
}

#[test]
fn an_event_wait_hears_tags_below_its_own_unless_it_is_exact() {
    for (fields, expected) in
        [("", &[2.0][..]), ("repeat: true", &[2.0, 3.0]), ("exact: true", &[3.0]), ("on: Target", &[])]
    {
        let mut arena = casting(&format!(
            r#"wait = WaitEvent(event: "Event.Hit", {fields}); activated -> wait -> $0; wait.magnitude -> $0.magnitude"#
        ));
        [("Event", 1.0), ("Event.Hit.Hard", 2.0), ("Event.Hit", 3.0)]
            .into_iter()
            .for_each(|(tag, n)| arena.send(tag, n));
        assert_eq!(arena.heard(), expected, "{fields}");
    }
}

#[test]
fn an_event_wait_gives_the_events_tag_sender_and_targets() {
    let mut arena = casting(
        r#"wait = WaitEvent(event: "Event", on: Target); mark = AddTag(tag: "Red"); hit = ApplyEffect(effect: "Hit");
        wait.tag -> mark.tag; wait.instigator -> mark.targets; wait.targets -> hit.targets; activated -> wait -> mark -> hit"#,
    );
    let (sender, victim) = (arena.spawn(), arena.spawn());
    arena.call(|game, _, dummy| {
        game.send_event(dummy, "Event.Go", &Payload::at(victim).with_instigator(sender))
    });
    assert_eq!((arena.world.tag_count(sender, "Event.Go"), arena.get_on(victim, "Health")), (Ok(1), 990.0));
}

#[test]
fn a_wait_does_not_hear_the_event_that_started_its_ability() {
    let mut arena = solo(
        r#"triggers: [Event("Event.Go")]"#,
        r#"wait = WaitEvent(event: "Event.Go"); activated -> wait -> $1"#,
    );
    arena.send("Event.Go", 0.0);
    assert_eq!((arena.heard(), arena.running()), (vec![], vec!["A"]));
}

#[test]
fn tag_waits_go_on_at_once_if_they_hold_and_then_only_as_the_count_crosses_zero() {
    let mut arena = casting(
        r#"on = WaitTagAdded(tag: "State", on: Target, repeat: true); off = WaitTagRemoved(tag: "State", on: Target, repeat: true);
        once = WaitTagAdded(tag: "State", on: Target); activated -> on -> $1; activated -> off -> $0; activated -> once -> $2"#,
    );
    arena.tag("State.Wet");
    arena.tag("State.Debuff");
    arena.untag("State.Wet");
    arena.untag("State.Debuff");
    arena.tag("State");
    assert_eq!(arena.heard(), [0.0, 1.0, 2.0, 0.0, 1.0]);
}

#[test]
fn an_attribute_wait_gives_old_and_new_and_misses_a_meta_attributes_return_to_zero() {
    for (attribute, expected) in
        [("Health", [1000.0, 990.0, 990.0, 980.0]), ("Damage", [0.0, 10.0, 0.0, 10.0])]
    {
        let mut arena = casting(&format!(
            r#"wait = WaitAttributeChange(attribute: "{attribute}", on: Target, repeat: true);
            wait.old -> $0.magnitude; wait.new -> $1.magnitude; activated -> wait -> $0 -> $1"#
        ));
        arena.apply_all(&["Hit", "Hit"]);
        assert_eq!(arena.heard(), expected);
    }
}

#[test]
fn a_threshold_is_fixed_at_the_start_and_reached_and_left_by_its_comparison() {
    // Mana goes 100, 50, 40, 60. A value that leaves is negated.
    let cases = [
        ("Below", &[40.0, -60.0][..]),
        ("AtMost", &[50.0, -60.0]),
        ("AtLeast", &[100.0, -40.0, 60.0]),
        ("Above", &[100.0, -50.0, 60.0]),
    ];
    for (comparison, expected) in cases {
        let mut arena = casting(&format!(
            r#"wait = WaitAttributeThreshold(attribute: "Mana", is: {comparison}, threshold: "self.Mana / 2", repeat: true);
            wait.value -> $0.magnitude; activated -> wait -> $0; wait.left -> $-self.Mana"#
        ));
        [50.0, 40.0, 60.0].into_iter().for_each(|mana| arena.set_own("Mana", mana));
        assert_eq!(arena.heard(), expected, "{comparison}");
    }
}

#[test]
fn an_application_wait_matches_by_name_or_tag_and_gives_the_handle_and_source() {
    let mut arena = casting(
        r#"named = WaitEffectApplied(effect: "Hit", on: Target, repeat: true); tagged = WaitEffectApplied(tags: ["Blue"], on: Target);
        take = RemoveEffect(); mark = AddTag(tag: "Red", to: Target); tagged.handle -> take.handle; tagged.source -> mark.targets;
        activated -> named -> $target.Health; activated -> tagged -> take -> mark"#,
    );
    arena.apply_all(&["Haste", "Hit", "Aura", "Hit", "Aura"]);
    assert_eq!(
        (arena.heard(), arena.effects(), arena.holds("Red")),
        (vec![990.0, 980.0], vec!["Haste", "Aura"], 1)
    );
}

#[test]
fn a_removal_wait_says_whether_the_effect_expired() {
    let mut arena = casting(
        r#"wait = WaitEffectRemoved(tags: ["Buff"], on: Target, repeat: true); wait.expired -> $0.magnitude; activated -> wait -> $0"#,
    );
    arena.apply_all(&["Haste", "Aura"]);
    arena.remove("Aura");
    arena.remove("Haste");
    arena.apply("Haste");
    arena.until(5.0);
    assert_eq!(arena.timeline(), [(0.0, 0.0), (2.0, 1.0)]);
}

#[test]
fn a_wait_on_a_handle_follows_that_effect_alone_and_goes_on_if_it_is_gone() {
    let text = r#"put = ApplyEffect(effect: "Haste"); wait = WaitEffectRemoved(repeat: true); late = WaitEffectRemoved();
        put.handle -> wait.handle; put.handle -> late.handle; activated -> put -> wait -> $1 -> late -> $2"#;
    let mut arena = solo("", text);
    arena.apply("Haste");
    arena.until(1.0);
    arena.cast("A");
    arena.until(5.0);
    assert_eq!((arena.timeline(), arena.is_idle()), (vec![(3.0, 1.0), (3.0, 2.0)], true));
}

#[test]
fn a_stack_wait_hears_changes_from_and_to_zero_but_not_a_full_stack() {
    let mut arena = casting(
        r#"wait = WaitStackChange(effect: "Pile", on: Target, repeat: true); both = Formula(inputs: ["a", "b"], value: "10 * a + b");
        wait.old -> both.a; wait.new -> both.b; both.value -> $0.magnitude; activated -> wait -> $0"#,
    );
    let pile = arena.apply_stacks("Pile", 2).unwrap();
    arena.apply_stacks("Pile", 3);
    arena.apply("Pile");
    arena.drive().remove_stacks(pile, 1).unwrap();
    arena.remove("Pile");
    assert_eq!(arena.heard(), [2.0, 25.0, 54.0, 40.0]);
}

#[test]
fn a_press_goes_to_the_wait_for_it_and_starts_nothing() {
    let text = "again = WaitInputPress(repeat: true); again.waited -> $0.magnitude; activated -> again -> $0";
    let mut arena = solo("instancing: PerExecution", text);
    for time in [1.0, 1.5, 3.0] {
        arena.until(time);
        arena.press();
        arena.release();
    }
    assert_eq!(
        (arena.heard(), arena.running(), arena.first_task().waiting()),
        (vec![0.5, 2.0], vec!["A"], Waiting::Press)
    );
}

#[test]
fn a_release_gives_the_time_since_the_press() {
    let mut arena = solo(
        "",
        "wind = WaitDelay(seconds: 1); up = WaitInputRelease(); up.held -> $0.magnitude; activated -> wind -> up -> $0",
    );
    arena.press();
    arena.until(2.5);
    assert_eq!((arena.first_grant().is_pressed(), arena.first_task().waiting()), (true, Waiting::Release));
    arena.release();
    assert_eq!(arena.heard(), [2.5]);
}

#[test]
fn a_button_that_is_up_already_counts_only_if_the_node_says_so() {
    for (flag, expected) in [(true, &[1.0][..]), (false, &[])] {
        let text = format!("up = WaitInputRelease(if_already_up: {flag}); activated -> up -> $1");
        assert_eq!(casting(&text).heard(), expected);
    }
}

#[test]
fn each_confirmation_answers_only_what_was_waiting() {
    let mut arena = casting(
        r#"first = WaitConfirm; second = WaitConfirm; hit = ApplyEffect(effect: "Hit"); first.targets -> hit.targets;
        activated -> first -> hit -> second -> $1; second.cancelled -> $2"#,
    );
    assert_eq!(arena.call(|game, hero, _| game.confirm(hero, &hero.into())), 1);
    assert_eq!(arena.call(|game, hero, _| game.decline(hero)), 1);
    assert_eq!((arena.heard(), arena.own("Health")), (vec![2.0], 990.0));
}

#[test]
fn ability_waits_hear_other_activations_and_commits_that_match() {
    let text = r#"starts = WaitAbilityActivated(tags: ["Kind"], repeat: true); pays = WaitAbilityCommitted(repeat: true);
        theirs = WaitAbilityActivated(ability: "C", on: Target); pay = Commit;
        activated -> starts -> $1; activated -> pays -> $2; activated -> theirs -> $3; activated -> pay"#;
    let mut arena = caster(&[
        ("A.ability", &asset("", text)),
        ("B.ability", &asset(r#"tags: ["Kind.Move"]"#, "pay = CommitCost; activated -> pay")),
        ("C.ability", "()"),
    ]);
    arena.call(|game, _, dummy| game.grant(dummy, "C", Grant::default()));
    ["A", "B", "C"].into_iter().for_each(|ability| _ = arena.cast(ability));
    arena.call(|game, _, dummy| game.activate(dummy, "C", &Payload::default()));
    assert_eq!(arena.heard(), [1.0, 2.0, 3.0]);
}

#[test]
fn a_wait_on_an_actor_stops_when_that_actor_is_despawned() {
    let mut arena =
        casting(r#"wait = WaitTagAdded(tag: "Red", on: Target); activated -> wait -> $1; ended -> $9"#);
    arena.call(|game, _, dummy| game.despawn(dummy));
    arena.cast("A");
    assert_eq!(arena.heard(), [9.0, 9.0]);
}
