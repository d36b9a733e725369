//! Through the public API, with ids looked up once, no hooks and no listener.

use gasworks_runtime::{
    AbilityId, ActorId, AttributeId, EffectId, Id, Library, Micros, NoHost, Payload, Project, World,
};

use crate::workload::*;

const FRAME: Micros = Micros::new(FRAME_MICROS);

pub struct Crowd {
    pub world: World,
    actors: Vec<ActorId>,
}

impl Crowd {
    pub fn library() -> Library {
        let project =
            Project::load(concat!(env!("CARGO_MANIFEST_DIR"), "/content")).expect("the content loads");
        Library::compile(&project).unwrap_or_else(|errors| panic!("{errors}"))
    }

    fn new(library: &Library, template: &str, actors: usize) -> Self {
        let mut world = World::new(library, 0);
        let [attack, armor] = ["Attack", "Armor"].map(|name| library.id(name).unwrap());
        let actors = (0..actors).map(attack_and_armor).map(|values| {
            world.drive(&mut NoHost).spawn_with(template, &[(attack, values.0), (armor, values.1)]).unwrap()
        });
        Self { actors: actors.collect(), world }
    }

    fn id<I: Id>(&self, name: &str) -> I {
        self.world.library().id(name).unwrap()
    }

    fn apply(&mut self, effect: &str, actor: ActorId) {
        let spec = self.world.spec(effect, actor).unwrap();
        self.world.drive(&mut NoHost).apply(&spec, actor).unwrap();
    }

    fn buff_all(&mut self, effects: &[&str], copies: usize) {
        for actor in self.actors.clone() {
            (0..copies).flat_map(|_| effects).for_each(|effect| self.apply(effect, actor));
        }
    }

    fn advance(&mut self, time: Micros) {
        self.world.drive(&mut NoHost).advance(time).unwrap();
    }

    fn sum(&self, attribute: AttributeId) -> f64 {
        self.actors.iter().map(|actor| self.world.current(*actor, attribute).unwrap()).sum()
    }

    /// The actors of the steady workload.
    pub fn steady(library: &Library, actors: usize, copies: usize) -> Self {
        let mut crowd = Self::new(library, "Fighter", actors);
        crowd.buff_all(&["Rage", "Guard", "Haste"], copies);
        for Periodic { at, actor, kind } in periodics(actors, copies) {
            crowd.advance(Micros::new(at) - crowd.world.now());
            crowd.apply(["Poison", "Mend"][kind], crowd.actors[actor]);
        }
        crowd.advance(Micros::new(PERIOD_MICROS) - crowd.world.now());
        crowd
    }
}

pub fn set_up(workload: Workload) -> Option<Round> {
    let library = &Crowd::library();
    let fighters = |actors: usize| Crowd::new(library, "Fighter", actors);
    Some(match workload {
        Workload::Steady { actors, copies } => steady(Crowd::steady(library, actors, copies)),
        Workload::Churn { actors, per_frame, multiplies } => {
            churn(fighters(actors), per_frame, if multiplies { "Gust" } else { "Sprint" })
        }
        Workload::Instant { actors, hits, buffs } => instant(fighters(actors), hits, buffs),
        Workload::Derived { actors } => derived(fighters(actors)),
        Workload::Idle { actors } => idle(fighters(actors)),
        Workload::Abilities { actors } => abilities(Crowd::new(library, "Caster", actors)),
    })
}

fn steady(mut crowd: Crowd) -> Round {
    let read = ["Health", "Attack", "Armor", "Speed"].map(|name| crowd.id(name));
    Box::new(move || {
        (0..STEADY_FRAMES).for_each(|_| crowd.advance(FRAME));
        read.iter().map(|attribute| crowd.sum(*attribute)).sum()
    })
}

fn churn(mut crowd: Crowd, per_frame: usize, buff: &str) -> Round {
    let (sprint, speed): (EffectId, AttributeId) = (crowd.id(buff), crowd.id("Speed"));
    let mut targets = Vec::new();
    Box::new(move || {
        let mut picks = Picks::default();
        let (mut host, mut sum) = (NoHost, 0.0);
        for _ in 0..CHURN_FRAMES {
            let mut game = crowd.world.drive(&mut host);
            game.advance(FRAME).unwrap();
            targets.clear();
            targets.extend((0..per_frame).map(|_| crowd.actors[picks.below(crowd.actors.len())]));
            for target in &targets {
                game.apply(&game.spec(sprint, *target).unwrap(), *target).unwrap();
            }
            sum += targets.iter().map(|target| game.current(*target, speed).unwrap()).sum::<f64>();
        }
        sum
    })
}

