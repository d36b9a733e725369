//! The game's hooks, and what they are given.

use std::ffi::{c_char, c_void};

use gasworks_runtime::{Distance, ProjectileInfo, Spec, TargetQuery};

use crate::context::{gw_context, gw_targets};
use crate::handles::{Held, gw_actor, gw_handle, or_nobody};
use crate::library::Content;
use crate::loans::Loans;
use crate::memory::{Growing, gw_bool};
use crate::names::gw_id;
use crate::space::{gw_motion, gw_placement, gw_spawn_info};
use crate::tasks::{gw_shape, shape};
use crate::world::{gw_micros, gw_world, micros};

/// A spec. Of the one that a hook is called for, `gw_hook_caller` reads the caller values.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_spec_info {
    pub size: usize,
    /// 0 if it is the `ability` itself at work, as in paying a cost.
    pub effect: gw_id,
    pub ability: gw_id,
    pub source: gw_actor,
    pub level: f64,
    pub context: *const gw_context,
    /// Three numbers, or null: the point that it is aimed at.
    pub aim: *const f64,
}

/// A modifier or a step that changes base.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_execution {
    pub size: usize,
    pub actor: gw_actor,
    pub attribute: gw_id,
    pub source: gw_actor,
    /// After scaling by stacks.
    pub magnitude: f64,
    pub spec: *const gw_spec_info,
}

/// One value of an attribute changing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_change {
    pub size: usize,
    pub actor: gw_actor,
    pub attribute: gw_id,
    pub old_value: f64,
    pub new_value: f64,
}

/// A custom function or step that is being called.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_custom_call {
    pub size: usize,
    pub name: *const c_char,
    pub arguments: *const f64,
    pub argument_count: usize,
    pub source: gw_actor,
    pub target: gw_actor,
    /// May be null.
    pub spec: *const gw_spec_info,
}

/// How a project measures ranges and circles. Later versions may add more.
pub type gw_distance = u32;

/// As the crow flies.
pub const GW_DISTANCE_STRAIGHT: gw_distance = 0;
/// Steps on a grid, with no diagonals.
pub const GW_DISTANCE_TILES: gw_distance = 1;
/// Steps on a grid, where a diagonal is one step.
pub const GW_DISTANCE_KING: gw_distance = 2;

/// What an ability asks the game to look for.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_query {
    pub size: usize,
    pub owner: gw_actor,
    /// 0 for an effect's `Nearby` step.
    pub ability: gw_id,
    pub shape: gw_shape,
    pub reserved: u32,
    pub aim: gw_targets,
    /// Infinite if there is no limit.
    pub range: f64,
    pub radius: f64,
    /// The whole width of a cone, in degrees.
    pub angle: f64,
    /// The moment that the owner's player was seeing. To make up for lag, a server looks for others where they stood then.
    pub seen_at: gw_micros,
    /// Unless 0, only this actor's enemies will be kept, so the game may leave its allies out.
    pub enemies_of: gw_actor,
    pub distance: gw_distance,
    pub spare: u32,
}

/// A projectile that has set off. Its handle's actor launched it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_projectile {
    pub size: usize,
    pub handle: gw_handle,
    pub ability: gw_id,
    pub aim: gw_targets,
    /// In the game's units of length, per second.
    pub speed: f64,
    pub radius: f64,
    /// When it is gone, unless its hits use it up first.
    pub ends: gw_micros,
    pub spec: *const gw_spec_info,
    /// The actor that it leaves from, and does not hit.
    pub start: gw_actor,
    /// Three numbers, or null if the game gave no place for `start`.
    pub origin: *const f64,
    /// With a length of 1: towards its aim, and turned by its place in a fan.
    pub direction: [f64; 3],
    /// Unless 0, the actor that it follows, and alone can hit.
    pub homing: gw_actor,
    /// After how many units of length to call `gw_end_projectile`. Infinite unless it stops at its aim.
    pub stops_after: f64,
}

/// A host task that an ability is starting. `gw_hook_input` reads its inputs.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_task_call {
    pub size: usize,
    /// Its actor is the ability's owner.
    pub task: gw_handle,
    pub name: *const c_char,
}

