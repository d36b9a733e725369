//! Playing a scenario on a server and clients.

use gasworks_runtime::scenario::{Options, Outcome, Playback, Transmission, Verdict};
use gasworks_runtime::*;

use crate::arena::*;

const ROUGH: &str = "network: (latency: 0.1, jitter: 0.08, loss: 0.2),";
const CHOOSES: &str = r#"priorities: [(ability: "Count")]"#;

/// `Count` adds 1 to the hero's Tally, twice a second at most.
fn playback(duration: u32, network: &str, hero: &str, steps: &str, options: Options) -> Playback {
    let scenario = format!(
        r#"(duration: {duration}, {network} steps: [{steps}], actors: {{
            "hero": (template: "Fighter", client: "p1", abilities: [(ability: "Count", input: "Bonus")], {hero})}})"#
    );
    let files = [
        ("Story.scenario", &*scenario),
        ("Add", &instant("Tally", "Add", "1")),
        (
            "Count.ability",
            r#"(cooldown: (seconds: 0.5), graph: (nodes: {"pay": Commit, "add": ApplyEffect(effect: "Add", to: Owner)},
                wires: [("activated", "pay"), ("pay.committed", "add")]))"#,
        ),
    ];
    Playback::new(&library(&files), "Story", options.watch_clients().listen(Interest::ALL)).unwrap()
}

fn found(mut playback: Playback) -> Vec<f64> {
    playback.play(&mut NoHost).unwrap();
    let actual = |verdict| if let Verdict::Checked { actual, .. } = verdict { Some(actual) } else { None };
    playback.drain_outcomes().filter_map(|outcome| actual(outcome.verdict)).collect()
}

/// The server's events, p1's, its packets and the steps' outcomes.
type Story = (Vec<Event>, Vec<Event>, Vec<Transmission>, Vec<Outcome>);

fn story(mut playback: Playback, slice: u64) -> Story {
    for until in (0..playback.duration().get()).step_by(slice as usize) {
        playback.play_until(Micros::new(until), &mut NoHost).unwrap();
        playback = playback.clone();
    }
    playback.play(&mut NoHost).unwrap();
    let (server, client) = (playback.drain_events().collect(), playback.drain_client_events(0).collect());
    let traffic = playback.drain_traffic(0).collect();
    (server, client, traffic, playback.drain_outcomes().collect())
}

#[test]
fn neither_frames_nor_slices_show_in_a_run_over_a_rough_link_but_the_seed_does() {
    let steps = r#"(at: 0, on: "p1", do: Expect(value: "hero.Tally", is: 0), every: 0.37)"#;
    let play = |options, slice| story(playback(3, ROUGH, CHOOSES, steps, options), slice);
    let whole = play(Options::default(), 9_000_000);
    assert_eq!(play(Options::default().frame(seconds(0.007)), 9_000_000), whole);
    assert_eq!(play(Options::default(), 12_500), whole);
    assert_ne!(play(Options::default().seed(1), 9_000_000).2, whole.2);
}

#[test]
fn the_link_delays_reorders_and_loses_as_it_is_told() {
    let (.., traffic, _) = story(playback(40, ROUGH, CHOOSES, "", Options::default()), 90_000_000);
    let arrivals: Vec<_> = traffic.iter().filter_map(|sent| Some((sent, sent.arrives?))).collect();
    assert!(arrivals.iter().all(|(sent, at)| (seconds(0.1)..=seconds(0.18)).contains(&(*at - sent.at))));
    assert!(!arrivals.iter().filter(|(sent, _)| sent.is_upward).is_sorted_by_key(|(_, at)| at));
    let lost = 1.0 - arrivals.len() as f64 / traffic.len() as f64;
    assert!((lost - 0.2).abs() < 0.06, "{lost} of {}", traffic.len());
}

