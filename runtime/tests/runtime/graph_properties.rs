//! What holds for any graphs and any inputs.

use std::collections::BTreeSet;

use gasworks_runtime::*;
use gasworks_schemas::assets::Node;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::arena::*;
use crate::generated_graphs::*;

fn plainly(world: &mut World, call: &Move) -> String {
    call.make(&mut world.drive(&mut NoHost))
}

/// Each call's result and events, then the saved world.
fn record(
    mut world: World,
    moves: &[Move],
    mut make: impl FnMut(&mut World, &Move) -> String,
) -> (Vec<(String, Vec<Event>)>, Vec<u8>) {
    world.drain_events().for_each(drop);
    let results = moves.iter().map(|call| (make(&mut world, call), world.drain_events().collect())).collect();
    (results, world.save())
}

/// What the events say is there.
#[derive(Default)]
pub struct Ledger {
    instances: BTreeSet<AbilityHandle>,
    tasks: BTreeSet<TaskHandle>,
    loops: BTreeSet<(ActorId, CueId)>,
}

impl Ledger {
    /// Nothing ends twice, and the world holds just what has started and not ended.
    pub fn follow(&mut self, world: &mut World) {
        for event in world.drain_events().collect::<Vec<_>>() {
            match event.kind {
                EventKind::Activated { handle, .. } => assert!(self.instances.insert(handle)),
                EventKind::Ended { handle, .. } => assert!(self.instances.remove(&handle), "ended twice"),
                EventKind::NodeRan { handle, .. } => {
                    assert!(self.instances.contains(&handle), "ran after its end")
                }
                EventKind::TaskStarted { task, .. } => assert!(self.tasks.insert(task)),
                EventKind::TaskEnded { task, .. } => assert!(self.tasks.remove(&task)),
                EventKind::CuePlayed { cue, phase: CuePhase::OnActive, .. } => {
                    _ = self.loops.insert((event.actor, cue))
                }
                EventKind::CueDestroyed { cue, .. } => assert!(self.loops.remove(&(event.actor, cue))),
                _ => {}
            }
        }
        let running = || world.actors().flat_map(|actor| world.abilities(actor).unwrap());
        assert_eq!(self.instances, running().map(|running| running.handle()).collect());
        assert_eq!(
            self.tasks,
            running().flat_map(|running| running.tasks()).map(|task| task.handle()).collect()
        );
        assert!(running().all(|running| running.tasks().next().is_some()), "it is idle, and has not ended");
    }

