//! The game's function pointers, as a [`Host`].

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use gasworks_runtime::{
    AbilityId, ActorId, Change, ChangeHooks, Commands, CustomCall, Execution, Host, HostTaskCall, Motion,
    Placement, ProjectileHandle, ProjectileInfo, SpawnInfo, Spec, TargetQuery, Targets, TaskHandle, View,
};

use crate::context::{gw_context, gw_targets};
use crate::handles::{Held, gw_actor, gw_handle};
use crate::hooks::Hook;
use crate::library::Content;
use crate::memory::{Growing, gw_bool};
use crate::names::gw_id;
use crate::session::{Inside, call_out};
use crate::tasks::{gw_shape, shape};
use crate::world::{gw_micros, gw_world, micros};

/// The effect that a hook is called for. `gw_hook_caller` reads its caller values.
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
}

unsafe impl Growing for gw_host {}

pub(crate) struct Bridge<'a> {
    pub world: gw_world,
    pub content: &'a Arc<Content>,
    pub host: &'a gw_host,
}

impl Bridge<'_> {
    fn run<T>(&self, hook: &Hook<'_>, function: impl FnOnce(*mut c_void, gw_world) -> T) -> T {
        call_out(self.world, self.content, Inside::Hook(hook), || function(self.host.user, self.world))
    }

    /// Null if the hook has none.
    fn spec(&self, hook: &Hook<'_>) -> *const gw_spec_info {
        let (Some(spec), loans) = (hook.spec, &mut *hook.loans.borrow_mut()) else { return std::ptr::null() };
        let ability = self.content.library.ability_of(spec.effect()).or(spec.context().ability());
        let info = gw_spec_info {
            size: size_of::<gw_spec_info>(),
            effect: self.content.id(spec.effect()),
            ability: self.content.id_or_none(ability),
            source: spec.source().to_bits(),
            level: spec.level(),
            context: loans.context(self.content, spec.context()),
        };
        loans.one(info)
    }

    fn execution(&self, hook: &Hook<'_>, own: &Execution<'_>) -> gw_execution {
        gw_execution {
            size: size_of::<gw_execution>(),
            actor: own.actor.to_bits(),
            attribute: self.content.id(own.attribute),
            source: own.source.to_bits(),
            magnitude: own.magnitude,
            spec: self.spec(hook),
        }
    }

    fn custom(&self, hook: &Hook<'_>, own: &CustomCall<'_>) -> gw_custom_call {
        let spec = self.spec(hook);
        gw_custom_call {
            size: size_of::<gw_custom_call>(),
            name: hook.loans.borrow_mut().text(own.name),
            arguments: own.arguments.as_ptr(),
            argument_count: own.arguments.len(),
            source: own.source.to_bits(),
            target: own.target.to_bits(),
            spec,
        }
    }
}

macro_rules! change_hooks {
    ($($hook:ident)*) => {$(
        fn $hook(&mut self, view: &View, own: &Change, commands: &mut Commands) {
            let Some(function) = self.host.$hook else { return };
            let (actor, attribute) = (own.actor.to_bits(), self.content.id(own.attribute));
            let change = gw_change { size: size_of::<gw_change>(), actor, attribute, old_value: own.old, new_value: own.new };
            self.run(&Hook::new(view, None, Some(commands)), |user, world| unsafe { function(user, world, &change) });
        }
    )*};
}

#[deny(clippy::missing_trait_methods, reason = "a hook that is not passed on would silently never run")]
impl ChangeHooks for Bridge<'_> {
    change_hooks!(before_base_change before_change after_change after_base_change);

    fn before_execute(&mut self, view: &View, own: &Execution<'_>, commands: &mut Commands) -> Option<f64> {
        let Some(function) = self.host.before_execute else { return Some(own.magnitude) };
        let hook = Hook::new(view, Some(own.spec), Some(commands));
        let (execution, mut magnitude) = (self.execution(&hook, own), own.magnitude);
        let goes_on =
            self.run(&hook, |user, world| unsafe { function(user, world, &execution, &mut magnitude) });
        (goes_on != 0).then_some(magnitude)
    }

    fn after_execute(&mut self, view: &View, own: &Execution<'_>, commands: &mut Commands) {
        let Some(function) = self.host.after_execute else { return };
        let hook = Hook::new(view, Some(own.spec), Some(commands));
        self.run(&hook, |user, world| unsafe { function(user, world, &self.execution(&hook, own)) });
    }
}

