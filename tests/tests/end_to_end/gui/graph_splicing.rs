//! Putting nodes into wires, and taking them out.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use gasworks::document::graph::{Draft, Selection};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::graph::Wiring;

use super::driver::Editor;
use super::graph::{BITE, CHAIN, open};
use crate::sandbox::Sandbox;

const WIRE: &str = "Wire from wait to hit";

/// `wires` is a list of `from>to`.
pub fn ability(nodes: &str, wires: &str) -> String {
    let wires: Vec<_> = wires.split(' ').map(|wire| wire.split_once('>').unwrap()).collect();
    format!("(graph: (nodes: {{{nodes}}}, wires: {wires:?}))")
}

fn sorted_wires(editor: &Editor) -> Vec<String> {
    let mut wires = editor.wires(BITE);
    wires.sort();
    wires
}

#[track_caller]
fn assert_in_a_row(editor: &mut Editor, nodes: &[&str]) {
    let rects: Vec<_> = nodes.iter().map(|node| editor.node_rect(node)).collect();
    assert!(rects.windows(2).all(|pair| pair[0].right() + 20.0 < pair[1].left()), "{rects:?}");
}

#[test]
fn a_node_dragged_onto_a_wire_lights_it_and_goes_into_it_in_one_step() {
    let (_project, mut editor) = open(&CHAIN.replace("nodes: {", r#"nodes: {"pay": Commit, "#));
    let (from, to) = (editor.grip("pay"), editor.rect(WIRE).center());
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    editor.point_at(from).send([button(from, true)]).point_at(from + vec2(0.0, 9.0)).lacks("Insert between");
    editor.point_at(to).shows("Insert between wait and hit").is_untouched();
    editor.send([button(to, false)]).frames(2);
    assert_eq!(sorted_wires(&editor), ["activated > wait", "pay.committed > hit", "wait > pay"]);
    assert_in_a_row(&mut editor, &["activated", "wait", "pay", "hit"]);
    editor.undo().is_untouched();
}

#[test]
fn a_node_that_is_wired_or_has_no_exit_is_only_moved() {
    let nodes = r#""wait": WaitDelay(), "hit": ApplyEffect(effect: "Poison"), "pay": Commit, "end": End"#;
    let (_project, mut editor) = open(&ability(nodes, "activated>wait wait>hit ended>pay"));
    let before = editor.wires(BITE);
    for node in ["pay", "end"] {
        let (from, to) = (editor.grip(node), editor.rect(WIRE).center());
        assert_eq!(editor.drag(from, to).wires(BITE), before);
        editor.undo().is_untouched();
    }
}

#[test]
fn a_node_added_or_pasted_on_a_wire_goes_into_it() {
    let (_project, mut editor) = open(CHAIN);
    let at = editor.rect(WIRE).center();
    let expected = ["activated > wait", "commit.committed > hit", "wait > commit"];
    editor.point_at(at).press(Key::A).shows("Insert between Wait delay and Apply effect").enter("commit");
    assert_eq!(sorted_wires(editor.frames(1)), expected);
    assert_in_a_row(&mut editor, &["wait", "commit", "hit"]);
    let text = editor.copy();
    editor.undo().is_untouched().right_click(WIRE).click("Insert a node").enter("commit");
    assert_eq!(sorted_wires(editor.frames(1)), expected);
    editor.undo().is_untouched().frames(8).click_at(at, PointerButton::Primary, 2).enter("commit");
    assert_eq!(sorted_wires(editor.frames(1)), expected);
    editor.undo().is_untouched().point_at(at).paste(&text);
    assert_eq!(sorted_wires(&editor), expected);
    editor.undo().is_untouched();
}

#[test]
fn a_formula_goes_into_a_wire_of_numbers() {
    let nodes = r#""wait": WaitDelay(), "two": Formula(value: 2)"#;
    let (_project, mut editor) = open(&ability(nodes, "activated>wait two.value>wait.seconds"));
    editor
        .right_click("Wire from two to wait")
        .click("Insert a node")
        .lacks("Choose Commit")
        .enter("formula");
    assert_eq!(
        sorted_wires(&editor),
        ["activated > wait", "formula.value > wait.seconds", "two.value > formula.a"]
    );
}

#[test]
fn a_filter_that_goes_into_a_wire_of_targets_also_runs_before_what_it_feeds() {
    let nodes = r#""it": FilterTargets(), "hit": ApplyEffect(effect: "Poison")"#;
    let text = ability(nodes, "activated.targets>hit.targets activated>hit");
    let document = Sandbox::poisoning().open();
    let mut asset = AssetFile::parse(BITE, AssetKind::Ability, text).asset().unwrap().clone();
    let mut draft = Draft::of(&document, &mut asset).unwrap();
    let place = Wiring::new(&draft.setting()).nodes.iter().position(|(name, ..)| *name == "it").unwrap();
    draft.insert(place, 0).unwrap();
    let mut wires: Vec<_> = draft.graph().wires.iter().map(|(from, to)| format!("{from}>{to}")).collect();
    wires.sort();
    assert_eq!(wires, ["activated.targets>it.targets", "activated>it", "it.targets>hit.targets", "it>hit"]);
}

#[test]
fn deleting_a_run_of_nodes_joins_its_neighbours_in_one_step() {
    let nodes = r#""a": WaitDelay(), "b": WaitDelay(), "c": WaitDelay()"#;
    let (_project, mut editor) = open(&ability(nodes, "activated>a a>b b>c"));
    assert_eq!(editor.select_node("b").delete().wires(BITE), ["activated > a", "a > c"]);
    editor.undo().is_untouched().box_select(&["a", "b"]).delete();
    assert_eq!(editor.wires(BITE), ["activated > c"]);
    editor.undo().is_untouched();
}

#[test]
fn deleting_keeps_the_order_of_wires_and_joins_only_the_main_line() {
    let project = Sandbox::poisoning();
    let document = project.open();
    for (node, wires, expected) in [
        ("Commit", "activated>it it.failed>a it.committed>b activated>c", "activated>b activated>c"),
        ("Commit", "activated>it it.failed>a", ""),
        ("Branch()", "activated>it it.false>a it.true>b", "activated>b"),
        ("Branch()", "activated>it it.true>end it.false>a", "activated>a"),
        ("Branch()", "activated>it it.false>end", ""),
        ("WaitDelay()", "activated>it it>end", "activated>end"),
        (
            "Sequence(count: 2)",
            "activated>c activated>it it.2>a it.1>b",
            "activated>c activated>b activated>a",
        ),
        ("WaitDelay()", "activated>it.stop a>it it>b it>it", "a>b"),
        ("WaitDelay()", "activated>it it>a activated>a", "activated>a"),
        (
            "FilterTargets()",
            "activated.targets>it.targets it.targets>a.targets",
            "activated.targets>a.targets",
        ),
        ("FilterTargets()", "activated.magnitude>it.most it.count>a.stacks", ""),
    ] {
        let hit = r#"ApplyEffect(effect: "Poison")"#;
        let text =
            ability(&format!(r#""it": {node}, "a": {hit}, "b": {hit}, "c": {hit}, "end": End"#), wires);
        let file = AssetFile::parse(BITE, AssetKind::Ability, text);
        let mut asset = file.asset().unwrap().clone();
        let mut draft = Draft::of(&document, &mut asset).unwrap();
        draft.remove(&Selection::of_node("it"));
        let left: Vec<_> = draft.graph().wires.iter().map(|(from, to)| format!("{from}>{to}")).collect();
        assert_eq!(left.join(" "), expected, "{node}: {wires}");
    }
}
