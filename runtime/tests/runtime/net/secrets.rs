//! What is computed from an `owner_only` value is as secret as it is.

use gasworks_runtime::net::*;
use gasworks_runtime::*;

use super::table::*;
use crate::arena::File;

/// Its eight bytes turn up nowhere by chance.
const CANARY: f64 = 7.0 + std::f64::consts::FRAC_1_PI;

const PURSE: &str = r#"(attributes: [
    (name: "Copy", derived: "self.Secret"), (name: "CopyOfCopy", derived: "1 * self.Copy"),
    (name: "Capped", base: 50, max: "self.Secret"), (name: "Buffed"),
    (name: "Rank", derived: "floor(self.Secret)", owner_only: false), (name: "Title", derived: "self.Rank + 1"),
    (name: "Mail", meta: true, on_execute: [Cue(cue: "Cue.Glow", magnitude: "amount")]),
])"#;

/// Two players and an observer. Effects are sent to all, and the hero's secret is the canary.
fn table(files: &[File<'_>]) -> (Table, ActorId, ActorId) {
    let common = [
        ("Purse.attributes", PURSE),
        ("Fighter.actor", r#"(sets: ["Vitals", "Purse"], replication: Full)"#),
        ("Glow.cue", r#"(tag: "Cue.Glow")"#),
    ];
    let (mut table, hero, rival) = Table::duel(&[&common, files].concat());
    table.join(Line::default());
    table.drive().set_base(hero, "Secret", CANARY).unwrap();
    table.play(1.0);
    (table, hero, rival)
}

/// Whether the rival's player, or the observer, was ever sent the canary.
fn leaks(table: &mut Table) -> bool {
    let mut packets = table.play(1.0).seats[1..].iter().flat_map(|seat| &seat.sent);
    let forms = [CANARY, -CANARY].map(f64::to_le_bytes);
    packets.any(|packet| packet.windows(8).any(|bytes| forms.iter().any(|form| form == bytes)))
}

fn magnitudes(table: &Table, seat: usize) -> Vec<f64> {
    let played = table.seats[seat].events.iter().filter_map(|event| match &event.kind {
        EventKind::CuePlayed { parameters, .. } => Some(parameters.magnitude),
        _ => None,
    });
    played.collect()
}

#[test]
fn an_attribute_that_is_derived_from_a_secret_or_bounded_by_one_is_secret_unless_it_says_otherwise() {
    let (mut table, hero, _) = table(&[]);
    assert!(!leaks(&mut table));
    for name in ["Copy", "CopyOfCopy", "Capped"] {
        assert!(table.view(1).current(hero, name).is_err(), "{name}");
        assert_eq!(table.view(0).current(hero, name), table.world.current(hero, name));
    }
    assert_eq!(["Rank", "Title"].map(|name| table.view(1).current(hero, name)), [Ok(7.0), Ok(8.0)]);
}

#[test]
fn a_lasting_modifier_that_reads_its_holders_secret_derives_a_secret() {
    let buff =
        r#"(duration: Infinite, modifiers: [(attribute: "Buffed", op: Add, magnitude: "target.Secret")])"#;
    let (mut table, hero, rival) = table(&[("Buff", buff)]);
    table.apply("Buff", rival, hero);
    assert!(!leaks(&mut table));
    assert_eq!(table.view(0).current(hero, "Buffed"), Ok(CANARY));
}

/// Each carries `SECRET` somewhere that is sent.
const CARRIERS: [&str; 12] = [
    r#"(duration: Infinite, vars: {"x": "SECRET"})"#,
    r#"(duration: Infinite, vars: {"x": 0}, on_applied: [Let(name: "y", value: "SECRET"), Set(name: "x", value: "y")])"#,
    r#"(duration: Infinite, exclusive: (group: "Red", rank: "SECRET"))"#,
    r#"(duration: Infinite, modifiers: [(attribute: "Stat", op: Add, magnitude: "0 * snapshot(custom('Double', SECRET / 2))")])"#,
    r#"(duration: Infinite, modifiers: [(attribute: "Stat", op: Add, magnitude: "0 * custom('Double', SECRET / 2)")])"#,
    r#"(execution: [Apply(effect: "Lasting", level: "SECRET")])"#,
    r#"(execution: [Apply(effect: "Relay", caller: {"Data": "SECRET"})])"#,
    r#"(execution: [SetContext(field: "critical", value: "SECRET"), Cue(cue: "Cue.Glow")])"#,
    r#"(execution: [Cue(cue: "Cue.Glow", magnitude: "SECRET")])"#,
    r#"(cues: ["Cue.Glow"], modifiers: [(attribute: "Damage", op: Add, magnitude: "SECRET")])"#,
    r#"(modifiers: [(attribute: "Mail", op: Add, magnitude: "SECRET")])"#,
    r#"(execution: [Send(event: "Note", magnitude: "SECRET")])"#,
];

#[test]
fn nothing_that_an_effect_computes_from_a_secret_reaches_another_player() {
    let echo = chain(
        r#"triggers: [Event("Note")],"#,
        &[r#"PlayCue(cue: "Cue.Glow", magnitude: "event.magnitude")"#, "WaitDelay(seconds: 9)"],
    );
    let carries = |carrier: &str, read: &str| {
        let (mut table, hero, rival) = table(&[
            ("Carrier", &carrier.replace("SECRET", read)),
            ("Relay", r#"(execution: [Apply(effect: "Lasting")])"#),
            ("Lasting", "(duration: Infinite)"),
            ("Echo.ability", &echo),
        ]);
        table.apply("Carrier", hero, if read.starts_with("target") { hero } else { rival });
        leaks(&mut table)
    };
    for carrier in CARRIERS {
        assert!(carries(carrier, &CANARY.to_string()), "it carries nothing: {carrier}");
        for read in ["source.Secret", "target.Copy"] {
            assert!(!carries(carrier, read), "{read} in {carrier}");
        }
    }
}

#[test]
fn an_owner_is_sent_the_vars_that_come_from_its_own_secrets() {
    let (mut table, hero, rival) =
        table(&[("Note", r#"(duration: Infinite, vars: {"x": "target.Secret", "y": 3})"#)]);
    table.apply("Note", rival, hero);
    table.play(1.0);
    let vars = |seat| {
        let effect = table.view(seat).effects(hero).unwrap().next().unwrap();
        effect.vars().map(|(_, value)| value).collect::<Vec<_>>()
    };
    assert_eq!([0, 1].map(vars), [[CANARY, 3.0], [0.0, 3.0]]);
}

#[test]
fn a_cue_plays_for_everyone_with_its_magnitude_only_for_the_owner_unless_it_is_public() {
    let earn = r#"(cues: ["Cue.Glow"], modifiers: [(attribute: "Secret", op: Add, magnitude: 50)])"#;
    for (cue, seen) in [(r#"(tag: "Cue.Glow")"#, 0.0), (r#"(tag: "Cue.Glow", public: true)"#, 50.0)] {
        let (mut table, hero, rival) = table(&[("Earn", earn), ("Glow.cue", cue)]);
        table.apply("Earn", hero, rival);
        table.play(1.0);
        assert_eq!([0, 1, 2].map(|seat| magnitudes(&table, seat)), [[seen], [50.0], [seen]]);
    }
}

#[test]
fn a_graph_keeps_anothers_secret_from_its_own_player_who_waits_for_the_server() {
    let spy = r#"(graph: (
        variables: [(name: "x")],
        nodes: {
            "peek": SetVariable(name: "x", value: "target.Secret"), "wait": WaitDelay(seconds: 0.5),
            "watch": WaitAttributeThreshold(attribute: "Tally", is: Above, threshold: "x"),
            "use": ApplyEffect(effect: "Count", to: Owner, stacks: "1 + (x > 7)"),
        },
        wires: [("activated", "peek"), ("peek", "wait"), ("peek", "watch"), ("wait", "use")],
    ))"#;
    let count = r#"(modifiers: [(attribute: "Tally", op: Add, magnitude: 1)])"#;
    let (mut table, hero, rival) = table(&[("Spy.ability", spy), ("Count", count)]);
    table.input(1, rival, Input::activate(table.id("Spy")).at(hero)).unwrap();
    assert!(!leaks(table.play(1.0)));
    assert_eq!(table.values(1, rival, "Tally"), [2.0]);
}

#[test]
fn a_denial_does_not_tell_a_cost_that_is_anothers_secret() {
    let bribe = chain(r#"cost: [(attribute: "Tally", amount: "target.Secret")],"#, &[]);
    let (mut table, hero, rival) = table(&[("Bribe.ability", &bribe)]);
    table.input(1, rival, Input::activate(table.id("Bribe")).at(hero)).unwrap();
    assert!(!leaks(&mut table));
    assert!(table.story(1).last().unwrap().starts_with("rejected"));
}
