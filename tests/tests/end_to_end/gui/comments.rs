//! Comments stay beside what they describe, whichever control makes the edit.

use std::collections::BTreeSet;

use egui::Key;
use gasworks::document::Edit;
use gasworks::document::graph::{Draft, Selection};
use gasworks_schemas::assets::NameKind;

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

/// Asserts that the one line with each comment also holds that text.
#[track_caller]
fn assert_beside(text: &str, pairs: &[(&str, &str)]) {
    for (comment, value) in pairs {
        let lines: Vec<&str> = text.lines().filter(|line| line.ends_with(comment)).collect();
        assert!(matches!(lines[..], [line] if line.contains(value)), "`{comment}` left `{value}` in\n{text}");
    }
}

#[test]
fn steps_take_their_comments_wherever_they_are_moved() {
    const SMITE: &str = "Smite.effect.ron";
    let take =
        |amount: u32| format!("Modify(attribute: \"Health\", op: Add, magnitude: -{amount}), // {amount}\n");
    let steps = format!("(execution: [\n{}If(condition: 0, then: [\n{}]),\n{}])", take(1), take(2), take(3));
    let project = Sandbox::poisoning().with(SMITE, steps);
    let mut editor = Editor::on(&project);
    editor.go_to("Smite");
    let check = |editor: &Editor| {
        assert_beside(editor.text(SMITE), &[("// 1", "-1"), ("// 2", "-2"), ("// 3", "-3")])
    };
    for (step, choice) in [
        ("3", "Move into the If above"),
        ("2 then 1", "Move out"),
        ("1", "Wrap in an If"),
        ("2", "Replace with its steps"),
        ("2", "Duplicate"),
    ] {
        check(editor.click(&format!("Move or duplicate execution {step}")).click(choice));
    }
    check(editor.drag_onto("Move or duplicate execution 4", "Add to execution 1 otherwise"));
}

#[test]
fn typing_in_the_text_of_a_windows_file_keeps_its_mark_and_line_endings() {
    let project = Sandbox::poisoning().with(POISON, "\u{feff}(\r\n    duration: Infinite,\r\n)\r\n");
    let mut editor = Editor::on(&project);
    editor
        .click("Show the file's text")
        .click("File text")
        .press(Key::ArrowUp)
        .press(Key::Home)
        .type_slowly("// Hi")
        .press(Key::Enter);
    editor.type_slowly("// There").press(Key::Enter).save();
    assert_eq!(project.read(POISON), "\u{feff}// Hi\r\n// There\r\n(\r\n    duration: Infinite,\r\n)\r\n");
}

#[test]
fn nodes_and_wires_keep_their_comments_through_graph_edits() {
    const CAST: &str = "Cast.ability.ron";
    let text = r#"(graph: (nodes: {
        "a": WaitDelay(), // first
        "b": WaitDelay(), // second
        "c": WaitDelay(), // third
    }, wires: [
        ("activated", "a"), // in
        ("a", "b"), // on
        ("b", "c"), // out
    ]))"#;
    let project = Sandbox::poisoning().with(CAST, text);
    let mut document = project.open();
    let mut edit = |change: &dyn Fn(&mut Draft)| {
        let mut asset = document.project().asset(CAST).unwrap().clone();
        change(&mut Draft::of(&document, &mut asset).unwrap());
        document.edit(Edit::change(CAST, asset), None).unwrap();
        document.project().file(CAST).unwrap().text().to_owned()
    };
    edit(&|draft| draft.place("b", (10.0, 20.0)));
    let wires = [("// in", r#"("activated", "a")"#), ("// on", r#"("a", "z")"#), ("// out", r#"("z", "c")"#)];
    let nodes = [("// first", r#""a":"#), ("// second", r#""z":"#), ("// third", r#""c":"#)];
    assert_beside(&edit(&|draft| draft.rename(1, "z").unwrap()), &[wires, nodes].concat());
    let paste = |draft: &mut Draft| {
        let copied = draft.copy(&Selection::of_node("a"), |_| (0.0, 0.0)).unwrap();
        draft.paste(&copied, (0.0, 0.0)).unwrap();
    };
    assert_beside(&edit(&paste), &[wires, nodes].concat());
    assert_beside(&edit(&|draft| draft.disconnect(&BTreeSet::from([0]))), &wires[1..]);
    let text = edit(&|draft| draft.remove(&Selection::of_node("a")));
    assert_beside(&text, &[wires[2], nodes[1], nodes[2], ("// first", ""), ("// in", ""), ("// on", "")]);
}

#[test]
fn comments_outlive_edits_of_tags_and_of_whole_files() {
    let list = "(tags: {\n\"State.Cold\": \"\", // cold\n\"State.Poisoned\": \"\", // sick\n\"State.Wet\": \"\", // wet\n})";
    let project = Sandbox::poisoning().with("Core.tags.ron", list);
    let mut document = project.open();
    for edit in [
        Edit::Rename { kind: NameKind::Tag, old: "State".into(), new: "Status".into(), redirect: true },
        Edit::Declare { kind: NameKind::Tag, name: "Status.Dry".into(), home: String::new() },
        Edit::DescribeTag { tag: "Status".into(), description: "How it is".into() },
        Edit::DeleteTag { tag: "Status.Cold".into() },
        Edit::Duplicate { path: POISON.into(), name: "Twin".into() },
        Edit::Move { path: "venom/Twin.effect.ron".into(), folder: String::new() },
    ] {
        document.edit(edit, None).unwrap();
    }
    document.save().unwrap();
    assert_beside(
        &project.read("Core.tags.ron"),
        &[("// sick", "Poisoned"), ("// wet", "Wet"), ("// cold", "")],
    );
    for path in [POISON, "Twin.effect.ron"] {
        assert_beside(&project.read(path), &[("// not at once", "period"), ("// Weak, but cheap.", "")]);
    }
}
