//! Files from released formats still open. A failure here is never mended by changing a fixture.

use gasworks_runtime::scenario::{Options, Playback};
use gasworks_runtime::{ActorId, Library, Micros, NoHost, Payload, Project, Recording, World};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::store::kind_of;

use crate::sandbox::{Sandbox, files_in, repository};

const PROJECT: &str = "tests/fixtures/format-1/project";

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(repository("tests/fixtures/format-1").join(name)).unwrap()
}

fn bundled() -> Library {
    Library::from_bundle(&fixture("project.bundle")).unwrap()
}

fn compiled() -> Library {
    Library::compile(&Project::load(repository(PROJECT)).unwrap()).unwrap()
}

/// What had happened when `mid-fight.world` was saved, at 2.5 s, and what `opening.recording` holds.
fn opening(library: &Library) -> Result<World, gasworks_runtime::Error> {
    let (mut world, mut host) = (World::new(library, 7), NoHost);
    let mut game = world.drive(&mut host);
    let (hero, dummy) = (game.spawn("Hero")?, game.spawn("Dummy")?);
    let bleed = game.spec("Bleed", hero)?.with_level(2.0).with_caller(library.id("Data.Damage")?, 3.0);
    game.apply(&bleed, dummy)?;
    game.apply(&bleed, dummy)?;
    game.apply(&game.spec("Slow", hero)?, dummy)?;
    for wait in [2.0, 0.5] {
        game.apply(&game.spec("Frenzy", hero)?, hero)?;
        game.apply(&game.spec("Gamble", hero)?, hero)?;
        game.add_tag(hero, "State.Hasted")?;
        game.advance(Micros::from_seconds(wait))?;
    }
    Ok(world)
}

fn restored(library: &Library) -> World {
    let (world, carried) = World::restore(library, &fixture("mid-fight.world"), &mut NoHost).unwrap();
    assert_eq!(carried.lost().next(), None);
    world
}

fn hero_and_dummy(world: &World) -> [ActorId; 2] {
    world.actors().collect::<Vec<_>>().try_into().unwrap()
}

fn goes_on_by_the_rules(mut world: World) {
    let [hero, dummy] = hero_and_dummy(&world);
    // Two stacks, each of the caller's 3 and a tenth of the Power that the hero had before being hasted.
    let tick = 2.0 * (3.0 + (600.0 + 100.0) / 10.0 / 10.0);
    let (mana, bled_out) = (40.0 + 5.0 * 2.0, 500.0 - 5.0 * tick - 15.0 * 2.0);
    assert_eq!(world.now(), Micros::from_seconds(2.5));
    for (at, actor, attribute, expected) in [
        (2.5, dummy, "Health", 500.0 - 2.0 * tick),
        (2.5, hero, "Speed", 600.0 + 100.0 + 10.0 * 2.0),
        // Frenzy's stacks end one by one, at 3 and 5 s.
        (2.5, hero, "Mana", mana + 2.0),
        (3.0, hero, "Mana", mana + 1.0),
        (3.0, dummy, "Health", 500.0 - 3.0 * tick),
        (3.9, dummy, "Speed", 600.0 * 0.5),
        (4.0, dummy, "Speed", 600.0),
        (5.0, hero, "Mana", mana),
        // The bleed bursts as it ends, and regeneration starts its 2 s period over.
        (5.0, dummy, "Health", bled_out),
        (6.9, dummy, "Health", bled_out),
        (7.0, dummy, "Health", bled_out + 7.0),
    ] {
        let wait = Micros::from_seconds(at) - world.now();
        world.drive(&mut NoHost).advance(wait).unwrap();
        assert_eq!(world.current(actor, attribute), Ok(expected), "{attribute} at {at} s");
    }
}

#[test]
fn the_project_opens_whole_and_passes_its_scenario() {
    let project = Sandbox::copy_of(PROJECT);
    project.gasworks("check .").exits(0).says(&format!("{} files: 0 errors", project.files().len()));
    project.gasworks("test .").exits(0).says("ok    Fight (3 expectations)");
}

#[test]
fn the_bundle_holds_every_asset_of_the_project_but_its_scenario() {
    let assets = |library: Library| {
        let shipped = library.checked().project().files().filter(|file| file.kind() != AssetKind::Scenario);
        let mut assets: Vec<_> =
            shipped.map(|file| (file.file_name().to_owned(), file.asset().cloned())).collect();
        assets.sort_by(|a, b| a.0.cmp(&b.0));
        assets
    };
    assert_eq!(assets(bundled()), assets(compiled()));
}

#[test]
fn the_bundle_plays_by_the_rules() {
    goes_on_by_the_rules(opening(&bundled()).unwrap());
}

#[test]
fn the_saved_world_goes_on_by_the_rules() {
    goes_on_by_the_rules(restored(&bundled()));
    goes_on_by_the_rules(restored(&compiled()));
}

#[test]
fn the_saved_world_rolls_on_from_where_its_dice_were() {
    let next_roll = |mut world: World| {
        let [hero, _] = hero_and_dummy(&world);
        let gamble = world.spec("Gamble", hero).unwrap();
        world.drive(&mut NoHost).apply(&gamble, hero).unwrap();
        world.current(hero, "Luck").unwrap()
    };
    assert_eq!(next_roll(restored(&bundled())), next_roll(opening(&bundled()).unwrap()));
}

