//! Sides, places, motion, projectiles, spawns and sets of actors, beyond the scenarios of `tests/conformance/world`.

mod casts;
mod graphs;
mod places;
mod spawns;
mod steps;

use std::collections::BTreeMap;

use gasworks_runtime::*;

use crate::arena::*;

/// A game that knows where its actors stand, and notes what it is told.
#[derive(Clone, Default)]
pub struct Ground {
    pub places: BTreeMap<ActorId, [f64; 3]>,
    pub up: Option<[f64; 3]>,
    pub motion: Option<Motion>,
    pub spawns: Vec<SpawnInfo>,
    pub flights: Vec<(ProjectileHandle, [f64; 3])>,
}

impl Host for Ground {
    fn place(&mut self, _: &View, actor: ActorId) -> Option<Placement> {
        let placement = Placement::new(*self.places.get(&actor)?, [0.0, 2.0, 0.0]);
        Some(self.up.map_or(placement, |up| placement.with_up(up)))
    }

    fn set_motion(&mut self, _: &View, _: ActorId, motion: Option<&Motion>) {
        self.motion = motion.copied();
    }

    fn teleport(&mut self, _: &View, actor: ActorId, to: [f64; 3]) {
        self.places.insert(actor, to);
    }

    fn spawn(&mut self, _: &View, spawn: &SpawnInfo) {
        self.places.extend(spawn.point.map(|point| (spawn.actor, point)));
        self.spawns.push(*spawn);
    }

    fn launch(&mut self, _: &View, projectile: &ProjectileInfo<'_>) {
        self.flights.push((projectile.handle(), projectile.direction()));
    }

    fn find_targets(&mut self, _: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        let middle = query.aim.point().or_else(|| self.places.get(&query.owner).copied())?;
        let inside =
            self.places.iter().filter(|(_, at)| query.distance.between(**at, middle) <= query.radius);
        Some(inside.map(|(actor, _)| *actor).collect())
    }
}

/// The hero stands at the origin, and the dummy at (3, 4). Strength tells sides.
pub fn ground(files: &[File<'_>]) -> Arena<Ground> {
    let settings = ("gasworks", r#"(format: 1, team: "Strength")"#);
    let mut arena = Arena::new(&[&[settings], files].concat()).hosted_by(Ground::default());
    arena.host.places.extend([(arena.hero, [0.0; 3]), (arena.dummy, [3.0, 4.0, 0.0])]);
    arena
}

/// An instant effect with these steps.
pub fn doing(steps: &str) -> String {
    format!("(execution: [{steps}])")
}

/// An ability whose nodes run one after the other.
pub fn ability(fields: &str, nodes: &[&str]) -> String {
    let named: String =
        nodes.iter().enumerate().map(|(place, node)| format!(r#""n{place}": {node},"#)).collect();
    let wires: String = (1..nodes.len()).map(|place| format!(r#"("n{}", "n{place}"),"#, place - 1)).collect();
    let variables = r#"variables: [(name: "kept", value: 1)]"#;
    format!(r#"({fields} graph: ({variables}, nodes: {{{named}}}, wires: [("activated", "n0"), {wires}]))"#)
}

impl Arena<Ground> {
    pub fn start(&mut self, ability: &str, aim: impl Into<Targets>) -> Result<AbilityHandle, Error> {
        let hero = self.hero;
        if self.world.grants(hero).unwrap().all(|grant| grant.ability() != self.id(ability)) {
            self.drive().grant(hero, ability, Grant::default()).unwrap();
        }
        self.drive().activate(hero, ability, &Payload::at(aim))
    }

    pub fn despawn(&mut self, actor: ActorId) {
        self.drive().despawn(actor).unwrap();
    }
}

pub fn point(x: f64, y: f64) -> Targets {
    Targets::default().with_point([x, y, 0.0])
}

pub fn to_hundredths(vector: [f64; 3]) -> [f64; 3] {
    vector.map(|part| (part * 100.0).round() / 100.0)
}
