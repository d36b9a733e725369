//! A world that is saved in mid-cast, and loaded with the same content, patched content or damage.

use gasworks_runtime::*;

use crate::arena::*;
use crate::decoding::restored_after_tampering;

const CAST: &str = r#"(
    cooldown: (seconds: 5, tags: ["Blue"]), grants: ["Red"],
    graph: (
        variables: [(name: "casts")],
        nodes: {
            "commit": Commit, "count": SetVariable(name: "casts", value: "casts + 1"),
            "stance": ApplyEffect(effect: "Stance", to: Owner, until_ended: true), "glow": AddCue(cue: "Cue.Glow"),
            "spec": MakeSpec(effect: "Hit", level: "casts"), "bolt": LaunchProjectile(lifetime: 3),
            "swing": PlayMontage(montage: "Swing"), "beat": RepeatEvery(seconds: 0.75, times: 2),
            "hit": ApplySpec(to: Target),
        },
        wires: [
            ("activated", "commit"), ("commit.committed", "count"), ("count", "stance"), ("stance", "glow"),
            ("glow", "spec"), ("spec", "bolt"), ("bolt", "swing"), ("bolt", "beat"), ("swing.completed", "hit"),
            ("spec.spec", "bolt.spec"), ("spec.spec", "hit.spec"),
        ],
    ),
)"#;

const SWING: &str = r#"(length: 2, windows: [(start: 0.5, end: 1.5, grants: ["Green"])])"#;

const REST: &[File<'_>] = &[
    (
        "Hit",
        r#"(modifiers: [(attribute: "Damage", op: Add, magnitude: "level * snapshot(source.Strength)")])"#,
    ),
    ("Stance", r#"(duration: Infinite, grants: ["Buff.Might"])"#),
    ("Glow.cue", r#"(tag: "Cue.Glow", kind: Looping)"#),
];

fn content(cast: &str, swing: &str, more: &[File<'_>]) -> Library {
    library(&[REST, &[("Cast.ability", cast), ("Swing.montage", swing)], more].concat())
}

/// At 1 s of the first cast, whose spec holds a Strength of 10 that the hero no longer has.
fn in_mid_cast() -> Arena {
    let mut arena = Arena::of(&content(CAST, SWING, &[]), 0);
    let (hero, dummy) = (arena.hero, arena.dummy);
    arena.drive().grant(hero, "Cast", Grant::default()).unwrap();
    arena.drive().activate(hero, "Cast", &Payload::at(dummy)).unwrap();
    arena.set_on(hero, "Strength", 50.0);
    arena.until(1.0);
    arena
}

fn loaded_with(library: &Library) -> (Arena, Vec<String>) {
    let arena = in_mid_cast();
    let (world, report) = World::restore(library, &arena.world.save(), &mut NoHost).unwrap();
    (Arena { world, ..arena }, report.lost().map(str::to_owned).collect())
}

/// From the cast, its window, its effect and its cooldown; and how many cues loop.
fn held(arena: &Arena) -> ([u32; 4], usize) {
    let tags =
        ["Red", "Green", "Buff.Might", "Blue"].map(|tag| arena.world.tag_count(arena.hero, tag).unwrap());
    (tags, arena.world.looping_cues(arena.hero).unwrap().count())
}

#[test]
fn a_cast_goes_on_through_a_patch_that_leaves_its_graph_alone() {
    let moved = CAST.replace("wires:", r#"layout: {"hit": (9, 9)}, wires:"#);
    let first_by_name = [("Alpha.ability", "()"), ("Aardvark", "()"), ("A.tags", r#"(tags: {"Abc": ""})"#)];
    let (mut arena, lost) = loaded_with(&content(&moved, SWING, &first_by_name));
    assert_eq!((held(&arena), lost.len()), (([1, 1, 1, 1], 1), 0));
    arena.until(2.0);
    assert_eq!((held(&arena), arena.get("Health")), (([0, 0, 0, 1], 0), 1000.0 - 10.0));
    let (bolt, dummy) = (arena.world.projectiles(arena.hero).next().unwrap().handle(), arena.dummy);
    assert_eq!(arena.drive().projectile_hit(bolt, dummy, None), Ok(true));
    assert_eq!(arena.get("Health"), 1000.0 - 2.0 * 10.0);
}

#[test]
fn a_cast_whose_graph_or_montage_changed_is_cancelled_and_keeps_its_cooldown_and_variables() {
    for (cast, swing, what) in [
        (CAST.replace("0.75", "0.5"), SWING.to_owned(), "the ability `Cast` has changed"),
        (CAST.to_owned(), SWING.replace("1.5", "1.6"), "the montage `Swing` has changed"),
    ] {
        let (mut arena, lost) = loaded_with(&content(&cast, &swing, &[]));
        assert!(lost.iter().any(|line| line.starts_with(what)), "{lost:?}");
        assert_eq!(held(&arena), ([0, 0, 0, 1], 0));
        arena.until(5.0);
        let (hero, dummy) = (arena.hero, arena.dummy);
        arena.drive().activate(hero, "Cast", &Payload::at(dummy)).unwrap();
        arena.until(7.0);
        // Only the second cast lands, at level 2 and with the new Strength.
        assert_eq!(arena.get("Health"), 1000.0 - 2.0 * 50.0);
    }
}

#[test]
fn an_ability_that_is_gone_leaves_nothing_behind() {
    let (arena, lost) = loaded_with(&library(&[REST, &[("Swing.montage", SWING)]].concat()));
    assert_eq!(lost, ["the ability `Cast` is gone"]);
    assert_eq!(held(&arena), ([0; 4], 0));
    assert_eq!(arena.world.montages(arena.hero).unwrap().count(), 0);
}

#[test]
fn a_tampered_save_in_mid_cast_is_an_error_or_plays() {
    let arena = in_mid_cast();
    for mut world in restored_after_tampering(&arena.world) {
        let mut host = NoHost;
        let mut game = world.drive(&mut host);
        game.advance(seconds(6.0)).unwrap();
        for actor in game.actors().collect::<Vec<_>>() {
            let _ = game.activate(actor, "Cast", &Payload::at(actor));
            game.despawn(actor).unwrap();
        }
    }
}
