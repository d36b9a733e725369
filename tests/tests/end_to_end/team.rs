//! Several people, or programs, at work on one project.

use gasworks::document::graph::Draft;
use gasworks::document::{Document, Edit};
use gasworks_schemas::assets::{Asset, NameKind, Node};
use gasworks_schemas::graph::End;

use crate::sandbox::Sandbox;

const CAST: &str = "Cast.ability.ron";

fn with_a_graph() -> Sandbox {
    let graph = r#"(graph: (nodes: {"pay": Commit, "cast": WaitDelay(), "rest": WaitDelay()},
        wires: [("activated", "pay"), ("pay.committed", "cast"), ("cast", "rest")],
        layout: {"pay": (0, 0), "cast": (1, 0), "rest": (2, 0)}))"#;
    let settings = r#"(format: 1, redirects: [(kind: Effect, from: "Venom", to: "Poison")])"#;
    let project = Sandbox::poisoning()
        .with(CAST, graph)
        .with("gasworks.ron", settings)
        .with("Core.tags.ron", r#"(tags: {"State.Poisoned": "", "Input.Fire": ""})"#);
    project.gasworks("fmt .").exits(0);
    project
}

/// Adds a node, and wires another's first output to it.
fn add_after(document: &mut Document, keyword: &str, from: &str) {
    let node: Node = serde_json::from_value(keyword.into()).unwrap();
    let mut asset = document.project().asset(CAST).unwrap().clone();
    let mut draft = Draft::of(document, &mut asset).unwrap();
    let new = draft.add(node, (5.0, 5.0));
    let end = |name: &str| End { node: draft.node_names().iter().position(|it| it == name).unwrap(), pin: 0 };
    let (from, to) = (end(from), end(&new));
    draft.connect(from, to).unwrap();
    document.edit(Edit::change(CAST, asset), None).unwrap();
}

/// For each line that a branch added, how many of the old lines are above it.
fn gaps(old: &str, new: &str) -> Vec<usize> {
    let (old, mut kept, mut gaps) = (old.lines().collect::<Vec<_>>(), 0, Vec::new());
    new.lines().for_each(|line| if old.get(kept) == Some(&line) { kept += 1 } else { gaps.push(kept) });
    assert_eq!(kept, old.len(), "an old line has moved or changed in {new}");
    gaps
}

#[test]
fn two_branches_add_nodes_tags_and_redirects_at_different_places() {
    let base = with_a_graph();
    let branch = |node: &str, after: &str, tag: &str, (kind, old): (NameKind, &str)| {
        let project = with_a_graph();
        let mut document = project.open();
        add_after(&mut document, node, after);
        let declare = Edit::Declare { kind: NameKind::Tag, name: tag.to_owned(), home: String::new() };
        let rename = Edit::Rename { kind, old: old.to_owned(), new: "Other".to_owned(), redirect: true };
        [declare, rename].into_iter().for_each(|edit| document.edit(edit, None).unwrap());
        document.save().unwrap();
        project
    };
    let ours = branch("End", "rest", "State.Wet", (NameKind::Effect, "Poison"));
    let theirs = branch("Cancel", "rest", "Input.Jump", (NameKind::Actor, "Dummy"));
    for (path, lines) in [(CAST, 3), ("Core.tags.ron", 1), ("gasworks.ron", 1)] {
        // The rename also respells the old redirect's end.
        let text = |project: &Sandbox| project.read(path).replace("to: \"Other\"", "to: \"Poison\"");
        let [ours, theirs] = [&ours, &theirs].map(|branch| gaps(&base.read(path), &text(branch)));
        assert_eq!((ours.len(), theirs.len()), (lines, lines));
        assert!(ours.iter().all(|gap| !theirs.contains(gap)), "{path}: {ours:?} and {theirs:?}");
    }
}

#[test]
fn a_new_wire_runs_after_those_that_its_pin_has() {
    let mut document = with_a_graph().open();
    add_after(&mut document, "End", "cast");
    add_after(&mut document, "Cancel", "cast");
    let Some(Asset::Ability(cast)) = document.project().asset(CAST) else { unreachable!() };
    let from_cast = cast.graph.wires.iter().filter(|(from, _)| from == "cast").map(|(_, to)| to);
    assert_eq!(from_cast.collect::<Vec<_>>(), ["rest", "end", "cancel"]);
}

#[test]
fn a_rename_and_an_import_at_once_leave_a_sound_project() {
    for _ in 0..10 {
        let project = Sandbox::poisoning().with("Foes.csv", "Name,Health\nOrc,70");
        std::thread::scope(|scope| {
            scope.spawn(|| project.gasworks("rename . attribute Health Life").exits(0));
            project.gasworks("import attributes Foes.csv --into .").exits(0);
        });
        project.gasworks("check .").exits(0);
    }
}

#[test]
fn every_command_names_a_file_that_was_not_read() {
    let project = Sandbox::poisoning()
        .with("Kill.scenario.ron.txt", "()")
        .with("Fire.curve.ron", "(keys: [(1, 1)])")
        .with("In.csv", "Tag\nA");
    for command in [
        "check .",
        "test .",
        "run . Bite",
        "sweep . Bite --measure dummy.Health --runs 2",
        "export . --out game.bundle",
        "export . --curves Out.csv",
        "fmt .",
        "rename . effect Poison Venom",
        "import tags In.csv --into .",
    ] {
        let ran = project.gasworks(command).exits(0);
        assert_eq!(ran.stderr.matches("Kill.scenario.ron.txt").count(), 1, "{ran}");
    }
    project.gasworks("diff . .").exits(0).complains("Kill.scenario.ron.txt");
}
