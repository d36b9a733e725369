//! Quick looks, the log and Why show sides, motion and spawns with no set-up.

use gasworks::analysis::trace::Trace;
use gasworks::analysis::why::{Changes, Question};
use gasworks::analysis::{completion, log, quick_look};
use gasworks::document::{Document, Edit, Setup, Template};
use gasworks_runtime::Micros;
use gasworks_runtime::scenario::Options;
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, Inside, NameKind};
use gasworks_schemas::check::check_file;
use gasworks_schemas::formula::{Place, Scope};

use crate::sandbox::Sandbox;

pub const IT: &str = "It.ability.ron";
const EFFECT: &str = "It.effect.ron";
const HIT: &str = r#"[Apply(effect: "Hit")]"#;

/// `Hit` takes 10 Health, and `Pulse` hits the enemies around its holder every half second.
pub fn arena() -> Sandbox {
    let pulse = r#"(duration: Infinite, period: (every: 0.5),
        execution: [Nearby(radius: 3, side: Enemies, steps: [Apply(effect: "Hit", on: Other)])])"#;
    Sandbox::empty()
        .with("gasworks.ron", r#"(format: 1, team: "Team", speed: 4)"#)
        .with("Core.tags.ron", r#"(tags: {"Spell": "", "Threat": ""})"#)
        .with("Vitals.attributes.ron", r#"(attributes: [(name: "Health", base: 100), (name: "Team")])"#)
        .with(
            "Hit.effect.ron",
            r#"(tags: ["Spell"], modifiers: [(attribute: "Health", op: Add, magnitude: -10)])"#,
        )
        .with("Pulse.effect.ron", pulse)
        .with("Cloud.actor.ron", "(targetable: false)")
}

/// With an ability of one node, which is called `it`.
pub fn casting(fields: &str, node: &str) -> Sandbox {
    arena().with(IT, format!(r#"({fields} graph: (nodes: {{"it": {node}}}, wires: [("activated", "it")]))"#))
}

/// Also asserts that it could be saved as a scenario, and that every step can be done.
fn trace(document: &Document, path: &str) -> Trace {
    assert_eq!(document.checked().errors().next(), None);
    let scenario = quick_look::of_asset(document.library(), document.project().file(path).unwrap(), 1.0);
    let file = AssetFile::new(quick_look::FILE, Asset::Scenario(scenario)).unwrap();
    assert_eq!(check_file(document.project(), document.names(), &file), [], "{path}");
    let trace = Trace::record(document.library(), file.into(), Options::default().most_work(300_000));
    assert!(trace.passed(), "{path}");
    trace
}

fn log_of(document: &Document, path: &str) -> String {
    let trace = trace(document, path);
    log::lines(&trace).iter().map(|line| format!("{}: {}\n", line.actor(&trace), line.text(&trace))).collect()
}

#[track_caller]
fn logs(project: Sandbox, path: &str, lines: &[&str]) {
    let log = log_of(&project.open(), path);
    for line in lines {
        assert!(log.contains(line), "no `{line}` in\n{log}");
    }
    assert!(!log.contains("hero: Health"), "the caster is hurt in\n{log}");
}

#[track_caller]
fn effect_logs(effect: &str, lines: &[&str]) {
    logs(arena().with(EFFECT, effect), EFFECT, lines);
}

#[test]
fn an_effect_gets_an_aim_and_a_wall() {
    effect_logs("(motion: (way: ToAim, distance: 6))", &["dummy: It teleports it to (5, 6)"]);
    for way in ["Away", "Towards", "Forward", "ToAim"] {
        let push = format!("(duration: Seconds(1), motion: (way: {way}, distance: 3, on_blocked: {HIT}))");
        effect_logs(&push, &["dummy: It is stopped by a wall", "dummy: Health 100 → 90"]);
    }
    let zone = r#"(execution: [Spawn(template: "Cloud", at: Aim, seconds: 3, effects: ["Pulse"])])"#;
    effect_logs(zone, &["Cloud 1: spawns", "dummy2: Health 50 → 40", "Cloud 1: is despawned"]);
}

#[test]
fn an_effect_loses_a_stack_and_its_source() {
    let stacks = format!("(duration: Seconds(4), stacking: (limit: 3), on_stacks_lost: {HIT})");
    effect_logs(&stacks, &["dummy: Health 100 → 90"]);
    effect_logs(
        "(duration: Seconds(4), ends_with_source: true)",
        &["hero: is despawned", "dummy: It is removed"],
    );
}

#[test]
fn the_log_tells_of_links_launches_and_refusals() {
    let link = r#"(execution: [Link(name: "Threat", to: Source, add: 5), Unlink(name: "Threat")])"#;
    effect_logs(link, &["dummy: hero is in its link Threat with 5", "dummy: hero leaves its link Threat"]);
    let launch = r#"(execution: [Launch(effect: "Hit", speed: 2, lifetime: 5, side: Enemies)])"#;
    effect_logs(launch, &["hero: launches a projectile", "dummy: Health 100 → 90"]);
    let parry = r#"(duration: Seconds(4), reactions: [(on: Receiving("Spell"), steps: [Refuse])])"#;
    effect_logs(parry, &["dummy: Hit is refused: It turns it away"]);
}

#[test]
fn an_abilitys_dummies_are_in_range_on_the_right_side_and_in_the_way() {
    let hit = r#"ApplyEffect(effect: "Hit")"#;
    logs(casting("range: 1.5,", hit), IT, &["dummy: Health 100 → 90"]);
    logs(casting(r#"target_requires: (when: "ally(self, target)"),"#, hit), IT, &["dummy: Health 100 → 90"]);
    let all = ["dummy: Health 100 → 90", "dummy2: Health 100 → 90", "dummy3: Health 100 → 90"];
    logs(
        casting("", r#"LaunchProjectile(effect: "Hit", speed: 20, count: 3, spread: 60, side: Enemies)"#),
        IT,
        &all,
    );
    for (around, side) in [("Aim", "Allies"), ("Source", "Enemies")] {
        let steps = r#"[Apply(effect: "Hit", on: Other)]"#;
        let node = format!(
            "Do(to: Owner, steps: [Nearby(around: {around}, radius: 2, side: {side}, steps: {steps})])"
        );
        logs(casting("", &node), IT, &all);
    }
}

#[test]
fn in_a_new_project_the_templates_hit_enemies_at_once() {
    let folder = Sandbox::empty();
    folder.gasworks("new .").exits(0);
    for template in [Template::SkillShot, Template::Area] {
        let mut document = folder.open();
        document
            .edit(
                Edit::CreateAbility {
                    folder: String::new(),
                    name: "It".to_owned(),
                    template,
                    setup: Setup::default(),
                },
                None,
            )
            .unwrap();
        let log = log_of(&document, IT);
        assert!(log.contains("dummy: Health 100 → 80") && !log.contains("hero: Health"), "{log}");
    }
}

#[test]
fn why_leads_to_a_do_nodes_step_and_not_to_a_cost() {
    let ability = r#"(cost: [(attribute: "Health", amount: 1)], graph: (
        nodes: {"hurt": Do(steps: [Modify(attribute: "Health", op: Add, magnitude: "-2 * level")]), "pay": Commit},
        wires: [("activated", "pay"), ("pay.committed", "hurt")]))"#;
    let document = arena().with(IT, ability).open();
    let trace = trace(&document, IT);
    let field = |actor: &str| {
        let question = Question::new(actor, NameKind::Attribute, "Health");
        let changes = Changes::new(&trace, document.checked(), &question, Micros::from_seconds(0.0));
        changes.chains[0][1].place.clone().unwrap().1.unwrap().to_string()
    };
    assert_eq!(field("hero"), "cost");
    assert_eq!(field("dummy"), "graph.nodes[0].steps[0].magnitude");
}

#[test]
fn completion_knows_rounds_and_relations() {
    let (document, mut scope) = (arena().open(), Scope::new(Place::Reaction));
    scope.nesting = scope.nesting.inside(Inside::EachActor);
    let first = |typed: &str| completion::suggestions(typed, &scope, document.names()).remove(0).text;
    let typed = ["ind", "cou", "out", "hit_", "dist", "distance(out", "spawned(source, 'C"];
    assert_eq!(typed.map(first), ["index", "count", "outer.", "hit_index", "distance(", "outer", "Cloud'"]);
}
