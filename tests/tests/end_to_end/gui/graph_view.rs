//! How a graph is drawn, and what a node opens.

use egui::{Event, Key, PointerButton, vec2};

use super::driver::Editor;
use super::graph::{BITE, CHAIN, OTHER, open};
use super::graph_splicing::ability;
use crate::sandbox::Sandbox;

#[track_caller]
fn assert_apart(editor: &mut Editor, nodes: &[&str]) {
    let rects: Vec<_> = nodes.iter().map(|node| editor.node_rect(node)).collect();
    for (place, rect) in rects.iter().enumerate() {
        assert!(rects[..place].iter().all(|other| !other.intersects(*rect)), "{rects:?}");
    }
}

#[test]
fn nodes_that_are_stored_on_each_other_are_drawn_apart_and_the_file_stays() {
    let layout =
        r#"layout: {"activated": (0, 0), "ended": (0, 0), "wait": (30, 5), "hit": (30, 40)}, wires:"#;
    let (_project, mut editor) = open(&CHAIN.replace("wires:", layout));
    assert_apart(&mut editor, &["activated", "ended", "wait", "hit"]);
    editor.is_untouched();
}

#[test]
fn a_node_that_grows_pushes_its_neighbours_away_until_it_shrinks() {
    let (_project, mut editor) = open(CHAIN);
    let nodes = ["activated", "ended", "wait", "hit"];
    let before = nodes.map(|node| editor.node_rect(node));
    assert_apart(editor.click("More pins of activated"), &nodes);
    editor.frames(4).click("Fewer pins of activated").is_untouched();
    assert_eq!(nodes.map(|node| editor.node_rect(node)), before);

    editor.edit_text(
        BITE,
        r#"WaitDelay(seconds: "pause")"#,
        r#"WaitUntil(condition: "pause + pause + pause + pause > level")"#,
    );
    assert!(editor.frames(2).node_rect("wait").right() > before[3].left());
    assert_apart(&mut editor, &nodes);
    assert!(editor.graph(BITE).layout.is_empty());
}

#[test]
fn a_wire_that_runs_backwards_passes_behind_no_node() {
    let nodes = r#""a": WaitDelay(), "b": WaitDelay(), "c": WaitDelay()"#;
    let (_project, mut editor) = open(&ability(nodes, "activated>a a>b b>c c>a b>b"));
    let rects = ["activated", "ended", "a", "b", "c"].map(|node| editor.node_rect(node).shrink(2.0));
    let canvas = editor.rect("Graph canvas");
    let lines = editor.harness().output().shapes.iter().filter_map(|clipped| match &clipped.shape {
        egui::Shape::Path(path) if !path.closed && canvas.contains(path.points[0]) => Some(&path.points),
        _ => None,
    });
    let backwards: Vec<_> = lines.filter(|points| points[0].x > points[points.len() - 1].x).collect();
    assert_eq!(backwards.len(), 2);
    for ends in backwards.iter().flat_map(|points| points.windows(2)) {
        assert!(rects.iter().all(|rect| !rect.intersects(egui::Rect::from_points(ends))), "{ends:?}");
    }
}

