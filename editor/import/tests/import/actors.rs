use gasworks_import::{Choice, Kind, Options};

use crate::fixture::{choosing, imported, imported_into, imported_with, replacing};

const ORC: &str = "Table/Orc.actor.ron";
const VITALS: (&str, &str) = (
    "Vitals.attributes.ron",
    r#"(attributes: [(name: "MaxHealth", base: 50), (name: "Health", max: "self.MaxHealth"), (name: "Bulk", derived: "2")])"#,
);

#[test]
fn actors_may_go_down_or_across() {
    let json = r#"[{"Name": "Orc", "MaxHealth": 90, "Health": 80}, {"Name": "Imp", "Health": 5}]"#;
    for sheet in
        ["Actor,Max Health,vitals.health\nOrc,90,80\nImp,,5", ",Orc,Imp\nMaxHealth,90\nHealth,80,5", json]
    {
        let imported = imported_into(&[VITALS], sheet);
        imported.is_quiet().holds(ORC, r#"(sets: ["Vitals"], values: {"MaxHealth": 90, "Health": 80})"#);
        imported.holds("Table/Imp.actor.ron", r#"(sets: ["Vitals"], values: {"Health": 5})"#);
    }
}

#[test]
fn a_column_of_numbers_that_the_project_lacks_is_declared() {
    let imported = imported("ID,Name,Level,Move.Speed,Faction,Description\n1,Orc,3,1.5,Horde,Big");
    let orc = r#"(description: "Big", sets: ["Table", "Move"], values: {"Level": 3, "Speed": 1.5})"#;
    imported.holds(ORC, orc).holds("Table.attributes.ron", r#"(attributes: [(name: "Level")])"#);
    imported.warns(1, "`Faction` has no numbers").warns(1, "`ID`");
    imported_into(&[VITALS], "Name,Helth\nOrc,1").warns(1, "no attribute `Helth`");
}

#[test]
fn a_template_keeps_what_the_sheet_does_not_give() {
    let old = r#"(sets: ["Beast"], values: {"Vitals.Health": 1, "MaxHealth": 70}, update_rate: 5)"#;
    let files = [VITALS, ("Beast.attributes.ron", r#"(extends: "Vitals")"#), ("foes/Orc.actor.ron", old)];
    let imported = replacing(&files, "Name,Health\nOrc,60");
    imported.is_quiet().holds("foes/Orc.actor.ron", &old.replace(": 1,", ": 60,"));
    assert_eq!(imported.import.changes[0].detail, "Health 1 → 60");
}

#[test]
fn a_value_that_will_not_hold_is_told() {
    let imported = imported_into(&[VITALS], "Name,Health,Bulk\nOrc,80,4");
    imported.warns(2, "will start at 50").warns(1, "`Bulk` is derived");
    imported.holds(ORC, r#"(sets: ["Vitals"], values: {"Health": 80})"#);
    imported_into(&[VITALS], "Name,Health\nOrc,lots").fails(2, "not a number");
    imported_into(&[VITALS], "Name,Health,Vitals.Health\nOrc,1,2").fails(1, "repeats `Health`");
}

#[test]
fn a_column_of_words_with_the_heading_of_a_column_of_numbers_is_refused_at_the_first_import() {
    imported_into(&[VITALS], "Name,Rage,Rage\nOrc,lots,5").fails(1, "repeats `Rage`");
}

#[test]
fn an_attribute_that_two_sets_have_is_asked_about() {
    let (files, sheet) =
        ([VITALS, ("Wall.attributes.ron", r#"(attributes: [(name: "Health")])"#)], "Name,Health\nOrc,8");
    let sets = ["Vitals", "Wall"].map(|set| Choice::Set(set.to_owned()));
    imported_into(&files, sheet).fails(1, "2 sets have").offers(&sets);
    imported_with(&choosing(sets[1].clone()), &files, sheet)
        .holds(ORC, r#"(sets: ["Wall"], values: {"Wall.Health": 8})"#);
}

#[test]
fn values_are_never_taken_for_names_nor_dropped_for_want_of_one() {
    let attributes = Options { kind: Some(Kind::Attributes), ..Options::default() };
    imported_with(&attributes, &[], "Health,Speed\n120,5\n80,4").fails(1, "no column of names");
    imported_with(&attributes, &[], r#"[{"Name": null, "Health": 1}, {"Name": "Orc", "Health": 2}]"#)
        .fails(1, "has no name");
    imported_with(&attributes, &[], "ID,Health\n7,80")
        .holds("Table/7.actor.ron", r#"(sets: ["Table"], values: {"Health": 80})"#);
}
