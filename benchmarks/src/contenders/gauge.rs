//! bevy_gauge, through its system parameter, with expressions compiled once and reads by id. It has no timers, so a
//! queue stands in for them, and no meta attributes, so a hit writes health alone.

use std::collections::VecDeque;

use bevy::ecs::system::SystemState;
use bevy::prelude::{App, Entity};
use bevy_gauge::attribute_id::{AttributeId, Interner};
use bevy_gauge::prelude::*;

use crate::workload::*;

type Writer<'a> = AttributesMut<'a, 'a>;

pub fn set_up(workload: Workload) -> Option<Round> {
    match workload {
        Workload::Churn { actors, per_frame, .. } => Some(churn(actors, per_frame)),
        Workload::Instant { actors, hits, buffs: 0 } => Some(instant(actors, hits)),
        Workload::Derived { actors } => Some(derived(actors)),
        _ => None,
    }
}

struct Crowd {
    app: App,
    access: SystemState<Writer<'static>>,
    actors: Vec<Entity>,
}

impl Crowd {
    fn new(actors: usize) -> Self {
        let mut app = App::new();
        app.add_plugins(AttributesPlugin);
        let actors = (0..actors).map(|_| app.world_mut().spawn(Attributes::new()).id()).collect();
        let mut crowd = Self { access: SystemState::new(app.world_mut()), app, actors };
        let (mut writer, actors) = crowd.open();
        for (index, actor) in actors.iter().copied().enumerate() {
            let (attack, armor) = attack_and_armor(index);
            let names = ["MaxHealth", "Health", "Damage", "Attack", "Armor", "Speed", "Strength"];
            for (name, value) in names.into_iter().zip([MAX_HEALTH, HEALTH, 0.0, attack, armor, SPEED, 10.0])
            {
                writer.flat_attribute(actor, name, value as f32);
            }
            for (name, formula) in
                [("Power", "2 * Strength"), ("Might", "Power + 5"), ("Threat", "Might * 1.5")]
            {
                writer.add_expr_modifier(actor, name, formula).unwrap();
            }
        }
        crowd
    }

    fn open(&mut self) -> (Writer<'_>, &[Entity]) {
        (self.access.get_mut(self.app.world_mut()).unwrap(), &self.actors)
    }
}

fn id(name: &str) -> AttributeId {
    Interner::global().get_or_intern(name)
}

fn read(writer: &Writer<'_>, actor: Entity, attribute: AttributeId) -> f64 {
    writer.get_attributes(actor).unwrap().get(attribute).into()
}

fn churn(actors: usize, per_frame: usize) -> Round {
    let (mut crowd, mut buffed) = (Crowd::new(actors), VecDeque::new());
    let (sprint, speed) = (Modifier::Flat(SPRINT as f32), id("Speed"));
    Box::new(move || {
        let mut picks = Picks::default();
        let ((mut writer, actors), mut sum) = (crowd.open(), 0.0);
        for _ in 0..CHURN_FRAMES {
            if buffed.len() == per_frame * SPRINT_FRAMES {
                buffed.drain(..per_frame).for_each(|actor| writer.remove_modifier(actor, "Speed", &sprint));
            }
            let start = buffed.len();
            buffed.extend((0..per_frame).map(|_| actors[picks.below(actors.len())]));
            buffed.range(start..).for_each(|actor| writer.add_modifier(*actor, "Speed", sprint.clone()));
            sum += buffed.range(start..).map(|actor| read(&writer, *actor, speed)).sum::<f64>();
        }
        sum
    })
}

fn instant(actors: usize, hits: usize) -> Round {
    let (mut crowd, mut picks) = (Crowd::new(actors), Picks::default());
    let formula = Expr::compile("max(1, Attack@attacker * 2 - Armor)", None).unwrap();
    let (health, max_health) = (id("Health"), id("MaxHealth"));
    Box::new(move || {
        let (mut writer, actors) = crowd.open();
        for (index, source) in actors.iter().cycle().take(hits).enumerate() {
            if index % (100 * actors.len()) == 0 {
                actors.iter().for_each(|actor| writer.set_base(*actor, "Health", HEALTH as f32));
            }
            let target = actors[picks.below(actors.len())];
            let damage = writer.evaluate_expr_with_roles(&formula, target, &[("attacker", *source)]);
            let held = writer.get_attributes(target).unwrap();
            let left = (held.get(health) - damage).clamp(0.0, held.get(max_health));
            writer.set_base(target, "Health", left);
        }
        actors.iter().map(|actor| read(&writer, *actor, health)).sum()
    })
}

fn derived(actors: usize) -> Round {
    let (mut crowd, threat) = (Crowd::new(actors), id("Threat"));
    Box::new(move || {
        let ((mut writer, actors), mut sum) = (crowd.open(), 0.0);
        for sweep in 0..SWEEPS {
            for (index, actor) in actors.iter().enumerate() {
                writer.set_base(*actor, "Strength", strength(index, sweep) as f32);
                sum += read(&writer, *actor, threat);
            }
        }
        sum
    })
}
