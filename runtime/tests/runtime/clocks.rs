//! Running and stepped clocks, beyond the scenarios of `tests/conformance/clocks`.

use gasworks_runtime::*;

use crate::arena::*;
use crate::world::{Ground, ability, doing, ground};

/// `Body` runs at a tenth of Strength, which starts at 10.
const CLOCKS: File<'_> = (
    "gasworks",
    r#"(format: 1, clocks: [(name: "Round"), (name: "Body", rate: "self.Strength / 10")], default_clock: "Body")"#,
);

fn clocked(files: &[File<'_>]) -> Arena<Ground> {
    ground(&[&[CLOCKS], files].concat())
}

fn ticking(fields: &str, every: f64) -> String {
    format!(
        r#"({fields}, period: (every: {every}, on_application: false), execution: [Send(event: "Note", magnitude: "elapsed")])"#
    )
}

impl Arena<Ground> {
    fn turns(&mut self, actor: ActorId, turns: f64) {
        self.drive().advance_clock(actor, "Turn", turns).unwrap();
    }
}

#[test]
fn a_rate_is_held_between_its_limits_and_nan_keeps_the_last() {
    let settings = r#"(format: 1, clocks: [(name: "Body", rate: "if(self.Tally == 7, sqrt(-self.Tally), self.Strength)")])"#;
    let mut arena = ground(&[("gasworks", settings), ("Bare.actor", "()")]);
    let rate = |arena: &Arena<Ground>| arena.world.rate(arena.dummy, "Body").unwrap();
    assert_eq!(rate(&arena), 10.0);
    for (strength, expected) in [(-3.0, 0.0), (1e9, 1000.0), (2.5, 2.5)] {
        arena.set("Strength", strength);
        assert_eq!(rate(&arena), expected);
    }
    arena.set("Tally", 7.0);
    assert_eq!(rate(&arena), 2.5);
    let bare = arena.drive().spawn("Bare").unwrap();
    assert_eq!(arena.world.rate(bare, "Body"), Ok(1.0));
}

#[test]
fn a_rate_follows_tags_and_stacks() {
    let settings = r#"(format: 1, clocks: [(name: "Body", rate: "if(has(self, 'State'), 0, 1 + stacks(self, 'Rush'))")])"#;
    let mut arena =
        ground(&[("gasworks", settings), ("Rush", "(duration: Seconds(1), stacking: (limit: 5))")]);
    arena.apply_all(&["Rush", "Rush"]);
    arena.until(2.0);
    arena.tag("State.Wet");
    arena.until(5.0);
    assert_eq!(arena.world.clock(arena.dummy, "Body"), Ok(4.0));
}

#[test]
fn a_due_time_rounds_up_and_rounding_never_adds_up() {
    let mut arena = clocked(&[("Tick", &ticking("duration: Seconds(3)", 1.0))]);
    arena.set("Strength", 30.0);
    arena.apply("Tick");
    arena.until(2.0);
    assert_eq!(arena.note_times(), [0.333_334, 0.666_667, 1.0]);
}

#[test]
fn the_shortest_period_at_the_highest_rate_loses_no_tick() {
    let mut arena = clocked(&[("Tick", &ticking("duration: Seconds(0.1)", 0.001))]);
    arena.set("Strength", 1e9);
    arena.apply("Tick");
    arena.until(1.0);
    assert_eq!((arena.notes().len(), arena.effects().len()), (100, 0));
}

#[test]
fn an_events_end_is_a_forecast_in_the_worlds_time() {
    let mut arena = clocked(&[("Buff", "(duration: Seconds(4))"), ("Guard", "(duration: Turns(2))")]);
    arena.set("Strength", 20.0);
    arena.until(1.0);
    arena.apply_all(&["Buff", "Guard"]);
    let ends = arena.events().into_iter().filter_map(|event| match event.kind {
        EventKind::Applied { ends, .. } => ends,
        _ => None,
    });
    assert_eq!(ends.collect::<Vec<_>>(), [seconds(3.0), Micros::NEVER]);
}

#[test]
fn a_motion_takes_its_clocks_rate() {
    let mut arena = clocked(&[("Push", "(duration: Seconds(2), motion: (way: Away, distance: 10))")]);
    arena.apply("Push");
    for (strength, speed) in [(5.0, 2.5), (0.0, 0.0), (10.0, 5.0)] {
        arena.set("Strength", strength);
        assert_eq!(arena.host.motion.map(|motion| motion.speed), Some(speed));
    }
}

#[test]
fn a_montage_starts_on_a_stopped_clock_and_the_game_hears_of_each_rate() {
    let mut arena = clocked(&[
        ("Swing.montage", "(length: 2)"),
        ("Slash.ability", &ability("", &[r#"PlayMontage(montage: "Swing", rate: 2)"#])),
    ]);
    let hero = arena.hero;
    arena.set_on(hero, "Strength", 0.0);
    arena.start("Slash", arena.dummy).unwrap();
    arena.until(5.0);
    arena.set_on(hero, "Strength", 5.0);
    arena.until(10.0);
    let heard = arena.events().into_iter().filter_map(|event| match event.kind {
        EventKind::MontageStarted { rate, .. } | EventKind::MontageRate { rate, .. } => {
            Some((event.at.seconds(), rate))
        }
        EventKind::MontageEnded { .. } => Some((event.at.seconds(), -1.0)),
        _ => None,
    });
    assert_eq!(heard.collect::<Vec<_>>(), [(0.0, 0.0), (5.0, 1.0), (7.0, -1.0)]);
}

#[test]
fn only_a_stepped_clock_is_advanced_and_by_a_number() {
    let mut arena = clocked(&[]);
    let dummy = arena.dummy;
    assert_eq!(arena.drive().advance_clock(dummy, "Body", 1.0), Err(Error::NotStepped));
    assert_eq!(arena.drive().advance_clock(dummy, "Turn", f64::NAN), Err(Error::InvalidNumber));
    for turns in [0.29, -4.0, 0.0, 0.000_000_9] {
        arena.turns(dummy, turns);
    }
    assert_eq!((arena.world.clock(dummy, "Turn"), arena.world.clock(dummy, "Round")), (Ok(0.29), Ok(0.0)));
}

#[test]
fn one_long_advance_is_the_same_as_many_short_ones() {
    for parts in [1, 10] {
        let mut arena = clocked(&[("Tick", &ticking("duration: Turns(4)", 1.5))]);
        arena.apply("Tick");
        arena.until(100.0);
        for _ in 0..parts {
            arena.turns(arena.dummy, 5.0 / f64::from(parts));
        }
        assert_eq!((arena.notes(), arena.effects().len()), (vec![1.5, 3.0], 0));
    }
}

#[test]
fn an_endless_round_of_turns_is_a_fault_and_no_hang() {
    on_a_small_stack(|| {
        let again = r#"(duration: Infinite, clock: "Turn", period: (every: 1, on_application: false), execution: [STEPS])"#;
        for (steps, turns) in
            [("Advance()", 1.0), ("Advance(on: Source)", 1.0), ("Let(name: \"x\", value: 1)", 1e300)]
        {
            let mut arena = clocked(&[("Again", &again.replace("STEPS", steps))]);
            arena.apply("Again");
            arena.apply_between("Again", arena.dummy, arena.hero);
            arena.turns(arena.dummy, turns);
            assert!(matches!(arena.warnings()[..], [Warning::ChainStopped { .. }]), "{steps}");
            arena.remove("Again");
            let before = arena.world.clock(arena.dummy, "Turn").unwrap();
            arena.turns(arena.dummy, 1.0);
            assert_eq!(arena.world.clock(arena.dummy, "Turn"), Ok(before + 1.0));
        }
    });
}

#[test]
fn a_turn_passed_down_a_long_line_needs_no_deep_stack() {
    on_a_small_stack(|| {
        let pass = r#"(duration: Turns(1), period: (every: 1, on_application: false), execution: [Advance(on: Source)])"#;
        let mut arena = clocked(&[("Pass", pass)]);
        let mut last = arena.dummy;
        for _ in 0..500 {
            let next = arena.spawn();
            arena.apply_between("Pass", next, last);
            last = next;
        }
        arena.turns(arena.dummy, 1.0);
        assert_eq!((arena.warnings(), arena.world.clock(last, "Turn")), (vec![], Ok(1.0)));
    });
}

#[test]
fn an_effect_on_its_sources_clock_expires_with_it_and_needs_it() {
    let mut arena = clocked(&[(
        "Mark",
        r#"(duration: Turns(2), clock_of: Source, on_expired: [Send(event: "Note", magnitude: 1)])"#,
    )]);
    let (spec, mark) = (arena.spec("Mark"), arena.apply("Mark").unwrap());
    arena.turns(arena.dummy, 5.0);
    arena.turns(arena.hero, 1.0);
    assert_eq!((arena.remaining(mark), arena.world.effect(mark).unwrap().clock()), (1.0, ClockId::TURN));
    arena.despawn(arena.hero);
    assert_eq!(arena.notes(), [1.0]);
    assert_eq!(arena.try_spec(spec), Err(Error::Refused(Refusal::SourceGone)));
}

#[test]
fn no_turns_left_ends_an_effect_at_once() {
    let mut arena = clocked(&[
        ("Guard", "(duration: Turns(2))"),
        ("Cut", &doing(r#"Extend(effect: "Guard", seconds: -2)"#)),
    ]);
    let guard = arena.apply("Guard").unwrap();
    arena.drive().set_remaining(guard, Micros::ZERO).unwrap();
    assert!(arena.effects().is_empty());
    arena.apply_all(&["Guard", "Cut"]);
    assert!(arena.effects().is_empty());
}

#[test]
fn a_denial_says_which_clock_its_wait_is_on() {
    let mut arena = clocked(&[("Smash.ability", &ability("cooldown: (turns: 2),", &["Commit"]))]);
    arena.start("Smash", arena.dummy).unwrap();
    arena.until(50.0);
    let Err(Error::Denied(Denial::Cooldown { remaining, clock, .. })) = arena.start("Smash", arena.dummy)
    else {
        panic!()
    };
    assert_eq!((remaining, clock), (Some(seconds(2.0)), ClockId::TURN));
    arena.turns(arena.hero, 2.0);
    assert!(arena.start("Smash", arena.dummy).is_ok());
}

#[test]
fn a_dry_run_of_a_turn_leaves_every_count_alone() {
    let mut arena = clocked(&[("Tick", &ticking("duration: Turns(1)", 1.0))]);
    arena.apply("Tick");
    let (dummy, saved) = (arena.dummy, arena.world.save());
    let left = arena.world.dry_run(&mut NoHost, DryRunDice::Real, |world| {
        world.advance_clock(dummy, "Turn", 1.0).unwrap();
        world.effects(dummy).unwrap().count()
    });
    assert_eq!((left, arena.world.save()), (0, saved));
    arena.turns(dummy, 1.0);
    assert_eq!(arena.notes(), [1.0]);
}

#[test]
fn what_came_due_just_as_an_effect_paused_runs_when_it_resumes() {
    let mut arena = clocked(&[
        ("Fuse", r#"(duration: Turns(2), on_expired: [Apply(effect: "Stasis")])"#),
        ("Stasis", r#"(duration: Infinite, grants: ["Red"])"#),
        ("Ward", r#"(duration: Turns(2), pauses: true, ongoing: (none: ["Red"]))"#),
    ]);
    arena.apply_all(&["Fuse", "Ward"]);
    arena.turns(arena.dummy, 2.0);
    arena.remove("Stasis");
    assert!(arena.effects().is_empty());

    arena.apply("Stasis");
    let ward = arena.apply("Ward").unwrap();
    arena.drive().set_remaining(ward, Micros::ZERO).unwrap();
    assert_eq!(arena.effects(), ["Stasis"]);
}

#[test]
fn no_tick_runs_after_the_end_however_fast_the_clock() {
    let mut arena = clocked(&[("Tick", &ticking("duration: Seconds(2.9995)", 1.0))]);
    arena.set("Strength", 1e4);
    arena.apply("Tick");
    arena.until(1.0);
    assert_eq!(arena.notes().len(), 2);
}

#[test]
fn a_dry_run_that_hastes_a_source_sees_its_effects_end_sooner() {
    let mut arena = clocked(&[("Mark", "(duration: Seconds(4), clock_of: Source)")]);
    arena.apply("Mark");
    let (hero, dummy) = (arena.hero, arena.dummy);
    let left = arena.world.dry_run(&mut NoHost, DryRunDice::Real, |world| {
        world.set_base(hero, "Strength", 20.0).unwrap();
        world.advance(seconds(2.0)).unwrap();
        world.effects(dummy).unwrap().count()
    });
    arena.until(3.9);
    assert_eq!((left, arena.stacks("Mark")), (0, 1));
    arena.until(4.0);
    assert_eq!(arena.stacks("Mark"), 0);
}
