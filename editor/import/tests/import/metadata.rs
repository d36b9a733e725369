use gasworks_import::Options;

use crate::fixture::{imported, imported_into, imported_with, replacing};

const HEADER: &str = "---,BaseValue,MinValue,MaxValue,DerivedAttributeInfo,bCanStack\n";
const VITALS: &str = "Vitals.attributes.ron";

#[test]
fn each_row_is_an_attribute_of_its_set() {
    let json =
        r#"[{"Name": "Vitals.Health", "BaseValue": 80, "MinValue": 0, "MaxValue": 500, "bCanStack": false}]"#;
    for table in [format!("{HEADER}Vitals.Health,\"80.000000\",0,500,\"\",False"), json.to_owned()] {
        imported(table)
            .is_quiet()
            .holds(VITALS, r#"(attributes: [(name: "Health", base: 80, min: 0, max: 500)])"#);
    }
    imported(format!("{HEADER}Vitals.A,1,0,5,2*B,True"))
        .warns(2, "`2*B` is left out")
        .warns(2, "`bCanStack`");
    imported(format!("{HEADER}Vitals.A,1\nvitals.a,2")).fails(3, "repeats");
}

#[test]
fn a_bound_that_would_clamp_the_base_is_left_out() {
    imported(format!("{HEADER}Vitals.A,100,0,50\nVitals.B,-5,0,9"))
        .holds(VITALS, r#"(attributes: [(name: "A", base: 100, min: 0), (name: "B", base: -5, max: 9)])"#)
        .warns(2, "a max of 50 would clamp")
        .warns(3, "a min of 0 would clamp");
}

#[test]
fn unreals_default_bounds_are_no_bounds_whatever_the_base() {
    let rows = "Vitals.Health,100,0,1\nVitals.Shield,0,0,1\nVitals.Level,1,0,1\nVitals.Rage,0,0,0\n\
        Vitals.Rank,1,1,1\nVitals.Lean,0,-1,1";
    let set = r#"(attributes: [(name: "Health", base: 100), (name: "Shield"), (name: "Level", base: 1),
        (name: "Rage"), (name: "Rank", base: 1, min: 1), (name: "Lean", min: -1, max: 1)])"#;
    imported(format!("{HEADER}{rows}")).holds(VITALS, set).warns(3, "without bounds of 0 and 1");
    imported("Attribute,Base,Min,Max\nVitals.Chance,0.5,0,1")
        .is_quiet()
        .holds(VITALS, r#"(attributes: [(name: "Chance", base: 0.5, min: 0, max: 1)])"#);
}

#[test]
fn the_projects_formulas_stay_and_every_value_that_a_bound_moves_is_told() {
    let set = r#"(attributes: [(name: "Most", base: 50), (name: "Health", max: "self.Most", description: "Life")])"#;
    let files = [(VITALS, set), ("Boss.actor.ron", r#"(sets: ["Vitals"], values: {"Most": 900})"#)];
    let imported = replacing(&files, format!("{HEADER}Vitals.Health,80,,500\nVitals.Most,60,,500"));
    let set = r#"(attributes: [(name: "Most", base: 60, max: 500),
        (name: "Health", base: 80, max: "self.Most", description: "Life")])"#;
    imported
        .holds(VITALS, set)
        .warns(2, "stays `self.Most`")
        .warns(2, "will start at 60")
        .warns(3, "of `Boss` is 900");
}

#[test]
fn a_namesake_in_another_set_makes_old_uses_say_their_set() {
    let effect =
        |name: &str| format!(r#"(modifiers: [(attribute: "{name}", op: Add, magnitude: "source.{name}")])"#);
    let files = [(VITALS, r#"(attributes: [(name: "Health")])"#), ("Heal.effect.ron", &effect("Health"))];
    let imported = imported_into(&files, format!("{HEADER}Beast.Health,5"));
    imported.holds("Heal.effect.ron", &effect("Vitals.Health")).holds(VITALS, files[0].1);
    assert_eq!(imported.import.summary(), "1 attribute added, 1 attribute changed");
}

#[test]
fn with_a_template_the_base_values_go_there() {
    let files = [(VITALS, r#"(attributes: [(name: "Health", base: 10)])"#)];
    let options = Options { template: Some("Kraken".to_owned()), ..Options::default() };
    let imported = imported_with(&options, &files, format!("{HEADER}Vitals.Health,900,0,1000"));
    imported.holds("Table/Kraken.actor.ron", r#"(sets: ["Vitals"], values: {"Health": 900})"#);
    imported.holds(VITALS, files[0].1).warns(1, "MinValue and MaxValue are left out");
}

#[test]
fn an_import_that_would_give_the_project_an_error_is_refused() {
    let files =
        [(VITALS, "()"), ("Beast.attributes.ron", r#"(extends: "Vitals", attributes: [(name: "Rage")])"#)];
    imported_into(&files, format!("{HEADER}Vitals.Rage,1")).fails(0, "would break Beast.attributes.ron");
}
