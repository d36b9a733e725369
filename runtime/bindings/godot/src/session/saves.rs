//! A saved world, with what Godot adds to it: which node each actor is, where the bodies stand, and what is in the air.

use gasworks_runtime::{ActorId, Micros, ProjectileHandle, World};
use glam::DVec3;
use godot::prelude::*;
use serde::{Deserialize, Serialize};

use super::nodes::Arrival;
use super::signals::Note;
use super::{Machine, Session, interest};
use crate::actor::GasworksActor;
use crate::problem::{Outcome, fail, warn};
use crate::stage::{Flight, sane};

const MAGIC: &[u8] = b"GASWGDOT";
const VERSION: u32 = 1;

/// It stands between the magic and the runtime's own save.
#[derive(Serialize, Deserialize)]
struct Scene {
    version: u32,
    actors: Vec<SavedActor>,
    flights: Vec<SavedFlight>,
}

#[derive(Serialize, Deserialize)]
struct SavedActor {
    id: u64,
    /// From the world's node, unless the world has made it.
    path: Option<String>,
    template: String,
    /// A position and a facing.
    pose: Option<[[f64; 3]; 2]>,
}

/// Also what a server tells its clients of a launch.
#[derive(Serialize, Deserialize)]
pub struct SavedFlight {
    pub handle: [u64; 2],
    effect: String,
    ability: String,
    position: [f64; 3],
    direction: [f64; 3],
    lift: [f64; 3],
    speed: f64,
    radius: f64,
    left: f64,
    microseconds_left: u64,
    homing: Option<u64>,
    passed: Vec<u64>,
}

impl SavedFlight {
    pub fn of(projectile: ProjectileHandle, flight: &Flight, now: Micros) -> Self {
        let position = flight.position(now);
        Self {
            handle: projectile.to_bits(),
            effect: flight.effect.clone(),
            ability: flight.ability.clone(),
            position: position.into(),
            direction: flight.direction.into(),
            lift: flight.lift.into(),
            speed: flight.speed,
            radius: flight.radius,
            left: flight.left - position.distance(flight.from),
            microseconds_left: (flight.ends - now).get(),
            homing: flight.homing.map(ActorId::to_bits),
            passed: flight.passed.iter().map(|actor| actor.to_bits()).collect(),
        }
    }

    pub fn into_flight(self, now: Micros) -> Flight {
        Flight {
            effect: self.effect,
            ability: self.ability,
            from: finite(self.position),
            since: now,
            direction: DVec3::from(self.direction).normalize_or(DVec3::X),
            speed: sane(self.speed),
            radius: sane(self.radius),
            lift: finite(self.lift),
            left: self.left.max(0.0),
            ends: now + Micros::new(self.microseconds_left),
            homing: self.homing.map(ActorId::from_bits),
            passed: self.passed.into_iter().map(ActorId::from_bits).collect(),
            ..Flight::default()
        }
    }
}

pub fn finite(point: [f64; 3]) -> DVec3 {
    Some(DVec3::from(point)).filter(|point| point.is_finite()).unwrap_or_default()
}

fn split(bytes: &[u8]) -> Outcome<(Scene, &[u8])> {
    let Some(body) = bytes.strip_prefix(MAGIC) else { return fail("this is not what `save` gave") };
    let damaged = || fail("this save is damaged");
    let Some((checksum, mut rest)) = body.split_first_chunk() else { return damaged() };
    if crc32fast::hash(rest) != u32::from_le_bytes(*checksum) {
        return damaged();
    }
    match rmp_serde::from_read::<_, Scene>(&mut rest) {
        Ok(scene) if scene.version <= VERSION => Ok((scene, rest)),
        _ => fail("this save is from a newer Gasworks; update the addon"),
    }
}

impl Session {
    /// How both sides of a save or of a network name a node. `None` if it is out of the tree.
    pub(super) fn path_of(&self, actor: ActorId) -> Option<String> {
        let (world, node) = (self.node()?, self.node_of(actor)?);
        (world.is_inside_tree() && node.is_inside_tree()).then(|| world.get_path_to(&node).to_string())
    }

