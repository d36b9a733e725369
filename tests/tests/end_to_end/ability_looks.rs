//! The quick look suits itself to an ability.

use gasworks::analysis::quick_look;
use gasworks::analysis::timeline::{AbilityTracks, Timeline, Track};
use gasworks::analysis::trace::Trace;
use gasworks::document::Document;
use gasworks_runtime::scenario::Options;
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, AssetKind, Scenario};
use gasworks_schemas::check::check_file;

use crate::sandbox::Sandbox;

const IT: &str = "It.ability.ron";
const HIT: &str = r#""hit": ApplyEffect(effect: "Hit")"#;

/// An ability with these fields, nodes and wires. `Hit` takes 10 Health for each level.
fn project(fields: &str, nodes: &str, wires: &str) -> Sandbox {
    Sandbox::empty()
        .with("gasworks.ron", "(format: 1)")
        .with("Core.tags.ron", r#"(tags: {"Armed": "", "Marked": "", "Ping": "", "Cue.Hit.Fire": ""})"#)
        .with("Vitals.attributes.ron", r#"(attributes: [(name: "Health", base: 100, min: 0, max: 100), (name: "Team")])"#)
        .with("Magic.attributes.ron", r#"(attributes: [(name: "Mana", base: 5)])"#)
        .with("Gun.attributes.ron", r#"(attributes: [(name: "Ammo", base: 6)])"#)
        .with("Dummy.actor.ron", r#"(sets: ["Vitals"])"#)
        .with("Hit.effect.ron", r#"(cues: ["Cue.Hit.Fire"], modifiers: [(attribute: "Health", op: Add, magnitude: "-10 * level")])"#)
        .with(IT, format!("({fields} graph: (nodes: {{{nodes}}}, wires: [{wires}]))"))
}

fn hits_at_once(fields: &str) -> Sandbox {
    project(fields, &format!(r#""pay": Commit, {HIT}"#), r#"("activated", "pay"), ("pay.committed", "hit")"#)
}

fn hits_after(task: &str, wires: &str) -> Sandbox {
    project("", &format!(r#""wait": {task}, {HIT}"#), &format!(r#"("activated", "wait"), {wires}"#))
}

/// Also asserts that it could be saved as a scenario with no problem, and that every step can be done.
fn look_at(document: &Document, path: &str, level: f64) -> (Scenario, Timeline) {
    assert_eq!(document.checked().errors().collect::<Vec<_>>(), Vec::<&gasworks_schemas::Diagnostic>::new());
    let scenario = quick_look::of_asset(document.library(), document.project().file(path).unwrap(), level);
    let file = AssetFile::new(quick_look::FILE, Asset::Scenario(scenario.clone())).unwrap();
    assert_eq!(check_file(document.project(), document.names(), &file), [], "{path}");
    let trace = Trace::record(document.library(), file.into(), Options::default().most_work(300_000));
    assert!(trace.passed(), "{path}");
    (scenario, Timeline::new(&trace))
}

fn look(project: &Sandbox) -> Timeline {
    look_at(&project.open(), IT, 1.0).1
}

fn last(timeline: &Timeline, actor: &str, attribute: &str) -> f64 {
    timeline.attribute(actor, attribute).unwrap().points.last().unwrap().current
}

fn tracks(timeline: &Timeline) -> &AbilityTracks {
    timeline.actors[0].tracks.abilities.values().next().unwrap()
}

fn spans(track: &Track) -> Vec<(f64, Option<f64>)> {
    track.spans.iter().map(|span| (span.start, span.end)).collect()
}

#[test]
fn the_caster_can_pay_and_both_have_the_tags_that_are_required() {
    let fields = r#"cost: [(attribute: "Mana", amount: 20)], requires: (all: ["Armed"]), target_requires: (any: ["Marked"]),"#;
    let timeline = look(&hits_at_once(fields));
    assert_eq!(last(&timeline, "dummy", "Health"), 90.0);
    assert!(timeline.attribute("dummy", "Mana").is_none());
}

#[test]
fn a_condition_on_a_bar_is_met_by_lowering_it() {
    let timeline = look(&hits_at_once(r#"target_requires: (when: "target.Health < 30"),"#));
    assert_eq!(spans(&tracks(&timeline).activations), [(0.0, Some(0.0))]);
}

#[test]
fn what_cannot_be_met_is_shown_as_a_denial() {
    let timeline = look(&hits_at_once(r#"requires: (when: "level > 5"),"#));
    assert_eq!(tracks(&timeline).denials.marks[0].label, "the condition in `requires` does not hold");
}

#[test]
fn the_chosen_level_replaces_that_of_the_template() {
    let project = hits_at_once("")
        .with("Hero.actor.ron", r#"(sets: ["Vitals"], abilities: [(ability: "It", level: 2)])"#);
    assert_eq!(last(&look_at(&project.open(), IT, 3.0).1, "dummy", "Health"), 100.0 - 3.0 * 10.0);
}

#[test]
fn an_item_pays_and_a_template_that_lends_the_ability_is_preferred() {
    let project = hits_at_once(r#"cost: [(attribute: "Ammo", amount: 1, of: Item)],"#);
    assert_eq!(last(&look(&project), quick_look::ITEM, "Ammo"), 6.0 - 1.0);
    project.write("Rifle.actor.ron", r#"(sets: ["Gun"], values: {"Ammo": 30}, lends: [(ability: "It")])"#);
    assert_eq!(last(&look(&project), quick_look::ITEM, "Ammo"), 30.0 - 1.0);
}

#[test]
fn each_kind_of_trigger_starts_it_once() {
    for trigger in
        [r#"Event("Ping")"#, r#"TagAdded("Armed")"#, r#"TagPresent("Armed")"#, "Granted", "AvatarSwapped"]
    {
        let timeline = look(&hits_at_once(&format!("triggers: [{trigger}],")));
        assert_eq!(tracks(&timeline).activations.spans.len(), 1, "{trigger}");
    }
}

#[test]
fn whatever_it_waits_for_comes_after_a_while() {
    for (task, exit) in [
        ("WaitInputRelease()", "released"),
        ("WaitInputPress()", "pressed"),
        ("WaitConfirm", "confirmed"),
        ("WaitTargetData(confirm: User)", "found"),
        ("WaitTargetData(confirm: Host)", "found"),
        (r#"WaitEvent(event: "Ping")"#, ""),
    ] {
        let from = format!("wait.{exit}");
        let timeline = look(&hits_after(task, &format!(r#"("{}", "hit")"#, from.trim_end_matches('.'))));
        assert_eq!(last(&timeline, "dummy", "Health"), 90.0, "{task}");
        assert!(tracks(&timeline).tasks.spans[0].end.is_some_and(|end| end > 0.0), "{task}");
    }
}

#[test]
fn an_area_has_three_enemies_in_it_however_short_its_reach() {
    for shape in [
        "Radius, radius: 2",
        "Cone, range: 2, angle: 30",
        "Line, range: 3, radius: 0.2",
        "Point, range: 3, radius: 1",
    ] {
        let task = format!(r#"WaitTargetData(shape: {shape}, filter: (when: "target.Team != self.Team"))"#);
        let timeline = look(&hits_after(&task, r#"("wait.found", "hit"), ("wait.targets", "hit.targets")"#));
        let health = ["hero", "dummy", "dummy2", "dummy3"].map(|actor| last(&timeline, actor, "Health"));
        assert_eq!(health, [100.0, 90.0, 90.0, 90.0], "{shape}");
    }
}

#[test]
fn every_charge_is_used_and_seen_to_come_back() {
    let timeline = look(&hits_at_once("cooldown: (seconds: 2, charges: 3),"));
    assert_eq!(
        tracks(&timeline).charges.iter().map(|(_, left)| *left).collect::<Vec<_>>(),
        [2, 1, 0, 1, 2, 3]
    );
    assert_eq!(spans(&tracks(&timeline).cooldown), [(0.0, Some(3.0 * 2.0))]);
}

#[test]
fn the_run_outlasts_the_effects_but_not_a_long_cooldown() {
    let project = hits_at_once("cooldown: (seconds: 200),").with("Hit.effect.ron", "(duration: Seconds(14))");
    assert!((14.0..50.0).contains(&look(&project).duration));
}

#[test]
fn an_ability_that_never_stops_asking_gets_a_short_run() {
    for task in ["WaitInputPress(repeat: true)", "RepeatEvery(seconds: 0.01)"] {
        let timeline = look(&hits_after(task, r#"("wait", "hit")"#));
        assert!(timeline.duration < 60.0 && tracks(&timeline).activations.spans[0].end.is_none(), "{task}");
    }
}

#[test]
fn a_montage_and_a_cue_play_through_what_uses_them_or_say_that_nothing_does() {
    let document = hits_after(r#"PlayMontage(montage: "Swing")"#, r#"("wait.completed", "hit")"#)
        .with("Swing.montage.ron", "(length: 1.5)")
        .with("Idle.montage.ron", "(length: 1)")
        .with("Spark.cue.ron", r#"(tag: "Cue.Hit")"#)
        .open();
    let (_, timeline) = look_at(&document, "Swing.montage.ron", 1.0);
    assert_eq!(spans(timeline.actors[0].tracks.montages.values().next().unwrap()), [(0.0, Some(1.5))]);
    assert_eq!(look_at(&document, "Spark.cue.ron", 1.0).0.description, "Spark plays through Hit.");
    assert_eq!(look_at(&document, "Idle.montage.ron", 1.0).0.description, "No ability uses Idle yet.");
}

#[test]
fn an_effect_that_grants_an_ability_has_its_target_use_it() {
    let form = r#"(duration: Seconds(4), abilities: [(ability: "It")])"#;
    let document = hits_at_once("").with("Form.effect.ron", form).open();
    assert_eq!(last(&look_at(&document, "Form.effect.ron", 1.0).1, "hero", "Health"), 90.0);
}

#[test]
fn every_ability_of_the_sample_starts_in_its_quick_look_and_is_never_denied() {
    let document = Sandbox::copy_of("sample-project").open();
    for file in document.project().files().filter(|file| file.kind() == AssetKind::Ability) {
        let (_, timeline) = look_at(&document, file.path(), 1.0);
        let mut abilities = timeline.actors[0].tracks.abilities.values();
        let own = abilities.find(|tracks| tracks.activations.name.starts_with(file.name()));
        assert!(
            own.is_some_and(|own| !own.activations.spans.is_empty() && own.denials.marks.is_empty()),
            "{}",
            file.name()
        );
    }
}
