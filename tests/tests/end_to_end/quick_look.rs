//! The quick look suits itself to the effect, and the summary says what the effect does.

use gasworks::analysis::quick_look;
use gasworks::analysis::timeline::{BarLane, Timeline};
use gasworks::analysis::trace::Trace;
use gasworks::describe::summary;
use gasworks::document::Document;
use gasworks_runtime::scenario::Options;
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, NameKind};
use gasworks_schemas::check::check_file;

use crate::reaction_outputs::reacting;
use crate::sandbox::Sandbox;

fn project(effect: &str) -> Document {
    Sandbox::empty()
        .with("gasworks.ron", "(format: 1)")
        .with("Core.tags.ron", r#"(tags: {"Wet": "", "Burning": "", "Data": ""})"#)
        .with("Vitals.attributes.ron", r#"(attributes: [(name: "Health", base: 100, min: 0, max: 100)])"#)
        .with("It.effect.ron", effect)
        .open()
}

/// Also asserts that it could be saved as a scenario with no problem.
fn look_at(document: &Document, effect: &str) -> Timeline {
    let scenario = quick_look::of_effect(document.library(), effect, 1.0);
    let file = AssetFile::new(quick_look::FILE, Asset::Scenario(scenario)).unwrap();
    assert_eq!(check_file(document.project(), document.names(), &file), [], "{effect}");
    Timeline::new(&Trace::record(document.library(), file.into(), Options::default().most_work(50_000)))
}

fn look(effect: &str) -> Timeline {
    look_at(&project(effect), "It")
}

fn lane(timeline: &Timeline) -> &BarLane {
    timeline.actors[1].effects.values().next().unwrap()
}

fn health(timeline: &Timeline) -> Vec<f64> {
    timeline.attribute("dummy", "Health").unwrap().points.iter().map(|point| point.current).collect()
}

#[test]
fn a_stacking_effect_passes_its_limit_and_runs_out() {
    for policy in ["Refresh", "Keep", "Longest", "Extend", "Pandemic(0.3)", "PerStack"] {
        let timeline = look(&format!("(duration: Seconds(2), stacking: (limit: 4, duration: {policy}))"));
        let [bar] = &lane(&timeline).bars[..] else { panic!("{policy} broke the stack") };
        assert_eq!(
            (bar.joins.len(), bar.counts.iter().map(|(_, count)| *count).max()),
            (4, Some(4)),
            "{policy}"
        );
        assert!(bar.end.is_some_and(|end| end < timeline.duration) && !bar.ended_early, "{policy}");
    }
}

#[test]
fn an_endless_effect_is_removed_and_its_inhibition_is_shown() {
    let timeline = look(r#"(duration: Infinite, ongoing: (none: ["Burning"]))"#);
    let bar = &lane(&timeline).bars[0];
    assert_eq!((bar.end, bar.ended_early, &bar.inhibited[..]), (Some(6.0), true, &[(1.5, Some(3.3))][..]));
}

#[test]
fn a_heal_starts_from_a_quarter() {
    assert_eq!(
        health(&look(r#"(modifiers: [(attribute: "Health", op: Add, magnitude: 30)])"#)),
        [25.0, 55.0]
    );
}

#[test]
fn required_tags_and_caller_values_are_given() {
    let effect = r#"(requires: (all: ["Wet"]), modifiers: [(attribute: "Health", op: Add, magnitude: "-caller('Data')")])"#;
    assert_eq!(health(&look(effect)), [100.0, 90.0]);
}

#[test]
fn runaway_and_extreme_effects_still_get_a_sound_scenario() {
    for effect in [
        "(duration: Seconds(1e300), period: (every: 0.001))",
        "(duration: Seconds(0.000001), stacking: (limit: 1e300))",
        r#"(duration: Seconds(0.000001), on_expired: [Apply(effect: "It")])"#,
        r#"(on_applied: [Apply(effect: "It"), Apply(effect: "It")])"#,
    ] {
        let timeline = look(effect);
        assert!(!timeline.actors[1].effects.is_empty(), "{effect}");
    }
}

#[test]
fn every_effect_of_the_sample_lands_in_its_quick_look() {
    let document = Sandbox::copy_of("sample-project").open();
    for effect in document.names().written_names(NameKind::Effect) {
        let timeline = look_at(&document, effect);
        let lane = timeline.actors[1].effects.values().find(|lane| lane.name == effect).unwrap();
        assert!(lane.bars.len() + lane.instants.len() > 0, "{effect}");
    }
}

#[test]
fn the_summary_covers_time_changes_stacking_and_conditions() {
    let document = project(
        r#"(duration: Seconds(5), period: (every: 1, on_application: false), chance: 0.25, grants: ["Burning"],
            modifiers: [(attribute: "Health", op: Add, magnitude: -4)], requires: (none: ["Wet"]),
            stacking: (by: Source, limit: 3, expiry: RemoveOne, overflow: (then: Deny)))"#,
    );
    assert_eq!(
        summary::effect(
            &document.names().resolved_effect(document.project(), 0).unwrap(),
            document.checked(),
            &|_| None
        ),
        "For 5 s, every 1 s: −4 Health per stack. Chance to apply: 25%. Applies only if the target lacks Wet. \
         Stacks to 3 for each source; a new stack refreshes the time, and they fall off one by one. \
         One more at the limit is refused. Grants Burning."
    );
}

#[test]
fn the_summary_speaks_of_no_stacks_where_there_is_only_ever_one() {
    let document = project("(duration: Seconds(5), stacking: (by: Target, limit: 1))");
    let words = summary::effect(
        &document.names().resolved_effect(document.project(), 0).unwrap(),
        document.checked(),
        &|_| None,
    );
    assert!(words.ends_with("At most one on the target; applying it again refreshes the time."), "{words}");
}

#[test]
fn a_run_that_is_stopped_is_plotted_only_as_far_as_it_got() {
    let timeline = look("(duration: Seconds(1000), period: (every: 0.001))");
    assert!(timeline.duration < 1000.0);
    assert_eq!(lane(&timeline).bars[0].ticks.last(), Some(&timeline.duration));
}

fn lane_of<'a>(timeline: &'a Timeline, effect: &str) -> &'a BarLane {
    timeline.actors[1].effects.values().find(|lane| lane.name == effect).unwrap()
}

#[test]
fn a_shield_takes_hits_of_two_fifths_until_it_is_empty() {
    let timeline = look_at(&reacting().open(), "Barrier");
    let points = &lane_of(&timeline, "Barrier").vars[0].lines[0].points;
    assert_eq!(points.iter().map(|(_, left)| *left).collect::<Vec<_>>(), [10.0, 6.0, 2.0, 0.0]);
}

#[test]
fn each_kind_of_occasion_happens_three_times() {
    for occasion in [
        r#"Outgoing("Damage"), when: "has(effect, 'Damage.Fire')""#,
        r#"Taken("Health"), when: "amount < -100""#,
        r#"Applying("Effect.Debuff")"#,
        r#"Received("Effect")"#,
        r#"Event("Data.Shield")"#,
        r#"Activated("Damage")"#,
        "Blocked",
    ] {
        let immunity = if occasion == "Blocked" { r#"(effect_tags: (any: ["Effect.Debuff"]))"# } else { "" };
        let effect = format!("(duration: Infinite, immunities: [{immunity}], reactions: [(on: {occasion})])");
        let project =
            reacting().with("It.effect.ron", effect).with("Burn.ability.ron", r#"(tags: ["Damage.Fire"])"#);
        assert_eq!(lane_of(&look_at(&project.open(), "It"), "It").bars[0].reactions.len(), 3, "{occasion}");
    }
}

#[test]
fn an_exclusive_effect_is_outranked_while_a_stronger_copy_lasts() {
    let timeline = look(r#"(duration: Seconds(5), exclusive: (group: "Burning", rank: "level"))"#);
    let [weak, strong] = &lane(&timeline).bars[..] else { panic!("there should be two copies") };
    assert_eq!((weak.inhibited[0].0, strong.inhibited.len()), (strong.start, 0));
}

#[test]
fn a_nearby_step_reaches_three_of_four_dummies() {
    let timeline = look(
        r#"(execution: [Nearby(radius: 3, steps: [Modify(on: Other, attribute: "Health", op: Add, magnitude: -1)])])"#,
    );
    let is_hit = |name| timeline.attribute(name, "Health").unwrap().has_changed();
    assert_eq!(["dummy", "dummy2", "dummy3", "dummy4"].map(is_hit), [true, true, true, false]);
}
