//! The table of what blocks and cancels what.

use gasworks::analysis::interplay::{Verb, entries};

use super::driver::Editor;
use crate::sandbox::Sandbox;

fn with_spells() -> Sandbox {
    Sandbox::poisoning()
        .with("Spells.tags.ron", r#"(tags: {"Spell.Fire": "", "Spell.Ice": ""})"#)
        .with("Fire.ability.ron", r#"(tags: ["Spell.Fire"])"#)
        .with("Ice.ability.ron", r#"(tags: ["Spell.Ice"])"#)
        .with("Run.ability.ron", "()")
        .with("Hush.effect.ron", r#"(duration: Infinite, blocks: ["Spell"])"#)
        .with("Gag.effect.ron", r#"(parent: "Hush")"#)
}

fn acted_on(editor: &Editor, row: &str, verb: Verb) -> Vec<String> {
    let all = entries(editor.document().project(), editor.document().names());
    let row = all.iter().find(|entry| entry.name == row).unwrap();
    all.iter().filter(|other| !row.matches(verb, other).is_empty()).map(|other| other.name.clone()).collect()
}

#[test]
fn a_click_on_a_column_without_a_tag_gives_it_one_in_the_same_undo_step() {
    let project = with_spells();
    let mut editor = Editor::on(&project);
    editor.click("View").click("Matrix pane").click("Fire cancels Run");
    editor.wrote("Run.ability.ron", r#"tags: ["Ability.Run"]"#);
    assert_eq!(acted_on(&editor, "Fire", Verb::Cancels), ["Run"]);
    assert_eq!(editor.document().checked().errors().count(), 0);
    editor.undo().is_untouched();
}

#[test]
fn letting_one_ability_off_a_broad_tag_leaves_the_others_blocked_even_if_it_is_inherited() {
    let project = with_spells();
    let mut editor = Editor::on(&project);
    editor.click("Matrix tab").click("Gag blocks Fire");
    assert_eq!(acted_on(&editor, "Gag", Verb::Blocks), ["Ice"]);
    assert_eq!(acted_on(&editor, "Hush", Verb::Blocks), ["Fire", "Ice"]);
    editor.click("Hush blocks Ice");
    assert_eq!(acted_on(&editor, "Hush", Verb::Blocks), ["Fire"]);
}

#[test]
fn only_the_rows_in_view_that_pass_the_filter_are_drawn() {
    let project =
        (0..60).fold(with_spells(), |project, n| project.with(&format!("z/Z{n:02}.ability.ron"), "()"));
    let mut editor = Editor::on(&project);
    editor.click("Matrix tab").shows("Open Fire").lacks("Open Z59");
    editor.fill("Filter rows", "z59").shows("Z59 blocks Fire").lacks("Open Fire");
}
