use gasworks_import::{Choice, Kind, Levels, Options, Status};

use crate::fixture::{choosing, imported, imported_into, imported_with, replacing};

#[test]
fn an_unreal_table_may_have_dotted_names_flat_short_rows_and_any_corner() {
    for corner in ["---", "Name", "attribute", ""] {
        let imported =
            imported(format!("{corner},0,1.000000,14.5\nHero.Max.Health,1,2,3\nShort,4\nGap,5,,6"));
        imported
            .is_quiet()
            .has_keys("Hero.Max.Health", "(0, 1), (1, 2), (14.5, 3)")
            .has_keys("Short", "(0, 4)");
        imported.has_keys("Gap", "(0, 5), (14.5, 6)");
    }
}

#[test]
fn the_guards_of_an_export_are_taken_off() {
    imported("---,1\n'=A;'+B,1\n'Tis,2").has_keys("=A;+B", "(1, 1)").has_keys("'Tis", "(1, 2)");
}

#[test]
fn json_levels_are_keys_in_any_order() {
    let json = r#"[{"10": 3, "Name": "Fire", "1.5": "2"}, {"name": "Ice", "2": 7, "10": null}]"#;
    imported(json).is_quiet().has_keys("Fire", "(1.5, 2), (10, 3)").has_keys("Ice", "(2, 7)");
    imported("[\n{\"Name\": \"Fire\",\n\"1\": 1,\n\"2\": [3]}]").fails(4, "a list or an object");
    imported("[\n{\"Name\": \"Fire\",\n\"1\": 1,\n\"1\": 3}]").fails(4, "twice");
    imported("[\n{\"Name\": \"Fire\",\n\"1\": 1,}]").fails(3, "trailing comma");
}

#[test]
fn levels_may_go_down_a_column() {
    for sheet in
        ["Level,Fire,Ice\n2,20,\n1,10,5", "Fire,Ice,lvl\n10,5,1\n20,,2", "Stufe,Fire,Ice\n1,10,5\n2,20"]
    {
        imported(sheet).is_quiet().has_keys("Fire", "(1, 10), (2, 20)").has_keys("Ice", "(1, 5)");
    }
    imported("---,Level,Fire\n0,1,10\n1,2,20").warns(1, "only names").has_keys("Fire", "(1, 10), (2, 20)");
    imported("Level,Fire\n1,10\n2,20\nthree,30").fails(4, "`three` is not a number");
}

#[test]
fn numbers_both_ways_are_asked_about() {
    let (sheet, ways) = ("Level,1,2\n7,10,20\n8,30,40", [Levels::Across, Levels::Down].map(Choice::Levels));
    imported(sheet).fails(1, "either could be the levels").offers(&ways);
    let [across, down] = ways.map(|way| imported_with(&choosing(way), &[], sheet));
    across.has_keys("7", "(1, 10), (2, 20)");
    down.has_keys("1", "(7, 10), (8, 30)");
}

#[test]
fn a_curve_is_never_taken_for_the_levels_nor_read_by_the_wrong_ones() {
    imported("Fire,10,20\nIce,5,6").fails(1, "a table with no header");
    imported("---,1,2\nFire,1,2\n---,5,9\nIce,1,2").fails(3, "a second table");
    imported(",1,2\nFire,1,2\n,5,9\nIce,1,2").fails(3, "has no name");
    imported("---,1,2\nFire,1,2\n---,1,2\nIce,3,4")
        .warns(3, "repeats the header")
        .has_keys("Ice", "(1, 3), (2, 4)");
    imported("---,1,1.0\nFire,1,2").fails(1, "level 1 is there twice");
    imported("---,1,2,1O\nFire,1,2,3").fails(1, "`1O` is not a number");
    let curves = Options { kind: Some(Kind::Curves), ..Options::default() };
    imported_with(&curves, &[], "Name,Health,Mana\nOrc,1,2\nElf,3,4").fails(1, "no levels");
}

