//! A warm frame allocates nothing, and an actor is small.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use gasworks_runtime::*;

use crate::arena::*;

thread_local! {
    /// For each thread, because the other tests run meanwhile.
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static BYTES: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: both methods pass their arguments to `System` unchanged, and the counter needs no allocation.
// The default `realloc` and `alloc_zeroed` go through `alloc`, so they are counted too.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES.set(BYTES.get() + layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.set(BYTES.get() - layout.size() as isize);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_of(work: impl FnOnce()) -> u64 {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[test]
fn the_counter_sees_an_allocation() {
    assert_eq!(allocations_of(|| drop(std::hint::black_box(Box::new(1)))), 1);
}

const FILES: &[File<'_>] = &[
    (
        "Bleed",
        r#"(duration: Seconds(1), period: (every: 0.25), grants: ["Red"], cues: ["Cue.Glow"],
            stacking: (limit: 3, expiry: RemoveOne),
            modifiers: [(attribute: "Damage", op: Add, magnitude: "random() * snapshot(source.Power) / 100")],
            execution: [Let(name: "x", value: "custom('Double', stacks)"), Send(event: "Note", magnitude: "x")],
            on_expired: [Apply(effect: "Rest", caller: {"Data": 2, "Bonus": 3})])"#,
    ),
    (
        "Rest",
        r#"(duration: Seconds(0.5), modifiers: [(attribute: "MaxMana", op: Add, magnitude: "source.Stat + random()")],
            on_expired: [Apply(effect: "Bleed", stacks: 2), Apply(effect: "Bleed"), Apply(effect: "Bleed")])"#,
    ),
    (
        "Mend",
        r#"(duration: Infinite, period: (every: 0.2, on_resume: ExecuteAndReset), ongoing: (none: ["Red"]),
            modifiers: [(attribute: "Health", op: Add, magnitude: 5)], execution: [Apply(effect: "Charge")])"#,
    ),
    (
        "Charge",
        r#"(duration: Seconds(1), stacking: (duration: PerStack), modifiers: [
            (attribute: "Strength", op: Add, magnitude: "random() + random() * random()"),
        ])"#,
    ),
];

/// Plays frames at 60 Hz, and gives how many effects expired.
fn play(arena: &mut Arena<impl Host>, frames: u32) -> usize {
    let frame = |_| {
        let mut game = arena.drive();
        game.advance(Micros::new(16_667)).unwrap();
        game.drain_events()
            .filter(|event| matches!(event.kind, EventKind::Removed { expired: true, .. }))
            .count()
    };
    (0..frames).map(frame).sum()
}

#[test]
fn a_warm_frame_of_ticks_and_expiries_allocates_nothing() {
    let mut arena = Arena::new(FILES);
    for _ in 0..8 {
        let actor = arena.spawn();
        arena.apply_between("Bleed", arena.hero, actor);
        arena.apply_between("Mend", actor, actor);
        play(&mut arena, 7);
    }
    play(&mut arena, 3000);
    let mut expiries = 0;
    assert_eq!(allocations_of(|| expiries = play(&mut arena, 3000)), 0);
    // Each actor's round of 3.5 s has three expiries, and 50 s hold 14 whole rounds.
    assert!(expiries >= 8 * 14 * 3);
}

/// Answers each custom step with an application.
struct Answering(Spec);

impl Host for Answering {
    fn custom_step(&mut self, _: &View, call: &CustomCall<'_>, commands: &mut Commands) {
        commands.apply(self.0.clone(), call.target);
    }
}

#[test]
fn commands_leave_nothing_behind() {
    let ask = r#"(duration: Infinite, period: (every: 0.01), execution: [Custom(name: "Ask")])"#;
    let arena = Arena::new(&[("Ask", ask), ("Answer", "()")]);
    let answer = arena.spec("Answer");
    let mut arena = arena.hosted_by(Answering(answer));
    arena.apply("Ask");
    play(&mut arena, 60);
    assert_eq!(allocations_of(|| assert_eq!(play(&mut arena, 600), 0)), 0);
}

