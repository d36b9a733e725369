use std::io::{Cursor, Write};

use gasworks_import::Choice;
use gasworks_import::limits::UNPACKED_BYTES;
use zip::write::SimpleFileOptions;

use crate::fixture::{choosing, imported, imported_with};

const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
/// Style 1 is a date.
const STYLES: &str = r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#;

fn workbook(sheets: &[(&str, &str)], styles: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, text: &str| {
        archive.start_file(path, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    };
    let link = |id: &str, kind: &str, to: &str| {
        format!(r#"<Relationship Id="{id}" Type="{RELATION}/{kind}" Target="{to}"/>"#)
    };
    let (mut listed, mut links) = (String::new(), String::new());
    for (name, cells) in sheets {
        listed += &format!(r#"<sheet name="{name}" r:id="{name}"/>"#);
        links += &link(name, "worksheet", &format!("worksheets/{name}.xml"));
        let (cells, merged) = cells.split_at(cells.find("<mergeCells>").unwrap_or(cells.len()));
        add(
            &format!("xl/worksheets/{name}.xml"),
            &format!("<worksheet><sheetData><row>{cells}</row></sheetData>{merged}</worksheet>"),
        );
    }
    add(
        "_rels/.rels",
        &format!("<Relationships>{}</Relationships>", link("book", "officeDocument", "xl/workbook.xml")),
    );
    add(
        "xl/workbook.xml",
        &format!(r#"<workbook xmlns:r="{RELATION}"><sheets>{listed}</sheets></workbook>"#),
    );
    add("xl/_rels/workbook.xml.rels", &format!("<Relationships>{links}</Relationships>"));
    add("xl/styles.xml", styles);
    archive.finish().unwrap().into_inner()
}

/// The curve `Fire`, whose cell at level 1 is left to add.
fn fire(more: &str) -> String {
    let text = |at: &str, text: &str| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    [&text("B2", "Name"), r#"<c r="C2"><v>1</v></c>"#, &text("B3", "Fire"), more].concat()
}

#[test]
fn a_cell_gives_the_number_that_excel_shows_or_says_why_it_has_none() {
    let with = |cell: &str| imported(workbook(&[("One", &fire(cell)), ("Blank", "")], STYLES));
    with(r#"<c r="C3"><f>0.1+0.2</f><v>0.30000000000000004</v></c>"#).is_quiet().has_keys("Fire", "(1, 0.3)");
    with(r#"<c r="C3"><v>1.234</v></c>"#).has_keys("Fire", "(1, 1.234)");
    with(r#"<c r="C3" t="str"><v>1.234</v></c>"#).fails(3, "decimal");
    with(r#"<c r="C3"><f>A1</f></c>"#).fails(3, "no saved result");
    with(r#"<c r="C3" t="e"><v>#REF!</v></c>"#).fails(3, "a formula's error");
    with(r#"<c r="C3" s="1"><v>45413</v></c>"#).fails(3, "a date");
}

#[test]
fn of_several_sheets_one_is_chosen() {
    let [one, two] = [1, 2].map(|value| fire(&format!(r#"<c r="C3"><v>{value}</v></c>"#)));
    let (bytes, sheet) =
        (workbook(&[("One", &one), ("Two", &two)], STYLES), |name: &str| Choice::Sheet(name.to_owned()));
    imported(&bytes).fails(0, "2 sheets").offers(&[sheet("One"), sheet("Two")]);
    imported_with(&choosing(sheet("two")), &[], &bytes).has_keys("Fire", "(1, 2)");
    imported_with(&choosing(sheet("Three")), &[], &bytes).fails(0, "no sheet `Three`");
    imported(&bytes[..bytes.len() / 2]).fails(0, "damaged");
}

#[test]
fn a_far_away_cell_costs_nothing() {
    let cells = fire(r#"<c r="C3"><v>5</v></c><c r="XFD1048576"><v>1</v></c>"#);
    imported(workbook(&[("One", &cells)], STYLES)).has_keys("Fire", "(1, 5)").warns(1_048_576, "has no name");
}

#[test]
fn a_small_workbook_that_would_fill_the_memory_is_refused() {
    imported(workbook(&[("One", &" ".repeat(UNPACKED_BYTES))], STYLES)).fails(0, "unpacked");
    let (font, styles) = ("x".repeat(100_000), r#"<xf fontId="0"/>"#.repeat(20_000));
    let styles = format!(
        r#"<styleSheet><fonts><font><name val="{font}"/></font></fonts><cellXfs>{styles}</cellXfs></styleSheet>"#
    );
    imported(workbook(&[("One", "")], &styles)).fails(0, "too many styles");
}

/// `cells` are like `A1=Name B1=5`, and `merged` like `A1:B1 C2:C4`.
fn merging(cells: &str, merged: &str) -> Vec<u8> {
    let cell = |(at, value): (&str, &str)| match value.parse::<f64>() {
        Ok(_) => format!(r#"<c r="{at}"><v>{value}</v></c>"#),
        Err(_) => format!(r#"<c r="{at}" t="inlineStr"><is><t>{value}</t></is></c>"#),
    };
    let cells: String = cells.split(' ').filter_map(|cell| cell.split_once('=')).map(cell).collect();
    let merged: String = merged.split(' ').map(|range| format!(r#"<mergeCell ref="{range}"/>"#)).collect();
    workbook(&[("One", &format!("{cells}<mergeCells>{merged}</mergeCells>"))], STYLES)
}

#[test]
fn a_merged_cell_gives_its_value_to_all_that_it_covers() {
    let cells =
        "A1=Foes A2=Name B2=Health C2=Speed A3=Goblin B3=120 C3=5 A4=Archer B4=80 C4=99 A5=Chief B5=300";
    let actors = imported(merging(cells, "A1:C1 C3:C1048576"));
    for (actor, health) in [("Goblin", 120), ("Archer", 80), ("Chief", 300)] {
        let template = format!(r#"(sets: ["Table"], values: {{"Health": {health}, "Speed": 5}})"#);
        actors.holds(&format!("Table/{actor}.actor.ron"), &template);
    }
    imported(merging("A1=Name B1=1 C1=2 D1=3 A2=Fire B2=4 D2=9 A3=Ice D3=7", "B2:C3"))
        .is_quiet()
        .has_keys("Fire", "(1, 4), (2, 4), (3, 9)")
        .has_keys("Ice", "(1, 4), (2, 4), (3, 7)");
}

#[test]
fn cells_that_are_merged_for_their_looks_change_nothing() {
    imported(merging("A1=Name B1=1 D1=2 A2=Fire B2=4 D2=9", "B1:C1 A2:A3 B2:C3 D2:D3"))
        .is_quiet()
        .has_keys("Fire", "(1, 4), (2, 9)");
    imported(merging("A1=Name B1=Stats B2=Health C2=Speed A3=Orc B3=9 C3=2", "A1:A2 B1:C1"))
        .holds("Table/Orc.actor.ron", r#"(sets: ["Table"], values: {"Health": 9, "Speed": 2})"#);
}

#[test]
fn two_sheets_of_a_workbook_are_two_tables() {
    let [one, two] = [1, 2].map(|value| fire(&format!(r#"<c r="C3"><v>{value}</v></c>"#)));
    let bytes = workbook(&[("Goblin", &one), ("Troll", &two)], STYLES);
    let [goblin, troll] = ["Goblin", "Troll"].map(|sheet| choosing(Choice::Sheet(sheet.to_owned())));
    imported_with(&goblin, &[], &bytes)
        .then("Table.csv", &troll, &bytes)
        .fails(0, "sheet Goblin")
        .offers(&[Choice::Prefix("Troll.".to_owned()), Choice::Replace]);
}
