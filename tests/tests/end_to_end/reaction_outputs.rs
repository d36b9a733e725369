//! Vars, reactions and buffered presses in the log, the JSON, the table and the picture.

use serde_json::json;

use crate::sandbox::Sandbox;

pub fn reacting() -> Sandbox {
    Sandbox::copy_of("tests/conformance/reactions")
}

fn scaling(occasion: &str, order: u32, factor: &str) -> String {
    format!(
        r#"(duration: Infinite, reactions: [(on: {occasion}, order: {order}, steps: [Set(name: "amount", value: "amount * {factor}")])])"#
    )
}

/// The dummy gets `Vow`, `Guardian` and then an effect at level 120.
fn guarded(occasion: &str, factors: [&str; 2], effect: &str) -> Sandbox {
    let steps = ["Vow", "Guardian", effect]
        .map(|effect| format!(r#"(at: 0, do: Apply(effect: "{effect}", target: "dummy", level: 120))"#));
    let scenario =
        format!(r#"(duration: 3, actors: {{"dummy": (template: "Dummy")}}, steps: [{}])"#, steps.join(", "));
    reacting()
        .with("Vow.effect.ron", scaling(occasion, 1, factors[0]))
        .with("Guardian.effect.ron", scaling(occasion, 2, factors[1]))
        .with("Guarded.scenario.ron", scenario)
}

#[test]
fn an_amount_is_shown_passing_through_each_reaction_in_the_line_of_the_change() {
    let project = guarded(r#"Incoming("Damage")"#, ["0.75", "0.1"], "Hit");
    let log = project.gasworks("run . Guarded").says("Damage 120 → 90 (Vow) → 9 (Guardian) by Hit");
    assert!(!log.stdout.contains("reacts"), "{}", log.stdout);
    let run = project.gasworks("run . Guarded --json").json();
    let hit = run["events"].as_array().unwrap().iter().find(|event| event["kind"] == "executed").unwrap();
    assert_eq!(hit["asked"], 120.0);
    assert_eq!(
        hit["reactions"],
        json!([{"effect": "Vow", "amount": 90.0}, {"effect": "Guardian", "amount": 9.0}])
    );
}

#[test]
fn a_change_to_a_plain_attribute_shows_its_reactions_even_if_nothing_is_left() {
    let log = |factors| guarded(r#"Incoming("Health")"#, factors, "Hit").gasworks("run . Guarded");
    log(["0.75", "0.1"]).says("Health 1000 → 991 (−9) by Hit: -120 → -90 (Vow) → -9 (Guardian)");
    log(["0.75", "0"]).says("Health is unchanged by Hit: -120 → -90 (Vow) → 0 (Guardian)");
}

#[test]
fn a_resisted_effect_and_a_bad_amount_name_the_effect_behind_them() {
    guarded(r#"Receiving("Effect.Debuff")"#, ["1", "0"], "Venom")
        .gasworks("run . Guarded")
        .says("Guardian reacts (amount 4)")
        .says("Venom is refused: Guardian leaves it no time");
    guarded(r#"Incoming("Damage")"#, ["1e308", "1"], "Hit")
        .gasworks("run . Guarded")
        .says("a reaction of Vow set amount to no finite number");
}

#[test]
fn an_outranked_effect_names_its_group() {
    reacting().gasworks("run . StrongestAndPartial").says("Ignite is inhibited: outranked in Effect.Ignite");
}

#[test]
fn each_shield_has_its_own_rows_and_its_own_line() {
    let project = reacting();
    project.gasworks("run . Shields").says("until 10 s, with left = 100").says("Barrier now has left = 20");
    project.gasworks("run . Shields --csv out.csv --svg out.svg").exits(0);
    let (table, picture) = (project.read("out.csv"), project.read("out.svg"));
    let vars: Vec<_> = table.lines().filter(|row| row.contains(",var,")).collect();
    let expected = [(0, 1, 100), (1, 1, 100 - 80), (2, 2, 100), (3, 2, 100 - 30), (5, 1, 0)];
    assert_eq!(vars, expected.map(|(at, copy, left)| format!("{at},dummy,var,Barrier.left#{copy},{left},")));
    assert!(table.contains("1,dummy,reaction,Barrier,80,"), "{table}");
    assert_eq!(picture.matches(r#"<path class="var"#).count(), 2);
    assert!(picture.contains("<title>reacts (amount 80)</title>"));
}

#[test]
fn a_buffered_press_is_logged_and_marked() {
    let early = r#"(duration: 3, actors: {"hero": (abilities: [(ability: "Jab")])},
        steps: [(at: 0, do: Activate(actor: "hero", ability: "Jab"), every: 0.75, times: 2)])"#;
    let jab = r#"(buffer: 0.5, graph: (nodes: {"recover": WaitDelay()}, wires: [("activated", "recover")]))"#;
    let project = reacting().with("Jab.ability.ron", jab).with("Early.scenario.ron", early);
    project
        .gasworks("run . Early")
        .says("Jab is buffered until 1.25 s")
        .says("Jab starts from the buffered press");
    project.gasworks("run . Early --csv out.csv --svg out.svg").exits(0);
    assert!(project.read("out.csv").contains("0.75,hero,buffered,Jab,1.25,"));
    assert!(project.read("out.svg").contains("<title>buffered until 1.25 s: it is already active</title>"));
}
