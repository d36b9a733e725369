//! A saved world, with what Godot adds to it: which node each actor is, where the bodies stand, and what is in the air.

use std::collections::BTreeMap;

use gasworks_runtime::{ActorId, Micros, ProjectileHandle, World};
use glam::DVec3;
use godot::prelude::*;
use serde::{Deserialize, Serialize};

use super::network::SERVER;
use super::nodes::{Arrival, Tie, find};
use super::scenes::{is_leaving, lineage};
use super::signals::Note;
use super::{Machine, Session, interest};
use crate::actor::GasworksActor;
use crate::problem::{Outcome, fail, warn};
use crate::stage::{Flight, Stage, sane};

const MAGIC: &[u8] = b"GASWGDOT";
const VERSION: u32 = 1;

/// It stands between the magic and the runtime's own save.
#[derive(Serialize, Deserialize)]
struct Scene {
    version: u32,
    /// Which [`Session`] has saved it.
    run: u64,
    is_3d: bool,
    actors: Vec<SavedActor>,
    flights: Vec<SavedFlight>,
}

#[derive(Serialize, Deserialize)]
struct SavedActor {
    id: u64,
    home: Home,
    /// Its node's instance id.
    node: i64,
    /// Whether the game has taken it out of the tree.
    is_pooled: bool,
    /// The multiplayer authority of its scene, and its own.
    peers: [i32; 2],
    visibility: Vec<(i32, bool)>,
    template: String,
    /// A position and a facing.
    pose: Option<[[f64; 3]; 2]>,
}

/// Where an actor's node comes from.
#[derive(Serialize, Deserialize)]
enum Home {
    /// The game has put it at this path from the world's node.
    Placed(Option<String>),
    /// The world has made its scene, in which the other actors may have yet to spawn.
    Made { is_fresh: bool },
    /// It is at a path in the scene that the world has made for another.
    Within { actor: u64, path: String },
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

