//! A context field stays with the hit that it was set for.

use crate::abilities::caster::*;

const HURT: &str = r#"Modify(attribute: "Damage", op: Add, magnitude: 1)"#;
const MARK: &str = r#"SetContext(field: "critical", value: 1)"#;

/// Whether each change to Damage so far was critical.
fn crits(arena: &mut Arena) -> Vec<bool> {
    let (damage, critical) = (arena.id::<AttributeId>("Damage"), arena.id("critical"));
    arena.picked(|event, _| match &event.kind {
        EventKind::Executed { attribute, context, .. } if *attribute == damage => {
            Some(context.field(critical) != 0.0)
        }
        _ => None,
    })
}

fn after_a_crit(more: &str, files: &[File<'_>], worn: &[&str]) -> Vec<bool> {
    let crit = format!("(execution: [{MARK}, {HURT}, {more}])");
    let mut arena = novice(&[&[("Crit", &*crit)], files].concat());
    arena.apply_all(worn);
    arena.apply("Crit");
    crits(&mut arena)
}

#[test]
fn an_applied_effect_has_only_the_fields_that_it_is_given() {
    assert_eq!(after_a_crit(r#"Apply(effect: "Hit")"#, &[], &[]), [true, false]);
    let passed = r#"Apply(effect: "Hit", context: {"critical": "context.critical"})"#;
    assert_eq!(after_a_crit(passed, &[], &[]), [true, true]);
}

#[test]
fn a_reaction_reads_the_fields_and_its_own_change_has_them_only_if_passed_on() {
    for (passed_on, answer) in [(false, false), (true, true)] {
        let back = format!(
            r#"Modify(on: Other, attribute: "Damage", op: Add, magnitude: 1, passed_on: {passed_on})"#
        );
        let steps = format!(r#"{back}, If(condition: "context.critical", then: [{back}])"#);
        let thorns = format!(r#"(duration: Infinite, reactions: [(on: Taken("Damage"), steps: [{steps}])])"#);
        assert_eq!(after_a_crit("", &[("Thorns", &thorns)], &["Thorns"]), [true, answer, answer]);
    }
}

#[test]
fn an_ability_that_a_hits_event_starts_is_no_part_of_that_hit() {
    let counter =
        asset(r#"triggers: [Event("Event.Go")]"#, r#"hit = ApplyEffect(effect: "Hit"); activated -> hit"#);
    let fighter = ("Fighter.actor", r#"(sets: ["Vitals"], abilities: [(ability: "Counter")])"#);
    let files = [("Counter.ability", &*counter), fighter];
    assert_eq!(after_a_crit(r#"Send(event: "Event.Go")"#, &files, &[]), [true, false]);
    let passed = r#"Send(event: "Event.Go", context: {"critical": "context.critical"})"#;
    assert_eq!(after_a_crit(passed, &files, &[]), [true, true]);
}

#[test]
fn one_critical_tick_leaves_the_next_alone_and_a_field_set_on_landing_reaches_them_all() {
    let ticks = "duration: Seconds(3), period: (every: 1, on_application: false)";
    let once = format!(r#"({ticks}, execution: [If(condition: "elapsed == 1", then: [{MARK}]), {HURT}])"#);
    let always = format!("({ticks}, on_applied: [{MARK}], execution: [{HURT}])");
    for (burn, expected) in [(once, [true, false, false]), (always, [true; 3])] {
        let mut arena = novice(&[("Burn", &burn)]);
        arena.apply("Burn");
        arena.until(3.0);
        assert_eq!(crits(&mut arena), expected);
    }
}

#[test]
fn what_a_reaction_sets_for_one_change_can_be_read_after_it_and_misses_the_next() {
    let luck = format!(
        r#"(duration: Infinite, reactions: [(on: Outgoing("Damage"), cooldown: 1, steps: [{MARK}])])"#
    );
    let note = r#"Send(event: "Note", magnitude: "context.critical")"#;
    let twice = format!("(execution: [{HURT}, {note}, {HURT}, {note}])");
    let mut arena = novice(&[("Luck", &luck), ("Twice", &twice)]);
    arena.wear("Luck");
    arena.apply("Twice");
    assert_eq!((crits(&mut arena.clone()), arena.notes()), (vec![true, false], vec![1.0, 0.0]));
}

#[test]
fn each_hit_of_an_area_has_its_own_fields() {
    let round = format!(
        r#"Nearby(radius: 1, steps: [If(condition: "target.Health == 1000", then: [{MARK}]), {HURT}])"#
    );
    let mut arena = novice(&[("Cleave", &format!("(execution: [{round}, {round}])"))]);
    arena.apply("Cleave");
    assert_eq!(crits(&mut arena), [true, false]);
}

#[test]
fn a_reaction_that_sets_a_field_gives_it_to_its_own_change() {
    let steps = r#"SetContext(field: "critical", value: "context.critical"), Modify(on: Other, attribute: "Damage", op: Add, magnitude: 1)"#;
    let thorns = format!(r#"(duration: Infinite, reactions: [(on: Taken("Damage"), steps: [{steps}])])"#);
    assert_eq!(after_a_crit("", &[("Thorns", &thorns)], &["Thorns"]), [true, true]);
}
