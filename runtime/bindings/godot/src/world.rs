//! The node that runs a world.

use std::rc::Rc;

use gasworks_runtime::{AbilityId, DryRunDice, EffectId, Library, TemplateId};
use gasworks_schemas::assets::NameKind;
use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use crate::actor::GasworksActor;
use crate::arguments::{Optional, Table};
use crate::editor::pickers::Picker;
use crate::problem::{Outcome, fail};
use crate::project::GasworksProject;
use crate::session::{MESSAGE, PACKET, Session};
use crate::stage::{Space, Spatial};

pub const GROUP: &str = "_gasworks_worlds";

/// `MultiplayerAPI.RPC_MODE_ANY_PEER`, and the values of `MultiplayerPeer.TransferMode`.
const ANY_PEER: i64 = 1;
const UNRELIABLE: i64 = 0;
const RELIABLE: i64 = 2;

/// Plays a [GasworksProject] for the [GasworksActor] nodes around it.
///
/// Put one in a level, or in an autoload. Its time passes as each physics frame starts, so it pauses with the tree. It finds
/// targets, moves bodies, flies projectiles and makes the scenes of spawns, in 2D or in 3D.
///
/// A call that cannot be made, as with a wrong name, logs an error and changes nothing. Signals come when a call is done,
/// so a handler may make any call.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct GasworksWorld {
    base: Base<Node>,
    /// The `gasworks.ron` of a Gasworks project.
    #[export]
    pub project: Option<Gd<GasworksProject>>,
    /// Lets the Gasworks editor on this computer attach to the running game, to send it edits and show its timeline. It
    /// does nothing in a release export, or on a client.
    #[export]
    pub live_link: bool,
    /// Decides all dice, as the world starts. With -1, they differ in each run.
    #[export]
    #[init(val = -1)]
    pub dice_seed: i64,
    /// Whether time passes with each physics frame. Otherwise call [method advance].
    #[export]
    #[init(val = true)]
    auto_advance: bool,

    /// In 2D, how many pixels one of the content's units of length is.
    #[export_group(name = "Space")]
    #[export(range = (1.0, 256.0, or_greater))]
    #[init(val = 32.0)]
    pixels_per_unit: f64,
    /// In 3D, how many meters one of the content's units of length is.
    #[export(range = (0.01, 10.0, or_greater))]
    #[init(val = 1.0)]
    meters_per_unit: f64,
    /// The physics layers whose bodies end projectiles and block sight. An actor's body never does. A physics body that
    /// an effect moves is stopped by its own collision mask.
    #[export(flags_2d_physics)]
    #[init(val = 1)]
    wall_layers: u32,
    /// Whether targeting leaves out those whom a wall hides from the middle of the shape. In the preview, it does not.
    #[export]
    walls_block_targeting: bool,

    /// By template, the scene to make for an actor that content or [method spawn] spawns. It gets a [GasworksActor] if it
    /// has none, and starts with only what its template gives. Without a scene, the actor gets a bare node.
    #[export_group(name = "Scenes")]
    #[export]
    pub actor_scenes: Table,
    /// By its effect or else by its ability, the scene that shows a projectile. The world moves it, turns it and frees it.
    #[export]
    pub projectile_scenes: Table,
    /// The node under which those scenes go. Left empty, it is the world itself.
    #[export]
    pub spawn_parent: NodePath,

    /// Whether the world follows [member Node.multiplayer]: it serves if that is a server, and predicts if that is a
    /// client. It needs the same path on all peers. An actor belongs to its node's multiplayer authority.
    #[export_group(name = "Multiplayer")]
    #[export]
    pub networked: bool,
    /// In units, how far a player may aim an ability that has no range. In a game without places, set 0 to allow any aim.
    #[export]
    #[init(val = 50.0)]
    pub farthest_aim: f64,

    #[init(val = Session::new())]
    session: Rc<Session>,
    /// What the tree's `physics_frame` calls.
    ticker: Option<Callable>,
}

pub fn is_in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

impl Drop for GasworksWorld {
    fn drop(&mut self) {
        self.session.finish_recording();
        self.session.close();
    }
}

impl GasworksWorld {
    pub fn session(this: &Gd<Self>) -> Rc<Session> {
        let session = Rc::clone(&this.bind().session);
        session.belong_to(this.instance_id());
        session
    }

    fn serve<T: Default>(this: &Gd<Self>, call: impl FnOnce(&Session) -> Outcome<T>) -> T {
        Self::session(this).serve(this.instance_id(), call)
    }

