//! A server app and a client app, with the page's systems and a line that is slow and drops packets.

use std::collections::VecDeque;

use bevy_app::Update;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use gasworks_bevy::runtime::net::{AimCheck, ClientId, Input, Notice, Rejection, Server, Status};
use gasworks_bevy::runtime::{EventKind, Library, Targets};
use gasworks_bevy::{
    Actor, ActorMessage, Error, GasworksPlugin, Owned, OwnedBy, Projectile, Role, ServerNotice,
};

use crate::game::{Game, SAMPLE, assert_near};
use crate::mirrors::{self, Mirrored};
use crate::page::samples::{self, Transport};
use crate::places::SOLID;
use crate::reload::library;

const PLAYER: u64 = 7;
/// In frames of 20 ms.
const LATENCY: usize = 5;

type Packets = Vec<(u64, Vec<u8>)>;

struct Match {
    server: Game,
    client: Game,
    /// What each frame sent up and down.
    line: VecDeque<[Packets; 2]>,
    frames: u32,
}

fn serving() -> Role {
    Role::Server(Server::new(AimCheck::Places { farthest: 50.0 }))
}

impl Match {
    fn of(library: &Library) -> Self {
        let plugin = |role| GasworksPlugin::default().with_space(SOLID).with_role(role);
        let mut server = Game::playing(library, plugin(serving()));
        let client = plugin(Role::Client { session: 1 }).with_mirror(["Mana"], |[mana]| Mirrored(mana));
        let mut client = Game::playing(library, client);
        server.listen::<ServerNotice>();
        server.app.init_resource::<Transport>().add_systems(Update, samples::server_packets);
        client.app.init_resource::<Transport>().add_systems(Update, samples::client_packets);
        Self { server, client, line: VecDeque::from(vec![Default::default(); LATENCY]), frames: 0 }
    }

    /// Gives the hero's entity on the server, and on the client.
    fn with_a_hero() -> (Self, Entity, Entity) {
        let mut both = Self::of(&SAMPLE);
        both.server.app.add_systems(Update, samples::welcome);
        both.wait(2.0);
        let (real, own) = (both.server.all_with::<Actor>()[0], both.client.all_with::<Owned>()[0]);
        both.client.world().entity_mut(own).insert(Transform::default());
        both.wait(0.02);
        (both, real, own)
    }

    fn wait(&mut self, seconds: f64) {
        for _ in 0..(seconds * 50.0).round() as u32 {
            self.frames += 1;
            let [up, down] = self.line.pop_front().unwrap();
            let is_lost = self.frames.is_multiple_of(11);
            self.line.push_back([(&mut self.client, down), (&mut self.server, up)].map(|(game, packets)| {
                let arrived = packets.into_iter().filter(|_| !is_lost).map(|(_, bytes)| (PLAYER, bytes));
                game.world().resource_mut::<Transport>().arrived.extend(arrived);
                game.app.update();
                std::mem::take(&mut game.world().resource_mut::<Transport>().sent)
            }));
        }
    }

    fn shown(&mut self, real: Entity) -> Option<Entity> {
        let actor = self.server.actor(real);
        self.client.call(|gasworks| gasworks.entity(actor))
    }

    fn throw_fireball(&mut self, own: Entity, aim: impl Into<Targets>) {
        let input = Input::press(SAMPLE.id("Input.Skill1").unwrap()).at(aim);
        self.client.call(|gasworks| gasworks.input(own, input)).unwrap();
    }

    fn status(&mut self) -> Status {
        self.client.call(|gasworks| gasworks.client().unwrap().status())
    }

    fn client_heard(&mut self, wanted: impl Fn(&EventKind) -> bool) -> Vec<Option<Entity>> {
        let heard = self.client.heard::<ActorMessage>().into_iter();
        heard.filter(|message| wanted(&message.event.kind)).map(|message| message.entity).collect()
    }
}