#[test]
fn warm_reactions_vars_and_groups_allocate_nothing() {
    let ward = r#"(duration: Seconds(1), vars: {"a": 1, "b": 2, "hits": 0}, reactions: [
        (on: Incoming("Damage"), when: "amount > 0", steps: [Set(name: "amount", value: "amount / 2")]),
        (on: Taken("Damage"), steps: [Set(name: "hits", value: "hits + 1"), Send(event: "Note")]),
        (on: Event("Note"), order: -1), (on: Received("Red"), steps: [Extend(seconds: 0.001)]),
        (on: Receiving("Red"), steps: [Set(name: "amount", value: "amount * 0.99")]),
    ], on_expired: [Apply(effect: "Ward")])"#;
    let burn = r#"(duration: Seconds(1), tags: ["Red"], exclusive: (group: "Red", rank: "random()"),
        period: (every: 0.3, live: true, partial: true), modifiers: [(attribute: "Damage", op: Add, magnitude: 1)],
        on_expired: [Apply(effect: "Burn")])"#;
    let mut arena = Arena::new(&[("Ward", ward), ("Burn", burn)]);
    arena.apply_all(&["Ward"; 10]);
    arena.apply_all(&["Burn"; 3]);
    play(&mut arena, 3000);
    let mut expiries = 0;
    assert_eq!(allocations_of(|| expiries = play(&mut arena, 600)), 0);
    // Each of the 13 effects lasts about a second.
    assert!(expiries >= 13 * 9);
}

#[test]
fn a_games_own_specs_and_activations_allocate_nothing_once_warm() {
    let smite = r#"(cost: [(attribute: "Mana", amount: 0.25)], cooldown: (seconds: 0.5), grants: ["Blue"], graph: (
        nodes: {"pay": Commit, "wait": WaitDelay(seconds: 0.25), "buff": ApplyEffect(effect: "Burn", until_ended: true),
            "note": SendEvent(event: "Note"), "hear": WaitEvent(event: "Note"), "lift": RemoveEffect()},
        wires: [("activated", "pay"), ("pay.committed", "buff"), ("buff", "wait"), ("buff", "hear"), ("wait.done", "note"),
            ("hear.received", "lift"), ("buff.handle", "lift.handle")]))"#;
    let burn = r#"(duration: Seconds(1), period: (every: 0.1), cues: ["Cue.Glow"],
        modifiers: [(attribute: "Tally", op: Add, magnitude: "snapshot(source.Power) + caller('Data', 0)")])"#;
    let fighter = r#"(sets: ["Vitals"], abilities: [(ability: "Smite")])"#;
    let mut arena = Arena::new(&[("Smite.ability", smite), ("Burn", burn), ("Fighter.actor", fighter)]);
    let (hero, dummy, library) = (arena.hero, arena.dummy, arena.world.library().clone());
    let (ability, effect, data): (AbilityId, EffectId, TagId) =
        (library.id("Smite").unwrap(), library.id("Burn").unwrap(), library.id("Data").unwrap());
    let mut second = || {
        let mut game = arena.drive();
        let context = Context::default().with_instigator(dummy);
        let spec = game.spec(effect, hero).unwrap().with_caller(data, 2.0).with_context(context);
        game.apply(&spec, dummy).unwrap();
        game.activate(hero, ability, &Payload::at(hero)).unwrap();
        play(&mut arena, 60);
    };
    (0..100).for_each(|_| second());
    assert_eq!(allocations_of(|| (0..20).for_each(|_| second())), 0);
}

