//! Being a server or a client. The game brings the transport.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use gasworks_runtime::net::{Client, ClientId, Server, Status};
use gasworks_runtime::{ActorId, Host, Interest, Library, Micros, World};

use crate::actor_world::Shared;
use crate::stage::Hosts;
use crate::{Actor, ActorWorld, GasworksView};

/// For so long after it gets its content, a refused client tries again: the server may be about to reload too.
const PATIENCE: Micros = Micros::new(10_000_000);
const RETRY_EVERY: Micros = Micros::new(500_000);
/// Longer than a client waits for a silent server.
const SILENCE: Micros = Micros::new(60_000_000);

/// What an app is in a match.
#[derive(Clone, Debug, Default)]
#[expect(clippy::large_enum_variant, reason = "an app makes one for each match")]
pub enum Role {
    /// It has no network.
    #[default]
    Alone,
    /// It has the world, and replicates it through this server.
    Server(Server),
    /// It gets an entity for each actor that the server shows it, and predicts its own.
    Client {
        /// Higher each time that the same player joins: the time in milliseconds will do.
        session: u64,
    },
}

impl Role {
    pub(crate) fn into_parts(self) -> (Option<Server>, Option<Seat>) {
        match self {
            Self::Alone => (None, None),
            Self::Server(server) => (Some(server), None),
            Self::Client { session } => (None, Some(Seat { session, ..Seat::default() })),
        }
    }
}

/// On a server: gives this entity's actor to a client, connected or not. It holds for any actor that the entity gets later.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, on_discard = take_back)]
pub struct OwnedBy(pub ClientId);

/// On a client: the server has given this entity's actor to the player.
#[derive(Component, Clone, Copy, Debug)]
pub struct Owned;

/// The runtime's [`Server`], with what its calls need. Leave `advance` and the notices to the plugin.
pub struct ServerMut<'a> {
    /// It also has all of this one's methods.
    pub server: &'a mut Server,
    /// What it replicates.
    pub world: &'a mut World,
    /// The game's host, with the [`Space`](crate::Space) behind it.
    pub host: &'a mut dyn Host,
}

impl ServerMut<'_> {
    /// Takes in a packet. The transport vouches for who sent it.
    pub fn receive(&mut self, client: ClientId, packet: &[u8]) {
        self.server.receive(self.world, client, packet);
    }
}

impl Deref for ServerMut<'_> {
    type Target = Server;

    fn deref(&self) -> &Server {
        self.server
    }
}

impl DerefMut for ServerMut<'_> {
    fn deref_mut(&mut self) -> &mut Server {
        self.server
    }
}

/// The runtime's [`Client`], with what its calls need. Leave `advance` and the events to the plugin.
pub struct ClientMut<'a> {
    /// It also has all of this one's methods.
    pub client: &'a mut Client,
    /// The game's host, with the [`Space`](crate::Space) behind it.
    pub host: &'a mut dyn Host,
}

impl ClientMut<'_> {
    /// Takes in a packet from the server.
    pub fn receive(&mut self, packet: &[u8]) {
        self.client.receive(packet, self.host);
    }
}

impl Deref for ClientMut<'_> {
    type Target = Client;

    fn deref(&self) -> &Client {
        self.client
    }
}

impl DerefMut for ClientMut<'_> {
    fn deref_mut(&mut self) -> &mut Client {
        self.client
    }
}

/// One player's place at a server. A client has one library for life, so each reload makes another.
#[derive(Default)]
pub(crate) struct Seat {
    /// `None` until there is a library.
    pub client: Option<Client>,
    session: u64,
    /// Of the present client.
    age: Micros,
    /// What is left of it. `None` once the refusal has been logged.
    patience: Option<Micros>,
}

impl Seat {
    pub fn join(&mut self, library: &Library, interest: Interest) {
        self.patience = Some(PATIENCE);
        self.connect(library, interest);
    }

    fn connect(&mut self, library: &Library, interest: Interest) {
        // The last client counted its number up by one for each time that it started again.
        if self.client.is_some() {
            self.session = self.session.saturating_add(std::mem::take(&mut self.age).get() / 1000 + 2);
        }
        self.client.insert(Client::new(library, self.session)).listen(interest);
    }

    /// As when the server falls silent, so that the game hears of the end of each actor, motion and projectile.
    pub fn give_up(&mut self, host: &mut dyn Host) {
        if let Some(client) = &mut self.client {
            client.advance(SILENCE, host);
        }
    }

    pub fn advance(&mut self, time: Micros, hosts: &mut Hosts, interest: Interest) {
        let Some(client) = &mut self.client else { return };
        client.advance(time, hosts.as_host());
        hosts.fly(client.world());
        self.age = self.age + time;
        self.patience = self.patience.map(|left| left - time);
        match (client.status(), self.patience) {
            (Status::Refused(why), Some(Micros::ZERO)) => {
                log::error!("the server has refused this client: {why}");
                self.patience = None;
            }
            (Status::Refused(_), Some(_)) if self.age >= RETRY_EVERY => {
                let library = client.world().library().clone();
                self.connect(&library, interest);
            }
            _ => {}
        }
    }
}

/// The actor that each entity with [`OwnedBy`] has had given to its client.
pub(crate) type Given = BTreeMap<Entity, ActorId>;

impl ActorWorld {
    fn set_owner(&mut self, actor: ActorId, owner: Option<ClientId>) {
        if let (Some(server), Some(world)) = (&mut self.server, &mut self.world) {
            let _may_be_gone_already = server.set_owner(world, self.hosts.as_host(), actor, owner);
        }
    }

    /// In another world, the same ids may name other actors.
    pub(crate) fn take_all_back(&mut self) {
        std::mem::take(&mut self.given).into_values().for_each(|actor| self.set_owner(actor, None));
    }
}

fn take_back(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(mut shared) = world.get_resource_mut::<Shared>()
        && let Some(actor) = shared.0.given.remove(&entity)
    {
        shared.0.set_owner(actor, None);
    }
}

/// Before the server writes its updates.
pub(crate) fn give_to_owners(mut shared: ResMut<Shared>, owned: Query<(Entity, &OwnedBy)>) {
    let actors = &mut shared.0;
    for (entity, owner) in &owned {
        if let Ok(actor) = actors.actor(entity)
            && actors.given.insert(entity, actor) != Some(actor)
        {
            actors.set_owner(actor, Some(owner.0));
        }
    }
}

pub(crate) fn mark_owned(
    gasworks: GasworksView,
    actors: Query<(Entity, Has<Owned>), With<Actor>>,
    mut commands: Commands,
) {
    let Ok(client) = gasworks.client() else { return };
    for (entity, is_marked) in &actors {
        match (gasworks.actor(entity).is_ok_and(|actor| client.owns(actor)), is_marked) {
            (true, false) => _ = commands.entity(entity).try_insert(Owned),
            (false, true) => _ = commands.entity(entity).try_remove::<Owned>(),
            _ => {}
        }
    }
}
