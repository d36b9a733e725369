//! Custom functions, tag responses, redirects and channels.

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

#[test]
fn a_custom_functions_stand_in_plays_in_the_preview() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Settings").click("Add to functions").fill("functions 1 name", "Twice");
    editor.click("Add to functions 1 parameters").fill("functions 1 stand in", "x * 2");
    editor.go_to("Poison").fill("duration 1", "custom('Twice', 2)").health_ends_at(100.0 - 4.0 * 4.0);
}

#[test]
fn a_tag_response_and_a_redirect_take_effect() {
    let weak = r#"(duration: Infinite, modifiers: [(attribute: "Power", op: Add, magnitude: -1)])"#;
    let project = Sandbox::poisoning().with("zz/Weak.effect.ron", weak);
    let mut editor = Editor::on(&project);
    editor.go_to("Settings").click("Add to tag responses").click("Use tag responses 1 positive");
    editor
        .pick("tag responses 1 positive tag", "State.Poisoned")
        .pick("tag responses 1 positive effect", "Weak");
    editor.shows("Lane dummy Power: 3 (base 4)");
    editor
        .click("Add to redirects")
        .fill("redirects 1 from", "Sick")
        .pick("redirects 1 to", "State.Poisoned");
    let library = editor.document().library();
    assert_eq!(library.name(library.id::<gasworks_runtime::TagId>("Sick").unwrap()), "State.Poisoned");
}

#[test]
fn a_channel_is_chosen_by_a_modifier_and_renamed_with_it() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("Use period").pick("modifiers 1 attribute", "Power").click("More of modifiers 1");
    editor.click("modifiers 1 channel").click("Choose Gear").wrote(POISON, r#"channel: "Gear""#);
    editor.go_to("Vitals").click("More of attributes 2").fill("attributes 2 channels 1 name", "Items");
    editor.wrote(POISON, r#"channel: "Items""#);
}
