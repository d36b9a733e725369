//! Comments stay beside what they describe.

use gasworks_schemas::assets::Asset;

use crate::fixture::{EFFECT, asset, effect, file, formatted};

const STEPS: &str = r#"(
    execution: [
        // about a
        Let(name: "a", value: 1), // a
        Let(name: "b", value: 2), // b
        Cue(cue: "C"), // c
    ],
)
"#;

/// The lines inside the list, after it has been edited into these steps.
fn after_edit(text: &str, steps: &str) -> Vec<String> {
    let edited =
        file(EFFECT, text).edited(Asset::Effect(effect(&format!("(execution: [{steps}])")))).unwrap();
    edited.text().lines().filter_map(|line| line.strip_prefix("        ")).map(str::to_owned).collect()
}

#[test]
fn comments_above_beside_and_below_stay_where_they_are() {
    let text = "// header\n(\n    // above\n    tags: [\n        \"A\", // beside\n        // last\n    ],\n    \
        chance: 0.5, /* block */ // line\n) // end\n// footer\n";
    assert_eq!(formatted(EFFECT, text), text);
}

#[test]
fn a_block_comment_before_a_value_belongs_to_that_value() {
    let saved = formatted(EFFECT, r#"(tags: ["A"], /* odds */ chance: 0.5)"#);
    assert_eq!(saved, "(\n    tags: [\"A\"],\n    /* odds */\n    chance: 0.5,\n)\n");
}

#[test]
fn a_comment_follows_its_field_into_canonical_order() {
    let saved = formatted(EFFECT, "(\nchance: Some(0.5), // odds\ntags: [\"A\"], // what\n)");
    assert_eq!(saved, "(\n    tags: [\"A\"], // what\n    chance: 0.5, // odds\n)\n");
}

#[test]
fn an_edited_item_keeps_its_comments() {
    assert_eq!(
        after_edit(STEPS, r#"Let(name: "z", value: 9), Let(name: "b", value: 2), Cue(cue: "C")"#)[..2],
        ["// about a", r#"Let(name: "z", value: 9), // a"#],
    );
}

#[test]
fn an_inserted_item_takes_no_comment_even_beside_an_edited_one() {
    assert_eq!(
        after_edit(
            STEPS,
            r#"RemoveSelf(), Let(name: "a", value: 5), Let(name: "b", value: 2), Cue(cue: "C")"#
        )[..3],
        ["RemoveSelf(),", "// about a", r#"Let(name: "a", value: 5), // a"#],
    );
}

#[test]
fn reordered_items_take_their_comments_along() {
    assert_eq!(
        after_edit(STEPS, r#"Cue(cue: "C"), Let(name: "b", value: 2), Let(name: "a", value: 1)"#),
        [
            r#"Cue(cue: "C"), // c"#,
            r#"Let(name: "b", value: 2), // b"#,
            "// about a",
            r#"Let(name: "a", value: 1), // a"#
        ],
    );
}

#[test]
fn a_removed_items_comment_stays_in_its_place_on_a_line_of_its_own() {
    assert_eq!(
        after_edit(STEPS, r#"Let(name: "a", value: 1), Cue(cue: "C")"#),
        ["// about a", r#"Let(name: "a", value: 1), // a"#, "// b", r#"Cue(cue: "C"), // c"#],
    );
}

#[test]
fn editing_one_of_several_equal_items_moves_no_comment() {
    let text = "(execution: [\nRemoveSelf(), // first\nRemoveSelf(), // second\nRemoveSelf(), // third\n])";
    assert_eq!(
        after_edit(text, "RemoveSelf(stacks: 2), RemoveSelf(), RemoveSelf()"),
        ["RemoveSelf(stacks: 2), // first", "RemoveSelf(), // second", "RemoveSelf(), // third"],
    );
}

#[test]
fn a_renamed_key_keeps_its_comment() {
    let (path, text) =
        ("A.tags.ron", "(tags: {\n\"A\": \"x\", // a\n\"B\": \"y\", // b\n\"C\": \"z\", // c\n})");
    let edited = file(path, text).edited(asset(path, r#"(tags: {"C": "z", "D": "y", "E": "x"})"#)).unwrap();
    let lines: Vec<&str> = edited.text().lines().map(str::trim).collect();
    assert_eq!(lines[2..5], [r#""C": "z", // c"#, r#""D": "y", // b"#, r#""E": "x", // a"#]);
}

#[test]
fn a_comment_outlives_a_default_that_is_left_out() {
    let saved =
        formatted(EFFECT, "(\nduration: Instant, // for now\nchance: 0.5,\non_applied: [ /* later */ ],\n)");
    assert_eq!(saved, "(\n    // for now\n    chance: 0.5,\n    /* later */\n)\n");
}

#[test]
fn slashes_in_a_string_are_no_comment() {
    let saved = formatted(EFFECT, r#"(description: "a // b /* c", /* "d" */)"#);
    assert_eq!(saved, "(\n    description: \"a // b /* c\", /* \"d\" */\n)\n");
}

#[test]
fn comments_around_an_extension_are_kept() {
    let saved = formatted(EFFECT, "// a\n# ! [enable(/* b */ implicit_some)]\n()");
    assert_eq!(saved, "// a\n/* b */\n()\n");
}
