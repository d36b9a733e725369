//! What players see: its fields, and how the stage shows it.

use egui::Key;

use super::driver::Editor;
use crate::icons::png;
use crate::sandbox::Sandbox;

const CHILL: &str = "Chill.effect.ron";

fn project() -> Sandbox {
    Sandbox::empty()
        .with("gasworks.ron", "(format: 1)")
        .with("Vitals.attributes.ron", r#"(attributes: [(name: "Health", base: 100)])"#)
        .with("Dummy.actor.ron", r#"(sets: ["Vitals"])"#)
        .with(CHILL, r#"(duration: Seconds(4), vars: {"slow": 0.25})"#)
        .with("icons/ice.png", png(300, 1))
}

fn hover<'a>(editor: &'a mut Editor, name: &str) -> &'a mut Editor {
    let place = editor.rect(name).center();
    editor.point_at(place).frames(12)
}

#[test]
fn an_effect_gets_a_name_an_icon_and_a_text_that_is_filled_in() {
    let project = project();
    let mut editor = Editor::on(&project);
    editor.go_to("Chill").click("What players see section").fill("display name", "Chilled");
    editor.pick("display icon", "icons/ice.png").shows("Icon icons/ice.png");
    editor.click("display text").type_slowly("{sl").shows("Complete slow").press(Key::Enter);
    editor.type_slowly(" for {duration:").click("Complete 1").type_slowly(" s {{").lacks("Complete");
    editor.wrote(CHILL, r#"text: "{slow} for {duration:1} s {{""#).shows("0.25 for 4.0 s {");
    editor.click("Add to display data").fill("display data 1 name", "school").fill("display data 1", "ice");
    editor.wrote(CHILL, r#"name: "Chilled""#).wrote(CHILL, r#""school": "ice""#);
    assert!(!editor.click("Clear display icon").text(CHILL).contains("icon"));
}

#[test]
fn a_half_typed_name_does_not_shorten_the_panel() {
    let project =
        project().with(CHILL, r#"(display: (icon: "icons/ice.png", text: "Cold "), duration: Infinite)"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Chill").rect("Parent section");
    let before = editor.rect("display text");
    assert_eq!(
        editor.click("display text").type_slowly("{").frames(5).shows("no errors").rect("display text"),
        before
    );
}

#[test]
fn a_child_writes_only_the_fields_that_differ() {
    const CHILD: &str = "Freeze.effect.ron";
    let parent = r#"(display: (name: "Chilled", icon: "icons/ice.png", text: "Cold", hidden: true), duration: Infinite)"#;
    let project = project().with(CHILL, parent).with(CHILD, r#"(parent: "Chill")"#);
    let mut editor = Editor::on(&project);
    assert_eq!(editor.go_to("Freeze").is_untouched().value("display text"), "Cold");
    editor
        .click("display text")
        .ctrl(Key::A)
        .type_text("Colder")
        .click("display hidden")
        .click("Clear display icon");
    editor.wrote(CHILD, r#"display: (icon: "", text: "Colder", hidden: false)"#);
    editor.click("Use the parent's text").click("display hidden").click("Inherit display icon");
    assert!(!editor.text(CHILD).contains("display"));
}

#[test]
fn an_attribute_gets_a_name() {
    let project = project();
    let mut editor = Editor::on(&project);
    editor.go_to("Vitals").click("More of attributes 1").click("What players see section");
    editor
        .fill("attributes 1 display name", "Life")
        .wrote("Vitals.attributes.ron", r#"display: (name: "Life")"#);
}

#[test]
fn an_image_that_cannot_be_drawn_says_why() {
    let whole = png(64, 64);
    for (bytes, why) in [
        (Vec::new(), "another format or damaged"),
        (whole[..whole.len() / 2].to_vec(), "another format or damaged"),
        (png(2049, 1), "more than 2048 pixels a side"),
        (vec![0; 5 << 20], "larger than 4 MiB"),
    ] {
        let project =
            project().with("icons/bad.png", bytes).with(CHILL, r#"(display: (icon: "icons/bad.png"))"#);
        Editor::on(&project).go_to("Chill").shows("icons/bad.png is not drawn").shows(why);
    }
}

#[test]
fn the_stage_shows_tooltips_and_keeps_hidden_effects_off_the_bar() {
    let project = project()
        .with(CHILL, r#"(display: (name: "Chilled", text: "{stacks} of {duration} s"), duration: Seconds(4))"#)
        .with(
            "Mastery.effect.ron",
            r#"(display: (hidden: true), duration: Infinite, tunes: [(what: Param("damage"), op: Add, magnitude: 5)])"#,
        )
        .with(
            "Bolt.ability.ron",
            r#"(display: (name: "Ice Bolt", icon: "icons/ice.png", text: "Deals {damage}."), params: {"damage": 10})"#,
        )
        .with(
            "Yard.scenario.ron",
            r#"(duration: 3, actors: {"hero": (template: "Dummy", abilities: [(ability: "Bolt")])}, steps: [
                (at: 0, do: Apply(effect: "Chill", target: "hero")), (at: 0, do: Apply(effect: "Mastery", target: "hero"))])"#,
        );
    let mut editor = Editor::on(&project);
    editor.go_to("Yard").fill("Playhead", "1");
    hover(&mut editor, "Use Bolt*").shows("Ice Bolt").shows("Deals 15.").shows("Icon icons/ice.png");
    hover(&mut editor, "hero has Chill*").shows("Chilled").shows("1 of 4 s");
    editor.lacks("hero has Mastery").click("1 hidden effect on hero").shows("hero has Mastery");
}
