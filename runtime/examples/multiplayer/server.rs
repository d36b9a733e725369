//! The server: it owns the world, and passes packets between renet and [`Server`].

use std::net::{Ipv4Addr, UdpSocket};
use std::time::UNIX_EPOCH;

use gasworks_runtime::net::{AimCheck, ClientId, Notice, Server};
use gasworks_runtime::{ActorId, Host, Interest, Library, Placement, View, World};
use renet::{ConnectionConfig, DefaultChannel, RenetServer, ServerEvent};
use renet_netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};

use crate::{GAME, PLAYERS, Result, frames, report, say, score};

/// The server checks aims by where its host says that actors are. In this game they all stand on one spot.
struct Huddle;

impl Host for Huddle {
    fn place(&mut self, _: &View, _: ActorId) -> Option<Placement> {
        Some(Placement::new([0.0; 3], [1.0, 0.0, 0.0]))
    }
}

pub fn run(library: &Library) -> Result {
    let mut world = World::new(library, 7);
    let mut server = Server::new(AimCheck::Places { farthest: 50.0 });
    let host = &mut Huddle;
    let (dummy, mut mages) = (world.drive(host).spawn("Dummy")?, Vec::new());
    for player in PLAYERS {
        let mage = world.drive(host).spawn("Mage")?;
        server.set_owner(&mut world, host, mage, Some(ClientId::new(player)))?;
        mages.push(mage);
    }
    world.listen(Interest::ATTRIBUTES | Interest::ABILITIES);

    let (mut renet, mut transport) = (RenetServer::new(ConnectionConfig::default()), listen()?);
    let mut is_over = false;
    for time in frames() {
        // Packets in.
        renet.update(time);
        transport.update(time, &mut renet)?;
        while let Some(event) = renet.get_event() {
            if let ServerEvent::ClientDisconnected { client_id, .. } = event {
                server.disconnect(ClientId::new(client_id));
            }
        }
        for player in renet.clients_id() {
            while let Some(packet) = renet.receive_message(player, DefaultChannel::Unreliable) {
                server.receive(&world, ClientId::new(player), &packet);
            }
        }

        // The game. In this one, a fireball reaches the dummy at once.
        server.advance(&mut world, host, time.into());
        let flying = mages.iter().flat_map(|mage| world.projectiles(*mage));
        for fireball in flying.map(|fireball| fireball.handle()).collect::<Vec<_>>() {
            world.drive(host).projectile_hit(fireball, dummy, None)?;
        }
        world.drain_events().try_for_each(|event| report("server", &event, library))?;
        while let Some(notice) = server.poll_notice() {
            say("server", &describe(notice, library))?;
        }
        if !is_over && is_settled(&world, &mages, dummy)? {
            is_over = true;
            say("server", &format!("ends with {}", score(&world)))?;
            // The game's own messages go by another channel.
            renet.broadcast_message(DefaultChannel::ReliableOrdered, score(&world));
        }

        // Packets out. The runtime makes up for loss itself, so a reliable channel would only add delay.
        while let Some((player, packet)) = server.poll_transmit() {
            renet.send_message(player.get(), DefaultChannel::Unreliable, packet);
        }
        transport.send_packets(&mut renet);
        if is_over && renet.connected_clients() == 0 {
            return Ok(());
        }
    }
    Err("the server has waited too long for its players".into())
}

fn listen() -> Result<NetcodeServerTransport> {
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    let address = socket.local_addr()?;
    say("server", &format!("listens on {} port {}", address.ip(), address.port()))?;
    let config = ServerConfig {
        current_time: UNIX_EPOCH.elapsed()?,
        max_clients: PLAYERS.len(),
        protocol_id: GAME,
        public_addresses: vec![address],
        // This takes a client's word for its id, and so for which actors are its own. A real game needs `Secure`.
        authentication: ServerAuthentication::Unsecure,
    };
    Ok(NetcodeServerTransport::new(config, socket)?)
}

/// Whether each mage has cast, and the dummy has stopped burning.
fn is_settled(world: &View, mages: &[ActorId], dummy: ActorId) -> Result<bool> {
    for &mage in mages {
        if world.current(mage, "Mana")? == world.current(mage, "MaxMana")?
            || world.is_active(mage, "Fireball")?
        {
            return Ok(false);
        }
    }
    Ok(!world.has_tag(dummy, "State.Burning")?)
}

fn describe(notice: Notice, library: &Library) -> String {
    match notice {
        Notice::Joined(player) => format!("player {} has joined", player.get()),
        Notice::Left(player) => format!("player {} has left", player.get()),
        Notice::Refused(player, why) => format!("player {} is refused: {why}", player.get()),
        Notice::Rejected { client, reason, .. } => {
            format!("an input of player {} is rejected: {}", client.get(), reason.describe(library))
        }
        other => format!("{other:?}"),
    }
}
