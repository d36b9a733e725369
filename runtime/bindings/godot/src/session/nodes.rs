//! Which node is which actor.

use std::rc::Rc;

use gasworks_runtime::{ActorId, AttributeId, TemplateId, View};
use glam::DVec3;
use godot::classes::Engine;
use godot::prelude::*;

use super::Session;
use super::scenes::{discard, is_leaving};
use crate::actor::{self, GasworksActor};
use crate::problem::{Outcome, fail, or_report};
use crate::stage::Spatial;

#[derive(Clone)]
pub struct Tie {
    pub node: InstanceId,
    /// The top of its scene, if the world has made that, and so frees it.
    pub root: Option<InstanceId>,
    pub template: String,
    /// The peer that the server has given it to, or 0.
    pub peer: i32,
    /// The actor's node that it was last seen under.
    holder: Option<InstanceId>,
    /// From the world's node, when it was last in the tree.
    pub last_path: Option<String>,
}

pub enum Arrival {
    Node(InstanceId),
    Made(String, Option<DVec3>),
}

pub fn find<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}

fn holder_of(node: &Gd<GasworksActor>) -> Option<Gd<GasworksActor>> {
    node.get_parent()?.try_cast().ok()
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

    /// For a world that no node has told yet, as in an autoload.
    pub fn suggest_3d(&self, is_3d: bool) {
        if self.physics.borrow().is_nil() && self.stage.borrow().bodies.is_empty() {
            self.is_3d.set(is_3d);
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
        if node.bind().is_waiting() && !is_leaving(node) && self.library().is_ok() && !self.is_client() {
            or_report(node.instance_id(), self.spawn_node(node));
        }
    }

    fn spawn_node(&self, node: &Gd<GasworksActor>) -> Outcome<()> {
        let loadout = node.bind().loadout(&self.library()?)?;
        self.arrive(Arrival::Node(node.instance_id()), |game| loadout.spawn(game))?;
        let holder = holder_of(node);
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
        if self.is_safe_moment.get() || !Engine::singleton().is_in_physics_frame() {
            self.place_new_nodes();
        }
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
                    self.tie(actor, &node);
                    self.attach_body(actor, &node);
                }
            }
            Arrival::Made(template, point) => {
                if let Some(point) = point {
                    let facing = if self.is_3d.get() { DVec3::NEG_Z } else { DVec3::X };
                    self.stage.borrow_mut().add(actor, point, facing);
                }
                self.make(actor, &template);
            }
        }
    }

    pub(super) fn tie(&self, actor: ActorId, node: &Gd<GasworksActor>) {
        node.bind().become_actor(self.this.clone(), actor);
        let (root, template) = (node.bind().root.get(), node.bind().template.to_string());
        if let Some(mut root) = root.and_then(find::<Node>) {
            // The same on a server and its clients, as Godot's synchronizers need.
            root.set_name(format!("{template}_{}", actor.to_bits() >> 32).as_str());
        }
        let holder = holder_of(node).map(|holder| holder.instance_id());
        let tie = Tie { node: node.instance_id(), root, template, peer: 0, holder, last_path: None };
        self.ties.borrow_mut().insert(actor, tie);
    }

    pub(super) fn attach_body(&self, actor: ActorId, node: &Gd<GasworksActor>) {
        if let Some(path) = self.path_of(actor) {
            self.ties.borrow_mut().entry(actor).and_modify(|tie| tie.last_path = Some(path));
        }
        let Some(body) = GasworksActor::body(node) else { return };
        self.notice(&body);
        if let Ok(mut stage) = self.stage.try_borrow_mut() {
            stage.attach(actor, &body, node.bind().rotates_body, &self.space());
        }
    }

    /// An actor's node is in the tree, perhaps under another body or another holder.
    pub fn follow_parent(&self, actor: ActorId, node: &Gd<GasworksActor>) {
        if let Ok(mut stage) = self.stage.try_borrow_mut()
            && GasworksActor::body(node).is_none()
            && stage.bodies.get(&actor).is_some_and(|body| body.node.is_some())
        {
            stage.remove(actor);
        }
        self.attach_body(actor, node);
        let new = holder_of(node).map(|holder| holder.instance_id());
        let old =
            self.ties.borrow_mut().get_mut(&actor).and_then(|tie| std::mem::replace(&mut tie.holder, new));
        if old == new || self.is_client() {
            return;
        }
        let [old, new] = [old, new].map(|node| find::<GasworksActor>(node?)?.bind().id_in(self).ok());
        let moved = |session: &Self| {
            session.write(move |game| {
                match (game.holder(actor).or(old), new, old) {
                    (Some(from), Some(to), _) => _ = game.hand_over(actor, from, to)?,
                    (None, Some(to), _) => game.equip(to, actor)?,
                    (_, None, Some(from)) => _ = game.unequip(from, actor)?,
                    (_, None, None) => {}
                }
                Ok(())
            })
        };
        self.serve(node.instance_id(), moved);
    }

    pub fn note_freed(&self, actor: ActorId) {
        self.freed.borrow_mut().push(actor);
    }

    /// Gives a node a new actor, in `next`, without a word to it of the old one's end.
    pub fn respawn(&self, node: InstanceId, next: Rc<Self>) {
        self.when_free(move |session| {
            let Some(node) = find::<GasworksActor>(node) else { return Ok(()) };
            let old = node.bind().id_in(session).ok();
            let rules = old.map(|old| session.visibility_of(old)).unwrap_or_default();
            let place = old.and_then(|old| Some(session.stage.borrow().bodies.get(&old)?.position));
            if let Some(old) = old {
                session.release(old, true);
                session.note_freed(old);
                session.despawn_freed();
            }
            if !node.is_instance_valid() {
                return Ok(());
            } else if !std::ptr::eq(Rc::as_ptr(&next), session) {
                next.serve(node.instance_id(), |next| {
                    next.enlist(&node);
                    Ok(())
                });
                return Ok(());
            }
            node.bind().join(session.this.clone());
            session.spawn_if_waiting(&node);
            let Some(Ok(new)) = node.is_instance_valid().then(|| node.bind().id_in(session)) else {
                return Ok(());
            };
            if let Some(place) = place.filter(|_| !node.is_inside_tree()) {
                session.stage.borrow_mut().add(new, place, DVec3::X).position = place;
            }
            rules.into_iter().try_for_each(|(peer, is_visible)| session.set_visible(new, peer, is_visible))
        });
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

    /// Lets go of an actor's node. If the game has placed that and it `waits`, it can be tied again.
    pub(super) fn release(&self, actor: ActorId, waits: bool) -> Option<Tie> {
        self.stage.borrow_mut().detach(actor);
        let tie = self.ties.borrow_mut().remove(&actor)?;
        if let Some(node) = find::<GasworksActor>(tie.node) {
            node.bind().cease(actor, waits && tie.root.is_none());
        }
        Some(tie)
    }

    /// Also frees the node, if the world has made it.
    pub(super) fn untie(&self, actor: ActorId, waits: bool) {
        discard(self.release(actor, waits).and_then(|tie| tie.root));
    }

    /// Forgets the world that was, before another takes its place.
    pub(super) fn untie_all(&self) {
        let actors: Vec<ActorId> = self.ties.borrow().keys().copied().collect();
        actors.into_iter().for_each(|actor| self.untie(actor, true));
        for flight in self.stage.take().flights.values() {
            flight.node.and_then(find::<Node>).inspect(|node| node.clone().queue_free());
        }
        self.network.borrow_mut().visibility.clear();
        self.notes.take();
        self.jobs.take();
        self.freed.take();
        self.unplaced.take();
    }

    pub fn placed<T>(found: Option<T>) -> Outcome<T> {
        found.map_or_else(|| fail("this actor has no place, since its parent is no Node2D or Node3D"), Ok)
    }
}
