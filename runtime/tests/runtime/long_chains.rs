//! Content that ends is played to its end, in its instant and in order, however long it is.

use crate::abilities::caster::*;

/// Actors in a row, each of which has only the next one near it.
struct Row(Vec<ActorId>);

impl Host for Row {
    fn find_targets(&mut self, _: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        let place = self.0.binary_search(&query.owner).ok()?;
        Some(self.0.get(place + 1).copied().into_iter().collect())
    }
}

/// The dummy is the first.
fn row(mut arena: Arena, length: usize) -> Arena<Row> {
    arena.world.listen(Interest::WARNINGS | Interest::GAMEPLAY);
    let actors = [arena.dummy].into_iter().chain((1..length).map(|_| arena.spawn())).collect();
    arena.hosted_by(Row(actors))
}

fn play(mut arena: Arena<Row>, start: fn(&mut Arena<Row>)) -> Arena<Row> {
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(move || {
        start(&mut arena);
        arena
    });
    let arena = thread.unwrap().join().unwrap();
    assert_eq!(arena.faults(), []);
    arena
}

impl Arena<Row> {
    fn faults(&self) -> Vec<Warning> {
        Arena { world: self.world.clone(), host: NoHost, hero: self.hero, dummy: self.dummy }.warnings()
    }

    #[track_caller]
    fn all_have(&self, attribute: &str, value: f64) {
        let others = self.host.0.iter().position(|actor| self.get_on(*actor, attribute) != value);
        assert_eq!(others, None, "{attribute}");
    }
}

const MORTAL: File<'_> = (
    "Vitals.attributes",
    r#"(attributes: [(name: "Health", base: 10, min: 0), (name: "Tally"), (name: "Damage", meta: true, on_execute: [
        Modify(attribute: "Health", op: Add, magnitude: "-amount"),
        If(condition: "target.Health <= 0 and not has(target, 'Red')", then: [Apply(effect: "Dead")]),
    ])])"#,
);
const COUNT: &str = r#"Modify(attribute: "Tally", op: Add, magnitude: 1)"#;

