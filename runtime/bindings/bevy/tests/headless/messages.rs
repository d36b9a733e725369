use bevy_time::{Time, Virtual};
use gasworks_bevy::runtime::{EventKind, Interest, Micros, Payload};
use gasworks_bevy::{ActorMessage, GasworksPlugin};

use crate::game::Game;
use crate::scenarios::on_a_field;

#[test]
fn each_tick_is_one_message_with_its_target_and_its_source() {
    let mut game = Game::new();
    let (hero, dummy) = (game.spawn("Hero"), game.spawn("Dummy"));
    game.call(|gasworks| gasworks.apply("Bleed", hero, dummy)).unwrap();
    game.wait(2.5);
    let ticks = game.heard::<ActorMessage>().into_iter().filter_map(|message| match message.event.kind {
        EventKind::Executed { amount, .. } => Some((message.event.at, message.entity, message.other, amount)),
        _ => None,
    });
    let tick_at = |seconds| (Micros::from_seconds(seconds), Some(dummy), Some(hero), -(5.0 + 0.1 * 50.0));
    assert_eq!(ticks.collect::<Vec<_>>(), [tick_at(1.0), tick_at(2.0)]);
}

#[test]
fn the_last_messages_of_a_despawned_entity_still_name_it() {
    let mut game = on_a_field();
    let mage = game.spawn("Mage");
    game.call(|gasworks| gasworks.activate(mage, "Fireball", &Payload::default())).unwrap();
    game.wait(0.5);
    game.world().despawn(mage);
    // The ball flies on for 2 s.
    game.wait(2.0);
    let heard = game.heard::<ActorMessage>();
    assert!(heard.iter().all(|message| message.entity == Some(mage)));
    assert!(heard.iter().any(|message| message.event.kind == EventKind::Despawned));
    assert!(matches!(heard.last().unwrap().event.kind, EventKind::ProjectileEnded { .. }));
}

#[test]
fn an_actor_with_no_entity_has_messages_with_none() {
    let mut game = Game::new();
    game.call(|gasworks| gasworks.drive().unwrap().spawn_empty()).unwrap();
    let heard: Vec<_> =
        game.heard::<ActorMessage>().into_iter().map(|own| (own.entity, own.event.kind)).collect();
    assert_eq!(heard, [(None, EventKind::Spawned)]);
}

#[test]
fn only_the_chosen_events_and_those_of_actors_are_sent_even_while_time_is_paused() {
    let mut game = Game::with(GasworksPlugin::default().with_interest(Interest::TAGS));
    game.world().resource_mut::<Time<Virtual>>().pause();
    let dummy = game.spawn("Dummy");
    game.call(|gasworks| gasworks.apply("Bleed", dummy, dummy)).unwrap();
    let kinds: Vec<_> = game.heard::<ActorMessage>().into_iter().map(|message| message.event.kind).collect();
    assert!(matches!(kinds[..], [EventKind::Spawned, EventKind::TagChanged { count: 1, .. }]), "{kinds:?}");
}
