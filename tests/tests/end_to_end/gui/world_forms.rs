//! Sides, motion, spawns and sets of actors, written by clicks and keys alone.

use egui::Key;
use gasworks::analysis::interplay::{self, Verb};

use super::driver::Editor;
use crate::world_looks::{IT, arena, casting};

#[test]
fn a_knockback_stuns_at_a_wall() {
    let project = arena().with("Shove.effect.ron", "(duration: Seconds(0.4))");
    let mut editor = Editor::on(&project);
    editor.go_to("Shove").click("Motion section").click("Use motion").fill("motion distance", "6");
    editor.shows("pushes the target 6 away from the source").health_ends_at(100.0);
    editor.click("Add to motion on blocked").click("New Apply").pick("motion on blocked 1 effect", "Hit");
    editor.shows("At a wall it applies Hit").health_ends_at(90.0);
    editor.wrote("Shove.effect.ron", "on_blocked: [");
}

#[test]
fn a_zone_comes_from_the_add_menu_and_hurts_only_enemies() {
    let project = arena().with(IT, "()");
    let mut editor = Editor::on(&project);
    editor.go_to("It").add_node_after("activated.then", "spawn").select_node("spawn");
    editor.pick("graph nodes 1 steps 1 template", "Cloud").fill("graph nodes 1 steps 1 seconds", "2");
    editor.pick("Add to graph nodes 1 steps 1 effects", "Pulse").health_ends_at(100.0 - 5.0 * 10.0);
    editor.wrote(IT, "at: Aim").wrote(IT, "to: Owner");
    let hero = editor.timeline().attribute("hero", "Health");
    assert!(hero.is_none_or(|lane| lane.points.iter().all(|point| point.current == 100.0)));
    editor.click("Make a parameter of 2 in seconds").wrote(IT, r#"seconds: "spawn_seconds""#);
    editor.health_ends_at(50.0).click("Back to the details");
    editor.shows("Spawns Cloud at the aim for (spawn_seconds) s with Pulse");
}

#[test]
fn a_step_inside_nearby_starts_on_the_actor_that_is_found() {
    let project = arena().with(IT, "()");
    let mut editor = Editor::on(&project);
    editor.go_to("It").add_node_after("activated.then", "nearby").select_node("nearby");
    editor.click("Add to graph nodes 1 steps 1 steps").click("New Apply");
    editor.pick("graph nodes 1 steps 1 steps 1 effect", "Hit").wrote(IT, "on: Other").health_ends_at(90.0);
}

#[test]
fn the_matrix_leaves_out_what_is_spared() {
    let project = arena()
        .with("Hush.ability.ron", r#"(blocks: ["Spell"])"#)
        .with("Taunt.ability.ron", r#"(tags: ["Spell", "Threat"])"#);
    let mut editor = Editor::on(&project);
    let blocks = |editor: &Editor| {
        let all = interplay::entries(editor.document().project(), editor.document().names());
        !all[0].matches(Verb::Blocks, &all[1]).is_empty()
    };
    assert!(blocks(&editor));
    assert!(!blocks(editor.go_to("Hush").pick("Add to spares", "Threat")));
}

#[test]
fn the_table_has_the_range_and_the_numbers_of_steps() {
    let project = casting("", r#"Do(steps: [Spawn(template: "Cloud", at: Aim, seconds: 2)], to: Owner)"#);
    let mut editor = Editor::on(&project);
    editor.click("Table tab").click("Table of abilities").click("It: Range").enter("8").wrote(IT, "range: 8");
    editor.click("Table of nodes").click("It.it.1.seconds: Value").enter("3").wrote(IT, "seconds: 3");
}

#[test]
fn the_add_menu_has_no_twins_of_nodes() {
    let project = arena().with(IT, "()");
    let mut editor = Editor::on(&project);
    editor.go_to("It");
    for (search, found, twin) in
        [("link", "Link", "Refuse"), ("nearby", "Nearby", "If"), ("launch", "Launch projectile", "Launch")]
    {
        editor.click("Add node").type_text(search);
        let has = |title: &str| editor.words().contains(&format!("Choose {title}"));
        assert!(has(found) && !has(twin), "{search}");
        editor.press(Key::Escape);
    }
}

#[test]
fn steps_move_into_the_ways_of_a_pick() {
    let project = arena().with("Gamble.effect.ron", r#"(execution: [Apply(effect: "Hit")])"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Gamble").click("Add to execution").click("New Pick").health_ends_at(90.0);
    editor.click("Move or duplicate execution 1").click("Move into way 2 below");
    editor.fill("execution 1 ways 2 weight", "0").health_ends_at(100.0);
    editor.drag_onto("Move or duplicate execution 1 ways 2 steps 1", "Add to execution 1 ways 1 steps");
    editor.health_ends_at(90.0).shows("picks by chance from [applies Hit (100%) or does nothing (0%)]");
    editor.click("Add to execution 1 ways").shows("applies Hit (50%)");
    editor.click("Remove execution 1 ways 1").health_ends_at(100.0);
}

#[test]
fn a_step_and_a_node_offer_the_same_choice_of_cooldowns() {
    let project = casting("", "ChangeCooldown()")
        .with("Haste.effect.ron", "(execution: [ChangeCooldown(change: Reset)])");
    let mut editor = Editor::on(&project);
    assert_eq!(editor.go_to("Haste").value("execution 1 which"), "all abilities");
    editor.click("execution 1 which").click("this ability").wrote("Haste.effect.ron", "which: This");
    editor
        .shows("resets the cooldown of this ability")
        .pick("execution 1 ability", "It")
        .lacks("execution 1 which");
    assert_eq!(editor.document().checked().diagnostics().count(), 0);

    assert_eq!(editor.go_to("It").select_node("it").value("graph nodes 1 which"), "This ability");
    editor.click("graph nodes 1 which").click("All abilities").wrote(IT, "which: All");
    editor.click("Back to the details").shows("Resets the cooldown of every ability");
}

#[test]
fn a_step_and_a_node_both_remove_on_someone_from_a_source() {
    let project = casting("", r#"RemoveEffect(effect: "Pulse")"#)
        .with("Purge.effect.ron", r#"(execution: [Remove(effect: "Pulse")])"#);
    let mut editor = Editor::on(&project);
    assert_eq!(editor.go_to("Purge").value("execution 1 from"), "anyone");
    editor.click("execution 1 from").click("source").wrote("Purge.effect.ron", "from: Source");
    assert_eq!(editor.go_to("It").select_node("it").value("graph nodes 1 own"), "Anyone");
    editor.click("graph nodes 1 own").click("Caster").wrote(IT, "own: true").wrote(IT, "from: Target");
}

#[test]
fn only_what_is_valid_is_offered() {
    let effect = r#"(duration: Infinite, on_applied: [Spawn(template: "Cloud"), Despawn()],
        reactions: [(on: Receiving("Spell")), (on: Received("Spell"))])"#;
    let project = arena().with("Ward.effect.ron", effect);
    let mut editor = Editor::on(&project);
    let mut offers = |button: &str, wanted: [&str; 2]| {
        let words = editor.go_to("Ward").click(button).words();
        editor.press(Key::Escape);
        wanted.map(|word| words.iter().any(|shown| shown == word))
    };
    let answers = ["New Refuse", "New Reapply"];
    assert_eq!(offers("Add to on applied", answers), [false, false]);
    assert_eq!(offers("Add to reactions 1 steps", answers), [true, true]);
    assert_eq!(offers("Add to reactions 2 steps", answers), [false, true]);
    assert_eq!(offers("on applied 1 at", ["aim", "maker"]), [true, true]);
    assert_eq!(offers("on applied 2 on", ["aim", "maker"]), [false, true]);
}

#[test]
fn a_variable_is_renamed_and_copied_inside_steps_and_waits() {
    let graph = r#"(graph: (variables: [(name: "power", value: 7)], nodes: {
        "hurt": Do(steps: [Let(name: "loss", value: "power"), Modify(attribute: "Health", op: Add, magnitude: "-loss")]),
        "until": WaitUntil(condition: "power > 0"),
    }, wires: [("activated", "until"), ("until", "hurt")]))"#;
    let project = arena().with(IT, graph);
    let mut editor = Editor::on(&project);
    editor
        .go_to("It")
        .health_ends_at(93.0)
        .fill("graph variables 1 name", "loss")
        .shows("is taken")
        .is_untouched();
    editor.fill("graph variables 1 name", "might").health_ends_at(93.0);
    editor.wrote(IT, r#"value: "might""#).wrote(IT, "might > 0");
    assert!(editor.select_node("hurt").copy().contains(r#"name: "might""#));
}

#[test]
fn a_range_is_typed_on_the_sheet_and_a_child_lifts_it() {
    let project = casting("", r#"ApplyEffect(effect: "Hit")"#).with("Far.ability.ron", r#"(parent: "It")"#);
    let mut editor = Editor::on(&project);
    editor.go_to("It").click("Show the sheet").click("Add a range").click("range rank 1");
    editor.ctrl(Key::A).enter("2").wrote(IT, "range: 2").shows("Aims at most 2 away").health_ends_at(90.0);
    editor.go_to("Far").click("Options of range").click("Remove").wrote("Far.ability.ron", "range: 0");
}

#[test]
fn settings_templates_and_scenarios_have_their_fields() {
    let project =
        arena().with("Field.scenario.ron", r#"(duration: 2, actors: {"wolf": (sets: ["Vitals"])})"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Field").click("Walls section").click("Add to walls").click("More of actors 1");
    editor.click("actors 1 moves").click("Chases").click("Use actors 1 pack").fill("actors 1 facing", "90");
    editor
        .click("Add to steps")
        .click("New step: Walk to a point")
        .click("Add to steps")
        .click("New step: Walk one way, or stop");
    for text in ["((8, -4), (8, 4))", "moves: Chase", "pack: 5", "facing: 90", "Walk(", "heading: 0"] {
        editor.wrote("Field.scenario.ron", text);
    }
    editor.go_to("Cloud").click("targetable");
    assert!(!editor.text("Cloud.actor.ron").contains("targetable"));
    editor.go_to("Vitals").click("More of attributes 1").click("attributes 1 whole");
    editor.wrote("Vitals.attributes.ron", "whole: true");
    editor
        .go_to("Settings")
        .click("distance")
        .click("Tiles, with diagonals")
        .wrote("gasworks.ron", "distance: King");
    assert_eq!(editor.document().checked().diagnostics().count(), 0);
}