#[test]
fn an_actor_with_ten_attributes_and_five_effects_takes_under_a_kibibyte() {
    let attributes: String = (0..9).map(|index| format!(r#"(name: "A{index}", base: 100),"#)).collect();
    let tick = r#"(duration: Infinite, period: (every: 1), modifiers: [(attribute: "Health", op: Add, magnitude: -1)])"#;
    let library = library(&[
        (
            "Vitals.attributes",
            &format!(r#"(attributes: [{attributes} (name: "Health", base: 100, min: 0, max: "self.A0")])"#),
        ),
        ("Buff", &lasting("A1", "Multiply", "1.1")),
        ("Tick", tick),
    ]);
    let (before, mut world, mut host) = (BYTES.get(), World::new(&library, 0), NoHost);
    let mut game = world.drive(&mut host);
    for _ in 0..5000 {
        let actor = game.spawn("Fighter").unwrap();
        for effect in ["Buff", "Buff", "Buff", "Tick", "Tick"] {
            game.apply(&game.spec(effect, actor).unwrap(), actor).unwrap();
        }
        game.advance(Micros::new(200)).unwrap();
    }
    let each = (BYTES.get() - before) / 5000;
    assert!((500..1024).contains(&each), "{each} bytes");
}

struct InARow;

impl Host for InARow {
    fn place(&mut self, world: &View, actor: ActorId) -> Option<Placement> {
        let place = world.actors().position(|other| other == actor)?;
        Some(Placement::new([place as f64, 0.0, 0.0], [1.0, 0.0, 0.0]))
    }
}

#[test]
fn the_samples_abilities_allocate_nothing_once_warm_even_with_every_event_kept() {
    let project = Project::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../sample-project")).unwrap();
    let (library, mut host) = (Library::compile(&project).unwrap(), InARow);
    let (health, mana): (AttributeId, AttributeId) =
        (library.id("Health").unwrap(), library.id("Mana").unwrap());
    let (mut allocating, mut started) = (Vec::new(), 0);
    for ability in library.ids::<AbilityId>() {
        let mut world = World::new(&library, 0);
        world.listen(Interest::ALL);
        let mut game = world.drive(&mut host);
        let [hero, dummy] = ["Hero", "Dummy"].map(|template| game.spawn(template).unwrap());
        game.grant(hero, ability, Grant::default()).unwrap();
        let mut cast = || {
            game.set_base(dummy, health, 1000.0).and(game.set_base(hero, mana, 100.0)).unwrap();
            let is_started = game.activate(hero, ability, &Payload::at(dummy)).is_ok();
            game.advance(seconds(1.0)).unwrap();
            let flying = game.projectiles(hero).next().map(|own| own.handle());
            flying.into_iter().for_each(|own| _ = game.projectile_hit(own, dummy, None).unwrap());
            game.cancel_matching(hero, &AbilityFilter::default()).unwrap();
            game.advance(seconds(60.0)).unwrap();
            game.drain_events().for_each(drop);
            is_started
        };
        (0..100).for_each(|_| _ = cast());
        let allocations = allocations_of(|| started += usize::from((0..10).all(|_| cast())));
        allocating.extend((allocations > 0).then(|| library.name(ability)));
    }
    // These spawn, or remember whom they have reached.
    assert_eq!(
        allocating,
        ["AcidArrow", "BuildTurret", "ChainLightning", "RaiseSkeleton", "SetTrap", "WarpTime"]
    );
    assert!(started >= 10, "only {started} abilities started");
}

#[test]
fn a_crowd_that_has_despawned_gives_its_memory_back() {
    let mut world = World::new(&library(&[]), 0);
    let mut host = NoHost;
    let mut game = world.drive(&mut host);
    game.spawn("Fighter").unwrap();
    let before = BYTES.get();
    for actor in (0..5000).map(|_| game.spawn("Fighter").unwrap()).collect::<Vec<_>>() {
        game.despawn(actor).unwrap();
    }
    let kept = BYTES.get() - before;
    game.advance(seconds(3600.0)).unwrap();
    let left = BYTES.get() - before;
    assert!(left < 5000, "{left} of {kept} bytes are left");
}

#[test]
fn warm_tooltips_queries_and_dry_runs_allocate_nothing() {
    use std::fmt::Write;

    use crate::kits::{BOLT, HIT, talent};

    let mut arena = Arena::new(&[BOLT, HIT, ("Wise", &talent("Level", "Add", "target.Strength / 10"))]);
    let (hero, dummy) = (arena.hero, arena.dummy);
    arena.drive().grant(hero, "Bolt", Grant::default()).unwrap();
    arena.apply_between("Wise", hero, hero);
    let filter = EffectFilter::default().effect(arena.id("Wise"));
    let bolt: AbilityId = arena.id("Bolt");
    let mut text = String::with_capacity(100);
    let mut frame = || {
        let grant = arena.world.grants(hero).unwrap().next().unwrap();
        text.clear();
        write!(text, "{}: {}", grant.tooltip().display().key(), grant.tooltip()).unwrap();
        assert_eq!(
            (grant.tooltip().values().count(), grant.costs().count(), grant.full_cooldown()),
            (9, 1, 8.0)
        );
        assert_eq!(arena.world.effects_matching(hero, &filter).unwrap().count(), 1);
        arena.world.dry_run(&mut NoHost, DryRunDice::Other(1), |game| {
            game.activate(hero, bolt, &Payload::at(dummy)).unwrap()
        });
    };
    (0..4).for_each(|_| frame());
    assert_eq!(allocations_of(frame), 0);
}
