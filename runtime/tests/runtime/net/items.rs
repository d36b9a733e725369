//! An item has its holder's role and its holder's player.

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
