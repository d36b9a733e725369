//! A summary tells the condition of everything that has one.

use super::driver::Editor;
use crate::sandbox::Sandbox;

fn project() -> Sandbox {
    Sandbox::poisoning().with("Heal.effect.ron", "()").with("Hurt.effect.ron", "()")
}

#[test]
fn an_abilitys_tells_when_each_way_is_taken() {
    const HEAL: &str = "applies Heal to the caster";
    const HURT: &str = "applies Hurt to the target";
    let branch = r#""b": Branch(condition: "self.Health < 50")"#;
    for (nodes, wires, words) in [
        (
            branch,
            "activated>b b.true>heal b.false>hurt",
            format!("If (self.Health < 50), {HEAL}; otherwise, {HURT}."),
        ),
        (branch, "activated>b b.false>hurt", format!("Unless (self.Health < 50), {HURT}.")),
        (
            branch,
            "activated>b b.true>heal b.false>hurt heal>hurt",
            format!("If (self.Health < 50), {HEAL}, then {HURT}; otherwise, {HURT}."),
        ),
        (
            r#""s": Sequence(count: 2), "b": Branch(condition: "level > 1"), "e": End"#,
            "activated>s s.1>b b.true>e s.2>hurt",
            format!("[If (level > 1), ends], then {HURT}."),
        ),
        (
            r#""b": Branch(), "f": Formula(value: "level > 2")"#,
            "activated>b f.holds>b.condition b.true>heal",
            format!("If (level > 2), {HEAL}."),
        ),
        (
            r#""r": RandomBranch(weights: [1, 3])"#,
            "activated>r r.1>heal r.2>hurt",
            format!("25% of the time, {HEAL}; 75% of the time, {HURT}."),
        ),
        (
            r#""s": SwitchOnTag(cases: ["State"])"#,
            "activated>s s.1>heal s.otherwise>hurt",
            format!("If the event's tag is State, {HEAL}; if the event's tag is none of State, {HURT}."),
        ),
        (
            r#""r": Repeat(times: 3)"#,
            "activated>r r.each>hurt r.done>heal",
            format!("[3 times over, {HURT}], then {HEAL}."),
        ),
        (
            r#""c": Commit"#,
            "activated>c c.committed>hurt c.failed>heal",
            format!("[If it cannot pay, {HEAL}], then {HURT}."),
        ),
        (
            r#""w": WaitAttributeThreshold(attribute: "Health", is: Below, threshold: 30)"#,
            "activated>w w.reached>heal",
            format!("Waits until Health is below 30, then {HEAL}."),
        ),
        (
            r#""b": Branch(condition: "level > 1"), "c": PlayCue(cue: "State")"#,
            "activated>b b.true>c",
            "If (level > 1), shows State.".to_owned(),
        ),
        (
            r#""w": WaitEvent(event: "State", repeat: true)"#,
            "activated>w w.received>heal activated>hurt",
            format!("Waits for State, then [each time, {HEAL}], and meanwhile {HURT}."),
        ),
        (
            r#""f": FilterTargets(filter: (none: ["State"]))"#,
            "activated>f f>hurt ended>heal",
            format!("Keeps anyone who lacks State, then {HURT}. As it ends: {HEAL}."),
        ),
    ] {
        let wires: Vec<String> =
            wires.split(' ').map(|wire| format!(r#"("{}")"#, wire.replace('>', r#"", ""#))).collect();
        let ends = r#""heal": ApplyEffect(effect: "Heal", to: Owner), "hurt": ApplyEffect(effect: "Hurt")"#;
        let text = format!("(graph: (nodes: {{{nodes}, {ends}}}, wires: [{}]))", wires.join(", "));
        Editor::on(&project().with("Pick.ability.ron", text)).go_to("Pick").shows(&words);
    }
}

#[test]
fn an_effects_and_a_cues_show_what_each_condition_covers() {
    let both = r#"Apply(effect: "Heal"), Apply(effect: "Hurt")"#;
    for (path, text, words) in [
        (
            "Pick.effect.ron",
            format!(r#"(on_applied: [If(condition: "level > 1", then: [{both}])])"#),
            "On landing it [applies Heal and applies Hurt] if (level > 1).",
        ),
        (
            "Pick.effect.ron",
            r#"(execution: [Let(name: "hit", value: 5), If(condition: "level > 1", then: [Set(name: "hit", value: "hit * 2")])])"#.to_owned(),
            "multiplies hit by 2 if (level > 1)",
        ),
        (
            "Pick.effect.ron",
            format!(r#"(duration: Infinite, reactions: [(on: Taken("Health"), cooldown: 2, steps: [{both}])])"#),
            "When Health has been taken, at most once in 2 s:",
        ),
        (
            "Pick.effect.ron",
            r#"(requires: (any_of: [(all: ["State"], when: "level > 1"), (none: ["State"])]))"#.to_owned(),
            "either [has State and meets (level > 1)] or lacks State",
        ),
        (
            "Pick.cue.ron",
            r#"(tag: "State", translations: [(source_requires: (all: ["State"]), to: "State.Poisoned")])"#.to_owned(),
            "May turn into State.Poisoned if the source has State.",
        ),
    ] {
        Editor::on(&project().with(path, text)).go_to("Pick").shows(words);
    }
}