#[test]
fn importing_again_changes_only_the_keys_of_a_curve_wherever_it_is() {
    let old = "// Tuned.\r\n(description: \"Hot\", keys: [(2, 20), (1, 10)], interpolation: Step)";
    let files = [("spells/fire.curve.ron", old)];
    let same = imported_into(&files, "---,1,2\nFire,10,20");
    assert_eq!((same.import.files.len(), same.import.changes[0].status), (0, Status::Unchanged));
    let changed = replacing(&files, "---,1,3\nFire,11,30");
    changed.holds(files[0].0, r#"(description: "Hot", keys: [(1, 11), (3, 30)], interpolation: Step)"#);
    assert!(changed.import.files[0].text().starts_with("// Tuned.\r\n"));
    assert_eq!(changed.import.changes[0].detail, "at 1: 10 → 11, at 2: 20 → none, at 3: none → 30");
}

#[test]
fn a_curve_is_found_through_a_redirect_and_kept_apart_by_a_prefix() {
    let settings = r#"(format: 1, redirects: [(kind: Curve, from: "Fire", to: "Flame")])"#;
    let files = [("gasworks.ron", settings), ("Flame.curve.ron", "(keys: [(1, 1)])")];
    replacing(&files, "---,1\nFire,5").holds("Flame.curve.ron", "(keys: [(1, 5)])");
    let prefixed = Options { prefix: "Mage.".to_owned(), ..Options::default() };
    imported_with(&prefixed, &files, "---,1\nFire,5")
        .has_keys("Mage.Fire", "(1, 5)")
        .holds(files[1].0, files[1].1);
}

#[test]
fn names_that_cannot_be_files_or_that_collide_are_all_reported() {
    let imported = imported("---,1\nFire,1\n../Up,2\nFIRE,3\nWhat?,4");
    imported
        .fails(3, "cannot be stored")
        .fails(4, "repeats `Fire` of line 2, as names ignore case")
        .fails(5, "`?`");
    crate::fixture::imported("---,1\nAux.Power,1").fails(2, "Windows");
    imported_into(&[("Fire.curve.ron", "(keys: [")], "---,1\nFire,1")
        .fails(0, "Fire.curve.ron cannot be read");
}

#[test]
fn a_short_row_has_lost_its_levels_unless_the_user_knows_better() {
    let table = "---,1.000000,2.000000,3.000000\nXp,0,100,300\nDamage,10,500";
    for table in [table.to_owned(), format!("{table},"), table.replace("---", "Name")] {
        imported(&table).fails(3, "`Damage` has 2 values for 3 levels").offers(&[Choice::FirstLevels]);
        imported_with(&choosing(Choice::FirstLevels), &[], table).has_keys("Damage", "(1, 10), (2, 500)");
    }
    let json = r#"[{"---": "Xp", "1": 0, "2": 100, "3": 300}, {"---": "Damage", "1": 10, "2": 500}]"#;
    let unused_level = "---,1,2,3\nXp,0,100,\nDamage,10,500,";
    imported(unused_level).has_keys("Damage", "(1, 10), (2, 500)");
    for meant in
        ["Name,1,2,3\nXp,0,100,300\nDamage,10,500,", "Name,1,2,Notes\nXp,0,1,Slow\nDamage,10,500", json]
    {
        imported(meant).has_keys("Damage", "(1, 10), (2, 500)");
    }
}

#[test]
fn keys_that_lie_on_a_curve_do_not_change_it() {
    let files = [("Table/Fire.curve.ron", "(keys: [(1, 0), (4, 1)])")];
    assert_eq!(imported_into(&files, "---,1,2,4,9\nFire,0,0.333333333,1,1").import.files, []);
    imported_into(&files, "---,1,2,4\nFire,0,0.3333,1").has_keys("Fire", "(1, 0), (2, 0.3333), (4, 1)");
    imported_into(&files, "---,1,2.5\nFire,0,0.5").has_keys("Fire", "(1, 0), (2.5, 0.5)");
}

#[test]
fn a_total_in_another_language_is_left_out() {
    imported("---,1\nFire,5\nIce,6\nSumme,11").warns(4, "looks like a total");
}
