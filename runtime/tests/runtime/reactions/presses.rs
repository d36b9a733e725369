//! Buffered presses, global cooldowns and overdrafts.

use super::shorthand::*;

const PAY_AND_NOTE: &str = "pay = Commit; activated -> pay -> $1";

#[test]
fn a_press_starts_when_the_cooldown_ends_unless_the_buffer_ended_first() {
    for (pressed, starts) in [(1.75, &[0.0, 2.0][..]), (1.5, &[0.0, 2.0]), (1.499_999, &[0.0])] {
        let mut arena = solo("buffer: 0.5, cooldown: (seconds: 2)", PAY_AND_NOTE);
        arena.press();
        arena.until(pressed);
        arena.press();
        arena.until(9.0);
        assert_eq!(arena.note_times(), starts);
    }
}

#[test]
fn a_press_waits_for_each_reason_to_pass_also_on_its_target() {
    type Change = fn(&mut Arena);
    let cases: [(&str, Change, Change); 6] = [
        (r#"cost: [(attribute: "Tally", amount: 1)]"#, |_| {}, |arena| arena.set_own("Tally", 1.0)),
        (r#"requires: (none: ["Red"])"#, |arena| arena.gain("Red"), |arena| arena.lose("Red")),
        (r#"target_requires: (all: ["Red"])"#, |_| {}, |arena| arena.tag("Red")),
        (r#"tags: ["Kind.Move"]"#, |arena| _ = arena.cast("Wall"), |arena| arena.cancel("Wall")),
        (r#"tags: ["Kind.Move"]"#, |arena| _ = arena.wear("Root"), |_| {}),
        ("", |arena| _ = arena.cast("A"), |arena| arena.confirm()),
    ];
    for (fields, before, after) in cases {
        let mut arena = caster(&[
            ("A.ability", &asset(&format!("buffer: 3, {fields}"), &format!("{HOLD}; activated -> $1"))),
            ("Wall.ability", &asset(r#"blocks: ["Kind"]"#, HOLD)),
            ("Root", r#"(duration: Seconds(1), blocks: ["Kind"])"#),
        ]);
        before(&mut arena);
        arena.events();
        assert_ne!(arena.denial("A"), "");
        arena.until(1.0);
        after(&mut arena);
        arena.until(9.0);
        assert_eq!(arena.note_times(), [1.0], "{fields}");
    }
}

#[test]
fn a_press_waits_for_its_item_to_be_able_to_pay() {
    let gun = asset(r#"buffer: 1, cost: [(attribute: "Tally", amount: 1, of: Item)]"#, PAY_AND_NOTE);
    let mut arena = novice(&[("A.ability", &gun)]);
    let item = arena.spawn();
    arena.grant("A", Grant::default().with_item(item));
    arena.denial("A");
    arena.set_on(item, "Tally", 5.0);
    assert_eq!((arena.heard(), arena.get_on(item, "Tally")), (vec![1.0], 4.0));
}

#[test]
fn the_latest_press_that_is_kept_or_starts_replaces_the_earlier() {
    let waiting = |buffer: u32, mark: u32| {
        asset(&format!(r#"buffer: {buffer}, requires: (all: ["Red"])"#), &format!("activated -> ${mark}"))
    };
    for (second, started) in [("B", 2.0), ("Unbuffered", 1.0), ("Free", 4.0)] {
        let mut arena = caster(&[
            ("A.ability", &waiting(1, 1)),
            ("B.ability", &waiting(1, 2)),
            ("Unbuffered.ability", &waiting(0, 3)),
            ("Free.ability", &asset("", "activated -> $4")),
        ]);
        arena.denial("A");
        arena.denial(second);
        arena.gain("Red");
        assert_eq!(arena.heard(), [started]);
    }
}

/// Answers a custom step by starting the target's `A`.
struct Starter;

impl Host for Starter {
    fn custom_step(&mut self, world: &View, call: &CustomCall<'_>, commands: &mut Commands) {
        commands.activate(
            call.target,
            world.library().id("A").unwrap(),
            Payload::default().with_magnitude(7.0),
        );
    }
}

#[test]
fn a_call_from_a_hook_is_kept_with_its_payload_and_a_trigger_is_not() {
    let fields = r#"buffer: 1, requires: (all: ["Red"]), triggers: [Event("Event.Go")]"#;
    let files = [
        ("A.ability", &*asset(fields, "activated -> $event.magnitude")),
        ("Ask", r#"(execution: [Custom(name: "Ask")])"#),
    ];
    let mut arena = caster(&files).hosted_by(Starter);
    arena.apply_between("Ask", arena.hero, arena.hero);
    arena.send("Event.Go", 3.0);
    arena.gain("Red");
    assert_eq!(arena.heard(), [7.0]);
}

fn sharing(seconds: f64, fields: &str) -> String {
    asset(&format!(r#"global_cooldown: (tag: "Wait.Shared", seconds: {seconds}), {fields}"#), PAY_AND_NOTE)
}

#[test]
fn a_commit_starts_a_global_cooldown_that_all_with_its_tag_wait_for_and_nothing_shortens() {
    let mut arena = caster(&[
        ("A.ability", &sharing(1.5, "cooldown: (seconds: 4, charges: 2)")),
        ("Quick.ability", &sharing(0.0, "buffer: 9")),
        ("Free.ability", &asset("", PAY)),
        (
            "Reset",
            &format!("(execution: [ChangeCooldown(change: Reset), {}])", note("cooldown(target, 'Quick')")),
        ),
    ]);
    arena.cast("A");
    arena.until(1.0);
    assert_eq!(["Free", "A", "Quick"].map(|ability| arena.denial(ability).is_empty()), [true, false, false]);
    arena.apply_between("Reset", arena.hero, arena.hero);
    assert_eq!(arena.holds("Wait.Shared"), 1);
    arena.until(1.5);
    assert_eq!((arena.holds("Wait"), arena.timeline()), (0, vec![(0.0, 1.0), (1.0, 0.5), (1.5, 1.0)]));
}

#[test]
fn ignoring_cooldowns_ignores_the_global_one() {
    let mut arena =
        caster(&[("A.ability", &sharing(1.0, "")), ("gasworks", "(format: 1, ignore_cooldowns: true)")]);
    arena.cast("A");
    assert_eq!((arena.holds("Wait"), arena.denial("A")), (0, String::new()));
}

#[test]
fn an_overdraft_can_be_paid_while_the_attribute_is_above_zero_and_goes_as_low_as_its_bounds_allow() {
    for (attribute, left) in [("Stat", -20.0), ("Mana", 0.0)] {
        let mut arena =
            solo(&format!(r#"cost: [(attribute: "{attribute}", amount: 60, overdraft: true)]"#), PAY);
        assert_eq!([(); 3].map(|()| arena.denial("A").is_empty()), [true, true, false]);
        assert_eq!(arena.own(attribute), left);
    }
}

#[test]
fn an_overdraft_does_not_excuse_another_attribute() {
    let costs =
        r#"cost: [(attribute: "Stat", amount: 160, overdraft: true), (attribute: "Mana", amount: 160)]"#;
    assert_eq!(solo(costs, PAY).denial("A"), "needs 160 Mana, has 100");
}
