//! A game's side of abilities: host tasks, bad calls, replays and listening.

use super::caster::*;
use super::ending::{GLOW, LENDER, LENDER_FIELDS};

const SETTINGS: &str = r#"(format: 1, tasks: [(
    name: "Leap", inputs: {"far": Number, "whom": Actors}, outputs: {"fell": Number, "whom": Actors}, exits: ["landed", "blocked"],
    stand_in: (seconds: "far / 5", exit: "blocked", values: {"fell": "far + self.Strength"}),
)])"#;

#[derive(Default)]
struct Mover {
    started: Vec<(TaskHandle, String, Option<PinValue>)>,
    stopped: Vec<TaskHandle>,
}

impl Host for Mover {
    fn start_task(&mut self, _: &View, call: &HostTaskCall<'_>, _: &mut Commands) -> bool {
        self.started.push((call.task(), call.name().to_owned(), call.input("far").cloned()));
        true
    }

    fn stop_task(&mut self, _: &View, task: TaskHandle) {
        self.stopped.push(task);
    }
}

fn leaper() -> Arena {
    let text = r#"set = SetVariable(name: "n", value: 2); leap = HostTask(task: "Leap", arguments: {"far": "n * self.Tally"});
        hit = ApplyEffect(effect: "Hit"); activated.targets -> leap.whom; leap.whom -> hit.targets; leap.fell -> $0.magnitude;
        activated -> set -> leap; leap.landed -> $1 -> $0; leap.blocked -> $0 -> hit"#;
    let mut arena = caster(&[("gasworks", SETTINGS), ("A.ability", &asset("", text))]);
    arena.set_own("Tally", 5.0);
    arena
}

#[test]
fn a_stand_in_takes_its_time_leaves_by_its_exit_and_repeats_other_inputs() {
    let mut arena = leaper();
    arena.cast("A");
    arena.until(5.0);
    arena.set_own("Tally", 0.0);
    arena.cast("A");
    assert_eq!((arena.timeline(), arena.get("Health")), (vec![(2.0, 20.0), (5.0, 10.0)], 980.0));
}

#[test]
fn a_task_that_the_game_takes_on_waits_until_the_game_finishes_it() {
    let mut arena = leaper().hosted_by(Mover::default());
    arena.cast("A");
    arena.until(60.0);
    let task = arena.first_task().handle();
    assert_eq!(arena.host.started, [(task, "Leap".to_owned(), Some(PinValue::Number(10.0)))]);
    arena.drive().finish_task(task, "landed", &[("fell", PinValue::Number(3.0))]).unwrap();
    assert_eq!((arena.heard(), arena.is_idle(), arena.host.stopped.len()), (vec![1.0, 3.0], true, 0));
}

#[test]
fn the_game_is_told_when_its_task_is_no_longer_wanted() {
    let mut arena = leaper().hosted_by(Mover::default());
    arena.cast("A");
    arena.cancel("A");
    let task = arena.host.started[0].0;
    assert_eq!(arena.drive().finish_task(task, "landed", &[]), Err(Error::NoSuchTask));
    arena.cast("A");
    arena.call(|game, hero, _| game.despawn(hero));
    assert_eq!(arena.host.stopped, [task, arena.host.started[1].0]);
}

#[test]
fn a_wrong_answer_to_a_task_is_an_error_and_it_goes_on_waiting() {
    let mut arena = leaper().hosted_by(Mover::default());
    arena.cast("A");
    let task = arena.first_task().handle();
    let mut game = arena.drive();
    let words = game.finish_task(task, "landid", &[]).unwrap_err().to_string();
    assert_eq!(words, "this task has no exit `landid`; did you mean `landed`?");
    assert!(matches!(
        game.finish_task(task, "landed", &[("far", PinValue::Number(1.0))]),
        Err(Error::UnknownName(_))
    ));
    assert_eq!(
        game.finish_task(task, "landed", &[("fell", PinValue::Number(f64::NAN))]),
        Err(Error::InvalidNumber)
    );
    assert_eq!(game.supply_aim(task, &Targets::default()), Err(Error::NoSuchTask));
    assert_eq!(arena.first_task().waiting(), Waiting::Host);
}

