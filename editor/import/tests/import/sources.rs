//! One table never overwrites what came from another, and always updates what came from itself.

use std::path::Path;

use gasworks_import::{Choice, Options, source_name};
use gasworks_schemas::assets::NameKind;

use crate::fixture::{Imported, choosing, imported_as, imported_into, project};

const GOBLIN: &str = "---,1,10\nMaxHealth,8,20\nStealth,1,2";
const TROLL: &str = "---,1,10\nMaxHealth,500,900\nRegen,5,9";
const VITALS: &str = "Vitals.attributes.ron";

fn first(name: &str, table: &str) -> Imported {
    imported_as(name, &Options::default(), project(&[]), table)
}

fn prefix(text: &str) -> Choice {
    Choice::Prefix(text.to_owned())
}

#[test]
fn a_second_curve_table_is_offered_a_prefix_or_a_replacement() {
    let (goblin, curve) = (first("Goblin.csv", GOBLIN), "Goblin/MaxHealth.curve.ron");
    goblin
        .then("Troll.csv", &Options::default(), TROLL)
        .fails(0, "replace `MaxHealth`, which came from Goblin.csv")
        .offers(&[prefix("Troll."), Choice::Replace]);
    goblin
        .then("Troll.csv", &choosing(prefix("Troll.")), TROLL)
        .holds(curve, "(keys: [(1, 8), (10, 20)])")
        .holds("Troll/Troll.MaxHealth.curve.ron", "(keys: [(1, 500), (10, 900)])");
    let replaced = goblin.then("Troll.csv", &choosing(Choice::Replace), TROLL);
    replaced.holds(curve, "(keys: [(1, 500), (10, 900)])");
    replaced.then("Goblin.csv", &Options::default(), GOBLIN).fails(0, "came from Troll.csv");
}

#[test]
fn files_of_one_name_in_two_folders_are_two_tables() {
    let [goblin, troll] = ["Goblin", "Troll"].map(|foe| {
        source_name(&Path::new("/game/Data").join(foe).join("Stats.csv"), "/game/content".as_ref())
    });
    assert_eq!(goblin, "Data/Goblin/Stats.csv");
    first(&goblin, GOBLIN)
        .then(&troll, &Options::default(), TROLL)
        .fails(0, "came from Data/Goblin/Stats.csv")
        .offers(&[prefix("Troll."), Choice::Replace]);
}

#[test]
fn the_same_file_updates_what_was_renamed_and_moved() {
    let mut goblin = first("Goblin.csv", GOBLIN).renamed(NameKind::Curve, "MaxHealth", "Life");
    let moved = goblin.project.file("Goblin/Life.curve.ron").unwrap().moved("foes/Life.curve.ron");
    goblin.project.remove("Goblin/Life.curve.ron");
    goblin.project.insert(moved);
    let again = goblin.then("Goblin.csv", &Options::default(), GOBLIN.replace("20", "25"));
    again.is_quiet().holds("foes/Life.curve.ron", "(keys: [(1, 8), (10, 25)])");
    assert_eq!(again.import.summary(), "1 curve changed, 1 curve unchanged");
}

#[test]
fn metadata_tables_may_share_a_set_but_not_an_attribute() {
    let table = |rows: &str| format!("---,BaseValue\n{rows}");
    let both = first("Hero.csv", &table("Vitals.Health,100\nVitals.Shield,0"))
        .then("Magic.csv", &Options::default(), table("Vitals.Mana,5\nVitals.Health,100"))
        .then("Hero.csv", &Options::default(), table("Vitals.Health,120"))
        .then("Magic.csv", &Options::default(), table("Vitals.Mana,6"));
    let set = r#"(attributes: [(name: "Health", base: 120), (name: "Shield"), (name: "Mana", base: 6)])"#;
    both.is_quiet().holds(VITALS, set);
    both.then("Hero.csv", &Options::default(), table("Vitals.Mana,1")).fails(0, "came from Magic.csv");
    let (kraken, template) = (table("Vitals.Shield,900"), Choice::Template("Kraken".to_owned()));
    both.then("Kraken.csv", &Options::default(), &kraken)
        .fails(0, "`Vitals.Shield`, which came from Hero.csv")
        .offers(&[template.clone(), Choice::Replace]);
    both.then("Kraken.csv", &choosing(template), &kraken)
        .holds(VITALS, set)
        .holds("Kraken/Kraken.actor.ron", r#"(sets: ["Vitals"], values: {"Shield": 900})"#);
}

#[test]
fn sheets_may_share_an_actor_but_not_a_value() {
    let both =
        first("Easy.csv", "Name,Health\nOrc,50").then("Pace.csv", &Options::default(), "Name,Speed\nOrc,2");
    both.then("Hard.csv", &Options::default(), "Name,Health\nOrc,90")
        .fails(0, "`Orc.Health`, which came from Easy");
    both.then("Hard.csv", &choosing(prefix("Hard.")), "Name,Health\nOrc,90")
        .holds("Hard/Hard.Orc.actor.ron", r#"(sets: ["Easy"], values: {"Health": 90})"#);
    both.then("Pace.csv", &Options::default(), "Name,Speed\nOrc,3")
        .holds("Easy/Orc.actor.ron", r#"(sets: ["Easy", "Pace"], values: {"Health": 50, "Speed": 3})"#);
}

#[test]
fn what_a_designer_made_is_not_replaced_unasked() {
    let set = r#"(attributes: [(name: "Health", base: 10), (name: "Rage")])"#;
    let files = [("spells/Fire.curve.ron", "(keys: [(1, 1)])"), (VITALS, set)];
    imported_into(&files, "---,1\nFire,5").fails(0, "`Fire`, which did not come from this file");
    imported_into(&files, "---,BaseValue\nVitals.Health,5").fails(0, "`Vitals.Health`");
    imported_into(&files, "---,BaseValue\nVitals.Rage,5").is_quiet();
}

#[test]
fn a_sheet_finds_renamed_attributes_and_actors() {
    let files = [(VITALS, r#"(attributes: [(name: "MaxHealth")])"#)];
    let renamed = imported_into(&files, "Name,Max Health\nOrc,50")
        .renamed(NameKind::Attribute, "MaxHealth", "Life")
        .renamed(NameKind::Set, "Vitals", "Body")
        .renamed(NameKind::Actor, "Orc", "Brute");
    for sheet in ["Name,Max Health\nOrc,60", ",Orc\nMaxHealth,60", "Name,Vitals.MaxHealth\nOrc,60"] {
        let again = renamed.then("Table.csv", &Options::default(), sheet);
        again.is_quiet().holds("Table/Brute.actor.ron", r#"(sets: ["Body"], values: {"Life": 60})"#);
        assert_eq!(again.import.files.len(), 1);
    }
}
