//! Clocks in quick looks, the log and what the command line prints.

use gasworks::analysis::trace::Trace;
use gasworks::analysis::{log, quick_look};
use gasworks::document::Edit;
use gasworks_runtime::scenario::Options;
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, AssetKind, NameKind};
use gasworks_schemas::check::check_file;

use crate::sandbox::Sandbox;

fn clocks() -> Sandbox {
    Sandbox::copy_of("tests/conformance/clocks")
}

#[test]
fn quick_looks_take_turns_and_the_log_tells_each_time_in_its_own_unit() {
    let document = clocks().open();
    let mut logs = std::collections::HashMap::new();
    for file in document
        .project()
        .files()
        .filter(|file| matches!(file.kind(), AssetKind::Effect | AssetKind::Ability))
    {
        let scenario = quick_look::of_asset(document.library(), file, 1.0);
        assert!(scenario.duration <= 40.0, "{} plays for {} s", file.name(), scenario.duration);
        let look = AssetFile::new(quick_look::FILE, Asset::Scenario(scenario)).unwrap();
        assert_eq!(check_file(document.project(), document.names(), &look), [], "{}", file.name());
        let trace = Trace::record(document.library(), look.into(), Options::default());
        let line = |line: &log::Line| {
            format!("{} {}: {}\n", line.at.seconds(), line.actor(&trace), line.text(&trace))
        };
        let text: String = log::lines(&trace).iter().map(line).collect();
        assert!(!text.contains("e1") && !text.contains('{'), "{text}");
        logs.insert(file.name(), text);
    }
    for (name, line) in [
        ("Poison", "0 dummy: Poison lands from hero, for 2 turns\n"),
        ("Poison", "2 dummy: Poison expires"),
        ("Guard", "1 hero: ends its turn 1"),
        ("Guard", "1 dummy: Guard expires"),
        ("Banner", "for 3 turns (Round)"),
        ("Banner", "3 dummy: its clock Round advances by 1, to 3"),
        ("Smash", "Smash is on cooldown for 3 turns"),
        ("Smash", "3 hero: Smash is off cooldown"),
        ("Freeze", "0 dummy: its clock Body stands still"),
        ("Freeze", " s (Body)"),
        ("Freeze", "0.2 dummy: its clock Body runs at rate 1"),
        ("Frenzy", " s (Hasted)"),
        ("Ember", "for 4 s (Body)"),
    ] {
        assert!(logs[name].contains(line), "no `{line}` in\n{}", logs[name]);
    }
    assert!(!logs["Freeze"].contains("Jolt"), "what freezes by itself shows nothing of a freeze");
}

#[test]
fn the_log_tells_when_a_montage_is_held() {
    let steps = r#"(duration: 1, actors: {"a": (template: "Unit", abilities: [(ability: "Slash")])},
        steps: [(at: 0, do: Activate(actor: "a", ability: "Slash")), (at: 0.5, do: Apply(effect: "Freeze", target: "a"))])"#;
    let ran = clocks().with("Held.scenario.ron", steps).gasworks("run . Held").exits(0);
    ran.says("montage Swing holds still").says("montage Swing goes on at rate 1");
}

#[test]
fn a_clock_is_renamed_unless_it_is_built_in() {
    let project = clocks();
    project.gasworks_changing_nothing("rename . clock Turn Go").exits(2).complains("`Turn` keeps its name");
    project.gasworks("rename . clock Round Bout").exits(0);
    assert!(project.read("Banner.effect.ron").contains(r#"clock: "Bout""#));
    project.gasworks("test .").exits(0);
}

#[test]
fn what_is_handed_out_names_turns_and_clocks() {
    let project = clocks();
    project.gasworks("describe . Smash --actor Unit").exits(0).says("3 turns");
    project.gasworks("export . --rust names.rs --balance sheet.csv --needs needs.md").exits(0);
    assert!(project.read("names.rs").contains(r#"ROUND: NameOf<ClockId> = NameOf::new("Round")"#));
    assert!(project.read("sheet.csv").contains("cooldown (turns),3"));
    let needs = project.read("needs.md");
    assert!(
        needs.contains("| Round |  | Banner (effect): duration |") && !needs.contains("| Turn |"),
        "{needs}"
    );
}

#[test]
fn a_diff_and_a_sweep_reach_turns() {
    let (old, new) = (clocks(), clocks());
    new.replace("Poison.effect.ron", "Turns(2)", "Turns(1)");
    new.replace("Poison.effect.ron", "every: 1", "every: 2");
    let ran = new.gasworks(&format!("diff {} .", old.folder().display()));
    ran.says("duration 2 turns → 1 turn").says("period every 1 → 2");
    let sweep =
        "sweep . TurnDurations --measure 1 --vary Poison.duration=1..2:1 --vary Smash.cooldown.turns=1..2:1";
    old.gasworks(sweep).exits(0).says("Smash.cooldown.turns");
}

#[test]
fn a_new_attribute_that_a_rate_reads_starts_at_1() {
    let project = clocks();
    project.replace("gasworks.ron", "self.Spring", "self.pace");
    let mut document = project.open();
    for name in ["Pace", "Pac"] {
        let home = "Tempo.attributes.ron".to_owned();
        document
            .edit(Edit::Declare { kind: NameKind::Attribute, name: name.to_owned(), home }, None)
            .unwrap();
    }
    let Some(Asset::Attributes(set)) = document.project().asset("Tempo.attributes.ron") else { panic!() };
    let bases: Vec<_> = set.attributes[3..].iter().map(|it| (it.name.as_str(), it.base)).collect();
    assert_eq!(bases, [("Pace", 1.0), ("Pac", 0.0)]);
}

#[test]
fn the_look_of_an_effect_that_stops_its_own_clock_shows_that_it_never_ends() {
    let project = clocks();
    project.replace("Freeze.effect.ron", r#"clock: "World", "#, "");
    let look = quick_look::of_effect(project.open().library(), "Freeze", 1.0);
    assert!(
        look.duration >= 1.0 && look.steps.iter().all(|step| step.action.keyword() != "Remove"),
        "{look:?}"
    );
    assert!(look.description.contains("Freeze never ends here: its clock Body stands still."));
}