    /// Without whom it has touched, and without who a hidden aim is or how far away.
    pub fn for_onlooker(self, sees_aim: bool) -> Self {
        let (homing, left) = if sees_aim { (self.homing, self.left) } else { (None, f64::INFINITY) };
        Self { homing, left, passed: Vec::new(), ..self }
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
    if bytes.is_empty() {
        return fail("these bytes are empty, as are those of a file that is not there");
    }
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

/// The actors' nodes in a scene.
fn actors_in(root: &Gd<Node>) -> Vec<Gd<GasworksActor>> {
    let below = root.get_children().iter_shared().flat_map(|child| actors_in(&child)).collect::<Vec<_>>();
    root.clone().try_cast().into_iter().chain(below).collect()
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
            let roots = ties.iter().filter_map(|(actor, tie)| Some((tie.root?, *actor))).collect();
            let living = ties.iter().filter(|(actor, _)| world.contains(**actor));
            let actors = living.filter_map(|(actor, tie)| self.save_actor(*actor, tie, &roots, &stage));
            let flying = stage.flights.iter().filter(|(handle, _)| world.projectile(**handle).is_ok());
            let flights = flying.map(|(handle, flight)| SavedFlight::of(*handle, flight, world.now()));
            let scene = Scene {
                version: VERSION,
                run: self.run,
                is_3d: space.is_3d,
                actors: actors.collect(),
                flights: flights.collect(),
            };
            let body = [rmp_serde::to_vec_named(&scene)?, world.save()].concat();
            Ok([MAGIC, &crc32fast::hash(&body).to_le_bytes(), &body].concat())
        })
    }

    fn save_actor(
        &self,
        actor: ActorId,
        tie: &Tie,
        roots: &BTreeMap<InstanceId, ActorId>,
        stage: &Stage,
    ) -> Option<SavedActor> {
        let (node, unplaced) = (find::<GasworksActor>(tie.node)?, self.unplaced.borrow());
        let waiting = unplaced.iter().find(|new| new.node == tie.node);
        let scene = lineage(&node).find_map(|above| Some((*roots.get(&above.instance_id())?, above)));
        let home = match &scene {
            _ if tie.root.is_some() => Home::Made { is_fresh: waiting.is_some_and(|new| new.is_fresh) },
            Some((owner, root)) => {
                Home::Within { actor: owner.to_bits(), path: root.get_path_to(&node).to_string() }
            }
            None => Home::Placed(self.path_of(actor).or_else(|| tie.last_path.clone())),
        };
        let is_world_in_tree = self.node().is_some_and(|world| world.is_inside_tree());
        let is_coming = waiting.is_some() || matches!(home, Home::Within { .. });
        Some(SavedActor {
            id: actor.to_bits(),
            home,
            node: tie.node.to_i64(),
            is_pooled: is_world_in_tree && !node.is_inside_tree() && !is_coming,
            peers: [
                scene.map_or(SERVER, |(_, root)| root.get_multiplayer_authority()),
                node.get_multiplayer_authority(),
            ],
            visibility: self.visibility_of(actor),
            template: tie.template.clone(),
            pose: stage.bodies.get(&actor).map(|body| [body.position.into(), body.facing.into()]),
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
        let mut nodes = self.members();
        nodes.extend(self.ties.borrow().values().filter_map(|tie| find(tie.node)));
        if scene.run == self.run {
            // The game's pool still holds these scenes.
            for saved in scene.actors.iter().filter(|saved| saved.is_pooled) {
                let tie = self
                    .ties
                    .borrow()
                    .iter()
                    .find(|(_, tie)| tie.node.to_i64() == saved.node)
                    .map(|it| *it.0);
                tie.and_then(|actor| self.release(actor, true));
            }
        }
        self.untie_all();
        self.suggest_3d(scene.is_3d);
        nodes.retain(|node| !is_leaving(node));
        nodes.extend(self.rebuild(scene));
        self.serve_afresh();
        self.resume_recording()?;
        for node in nodes {
            if node.is_instance_valid() && node.bind().is_waiting() {
                node.bind().stop_waiting(self.this.clone());
                self.note(Note::Absent(node.instance_id()));
            }
        }
        Ok(())
    }

    /// Gives the actors' nodes in the scenes that it has made, of which none may spawn by itself.
    fn rebuild(&self, mut scene: Scene) -> Vec<Gd<GasworksActor>> {
        let Some(Machine::Own(world, _)) = &*self.machine.borrow() else { return Vec::new() };
        let mut made = Vec::new();
        scene.actors.retain(|saved| world.contains(ActorId::from_bits(saved.id)));
        scene.actors.sort_by_key(|saved| matches!(saved.home, Home::Within { .. }));
        self.loan.lend_view(world, || {
            for saved in &scene.actors {
                let old =
                    InstanceId::try_from_i64(saved.node).filter(|_| scene.run == self.run).and_then(find);
                made.extend(self.rebuild_node(saved, old));
                self.rebuild_body(saved, world);
            }
            for saved in scene.flights {
                let projectile = ProjectileHandle::from_bits(saved.handle);
                if world.projectile(projectile).is_ok() {
                    self.stage.borrow_mut().launch(projectile, saved.into_flight(world.now()));
                    self.note(Note::Launched(projectile));
                }
            }
        });
        made
    }

    fn root_of(&self, actor: ActorId) -> Option<Gd<Node>> {
        find(self.ties.borrow().get(&actor)?.root?)
    }

    /// The node that an actor had as it was saved, or else the one that stands in its place.
    fn heir(&self, saved: &SavedActor, old: Option<Gd<GasworksActor>>) -> Option<Gd<GasworksActor>> {
        let is_free = |node: &Gd<GasworksActor>| {
            (node.bind().is_vacant_in(self) || node.bind().session().is_none()) && !is_leaving(node)
        };
        old.filter(is_free).or_else(|| match &saved.home {
            Home::Placed(path) => self.vacant_node(path.as_ref()?).filter(is_free),
            Home::Within { actor, path } => {
                let node = self.root_of(ActorId::from_bits(*actor))?.get_node_or_null(path.as_str())?;
                node.try_cast().ok().filter(is_free)
            }
            Home::Made { .. } => None,
        })
    }

    fn rebuild_node(&self, saved: &SavedActor, old: Option<Gd<GasworksActor>>) -> Vec<Gd<GasworksActor>> {
        let (actor, heir) = (ActorId::from_bits(saved.id), self.heir(saved, old.clone()));
        let arrival = match &heir {
            Some(node) => Arrival::Node(node.instance_id()),
            None => Arrival::Made(saved.template.clone(), saved.pose.map(|[position, _]| finite(position))),
        };
        self.admit(actor, arrival);
        self.note(Note::Restored(actor));

        // A number that no peer has now may be a stranger's later.
        let peers = self.peers();
        let is_here = |peer: &i32| *peer == SERVER || peers.as_slice().contains(peer);
        let rules =
            saved.visibility.iter().filter(|(peer, is_visible)| *peer == 0 || !is_visible || is_here(peer));
        self.network
            .borrow_mut()
            .visibility
            .extend(rules.map(|(peer, is_visible)| ((actor, *peer), *is_visible)));
        let root = self.root_of(actor).filter(|_| heir.is_none());
        if let Some(mut root) = root.clone().filter(|_| is_here(&saved.peers[0])) {
            root.set_multiplayer_authority(saved.peers[0]);
        }
        // Its player may have come back under another number.
        let owner = [saved.peers[1]]
            .into_iter()
            .chain(old.as_ref().map(|old| old.get_multiplayer_authority()))
            .find(is_here);
        if let Some((mut node, owner)) = self.node_of(actor).zip(owner)
            && (root.is_some() || (heir != old && matches!(saved.home, Home::Within { .. })))
        {
            node.set_multiplayer_authority(owner);
        }

        let Some(root) = root else { return Vec::new() };
        let (mut unplaced, is_fresh) =
            (self.unplaced.borrow_mut(), matches!(saved.home, Home::Made { is_fresh: true }));
        if saved.is_pooled {
            unplaced.pop();
        } else if let Some(new) = unplaced.last_mut() {
            new.is_fresh = is_fresh;
        }
        if is_fresh { Vec::new() } else { actors_in(&root) }
    }

    fn rebuild_body(&self, saved: &SavedActor, world: &World) {
        let (actor, space) = (ActorId::from_bits(saved.id), self.space());
        let Some([position, facing]) = saved.pose.map(|pose| pose.map(finite)) else { return };
        if let Some(node) = self.node_of(actor).filter(|_| saved.is_pooled) {
            // Out of the tree, it must not be found.
            self.attach_body(actor, &node);
        }
        self.loan.take(|_| {
            let mut stage = self.stage.borrow_mut();
            if let Some(body) = stage.bodies.get_mut(&actor) {
                body.put(position, &space);
                body.face(facing, &space);
                stage.set_motion(actor, world.motion(actor), world.now(), &space);
            }
        });
    }
}
