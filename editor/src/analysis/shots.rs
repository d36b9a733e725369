//! Where an ability would go if it were cast now, read from its graph so that the stage can show it beforehand.

use gasworks_runtime::scenario::{Playback, Point};
use gasworks_runtime::{ActorId, Distance, GrantInfo, Shape};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Asset, Effect, NameKind, Node, Party, Query, Step, Way, Whom};
use gasworks_schemas::formula::Scope;
use gasworks_schemas::graph::Setting;
use gasworks_schemas::names::same_name;

/// Sub-graphs and effects that are looked into, in all. They may lead to each other.
const MAX_PARTS: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shot {
    /// A targeting shape, a `Nearby` step or a zone. The range is infinite if it has no limit.
    Area { shape: Shape, range: f64, radius: f64, angle: f64 },
    /// Projectiles, which fly for `length` at most.
    Fan { count: u32, spread: f64, length: f64, radius: f64, stops_at_aim: bool },
    /// What happens around the place where each of those projectiles ends.
    Landing { radius: f64 },
    /// The caster's own way, in a dash or a teleport.
    Dash { length: f64, stops_at_aim: bool, is_teleport: bool },
}

#[derive(Clone, Debug, Default)]
pub struct Shots {
    pub range: Option<f64>,
    pub all: Vec<Shot>,
    /// Whether some of it happens only to a target.
    pub needs_actor: bool,
}

impl Shots {
    pub fn of(playback: &Playback, owner: ActorId, grant: &GrantInfo<'_>) -> Self {
        let checked = playback.world().library().checked();
        let (project, names) = (checked.project(), checked.names());
        let index = names.find(NameKind::Ability, playback.world().library().name(grant.ability()));
        let Some(ability) = index.ok().and_then(|index| names.ability(project, index)) else {
            return Self::default();
        };
        let shots = Self {
            range: grant.tooltip().value("range").filter(|range| *range > 0.0 && range.is_finite()),
            all: Vec::new(),
            needs_actor: ability.target_requires != Query::default(),
        };
        let mut reader = Reader { playback, owner, grant, shots, parts: 0 };
        reader.graph(Setting::of_ability(project, names, &ability));
        reader.shots
    }

    /// Whether a place on the floor is all the aim that it needs.
    pub fn takes_a_point(&self) -> bool {
        let is_aimed = |shot: &Shot| !matches!(shot, Shot::Area { shape: Shape::Radius, .. });
        !self.needs_actor && self.all.iter().any(is_aimed)
    }
}

/// The radius of the first `Nearby` step in an effect.
fn nearby_radius(effect: &Effect) -> Option<&Formula> {
    effect.execution.iter().chain(&effect.on_applied).flatten().find_map(|step| match step {
        Step::Nearby { radius, .. } => Some(radius),
        _ => None,
    })
}

/// How far a zone that has yet to look around will do so.
pub fn reach_of(playback: &Playback, zone: ActorId) -> Option<f64> {
    let (world, checked) = (playback.world(), playback.world().library().checked());
    world.effects(zone).ok()?.find_map(|held| {
        let (spec, name) = (held.spec(), world.library().name(held.spec().effect()));
        let effect =
            checked.names().effect(checked.project(), checked.names().find(NameKind::Effect, name).ok()?)?;
        let (radius, parties) = (nearby_radius(&effect)?, (spec.source(), zone, None));
        radius
            .as_number()
            .or_else(|| playback.probe(radius, &Scope::of_effect(&effect), Some(name), spec.level(), parties))
    })
}

pub fn between(metric: Distance, a: Point, b: Point) -> f64 {
    metric.between([a.0, a.1, 0.0], [b.0, b.1, 0.0])
}

/// Where the formulas that are being read are written.
#[derive(Clone, Copy)]
enum Home<'a> {
    Graph(&'a Scope),
    Effect(&'a str, &'a Scope),
}

struct Reader<'a> {
    playback: &'a Playback,
    owner: ActorId,
    grant: &'a GrantInfo<'a>,
    shots: Shots,
    parts: u32,
}

