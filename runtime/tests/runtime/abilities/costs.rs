//! Commits, costs, cooldowns and charges.

use super::caster::*;

const PRICED: &str = r#"cost: [(attribute: "Mana", amount: 30)], cooldown: (seconds: 4)"#;

fn charges(arena: &Arena) -> u32 {
    arena.first_grant().charges().0
}

#[test]
fn nothing_is_paid_until_the_commit_which_checks_again_and_pays_both_or_neither() {
    let text = "hold = WaitConfirm; pay = Commit; activated -> hold -> pay -> $1; pay.failed -> $2";
    let mut arena = solo(PRICED, text);
    arena.cast("A");
    assert_eq!((arena.own("Mana"), charges(&arena)), (100.0, 1));
    arena.set_own("Mana", 29.0);
    arena.confirm();
    assert_eq!((arena.own("Mana"), charges(&arena)), (29.0, 1));
    let failed = |event: &Event| matches!(event.kind, EventKind::Denied { at_commit: true, .. });
    assert!(arena.clone().events().iter().any(failed));
    arena.set_own("Mana", 30.0);
    arena.cast("A");
    arena.confirm();
    assert_eq!((arena.own("Mana"), charges(&arena), arena.heard()), (0.0, 0, vec![2.0, 1.0]));
}

#[test]
fn cost_and_cooldown_can_each_be_committed_alone() {
    let text = "cost = CommitCost; wait = CommitCooldown; more = CommitCost; again = CommitCooldown; both = Commit;
        activated -> cost -> $cooldown(self, 'A') -> wait -> $self.Mana -> more -> again; again.failed -> both;
        both.failed -> $self.Mana + cooldown(self, 'A')";
    let mut arena = solo(PRICED, text);
    arena.cast("A");
    assert_eq!(arena.heard(), [0.0, 70.0, 40.0 + 4.0]);
}

#[test]
fn costs_on_one_attribute_add_up_and_are_held_against_its_current_value() {
    let fields = r#"cost: [(attribute: "Stat", amount: 70), (attribute: "Stat", amount: "40 * level")], cost_effect: "Toll""#;
    let mut arena = caster(&[
        ("A.ability", &asset(fields, PAY)),
        ("Toll", &instant("Stat", "Add", "-15")),
        ("Boon", &lasting("Stat", "Add", "25")),
    ]);
    assert_eq!(arena.denial("A"), "needs 125 Stat, has 100");
    arena.wear("Boon");
    arena.cast("A");
    assert_eq!(arena.own("Stat"), 0.0);
}

#[test]
fn what_is_missing_never_reads_as_enough() {
    let mut arena = solo(PRICED, PAY);
    arena.set_own("Mana", 29.999);
    assert_eq!(arena.denial("A"), "needs 30 Mana, has 29.99");
}