    /// Fills in its settings.
    pub fn shape(&self, space: Space) -> Space {
        let scale = if space.is_3d { self.meters_per_unit } else { self.pixels_per_unit };
        Space {
            scale: if scale.is_normal() && scale > 0.0 { scale } else { 1.0 },
            wall_layers: self.wall_layers,
            walls_block_targeting: self.walls_block_targeting,
            ..space
        }
    }

    /// The keys of its scenes that name nothing.
    fn unknown_names(&self, library: &Library) -> Vec<String> {
        let templates =
            self.actor_scenes.entries().into_iter().map(|(name, _)| library.id::<TemplateId>(&name).err());
        let projectiles =
            self.projectile_scenes.entries().into_iter().map(|(name, _)| {
                library.id::<AbilityId>(&name).err().and(library.id::<EffectId>(&name).err())
            });
        templates.chain(projectiles).flatten().map(|error| error.to_string()).collect()
    }
}

impl GasworksWorld {
    fn enter(mut this: Gd<Self>) {
        this.add_to_group(GROUP);
        if is_in_editor() {
            return;
        }
        // Not the node's own physics process, in the middle of which no handler could free it.
        let id = this.instance_id();
        let ticker =
            Callable::from_fn("tick", move |_| Gd::try_from_instance_id(id).into_iter().for_each(Self::tick));
        this.get_tree().connect("physics_frame", &ticker);
        this.bind_mut().ticker = Some(ticker);
        for (method, mode) in [(PACKET, UNRELIABLE), (MESSAGE, RELIABLE)] {
            this.rpc_config(
                method,
                &record! { "rpc_mode" => ANY_PEER, "transfer_mode" => mode }.to_variant(),
            );
        }
        if let Some(level) =
            std::iter::successors(this.get_parent(), |node| node.get_parent()).find_map(Spatial::of)
        {
            Self::session(&this).notice(&level);
        }
    }

    fn get_ready(this: Gd<Self>) {
        if is_in_editor() {
            return;
        }
        GasworksActor::adopt_orphans(&this);
        Self::serve(&this, |session| {
            let unknown = session.library().map(|library| this.bind().unknown_names(&library));
            unknown.into_iter().flatten().try_for_each(fail)
        });
    }

    fn exit(mut this: Gd<Self>) {
        let ticker = this.bind_mut().ticker.take();
        ticker.inspect(|ticker| this.get_tree().disconnect("physics_frame", ticker));
        Self::session(&this).leave();
    }

    fn tick(this: Gd<Self>) {
        if !this.is_inside_tree() || !this.can_process() {
            return;
        }
        let seconds = this.bind().auto_advance.then(|| this.get_physics_process_delta_time());
        Self::session(&this).tick(seconds);
    }
}

