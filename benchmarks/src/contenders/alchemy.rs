//! bevy_alchemy, as its examples use it: an entity for each effect, a system for ticks, and stats that are reset and
//! buffed again in each frame. Only effects that expire have a `Lifetime`. All systems run on one thread.

use std::time::Duration;

use bevy::prelude::*;
use bevy_alchemy::{AlchemyPlugin, Delay, EffectCommandsExt, EffectTimer, Effecting, Lifetime};

use crate::workload::*;

#[derive(Component)]
struct Health(f64);

/// Attack, armor and speed.
#[derive(Component)]
struct Stats {
    base: [f64; 3],
    current: [f64; 3],
}

#[derive(Component, Clone)]
struct Buff {
    stat: usize,
    bonus: f64,
}

#[derive(Component, Clone)]
struct Tick(f64);

/// Those who get a `Sprint` in this frame.
#[derive(Resource, Default)]
struct Sprinters(Vec<Entity>);

fn tick(effects: Query<(&Effecting, &Delay, &Tick)>, mut healths: Query<&mut Health>) {
    for (target, _, tick) in effects.iter().filter(|(_, delay, _)| delay.timer.is_finished()) {
        if let Ok(mut health) = healths.get_mut(target.0) {
            health.0 = (health.0 + tick.0).clamp(0.0, MAX_HEALTH);
        }
    }
}

fn sprint(sprinters: Res<Sprinters>, mut commands: Commands) {
    for actor in &sprinters.0 {
        commands.entity(*actor).with_effect((Lifetime::from_seconds(1.0), Buff { stat: 2, bonus: SPRINT }));
    }
}

fn buff(effects: Query<(&Effecting, &Buff)>, mut all_stats: Query<&mut Stats>) {
    all_stats.iter_mut().for_each(|mut stats| stats.current = stats.base);
    for (target, buff) in effects {
        if let Ok(mut stats) = all_stats.get_mut(target.0) {
            stats.current[buff.stat] += buff.bonus;
        }
    }
}

struct Crowd {
    app: App,
    actors: Vec<Entity>,
}

impl Crowd {
    fn new(actors: usize, copies_of_buffs: usize) -> Self {
        let mut app = App::new();
        app.add_plugins(AlchemyPlugin).init_resource::<Time>().init_resource::<Sprinters>();
        app.add_systems(Update, (tick, sprint)).add_systems(PostUpdate, buff);
        let actors = (0..actors).map(attack_and_armor).map(|(attack, armor)| {
            let base = [attack, armor, SPEED];
            app.world_mut().spawn((Health(HEALTH), Stats { base, current: base })).id()
        });
        let mut crowd = Self { actors: actors.collect(), app };
        for actor in 0..crowd.actors.len() {
            let buffs = (0..copies_of_buffs).flat_map(|_| BUFFS.into_iter().enumerate());
            buffs.for_each(|(stat, bonus)| crowd.apply(actor, Buff { stat, bonus }));
        }
        crowd
    }

    fn apply(&mut self, actor: usize, effect: impl Bundle + Clone) {
        self.app.world_mut().commands().entity(self.actors[actor]).with_effect(effect);
        self.app.world_mut().flush();
    }

    fn frame(&mut self) {
        self.app.world_mut().resource_mut::<Time>().advance_by(Duration::from_micros(FRAME_MICROS));
        self.app.update();
    }

    fn speed(&self, actor: Entity) -> f64 {
        self.app.world().get::<Stats>(actor).unwrap().current[2]
    }
}

pub fn set_up(workload: Workload) -> Option<Round> {
    match workload {
        Workload::Steady { actors, copies } => Some(steady(actors, copies)),
        Workload::Churn { actors, per_frame, .. } => Some(churn(actors, per_frame)),
        Workload::Idle { actors } => Some(idle(actors)),
        _ => None,
    }
}

fn steady(actors: usize, copies: usize) -> Round {
    let mut crowd = Crowd::new(actors, copies);
    for Periodic { at, actor, kind } in periodics(actors, copies) {
        let mut delay = Delay::new(Duration::from_micros(PERIOD_MICROS));
        delay.timer.set_elapsed(Duration::from_micros(PERIOD_MICROS - at));
        crowd.apply(actor, (delay, Tick(TICKS[kind])));
    }
    Box::new(move || {
        (0..STEADY_FRAMES).for_each(|_| crowd.frame());
        let world = crowd.app.world_mut();
        let mut actors = world.query::<(&Health, &Stats)>();
        actors.iter(world).map(|(health, stats)| health.0 + stats.current.iter().sum::<f64>()).sum()
    })
}

fn churn(actors: usize, per_frame: usize) -> Round {
    let mut crowd = Crowd::new(actors, 0);
    Box::new(move || {
        let mut picks = Picks::default();
        let frame = |_| {
            let mut sprinters = crowd.app.world_mut().resource_mut::<Sprinters>();
            sprinters.0.clear();
            sprinters.0.extend((0..per_frame).map(|_| crowd.actors[picks.below(actors)]));
            crowd.frame();
            crowd.app.world().resource::<Sprinters>().0.iter().map(|actor| crowd.speed(*actor)).sum::<f64>()
        };
        (0..CHURN_FRAMES).map(frame).sum()
    })
}

fn idle(actors: usize) -> Round {
    let mut crowd = Crowd::new(actors, 1);
    Box::new(move || {
        let frame = |_| {
            crowd.frame();
            crowd.speed(crowd.actors[0])
        };
        (0..IDLE_FRAMES).map(frame).sum()
    })
}
