use bevy_ecs::prelude::*;
use gasworks_bevy::runtime::{AttributeId, NameOf, Payload};
use gasworks_bevy::{Actor, Error, GasworksPlugin, Named};

use crate::game::{Game, SAMPLE};

#[test]
fn an_entity_and_its_actor_find_each_other() {
    let mut game = Game::new();
    let (hero, troll) = (game.spawn("Hero"), game.spawn("Troll"));
    for entity in [hero, troll] {
        assert_eq!(game.call(|gasworks| gasworks.entity(gasworks.actor(entity).unwrap())), Some(entity));
    }
    assert_eq!((game.health(hero), game.health(troll)), (500.0, 2000.0));
}

#[test]
fn actors_wait_for_the_library_and_spawn_in_the_order_that_they_came() {
    let mut game = Game::unloaded(GasworksPlugin::default());
    let mut dummies: Vec<_> = (0..20).map(|_| game.spawn("Dummy")).collect();
    game.wait(0.1);
    assert_eq!(game.call(|gasworks| gasworks.actor(dummies[0])), Err(Error::NotLoaded));
    game.world().despawn(dummies.remove(3));

    game.call(|gasworks| gasworks.swap_library(&SAMPLE)).unwrap();
    assert!(game.call(|gasworks| dummies.iter().map(|dummy| gasworks.actor(*dummy).unwrap()).is_sorted()));
    assert_eq!(game.actor_count(), 19);
}

#[test]
fn an_actor_that_cannot_spawn_says_why_on_every_call() {
    let mut game = Game::new();
    let typo = game.spawn("Trol");
    let error = game.call(|gasworks| gasworks.current(typo, "Health")).unwrap_err().to_string();
    assert!(error.contains("cannot spawn") && error.contains("Troll"), "{error}");

    for (attribute, value) in [("Helth", 1.0), ("Health", f64::NAN), ("Mana", 1.0)] {
        let entity = game.world().spawn(Actor::new("Dummy").with_value(attribute, value)).id();
        assert!(matches!(game.call(|gasworks| gasworks.actor(entity)), Err(Error::NotSpawned(..))));
    }
    assert_eq!(game.actor_count(), 0);
}

#[test]
fn an_actor_goes_with_its_entity_and_calls_on_it_are_errors() {
    let mut game = Game::new();
    let (mage, dummy) = (game.spawn("Mage"), game.spawn("Dummy"));
    let actor = game.call(|gasworks| gasworks.actor(mage)).unwrap();
    game.world().despawn(mage);
    assert_eq!(game.actor_count(), 1);

    game.spawn("Mage");
    game.call(|gasworks| {
        let gone = Some(Error::NoActor(mage));
        assert_eq!(gasworks.entity(actor), None);
        assert_eq!(gasworks.current(mage, "Health").err(), gone);
        assert_eq!(gasworks.apply("Bleed", mage, dummy).err(), gone);
        assert_eq!(gasworks.apply("Bleed", dummy, mage).err(), gone);
        assert_eq!(gasworks.activate(mage, "Fireball", &Payload::default()).err(), gone);
    });
}

#[test]
fn the_actor_follows_the_component_as_it_is_replaced_cloned_and_removed() {
    let mut game = Game::new();
    let entity = game.spawn("Hero");
    game.world().entity_mut(entity).insert(Actor::new("Troll"));
    game.wait(0.1);
    assert_eq!((game.health(entity), game.actor_count()), (2000.0, 1));

    let twin = game.world().entity_mut(entity).clone_and_spawn();
    assert_eq!(game.actor_count(), 2);
    game.world().entity_mut(entity).remove::<Actor>();
    assert_eq!((game.health(twin), game.actor_count()), (2000.0, 1));
}

fn despawn_in_the_runtime(game: &mut Game, entity: Entity) {
    let actor = game.call(|gasworks| gasworks.actor(entity)).unwrap();
    game.call(|gasworks| gasworks.drive().unwrap().despawn(actor)).unwrap();
}

#[test]
fn an_actor_that_the_runtime_despawns_takes_only_its_component() {
    let mut game = Game::new();
    let (lost, renewed) = (game.spawn("Dummy"), game.spawn("Dummy"));
    despawn_in_the_runtime(&mut game, lost);
    despawn_in_the_runtime(&mut game, renewed);
    assert_eq!(game.call(|gasworks| gasworks.actor(lost)), Err(Error::NoActor(lost)));
    game.world().entity_mut(renewed).insert(Actor::new("Hero"));
    game.wait(0.1);
    assert!(!game.world().entity(lost).contains::<Actor>());
    assert_eq!(game.health(renewed), 500.0);
}

#[test]
fn a_restored_actor_goes_on_in_the_one_entity_that_claims_it() {
    let mut game = Game::new();
    let (hero, dummy) = (game.spawn("Hero"), game.spawn("Dummy"));
    game.call(|gasworks| gasworks.apply("Bleed", hero, dummy)).unwrap();
    game.wait(2.0);
    let (save, actor) =
        game.call(|gasworks| (gasworks.world().unwrap().save(), gasworks.actor(dummy).unwrap()));
    game.wait(3.0);

    assert!(matches!(game.call(|gasworks| gasworks.restore(&save[..20])), Err(Error::Decode(_))));
    assert_eq!(game.health(dummy), 1000.0 - 5.0 * 10.0);

    game.call(|gasworks| gasworks.restore(&save)).unwrap();
    game.world().entity_mut(dummy).insert(Actor::existing(actor));
    let rival = game.world().spawn(Actor::existing(actor)).id();
    let taken = Error::NotSpawned(rival, Box::new(Error::AlreadyTied(actor, dummy)));
    assert_eq!(game.call(|gasworks| gasworks.actor(rival)), Err(taken));
    game.world().despawn(rival);
    game.wait(1.0);
    assert_eq!(game.health(dummy), 1000.0 - 3.0 * 10.0);
    assert!(!game.world().entity(hero).contains::<Actor>());
}

#[test]
fn an_exported_constant_names_what_its_text_does() {
    const STRENGTH: NameOf<AttributeId> = NameOf::new("Strength");
    static REMEMBERED: Named<AttributeId> = Named::of(STRENGTH);
    let mut game = Game::new();
    let troll = game.spawn("Troll");
    let read =
        game.call(|gasworks| [gasworks.current(troll, STRENGTH), gasworks.current(troll, &REMEMBERED)]);
    assert_eq!(read, [Ok(40.0), Ok(40.0)]);
}
