//! Reactions to executed changes, and what all reactions have in common.

use super::shorthand::*;

#[test]
fn a_change_passes_outgoing_and_incoming_is_spent_and_then_is_dealt_and_taken() {
    let report = |mark: u32| note(&format!("{mark}")) + &note("amount");
    let both = |first: &str, marks: [u32; 2], change: &str, second: &str| {
        let after = report(marks[1]) + &note("other.Health + target.Health");
        reacting("", &[on(second, &after), on(first, &(report(marks[0]) + &set("amount", change)))])
    };
    let mut arena = novice(&[
        ("Armor", &both("Incoming Damage", [2, 4], "amount - 4", "Taken Damage")),
        ("Fury", &both("Outgoing Damage", [1, 3], "amount * 3", "Dealt Damage")),
    ]);
    arena.apply("Armor");
    let fury = arena.wear("Fury");
    arena.apply("Hit");
    assert_eq!(arena.clone().heard(), [1.0, 10.0, 2.0, 30.0, 3.0, 26.0, 1974.0, 4.0, 26.0, 1974.0]);
    let trails = arena.picked(|event, _| match &event.kind {
        EventKind::Executed { asked, reactions, .. } => Some((*asked, reactions.to_vec())),
        _ => None,
    });
    assert_eq!(trails[0], (10.0, vec![(arena.id("Fury"), 30.0), (arena.id("Armor"), 26.0)]));
    arena.take_off(fury);
    arena.apply_between("Hit", arena.dummy, arena.hero);
    assert_eq!((arena.wounds(), arena.heard()), ([10.0, 26.0], vec![]));
}

#[test]
fn only_an_executed_add_is_answered_and_taken_has_the_change_after_bounds() {
    let mut arena = novice(&[
        ("Ear", &reacting("", &[on("Incoming Mana", &note("amount")), on("Taken Mana", &note("amount"))])),
        ("Halve", &instant("Mana", "Multiply", "0.5")),
        ("Boon", &lasting("Mana", "Add", "0")),
        ("Drain", &instant("Mana", "AddFinal", "-70")),
    ]);
    arena.apply_all(&["Ear", "Halve", "Boon", "Hit"]);
    arena.set("Mana", 40.0);
    arena.apply("Drain");
    assert_eq!(arena.heard(), [-70.0, -40.0]);
}

