//! An ability's user has one name.

use egui::Key;
use gasworks::describe::caster::help_words;
use gasworks_schemas::help::topics;

use super::driver::Editor;
use crate::sandbox::Sandbox;

const JAB: &str = r#"(
requires: (none: ["State.Poisoned"]), cost: [(attribute: "Power", amount: 1)], triggers: [TagPresent("State.Poisoned")],
params: {"damage": "self.Power"},
graph: (nodes: {
    "hit": ApplyEffect(effect: "Poison", to: Owner),
    "drain": Do(steps: [Modify(on: Source, attribute: "Health", op: Add, magnitude: "2 * source.Power")]),
}, wires: [("activated", "hit"), ("hit", "drain")]))"#;

#[track_caller]
fn says_caster(editor: &mut Editor) {
    let words = editor.unfold_everything().words();
    let other = words
        .iter()
        .find(|text| text.to_lowercase().contains("owner") || text.eq_ignore_ascii_case("source"));
    assert_eq!(other, None);
}

#[test]
fn details_nodes_steps_and_completions_say_caster() {
    let project = Sandbox::poisoning().with("Jab.ability.ron", JAB);
    let mut editor = Editor::on(&project);
    says_caster(editor.go_to("Jab").shows("Caster needs").shows("Applies Poison to the caster"));
    assert_eq!(editor.go_to("Jab: hit").value("graph nodes 1 to"), "Caster");
    assert_eq!(editor.go_to("Jab: drain").value("graph nodes 2 steps 1 on"), "caster");
    assert_eq!(editor.value("graph nodes 2 steps 1 magnitude actor"), "caster");
    says_caster(&mut editor);
    editor.click("Show the sheet").click("params 1").ctrl(Key::A).type_slowly("caster").press(Key::Tab);
    editor
        .type_slowly("Health")
        .wrote("Jab.ability.ron", r#""self.Health""#)
        .wrote("Jab.ability.ron", "to: Owner");
}

#[test]
fn no_help_of_an_ability_or_its_steps_speaks_of_an_owner_or_a_source() {
    let ours = ["Ability", "Node", "Trigger", "Cost", "Cooldown", "GlobalCooldown", "Whom", "Shape", "Payer"];
    for topic in topics() {
        let name = match topic.name.split('.').next().unwrap() {
            "Step" | "Party" | "Side" | "ActorSet" => format!("Do.{}", topic.name),
            family if ours.contains(&family) => topic.name.clone(),
            _ => continue,
        };
        for entry in &topic.entries {
            let words = help_words(&name, &entry.help.text).to_lowercase();
            let mut each = words.split(|c: char| !c.is_alphabetic());
            assert!(!each.any(|word| word == "owner" || word == "source"), "{name}.{}: {words}", entry.name);
        }
    }
}
