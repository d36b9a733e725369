//! The page's other samples, which the tests of their topics run.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use gasworks_bevy::runtime::net::{ClientId, Input, Notice};
use gasworks_bevy::runtime::{AttributeId, EventKind};
use gasworks_bevy::{Actor, ActorMessage, Gasworks, Named, Owned, OwnedBy, ServerNotice};

#[derive(Resource, Default)]
pub struct Transport {
    pub arrived: VecDeque<(u64, Vec<u8>)>,
    pub sent: Vec<(u64, Vec<u8>)>,
}

impl Transport {
    fn receive(&mut self) -> Option<(u64, Vec<u8>)> {
        self.arrived.pop_front()
    }

    fn send(&mut self, to: u64, packet: Vec<u8>) {
        self.sent.push((to, packet));
    }
}

const SERVER: u64 = 0;

static HEALTH: Named<AttributeId> = Named::new("Health");

pub fn report(mut messages: MessageReader<ActorMessage>) {
    for message in messages.read() {
        if let EventKind::Executed { attribute, amount, .. } = message.event.kind
            && HEALTH.is(attribute, &message.library)
        {
            println!("{:?} gets {amount} health from {:?}", message.entity, message.other);
        }
    }
}

pub fn server_packets(mut gasworks: Gasworks, mut transport: ResMut<Transport>) {
    let Ok(mut server) = gasworks.server_mut() else { return };
    while let Some((player, packet)) = transport.receive() {
        server.receive(ClientId::new(player), &packet);
    }
    while let Some((client, packet)) = server.poll_transmit() {
        transport.send(client.get(), packet);
    }
}

pub fn client_packets(mut gasworks: Gasworks, mut transport: ResMut<Transport>) {
    let Ok(mut client) = gasworks.client_mut() else { return };
    while let Some((_, packet)) = transport.receive() {
        client.receive(&packet);
    }
    while let Some(packet) = client.poll_transmit() {
        transport.send(SERVER, packet);
    }
}

pub fn welcome(mut notices: MessageReader<ServerNotice>, heroes: Query<&OwnedBy>, mut commands: Commands) {
    for notice in notices.read() {
        if let ServerNotice(Notice::Joined(client)) = *notice
            && !heroes.iter().any(|owner| owner.0 == client)
        {
            commands.spawn((Actor::new("Mage"), OwnedBy(client), Transform::default()));
        }
    }
}

pub fn dash(mut gasworks: Gasworks, hero: Single<Entity, With<Owned>>) -> Result {
    let button = gasworks.library()?.id("Input.Dash")?;
    gasworks.input(*hero, Input::press(button))?;
    Ok(())
}