/// Of each pair, the composed name holds the odd number.
#[test]
fn names_that_differ_only_in_how_they_are_composed_stay_apart_in_a_bundle() {
    let library = Library::from_bundle(&fixture("twins.bundle")).unwrap();
    for library in [Library::from_bundle(&library.to_bundle()).unwrap(), library] {
        let (mut world, mut host) = (World::new(&library, 1), NoHost);
        let mut game = world.drive(&mut host);
        let dummy = game.spawn("Dummy").unwrap();
        for effect in ["Mark", "Count"] {
            game.apply(&game.spec(effect, dummy).unwrap(), dummy).unwrap();
        }
        game.activate(dummy, "Cast", &Payload::at(dummy)).unwrap();
        let twins = ["\u{d558}", "\u{1112}\u{1161}"];
        assert_eq!(twins.map(|name| game.current(dummy, name).unwrap()), [1.0, 2.0]);
        assert_eq!(twins.map(|name| game.has_tag(dummy, name).unwrap()), [false, true]);
        let sums = ["Vars", "Locals", "Nodes"].map(|name| game.current(dummy, name).unwrap());
        assert_eq!(sums, [34.0, 56.0, 78.0]);
    }
}

/// At 0 s a mage cast Fireball at a dummy, at 0.5 s began to sprint, and at 0.6 s `mid-cast.world` was saved.
#[test]
fn the_world_saved_in_mid_cast_goes_on_by_the_rules() {
    let (library, mut host) = (Library::from_bundle(&fixture("abilities.bundle")).unwrap(), NoHost);
    let (mut world, carried) = World::restore(&library, &fixture("mid-cast.world"), &mut host).unwrap();
    assert_eq!(carried.lost().next(), None);
    let [mage, dummy] = hero_and_dummy(&world);
    let mut game = world.drive(&mut host);
    assert_eq!(game.montages(mage).unwrap().next().unwrap().section(), "FollowThrough");
    assert_eq!(game.looping_cues(mage).unwrap().count(), 2);

    let ball = game.projectiles(mage).next().unwrap().handle();
    assert_eq!(game.projectile_hit(ball, dummy, None), Ok(true));
    assert_eq!(game.current(dummy, "Health"), Ok(1000.0 - 6.0 * 10.0));
    // The throw ends at 0.8 s, and the sprint pays at 0.5, 0.75 and 1 s.
    game.advance(Micros::from_seconds(0.4)).unwrap();
    assert_eq!([game.is_active(mage, "Fireball"), game.is_active(mage, "Sprint")], [Ok(false), Ok(true)]);
    assert_eq!(game.current(mage, "Stamina"), Ok(100.0 - 3.0 * 5.0));
    game.release(mage, "Input.Sprint").unwrap();
    assert_eq!(game.effects(mage).unwrap().count(), 0);
    let fireball = game.grants(mage).unwrap().next().unwrap();
    assert_eq!(
        fireball.check(&Payload::at(dummy)).unwrap_err().describe(&library),
        "on cooldown for another 2 s"
    );
}

/// At 0 s a dummy with a shield of 100 took two weapon hits of 20, and one spark of 40. The hero
/// cast Zap and Jab, for 50 each, at itself. At 0.8 s it asked for Jab again, and `mid-reaction.world` was saved.
#[test]
fn the_world_saved_in_mid_reaction_goes_on_by_the_rules() {
    let (library, mut host) = (Library::from_bundle(&fixture("reactions.bundle")).unwrap(), NoHost);
    let (mut world, carried) = World::restore(&library, &fixture("mid-reaction.world"), &mut host).unwrap();
    assert_eq!(carried.lost().next(), None);
    let [hero, dummy] = hero_and_dummy(&world);
    let mut game = world.drive(&mut host);
    assert_eq!(
        game.effects(dummy).unwrap().next().unwrap().vars().collect::<Vec<_>>(),
        [("left", 100.0 - 80.0)]
    );
    let zap = game.grants(hero).unwrap().next().unwrap();
    assert_eq!(zap.global_cooldown().map(|(left, _)| left), Some(Micros::from_seconds(1.5 - 0.8)));

    // The spark still rests, and the buffered jab starts as the first one ends, at 1 s.
    game.apply(&game.spec("WeaponDamage", hero).unwrap().with_level(30.0), dummy).unwrap();
    game.advance(Micros::from_seconds(0.2)).unwrap();
    assert_eq!(game.current(dummy, "Health"), Ok(1000.0 - (30.0 - 20.0)));
    assert_eq!(game.current(hero, "Health"), Ok(1000.0 - 3.0 * 50.0));
}

#[test]
fn a_recording_replays_in_step_to_a_world_that_goes_on_by_the_rules() {
    let recording = Recording::read(&fixture("opening.recording")).unwrap();
    let mut playback = Playback::of_recording(&recording.parts()[0], Options::default());
    playback.play(&mut NoHost).unwrap();
    assert!(!playback.is_out_of_step());
    goes_on_by_the_rules(playback.world().clone());
}

