//! The node that is an actor.

mod abilities;
mod effects;
mod input;
mod loadout;
mod places;
mod tooltips;
mod values;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use gasworks_runtime::{ActorId, Driver, View};
use gasworks_schemas::assets::NameKind;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use crate::arguments::Table;
use crate::editor::{self, pickers::Picker};
use crate::problem::{Outcome, Problem, fail, or_report};
use crate::session::Session;
use crate::stage::Spatial;
use crate::world::{self, GasworksWorld, is_in_editor};

pub const GROUP: &str = "_gasworks_actors";

#[derive(Clone, Copy, Default, PartialEq)]
enum Life {
    /// For its world, for content, or for a server to name it.
    #[default]
    Waiting,
    Alive(ActorId),
    Despawned,
}

/// Gives its parent attributes, tags, effects and abilities.
///
/// Its parent, if that is a [Node2D] or a [Node3D], is its body. It spawns in the nearest [GasworksWorld] as it gets ready,
/// and despawns when it is freed. Out of the tree it lives on, but cannot be found or hit. An actor that is the child of
/// another is an item, which that one equips.
///
/// An `aim` is an actor, a body that has one, a global position, or an [Array] of actors and a position.
///
/// `which` is a name, or a [Dictionary] whose conditions must all hold: `any_tag`, `all_tags`, `no_tag`, for abilities
/// `ability` and `item`, and for effects `effect`, `source` and `handle`.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct GasworksActor {
    base: Base<Node>,
    /// The actor template that it spawns from.
    #[export]
    pub template: GString,
    /// Whether it faces as its body is rotated, and turns that to its aims. Otherwise it faces its last aim or the way
    /// that it last walked, and the body is never rotated. It is read as the actor spawns.
    #[export]
    pub rotates_body: bool,

    /// Base values that replace the template's.
    #[export_group(name = "Besides the Template")]
    #[export]
    starting_values: Table,
    /// Loose tags that it starts with.
    #[export]
    starting_tags: PackedStringArray,
    /// Effects that it applies to itself as it spawns.
    #[export]
    starting_effects: PackedStringArray,
    /// More abilities, each with the tag of its button, if it has one.
    #[export]
    extra_abilities: Table,
    /// More attribute sets.
    #[export]
    extra_sets: PackedStringArray,

    session: RefCell<Weak<Session>>,
    life: Cell<Life>,
    /// The top of its scene, if a world has made that.
    pub root: Cell<Option<InstanceId>>,
}

impl Drop for GasworksActor {
    fn drop(&mut self) {
        if let (Some(session), Life::Alive(actor)) = (self.session(), self.life.get()) {
            session.note_freed(actor);
        }
    }
}

/// The world that shares the deepest branch of the tree with a node.
fn nearest_world(node: &Gd<Node>) -> Option<Gd<GasworksWorld>> {
    let all = node.is_inside_tree().then(|| node.get_tree().get_nodes_in_group(world::GROUP))?;
    std::iter::successors(node.get_parent(), |above| above.get_parent()).find_map(|above| {
        let within = all.iter_shared().filter(|world| *world == above || above.is_ancestor_of(world));
        within.min_by_key(|world| world.get_path().get_name_count())?.try_cast().ok()
    })
}

impl GasworksActor {
    pub fn session(&self) -> Option<Rc<Session>> {
        self.session.borrow().upgrade()
    }

    fn is_in(&self, session: &Session) -> bool {
        std::ptr::eq(self.session.borrow().as_ptr(), session)
    }

