//! An item has its holder's role and its holder's player, and is hidden with its holder.

use gasworks_runtime::*;

use super::table::*;
use crate::arena::library;

#[test]
fn an_item_and_its_own_items_have_their_holders_role_for_as_long_as_they_are_held() {
    let glint = chain("net: LocalOnly, triggers: [Granted],", &["WaitDelay(seconds: 100)"]);
    let gun = r#"(sets: ["Vitals"], abilities: [(ability: "Glint")], lends: [(ability: "Shoot")])"#;
    let library = library(&[("Glint.ability", &glint), ("Shoot.ability", "()"), ("Gun.actor", gun)]);
    let mut table = Table::of(&library, 0);
    let [hero, gun, scope] = ["Fighter", "Gun", "Gun"].map(|kind| table.drive().spawn(kind).unwrap());
    table.join(Line::default());
    table.give(hero, Some(0));
    table.drive().equip(gun, scope).unwrap();
    table.drive().equip(hero, gun).unwrap();
    for item in [gun, scope] {
        assert_eq!(table.world.role(item), Ok(NetRole::Server));
        assert_eq!(table.world.is_active(item, "Glint"), Ok(false));
        assert_eq!(table.play(0.5).view(0).is_active(item, "Glint"), Ok(true));
    }
    table.drive().unequip(hero, gun).unwrap();
    for item in [gun, scope] {
        assert_eq!(table.play(0.5).world.role(item), Ok(NetRole::Standalone));
        assert!(!table.seats[0].client.owns(item));
    }
}

#[test]
fn an_item_is_hidden_from_a_client_that_has_none_of_its_holders() {
    let gun = r#"(sets: ["Vitals"], lends: [(ability: "Shoot")])"#;
    let mut table = Table::of(&library(&[("Shoot.ability", "()"), ("Gun.actor", gun)]), 0);
    let [sniper, spotter, gun, scope] =
        ["Fighter", "Fighter", "Gun", "Gun"].map(|kind| table.drive().spawn(kind).unwrap());
    table.join(Line::default());
    let seen = |table: &mut Table| {
        table.play(0.5);
        [gun, scope].map(|item| table.view(0).contains(item))
    };
    // These two hold each other.
    table.drive().equip(gun, scope).unwrap();
    table.drive().equip(scope, gun).unwrap();
    assert_eq!(seen(&mut table), [true; 2]);
    table.drive().equip(sniper, gun).unwrap();
    assert_eq!(seen(&mut table), [true; 2]);
    table.server.set_visible(sniper, false);
    assert_eq!(seen(&mut table), [false; 2]);
    table.drive().equip(spotter, gun).unwrap();
    assert_eq!(seen(&mut table), [true; 2]);
    table.drive().unequip(spotter, gun).unwrap();
    assert_eq!(seen(&mut table), [false; 2]);
    table.server.set_relevant(id(0), sniper, true);
    assert_eq!(seen(&mut table), [true; 2]);
    table.server.set_relevant(id(0), sniper, false);
    assert_eq!(seen(&mut table), [false; 2]);
    table.drive().despawn(sniper).unwrap();
    assert_eq!(seen(&mut table), [true; 2]);

    table.server.set_visible(spotter, false);
    table.drive().equip(spotter, gun).unwrap();
    table.drive().unequip(scope, gun).unwrap();
    table.server.set_relevant(id(0), scope, true);
    assert_eq!(seen(&mut table), [false, true]);
}