#[test]
fn a_double_click_opens_what_a_node_names() {
    let nodes = r#""hit": ApplyEffect(effect: "Poison"), "play": PlayMontage(montage: "Swing"),
        "start": ActivateAbility(ability: "Second"), "flash": PlayCue(cue: "Cue.Spark.Big"),
        "summon": Do(steps: [Spawn(template: "Pet")]), "make": MakeSpec(effect: "Poison"), "use": ApplySpec()"#;
    let project = Sandbox::poisoning()
        .with(BITE, ability(nodes, "make.spec>use.spec"))
        .with(OTHER, "()")
        .with("Cues.tags.ron", r#"(tags: {"Cue.Spark.Big": ""})"#)
        .with("Any.cue.ron", r#"(tag: "Cue")"#)
        .with("Spark.cue.ron", r#"(tag: "Cue.Spark")"#)
        .with("Swing.montage.ron", "(length: 1)")
        .with("Second.ability.ron", "()")
        .with("Pet.actor.ron", "()");
    let mut editor = Editor::on(&project);
    for (node, opened) in [
        ("hit", "Poison"),
        ("play", "Swing"),
        ("start", "Second"),
        ("flash", "Spark"),
        ("summon", "Pet"),
        ("use", "Poison"),
    ] {
        let at = editor.go_to("Chomp").frames(2).grip(node);
        editor.click_at(at, PointerButton::Primary, 2).shows(&format!("Close {opened}"));
    }
    let at = editor.go_to("Chomp").frames(2).grip("play");
    editor.click_at(at, PointerButton::Secondary, 1).click("Open Swing").shows("Close Swing").is_untouched();
}

#[test]
fn a_branch_behind_an_end_is_marked_by_the_titles_on_the_canvas() {
    let nodes =
        r#""stop": End, "early": ApplyEffect(effect: "Poison"), "late": ApplyEffect(effect: "Poison")"#;
    let (_project, mut editor) = open(&ability(nodes, "activated>early activated>stop activated>late"));
    editor.shows("Problem on late: Apply effect 2 never runs, since End ends the ability first");
    editor.select_node("activated").click("Run Apply effect 2 earlier").lacks("never runs");
}

#[test]
fn in_a_small_window_the_side_panel_gives_way_until_a_node_is_clicked() {
    let project = Sandbox::copy_of("sample-project");
    let mut editor = Editor::on(&project);
    editor.harness().set_size(vec2(1280.0, 720.0));
    editor.frames(2).go_to("Meteor").frames(3).shows("Show the side panel");
    let canvas = editor.rect("Graph canvas");
    // A pin is 20 points high at full size.
    assert!(editor.rect("Input pay.in").height() >= 0.75 * 20.0);
    for node in ["activated", "glow", "crush"] {
        assert!(canvas.contains_rect(editor.node_rect(node)), "{node}");
    }
    let before = editor.node_rect("glow");
    editor.select_node("glow").frames(4).shows("Node name");
    assert!(editor.rect("Graph canvas").contains_rect(editor.node_rect("glow")));
    editor.press(Key::Escape).frames(2).shows("Show the side panel");
    assert_eq!(editor.node_rect("glow"), before);
    let at = editor.grip("crush");
    editor.click_at(at, PointerButton::Primary, 2).shows("Close MeteorHit").is_untouched();
}

#[test]
fn a_large_graph_draws_only_what_is_in_view_and_little_from_far_out() {
    let nodes: String = (0..300).map(|n| format!(r#""n{n}": WaitDelay(), "#)).collect();
    let layout: String =
        (0..300).map(|n| format!(r#""n{n}": ({}, {}), "#, 200 * (n % 15 + 1), 120 * (n / 15))).collect();
    let wires: String = (1..300).map(|n| format!(r#"("n{}", "n{n}"), "#, n - 1)).collect();
    let (_project, mut editor) = open(&format!(
        r#"(graph: (nodes: {{{nodes}}}, wires: [("activated", "n0"), {wires}], layout: {{{layout}}}))"#
    ));
    let canvas = editor.rect("Graph canvas");
    let boxes =
        |editor: &Editor| editor.words().iter().filter(|words| words.ends_with(".seconds value")).count();
    assert_eq!(boxes(&editor), 0);
    assert!(editor.painted_text().iter().filter(|text| canvas.contains_rect(**text)).count() <= 300 + 2);

    editor.point_at(canvas.center()).send([Event::Zoom(100.0)]).frames(2);
    // Zoomed in, less than the canvas's size is in view, and a margin of 100 is drawn too.
    let most = (canvas.width() / 200.0 + 2.0) * (canvas.height() / 120.0 + 2.0);
    assert!((1..=most as usize).contains(&boxes(&editor)), "{}", boxes(&editor));
}
