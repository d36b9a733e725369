//! What the plugin does not wrap is reached through the runtime's own types.

use bevy_math::Vec3;
use gasworks_bevy::runtime::{Denial, DryRunDice, EventKind, Interest, Payload};
use gasworks_bevy::{ActorMessage, GasworksPlugin};

use crate::game::Game;
use crate::places::{SOLID, in_space};

#[test]
fn a_number_is_explained_and_a_message_has_its_account() {
    let mut game = Game::with(GasworksPlugin::default().with_interest(Interest::ALL));
    let (mage, dummy) = (game.spawn("Mage"), game.spawn("Dummy"));
    game.call(|gasworks| {
        gasworks.world_mut().unwrap().keep_accounts(true);
        gasworks.press(mage, "Input.Sprint", &Payload::default()).unwrap();
        gasworks.apply("Bleed", mage, dummy).unwrap();
        let world = gasworks.world().unwrap();
        let why = world.explain(gasworks.actor(mage).unwrap(), "Speed").unwrap();
        assert!(why.current == 900.0 && why.describe(world.library()).contains("Sprinting"));
    });
    game.wait(1.0);
    let heard = game.heard::<ActorMessage>();
    assert!(heard.iter().any(|message| matches!(message.event.kind, EventKind::NodeRan { .. })));
    let mut accounts =
        heard.iter().filter(|own| own.entity == Some(dummy)).flat_map(|own| &own.event.account);
    assert!(accounts.any(|account| !account.workings.is_empty()));
}

#[test]
fn a_range_check_and_a_dry_run_know_the_places_and_move_nobody() {
    let mut game = in_space(SOLID);
    let [mage, near, far] =
        [("Mage", 0.0), ("Dummy", 2.0), ("Dummy", 9.0)].map(|(own, x)| game.spawn_at(own, Vec3::X * x));
    let [caster, victim, other] = [mage, near, far].map(|entity| game.actor(entity));
    game.call(|gasworks| {
        let (world, host) = gasworks.world_and_host().unwrap();
        let shove = world.drive(host).grant(caster, "Shove", Default::default()).unwrap();
        let grant = world.grants(caster).unwrap().find(|grant| grant.handle() == shove).unwrap();
        assert!(matches!(grant.check_with(&Payload::at(other), host), Err(Denial::Range { .. })));
        let push = world.dry_run(host, DryRunDice::Real, |game| {
            game.activate(caster, "Shove", &Payload::at(victim)).unwrap();
            game.motion(victim)
        });
        assert_eq!(push.unwrap().direction, [1.0, 0.0, 0.0]);
    });
    game.wait(0.5);
    assert_eq!(game.transform(near).translation, Vec3::X * 2.0);
}

#[test]
fn a_turn_is_a_call_and_a_message() {
    let mut game = Game::new();
    let (rogue, dummy) = (game.spawn("Hero"), game.spawn("Dummy"));
    let target = game.actor(dummy);
    game.cast(rogue, "Envenom", target);
    game.call(|gasworks| gasworks.drive().unwrap().advance_clock(target, "Turn", 1.0)).unwrap();
    assert_eq!(game.health(dummy), 960.0);
    let turn = game
        .heard::<ActorMessage>()
        .into_iter()
        .find(|own| matches!(own.event.kind, EventKind::Advanced { .. }));
    assert_eq!(turn.unwrap().entity, Some(dummy));
}

#[test]
fn an_item_shoots_from_where_its_holder_is_and_has_a_tooltip() {
    let mut game = in_space(SOLID);
    let (gunner, rifle) = (game.spawn_at("Gunner", Vec3::Z), game.spawn_at("Rifle", [3.0, 0.0, 1.0]));
    let dummies = [5.0, 8.0].map(|x| game.spawn_at("Dummy", [x, 0.0, 1.0]));
    let [holder, item, target] = [gunner, rifle, dummies[0]].map(|entity| game.actor(entity));
    game.call(|gasworks| gasworks.drive().unwrap().equip(holder, item)).unwrap();
    game.cast(gunner, "Shoot", target);
    game.wait(0.5);
    assert_eq!(dummies.map(|dummy| game.health(dummy)), [910.0, 910.0]);
    let texts: Vec<_> = game
        .call(|gasworks| gasworks.grants(gunner).unwrap().map(|grant| grant.tooltip().to_string()).collect());
    assert!(texts.iter().any(|text| text.starts_with("Dashes 4 m.")), "{texts:?}");
}