#[test]
fn nothing_reacts_between_the_parts_of_a_commit() {
    let text = r#"seen = WaitTagAdded(tag: "Wait"); pay = Commit; activated -> seen -> $self.Mana; activated -> pay"#;
    let mut arena =
        solo(r#"cost: [(attribute: "Mana", amount: 30)], cooldown: (seconds: 1, tags: ["Wait"])"#, text);
    arena.cast("A");
    assert_eq!(arena.heard(), [70.0]);
}

#[test]
fn settings_can_ignore_costs_or_cooldowns() {
    let ignoring = |what: &str| {
        let settings = format!("(format: 1, ignore_{what}: true)");
        let mut arena = caster(&[("gasworks", &settings), ("A.ability", &asset(PRICED, PAY))]);
        arena.set_own("Mana", if what == "costs" { 5.0 } else { 65.0 });
        ([(); 3].map(|()| arena.denial("A")), arena.own("Mana"))
    };
    let waits = "on cooldown for another 4 s";
    assert_eq!(ignoring("costs"), (["", waits, waits].map(String::from), 5.0));
    assert_eq!(ignoring("cooldowns"), (["", "", "needs 30 Mana, has 5"].map(String::from), 5.0));
}

#[test]
fn abilities_with_the_same_cooldown_tag_share_the_wait() {
    let mut arena = caster(&[
        ("Short.ability", &asset(r#"cooldown: (seconds: 1, tags: ["Wait.Shared"])"#, PAY)),
        ("Long.ability", &asset(r#"cooldown: (seconds: 5, tags: ["Wait.Shared"])"#, PAY)),
    ]);
    arena.cast("Long");
    arena.until(2.0);
    assert_eq!(arena.denial("Short"), "on cooldown for another 3 s, through Wait.Shared");
    assert_eq!(arena.first_grant().cooldown(), 3.0);
    arena.until(5.0);
    arena.gain("Wait.Shared");
    assert_eq!(arena.denial("Short"), "on cooldown, through Wait.Shared");
    arena.lose("Wait.Shared");
    assert_eq!(arena.denial("Short"), "");
}

#[test]
fn a_cooldown_can_be_an_effect() {
    let mut arena = caster(&[
        ("A.ability", &asset(r#"cooldown: (seconds: 0, effect: "Rest")"#, PAY)),
        ("Rest", r#"(duration: Seconds(3), grants: ["Wait"])"#),
    ]);
    arena.cast("A");
    assert_eq!(arena.denial("A"), "on cooldown for another 3 s, through Wait");
    arena.until(3.0);
    assert_eq!(arena.denial("A"), "");
}

#[test]
fn charges_come_back_one_at_a_time_and_spending_one_does_not_restart_the_wait() {
    let mut arena = solo(r#"cooldown: (seconds: 4, charges: 2, tags: ["Wait"])"#, PAY);
    arena.cast("A");
    assert_eq!(arena.holds("Wait"), 0);
    arena.until(1.0);
    arena.cast("A");
    assert_eq!(arena.first_grant().recharge(), Some((seconds(3.0), seconds(4.0))));
    let seen = [3.9, 4.0, 7.9, 8.0].map(|time| {
        arena.until(time);
        (charges(&arena), arena.holds("Wait"))
    });
    assert_eq!(seen, [(0, 1), (1, 0), (1, 0), (2, 0)]);
}

#[test]
fn charges_follow_their_formula_and_those_spent_stay_spent() {
    let mut arena = solo(r#"cooldown: (seconds: 4, charges: "1 + self.Tally", tags: ["Wait"])"#, PAY);
    arena.cast("A");
    arena.set_own("Tally", 2.0);
    assert_eq!((arena.first_grant().charges(), arena.holds("Wait")), ((2, 3), 0));
    arena.cast("A");
    arena.set_own("Tally", -5.0);
    assert_eq!((arena.first_grant().charges(), arena.holds("Wait")), ((0, 1), 1));
    arena.until(4.0);
    assert_eq!((arena.first_grant().recharge(), arena.holds("Wait")), (None, 0));
}

#[test]
fn a_lasting_modifier_follows_charges_and_running_instances() {
    let mut arena = caster(&[
        ("A.ability", &asset("cooldown: (seconds: 4, charges: 3)", &format!("{PAY}; {HOLD}"))),
        ("Count", &lasting("Tally", "Add", "charges(target, 'A') + 10 * active(target, 'A')")),
    ]);
    arena.wear("Count");
    arena.cast("A");
    assert_eq!(arena.own("Tally"), 12.0);
    arena.confirm();
    arena.until(4.0);
    assert_eq!(arena.own("Tally"), 3.0);
}

#[test]
fn a_running_cooldown_can_be_shortened_lengthened_sped_up_or_reset() {
    use CooldownChange::*;
    // Both charges were spent a second ago, so they are due in 3 s and 7 s.
    let cases = [
        (Shorten, 1.0, vec![3.0, 7.0]),
        (Shorten, 4.0, vec![1.0, 4.0]),
        (Shorten, 100.0, vec![1.0]),
        (Shorten, -1.0, vec![5.0, 9.0]),
        (Lengthen, 2.0, vec![6.0, 10.0]),
        (SpeedUp, 2.0, vec![2.5, 4.5]),
        (SpeedUp, 0.0, vec![4.0, 8.0]),
        (Reset, 0.0, vec![1.0]),
    ];
    let mut spent = solo("cooldown: (seconds: 4, charges: 2)", PAY);
    spent.cast("A");
    spent.cast("A");
    spent.until(1.0);
    spent.events();
    for (change, amount, expected) in cases {
        let mut arena = spent.clone();
        arena.call(|game, hero, _| game.change_cooldowns(hero, &AbilityFilter::default(), change, amount));
        arena.until(20.0);
        let regained = arena.picked(|event, _| {
            matches!(event.kind, EventKind::CooldownChanged { charges: 1.., .. }).then(|| event.at.seconds())
        });
        assert_eq!(regained, expected, "{change:?} {amount}");
    }
}

#[test]
fn a_node_changes_its_own_cooldown_or_those_that_it_names() {
    let text = r#"pay = Commit; own = ChangeCooldown(change: Shorten, amount: 1);
        named = ChangeCooldown(ability: "B", change: Lengthen, amount: 2); tagged = ChangeCooldown(tags: ["Kind"]);
        theirs = ChangeCooldown(ability: "B", of: Target);
        activated -> pay -> own -> named -> theirs -> $cooldown(self, 'A') -> $cooldown(self, 'B') -> tagged
        -> $cooldown(self, 'A') + cooldown(self, 'B')"#;
    let mut arena = caster(&[
        ("A.ability", &asset("cooldown: (seconds: 4)", text)),
        ("B.ability", &asset(r#"tags: ["Kind.Move"], cooldown: (seconds: 8)"#, PAY)),
    ]);
    arena.cast("B");
    arena.cast("A");
    assert_eq!(arena.heard(), [3.0, 10.0, 3.0]);
}

#[test]
fn a_cooldown_that_is_an_effect_can_be_changed_too() {
    use CooldownChange::*;
    let mut spent = caster(&[
        ("A.ability", &asset(r#"cooldown: (effect: "Rest")"#, PAY)),
        ("Rest", r#"(duration: Seconds(3), grants: ["Wait"])"#),
    ]);
    spent.cast("A");
    for (change, amount, left) in [
        (Shorten, 1.0, 2.0),
        (Shorten, 5.0, 0.0),
        (Lengthen, 1.0, 4.0),
        (SpeedUp, 2.0, 1.5),
        (Reset, 0.0, 0.0),
    ] {
        let (mut arena, filter) = (spent.clone(), spent.only("A"));
        assert_eq!(arena.call(|game, hero, _| game.change_cooldowns(hero, &filter, change, amount)), 1);
        assert_eq!(arena.first_grant().cooldown(), left, "{change:?}");
        arena.until(left);
        assert_eq!(arena.holds("Wait"), 0);
    }
}

#[test]
fn a_cost_or_a_cooldown_that_is_not_finite_denies_the_ability() {
    let toll = instant("Mana", "Add", "-1 / target.Tally");
    let rest = r#"(duration: Seconds("1 / target.Tally"), grants: ["Busy"])"#;
    for fields in [
        r#"cost: [(attribute: "Mana", amount: "1 / self.Tally")]"#,
        r#"cost: [(attribute: "Mana", amount: "self.Tally / self.Tally")]"#,
        r#"cost_effect: "Toll""#,
        r#"cooldown: (seconds: "1 / self.Tally")"#,
        r#"cooldown: (effect: "Rest")"#,
        r#"global_cooldown: (tag: "Busy", seconds: "1 / self.Tally")"#,
    ] {
        let mut arena = caster(&[("A.ability", &asset(fields, PAY)), ("Toll", &toll), ("Rest", rest)]);
        assert_eq!(arena.denial("A"), "its cost or cooldown is not a finite number", "{fields}");
        assert!(matches!(arena.warnings()[..], [Warning::NotFinite { .. }, ..]));
    }
}

const PAY_OR_FAIL: &str = "pay = Commit; activated -> pay; pay.committed -> $1; pay.failed -> $0";
const COSTLY: &str = r#"cost: [(attribute: "Mana", amount: 10)]"#;

#[test]
fn a_cooldown_that_shows_only_at_the_commit_to_be_no_number_fails_it() {
    let mut arena = solo(&format!(r#"{COSTLY}, cooldown: (seconds: "1 / elapsed")"#), PAY_OR_FAIL);
    arena.cast("A");
    assert_eq!((arena.own("Mana"), arena.notes()), (100.0, vec![0.0]));
}

#[test]
fn a_refused_cost_effect_fails_the_commit_and_nothing_else_is_paid() {
    for refusal in [r#"requires: (all: ["Red"])"#, "chance: 0"] {
        let ability =
            asset(&format!(r#"{COSTLY}, cost_effect: "Toll", cooldown: (seconds: 5)"#), PAY_OR_FAIL);
        let mut arena = caster(&[("A.ability", &ability), ("Toll", &format!("({refusal})"))]);
        arena.cast("A");
        assert_eq!((arena.own("Mana"), charges(&arena), arena.notes()), (100.0, 1, vec![0.0]), "{refusal}");
    }
}

#[test]
fn a_cooldown_effects_speed_is_set_and_not_multiplied_and_a_save_keeps_it() {
    let speed = r#"(execution: [ChangeCooldown(change: SpeedUp, amount: "level")])"#;
    let mut arena = caster(&[
        ("A.ability", &asset(r#"cooldown: (effect: "Rest")"#, PAY)),
        ("Rest", r#"(duration: Seconds(12), grants: ["Busy"])"#),
        ("Speed", speed),
    ]);
    arena.cast("A");
    for (factor, left) in [(2.0, 6.0), (2.0, 6.0), (4.0, 3.0), (1.0, 12.0)] {
        let (spec, hero) = (arena.spec("Speed").with_level(factor), arena.hero);
        arena.drive().apply(&spec, hero).unwrap();
        (arena.world, _) = World::restore(arena.world.library(), &arena.world.save(), &mut NoHost).unwrap();
        assert_eq!(arena.world.effects(hero).unwrap().next().unwrap().remaining(), Some(seconds(left)));
    }
}

#[test]
fn a_recharge_that_a_shortening_starts_is_worked_out_afresh() {
    let mut arena = caster(&[
        ("A.ability", &asset(r#"cooldown: (seconds: "self.Strength", charges: 2)"#, PAY)),
        ("Rush", "(execution: [ChangeCooldown(change: Shorten, amount: 11)])"),
    ]);
    (0..2).for_each(|_| _ = arena.cast("A"));
    arena.set_own("Strength", 4.0);
    arena.apply_between("Rush", arena.hero, arena.hero);
    assert_eq!(arena.first_grant().recharge().unwrap().0, seconds(3.0));
}

#[test]
fn the_effects_of_cost_and_cooldown_are_both_applied_or_neither() {
    let ability = asset(r#"cost_effect: "Toll", cooldown: (effect: "Rest")"#, PAY_OR_FAIL);
    for (toll, rest) in [(0, 1), (1, 0)] {
        let mut arena = caster(&[
            ("A.ability", &ability),
            (
                "Toll",
                &format!(r#"(chance: {toll}, modifiers: [(attribute: "Mana", op: Add, magnitude: -5)])"#),
            ),
            ("Rest", &format!(r#"(chance: {rest}, duration: Seconds(5), grants: ["Busy"])"#)),
        ]);
        arena.cast("A");
        assert_eq!((arena.own("Mana"), arena.holds("Busy"), arena.notes()), (100.0, 0, vec![0.0]));
    }
}

#[test]
fn a_cost_that_is_paid_by_steps_is_checked_too() {
    let toll = r#"(execution: [Let(name: "price", value: 60), If(condition: "has(target, 'Red')",
        then: [Set(name: "price", value: "caller('Data')")]), Modify(attribute: "Mana", op: Add, magnitude: "-price")])"#;
    let mut arena = caster(&[("A.ability", &asset(r#"cost_effect: "Toll""#, PAY)), ("Toll", toll)]);
    arena.cast("A");
    assert_eq!(arena.denial("A"), "needs 60 Mana, has 40");
    arena.gain("Red");
    assert_eq!(arena.denial("A"), "its cost or cooldown is not a finite number");
}
