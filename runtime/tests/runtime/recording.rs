//! A recording plays again as the game did.

use gasworks_runtime::scenario::{Options, Playback};
use gasworks_runtime::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::arena::*;
use crate::decoding::tampered;
use crate::generated::story;
use crate::generated_graphs::{cast, moves, random_library};

/// Gives answers that a replay could not guess, and queues commands.
#[derive(Default)]
struct Meddler(u32);

impl Meddler {
    fn one_in(&mut self, times: u32) -> bool {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 16).is_multiple_of(times)
    }
}

impl Host for Meddler {
    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        Some(self)
    }

    fn adjust_duration(&mut self, _: &View, _: &Spec, _: ActorId, seconds: f64) -> f64 {
        seconds + f64::from(self.one_in(2))
    }

    fn custom_function(&mut self, _: &View, _: &CustomCall<'_>) -> Option<f64> {
        self.one_in(2).then_some(3.0)
    }

    fn find_targets(&mut self, world: &View, _: &TargetQuery<'_>) -> Option<Targets> {
        self.one_in(2).then(|| world.actors().filter(|_| self.one_in(2)).collect())
    }

    fn start_task(&mut self, _: &View, _: &HostTaskCall<'_>, _: &mut Commands) -> bool {
        self.one_in(2)
    }
}

impl ChangeHooks for Meddler {
    fn before_execute(&mut self, _: &View, execution: &Execution<'_>, _: &mut Commands) -> Option<f64> {
        (!self.one_in(5)).then(|| execution.magnitude + f64::from(self.one_in(2)))
    }

    fn after_change(&mut self, world: &View, change: &Change, commands: &mut Commands) {
        if self.one_in(9) {
            commands.add_tag(change.actor, world.library().id("Green").unwrap());
            commands.set_base(change.actor, world.library().id("Tally").unwrap(), change.old);
        }
    }
}

/// Events but for their numbers, which a replay's first events shift.
fn told(events: impl IntoIterator<Item = Event>) -> Vec<(Micros, ActorId, EventKind)> {
    events.into_iter().map(|event| (event.at, event.actor, event.kind)).collect()
}

fn dumps(world: &World) -> Vec<String> {
    world.actors().map(|actor| world.dump(actor).unwrap()).collect()
}

