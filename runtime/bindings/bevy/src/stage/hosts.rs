//! The game's host, with the stage behind it.

use std::any::Any;

use bevy_math::DVec3;
use gasworks_runtime::{
    AbilityId, ActorId, ChangeHooks, Commands, CustomCall, Host, HostTaskCall, Micros, Motion, Placement,
    ProjectileHandle, ProjectileInfo, SpawnInfo, Spec, TargetQuery, Targets, TaskHandle, View, World,
};

use super::flights::Report;
use super::sight::Sight;
use super::{Duty, Space, Stage};

pub(crate) trait AnyHost: Host + Any + Send + Sync {}

impl<H: Host + Any + Send + Sync> AnyHost for H {}

/// The stage answers whatever the game does not. Both are told all news.
pub(crate) struct Hosts {
    pub game: Box<dyn AnyHost>,
    pub stage: Option<Stage>,
}

impl Hosts {
    pub fn new(game: Box<dyn AnyHost>, space: Option<Space>) -> Self {
        Self { game, stage: space.map(Stage::new) }
    }

    pub fn as_host(&mut self) -> &mut dyn Host {
        if self.stage.is_some() { self } else { &mut *self.game }
    }

    fn sight<'a>(&'a mut self, world: &'a View) -> Option<Sight<'a>> {
        Some(Sight { world, game: &mut *self.game, bodies: &self.stage.as_ref()?.bodies })
    }

    /// When projectiles next need the clock to stop. One may be launched at any moment.
    pub fn next_stop(&self, world: &View) -> Option<Micros> {
        let stage = self.stage.as_ref().filter(|stage| stage.bodies.space.does(Duty::Projectiles))?;
        Some(stage.flights.next_stop(world))
    }

    fn reports(&mut self, world: &View) -> Vec<Report> {
        let Some(Stage { bodies, flights }) = &mut self.stage else { return Vec::new() };
        flights.fly(Sight { world, game: &mut *self.game, bodies })
    }

    /// On a client, where only the server decides what is hit.
    pub fn fly(&mut self, world: &View) {
        self.reports(world);
    }

    pub fn fly_and_strike(&mut self, world: &mut World) {
        for report in self.reports(world) {
            let mut game = world.drive(self);
            let _an_earlier_hit_may_have_ended_it = match report {
                Report::Touched(projectile, actor, hit) => {
                    game.projectile_hit(projectile, actor, Some(hit)).map(drop)
                }
                Report::Arrived(projectile) => game.end_projectile(projectile),
            };
        }
    }
}

#[deny(clippy::missing_trait_methods, reason = "a hook that is not passed on would silently never run")]
impl Host for Hosts {
    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        self.game.change_hooks()
    }

    fn adjust_duration(&mut self, world: &View, spec: &Spec, target: ActorId, seconds: f64) -> f64 {
        self.game.adjust_duration(world, spec, target, seconds)
    }

    fn custom_function(&mut self, world: &View, call: &CustomCall<'_>) -> Option<f64> {
        self.game.custom_function(world, call)
    }

    fn custom_step(&mut self, world: &View, call: &CustomCall<'_>, commands: &mut Commands) {
        self.game.custom_step(world, call, commands);
    }

    fn allows_aim(
        &mut self,
        world: &View,
        actor: ActorId,
        ability: Option<AbilityId>,
        aim: &Targets,
    ) -> bool {
        self.game.allows_aim(world, actor, ability, aim)
    }

    fn start_task(&mut self, world: &View, call: &HostTaskCall<'_>, commands: &mut Commands) -> bool {
        self.game.start_task(world, call, commands)
    }

    fn stop_task(&mut self, world: &View, task: TaskHandle) {
        self.game.stop_task(world, task);
    }

    fn place(&mut self, world: &View, actor: ActorId) -> Option<Placement> {
        self.game.place(world, actor).or_else(|| self.stage.as_ref()?.bodies.placement(world, actor))
    }

    fn find_targets(&mut self, world: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        self.game.find_targets(world, query).or_else(|| self.sight(world)?.find(query))
    }

    fn projectile_place(&mut self, world: &View, projectile: ProjectileHandle) -> Option<[f64; 3]> {
        let own = || Some(self.stage.as_ref()?.flights.position(world, projectile)?.into());
        self.game.projectile_place(world, projectile).or_else(own)
    }

    fn turn_to(&mut self, world: &View, actor: ActorId, aim: &Targets) {
        let way = self.sight(world).and_then(|mut sight| Some(sight.aimed(aim)? - sight.position(actor)?));
        if let Some((stage, way)) = self.stage.as_mut().zip(way) {
            stage.bodies.turn(world, world.carrier(actor), way);
        }
        self.game.turn_to(world, actor, aim);
    }

    fn set_motion(&mut self, world: &View, actor: ActorId, motion: Option<&Motion>) {
        if let Some(stage) = &mut self.stage {
            stage.bodies.set_motion(world, actor, motion.copied());
        }
        self.game.set_motion(world, actor, motion);
    }

    fn teleport(&mut self, world: &View, actor: ActorId, to: [f64; 3]) {
        if let Some(stage) = &mut self.stage {
            stage.bodies.teleport(world, actor, to);
        }
        self.game.teleport(world, actor, to);
    }

    fn spawn(&mut self, world: &View, spawn: &SpawnInfo) {
        let maker = self.sight(world).and_then(|mut sight| sight.placement(spawn.maker));
        if let Some((stage, point)) =
            self.stage.as_mut().zip(spawn.point.or(maker.map(|maker| maker.position)))
        {
            let facing = maker.map_or(DVec3::X, |maker| maker.facing.into());
            stage.bodies.add(world, spawn.actor, stage.bodies.space.flatten(point), facing);
        }
        self.game.spawn(world, spawn);
    }

    fn launch(&mut self, world: &View, projectile: &ProjectileInfo<'_>) {
        if let Some(stage) = self.stage.as_mut().filter(|stage| stage.bodies.space.does(Duty::Projectiles)) {
            stage.flights.launch(world, projectile, stage.bodies.space);
        }
        self.game.launch(world, projectile);
    }
}
