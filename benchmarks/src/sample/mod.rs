//! A real game's operations, on a frozen bundle of the sample, with a host that answers targeting and events drained.

mod by_hand;

use std::hint::black_box;

use gasworks_runtime::{
    AbilityId, ActorId, AttributeId, Driver, DryRunDice, EffectFilter, EffectId, Grant, Host, Id, Interest,
    Library, Micros, Payload, ProjectileHandle, ProjectileInfo, TargetQuery, Targets, TemplateId, View,
    World,
};

use crate::heap;
use crate::race::{Lap, TIMED_ROUNDS, WARM_ROUNDS, median, seconds_of};

const BUNDLE: &[u8] = include_bytes!("../../sample.bundle");
const TARGETS: usize = 5_000;
/// Events are drained after so many operations, as after a frame.
const PER_FRAME: usize = 100;

pub struct Row {
    pub name: &'static str,
    /// In one round.
    pub operations: usize,
    set_up: fn(&mut Fight),
    /// Runs before each round, and is not measured.
    prepare: fn(&mut Fight),
    play: fn(&mut Fight),
    /// The same two, written by hand.
    by_hand: Option<[fn(&mut by_hand::Fight); 2]>,
}

const PLAIN: Row =
    Row { name: "", operations: TARGETS, set_up: |_| {}, prepare: |_| {}, play: |_| {}, by_hand: None };

pub const ROWS: &[Row] = &[
    Row {
        name: "Strike",
        play: |fight| fight.apply("Strike", 1),
        by_hand: Some([|_| {}, by_hand::Fight::strike]),
        ..PLAIN
    },
    Row {
        name: "Strike through a shield, with thorns and lifesteal",
        set_up: |fight| {
            fight.wear("Thorns", 1.0, false);
            fight.wear("Lifesteal", 20.0, true);
        },
        prepare: |fight| fight.wear("TimedShield", 10.0, false),
        play: |fight| fight.apply("Strike", 1),
        by_hand: Some([by_hand::Fight::arm, by_hand::Fight::strike]),
        ..PLAIN
    },
    Row { name: "a dry run of Strike", play: Fight::try_strikes, ..PLAIN },
    Row {
        name: "Bleed, first stack",
        play: |fight| fight.apply("Bleed", 1),
        by_hand: Some([|_| {}, |fight| fight.bleed(1)]),
        ..PLAIN
    },
    Row {
        name: "Bleed, joining",
        prepare: |fight| fight.apply("Bleed", 1),
        play: |fight| fight.apply("Bleed", 1),
        by_hand: Some([|fight| fight.bleed(1), |fight| fight.bleed(1)]),
        ..PLAIN
    },
    Row {
        name: "Bleed, a tick of five",
        prepare: |fight| fight.apply("Bleed", 5),
        play: |fight| fight.advance(1.0),
        by_hand: Some([|fight| fight.bleed(5), by_hand::Fight::tick_bleeds]),
        ..PLAIN
    },
    Row {
        name: "Slash",
        set_up: |fight| fight.teach("Slash"),
        play: |fight| fight.cast("Slash"),
        by_hand: Some([|_| {}, by_hand::Fight::slash]),
        ..PLAIN
    },
    Row {
        name: "Fireball",
        set_up: |fight| fight.teach("Fireball"),
        play: Fight::throw_fireballs,
        by_hand: Some([|_| {}, by_hand::Fight::throw_fireballs]),
        ..PLAIN
    },
    Row {
        name: "spawn and despawn a Knight",
        play: Fight::spawn_and_despawn,
        by_hand: Some([|_| {}, by_hand::Fight::spawn_and_despawn]),
        ..PLAIN
    },
    Row {
        name: "loading the bundle",
        operations: 1,
        play: |_| _ = black_box(Library::from_bundle(black_box(BUNDLE))),
        ..PLAIN
    },
];

/// Finds what is aimed at, and lets each projectile hit that.
#[derive(Default)]
struct Field {
    flying: Vec<(ProjectileHandle, ActorId)>,
}

impl Host for Field {
    fn find_targets(&mut self, _: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        Some(query.aim.clone())
    }

    fn launch(&mut self, _: &View, projectile: &ProjectileInfo<'_>) {
        self.flying.extend(projectile.aim().actors().first().map(|target| (projectile.handle(), *target)));
    }
}

pub struct Fight {
    world: World,
    field: Field,
    /// Each Hero with the Knight that it attacks.
    pairs: Vec<(ActorId, ActorId)>,
}

impl Fight {
    pub fn new(row: &Row) -> Self {
        let mut world = new_world();
        let mut field = Field::default();
        let mut game = world.drive(&mut field);
        let pairs =
            (0..TARGETS).map(|_| (game.spawn("Hero").unwrap(), game.spawn("Knight").unwrap())).collect();
        let mut fight = Self { world, field, pairs };
        (row.set_up)(&mut fight);
        fight
    }

    /// `measure` runs the part that counts.
    pub fn round<T>(&mut self, row: &Row, measure: impl FnOnce(&mut dyn FnMut()) -> T) -> T {
        self.recover();
        (row.prepare)(self);
        measure(&mut || (row.play)(self))
    }

    /// Everyone is whole again, and nothing that a round left is still running.
    fn recover(&mut self) {
        let [health, mana] = ["Health", "Mana"].map(|name| self.id::<AttributeId>(name));
        let bleeding = EffectFilter::default().effect(self.id("Bleed"));
        self.for_pairs(|game, _, knight| _ = game.remove_matching(knight, &bleeding).unwrap());
        // Long enough for the despawned to be freed.
        self.advance(80.0);
        self.for_pairs(|game, hero, knight| {
            game.set_base(hero, health, 400.0).unwrap();
            game.set_base(hero, mana, 100.0).unwrap();
            game.set_base(knight, health, 800.0).unwrap();
        });
    }

