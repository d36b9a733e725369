//! What a designer is told about a file that cannot be read whole. `§` marks where each message points.

use gasworks_schemas::check::Checked;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::fixture::{EFFECT, assert_reports, file, problems, project, sample, seeded};

#[test]
fn a_slip_in_punctuation_is_named_where_it_is() {
    for (marked, said) in [
        (
            "(\n  chance: 1 // odds\n  §tags: [],\n)",
            "a comma is missing before this; separate values with commas, and put formulas in quotes",
        ),
        (
            "(duration: Seconds(§2 * level))",
            "this formula has no quotes around it; write it like \"2 * level\"",
        ),
        ("(\n  tags: [§\"A],\n  grants: [\"B\"],\n)", "this quote is never closed; add the closing quote"),
        ("(\n  tags: [§\"A],\n)", "this quote is never closed; add the closing quote"),
        (
            "(\n  modifiers: [\n    (op: Add,\n  §],\n)",
            "this `]` does not match the `(` on line 3; close that one with `)` first",
        ),
        ("// note\n§(chance: 1,\n", "this `(` is never closed; add the `)` that ends it"),
        (
            "(chance: 1)§)",
            "there is text after the asset's closing bracket; remove it, or look for a `)` too many",
        ),
        ("(chance: §)", "a value is missing here; write one, or remove what is left over"),
        ("(chance §= 1)", "`=` does not give a field its value; write `name: value`"),
        ("(§/* note\n)", "this comment is never closed; end it with `*/`"),
        ("§# note\n()", "`#` does not start a comment; write `//`"),
        ("§chance: 1", "an asset starts with `(`; put round brackets around its fields"),
        ("§", "this file is empty; write `()` for an asset with nothing in it"),
        (
            "(\n§<<<<<<< ours\n  chance: 1,\n=======\n  chance: 0,\n>>>>>>> theirs\n)",
            "this file has merge conflict markers; resolve the conflict in a text editor",
        ),
    ] {
        assert_reports(EFFECT, marked, &[said]);
    }
}

#[test]
fn a_wrong_field_is_named_with_its_cure() {
    for (marked, said) in [
        (
            "(§durration: Infinite, grants: [\"State\"])",
            "no field `durration` here; did you mean `duration`?",
        ),
        ("(duration: Infinite, period: (§evry: 1))", "no field `evry` here; did you mean `every`?"),
        ("(execution: [Remove(§efect: \"Burn\")])", "no field `efect` here; did you mean `effect`?"),
        (
            "(modifiers: [\n§(attribute: \"Health\", op: Add)])",
            "the field `magnitude` is missing; add `magnitude: …`",
        ),
        ("(execution: [§If(then: [RemoveSelf()])])", "the field `condition` is missing; add `condition: …`"),
        ("(chance: 1, §chance: 1)", "the field `chance` is written twice; remove one"),
        ("(§\"chance\": 1)", "`\"chance\"` cannot go here; write a field's name without quotes"),
        (
            "(execution: [Apply(§\"Burn\")])",
            "`\"Burn\"` cannot go here; put its field's name before it: `name: value`",
        ),
    ] {
        assert_reports(EFFECT, marked, &[said]);
    }
}

#[test]
fn a_value_of_the_wrong_kind_is_told_what_goes_there() {
    for (marked, said) in [
        ("(duration: §5)", "`5` cannot go here; choose from `Instant`, `Seconds`, `Infinite`, `Turns`"),
        (
            "(duration: /* a */ §5)",
            "`5` cannot go here; choose from `Instant`, `Seconds`, `Infinite`, `Turns`",
        ),
        ("(duration: §Secnds(5))", "`Secnds` is not one of the choices here; did you mean `Seconds`?"),
        ("(duration: §\"Infinite\")", "`\"Infinite\"` cannot go here; write `Infinite`, without quotes"),
        ("(duration: §Seconds)", "`Seconds` needs round brackets; write `Seconds(…)`"),
        ("(duration: §Infinite(3))", "`Infinite(…)` cannot go here; leave out the brackets"),
        (
            "(chance: §source.Health)",
            "`source.Health` cannot go here; write a number, or a formula in quotes",
        ),
        ("(chance: Some(§level /* a */ ))", "`level` cannot go here; write a number, or a formula in quotes"),
        ("(chance: §'level')", "`'level'` cannot go here; write text and formulas in double quotes"),
        ("(period: §1)", "`1` cannot go here; write fields in round brackets, like (every: …)"),
        ("(tags: §\"A\")", "`\"A\"` cannot go here; write a list, in square brackets: [a, b]"),
        ("(tags: [§State])", "`State` cannot go here; write text in double quotes, like \"Health\""),
        (
            "(description: §\"C:\\art\")",
            "this text has a `\\` that escapes nothing; write `\\\\` for a backslash",
        ),
    ] {
        assert_reports(EFFECT, marked, &[said]);
    }
    assert_reports(
        "C.curve.ron",
        "(keys: [§(1)])",
        &["`(…)` cannot go here; write two numbers, like (1, 10)"],
    );
    let negative = "`-1` cannot go here; write a whole number that is not negative";
    assert_reports("S.scenario.ron", "(duration: 1, seed: §-1)", &[negative]);
}

