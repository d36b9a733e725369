//! A server and one client, with a steady delay between them in place of a socket.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use gasworks_runtime::net::{AimCheck, Client, ClientId, Input, PredictionKey, Server};
use gasworks_runtime::{
    AbilityId, ActorId, EventKind, Host, Interest, Library, Micros, NoHost, Placement, Replication, View,
};

use crate::Result;
use crate::combat::{Combat, FRAMES_PER_SECOND};

const PLAYER: ClientId = ClientId::new(1);

/// What one frame has cost.
#[derive(Default)]
pub struct Cost {
    pub bytes_down: usize,
    pub bytes_up: usize,
    pub packets_down: usize,
    /// Whether the client was told of a cue on another's actor.
    pub has_news: bool,
    /// In `Server::receive` and `Server::advance`.
    pub server: Duration,
    /// In `Client::receive`, and how far the client then replayed, if an update came.
    pub rollback: Option<(Duration, Micros)>,
}

pub struct Session {
    pub combat: Combat,
    pub client: Client,
    /// So many of the heroes fight. The rest stand by.
    pub fighters: usize,
    pub frame: u64,
    /// The percentage of packets that are lost, each way.
    pub loss: u64,
    rng: u64,
    /// The player's predictions that the server has yet to answer.
    pub unanswered: BTreeSet<PredictionKey>,
    server: Server,
    /// Each frame's packets that are on their way, and for the server's, its time.
    down: VecDeque<(Micros, Vec<Vec<u8>>)>,
    up: VecDeque<Vec<Vec<u8>>>,
}

/// Everyone stands on one spot, so each aim is in reach.
struct Huddle;

impl Host for Huddle {
    fn place(&mut self, _: &View, _: ActorId) -> Option<Placement> {
        Some(Placement::new([0.0; 3], [1.0, 0.0, 0.0]))
    }
}

impl Session {
    /// `delay` is in frames, each way. The client has every actor by the time that this returns.
    pub fn new(library: &Library, actors: usize, mode: Replication, delay: usize) -> Result<Self> {
        let (mut combat, mut server, mut client) = (
            Combat::new(library, actors)?,
            Server::new(AimCheck::Places { farthest: 50.0 }),
            Client::new(library, 1),
        );
        combat.heroes.iter().for_each(|hero| server.set_replication(*hero, mode));
        server.set_owner(&mut combat.world, &mut NoHost, combat.heroes[0], Some(PLAYER))?;
        client.listen(
            Interest::NETWORK | Interest::ATTRIBUTES | Interest::TAGS | Interest::EFFECTS | Interest::CUES,
        );
        let (down, up) = (vec![Default::default(); delay].into(), vec![Vec::new(); delay].into());
        let mut session = Self {
            combat,
            client,
            fighters: 0,
            frame: 0,
            loss: 0,
            rng: 1,
            unanswered: BTreeSet::new(),
            server,
            down,
            up,
        };
        while session.client.world().actors().count() < actors {
            session.step(&[])?;
            assert!(session.frame < 60 * FRAMES_PER_SECOND, "the client never got every actor");
        }
        Ok(session)
    }

    /// One frame on each side, in which the player asks for some abilities.
    pub fn step(&mut self, inputs: &[AbilityId]) -> Result<Cost> {
        self.frame += 1;
        let end = Micros::new(self.frame * 1_000_000 / FRAMES_PER_SECOND);
        let (time, host, mut cost) = (end - self.combat.world.now(), &mut Huddle, Cost::default());

        self.combat.play(self.frame, self.fighters)?;
        let start = Instant::now();
        self.server.advance(&mut self.combat.world, host, time);
        for packet in self.up.pop_front().unwrap_or_default() {
            self.server.receive(&self.combat.world, PLAYER, &packet);
        }
        cost.server = start.elapsed();
        let packets: Vec<_> = std::iter::from_fn(|| Some(self.server.poll_transmit()?.1)).collect();
        (cost.packets_down, cost.bytes_down) = (packets.len(), packets.iter().map(Vec::len).sum());
        let packets = self.survivors(packets);
        self.down.push_back((end, packets));

        self.client.advance(time, host);
        let (sent_at, packets) = self.down.pop_front().unwrap_or_default();
        let start = Instant::now();
        packets.iter().for_each(|packet| self.client.receive(packet, host));
        cost.rollback = (!packets.is_empty()).then(|| (start.elapsed(), self.client.world().now() - sent_at));
        for event in self.client.drain_events() {
            match event.kind {
                EventKind::Predicted { key, .. } => _ = self.unanswered.insert(key),
                EventKind::Confirmed { key, .. } | EventKind::Rejected { key, .. } => {
                    _ = self.unanswered.remove(&key)
                }
                EventKind::Cue { .. } if event.actor != self.combat.heroes[0] => cost.has_news = true,
                _ => {}
            }
        }
        for ability in inputs {
            let enemy = self.combat.enemy(0, self.fighters.max(2));
            self.client.input(self.combat.heroes[0], Input::activate(*ability).at(enemy), host)?;
        }
        let packets: Vec<_> = std::iter::from_fn(|| self.client.poll_transmit()).collect();
        cost.bytes_up = packets.iter().map(Vec::len).sum();
        let packets = self.survivors(packets);
        self.up.push_back(packets);
        Ok(cost)
    }

    fn survivors(&mut self, mut packets: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        packets.retain(|_| {
            self.rng = self.rng.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (self.rng >> 33) % 100 >= self.loss
        });
        packets
    }

    /// Lets the fight die down, and checks that what was measured did keep the client up to date.
    pub fn finish(mut self) -> Result {
        self.fighters = 0;
        for _ in 0..30 * FRAMES_PER_SECOND {
            self.step(&[])?;
        }
        for &hero in &self.combat.heroes {
            assert_eq!(
                self.client.world().current(hero, "Health"),
                self.combat.world.current(hero, "Health")
            );
        }
        assert!(self.unanswered.is_empty());
        Ok(())
    }
}
