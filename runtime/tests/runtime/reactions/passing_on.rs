//! What keeps reactions from counting twice: amounts that are passed on, cooldowns, and effects that come too late.

use gasworks_runtime::*;

use crate::arena::*;

const FIRE: File<'_> =
    ("Fire", r#"(tags: ["Red"], modifiers: [(attribute: "Damage", op: Add, magnitude: 100)])"#);

fn reacting(reaction: &str) -> String {
    format!("(duration: Infinite, reactions: [({reaction})])")
}

#[test]
fn an_amount_that_is_passed_on_gets_no_second_bonus_and_keeps_its_tags() {
    let rage = reacting(r#"on: Outgoing("Damage"), steps: [Set(name: "amount", value: "2 * amount")]"#);
    let guard = reacting(
        r#"on: Incoming("Damage"), steps: [Set(name: "amount", value: "amount - 60"),
            Modify(on: Source, from: Other, attribute: "Damage", op: Add, magnitude: 60, passed_on: true)]"#,
    );
    let ward = reacting(
        r#"on: Incoming("Damage"), when: "has(effect, 'Red')", steps: [Set(name: "amount", value: "amount - 10")]"#,
    );
    let mut arena = Arena::new(&[FIRE, ("Rage", &rage), ("Guard", &guard), ("Ward", &ward)]);
    let (hero, dummy, protector) = (arena.hero, arena.dummy, arena.spawn());
    arena.apply_between("Rage", hero, hero);
    arena.apply_between("Guard", protector, dummy);
    arena.apply_between("Ward", protector, protector);
    arena.apply("Fire");
    assert_eq!(
        [arena.get("Health"), arena.get_on(protector, "Health")],
        [1000.0 - (200.0 - 60.0), 1000.0 - (60.0 - 10.0)]
    );
}

#[test]
fn an_effect_does_not_answer_the_deed_that_applied_it() {
    let lull = reacting(r#"on: Dealt("Damage"), steps: [Apply(effect: "Sleep", on: Other), RemoveSelf()]"#);
    let sleep = r#"(duration: Infinite, reactions: [(on: Taken("Damage"), steps: [RemoveSelf()]), (on: Received("Red"), steps: [RemoveSelf()])])"#;
    let mut arena = Arena::new(&[FIRE, ("Lull", &lull), ("Sleep", sleep)]);
    arena.apply_between("Lull", arena.hero, arena.hero);
    arena.apply("Fire");
    assert_eq!(arena.stacks("Sleep"), 1);
    arena.apply("Fire");
    assert_eq!(arena.stacks("Sleep"), 0);
}

#[test]
fn a_reaction_rests_for_its_cooldown_only_after_it_has_run_and_through_a_save() {
    let proc = reacting(
        r#"on: Taken("Damage"), when: "target.Health < 900", cooldown: 2, steps: [Send(event: "Note")]"#,
    );
    let mut arena = Arena::new(&[FIRE, ("Proc", &proc)]);
    arena.apply("Proc");
    let mut times = Vec::new();
    for time in 0..6 {
        arena.until(time.into());
        arena.apply("Fire");
        times.extend(arena.note_times());
        arena.world = World::restore(arena.world.library(), &arena.world.save(), &mut NoHost).unwrap().0;
        arena.world.listen(Interest::ALL);
    }
    assert_eq!(times, [1.0, 3.0, 5.0]);
}

#[test]
fn a_discount_lasts_until_the_commit_and_a_reaction_hears_how_the_ability_ended() {
    let free = r#"(duration: Infinite, grants: ["Blue"], reactions: [(on: Committed("Red"), steps: [RemoveSelf()])])"#;
    let watch = reacting(r#"on: Ended("Red"), steps: [Send(event: "Note", magnitude: "amount")]"#);
    let spell = r#"(tags: ["Red"], retrigger: true, cost: [(attribute: "Mana", amount: "if(has(self, 'Blue'), 0, 30)")],
        graph: (nodes: {"pay": Commit, "wait": WaitDelay(seconds: 1)}, wires: [("activated", "pay"), ("pay", "wait")]))"#;
    let mut arena = Arena::new(&[("Free", free), ("Watch", &watch), ("Spell.ability", spell)]);
    let dummy = arena.dummy;
    arena.apply_all(&["Free", "Watch"]);
    arena.drive().grant(dummy, "Spell", Grant::default()).unwrap();
    for mana in [100.0, 70.0] {
        arena.drive().activate(dummy, "Spell", &Payload::default()).unwrap();
        assert_eq!(arena.get("Mana"), mana);
    }
    arena.until(2.0);
    assert_eq!(arena.timed_notes(), [(0.0, 1.0), (1.0, 0.0)]);
}