#[test]
fn every_problem_in_a_file_is_reported_once() {
    assert_reports(
        EFFECT,
        r#"(
            duration: §Secnds(5),
            §grnats: ["State"],
            modifiers: [
                (attribute: "Health", op: §add, §magnitud: 1),
                (attribute: §"Helth", op: Add, magnitude: "§levl"),
            ],
            chance: §2,
        )"#,
        &[
            "`Secnds` is not one of the choices here; did you mean `Seconds`?",
            "no field `grnats` here; did you mean `grants`?",
            "`add` is not one of the choices here; did you mean `Add`?",
            "no field `magnitud` here; did you mean `magnitude`?",
            "no attribute `Helth`; did you mean `Health`?",
            "no value `levl` here; did you mean `level`?",
            "a chance of 2 is impossible; write 0 to 1: 25% is 0.25",
        ],
    );
}

#[test]
fn what_was_not_read_causes_no_further_errors() {
    assert_reports(
        EFFECT,
        r#"(execution: [Let(name: "a", value: §level), Set(name: "a", value: "a + 1")])"#,
        &["`level` cannot go here; write a number, or a formula in quotes"],
    );
    assert_reports(
        "S.scenario.ron",
        r#"(duration: 1, actors: {"a": (§templat: "Dummy", values: {"Health": 1})})"#,
        &["no field `templat` here; did you mean `template`?"],
    );
}

#[test]
fn a_broken_file_does_not_stop_the_check_of_the_rest() {
    let found = problems(&project(&[
        ("A.effect.ron", "(("),
        ("B.effect.ron", r#"(parent: "A", grants: ["State"], on_applied: [Apply(effect: "A")])"#),
        ("C.effect.ron", "(chance: 2)"),
    ]));
    let files: Vec<&str> = found.iter().filter_map(|problem| problem.split(':').next()).collect();
    assert_eq!(files, ["A.effect.ron", "C.effect.ron"]);
}

#[test]
fn a_set_with_one_wrong_value_still_declares_its_attributes() {
    let set = r#"(attributes: [(name: "Mana", base: "5")])"#;
    let found = problems(&project(&[("M.attributes.ron", set), (EFFECT, r#"(chance: "target.Mana")"#)]));
    assert_eq!(found.len(), 1, "{found:?}");
}

#[test]
fn a_name_that_a_broken_file_may_declare_points_to_that_file() {
    let found = problems(&project(&[("Core.tags.ron", "(tgas: {})"), (EFFECT, r#"(tags: ["State"])"#)]));
    assert!(found[1].contains("it may be declared in Core.tags.ron"), "{found:?}");
}

#[test]
fn a_newer_format_is_the_only_thing_said_of_its_project() {
    let newer = project(&[("gasworks.ron", "(novelty: 1,\nformat: 2)"), (EFFECT, "(novelty: 1)")]);
    assert!(newer.is_newer());
    assert_eq!(
        problems(&newer),
        [
            "gasworks.ron:2:9: this project is in format 2, and this Gasworks reads up to 1; open it with a newer Gasworks"
        ],
    );
}

const SCRAPS: &[&str] = &[
    "", "(", ")", "[", "]", "{", "}", ",", ":", "\"", "'", "\\", "//", "/*", "*/", "#", "#!", "r#\"", "r#",
    "Some(", "None", "()", "x", "x: 1,", "-", ".", "NaN", "1e999", "\n", "\r", "\u{feff}", "\u{200e}",
    "\u{a0}", "火", "\\u{",
];

#[test]
fn no_mangled_text_panics_and_every_problem_has_a_place_and_a_hint() {
    let sample = Checked::new(sample());
    let files: Vec<_> = sample.project().files().cloned().collect();
    let cuts = prop::collection::vec((any::<Index>(), 0..6_usize, select(SCRAPS)), 1..4);
    proptest!(seeded(2000), |(index in any::<Index>(), cuts in cuts)| {
        let original = index.get(&files);
        let mut text = original.text().to_owned();
        for (at, length, scrap) in cuts {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.ceil_char_boundary(start + length), scrap);
        }
        let mangled = file(original.path(), &text);
        for problem in gasworks_schemas::check::check_file(sample.project(), sample.names(), &mangled) {
            prop_assert!(text.get(problem.span()).is_some() && !problem.hint().is_empty(), "{problem}");
        }
        prop_assert_eq!(mangled.formatted().is_none(), mangled.is_broken(), "{}", text);
    });
}
