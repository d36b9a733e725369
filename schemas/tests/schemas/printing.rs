//! The canonical form.

use crate::fixture::{EFFECT, asset, file, formatted, sample};

/// The text is canonical, and the same on one line comes back to it.
#[track_caller]
fn assert_canonical(path: &str, text: &str) {
    let one_line: String = text.lines().map(str::trim).collect();
    assert_eq!(formatted(path, &one_line), text);
}

#[test]
fn top_fields_and_records_in_lists_each_get_a_line() {
    assert_canonical(
        EFFECT,
        r#"(
    tags: ["A", "B"],
    duration: Seconds(5),
    period: (every: 0.5),
    modifiers: [
        (attribute: "Health", op: Add, magnitude: "curve('Fire', level)", target_requires: (all: ["A"])),
    ],
    stacking: (by: Target, limit: 5),
)
"#,
    );
    assert_canonical("A.tags.ron", "(\n    tags: {\n        \"A\": \"火\",\n    },\n)\n");
    assert_canonical(EFFECT, "()\n");
}

#[test]
fn a_record_that_holds_steps_gets_a_line_for_each_field_but_a_step_does_not() {
    assert_canonical(
        EFFECT,
        r#"(
    stacking: (
        by: Source,
        overflow: (
            steps: [
                If(condition: "level > 1", then: [
                    RemoveSelf(),
                ], otherwise: [
                    Apply(effect: "A", caller: {"B": 1}),
                ]),
            ],
            then: Clear,
        ),
    ),
)
"#,
    );
}

#[test]
fn a_record_with_a_description_gets_a_line_for_each_field() {
    assert_canonical(
        "A.attributes.ron",
        r#"(
    attributes: [
        (name: "Shield", min: 0),
        (
            name: "Health",
            description: "Life.",
        ),
    ],
)
"#,
    );
}

#[test]
fn the_length_of_a_value_never_moves_a_line() {
    let lines = |name: &str| {
        formatted(EFFECT, &format!(r#"(tags: ["{name}", "{name}"], requires: (when: "{name}"))"#))
            .lines()
            .count()
    };
    assert_eq!(lines("a"), lines(&"a".repeat(300)));
}

#[test]
fn numbers_take_their_shortest_spelling() {
    for (written, canonical) in [
        ("5.0", "5"),
        ("-0.0", "0"),
        ("+.10", "0.1"),
        ("1_000", "1000"),
        ("1e-6", "0.000001"),
        ("1e300", "1e300"),
        ("-inf", "-inf"),
        ("NaN", "NaN"),
    ] {
        let saved = formatted("S.scenario.ron", &format!("(duration: {written})"));
        assert_eq!(saved, format!("(\n    duration: {canonical},\n)\n"));
    }
}

#[test]
fn a_file_keeps_its_line_endings() {
    let saved = formatted(EFFECT, "/* a\r\nb */\r\n(chance: 0.5)");
    assert_eq!(saved, "/* a\r\nb */\r\n(\r\n    chance: 0.5,\r\n)\r\n");
}

#[test]
fn a_broken_file_has_no_canonical_form() {
    assert_eq!(file(EFFECT, "(chanse: 1)").formatted(), None);
}

#[test]
fn changing_any_value_in_the_sample_changes_only_its_own_line() {
    let mut edits = 0;
    for file in sample().files().filter(|file| file.path() != "gasworks.ron") {
        let text = file.text();
        let starts_value = |at: usize| text[..at].ends_with(": \"") || text[..at].ends_with(": ");
        let is_code = |at: usize| {
            let line = text[..at].rsplit('\n').next().unwrap_or_default();
            !line.contains("//")
        };
        let ends = text.match_indices(|c: char| c.is_ascii_digit() || c == '"').map(|(at, _)| at);
        for at in ends.filter(|at| starts_value(*at) && is_code(*at)) {
            // A number gets another digit, and a text another letter.
            let by_hand = match &text[at..=at] {
                "\"" => format!("{}x{}", &text[..=at], &text[at + 1..]),
                _ => format!("{}7{}", &text[..at], &text[at..]),
            };
            assert_eq!(file.edited(asset(file.path(), &by_hand)).unwrap().text(), by_hand);
            edits += 1;
        }
    }
    assert!(edits > 500);
}