#[test]
fn a_recording_that_reused_a_despawned_actors_place_names_the_same_actors() {
    let recording = Recording::read(&fixture("despawned.recording")).unwrap();
    let mut playback = Playback::of_recording(&recording.parts()[0], Options::default());
    playback.play(&mut NoHost).unwrap();
    assert!(!playback.is_out_of_step());
    let world = playback.world();
    assert_eq!(world.current(world.actors().max().unwrap(), "Health"), Ok(42.0));
}

#[test]
fn a_saved_world_with_despawned_actors_opens_and_then_frees_them() {
    let (mut world, _) = World::restore(&bundled(), &fixture("despawned.world"), &mut NoHost).unwrap();
    assert_eq!(world.current(world.actors().max().unwrap(), "Health"), Ok(42.0));
    let before = world.save().len();
    world.drive(&mut NoHost).advance(Micros::from_seconds(10.0)).unwrap();
    // Two of its four actors had despawned.
    assert!(world.save().len() < before * 2 / 3);
    assert_eq!(world.actors().count(), 2);
}

const LATER: &str = "kits-world-clocks";

fn later_fixtures(ending: &str) -> Vec<(String, Vec<u8>)> {
    let all = files_in(&repository("tests/fixtures/format-1").join(LATER));
    let found: Vec<_> = all.into_iter().filter(|(name, _)| name.ends_with(ending)).collect();
    assert!(!found.is_empty());
    found
}

/// Every actor now, and after 1 and 10 s, each time with a turn.
fn later(mut world: World) -> String {
    let mut lines = String::new();
    for wait in [0.0, 1.0, 9.0] {
        world.drive(&mut NoHost).advance(Micros::from_seconds(wait)).unwrap();
        if wait > 0.0 {
            for actor in world.actors().collect::<Vec<_>>() {
                // One's turn may have despawned another.
                _ = world.drive(&mut NoHost).advance_clock(actor, "Turn", 1.0);
            }
        }
        for actor in world.actors() {
            let value = |id| format!("{}={}", world.library().name(id), world.current(actor, id).unwrap());
            let values: Vec<_> = world.attributes(actor).unwrap().map(value).collect();
            let (now, effects) = (world.now().seconds(), world.effects(actor).unwrap().count());
            lines +=
                &format!("{now} s, actor {}, {effects} effects: {}\n", actor.to_bits(), values.join(" "));
        }
    }
    lines
}

#[test]
fn every_later_field_and_node_is_read_from_its_file_and_kept() {
    let words = |text: &str| {
        let code = text.lines().map(|line| line.split("//").next().unwrap());
        let words = code.flat_map(|line| line.split(|c: char| !c.is_alphabetic() && c != '_'));
        words.map(str::to_owned).collect::<std::collections::BTreeSet<_>>()
    };
    for (path, bytes) in later_fixtures(".ron") {
        let (name, text) = (path.rsplit('/').next().unwrap(), String::from_utf8(bytes).unwrap());
        let file = AssetFile::parse(name, kind_of(name).unwrap(), text.clone());
        assert!(!file.is_broken(), "{path}");
        let written = AssetFile::new(name, file.asset().unwrap().clone()).unwrap();
        assert_eq!(words(&text).difference(&words(written.text())).collect::<Vec<_>>(), [""; 0], "{path}");
    }
}

#[test]
fn every_later_bundle_loads_whole() {
    for (name, bundle) in later_fixtures(".bundle") {
        assert!(Library::from_bundle(&bundle).unwrap().to_bundle() == bundle, "{name}");
    }
}

#[test]
fn every_later_kind_of_state_is_restored_whole_and_goes_on_as_the_saved_world_did() {
    for (name, save) in later_fixtures(".world") {
        let bundle = fixture(&format!("{LATER}/{}.bundle", name.split('-').next().unwrap()));
        let (world, carried) =
            World::restore(&Library::from_bundle(&bundle).unwrap(), &save, &mut NoHost).unwrap();
        assert_eq!(carried.lost().next(), None, "{name}");
        assert!(world.save() == save, "{name}");
        let went_on = fixture(&format!("{LATER}/{}", name.replace(".world", ".txt")));
        assert_eq!(later(world), String::from_utf8(went_on).unwrap(), "{name}");
    }
}

fn replays_in_step(recording: &str, went_on: &str) {
    let recording = Recording::read(&fixture(&format!("{LATER}/{recording}"))).unwrap();
    let mut playback = Playback::of_recording(&recording.parts()[0], Options::default());
    playback.play(&mut NoHost).unwrap();
    assert!(!playback.is_out_of_step());
    assert_eq!(later(playback.world().clone()).into_bytes(), fixture(&format!("{LATER}/{went_on}")));
}

#[test]
fn a_recording_with_places_and_the_later_calls_replays_in_step() {
    replays_in_step("rest.recording", "rest-Game-0.5.txt");
}

#[test]
fn a_recording_of_a_remote_players_input_replays_in_step() {
    replays_in_step("remote.recording", "remote-Volley-1.txt");
}
