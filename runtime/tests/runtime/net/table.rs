//! A server and its clients, over a link with virtual time.

use gasworks_runtime::net::*;
use gasworks_runtime::*;

use crate::arena::*;

pub const FRAME: Micros = Micros::new(10_000);

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, count: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) % count
    }
}

/// One way, in milliseconds and percent.
#[derive(Clone, Copy, Default)]
pub struct Line {
    pub latency: u64,
    pub jitter: u64,
    pub loss: u64,
    pub repeats: u64,
}

pub struct Seat {
    pub client: Client,
    pub line: Line,
    pub events: Vec<Event>,
    /// Every packet that the server has sent it.
    pub sent: Vec<Vec<u8>>,
}

/// A game without places, in which a player may aim at anything.
pub struct Trusting;

impl Host for Trusting {
    fn allows_aim(&mut self, _: &View, _: ActorId, _: Option<AbilityId>, _: &Targets) -> bool {
        true
    }
}

pub struct Table<H = Trusting> {
    pub world: World,
    pub server: Server,
    pub host: H,
    pub seats: Vec<Seat>,
    pub events: Vec<Event>,
    pub dice: Dice,
    /// When each arrives, whose it is, and whether it is for the server.
    flying: Vec<(Micros, usize, bool, Vec<u8>)>,
}

pub fn id(seat: usize) -> ClientId {
    ClientId::new(seat as u64)
}

pub const VITALS: &str = r#"(attributes: [
    (name: "MaxHealth", base: 1000), (name: "Health", base: 1000, min: 0, max: "self.MaxHealth"),
    (name: "Mana", base: 100, min: 0, max: 100), (name: "Strength", base: 10), (name: "Stat", base: 100), (name: "Tally"),
    (name: "Damage", meta: true, on_execute: [Modify(attribute: "Health", op: Add, magnitude: "-amount")]),
    (name: "Secret", base: 7, owner_only: true), (name: "Ammo", base: 5, min: 0, always_notify: true),
])"#;

impl Table {
    pub fn of(library: &Library, seed: u64) -> Self {
        let mut world = World::new(library, seed);
        world.drive(&mut NoHost).set_work_limit(2000);
        world.listen(Interest::ALL);
        let (seats, events, flying) = Default::default();
        Self {
            world,
            server: Server::new(AimCheck::Host),
            host: Trusting,
            seats,
            events,
            dice: Dice(seed),
            flying,
        }
    }

    /// Two players at 100 ms, each with a fighter that has every ability in `files`, with an input. All has settled.
    pub fn duel(files: &[File<'_>]) -> (Self, ActorId, ActorId) {
        let library = library(&[&[("Vitals.attributes", VITALS)], files].concat());
        let mut table = Self::of(&library, 0);
        let [hero, rival] = [0, 1].map(|seat| {
            let actor = table.drive().spawn("Fighter").unwrap();
            table.give(actor, Some(seat));
            let terms = Grant::default().with_input(table.id("Bonus"));
            library.ids::<AbilityId>().for_each(|ability| _ = table.drive().grant(actor, ability, terms));
            table.join(Line { latency: 100, ..Line::default() });
            actor
        });
        table.play(1.0).forget();
        (table, hero, rival)
    }

    pub fn hosted_by<H>(self, host: H) -> Table<H> {
        let Self { world, server, seats, events, dice, flying, .. } = self;
        Table { world, server, host, seats, events, dice, flying }
    }
}

impl<H: Host> Table<H> {
    /// The same duel on a server that checks aims in another way.
    pub fn checking(mut self, check: AimCheck, players: [ActorId; 2]) -> Self {
        // A world tells only one server what has changed.
        self.world = World::restore(self.world.library(), &self.world.save(), &mut NoHost).unwrap().0;
        self.world.listen(Interest::ALL);
        self.server = Server::new(check);
        self.flying.clear();
        for (seat, actor) in players.into_iter().enumerate() {
            self.give(actor, Some(seat));
            self.seats[seat].client = Client::new(self.world.library(), 2);
            self.seats[seat].client.listen(Interest::ALL);
        }
        self.play(1.0).forget();
        self
    }

    pub fn drive(&mut self) -> Driver<'_> {
        self.world.drive(&mut self.host)
    }

    pub fn id<I: Id>(&self, name: &str) -> I {
        self.world.library().id(name).unwrap()
    }

    pub fn give(&mut self, actor: ActorId, seat: Option<usize>) {
        self.server.set_owner(&mut self.world, &mut self.host, actor, seat.map(id)).unwrap();
    }

    pub fn join(&mut self, line: Line) -> usize {
        let mut client = Client::new(self.world.library(), 1);
        client.listen(Interest::ALL);
        self.seats.push(Seat { client, line, events: Vec::new(), sent: Vec::new() });
        self.seats.len() - 1
    }

    pub fn view(&self, seat: usize) -> &World {
        self.seats[seat].client.world()
    }

    pub fn apply(&mut self, effect: &str, source: ActorId, target: ActorId) {
        let spec = self.world.spec(effect, source).unwrap();
        self.drive().apply(&spec, target).unwrap();
    }

