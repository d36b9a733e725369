//! A player's machine: it passes packets between renet and [`Client`], and casts.

use std::net::{Ipv4Addr, UdpSocket};
use std::time::UNIX_EPOCH;

use gasworks_runtime::net::{Client, Input, Status};
use gasworks_runtime::{Interest, Library, NoHost};
use renet::{ConnectionConfig, DefaultChannel, RenetClient};
use renet_netcode::{ClientAuthentication, NetcodeClientTransport};

use crate::{GAME, Result, frames, report, say, score};

pub fn run(library: &Library, port: u16, player: u64) -> Result {
    let (now, server_addr) = (UNIX_EPOCH.elapsed()?, (Ipv4Addr::LOCALHOST, port).into());
    let who =
        ClientAuthentication::Unsecure { protocol_id: GAME, client_id: player, server_addr, user_data: None };
    let mut transport = NetcodeClientTransport::new(now, who, UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?)?;
    let client = Client::new(library, now.as_millis().try_into()?);
    let outcome = play(client, &mut transport, &format!("player {player}"));
    transport.disconnect();
    outcome
}

fn play(mut client: Client, transport: &mut NetcodeClientTransport, name: &str) -> Result {
    let (library, host) = (client.world().library().clone(), &mut NoHost);
    client.listen(Interest::ATTRIBUTES | Interest::ABILITIES | Interest::NETWORK);

    let (mut renet, mut final_score) = (RenetClient::new(ConnectionConfig::default()), None);
    for time in frames() {
        // Packets in.
        renet.update(time);
        transport.update(time, &mut renet).map_err(|error| format!("{name} has no server: {error}"))?;
        if !renet.is_connected() {
            continue;
        }
        while let Some(packet) = renet.receive_message(DefaultChannel::Unreliable) {
            client.receive(&packet, host);
        }
        if let Status::Refused(why) = client.status() {
            return Err(format!("{name} is refused: {why}").into());
        }

        // The game.
        client.advance(time.into(), host);
        cast_once(&mut client)?;
        client.drain_events().try_for_each(|event| report(name, &event, &library))?;
        final_score = final_score.or_else(|| renet.receive_message(DefaultChannel::ReliableOrdered));
        if final_score.as_ref().is_some_and(|theirs| *theirs == score(client.world())) {
            return say(name, &format!("agrees on {}", score(client.world())));
        }

        // Packets out.
        while let Some(packet) = client.poll_transmit() {
            renet.send_message(DefaultChannel::Unreliable, packet);
        }
        transport.send_packets(&mut renet)?;
    }
    Err(format!("{name} has waited too long, and sees {}", score(client.world())).into())
}

/// The cost is predicted, so mana is no longer full by the next frame. A rejection would give it back for another try.
fn cast_once(client: &mut Client) -> Result {
    let world = client.world();
    let mage = world.actors().find(|actor| client.owns(*actor));
    let enemy = world.actors().find(|actor| world.current(*actor, "Team") == Ok(0.0));
    if let Some((mage, enemy)) = mage.zip(enemy)
        && world.current(mage, "Mana")? == world.current(mage, "MaxMana")?
    {
        let fireball = world.library().id("Fireball")?;
        client.input(mage, Input::activate(fireball).at(enemy), &mut NoHost)?;
    }
    Ok(())
}