#[test]
fn a_client_predicts_its_cast_and_the_server_decides_the_hit() {
    let (mut both, _, own) = Match::with_a_hero();
    let dummy = both.server.spawn_at("Dummy", Vec3::X * 8.0);
    both.wait(0.5);
    let shown = both.shown(dummy).unwrap();
    assert_eq!(both.client.world().get::<Actor>(shown).unwrap().template(), Some("Dummy"));
    assert_eq!(both.client.all_with::<Owned>(), [own]);
    both.client.world().entity_mut(shown).insert(Transform::from_xyz(8.0, 0.0, 0.0));
    both.wait(0.02);

    let target = both.client.actor(shown);
    both.throw_fireball(own, target);
    assert_eq!(both.client.call(|gasworks| gasworks.current(own, "Mana")), Ok(80.0));
    both.wait(0.8);
    assert_eq!([&mut both.client, &mut both.server].map(|game| game.all_with::<Projectile>().len()), [1, 1]);
    both.wait(5.0);
    assert_eq!((both.server.health(dummy), both.client.health(shown)), (925.0, 925.0));
    assert_eq!(both.client.all_with::<Projectile>(), []);
    assert_eq!(both.client_heard(|kind| matches!(kind, EventKind::Confirmed { .. })), [Some(own)]);
    assert_eq!(both.server.heard::<ServerNotice>(), [ServerNotice(Notice::Joined(ClientId::new(PLAYER)))]);
}

#[test]
fn a_dash_moves_the_clients_entity_at_once_and_ends_where_the_servers_does() {
    let (mut both, real, own) = Match::with_a_hero();
    let dashed: Result = both.client.world().run_system_once(samples::dash).unwrap();
    dashed.unwrap();
    both.wait(0.08);
    assert!(both.client.transform(own).translation.z < -1.0);
    assert_eq!(both.server.transform(real).translation, Vec3::ZERO);
    both.wait(1.0);
    assert_near(both.server.transform(real).translation, Vec3::Z * -4.0);
    assert_near(both.client.transform(own).translation, Vec3::Z * -4.0);
}

#[test]
fn a_mirror_changes_once_for_a_prediction_and_once_more_only_if_it_is_taken_back() {
    for (is_stunned, wanted) in [(false, vec![100.0, 80.0]), (true, vec![100.0, 80.0, 100.0])] {
        let (mut both, real, own) = Match::with_a_hero();
        mirrors::watch(&mut both.client);
        both.wait(0.1);
        if is_stunned {
            both.server.call(|gasworks| gasworks.apply("Stun", real, real)).unwrap();
        }
        both.throw_fireball(own, Targets::default());
        both.wait(1.0);
        assert_eq!(mirrors::changes(&mut both.client), wanted);
        let rejections = both.client_heard(|kind| matches!(kind, EventKind::Rejected { .. }));
        assert_eq!(rejections.len(), usize::from(is_stunned));
    }
}

#[test]
fn an_entity_comes_and_goes_with_its_actors_relevance_and_ownership() {
    let (mut both, real, own) = Match::with_a_hero();
    let troll = both.server.spawn("Troll");
    let actor = both.server.actor(troll);
    let mut show = |is_visible| {
        both.server.call(|gasworks| gasworks.server_mut().unwrap().set_visible(actor, is_visible));
        both.wait(0.5);
        (both.shown(troll), both.client.all_with::<Actor>().len())
    };
    assert!(matches!([show(true), show(false), show(true)], [(Some(_), 2), (None, 1), (Some(_), 2)]));

    both.server.world().entity_mut(real).remove::<OwnedBy>();
    both.server.world().entity_mut(troll).insert(OwnedBy(ClientId::new(PLAYER)));
    both.wait(0.5);
    assert_eq!(both.client.all_with::<Owned>(), [both.shown(troll).unwrap()]);
    let refused = both.client.call(|gasworks| gasworks.input(own, Input::confirm()));
    assert_eq!(refused, Err(Error::Rejected(Rejection::NotOwner)));
}

#[test]
fn an_owner_holds_for_an_actor_that_comes_later_or_is_replaced() {
    let mut both = Match::of(&SAMPLE);
    let hero = both.server.world().spawn(OwnedBy(ClientId::new(PLAYER))).id();
    for template in ["Mage", "Troll"] {
        both.server.world().entity_mut(hero).insert(Actor::new(template));
        both.wait(1.0);
        assert_eq!(both.client.all_with::<Owned>(), [both.shown(hero).unwrap()]);
    }
}