    /// Takes away every grant and effect, and lets cooldowns and lingering cues run out.
    fn assert_nothing_is_left(mut self, mut world: World) {
        let actors: Vec<ActorId> = world.actors().collect();
        // An ending can apply an effect that grants an ability, so it may take several rounds.
        for actor in actors.repeat(20) {
            let mut host = NoHost;
            let mut game = world.drive(&mut host);
            game.batch(|game| {
                game.revoke_matching(actor, &AbilityFilter::default()).unwrap();
                game.remove_matching(actor, &EffectFilter::default()).unwrap();
                game.change_cooldowns(actor, &AbilityFilter::default(), CooldownChange::Reset, 0.0).unwrap();
            });
            // A looping montage may have been left to play on.
            game.swap_avatar(actor, 0).unwrap();
        }
        world.drive(&mut NoHost).advance(seconds(1.0)).unwrap();
        self.follow(&mut world);
        assert_eq!((self.instances.len(), self.tasks.len(), self.loops.len()), (0, 0, 0));
        for actor in actors {
            assert_eq!(
                world.looping_cues(actor).unwrap().count() + world.montages(actor).unwrap().count(),
                0
            );
            assert_eq!(OWNED_TAGS.map(|tag| world.tag_count(actor, tag).unwrap()), [0; 3]);
            for ability in ABILITIES {
                let mut world = world.clone();
                let grant = world.drive(&mut NoHost).batch(|game| {
                    game.grant(actor, ability, Grant::default()).unwrap();
                    game.grants(actor).unwrap().next().unwrap().check(&Payload::default())
                });
                assert!(matches!(grant, Ok(()) | Err(Denial::Cost { .. })), "{grant:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        cases: std::env::var("PROPTEST_CASES").map_or(24, |cases| cases.parse().unwrap()),
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_activation_ends_once_and_nothing_outlives_its_owner(seed: u64, moves in moves()) {
        let (mut world, mut ledger) = (cast(&random_library(seed), seed), Ledger::default());
        for call in &moves {
            plainly(&mut world, call);
            ledger.follow(&mut world);
        }
        ledger.assert_nothing_is_left(world);
    }

    #[test]
    fn nothing_outlives_its_owner_when_every_graph_is_patched_in_play(seed: u64, moves in moves()) {
        let (mut world, mut ledger) = (cast(&random_library(seed), seed), Ledger::default());
        for (index, call) in moves.iter().enumerate() {
            plainly(&mut world, call);
            ledger.follow(&mut world);
            if index == 20 {
                world.drive(&mut NoHost).swap_library(&random_library(!seed)).unwrap();
            }
        }
        ledger.assert_nothing_is_left(world);
    }

    #[test]
    fn saving_and_restoring_at_any_moment_changes_nothing(seed: u64, moves in moves()) {
        let world = cast(&random_library(seed), seed);
        let restored = record(world.clone(), &moves, |world, call| {
            *world = World::restore(world.library(), &world.save(), &mut NoHost).unwrap().0;
            world.listen(Interest::ALL);
            plainly(world, call)
        });
        prop_assert!(restored == record(world, &moves, plainly));
    }

    #[test]
    fn neither_frame_size_nor_listening_changes_a_result(seed: u64, moves in moves(), frame in 5_000..700_000u64) {
        let mut world = cast(&random_library(seed), seed);
        let in_frames = record(world.clone(), &moves, |world, call| {
            let mut last = *call;
            while let Some(left) = last.micros.filter(|left| *left > frame) {
                world.drive(&mut NoHost).advance(Micros::new(frame)).unwrap();
                last.micros = Some(left - frame);
            }
            plainly(world, &last)
        });
        prop_assert!(in_frames == record(world.clone(), &moves, plainly));
        world.listen(Interest::NONE);
        prop_assert!(in_frames.1 == record(world, &moves, plainly).1);
    }
}

#[test]
fn the_random_graphs_run_every_kind_of_node() {
    let (mut unseen, mut runner) =
        (BTreeSet::from_iter(Node::blanks().iter().map(Node::keyword)), TestRunner::deterministic());
    // The properties of the world draw these, and see to it that they run.
    unseen.retain(|keyword| !matches!(*keyword, "Do" | "WaitUntil"));
    for seed in 0..200 {
        let mut world = cast(&random_library(seed), seed);
        moves()
            .new_tree(&mut runner)
            .unwrap()
            .current()
            .iter()
            .for_each(|call| drop(plainly(&mut world, call)));
        for event in world.drain_events().collect::<Vec<_>>() {
            if let EventKind::NodeRan { node, .. } | EventKind::PinSet { node, .. } = event.kind {
                unseen.remove(world.library().node(node).unwrap().kind());
            }
        }
        if unseen.is_empty() {
            return;
        }
    }
    panic!("never ran: {unseen:?}");
}

/// The runtime leaves a node by its first output, without looking at the name.
#[test]
fn the_first_output_of_every_kind_of_node_is_its_usual_exit() {
    use gasworks_schemas::graph::{ACTIVATED, CALLED, ENDED, PinKind, Setting};

    let project = Project::default();
    let names = gasworks_schemas::names::Names::new(&project);
    let setting = Setting {
        project: &project,
        names: &names,
        graph: &Default::default(),
        sub_graph: None,
        ability: None,
    };
    for entry in [ACTIVATED, ENDED, CALLED] {
        assert_eq!(setting.entry_pins(entry).outputs[0].name, "then");
    }
    for node in Node::blanks() {
        let outputs = setting.pins(&node).outputs;
        let exits = outputs.iter().filter(|pin| pin.kind == PinKind::Flow);
        let exits: Vec<&str> = exits.map(|pin| pin.name.as_str()).collect();
        let usual = match (node.keyword(), &exits[..]) {
            (_, []) | ("Branch" | "Sequence" | "RandomBranch" | "SwitchOnTag", _) => continue,
            (_, [only]) => *only,
            ("Repeat" | "ForEach" | "RepeatEvery", _) => "each",
            ("Commit" | "CommitCost" | "CommitCooldown", _) => "committed",
            ("ActivateAbility", _) => "activated",
            ("PlayMontage", _) => "completed",
            ("WaitTargetData", _) => "found",
            ("WaitAttributeThreshold", _) => "reached",
            ("WaitConfirm", _) => "confirmed",
            (keyword, _) => panic!("which of {exits:?} is the usual exit of {keyword}?"),
        };
        assert_eq!(outputs[0].name, usual, "{}", node.keyword());
    }
}
