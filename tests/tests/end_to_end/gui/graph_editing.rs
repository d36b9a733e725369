//! A graph's declarations, menus and gestures.

use egui::{Event, Key, PointerButton, vec2};
use gasworks_schemas::assets::ValueKind;

use super::driver::Editor;
use super::graph::{BITE, CHAIN, OTHER, open};
use crate::sandbox::Sandbox;

#[test]
fn a_renamed_variable_keeps_its_nodes_and_a_new_kind_drops_wires_that_no_longer_fit() {
    let (_project, mut editor) = open(r#"(graph: (nodes: {"wait": WaitDelay()}))"#);
    editor
        .click("Add to graph variables")
        .fill("graph variables 1 name", "held")
        .add_node("Get held")
        .click("Lay out the graph (L)");
    let get = editor.graph(BITE).nodes[0].0.clone();
    editor.wire(&format!("{get}.value"), "wait.seconds");
    assert_eq!(editor.wires(BITE).len(), 1);
    editor
        .press(Key::Escape)
        .fill("graph variables 1 name", "charge")
        .wrote(BITE, r#"GetVariable(name: "charge")"#);
    editor.add_node("Set charge").wrote(BITE, r#"SetVariable(name: "charge")"#).press(Key::Escape);
    editor.click("graph variables 1 holds").click("Actors");
    assert_eq!(editor.graph(BITE).variables[0].holds, ValueKind::Actors);
    assert_eq!(editor.wires(BITE), [""; 0]);
}

#[test]
fn a_sub_graphs_input_becomes_an_argument_of_its_calls_and_follows_a_rename() {
    let (_project, mut editor) = open(r#"(graph: (nodes: {"call": Call(graph: "Shared")}))"#);
    editor
        .go_to("Shared")
        .frames(2)
        .click("Add to inputs")
        .click("Add to outputs")
        .shows("Output called.input");
    editor.go_to("Chomp").frames(2).shows("Output call.output").select_node("call");
    editor.fill("graph nodes 1 arguments 1", "7").wrote(BITE, r#""input": 7"#);
    editor.go_to("Shared").frames(2).fill("inputs 1 name", "power");
    editor.wrote(OTHER, r#""power": Number"#).wrote(BITE, r#""power": 7"#);
}

#[test]
fn a_cut_node_leaves_the_graph_and_can_be_pasted_back() {
    let (_project, mut editor) = open(CHAIN);
    let before = editor.graph(BITE).nodes;
    let text = editor.select_node("hit").send([Event::Cut]).copied().unwrap();
    assert_eq!(editor.frames(2).graph(BITE).nodes[..], before[..1]);
    assert_eq!(editor.paste(&text).graph(BITE).nodes[..], [before[1].clone(), before[0].clone()]);
}

#[test]
fn a_frames_corner_resizes_it_and_leaves_its_nodes() {
    let (_project, mut editor) = open(CHAIN);
    editor.select_node("wait").press(Key::C).enter("Wind up");
    let (frame, node) = (editor.rect("Frame Wind up"), editor.grip("wait"));
    let corner = frame.max - vec2(3.0, 3.0);
    editor.drag(corner, corner + vec2(0.0, 60.0));
    assert!((editor.rect("Frame Wind up").size() - frame.size() - vec2(0.0, 60.0)).length() < 1.5);
    assert_eq!(editor.grip("wait"), node);
}

#[test]
fn the_node_menu_acts_on_the_node_under_the_pointer() {
    let (_project, mut editor) = open(CHAIN);
    let at = editor.select_node("wait").grip("hit");
    editor.click_at(at, PointerButton::Secondary, 1).click("Disconnect");
    assert_eq!(editor.wires(BITE), ["activated > wait"]);
    editor.click_at(at, PointerButton::Secondary, 1).click("Delete").lacks("Node hit").shows("Node wait");
}

#[test]
fn the_wires_of_one_pin_are_reordered_and_removed() {
    let (_project, mut editor) = open(&CHAIN.replace(r#"("wait", "hit")"#, r#"("activated", "hit")"#));
    editor.select_node("activated").click("Run Apply effect earlier");
    assert_eq!(editor.wires(BITE), ["activated > hit", "activated > wait"]);
    let on_wire = editor.rect("Wire from activated to hit").center();
    editor.point_at(on_wire).click_at(on_wire, PointerButton::Secondary, 1).click("Remove the wire");
    assert_eq!(editor.wires(BITE), ["activated > wait"]);
    editor.undo().right_click("Output activated.then");
    assert_eq!(editor.wires(BITE), [""; 0]);
}

#[test]
fn a_rare_pin_shows_while_it_is_unfolded_or_wired() {
    let (_project, mut editor) = open(CHAIN);
    editor.lacks("Input wait.stop").click("More pins of wait").is_untouched();
    editor.shows("Input wait.stop").click("Fewer pins of wait").lacks("Input wait.stop");
    editor.click("More pins of activated").lacks("Input hit.level").click("More pins of hit");
    editor
        .click("Lay out the graph (L)")
        .frames(2)
        .wire("activated.magnitude", "hit.level")
        .select_node("hit")
        .click("Fewer pins of hit")
        .shows("Input hit.level")
        .lacks("Input hit.stacks");
}

#[test]
fn a_long_chain_wraps_into_rows_and_the_wire_between_them_can_be_removed() {
    let nodes: String = (1..=8).map(|n| format!(r#""n{n}": WaitDelay(), "#)).collect();
    let wires: String = (1..8).map(|n| format!(r#"("n{n}", "n{}"), "#, n + 1)).collect();
    let ability = format!(r#"(graph: (nodes: {{{nodes}}}, wires: [("activated", "n1"), {wires}]))"#);
    let (_project, mut editor) = open(&ability);
    let rects: Vec<_> = (1..=8).map(|n| editor.node_rect(&format!("n{n}"))).collect();
    let wraps = |pair: &[egui::Rect]| pair[1].top() > pair[0].bottom();
    assert!(rects.windows(2).all(|pair| wraps(pair) || pair[1].left() > pair[0].right()));
    let last = 1 + rects.windows(2).position(wraps).expect("it is all one row");
    let wire = format!("Wire from n{last} to n{}", last + 1);
    let middle = editor.rect(&wire).center();
    assert!(rects[last - 1].bottom() < middle.y && middle.y < rects[last].top());
    editor.right_click(&wire).click("Remove the wire").lacks(&wire);
    assert_eq!(editor.wires(BITE).len(), 7);
}

#[test]
fn flow_pins_in_a_row_are_level() {
    let project = Sandbox::copy_of("sample-project");
    let mut editor = Editor::on(&project);
    editor.go_to("Meteor").frames(2);
    for (from, to) in [("activated.then", "pick_spot.in"), ("pick_spot.found", "pay.in")] {
        let (from, to) = (editor.rect(&format!("Output {from}")), editor.rect(&format!("Input {to}")));
        assert!((from.center().y - to.center().y).abs() < 0.5);
    }
}

#[test]
fn letters_typed_in_the_same_frame_as_go_to_are_no_shortcuts() {
    let (_project, mut editor) = open(CHAIN);
    let key = |key, modifiers| egui::Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers,
    };
    let keys = [key(egui::Key::P, egui::Modifiers::COMMAND), key(egui::Key::C, egui::Modifiers::NONE)];
    editor.select_node("wait").send(keys).frames(2).is_untouched();
}
