//! The Why pane.

use egui::{PointerButton, pos2};

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

impl Editor {
    /// Clicks a lane at this share of the time axis.
    #[track_caller]
    pub fn click_lane(&mut self, lane: &str, share: f32) -> &mut Self {
        let (y, axis) = (self.rect(lane).center().y, self.rect("Time axis"));
        self.click_at(pos2(axis.left() + axis.width() * share, y), PointerButton::Primary, 1)
    }
}

#[test]
fn a_click_on_a_lane_traces_the_change_back_to_its_step_and_each_cause_leads_to_its_field() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").click_lane("Lane dummy Health*", 0.5);
    editor
        .shows("Health is 92")
        .shows("dummy: Health 96 → 92")
        .shows("magnitude: -source.Power")
        .shows("= -4");
    editor.shows("dummy: Poison ticks").shows("earlier, at 0 s").shows("Step 1: apply Poison to dummy");

    editor.click("magnitude: -source.Power").shows("Period");
    assert_eq!(editor.document().project().file(POISON).unwrap().name(), "Poison");
    editor.fill("Playhead", "3").shows("Health is 88");
    editor.fill("Playhead", "0.5").shows("Health is 100").shows("Dummy is set up in the scenario");
}

#[test]
fn a_value_shows_each_channel_what_did_not_count_and_the_bound_that_cut_it() {
    let attributes = r#"(attributes: [(name: "Health", base: 100), (name: "Cap", base: 30),
        (name: "Power", base: 4, max: "self.Cap", channels: [(name: "Gear", keep: Highest)])])"#;
    let might = r#"(duration: Infinite, modifiers: [
        (attribute: "Power", op: Add, magnitude: "0.06 * source.Health"),
        (attribute: "Power", op: Multiply, magnitude: 2),
        (attribute: "Power", op: Add, magnitude: 50, source_requires: (when: "source.Health < 0")),
        (attribute: "Power", op: Add, magnitude: 15, channel: "Gear"),
        (attribute: "Power", op: Add, magnitude: 3, channel: "Gear"),
    ])"#;
    let project =
        Sandbox::poisoning().with("Vitals.attributes.ron", attributes).with("Might.effect.ron", might);
    let mut editor = Editor::on(&project);
    editor.go_to("Might").click_lane("Lane dummy Power*", 0.2);
    editor.shows("Power is 30").shows("Base 4").shows("= 0.06 * 100 = 6").shows("(4 + 6) × 2 = 20");
    editor.shows("Does not count: the condition in `source_requires` does not hold");
    editor.shows("Does not count: the channel keeps only the highest").shows("20 + 15 = 35");
    editor.shows("Cut from 35 by max").shows("max: self.Cap");
}

#[test]
fn a_line_of_the_log_is_traced_through_an_abilitys_nodes() {
    let project = crate::ability_outputs::swinging();
    let mut editor = Editor::on(&project);
    editor.go_to("Duel").click("Log tab").click("Go to the start").click("0.500 s hero cue Cue.Spark*");
    editor.shows("hero: Swing runs its node Play cue").shows("hero: Swing runs its node Play montage");
    editor
        .shows("Step 1: have hero use Swing")
        .click("hero: Swing runs its node Play cue")
        .shows("Node spark");
}

#[test]
fn a_slowed_effect_tells_what_is_left_on_its_clock_and_the_rate_at_the_playhead() {
    let slow = r#"(duration: Infinite, modifiers: [(attribute: "TimeRate", op: Multiply, magnitude: 0.5)])"#;
    let unit = r#"(sets: ["Vitals", "Tempo"], effects: ["Ember"])"#;
    let crawl = r#"(duration: 8, actors: {"a": (template: "Burnt")}, steps: [(at: 1, do: Apply(effect: "Mire", target: "a"))])"#;
    let project = Sandbox::copy_of("tests/conformance/clocks")
        .with("Mire.effect.ron", slow)
        .with("Burnt.actor.ron", unit)
        .with("Crawl.scenario.ron", crawl);
    let mut editor = Editor::on(&project);
    editor.go_to("Crawl").click_lane("Lane a Ember*", 0.3).fill("Playhead", "2");
    editor.shows("2.5 s (Body) left").shows("Body runs at rate 0.5 for a");
    editor.shows("Ember lands, for 4 s (Body)").lacks("until 4 s");
    assert!(editor.words().iter().filter(|words| *words == "rate: self.TimeRate").count() <= 1);
}
