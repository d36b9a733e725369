//! How far a player may aim, and which moment it was seeing.

use gasworks_runtime::net::*;
use gasworks_runtime::*;

use super::table::*;
use crate::flatland::Flatland;

const COUNT: &str = r#"(modifiers: [(attribute: "Tally", op: Add, magnitude: 1)])"#;
const HIT: &str = r#"ApplyEffect(effect: "Count")"#;

struct Duel {
    table: Table<Flatland>,
    hero: ActorId,
    rival: ActorId,
}

impl Duel {
    /// The hero stands at 0, and the rival has long stood at `x`.
    fn new(ability: &str, x: f64) -> Self {
        let zone = ("Zone.actor", "()");
        let (table, hero, rival) = Table::duel(&[("Count", COUNT), ("Cast.ability", ability), zone]);
        let mut table =
            table.hosted_by(Flatland::default()).checking(AimCheck::Places { farthest: 50.0 }, [hero, rival]);
        table.host.put(&table.world, hero, 0.0);
        table.host.put(&table.world, rival, x);
        table.play(2.0).forget();
        Self { table, hero, rival }
    }

    fn put_rival(&mut self, x: f64) {
        self.table.host.put(&self.table.world, self.rival, x);
    }

    /// From a client whose own game has no places, and so lets everything through.
    fn send(&mut self, input: Input) {
        self.table.seats[0].client.input(self.hero, input, &mut NoHost).unwrap();
    }

    fn cast(&mut self, aim: impl Into<Targets>) {
        self.send(Input::activate(self.table.id("Cast")).at(aim));
    }

    /// The hits on the rival, and why inputs were rejected.
    fn outcome(&mut self) -> (f64, Vec<Rejection>) {
        let notices = self.table.play(2.0).notices().into_iter();
        let reason = |notice| if let Notice::Rejected { reason, .. } = notice { Some(reason) } else { None };
        (self.table.world.current(self.rival, "Tally").unwrap(), notices.filter_map(reason).collect())
    }
}

fn point(x: f64) -> Targets {
    Targets::default().with_point([x, 0.0, 0.0])
}

#[test]
fn a_server_holds_a_player_to_the_range_and_the_edge_is_in() {
    for (x, hits) in [(5.0, 1.0), (5.01, 0.0), (100_000.0, 0.0)] {
        let mut duel = Duel::new(&chain("range: 5,", &[HIT]), x);
        duel.cast(duel.rival);
        let (tally, rejections) = duel.outcome();
        assert_eq!(tally, hits);
        assert_eq!(matches!(rejections[..], [Rejection::Denied(Denial::Range { .. })]), hits == 0.0);
    }
}

#[test]
fn an_ability_without_a_range_reaches_as_far_as_the_server_says_and_one_with_a_range_further() {
    for (fields, x, outcome) in [
        ("", 50.0, (1.0, vec![])),
        ("", 51.0, (0.0, vec![Rejection::BadAim])),
        ("range: 99,", 99.0, (1.0, vec![])),
    ] {
        let mut duel = Duel::new(&chain(fields, &[HIT]), x);
        duel.cast(duel.rival);
        assert_eq!(duel.outcome(), outcome);
    }
}

#[test]
fn an_aim_by_or_at_an_actor_without_a_place_is_rejected() {
    for is_own in [false, true] {
        let mut duel = Duel::new(&chain("range: 5,", &[HIT]), 1.0);
        duel.table.host.unplaced = Some(if is_own { duel.hero } else { duel.rival });
        duel.cast(duel.rival);
        assert_eq!(duel.outcome(), (0.0, vec![Rejection::BadAim]));
    }
}

#[test]
fn a_host_that_says_nothing_lets_no_aim_through_whichever_check_is_chosen() {
    for check in [AimCheck::Host, AimCheck::Places { farthest: f64::INFINITY }] {
        let (table, hero, rival) = Table::duel(&[("Count", COUNT), ("Cast.ability", &chain("", &[HIT]))]);
        let mut table = table.hosted_by(NoHost).checking(check, [hero, rival]);
        table.input(0, hero, Input::activate(table.id("Cast")).at(rival)).unwrap();
        assert_eq!(table.play(1.0).story(0).last().unwrap(), "rejected: its aim is not allowed");
        assert_eq!(table.world.current(rival, "Tally"), Ok(0.0));
    }
}

#[test]
fn a_target_that_has_left_the_range_is_hit_only_while_the_player_could_still_see_it_there() {
    // News takes 0.1 s to reach the player.
    for (since, hits) in [(0.0, 1.0), (0.1, 1.0), (0.5, 0.0)] {
        let mut duel = Duel::new(&chain("range: 5,", &[HIT]), 5.0);
        duel.put_rival(30.0);
        duel.table.play(since);
        duel.cast(duel.rival);
        assert_eq!(duel.outcome().0, hits, "{since}");
    }
}

#[test]
fn a_confirmed_aim_and_a_buffered_one_are_held_to_the_same() {
    let confirmed = r#"(range: 5, graph: (nodes: {"ask": WaitConfirm, "hit": ApplyEffect(effect: "Count")},
        wires: [("activated", "ask"), ("ask", "hit"), ("ask.targets", "hit.targets")]))"#;
    for (was_near, hits) in [(true, 1.0), (false, 0.0)] {
        let mut duel = Duel::new(confirmed, if was_near { 5.0 } else { 30.0 });
        duel.cast(Targets::default());
        duel.table.play(0.5);
        duel.put_rival(30.0);
        duel.send(Input::confirm().at(duel.rival));
        assert_eq!(duel.outcome().0, hits);
    }
    let mut duel = Duel::new(&chain("buffer: 1, cooldown: (seconds: 0.5),", &[HIT]), 51.0);
    duel.cast(Targets::default());
    duel.cast(duel.rival);
    assert_eq!(duel.outcome(), (0.0, vec![Rejection::BadAim]));
}

