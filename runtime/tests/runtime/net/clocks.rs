//! Hitstop, haste and turns on clients.

use gasworks_runtime::*;

use super::table::*;
use crate::arena::{File, seconds};

/// Strength starts at 10, and Secret at 7.
const SETTINGS: File<'_> = (
    "gasworks",
    r#"(format: 1, default_clock: "Body",
        clocks: [(name: "Body", rate: "self.Strength / 10"), (name: "Inner", rate: "self.Secret * 3")])"#,
);
const FREEZE: File<'_> = (
    "Freeze",
    r#"(clock: "World", duration: Seconds(0.5), modifiers: [(attribute: "Strength", op: Override, magnitude: 0)])"#,
);
const HASTE: File<'_> =
    ("Haste", r#"(duration: Seconds(1), modifiers: [(attribute: "Strength", op: Multiply, magnitude: 3)])"#);
const SWING: File<'_> = ("Swing.montage", "(length: 2)");
const COST: &str = r#"cost: [(attribute: "Mana", amount: 50)],"#;

fn duel(files: &[File<'_>]) -> (Table, ActorId, ActorId) {
    Table::duel(&[&[SETTINGS, FREEZE, HASTE, SWING], files].concat())
}

fn told(table: &Table, seat: usize) -> Vec<String> {
    let body: ClockId = table.id("Body");
    let told = table.seats[seat].events.iter().filter_map(|event| match event.kind {
        EventKind::RateChanged { clock, rate, .. } if clock == body => Some(format!("rate {rate}")),
        EventKind::MontageStarted { rate, .. } => Some(format!("started {rate}")),
        EventKind::MontageRate { rate, .. } => Some(format!("montage {rate}")),
        EventKind::MontageEnded { end, .. } => Some(format!("{end:?}")),
        EventKind::Advanced { by, to, .. } => Some(format!("by {by} to {to}")),
        _ => None,
    });
    told.collect()
}

fn left(world: &World, actor: ActorId) -> Vec<Option<Micros>> {
    world.effects(actor).unwrap().map(|own| own.remaining()).collect()
}

#[test]
fn a_players_own_hitstop_and_haste_are_predicted_and_everyone_hears_of_each_rate_once() {
    for (effect, rate) in [("Freeze", 0), ("Haste", 3)] {
        let apply = format!(r#"ApplyEffect(effect: "{effect}", to: Owner)"#);
        let slash = chain("cooldown: (seconds: 1),", &[&apply, r#"PlayMontage(montage: "Swing")"#]);
        let (mut table, hero, _) = duel(&[("Slash.ability", &slash)]);
        table.cast(0, hero, "Slash");
        assert_eq!(table.view(0).rate(hero, "Body"), Ok(f64::from(rate)));
        assert_eq!(table.play(4.0).story(0), ["predicted", "confirmed"]);
        for seat in [0, 1] {
            let expected =
                [&format!("rate {rate}"), &format!("started {rate}"), "rate 1", "montage 1", "Completed"];
            assert_eq!(told(&table, seat), expected, "seat {seat}");
        }
    }
}

#[test]
fn a_hitstop_from_the_server_holds_the_montage_on_every_client() {
    let (mut table, hero, rival) =
        duel(&[("Slash.ability", &chain("", &[r#"PlayMontage(montage: "Swing")"#]))]);
    table.cast(0, hero, "Slash");
    table.play(1.0).apply("Freeze", rival, hero);
    table.play(0.3);
    let position = |world: &World| world.montages(hero).unwrap().next().unwrap().position();
    assert_eq!([position(table.view(0)), position(table.view(1))], [position(&table.world); 2]);
    table.play(3.0);
    for seat in [0, 1] {
        assert_eq!(
            told(&table, seat),
            ["started 1", "rate 0", "montage 0", "rate 1", "montage 1", "Completed"]
        );
    }
}

#[test]
fn a_rejected_hitstop_and_a_rejected_turn_are_taken_back() {
    let stall =
        chain(COST, &[r#"Do(to: Owner, steps: [Apply(effect: "Freeze", on: Source), Advance(on: Source)])"#]);
    let (mut table, hero, _) = duel(&[("Stall.ability", &stall)]);
    table.cast(0, hero, "Stall");
    table.drive().set_base(hero, "Mana", 0.0).unwrap();
    assert_eq!(told(table.play(2.0), 0), ["rate 0", "by 1 to 1", "rate 1", "by -1 to 0"]);
    assert_eq!(told(&table, 1), [""; 0]);
}

#[test]
fn a_players_own_turn_is_predicted_with_all_that_comes_due() {
    let poison = r#"(duration: Turns(2), period: (every: 1, on_application: false),
        modifiers: [(attribute: "Damage", op: Add, magnitude: 10)])"#;
    let end = chain("cooldown: (turns: 1),", &["Do(to: Owner, steps: [Advance(on: Source)])"]);
    let (mut table, hero, rival) = duel(&[("Poison", poison), ("Pass.ability", &end)]);
    table.apply("Poison", rival, hero);
    table.play(1.0).forget();
    table.cast(0, hero, "Pass");
    table.cast(0, hero, "Pass");
    assert_eq!((table.view(0).current(hero, "Health"), left(table.view(0), hero)), (Ok(980.0), vec![]));
    assert_eq!(table.play(1.0).story(0), ["predicted", "predicted", "confirmed", "confirmed"]);
    assert_eq!(told(&table, 0), ["by 1 to 1", "by 1 to 2"]);
    assert_eq!(table.view(1).clock(hero, "Turn"), Ok(2.0));
}

#[test]
fn a_rate_that_reads_a_secret_is_sent_to_its_own_player_alone() {
    let own = r#"(duration: Seconds(900), clock: "Inner")"#;
    let lent = r#"(duration: Seconds(600), clock: "Inner", clock_of: Source)"#;
    let (mut table, hero, rival) = duel(&[("Own", own), ("Lent", lent)]);
    table.server.set_replication(hero, Replication::Full);
    let secret = 7.0 + std::f64::consts::FRAC_1_PI;
    table.drive().set_base(hero, "Secret", secret).unwrap();
    table.apply("Own", hero, hero);
    table.apply("Lent", hero, rival);
    table.play(2.0);
    let has_rate = |seat: usize| {
        table.seats[seat]
            .sent
            .iter()
            .any(|packet| packet.windows(8).any(|own| own == (secret * 3.0).to_le_bytes()))
    };
    assert_eq!([has_rate(0), has_rate(1)], [true, false]);
    assert_eq!([0, 1].map(|seat| table.view(seat).rate(hero, "Inner")), [Ok(secret * 3.0), Ok(1.0)]);
    assert!(left(table.view(0), hero)[0] < Some(seconds(860.0)));
    assert_eq!(
        [hero, rival].map(|actor| left(table.view(1), actor)),
        [900.0, 600.0].map(|all| [Some(seconds(all))])
    );
    table.play(41.0);
    assert!([hero, rival].into_iter().all(|actor| left(table.view(1), actor).is_empty()));
}

#[test]
fn an_effect_on_the_clock_of_a_hidden_source_waits_for_the_server() {
    let (mut table, hero, rival) = duel(&[("Bond", "(duration: Seconds(2), clock_of: Source)")]);
    table.server.set_relevant(id(0), rival, false);
    table.drive().set_base(rival, "Strength", 1.0).unwrap();
    table.play(1.0).apply("Bond", rival, hero);
    assert_eq!(left(table.play(9.0).view(0), hero), [Some(seconds(2.0))]);
    table.server.set_relevant(id(0), rival, true);
    let seen = left(table.play(1.0).view(0), hero)[0].unwrap().seconds();
    assert!((0.95..=1.0).contains(&seen), "{seen}");
    assert_eq!(left(table.play(11.0).view(0), hero), []);
}

#[test]
fn no_time_on_a_secret_clock_tells_others_its_rate() {
    let timed = r#"(duration: Seconds(600), clock: "Inner", stacking: (by: Target, limit: 1),
        on_removed: [Cue(cue: "Cue.Glow", magnitude: "elapsed")])"#;
    let (mut table, hero, _) = duel(&[("Timed", timed)]);
    table.server.set_replication(hero, Replication::Full);
    for _ in 0..2 {
        table.apply("Timed", hero, hero);
        table.play(1.0);
    }
    let end = |seat: usize| {
        table.seats[seat].events.iter().rev().find_map(|event| match event.kind {
            EventKind::Applied { left, .. } | EventKind::Altered { left, .. } => left,
            _ => None,
        })
    };
    assert_eq!((end(1), left(table.view(1), hero)[0]), (Some(seconds(600.0)), Some(seconds(600.0))));
    assert!((seconds(570.0)..seconds(590.0)).contains(&left(table.view(0), hero)[0].unwrap()));
    table.drive().remove_matching(hero, &EffectFilter::default()).unwrap();
    table.play(1.0);
    let told = [0, 1].map(|seat| {
        table.seats[seat].events.iter().find_map(|event| match &event.kind {
            EventKind::Cue { magnitude, .. } => Some(*magnitude > 0.0),
            _ => None,
        })
    });
    assert_eq!(told, [Some(true), Some(false)]);
}
