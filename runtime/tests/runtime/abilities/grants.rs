//! Grants by call, by effect and by item, and avatars.

use super::caster::*;

fn form(on_end: &str) -> Arena {
    let effect = format!(
        r#"(duration: Infinite, ongoing: (none: ["Red"]), abilities: [(ability: "A", input: "Input.Fire", on_end: {on_end})])"#
    );
    novice(&[("A.ability", &asset("instancing: PerExecution", HOLD)), ("Form", &effect)])
}

fn grants(arena: &Arena) -> usize {
    arena.world.grants(arena.hero).unwrap().count()
}

fn revocations(arena: &mut Arena) -> usize {
    arena.events().iter().filter(|event| matches!(event.kind, EventKind::Revoked { .. })).count()
}

#[test]
fn an_effects_grant_follows_its_policy_when_the_effect_goes_or_is_inhibited() {
    for (policy, running, usable, revoked) in
        [("Cancel", 0, 0, (1, 0)), ("Finish", 2, 0, (0, 1)), ("Keep", 2, 1, (0, 0))]
    {
        for by_inhibition in [false, true] {
            let mut arena = form(policy);
            let effect = arena.wear("Form");
            arena.press();
            arena.press();
            if by_inhibition {
                arena.gain("Red")
            } else {
                arena.take_off(effect)
            }
            assert_eq!((arena.running().len(), grants(&arena)), (running, usable), "{policy}");
            assert_eq!(arena.denial("A").is_empty(), usable == 1, "{policy}");
            let at_once = revocations(&mut arena);
            arena.confirm();
            assert_eq!((at_once, revocations(&mut arena)), revoked, "{policy}");
        }
    }
}

#[test]
fn a_grant_comes_back_with_a_resume_and_a_kept_one_does_not_pile_up() {
    for (policy, left) in [("Cancel", 0), ("Keep", 1)] {
        let mut arena = form(policy);
        arena.gain("Red");
        arena.wear("Form");
        assert_eq!(grants(&arena), 0);
        for _ in 0..3 {
            arena.lose("Red");
            assert_eq!(arena.denial("A"), "");
            arena.gain("Red");
        }
        assert_eq!(grants(&arena), left);
    }
}

#[test]
fn a_granted_ability_has_the_effects_level_unless_it_gives_its_own() {
    let effect = r#"(duration: Infinite, abilities: [(ability: "A"), (ability: "B", level: "10 * level")])"#;
    let mut arena = novice(&[("A.ability", "()"), ("B.ability", "()"), ("Form", effect)]);
    let form = arena.wear("Form");
    arena.drive().set_level(form, 3.0).unwrap();
    let levels: Vec<f64> = arena.world.grants(arena.hero).unwrap().map(|grant| grant.level()).collect();
    assert_eq!(levels, [3.0, 30.0]);
}

#[test]
fn an_ability_granted_twice_runs_at_the_higher_level_and_while_either_grant_stands() {
    let text = format!("activated -> $level; {HOLD}");
    let mut arena = novice(&[("A.ability", &asset("triggers: [Granted]", &text))]);
    let low = arena.grant("A", Grant::default());
    let high = arena.grant("A", Grant::default().with_level(2.0));
    arena.confirm();
    arena.cast("A");
    arena.drive().revoke(high).unwrap();
    assert_eq!(arena.running(), ["A"]);
    arena.confirm();
    arena.cast("A");
    arena.drive().revoke(low).unwrap();
    assert_eq!((arena.heard(), arena.is_idle()), (vec![1.0, 2.0, 1.0], true));
}

#[test]
fn granting_again_forgets_variables_but_not_the_cooldown() {
    let text = r#"pay = Commit; add = SetVariable(name: "n", value: "n + 1"); activated -> pay -> add -> $n"#;
    let mut arena = solo("cooldown: (seconds: 2)", text);
    arena.cast("A");
    arena.call(|game, hero, _| game.revoke_matching(hero, &AbilityFilter::default()));
    arena.grant("A", Grant::default());
    assert_eq!(arena.denial("A"), "on cooldown for another 2 s");
    arena.until(2.0);
    arena.cast("A");
    assert_eq!(arena.heard(), [1.0, 1.0]);
}

