//! The project browser, curves and actor templates.

use egui::{Key, PointerButton, vec2};
use gasworks_schemas::assets::Asset;

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

#[test]
fn assets_are_created_duplicated_and_moved_and_stay_in_view() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("New asset").click("New effect").enter("poison").shows("is taken by");
    editor.enter("Sting").shows("Close Sting");
    editor.right_click("Poison.effect.ron").click("Duplicate…").press(Key::Enter).shows("Close PoisonCopy");
    editor.right_click("PoisonCopy.effect.ron").click("Move to a folder…").enter("spare");
    editor.shows("Close PoisonCopy").shows("PoisonCopy.effect.ron");
    editor.drag_onto("Sting.effect.ron", "Folder spare").save();
    assert_eq!(project.read("spare/PoisonCopy.effect.ron"), project.read(POISON));
    assert!(project.path("spare/Sting.effect.ron").exists());
    assert!(!project.path("venom/Sting.effect.ron").exists());
}

#[test]
fn renaming_an_asset_updates_its_uses_and_deleting_a_used_one_asks() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.right_click("Poison.effect.ron").click("Rename…").enter("Toxin").shows("Close Toxin");
    editor.wrote("venom/Bite.scenario.ron", r#"effect: "Toxin""#).health_ends_at(88.0);
    editor.right_click("Toxin.effect.ron").click("Delete").shows("This would break 1 file");
    editor.click("Delete anyway").lacks("Toxin tab").undo().shows("Toxin.effect.ron");
    editor.right_click("Bite.scenario.ron").click("Delete").lacks("Bite.scenario.ron");
}

#[test]
fn deleting_the_open_asset_plays_the_one_that_takes_its_place() {
    let project = Sandbox::poisoning().with("venom/Sting.effect.ron", "()");
    let mut editor = Editor::on(&project);
    editor.click("Sting.effect.ron").health_ends_at(100.0);
    editor.right_click("Sting.effect.ron").click("Delete").shows("Close Poison").health_ends_at(88.0);
}

#[test]
fn the_filter_looks_inside_closed_folders() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("Folder venom").lacks("Bite.scenario.ron");
    editor.fill("Filter", "BITE").shows("Bite.scenario.ron").lacks("Dummy.actor.ron");
    editor.fill("Filter", "zzz").shows("Nothing matches");
}

#[test]
fn curve_keys_are_dragged_added_and_removed_on_the_plot() {
    let project = Sandbox::poisoning().with("Ramp.curve.ron", "(keys: [(0, 0), (10, 100)])");
    let keys = |editor: &Editor| match editor.document().project().asset("Ramp.curve.ron") {
        Some(Asset::Curve(curve)) => curve.keys.clone(),
        _ => panic!("no curve"),
    };
    let mut editor = Editor::on(&project);
    let [first, last] = [editor.go_to("Ramp").rect("Key 1").center(), editor.rect("Key 2").center()];
    editor.drag(last, first.lerp(last, 0.5));
    assert_eq!(keys(&editor), [(0.0, 0.0), (5.0, 50.0)]);
    editor.undo().is_untouched();
    editor.click_at(first + (last - first) * vec2(0.2, 0.8), PointerButton::Primary, 2).click("Add to keys");
    assert_eq!(keys(&editor), [(0.0, 0.0), (2.0, 80.0), (10.0, 100.0), (11.0, 100.0)]);
    editor.right_click("Key 3");
    assert_eq!(keys(&editor), [(0.0, 0.0), (2.0, 80.0), (11.0, 100.0)]);
}

#[test]
fn an_actor_template_plays_with_its_values_tags_and_effects() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("New asset").click("New actor template").enter("Rat").pick("Add to sets", "Vitals");
    editor.pick("Add to values", "Health").fill("values 1", "30").shows("dummy has Health: 30");
    editor.pick("Add to tags", "State.Poisoned").shows("dummy holds State.Poisoned");
    editor.pick("Add to effects", "Poison").fill("Playhead", "2").shows("dummy has Health: 22");
}
