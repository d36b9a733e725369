//! The game's function pointers, as a [`Host`].

use std::ffi::c_void;
use std::sync::Arc;

use gasworks_runtime::{
    AbilityId, ActorId, Change, ChangeHooks, Commands, CustomCall, Execution, Host, HostTaskCall, Motion,
    NoHost, Placement, ProjectileHandle, ProjectileInfo, SpawnInfo, Spec, TargetQuery, Targets, TaskHandle,
    View,
};

use crate::handles::Held;
use crate::hooks::Hook;
use crate::host::{gw_change, gw_custom_call, gw_execution, gw_host, gw_spec_info, gw_task_call};
use crate::library::Content;
use crate::session::{Inside, call_out};
use crate::space::{gw_placement, gw_spawn_info, motion};
use crate::world::gw_world;

#[derive(Clone, Copy)]
pub(crate) struct Bridge<'a> {
    pub world: gw_world,
    pub content: &'a Arc<Content>,
    pub host: &'a gw_host,
}

impl Bridge<'_> {
    fn run<T>(&self, hook: &Hook<'_>, function: impl FnOnce(*mut c_void, gw_world) -> T) -> T {
        call_out(*self, Inside::Hook(hook), || function(self.host.user, self.world))
    }

    /// Null if the hook has none.
    fn spec(&self, hook: &Hook<'_>) -> *const gw_spec_info {
        let (Some(spec), loans) = (hook.spec, &mut *hook.loans.borrow_mut()) else { return std::ptr::null() };
        let info = loans.spec(self.content, spec);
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
    fn place(&mut self, view: &View, actor: ActorId) -> Option<Placement> {
        let function = self.host.place?;
        let mut at = gw_placement { position: [0.0; 3], facing: [1.0, 0.0, 0.0], up: [0.0, 0.0, 1.0] };
        let hook = Hook::new(view, None, None);
        let answers =
            self.run(&hook, |user, world| unsafe { function(user, world, actor.to_bits(), &mut at) });
        (answers != 0).then(|| Placement::new(at.position, at.facing).with_up(at.up))
    }

    fn projectile_place(&mut self, view: &View, projectile: ProjectileHandle) -> Option<[f64; 3]> {
        let (function, hook, mut point) =
            (self.host.projectile_place?, Hook::new(view, None, None), [0.0; 3]);
        let answers = self.run(&hook, |user, world| unsafe {
            function(user, world, projectile.to_c(), point.as_mut_ptr())
        });
        (answers != 0).then_some(point)
    }

    fn turn_to(&mut self, view: &View, actor: ActorId, aim: &Targets) {
        let Some(function) = self.host.turn_to else { return };
        let hook = Hook::new(view, None, None);
        let aim = hook.loans.borrow_mut().targets(aim);
        self.run(&hook, |user, world| unsafe { function(user, world, actor.to_bits(), &aim) });
    }

    fn set_motion(&mut self, view: &View, actor: ActorId, own: Option<&Motion>) {
        let Some(function) = self.host.set_motion else { return };
        let (hook, given) = (Hook::new(view, None, None), own.map(motion));
        let given = given.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
        self.run(&hook, |user, world| unsafe { function(user, world, actor.to_bits(), given) });
    }

    fn teleport(&mut self, view: &View, actor: ActorId, to: [f64; 3]) {
        let Some(function) = self.host.teleport else { return };
        let hook = Hook::new(view, None, None);
        self.run(&hook, |user, world| unsafe { function(user, world, actor.to_bits(), to.as_ptr()) });
    }

    fn spawn(&mut self, view: &View, own: &SpawnInfo) {
        let Some(function) = self.host.spawn else { return };
        let spawn = gw_spawn_info {
            size: size_of::<gw_spawn_info>(),
            actor: own.actor.to_bits(),
            actor_template: self.content.id(own.template),
            maker: own.maker.to_bits(),
            point: own.point.as_ref().map_or(std::ptr::null(), |point| point.as_ptr()),
        };
        self.run(&Hook::new(view, None, None), |user, world| unsafe { function(user, world, &spawn) });
    }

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
        let query = hook.loans.borrow_mut().query(self.content, own);
        self.run(&hook, |user, world| unsafe { function(user, world, &query) });
        hook.found?.into_inner()
    }

    fn allows_aim(&mut self, view: &View, actor: ActorId, ability: Option<AbilityId>, aim: &Targets) -> bool {
        let Some(function) = self.host.allows_aim else {
            return NoHost.allows_aim(view, actor, ability, aim);
        };
        let (hook, ability) = (Hook::new(view, None, None), self.content.id_or_none(ability));
        let aim = hook.loans.borrow_mut().targets(aim);
        self.run(&hook, |user, world| unsafe { function(user, world, actor.to_bits(), ability, &aim) }) != 0
    }

    fn launch(&mut self, view: &View, own: &ProjectileInfo<'_>) {
        let Some(function) = self.host.launch else { return };
        let hook = Hook::new(view, Some(own.spec()), None);
        let projectile = hook.loans.borrow_mut().projectile(self.content, own);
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
