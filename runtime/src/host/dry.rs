//! The game's host during a dry run.

use crate::base::geometry::{ALONG_X, Point};
use crate::{ActorId, ChangeHooks, Commands, CustomCall, Execution, Host, Spec, TargetQuery, Targets, View};
use crate::{Placement, ProjectileHandle, Shape, SpawnInfo};

/// Passes questions on, and keeps all news back. So custom steps do nothing, and host tasks use their stand-ins.
pub(crate) struct OnlyAsked<'a> {
    host: &'a mut dyn Host,
    /// Where the run has spawned or teleported actors, the latest last.
    moved: Vec<(ActorId, Point)>,
}

impl<'a> OnlyAsked<'a> {
    pub fn new(host: &'a mut dyn Host) -> Self {
        Self { host, moved: Vec::new() }
    }

    fn moved_to(&self, actor: ActorId) -> Option<Point> {
        self.moved.iter().rfind(|(own, _)| *own == actor).map(|(_, point)| *point)
    }
}

impl Host for OnlyAsked<'_> {
    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        if self.host.change_hooks().is_some() { Some(self) } else { None }
    }

    fn adjust_duration(&mut self, world: &View, spec: &Spec, target: ActorId, seconds: f64) -> f64 {
        self.host.adjust_duration(world, spec, target, seconds)
    }

    fn custom_function(&mut self, world: &View, call: &CustomCall<'_>) -> Option<f64> {
        self.host.custom_function(world, call)
    }

    fn find_targets(&mut self, world: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        match self.moved_to(query.owner).filter(|_| query.shape == Shape::Radius) {
            Some(centre) => {
                let aim = &Targets::at_point(Some(centre));
                self.host.find_targets(
                    world,
                    &TargetQuery { shape: Shape::Point, aim, range: f64::INFINITY, ..*query },
                )
            }
            None => self.host.find_targets(world, query),
        }
    }

    fn place(&mut self, world: &View, actor: ActorId) -> Option<Placement> {
        let real = self.host.place(world, actor);
        let Some(position) = self.moved_to(actor) else { return real };
        Some(Placement { position, ..real.unwrap_or(Placement::new(position, ALONG_X)) })
    }

    fn projectile_place(&mut self, world: &View, projectile: ProjectileHandle) -> Option<Point> {
        self.host.projectile_place(world, projectile)
    }

    fn teleport(&mut self, _: &View, actor: ActorId, to: Point) {
        self.moved.push((actor, to));
    }

    fn spawn(&mut self, _: &View, spawn: &SpawnInfo) {
        self.moved.extend(spawn.point.map(|point| (spawn.actor, point)));
    }
}

impl ChangeHooks for OnlyAsked<'_> {
    fn before_execute(
        &mut self,
        world: &View,
        execution: &Execution<'_>,
        commands: &mut Commands,
    ) -> Option<f64> {
        match self.host.change_hooks() {
            Some(hooks) => hooks.before_execute(world, execution, commands),
            None => Some(execution.magnitude),
        }
    }
}
