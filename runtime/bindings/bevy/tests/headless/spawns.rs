//! The entities of what content spawns and launches.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use gasworks_bevy::runtime::EventKind;
use gasworks_bevy::{Actor, ActorMessage, DespawnWithActor, Duty, GasworksPlugin, Projectile, Space};

use crate::game::{Game, assert_near, content};
use crate::places::{FLAT, SOLID, in_space};

/// The arrow lands at 10 m after 0.5 s, and its pool takes 6 times 20 from the dummy.
fn shoot(space: Space) -> (Game, Entity) {
    let mut game = in_space(space);
    let at = |x, y| space.translation([x, y, 0.0]);
    let (mage, dummy) = (game.spawn_at("Mage", Vec3::ZERO), game.spawn_at("Dummy", at(2.0, 10.0)));
    game.cast(mage, "AcidArrow", space.aim(at(0.0, 10.0)));
    (game, dummy)
}

#[derive(Resource)]
struct Seen(String, Transform);

#[test]
fn a_projectile_and_then_its_zone_have_entities_for_as_long_as_they_last() {
    let (mut game, _) = shoot(FLAT);
    game.app.add_observer(
        |added: On<Add, Actor>, actors: Query<(&Actor, &Transform)>, mut commands: Commands| {
            let (actor, transform) = actors.get(added.entity).unwrap();
            commands.insert_resource(Seen(actor.template().unwrap().to_owned(), *transform));
        },
    );
    game.wait(0.2);
    let arrow = game.all_with::<Projectile>()[0];
    assert_near(game.transform(arrow).translation, Vec3::Y * 40.0);
    assert_near(game.transform(arrow).rotation * Vec3::X, Vec3::Y);

    game.wait(0.4);
    let pool = game.all_with::<DespawnWithActor>()[0];
    let Seen(template, transform) = game.world().resource();
    assert_eq!(template, "AcidPool");
    assert_near(transform.translation, Vec3::Y * 100.0);
    assert_near(transform.rotation * Vec3::X, Vec3::Y);

    game.wait(3.0);
    assert!(game.world().get_entity(arrow).is_err() && game.world().get_entity(pool).is_err());
    let own = game.heard::<ActorMessage>().into_iter().filter(|message| message.entity == Some(pool));
    let kinds: Vec<_> = own.map(|message| message.event.kind).collect();
    assert!(matches!(kinds[..], [EventKind::Spawned, .., EventKind::Despawned]), "{kinds:?}");
}

#[test]
fn a_zone_follows_its_entity_which_the_game_may_keep() {
    let (mut game, dummy) = shoot(SOLID);
    game.wait(1.2);
    let pool = game.all_with::<DespawnWithActor>()[0];
    game.transform(pool).translation.x = -10.0;
    game.world().entity_mut(pool).remove::<DespawnWithActor>();
    game.wait(3.0);
    assert_eq!(game.health(dummy), 980.0);
    assert!(!game.world().entity(pool).contains::<Actor>());
}

#[test]
fn an_entity_of_the_games_takes_the_place_of_the_plugins() {
    let (mut game, dummy) = shoot(SOLID);
    game.wait(0.6);
    let made = game.all_with::<DespawnWithActor>()[0];
    let (actor, transform) = (game.actor(made), *game.transform(made));
    let own = game.world().spawn((Actor::existing(actor), transform)).id();
    game.wait(0.1);
    assert!(game.world().get_entity(made).is_err());
    assert_eq!(game.call(|gasworks| gasworks.entity(actor)), Some(own));
    game.wait(3.0);
    assert_eq!(game.health(dummy), 880.0);
}

#[test]
fn a_zone_works_without_an_entity() {
    let (mut game, dummy) = shoot(SOLID.without(Duty::Spawns));
    game.wait(1.0);
    assert_eq!((game.actor_count(), game.all_with::<Actor>().len()), (3, 2));
    game.wait(3.0);
    assert_eq!(game.health(dummy), 880.0);
}

#[test]
fn a_projectile_that_is_left_to_the_game_is_not_flown() {
    let (mut game, _) = shoot(SOLID.without(Duty::Projectiles));
    game.wait(0.6);
    assert_eq!((game.actor_count(), game.all_with::<Projectile>().len()), (2, 0));
}

#[test]
fn despawning_a_projectile_ends_it_where_it_is() {
    let (mut game, _) = shoot(SOLID);
    game.wait(0.2);
    let arrow = game.all_with::<Projectile>()[0];
    game.world().despawn(arrow);
    game.wait(0.1);
    let pool = game.all_with::<DespawnWithActor>()[0];
    assert_near(game.transform(pool).translation, Vec3::Y * 4.0);
}

#[test]
fn a_saved_projectile_flies_on_from_its_saved_transform() {
    let (mut game, dummy) = shoot(SOLID);
    game.wait(0.2);
    let arrow = game.all_with::<Projectile>()[0];
    let saved_arrow = (*game.world().get::<Projectile>(arrow).unwrap(), *game.transform(arrow));
    let saved_actors: Vec<_> =
        game.all_with::<Actor>().into_iter().map(|own| (own, game.actor(own))).collect();
    let save = game.call(|gasworks| gasworks.world().unwrap().save());
    game.wait(1.0);
    let old_pool = game.all_with::<DespawnWithActor>()[0];

    game.call(|gasworks| gasworks.restore(&save)).unwrap();
    for (entity, actor) in saved_actors {
        game.world().entity_mut(entity).insert(Actor::existing(actor));
    }
    game.world().spawn(saved_arrow);
    game.wait(0.3);
    let pools = game.all_with::<DespawnWithActor>();
    assert!(pools.len() == 1 && pools[0] != old_pool);
    assert_near(game.transform(pools[0]).translation, Vec3::Y * 10.0);
    game.wait(4.0);
    assert_eq!(game.health(dummy), 880.0);
}

#[test]
fn a_spawn_that_is_gone_within_a_step_leaves_no_entity_but_has_a_last_place() {
    let spark = ("Spark.effect.ron", r#"(execution: [Spawn(template: "Dummy", seconds: 0.001)])"#);
    let mut game = Game::playing(&content(&[spark]), GasworksPlugin::default().with_space(SOLID));
    let dummy = game.spawn_at("Dummy", Vec3::ONE);
    game.call(|gasworks| gasworks.apply("Spark", dummy, dummy)).unwrap();
    game.wait(0.1);
    let last = game.heard::<ActorMessage>().pop().unwrap();
    assert_eq!(last.event.kind, EventKind::Despawned);
    assert!(game.world().get_entity(last.entity.unwrap()).is_err());
    assert_eq!(game.call(|gasworks| gasworks.translation(last.event.actor)), Some(Vec3::ONE));
}
