//! Content that changes under a running or a saved world.

use gasworks_runtime::*;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::rename::rename;

use crate::arena::*;

const OLD: &[File<'_>] = &[
    (
        "Aura",
        r#"(duration: Seconds(10), grants: ["Red"], stacking: (),
            modifiers: [(attribute: "Stat", op: Add, magnitude: "level + snapshot(source.Strength)")])"#,
    ),
    (
        "Drip",
        r#"(duration: Infinite, period: (every: 2), modifiers: [(attribute: "Tally", op: Add, magnitude: 1)])"#,
    ),
];

/// At 3 s: two stacks of `Aura` at level 5 with a snapshot of 10, and a `Drip` that has ticked twice.
fn running() -> (Arena, EffectHandle) {
    let mut arena = Arena::new(OLD);
    let aura = arena.apply_spec(arena.spec("Aura").with_level(5.0).with_stacks(2)).unwrap();
    arena.apply("Drip");
    arena.set_on(arena.hero, "Strength", 0.0);
    arena.set("Health", 640.0);
    arena.tag("State.Wet");
    arena.until(3.0);
    (arena, aura)
}

/// The world after a swap, and after a save is loaded. Each comes with what was lost.
fn carried_over(arena: &Arena, library: &Library) -> [(Arena, Vec<String>); 2] {
    let mut swapped = arena.clone();
    let report = swapped.drive().swap_library(library).unwrap();
    let (world, restore_report) = World::restore(library, &arena.world.save(), &mut NoHost).unwrap();
    [(swapped, report), (Arena { world, ..*arena }, restore_report)]
        .map(|(arena, report)| (arena, report.lost().map(str::to_owned).collect()))
}

fn patched(files: &[File<'_>]) -> Library {
    library(&[OLD, files].concat())
}

#[test]
fn an_added_attribute_and_a_changed_effect_take_hold_and_the_rest_carries_on() {
    let (arena, aura) = running();
    let patch = patched(&[
        ("Vitals.attributes", &VITALS.replacen('[', r#"[(name: "Armor", base: 7),"#, 1)),
        ("Added.tags", r#"(tags: {"Amber": ""})"#),
        ("Added", "()"),
        (
            "Aura",
            r#"(duration: Seconds(99), grants: ["Amber"], stacking: (), modifiers: [
                (attribute: "Armor", op: Add, magnitude: "snapshot(target.Health) + level * snapshot(source.Strength)"),
            ])"#,
        ),
    ]);
    for (mut arena, lost) in carried_over(&arena, &patch) {
        assert_eq!(lost, [""; 0]);
        assert_eq!(["Stat", "Health"].map(|name| arena.get(name)), [100.0, 640.0]);
        assert_eq!(arena.get("Armor"), 7.0 + 2.0 * (640.0 + 5.0 * 10.0));
        assert_eq!(["Red", "Amber", "State.Wet"].map(|tag| arena.count(tag)), [0, 1, 1]);
        assert_eq!(arena.remaining(aura), 7.0);
        arena.until(10.0);
        assert_eq!([arena.get("Armor"), arena.get("Tally")], [7.0, 6.0]);
    }
}

#[test]
fn a_rename_with_a_redirect_loses_nothing() {
    let (arena, aura) = running();
    let renames = [
        (NameKind::Effect, "Aura", "Halo"),
        (NameKind::Attribute, "Health", "Life"),
        (NameKind::Attribute, "Strength", "Might"),
        (NameKind::Set, "Vitals", "Body"),
        (NameKind::Tag, "State", "Status"),
    ];
    let renamed = renames
        .iter()
        .fold(project(OLD), |project, (kind, old, new)| rename(&project, *kind, old, new, true).unwrap());
    for (arena, lost) in carried_over(&arena, &Library::compile(&renamed).unwrap()) {
        assert_eq!(lost, [""; 0]);
        assert_eq!([arena.get("Life"), arena.get("Stat")], [640.0, 100.0 + 2.0 * 15.0]);
        assert_eq!((arena.stacks("Halo"), arena.count("Status.Wet"), arena.remaining(aura)), (2, 1, 7.0));
    }

    // Undoing them takes the redirects away too.
    let mut world = arena.world.clone();
    for content in [renamed, project(OLD)] {
        let report =
            world.drive(&mut gasworks_runtime::NoHost).swap_library(&Library::compile(&content).unwrap());
        assert_eq!(report.unwrap().lost().count(), 0);
    }
    assert_eq!(world.dump(aura.actor()), arena.world.dump(aura.actor()));
}

#[test]
fn what_the_new_content_has_no_place_for_is_reported() {
    let (arena, aura) = running();
    for (arena, lost) in carried_over(&arena, &library(&[("Drip", "()")])) {
        assert_eq!(lost, ["the effect `Aura` is gone", "the effect `Drip` can no longer stay active"]);
        assert_eq!((arena.get("Stat"), arena.count("Red")), (100.0, 0));
        assert_eq!(arena.world.effect(aura).err(), Some(Error::NoSuchEffect));
    }
}

#[test]
fn new_bounds_conditions_and_periods_apply_at_once() {
    let (arena, _) = running();
    let patch = patched(&[
        ("Vitals.attributes", &VITALS.replace(r#""self.MaxHealth""#, "500")),
        (
            "Aura",
            r#"(duration: Infinite, period: (every: 4), modifiers: [(attribute: "Stat", op: Add, magnitude: 1)])"#,
        ),
        ("Drip", r#"(duration: Infinite, removed_when: (any: ["State"]))"#),
    ]);
    for (mut arena, _) in carried_over(&arena, &patch) {
        assert_eq!((arena.base("Health"), arena.get("Stat"), arena.effects()), (500.0, 100.0, vec!["Aura"]));
        arena.until(7.0);
        assert_eq!(arena.get("Stat"), 102.0);
    }
}

#[test]
fn a_new_tag_response_reaches_more_actors_than_one_call_has_work_for() {
    let fighter = ("Fighter.actor", r#"(tags: ["Red"])"#);
    let mut arena = Arena::new(&[fighter]);
    let last = (0..6000).map(|_| arena.spawn()).last().unwrap();
    let settings = ("gasworks", r#"(format: 1, tag_responses: [(positive: (tag: "Red", effect: "Glow"))])"#);
    arena.drive().swap_library(&library(&[fighter, settings, ("Glow", "(duration: Infinite)")])).unwrap();
    assert_eq!(arena.world.stacks(last, "Glow"), Ok(1));
}

#[test]
fn a_spec_from_before_a_swap_is_an_error_if_it_no_longer_fits() {
    let (mut arena, _) = running();
    let spec = arena.spec("Aura");
    arena.drive().swap_library(&patched(&[("Aura", "(duration: Infinite)")])).unwrap();
    assert_eq!(arena.try_spec(spec), Err(Error::OtherLibrary));
}
