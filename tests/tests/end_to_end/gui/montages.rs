//! The montage editor.

use egui::{PointerButton, Pos2, vec2};
use gasworks_schemas::assets::{Asset, Montage};

use super::driver::Editor;
use crate::sandbox::Sandbox;

const SWING: &str = "Swing.montage.ron";

fn montage(editor: &Editor) -> &Montage {
    let Some(Asset::Montage(montage)) = editor.document().project().asset(SWING) else {
        panic!("no montage")
    };
    montage
}

/// The point that is this share of the way along a track.
fn along(editor: &mut Editor, track: &str, share: f32) -> Pos2 {
    editor.rect(&format!("Track of {track}")).lerp_inside(vec2(share, 0.3))
}

#[test]
fn parts_are_dragged_and_resized_within_the_montage_and_a_drag_is_one_undo_step() {
    let text =
        r#"(length: 2, notifies: [(at: 0.5, event: "State.Poisoned")], windows: [(start: 0.5, end: 1)])"#;
    let project = Sandbox::poisoning().with(SWING, text);
    let mut editor = Editor::on(&project);
    let second = vec2(editor.go_to("Swing").rect("Track of notifies").width() / 2.0, 0.0);
    let drag = |editor: &mut Editor, name: &str, seconds: f32| {
        let from = editor.rect(name).center();
        editor.drag(from, from + second * seconds);
    };
    drag(&mut editor, "Notify 1", 1.0);
    assert_eq!(montage(&editor).notifies[0].at, 0.5 + 1.0);
    editor.undo().is_untouched();
    drag(&mut editor, "End of window 1", 0.5);
    drag(&mut editor, "Window 1", 0.8);
    let window = &montage(&editor).windows[0];
    assert_eq!((window.start, window.end), (1.0, 2.0), "a window of 1 s stops at the end");
    drag(&mut editor, "Start of the blend out", -0.4);
    assert_eq!(montage(&editor).blend_out, 0.4);
}

#[test]
fn a_double_click_adds_a_part_whose_fields_then_show() {
    let project = Sandbox::poisoning().with(SWING, "(length: 2)");
    let mut editor = Editor::on(&project);
    let at = along(editor.go_to("Swing"), "notifies", 0.25);
    editor
        .click_at(at, PointerButton::Primary, 2)
        .pick("notifies 1 event", "Event.Hit")
        .shows("Sends Event.Hit at 0.5 s.");
    editor
        .click("Add to windows")
        .pick("Add to windows 1 grants", "State.Poisoned")
        .wrote(SWING, "State.Poisoned");
    editor.click("Notify 1").click("Remove notifies 1");
    assert_eq!(montage(&editor).notifies, []);
}

#[test]
fn renaming_a_section_renames_its_links_and_the_nodes_that_play_it() {
    let ability = r#"(graph: (nodes: {"play": PlayMontage(montage: "Swing", section: "Section2")},
        wires: [("activated", "play")]))"#;
    let project = Sandbox::poisoning().with(SWING, "(length: 2)").with("Cut.ability.ron", ability);
    let mut editor = Editor::on(&project);
    editor
        .go_to("Swing")
        .click("Add to sections")
        .click("Add to sections")
        .click("sections 2 then")
        .click("Go to");
    editor.fill("sections 2 name", "Spin").shows("Sections: Section and Spin (loops).");
    editor.wrote("Cut.ability.ron", r#"section: "Spin""#);
}
