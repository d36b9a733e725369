//! The check of sides, motion, spawns, rounds and steps in graphs.

use gasworks_schemas::check::Checked;

use crate::fixture::*;

fn reports(files: &[(&str, &str)]) -> Vec<String> {
    let found = problems(&project(files));
    found
        .into_iter()
        .filter(|line| line.starts_with("X."))
        .map(|line| line.split_once(' ').unwrap().1.to_owned())
        .collect()
}

#[track_caller]
fn assert_one(path: &str, text: &str, start: &str) {
    let found = reports(&[(path, text), ("Y.effect.ron", "(duration: Infinite)"), ("Bare.actor.ron", "()")]);
    assert!(matches!(&found[..], [only] if only.starts_with(start)), "{text}: {found:?}");
}

#[test]
fn a_step_in_the_wrong_place_says_where_it_belongs() {
    for (steps, start) in [
        ("Refuse", "there is no application to refuse here"),
        ("Reapply()", "there is no application to copy here"),
        ("Despawn(on: Aim)", "`Aim` is a point, and this needs an actor"),
        (r#"Link(name: "State")"#, "there is no `Other` party here"),
        ("Pick(ways: [])", "there is no way to draw"),
        (r#"Apply(effect: "Y", until_ended: true)"#, "this effect is over by then"),
        (r#"Spawn(template: "Bare", values: {"Health": 1})"#, "this actor does not have `Health`"),
        (r#"Each(of: Spawned("Bear"))"#, "no actor"),
        (r#"Each(of: Everyone, sort_by: "index")"#, "no value `index` here"),
        (r#"Each(of: Everyone, sort_by: "outer.Health")"#, "no actor `outer` here"),
        (r#"Repeat(steps: [Let(name: "x", value: "count")])"#, "no value `count` here"),
    ] {
        assert_one(EFFECT, &format!("(execution: [{steps}])"), start);
    }
    let late = r#"(duration: Infinite, reactions: [(on: Received("State"), steps: [Reapply(), Refuse])])"#;
    assert_one(EFFECT, late, "there is no application to refuse here");
}

#[test]
fn a_motion_needs_a_time_and_a_place_cannot_be_followed() {
    assert_one(EFFECT, "(duration: Infinite, motion: (distance: 1))", "a motion needs a time");
    assert_one(EFFECT, "(motion: (distance: -1))", "a distance cannot be negative");
    assert_one(
        EFFECT,
        r#"(duration: Infinite, ongoing: (when: "distance(source, target) < 5"))"#,
        "`distance` cannot be followed",
    );
}

#[test]
fn a_graphs_steps_and_waits_are_checked_in_its_scope() {
    for (node, start) in [
        (r#"Do(steps: [Set(name: "power", value: 1)])"#, "the parameter `power` cannot be set"),
        ("Do(steps: [RemoveSelf()])", "an ability's steps have no effect of their own"),
        (
            r#"Do(steps: [Set(name: "kept", value: "power + item.Health + stacks")])"#,
            "no value `stacks` here",
        ),
        (r#"WaitUntil(condition: "kept < elapsed")"#, "`elapsed` cannot be followed"),
    ] {
        let graph =
            format!(r#"(variables: [(name: "kept")], nodes: {{"n": {node}}}, wires: [("activated", "n")])"#);
        let text = format!(r#"(params: {{"power": 1}}, display: (text: "{{power}}"), graph: {graph})"#);
        assert_one(ABILITY, &text, start);
    }
}

#[test]
fn an_edit_of_a_template_checks_what_spawns_it_again() {
    let spawner = (EFFECT, r#"(execution: [Spawn(template: "Imp", values: {"Health": 1})])"#);
    let before = project(&[spawner, ("Imp.actor.ron", r#"(sets: ["Vitals"])"#)]);
    let mut after = before.clone();
    after.insert(file("Imp.actor.ron", "()"));
    let checked = Checked::new(before);
    assert_eq!(
        [checked.has_errors_in(EFFECT), checked.after_edit(after).has_errors_in(EFFECT)],
        [false, true]
    );
}

#[test]
fn a_files_needs_are_the_same_with_and_without_a_check() {
    let text = r#"(motion: (way: ToAim, distance: 1), execution: [Each(of: Reached("Y"), filter: (when: "Reached(other, 'X')"))])"#;
    let checked = Checked::new(project(&[(EFFECT, text)]));
    let alone = file(EFFECT, text);
    assert_eq!(checked.project().file(EFFECT).unwrap().needs(), alone.needs());
    assert!(alone.needs().aims && alone.needs().reached == ["Y", "X"]);
}

#[test]
fn a_fighting_spawn_with_no_team_gets_a_warning() {
    let found = reports(&[
        ("gasworks.ron", r#"(format: 1, team: "Health")"#),
        ("Shot.ability.ron", "()"),
        ("Gun.actor.ron", r#"(abilities: [(ability: "Shot")], priorities: [(ability: "Shot")])"#),
        (EFFECT, r#"(execution: [Spawn(template: "Gun")])"#),
    ]);
    assert!(matches!(&found[..], [only] if only.starts_with("this spawn has no `Health`")), "{found:?}");
}

#[test]
fn a_text_can_show_an_abilitys_own_range() {
    let text = r#"(range: 5, display: (text: "{range} m"), graph: (nodes: {"pay": Commit}, wires: [("activated", "pay")]))"#;
    assert_eq!(reports(&[(ABILITY, text)]), [""; 0]);
}
