//! Looking at a project changes nothing, and costs nothing.

use super::driver::Editor;
use crate::sandbox::Sandbox;

fn look_at_everything(folder: &str) {
    let project = Sandbox::copy_of(folder);
    let mut editor = Editor::on(&project);
    let files = editor.document().project().files();
    let files: Vec<_> = files.map(|file| (file.name().to_owned(), file.file_name().to_owned())).collect();
    for (index, (name, file)) in files.into_iter().enumerate() {
        // Hundreds of tabs would slow every frame of a debug build.
        if index % 20 == 19 {
            editor.go_to("Close other tabs");
        }
        if file == "gasworks.ron" {
            editor.click("Edit").click("Project settings");
        } else {
            editor.go_to(&name).shows(&format!("Close {name}"));
        }
        editor.unfold_everything().is_untouched();
    }
}

#[test]
fn looking_at_the_sample_changes_nothing() {
    look_at_everything("sample-project");
}

#[test]
fn looking_at_every_field_of_the_format_changes_nothing() {
    look_at_everything("tests/fixtures/format-1/project");
}

#[test]
fn an_idle_editor_asks_for_no_repaint() {
    assert!(!Editor::welcome().frames(5).wants_repaint());
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    for name in ["Bite", "Vitals", "Core", "Dummy", "Poison"] {
        assert!(!editor.go_to(name).tested().frames(8).wants_repaint(), "{name}");
    }
    assert!(!editor.fill("duration 1", "1").tested().frames(15).wants_repaint());
    assert!(editor.click("Play").wants_repaint());
    assert!(!editor.frames(30).wants_repaint(), "playing stops at the end");
}