#[test]
fn a_near_first_target_is_no_cover_for_a_far_point_or_a_far_second_one() {
    let spawn = r#"Do(to: Owner, steps: [Spawn(template: "Zone", at: Aim)])"#;
    for (x, lands_at) in [(4.0, 4.0), (900.0, 1.0)] {
        let mut duel = Duel::new(&chain("range: 5,", &[spawn]), 1.0);
        duel.cast(Targets::from(duel.rival).with_point([x, 0.0, 0.0]));
        duel.outcome();
        assert_eq!(duel.table.host.spawns[0].point, Some([lands_at, 0.0, 0.0]));
    }
    let several = r#"(range: 5, graph: (nodes: {"few": FilterTargets(most: 2), "hit": ApplyEffect(effect: "Count")},
        wires: [("activated", "few"), ("few", "hit"), ("few.targets", "hit.targets")]))"#;
    for (x, hits) in [(5.0, 1.0), (6.0, 0.0)] {
        let mut duel = Duel::new(several, x);
        duel.cast(Targets::from_iter([duel.hero, duel.rival]));
        assert_eq!(duel.outcome(), (hits, vec![]));
    }
}

#[test]
fn a_client_with_places_denies_a_far_aim_itself_and_predicts_a_check_of_distance() {
    let mut duel = Duel::new(&chain("range: 5,", &[HIT]), 6.0);
    let cast = Input::activate(duel.table.id("Cast"));
    duel.table.input(0, duel.hero, cast.clone().at(point(6.0))).unwrap();
    assert_eq!(duel.table.play(1.0).story(0), [""; 0]);

    let mut duel =
        Duel::new(&chain(r#"target_requires: (when: "distance(self, target) < 9"),"#, &[HIT]), 6.0);
    duel.table.input(0, duel.hero, cast.at(duel.rival)).unwrap();
    assert_eq!(duel.table.play(1.0).story(0), ["predicted", "confirmed"]);
}

const LOOKS: [&str; 3] = [
    "WaitDelay(seconds: 0.5)",
    "Do(to: Owner, steps: [Nearby(radius: 1)])",
    "WaitTargetData(shape: Radius, radius: 1)",
];

#[test]
fn a_later_query_says_which_moment_the_player_is_seeing_unless_the_server_started_the_ability() {
    let mut duel = Duel::new(&chain("", &LOOKS), 1.0);
    duel.cast(duel.rival);
    duel.outcome();
    let lags = std::mem::take(&mut duel.table.host.lags);
    let on_server: Vec<f64> = lags.iter().map(|lag| lag.seconds()).filter(|lag| *lag > 0.0).collect();
    // A round trip of 0.2 s, the clock's margin of 35 ms, and up to a frame each way.
    assert!(on_server.len() == 2 && on_server.iter().all(|lag| (0.235..=0.26).contains(lag)), "{lags:?}");

    let hero = duel.hero;
    duel.table.drive().activate(hero, "Cast", &Payload::default()).unwrap();
    duel.outcome();
    assert_eq!(duel.table.host.lags.iter().max(), Some(&Micros::ZERO));
}

#[test]
fn no_player_is_taken_to_see_more_than_a_second_ago() {
    let mut duel = Duel::new(&chain("", &LOOKS), 1.0);
    duel.table.seats[0].line.latency = 800;
    duel.table.play(3.0);
    duel.cast(duel.rival);
    duel.table.play(3.0);
    assert_eq!(duel.table.host.lags.iter().max(), Some(&Micros::new(1_000_000)));
}

#[cfg(feature = "scenario")]
#[test]
fn a_servers_recording_replays_a_hit_that_only_lag_allowed() {
    let mut duel = Duel::new(&chain("range: 5,", &[HIT]), 5.0);
    duel.table.world.start_recording();
    duel.put_rival(30.0);
    duel.cast(duel.rival);
    duel.outcome();
    let recording = Recording::read(&duel.table.world.stop_recording()).unwrap();
    let mut playback = scenario::Playback::of_recording(&recording.parts()[0], Default::default());
    playback.play(&mut NoHost).unwrap();
    assert_eq!(playback.world().current(duel.rival, "Tally"), Ok(1.0));
}

#[test]
fn a_player_that_has_blinked_away_cannot_strike_from_where_it_was() {
    let blink = "(motion: (way: Forward, distance: 30))";
    let both = chain("range: 5,", &[HIT, r#"ApplyEffect(effect: "Blink", to: Owner)"#]);
    let (table, hero, rival) = Table::duel(&[("Count", COUNT), ("Blink", blink), ("Cast.ability", &both)]);
    let table =
        table.hosted_by(Flatland::default()).checking(AimCheck::Places { farthest: 50.0 }, [hero, rival]);
    let mut duel = Duel { table, hero, rival };
    duel.table.host.put(&duel.table.world, hero, 0.0);
    duel.put_rival(1.0);
    for wait in [2.0, 0.05] {
        duel.table.play(wait);
        duel.cast(rival);
    }
    assert_eq!(duel.outcome().0, 1.0);
}
