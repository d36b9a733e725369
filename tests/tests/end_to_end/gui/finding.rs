//! Usages, deleting with care, and going to anything.

use egui::{Key, Modifiers, PointerButton, vec2};

use super::driver::Editor;
use crate::sandbox::Sandbox;

const NEEDS_POISON: &str = r#"(requires: (all: ["State.Poisoned"]))"#;

#[test]
fn a_tags_usages_tell_who_grants_it_from_who_asks_and_lead_to_the_field() {
    let project = Sandbox::poisoning().with("venom/Rot.effect.ron", NEEDS_POISON);
    let mut editor = Editor::on(&project);
    editor.click("Tags tab").right_click("Tag State.Poisoned, *").click("Find usages");
    let rows = [
        "Granted by",
        "Poison uses State.Poisoned in grants",
        "Required by",
        "Rot uses State.Poisoned in requires, all",
    ];
    assert!(rows.map(|row| editor.rect(row).top()).is_sorted());
    editor.click(rows[3]).shows("Close Rot").shows("Usages of State.Poisoned");
    editor.keys(Modifiers::SHIFT, Key::F12).shows("Usages of Rot").is_untouched();
}

#[test]
fn indirect_users_unfold_until_they_come_round() {
    let applies =
        |effect: &str| format!(r#"(duration: Seconds(1), on_expired: [Apply(effect: "{effect}")])"#);
    let project =
        Sandbox::poisoning().with("Ebb.effect.ron", applies("Flow")).with("Flow.effect.ron", applies("Ebb"));
    let mut editor = Editor::on(&project);
    editor.right_click("Ebb.effect.ron").click("Find usages").lacks("a cycle");
    let arrow = editor.rect("Flow uses Ebb in on expired 1, effect").left_center() + vec2(8.0, 0.0);
    editor
        .click_at(arrow, PointerButton::Primary, 1)
        .shows("Ebb uses Flow in on expired 1, effect (a cycle)");
}

#[test]
fn removing_a_used_attribute_first_shows_the_errors_that_it_would_cause() {
    let project = Sandbox::poisoning()
        .with("Body.attributes.ron", r#"(attributes: [(name: "Grit"), (name: "Spare")])"#)
        .with("Steel.effect.ron", r#"(chance: "target.Grit")"#);
    let mut editor = Editor::on(&project);
    editor
        .go_to("Body")
        .right_click("attributes 1 name")
        .click("Find usages")
        .shows("Steel uses Grit in chance");
    editor.click("Remove attributes 2").lacks("This would break").undo();
    editor.click("Remove attributes 1").shows("Delete Grit?").shows("1 file, with 1 new error");
    editor.click("Steel: chance").shows("Close Steel").is_untouched();
    editor.go_to("Body").click("Remove attributes 1").click("Delete anyway");
    assert_eq!(editor.document().checked().errors().count(), 1);
    editor.undo().is_untouched();
}

#[test]
fn go_to_reaches_panes_commands_tags_and_nodes() {
    let graph = r#"(graph: (nodes: {"linger": WaitDelay()}, wires: [("activated", "linger")]))"#;
    let project = Sandbox::poisoning().with("Wait.ability.ron", graph);
    let mut editor = Editor::on(&project);
    editor.go_to("usages pane").shows("Usages of Poison");
    editor.go_to("State.Poisoned").shows("Granted by");
    editor.go_to("linger").shows("Close Wait");
    editor.go_to("new curve").enter("Ramp").shows("Close Ramp");
}

#[test]
fn a_tag_that_the_game_adds_is_listed_in_the_settings_to_end_its_warning() {
    let project = Sandbox::poisoning()
        .with("More.tags.ron", r#"(tags: {"Wet": ""})"#)
        .with("Rust.effect.ron", r#"(requires: (all: ["Wet"]))"#);
    let mut editor = Editor::on(&project);
    editor.click("Problems tab").shows("nothing grants `Wet`");
    editor.go_to("Settings").pick("Add to from*", "Wet").shows("No problems");
}

#[test]
fn a_deletion_leads_to_fields_of_its_own_file_and_counts_what_depends_on_it() {
    let project = Sandbox::poisoning()
        .with(
            "Body.attributes.ron",
            r#"(attributes: [(name: "Grit"), (name: "Spare"), (name: "Nerve", max: "self.Grit")])"#,
        )
        .with("Troll.actor.ron", r#"(sets: ["Body"])"#)
        .with("Cave.scenario.ron", r#"(duration: 1, actors: {"troll": (template: "Troll")})"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Body").click("Remove attributes 1").shows("1 more asset and 1 scenario");
    editor.press(Key::Enter).click("Nerve: attribute 3, max").frames(3).is_untouched();
    assert!(editor.is_focused("attributes 3 max"));
}

#[test]
fn users_come_once_each_with_effects_first_and_the_picture_offers_the_rest() {
    let project = Sandbox::poisoning()
        .with("Brute.actor.ron", r#"(sets: ["Vitals"], values: {"Health": 5, "Power": 5})"#);
    let mut editor = Editor::on(&project);
    editor.right_click("Vitals.attributes.ron").click("Find usages");
    let rows =
        ["Poison uses Health in modifier*", "Brute uses Health in values", "Bite uses Health in step*"];
    assert!(rows.map(|row| editor.rect(row).top()).is_sorted());
    editor.lacks("Brute uses Power").click("2 more").click("Choose Bite").shows("Usages of Bite");
}

#[test]
fn nothing_is_its_own_neighbour_in_the_picture() {
    let again = r#"(duration: Seconds(1), on_expired: [Apply(effect: "Echo")])"#;
    let project = Sandbox::poisoning().with("Echo.effect.ron", again);
    let mut editor = Editor::on(&project);
    editor.right_click("Echo.effect.ron").click("Find usages").shows("Usages of Echo").lacks("Turn to Echo");
}