    pub fn id_in(&self, session: &Session) -> Outcome<ActorId> {
        match self.life.get() {
            _ if !self.is_in(session) => fail("an actor of another world, or of none, cannot take part"),
            Life::Alive(actor) => Ok(actor),
            Life::Despawned => fail("this actor has despawned"),
            Life::Waiting => match self.loadout(&session.library()?) {
                Ok(_) => fail("this actor has not spawned yet; wait for `spawned`"),
                Err(Problem(words)) => fail(format!("this actor could not spawn: {words}")),
            },
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.life.get() == Life::Waiting
    }

    pub fn is_vacant_in(&self, session: &Session) -> bool {
        self.is_in(session) && !matches!(self.life.get(), Life::Alive(_))
    }

    pub fn stop_waiting(&self, session: Weak<Session>) {
        self.session.replace(session);
        self.life.set(Life::Despawned);
    }

    pub fn join(&self, session: Weak<Session>) {
        self.session.replace(session);
        self.life.set(Life::Waiting);
    }

    pub fn become_actor(&self, session: Weak<Session>, actor: ActorId) {
        self.session.replace(session);
        self.life.set(Life::Alive(actor));
    }

    /// It does nothing if the node has been spawned again since.
    pub fn cease(&self, actor: ActorId, waits: bool) {
        if self.life.get() == Life::Alive(actor) {
            self.life.set(if waits { Life::Waiting } else { Life::Despawned });
        }
    }

    pub fn body(this: &Gd<Self>) -> Option<Spatial> {
        Spatial::of(this.get_parent()?)
    }

    fn enlist(this: &Gd<Self>) {
        if let Some(world) = nearest_world(&this.clone().upcast()) {
            GasworksWorld::session(&world).serve(this.instance_id(), |session| {
                session.enlist(this);
                Ok(())
            });
        }
    }

    /// For the actors that were ready before there was a world.
    pub fn adopt_orphans(world: &Gd<GasworksWorld>) {
        let all = world.get_tree().get_nodes_in_group(GROUP);
        let actors: Vec<_> = all.iter_shared().filter_map(|node| node.try_cast::<Self>().ok()).collect();
        for actor in actors {
            if actor.is_instance_valid() && actor.is_node_ready() && actor.bind().session().is_none() {
                Self::enlist(&actor);
            }
        }
    }

    fn serve<T: Default>(this: &Gd<Self>, call: impl FnOnce(&Session, ActorId) -> Outcome<T>) -> T {
        let session = this.bind().session();
        let Some(session) = session else {
            let words =
                "this actor is in no world; add a GasworksWorld to the scene, and wait until both are ready";
            return or_report(this.instance_id(), fail(words));
        };
        session.serve(this.instance_id(), |session| {
            let actor = this.bind().id_in(session)?;
            call(session, actor)
        })
    }

    fn read<T: Default>(this: &Gd<Self>, read: impl FnOnce(&View, ActorId) -> Outcome<T>) -> T {
        Self::serve(this, |session, actor| session.read(|view| read(view, actor)))
    }

    fn write<T: Default>(
        this: &Gd<Self>,
        call: impl FnOnce(&mut Driver<'_>, ActorId) -> Outcome<T> + 'static,
    ) -> T {
        Self::serve(this, |session, actor| session.write(move |game| call(game, actor)))
    }

    /// In the editor, its world's project. A scene of its own has no world, and is offered every project's names.
    fn picker(&self) -> Picker {
        let own = nearest_world(&self.base().clone()).and_then(|world| world.bind().project.clone());
        Picker(own.map_or_else(editor::projects, |project| vec![project]))
    }

    /// Just before its script's `_ready`, and whenever it is back in the tree.
    fn get_ready(this: Gd<Self>) {
        let (session, life) = (this.bind().session(), this.bind().life.get());
        match (session, life) {
            _ if is_in_editor() => {}
            (Some(session), Life::Alive(actor)) => session.follow_parent(actor, &this),
            (None, _) | (_, Life::Waiting) => Self::enlist(&this),
            (_, Life::Despawned) => {}
        }
    }
}

#[godot_api]
impl INode for GasworksActor {
    // A script's `_ready` would replace ours, but nothing replaces a notification.
    fn on_notification(&mut self, what: NodeNotification) {
        let handle: fn(Gd<Self>) = match what {
            NodeNotification::ENTER_TREE => |mut this| this.add_to_group(GROUP),
            NodeNotification::POST_ENTER_TREE => Self::get_ready,
            _ => return,
        };
        let this = self.to_gd();
        let _unbound = self.base_mut();
        handle(this);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        match &*property.property_name.to_string() {
            _ if !is_in_editor() => {}
            "template" => self.picker().offer_one(property, NameKind::Actor),
            "starting_tags" => self.picker().offer_list(property, NameKind::Tag),
            "starting_effects" => self.picker().offer_list(property, NameKind::Effect),
            "extra_sets" => self.picker().offer_list(property, NameKind::Set),
            "starting_values" => {
                self.picker().offer_table(property, &[NameKind::Attribute], &Picker::number())
            }
            "extra_abilities" => {
                let picker = self.picker();
                picker.offer_table(property, &[NameKind::Ability], &picker.name(&[NameKind::Tag]));
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let libraries = self.picker().0.into_iter().filter_map(|project| project.bind().library().cloned());
        let verdicts: Vec<_> = libraries.map(|library| self.loadout(&library).err()).collect();
        let is_wrong_in_all = verdicts.iter().all(Option::is_some);
        let first = verdicts.into_iter().flatten().next().filter(|_| is_wrong_in_all);
        first.into_iter().map(|Problem(words)| GString::from(&words)).collect()
    }
}

#[godot_api(no_typed_signals, no_typed_rpcs)]
impl GasworksActor {
    /// It has entered its world, or come back by a load or a reconnection. Read all that you show of it afresh.
    #[signal]
    fn spawned();
    /// It has left its world, or on a client has gone out of sight. A node that the game has placed is the game's to free.
    #[signal]
    fn despawned();

    /// An attribute's current value has changed.
    #[signal]
    fn attribute_changed(attribute: GString, value: f64, old_value: f64);
    /// An effect has changed a base value by `amount`. One hit emits this for each attribute that it passes through.
    /// `details` has `effect`, `asked`, `excess`, `context`, `time` and `workings`. A client gets it only for what it predicts.
    #[signal]
    fn executed(attribute: GString, amount: f64, source: Option<Gd<GasworksActor>>, details: VarDictionary);
    /// The count of exactly this tag has changed.
    #[signal]
    fn tag_changed(tag: GString, count: i64);
    /// It has got a gameplay event.
    #[signal]
    fn event_received(event: GString, source: Option<Gd<GasworksActor>>, magnitude: f64);

    /// An effect has landed on it, or has joined a stack that now has `stacks`.
    #[signal]
    fn effect_applied(effect: GString, source: Option<Gd<GasworksActor>>, stacks: i64);
    /// An effect did not apply.
    #[signal]
    fn effect_refused(effect: GString, source: Option<Gd<GasworksActor>>, reason: GString);
    /// A periodic effect is executing.
    #[signal]
    fn effect_ticked(effect: GString);
    /// An effect's stacks, timer, level or vars have changed, or it has been inhibited or resumed.
    #[signal]
    fn effect_changed(effect: GString);
    /// An effect has expired, or ended early.
    #[signal]
    fn effect_removed(effect: GString, expired: bool);

    /// An ability was granted, revoked, or given another rank.
    #[signal]
    fn abilities_changed();
    /// An ability has started.
    #[signal]
    fn ability_activated(ability: GString);
    /// An ability did not start or could not pay, as with "needs 20 Mana, has 12".
    #[signal]
    fn ability_denied(ability: GString, reason: GString);
    /// An ability is paying its cost, or starting its cooldown.
    #[signal]
    fn ability_committed(ability: GString);
    /// An ability has ended.
    #[signal]
    fn ability_ended(ability: GString, cancelled: bool);
    /// An ability has used a charge or got one back, or its cooldown was changed.
    #[signal]
    fn cooldown_changed(ability: GString, charges: i64);
    /// A host task that the game took on is no longer wanted, as when a stun cancels its ability.
    #[signal]
    fn task_stopped(task: i64);

    /// Show or play a cue asset. `phase` is `executed`, `on_active`, `while_active`, `updated` or `removed`. `details` has
    /// `resource`, `look`, `color`, `is_looping`, `tag`, `magnitude`, `normalized`, `level`, `stacks`, `source`, `point` and `context`.
    #[signal]
    fn cue_played(cue: GString, phase: GString, details: VarDictionary);
    /// A looping cue is done.
    #[signal]
    fn cue_destroyed(cue: GString);
    /// A cue's tag was sent, whether or not a cue asset handles it.
    #[signal]
    fn cue_sent(tag: GString, phase: GString, magnitude: f64);
    /// On a client: a cue that was predicted did not happen, so cut it short.
    #[signal]
    fn cue_taken_back(tag: GString);

    /// Start the animation, at this speed.
    #[signal]
    fn montage_started(montage: GString, rate: f64);
    /// The montage is at a section, so seek to `start`, in seconds.
    #[signal]
    fn montage_section_started(montage: GString, section: GString, start: f64);
    /// Play the animation at this speed from now on.
    #[signal]
    fn montage_rate_changed(montage: GString, rate: f64);
    /// The montage is about to end.
    #[signal]
    fn montage_blending_out(montage: GString);
    /// The montage has stopped. `end` is `completed`, `interrupted` or `cancelled`.
    #[signal]
    fn montage_ended(montage: GString, end: GString);

    /// An effect has put its body somewhere else.
    #[signal]
    fn teleported();
    /// A wall has stopped an effect's motion.
    #[signal]
    fn motion_blocked(effect: GString);
    /// One of its links has changed.
    #[signal]
    fn link_changed(link: GString);
    /// One of its running clocks has a new rate.
    #[signal]
    fn rate_changed(clock: GString, rate: f64);
    /// One of its stepped clocks, such as `Turn`, is moving on to a new count.
    #[signal]
    fn clock_advanced(clock: GString, count: f64);
    /// [method swap_avatar] was called.
    #[signal]
    fn avatar_swapped(avatar: i64);

    /// On a client: an input has taken effect here, ahead of the server.
    #[signal]
    fn input_predicted(ability: GString);
    /// On a client: the server has done what an input asked for.
    #[signal]
    fn input_confirmed(ability: GString);
    /// On a client: the server has not. Other signals follow, which undo what was predicted.
    #[signal]
    fn input_rejected(ability: GString, reason: GString);
    /// On a client: something that was predicted has turned out otherwise.
    #[signal]
    fn corrected();

    /// The actor that a node is or has as a child, or else null. It finds the actor of a collider.
    #[func]
    pub fn of(node: Option<Gd<Node>>) -> Option<Gd<GasworksActor>> {
        let child =
            |node: Gd<Node>| node.get_children().iter_shared().find_map(|child| child.try_cast().ok());
        node?.try_cast().map_or_else(child, Some)
    }

    /// Whether it is in a world now. On a client, that takes until the server has told of it.
    #[func(gd_self)]
    fn is_spawned(this: Gd<Self>) -> bool {
        let (session, life) = (this.bind().session(), this.bind().life.get());
        let (Some(session), Life::Alive(actor)) = (session, life) else { return false };
        session.read(|view| Ok(view.contains(actor))).unwrap_or(false)
    }

    /// Its world, or null.
    #[func(gd_self)]
    fn get_world(this: Gd<Self>) -> Option<Gd<GasworksWorld>> {
        this.bind().session()?.node()
    }

    /// Takes it out of the world, with its effects and its running abilities.
    #[func(gd_self)]
    fn despawn(this: Gd<Self>) {
        Self::serve(&this, |session, actor| match session.command(|later| later.despawn(actor)) {
            true => Ok(()),
            false => session.write(move |game| Ok(game.despawn(actor)?)),
        });
    }

    /// Spawns it afresh from its template, as for a node that comes out of a pool.
    #[func(gd_self)]
    fn respawn(this: Gd<Self>) {
        let Some(session) = this.bind().session() else { return Self::enlist(&this) };
        let nearest = nearest_world(&this.clone().upcast()).map(|world| GasworksWorld::session(&world));
        let node = this.instance_id();
        session.serve(node, |own| {
            if own.is_client() {
                return fail("only the server can respawn an actor");
            }
            own.respawn(node, nearest.unwrap_or_else(|| Rc::clone(&session)));
            Ok(())
        });
    }

    /// Whether this machine gives it its input: always without a network, and otherwise if it is its authority's.
    #[func(gd_self)]
    fn is_controlled_here(this: Gd<Self>) -> bool {
        Self::is_spawned(this.clone()) && Self::serve(&this, |session, actor| Ok(session.controls(actor)))
    }

    /// On a server, says whether a peer is sent this actor and its items. Peer 0 means all of whom nothing else was said.
    /// Its own player always has it.
    #[func(gd_self)]
    fn set_visible_to(this: Gd<Self>, peer: i32, is_visible: bool) {
        Self::serve(&this, |session, actor| session.set_visible(actor, peer, is_visible));
    }
}
