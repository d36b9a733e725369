//! Packets reach a server and a client in the middle of a game. The first byte chooses the game. Each packet follows
//! two bytes that give its length and, in the lowest bit, which side it is for.
#![no_main]

use std::sync::LazyLock;

use gasworks_fuzz::{content, play};
use gasworks_runtime::net::{AimCheck, Client, ClientId, Input, MTU, Server};
use gasworks_runtime::{
    ActorId, Host, Interest, Library, Micros, NoHost, Placement, Replication, View, World,
};

const SESSION: u64 = 1;
const PLAYER: ClientId = ClientId::new(1);
const FRAME: Micros = Micros::new(40_000);
const CHECKSUM: usize = 4;

/// Everyone stands on one spot, so each aim at an actor is in reach.
struct Huddle;

impl Host for Huddle {
    fn place(&mut self, _: &View, _: ActorId) -> Option<Placement> {
        Some(Placement::new([0.0; 3], [1.0, 0.0, 0.0]))
    }
}

#[derive(Clone)]
struct Game {
    world: World,
    server: Server,
    client: Client,
}

impl Game {
    fn new(library: &Library) -> Self {
        let (mut world, mut server) =
            (play::busy_world(library), Server::new(AimCheck::Places { farthest: 50.0 }));
        for (place, actor) in world.actors().enumerate().collect::<Vec<_>>() {
            server.set_replication(actor, Replication::Full);
            _ = server.set_owner(&mut world, &mut NoHost, actor, (place % 2 == 0).then_some(PLAYER));
        }
        let mut client = Client::new(library, SESSION);
        client.listen(Interest::ALL);
        Self { world, server, client }
    }

    fn press_something(&mut self, turn: usize) {
        let actors: Vec<ActorId> = self.client.world().actors().take(4).collect();
        for actor in &actors {
            let grants = self.client.world().grants(*actor).into_iter().flatten();
            let grant = grants.filter(|grant| grant.input().is_some()).take(1 + turn % 3).last();
            if let Some(ability) = grant.map(|grant| grant.ability()) {
                _ = self.client.input(*actor, Input::activate(ability).at(actors[0]), &mut NoHost);
            }
        }
    }

    fn deliver(&mut self, is_for_server: bool, packet: &[u8]) {
        assert!(packet.len() <= MTU);
        if is_for_server {
            self.server.receive(&self.world, PLAYER, packet);
        } else {
            self.client.receive(packet, &mut NoHost);
        }
    }

    /// Gives what each side sends.
    fn advance(&mut self) -> Vec<(bool, Vec<u8>)> {
        self.server.advance(&mut self.world, &mut Huddle, FRAME);
        self.client.advance(FRAME, &mut NoHost);
        let down = std::iter::from_fn(|| self.server.poll_transmit()).map(|(_, packet)| (false, packet));
        down.chain(std::iter::from_fn(|| self.client.poll_transmit()).map(|packet| (true, packet))).collect()
    }

    /// Plays honestly, and gives the packets in the form of an input.
    fn play(&mut self, frames: usize) -> Vec<u8> {
        let mut input = Vec::new();
        for turn in 0..frames {
            self.press_something(turn);
            for (is_for_server, packet) in self.advance() {
                self.deliver(is_for_server, &packet);
                let body = &packet[..packet.len() - CHECKSUM];
                input.extend(((body.len() as u16) << 1 | u16::from(is_for_server)).to_le_bytes());
                input.extend(body);
            }
        }
        input
    }
}

/// Each mechanic before the handshake, and after some play.
static GAMES: LazyLock<Vec<Game>> = LazyLock::new(|| {
    let stages = |library: &Library| {
        [0, 8].map(|frames| {
            let mut game = Game::new(library);
            game.play(frames);
            game
        })
    };
    content::mechanics().iter().flat_map(stages).collect()
});

fn seeds() -> Vec<Vec<u8>> {
    GAMES
        .iter()
        .zip(0..=u8::MAX)
        .map(|(game, choice)| [vec![choice], game.clone().play(3)].concat())
        .collect()
}

libfuzzer_sys::fuzz_target!(init: content::seed("packets", seeds), |data: &[u8]| {
    let Some((choice, mut rest)) = data.split_first() else { return };
    let mut game = GAMES[usize::from(*choice) % GAMES.len()].clone();
    for _ in 0..16 {
        let Some((first, tail)) = rest.split_first_chunk() else { break };
        let header = u16::from_le_bytes(*first);
        let body;
        (body, rest) = tail.split_at(usize::from(header >> 1).min(MTU - CHECKSUM).min(tail.len()));
        let checksum = crc32fast::hash(&[&SESSION.to_le_bytes(), body].concat());
        game.deliver(header & 1 == 1, &[body, &checksum.to_le_bytes()].concat());
        game.advance();
    }
    game.play(3);
    game.client.world().actors().take(4).for_each(|actor| _ = game.client.world().dump(actor));
});