/// Records `calls` from half way on, and replays them in uneven steps from bytes that come in uneven pieces.
fn assert_replays<C>(mut world: World, calls: &[C], make: impl Fn(&C, &mut Driver<'_>) -> String) {
    let (mut host, (before, after)) = (Meddler::default(), calls.split_at(calls.len() / 2));
    before.iter().for_each(|call| drop(make(call, &mut world.drive(&mut host))));
    world.drain_events().for_each(drop);
    world.start_recording();
    let mut bytes = Vec::new();
    for calls in after.chunks(3) {
        calls.iter().for_each(|call| drop(make(call, &mut world.drive(&mut host))));
        bytes.extend(world.drain_recording());
    }
    let mut recording = Recording::default();
    bytes.chunks(97).for_each(|piece| recording.extend(piece).unwrap());
    let [part] = recording.parts() else { panic!("{recording:?}") };
    let mut playback = Playback::of_recording(part, Options::default().listen(Interest::ALL));
    playback.drain_events().for_each(drop);
    playback.keep_accounts(true);
    for step in 1..=7 {
        playback.play_until(Micros::new(part.end().get() * step / 7), &mut NoHost).unwrap();
    }
    assert_eq!(told(playback.drain_events()), told(world.drain_events()));
    assert_eq!(dumps(playback.world()), dumps(&world));
    assert!(!playback.is_out_of_step());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        cases: std::env::var("PROPTEST_CASES").map_or(16, |cases| cases.parse().unwrap()),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_calls_on_effects_replay_with_the_hosts_answers(story in story()) {
        assert_replays(story.world(), &story.calls, |call, game| call.make(game));
    }

    #[test]
    fn any_calls_on_abilities_replay_with_the_hosts_answers(seed: u64, moves in moves()) {
        assert_replays(cast(&random_library(seed), seed), &moves, |call, game| call.make(game));
    }
}

fn bleeding(damage: u32, more: &[File<'_>]) -> Library {
    let bleed = format!(
        r#"(duration: Seconds(10), period: (every: 1, on_application: false),
            modifiers: [(attribute: "Health", op: Add, magnitude: -{damage})])"#
    );
    library(&[&[("Bleed", bleed.as_str())], more].concat())
}

/// Two ticks of 5, two of 7, and after an effect is added, two of 9.
fn tuned_twice() -> Vec<u8> {
    let mut arena = Arena::of(&bleeding(5, &[]), 0);
    arena.world.start_recording();
    arena.apply("Bleed");
    arena.until(2.5);
    arena.drive().swap_library(&bleeding(7, &[])).unwrap();
    arena.until(4.5);
    arena.drive().swap_library(&bleeding(9, &[("Added", "()")])).unwrap();
    arena.until(6.5);
    arena.world.stop_recording()
}

fn health_at_the_end(part: &Part) -> f64 {
    let mut playback = Playback::of_recording(part, Options::default());
    playback.play(&mut NoHost).unwrap();
    let (_, dummy) = playback.actors().find(|(name, _)| *name == "Fighter2").unwrap();
    playback.world().current(dummy, "Health").unwrap()
}

#[test]
fn a_reload_is_replayed_and_one_that_changes_names_begins_a_new_part() {
    let recording = Recording::read(&tuned_twice()).unwrap();
    let [first, second] = recording.parts() else { panic!("{recording:?}") };
    assert_eq!(first.reloads().collect::<Vec<_>>(), [seconds(2.5)]);
    assert_eq!((first.end(), second.start(), second.end()), (seconds(4.5), seconds(4.5), seconds(6.5)));
    assert_eq!(health_at_the_end(first), 1000.0 - 2.0 * 5.0 - 2.0 * 7.0);
    assert_eq!(health_at_the_end(second), 1000.0 - 2.0 * 5.0 - 2.0 * 7.0 - 2.0 * 9.0);
}

#[test]
fn a_rollback_is_replayed() {
    let mut arena = Arena::of(&bleeding(5, &[]), 0);
    arena.world.start_recording();
    let (checkpoint, bleed, dummy) =
        (arena.world.checkpoint(arena.dummy).unwrap(), arena.spec("Bleed"), arena.dummy);
    arena.until(3.5);
    arena.drive().replay(&checkpoint, |game| game.apply(&bleed, dummy)).unwrap().unwrap();
    let recording = Recording::read(&arena.world.stop_recording()).unwrap();
    assert_eq!(health_at_the_end(&recording.parts()[0]), 1000.0 - 3.0 * 5.0);
}

#[test]
fn a_clone_does_not_record_and_a_world_that_was_not_asked_to_keeps_nothing() {
    let mut arena = Arena::of(&bleeding(5, &[]), 0);
    arena.apply("Bleed");
    assert!(arena.world.drain_recording().is_empty());
    arena.world.start_recording();
    assert!(arena.world.clone().drain_recording().is_empty());
}

#[test]
fn a_recording_that_is_cut_off_is_good_up_to_there_and_a_damaged_one_says_so() {
    let bytes = tuned_twice();
    let cut = Recording::read(&bytes[..bytes.len() - 3]).unwrap();
    assert_eq!(cut.parts()[1].end(), seconds(4.5));
    let (mut flipped, mut recording) = (bytes.clone(), Recording::default());
    *flipped.last_mut().unwrap() ^= 1;
    assert!(matches!(recording.extend(&flipped), Err(DecodeError::Damaged(_))));
    assert_eq!(recording.parts().len(), 2);
    assert_eq!(
        Recording::read(&bleeding(5, &[]).to_bundle()).err(),
        Some(DecodeError::WrongKind("recording"))
    );
}

#[test]
fn tampered_calls_are_an_error_or_play_and_show_as_out_of_step() {
    let mut arena = Arena::of(&bleeding(5, &[]), 0).hosted_by(Meddler::default());
    arena.world.start_recording();
    let start = Recording::read(&arena.world.drain_recording()).unwrap();
    let handle = arena.apply("Bleed").unwrap();
    let checkpoint = arena.world.checkpoint(arena.dummy).unwrap();
    arena.until(3.5);
    arena
        .drive()
        .replay(&checkpoint, |game| game.batch(|game| game.set_level(handle, 2.0)))
        .unwrap()
        .unwrap();
    let frame = arena.world.drain_recording();
    let (head, envelope) = frame.split_at(12);
    let mut out_of_step = 0;
    for envelope in tampered(envelope, &[|byte| byte.wrapping_add(1), |_| 0]) {
        let mut recording = start.clone();
        if recording.extend(&[head, &envelope].concat()).is_ok() {
            let mut playback =
                Playback::of_recording(&recording.parts()[0], Options::default().most_work(10_000));
            let _too_long_is_fine = playback.play(&mut NoHost);
            out_of_step += usize::from(playback.is_out_of_step());
        }
    }
    assert!(out_of_step > 0);
}
