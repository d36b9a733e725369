//! Packets that are damaged, or made up by someone who knows how to seal them.

use gasworks_runtime::net::*;
use gasworks_runtime::*;

use super::table::*;
use crate::generated_clocks::put_on_clocks;
use crate::generated_graphs::{self, ABILITIES, random_library_with};

const SESSION: u64 = 1;

fn sealed(body: &[u8]) -> Vec<u8> {
    [body, &crc32fast::hash(&[&SESSION.to_le_bytes(), body].concat()).to_le_bytes()].concat()
}

/// With a few bytes changed, and a checksum that fits.
fn forged(packet: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut body = packet[..packet.len() - 4].to_vec();
    for _ in 0..=dice.below(2) {
        let place = dice.below(body.len() as u64) as usize;
        body[place] =
            [0, 1, 0x7f, 0xff, body[place].wrapping_add(1), body[place] ^ 0x40][dice.below(6) as usize];
    }
    sealed(&body)
}

/// Every other one is on clocks, whose rates `Mark` and `Hit` change.
fn library_of(seed: u64) -> Library {
    if seed.is_multiple_of(2) {
        return random_library_with(seed, &[], [""; 4]);
    }
    let settings = r#"(format: 1, default_clock: "Body", clocks: [(name: "Round"),
            (name: "Body", rate: "1.3 - stacks(self, 'Mark') / 2"), (name: "Quick", rate: "self.Health / 300")],
        tasks: [(name: "Walk", inputs: {"far": Number}, exits: ["arrived", "stuck"], stand_in: (seconds: "far / 2"))])"#;
    let library = random_library_with(seed, &[("gasworks", settings)], [""; 4]);
    put_on_clocks(&mut generated_graphs::Dice::new(seed, false), &library)
}

/// Plays a busy game, and has `meddle` look at it in each frame.
fn play(seed: u64, mut meddle: impl FnMut(&mut Table)) -> Table {
    let mut table = Table::of(&library_of(seed), seed);
    let [hero, rival] = [(); 2].map(|()| table.drive().spawn("Caster").unwrap());
    table.give(hero, Some(0));
    table.server.set_replication(rival, Replication::Full);
    table.join(Line::default());
    for frame in 0..120 {
        let _some_are_refused =
            table.input(0, hero, Input::activate(table.id(ABILITIES[frame % 2])).at(rival));
        if frame % 10 == 0 {
            let spec = table.world.spec(["Mark", "Form", "Hit"][frame % 3], rival).unwrap();
            [hero, rival].into_iter().for_each(|target| _ = table.drive().apply(&spec, target));
            table.drive().advance_clock(rival, "Turn", 0.25).unwrap();
        }
        meddle(&mut table);
        table.frame();
    }
    table
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("PROPTEST_CASES").map_or(4, |cases| cases.parse().unwrap())
}

#[test]
fn a_forged_update_never_panics_or_hangs_a_client() {
    let mut dice = Dice(1);
    for seed in seeds() {
        play(seed, |table| {
            let (mut server, mut world) = (table.server.clone(), table.world.clone());
            server.advance(&mut world, &mut NoHost, FRAME);
            let Some((_, packet)) = server.poll_transmit() else { return };
            for _ in 0..12 {
                let mut client = table.seats[0].client.clone();
                client.receive(&forged(&packet, &mut dice), &mut NoHost);
                client.advance(Micros::new(500_000), &mut NoHost);
                for actor in client.world().actors().collect::<Vec<_>>() {
                    let _ = client.input(actor, Input::activate(table.id("A0")), &mut NoHost);
                    assert!(!client.world().dump(actor).unwrap().is_empty());
                }
                client.receive(&packet, &mut NoHost);
                assert!(client.poll_transmit().is_none_or(|packet| packet.len() <= MTU));
            }
        });
    }
}

#[test]
fn forged_inputs_never_panic_or_hang_a_server_or_reach_anothers_actor() {
    let mut dice = Dice(1);
    for seed in seeds() {
        play(seed, |table| {
            let Some(packet) = table.seats[0].client.clone().poll_transmit() else { return };
            for _ in 0..3 {
                let (mut server, mut world) = (table.server.clone(), table.world.clone());
                server.receive(&world, id(0), &forged(&packet, &mut dice));
                world.drain_events().for_each(drop);
                (0..3).for_each(|_| server.advance(&mut world, &mut NoHost, Micros::new(100_000)));
                let rival = world.actors().nth(1).unwrap();
                let is_asked = |event: &Event| {
                    event.cause.is_none() && matches!(event.kind, EventKind::Activated { .. })
                };
                assert!(!world.drain_events().any(|event| event.actor == rival && is_asked(&event)));
            }
        });
    }
}

#[test]
fn garbage_changes_nothing() {
    let mut dice = Dice(1);
    let table = play(0, |table| {
        let noise: Vec<u8> = (0..dice.below(1500)).map(|_| [0, 2, 3, 0xff][dice.below(4) as usize]).collect();
        table.server.receive(&table.world, id(dice.below(2) as usize), &noise);
        table.seats[0].client.receive(&noise, &mut NoHost);
    });
    assert_eq!(table.seats[0].events, play(0, |_| {}).seats[0].events);
}

#[test]
fn another_protocol_is_refused_with_the_reason() {
    let (mut table, ..) = Table::duel(&[]);
    // A hello of session 1 in protocol 9, with no library and at time 0.
    table.server.receive(&table.world, id(7), &sealed(&[0, 1, 9, 0, 0]));
    let (_, refusal) = table.server.poll_transmit().unwrap();
    let mut client = Client::new(table.world.library(), SESSION);
    client.receive(&refusal, &mut NoHost);
    let Status::Refused(why) = client.status() else { panic!() };
    assert!(why.to_string().starts_with("the server speaks protocol 5 and the client 9"), "{why}");
    assert_eq!(client.poll_transmit(), None);
}

#[test]
fn a_client_that_talks_but_never_acknowledges_is_dropped_before_its_cues_fill_the_memory() {
    let (mut table, hero, _) = Table::duel(&[("Spark", r#"(cues: ["Cue.Glow"])"#)]);
    let talk = std::iter::repeat_with(|| {
        table.seats[0].client.advance(FRAME, &mut NoHost);
        table.seats[0].client.poll_transmit()
    })
    .flatten()
    .next()
    .unwrap();
    for _ in 0..20 {
        (0..1000).for_each(|_| table.apply("Spark", hero, hero));
        table.server.receive(&table.world, id(0), &talk);
        table.server.advance(&mut table.world, &mut NoHost, Micros::new(40_000));
    }
    assert!(table.notices().contains(&Notice::Left(id(0))));
}
