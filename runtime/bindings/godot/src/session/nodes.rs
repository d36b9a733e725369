//! Which node is which actor, and the nodes that the world makes by itself.

use std::rc::Rc;

use gasworks_runtime::{ActorId, AttributeId, ProjectileHandle, TemplateId, View};
use gasworks_schemas::names::same_name;
use glam::DVec3;
use godot::prelude::*;

use super::Session;
use crate::actor::{self, GasworksActor};
use crate::arguments::Table;
use crate::problem::{Outcome, fail, or_report, report};
use crate::stage::{Body, Spatial};

#[derive(Clone)]
pub struct Tie {
    pub node: InstanceId,
    /// The top of its scene, if the world has made that, and so frees it.
    pub root: Option<InstanceId>,
    pub template: String,
    /// The peer that the server has given it to, or 0.
    pub peer: i32,
}

pub enum Arrival {
    Node(InstanceId),
    Made(String, Option<DVec3>),
}

fn find<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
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

impl Session {
    pub fn node_of(&self, actor: ActorId) -> Option<Gd<GasworksActor>> {
        find(self.ties.borrow().get(&actor)?.node)
    }

    pub fn nodes_of(&self, actors: impl IntoIterator<Item = ActorId>) -> Array<Gd<GasworksActor>> {
        actors.into_iter().filter_map(|actor| self.node_of(actor)).collect()
    }

    /// Tells 2D from 3D, and which physics to ask.
    pub fn notice(&self, node: &Spatial) {
        self.is_3d.set(node.is_3d());
        if node.is_in_tree() {
            self.physics.replace(node.physics());
        }
    }

    /// Those of its actor nodes that are in the tree.
    pub(super) fn members(&self) -> Vec<Gd<GasworksActor>> {
        let Some(world) = self.node().filter(|world| world.is_inside_tree()) else { return Vec::new() };
        let all = world.get_tree().get_nodes_in_group(actor::GROUP);
        let actors = all.iter_shared().filter_map(|node| node.try_cast::<GasworksActor>().ok());
        actors
            .filter(|actor| actor.bind().session().is_some_and(|own| std::ptr::eq(Rc::as_ptr(&own), self)))
            .collect()
    }

    /// Takes a node in, and spawns its actor as soon as that can be done.
    pub fn enlist(&self, node: &Gd<GasworksActor>) {
        node.bind().join(self.this.clone());
        if let Some(body) = GasworksActor::body(node) {
            self.notice(&body);
        }
        let id = node.instance_id();
        self.jobs.borrow_mut().push_back(Box::new(move |session| {
            find(id).inspect(|node| session.spawn_if_waiting(node));
            Ok(())
        }));
    }

    pub(super) fn spawn_waiting(&self) {
        self.members().iter().for_each(|node| self.spawn_if_waiting(node));
    }

    fn spawn_if_waiting(&self, node: &Gd<GasworksActor>) {
        if node.bind().is_waiting() && self.library().is_ok() && !self.is_client() {
            or_report(node.instance_id(), self.spawn_node(node));
        }
    }

    fn spawn_node(&self, node: &Gd<GasworksActor>) -> Outcome<()> {
        let loadout = node.bind().loadout(&self.library()?)?;
        self.arrive(Arrival::Node(node.instance_id()), |game| loadout.spawn(game))?;
        let holder = node.get_parent().and_then(|parent| parent.try_cast().ok());
        let items = node.get_children().iter_shared().filter_map(|it| it.try_cast().ok()).collect::<Vec<_>>();
        let pairs = items.into_iter().map(|item| (node.clone(), item));
        for (holder, item) in pairs.chain(holder.map(|holder| (holder, node.clone()))) {
            let ids = [holder, item].map(|node: Gd<GasworksActor>| node.bind().id_in(self).ok());
            if let [Some(holder), Some(item)] = ids {
                self.write(move |game| Ok(game.equip(holder, item)?))?;
            }
        }
        Ok(())
    }

