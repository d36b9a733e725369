//! Comments stay beside what they describe.

use gasworks_schemas::Project;
use gasworks_schemas::assets::BUILT_IN_CLOCKS;
use gasworks_schemas::assets::{Asset, NameKind};
use gasworks_schemas::names::Names;
use gasworks_schemas::rename::rename;

use crate::fixture::{EFFECT, asset, effect, file, formatted, sample};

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

#[test]
fn a_step_takes_its_comments_into_a_branch_and_out_again() {
    let inside =
        r#"Let(name: "b", value: 2), If(condition: 1, then: [Let(name: "a", value: 1)]), Cue(cue: "C")"#;
    let lines = after_edit(STEPS, inside);
    assert_eq!(
        lines,
        [
            r#"Let(name: "b", value: 2), // b"#,
            "If(condition: 1, then: [",
            "    // about a",
            r#"    Let(name: "a", value: 1), // a"#,
            "]),",
            r#"Cue(cue: "C"), // c"#,
        ],
    );
    let text = format!("(execution: [\n{}\n])", lines.join("\n"));
    assert_eq!(
        after_edit(&text, r#"Let(name: "a", value: 1), Let(name: "b", value: 2), Cue(cue: "C")"#),
        after_edit(STEPS, r#"Let(name: "a", value: 1), Let(name: "b", value: 2), Cue(cue: "C")"#),
    );
}

#[test]
fn a_branch_keeps_its_own_comment_when_a_larger_step_moves_in() {
    let step = r#"Modify(attribute: "Health", op: Add, magnitude: 5)"#;
    let text = format!("(execution: [\n{step}, // heal\n// rare\nIf(condition: 1),\n])");
    assert_eq!(
        after_edit(&text, &format!("If(condition: 1, then: [{step}])")),
        ["// rare", "If(condition: 1, then: [", &format!("    {step}, // heal"), "]),"],
    );
}

#[test]
fn a_branch_that_is_replaced_with_its_steps_leaves_its_comment_above_them() {
    let text = "(execution: [\n// rare\nIf(condition: 1, then: [RemoveSelf()]),\nCue(cue: \"C\"),\n])";
    assert_eq!(
        after_edit(text, r#"RemoveSelf(), Cue(cue: "C")"#),
        ["// rare", "RemoveSelf(),", r#"Cue(cue: "C"),"#]
    );
}

#[test]
fn equal_steps_keep_their_comments_when_their_fields_change_places() {
    let text = "(execution: [If(condition: 1, otherwise: [\nRemoveSelf(), // no\n], then: [\nRemoveSelf(), // yes\n])])";
    let saved = formatted(EFFECT, text);
    assert!(saved.contains("then: [\n            RemoveSelf(), // yes"), "{saved}");
}

/// The sample, with a comment at the end of each line that holds a whole value.
fn annotated_sample() -> Project {
    let mut project = sample();
    for plain in sample().files() {
        let lines = plain.text().lines().enumerate();
        let note = |(number, line): (usize, &str)| match line.ends_with(',') && !line.contains("//") {
            true => format!("{line} // line {number}\n"),
            false => format!("{line}\n"),
        };
        project.insert(file(plain.path(), &lines.map(note).collect::<String>()));
    }
    project
}

#[test]
fn a_rename_leaves_every_comment_of_the_sample_on_its_line() {
    let project = annotated_sample();
    let (names, mut rewritten) = (Names::new(&project), 0);
    let comments = |text: &str| -> Vec<Option<String>> {
        text.lines().map(|line| Some(line.rsplit_once("// ")?.1.to_owned())).collect()
    };
    for kind in NameKind::ALL {
        let count = names.written_names(*kind).count();
        for old in names
            .written_names(*kind)
            .filter(|name| *kind != NameKind::Clock || !BUILT_IN_CLOCKS.contains(name))
            .step_by(count / 4 + 1)
        {
            let renamed = rename(&project, *kind, old, "Zed", false).unwrap();
            for versions in renamed.changes_from(&project) {
                let [Some(before), Some(after)] = versions else { continue };
                // A tag's list may gain a line for a parent that only this tag declared.
                if before.text().lines().count() == after.text().lines().count() {
                    assert_eq!(comments(after.text()), comments(before.text()), "{old} in {}", after.path());
                    rewritten += 1;
                }
            }
        }
    }
    assert!(rewritten > 100, "{rewritten}");
}
