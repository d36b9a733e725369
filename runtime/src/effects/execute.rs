//! Executions: an instant effect, or one tick.

use super::Spec;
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
            let magnitude = self.evaluate(frame.source, frame.cause, |evaluator| {
                evaluator.magnitude(definition, modifier, &Scope::new(spec, frame))
            });
            if let Some(magnitude) = magnitude {
                self.execute_change(spec, frame, modifier.attribute, modifier.op, magnitude);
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
        let Some(active) = self.active_mut(handle) else { return };
        let before = (Phase::Expiry.date(active), None);
        active.rhythm.iter_mut().for_each(|rhythm| rhythm.tick += 1);
        self.reschedule(handle, before);
        self.tick(handle, None);
    }

    /// Without a `cause`, the effect's latest application is the cause.
    pub(crate) fn tick(&mut self, handle: EffectHandle, cause: Option<EventId>) {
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
        self.execute(definition, &mut spec, &frame);
        self.work.spares.recycle(spec);
    }
}
