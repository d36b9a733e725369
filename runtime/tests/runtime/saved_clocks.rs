//! Counts and timers across a save, a patch or a rollback.

use gasworks_runtime::*;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::rename::rename;

use crate::arena::*;
use crate::world::{Ground, ability, ground};

/// Strength starts at 10.
const HALF: &str = r#"(format: 1, clocks: [(name: "Round"), (name: "Body", rate: "self.Strength / 20")], default_clock: "Body")"#;
const PLAIN: &str = "(format: 1)";

fn ticking(fields: &str) -> String {
    format!(
        r#"({fields}, period: (every: 2, on_application: false), execution: [Send(event: "Note", magnitude: "elapsed")])"#
    )
}

/// By a swap and by a load, each with what was lost.
fn carried(arena: &Arena<Ground>, library: &Library) -> [(Arena<Ground>, Vec<String>); 2] {
    let [mut swapped, mut loaded] = [arena.clone(), arena.clone()];
    let swap = swapped.drive().swap_library(library).unwrap();
    let load;
    (loaded.world, load) = World::restore(library, &arena.world.save(), &mut loaded.host).unwrap();
    loaded.world.listen(Interest::ALL);
    [(swapped, swap), (loaded, load)].map(|(mut arena, report)| {
        arena.events();
        (arena, report.lost().map(str::to_owned).collect())
    })
}