    /// Spawns an actor, and makes its scene.
    pub fn spawn(
        &self,
        template: TemplateId,
        at: Option<DVec3>,
        values: &[(AttributeId, f64)],
    ) -> Outcome<ActorId> {
        let name = self.library()?.name(template).to_owned();
        let actor = self.arrive(Arrival::Made(name, at), |game| Ok(game.spawn_with(template, values)?))?;
        self.place_new_nodes();
        Ok(actor)
    }

    fn arrive(
        &self,
        arrival: Arrival,
        spawn: impl FnOnce(&mut gasworks_runtime::Driver<'_>) -> Outcome<ActorId>,
    ) -> Outcome<ActorId> {
        self.operate(|machine, host| {
            let world = machine.own()?;
            self.arriving.replace(Some(arrival));
            let actor = spawn(&mut world.drive(host));
            match (self.arriving.take(), &actor) {
                (Some(arrival), Ok(actor)) => self.admit(*actor, arrival),
                (Some(arrival), Err(_)) => {
                    // It may have got part of the way.
                    self.arriving.replace(Some(arrival));
                    self.welcome(world);
                    self.arriving.take();
                }
                (None, _) => {}
            }
            actor
        })
    }

    /// A passive may look for targets as its owner spawns, so the owner needs its node before the call has given its id.
    pub(super) fn welcome(&self, view: &View) {
        if self.arriving.borrow().is_none() {
            return;
        }
        let newcomer = view.actors().filter(|actor| !self.ties.borrow().contains_key(actor)).min();
        if let Some(actor) = newcomer
            && let Some(arrival) = self.arriving.take()
        {
            self.admit(actor, arrival);
        }
    }

    pub(super) fn admit(&self, actor: ActorId, arrival: Arrival) {
        match arrival {
            Arrival::Node(node) => {
                if let Some(node) = find(node) {
                    self.tie(actor, &node, None);
                    self.attach_body(actor, &node);
                }
            }
            Arrival::Made(template, point) => {
                if let Some(point) = point {
                    let facing = if self.is_3d.get() { DVec3::NEG_Z } else { DVec3::X };
                    self.stage.borrow_mut().bodies.entry(actor).or_insert_with(|| Body::new(point, facing));
                }
                self.make(actor, &template);
            }
        }
    }

    fn tie(&self, actor: ActorId, node: &Gd<GasworksActor>, root: Option<InstanceId>) {
        node.bind().become_actor(self.this.clone(), actor);
        let tie = Tie { node: node.instance_id(), root, template: node.bind().template.to_string(), peer: 0 };
        self.ties.borrow_mut().insert(actor, tie);
    }

    /// Also for a node that has been given another parent.
    pub fn attach_body(&self, actor: ActorId, node: &Gd<GasworksActor>) {
        if let Some(body) = GasworksActor::body(node) {
            self.notice(&body);
            if let Ok(mut stage) = self.stage.try_borrow_mut() {
                stage.attach(actor, &body, node.bind().rotates_body, &self.space());
            }
        }
    }

    /// Makes an actor's scene. It enters the tree later, since Godot forbids that at some moments.
    pub(super) fn make(&self, actor: ActorId, template: &str) {
        let Some(world) = self.node().filter(|_| self.node_of(actor).is_none()) else { return };
        let scenes = world.bind().actor_scenes.clone();
        let has_place = self.stage.borrow().bodies.contains_key(&actor);
        let mut root = instantiate(&scenes, &[template]).unwrap_or_else(|| match has_place {
            true => Spatial::bare(&self.space()).node(),
            false => Node::new_alloc(),
        });
        // The same on a server and its clients, as Godot's synchronizers need.
        root.set_name(format!("{template}_{}", actor.to_bits() >> 32).as_str());
        let mut node = GasworksActor::of(Some(root.clone())).unwrap_or_else(|| {
            let mut node = GasworksActor::new_alloc();
            node.set_name("GasworksActor");
            root.add_child(&node);
            node
        });
        node.bind_mut().template = template.into();
        self.tie(actor, &node, Some(root.instance_id()));
        self.unplaced.borrow_mut().push(actor);
    }

    fn parent(&self) -> Option<Gd<Node>> {
        let world = self.node()?;
        let path = world.bind().spawn_parent.clone();
        if path.is_empty() {
            return Some(world.upcast());
        }
        let parent = world.get_node_or_null(&path);
        if parent.is_none() {
            report(&format!("the world's `spawn_parent`, {path}, is not there"));
        }
        parent.or(Some(world.upcast()))
    }

    pub(super) fn place_new_nodes(&self) {
        for actor in self.unplaced.take() {
            let root = self.ties.borrow().get(&actor).and_then(|tie| find::<Node>(tie.root?));
            let Some((root, mut parent)) = root.zip(self.parent()) else { continue };
            let pose = self.stage.borrow().bodies.get(&actor).map(|body| (body.position, body.facing));
            if let Some(((position, _), spatial)) = pose.zip(Spatial::of(root.clone())) {
                self.notice(&spatial);
                spatial.prepare_position(position, &parent, &self.space());
            }
            parent.add_child(&root);
            if let Some(((_, facing), body)) = pose.zip(self.stage.borrow_mut().bodies.get_mut(&actor)) {
                body.face(facing, &self.space());
            }
        }
    }

    pub fn note_freed(&self, actor: ActorId) {
        self.freed.borrow_mut().push(actor);
    }

    /// Despawns an actor without a word to its node, which is about to be another's.
    pub fn disown(&self, actor: ActorId) {
        self.ties.borrow_mut().entry(actor).and_modify(|tie| tie.root = None);
        self.untie(actor, true);
        self.note_freed(actor);
    }

    pub(super) fn despawn_freed(&self) {
        for actor in self.freed.take() {
            if self.is_client() {
                self.untie(actor, false);
                self.ask_about(actor);
            } else {
                let _it_may_be_gone = self.write(move |game| Ok(game.despawn(actor)?));
            }
        }
    }

    /// Lets go of an actor's node, and frees it if the world has made it. Otherwise, if it `waits`, it can be tied again.
    pub(super) fn untie(&self, actor: ActorId, waits: bool) {
        self.stage.borrow_mut().detach(actor);
        let Some(tie) = self.ties.borrow_mut().remove(&actor) else { return };
        if let Some(node) = find::<GasworksActor>(tie.node) {
            node.bind().cease(actor, waits && tie.root.is_none());
        }
        if let Some(mut root) = tie.root.and_then(find::<Node>) {
            // Its name may be needed again before it is gone.
            root.set_name("Leaving");
            root.queue_free();
        }
    }

    /// Forgets the world that was, before another takes its place.
    pub(super) fn untie_all(&self) {
        let actors: Vec<ActorId> = self.ties.borrow().keys().copied().collect();
        actors.into_iter().for_each(|actor| self.untie(actor, true));
        for flight in self.stage.take().flights.values() {
            flight.node.and_then(find::<Node>).inspect(|node| node.clone().queue_free());
        }
        self.notes.take();
        self.jobs.take();
        self.freed.take();
        self.unplaced.take();
    }

    pub(super) fn show_flight(&self, projectile: ProjectileHandle) {
        let Some((world, mut parent)) = self.node().zip(self.parent()) else { return };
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
        parent.add_child(&node);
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

    pub fn placed<T>(found: Option<T>) -> Outcome<T> {
        found.map_or_else(|| fail("this actor has no place, since its parent is no Node2D or Node3D"), Ok)
    }

    /// The world is going, and nothing else would free the scenes that never entered the tree.
    pub fn close(&self) {
        self.unplaced.take().into_iter().for_each(|actor| self.untie(actor, false));
    }
}
