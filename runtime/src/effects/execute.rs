//! Executions: an instant effect, or one tick.

use gasworks_schemas::assets::{Op, StackExpiry};
use gasworks_schemas::check::SHORTEST_PERIOD;

use super::{Rhythm, Spec};
use crate::cues::CueCall;
use crate::formula::{Frame, Scope};
use crate::library::EffectDef;
use crate::world::{Engine, Phase};
use crate::{CuePhase, EffectHandle, EventId, EventKind, Interest};

impl Engine<'_> {
    pub(super) fn execute(&mut self, definition: &EffectDef, spec: &mut Spec, frame: &Frame) {
        let (tally, frame) =
            (self.work.tally.len(), &Frame { is_tallied: !definition.cues.is_empty(), ..*frame });
        for modifier in &definition.executed {
            self.read_vars(spec, frame);
            let magnitude = self.evaluate(frame.source, frame.cause, |evaluator| {
                evaluator.magnitude(definition, modifier, &Scope::new(spec, frame))
            });
            if let Some(magnitude) = magnitude {
                let share = if matches!(modifier.op, Op::Add | Op::AddFinal) { frame.share } else { 1.0 };
                self.execute_change(spec, frame, modifier.attribute, modifier.op, magnitude * share);
            }
        }
        self.run_steps(&definition.execution, spec, frame, &[]);
        for cue in &definition.cues {
            self.send_cue(
                &CueCall { tally: Some(tally), ..CueCall::new(*cue, spec, frame) },
                CuePhase::Executed,
            );
        }
        self.work.tally.truncate(tally);
    }

    /// A tick that the schedule found due. An inhibited effect loses it, but keeps its rhythm.
    pub(crate) fn beat(&mut self, handle: EffectHandle) {
        let (period, now) = (self.live_period(handle), self.view.now());
        let Some(active) = self.active_mut(handle) else { return };
        let before = (Phase::Expiry.date(active), None);
        active.rhythm = active.rhythm.map(|rhythm| match period.filter(|period| *period != rhythm.period) {
            Some(period) => Rhythm::new(now, period),
            None => Rhythm { tick: rhythm.tick + 1, ..rhythm },
        });
        self.reschedule(handle, before);
        self.tick(handle, None);
    }

    /// `None` leaves the period as it is. A live one is never under 1 ms.
    fn live_period(&mut self, handle: EffectHandle) -> Option<f64> {
        let active = self.active(handle).filter(|active| active.spec.period.is_none())?;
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
        let (rhythm, before) = (active.rhythm.filter(|_| !goes_on)?, (Phase::Expiry.date(active), None));
        let share = Some(rhythm.share(now)).filter(|share| *share > 0.0)?;
        // That much of the period is paid for, even if the tick gives the effect more time.
        self.active_mut(handle)?.rhythm = Some(Rhythm::new(now, rhythm.period));
        self.reschedule(handle, before);
        self.tick_by(handle, share, None);
        Some(())
    }

    /// Without a `cause`, the effect's latest application is the cause.
    pub(crate) fn tick(&mut self, handle: EffectHandle, cause: Option<EventId>) {
        self.tick_by(handle, 1.0, cause);
    }

    fn tick_by(&mut self, handle: EffectHandle, share: f64, cause: Option<EventId>) {
        let definition = self
            .active(handle)
            .filter(|active| active.is_on)
            .and_then(|active| self.library.effect(active.spec.effect));
        let Some(definition) = definition else { return };
        let Some((mut spec, mut frame)) = self.detach(handle) else { return };
        let (effect, stacks) = (spec.effect, frame.stacks);
        frame.cause = Some(self.emit(Interest::EFFECTS, handle.actor, cause.or(frame.cause), || {
            EventKind::Ticked { effect, handle, stacks }
        }));
        if !definition.samples.is_empty() {
            self.sample(handle, frame.cause);
            self.note_altered(handle);
            self.settle(frame.cause);
        }
        self.execute(definition, &mut spec, &Frame { share, ..frame });
        self.work.spares.recycle(spec);
    }
}