    /// The node at such a path, if it is free to become an actor of this world.
    pub(super) fn vacant_node(&self, path: &str) -> Option<Gd<GasworksActor>> {
        let node = self.node()?.get_node_or_null(path)?.try_cast::<GasworksActor>().ok()?;
        let is_vacant = node.bind().is_vacant_in(self);
        is_vacant.then_some(node)
    }

    pub fn save(&self) -> Outcome<Vec<u8>> {
        let space = self.space();
        self.operate(|machine, _| {
            let (world, mut stage) = (machine.own()?, self.stage.borrow_mut());
            stage.catch_up(world, &space, false);
            let ties = self.ties.borrow();
            let actors =
                ties.iter().filter(|(actor, _)| world.contains(**actor)).map(|(actor, tie)| SavedActor {
                    id: actor.to_bits(),
                    path: self.path_of(*actor).filter(|_| tie.root.is_none()),
                    template: tie.template.clone(),
                    pose: stage.bodies.get(actor).map(|body| [body.position.into(), body.facing.into()]),
                });
            let flying = stage.flights.iter().filter(|(handle, _)| world.projectile(**handle).is_ok());
            let flights = flying.map(|(handle, flight)| SavedFlight::of(*handle, flight, world.now()));
            let scene = Scene { version: VERSION, actors: actors.collect(), flights: flights.collect() };
            let body = [rmp_serde::to_vec_named(&scene)?, world.save()].concat();
            Ok([MAGIC, &crc32fast::hash(&body).to_le_bytes(), &body].concat())
        })
    }

    /// If it fails, the world that was goes on.
    pub fn restore(&self, bytes: &[u8]) -> Outcome<()> {
        let ((scene, saved), library) = (split(bytes)?, self.library()?);
        self.write_recording();
        self.operate(|machine, _| {
            let own = machine.own()?;
            // The stage still holds the old actors, whose ids mean others now.
            let (mut world, carry_over) = World::restore(&library, saved, &mut gasworks_runtime::NoHost)?;
            carry_over.lost().for_each(warn);
            world.listen(interest());
            *own = world;
            Ok(())
        })?;
        self.untie_all();
        self.rebuild(scene)?;
        self.resume_recording()?;
        for node in self.members().into_iter().filter(|node| node.bind().is_waiting()) {
            node.bind().stop_waiting();
            self.note(Note::Absent(node.instance_id()));
        }
        Ok(())
    }

    fn rebuild(&self, scene: Scene) -> Outcome<()> {
        let Some(Machine::Own(world, _)) = &*self.machine.borrow() else { return Ok(()) };
        self.loan.lend_view(world, || {
            for saved in scene.actors {
                let actor = ActorId::from_bits(saved.id);
                if world.contains(actor) {
                    self.rebuild_actor(actor, saved, world);
                }
            }
            for saved in scene.flights {
                let projectile = ProjectileHandle::from_bits(saved.handle);
                if world.projectile(projectile).is_ok() {
                    self.stage.borrow_mut().flights.insert(projectile, saved.into_flight(world.now()));
                    self.note(Note::Launched(projectile));
                }
            }
        });
        Ok(())
    }

    fn rebuild_actor(&self, actor: ActorId, saved: SavedActor, world: &World) {
        let pose = saved.pose.map(|pose| pose.map(finite));
        let arrival = match saved.path.and_then(|path| self.vacant_node(&path)) {
            Some(node) => Arrival::Node(node.instance_id()),
            None => Arrival::Made(saved.template, pose.map(|[position, _]| position)),
        };
        self.admit(actor, arrival);
        self.note(Note::Restored(actor));
        let space = self.space();
        self.loan.take(|_| {
            if let Some(([position, facing], body)) = pose.zip(self.stage.borrow_mut().bodies.get_mut(&actor))
            {
                body.put(position, &space);
                body.face(facing, &space);
                body.set_motion(world.motion(actor), world.now());
            }
        });
    }
}
