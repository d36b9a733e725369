//! Vars, reactions and the other fields of effects that remember.

use egui::Key;

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

const WARD: &str = "venom/Ward.effect.ron";

/// A hit is 30 damage, at 1, 2 and 6 s.
fn arena() -> Sandbox {
    Sandbox::poisoning()
        .with(
            "Vitals.attributes.ron",
            r#"(attributes: [(name: "Health", base: 100), (name: "Power", base: 4),
            (name: "Damage", meta: true, on_execute: [Modify(attribute: "Health", op: Add, magnitude: "-amount")])])"#,
        )
        .with("Hit.effect.ron", r#"(modifiers: [(attribute: "Damage", op: Add, magnitude: 30)])"#)
        .with(
            "Volley.scenario.ron",
            r#"(duration: 8, actors: {"hero": (template: "Dummy"), "dummy": (template: "Dummy")}, steps: [
            (at: 0, do: Apply(effect: "Shield", source: "dummy", target: "dummy")),
            (at: 1, do: Apply(effect: "Hit", source: "hero", target: "dummy")),
            (at: 2, do: Apply(effect: "Hit", source: "hero", target: "dummy")),
            (at: 6, do: Apply(effect: "Hit", source: "hero", target: "dummy")),
            ])"#,
        )
}

fn warded() -> Sandbox {
    Sandbox::poisoning().with(
        WARD,
        r#"(duration: Infinite, vars: {"pool": 10}, reactions: [(on: Incoming("Health"), when: "pool > 0", steps: [
            Let(name: "part", value: 1), Set(name: "pool", value: "pool - part"), Let(name: "pause", value: 2)])])"#,
    )
}

#[test]
fn an_expiring_shield_is_built_by_hand() {
    let project = arena();
    let mut editor = Editor::on(&project);
    editor
        .go_to("Poison")
        .ctrl(Key::N)
        .enter("Shield")
        .click("duration")
        .click("Seconds")
        .fill("duration 1", "4");
    editor.click("Vars section").click("Add to vars").fill("vars 1 name", "shield").fill("vars 1", "50");
    editor.click("Reactions section").click("Add to reactions");
    let add = "Add to reactions 1 steps";
    editor.click(add).click("New Let").fill("reactions 1 steps 1 name", "absorbed");
    editor.fill("reactions 1 steps 1 value", "min(amount, shield)");
    for (step, name) in [(2, "amount"), (3, "shield")] {
        editor.click(add).click("New Set").click(&format!("reactions 1 steps {step} name"));
        editor.click(&format!("Choose {name}"));
        editor.fill(&format!("reactions 1 steps {step} value"), &format!("{name} - absorbed"));
    }
    editor.click(add).click("New If").fill("reactions 1 steps 4 condition", "shield <= 0");
    editor.click("Add to reactions 1 steps 4 then").click("New RemoveSelf").shows(
        "Keeps shield = 50. When Damage comes in: lowers the amount by absorbed, lowers shield by absorbed \
         and ends if (shield <= 0).",
    );
    editor.go_to("Volley").health_ends_at(100.0 - (3.0 * 30.0 - 50.0));
    let bars = editor.timeline().actors[1].effects.values().flat_map(|lane| &lane.bars);
    assert_eq!(bars.map(|bar| bar.end).collect::<Vec<_>>(), [Some(2.0)], "the second hit breaks it");
    // A larger shield stops two whole hits, and has run out by the third.
    editor.go_to("Shield").fill("vars 1", "500").go_to("Volley").health_ends_at(100.0 - 30.0);
}

#[test]
fn a_step_is_offered_only_the_names_in_its_scope() {
    let project = warded();
    let mut editor = Editor::on(&project);
    editor.go_to("Ward").click("reactions 1 steps 2 name");
    editor.shows("Choose pool").shows("Choose amount").shows("Choose part").lacks("Choose pause");
    editor.press(Key::Escape).click("reactions 1 on").click("has taken").wrote(WARD, r#"Taken("Health")"#);
    editor.click("reactions 1 steps 2 name").shows("Choose pool").lacks("Choose amount").press(Key::Escape);
    editor.click("reactions 1 steps 2 value").ctrl(Key::A).type_slowly("p");
    editor.shows("Complete pool").shows("Complete part").lacks("Complete pause");
    editor.ctrl(Key::A).type_slowly("oth").shows("Complete other");
    editor.ctrl(Key::A).type_slowly("eff").lacks("Complete effect");
    editor.ctrl(Key::A).type_slowly("has(eff").shows("Complete effect");
}

#[test]
fn renaming_a_var_renames_its_uses_in_every_heir() {
    const HEIR: &str = "Greatest.effect.ron";
    let project = warded()
        .with("Greater.effect.ron", r#"(parent: "Ward", vars: {"pool": 20})"#)
        .with(HEIR, r#"(parent: "Greater", chance: "pool / 40")"#)
        .with("Stranger.effect.ron", r#"(duration: Infinite, vars: {"pool": 1})"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Ward").fill("vars 1 name", "part").shows("“part” is taken").is_untouched();
    editor.fill("vars 1 name", "well").wrote(WARD, "well > 0").wrote(WARD, "well - part");
    editor.wrote("Greater.effect.ron", r#""well": 20"#).wrote(HEIR, "well / 40");
    editor.wrote("Stranger.effect.ron", "pool").undo().is_untouched();
}

#[test]
fn a_child_changes_an_inherited_var_and_takes_it_back() {
    const CHILD: &str = "Greater.effect.ron";
    let project = warded().with(CHILD, r#"(parent: "Ward")"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Greater").click("Change var pool").fill("vars 1", "25").wrote(CHILD, r#""pool": 25"#);
    assert!(!editor.shows("Keeps pool = 25").text(CHILD).contains("reactions"));
    editor.click("Inherit var pool").shows("Keeps pool = 10");
}

#[test]
fn a_period_a_modifier_and_a_group_offer_their_fields_where_they_apply() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.lacks("period live").click("period partial").shows("with a partial last tick");
    editor.fill("period every", "=level").click("period live").wrote(POISON, "live: true");
    editor.click("More of modifiers 1").click("modifiers 1 lasting").shows("While it lasts: −4 Health");
    editor.click("Exclusive group section").click("Use exclusive").pick("exclusive group", "State.Poisoned");
    editor.fill("exclusive rank", "2").shows("strongest works in the group State.Poisoned; its rank is 2");
    editor.click("duration").click("Instant").lacks("Reactions section").lacks("Exclusive group section");
}

#[test]
fn an_ability_gets_a_global_cooldown_a_buffer_and_an_overdraft() {
    let project =
        Sandbox::poisoning().with("Dash.ability.ron", r#"(cost: [(attribute: "Power", amount: 5)])"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Dash").unfold_everything().click("cost 1 overdraft").shows("5 Power (any above 0 will do)");
    editor.click("Use global cooldown").pick("global cooldown tag", "State.Poisoned");
    editor.fill("global cooldown seconds", "1.5").fill("buffer", "0.25");
    editor.shows("Starts the global cooldown State.Poisoned, of 1.5 s. An early press is kept for 0.25 s.");
}
