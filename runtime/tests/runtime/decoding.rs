//! Bundles and saves that are damaged, cut short or too new.

use gasworks_runtime::*;

use crate::arena::*;
use crate::battle;

const VERSION: usize = 8;
const CHECKSUM: usize = 12;
const BODY: usize = 16;

fn busy_world() -> World {
    let mut arena = Arena::of(&library(battle::FILES), 7);
    let gone = arena.spawn();
    battle::fight(&mut arena, 6);
    arena.apply_between("Rage", gone, arena.hero);
    arena.drive().despawn(gone).unwrap();
    arena.world
}

fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&bytes[BODY..]);
    bytes[CHECKSUM..BODY].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// Copies with one byte of the body changed, and a checksum that fits. Most letters only spell field names.
pub fn tampered(bytes: &[u8], changes: &[fn(u8) -> u8]) -> impl Iterator<Item = Vec<u8>> {
    let places = (BODY..bytes.len()).filter(|place| !bytes[*place].is_ascii_lowercase() || place % 5 == 0);
    places.flat_map(move |place| {
        changes.iter().map(move |change| {
            let mut copy = bytes.to_vec();
            copy[place] = change(copy[place]);
            resealed(copy)
        })
    })
}

/// Those that loaded. Without many of each outcome, the tampering has missed the checks or all that follows them.
#[track_caller]
fn some_load<T>(attempts: impl Iterator<Item = Result<T, DecodeError>>) -> Vec<T> {
    let (loaded, refused): (Vec<_>, Vec<_>) = attempts.partition(Result::is_ok);
    assert!(loaded.len() >= 50 && refused.len() >= 50, "{} loaded, {} refused", loaded.len(), refused.len());
    loaded.into_iter().flatten().collect()
}

#[track_caller]
pub fn restored_after_tampering(world: &World) -> Vec<World> {
    let save = world.save();
    let copies = tampered(&save, &[|byte| byte.wrapping_add(1), |_| 0]);
    some_load(
        copies.map(|bytes| World::restore(world.library(), &bytes, &mut NoHost).map(|(world, _)| world)),
    )
}

/// Nothing may panic or hang, whatever the world holds.
fn play_on(mut world: World) {
    let mut host = NoHost;
    let mut game = world.drive(&mut host);
    let _ = game.spawn("Fighter");
    for actor in game.actors().collect::<Vec<_>>() {
        let _ = game.spec("Bleed", actor).and_then(|spec| game.apply(&spec, actor));
    }
    game.advance(seconds(4.0)).unwrap();
    for actor in game.actors().collect::<Vec<_>>() {
        game.remove_matching(actor, &EffectFilter::default()).unwrap();
        game.despawn(actor).unwrap();
    }
}

fn assert_accidents_are_errors(bytes: &[u8], decode: impl Fn(&[u8]) -> Option<DecodeError>) {
    assert_eq!(decode(bytes), None);
    for place in 0..bytes.len() {
        assert!(decode(&bytes[..place]).is_some());
        let mut flipped = bytes.to_vec();
        flipped[place] ^= 1;
        assert!(decode(&flipped).is_some());
    }
    for length in (BODY..bytes.len()).step_by(7) {
        assert!(matches!(decode(&resealed(bytes[..length].to_vec())), Some(DecodeError::Damaged(_))));
    }
    let mut newer = bytes.to_vec();
    newer[VERSION] = 2;
    assert!(matches!(decode(&newer), Some(DecodeError::Newer { found: 2, supported: 1, .. })));
}

#[test]
fn a_damaged_short_or_newer_bundle_is_an_error() {
    assert_accidents_are_errors(&library(battle::FILES).to_bundle(), |bytes| {
        Library::from_bundle(bytes).err()
    });
}

#[test]
fn a_damaged_short_or_newer_save_is_an_error() {
    let world = busy_world();
    assert_accidents_are_errors(&world.save(), |bytes| {
        World::restore(world.library(), bytes, &mut NoHost).err()
    });
}

#[test]
fn a_bundle_is_not_a_save() {
    let world = busy_world();
    assert_eq!(Library::from_bundle(&world.save()).err(), Some(DecodeError::WrongKind("bundle")));
    let restored = World::restore(world.library(), &world.library().to_bundle(), &mut NoHost);
    assert_eq!(restored.err(), Some(DecodeError::WrongKind("saved world")));
}

#[test]
fn a_tampered_bundle_is_an_error_or_plays() {
    let bundle = library(battle::FILES).to_bundle();
    for library in some_load(tampered(&bundle, &[|byte| byte ^ 1]).map(|bytes| Library::from_bundle(&bytes)))
    {
        play_on(World::new(&library, 0));
    }
}

#[test]
fn a_tampered_save_is_an_error_or_plays() {
    let world = busy_world();
    restored_after_tampering(&world).into_iter().for_each(play_on);
}

fn find(bytes: &[u8], part: &[u8]) -> usize {
    bytes.windows(part.len()).position(|window| window == part).unwrap()
}