/// The hero holds two guns, with 1 and 5 rounds.
fn gunner() -> (Arena, [ActorId; 2]) {
    let fields = r#"cost: [(attribute: "Tally", amount: 1, of: Item)], cooldown: (seconds: 2)"#;
    let mut arena = novice(&[
        ("Shoot.ability", &asset(fields, "pay = Commit; activated -> pay -> $item.Tally")),
        ("Gun.actor", r#"(sets: ["Vitals"], lends: [(ability: "Shoot", input: "Input.Fire")])"#),
    ]);
    let guns = [1.0, 5.0].map(|rounds| {
        let gun = arena.drive().spawn("Gun").unwrap();
        arena.set_on(gun, "Tally", rounds);
        arena.call(|game, hero, _| game.equip(hero, gun));
        gun
    });
    (arena, guns)
}

#[test]
fn each_item_has_its_own_grant_cost_and_cooldown() {
    let (mut arena, [first, second]) = gunner();
    arena.call(|game, hero, _| game.equip(hero, first));
    assert_eq!(grants(&arena), 2);
    arena.cast("Shoot");
    arena.cast("Shoot");
    assert_eq!(arena.heard(), [0.0, 4.0]);
    arena.until(2.0);
    assert_eq!(arena.call(|game, hero, _| game.unequip(hero, second)), 1);
    assert_eq!(arena.denial("Shoot"), "needs 1 Tally, its item has 0");
}

#[test]
fn a_despawned_item_cannot_pay() {
    let (mut arena, guns) = gunner();
    guns.into_iter().for_each(|gun| arena.drive().despawn(gun).unwrap());
    assert_eq!(arena.denial("Shoot"), "needs 1 Tally, its item has 0");
}

#[test]
fn handing_an_item_over_moves_its_grant_and_its_cooldown() {
    let (mut arena, [_, gun]) = gunner();
    arena.press();
    arena.until(0.5);
    assert_eq!(arena.call(|game, hero, dummy| game.hand_over(gun, hero, dummy)), 1);
    let moved = arena.world.grants(arena.dummy).unwrap().next().unwrap();
    assert_eq!((grants(&arena), moved.item(), moved.cooldown()), (1, Some(gun), 1.5));
    arena.until(2.0);
    arena.call(|game, _, dummy| game.press(dummy, "Input.Fire", &Payload::default()));
    assert_eq!(arena.heard(), [0.0, 4.0, 3.0]);
}

#[test]
fn an_ability_starts_the_one_with_its_own_item_first() {
    let mut arena = novice(&[
        ("A.ability", &asset("", r#"go = ActivateAbility(ability: "Load"); activated -> go"#)),
        ("Load.ability", &asset("", r#"hit = ApplyEffect(effect: "Hit", to: Item); activated -> hit"#)),
    ]);
    let guns = [arena.spawn(), arena.spawn()];
    for (ability, gun) in [("Load", guns[0]), ("Load", guns[1]), ("A", guns[1])] {
        arena.grant(ability, Grant::default().with_item(gun));
    }
    arena.cast("A");
    assert_eq!(guns.map(|gun| arena.get_on(gun, "Health")), [1000.0, 990.0]);
}

#[test]
fn a_new_avatar_cancels_montages_and_keeps_the_rest() {
    let text = r#"pay = Commit; play = PlayMontage(montage: "Swing"); activated -> pay -> play; play.cancelled -> $1"#;
    let mut arena = caster(&[
        ("A.ability", &asset(r#"cost: [(attribute: "Mana", amount: 30)], cooldown: (seconds: 4)"#, text)),
        ("Hold.ability", &asset("", HOLD)),
        ("Reborn.ability", &asset("triggers: [AvatarSwapped]", "activated -> $2")),
    ]);
    arena.wear("Aura");
    arena.cast("A");
    arena.cast("Hold");
    arena.call(|game, hero, _| game.swap_avatar(hero, 9));
    assert_eq!((arena.heard(), arena.running()), (vec![1.0, 2.0], vec!["Hold"]));
    assert_eq!((arena.own("Mana"), arena.holds("Blue"), arena.first_grant().cooldown()), (70.0, 1, 4.0));
    assert_eq!(arena.world.avatar(arena.hero), Ok(9));
}