#[test]
fn numbers_that_are_not_finite_are_refused_and_change_nothing() {
    let mut arena = solo("", HOLD);
    arena.events();
    let (hero, mut game) = (arena.hero, arena.drive());
    let (nowhere, nan) = (Targets::default().with_point([0.0, f64::INFINITY, 0.0]), f64::NAN);
    let errors = [
        game.grant(hero, "A", Grant::default().with_level(nan)).err(),
        game.activate(hero, "A", &Payload::default().with_magnitude(nan)).err(),
        game.press(hero, "Input.Fire", &Payload::at(nowhere.clone())).err(),
        game.send_event(hero, "Event", &Payload::default().with_magnitude(nan)).err(),
        game.confirm(hero, &nowhere).err(),
        game.change_cooldowns(hero, &AbilityFilter::default(), CooldownChange::Shorten, nan).err(),
    ];
    assert_eq!(errors, [const { Some(Error::InvalidNumber) }; 6]);
    assert_eq!(arena.events(), []);
}

#[test]
fn stale_handles_are_errors_and_never_reach_what_came_after() {
    let mut arena = solo("", HOLD);
    let (grant, instance, gone) = (arena.first_grant().handle(), arena.cast("A"), arena.spawn());
    arena.drive().revoke(grant).unwrap();
    arena.grant("A", Grant::default());
    arena.cast("A");
    let (hero, mut game) = (arena.hero, arena.drive());
    game.despawn(gone).unwrap();
    assert_eq!((game.revoke(grant), game.cancel(instance)), (Err(Error::NoSuchGrant), Ok(false)));
    let errors = [
        game.activate(gone, "A", &Payload::default()).err(),
        game.grant(hero, "A", Grant::default().with_item(gone)).err(),
        game.equip(hero, gone).err(),
        game.hand_over(hero, hero, gone).err(),
        game.swap_avatar(gone, 1).err(),
    ];
    assert_eq!(errors, [const { Some(Error::NoSuchActor) }; 5]);
    assert_eq!(arena.running(), ["A"]);
}

#[test]
fn a_hook_can_queue_an_activation_and_an_event() {
    struct Flincher;
    impl Host for Flincher {
        fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
            Some(self)
        }
    }

    impl ChangeHooks for Flincher {
        fn after_change(&mut self, world: &View, change: &Change, commands: &mut Commands) {
            let library = world.library();
            commands.activate(change.actor, library.id("A").unwrap(), Payload::default());
            commands.send_event(change.actor, library.id("Event.Go").unwrap(), Payload::default());
        }
    }
    let mut arena =
        solo("", r#"wait = WaitEvent(event: "Event.Go"); activated -> wait -> $1"#).hosted_by(Flincher);
    arena.set_own("Tally", 1.0);
    assert_eq!(arena.heard(), [1.0]);
}

/// It rolls dice, pays, plays a montage and holds all that it can.
fn busy() -> Arena {
    let text = format!(
        r#"{LENDER} pay = Commit; beat = RepeatEvery(seconds: 0.3, times: 9); roll = RandomBranch(weights: [1, 2]);
        hit = ApplyEffect(effect: "Hit", to: Owner, level: "random()"); lent -> pay -> beat -> roll -> hit; roll.2 -> $random()"#
    );
    let fields = format!(
        r#"{LENDER_FIELDS}, cost: [(attribute: "Mana", amount: 30)], cooldown: (seconds: 4, tags: ["Wait"])"#
    );
    caster(&[("A.ability", &asset(&fields, &text)), GLOW])
}

#[test]
fn neither_listening_nor_the_frame_rate_changes_a_result() {
    let outcome = |interest: Interest, frames: u32| {
        let mut arena = busy();
        arena.world.listen(interest);
        arena.cast("A");
        (1..=frames).for_each(|frame| arena.until(1.25 * f64::from(frame) / f64::from(frames)));
        arena.events();
        arena.world.listen(Interest::ALL);
        arena.until(9.0);
        (arena.own("Health").to_bits(), arena.events())
    };
    let expected = outcome(Interest::ALL, 1);
    assert!(expected.0 != 1000_f64.to_bits() && !expected.1.is_empty());
    assert_eq!(outcome(Interest::NONE, 1), expected);
    assert_eq!(outcome(Interest::GRAPHS, 75), expected);
}

