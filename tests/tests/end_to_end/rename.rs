//! `gasworks rename`

use gasworks_runtime::{NoHost, World};

use crate::sandbox::Sandbox;

fn redirects(project: &Sandbox) -> Vec<String> {
    let document = project.open();
    assert_eq!(document.project().check(), []);
    document
        .project()
        .settings()
        .unwrap()
        .redirects
        .iter()
        .map(|it| format!("{} > {}", it.from, it.to))
        .collect()
}

fn after(project: Sandbox, renames: &[&str]) -> Sandbox {
    renames.iter().for_each(|names| drop(project.gasworks(&format!("rename . {names}")).exits(0)));
    project
}

#[test]
fn every_kind_of_name_is_renamed_with_its_uses() {
    let project = Sandbox::copy_of("tests/fixtures/format-1/project");
    for (kind, old, gone) in [
        ("tag", "Data", "Data."),
        ("attribute", "Power", "Power"),
        ("effect", "Burst", "Burst"),
        ("curve", "Growth", "Growth"),
        ("actor", "Hero", "Hero"),
        ("scenario", "Fight", "Fight"),
        ("attributes", "Vitals", "Vitals"),
        ("tags", "Core", "Core"),
        ("channel", "Speed.Slows", "Slows"),
        ("context", "critical", "critical"),
        ("function", "Cover", "Cover"),
    ] {
        project.gasworks(&format!("rename . {kind} {old} New{kind} --no-redirect")).exits(0).says("Renamed");
        for path in project.files().keys() {
            assert!(!path.contains(gone) && !project.read(path).contains(gone), "{path} still has {gone}");
        }
        project.gasworks("test .").exits(0).says("1 passed");
    }
}

#[test]
fn only_the_files_that_use_the_name_are_rewritten() {
    let project = Sandbox::poisoning();
    let before = project.files();
    project.gasworks("rename . attribute power Might").exits(0).says("in 3 files");
    let changed: Vec<String> = project
        .files()
        .into_iter()
        .filter(|(path, bytes)| before[path] != *bytes)
        .map(|(path, _)| path)
        .collect();
    assert_eq!(changed, ["Vitals.attributes.ron", "gasworks.ron", "venom/Poison.effect.ron"]);
    assert!(project.read("venom/Poison.effect.ron").contains("// Weak, but cheap."));
}

#[test]
fn a_redirect_keeps_the_old_name_working() {
    let project = Sandbox::poisoning();
    let scenario = project.read("venom/Bite.scenario.ron");
    project.gasworks("rename . effect Poison Venom").exits(0);
    project.write("venom/Bite.scenario.ron", scenario);
    project.gasworks("test .").exits(0);
}

#[test]
fn a_saved_world_loses_nothing_to_a_rename() {
    let (project, mut host) = (Sandbox::poisoning(), NoHost);
    let mut world = World::new(project.open().library(), 1);
    let mut game = world.drive(&mut host);
    let dummy = game.spawn("Dummy").unwrap();
    game.apply(&game.spec("Poison", dummy).unwrap(), dummy).unwrap();
    game.add_tag(dummy, "State.Poisoned").unwrap();
    game.advance(gasworks_runtime::Micros::from_seconds(1.0)).unwrap();
    let project = after(
        project,
        &["effect Poison Venom", "attribute Health Life", "tag State Status", "actor Dummy Doll"],
    );
    let (world, carried) = World::restore(project.open().library(), &world.save(), &mut host).unwrap();
    assert_eq!(carried.lost().next(), None);
    assert_eq!((world.current(dummy, "Life"), world.tag_count(dummy, "Status.Poisoned")), (Ok(96.0), Ok(2)));
}

#[test]
fn only_redirects_that_a_game_can_need_are_left() {
    for (renames, left) in [
        (&["scenario Bite Nip", "tags Core Main", "effect Poison POISON"][..], &[][..]),
        (&["effect Poison Venom --no-redirect"], &[]),
        (&["scenario Bite Nip --redirect"], &["Bite > Nip"]),
        (&["effect Poison Venom", "effect Venom Poison"], &["Venom > Poison"]),
        (&["tag State Status", "tag Status State --no-redirect"], &[]),
        (&["attribute Health Life", "attribute Power Health"], &["Vitals.Power > Health"]),
        (&["tag State.Poisoned State.Poisoned.Badly"], &[]),
    ] {
        let found = redirects(&after(Sandbox::poisoning(), renames));
        assert_eq!(
            found.iter().map(|it| it.replace("> Vitals.", "> ")).collect::<Vec<_>>(),
            left,
            "{renames:?}"
        );
    }
}

#[test]
fn a_redirect_stays_for_the_tags_below_a_name_that_is_used_again() {
    let project = Sandbox::poisoning().with("More.tags.ron", r#"(tags: {"State.Wet": ""})"#);
    let project = after(project, &["tag State Status", "tag Status.Wet State.Wet --no-redirect"]);
    assert_eq!(redirects(&project), ["State > Status"]);
}

#[test]
fn an_unknown_taken_or_impossible_name_is_exit_2() {
    let project = Sandbox::poisoning();
    for (names, why) in [
        ("effect Poisn Venom", "did you mean `Poison`?"),
        ("attribute Power health", "is taken"),
        ("effect Poison ../Venom", "cannot hold `/`"),
        ("tag State.Poisoned State..Sick", "a dot needs a word"),
        ("channel Gear Kit", "Attribute.Channel"),
    ] {
        project.gasworks_changing_nothing(&format!("rename . {names}")).exits(2).complains(why);
    }
}

#[test]
fn a_broken_file_that_may_use_the_name_stops_the_rename() {
    let project = Sandbox::poisoning().with("Bad.effect.ron", r#"(on_applied: [Apply(effect: "Poison")"#);
    project.gasworks_changing_nothing("rename . effect Poison Venom").exits(1).complains("Bad.effect.ron:1:");
}

#[test]
fn an_empty_file_names_nothing_so_it_does_not_block_a_rename() {
    let sandbox = Sandbox::poisoning().with("Blank.effect.ron", "");
    sandbox.gasworks("rename . attribute Power Might").exits(0);
    assert!(sandbox.read("venom/Poison.effect.ron").contains("-source.Might"));
}
