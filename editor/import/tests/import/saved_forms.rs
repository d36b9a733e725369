//! The same table, as different programs and people save it.

use encoding_rs::{GBK, SHIFT_JIS, UTF_16LE, WINDOWS_1250, WINDOWS_1252};
use gasworks_import::{Choice, Decimal, preview};

use crate::fixture::{choosing, imported, imported_with};

const CLEAN: &str = "---,1,2.5\nFire,1200,0.5\nIce,-3,7\n";

#[test]
fn every_ordinary_form_gives_the_same_curves_without_a_word() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let texts = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', " , ").replace('\n', ",\n,,,\n  \n"),
        format!("\u{feff}{CLEAN}"),
        "---,１,２．５\nFire,１２００,０.５\nIce,－３,７".to_owned(),
        format!("sep=|\n{}", CLEAN.replace(',', "|")),
        "NAME, \"1\", \"2,5\"\n\"Fire\" , \"1.200,0\", \"50%\"\nIce\u{a0},−3,7e0".to_owned(),
        ",,Level 1,Lv.2.5\n,Fire,\"1,200\",.5\n,Ice,-3,+7".to_owned(),
        "2,5;1;Name\n0,5;1\u{a0}200;Fire\n7;-3;Ice".to_owned(),
    ];
    let marked = format!("\u{feff}{CLEAN}");
    let wide = [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes)];
    for bytes in texts.map(String::into_bytes).into_iter().chain(wide) {
        imported(bytes)
            .is_quiet()
            .has_keys("Fire", "(1, 1200), (2.5, 0.5)")
            .has_keys("Ice", "(1, -3), (2.5, 7)");
    }
}

#[test]
fn what_surrounds_a_table_is_left_out_and_listed_with_its_line() {
    let sheet = "Spells, March\r\nVersion,3\r\n\r\nName,1,2,Notes\r\nHot ones\r\n\r\nFire,4,5,\"a\r\nb\"\r\nTotal,4,5";
    let imported = imported(sheet);
    imported.has_keys("Fire", "(1, 4), (2, 5)").warns(1, "`Spells` is above").warns(2, "`Version` is above");
    imported
        .warns(4, "`Notes` is not a level")
        .warns(5, "`Hot ones` has no values")
        .warns(9, "`Total` looks like");
    assert_eq!(imported.import.summary(), "1 curve added");
}

#[test]
fn a_number_with_two_readings_is_asked_about_unless_another_settles_it() {
    let marks = [Decimal::Point, Decimal::Comma].map(Choice::Decimal);
    for open in ["Name;1\nFire;1,250", "Name\t1\nFire\t1.250", "Name,1\nFire,\"1,250\""] {
        imported(open).fails(2, "with a decimal point, but").offers(&marks);
    }
    imported("Name;1;2;3\nFire;1,250;0,5;0.5").fails(2, "`1,250` is 1250");
    for (mark, keys) in marks.into_iter().zip(["(1, 1250)", "(1, 1.25)"]) {
        imported_with(&choosing(mark), &[], "Name;1\nFire;1,250").has_keys("Fire", keys);
    }
    imported("Name;1;2\nFire;1,250;0,5").has_keys("Fire", "(1, 1.25), (2, 0.5)");
    imported("Name,1\nFire,1.250").has_keys("Fire", "(1, 1.25)");
    imported_with(&choosing(Choice::Decimal(Decimal::Point)), &[], "Name;1\nFire;1,5")
        .fails(2, "other decimal mark");
}

#[test]
fn what_is_no_number_is_never_read_as_one() {
    for cell in ["NaN", "inf", "1e999", "#DIV/0!", "about 5", "5 s", "1.2.3", "12 34", "(3)", "-", "1-"] {
        imported(format!("Name,1,2\nFire,1,{cell}")).fails(2, "is not a number");
    }
}

#[test]
fn a_stray_separator_or_quote_never_shifts_or_swallows_cells() {
    imported("Name,1,2\nFire,1,5,2\nIce,1,2").fails(2, "more cells than the header");
    imported("Tag,DevComment\nA,\"open\nB,b").fails(2, "does not end with one");
    imported("Tag,DevComment\nA,\"open\nB,\"b\"").fails(2, "does not end with one");
}

#[test]
fn an_encoding_is_never_guessed() {
    let cases = [(WINDOWS_1252, "Dégâts"), (WINDOWS_1250, "Oheň"), (SHIFT_JIS, "ダメージ"), (GBK, "眩晕")];
    for (encoding, words) in cases {
        let bytes = encoding.encode(&format!("Tag,DevComment\nHit,{words}")).0.into_owned();
        let asked = imported(&bytes);
        assert!(
            asked.fails(2, "is not UTF-8").import.problems[0].choices.contains(&Choice::Encoding(encoding))
        );
        assert_eq!(preview(&bytes, encoding).as_deref(), Some(words));
        imported_with(&choosing(Choice::Encoding(encoding)), &[], &bytes)
            .is_quiet()
            .holds("Table.tags.ron", &format!(r#"(tags: {{"Hit": "{words}"}})"#));
    }
    let unmarked: Vec<u8> = CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    imported(&unmarked).fails(1, "is not UTF-8");
    imported_with(&choosing(Choice::Encoding(UTF_16LE)), &[], unmarked).has_keys("Ice", "(1, -3), (2.5, 7)");
}

#[test]
fn a_byte_order_mark_wins_over_the_chosen_encoding() {
    imported_with(&choosing(Choice::Encoding(GBK)), &[], "\u{feff}Name,1\nÉpée,5").has_keys("Épée", "(1, 5)");
    imported(b"\xef\xbb\xbfName,1\n\xe9,5").fails(2, "is not UTF-8").offers(&[]);
}

#[test]
fn files_of_other_formats_are_named_for_what_they_are() {
    imported(" \n").fails(0, "empty");
    imported(b"\xd0\xcf\x11\xe0\xa1\xb1").fails(0, ".xls");
    imported(b"\xc1\x83\x2a\x9e\0\0").fails(0, ".uasset");
    imported(b"Name,1\nFi\0re,2").fails(2, "is not UTF-8 text");
}
