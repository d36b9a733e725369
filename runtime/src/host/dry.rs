//! The game's host during a dry run.

use crate::{ActorId, ChangeHooks, Commands, CustomCall, Execution, Host, Spec, TargetQuery, Targets, View};

/// Passes questions on, and keeps all news back. So custom steps do nothing, and host tasks use their stand-ins.
pub(crate) struct OnlyAsked<'a>(pub &'a mut dyn Host);

impl Host for OnlyAsked<'_> {
    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        if self.0.change_hooks().is_some() { Some(self) } else { None }
    }

    fn adjust_duration(&mut self, world: &View, spec: &Spec, target: ActorId, seconds: f64) -> f64 {
        self.0.adjust_duration(world, spec, target, seconds)
    }

    fn custom_function(&mut self, world: &View, call: &CustomCall<'_>) -> Option<f64> {
        self.0.custom_function(world, call)
    }

    fn find_targets(&mut self, world: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        self.0.find_targets(world, query)
    }
}

impl ChangeHooks for OnlyAsked<'_> {
    fn before_execute(
        &mut self,
        world: &View,
        execution: &Execution<'_>,
        commands: &mut Commands,
    ) -> Option<f64> {
        match self.0.change_hooks() {
            Some(hooks) => hooks.before_execute(world, execution, commands),
            None => Some(execution.magnitude),
        }
    }
}
