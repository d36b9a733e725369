//! A Mac's keyboard and trackpad.

use egui::os::OperatingSystem;
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, Vec2, vec2};

use super::driver::Editor;
use super::graph::{BITE, CHAIN, open};
use super::stage::{in_the_yard, yard};
use crate::sandbox::Sandbox;

/// All that is painted in the menus, a node's menu and the help.
fn words_about_keys(os: OperatingSystem) -> String {
    let (_project, mut editor) = open(CHAIN);
    editor.harness().ctx.set_os(os);
    let mut words = String::new();
    let mut read = |editor: &mut Editor| {
        for clipped in &editor.frames(3).harness().output().shapes {
            if let egui::Shape::Text(text) = &clipped.shape {
                words += &format!("{}\n", text.galley.text());
            }
        }
        editor.press(Key::Escape);
    };
    for menu in ["File", "Edit", "View"] {
        read(editor.click(menu));
    }
    let node = editor.grip("hit");
    read(editor.click_at(node, PointerButton::Secondary, 1));
    read(editor.click("Help").click("Keys"));
    let canvas = editor.rect("Graph canvas").left_bottom() + vec2(6.0, -6.0);
    read(editor.point_at(canvas).press(Key::F1));
    words
}

#[test]
fn menus_and_help_name_the_keys_of_the_users_keyboard() {
    let [mac, pc] = [OperatingSystem::Mac, OperatingSystem::Windows].map(words_about_keys);
    for keys in ["Ctrl+S", "Ctrl+Z", "Ctrl+P", "Ctrl+0", "Ctrl+X", "Ctrl+wheel", "Ctrl+D", "Alt+drag"] {
        assert!(pc.contains(keys), "no {keys} in {pc}");
        assert!(mac.contains(&keys.replace("Ctrl", "Cmd").replace("Alt", "Option")), "no {keys} in {mac}");
    }
    // The manual's own word on a Mac's keys names both.
    let without_that =
        |words: &str| words.lines().filter(|line| !line.contains("Ctrl is Cmd")).collect::<String>();
    let (mac, pc) = (without_that(&mac), without_that(&pc));
    assert!(!["Ctrl", "Alt", "⌘"].iter().any(|key| mac.contains(key)), "{mac}");
    assert!(!pc.contains("Cmd"), "{pc}");
}

#[test]
fn backspace_deletes_a_node_but_not_while_typing() {
    let (_project, mut editor) = open(r#"(graph: (nodes: {"wait": WaitDelay(seconds: 12)}))"#);
    editor.select_node("wait").click("graph nodes 1 seconds");
    let over_the_graph = editor.grip("wait");
    editor.point_at(over_the_graph).press(Key::Backspace).press(Key::Backspace);
    assert_eq!(editor.graph(BITE).nodes.len(), 1);
    editor.press(Key::Escape).select_node("wait").press(Key::Backspace);
    assert_eq!(editor.graph(BITE).nodes.len(), 0);
}

#[test]
fn backspace_deletes_a_step_but_not_while_typing() {
    const SCENARIO: &str = "venom/Bite.scenario.ron";
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor
        .go_to("Bite")
        .click("Steps at 5 s")
        .click("steps 2 at")
        .press(Key::Backspace)
        .press(Key::Backspace);
    editor.wrote(SCENARIO, "Expect").press(Key::Escape).press(Key::Escape);
    editor.click("Steps at 5 s").press(Key::Backspace);
    assert!(!editor.text(SCENARIO).contains("Expect"));
}

fn scroll(unit: MouseWheelUnit, phase: TouchPhase, delta: Vec2) -> Event {
    Event::MouseWheel { unit, delta, phase, modifiers: Modifiers::NONE }
}

/// How far apart two widgets are, and where the first is, after these events over a third, one a frame.
fn after(editor: &mut Editor, [one, other, over]: [&str; 3], events: &[Event]) -> (f32, Pos2) {
    let over = editor.rect(over).center();
    editor.point_at(over);
    for event in events {
        editor.send([event.clone()]);
    }
    let [one, other] = [one, other].map(|name| editor.frames(5).rect(name).center());
    (one.distance(other), one)
}

#[track_caller]
fn pans_and_zooms(editor: &mut Editor, widgets: [&str; 3]) {
    let by = vec2(12.0, -20.0);
    let swipe = [(TouchPhase::Start, Vec2::ZERO), (TouchPhase::Move, by), (TouchPhase::End, Vec2::ZERO)];
    let swipe = swipe.map(|(phase, delta)| scroll(MouseWheelUnit::Point, phase, delta));
    // Without a start, as after the fingers lift, egui spreads it over frames.
    for events in [&swipe[..], &swipe[1..2]] {
        let [(span, from), (same, to)] = [&[], events].map(|events| after(editor, widgets, events));
        assert!((to - from - by).length() < 2.0, "{from} to {to}");
        assert!((span - same).abs() < 1.0, "{span} to {same}");
    }
    let notch = scroll(MouseWheelUnit::Line, TouchPhase::Move, vec2(0.0, -1.0));
    for event in [Event::Zoom(0.8), notch] {
        let [(span, _), (less, _)] = [&[][..], &[event]].map(|events| after(editor, widgets, events));
        assert!(less < 0.95 * span, "{span} to {less}");
    }
    editor.is_untouched();
}

#[test]
fn two_fingers_pan_a_graph_and_a_pinch_or_a_wheel_zooms_it() {
    let (_project, mut editor) = open(CHAIN);
    pans_and_zooms(&mut editor, ["Node hit", "Node wait", "Graph canvas"]);
}

#[test]
fn two_fingers_pan_the_stage_and_a_pinch_or_a_wheel_zooms_it() {
    let project = yard();
    pans_and_zooms(
        &mut in_the_yard(&project),
        ["hero on the stage", "dummy on the stage", "hero on the stage"],
    );
}
