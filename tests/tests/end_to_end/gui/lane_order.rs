//! What comes first on the timeline, and what is folded away.

use egui::{Event, Modifiers, PointerButton, vec2};

use super::driver::Editor;
use crate::sandbox::Sandbox;

impl Editor {
    /// Each as its actor and its name, from the top.
    pub fn lanes(&self) -> Vec<String> {
        let name = |words: &String| Some(words.strip_prefix("Lane ")?.split(':').next()?.to_owned());
        self.words().iter().filter_map(name).collect()
    }
}

/// The hero strikes `left` after a wind-up of 2 s, and a step strikes `right` at 2.5 s.
fn ring() -> Sandbox {
    let ring = r#"(duration: 20, actors: {"left": (template: "Dummy"), "right": (template: "Dummy"), "hero": (template: "Hero")},
        steps: [(at: 0, do: Apply(effect: "WindUp", source: "hero", target: "left")),
            (at: 1, do: Apply(effect: "Ledger", target: "hero")), (at: 1, do: Activate(actor: "hero", ability: "Tidy")),
            (at: 2.5, do: Apply(effect: "Hurt", source: "hero", target: "right"))])"#;
    let hero = r#"(sets: ["Vitals"], effects: ["Might", "Mending"], abilities: [(ability: "Tidy")])"#;
    Sandbox::empty()
        .with("gasworks.ron", "(format: 1)")
        .with("Core.tags.ron", r#"(tags: {"State.Mighty": "", "State.Counted": ""})"#)
        .with("Vitals.attributes.ron", r#"(attributes: [(name: "Health", base: 100, max: 100), (name: "Power")])"#)
        .with("Dummy.actor.ron", r#"(sets: ["Vitals"])"#)
        .with("Hero.actor.ron", hero)
        .with("Hurt.effect.ron", r#"(modifiers: [(attribute: "Health", op: Add, magnitude: -30)])"#)
        .with("WindUp.effect.ron", r#"(duration: Seconds(2), on_expired: [Apply(effect: "Hurt")])"#)
        .with(
            "Might.effect.ron",
            r#"(duration: Infinite, grants: ["State.Mighty"], modifiers: [(attribute: "Power", op: Add, magnitude: 5)])"#,
        )
        .with(
            "Mending.effect.ron",
            r#"(duration: Infinite, period: (every: 1), modifiers: [(attribute: "Health", op: Add, magnitude: 5)])"#,
        )
        .with("Ledger.effect.ron", r#"(display: (hidden: true), duration: Seconds(1), grants: ["State.Counted"])"#)
        .with("Tidy.ability.ron", "(display: (hidden: true))")
        .with("Ring.scenario.ron", ring)
}

#[test]
fn victims_lead_in_the_order_in_which_they_were_hit_and_passives_and_plumbing_are_folded() {
    let project = ring();
    let mut editor = Editor::on(&project);
    let shown = ["left Health", "right Health", "left Hurt", "left WindUp", "right Hurt"];
    let headings = ["Idle passives ×4", "Hidden from players ×3"];
    assert_eq!(editor.go_to("Ring").lanes(), [&shown[..], &headings[..]].concat());
    editor.rect("Lane Idle passives*");
    editor.click("Unfold Idle passives").shows("Lane hero Power: 5").shows("Lane hero Mending");
    editor.click("Fold Idle passives").lacks("Lane hero").rect("Lane Hidden*");
    editor.click("Unfold Hidden from players").shows("Lane hero Ledger").shows("Lane hero Tidy");
    editor.shows("Lane hero State.Counted");
}

#[test]
fn a_passive_is_shown_once_it_does_something_and_plumbing_in_its_own_quick_look() {
    let project = ring();
    project.replace(
        "Ring.scenario.ron",
        r#"source: "hero", target: "right""#,
        r#"source: "left", target: "hero""#,
    );
    let mut editor = Editor::on(&project);
    editor.go_to("Ledger").shows("Lane dummy Ledger");
    editor.go_to("Ring").shows("Lane hero Mending").lacks("Lane hero Might");
}

#[test]
fn the_order_holds_while_a_number_is_dragged() {
    let project = ring();
    project.replace("Ring.scenario.ron", "(at: 2.5,", "(at: 2.05,");
    let mut editor = Editor::on(&project);
    let from = editor.go_to("Ring").go_to("WindUp").rect("duration 1").center();
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    editor.point_at(from).send([button(from, true)]);
    for step in 1..=4u8 {
        editor.point_at(from + vec2(10.0 * f32::from(step), 0.0));
        assert_eq!(editor.lanes()[..2], ["left Health", "right Health"]);
    }
    editor.send([button(from + vec2(40.0, 0.0), false)]).frames(2);
    let hit_at = |actor| editor.timeline().attribute(actor, "Health").unwrap().points[1].at;
    assert!(hit_at("left") > hit_at("right"), "the drag made the wind-up no longer");
    assert_eq!(editor.lanes()[..2], ["left Health", "right Health"]);
}

#[test]
fn in_a_small_window_the_samples_victims_are_in_view_and_only_runs_with_turns_have_end_turn() {
    let project = Sandbox::copy_of("sample-project");
    let mut editor = Editor::on(&project);
    editor.harness().set_size(vec2(1280.0, 720.0));
    for subject in ["Fireball", "Rotation"] {
        assert_eq!(editor.go_to(subject).lacks("End turn").lanes()[0], "dummy Health");
        assert!(editor.rect("Lane dummy Health*").bottom() <= editor.rect("Time axis").bottom());
    }
}