fn dead(more: &str) -> String {
    format!(r#"(duration: Infinite, grants: ["Red"], on_applied: [{COUNT}, {more}])"#)
}

#[test]
fn an_area_kills_ten_thousand() {
    let cast = asset("", r#"hit = ApplyEffect(effect: "Hit"); activated -> hit"#);
    let arena = row(caster(&[MORTAL, ("Dead", &dead("")), ("A.ability", &cast)]), 10_000);
    let arena = play(arena, |arena| _ = arena.cast_at("A", &arena.host.0.clone()));
    arena.all_have("Tally", 1.0);
}

#[test]
fn a_thousand_corpses_explode_in_turn_whichever_way_the_blast_is_passed_on() {
    let next = |steps: &str| format!("Nearby(radius: 1, steps: [{steps}])");
    let hit = next(r#"Apply(effect: "Hit", on: Other)"#);
    let blast = asset(
        r#"triggers: [TagAdded("Red")]"#,
        r#"find = WaitTargetData(shape: Radius, radius: 1); hit = ApplyEffect(effect: "Hit");
           activated -> find; find.found -> hit; find.targets -> hit.targets"#,
    );
    let fuse = format!("(duration: Infinite, removed_when: (all: [\"Red\"]), on_removed: [{hit}])");
    let spite = format!(r#"(duration: Infinite, reactions: [(on: Taken("Damage"), steps: [{hit}])])"#);
    let share = next(r#"Modify(on: Other, attribute: "Damage", op: Add, magnitude: "amount")"#);
    let bond = format!(r#"(duration: Infinite, reactions: [(on: Incoming("Damage"), steps: [{share}])])"#);
    let wearer = ("Fighter.actor", r#"(sets: ["Vitals"], effects: [(effect: "Worn")])"#);
    let bomber = ("Fighter.actor", r#"(sets: ["Vitals"], abilities: [(ability: "Blast")])"#);
    let (quiet, loud) = (dead(""), dead(&hit));
    for files in [
        vec![("Dead", &*loud)],
        vec![("Dead", &quiet), ("Blast.ability", &blast), bomber],
        vec![("Dead", &quiet), ("Worn", &fuse), wearer],
        vec![("Dead", &quiet), ("Worn", &spite), wearer],
        vec![("Dead", &quiet), ("Worn", &bond), wearer],
    ] {
        let arena =
            play(row(novice(&[&[MORTAL], &files[..]].concat()), 1000), |arena| _ = arena.apply("Hit"));
        for (attribute, value) in [("Tally", 1.0), ("Health", 0.0), ("Damage", 0.0)] {
            arena.all_have(attribute, value);
        }
        assert!(arena.host.0.iter().all(|actor| arena.world.abilities(*actor).unwrap().count() == 0));
    }
}

#[test]
fn a_thousand_levels_come_at_once() {
    let growth = format!(
        r#"(attributes: [(name: "Experience", on_execute: [If(condition: "target.Experience >= 100", then: [
            Apply(effect: "LevelUp"), Modify(attribute: "Experience", op: Add, magnitude: -100), {COUNT},
        ])])])"#
    );
    let arena = Arena::new(&[
        ("Fighter.actor", r#"(sets: ["Vitals", "Growth"])"#),
        ("Growth.attributes", &growth),
        ("LevelUp", &instant("MaxHealth", "Add", "5")),
        ("Quest", &instant("Experience", "Add", "100050")),
    ]);
    let arena = play(row(arena, 1), |arena| _ = arena.apply("Quest"));
    assert_eq!(["Tally", "MaxHealth", "Experience"].map(|name| arena.get(name)), [1000.0, 6000.0, 50.0]);
}

/// 1, 2, … n on the way in, and -n … -1 on the way out.
fn there_and_back(links: i32) -> Vec<f64> {
    (1..=links).chain(-links..0).map(f64::from).collect()
}

#[test]
fn steps_that_had_to_wait_keep_their_order_and_their_names() {
    let link = r#"(execution: [
        Let(name: "own", value: 0), Send(event: "Note", magnitude: "level"),
        Nearby(radius: 1, steps: [Apply(effect: "Link", on: Other, level: "level + 1"), Set(name: "own", value: "level")]),
        Send(event: "Note", magnitude: "-if(own, own, 300)"),
    ])"#;
    let mut arena = play(row(Arena::new(&[("Link", link)]), 300), |arena| _ = arena.apply("Link"));
    assert_eq!(arena.notes(), there_and_back(300));
}

#[test]
fn graphs_that_had_to_wait_keep_their_order_and_end_last() {
    let cast = asset(
        r#"instancing: PerExecution, triggers: [Event("Event.Go")]"#,
        r#"more = Branch(condition: "event.magnitude < 300");
           go = SendEvent(event: "Event.Go", magnitude: "event.magnitude + 1");
           activated -> $event.magnitude -> more; more.true -> go; ended -> $(0 - event.magnitude)"#,
    );
    let mut arena = play(row(caster(&[("A.ability", &cast)]), 1), |arena| arena.send("Event.Go", 1.0));
    let note: TagId = arena.id("Note");
    let notes = arena.picked(|event, _| match event.kind {
        EventKind::Sent { tag, magnitude, .. } if tag == note => Some(magnitude),
        _ => None,
    });
    assert_eq!((notes, arena.is_idle()), (there_and_back(300), true));
}

#[test]
fn a_reaction_that_had_to_wait_still_does_not_answer_itself() {
    let echo = format!(
        r#"(duration: Infinite, reactions: [(on: Taken("Damage"), steps: [{COUNT}, Apply(effect: "Detour")])])"#
    );
    let detour = r#"(execution: [If(condition: "level < 100",
        then: [Apply(effect: "Detour", level: "level + 1")], otherwise: [Apply(effect: "Hit", level: 1)])])"#;
    let arena = row(novice(&[("Echo", &echo), ("Detour", detour)]), 1);
    let arena = play(arena, |arena| arena.apply_all(&["Echo", "Hit"]));
    assert_eq!((arena.get("Tally"), arena.get("Health")), (1.0, 980.0));
}

#[test]
fn a_value_is_followed_through_a_thousand_actors() {
    let mut arena = row(Arena::new(&[("Link", &lasting("Tally", "Add", "source.Tally"))]), 1000);
    for pair in arena.host.0.clone().windows(2) {
        arena.apply_between("Link", pair[0], pair[1]);
    }
    play(arena, |arena| arena.set("Tally", 7.0)).all_have("Tally", 7.0);
}

#[test]
fn the_game_sets_the_limit_and_a_save_keeps_it() {
    let cast =
        asset("", r#"loop = Repeat(times: 30000); activated -> loop; loop.each -> $1; loop.done -> $2"#);
    let mut arena = caster(&[("A.ability", &cast)]);
    arena.world.listen(Interest::WARNINGS);
    arena.cast("A");
    assert!(matches!(arena.warnings()[..], [Warning::ChainStopped { .. }, Warning::GraphStopped { .. }]));
    arena.drive().set_work_limit(200_000);
    (arena.world, _) = World::restore(arena.world.library(), &arena.world.save(), &mut NoHost).unwrap();
    arena.cast("A");
    assert_eq!((arena.world.work_limit(), arena.warnings()), (200_000, vec![]));
}
