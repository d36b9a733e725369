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
        add(
            &format!("xl/worksheets/{name}.xml"),
            &format!("<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>"),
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
