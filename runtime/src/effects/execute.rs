//! Executions: an instant effect, or one tick.

use gasworks_schemas::assets::{Op, StackExpiry};
use gasworks_schemas::check::SHORTEST_PERIOD;

use super::{ActiveEffect, Rhythm, Spec};
use crate::attributes::{Occasion, scaled};
use crate::cues::CueCall;
use crate::formula::{Frame, Scope};
use crate::library::{EffectDef, ModifierDef};
use crate::world::{Due, Engine, Job, Patience, Phase};
use crate::{CuePhase, EffectHandle, EffectId, EventId, EventKind, Interest};

impl Engine<'_> {
    #[inline]
    pub(super) fn execute(&mut self, definition: &EffectDef, spec: &mut Spec, frame: &Frame) {
        if definition.cues.is_empty() {
            return self.execute_changes(definition, spec, frame);
        }
        let (tally, frame) = (self.work.tally.len(), &Frame { is_tallied: true, ..*frame });
        self.execute_changes(definition, spec, frame);
        self.send_execution_cues(spec, frame, tally);
    }

    pub(crate) fn send_execution_cues(&mut self, spec: &Spec, frame: &Frame, tally: usize) {
        if self.work.backlog.is_unwinding() {
            return self.postpone(Job::Cues { spec: spec.clone(), frame: *frame, tally });
        }
        let tally = tally.min(self.work.tally.len());
        for cue in self.library.effect(spec.effect).into_iter().flat_map(|definition| &definition.cues) {
            self.send_cue(
                &CueCall { tally: Some(tally), ..CueCall::new(*cue, spec, frame) },
                CuePhase::Executed,
            );
        }
        self.work.tally.truncate(tally);
    }

    pub(crate) fn resume_execution(&mut self, spec: &mut Spec, frame: &Frame, modifier: usize) {
        if let Some(definition) = self.library.effect(spec.effect) {
            self.execute_fully(definition, spec, frame, modifier);
        }
    }

    #[inline(never)]
    fn execute_changes(&mut self, definition: &EffectDef, spec: &mut Spec, frame: &Frame) {
        self.read_vars(spec, frame);
        let Frame { source, target, stacks, share, is_tallied, cause, .. } = *frame;
        let occasion = Occasion { source, target, stacks, share, is_tallied, is_application: false, cause };
        if self.execute_plainly(definition, spec, &occasion).is_none() {
            self.execute_fully(definition, spec, frame, 0);
        }
    }

    #[inline(never)]
    fn execute_fully(&mut self, definition: &EffectDef, spec: &mut Spec, frame: &Frame, first: usize) {
        for (place, modifier) in definition.executed.iter().enumerate().skip(first) {
            if self.work.backlog.must_wait(Patience::Part) {
                return self.postpone(Job::Execute { spec: spec.clone(), frame: *frame, modifier: place });
            }
            self.read_vars(spec, frame);
            let always_counts = modifier.source_requires.is_none() && modifier.target_requires.is_none();
            let stacks = if definition.scales { frame.stacks } else { 1 };
            let single = if always_counts { self.glance(&modifier.magnitude, spec, frame) } else { None };
            let magnitude = match single.map(|single| scaled(modifier.op, single, stacks)) {
                Some(magnitude) if magnitude.is_finite() => Some(magnitude),
                Some(_) => {
                    self.warn_of_overflow(modifier, frame);
                    None
                }
                None => self.magnitude(definition, modifier, spec, frame),
            };
            if let Some(magnitude) = magnitude {
                let share = if matches!(modifier.op, Op::Add | Op::AddFinal) { frame.share } else { 1.0 };
                self.execute_change(spec, frame, modifier.attribute, modifier.op, magnitude * share);
            }
        }
        self.run_steps(&definition.execution, spec, frame, &[]);
    }

    /// Without working the magnitude out again, which would roll its dice again.
    #[cold]
    fn warn_of_overflow(&mut self, modifier: &ModifierDef, frame: &Frame) {
        self.evaluate(frame.source, frame.cause, |evaluator| {
            evaluator.not_finite(&modifier.magnitude, frame.target)
        });
    }

    #[inline(never)]
    fn magnitude(
        &mut self,
        definition: &EffectDef,
        modifier: &ModifierDef,
        spec: &Spec,
        frame: &Frame,
    ) -> Option<f64> {
        self.evaluate(frame.source, frame.cause, |evaluator| {
            evaluator.magnitude(definition, modifier, &Scope::new(spec, frame))
        })
    }

    /// A tick that the schedule found due. An inhibited effect loses it, but keeps its rhythm.
    #[inline(never)]
    pub(crate) fn beat(&mut self, due: &Due) -> Option<()> {
        let (library, now, handle) =
            (self.library, self.view.now(), EffectHandle { actor: due.actor, serial: due.serial });
        let is_current =
            |active: &&mut ActiveEffect| Due::of_effect(Phase::Tick, handle.actor, active) == Some(*due);
        let mut active = self.active_mut(handle).filter(is_current)?;
        let (definition, rhythm) = (library.effect(active.spec.effect)?, active.rhythm()?);
        let mut next = rhythm.at_tick(rhythm.tick + 1);
        if definition.period.as_ref().is_some_and(|period| period.is_live) {
            let period = self.live_period(handle).filter(|period| *period != rhythm.period);
            (next, active) =
                (period.map_or(next, |period| Rhythm::new(now, period)), self.active_mut(handle)?);
        }
        active.set_rhythm(Some(next));
        let (due, mut spec) = (Due::of_effect(Phase::Tick, handle.actor, active), active.spec.clone());
        let ActiveEffect { stacks, is_on, cause, .. } = *active;
        self.schedule.enter_due(due, &self.view.actors);
        if !is_on || !definition.samples.is_empty() || !definition.cues.is_empty() {
            return self.tick_by(handle, 1.0, None);
        }
        let cause = self.announce_tick(handle, spec.effect, stacks, Some(cause));
        let (source, target) = (spec.source, handle.actor);
        let occasion =
            Occasion { source, target, stacks, share: 1.0, is_tallied: false, is_application: false, cause };
        if self.execute_plainly(definition, &spec, &occasion).is_none() {
            let frame =
                Frame { cause, spec_is_kept: false, ..Frame::of_active(target, self.active(handle)?, now) };
            self.execute_fully(definition, &mut spec, &frame, 0);
        }
        Some(())
    }

    /// `None` leaves the period as it is. A live one is never under 1 ms.
    #[inline(never)]
    fn live_period(&mut self, handle: EffectHandle) -> Option<f64> {
        let active = self.active(handle).filter(|active| active.spec.extras.period.is_none())?;
        let period =
            self.library.effect(active.spec.effect)?.period.as_ref().filter(|period| period.is_live)?;
        self.evaluate(active.spec.source, Some(active.cause), |evaluator| {
            let active = evaluator.view.actors.get(handle.actor)?.effects.get(handle.serial)?;
            let seconds = evaluator
                .finite(&period.every, &Scope::of_active(handle.actor, active, evaluator.view.now()))?;
            Some(seconds.max(SHORTEST_PERIOD))
        })
    }

    /// The last tick of a `partial` period, if this expiry is the effect's end.
    pub(super) fn tick_partly(&mut self, handle: EffectHandle) -> Option<()> {
        let (library, now, active) = (self.library, self.view.now(), self.active(handle)?);
        let definition = library.effect(active.spec.effect)?;
        definition.period.as_ref().filter(|period| period.is_partial)?;
        let goes_on = match (
            active.timer.stacks_due(now),
            definition.stacking.as_ref().map(|stacking| stacking.expiry),
        ) {
            (Some(due), _) => due < active.stacks,
            (_, Some(StackExpiry::RemoveOne)) => active.stacks > 1,
            (_, expiry) => expiry == Some(StackExpiry::Refresh),
        };
        let (rhythm, before) = (active.rhythm().filter(|_| !goes_on)?, (Phase::Expiry.date(active), None));
        let share = Some(rhythm.share(now)).filter(|share| *share > 0.0)?;
        // That much of the period is paid for, even if the tick gives the effect more time.
        self.active_mut(handle)?.set_rhythm(Some(Rhythm::new(now, rhythm.period)));
        self.reschedule(handle, before);
        self.tick_by(handle, share, None);
        Some(())
    }

    /// Without a `cause`, the effect's latest application is the cause.
    pub(crate) fn tick(&mut self, handle: EffectHandle, cause: Option<EventId>) {
        self.tick_by(handle, 1.0, cause);
    }

    #[inline(never)]
    fn tick_by(&mut self, handle: EffectHandle, share: f64, cause: Option<EventId>) -> Option<()> {
        let definition =
            self.library.effect(self.active(handle).filter(|active| active.is_on)?.spec.effect)?;
        let (mut spec, frame) = self.detach(handle)?;
        let cause = self.announce_tick(handle, spec.effect, frame.stacks, cause.or(frame.cause));
        if !definition.samples.is_empty() {
            self.sample(handle, cause);
            self.note_altered(handle);
            self.settle(cause);
        }
        self.execute(definition, &mut spec, &Frame { share, cause, spec_is_kept: false, ..frame });
        Some(())
    }

    #[inline(always)]
    fn announce_tick(
        &mut self,
        handle: EffectHandle,
        effect: EffectId,
        stacks: u32,
        cause: Option<EventId>,
    ) -> Option<EventId> {
        Some(self.emit(Interest::EFFECTS, handle.actor, cause, move || EventKind::Ticked {
            effect,
            handle,
            stacks,
        }))
    }
}
