//! Asking the host who is in a shape, and sifting the answer.

use gasworks_schemas::assets::{Confirmation, Node, Shape};

use super::flow::At;
use super::state::Wait;
use crate::formula::{Frame, Scope};
use crate::world::Engine;
use crate::{AbilityId, ActorId, Host, PinValue, Targets, TaskHandle};

/// What an ability asks the game to look for. [`Shape`] says how each number is meant.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TargetQuery<'a> {
    /// Who is looking.
    pub owner: ActorId,
    /// For which ability; `None` for an effect's `Nearby` step.
    pub ability: Option<AbilityId>,
    /// Where to look.
    pub shape: Shape,
    /// The actors or the point that are aimed at.
    pub aim: &'a Targets,
    /// How far it reaches from the owner; infinite if there is no limit.
    pub range: f64,
    /// The size of a circle, or half the width of a line.
    pub radius: f64,
    /// The whole width of a cone, in degrees.
    pub angle: f64,
}

impl Wait {
    pub(super) fn query<'a>(
        &'a self,
        owner: ActorId,
        ability: AbilityId,
        node: Option<&Node>,
    ) -> Option<TargetQuery<'a>> {
        let (Self::Aim { at, range, radius, angle, .. }, Node::WaitTargetData { shape, .. }) = (self, node?)
        else {
            return None;
        };
        let range = if *range > 0.0 { *range } else { f64::INFINITY };
        Some(TargetQuery {
            owner,
            ability: Some(ability),
            shape: *shape,
            aim: at,
            range,
            radius: *radius,
            angle: *angle,
        })
    }
}

impl Engine<'_> {
    pub(super) fn aim_of(&mut self, at: At<'_>) -> Option<Wait> {
        Some(Wait::Aim {
            at: self.actors_in(at, "targets"),
            range: self.number_in(at, "range")?,
            radius: self.number_in(at, "radius")?,
            angle: self.number_in(at, "angle")?,
            most: self.optional_in(at, "most", None)?.map(|most| most as u32),
        })
    }

    /// Leaves by `found`. `aim` replaces the node's own, unless it is empty.
    pub(super) fn find_targets(&mut self, at: At<'_>, wait: &Wait, aim: Option<&Targets>) -> Option<()> {
        let (mut query, Wait::Aim { most, .. }) =
            (wait.query(at.handle.actor, at.id.ability, at.node.written.as_ref())?, wait)
        else {
            return None;
        };
        query.aim = aim.filter(|aim| !aim.is_empty()).unwrap_or(query.aim);
        let candidates = match query.shape {
            Shape::Owner => query.owner.into(),
            _ => (self.host.find_targets(self.view, &query).filter(|found| found.validate().is_ok()))
                .unwrap_or_else(|| query.aim.clone()),
        };
        let found = self.sift(at, candidates, *most);
        self.put_found(at, found);
        self.leave(at, "found");
        Some(())
    }

    pub(super) fn put_found(&mut self, at: At<'_>, found: Targets) {
        self.put(at, "count", || PinValue::Number(found.actors.len() as f64));
        self.put(at, "any", || PinValue::Condition(!found.actors.is_empty()));
        self.put(at, "targets", || PinValue::Actors(found));
    }

    /// Gives an aim to targeting that is waiting for one.
    pub(super) fn take_aim(&mut self, task: TaskHandle, aim: &Targets) -> Option<()> {
        let (wait, at) = (self.task(task)?.wait.clone(), self.at_task(task, None)?);
        let goes_on =
            matches!(at.node.written, Some(Node::WaitTargetData { confirm: Confirmation::HostMany, .. }));
        self.wake(task, !goes_on, None, |engine, at| _ = engine.find_targets(at, &wait, Some(aim)));
        Some(())
    }

    /// The living actors that pass the node's filter, in the order of its sort key. Equals keep their order.
    pub(super) fn sift(&mut self, at: At<'_>, candidates: Targets, most: Option<u32>) -> Targets {
        let sieve = (at.node.filter.as_ref(), at.node.expression.as_ref());
        let kept = self.in_scope_of(at, None, &[], |evaluator, scope| {
            evaluator.sift(&candidates, most, sieve, |target| Scope {
                frame: Frame { target, ..scope.frame },
                ..*scope
            })
        });
        Targets { actors: kept.unwrap_or_default(), ..candidates }
    }
}
