//! The balance sheet, ranks and children in the Table pane, and the exports for the team.

use egui::Key;

use super::driver::Editor;
use crate::sandbox::Sandbox;

const BOLT: &str = "FrostBolt.ability.ron";
const LANCE: &str = "IceLance.ability.ron";

fn kits() -> Sandbox {
    Sandbox::copy_of("tests/conformance/kits")
}

#[test]
fn the_balance_sheet_follows_edits_and_is_exported_for_its_actor() {
    let project = kits();
    let mut editor = Editor::on(&project);
    editor.click("Table tab").click("Balance sheet").fill("Filter the table", "FrostBolt.damage");
    assert_eq!(editor.value("FrostBolt.damage: Rank 2"), "225");
    editor.click("Actor of the balance sheet").click("Work out for Unit");
    assert_eq!(editor.value("FrostBolt.damage: Rank 2"), "150");
    editor.click("FrostBolt.damage: Rank 2").type_text("7").press(Key::Escape).is_untouched();
    editor.edit_text(BOLT, "80, 120", "80, 125").frames(2);
    assert_eq!(editor.value("FrostBolt.damage: Rank 2"), "155");
    editor.click("Export this sheet").enter_path(&project.path("b.csv")).shows("Exported the balance sheet");
    assert!(project.read("b.csv").contains("FrostBolt,Frost Bolt,Unit,,damage,110,155,"));
}

#[test]
fn the_file_menu_exports_text_and_needs() {
    let project = kits();
    let mut editor = Editor::on(&project);
    editor.click("File").click("Export players' text…").enter_path(&project.path("t.po"));
    assert!(project.read("t.po").contains("msgctxt \"ability.FrostBolt.name\"\nmsgid \"Frost Bolt\""));
    editor.click("File").click("Export what the game must supply…").enter_path(&project.path("n.md"));
    assert!(project.read("n.md").contains("## Host tasks"));
}

#[test]
fn rank_lists_are_scaled_by_entry_and_a_child_inherits_until_it_is_typed_over() {
    let project = kits();
    let mut editor = Editor::on(&project);
    editor.click("Table tab").click("Table of abilities").fill("Filter the table", "Ability.Frost");
    editor.click("FrostBolt: Cooldown").enter("*2").wrote(BOLT, "[18, 16, 14, 12, 10]");
    assert_eq!(editor.value("IceLance: Cooldown"), "[18, 16, 14, 12, 10] (inherited)");
    editor.click("IceLance: Charges").enter("2").wrote(LANCE, "seconds: [18, 16, 14, 12, 10], charges: 2");
    editor.click("IceLance: Cooldown").enter("5/4/3/2/1").wrote(LANCE, "[5, 4, 3, 2, 1]");
}
