//! A client reports its real faults, and none for what is hidden from it.

use gasworks_runtime::net::*;
use gasworks_runtime::scenario::{Options, Outcome, Playback};
use gasworks_runtime::*;

use super::table::*;
use crate::arena::{instant, library};

const APPLY: &str = r#"ApplyEffect(effect: "Bad", to: Owner)"#;
const NAN: &str = "source.Tally / source.Tally";

/// How many faults the player's client and the server report, once the player has cast at the rival.
fn faults(ability: &str, effect: &str) -> [usize; 2] {
    let (mut table, hero, rival) = Table::duel(&[("Cast.ability", ability), ("Bad", effect)]);
    table.input(0, hero, Input::activate(table.id("Cast")).at(rival)).unwrap();
    // Each of these brings an update, and so a replay.
    for _ in 0..20 {
        table.drive().add_tag(hero, "Blue").unwrap();
        table.play(0.05);
    }
    [&table.seats[0].events, &table.events]
        .map(|events| events.iter().filter(|event| matches!(event.kind, EventKind::Warning(_))).count())
}

fn adding(formula: &str) -> String {
    instant("Stat", "Add", formula)
}

#[test]
fn a_client_reports_a_fault_once_whether_or_not_the_server_meets_it() {
    for effect in [adding(NAN), adding("caller('Red')")] {
        assert_eq!(faults(&chain("net: LocalOnly,", &[APPLY]), &effect), [1, 0], "{effect}");
        assert_eq!(faults(&chain("", &[APPLY]), &effect), [1, 1], "{effect}");
    }
    let late =
        chain("net: LocalOnly,", &["WaitDelay(seconds: 0.5)", r#"WaitDelay(seconds: "1 / self.Tally")"#]);
    assert_eq!(faults(&late, "()"), [1, 0]);
    let costly = chain(r#"net: LocalOnly, cost: [(attribute: "Mana", amount: "1 / self.Tally")],"#, &[]);
    assert_eq!(faults(&costly, "()"), [1, 0]);
}

#[test]
fn what_is_hidden_from_a_client_is_no_fault() {
    for hidden in ["1 / target.Secret", "if(target.Secret > 1, 1, 1 / self.Tally)", "1 + random()"] {
        let wait = format!(r#"WaitDelay(seconds: "{hidden}")"#);
        let pass = format!(r#"ApplyEffect(effect: "Bad", to: Owner, level: "{hidden}")"#);
        for net in ["", "net: LocalOnly,"] {
            assert_eq!(faults(&chain(net, &[&wait]), "()"), [0, 0], "{net} {hidden}");
            assert_eq!(faults(&chain(net, &[&pass]), &adding("1 / level")), [0, 0], "{net} {hidden}");
        }
    }
    let through_a_var = r#"(duration: Infinite, vars: {"roll": "1 + random()", "part": "1 / roll"}, modifiers: [(attribute: "Stat", op: Add, magnitude: "1 / part")])"#;
    for effect in [&adding("1 / (1 + random())"), through_a_var] {
        assert_eq!(faults(&chain("", &[APPLY]), effect), [0, 0], "{effect}");
    }
}

/// Where each failure of a scenario was, and whether it was a fault, when p1 casts what divides 0 by 0.
fn failures(net: &str, expectation: &str) -> Vec<(Option<usize>, bool)> {
    let scenario = format!(
        r#"(duration: 3, network: (latency: 0.05), actors: {{
            "a": (template: "Fighter", client: "p1", abilities: [(ability: "Cast", input: "Bonus")]),
            "b": (template: "Fighter", client: "p2")}},
            steps: [(at: 1, on: "p1", do: Activate(actor: "a", ability: "Cast")), {expectation}])"#
    );
    let (cast, bad) = (chain(net, &[APPLY]), instant("Tally", "Add", NAN));
    let library = library(&[("S.scenario", &scenario), ("Cast.ability", &cast), ("Bad", &bad)]);
    let mut playback = Playback::new(&library, "S", Options::default()).unwrap();
    playback.play(&mut NoHost).unwrap();
    let failed = playback.drain_outcomes().filter(Outcome::is_failure);
    failed.map(|outcome| (outcome.client, outcome.step == Outcome::NO_STEP)).collect()
}

#[test]
fn a_clients_fault_fails_its_scenario_unless_it_is_expected_there() {
    let expect = |on: &str| format!(r#"(at: 2, {on} do: ExpectEvent(event: Fault, of: "Bad", count: 1))"#);
    let local = "net: LocalOnly,";
    assert_eq!(failures(local, ""), [(Some(0), true)]);
    assert_eq!(failures(local, &expect(r#"on: "p1","#)), []);
    assert_eq!(failures(local, &expect(r#"on: "p2","#)), [(Some(0), true), (Some(1), false)]);
    assert_eq!(failures(local, &expect("")), [(None, false)]);

    assert_eq!(failures("", "").len(), 1);
    assert_eq!(failures("", &expect("")), []);
    assert_eq!(failures("", &expect(r#"on: "p1","#)), [(None, true)]);
}

#[test]
fn a_fault_is_never_told_of_an_actor_that_the_client_lacks() {
    let cast = chain("", &[r#"WaitDelay(seconds: "1 / self.Tally")"#]);
    let (mut table, hero, _) = Table::duel(&[("Cast.ability", &cast)]);
    let unseen = table.drive().spawn("Fighter").unwrap();
    table.input(0, hero, Input::activate(table.id("Cast")).at(unseen)).unwrap();
    let events = table.play(0.5).seats[0].events.iter();
    let faults = events.filter(|event| matches!(event.kind, EventKind::Warning(_)));
    assert_eq!(faults.map(|event| event.actor).collect::<Vec<_>>(), [hero]);
}
