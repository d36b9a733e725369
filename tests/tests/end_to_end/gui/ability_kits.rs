//! Caller values, parameters made from numbers, variants, and what goes along with an ability.

use egui::Key;
use gasworks::analysis::interplay::{self, Verb};
use gasworks::analysis::quick_look;
use gasworks::document::Edit;
use gasworks::document::graph::parameters::{numbers, supply};
use gasworks_schemas::assets::{AssetKind, NameKind};
use gasworks_schemas::path::FieldPath;

use super::driver::Editor;
use crate::sandbox::Sandbox;

const JAB: &str = "Jab.ability.ron";
const HIT: &str = "JabHit.effect.ron";

fn kits() -> Sandbox {
    let jab = r#"(tags: ["Ability.Jab"], graph: (
        nodes: {"hit": ApplyEffect(effect: "JabHit"), "magic": ApplyEffect(effect: "MagicHit"), "wait": WaitDelay(seconds: [3, 2])},
        wires: [("activated", "hit"), ("hit", "wait")],
    ))"#;
    Sandbox::copy_of("tests/conformance/kits")
        .with(JAB, jab)
        .with("Extra.tags.ron", r#"(tags: {"Ability.Jab": ""})"#)
        .with(HIT, r#"(modifiers: [(attribute: "Damage", op: Add, magnitude: 17)])"#)
}

fn open(project: &Sandbox, name: &str) -> Editor {
    let mut editor = Editor::on(project);
    editor.go_to(name).frames(2);
    editor
}

fn select(editor: &mut Editor, node: &str) {
    editor.click("Fill the window").frames(3).select_node(node).frames(2);
}

fn errors(editor: &mut Editor) -> usize {
    editor.caught_up().document().checked().errors().count()
}

#[test]
fn a_node_offers_the_values_that_its_effect_reads() {
    let project = kits();
    let mut editor = open(&project, "Jab");
    select(&mut editor, "magic");
    editor.shows("the effect needs it").click("Give Data.Damage").lacks("the effect needs it");
    editor.fill("graph nodes 2 caller 1", "35").wrote(JAB, r#""Data.Damage": 35"#);
    editor.lacks("in MagicHit");
}

#[test]
fn numbers_of_a_node_and_of_its_own_effect_become_parameters_in_one_step() {
    let project = kits();
    let mut editor = open(&project, "Jab");
    select(&mut editor, "hit");
    editor.click("Make a parameter of 17 in JabHit, modifier 1, magnitude");
    editor.wrote(HIT, "caller('Data.JabDamage')").wrote(JAB, r#""damage": 17"#);
    editor.wrote(JAB, r#""Data.JabDamage": "damage""#);
    assert_eq!(errors(&mut editor), 0);
    editor.undo().is_untouched();
    editor.select_node("wait").click("Make a parameter of [3, 2] in seconds");
    editor.wrote(JAB, r#""wait_seconds": [3, 2]"#).wrote(JAB, r#"seconds: "wait_seconds""#);
}

#[test]
fn an_effect_is_edited_under_the_node_that_applies_it() {
    let project = kits();
    let mut editor = open(&project, "Jab");
    select(&mut editor, "hit");
    editor.click("Effect JabHit section").fill("modifiers 1 magnitude", "23").wrote(HIT, "magnitude: 23");
}

#[test]
fn a_variant_runs_its_parents_graph_until_it_copies_it() {
    let (project, path) = (kits(), "Ice.ability.ron");
    let mut editor = open(&project, "FrostBolt");
    editor.right_click("FrostBolt.ability.ron").click("Make a variant…").enter("Ice").frames(2);
    editor.wrote(path, r#"parent: "FrostBolt""#).shows("Runs the graph of FrostBolt");
    editor.click("Fill the window").frames(3).click("Copy the graph here").lacks("Runs the graph of");
    assert_eq!(editor.graph(path), editor.graph("FrostBolt.ability.ron"));
    editor.undo().click("Open FrostBolt").frames(2).shows("Close FrostBolt");
}

#[test]
fn a_copy_and_a_new_name_take_along_what_only_the_ability_uses() {
    let project = kits();
    let mut editor = open(&project, "Jab");
    editor
        .right_click(JAB)
        .click("Duplicate…")
        .shows("Take the tag Ability.Jab along")
        .lacks("effect MagicHit along");
    editor.enter("Poke").frames(2).shows("Close Poke").wrote("PokeHit.effect.ron", "17");
    for name in ["\"PokeHit\"", "Ability.Poke", "MagicHit"] {
        editor.wrote("Poke.ability.ron", name);
    }
    assert_eq!(errors(&mut editor), 0);
    editor.undo().is_untouched().go_to("Jab");

    editor.right_click(JAB).click("Rename…").type_text("Hook").click("Take the tag Ability.Jab along");
    editor.press(Key::Enter).frames(2).shows("Close Hook");
    editor.wrote("Hook.ability.ron", "HookHit").wrote("Hook.ability.ron", "Ability.Jab");
    assert_eq!(errors(&mut editor), 0);
    editor.undo().is_untouched();
}

#[test]
fn quick_looks_use_what_is_inherited_and_what_nodes_give() {
    let project = kits()
        .with("Far.ability.ron", r#"(graph: (nodes: {"aim": WaitTargetData(shape: Radius, radius: 2)}, wires: [("activated", "aim")]))"#)
        .with("Near.ability.ron", r#"(parent: "Far")"#);
    let document = project.open();
    let places = |name| -> Vec<_> {
        quick_look::of_ability(document.library(), name, 1.0)
            .actors
            .iter()
            .map(|(_, actor)| actor.position)
            .collect()
    };
    assert_eq!(places("Near").len(), 4);
    assert_eq!(places("Near"), places("Far"));
    let look = quick_look::of_effect(document.library(), "Slow", 3.0);
    assert_eq!(look.description, "This look uses the values that FrostBolt gives.");
    assert!(format!("{:?}", look.steps[0]).contains("0.3"));
}

#[test]
fn the_matrix_tells_a_child_from_its_parent() {
    let project = kits()
        .with("Stop.ability.ron", r#"(blocks: ["Ability.Jab"])"#)
        .with("Halt.ability.ron", r#"(parent: "Stop")"#);
    let mut document = project.open();
    for (who, whom, expected) in [("Halt", "Jab", vec![]), ("Halt", "FrostBolt", vec!["FrostBolt"])] {
        let all = interplay::entries(document.project(), document.names());
        let [who_is, whom] = [who, whom].map(|name| all.iter().find(|entry| entry.name == name).unwrap());
        let edit = who_is.toggle(Verb::Blocks, whom, &all, document.project(), document.names()).unwrap();
        document.edit(edit, None).unwrap();
        let all = interplay::entries(document.project(), document.names());
        let who = all.iter().find(|entry| entry.name == who).unwrap();
        let blocked = all.iter().filter(|other| !who.matches(Verb::Blocks, other).is_empty());
        assert_eq!(blocked.map(|other| other.name.as_str()).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn the_sample_passes_its_tests_with_every_number_made_a_parameter() {
    let project = Sandbox::copy_of("sample-project");
    let mut edited = project.open().project().clone();
    let (original, mut made) = (edited.clone(), 0);
    let names = gasworks_schemas::names::Names::new(&original);
    for ability in original.files().filter(|file| file.kind() == AssetKind::Ability) {
        let effects = names.declared(NameKind::Effect).iter().map(|effect| effect.file.as_str());
        let own = effects.filter(|effect| supply(&original, &names, ability, effect).is_some());
        let places = own.map(|effect| (effect, FieldPath::default()));
        for (path, within) in places.chain([(ability.path(), FieldPath::of("graph"))]) {
            while let Some(number) = numbers(edited.file(path).unwrap(), &within).pop() {
                Edit::MakeParameter { ability: ability.path().to_owned(), number: number.into() }
                    .apply(&mut edited)
                    .unwrap();
                made += 1;
            }
        }
    }
    assert!(made > 20);
    edited.differences(&original).for_each(|path| project.write(path, edited.text(path).unwrap()));
    project.gasworks("check .").exits(0);
    project.gasworks("test .").exits(0);
}