#[godot_api]
impl INode for GasworksWorld {
    // A script's `_ready` would replace ours, but nothing replaces a notification.
    fn on_notification(&mut self, what: NodeNotification) {
        let handle: fn(Gd<Self>) = match what {
            NodeNotification::ENTER_TREE => Self::enter,
            NodeNotification::POST_ENTER_TREE => Self::get_ready,
            NodeNotification::EXIT_TREE => Self::exit,
            _ => return,
        };
        let this = self.to_gd();
        let _unbound = self.base_mut();
        handle(this);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let picker =
            Picker(self.project.clone().map_or_else(crate::editor::projects, |project| vec![project]));
        match &*property.property_name.to_string() {
            _ if !is_in_editor() => {}
            "actor_scenes" => picker.offer_table(property, &[NameKind::Actor], &Picker::scene()),
            "projectile_scenes" => {
                picker.offer_table(property, &[NameKind::Ability, NameKind::Effect], &Picker::scene());
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let Some(project) = self.project.as_ref().map(Gd::bind) else {
            return [GString::from("Set Project to the gasworks.ron of a Gasworks project.")].into();
        };
        let mut warnings = project.get_errors();
        warnings.extend(
            project.library().iter().flat_map(|it| self.unknown_names(it)).map(|it| GString::from(&it)),
        );
        warnings
    }
}

#[godot_api(no_typed_signals, no_typed_rpcs)]
impl GasworksWorld {
    /// An actor has entered the world. It is the moment to connect to the signals of a spawn.
    #[signal]
    fn actor_spawned(actor: Gd<GasworksActor>);

    /// An actor has left the world, unless that was by freeing its node.
    #[signal]
    fn actor_despawned(actor: Gd<GasworksActor>);

    /// A projectile has set off. `details` has `source`, `ability`, `effect`, `direction`, `speed` and `radius`.
    #[signal]
    fn projectile_launched(projectile: Gd<Node>, details: VarDictionary);

    /// A projectile has ended, and its node is about to be freed.
    #[signal]
    fn projectile_ended(projectile: Gd<Node>);

    /// New content is in play, from a save, the live link or the server. Read tooltips, abilities and effects afresh.
    #[signal]
    fn content_changed();

    /// On a server: a peer's world has joined.
    #[signal]
    fn player_joined(peer: i64);

    /// On a server: a peer, or its world, has gone. Its actors stay.
    #[signal]
    fn player_left(peer: i64);

    /// Lets time pass. It is for a world without [member auto_advance], or for a [method dry_run].
    #[func(gd_self)]
    fn advance(this: Gd<Self>, seconds: f64) {
        Self::serve(&this, |session| session.advance(seconds));
    }

    /// The world's time, in seconds.
    #[func(gd_self)]
    fn get_time(this: Gd<Self>) -> f64 {
        Self::serve(&this, |session| session.read(|view| Ok(view.now().seconds())))
    }

    /// Every actor, the oldest first.
    #[func(gd_self)]
    fn get_actors(this: Gd<Self>) -> Array<Gd<GasworksActor>> {
        Self::serve(&this, |session| {
            let mut actors: Vec<_> = session.read(|view| Ok(view.actors().collect()))?;
            actors.sort();
            Ok(session.nodes_of(actors))
        })
    }

    /// Spawns an actor with its scene from [member actor_scenes], at a global position. `values` replaces base values,
    /// as in `{"Health": 50}`. The world frees the scene when the actor despawns, and makes it on clients too.
    /// In a physics frame, or while its parent is getting ready, the scene enters the tree at the frame's end.
    #[func(gd_self)]
    fn spawn(
        this: Gd<Self>,
        template: GString,
        #[opt(default = Optional::default())] position: Optional,
        #[opt(default = Table::default())] values: Table,
    ) -> Option<Gd<GasworksActor>> {
        Self::serve(&this, |session| {
            let (template, values) = (session.id(&template)?, values.as_numbers(&session.library()?)?);
            if !position.0.is_nil() {
                session.suggest_3d(matches!(
                    position.0.get_type(),
                    VariantType::VECTOR3 | VariantType::VECTOR3I
                ));
            }
            let point = (!position.0.is_nil()).then(|| session.space().point(&position.0)).transpose()?;
            let actor = session.spawn(template, point, &values)?;
            Ok(session.node_of(actor).map(|node| node.instance_id()))
        })
        .and_then(|node| Gd::try_from_instance_id(node).ok())
    }

    /// Runs `calls`, and settles once at the end, so that swapping gear does not dip health.
    #[func(gd_self)]
    fn batch(this: Gd<Self>, calls: Callable) {
        Self::serve(&this, |session| session.batch(calls));
    }

    /// Runs `calls` and gives its result, and then none of it has happened. No signal is emitted and no node moves. Each
    /// number for `dice` gives other rolls, and -1 foretells the real ones.
    #[func(gd_self)]
    fn dry_run(this: Gd<Self>, calls: Callable, #[opt(default = 0)] dice: i64) -> Variant {
        Self::serve(&this, |session| {
            session.dry_run(&calls, dice.try_into().map_or(DryRunDice::Real, DryRunDice::Other))
        })
    }

    /// The whole world as bytes, with the places of bodies and of projectiles.
    #[func(gd_self)]
    fn save(this: Gd<Self>) -> PackedByteArray {
        Self::serve(&this, |session| Ok(session.save()?.into()))
    }

    /// Goes on from what [method save] gave, and says whether it could. Each actor takes the node at its old path, or
    /// gets a scene from [member actor_scenes], and emits [signal GasworksActor.spawned]. A node that the save has no
    /// actor for emits [signal GasworksActor.despawned].
    #[func(gd_self)]
    fn restore(this: Gd<Self>, bytes: PackedByteArray) -> bool {
        Self::serve(&this, |session| session.restore(bytes.as_slice()).map(|()| true))
    }

    /// Writes all that happens from now on to a file, such as `user://fight.recording`, which the Gasworks editor replays.
    #[func(gd_self)]
    fn start_recording(this: Gd<Self>, path: GString) -> bool {
        Self::serve(&this, |session| session.start_recording(&path).map(|()| true))
    }

    /// Ends the recording. Freeing the world does so too.
    #[func(gd_self)]
    fn stop_recording(this: Gd<Self>) {
        Self::serve(&this, Session::stop_recording);
    }

    /// Fills the `workings` of [signal GasworksActor.executed] with the formulas behind each change. It is slow.
    #[func(gd_self)]
    fn keep_accounts(this: Gd<Self>, is_on: bool) {
        Self::serve(&this, |session| session.keep_accounts(is_on));
    }

    /// Opens the live link in any build, unlike [member live_link]. For a phone or a console, give an address such as
    /// `0.0.0.0:7777`, and a token of 12 characters or more to type into the editor.
    #[func(gd_self)]
    fn open_live_link(
        this: Gd<Self>,
        #[opt(default = "")] address: GString,
        #[opt(default = "")] token: GString,
    ) -> bool {
        Self::serve(&this, |session| {
            session.open_link(&address.to_string(), &token.to_string()).map(|()| true)
        })
    }

    /// Closes the live link.
    #[func(gd_self)]
    fn close_live_link(this: Gd<Self>) {
        Self::session(&this).close_link();
    }

    /// The link's `address`, `token` and `is_attached`. It is empty while the link is closed.
    #[func(gd_self)]
    fn get_live_link_status(this: Gd<Self>) -> VarDictionary {
        Self::session(&this).link_details()
    }

    /// Answers `custom('Name', …)` in formulas, with `func(source, target, arguments: PackedFloat64Array) -> float`.
    ///
    /// This and the other hooks run in the middle of a call. They read the world as it is then, and their changes wait
    /// until that call is done. An empty [Callable] removes a hook.
    #[func(gd_self)]
    fn set_function(this: Gd<Self>, name: GString, hook: Callable) {
        Self::serve(&this, |session| {
            let name = session.declared(NameKind::Function, &name)?;
            session.hooks.borrow_mut().functions.insert(name, hook);
            Ok(())
        });
    }

    /// Runs a `Custom` step, with `func(source, target, arguments: PackedFloat64Array)`. What it applies, sets, tags,
    /// activates, sends or despawns takes hold right after the step.
    #[func(gd_self)]
    fn set_step(this: Gd<Self>, name: GString, hook: Callable) {
        Self::session(&this).hooks.borrow_mut().steps.insert(name.to_string(), hook);
    }

    /// Takes on a host task in place of its stand-in, with `func(actor, task: int, inputs: Dictionary)`. The ability waits
    /// for [method GasworksActor.finish_task]. It is called like a signal's handler, and so may `await`.
    #[func(gd_self)]
    fn set_task(this: Gd<Self>, name: GString, handler: Callable) {
        Self::serve(&this, |session| {
            let name = session.declared(NameKind::Task, &name)?;
            session.hooks.borrow_mut().tasks.insert(name, handler);
            Ok(())
        });
    }

    /// Sees each change that an effect executes, with `func(source, target, attribute: String, magnitude: float)`. It
    /// returns the magnitude to use, or `false` to veto the change.
    #[func(gd_self)]
    fn set_execution_hook(this: Gd<Self>, hook: Callable) {
        Self::session(&this).hooks.borrow_mut().execution = hook.is_valid().then_some(hook);
    }

    /// Decides how long each effect lasts, with `func(source, target, effect: String, seconds: float) -> float`.
    #[func(gd_self)]
    fn set_duration_hook(this: Gd<Self>, hook: Callable) {
        Self::session(&this).hooks.borrow_mut().duration = hook.is_valid().then_some(hook);
    }

    /// Whether a client is playing again what it has predicted. A hook that shows or counts something should then not.
    #[func(gd_self)]
    fn is_replaying(this: Gd<Self>) -> bool {
        Self::serve(&this, |session| session.read(|view| Ok(view.is_replaying())))
    }

    #[func(gd_self)]
    fn _receive_packet(this: Gd<Self>, bytes: Variant) {
        Self::serve(&this, |session| {
            session.receive_packet(bytes.try_to::<PackedByteArray>().unwrap_or_default().as_slice());
            Ok(())
        });
    }

    #[func(gd_self)]
    fn _receive_message(this: Gd<Self>, bytes: Variant) {
        Self::serve(&this, |session| {
            session.receive_message(bytes.try_to::<PackedByteArray>().unwrap_or_default().as_slice());
            Ok(())
        });
    }
}
