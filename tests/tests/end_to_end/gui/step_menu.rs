//! Scenario steps, in a designer's words.

use egui::Key;
use gasworks::describe::actions::Purpose;
use gasworks_schemas::assets::{Action, Asset, ScenarioStep};

use super::driver::Editor;
use crate::sandbox::Sandbox;

const BITE: &str = "venom/Bite.scenario.ron";

#[test]
fn the_menus_are_grouped_by_purpose_and_searched_by_any_word_for_a_step() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").click("Add to steps");
    for purpose in Purpose::ALL {
        editor.shows(purpose.title());
    }
    editor.click("Search steps").type_text("revive").lacks("New step: Teleport").press(Key::Enter);
    editor.wrote(BITE, "SwapAvatar(").shows("respawns").lacks("Search steps");
    editor.right_click("Steps at 5 s").click("Add a step here*").click("Search steps").type_text("expect");
    editor
        .press(Key::ArrowDown)
        .press(Key::Enter)
        .wrote(BITE, "(at: 5, do: ExpectEvent(")
        .lacks("Search steps");
}

#[test]
fn no_step_shows_its_name_from_the_file() {
    let project = Sandbox::poisoning();
    let mut document = project.open();
    let Some(Asset::Scenario(mut scenario)) = document.project().asset(BITE).cloned() else { panic!() };
    scenario.steps =
        Action::blanks("dummy").into_iter().map(|action| ScenarioStep::new(1.0, action)).collect();
    document.edit(gasworks::document::Edit::change(BITE, Asset::Scenario(scenario)), None).unwrap();
    document.save().unwrap();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").shows("leaves the world").shows("expect that").click("Add to steps");
    for keyword in ["AddTag", "RemoveTag", "SetBase", "HandOver", "SwapAvatar", "ExpectEvent"] {
        editor.lacks(keyword);
    }
}