#[deny(clippy::missing_trait_methods, reason = "a hook that is not passed on would silently never run")]
impl Host for Bridge<'_> {
    // The C API has no hooks for places.
    fn place(&mut self, _: &View, _: ActorId) -> Option<Placement> {
        None
    }

    fn projectile_place(&mut self, _: &View, _: ProjectileHandle) -> Option<[f64; 3]> {
        None
    }

    fn turn_to(&mut self, _: &View, _: ActorId, _: &Targets) {}

    fn set_motion(&mut self, _: &View, _: ActorId, _: Option<&Motion>) {}

    fn teleport(&mut self, _: &View, _: ActorId, _: [f64; 3]) {}

    fn spawn(&mut self, _: &View, _: &SpawnInfo) {}

    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        let own = &self.host;
        let of_values = [own.before_base_change, own.before_change, own.after_change, own.after_base_change];
        let has_any = own.before_execute.is_some()
            || own.after_execute.is_some()
            || of_values.iter().any(Option::is_some);
        if has_any { Some(self) } else { None }
    }

    fn adjust_duration(&mut self, view: &View, spec: &Spec, target: ActorId, seconds: f64) -> f64 {
        let Some(function) = self.host.adjust_duration else { return seconds };
        let hook = Hook::new(view, Some(spec), None);
        self.run(&hook, |user, world| unsafe {
            function(user, world, self.spec(&hook), target.to_bits(), seconds)
        })
    }

    fn custom_function(&mut self, view: &View, own: &CustomCall<'_>) -> Option<f64> {
        let (function, hook, mut answer) = (self.host.custom_function?, Hook::new(view, own.spec, None), 0.0);
        let answers = self.run(&hook, |user, world| unsafe {
            function(user, world, &self.custom(&hook, own), &mut answer)
        });
        (answers != 0).then_some(answer)
    }

    fn custom_step(&mut self, view: &View, own: &CustomCall<'_>, commands: &mut Commands) {
        let Some(function) = self.host.custom_step else { return };
        let hook = Hook::new(view, own.spec, Some(commands));
        self.run(&hook, |user, world| unsafe { function(user, world, &self.custom(&hook, own)) });
    }

    fn find_targets(&mut self, view: &View, own: &TargetQuery<'_>) -> Option<Targets> {
        let function = self.host.find_targets?;
        let hook = Hook { found: Some(None.into()), ..Hook::new(view, None, None) };
        let query = gw_query {
            size: size_of::<gw_query>(),
            owner: own.owner.to_bits(),
            ability: self.content.id_or_none(own.ability),
            shape: shape(own),
            reserved: 0,
            aim: hook.loans.borrow_mut().targets(own.aim),
            range: own.range,
            radius: own.radius,
            angle: own.angle,
        };
        self.run(&hook, |user, world| unsafe { function(user, world, &query) });
        hook.found?.into_inner()
    }

    /// Only a server asks, and C has none.
    fn allows_aim(&mut self, _: &View, _: ActorId, _: Option<AbilityId>, _: &Targets) -> bool {
        true
    }

    fn launch(&mut self, view: &View, own: &ProjectileInfo<'_>) {
        let Some(function) = self.host.launch else { return };
        let hook = Hook::new(view, Some(own.spec()), None);
        let spec = self.spec(&hook);
        let projectile = gw_projectile {
            size: size_of::<gw_projectile>(),
            handle: own.handle().to_c(),
            ability: self.content.id(own.ability()),
            aim: hook.loans.borrow_mut().targets(own.aim()),
            speed: own.speed(),
            radius: own.radius(),
            ends: micros(own.ends()),
            spec,
        };
        self.run(&hook, |user, world| unsafe { function(user, world, &projectile) });
    }

    fn start_task(&mut self, view: &View, own: &HostTaskCall<'_>, commands: &mut Commands) -> bool {
        let Some(function) = self.host.start_task else { return false };
        let hook = Hook { task: Some(own), ..Hook::new(view, None, Some(commands)) };
        let name = hook.loans.borrow_mut().text(own.name());
        let call = gw_task_call { size: size_of::<gw_task_call>(), task: own.task().to_c(), name };
        self.run(&hook, |user, world| unsafe { function(user, world, &call) }) != 0
    }

    fn stop_task(&mut self, view: &View, task: TaskHandle) {
        let Some(function) = self.host.stop_task else { return };
        self.run(&Hook::new(view, None, None), |user, world| unsafe { function(user, world, task.to_c()) });
    }
}
