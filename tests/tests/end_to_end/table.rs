//! The table's model: what its cells say, and what typing and pasting make of them.

use gasworks::document::Document;
use gasworks::document::table::{Block, Listing, Sheet, tsv};

use crate::sandbox::Sandbox;

fn paste(document: &mut Document, kind: Listing, text: &str) -> Result<(), Vec<String>> {
    let sheet = Sheet::new(document.checked(), kind);
    let corner = Block { rows: vec![0], columns: 0..=0 };
    let entry = sheet.paste(document.checked(), &sheet.order("", 0, false), &corner, text)?;
    entry.edit.into_iter().for_each(|edit| document.edit(edit, None).unwrap());
    Ok(())
}

#[test]
fn any_text_comes_back_from_the_clipboard_and_none_goes_out_as_a_formula() {
    let texts =
        ["=1+1", "-a", "+b", "@c", "\t=d", "'e f'", "''", "\"", "a\"b", "a\tb\r\nc", "", "007", "-5", "é"];
    let column: Vec<Vec<String>> = texts.iter().map(|text| vec![text.to_string()]).collect();
    assert_eq!(tsv::read(&tsv::write(&column)), column);
    assert_eq!(tsv::read(&tsv::write(&[column.concat()])), [column.concat()]);
    assert_eq!(tsv::write(&[["=1+1", "-a", "-5", "1/2"].map(String::from).into()]), "'=1+1\t'-a\t-5\t'1/2\n");
}

#[test]
fn the_whole_sample_pasted_back_changes_nothing() {
    let mut document = Sandbox::copy_of("sample-project").open();
    for kind in [Listing::Effects, Listing::Abilities, Listing::Nodes] {
        let sheet = Sheet::new(document.checked(), kind);
        let all = Block { rows: sheet.order("", 1, true), columns: 0..=sheet.columns.len() - 1 };
        paste(&mut document, kind, &sheet.copy(&all)).unwrap();
    }
    assert_eq!(document.undo_label(), None);
}

#[test]
fn an_abilitys_cost_cooldown_and_node_numbers_are_cells() {
    let jab = r#"(cost: [(attribute: "Power", amount: 1)], graph: (
        nodes: {"stride": RepeatEvery(seconds: 0.25), "rest": WaitDelay()}, wires: [("activated", "stride")]))"#;
    let mut document = Sandbox::poisoning().with("Jab.ability.ron", jab).open();
    paste(&mut document, Listing::Abilities, "Name\tCooldown\tCharges\tCost 1\nJab\t6\t2\t3").unwrap();
    let text = "Name\tValue\nJab.stride.seconds\t0.5\nJab.rest.seconds\t7";
    paste(&mut document, Listing::Nodes, text).unwrap();
    let written = document.project().file("Jab.ability.ron").unwrap().text();
    for part in ["seconds: 6, charges: 2", "amount: 3", "RepeatEvery(seconds: 0.5", "WaitDelay(seconds: 7"] {
        assert!(written.contains(part), "{written}");
    }
    let faults = paste(&mut document, Listing::Nodes, &text.replace("stride", "other")).unwrap_err();
    assert!(faults[0].starts_with("Line 2: no row is named `Jab.other.seconds`"), "{faults:?}");
}

#[test]
fn a_child_scaled_with_its_parent_goes_on_inheriting() {
    let mut document = Sandbox::poisoning().with("Rot.effect.ron", r#"(parent: "Poison")"#).open();
    let sheet = Sheet::new(document.checked(), Listing::Effects);
    let entry = sheet.fill(document.checked(), &Block { rows: vec![0, 1], columns: 1..=1 }, "*1.1").unwrap();
    document.edit(entry.edit.unwrap(), None).unwrap();
    assert_eq!(document.unsaved().collect::<Vec<_>>(), ["venom/Poison.effect.ron"]);
    assert_eq!(Sheet::new(document.checked(), Listing::Effects).rows[1].text(1), "3.3");
}
