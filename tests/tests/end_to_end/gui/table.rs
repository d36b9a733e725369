//! The Table pane.

use egui::{Event, Key, Modifiers};

use super::driver::{Editor, POISON};
use crate::sandbox::{MISSPELT, Sandbox};

const ACID: &str = "Acid.effect.ron";

fn three_effects() -> Sandbox {
    Sandbox::poisoning().with(ACID, "(duration: Seconds(10))").with("Rot.effect.ron", r#"(parent: "Poison")"#)
}

fn table(project: &Sandbox) -> Editor {
    let mut editor = Editor::on(project);
    editor.click("Table tab");
    editor
}

#[test]
fn typing_replaces_a_cell_f2_amends_it_and_escape_leaves_it() {
    let project = three_effects();
    let mut editor = table(&project);
    editor.click("Acid: Duration").type_text("99").press(Key::Escape).is_untouched();
    editor.type_slowly("12").press(Key::Enter).wrote(ACID, "Seconds(12)");
    editor.press(Key::ArrowRight).press(Key::F2).enter(".5").wrote(POISON, "every: 1.5");
    editor.wrote(POISON, "// Weak, but cheap.");
    assert_eq!(editor.value("Rot: Period"), "1.5 (inherited)");
    editor
        .undo()
        .press(Key::ArrowDown)
        .enter("2")
        .wrote("Rot.effect.ron", "period: (every: 2, on_application: false)");
}

#[test]
fn a_value_or_a_factor_goes_to_every_selected_row_as_one_undo_step() {
    let project = three_effects();
    let mut editor = table(&project);
    editor.click("Acid: Duration").keys(Modifiers::SHIFT, Key::ArrowDown).enter("*1.5");
    editor.wrote(ACID, "Seconds(15)").wrote(POISON, "Seconds(4.5)").undo().is_untouched();
    editor.enter("7").wrote(ACID, "Seconds(7)").wrote(POISON, "Seconds(7)").undo().is_untouched();
}

#[test]
fn a_refused_value_stays_to_be_corrected() {
    let project = three_effects();
    let mut editor = table(&project);
    editor.click("Acid: Duration").enter("2 *").shows("Acid, Duration: ").is_untouched();
    editor.enter(" level").wrote(ACID, "2 * level").lacks("Nothing was changed");
}

#[test]
fn a_paste_finds_rows_by_name_and_columns_by_title() {
    let project = three_effects();
    let mut editor = table(&project);
    let text =
        "Magnitude 1\tName\tNotes\tDuration\r\n\"'-2 * source.Power\"\tpoison\tnew\t4\r\n\tAcid\t\t8\r\n";
    editor.click("Rot: Chance").send([Event::Paste(text.to_owned())]).frames(2);
    editor.wrote(POISON, r#""-2 * source.Power""#).wrote(POISON, "Seconds(4)").wrote(ACID, "Seconds(8)");
    editor.shows("Left out `Notes`").undo().is_untouched();
}

#[test]
fn a_paste_with_bad_cells_names_them_and_changes_nothing() {
    let project = three_effects();
    let mut editor = table(&project);
    let text = "Name\tDuration\tAttribute 1\nAcid\t8\t\nPoison\t4\tHelth\nRust\t1\t\n";
    editor.click("Acid: Duration").send([Event::Paste(text.to_owned())]).frames(2);
    editor.shows("Poison, Attribute 1: no attribute `Helth`").shows("Line 4: no row is named `Rust`");
    editor.is_untouched();
}

#[test]
fn a_copy_follows_the_sort_and_the_filter() {
    let project = three_effects().with("Bad.effect.ron", MISSPELT);
    let mut editor = table(&project);
    editor.click("Sort by Duration").click("Poison: Duration").ctrl(Key::A);
    let names = |editor: &mut Editor| -> Vec<String> {
        tsv_names(&editor.send([Event::Copy]).copied().expect("nothing was copied"))
    };
    assert_eq!(names(&mut editor), ["Name", "Poison", "Rot", "Acid", "Bad"]);
    editor.fill("Filter the table", "helth").click("Bad: Duration").ctrl(Key::A);
    assert_eq!(names(&mut editor), ["Name", "Bad"]);
}

fn tsv_names(text: &str) -> Vec<String> {
    gasworks::document::table::tsv::read(text).into_iter().map(|row| row[0].clone()).collect()
}

#[test]
fn only_rows_in_view_are_drawn_and_a_name_opens_its_asset() {
    let project = (0..200).fold(three_effects(), |all, n| all.with(&format!("z/Z{n:03}.effect.ron"), "()"));
    let mut editor = table(&project);
    editor.lacks("Z199: Duration").click("Acid: Duration").ctrl(Key::ArrowDown).frames(2);
    editor.shows("Z199: Duration").lacks("Acid: Duration");
    editor.click("Open Z199").lacks("Sort by Name");
    assert_eq!(editor.value("What plays"), "Quick look: Z199");
}

#[test]
fn a_nodes_number_has_a_row_unless_it_is_a_default() {
    let wait = r#"(graph: (nodes: {"long": WaitDelay(seconds: 4), "plain": WaitDelay()},
        wires: [("activated", "long"), ("long", "plain")]))"#;
    let project = Sandbox::poisoning().with("Wait.ability.ron", wait);
    let mut editor = table(&project);
    editor.click("Table of nodes").lacks("Wait.plain.seconds").click("Wait.long.seconds: Value");
    // Its row stays, though it now holds the default.
    editor.enter("1").enter("2").wrote("Wait.ability.ron", r#""long": WaitDelay(seconds: 2)"#);
    assert_eq!(editor.click("Defaults").value("Wait.plain.seconds: Value"), "1");
}

#[test]
fn a_refusal_leaves_its_cell_in_view() {
    let project = (0..60).fold(three_effects(), |all, n| all.with(&format!("z/Z{n:02}.effect.ron"), "()"));
    let mut editor = table(&project);
    editor.click("Acid: Duration").ctrl(Key::ArrowDown).frames(2).enter("2 *").frames(2);
    editor.shows("Nothing was changed").shows("Z59: Duration");
}
