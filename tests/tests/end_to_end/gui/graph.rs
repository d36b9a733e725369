//! The graph editor.

use egui::{Key, PointerButton, vec2};

use super::driver::Editor;
use crate::sandbox::Sandbox;

pub const BITE: &str = "Chomp.ability.ron";
pub const OTHER: &str = "Shared.graph.ron";
pub const CHAIN: &str = r#"(graph: (
    variables: [(name: "pause", value: 2), (name: "unused")],
    nodes: {"wait": WaitDelay(seconds: "pause"), "hit": ApplyEffect(effect: "Poison")},
    wires: [("activated", "wait"), ("wait", "hit")],
))"#;

pub fn open(ability: &str) -> (Sandbox, Editor) {
    let project = Sandbox::poisoning().with(BITE, ability).with(OTHER, "()");
    let mut editor = Editor::on(&project);
    editor.go_to("Chomp").frames(2);
    (project, editor)
}

#[test]
fn the_add_menu_finds_a_node_by_its_unreal_name() {
    let (_project, mut editor) = open("()");
    editor.is_untouched().add_node("CommitAbilityCost").wrote(BITE, r#""commit_cost": CommitCost"#);
    editor.undo().is_untouched();
}

#[test]
fn a_dropped_wire_offers_only_nodes_that_fit_and_joins_the_chosen_one() {
    let (_project, mut editor) = open("()");
    editor
        .drop_wire("activated.targets")
        .type_text("wait delay")
        .lacks("Choose Wait delay")
        .press(Key::Escape);
    editor.drop_wire("activated.then").enter("wait delay");
    assert_eq!(editor.wires(BITE), ["activated > wait_delay"]);
    editor.undo().is_untouched();
    editor.add_node_after("activated.then", "commit").add_node_after("commit.committed", "apply effect");
    editor.pick("graph nodes 1 effect", "Poison").wrote(BITE, r#"ApplyEffect(effect: "Poison""#);
    assert_eq!(editor.wires(BITE), ["commit.committed > apply_effect", "activated > commit"]);
}

#[test]
fn only_pins_that_fit_are_joined() {
    let (_project, mut editor) = open(CHAIN);
    editor.wire("activated.targets", "wait.seconds").shows("gives actors, but").is_untouched();
    editor.wire("activated.targets", "hit.targets");
    assert_eq!(editor.wires(BITE), ["activated > wait", "wait > hit", "activated.targets > hit.targets"]);
    editor.undo().is_untouched();
}

#[test]
fn a_boxed_selection_is_pasted_into_another_graph_with_its_wires_and_variables() {
    let (_project, mut editor) = open(CHAIN);
    let text = editor.box_select(&["wait", "hit"]).copy();
    editor.go_to("Shared").frames(2).paste("not a graph").shows("holds no nodes").paste(&text);
    assert_eq!(editor.wires(OTHER), ["wait > hit"]);
    assert_eq!(editor.graph(OTHER).variables, editor.graph(BITE).variables[..1]);
    editor.undo().is_untouched();
}

#[test]
fn a_duplicate_gets_a_free_name_and_a_deleted_node_takes_its_wires() {
    let (_project, mut editor) = open(CHAIN);
    editor.select_node("wait").ctrl(Key::D).wrote(BITE, r#""wait_2": WaitDelay(seconds: "pause")"#);
    editor.undo().is_untouched().select_node("hit").delete();
    assert_eq!(editor.wires(BITE), ["activated > wait"]);
    editor.undo().is_untouched();
}

#[test]
fn moving_a_node_changes_only_the_layout_in_one_step() {
    let (_project, mut editor) = open(CHAIN);
    let (before, from, other) = (editor.graph(BITE), editor.grip("wait"), editor.grip("hit"));
    editor.drag(from, from + vec2(0.0, 90.0));
    assert!((editor.grip("wait") - from - vec2(0.0, 90.0)).length() < 1.5);
    assert_eq!(editor.grip("hit"), other);
    let mut after = editor.graph(BITE);
    after.layout.clear();
    assert_eq!(after, before);
    editor.undo().is_untouched();
}

#[test]
fn a_frame_carries_its_nodes() {
    let (_project, mut editor) = open(CHAIN);
    editor.select_node("wait").press(Key::C).enter("Wind up");
    let (title, node) = (editor.rect("Frame Wind up").center_top() + vec2(0.0, 8.0), editor.grip("wait"));
    editor.drag(title, title + vec2(0.0, 100.0));
    assert!((editor.grip("wait") - node - vec2(0.0, 100.0)).length() < 1.5);
    editor.undo().undo().undo().is_untouched();
}

#[test]
fn automatic_layout_runs_the_flow_from_left_to_right() {
    let (_project, mut editor) =
        open(&CHAIN.replace("wires:", r#"layout: {"hit": (-300, 0), "wait": (-300, 9)}, wires:"#));
    editor.click("Lay out the graph (L)");
    let [first, second, third] = ["activated", "wait", "hit"].map(|node| editor.node_rect(node));
    assert!(first.right() < second.left() && second.right() < third.left());
    editor.undo().is_untouched();
}

#[test]
fn errors_show_on_their_node_and_a_broken_wire_stays_until_it_is_removed() {
    let (_project, mut editor) =
        open(&CHAIN.replace("Poison", "Poisn").replace("wires: [", r#"wires: [("wait", "gone"), "#));
    editor.shows("Problem on hit: No effect").shows("Problem on wait: No node gone").shows("1 broken wire");
    editor.select_node("wait").fill("graph nodes 1 name", "hold");
    assert_eq!(editor.wires(BITE), ["hold > gone", "activated > hold", "hold > hit"]);
    editor.click("Remove the broken wire Wait delay → gone").lacks("broken wire");
}

#[test]
fn wires_follow_their_weights_when_those_are_moved_or_removed() {
    let (_project, mut editor) = open(
        r#"(graph: (nodes: {"dice": RandomBranch(weights: [1, 3]), "end": End, "cancel": Cancel},
        wires: [("activated", "dice"), ("dice.1", "end"), ("dice.2", "cancel")]))"#,
    );
    editor.select_node("dice").click("Move graph nodes 1 weights 2 up").wrote(BITE, "[3, 1]");
    assert_eq!(editor.wires(BITE)[1..], ["dice.2 > end", "dice.1 > cancel"]);
    editor.click("Remove graph nodes 1 weights 1");
    assert_eq!(editor.wires(BITE)[1..], ["dice > end"]);
    editor.undo().undo().is_untouched();
}

#[test]
fn a_number_is_typed_on_its_pin_and_a_double_click_opens_a_call() {
    let (_project, mut editor) =
        open(r#"(graph: (nodes: {"wait": WaitDelay(seconds: 2), "call": Call(graph: "Shared")}))"#);
    editor.fill("wait.seconds value", "3").wrote(BITE, "seconds: 3");
    let at = editor.grip("call");
    editor.frames(8).click_at(at, PointerButton::Primary, 2).shows("Node called");
}
