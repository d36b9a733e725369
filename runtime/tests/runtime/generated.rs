//! Random content, and random calls to make on it.

use gasworks_runtime::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::arena::*;

const EFFECTS: [&str; 5] = ["E0", "E1", "E2", "E3", "E4"];
const TAGS: [&str; 3] = ["Red", "Blue", "State.Wet"];
const WRITABLE: [&str; 6] = ["Health", "MaxHealth", "Mana", "MaxMana", "Strength", "Stat"];

const SETTINGS: &str = r#"(format: 1, context: ["critical"],
    tag_responses: [(positive: (tag: "State", effect: "Soaked"), negative: (tag: "Blue"))])"#;

/// `PROPTEST_CASES` asks for a longer run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 500,
        cases: std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap()),
        ..ProptestConfig::default()
    }
}

fn one_of(texts: &'static [&'static str]) -> impl Strategy<Value = &'static str> {
    select(texts)
}

fn maybe(odds: f64, text: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    proptest::option::weighted(odds, text).prop_map(Option::unwrap_or_default)
}

fn magnitude() -> impl Strategy<Value = &'static str> {
    one_of(&[
        "1.1",
        "-7.3",
        "0.5 * level",
        "source.Strength / 7",
        "target.Power / 30 - source.Mana / 90",
        "source.Stat / 77",
        "snapshot(source.Stat + target.Health) / 900",
        "1 + count(source, 'Red') - stacks(target, 'E1') / 3",
        "2 * random()",
        "1 + elapsed / 3 + min(remaining(source, 'E0'), 2)",
        "1 + context.critical + caller('Data', 0)",
        "1 / has(target, 'Blue')",
        "pool / 4 + share",
    ])
}

fn query() -> impl Strategy<Value = &'static str> {
    one_of(&[
        r#"(none: ["Red"])"#,
        r#"(all: ["Blue"])"#,
        r#"(any: ["State", "Red"])"#,
        r#"(when: "target.Health < 990")"#,
        r#"(when: "source.Stat > 100")"#,
        r#"(when: "pool < 5")"#,
        r#"(when: "stacks > 2 or stacks(source, 'E2')")"#,
    ])
}