    fn total_health(&self) -> f64 {
        let health = |actor: ActorId| self.world.current(actor, "Health").unwrap();
        self.pairs.iter().map(|(hero, knight)| health(*hero) + health(*knight)).sum()
    }

    fn id<I: Id>(&self, name: &str) -> I {
        self.world.library().id(name).unwrap()
    }

    fn for_pairs(&mut self, mut act: impl FnMut(&mut Driver<'_>, ActorId, ActorId)) {
        for frame in self.pairs.chunks(PER_FRAME) {
            let mut game = self.world.drive(&mut self.field);
            for (hero, knight) in frame {
                act(&mut game, *hero, *knight);
            }
            drain(&mut self.world);
        }
    }

    fn advance(&mut self, seconds: f64) {
        self.world.drive(&mut self.field).advance(Micros::from_seconds(seconds)).unwrap();
        drain(&mut self.world);
    }

    fn apply(&mut self, effect: &str, stacks: u32) {
        let effect: EffectId = self.id(effect);
        self.for_pairs(|game, hero, knight| {
            let spec = game.spec(effect, hero).unwrap().with_stacks(stacks);
            game.apply(&spec, knight).unwrap();
        });
    }

    fn try_strikes(&mut self) {
        let effect: EffectId = self.id("Strike");
        for (dice, (hero, knight)) in (0..).zip(&self.pairs) {
            black_box(self.world.dry_run(&mut self.field, DryRunDice::Other(dice), |game| {
                game.apply(&game.spec(effect, *hero)?, *knight)
            }))
            .unwrap();
        }
    }

    fn wear(&mut self, effect: &str, level: f64, is_for_heroes: bool) {
        self.for_pairs(|game, hero, knight| {
            let wearer = if is_for_heroes { hero } else { knight };
            let spec = game.spec(effect, wearer).unwrap().with_level(level);
            game.apply(&spec, wearer).unwrap();
        });
    }

    fn teach(&mut self, ability: &str) {
        self.for_pairs(|game, hero, _| _ = game.grant(hero, ability, Grant::default()).unwrap());
    }

    fn cast(&mut self, ability: &str) {
        let ability: AbilityId = self.id(ability);
        self.for_pairs(|game, hero, knight| _ = game.activate(hero, ability, &Payload::at(knight)).unwrap());
    }

    fn throw_fireballs(&mut self) {
        self.cast("Fireball");
        self.advance(1.0);
        assert_eq!(self.field.flying.len(), TARGETS);
        while let Some((projectile, target)) = self.field.flying.pop() {
            assert_eq!(self.world.drive(&mut self.field).projectile_hit(projectile, target, None), Ok(true));
        }
        self.advance(3.0);
    }

    fn spawn_and_despawn(&mut self) {
        let template: TemplateId = self.id("Knight");
        self.for_pairs(|game, _, _| {
            let knight = game.spawn(template).unwrap();
            game.despawn(knight).unwrap();
        });
    }
}

pub fn new_world() -> World {
    let library = Library::from_bundle(BUNDLE).expect("the frozen bundle loads");
    let mut world = World::new(&library, 0);
    world.listen(
        Interest::EXECUTIONS | Interest::TAGS | Interest::CUES | Interest::ABILITIES | Interest::WARNINGS,
    );
    world
}

fn drain(world: &mut World) {
    for event in world.drain_events() {
        black_box(&event);
    }
}

/// It is an error if the hand-written version ends with other Health.
pub fn print(is_chosen: &dyn Fn(&str) -> bool) -> Result<(), String> {
    println!("\n| Operation | Gasworks | By hand | Allocations |\n|---|--:|--:|--:|");
    for row in ROWS.iter().filter(|row| is_chosen(row.name)) {
        let mut fight = Fight::new(row);
        let laps = timed_rounds(row, |lap| fight.round(row, lap));
        let mut floor = String::new();
        if let Some([prepare, play]) = row.by_hand {
            let mut plain = by_hand::Fight::new();
            floor = crate::time(&timed_rounds(row, |lap| {
                plain.recover();
                prepare(&mut plain);
                lap(&mut || play(black_box(&mut plain)))
            }));
            let healths = (fight.total_health(), plain.total_health());
            if (healths.0 - healths.1).abs() > 1e-3 {
                return Err(format!(
                    "{}: Gasworks and the hand-written version end with {healths:?}",
                    row.name
                ));
            }
        }
        let allocations = laps.allocations as f64 / row.operations as f64;
        println!("| {} | {} | {floor} | {allocations:.1} |", row.name, crate::time(&laps));
    }
    Ok(())
}

type Stopwatch<'a> = &'a dyn Fn(&mut dyn FnMut()) -> Lap;

fn timed_rounds(row: &Row, mut round: impl FnMut(Stopwatch<'_>) -> Lap) -> Lap {
    let stopwatch = |play: &mut dyn FnMut()| {
        let before = heap::allocations();
        let (seconds, ()) = seconds_of(play);
        Lap { nanos: seconds * 1e9 / row.operations as f64, allocations: heap::allocations() - before }
    };
    let laps: Vec<Lap> = (0..WARM_ROUNDS + TIMED_ROUNDS).map(|_| round(&stopwatch)).collect();
    let nanos = median(laps[WARM_ROUNDS..].iter().map(|lap| lap.nanos).collect());
    Lap { nanos, allocations: laps[laps.len() - 1].allocations }
}