/// The game's own code; any hook may be null. A hook runs on the thread that made the call, and what it is given lasts
/// until it returns. It can read its world, but not change it. It must return: no exception, and no `longjmp`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_host {
    pub size: usize,
    /// Passed to every hook.
    pub user: *mut c_void,
    /// First in an execution. It may alter `*magnitude`, or return 0 to veto the change. It may queue.
    pub before_execute: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            world: gw_world,
            execution: *const gw_execution,
            magnitude: *mut f64,
        ) -> gw_bool,
    >,
    /// These four run in this order around a write to base; the middle two whenever current changes. They may queue.
    pub before_base_change:
        Option<unsafe extern "C" fn(user: *mut c_void, world: gw_world, change: *const gw_change)>,
    pub before_change:
        Option<unsafe extern "C" fn(user: *mut c_void, world: gw_world, change: *const gw_change)>,
    pub after_change:
        Option<unsafe extern "C" fn(user: *mut c_void, world: gw_world, change: *const gw_change)>,
    pub after_base_change:
        Option<unsafe extern "C" fn(user: *mut c_void, world: gw_world, change: *const gw_change)>,
    /// Last in an execution. It may queue.
    pub after_execute:
        Option<unsafe extern "C" fn(user: *mut c_void, world: gw_world, execution: *const gw_execution)>,
    /// Returns the seconds that an admitted application lasts.
    pub adjust_duration: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            world: gw_world,
            spec: *const gw_spec_info,
            target: gw_actor,
            seconds: f64,
        ) -> f64,
    >,
    /// Answers `custom('Name', ...)` in `*answer`, or returns 0 to leave it to the project's stand-in.
    pub custom_function: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            world: gw_world,
            call: *const gw_custom_call,
            answer: *mut f64,
        ) -> gw_bool,
    >,
    /// Runs a `Custom` step. It may queue.
    pub custom_step:
        Option<unsafe extern "C" fn(user: *mut c_void, world: gw_world, call: *const gw_custom_call)>,
    /// Passes everyone in the shape to `gw_hook_found`. If it does not call that, whatever is aimed at is found.
    pub find_targets:
        Option<unsafe extern "C" fn(user: *mut c_void, world: gw_world, query: *const gw_query)>,
    /// Fly it, and later call `gw_projectile_hit`.
    pub launch:
        Option<unsafe extern "C" fn(user: *mut c_void, world: gw_world, projectile: *const gw_projectile)>,
    /// Returns whether the game takes the task on, to call `gw_finish_task` later. If not, the stand-in runs. It may queue.
    pub start_task: Option<
        unsafe extern "C" fn(user: *mut c_void, world: gw_world, call: *const gw_task_call) -> gw_bool,
    >,
    /// A task that the game took on is no longer wanted.
    pub stop_task: Option<unsafe extern "C" fn(user: *mut c_void, world: gw_world, task: gw_handle)>,
    /// Says where an actor is, or where a despawned one last was. With 0 it has no place: `distance` is NaN, every range
    /// passes, and nothing moves it.
    pub place: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            world: gw_world,
            actor: gw_actor,
            placement: *mut gw_placement,
        ) -> gw_bool,
    >,
    /// Writes three numbers for where a projectile is as it ends. With 0, it is taken to have flown straight.
    pub projectile_place: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            world: gw_world,
            projectile: gw_handle,
            point: *mut f64,
        ) -> gw_bool,
    >,
    /// An actor has started an ability with an aim, or has confirmed one.
    pub turn_to: Option<
        unsafe extern "C" fn(user: *mut c_void, world: gw_world, actor: gw_actor, aim: *const gw_targets),
    >,
    /// From now on an actor moves like this, or with null by itself again. If a wall stops it, call `gw_block_motion`.
    pub set_motion: Option<
        unsafe extern "C" fn(user: *mut c_void, world: gw_world, actor: gw_actor, motion: *const gw_motion),
    >,
    /// Put an actor at these three numbers, whatever is between.
    pub teleport:
        Option<unsafe extern "C" fn(user: *mut c_void, world: gw_world, actor: gw_actor, to: *const f64)>,
    /// Content has made an actor. Give it a body: from here on its place may be asked for.
    pub spawn: Option<unsafe extern "C" fn(user: *mut c_void, world: gw_world, spawn: *const gw_spawn_info)>,
    /// On a server, returns whether a client may aim its actor so, as by line of sight. `ability` may be 0. Without this
    /// hook, an aim passes only if the server has checked it by places.
    pub allows_aim: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            world: gw_world,
            actor: gw_actor,
            ability: gw_id,
            aim: *const gw_targets,
        ) -> gw_bool,
    >,
}

unsafe impl Growing for gw_host {}
unsafe impl Growing for gw_spec_info {}
unsafe impl Growing for gw_query {}
unsafe impl Growing for gw_projectile {}

impl Loans {
    pub(crate) fn spec(&mut self, content: &Content, own: &Spec) -> gw_spec_info {
        let ability = content.library.ability_of(own.effect()).or(own.context().ability());
        gw_spec_info {
            size: size_of::<gw_spec_info>(),
            effect: content.id(own.effect()),
            ability: content.id_or_none(ability),
            source: own.source().to_bits(),
            level: own.level(),
            context: self.context(content, own.context()),
            aim: self.vector(own.aim()),
        }
    }

    pub(crate) fn query(&mut self, content: &Content, own: &TargetQuery<'_>) -> gw_query {
        gw_query {
            owner: own.owner.to_bits(),
            ability: content.id_or_none(own.ability),
            shape: shape(own),
            aim: self.targets(own.aim),
            range: own.range,
            radius: own.radius,
            angle: own.angle,
            seen_at: micros(own.seen_at),
            enemies_of: or_nobody(own.enemies_of),
            distance: match own.distance {
                Distance::Tiles => GW_DISTANCE_TILES,
                Distance::King => GW_DISTANCE_KING,
                _ => GW_DISTANCE_STRAIGHT,
            },
            ..gw_query::blank()
        }
    }

    pub(crate) fn projectile(&mut self, content: &Content, own: &ProjectileInfo<'_>) -> gw_projectile {
        let spec = self.spec(content, own.spec());
        gw_projectile {
            size: size_of::<gw_projectile>(),
            handle: own.handle().to_c(),
            ability: content.id(own.ability()),
            aim: self.targets(own.aim()),
            speed: own.speed(),
            radius: own.radius(),
            ends: micros(own.ends()),
            spec: self.one(spec),
            start: own.start().to_bits(),
            origin: self.vector(own.origin()),
            direction: own.direction(),
            homing: or_nobody(own.homing()),
            stops_after: own.stops_after().unwrap_or(f64::INFINITY),
        }
    }
}
