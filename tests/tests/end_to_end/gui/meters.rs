//! The Meters pane, and the parts of a scenario that go with it.

use super::driver::Editor;
use crate::sandbox::Sandbox;

const BITE: &str = "venom/Bite.scenario.ron";

#[test]
fn a_meter_is_read_by_group_and_time_and_pinned_as_an_expectation() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    // Three ticks of 4 in 5 s.
    editor.go_to("Bite").click("Meters tab").shows("Poison: 12, 2.4, 3, 0, 100.0%").shows("never");
    editor.click("Grouping").click("by source").click("hero: 12, 2.4, 3, 0, 100.0%");
    editor.click("Expect per_second(loss(dummy.Health, hero)) to be 2.4");
    editor.wrote(BITE, r#"(at: 5, do: Expect(value: "per_second(loss(dummy.Health, hero))", is: 2.4))"#);
    editor
        .shows("2 expectations met")
        .fill("Time until", "dummy.Health < 95")
        .click("Copy or expect this time");
    editor.click("Expect first(dummy.Health < 95) to be 2").shows("3 expectations met");
    editor.click("Uptime").shows("State.Poisoned: 3, 60.0%");
    editor.click("To the playhead").fill("Playhead", "1").shows("Poison: 1, 100.0%").shows("not yet");
    editor.fill("Time until", "dumy.Health").shows("no actor `dumy`");
}

#[test]
fn an_event_expectation_is_picked_and_its_failure_is_put_in_words() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").fill("Playhead", "4").click("Add to steps").click("New step: Expect an event");
    editor.pick("steps 3 do of", "Poison").shows("2 expectations met").click("Use steps 3 do count");
    editor.wrote(BITE, r#"ExpectEvent(event: Applied, of: "Poison", count: 0)"#).click("Log tab");
    editor.shows("expected Poison not to be applied, but it happened once");
}

#[test]
fn an_actor_is_given_a_priority_list() {
    let jab = r#"(cooldown: (seconds: 10), graph: (nodes: {"pay": Commit, "hit": ApplyEffect(effect: "Poison", to: Target)},
        wires: [("activated", "pay"), ("pay.committed", "hit")]))"#;
    let project = Sandbox::poisoning().with("Jab.ability.ron", jab);
    project.replace(
        BITE,
        r#""hero": (template: "Dummy""#,
        r#""hero": (template: "Dummy", abilities: [(ability: "Jab")]"#,
    );
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").pick("Add to actors 1 priorities", "Jab");
    editor.click("actors 1 priorities 1 target").click("Choose dummy");
    // Two ticks of its poison fit after 2.5 s.
    editor.fill("actors 1 priorities 1 when", "time() >= 2.5").health_ends_at(100.0 - (3.0 + 2.0) * 4.0);
}

#[test]
fn a_rate_says_what_it_divides_by_and_can_end_at_the_time_found() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").click("Meters tab").shows("Per second divides by all 5 s");
    // Two ticks of 4 in 2 s.
    editor.fill("Time until", "dummy.Health < 95").click("Measure until 2 s");
    editor.shows("Per second divides by the first 2 s").shows("Poison: 8, 4, 2, 0").lacks("Measure until");
}
