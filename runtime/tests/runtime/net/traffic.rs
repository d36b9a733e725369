//! What lost packets cost, and how much is sent at once.

use gasworks_runtime::net::*;
use gasworks_runtime::*;

use super::table::*;

const SPARK: (&str, &str) =
    ("Spark", r#"(cues: ["Cue.Glow"], modifiers: [(attribute: "Tally", op: Add, magnitude: "level")])"#);
/// One update's worth of frames, at 25 updates a second.
const TICK: f64 = 0.04;
const LATENCY_TICKS: usize = 3;

/// A crowd of which a part is hit in each tick, as seat 0 sees it.
struct Brawl {
    table: Table,
    crowd: Vec<ActorId>,
    hits_a_tick: usize,
    hits: usize,
}

impl Brawl {
    /// It has gone on for long enough that the server trusts the line.
    fn new(hits_a_tick: usize, latency: u64) -> Self {
        let library = crate::arena::library(&[("Vitals.attributes", VITALS), SPARK]);
        let mut table = Table::of(&library, 0);
        table.server = Server::new(AimCheck::Host).with_rate(1.0 / TICK);
        let crowd: Vec<ActorId> =
            (0..hits_a_tick * 7).map(|_| table.drive().spawn("Fighter").unwrap()).collect();
        table.join(Line { latency, ..Line::default() });
        table.give(crowd[0], Some(0));
        table.play(1.0).forget();
        let mut brawl = Self { table, crowd, hits_a_tick, hits: 0 };
        brawl.play(50);
        brawl
    }

    fn play(&mut self, ticks: usize) {
        for _ in 0..ticks {
            for _ in 0..self.hits_a_tick {
                let target = self.crowd[self.hits % self.crowd.len()];
                let source = self.crowd[self.hits / 3 % self.crowd.len()];
                // More levels than a session remembers kinds of cue, in runs so that some are remembered.
                let level = (1 + self.hits / 4 % 200) as f64;
                let spec = self.table.world.spec("Spark", source).unwrap().with_level(level);
                self.table.drive().apply(&spec, target).unwrap();
                self.hits += 1;
            }
            self.table.play(TICK);
        }
    }

    fn lose(&mut self, ticks: usize) {
        self.table.seats[0].line.loss = 100;
        self.play(ticks);
        self.table.seats[0].line.loss = 0;
    }

    /// Checks that the client has just what the server has now, once `ticks` more have passed without a hit.
    fn assert_caught_up_after(&mut self, ticks: usize) {
        self.table.play(TICK * ticks as f64);
        let tallies =
            |world: &World| -> Vec<_> { self.crowd.iter().map(|own| world.current(*own, "Tally")).collect() };
        assert_eq!(tallies(self.table.view(0)), tallies(&self.table.world));
        assert_eq!(cues(&self.table.seats[0].events), cues(&self.table.events));
        assert_eq!(cues(&self.table.events).len(), self.hits);
    }
}

fn cues(events: &[Event]) -> Vec<(ActorId, ActorId, f64, f64)> {
    let cue = |event: &Event| match event.kind {
        EventKind::Cue { source, level, magnitude, .. } => Some((event.actor, source, level, magnitude)),
        _ => None,
    };
    events.iter().filter_map(cue).collect()
}

#[test]
fn the_next_update_covers_a_lost_one() {
    for hits_a_tick in [1, 20] {
        let mut brawl = Brawl::new(hits_a_tick, 120);
        brawl.lose(1);
        brawl.assert_caught_up_after(1 + LATENCY_TICKS);
    }
}

#[test]
fn with_little_news_the_next_update_covers_many_lost_ones() {
    let mut brawl = Brawl::new(1, 120);
    brawl.lose(5);
    brawl.assert_caught_up_after(1 + LATENCY_TICKS);
}

#[test]
fn with_much_news_two_lost_in_a_row_cost_a_round_trip_but_only_the_first_time() {
    let mut brawl = Brawl::new(20, 120);
    brawl.lose(2);
    brawl.play(2 * LATENCY_TICKS + 2);
    brawl.assert_caught_up_after(LATENCY_TICKS);
    brawl.play(10);
    brawl.lose(5);
    brawl.assert_caught_up_after(1 + LATENCY_TICKS);
}

#[test]
fn a_crowds_cues_and_changes_all_arrive_as_a_line_turns_bad_and_good_again() {
    let mut brawl = Brawl::new(20, 120);
    for (loss, jitter) in [(2, 0), (20, 60), (0, 0), (1, 50)] {
        brawl.table.seats[0].line = Line { latency: 120, jitter, loss, repeats: 5 };
        brawl.play(150);
    }
    brawl.assert_caught_up_after(50);
}

#[test]
fn on_a_good_line_the_bytes_do_not_grow_with_the_latency() {
    let bytes = |latency| {
        let mut brawl = Brawl::new(20, latency);
        brawl.table.forget();
        brawl.play(25);
        brawl.table.bytes(0)
    };
    assert!(bytes(200) <= bytes(40) * 101 / 100);
}

#[test]
fn a_large_update_is_sent_within_sixty_kilobytes_a_tick() {
    let (mut table, hero, _) = Table::duel(&[("Mark", "(duration: Infinite)")]);
    table.seats[0].line.loss = 10;
    (0..4000).for_each(|_| table.apply("Mark", hero, hero));
    let mut total = 0;
    for _ in 0..300 {
        table.forget().frame();
        assert!(table.bytes(0) < 60_000);
        total += table.bytes(0);
    }
    assert!(total > 120_000);
    assert_eq!(table.view(0).effects(hero).unwrap().count(), 4000);
}
