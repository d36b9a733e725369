//! A whole game without graphics: a horde that an area attack sweeps through, with the dead replaced at once.

use gasworks_runtime::{ActorId, AttributeId, EffectId, EventKind, Micros, NoHost, TagId, TemplateId, World};

use crate::race::{median, seconds_of};
use crate::sample::new_world;
use crate::workload::FRAME_MICROS;

const ENEMIES: usize = 5_000;
/// Three minutes, so that despawned actors are being freed for most of it.
const FRAMES: usize = 10_800;
const FRAMES_PER_ATTACK: usize = 12;
/// The area moves on by a third of its width, and the third hit kills.
const AREA: usize = 150;
const ENEMY_HEALTH: f64 = 170.0;

struct Horde {
    world: World,
    mage: ActorId,
    enemies: Vec<ActorId>,
    front: usize,
    kills: usize,
    enemy: TemplateId,
    health: AttributeId,
    blast: EffectId,
    dead: TagId,
}

impl Horde {
    fn new() -> Self {
        let mut world = new_world();
        let library = world.library().clone();
        let mage = world.drive(&mut NoHost).spawn("Mage").unwrap();
        let mut horde = Self {
            world,
            mage,
            enemies: Vec::new(),
            front: 0,
            kills: 0,
            enemy: library.id("Knight").unwrap(),
            health: library.id("Health").unwrap(),
            blast: library.id("FireballHit").unwrap(),
            dead: library.id("State.Dead").unwrap(),
        };
        horde.enemies = (0..ENEMIES).map(|_| horde.spawn()).collect();
        horde
    }

    fn spawn(&mut self) -> ActorId {
        let mut host = NoHost;
        let mut game = self.world.drive(&mut host);
        let enemy = game.spawn(self.enemy).unwrap();
        game.set_base(enemy, self.health, ENEMY_HEALTH).unwrap();
        enemy
    }

    fn frame(&mut self, number: usize) {
        let mut host = NoHost;
        let mut game = self.world.drive(&mut host);
        game.advance(Micros::new(FRAME_MICROS)).unwrap();
        let area = (self.front..self.front + AREA).map(|place| place % ENEMIES);
        if number.is_multiple_of(FRAMES_PER_ATTACK) {
            let spec = game.spec(self.blast, self.mage).unwrap();
            for place in area.clone() {
                game.apply(&spec, self.enemies[place]).unwrap();
            }
            self.front += AREA / 3;
        }
        let mut fallen = Vec::new();
        for event in self.world.drain_events() {
            if matches!(event.kind, EventKind::TagChanged { tag, count: 1, .. } if tag == self.dead) {
                fallen.push(event.actor);
            }
        }
        for enemy in fallen {
            let place =
                area.clone().find(|place| self.enemies[*place] == enemy).expect("only the area kills");
            self.world.drive(&mut NoHost).despawn(enemy).unwrap();
            self.enemies[place] = self.spawn();
            self.kills += 1;
        }
    }
}

pub fn print() {
    let mut horde = Horde::new();
    let frames: Vec<f64> = (0..FRAMES).map(|number| seconds_of(|| horde.frame(number)).0).collect();
    let attacks = frames.iter().copied().step_by(FRAMES_PER_ATTACK).collect();
    let worst = frames.iter().copied().fold(0.0, f64::max);
    let (saving, save) = seconds_of(|| horde.world.save());
    println!("\n| The horde | |\n|---|--:|");
    println!("| Kills a second | {:.0} |", horde.kills as f64 / horde.world.now().seconds());
    println!("| Median frame | {:.1} µs |", median(frames) * 1e6);
    println!("| Median frame with an attack | {:.2} ms |", median(attacks) * 1e3);
    println!("| Worst frame | {:.1} ms |", worst * 1e3);
    println!("| A save | {:.1} MB, {:.0} ms |", save.len() as f64 / 1e6, saving * 1e3);
}
