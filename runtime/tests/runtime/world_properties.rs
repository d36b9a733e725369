//! What holds for any content with sides, places, motion, spawns, links, casts and clocks.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use gasworks_runtime::*;
use gasworks_schemas::assets::{Asset, ClockOf, Step};

use crate::arena::*;
use crate::flatland::Flatland;
use crate::generated_clocks::written;
use crate::generated_world::*;
use crate::graph_properties::Ledger;

/// Making a library takes longer than playing with it.
const SEEDS_PER_LIBRARY: u64 = 3;

/// Abilities can set each other off until a limit stops them. That is slow, so a game with a call that sends so many
/// events is played only once, up to there.
const RUNAWAY: usize = 3000;

/// `PROPTEST_CASES` asks for more.
static LIBRARIES: LazyLock<Vec<Library>> = LazyLock::new(|| {
    let cases: u64 = std::env::var("PROPTEST_CASES").map_or(36, |cases| cases.parse().unwrap());
    let starts_calmly = |library: &Library| {
        let mut world = World::new(library, 0);
        world.listen(Interest::ALL);
        world.drive(&mut NoHost).set_work_limit(1000);
        world.drive(&mut NoHost).spawn("Caster").unwrap();
        world.drain_events().count() < RUNAWAY
    };
    let count = cases.div_ceil(SEEDS_PER_LIBRARY) as usize;
    let plain = (0..).map(|seed| world_library(seed, &[], [""; 4])).filter(starts_calmly).take(count);
    plain
        .chain((0..).map(|seed| clocked_library(seed, &[], [""; 4])).filter(starts_calmly).take(count))
        .collect()
});

#[derive(Clone)]
struct Game {
    world: World,
    host: Flatland,
}

/// A call's result and events.
type Told = (String, Vec<Event>);

impl Game {
    /// Two casters and a gun, which the first holds.
    fn new(library: &Library, seed: u64) -> Self {
        let mut game = Self { world: World::new(library, seed), host: Flatland::default() };
        game.world.listen(Interest::ALL);
        let mut driver = game.world.drive(&mut game.host);
        driver.set_work_limit(2000);
        let actors = ["Caster", "Caster", "Gun"].map(|template| driver.spawn(template).unwrap());
        let _content_may_have_despawned_it = driver.equip(actors[0], actors[2]);
        game
    }

    fn play(&mut self, turn: &Turn) -> Told {
        (turn.make(&mut self.world.drive(&mut self.host)), self.world.drain_events().collect())
    }

    fn wait(&mut self, time: Micros) {
        self.world.drive(&mut self.host).advance(time).unwrap();
    }

    /// Asserts that `make` does just what plain calls do.
    fn assert_alike(mut self, turns: &[Turn], mut make: impl FnMut(&mut Self, &Turn) -> Told) {
        let mut plain = self.clone();
        for (index, turn) in turns.iter().enumerate() {
            let [own, expected] = [make(&mut self, turn), plain.play(turn)];
            assert_eq!(own.0, expected.0, "turn {index}");
            assert_eq!(own.1.iter().zip(&expected.1).find(|(a, b)| a != b), None, "turn {index}");
            assert_eq!(own.1.len(), expected.1.len(), "turn {index}");
            let [own, expected] = [&self, &plain].map(|game| game.world.save());
            assert!(own == expected, "after turn {index}: {:#?}", around_difference([&own, &expected]));
            assert_eq!(self.host.bodies, plain.host.bodies, "turn {index}");
        }
    }
}

/// Past the checksum.
fn around_difference(saves: [&[u8]; 2]) -> [String; 2] {
    let at = (16..).find(|at| saves[0].get(*at).is_none() || saves[0].get(*at) != saves[1].get(*at)).unwrap();
    saves.map(|save| save[at.saturating_sub(150)..save.len().min(at + 80)].escape_ascii().to_string())
}

fn library_of(seed: u64) -> &'static Library {
    &LIBRARIES[(seed / SEEDS_PER_LIBRARY) as usize % LIBRARIES.len()]
}

static CALM_SEEDS: LazyLock<Vec<u64>> = LazyLock::new(|| {
    let all = 0..LIBRARIES.len() as u64 * SEEDS_PER_LIBRARY;
    let is_calm = |seed: &u64| {
        let mut game = Game::new(library_of(*seed), *seed);
        turns(*seed).iter().all(|turn| game.play(turn).1.len() < RUNAWAY)
    };
    let calm: Vec<u64> = all.clone().filter(is_calm).collect();
    assert!(calm.len() * 3 >= all.count() * 2, "{calm:?}");
    calm
});