pub fn modifier(attributes: &'static [&'static str]) -> impl Strategy<Value = String> {
    let op = one_of(&["Add", "Add", "Add", "Multiply", "Divide", "Compound", "AddFinal", "Override"]);
    let requires = maybe(0.2, query().prop_map(|query| format!("source_requires: {query}")));
    (one_of(attributes), op, magnitude(), requires, proptest::bool::weighted(0.25)).prop_map(|(attribute, op, magnitude, requires, lasting)| {
        format!(r#"(attribute: "{attribute}", op: {op}, magnitude: "{magnitude}", lasting: {lasting}, {requires})"#)
    })
}

/// It applies only the effects from `first` on, so that they cannot breed.
fn step(first: usize) -> impl Strategy<Value = String> {
    let on = one_of(&["Target", "Source"]);
    (0..11, on, magnitude(), first..=EFFECTS.len()).prop_map(|(kind, on, magnitude, effect)| {
        match (kind, EFFECTS.get(effect)) {
            (0..=2, Some(effect)) => format!(r#"Apply(effect: "{effect}", on: {on})"#),
            (3, _) => format!(r#"Remove(tags: ["Red", "Blue"], on: {on}, most: 1, stacks: 1)"#),
            (4, _) => r#"If(condition: "random() < 0.3", then: [RemoveSelf(stacks: 1)])"#.to_owned(),
(7, _) => format!(r#"Set(name: "pool", value: "{magnitude}")"#),
(8, _) => format!(r#"Extend(tags: ["Red", "Blue"], on: {on}, seconds: "({magnitude}) - 1.25")"#),
(9, _) => format!(r#"Send(event: "Note", on: {on}, magnitude: "{magnitude}")"#),
(10, _) => format!(r#"Nearby(around: {on}, radius: 3, steps: [Modify(on: Other, attribute: "Mana", op: Add, magnitude: -1)])"#),
            (5, _) => format!(r#"SetContext(field: "critical", value: "{magnitude}")"#),
            _ => format!(r#"Modify(on: {on}, attribute: "Damage", op: Add, magnitude: "{magnitude}")"#),
        }
    })
}

fn reaction(index: usize) -> impl Strategy<Value = String> {
    let occasion = one_of(&[
        r#"Outgoing("Damage")"#,
        r#"Incoming("Damage")"#,
        r#"Incoming("Health")"#,
        r#"Dealt("Damage")"#,
        r#"Taken("Damage")"#,
        r#"Taken("Mana")"#,
        r#"Applying("Red")"#,
        r#"Receiving("Blue")"#,
        r#"Applied("Blue")"#,
        r#"Received("Red")"#,
        r#"Event("Note")"#,
        "Blocked",
    ]);
    let own_step = one_of(&[
        r#"Set(name: "amount", value: "amount - min(pool, amount)")"#,
        r#"Set(name: "amount", value: "amount * 1.5")"#,
        r#"Set(name: "pool", value: "pool + amount / 8")"#,
        r#"Modify(on: Other, from: Target, attribute: "Damage", op: Add, magnitude: "amount / 2", passed_on: true)"#,
        r#"If(condition: "other == source", then: [RemoveSelf(stacks: 1)])"#,
    ]);
    let when = one_of(&["1", "1", "random() < 0.5", "amount > 1"]);
    (occasion, -1..2, when, one_of(&["0", "0", "0.75"]), own_step, maybe(0.5, step(index + 1))).prop_map(
        |(on, order, when, rest, own, more)| {
            format!(r#"(on: {on}, order: {order}, when: "{when}", cooldown: {rest}, steps: [{own}, {more}])"#)
        },
    )
}

fn stacking(index: usize) -> impl Strategy<Value = String> {
    let policies = (
        one_of(&["Target", "Source"]),
        1..5,
        one_of(&["Refresh", "Keep", "Longest", "Extend", "Pandemic(0.3)", "PerStack"]),
        one_of(&["Reset", "Keep"]),
        one_of(&["ClearAll", "RemoveOne", "Refresh"]),
        one_of(&["Latest", "First", "HighestLevel"]),
        one_of(&["Refresh", "Deny", "Clear"]),
        maybe(0.5, step(index + 1)),
    );
    policies.prop_map(|(by, limit, duration, period, expiry, spec, then, step)| {
        format!(
            "stacking: (by: {by}, limit: {limit}, duration: {duration}, period: {period}, expiry: {expiry},
                spec: {spec}, overflow: (steps: [{step}], then: {then})),"
        )
    })
}

fn effect(index: usize) -> impl Strategy<Value = String> {
    let duration = one_of(&[
        "Instant",
        "Infinite",
        "Seconds(2)",
        r#"Seconds("1.5 * level")"#,
        r#"Seconds("1 + 2 * random()")"#,
    ]);
    let period = (
        one_of(&["1", "1 / 1.5", "0.5 * level", "0.25 + abs(source.Strength) / 20"]),
        any::<bool>(),
        one_of(&["Keep", "Reset", "ExecuteAndReset"]),
        one_of(&["", "live: true", "partial: true", "live: true, partial: true"]),
    );
    let period = period.prop_map(|(every, first, resume, more)| {
        format!(r#"period: (every: "{every}", on_application: {first}, on_resume: {resume}, {more}),"#)
    });
    let steps = |field: &'static str, first| {
        maybe(0.4, step(first).prop_map(move |step| format!("{field}: [{step}],")))
    };
    let test =
        |field: &'static str, odds| maybe(odds, query().prop_map(move |query| format!("{field}: {query},")));
    let fields = vec![
        duration.prop_map(|duration| format!(r#"duration: {duration}, cues: ["Cue.Glow"],"#)).boxed(),
        vec(modifier(&WRITABLE), 0..3).prop_map(|all| format!("modifiers: [{}],", all.join(", "))).boxed(),
        maybe(0.5, period).boxed(),
        magnitude().prop_map(|value| format!(r#"vars: {{"pool": "{value}"}},"#)).boxed(),
        vec(reaction(index), 0..3).prop_map(|all| format!("reactions: [{}],", all.join(", "))).boxed(),
        maybe(
            0.3,
            one_of(&["level", "pool"])
                .prop_map(|rank| format!(r#"exclusive: (group: "Buff", rank: "{rank}"),"#)),
        )
        .boxed(),
        maybe(0.7, stacking(index)).boxed(),
        maybe(0.5, one_of(&TAGS).prop_map(|tag| format!(r#"grants: ["{tag}"],"#))).boxed(),
        maybe(0.2, Just("chance: 0.7,".to_owned())).boxed(),
        maybe(0.1, Just(r#"immunities: [(effect_tags: (any: ["Red"]))],"#.to_owned())).boxed(),
        test("ongoing", 0.4).boxed(),
        test("removed_when", 0.15).boxed(),
        steps("execution", index + 1).boxed(),
        steps("on_applied", index + 1).boxed(),
        steps("on_removed", index + 1).boxed(),
        steps("on_expired", index).boxed(),
    ];
    fields.prop_map(|fields| format!("({})", fields.concat()))
}

/// A call, with actors and effects as positions among those that there are at the time.
#[derive(Clone, Debug)]
pub enum Call {
    Advance(u64),
    Apply { effect: &'static str, source: usize, target: usize, level: u32, stacks: u32, decorated: bool },
    Reapply(usize, usize),
    RemoveStack(usize, usize),
    SetRemaining(usize, usize, u64),
    AddTag(usize, &'static str),
    RemoveTag(usize, &'static str),
    SetBase(usize, &'static str, f64),
    Replace(usize),
    Batch(Vec<Call>),
}

fn call() -> impl Strategy<Value = Call> {
    let (place, time) =
        (|| 0..3usize, || prop_oneof![(0..4u64).prop_map(|halves| halves * 500_000), 0..1_500_000u64]);
    let apply = (
        one_of(&["E0", "E1", "E2", "E3", "E4", "Hit", "Hit", "Hit"]),
        place(),
        place(),
        1..4u32,
        1..3u32,
        any::<bool>(),
    );
    let single = prop_oneof![
        8 => apply.prop_map(|(effect, source, target, level, stacks, decorated)| {
            Call::Apply { effect, source, target, level, stacks, decorated }
        }),
        5 => time().prop_map(Call::Advance),
        1 => (place(), place()).prop_map(|(actor, effect)| Call::Reapply(actor, effect)),
        1 => (place(), place()).prop_map(|(actor, effect)| Call::RemoveStack(actor, effect)),
        1 => (place(), place(), time()).prop_map(|(actor, effect, left)| Call::SetRemaining(actor, effect, left)),
        2 => (place(), one_of(&TAGS)).prop_map(|(actor, tag)| Call::AddTag(actor, tag)),
        2 => (place(), one_of(&TAGS)).prop_map(|(actor, tag)| Call::RemoveTag(actor, tag)),
        2 => (place(), one_of(&WRITABLE), 0.0..1200.0f64).prop_map(|(actor, name, to)| Call::SetBase(actor, name, if actor == 0 { to } else { to.round() })),
        1 => place().prop_map(Call::Replace),
    ]
    .boxed();
    prop_oneof![9 => single.clone(), 1 => vec(single, 2..5).prop_map(Call::Batch)]
}

impl Call {
    /// Gives the call's result as text.
    pub fn make(&self, game: &mut Driver<'_>) -> String {
        let actors: Vec<ActorId> = game.actors().collect();
        let library = game.library().clone();
        let held = |game: &Driver<'_>, actor: usize, effect: usize| {
            game.effects(actors[actor])
                .unwrap()
                .nth(effect)
                .map(|active| (active.handle(), active.spec().clone()))
        };
        let result: &dyn std::fmt::Debug = match *self {
            Self::Advance(micros) => &game.advance(Micros::new(micros)),
            Self::Apply { effect, source, target, level, stacks, decorated } => {
                let mut spec =
                    game.spec(effect, actors[source]).unwrap().with_level(level.into()).with_stacks(stacks);
                if decorated {
                    let context =
                        Context::default().with_origin([1.0; 3]).with_actor(actors[0]).with_causer(actors[1]);
                    spec = spec.with_context(context).with_caller(library.id("Data").unwrap(), 0.5);
                    spec = spec.with_duration(2.5).with_period(0.75).with_grant(library.id("Blue").unwrap());
                }
                &game.apply(&spec, actors[target])
            }
            Self::Reapply(actor, effect) => {
                &held(game, actor, effect).map(|(_, spec)| game.apply(&spec, actors[0]))
            }
            Self::RemoveStack(actor, effect) => {
                &held(game, actor, effect).map(|(handle, _)| game.remove_stacks(handle, 1))
            }
            Self::SetRemaining(actor, effect, left) => {
                &held(game, actor, effect).map(|(handle, _)| game.set_remaining(handle, Micros::new(left)))
            }
            Self::AddTag(actor, tag) => &game.add_tag(actors[actor], tag),
            Self::RemoveTag(actor, tag) => &game.remove_tag(actors[actor], tag),
            Self::SetBase(actor, attribute, value) => &game.set_base(actors[actor], attribute, value),
            Self::Replace(actor) => &(game.despawn(actors[actor]), game.spawn("Fighter")),
            Self::Batch(ref calls) => {
                &game.batch(|game| calls.iter().map(|call| call.make(game)).collect::<Vec<_>>())
            }
        };
        format!("{result:?}")
    }
}

#[derive(Clone, Debug)]
pub struct Story {
    effects: Vec<String>,
    seed: u64,
    pub calls: Vec<Call>,
}

pub fn story() -> impl Strategy<Value = Story> {
    let effects: Vec<_> = (0..EFFECTS.len()).map(effect).collect();
    (effects, any::<u64>(), vec(call(), 20..50)).prop_map(|(effects, seed, calls)| Story {
        effects,
        seed,
        calls,
    })
}

/// Effects with few features, so that most of what they do can take a short way.
pub fn plain_story() -> impl Strategy<Value = Story> {
    let magnitude = one_of(&[
        "5",
        "-12",
        "0.25",
        "300",
        "0",
        "1.1",
        "-7.3",
        "2 * level",
        "snapshot(source.Stat) / 4",
        "caller('Data')",
        "source.Power / 8",
    ]);
    let attribute =
        one_of(&["Health", "MaxHealth", "Mana", "MaxMana", "Strength", "Power", "Stat", "Tally", "Tally"]);
    let op = one_of(&["Add", "Add", "Add", "Add", "Add", "Multiply", "AddFinal", "Override"]);
    let modifier = (attribute, op, magnitude).prop_map(|(attribute, op, magnitude)| {
        format!(
            r#"(attribute: "{attribute}", op: {op}, magnitude: "{magnitude}", lasting: {})"#,
            attribute == "Power"
        )
    });
    let duration = one_of(&["Infinite", "Seconds(2)", "Seconds(1)", r#"Seconds("1.5 * level")"#]);
    let more = one_of(&[
        "",
        "",
        "",
        "",
        "period: (every: 0.5)",
        r#"grants: ["Red"]"#,
        r#"grants: ["State.Wet"]"#,
        r#"cues: ["Cue.Glow"]"#,
        "stacking: (limit: 3)",
        r#"on_expired: [Apply(effect: "Hit")]"#,
        r#"ongoing: (when: "target.Tally < 100")"#,
    ]);
    let effect = (duration, vec(modifier, 1..3), more).prop_map(|(duration, modifiers, more)| {
        format!("(duration: {duration}, modifiers: [{}], {more})", modifiers.join(", "))
    });
    (vec(effect, EFFECTS.len()), any::<u64>(), vec(call(), 40..80)).prop_map(|(effects, seed, calls)| Story {
        effects,
        seed,
        calls,
    })
}

impl Story {
    pub fn library(&self, more: &[File<'_>]) -> Library {
        let hit = instant("Damage", "Add", "10 * level");
        let soaked = lasting("Stat", "Add", "level");
        let effects = EFFECTS.into_iter().zip(self.effects.iter().map(String::as_str));
        let files = effects
            .chain([("gasworks", SETTINGS), ("Soaked", &soaked), ("Hit", &hit)])
            .chain(more.iter().copied());
        library(&files.collect::<Vec<_>>())
    }

    /// Three actors, before any call.
    pub fn world(&self) -> World {
        let mut arena = Arena::of(&self.library(&[]), self.seed);
        // Many stories run away, and this stops them sooner.
        arena.drive().set_work_limit(2000);
        arena.spawn();
        arena.events();
        arena.world
    }
}