#[test]
fn a_client_joins_the_scene_that_the_first_steps_set_and_can_act_at_once() {
    let steps = r#"
        (at: 0, do: SetBase(actor: "hero", attribute: "Tally", value: 10)),
        (at: 0, on: "p1", do: Activate(actor: "hero", ability: "Count")),
        (at: 0, on: "p1", do: Expect(value: "hero.Tally", is: 0)),
        (at: 0, do: Expect(value: "hero.Tally", is: 0)),
        (at: 1, on: "observer", do: Expect(value: "hero.Tally", is: 0)),
        (at: 1, on: "p1", do: ExpectEvent(event: Confirmed, of: "Count")),
        (at: 1, on: "p1", do: ExpectEvent(event: Corrected, of: "Tally"))"#;
    let lagged = playback(1, "network: (latency: 0.1),", "", steps, Options::default());
    assert_eq!(found(lagged), [11.0, 10.0, 11.0, 1.0, 0.0]);
    // With no network there is one machine, and nothing to expect of predictions.
    assert_eq!(found(playback(1, "", "", steps, Options::default())), [11.0; 3]);
}

#[test]
fn a_priority_list_is_followed_on_the_client_as_often_as_with_no_lag_and_a_minute_is_little_work() {
    let steps = r#"
        (at: 59.9, on: "p1", do: ExpectEvent(event: Predicted, of: "Count")),
        (at: 59.9, do: Expect(value: "hero.Tally", is: 0))"#;
    let options = Options::default().most_work(300_000);
    assert_eq!(found(playback(60, "network: (latency: 0.2),", CHOOSES, steps, options)), [60.0 / 0.5; 2]);
}

#[test]
fn a_clients_events_are_stamped_with_the_time_at_which_its_player_saw_them() {
    let steps = r#"(at: 1, on: "p1", do: Activate(actor: "hero", ability: "Count"))"#;
    let (_, seen, ..) =
        story(playback(2, "network: (latency: 0.2),", "", steps, Options::default()), 9_000_000);
    let cooldowns =
        seen.iter().filter(|event| event.at > Micros::ZERO).filter_map(|event| match event.kind {
            EventKind::CooldownChanged { next, .. } => Some((event.at, next)),
            _ => None,
        });
    assert_eq!(cooldowns.collect::<Vec<_>>(), [(seconds(1.0), Some(seconds(1.5))), (seconds(1.5), None)]);
}

#[test]
fn an_endless_networked_scenario_is_stopped() {
    let mut endless = playback(1_000_000_000, ROUGH, "", "", Options::default().most_work(10_000));
    assert!(endless.play(&mut NoHost).is_err());
}

#[test]
fn a_clients_step_that_no_player_may_ask_for_shows_as_rejected() {
    let steps = r#"
        (at: 1, do: Revoke(actor: "hero", ability: "Count")), (at: 1, do: Grant(actor: "hero", ability: "Count")),
        (at: 2, on: "p1", do: Activate(actor: "hero", ability: "Count")),
        (at: 3, on: "p1", do: ExpectEvent(event: Rejected, of: "Count", count: 1)), (at: 3, do: Expect(value: "hero.Tally", is: 0)),
    "#;
    assert_eq!(found(playback(3, "network: (latency: 0.1),", "", steps, Options::default())), [1.0, 0.0]);
}

#[test]
fn packets_do_not_multiply_the_work_of_projectiles_in_a_crowd() {
    let players = (0..10).map(|n| {
        format!(r#""p{n}": (template: "Fighter", client: "p{n}", abilities: [(ability: "Shoot")]),"#)
    });
    let crowd = (0..200).map(|n| format!(r#""c{n}": (template: "Fighter"),"#));
    let actors: String = players.chain(crowd).collect();
    let steps: String =
        (0..10).map(|n| format!(r#"(at: 0, do: Activate(actor: "p{n}", ability: "Shoot")),"#)).collect();
    let scenario = format!("(duration: 2, network: (latency: 0.1), actors: {{{actors}}}, steps: [{steps}])");
    let shoot = r#"(graph: (nodes: {"bolt": LaunchProjectile(effect: "Add", speed: 1, lifetime: 3)}, wires: [("activated", "bolt")]))"#;
    let library = library(&[
        ("Story.scenario", &scenario),
        ("Shoot.ability", shoot),
        ("Add", &instant("Tally", "Add", "1")),
    ]);
    // To hold each projectile against each actor in each of the clients' frames would take this much alone.
    let options = Options::default().most_work(10 * 210 * 2 * 60);
    let mut playback = Playback::new(&library, "Story", options).unwrap();
    playback.play(&mut NoHost).unwrap();
    assert_eq!(playback.stage().flights().len(), 10);
}