#[test]
fn a_save_whose_effect_comes_from_an_actor_yet_to_spawn_is_an_error() {
    let mut arena = Arena::new(&[("Aura", "(duration: Infinite)")]);
    arena.apply("Aura");
    let mut bytes = arena.world.save();
    let future = arena.clone().spawn();
    let source = find(&bytes, &arena.hero.to_bits().to_be_bytes());
    bytes[source..source + 8].copy_from_slice(&future.to_bits().to_be_bytes());
    let restored = World::restore(arena.world.library(), &resealed(bytes), &mut NoHost);
    assert!(matches!(restored, Err(DecodeError::Damaged(_))));
}

#[test]
fn a_save_whose_repeating_task_is_due_after_its_next_beat_is_an_error() {
    let pulse = r#"(graph: (nodes: {"beat": RepeatEvery(seconds: 0.5, at_once: false)}, wires: [("activated", "beat")]))"#;
    let mut arena = Arena::new(&[("Pulse.ability", pulse)]);
    let hero = arena.hero;
    arena.drive().grant(hero, "Pulse", Grant::default()).unwrap();
    arena.drive().activate(hero, "Pulse", &Payload::default()).unwrap();
    let mut bytes = arena.world.save();
    assert!(World::restore(arena.world.library(), &bytes, &mut NoHost).is_ok());
    let due = find(&bytes, &500_000_u32.to_be_bytes());
    bytes[due] = 0x7f;
    let restored = World::restore(arena.world.library(), &resealed(bytes), &mut NoHost);
    assert_eq!(restored.err(), Some(DecodeError::Damaged("a task's rhythm is impossible".to_owned())));
}

#[test]
fn a_save_with_a_beat_on_a_node_that_does_not_repeat_cancels_the_ability() {
    let pulse = r#"(graph: (nodes: {"beat": RepeatEvery(seconds: 0.5), "wait": WaitDelay()}, wires: [("activated", "beat")]))"#;
    let mut arena = Arena::new(&[("Pulse.ability", pulse)]);
    let hero = arena.hero;
    arena.drive().grant(hero, "Pulse", Grant::default()).unwrap();
    arena.drive().activate(hero, "Pulse", &Payload::default()).unwrap();
    let mut bytes = arena.world.save();
    let node = find(&bytes, b"\xa4node") + 5;
    bytes[node] += 1;
    let (world, _) = World::restore(arena.world.library(), &resealed(bytes), &mut NoHost).unwrap();
    assert_eq!(world.is_active(hero, "Pulse"), Ok(false));
}

fn nested_ifs(depth: usize) -> String {
    format!("(execution: [{}RemoveSelf(){}])", "If(condition: 1, then: [".repeat(depth), "])".repeat(depth))
}

#[test]
fn a_bundle_nested_without_end_is_an_error() {
    on_a_stack_of(2048, || {
        let bytes = library(&[("Deep", &nested_ifs(2))]).to_bundle();
        let start = find(&bytes, b"\x81\xa2If");
        let level = &bytes[start..=start + find(&bytes[start + 1..], b"\x81\xa2If")];
        let deep = [&bytes[..start], &level.repeat(100_000), &bytes[start..]].concat();
        assert!(matches!(Library::from_bundle(&resealed(deep)), Err(DecodeError::Damaged(_))));
    });
}

#[test]
fn the_deepest_content_that_compiles_also_loads_from_a_bundle_and_plays() {
    let shapes: [fn(usize) -> String; 4] = [
        nested_ifs,
        |depth| format!(r#"(requires: {}(none: ["Red"]){})"#, "(all_of: [".repeat(depth), "])".repeat(depth)),
        |depth| reporting(&[&format!("{}1{}", "abs(".repeat(depth), ")".repeat(depth))]),
        |depth| reporting(&[&format!("1{}", " and level".repeat(depth))]),
    ];
    on_a_stack_of(2048, move || {
        for shape in shapes {
            let compile = |depth| Library::compile(&project(&[("Deep", &shape(depth))]));
            let deepest = (1..2000).collect::<Vec<_>>().partition_point(|depth| compile(*depth).is_ok());
            let library = Library::from_bundle(&compile(deepest).unwrap().to_bundle()).unwrap();
            assert!(deepest >= 8);
            Arena::of(&library, 0).apply("Deep");
        }
    });
}

#[test]
fn a_bundle_past_a_limit_is_refused_before_it_is_built() {
    // MessagePack, in which one byte is a whole query.
    let list =
        |count: u32, item: &[u8]| [&[0xdd][..], &count.to_be_bytes(), &item.repeat(count as usize)].concat();
    let refusal = |assets: Vec<u8>| {
        let bytes = [&library(&[]).to_bundle()[..BODY], b"\x81\xa6assets", &assets].concat();
        Library::from_bundle(&resealed(bytes)).unwrap_err().to_string()
    };
    let queries =
        [&b"\x91\x92\xa1E\x81\xa6Effect\x81\xa8requires\x81\xa6all_of"[..], &list(6_000_000, b"\x80")];
    assert_eq!(refusal(queries.concat()), "this bundle is too large: it has more than 6,000,000 values");
    assert!(refusal(list(100_001, b"\x92\xa1E\x81\xa6Effect\x80")).ends_with("more than 100,000 assets"));
    let tags = [&b"\x91\x92\xa1A\x81\xa5Actor\x81\xa4tags"[..], &list(10_001, b"\xa1T")];
    assert!(refusal(tags.concat()).ends_with("the most is 10,000"));
}
