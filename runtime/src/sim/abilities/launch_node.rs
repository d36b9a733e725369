//! The operands of the `LaunchProjectile` node.

use smallvec::SmallVec;

use super::flow::NodeRun;
use crate::library::LaunchOp;
use crate::sim::Engine;
use crate::sim::projectiles::{Launch, Numbers};

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn launch(&mut self, at: &NodeRun<'_>, node: &LaunchOp) {
        if let Some(launch) = self.read_launch(at, node) {
            self.launch_all(at.handle.actor, launch, at.cause);
        }
    }

    #[inline]
    fn read_launch(&mut self, at: &NodeRun<'_>, node: &LaunchOp) -> Option<Launch> {
        let numbers = Numbers {
            speed: self.number_in(at, node.speed)?,
            radius: self.number_in(at, node.radius)?,
            lifetime: self.number_in(at, node.lifetime)?,
            hits: self.number_in(at, node.hits)?,
            count: self.optional_in(at, node.count, None)?.unwrap_or(1.0),
            spread: self.optional_in(at, node.spread, None)?.unwrap_or(0.0),
        };
        let aim = self.actors_in(at, node.targets);
        let start = if node.start.is_fed() { Some(self.actors_in(at, node.start)) } else { None };
        let spec = match self.spec_in(at, node.spec.wired) {
            Some(mut spec) => {
                self.set_callers(at, &mut spec, None)?;
                spec
            }
            None => self.make_spec(at, node.spec.recipe.as_ref()?, None)?,
        };
        let locals = self.evaluate_at(at, None, &[], |evaluator, scope| {
            SmallVec::from_slice(&evaluator.memory.locals[scope.frame.locals..])
        })?;
        Some(Launch {
            slot: self.world.view.instance(at.handle)?.slot,
            node: Some(at.id.index),
            locals,
            filter: None,
            spec,
            start,
            aim,
            numbers,
            rules: node.rules,
            is_shotgun: node.is_shotgun,
        })
    }
}