    pub fn input(&mut self, seat: usize, actor: ActorId, input: Input) -> Result<PredictionKey, Rejection> {
        let Seat { client, events, .. } = &mut self.seats[seat];
        let key = client.input(actor, input, &mut self.host);
        events.extend(client.drain_events());
        key
    }

    pub fn cast(&mut self, seat: usize, actor: ActorId, ability: &str) {
        self.input(seat, actor, Input::activate(self.id(ability))).unwrap();
    }

    pub fn forget(&mut self) -> &mut Self {
        self.events.clear();
        self.seats.iter_mut().for_each(|seat| (seat.events, seat.sent) = Default::default());
        std::iter::from_fn(|| self.server.poll_notice()).for_each(drop);
        self
    }

    fn post(&mut self, seat: usize, is_for_server: bool, packet: Vec<u8>) {
        assert!(packet.len() <= MTU);
        let Line { latency, jitter, loss, repeats } = self.seats[seat].line;
        for _ in 0..1 + u64::from(self.dice.below(100) < repeats) {
            let at = self.world.now() + Micros::new(1000 * (latency + self.dice.below(jitter + 1)));
            self.flying
                .extend((self.dice.below(100) >= loss).then(|| (at, seat, is_for_server, packet.clone())));
        }
    }

    pub fn frame(&mut self) {
        for seat in 0..self.seats.len() {
            while let Some(packet) = self.seats[seat].client.poll_transmit() {
                self.post(seat, true, packet);
            }
        }
        self.server.advance(&mut self.world, &mut self.host, FRAME);
        self.seats.iter_mut().for_each(|seat| seat.client.advance(FRAME, &mut self.host));
        while let Some((client, packet)) = self.server.poll_transmit() {
            self.seats[client.get() as usize].sent.push(packet.clone());
            self.post(client.get() as usize, false, packet);
        }
        self.flying.sort_by_key(|(at, ..)| *at);
        for (_, seat, is_for_server, packet) in self.flying.extract_if(.., |(at, ..)| *at <= self.world.now())
        {
            if is_for_server {
                self.server.receive(&self.world, id(seat), &packet);
            } else {
                self.seats[seat].client.receive(&packet, &mut self.host);
            }
        }
        self.events.extend(self.world.drain_events());
        self.seats.iter_mut().for_each(|seat| seat.events.extend(seat.client.drain_events()));
    }

    pub fn play(&mut self, time: f64) -> &mut Self {
        (0..seconds(time).get() / FRAME.get()).for_each(|_| self.frame());
        self
    }

    /// A seat's network events and cues, in short.
    pub fn story(&self, seat: usize) -> Vec<String> {
        let library = self.world.library();
        let told = self.seats[seat].events.iter().filter_map(|event| {
            Some(match &event.kind {
                EventKind::Predicted { .. } => "predicted".to_owned(),
                EventKind::Confirmed { .. } => "confirmed".to_owned(),
                EventKind::Rejected { reason, .. } => format!("rejected: {}", reason.describe(library)),
                EventKind::Corrected { .. } => "corrected".to_owned(),
                EventKind::CuePlayed { phase, .. } => format!("{phase:?}"),
                EventKind::CueTakenBack { phase, .. } => format!("{phase:?} taken back"),
                EventKind::CueDestroyed { .. } => "destroyed".to_owned(),
                _ => return None,
            })
        });
        let mut story: Vec<String> = told.collect();
        story.dedup_by(|next, last| next == "corrected" && last == "corrected");
        story
    }

    /// Each value that a seat was told an attribute has.
    pub fn values(&self, seat: usize, actor: ActorId, attribute: &str) -> Vec<f64> {
        let wanted: AttributeId = self.id(attribute);
        let own = self.seats[seat].events.iter().filter(|event| event.actor == actor);
        own.filter_map(|event| match event.kind {
            EventKind::AttributeChanged { attribute, current, .. } if attribute == wanted => Some(current),
            _ => None,
        })
        .collect()
    }

    pub fn bytes(&self, seat: usize) -> usize {
        self.seats[seat].sent.iter().map(Vec::len).sum()
    }

    pub fn notices(&mut self) -> Vec<Notice> {
        std::iter::from_fn(|| self.server.poll_notice()).collect()
    }
}

/// An ability with these fields, which commits and then runs `nodes` one after the other.
pub fn chain(fields: &str, nodes: &[&str]) -> String {
    let named: String =
        nodes.iter().enumerate().map(|(place, node)| format!(r#""n{place}": {node},"#)).collect();
    let from =
        |place: usize| place.checked_sub(1).map_or("commit.committed".to_owned(), |last| format!("n{last}"));
    let wires: String =
        (0..nodes.len()).map(|place| format!(r#"("{}", "n{place}"),"#, from(place))).collect();
    format!(
        r#"({fields} graph: (nodes: {{"commit": Commit, {named}}}, wires: [("activated", "commit"), {wires}]))"#
    )
}