fn instant(mut crowd: Crowd, hits: usize, buffs: usize) -> Round {
    crowd.buff_all(&["Haste"], buffs);
    let (hit, health): (EffectId, AttributeId) = (crowd.id("Hit"), crowd.id("Health"));
    let mut picks = Picks::default();
    Box::new(move || {
        let (mut host, actors) = (NoHost, &crowd.actors);
        let mut game = crowd.world.drive(&mut host);
        for (index, source) in actors.iter().cycle().take(hits).enumerate() {
            if index % (100 * actors.len()) == 0 {
                actors.iter().for_each(|actor| game.set_base(*actor, health, HEALTH).unwrap());
            }
            game.apply(&game.spec(hit, *source).unwrap(), actors[picks.below(actors.len())]).unwrap();
        }
        crowd.sum(health)
    })
}

fn derived(mut crowd: Crowd) -> Round {
    let [first, last]: [AttributeId; 2] = ["Strength", "Threat"].map(|name| crowd.id(name));
    Box::new(move || {
        let (mut host, mut sum) = (NoHost, 0.0);
        let mut game = crowd.world.drive(&mut host);
        for sweep in 0..SWEEPS {
            for (index, actor) in crowd.actors.iter().enumerate() {
                game.set_base(*actor, first, strength(index, sweep)).unwrap();
                sum += game.current(*actor, last).unwrap();
            }
        }
        sum
    })
}

fn idle(mut crowd: Crowd) -> Round {
    crowd.buff_all(&["Rage", "Guard", "Haste"], 1);
    let speed: AttributeId = crowd.id("Speed");
    Box::new(move || {
        let frame = |_| {
            crowd.advance(FRAME);
            crowd.world.current(crowd.actors[0], speed).unwrap()
        };
        (0..IDLE_FRAMES).map(frame).sum()
    })
}

fn abilities(mut crowd: Crowd) -> Round {
    let (smite, mut picks): (AbilityId, Picks) = (crowd.id("Smite"), Picks::default());
    let read = ["Health", "Speed"].map(|name| crowd.id(name));
    Box::new(move || {
        let (mut host, actors) = (NoHost, &crowd.actors);
        for frame in 0..CASTING_FRAMES {
            let mut game = crowd.world.drive(&mut host);
            game.advance(FRAME).unwrap();
            for caster in casters(actors.len(), frame) {
                let payload = Payload::at(actors[picks.below(actors.len())]);
                game.activate(actors[caster], smite, &payload).unwrap();
            }
        }
        read.iter().map(|attribute| crowd.sum(*attribute)).sum()
    })
}

/// The hit of the instant workload, on an actor whose Attack so many auras read.
pub fn hit_on_a_followed_actor(followers: usize) -> impl FnMut() {
    let Crowd { mut world, actors } = Crowd::new(&Crowd::library(), "Fighter", followers + 1);
    let (leader, others) = (actors[0], &actors[1..]);
    let aura = world.spec("Aura", leader).unwrap();
    for other in others {
        world.drive(&mut NoHost).apply(&aura, *other).unwrap();
    }
    let hit = world.spec("Hit", others[0]).unwrap();
    move || _ = world.drive(&mut NoHost).apply(&hit, leader).unwrap()
}

/// One actor's clock changes its rate, among so many actors that each have five timers on theirs.
pub fn change_of_rate(actors: usize) -> impl FnMut() {
    let project = Project::load(concat!(env!("CARGO_MANIFEST_DIR"), "/clocked")).expect("the content loads");
    let mut world = World::new(&Library::compile(&project).unwrap_or_else(|errors| panic!("{errors}")), 0);
    let actors = (0..actors).map(|_| world.drive(&mut NoHost).spawn("Fighter").unwrap()).collect();
    let mut crowd = Crowd { world, actors };
    crowd.buff_all(&["Guard"], 5);
    let (attribute, mut rate): (AttributeId, f64) = (crowd.id("TimeRate"), 1.0);
    move || {
        rate = 3.0 - rate;
        crowd.world.drive(&mut NoHost).set_base(crowd.actors[0], attribute, rate).unwrap();
    }
}
