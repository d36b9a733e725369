use gasworks_import::limits::{ENTRIES, FILE_BYTES, LISTED_PROBLEMS};
use gasworks_import::{Kind, Options};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::fixture::{imported, imported_with};

fn rows(header: &str, count: usize, row: impl Fn(usize) -> String) -> String {
    std::iter::once(header.to_owned()).chain((0..count).map(row)).collect::<Vec<_>>().join("\n")
}

#[test]
fn past_a_limit_the_import_says_which() {
    imported(vec![b' '; FILE_BYTES + 1]).fails(0, "over 16 MiB");
    imported(rows("---,1", ENTRIES + 1, |row| format!("C{row},1"))).fails(0, "more than 10000 curves");
    imported(rows("Name,Health", ENTRIES + 1, |row| format!("A{row},1"))).fails(0, "more than 10000 actors");
    imported(format!("---,1\nFire{}", ",".repeat(20_000))).fails(2, "more than 16384 columns");
    // Each of these declares 25 tags.
    imported(rows("Tag", 4001, |row| format!("T{row}{}", ".x".repeat(24))))
        .fails(4002, "more than 100000 tags");
    imported(format!("Tag\n{}", "x".repeat(256))).fails(2, "longer than 255 bytes");
}

#[test]
fn deep_json_does_not_overflow_the_stack() {
    let [open, close] = ["[", "]"].map(|bracket| bracket.repeat(100_000));
    imported(format!(r#"[{{"Name": "Fire", "1": {open}{close}}}]"#)).fails(1, "a list or an object");
    imported(open).fails(1, "JSON cannot be read");
}

#[test]
fn problems_past_the_limit_are_counted() {
    let problems = imported(rows("---,1", LISTED_PROBLEMS + 5, |row| format!("C{row},x"))).import.problems;
    assert_eq!(problems.len(), LISTED_PROBLEMS + 1);
    assert_eq!(problems[LISTED_PROBLEMS].message, "only 1000 of 1005 errors are listed");
}

const HEADERS: &[&str] =
    &["---,1,2", "Level,A,B", "Name,Health,S.Mana", "Name,Tag,DevComment", "---,BaseValue,MaxValue", ""];
const CELLS: &[&str] = &[
    "",
    "A",
    "a",
    "B",
    "S.A",
    "s.Mana",
    "Health",
    "Total",
    "Name",
    "0",
    "1",
    "-2.5",
    "\"1,234\"",
    "é",
    "\"",
    ";",
    "'=1",
];

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// The fixture makes the assertions.
    #[test]
    fn any_table_fails_whole_or_gives_a_sound_project_that_a_second_import_leaves_alone(
        header in prop::sample::select(HEADERS),
        cells in prop::collection::vec(prop::collection::vec(prop::sample::select(CELLS), 2..4), 1..4),
        kind in prop::option::of(prop::sample::select(&[Kind::Tags, Kind::Curves, Kind::Attributes][..])),
    ) {
        let files = [("Vitals.attributes.ron", r#"(attributes: [(name: "Health"), (name: "Mana", max: "self.Health")])"#)];
        imported_with(&Options { kind, ..Options::default() }, &files, rows(header, cells.len(), |row| cells[row].join(",")));
    }
}