#[test]
fn after_a_restore_a_player_owns_only_the_actor_that_its_entity_has_now() {
    let (mut both, real, own) = Match::with_a_hero();
    let troll = both.server.spawn("Troll");
    let actors = [real, troll].map(|entity| both.server.actor(entity));
    both.server.call(|gasworks| gasworks.restore(&gasworks.world()?.save())).unwrap();
    both.server.world().entity_mut(real).insert(Actor::existing(actors[1]));
    both.wait(7.0);
    assert_eq!(both.client.all_with::<Owned>(), [both.shown(real).unwrap()]);
    // The mage is back with the same id, but nothing is left of its old entity or its place.
    assert!(both.client.world().get_entity(own).is_err());
    assert_eq!((both.client.all_with::<Actor>().len(), both.client.all_with::<Transform>().len()), (2, 0));
}

#[test]
fn a_zone_reaches_the_client_with_its_place() {
    let (mut both, real, _) = Match::with_a_hero();
    both.server.cast(real, "WarpTime", SOLID.aim(Vec3::X * 4.0));
    both.wait(0.5);
    let zone = both.client.all_with::<Actor>().into_iter().find(|entity| both.shown(real) != Some(*entity));
    assert_eq!(both.client.transform(zone.unwrap()).translation, Vec3::X * 4.0);
    both.wait(4.0);
    assert!(both.client.world().get_entity(zone.unwrap()).is_err());
}

#[test]
fn a_clients_own_entity_can_claim_an_actor_before_or_after_it_arrives() {
    let mut both = Match::of(&SAMPLE);
    let reals = ["Dummy", "Troll"].map(|template| both.server.spawn(template));
    let actors = reals.map(|real| both.server.actor(real));
    let early = both.client.world().spawn(Actor::existing(actors[0])).id();
    both.wait(1.0);
    let late = both.client.world().spawn(Actor::existing(actors[1])).id();
    both.wait(0.1);
    assert_eq!(reals.map(|real| both.shown(real)), [Some(early), Some(late)]);
    assert_eq!(both.client.all_with::<Actor>().len(), 2);
}

#[test]
fn the_match_goes_on_whichever_side_reloads_first() {
    for server_first in [true, false] {
        let mut both = Match::of(&library(&[("Rot", 10)], &[]));
        let dummy = both.server.spawn("Dummy");
        both.wait(1.0);
        let patched = library(&[("Rot", 100)], &[]);
        for is_server in [server_first, !server_first] {
            let game = if is_server { &mut both.server } else { &mut both.client };
            game.call(|gasworks| gasworks.swap_library(&patched)).unwrap();
            both.wait(2.0);
        }
        both.server.call(|gasworks| gasworks.apply("Rot", dummy, dummy)).unwrap();
        both.wait(1.5);
        let shown = both.shown(dummy).unwrap();
        assert_eq!((both.client.all_with::<Actor>(), both.client.health(shown)), (vec![shown], 900.0));
    }
}

#[test]
fn a_client_with_other_content_ends_up_refused() {
    let mut both = Match::of(&library(&[], &[]));
    both.client.call(|gasworks| gasworks.swap_library(&library(&[("Rot", 1)], &[]))).unwrap();
    both.wait(12.0);
    assert!(matches!(both.status(), Status::Refused(_)));
}

#[test]
fn a_client_cannot_change_the_world_until_it_leaves_the_match() {
    let (mut both, _, own) = Match::with_a_hero();
    let game = &mut both.client;
    assert_eq!(game.call(|gasworks| gasworks.apply("Bleed", own, own)), Err(Error::OnClient));
    assert_eq!(game.call(|gasworks| gasworks.start_recording(Vec::new())), Err(Error::OnClient));
    let dummy = game.spawn("Dummy");
    let not_spawned = Error::NotSpawned(dummy, Box::new(Error::OnClient));
    assert_eq!(game.call(|gasworks| gasworks.actor(dummy)), Err(not_spawned));

    game.call(|gasworks| gasworks.start_as(Role::Alone));
    game.wait(0.1);
    assert_eq!((game.all_with::<Actor>(), game.health(dummy)), (vec![dummy], 1000.0));
    assert_eq!(game.call(|gasworks| gasworks.input(dummy, Input::confirm())), Err(Error::NotAClient));

    game.call(|gasworks| gasworks.start_as(Role::Client { session: 10_000 }));
    both.wait(1.0);
    assert_eq!((both.status(), both.client.all_with::<Owned>().len()), (Status::Connected, 1));
}