fn for_each_game(mut test: impl FnMut(Game, &[Turn], u64)) {
    let mut failed = Vec::new();
    for seed in CALM_SEEDS.iter().copied() {
        let mut game = Game::new(library_of(seed), seed);
        game.world.drain_events().for_each(drop);
        if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(game, &turns(seed), seed))).is_err()
        {
            println!("that was seed {seed}");
            failed.push(seed);
        }
    }
    assert_eq!(failed, [0; 0], "these seeds fail");
}

#[test]
fn frame_size_never_shows() {
    for_each_game(|game, turns, seed| {
        let frame = 16_667 + seed * 9001;
        game.assert_alike(turns, |game, turn| {
            let mut last = *turn;
            while let Some(left) = last.plain.micros.filter(|left| *left > frame) {
                game.wait(Micros::new(frame));
                last.plain.micros = Some(left - frame);
            }
            game.play(&last)
        });
    });
}

#[test]
fn a_clone_or_a_restored_save_goes_on_identically() {
    for_each_game(|game, turns, _| {
        game.clone().assert_alike(turns, |game, turn| {
            game.world = game.world.clone();
            game.play(turn)
        });
        game.assert_alike(turns, |game, turn| {
            let (world, report) =
                World::restore(game.world.library(), &game.world.save(), &mut game.host).unwrap();
            assert_eq!(report.lost().next(), None);
            game.world = world;
            game.world.listen(Interest::ALL);
            game.play(turn)
        });
    });
}

#[test]
fn the_kernels_do_what_the_general_path_does() {
    for_each_game(|game, turns, _| {
        game.assert_alike(turns, |game, turn| {
            game.world.use_general_path();
            game.play(turn)
        });
    });
}

#[test]
fn a_dry_run_leaves_no_trace_and_foretells_whatever_moves_nobody() {
    for_each_game(|game, turns, _| {
        let mut later = turns.iter().cycle().skip(1);
        game.assert_alike(turns, |game, turn| {
            let bodies = game.host.bodies.clone();
            let foretold = game.world.dry_run(&mut game.host, DryRunDice::Real, |game| {
                let first = (turn.make(game), game.drain_events().collect());
                later.next().unwrap().make(game);
                first
            });
            assert_eq!(game.host.bodies, bodies);
            let spawns = game.host.spawns.len();
            let told = game.play(turn);
            assert!(game.host.bodies != bodies || game.host.spawns.len() != spawns || foretold == told);
            told
        });
    });
}

#[cfg(feature = "scenario")]
#[test]
fn a_recording_replays_with_the_places_that_the_host_gave() {
    use gasworks_runtime::scenario::{Options, Playback};

    let told = |event: Event| (event.at, event.actor, event.kind);
    for_each_game(|mut game, turns, _| {
        let (before, after) = turns.split_at(10);
        before.iter().for_each(|turn| drop(game.play(turn)));
        let mut unrecorded = game.clone();
        game.world.start_recording();
        let mut bytes = Vec::new();
        let mut expected = Vec::new();
        for turn in after {
            expected.extend(game.play(turn).1.into_iter().map(told));
            unrecorded.play(turn);
            bytes.extend(game.world.drain_recording());
        }
        assert_eq!(game.host, unrecorded.host);
        let recording = Recording::read(&bytes).unwrap();
        let mut playback =
            Playback::of_recording(&recording.parts()[0], Options::default().listen(Interest::ALL));
        playback.drain_events().for_each(drop);
        playback.play(&mut NoHost).unwrap();
        assert_eq!(playback.drain_events().map(told).zip(expected).find(|(a, b)| a != b), None);
        assert!(!playback.is_out_of_step());
        let named: BTreeSet<ActorId> = playback.actors().map(|(_, actor)| actor).collect();
        assert!(game.world.actors().all(|actor| named.contains(&actor)));
    });
}

fn ends_with_source(library: &Library, effect: EffectId) -> bool {
    written(library, effect)
        .is_some_and(|own| own.ends_with_source == Some(true) || own.clock_of == Some(ClockOf::Source))
}

