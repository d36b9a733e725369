//! The nodes that the world makes by itself, for spawns and for projectiles.

use gasworks_runtime::{ActorId, ProjectileHandle};
use gasworks_schemas::names::same_name;
use glam::DVec3;
use godot::prelude::*;

use super::Session;
use super::nodes::find;
use crate::actor::GasworksActor;
use crate::arguments::Table;
use crate::problem::report;
use crate::stage::Spatial;

/// A new scene that is not yet in the tree.
pub struct Unplaced {
    /// Its actor's node.
    pub node: InstanceId,
    /// Where the world has put it.
    at: Option<DVec3>,
    /// Whether the other actors in it, such as its items, have yet to spawn.
    pub is_fresh: bool,
}

/// The first of the names that has a scene.
fn instantiate(scenes: &Table, names: &[&str]) -> Option<Gd<Node>> {
    let entries = scenes.entries();
    let (name, scene) = names.iter().find_map(|name| entries.iter().find(|(own, _)| same_name(own, name)))?;
    let node = scene.try_to::<Gd<PackedScene>>().ok().and_then(|scene| scene.instantiate());
    if node.is_none() {
        report(&format!("the world's scene for `{name}` is not a PackedScene"));
    }
    node
}

pub fn discard(root: Option<InstanceId>) {
    if let Some(mut root) = root.and_then(find::<Node>) {
        // Its name may be needed again before it is gone.
        root.set_name("Leaving");
        root.queue_free();
    }
}

/// A node, and all above it.
pub fn lineage(node: &Gd<GasworksActor>) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(Some(node.clone().upcast::<Node>()), |node| node.get_parent())
}

pub fn is_leaving(node: &Gd<GasworksActor>) -> bool {
    lineage(node).any(|node| node.is_queued_for_deletion())
}

impl Session {
    /// Makes an actor's scene. It enters the tree later, since Godot forbids that at some moments.
    pub(super) fn make(&self, actor: ActorId, template: &str) {
        let Some(world) = self.node().filter(|_| self.node_of(actor).is_none()) else { return };
        let scenes = world.bind().actor_scenes.clone();
        let at = self.stage.borrow().bodies.get(&actor).map(|body| body.position);
        let mut root = instantiate(&scenes, &[template]).unwrap_or_else(|| match at {
            Some(_) => Spatial::bare(&self.space()).node(),
            None => Node::new_alloc(),
        });
        let mut node = GasworksActor::of(Some(root.clone())).unwrap_or_else(|| {
            let mut node = GasworksActor::new_alloc();
            node.set_name("GasworksActor");
            root.add_child(&node);
            node
        });
        node.bind_mut().template = template.into();
        node.bind().root.set(Some(root.instance_id()));
        self.tie(actor, &node);
        self.position_scene(&root, at);
        self.unplaced.borrow_mut().push(Unplaced { node: node.instance_id(), at, is_fresh: true });
    }

    fn position_scene(&self, root: &Gd<Node>, at: Option<DVec3>) {
        if let Some(((at, parent), spatial)) = at.zip(self.parent()).zip(Spatial::of(root.clone())) {
            self.notice(&spatial);
            spatial.prepare_position(at, &parent, &self.space());
        }
    }

    fn parent(&self) -> Option<Gd<Node>> {
        let world = self.node()?;
        let path = world.bind().spawn_parent.clone();
        world.get_node_or_null(&path).or(Some(world.upcast()))
    }

    /// A node takes no children while those that it has are getting ready.
    pub(super) fn is_parent_busy(&self) -> bool {
        self.parent().is_some_and(|parent| parent.is_inside_tree() && !parent.is_node_ready())
    }

    fn add_scene(&self, root: &Gd<Node>) {
        let Some((world, mut parent)) = self.node().zip(self.parent()) else { return };
        let path = world.bind().spawn_parent.clone();
        if !path.is_empty() && !world.has_node(&path) {
            report(&format!("the world's `spawn_parent`, {path}, is not there"));
        }
        parent.add_child(root);
    }

    pub(super) fn place_new_nodes(&self) {
        if self.unplaced.borrow().is_empty() || self.is_parent_busy() {
            return;
        }
        for new in self.unplaced.take() {
            let Some(node) = find::<GasworksActor>(new.node).filter(|node| !is_leaving(node)) else {
                continue;
            };
            let (actor, root) = (node.bind().id_in(self), node.bind().root.get().and_then(find::<Node>));
            let Some((actor, root)) = actor.ok().zip(root.filter(|root| root.get_parent().is_none())) else {
                continue;
            };
            let pose = self.stage.borrow().bodies.get(&actor).map(|body| (body.position, body.facing));
            // Unless an effect has moved it meanwhile, it stays where a script may have put it.
            self.position_scene(&root, pose.map(|(position, _)| position).filter(|at| Some(*at) != new.at));
            self.add_scene(&root);
            if self.node().is_none() {
                discard(Some(root.instance_id_unchecked()));
            } else if root.is_instance_valid() && root.get_parent().is_none() && !root.is_node_ready() {
                // Godot has refused, as it does while the parent is losing a child.
                self.unplaced.borrow_mut().push(new);
            } else if let Some(((_, facing), body)) = pose.zip(self.stage.borrow_mut().bodies.get_mut(&actor))
            {
                body.face(facing, &self.space());
            }
        }
    }

    pub(super) fn show_flight(&self, projectile: ProjectileHandle) {
        let Some((world, parent)) = self.node().zip(self.parent()) else { return };
        let (space, scenes) = (self.space(), world.bind().projectile_scenes.clone());
        let stage = self.stage.borrow();
        let Some(flight) = stage.flights.get(&projectile).filter(|it| it.node.is_none()) else { return };
        let (effect, ability, start) =
            (flight.effect.clone(), flight.ability.clone(), flight.from + flight.lift);
        let details = record! {
            "source" => self.node_of(projectile.actor()),
            "effect" => effect,
            "ability" => ability,
            "direction" => space.direction(flight.direction),
            "speed" => flight.speed * space.scale,
            "radius" => flight.radius * space.scale,
        };
        drop(stage);
        let node = instantiate(&scenes, &[&effect, &ability]).unwrap_or_else(|| Spatial::bare(&space).node());
        if let Some(spatial) = Spatial::of(node.clone()) {
            spatial.prepare_position(start, &parent, &space);
        }
        let id = node.instance_id();
        self.stage.borrow_mut().flights.entry(projectile).and_modify(|flight| flight.node = Some(id));
        self.add_scene(&node);
        let _never_busy =
            self.on_stage(|stage, view| stage.flights.get(&projectile).map(|it| it.show(view.now(), &space)));
        self.tell_world("projectile_launched", || variants![find::<Node>(id), details].into());
    }

    pub(super) fn end_flight(&self, projectile: ProjectileHandle) {
        let flight = self.stage.borrow_mut().flights.remove(&projectile);
        if let Some(mut node) = flight.and_then(|flight| find::<Node>(flight.node?)) {
            node.queue_free();
            self.tell_world("projectile_ended", || variants![node].into());
        }
    }

    /// The world is going, and nothing else would free its scenes that are out of the tree.
    pub fn close(&self) {
        for tie in self.ties.borrow().values() {
            discard(
                tie.root.filter(|root| find::<Node>(*root).is_some_and(|root| root.get_parent().is_none())),
            );
        }
    }
}
