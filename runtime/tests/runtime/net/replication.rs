//! Who is sent what, when, and in how many bytes.

use gasworks_runtime::net::*;
use gasworks_runtime::*;

use super::table::*;
use crate::arena::library;

const BUFF: (&str, &str) = (
    "Buff",
    r#"(duration: Infinite, grants: ["Red"], cues: ["Cue.Glow"], modifiers: [(attribute: "Stat", op: Add, magnitude: 5)])"#,
);
const GLOW: (&str, &str) = ("Glow.cue", r#"(tag: "Cue.Glow", kind: Looping)"#);

#[test]
fn everyone_gets_attributes_tags_and_cues_and_the_mode_says_who_gets_effects() {
    for (mode, effects) in [("Full", [1, 1]), ("Mixed", [1, 0]), ("Minimal", [0, 0])] {
        let fighter = format!(r#"(sets: ["Vitals"], replication: {mode})"#);
        let (mut table, hero, _) = Table::duel(&[BUFF, GLOW, ("Fighter.actor", &fighter)]);
        table.apply("Buff", hero, hero);
        table.play(0.5);
        for (seat, effects) in effects.into_iter().enumerate() {
            let view = table.view(seat);
            assert_eq!((view.current(hero, "Stat"), view.has_tag(hero, "Red")), (Ok(105.0), Ok(true)));
            assert_eq!(
                (view.effects(hero).unwrap().count(), table.story(seat)),
                (effects, vec!["OnActive".to_owned(), "WhileActive".to_owned()])
            );
            assert_eq!(view.current(hero, "Secret").is_ok(), seat == 0);
        }
    }
}

#[test]
fn a_late_joiner_and_one_who_comes_back_get_the_state_and_while_active_only() {
    let (mut table, hero, _) = Table::duel(&[BUFF, GLOW]);
    table.apply("Buff", hero, hero);
    let late = table.play(0.5).join(Line { latency: 50, loss: 20, ..Line::default() });
    assert_eq!(table.play(2.0).story(late), ["WhileActive"]);

    table.forget().seats[0].line.loss = 100;
    table.play(6.0);
    assert_eq!(
        (table.seats[0].client.status(), table.notices()),
        (Status::Connecting, vec![Notice::Left(id(0))])
    );
    table.drive().set_base(hero, "Tally", 3.0).unwrap();
    table.seats[0].line.loss = 0;
    assert_eq!(table.play(1.0).story(0), ["destroyed", "WhileActive"]);
    assert_eq!((table.view(0).current(hero, "Tally"), table.seats[0].client.owns(hero)), (Ok(3.0), true));
}

#[test]
fn an_actor_that_stops_being_relevant_despawns_and_comes_back_as_it_is_by_then() {
    let (mut table, hero, _) = Table::duel(&[]);
    table.server.set_visible(hero, false);
    assert_eq!((table.play(0.5).view(0).contains(hero), table.view(1).contains(hero)), (true, false));
    table.drive().set_base(hero, "Tally", 3.0).unwrap();
    table.play(0.5).server.set_relevant(id(1), hero, true);
    assert_eq!(table.play(0.5).view(1).current(hero, "Tally"), Ok(3.0));
}

#[test]
fn an_update_rate_slows_what_others_get_but_not_its_owner() {
    let (mut table, hero, _) = Table::duel(&[("Fighter.actor", r#"(sets: ["Vitals"], update_rate: 2)"#)]);
    for count in 1..=20 {
        table.drive().set_base(hero, "Tally", count.into()).unwrap();
        table.play(0.1);
    }
    table.play(1.0);
    // One at once, and then one after each half second of the two.
    assert_eq!((table.values(0, hero, "Tally").len(), table.values(1, hero, "Tally").len()), (20, 5));
}

#[test]
fn an_attribute_that_always_notifies_does_so_even_when_it_was_predicted() {
    let (mut table, hero, _) =
        Table::duel(&[("Fire.ability", &chain(r#"cost: [(attribute: "Ammo", amount: 1)],"#, &[]))]);
    table.cast(0, hero, "Fire");
    assert_eq!(
        (table.play(1.0).values(0, hero, "Ammo"), table.values(1, hero, "Ammo")),
        (vec![4.0, 4.0], vec![4.0])
    );
}

#[test]
fn idle_actors_cost_no_bytes_and_a_crowd_arrives_whole_over_a_bad_line() {
    let idle_bytes = |crowd: usize| {
        let (mut table, ..) = Table::duel(&[BUFF]);
        for _ in 0..crowd {
            let actor = table.drive().spawn("Fighter").unwrap();
            table.apply("Buff", actor, actor);
        }
        table.seats[1].line.loss = 20;
        assert_eq!(table.play(6.0).view(1).actors().count(), crowd + 2);
        let table = table.forget().play(2.0);
        table.bytes(0) / table.seats[0].sent.len()
    };
    // Only the count of updates may have grown by a byte.
    assert!(idle_bytes(1000) <= idle_bytes(0) + 1);
}

#[test]
fn an_own_actor_that_takes_many_packets_arrives_over_a_bad_line() {
    let (mut table, hero, _) = Table::duel(&[BUFF]);
    table.seats[0].line.loss = 20;
    (0..1000).for_each(|_| table.apply("Buff", hero, hero));
    assert_eq!(table.play(3.0).view(0).effects(hero).unwrap().count(), 1000);
}

#[test]
fn a_context_costs_only_what_it_has() {
    let bytes = |context: fn(&Table) -> Context| {
        let (mut table, hero, _) = Table::duel(&[("Mark", "(duration: Infinite)")]);
        table.server.set_replication(hero, Replication::Full);
        table.play(1.0).forget();
        let spec = table.world.spec("Mark", hero).unwrap().with_context(context(&table));
        table.drive().apply(&spec, hero).unwrap();
        table.play(1.0).seats[1].sent.iter().map(Vec::len).max().unwrap()
    };
    let plain = bytes(|_| Context::default());
    // A byte for which parts there are, one for how many fields, and one each for its name and its value.
    assert_eq!(bytes(|table| Context::default().with_field(table.id("critical"), 1.0)), plain + 4);
    assert_eq!(bytes(|table| Context::default().with_field(table.id("blocked"), 1.0)), plain + 4);
    assert_eq!(bytes(|_| Context::default().with_origin([0.1; 3])), plain + 1 + 3 * 9);
}

#[test]
fn another_library_is_refused_with_the_reason_also_after_a_swap() {
    let (mut table, ..) = Table::duel(&[]);
    let other = library(&[]);
    table.drive().swap_library(&other).unwrap();
    let Status::Refused(why) = table.play(1.0).seats[0].client.status() else { panic!() };
    assert!(why.to_string().ends_with("give both the same bundle"));
    assert!(table.notices().contains(&Notice::Refused(id(0), why)));

    table.seats[0].client = Client::new(&other, 9);
    assert_eq!(table.play(1.0).view(0).actors().count(), 2);
}

#[test]
fn a_servers_recording_replays_its_clients_inputs() {
    let (mut table, hero, _) =
        Table::duel(&[("Fire.ability", &chain(r#"cost: [(attribute: "Ammo", amount: 1)],"#, &[]))]);
    table.world.start_recording();
    table.cast(0, hero, "Fire");
    let recording = Recording::read(&table.play(1.0).world.stop_recording()).unwrap();
    let mut playback = scenario::Playback::of_recording(&recording.parts()[0], scenario::Options::default());
    playback.play(&mut NoHost).unwrap();
    assert_eq!((playback.world().current(hero, "Ammo"), playback.is_out_of_step()), (Ok(4.0), false));
}

#[test]
fn a_game_that_is_started_again_gets_everything_whatever_its_session_number() {
    let (mut table, ..) = Table::duel(&[]);
    // The same number is noticed, a higher one takes over, and a lower one waits for the old session to time out.
    for (session, wait) in [(1, 1.0), (9, 1.0), (3, 7.0)] {
        table.seats[0].client = Client::new(table.world.library(), session);
        assert_eq!(table.play(wait).view(0).actors().count(), 2, "{session}");
    }
}

#[test]
fn a_hello_that_comes_after_its_session_has_ended_does_not_leave_the_client_stale() {
    let (mut table, hero, _) = Table::duel(&[]);
    let hello = Client::new(table.world.library(), 1).poll_transmit().unwrap();
    table.server.disconnect(id(1));
    let _lost_goodbye = table.server.poll_transmit();
    table.drive().set_base(hero, "Tally", 3.0).unwrap();
    table.server.receive(&table.world, id(1), &hello);
    assert_eq!(table.play(1.0).view(1).current(hero, "Tally"), Ok(3.0));
}
