//! Listening to one actor or one attribute, and using the world while going through its events.

use gasworks_runtime::*;
use proptest::prelude::*;

use crate::arena::*;
use crate::generated::{plain_story, seeded, story};
use crate::generated_graphs::{cast, moves, random_library};

fn attribute_of(event: &Event) -> Option<AttributeId> {
    match event.kind {
        EventKind::AttributeChanged { attribute, .. } | EventKind::Executed { attribute, .. } => {
            Some(attribute)
        }
        _ => None,
    }
}

fn is_about(event: &Event, subject: Subject) -> bool {
    match subject {
        Subject::Actor(actor) => event.actor == actor,
        Subject::Attribute(attribute) => attribute_of(event) == Some(attribute),
        Subject::AttributeOf(actor, attribute) => {
            event.actor == actor && attribute_of(event) == Some(attribute)
        }
        _ => unreachable!(),
    }
}

/// Plays `calls` for each subject, and compares what is heard with its share of all events.
fn compare<C>(mut world: World, calls: &[C], make: impl Fn(&C, &mut Driver<'_>) -> String) {
    world.drain_events().for_each(drop);
    let play = |mut world: World| {
        for call in calls {
            make(call, &mut world.drive(&mut NoHost));
        }
        (world.drain_events().collect::<Vec<_>>(), world.save())
    };
    world.listen(Interest::ALL);
    let (all, save) = play(world.clone());
    let mut subjects: Vec<Subject> = world.actors().take(2).map(Subject::from).collect();
    if let Some(event) = all.iter().find(|event| attribute_of(event).is_some() && world.contains(event.actor))
    {
        let attribute = attribute_of(event).unwrap();
        subjects.extend([Subject::from(attribute), Subject::from((event.actor, attribute))]);
    }
    world.listen(Interest::WARNINGS);
    for subject in subjects {
        let mut world = world.clone();
        world.listen_to(subject, Interest::ALL).unwrap();
        let mut expected = all.clone();
        expected.retain(|event| is_about(event, subject) || matches!(event.kind, EventKind::Warning(_)));
        let (heard, own_save) = play(world);
        assert_eq!(heard, expected, "{subject:?}");
        assert!(own_save == save, "listening to {subject:?} changed the world");
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_subject_gets_exactly_its_share_of_plain_effects(story in plain_story()) {
        compare(story.world(), &story.calls, |call, game| call.make(game));
    }

    #[test]
    fn a_subject_gets_exactly_its_share_of_any_effects(story in story()) {
        compare(story.world(), &story.calls, |call, game| call.make(game));
    }

    #[test]
    fn a_subject_gets_exactly_its_share_of_any_graphs(seed: u64, moves in moves()) {
        compare(cast(&random_library(seed), seed), &moves, |call, game| call.make(game));
    }
}

fn deaf(files: &[File<'_>]) -> Arena {
    let mut arena = Arena::new(files);
    arena.world.listen(Interest::NONE);
    arena
}

/// Changes Tally and Stat on the hero and then on the dummy, and says which of the four were heard.
fn heard(arena: &mut Arena) -> Vec<String> {
    for actor in [arena.hero, arena.dummy] {
        for attribute in ["Tally", "Stat"] {
            arena.set_on(actor, attribute, arena.get_on(actor, attribute) + 1.0);
        }
    }
    let events = arena.world.drain_events();
    let describe = |event: Event| {
        let actor = if event.actor == arena.hero { "hero" } else { "dummy" };
        format!("{actor} {}", arena.world.library().name(attribute_of(&event).unwrap()))
    };
    events.map(describe).collect()
}

#[test]
fn choices_add_up_and_each_replaces_only_its_own() {
    let mut arena = deaf(&[]);
    let tally: AttributeId = arena.id("Tally");
    arena.world.listen_to(arena.hero, Interest::ATTRIBUTES).unwrap();
    arena.world.listen_to(tally, Interest::ATTRIBUTES).unwrap();
    assert_eq!(heard(&mut arena), ["hero Tally", "hero Stat", "dummy Tally"]);
    arena.world.listen(Interest::ATTRIBUTES);
    assert_eq!(heard(&mut arena).len(), 4);
    arena.world.listen(Interest::NONE);
    arena.world.listen_to(arena.hero, Interest::TAGS).unwrap();
    assert_eq!(heard(&mut arena), ["hero Tally", "dummy Tally"]);
    arena.world.listen_to((arena.dummy, tally), Interest::ATTRIBUTES).unwrap();
    arena.world.listen_to(tally, Interest::NONE).unwrap();
    assert_eq!(heard(&mut arena), ["dummy Tally"]);
}

#[test]
fn an_actor_is_heard_to_its_end_and_the_next_in_its_place_is_not() {
    let mut arena = deaf(&[]);
    let dummy = arena.dummy;
    arena.drive().listen_to(dummy, Interest::ACTORS).unwrap();
    arena.drive().despawn(dummy).unwrap();
    assert_eq!(arena.world.listen_to(dummy, Interest::ALL), Err(Error::NoSuchActor));
    arena.until(100.0);
    arena.spawn();
    let events: Vec<_> = arena.events().into_iter().map(|event| (event.actor, event.kind)).collect();
    assert_eq!(events, [(dummy, EventKind::Despawned)]);
}

#[test]
fn listening_to_one_actor_hides_no_fault_of_another() {
    let mut arena = deaf(&[("Bad", &instant("Tally", "Add", "1 / target.Tally"))]);
    arena.world.listen_to(arena.hero, Interest::ALL).unwrap();
    arena.apply("Bad");
    assert_eq!(arena.warnings().len(), 1);
}

#[test]
fn a_swap_follows_an_attribute_by_its_name() {
    let mut arena = deaf(&[("Zoo.attributes", r#"(attributes: [(name: "Gone")])"#)]);
    let old: [AttributeId; 3] = ["Tally", "Stat", "Gone"].map(|name| arena.id(name));
    arena.world.listen_to(old[0], Interest::ATTRIBUTES).unwrap();
    arena.world.listen_to((arena.hero, old[1]), Interest::ATTRIBUTES).unwrap();
    arena.world.listen_to(old[2], Interest::ATTRIBUTES).unwrap();
    let patched = library(&[("Aaa.attributes", r#"(attributes: [(name: "Aaa")])"#)]);
    arena.drive().swap_library(&patched).unwrap();
    assert_ne!(arena.id::<AttributeId>("Tally"), old[0]);
    assert_eq!(heard(&mut arena), ["hero Tally", "hero Stat", "dummy Tally"]);

    arena.drive().swap_library(&library(&[])).unwrap();
    assert_eq!(arena.world.listen_to(old[2], Interest::ALL), Err(Error::OtherLibrary));
}

#[test]
fn a_loop_over_events_can_use_the_world_and_what_it_causes_waits() {
    let mut arena = Arena::new(&[]);
    arena.set("Tally", 1.0);
    arena.set("Tally", 2.0);
    let mut seen = Vec::new();
    for event in arena.world.drain_events() {
        seen.push(arena.world.current(event.actor, "Tally").unwrap());
        arena.set("Tally", 10.0 * seen.len() as f64);
    }
    assert_eq!(seen, [2.0, 10.0]);

    // Taking one of the two takes them both.
    let hero = arena.hero;
    let mut game = arena.drive();
    let mut events = game.drain_events();
    assert_eq!((events.size_hint().0, events.next().is_some()), (2, true));
    drop(events);
    game.set_base(hero, "Tally", 1.0).unwrap();
    assert_eq!(game.drain_events().count(), 1);
}
