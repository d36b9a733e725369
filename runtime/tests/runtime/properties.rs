//! What holds for any content and any calls.

use std::collections::BTreeMap;

use gasworks_runtime::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::arena::*;
use crate::generated::{Call, modifier, seeded, story};

/// Each call's result and events, then the saved world.
type Record = (Vec<(String, Vec<Event>)>, Vec<u8>);

fn record(mut world: World, calls: &[Call], mut make: impl FnMut(&mut World, &Call) -> String) -> Record {
    let results = calls.iter().map(|call| (make(&mut world, call), world.drain_events().collect())).collect();
    (results, world.save())
}

fn plainly(world: &mut World, call: &Call) -> String {
    call.make(&mut world.drive(&mut NoHost))
}

fn values(world: &World) -> BTreeMap<(ActorId, AttributeId), (f64, f64)> {
    let slots = world.actors().flat_map(|actor| world.attributes(actor).unwrap().map(move |id| (actor, id)));
    slots
        .map(|(actor, id)| ((actor, id), (world.base(actor, id).unwrap(), world.current(actor, id).unwrap())))
        .collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn frame_size_never_changes_state_or_events(story in story(), frame in 5_000..700_000u64) {
        let world = story.world();
        let in_frames = record(world.clone(), &story.calls, |world, call| match *call {
            Call::Advance(micros) => {
                for _ in 0..micros / frame {
                    plainly(world, &Call::Advance(frame));
                }
                plainly(world, &Call::Advance(micros % frame))
            }
            _ => plainly(world, call),
        });
        prop_assert_eq!(in_frames, record(world, &story.calls, plainly));
    }

    #[test]
    fn a_clone_or_a_restored_save_goes_on_identically(story in story()) {
        let world = story.world();
        let expected = record(world.clone(), &story.calls, plainly);
        let cloned = record(world.clone(), &story.calls, |world, call| {
            *world = world.clone();
            plainly(world, call)
        });
        prop_assert_eq!(&cloned, &expected);
        let restored = record(world, &story.calls, |world, call| {
            *world = World::restore(world.library(), &world.save(), &mut NoHost).unwrap().0;
            world.listen(Interest::ALL);
            plainly(world, call)
        });
        prop_assert_eq!(restored, expected);
    }

    #[test]
    fn listening_never_changes_a_result(story in story()) {
        let mut world = story.world();
        let mut expected = record(world.clone(), &story.calls, plainly);
        for (_, events) in &mut expected.0 {
            events.retain(|event| matches!(event.kind, EventKind::TagChanged { .. } | EventKind::Warning(_)));
        }
        world.listen(Interest::TAGS | Interest::WARNINGS);
        prop_assert_eq!(record(world, &story.calls, plainly), expected);
    }

    #[test]
    fn the_events_tell_every_change_of_an_attribute(story in story()) {
        let mut world = story.world();
        let mut mirror = values(&world);
        for call in &story.calls {
            plainly(&mut world, call);
            for event in world.drain_events() {
                if let EventKind::AttributeChanged { attribute, base, current, .. } = event.kind {
                    mirror.insert((event.actor, attribute), (base, current));
                }
            }
            mirror.retain(|(actor, _), _| world.contains(*actor));
            prop_assert_eq!(&mirror, &values(&world));
        }
    }

    #[test]
    fn working_everything_out_afresh_finds_nothing_out_of_date(story in story()) {
        let (mut world, patched) = (story.world(), story.library(&[("Unused", "()")]));
        for call in &story.calls {
            plainly(&mut world, call);
            let mut fresh = world.clone();
            fresh.drive(&mut NoHost).swap_library(&patched).unwrap();
            // What was stopped before it came to rest, or was taken from a tag response, gets another try.
            let is_retried = |event: Event| matches!(
                event.kind,
                EventKind::Applied { .. } | EventKind::Warning(Warning::Unstable { .. } | Warning::ChainStopped { .. })
            );
            if fresh.drain_events().any(is_retried) {
                break;
            }
            prop_assert_eq!(values(&fresh), values(&world));
        }
    }

    #[test]
    fn removing_a_lasting_effect_restores_an_unbounded_attribute_exactly(
        [kept, passing] in [vec(modifier(&["Stat"]), 0..5), vec(modifier(&["Stat"]), 1..5)],
        base in -1e6..1e6,
        stacks in 1..9u32,
    ) {
        let [kept, passing] = [kept, passing].map(|all| format!(r#"(duration: Infinite, vars: {{"pool": 2}}, modifiers: [{}])"#, all.join(", ")));
        let mut arena = Arena::new(&[("E0", &kept), ("E1", "()"), ("E2", "()"), ("Passing", &passing)]);
        arena.set("Stat", base);
        arena.apply("E0");
        let before = arena.get("Stat");
        arena.apply_stacks("Passing", stacks);
        arena.apply("Passing");
        arena.remove("Passing");
        prop_assert_eq!([arena.base("Stat"), arena.get("Stat")].map(f64::to_bits), [base, before].map(f64::to_bits));
    }
}

#[test]
fn the_random_effects_do_react() {
    use proptest::strategy::ValueTree;
    let (mut runner, mut seen) = (proptest::test_runner::TestRunner::deterministic(), [0; 4]);
    for _ in 0..24 {
        let story = story().new_tree(&mut runner).unwrap().current();
        for event in record(story.world(), &story.calls, plainly).0.into_iter().flat_map(|(_, events)| events)
        {
            match event.kind {
                EventKind::Reacted { .. } => seen[0] += 1,
                EventKind::Executed { reactions, .. } if !reactions.is_empty() => seen[1] += 1,
                EventKind::VarSet { .. } => seen[2] += 1,
                EventKind::Inhibited { .. } => seen[3] += 1,
                _ => {}
            }
        }
    }
    assert!(seen.iter().all(|count| *count >= 10), "{seen:?}");
}
