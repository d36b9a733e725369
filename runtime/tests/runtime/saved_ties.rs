//! Spawns, links, motions, loans and projectiles across a patch or a rollback.

use crate::arena::*;
use crate::flatland::Flatland;

const LOAN: File<'_> = ("Loan", "(duration: Infinite, stacking: (limit: 9))");
const AURA: File<'_> = (
    "Aura",
    r#"(duration: Seconds(2), on_applied: [Apply(effect: "Loan", on: Source, stacks: 2, until_ended: true)])"#,
);

fn arena(files: &[File<'_>]) -> Arena<Flatland> {
    Arena::new(files).hosted_by(Flatland::default())
}

/// Gives what was lost.
fn patch(arena: &mut Arena<Flatland>, files: &[File<'_>]) -> Vec<String> {
    arena.drive().swap_library(&library(files)).unwrap().lost().map(str::to_owned).collect()
}

#[test]
fn stacks_go_back_when_the_effect_that_lent_them_is_patched_away() {
    let mut arena = arena(&[LOAN, AURA]);
    let (hero, own) = (arena.hero, arena.spec("Loan"));
    arena.drive().apply(&own, hero).unwrap();
    arena.apply("Aura");
    assert_eq!(arena.world.stacks(hero, "Loan"), Ok(3));
    assert_eq!(patch(&mut arena, &[LOAN]), ["the effect `Aura` is gone"]);
    assert_eq!(arena.world.stacks(hero, "Loan"), Ok(1));
}

#[test]
fn a_rollback_takes_back_only_what_an_effect_that_is_no_longer_there_had_lent() {
    let mut arena = arena(&[LOAN, AURA]);
    let (hero, dummy) = (arena.hero, arena.dummy);
    let without = arena.world.checkpoint(dummy).unwrap();
    arena.apply("Aura");
    let with = arena.world.checkpoint(dummy).unwrap();
    arena.until(1.0);
    let mut undone = arena.clone();
    undone.drive().replay(&without, |_| ()).unwrap();
    assert_eq!(undone.world.stacks(hero, "Loan"), Ok(0));

    arena.drive().replay(&with, |_| ()).unwrap();
    assert_eq!(arena.world.stacks(hero, "Loan"), Ok(2));
    arena.until(2.0);
    assert_eq!(arena.world.stacks(hero, "Loan"), Ok(0));
}

#[test]
fn an_effect_that_now_ends_with_a_source_that_is_gone_goes() {
    let mut arena = arena(&[("Bond", "(duration: Infinite)")]);
    let hero = arena.hero;
    arena.apply("Bond");
    arena.drive().despawn(hero).unwrap();
    patch(&mut arena, &[("Bond", "(duration: Infinite, ends_with_source: true)")]);
    assert_eq!(arena.world.stacks(arena.dummy, "Bond"), Ok(0));
}

#[test]
fn the_host_is_told_of_a_motion_that_a_patch_takes_away() {
    let push = |distance| format!("(duration: Seconds(2), motion: (way: Forward, distance: {distance}))");
    let (slow, fast) = (push(2), push(6));
    for (patched, speed) in
        [(vec![("Slow", &*slow)], Some(1.0)), (vec![("Slow", "(duration: Seconds(2))")], None)]
    {
        let mut arena = arena(&[("Slow", &slow), ("Fast", &fast)]);
        arena.apply_all(&["Slow", "Fast"]);
        assert_eq!(arena.host.motion(arena.dummy).map(|own| own.speed), Some(3.0));
        patch(&mut arena, &patched);
        assert_eq!(arena.host.motion(arena.dummy).map(|own| own.speed), speed);
    }
}

#[test]
fn an_attribute_that_has_become_whole_is_rounded() {
    let mut arena = arena(&[]);
    arena.set("Tally", 2.75);
    patch(&mut arena, &[("Vitals.attributes", &VITALS.replace(r#""Tally")"#, r#""Tally", whole: true)"#))]);
    assert_eq!([arena.base("Tally"), arena.get("Tally")], [2.0; 2]);
}

#[test]
fn a_spawn_goes_with_its_template_and_a_link_with_its_tag() {
    let call = r#"(execution: [Spawn(template: "Pet"), Link(name: "Bond", to: Source)])"#;
    let mut arena = arena(&[("Call", call), ("Pet.actor", "()"), ("More.tags", r#"(tags: {"Bond": ""})"#)]);
    arena.apply("Call");
    let pet = arena.world.spawns(arena.hero).next().unwrap();
    let lost = patch(&mut arena, &[]);
    assert!(
        lost.len() == 2 && lost[0].contains("`Pet` is gone") && lost[1].contains("`Bond` is gone"),
        "{lost:?}"
    );
    assert!(!arena.world.contains(pet));
}

#[test]
fn a_steps_projectile_finds_its_filter_again_or_is_reported_as_lost() {
    let shot = |filter: &str| {
        format!(
            r#"(execution: [Let(name: "least", value: 5), Launch(effect: "Loan", lifetime: 9, {filter})])"#
        )
    };
    let before = shot(r#"filter: (when: "other.Tally >= least")"#);
    let mut arena = arena(&[LOAN, ("Shot", &before)]);
    arena.apply("Shot");
    let (hero, dummy) = (arena.hero, arena.dummy);
    assert_eq!(
        patch(&mut arena.clone(), &[LOAN, ("Shot", &shot(""))]),
        ["a projectile of `Loan` has changed, so it is gone"]
    );

    assert_eq!(patch(&mut arena, &[LOAN, ("Shot", &before), ("Added", "()")]), [""; 0]);
    let flying = arena.world.projectiles(hero).next().unwrap().handle();
    for (tally, hits) in [(4.0, false), (5.0, true)] {
        arena.set("Tally", tally);
        assert_eq!(arena.drive().projectile_hit(flying, dummy, None), Ok(hits));
    }
}

#[test]
fn a_despawned_item_has_the_same_holder_after_a_load() {
    let gun = ("Gun.actor", r#"(lends: [(ability: "Fire")])"#);
    let mut arena = arena(&[gun, ("Fire.ability", "()")]);
    let hero = arena.hero;
    let gun = arena.drive().spawn("Gun").unwrap();
    arena.drive().equip(hero, gun).unwrap();
    arena.drive().despawn(gun).unwrap();
    assert_eq!(arena.world.holder(gun), Some(hero));
    patch(&mut arena, &[("Gun.actor", "()"), ("Fire.ability", "()")]);
    assert_eq!(arena.world.holder(gun), Some(hero));
}
