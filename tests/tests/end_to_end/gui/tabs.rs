//! Many tabs, and what comes back after a restart.

use egui::Key;

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

fn reopened(editor: &mut Editor, project: &Sandbox) -> Editor {
    let mut editor = editor.restarted();
    editor.click(project.folder().to_str().unwrap());
    editor
}

#[test]
fn no_tab_closes_by_itself_and_each_can_be_reached() {
    let project = Sandbox::poisoning();
    let names: Vec<String> = ('A'..='L').map(|letter| format!("AnEffectWithALongName{letter}")).collect();
    for name in &names {
        project.write(&format!("zoo/{name}.effect.ron"), "()");
    }
    let mut editor = Editor::on(&project);
    for name in &names {
        editor.go_to(name);
    }
    for name in &names {
        editor.shows(&format!("{name} tab"));
    }
    editor.shows("Poison tab").pick("All tabs", "Poison").shows("Close Poison");
    editor.right_click(&format!("{} tab", names[1])).click("Close others");
    editor.shows(&format!("Close {}", names[1])).lacks("Poison tab").lacks("All tabs");
}

#[test]
fn tabs_come_back_for_their_project_without_the_files_that_have_gone() {
    let (project, other) = (Sandbox::poisoning().with("zoo/Spare.effect.ron", "()"), Sandbox::poisoning());
    let mut editor = Editor::on(&project);
    editor.go_to("Spare").go_to("Vitals").go_to("Bite").click("Vitals tab");
    editor.ctrl(Key::O).enter_path(other.folder()).shows("Close Poison").lacks("Vitals tab");

    let mut editor = reopened(&mut editor, &project);
    editor.shows("Poison tab").shows("Spare tab").shows("Bite tab").shows("Close Vitals").is_untouched();
    assert!(editor.timeline().attribute("dummy", "Health").is_some(), "the scenario among them plays");

    editor.click("Spare tab");
    std::fs::remove_file(project.path("zoo/Spare.effect.ron")).unwrap();
    reopened(&mut editor, &project).lacks("Spare tab").shows("Vitals tab").shows("Close Bite");
}

#[test]
fn a_sweep_comes_back_without_the_numbers_that_have_gone() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.right_click("period every").click("Sweep this").fill("measure", "dummy.Health + 0");
    editor.pick("Vary a number", "hero's power").fill("Varied 2 from", "7").fill("Runs at each point", "3");
    let fields = ["measure", "Varied 1", "Varied 2", "Varied 2 from", "Varied 2 step", "Runs at each point"];
    let before = fields.map(|name| editor.value(name));
    assert_eq!([&*before[0], &before[3], &before[5]], ["dummy.Health + 0", "7", "3"]);

    // It outlasts a run in which the pane is never shown.
    let mut editor = reopened(editor.click("Editor tab"), &project);
    let mut editor = reopened(&mut editor, &project);
    editor.click("Sweep tab");
    assert_eq!(fields.map(|name| editor.value(name)), before);

    project.write(POISON, "()");
    let mut editor = reopened(&mut editor, &project);
    assert_eq!([editor.value("Varied 1"), editor.value("Varied 1 from")], before[2..4]);
    editor.lacks("Varied 2");

    std::fs::remove_file(project.path("venom/Bite.scenario.ron")).unwrap();
    reopened(&mut editor, &project).shows("No scenario to sweep");
}