fn patched(arena: &Arena<Ground>, files: &[File<'_>]) -> [Arena<Ground>; 2] {
    carried(arena, &library(files)).map(|(arena, _)| arena)
}

/// At 6 s, when it has had 3 of its 8.
fn burning() -> (Arena<Ground>, EffectHandle) {
    let mut arena = ground(&[("gasworks", HALF), ("Burn", &ticking("duration: Seconds(8)"))]);
    let burn = arena.apply("Burn").unwrap();
    arena.until(6.0);
    arena.events();
    (arena, burn)
}

#[test]
fn a_world_without_clocks_saves_nothing_of_them() {
    let mut arena = ground(&[("Burn", &ticking("duration: Seconds(8)"))]);
    arena.apply("Burn");
    let says_clocks = |world: &World| world.save().windows(6).any(|own| own == b"clocks");
    assert_eq!([says_clocks(&arena.world), says_clocks(&burning().0.world)], [false, true]);
}

#[test]
fn a_renamed_clock_loses_nothing() {
    let (arena, burn) = burning();
    let renamed = rename(arena.world.library().checked().project(), NameKind::Clock, "Body", "Flesh", true);
    for (mut arena, lost) in carried(&arena, &Library::compile(&renamed.unwrap()).unwrap()) {
        assert_eq!(lost, [""; 0]);
        assert_eq!((arena.world.clock(arena.dummy, "Flesh"), arena.remaining(burn)), (Ok(3.0), 5.0));
        arena.until(99.0);
        assert_eq!(arena.timed_notes(), [(8.0, 4.0), (12.0, 6.0), (16.0, 8.0)]);
    }
}

#[test]
fn an_effect_keeps_what_is_left_on_whichever_running_clock_it_now_has() {
    let faster = HALF.replace("/ 20", "/ 5");
    for (settings, fields, times) in [
        (PLAIN, "", [7.0, 9.0, 11.0]),
        (HALF, r#", clock: "World""#, [7.0, 9.0, 11.0]),
        (&faster, "", [6.5, 7.5, 8.5]),
        (r#"(format: 1, clocks: [(name: "Body")])"#, "", [7.0, 9.0, 11.0]),
    ] {
        let (arena, burn) = burning();
        let effect = ticking(&format!("duration: Seconds(8){fields}"));
        for mut arena in patched(&arena, &[("gasworks", settings), ("Burn", &effect)]) {
            assert_eq!(arena.remaining(burn), 5.0);
            arena.until(99.0);
            assert_eq!(
                arena.timed_notes(),
                [(times[0], 4.0), (times[1], 6.0), (times[2], 8.0)],
                "{settings}"
            );
            assert_eq!(arena.stacks("Burn"), 0);
        }
    }
}

#[test]
fn a_clock_that_turns_stepped_and_back_keeps_what_is_left() {
    let (arena, burn) = burning();
    let stepped = r#"(format: 1, clocks: [(name: "Body")])"#;
    let in_turns = ticking(r#"duration: Turns(8), clock: "Body""#);
    for mut arena in patched(&arena, &[("gasworks", stepped), ("Burn", &in_turns)]) {
        let dummy = arena.dummy;
        arena.until(50.0);
        arena.drive().advance_clock(dummy, "Body", 2.0).unwrap();
        assert_eq!((arena.notes(), arena.remaining(burn)), (vec![4.0], 3.0));
        for mut arena in patched(&arena, &[("gasworks", HALF), ("Burn", &ticking("duration: Seconds(8)"))]) {
            arena.until(99.0);
            assert_eq!(arena.timed_notes(), [(52.0, 6.0), (56.0, 8.0)]);
        }
    }
}

#[test]
fn a_time_that_is_ahead_of_the_worlds_goes_back_to_it() {
    let mut arena = ground(&[("Burn", &ticking("duration: Turns(8)"))]);
    let dummy = arena.dummy;
    arena.apply("Burn");
    arena.drive().advance_clock(dummy, "Turn", 5.0).unwrap();
    for mut arena in patched(&arena, &[("Burn", &ticking("duration: Seconds(8)"))]) {
        arena.until(99.0);
        assert_eq!(arena.note_times(), [1.0, 3.0]);
    }
}

#[test]
fn gaining_and_losing_pauses_and_a_sources_clock_take_hold_at_once() {
    let ward = |fields: &str| format!(r#"(duration: Seconds(4), ongoing: (none: ["State.Wet"]), {fields})"#);
    let mut arena = ground(&[("gasworks", HALF), ("Ward", &ward(""))]);
    let handle = arena.apply("Ward").unwrap();
    arena.set_on(arena.hero, "Strength", 40.0);
    arena.tag("State.Wet");
    for (until, fields, left) in
        [(2.0, "pauses: true", 3.0), (9.0, "clock_of: Source", 3.0), (10.0, "", 1.0), (11.0, "", 0.5)]
    {
        arena.until(until);
        [arena, _] = patched(&arena, &[("gasworks", HALF), ("Ward", &ward(fields))]);
        assert_eq!(arena.remaining(handle), left, "at {until}");
    }
    arena.despawn(arena.hero);
    for arena in patched(&arena, &[("gasworks", HALF), ("Ward", &ward("clock_of: Source"))]) {
        assert_eq!(arena.stacks("Ward"), 0);
    }
}

#[test]
fn all_that_an_ability_has_running_follows_a_default_clock_that_comes_or_goes() {
    let fields = r#"cooldown: (seconds: 6), global_cooldown: (tag: "Red", seconds: 4),"#;
    let slash = ability(fields, &["Commit"])
        .replace(r#""n0": Commit,"#, r#""n0": Commit, "swing": PlayMontage(montage: "Swing"),"#);
    let slash = slash.replace("wires: [", r#"wires: [("n0.committed", "swing"),"#);
    let wait = ability("", &["WaitDelay(seconds: 3)"]);
    let files = |settings| {
        [
            ("gasworks", settings),
            ("Slash.ability", &*slash),
            ("Wait.ability", &*wait),
            ("Swing.montage", "(length: 5)"),
        ]
    };
    // By 2 s, either 2 or 1 of their seconds have passed.
    for (old, new, rate, ends) in
        [(PLAIN, HALF, 0.5, [4.0, 6.0, 8.0, 10.0]), (HALF, PLAIN, 1.0, [4.0, 5.0, 6.0, 7.0])]
    {
        let mut arena = ground(&files(old));
        for name in ["Wait", "Slash"] {
            arena.start(name, arena.dummy).unwrap();
        }
        arena.until(2.0);
        let mut swapped = arena.clone();
        swapped.drive().swap_library(&library(&files(new))).unwrap();
        let told = swapped.events().into_iter().rev().find_map(|event| match event.kind {
            EventKind::MontageRate { rate, .. } => Some(rate),
            _ => None,
        });
        assert_eq!(told, Some(rate));
        for mut arena in patched(&arena, &files(new)) {
            arena.until(99.0);
            let wait: AbilityId = arena.id("Wait");
            let times = arena.events().into_iter().filter(|event| match event.kind {
                EventKind::Ended { ability, .. } => ability == wait,
                EventKind::TagChanged { .. }
                | EventKind::MontageEnded { .. }
                | EventKind::CooldownChanged { .. } => true,
                _ => false,
            });
            assert_eq!(times.map(|event| event.at.seconds()).collect::<Vec<_>>(), ends);
        }
    }
}

#[test]
fn a_button_keeps_how_long_it_has_been_down() {
    let charge = r#"(graph: (nodes: {"up": WaitInputRelease(), "note": SendEvent(event: "Note", to: Owner)},
        wires: [("activated", "up"), ("up", "note"), ("up.held", "note.magnitude")]))"#;
    // Down from 4 s, patched at 8 s and let go at 10 s.
    for (old, new, held) in [(HALF, HALF, 3.0), (HALF, PLAIN, 4.0), (PLAIN, HALF, 5.0)] {
        let mut arena = ground(&[("gasworks", old), ("Charge.ability", charge)]);
        let (dummy, terms) = (arena.dummy, Grant::default().with_input(arena.id("Bonus")));
        arena.drive().grant(dummy, "Charge", terms).unwrap();
        arena.until(4.0);
        arena.drive().press(dummy, "Bonus", &Payload::default()).unwrap();
        arena.until(8.0);
        for mut arena in patched(&arena, &[("gasworks", new), ("Charge.ability", charge)]) {
            arena.until(10.0);
            arena.drive().release(dummy, "Bonus").unwrap();
            assert_eq!(arena.notes(), [held]);
        }
    }
}

#[cfg(feature = "scenario")]
#[test]
fn a_recording_replays_turns_a_rollback_and_a_reload_of_a_rate() {
    use gasworks_runtime::scenario::{Options, Playback};

    let (burn, poison) = (ticking("duration: Seconds(8)"), ticking("duration: Turns(6)"));
    let files = |settings| [("gasworks", settings), ("Burn", &*burn), ("Poison", &*poison)];
    let mut arena = ground(&files(HALF));
    let dummy = arena.dummy;
    arena.apply_all(&["Burn", "Poison"]);
    arena.drive().advance_clock(dummy, "Turn", 1.0).unwrap();
    arena.until(1.0);
    arena.world.start_recording();
    let checkpoint = arena.world.checkpoint(dummy).unwrap();
    arena.until(2.0);
    arena.drive().replay(&checkpoint, |game| game.advance_clock(dummy, "Turn", 1.0).unwrap()).unwrap();
    let faster = HALF.replace("/ 20", "/ 5");
    arena.drive().swap_library(&library(&files(&faster))).unwrap();
    arena.until(3.0);
    arena.drive().advance_clock(dummy, "Turn", 2.0).unwrap();

    let recording = Recording::read(&arena.world.stop_recording()).unwrap();
    let mut notes = Vec::new();
    for part in recording.parts() {
        let mut playback = Playback::of_recording(part, Options::default().listen(Interest::ALL));
        playback.play(&mut NoHost).unwrap();
        notes.extend(playback.drain_events().filter_map(|event| match event.kind {
            EventKind::Sent { magnitude, .. } => Some((event.at.seconds(), magnitude)),
            _ => None,
        }));
    }
    assert_eq!(notes, [(1.0, 2.0), (2.5, 2.0), (3.0, 4.0)]);
}

#[test]
fn a_replay_runs_the_turns_that_it_would_otherwise_skip() {
    let mut arena = ground(&[("Guard", "(duration: Turns(1), clock_of: Source)")]);
    let (hero, dummy) = (arena.hero, arena.dummy);
    arena.apply("Guard");
    let [of_source, of_holder] = [hero, dummy].map(|actor| arena.world.checkpoint(actor).unwrap());
    arena.drive().replay(&of_source, |game| game.advance_clock(hero, "Turn", 1.0).unwrap()).unwrap();
    assert_eq!(arena.stacks("Guard"), 0);
    arena.drive().replay(&of_holder, |_| ()).unwrap();
    assert_eq!(arena.stacks("Guard"), 0);
}

#[test]
fn a_replay_puts_a_count_back_and_plays_it_on() {
    let (mut arena, burn) = burning();
    let dummy = arena.dummy;
    let checkpoint = arena.world.checkpoint(dummy).unwrap();
    arena.set("Strength", 0.0);
    arena.until(10.0);
    arena.drive().replay(&checkpoint, |_| ()).unwrap();
    assert_eq!((arena.world.clock(dummy, "Body"), arena.remaining(burn)), (Ok(5.0), 3.0));
    arena.until(99.0);
    assert_eq!(arena.note_times(), [8.0, 12.0, 16.0]);
}

#[test]
fn timers_that_a_damaged_save_has_left_far_behind_do_not_catch_up() {
    let beat = ability("", &["RepeatEvery(seconds: 1)"]);
    let glow = ticking("duration: Seconds(3), stacking: (expiry: Refresh)");
    let mut arena = ground(&[("gasworks", HALF), ("Glow", &glow), ("Beat.ability", &beat)]);
    arena.apply("Glow");
    arena.start("Beat", arena.dummy).unwrap();
    // Each count is 0 so far. It becomes 2^56, in MessagePack.
    let bytes = arena.world.save();
    let mut body = bytes[16..].to_vec();
    let mut changed = 0;
    while let Some(at) = body.windows(7).position(|own| own == b"\xa5count\0") {
        body.splice(at + 6..at + 7, [0xcf, 1, 0, 0, 0, 0, 0, 0, 0]);
        changed += 1;
    }
    assert_eq!(changed, 2);
    let damaged = [&bytes[..12], &crc32fast::hash(&body).to_le_bytes(), &body].concat();
    arena.world = World::restore(arena.world.library(), &damaged, &mut NoHost).unwrap().0;
    arena.world.listen(Interest::ALL);
    arena.until(1.0);
    assert_eq!(arena.notes().len(), 1);
}
