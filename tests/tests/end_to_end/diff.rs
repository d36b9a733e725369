//! `gasworks diff`.

use crate::sandbox::{MISSPELT, Ran, Sandbox};

const POISON: &str = "venom/Poison.effect.ron";

fn diff(old: &Sandbox, new: &Sandbox, flags: &str) -> Ran {
    new.gasworks_changing_nothing(&format!("diff {} .{flags}", old.folder().display()))
}

#[test]
fn a_changed_field_is_told_in_words_with_the_results_that_it_moved() {
    let (old, new) = (Sandbox::poisoning(), Sandbox::poisoning());
    new.replace(POISON, "3.0", "4");
    // A fourth tick of 4 takes 100 - 3 * 4 to 100 - 4 * 4.
    diff(&old, &new, "")
        .exits(0)
        .says("Poison: duration 3 s → 4 s\n")
        .says("Scenario Bite: passes → fails")
        .says("dummy.Health 88 → 84, now fails")
        .says("dummy Health, final 88 → 84 (−4.5%)")
        .says("1 change, 1 scenario moved");
    diff(&old, &new, " --check").exits(1).complains("differ");
}

#[test]
fn comments_descriptions_layout_and_folders_are_no_difference() {
    let old = Sandbox::poisoning().with("Jab.ability.ron", "()");
    let new = Sandbox::poisoning()
        .with("moves/Jab.ability.ron", r#"(description: "Quick", graph: (layout: {"activated": (8, 8)}))"#);
    new.replace(POISON, "Weak, but cheap", "Cheap");
    new.replace("Core.tags.ron", "Losing health", "Unwell");
    new.gasworks("fmt .").exits(0);
    diff(&old, &new, " --check").exits(0).says("No differences");
}

#[test]
fn a_rename_is_one_change_however_many_uses_it_has() {
    let old = Sandbox::poisoning().with("Old.effect.ron", "(chance: 0.5)");
    let new = Sandbox::poisoning().with("New.effect.ron", "(duration: Infinite)");
    new.gasworks("rename . effect Poison Venom").exits(0);
    diff(&old, &new, "")
        .says("Venom: effect renamed from Poison")
        .says("New: effect added")
        .says("Old: effect removed")
        .says("3 changes, 0 scenarios moved");
}

#[test]
fn renames_that_reveal_one_another_are_one_change_each_with_their_redirects() {
    let chain = || {
        let applies = |next: &str| format!(r#"(on_applied: [Apply(effect: "{next}")])"#);
        let project =
            Sandbox::poisoning().with("A.effect.ron", applies("B")).with("B.effect.ron", applies("Poison"));
        project.replace(POISON, "-source.Power", "-source.Vitals.Power");
        project
    };
    let (old, new) = (chain(), chain());
    for rename in ["effect B Y", "effect Poison Venom", "set Vitals Body", "effect A Z"] {
        new.gasworks(&format!("rename . {rename}")).exits(0);
    }
    assert_eq!(new.read("gasworks.ron").matches("from:").count(), 4);
    diff(&old, &new, "")
        .says("Z: effect renamed from A\nY: effect renamed from B\nVenom: effect renamed from Poison\n")
        .says("renamed from Vitals")
        .says("4 changes, 0 scenarios moved");
    diff(&new, &old, "").says("4 changes, 0 scenarios moved");
}

#[test]
fn an_item_put_into_a_list_leaves_the_others_unchanged() {
    let (old, new) = (Sandbox::poisoning(), Sandbox::poisoning());
    new.replace("venom/Bite.scenario.ron", "steps: [", r#"steps: [(at: 0, do: Expect(value: 1, is: 1)),"#);
    diff(&old, &new, "")
        .says("Bite: step 1 added (at 0 s, expect 1 to be 1)")
        .says("1 change, 0 scenarios moved");
}

#[test]
fn errors_exit_with_1_and_a_missing_project_with_2() {
    let (old, new) = (Sandbox::poisoning(), Sandbox::poisoning().with("Bad.effect.ron", MISSPELT));
    diff(&old, &new, "").exits(1).says("Bad: effect added").complains("Helth");
    new.gasworks("diff nowhere .").exits(2).complains("nowhere");
}

#[test]
fn edited_steps_are_told_in_words_after_the_content_though_another_is_put_before_them() {
    let with = |steps: &str| {
        let actors = r#"{"dummy": (template: "Dummy")}"#;
        Sandbox::poisoning()
            .with("A.scenario.ron", format!("(duration: 1, actors: {actors}, steps: [{steps}])"))
    };
    let expect = |name: &str, is: u32| format!(r#"(at: 1, do: Expect(value: "dummy.{name}", is: {is})),"#);
    let old = with(&(expect("Health", 6) + &expect("Power", 7)));
    let new = with(&(expect("Health * 2", 6) + &expect("Health", 100) + &expect("Power", 4)));
    new.replace(POISON, "3.0", "4");
    diff(&old, &new, "").says(
        "Poison: duration 3 s → 4 s\n\
         A: step 1 added (at 1 s, expect dummy.Health * 2 to be 6)\n\
         A: step 2 (at 1 s, expect dummy.Health to be 100): expected value 6 → 100\n\
         A: step 3 (at 1 s, expect dummy.Power to be 4): expected value 7 → 4\n",
    );
}

#[test]
fn an_ability_is_followed_though_its_name_for_players_went_along() {
    let with = |name: &str| {
        Sandbox::poisoning().with(&format!("{name}.ability.ron"), format!(r#"(display: (name: "{name}"))"#))
    };
    diff(&with("Lunge"), &with("Pounce"), "").says("renamed");
}