#[test]
fn an_actor_that_is_replayed_from_mid_cast_goes_on_as_before() {
    let mut arena = busy();
    arena.cast("A");
    arena.until(0.5);
    let checkpoint = arena.world.checkpoint(arena.hero).unwrap();
    arena.until(1.25);
    let mut replayed = arena.clone();
    replayed.drive().replay(&checkpoint, |_| {}).unwrap();
    let [straight, replayed] = [arena, replayed].map(|mut arena| {
        arena.events();
        arena.until(9.0);
        (
            arena.own("Health"),
            arena.timeline(),
            arena.holds("Wait") + arena.holds("Busy") + arena.count("Blue"),
        )
    });
    assert_eq!((&replayed, straight.2), (&straight, 0));
}

#[test]
fn a_replay_without_the_activation_takes_its_cost_cooldown_and_tasks_back() {
    let mut arena = busy();
    let checkpoint = arena.world.checkpoint(arena.hero).unwrap();
    arena.cast_at("A", &[arena.hero]);
    arena.until(0.5);
    arena.drive().replay(&checkpoint, |_| {}).unwrap();
    arena.events();
    arena.until(9.0);
    assert_eq!(arena.events(), []);
    assert_eq!(
        (arena.own("Mana"), arena.holds("Wait") + arena.holds("Blue"), arena.is_idle()),
        (100.0, 0, true)
    );
}

#[test]
fn after_a_replay_waits_on_other_actors_see_how_those_are_now() {
    type Deed = fn(&mut Arena);
    let changes: [(Deed, &[f64]); 2] =
        [(|arena| arena.tag("Red"), &[1.0]), (|arena| arena.call(|game, _, dummy| game.despawn(dummy)), &[])];
    for (change, expected) in changes {
        let mut arena = casting(r#"wait = WaitTagAdded(tag: "Red", on: Target); activated -> wait -> $1"#);
        let checkpoint = arena.world.checkpoint(arena.hero).unwrap();
        change(&mut arena);
        arena.events();
        arena.drive().replay(&checkpoint, |_| {}).unwrap();
        assert_eq!((&arena.heard()[..], arena.is_idle()), (expected, true));
    }
}

#[test]
fn what_was_lent_to_others_stays_after_a_replay_only_if_the_ability_still_runs() {
    for casts_again in [false, true] {
        let mut arena = busy();
        let (hero, aim, checkpoint) =
            (arena.hero, Payload::at(arena.dummy), arena.world.checkpoint(arena.hero).unwrap());
        arena.cast("A");
        arena.until(0.5);
        arena
            .drive()
            .replay(&checkpoint, |game| casts_again.then(|| game.activate(hero, "A", &aim).unwrap()))
            .unwrap();
        let lent =
            |arena: &Arena| [arena.effects().len(), arena.world.looping_cues(arena.dummy).unwrap().count()];
        assert_eq!(lent(&arena), [usize::from(casts_again); 2]);
        arena.until(9.0);
        assert_eq!(lent(&arena), [0; 2]);
    }
}

#[test]
fn a_replay_never_takes_a_loan_back_twice() {
    let mut arena = casting(&format!(
        r#"lend = AddTag(tag: "Red", to: Target, until_ended: true); activated -> lend; {HOLD}"#
    ));
    arena.tag("Red");
    let checkpoint = arena.world.checkpoint(arena.hero).unwrap();
    arena.confirm();
    arena.drive().replay(&checkpoint, |_| {}).unwrap();
    arena.confirm();
    assert_eq!(arena.count("Red"), 1);
}

#[test]
fn a_replay_does_not_bring_back_the_cue_of_anothers_ability_that_has_ended() {
    let mut arena = busy();
    arena.cast("A");
    let checkpoint = arena.world.checkpoint(arena.dummy).unwrap();
    arena.cancel("A");
    arena.drive().replay(&checkpoint, |_| {}).unwrap();
    assert_eq!(arena.world.looping_cues(arena.dummy).unwrap().count(), 0);
}
