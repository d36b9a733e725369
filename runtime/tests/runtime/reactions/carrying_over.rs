//! Saving and patching in the middle of it all.

use super::shorthand::*;

fn shield(vars: &str) -> String {
    let absorb = r#"Let(name: "part", value: "min(left, amount)"),"#.to_owned()
        + &set("left", "left - part")
        + &set("amount", "amount - part");
    reacting(&format!("vars: {{{vars}}}"), &[on("Incoming Damage", &absorb)])
}

const BURN: &str = r#"(duration: Seconds("level"), exclusive: (group: "Red", rank: "source.Strength"),
    period: (every: "target.Stat / 100", live: true, partial: true, on_application: false),
    modifiers: [(attribute: "Damage", op: Add, magnitude: "4 * level")])"#;

fn ability(requires: &str) -> String {
    let fields =
        format!(r#"buffer: 9, global_cooldown: (tag: "Wait", seconds: 2), target_requires: ({requires})"#);
    asset(&fields, "pay = Commit; activated -> pay -> $1")
}

fn content(patch: &[File<'_>]) -> Library {
    let (shield, ability) = (shield(r#""left": 25"#), ability(r#"none: ["Red"]"#));
    let files = [("Shield", &*shield), ("Burn", BURN), ("A.ability", &ability)];
    library(&with_common(&[&files, patch].concat()))
}

/// At 1 s: a shield with 15 left; a burn of 10 a tick until 2.5 s, over one of 16 until 4 s; and a press that waits
/// for a global cooldown until 2 s, and for the dummy not to be Red.
fn running() -> Arena {
    let mut arena = Arena::of(&content(&[]), 0);
    arena.grant("A", Grant::default());
    arena.cast("A");
    arena.apply("Shield");
    arena.apply_level("Burn", 4.0);
    arena.set_own("Strength", 20.0);
    arena.apply_level("Burn", 2.5);
    arena.until(1.0);
    arena.tag("Red");
    arena.denial("A");
    arena.events();
    arena
}

/// After a swap, and after a save is loaded.
fn carried_over(patch: &[File<'_>]) -> [Arena; 2] {
    let (mut swapped, library) = (running(), content(patch));
    let (mut world, _) = World::restore(&library, &swapped.world.save(), &mut NoHost).unwrap();
    world.listen(Interest::ALL);
    swapped.drive().swap_library(&library).unwrap();
    [Arena { world, ..swapped }, swapped]
}

#[test]
fn vars_ranks_rhythms_presses_and_global_cooldowns_carry_on() {
    for mut arena in carried_over(&[]).into_iter().chain(carried_over(&[("Added", "()")])).chain([running()])
    {
        assert_eq!(arena.holds("Wait"), 1);
        arena.until(3.0);
        assert_eq!(arena.holds("Wait"), 0);
        arena.untag("Red");
        arena.until(9.0);
        assert_eq!((arena.wounds(), arena.note_times()), ([0.0, 10.0 + 5.0 + 2.0 * 16.0 - 15.0], vec![3.0]));
    }
}

#[test]
fn a_patch_keeps_vars_by_name_and_works_new_ones_out() {
    for arena in carried_over(&[("Shield", &shield(r#""added": "target.Strength", "left": 99"#))]) {
        let shield = arena.world.effects(arena.dummy).unwrap().next().unwrap();
        assert_eq!(shield.vars().collect::<Vec<_>>(), [("added", 10.0), ("left", 15.0)]);
    }
}

#[test]
fn a_patch_that_ends_a_group_frees_the_outranked_and_one_that_makes_a_group_ranks_its_members() {
    let free = BURN.replace(r#"exclusive: (group: "Red", rank: "source.Strength"),"#, "");
    let ranked = r#"(duration: Infinite, exclusive: (group: "Red", rank: 15))"#;
    for (patch, inhibited) in [(("Burn", &*free), [false; 3]), (("Shield", ranked), [true, true, false])] {
        for arena in carried_over(&[patch]) {
            let effects = arena.world.effects(arena.dummy).unwrap();
            assert_eq!(effects.map(|active| active.is_inhibited()).collect::<Vec<_>>(), inhibited);
        }
    }
}

#[test]
fn a_patch_that_lets_a_waiting_press_pass_starts_it() {
    for arena in carried_over(&[("A.ability", &asset("buffer: 9", HOLD))]) {
        assert_eq!(arena.running(), ["A"]);
    }
}
