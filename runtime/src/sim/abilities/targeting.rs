//! Asking the host who is in a shape, and sifting the answer.

use crate::library::ACTIVATED;
use crate::write::abilities;
use gasworks_schemas::assets::{Confirmation, Shape};

use super::flow::NodeRun;
use crate::library::{FIRST_EXIT, InputPin, Sieve, Stat, TargetingOp};
use crate::sim::engine::Engine;
use crate::state::Wait;
use crate::{PinValue, TargetQuery, Targets, TaskHandle};

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn start_targeting(&mut self, at: &NodeRun<'_>, targeting: &TargetingOp) {
        let Some(wait) = self.aim_of(at, targeting) else { return };
        if targeting.confirm == Confirmation::Instant {
            self.find_targets(at, &wait, None);
        } else {
            self.add_task(at, None, None, wait);
        }
    }

    fn aim_of(&mut self, at: &NodeRun<'_>, targeting: &TargetingOp) -> Option<Wait> {
        Some(Wait::Aim {
            at: self.actors_in(at, targeting.targets),
            range: self.range_in(at, targeting.range)?,
            radius: self.number_in(at, targeting.radius)?,
            angle: self.number_in(at, targeting.angle)?,
            most: self.optional_in(at, targeting.sieve.most, None)?.map(|most| most as u32),
        })
    }

    /// A range of 0 has no limit, which no tune may give or take away.
    fn range_in(&mut self, at: &NodeRun<'_>, pin: InputPin) -> Option<f64> {
        let range = self.number_in(at, pin)?;
        if range <= 0.0 || !self.library.overview().has_tunes {
            return Some(range);
        }
        self.evaluate_at(at, None, &[], |evaluator, scope| {
            evaluator.tuned_amount(at.ability, scope.frame, &Stat::Range, range).max(f64::MIN_POSITIVE)
        })
    }

    /// Leaves by `found`. `aim` replaces the node's own, unless it is empty.
    fn find_targets(&mut self, at: &NodeRun<'_>, wait: &Wait, aim: Option<&Targets>) {
        let query = TargetQuery::of_task(self.world.view, at.handle, at.id.ability, at.node, wait);
        let (Some(mut query), Some(sieve), Wait::Aim { most, .. }) = (query, at.node.op.sieve(), wait) else {
            return;
        };
        if let Some(aim) = aim.filter(|aim| !aim.is_empty()) {
            query.aim = aim;
        }
        let candidates = if query.shape == Shape::Owner {
            query.owner.into()
        } else {
            let found = self.world.host.find_targets(self.world.view, &query);
            found.filter(|found| found.validate().is_ok()).unwrap_or_else(|| query.aim.clone())
        };
        let found = self.sift(at, sieve, candidates, *most);
        self.leave_with_found(at, sieve, found);
    }

    /// Gives an aim to targeting that is waiting for one.
    pub fn take_aim(&mut self, task: TaskHandle, aim: &Targets) {
        let Some(wait) = self.world.view.task_state(task).map(|task| task.wait.clone()) else { return };
        let targeting = self.task_node(task, None).and_then(|at| at.node.op.targeting());
        let Some(targeting) = targeting else { return };
        if !self.confirm_aim(task, aim) {
            return self.wake(task, true, None, |engine, at| engine.leave(at, targeting.cancelled));
        }
        self.wake(task, targeting.confirm != Confirmation::HostMany, None, |engine, at| {
            engine.find_targets(at, &wait, Some(aim))
        });
    }

    /// Makes it the activation's aim, unless it is out of the ability's range. Says which.
    pub(super) fn confirm_aim(&mut self, task: TaskHandle, aim: &Targets) -> bool {
        let Some(at) = self.task_node(task, None) else { return false };
        if at.ability.range.is_some() {
            // A client that cannot tell goes on, and the server corrects it.
            let needs_server = self.call.needs_server;
            let verdict = self.evaluate_at(&at.moved(ACTIVATED), aim.first(), &[], |evaluator, scope| {
                evaluator.in_range(at.ability, aim, scope)
            });
            self.call.needs_server = needs_server;
            if matches!(verdict, Some(Err(_))) {
                return false;
            }
        }
        if let Some(remote) = self.world.view.authority.remote_of(at.handle.actor)
            && let Some(instance) = self.world.view.instance_mut(at.handle)
        {
            instance.lag = remote.lag;
        }
        abilities::take_aim(&mut self.world, at.handle, aim);
        true
    }

    #[inline(never)]
    pub(super) fn filter_targets(&mut self, at: &NodeRun<'_>, targets: InputPin, sieve: &Sieve) {
        let candidates = self.actors_in(at, targets);
        let kept = match self.optional_in(at, sieve.most, None) {
            Some(most) => self.sift(at, sieve, candidates, most.map(|most| most as u32)),
            None => Targets::default(),
        };
        self.leave_with_found(at, sieve, kept);
    }

    fn sift(&mut self, at: &NodeRun<'_>, sieve: &Sieve, candidates: Targets, most: Option<u32>) -> Targets {
        let kept = self.evaluate_at(at, None, &[], |evaluator, scope| {
            evaluator.sift(&candidates, most, &sieve.criteria, scope, |frame, actor| frame.target = actor)
        });
        Targets::new(kept.unwrap_or_default(), candidates.point())
    }

    fn leave_with_found(&mut self, at: &NodeRun<'_>, sieve: &Sieve, found: Targets) {
        self.put(at, sieve.count, || PinValue::Number(found.actors.len() as f64));
        self.put(at, sieve.any, || PinValue::Condition(!found.actors.is_empty()));
        self.put(at, sieve.found, || PinValue::Actors(found));
        self.leave(at, FIRST_EXIT);
    }
}