/// `born` says when each spawn was first seen.
fn assert_ties_hold(Game { world, host }: &Game, born: &mut BTreeMap<ActorId, Micros>) {
    let library = world.library();
    for actor in world.actors() {
        for name in LINKS {
            assert!(
                world.link(actor, name).unwrap().all(|(other, _)| world.contains(other)),
                "a link holds the dead"
            );
        }
        let made: BTreeSet<ActorId> =
            world.actors().filter(|other| world.maker(*other) == Some(actor)).collect();
        assert_eq!(world.spawns(actor).collect::<BTreeSet<_>>(), made);
        let age = world.now() - *born.entry(actor).or_insert(world.now());
        match world.spawned_from(actor).map(|template| library.name(template)) {
            Some("Pet") => assert!(world.contains(world.maker(actor).unwrap()), "a pet outlives its maker"),
            Some(_) => assert!(age < seconds(2.0), "a zone outlives its time"),
            None => {}
        }
        for active in world.effects(actor).unwrap() {
            let spec = active.spec();
            assert!(world.contains(spec.source()) || !ends_with_source(library, spec.effect()), "an orphan");
        }
        if let Ok(coins) = world.current(actor, "Coins") {
            assert_eq!(coins, coins.floor());
        }
    }
    for actor in world.actors().chain(host.bodies.keys().copied()) {
        assert_eq!(host.motion(actor), world.motion(actor), "the host was not told of a motion");
    }
}

/// Takes away all that could have lent a stack, and then every actor.
fn assert_nothing_is_left(mut game: Game) {
    let loan: EffectId = game.world.library().id("Loan").unwrap();
    // An ending can apply another effect, so it takes several rounds.
    for _ in 0..20 {
        for actor in game.world.actors().collect::<Vec<_>>() {
            let mut driver = game.world.drive(&mut game.host);
            _ = driver.revoke_matching(actor, &AbilityFilter::default());
            for effect in driver.library().ids().filter(|effect| *effect != loan).collect::<Vec<_>>() {
                _ = driver.remove_matching(actor, &EffectFilter::default().effect(effect));
            }
        }
    }
    for actor in game.world.actors() {
        assert_eq!(game.world.stacks(actor, loan), Ok(0), "a lent stack outlives its lender");
    }
    while let Some(actor) = { game.world.actors().next() } {
        game.world.drive(&mut game.host).despawn(actor).unwrap();
    }
    let holds = |game: &Game, field: &[u8]| game.world.save().windows(field.len()).any(|own| own == field);
    game.wait(seconds(30.0));
    assert!(!holds(&game, b"casts"), "a cast outlives its specs");
    game.wait(seconds(120.0));
    assert!(!holds(&game, b"dice"), "a despawned actor is never freed");
}

#[test]
fn nothing_outlives_its_owner_even_if_all_content_is_patched_in_play() {
    for_each_game(|game, turns, seed| {
        let other = library_of(seed + SEEDS_PER_LIBRARY);
        for patch in [None, Some(other)] {
            let mut game = Game::new(game.world.library(), seed);
            let mut ledger = Ledger::default();
            let mut born = BTreeMap::new();
            for (index, turn) in turns.iter().enumerate() {
                turn.make(&mut game.world.drive(&mut game.host));
                // The patched content may run away.
                if game.world.actors().any(|actor| game.world.effects(actor).unwrap().count() > 200) {
                    break;
                }
                if let Some(patch) = patch.filter(|_| index == 25) {
                    game.world.drive(&mut game.host).swap_library(patch).unwrap();
                }
                ledger.follow(&mut game.world);
                assert_ties_hold(&game, &mut born);
            }
            assert_nothing_is_left(game);
        }
    });
}

#[test]
fn no_damaged_save_panics_or_hangs() {
    let mut opened = 0;
    for_each_game(|mut game, turns, seed| {
        turns[..25].iter().for_each(|turn| drop(game.play(turn)));
        let bytes = game.world.save();
        let fields: [&[u8]; 7] = [b"ties", b"flight", b"lent", b"motion", b"heritage", b"counts", b"stepped"];
        let starts =
            (16..bytes.len()).filter(|at| fields.iter().any(|field| bytes[*at..].starts_with(field)));
        let mut dice = crate::generated_graphs::Dice::new(seed, true);
        let starts: Vec<usize> = starts.collect();
        for _ in 0..starts.len().min(12) {
            let mut body = bytes[16..].to_vec();
            let at = (dice.pick(&starts) - 16 + dice.below(160)).min(body.len() - 1);
            body[at] = dice.pick(&[0, 1, 0x7f, 0xff, body[at].wrapping_add(1)]);
            let damaged = [&bytes[..12], &crc32fast::hash(&body).to_le_bytes(), &body].concat();
            if let Ok((mut world, _)) = World::restore(game.world.library(), &damaged, &mut NoHost) {
                world.listen(Interest::WARNINGS);
                let mut game = Game { world, host: game.host.clone() };
                turns[25..33].iter().for_each(|turn| drop(game.play(turn)));
                opened += 1;
            }
        }
    });
    assert!(opened > 20, "{opened}");
}

