//! The stage as a [`Host`], behind a game's own.

use super::Stage;
use super::plane::{in_space, on_stage};
use super::sight::Sight;
use crate::{
    AbilityId, ActorId, ChangeHooks, Commands, CustomCall, Host, HostTaskCall, Micros, Motion, Placement,
    ProjectileHandle, ProjectileInfo, SpawnInfo, Spec, TargetQuery, Targets, TaskHandle, View,
};

macro_rules! pass_on {
    ($($hook:ident($($argument:ident: $type:ty),*) $(-> $answer:ty)?;)*) => {$(
        fn $hook(&mut self, world: &View, $($argument: $type),*) $(-> $answer)? {
            self.host.$hook(world, $($argument),*)
        }
    )*};
}

macro_rules! pass_on_all_but_the_stages {
    () => {
        fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
            self.host.change_hooks()
        }

        pass_on! {
            adjust_duration(spec: &Spec, target: ActorId, seconds: f64) -> f64;
            custom_function(call: &CustomCall<'_>) -> Option<f64>;
            custom_step(call: &CustomCall<'_>, commands: &mut Commands);
            start_task(call: &HostTaskCall<'_>, commands: &mut Commands) -> bool;
            stop_task(task: TaskHandle);
            allows_aim(actor: ActorId, ability: Option<AbilityId>, aim: &Targets) -> bool;
        }
    };
}

/// A game's host, with the stage answering whatever it does not. Both are told all news.
pub(in crate::scenario) struct Staged<'a> {
    pub stage: &'a mut Stage,
    pub host: &'a mut dyn Host,
}

impl Staged<'_> {
    /// The world's clock may have moved on within the call that asks.
    fn present(&mut self, world: &View) -> &mut Stage {
        self.stage.now = world.now();
        self.stage
    }
}

#[deny(clippy::missing_trait_methods, reason = "a hook that is not passed on would silently never run")]
impl Host for Staged<'_> {
    pass_on_all_but_the_stages!();

    fn place(&mut self, world: &View, actor: ActorId) -> Option<Placement> {
        self.host.place(world, actor).or_else(|| self.present(world).sight(world).placement(actor))
    }

    fn turn_to(&mut self, world: &View, actor: ActorId, aim: &Targets) {
        let stage = self.present(world);
        if let Some(point) = stage.sight(world).aimed(aim) {
            stage.bodies.turn(world.carrier(actor), point, world.now());
        }
        self.host.turn_to(world, actor, aim);
    }

    fn set_motion(&mut self, world: &View, actor: ActorId, motion: Option<&Motion>) {
        if let Some(body) = self.stage.bodies.disturb(actor) {
            body.motion = motion.copied();
        }
        self.host.set_motion(world, actor, motion);
    }

    fn teleport(&mut self, world: &View, actor: ActorId, to: [f64; 3]) {
        self.stage.bodies.put(actor, on_stage(to), world.now());
        self.host.teleport(world, actor, to);
    }

    fn spawn(&mut self, world: &View, spawn: &SpawnInfo) {
        self.present(world).add_spawn(world, spawn);
        self.host.spawn(world, spawn);
    }

    fn projectile_place(&mut self, world: &View, projectile: ProjectileHandle) -> Option<[f64; 3]> {
        self.host
            .projectile_place(world, projectile)
            .or_else(|| Some(in_space(self.stage.flights.of(projectile)?.position(world.now()))))
    }

    fn find_targets(&mut self, world: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        self.host.find_targets(world, query).or_else(|| Some(self.present(world).find(world, query)))
    }

    fn launch(&mut self, world: &View, projectile: &ProjectileInfo<'_>) {
        let Stage { flights, walls, work, .. } = &mut *self.stage;
        *work += walls.work();
        flights.launch(world, projectile, walls);
        self.host.launch(world, projectile);
    }
}

/// The host of a client, and of a scenario's own formulas. The stage answers questions, but nothing on it changes.
pub(in crate::scenario) struct Grounded<'a> {
    stage: &'a Stage,
    host: &'a mut dyn Host,
    /// How far the asking world's picture of others lags behind its own clock.
    behind: Micros,
    /// Whether it was asked for a place, so that an answer may change with no event to say so.
    pub gave_places: bool,
}

impl<'a> Grounded<'a> {
    pub fn new(stage: &'a Stage, host: &'a mut dyn Host, behind: Micros) -> Self {
        Self { stage, host, behind, gave_places: false }
    }

    fn sight<'w>(&'w self, world: &'w View) -> Sight<'w> {
        Sight { seen_at: world.now() - self.behind, ..self.stage.sight(world) }
    }
}

#[deny(clippy::missing_trait_methods, reason = "a hook that is not passed on would silently never run")]
impl Host for Grounded<'_> {
    pass_on_all_but_the_stages!();

    fn place(&mut self, world: &View, actor: ActorId) -> Option<Placement> {
        self.gave_places = true;
        self.host.place(world, actor).or_else(|| self.sight(world).placement(actor))
    }

    fn find_targets(&mut self, world: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        self.host.find_targets(world, query).or_else(|| Some(self.sight(world).find(query, &mut 0).1))
    }

    fn projectile_place(&mut self, _: &View, _: ProjectileHandle) -> Option<[f64; 3]> {
        None
    }

    fn turn_to(&mut self, _: &View, _: ActorId, _: &Targets) {}

    fn set_motion(&mut self, _: &View, _: ActorId, _: Option<&Motion>) {}

    fn teleport(&mut self, _: &View, _: ActorId, _: [f64; 3]) {}

    fn spawn(&mut self, _: &View, _: &SpawnInfo) {}

    fn launch(&mut self, _: &View, _: &ProjectileInfo<'_>) {}
}