impl Reader<'_> {
    /// `None` for a number that only play decides.
    fn number(&self, formula: &Formula, home: Home<'_>) -> Option<f64> {
        let (owner, grant) = (self.owner, self.grant);
        let value = formula.as_number().or_else(|| match home {
            Home::Graph(scope) => self.playback.probe_cast(formula, scope, owner, grant),
            Home::Effect(name, scope) => {
                self.playback.probe(formula, scope, Some(name), grant.level(), (owner, owner, grant.item()))
            }
        });
        value.filter(|value| value.is_finite())
    }

    fn add(&mut self, shot: Option<Shot>) {
        let new = shot.filter(|shot| !self.shots.all.contains(shot));
        self.shots.all.extend(new);
    }

    fn may_go_deeper(&mut self) -> bool {
        self.parts += 1;
        self.parts <= MAX_PARTS
    }

    fn graph(&mut self, setting: Setting<'_>) {
        let scope = setting.scope();
        let home = Home::Graph(&scope);
        for (name, node) in setting.graph.nodes.iter() {
            // What is wired in was found by another node, which is the one to show.
            let is_fed = setting.graph.wires.iter().filter_map(|(_, to)| to.rsplit_once('.'));
            if is_fed.into_iter().any(|(node, pin)| same_name(node, name) && same_name(pin, "targets")) {
                continue;
            }
            match node {
                Node::WaitTargetData { shape: Shape::Owner, .. } => {}
                Node::WaitTargetData { shape: Shape::Actor, .. } => self.shots.needs_actor = true,
                Node::WaitTargetData { shape, range, radius, angle, .. } => {
                    self.add(self.area(*shape, [range, radius, angle], home));
                }
                Node::LaunchProjectile {
                    start: Whom::Owner,
                    speed,
                    lifetime,
                    radius,
                    count,
                    spread,
                    homing,
                    stop_at_aim,
                    on_end,
                    ..
                } => {
                    self.shots.needs_actor |= homing;
                    self.add(self.fan([count, spread, speed, lifetime, radius], *stop_at_aim, home));
                    on_end.iter().for_each(|effect| self.landing(effect));
                }
                Node::ApplyEffect { effect, to: Whom::Owner, .. } => self.own_effect(effect),
                Node::Do { steps, to } => {
                    self.shots.needs_actor |= *to == Whom::Target;
                    self.steps(steps, *to == Whom::Owner, home);
                }
                Node::ApplyEffect { to: Whom::Target, .. }
                | Node::ApplySpec { to: Whom::Target, .. }
                | Node::RemoveEffect { from: Whom::Target, .. }
                | Node::AddTag { to: Whom::Target, .. }
                | Node::SendEvent { to: Whom::Target, .. } => self.shots.needs_actor = true,
                Node::Call { graph, .. } if self.may_go_deeper() => {
                    setting.callee(graph).into_iter().for_each(|callee| self.graph(callee));
                }
                _ => {}
            }
        }
    }

    fn area(&self, shape: Shape, [range, radius, angle]: [&Formula; 3], home: Home<'_>) -> Option<Shot> {
        let range = match self.number(range, home)? {
            written if written > 0.0 => self.playback.tuned_range(written, self.owner, self.grant),
            _ => f64::INFINITY,
        };
        Some(Shot::Area {
            shape,
            range,
            radius: self.number(radius, home)?,
            angle: self.number(angle, home)?,
        })
    }

    fn fan(&self, formulas: [&Formula; 5], stops_at_aim: bool, home: Home<'_>) -> Option<Shot> {
        let [count, spread, speed, lifetime, radius] = formulas.map(|formula| self.number(formula, home));
        Some(Shot::Fan {
            count: count.unwrap_or(1.0) as u32,
            spread: spread.unwrap_or(0.0),
            length: speed? * lifetime?,
            radius: radius.unwrap_or(0.0),
            stops_at_aim,
        })
    }

    fn effect(&mut self, name: &str) -> Option<Effect> {
        let checked = self.playback.world().library().checked();
        let index = checked.names().find(NameKind::Effect, name).ok().filter(|_| self.may_go_deeper())?;
        checked.names().resolved_effect(checked.project(), index)
    }

    /// One that the caster puts on itself.
    fn own_effect(&mut self, name: &str) {
        let Some(effect) = self.effect(name) else { return };
        let scope = Scope::of_effect(&effect);
        let home = Home::Effect(name, &scope);
        if let Some(motion) = effect.motion().filter(|motion| motion.way != Way::Towards) {
            // Away from oneself is backwards.
            let sign = if motion.way == Way::Away { -1.0 } else { 1.0 };
            let dash = |length| Shot::Dash {
                length: sign * length,
                stops_at_aim: motion.way == Way::ToAim,
                is_teleport: effect.is_instant(),
            };
            self.add(self.number(&motion.distance, home).map(dash));
        }
        for steps in effect.execution.iter().chain(&effect.on_applied) {
            self.steps(steps, true, home);
        }
    }

    /// An `on_end` effect, whose aim is where the projectile ended.
    fn landing(&mut self, name: &str) {
        let known = self.shots.all.len();
        self.own_effect(name);
        for shot in self.shots.all.split_off(known) {
            if let Shot::Area { shape: Shape::Point, radius, .. } = shot {
                self.add(Some(Shot::Landing { radius }));
            }
        }
    }

    fn steps(&mut self, steps: &[Step], is_on_the_caster: bool, home: Home<'_>) {
        let is_caster =
            |party: &Party| *party == Party::Source || (is_on_the_caster && *party == Party::Target);
        let circle = |party: &Party, radius: f64| {
            let shape = if *party == Party::Aim { Shape::Point } else { Shape::Radius };
            let is_known = *party == Party::Aim || is_caster(party);
            is_known.then_some(Shot::Area { shape, range: f64::INFINITY, radius, angle: 0.0 })
        };
        for step in steps {
            match step {
                Step::If { .. } | Step::Repeat { .. } => {
                    step.lists().into_iter().for_each(|(_, inner)| self.steps(inner, is_on_the_caster, home));
                }
                Step::Apply { effect, on, .. } if is_caster(on) => self.own_effect(effect),
                Step::Nearby { around, radius, .. } => {
                    self.add(self.number(radius, home).and_then(|radius| circle(around, radius)));
                }
                Step::Spawn { template, at, effects, .. } => {
                    let radius = self.zone_radius(template, effects).unwrap_or(0.5);
                    self.add(circle(at, radius));
                }
                Step::Launch {
                    start, speed, lifetime, radius, count, spread, stop_at_aim, on_end, ..
                } if is_caster(start) => {
                    self.add(self.fan([count, spread, speed, lifetime, radius], *stop_at_aim, home));
                    on_end.iter().for_each(|effect| self.landing(effect));
                }
                _ => {}
            }
        }
    }

    /// Of the first `Nearby` step that a spawn's effects run.
    fn zone_radius(&mut self, template: &str, given: &[String]) -> Option<f64> {
        let checked = self.playback.world().library().checked();
        let index = checked.names().find(NameKind::Actor, template).ok()?;
        let Asset::Actor(template) = checked.names().asset(checked.project(), NameKind::Actor, index)? else {
            return None;
        };
        given.iter().chain(template.effects.iter().map(|starting| &starting.effect)).find_map(|name| {
            let effect = self.effect(name)?;
            self.number(nearby_radius(&effect)?, Home::Effect(name, &Scope::of_effect(&effect)))
        })
    }
}
