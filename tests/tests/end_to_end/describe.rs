//! `gasworks describe`

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn kits() -> Sandbox {
    Sandbox::copy_of("tests/conformance/kits")
}

fn values(project: &Sandbox, arguments: &str) -> Value {
    project.gasworks_changing_nothing(&format!("describe . {arguments} --json")).exits(0).json()["values"]
        .take()
}

#[test]
fn the_conformance_case_holds() {
    let project = kits();
    let case: Value = serde_json::from_str(&project.read("describe.json")).unwrap();
    let arguments: Vec<&str> =
        case["args"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    let (got, expected) = (project.gasworks(&arguments.join(" ")).exits(0).json(), &case["expect"]);
    assert_eq!((&got["name"], &got["text"]), (&expected["name"], &expected["text"]));
    let numbers = |of: &Value| -> std::collections::BTreeMap<String, Option<f64>> {
        of["values"].as_object().unwrap().iter().map(|(name, value)| (name.clone(), value.as_f64())).collect()
    };
    assert_eq!(numbers(&got), numbers(expected));
}

#[test]
fn the_level_is_the_grants_before_tunes_and_is_held_to_the_highest_rank() {
    let project = kits()
        .with("Mage.actor.ron", r#"(sets: ["Vitals"], abilities: [(ability: "FrostBolt", level: 2)])"#)
        .with("Gifted.effect.ron", "(duration: Infinite, tunes: [(what: Level, op: Add, magnitude: 1)])");
    for (arguments, level) in [
        ("--actor Unit", 1.0),
        ("--actor Mage", 2.0),
        ("--actor Mage --level 4", 4.0),
        ("--actor Mage --level 9", 5.0),
        ("--actor Mage --with Gifted", 3.0),
        ("--actor Mage --level 5 --with Gifted --with Gifted", 7.0),
    ] {
        assert_eq!(values(&project, &format!("FrostBolt {arguments}"))["level"], json!(level), "{arguments}");
    }
}

#[test]
fn talents_and_a_lending_items_sockets_count() {
    let project = kits();
    let talented = values(&project, "frostbolt --actor Unit --level 3 --with ColdMastery");
    assert_eq!((&talented["damage"], &talented["cooldown"]), (&json!(247.0), &json!(6.0)));
    project
        .gasworks("describe . FrostBolt --actor Wand")
        .exits(0)
        .says("Lent by Wand to Unit")
        .says("deals 165 damage");
}

#[test]
fn slips_are_named() {
    let project = kits().with("Picky.effect.ron", "(duration: Infinite, chance: 0)");
    let describe = |arguments: &str| project.gasworks(&format!("describe . {arguments}"));
    describe("FrostBlot --actor Unit").exits(2).complains("FrostBolt");
    describe("FrostBolt --actor Unti").exits(2).complains("Unit");
    describe("FrostBolt --actor Unit --with ColdMastry").exits(2).complains("ColdMastery");
    describe("FrostBolt --actor Unit --level nan").exits(2).complains("write 1 or more");
    describe("FrostBolt --actor Unit --with Picky").exits(1).complains("Picky was not applied");
    project.replace("FrostBolt.ability.ron", "self.Power", "self.Powr");
    describe("FrostBolt --actor Unit").exits(1).complains("FrostBolt.ability.ron:");
}