fn keywords(steps: &[Step], found: &mut BTreeSet<String>) {
    for step in steps {
        found.insert(step.keyword().to_owned());
        step.lists().into_iter().for_each(|(_, inner)| keywords(inner, found));
    }
}

#[test]
fn the_random_worlds_draw_every_new_step_and_do_happen() {
    let mut seen = BTreeSet::new();
    for file in LIBRARIES.iter().flat_map(|library| library.checked().project().files()) {
        if let Some(Asset::Effect(effect)) = file.asset() {
            keywords(effect.on_applied.as_deref().unwrap_or_default(), &mut seen);
            effect.reactions.iter().flatten().for_each(|reaction| keywords(&reaction.steps, &mut seen));
        }
    }
    for_each_game(|mut game, turns, _| {
        for turn in turns {
            for event in game.play(turn).1 {
                seen.insert(match event.kind {
                    EventKind::NodeRan { node, .. } => {
                        game.world.library().node(node).unwrap().kind().to_owned()
                    }
                    EventKind::Denied { reason: Denial::Range { .. }, .. } => "Range".to_owned(),
                    EventKind::Cue { phase, .. } => format!("{phase:?}"),
                    kind => format!("{kind:?}").chars().take_while(|own| own.is_alphabetic()).collect(),
                });
            }
            let bytes = game.world.save();
            let saved =
                ["making", "links", "casts", "lent", "motion", "filter", "heritage", "free", "clocks"];
            let is_saved = |field: &&str| {
                bytes.windows(field.len()).filter(|own| *own == field.as_bytes()).count()
                    > usize::from(*field == "free")
            };
            seen.extend(saved.into_iter().filter(is_saved).map(str::to_owned));
        }
    });
    let expected = "Launch Spawn Despawn Each Link Unlink Repeat Pick Refuse Reapply Activate Do WaitUntil Range Updated \
        Teleported MotionBlocked LinkChanged Struck making links casts lent motion filter heritage free \
        Advance Advanced RateChanged MontageRate clocks";
    assert_eq!(expected.split_whitespace().filter(|own| !seen.contains(*own)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn content_that_breeds_by_any_new_step_is_stopped() {
    for step in [
        r#"Spawn(template: "Fighter", effects: ["Seed"])"#,
        r#"Spawn(template: "Fighter", most: 1, ends_with_maker: true, effects: ["Seed", "Seed"])"#,
        r#"Repeat(times: 1e15, steps: [Repeat(times: 1e15)])"#,
        r#"Pick(times: 1e15, ways: [(steps: [Apply(effect: "Seed")])])"#,
        r#"Each(of: Everyone, steps: [Apply(effect: "Seed", on: Other)])"#,
        r#"Repeat(times: 1e15, steps: [Launch(effect: "Seed", count: 1e15)])"#,
        r#"Activate(ability: "Again", free: true)"#,
    ] {
        let seed = format!(r#"(on_applied: [If(condition: "level > 0", then: [{step}])])"#);
        let again = r#"(instancing: PerExecution,
            graph: (nodes: {"a": ApplyEffect(effect: "Seed", to: Owner)}, wires: [("activated", "a")]))"#;
        let mut arena =
            Arena::new(&[("Seed", &seed), ("Again.ability", again)]).hosted_by(Flatland::default());
        let dummy = arena.dummy;
        arena.drive().set_work_limit(2000);
        arena.drive().grant(dummy, "Again", Grant::default()).unwrap();
        _ = arena.try_spec(arena.spec("Seed"));
        assert!(
            arena.world.drain_events().any(|event| matches!(event.kind, EventKind::Warning(_))),
            "{step}"
        );
        arena.drive().advance(seconds(2.0)).unwrap();
    }
}

#[test]
fn each_look_of_a_wait_until_counts_as_work() {
    let watch = r#"(instancing: PerExecution,
        graph: (nodes: {"a": WaitUntil(condition: "self.Tally < 0")}, wires: [("activated", "a")]))"#;
    let endless =
        r#"(execution: [Repeat(times: 1e15, steps: [Modify(attribute: "Tally", op: Add, magnitude: 1)])])"#;
    let mut arena = Arena::new(&[("Watch.ability", watch), ("Endless", endless)]);
    let dummy = arena.dummy;
    arena.drive().set_work_limit(2000);
    arena.drive().grant(dummy, "Watch", Grant::default()).unwrap();
    for _ in 0..100 {
        arena.drive().activate(dummy, "Watch", &Payload::default()).unwrap();
    }
    arena.apply("Endless");
    // One actor adds 2.2% to the limit, and each change costs at least its hundred looks.
    assert!((1.0..=21.0).contains(&arena.get("Tally")), "{}", arena.get("Tally"));
}
