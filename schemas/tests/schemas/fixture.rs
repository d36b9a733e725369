//! Small projects in memory, and the seeded runner of the property tests.

use gasworks_schemas::assets::{Asset, Effect};
use gasworks_schemas::store::kind_of;
use gasworks_schemas::{AssetFile, Diagnostic, Project};
use proptest::test_runner::{Config, RngSeed};

pub const EFFECT: &str = "X.effect.ron";

pub const ABILITY: &str = "X.ability.ron";

/// Things for a graph to name.
pub const PARTS: &[(&str, &str)] = &[
    (
        "gasworks.ron",
        r#"(format: 1, tasks: [(name: "Leap", inputs: {"far": Number}, outputs: {"flown": Number}, exits: ["landed", "fell"],
            stand_in: (seconds: "far / 10", exit: "fell", values: {"flown": "far"}))])"#,
    ),
    (
        "Swing.montage.ron",
        r#"(length: 2, sections: [(name: "Wind", start: 0), (name: "Hold", start: 1, then: Go("Hold"))])"#,
    ),
    (
        "Double.graph.ron",
        r#"(inputs: {"amount": Number, "who": Actors}, outputs: {"twice": Number}, graph: (
            nodes: {"back": Return(values: {"twice": "amount * 2"})},
            wires: [("called", "back"), ("called.amount", "back.twice")]))"#,
    ),
    (
        "Pause.graph.ron",
        r#"(graph: (nodes: {"wait": WaitDelay(), "back": Return()}, wires: [("called", "wait"), ("wait", "back")]))"#,
    ),
];

const BASE: &[(&str, &str)] = &[
    (
        "gasworks.ron",
        r#"(format: 1, context: ["critical"], functions: [(name: "Roll", parameters: ["sides"], stand_in: "sides / 2")])"#,
    ),
    ("Core.tags.ron", r#"(tags: {"State.Stunned": "", "State.Burning.Badly": "", "Data.Damage": ""})"#),
    (
        "Vitals.attributes.ron",
        r#"(attributes: [
            (name: "MaxHealth", base: 100),
            (name: "Health", base: 100, max: "self.MaxHealth"),
            (name: "Speed", channels: [(name: "Slows")]),
            (name: "Power", derived: "self.Speed / 10"),
            (name: "Damage", meta: true),
        ])"#,
    ),
    ("Fire.curve.ron", "(keys: [(1, 10)])"),
    ("Burn.effect.ron", "(duration: Infinite)"),
    ("Dummy.actor.ron", r#"(sets: ["Vitals"])"#),
];

pub fn file(path: &str, text: &str) -> AssetFile {
    AssetFile::parse(path, kind_of(path).expect("the path gives a kind"), text.to_owned())
}

/// A sound project, with these files added or replaced.
pub fn project(files: &[(&str, &str)]) -> Project {
    let mut project = Project::default();
    BASE.iter().chain(files).for_each(|(path, text)| project.insert(file(path, text)));
    project
}

pub fn sample() -> Project {
    Project::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../sample-project")).unwrap()
}

pub fn problems(project: &Project) -> Vec<String> {
    project.check().iter().map(ToString::to_string).collect()
}

/// The check of a project whose graphs are fragments, with nodes that are not wired to an entry.
pub fn check_fragments(project: &Project) -> Vec<Diagnostic> {
    project.check().into_iter().filter(|found| !found.message().starts_with("nothing leads to")).collect()
}

/// The asset of a text that must be understood whole.
#[track_caller]
pub fn asset(path: &str, text: &str) -> Asset {
    let file = file(path, text);
    assert!(!file.is_broken(), "{file:#?}");
    file.asset().unwrap().clone()
}

#[track_caller]
pub fn effect(text: &str) -> Effect {
    let Asset::Effect(effect) = asset(EFFECT, text) else { unreachable!() };
    effect
}

#[track_caller]
pub fn formatted(path: &str, text: &str) -> String {
    file(path, text).formatted().expect("the text is understood").text().to_owned()
}

/// `marked` is a file's text with `§` before each place at fault, and `expected` what is said at each.
#[track_caller]
pub fn assert_reports(path: &str, marked: &str, expected: &[&str]) {
    assert_reports_beside(&[], path, marked, expected);
}

/// As [`assert_reports`], in a project that also has `others`.
#[track_caller]
pub fn assert_reports_beside(others: &[(&str, &str)], path: &str, marked: &str, expected: &[&str]) {
    assert_eq!(marked.matches('§').count(), expected.len(), "one mark for each problem");
    let places = marked.match_indices('§').map(|(at, _)| {
        let before = marked[..at].replace('§', "");
        (before.matches('\n').count() + 1, before.rsplit('\n').next().unwrap().chars().count() + 1)
    });
    let expected: Vec<String> = places
        .zip(expected)
        .map(|((line, column), said)| format!("{path}:{line}:{column}: {said}"))
        .collect();
    let found = check_fragments(&project(&[others, &[(path, &marked.replace('§', ""))]].concat()));
    let mut found: Vec<String> = found.iter().map(ToString::to_string).collect();
    found.retain(|problem| problem.starts_with(path));
    assert_eq!(found, expected);
}

/// The same cases on every run, and no files left behind.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
