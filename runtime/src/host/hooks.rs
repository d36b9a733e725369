use crate::{
    AbilityId, ActorId, AttributeId, Commands, HostTaskCall, ProjectileInfo, Spec, TargetQuery, Targets,
    TaskHandle, View,
};
use crate::{Motion, Placement, ProjectileHandle, SpawnInfo};

/// The game's own code. Every method has a default, so implement only what is needed.
///
/// A hook sees the world but cannot change it. What it queues in [`Commands`] runs when the present call or
/// scheduled item is done, or for a custom step, right after that step.
///
/// ```
/// # use gasworks_runtime::*;
/// # let library = Library::from_bundle(&std::fs::read("../benchmarks/sample.bundle")?)?;
/// # let mut world = World::new(&library, 7);
/// # let hero = world.drive(&mut NoHost).spawn("Hero")?;
/// # let dummy = world.drive(&mut NoHost).spawn("Dummy")?;
/// struct EasyMode;
///
/// impl Host for EasyMode {
///     fn adjust_duration(&mut self, _: &View, _: &Spec, _: ActorId, seconds: f64) -> f64 {
///         seconds / 2.0
///     }
/// }
///
/// let mut host = EasyMode;
/// let mut game = world.drive(&mut host);
/// game.apply(&game.spec("Bleed", hero)?, dummy)?;
/// game.advance(Micros::from_seconds(3.0))?;
/// assert_eq!(game.stacks(dummy, "Bleed")?, 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[expect(unused_variables, reason = "the defaults ignore their arguments, whose names are documentation")]
pub trait Host {
    /// Gives the hooks that run around each change of an attribute, usually `Some(self)`. It is asked at the start of
    /// each call on a [`Driver`](crate::Driver), and with `None` that call spends nothing on them.
    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        None
    }

    /// Gives the seconds that an admitted application lasts.
    fn adjust_duration(&mut self, world: &View, spec: &Spec, target: ActorId, seconds: f64) -> f64 {
        seconds
    }

    /// Answers `custom("Name", …)` in a formula. With `None`, the project's stand-in answers.
    fn custom_function(&mut self, world: &View, call: &CustomCall<'_>) -> Option<f64> {
        None
    }

    /// Runs a `Custom` step.
    fn custom_step(&mut self, world: &View, call: &CustomCall<'_>, commands: &mut Commands) {}

    /// Says where an actor is, or where a despawned one last was. With `None`, `distance` and `angle` are NaN, every
    /// range passes, and nothing moves it. An item's holder is asked for in its place.
    fn place(&mut self, world: &View, actor: ActorId) -> Option<Placement> {
        None
    }

    /// An actor has started an ability with an aim, or has confirmed one. Turn it that way, if the game does that.
    fn turn_to(&mut self, world: &View, actor: ActorId, aim: &Targets) {}

    /// From now on an actor moves like this, or with `None` by itself again. If a wall stops it, call
    /// [`Driver::block_motion`](crate::Driver::block_motion). The same motion may be given twice.
    fn set_motion(&mut self, world: &View, actor: ActorId, motion: Option<&Motion>) {}

    /// Put an actor at a point, whatever is between.
    fn teleport(&mut self, world: &View, actor: ActorId, to: [f64; 3]) {}

    /// Content has made an actor. Give it a body: from here on its place may be asked for. A client is told as the
    /// actor comes into its sight, with the point at which it first appeared.
    fn spawn(&mut self, world: &View, spawn: &SpawnInfo) {}

    /// Says where a projectile is as it ends, for its `on_end` effect. With `None`, it is taken to have flown straight.
    fn projectile_place(&mut self, world: &View, projectile: ProjectileHandle) -> Option<[f64; 3]> {
        None
    }

    /// Gives the actors in a shape, before the ability's filter. With `None`, whatever is aimed at is found.
    fn find_targets(&mut self, world: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        None
    }

    /// On a server, says whether a client may aim its actor so, as by line of sight. It is asked for each `ability`
    /// that the input would start or reach, and one refusal rejects the input. Left out, it allows an aim that the
    /// server has checked by places, and no other.
    fn allows_aim(
        &mut self,
        world: &View,
        actor: ActorId,
        ability: Option<AbilityId>,
        aim: &Targets,
    ) -> bool {
        world.authority.remote_of(actor).is_some_and(|remote| remote.is_checked)
    }

    /// A projectile has set off. Fly it, and call [`Driver::projectile_hit`](crate::Driver::projectile_hit).
    fn launch(&mut self, world: &View, projectile: &ProjectileInfo<'_>) {}

    /// Says whether the game takes a host task on, to [finish](crate::Driver::finish_task) it later. If not, the
    /// project's stand-in runs.
    fn start_task(&mut self, world: &View, call: &HostTaskCall<'_>, commands: &mut Commands) -> bool {
        false
    }

    /// A host task that the game took on is no longer wanted.
    fn stop_task(&mut self, world: &View, task: TaskHandle) {}
}

/// The hooks around each change of an attribute. They run only if [`Host::change_hooks`] gives them.
///
/// An executed change calls, in order: `before_execute`, `before_base_change`, `before_change`, `after_change`,
/// `after_base_change`, the attribute's `on_execute` steps, and `after_execute`.
///
/// ```
/// # use gasworks_runtime::*;
/// # let library = Library::from_bundle(&std::fs::read("../benchmarks/sample.bundle")?)?;
/// # let mut world = World::new(&library, 7);
/// # let hero = world.drive(&mut NoHost).spawn("Hero")?;
/// # let dummy = world.drive(&mut NoHost).spawn("Dummy")?;
/// struct Invulnerable(ActorId);
///
/// impl Host for Invulnerable {
///     fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
///         Some(self)
///     }
/// }
///
/// impl ChangeHooks for Invulnerable {
///     fn before_execute(&mut self, _: &View, change: &Execution<'_>, _: &mut Commands) -> Option<f64> {
///         if change.actor == self.0 { None } else { Some(change.magnitude) }
///     }
/// }
///
/// let strike = world.spec("Strike", hero)?;
/// world.drive(&mut Invulnerable(dummy)).apply(&strike, dummy)?;
/// assert_eq!(world.current(dummy, "Health")?, 1000.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[expect(unused_variables, reason = "the defaults ignore their arguments, whose names are documentation")]
pub trait ChangeHooks {
    /// Gives the magnitude to use, or `None` to veto the change.
    fn before_execute(
        &mut self,
        world: &View,
        execution: &Execution<'_>,
        commands: &mut Commands,
    ) -> Option<f64> {
        Some(execution.magnitude)
    }

    /// Base is about to be written.
    fn before_base_change(&mut self, world: &View, change: &Change, commands: &mut Commands) {}

    /// Current is about to change.
    fn before_change(&mut self, world: &View, change: &Change, commands: &mut Commands) {}

    /// Current has changed.
    fn after_change(&mut self, world: &View, change: &Change, commands: &mut Commands) {}

    /// Base has been written.
    fn after_base_change(&mut self, world: &View, change: &Change, commands: &mut Commands) {}

    /// An executed change is done, with its attribute's steps.
    fn after_execute(&mut self, world: &View, execution: &Execution<'_>, commands: &mut Commands) {}
}

/// The host of a game that needs no hooks.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoHost;

impl Host for NoHost {}

/// A modifier or a step that changes base.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Execution<'a> {
    /// Whose attribute.
    pub actor: ActorId,
    /// The attribute.
    pub attribute: AttributeId,
    /// Who the change comes from.
    pub source: ActorId,
    /// The effect being executed.
    pub spec: &'a Spec,
    /// After scaling by stacks.
    pub magnitude: f64,
}

/// One value of an attribute changing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// Whose attribute.
    pub actor: ActorId,
    /// The attribute.
    pub attribute: AttributeId,
    /// Before.
    pub old: f64,
    /// After.
    pub new: f64,
}

/// A custom function or step that is being called.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CustomCall<'a> {
    /// Its name, as the project spells it.
    pub name: &'a str,
    /// The numbers passed to it.
    pub arguments: &'a [f64],
    /// The effect that calls it; `None` in a scenario's own formulas.
    pub spec: Option<&'a Spec>,
    /// The caller's `source`.
    pub source: ActorId,
    /// The caller's `target`.
    pub target: ActorId,
}
