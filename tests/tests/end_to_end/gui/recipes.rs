//! The gallery of recipes.

use egui::Key;

use super::driver::Editor;
use crate::recipes::foreign;
use crate::sandbox::Sandbox;

#[test]
fn a_recipe_is_found_mapped_and_added_as_one_undo_step() {
    let project = foreign();
    let mut editor = Editor::on(&project);
    editor.click("New asset").click("From recipe").shows("Recipe Cheat death");
    editor.type_text("thorns").lacks("Recipe Cheat death").shows("Its scenario passes in this project");
    assert_eq!(editor.value("Map Health"), "HP");
    assert_eq!(editor.value("Map Damage"), "Create Damage2");
    editor.pick("Map Health", "Max_MP");
    assert_eq!(editor.value("Map Health"), "Max_MP");
    editor.is_untouched().click("Add to project").lacks("Recipe Thorns");
    assert!(editor.text("recipes/basics/Basics.attributes.ron").contains("\"Max_MP\""));
    editor.shows("Close Thorns");
    let mut lanes = editor.timeline().actors.iter().flat_map(|actor| actor.attributes.values());
    assert!(lanes.any(|lane| lane.name == "Max_MP" && lane.has_changed()));
    editor.undo().is_untouched();
}

#[test]
fn the_gallery_works_by_keyboard_alone() {
    let project = Sandbox::empty().with("gasworks.ron", "(format: 1)");
    let mut editor = Editor::on(&project);
    editor.ctrl(Key::R).type_text("xylophone").shows("No recipe matches").press(Key::Enter).is_untouched();
    editor.press(Key::Escape).lacks("No recipe matches");
    editor.ctrl(Key::R).press(Key::ArrowDown).press(Key::ArrowDown).press(Key::ArrowUp).press(Key::Enter);
    let second = &gasworks::document::recipes::all()[1];
    assert_eq!(editor.document().undo_label(), Some(format!("Add {}", second.title).as_str()));
    editor.ctrl(Key::R).press(Key::ArrowDown).shows("The project has this recipe already");
    editor.press(Key::Tab).press(Key::Enter).enter("create");
    assert_eq!(editor.value("Map Damage"), "Create Damage2");
}

#[test]
fn the_gallery_says_that_a_recipe_sets_the_default_clock() {
    let project = foreign();
    let mut editor = Editor::on(&project);
    editor
        .ctrl(Key::R)
        .type_text("hitstop")
        .shows("the clock Body as the default clock")
        .click("Add to project");
    editor.wrote("gasworks.ron", "default_clock: \"Body\"");
    editor.ctrl(Key::R).type_text("slow motion").shows("Its scenario passes").lacks("The settings get");
}