#[test]
fn reactions_run_by_order_then_soonest_expiry_then_age() {
    let ear = |duration: &str, order: i32| {
        reacting(
            &format!("duration: {duration}"),
            &[on(&format!("Taken Damage, order: {order}"), &note("level"))],
        )
    };
    let mut arena = novice(&[
        ("Late", &ear("Seconds(1)", 1)),
        ("Endless", &ear("Infinite", 0)),
        ("Long", &ear("Seconds(9)", 0)),
        ("Short", &ear("Seconds(2)", 0)),
        ("Early", &ear("Infinite", -1)),
    ]);
    for (effect, level) in [("Late", 6), ("Endless", 5), ("Long", 3), ("Long", 4), ("Short", 2), ("Early", 1)]
    {
        arena.apply_level(effect, level.into());
    }
    arena.apply("Hit");
    assert_eq!(arena.heard(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
}

#[test]
fn a_reaction_keeps_its_own_parties_and_numbers_and_has_the_effect_and_context_of_what_happened() {
    let own = ["source.Tally", "target.Tally", "level", "stacks", "caller('Data')"];
    let happened = ["other.Tally", "context.critical", "has(effect, 'Red')", "has(effect, 'Green')"];
    let steps: String = own.into_iter().chain(happened).map(note).collect();
    let mut arena = novice(&[
        ("Ear", &reacting(r#"tags: ["Green"]"#, &[on("Taken Damage, when: \"amount > 10\"", &steps)])),
        ("Burn", r#"(parent: "Hit", tags: ["Red"])"#),
    ]);
    let stranger = arena.spawn();
    for (actor, tally) in [(arena.hero, 1.0), (arena.dummy, 2.0), (stranger, 6.0)] {
        arena.set_on(actor, "Tally", tally);
    }
    arena.apply_spec(arena.spec("Ear").with_level(3.0).with_stacks(4).with_caller(arena.id("Data"), 5.0));
    let critical = Context::default().with_field(arena.id("critical"), 7.0);
    let burn = arena.world.spec("Burn", stranger).unwrap().with_context(critical);
    arena.apply_spec(burn.clone());
    arena.apply_spec(burn.with_level(2.0));
    assert_eq!(arena.heard(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 1.0, 0.0]);
}

#[test]
fn a_field_set_before_a_change_reaches_the_rest_of_that_execution_and_not_the_next_tick() {
    let crit = r#"SetContext(field: "critical", value: 1), RemoveSelf()"#;
    let late = note("context.critical") + r#"SetContext(field: "critical", value: 5)"#;
    let drip = format!(
        r#"(parent: "Hit", duration: Seconds(1), period: (every: 1), execution: [{}])"#,
        note("context.critical")
    );
    let mut arena = novice(&[
        ("Crit", &upon("Outgoing Damage", crit)),
        ("Ear", &upon("Taken Damage", &late)),
        ("Drip", &drip),
    ]);
    arena.wear("Crit");
    arena.apply_all(&["Ear", "Drip"]);
    arena.until(1.0);
    assert_eq!(arena.heard(), [1.0, 1.0, 0.0, 0.0]);
}

#[test]
fn an_effect_that_is_inhibited_removed_or_new_when_its_turn_comes_does_not_react() {
    let meddle = r#"Remove(effect: "Gone"), Apply(effect: "Aura"), Apply(effect: "Ear", level: 3)"#;
    let mut arena = novice(&[
        ("Meddler", &upon("Taken Damage", &format!("{meddle}, RemoveSelf(), {}", note("level")))),
        ("Ear", &upon("Taken Damage", &note("level"))),
        ("Gone", r#"(parent: "Ear")"#),
        ("Shy", r#"(parent: "Ear", ongoing: (none: ["Blue"]))"#),
    ]);
    arena.apply_level("Meddler", 2.0);
    arena.apply_all(&["Gone", "Shy", "Hit", "Hit"]);
    assert_eq!(arena.heard(), [2.0, 3.0]);
}

#[test]
fn an_effect_that_on_execute_applies_hears_only_the_next_change() {
    let vitals = VITALS.replace("on_execute: [", r#"on_execute: [Apply(effect: "Ear"), "#);
    let mut arena =
        novice(&[("Vitals.attributes", &vitals), ("Ear", &upon("Taken Damage", &note("amount")))]);
    arena.apply_all(&["Hit", "Hit"]);
    assert_eq!(arena.heard(), [10.0]);
}

#[test]
fn a_reaction_never_re_enters_itself_so_thorns_against_thorns_ends() {
    let mut arena = novice(&[("Thorns", &upon("Taken Damage", &strike_back("amount / 2")))]);
    arena.apply("Thorns");
    arena.wear("Thorns");
    arena.apply("Hit");
    assert_eq!((arena.wounds(), arena.warnings()), ([5.0, 10.0 + 2.5], vec![]));
}

#[test]
fn a_meta_attribute_written_inside_a_reaction_to_it_is_spent_once_each_time() {
    let echo = r#"Modify(attribute: "Damage", op: Add, magnitude: 3)"#;
    for occasion in ["Incoming Damage", "Taken Damage", "Incoming Health", "Taken Health"] {
        let mut arena = novice(&[("Echo", &upon(occasion, echo))]);
        arena.apply_all(&["Echo", "Hit"]);
        assert_eq!((arena.wounds(), arena.get("Damage")), ([0.0, 13.0], 0.0), "{occasion}");
    }
}

#[test]
fn an_amount_that_is_not_finite_is_left_as_it_was_with_a_warning() {
    let mut arena = novice(&[("Bad", &upon("Incoming Damage", &set("amount", "amount / target.Tally")))]);
    arena.apply_all(&["Bad", "Hit"]);
    assert_eq!(arena.wounds(), [0.0, 10.0]);
    assert!(matches!(arena.warnings()[..], [Warning::BadAmount { .. }]));
}

/// Vetoes a small change, and doubles any other.
struct Censor;

impl Host for Censor {
    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        Some(self)
    }
}

impl ChangeHooks for Censor {
    fn before_execute(&mut self, _: &View, execution: &Execution<'_>, _: &mut Commands) -> Option<f64> {
        (execution.magnitude.abs() > 10.0).then_some(2.0 * execution.magnitude)
    }
}

#[test]
fn the_host_vetoes_or_alters_a_change_before_any_reaction() {
    let mut arena = novice(&[("Ear", &upon("Incoming Damage", &note("amount")))]).hosted_by(Censor);
    arena.apply_all(&["Ear", "Hit"]);
    arena.apply_level("Hit", 2.0);
    assert_eq!(arena.heard(), [40.0]);
}

#[test]
fn paying_a_cost_is_answered_but_the_check_asks_for_the_full_price() {
    let fields = r#"tags: ["Kind.Spell.Fire"], cost: [(attribute: "Mana", amount: 60)]"#;
    let thrift = upon("Incoming Mana, when: \"has(effect, 'Kind.Spell')\"", &set("amount", "amount / 2"));
    let mut arena = caster(&[("A.ability", &asset(fields, PAY)), ("Thrift", &thrift)]);
    arena.wear("Thrift");
    arena.cast("A");
    arena.cast("A");
    assert_eq!(arena.denial("A"), "needs 60 Mana, has 40");
}

#[test]
fn an_event_is_answered_by_its_tag_or_one_above_with_its_sender_as_other() {
    let steps =
        note("amount") + &note("other.Tally") + &note("has(effect, 'Event.Hit.Hard') + has(effect, 'Red')");
    let mut arena = novice(&[
        ("Ear", &upon("Event Event.Hit", &steps)),
        (
            "Shout",
            r#"(tags: ["Red"], execution: [Send(event: "Event.Go"), Send(event: "Event.Hit.Hard", magnitude: 4)])"#,
        ),
    ]);
    arena.set_own("Tally", 5.0);
    arena.apply_all(&["Ear", "Shout"]);
    assert_eq!(arena.heard(), [4.0, 5.0, 2.0]);
}

#[test]
fn an_activation_is_answered_before_its_graph_runs_with_its_target_as_other() {
    let mut arena = caster(&[
        ("A.ability", &asset(r#"tags: ["Kind.Spell.Fire"]"#, "activated -> $1")),
        ("B.ability", &asset(r#"tags: ["Kind.Move"]"#, "activated -> $2")),
        ("Ear", &upon("Activated Kind.Spell", &note("other.Tally + has(effect, 'Kind.Spell.Fire')"))),
    ]);
    arena.set("Tally", 6.0);
    arena.wear("Ear");
    arena.press();
    assert_eq!(arena.heard(), [7.0, 1.0, 2.0]);
}
