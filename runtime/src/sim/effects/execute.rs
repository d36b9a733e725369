//! An execution: an instant effect, or one tick.

use super::change::BaseChange;
use crate::Spec;
use crate::eval::{Frame, Scope};
use crate::library::{EffectDef, ModifierDef};
use crate::sim::backlog::{Job, Patience};
use crate::sim::engine::Engine;
use crate::write::{CueCall, cues, vars};
use gasworks_schemas::assets::Op;

impl Engine<'_> {
    #[inline]
    pub(super) fn execute(&mut self, definition: &EffectDef, spec: &mut Spec, frame: &mut Frame) {
        if definition.cues.is_empty() {
            return self.execute_from(0, definition, spec, frame);
        }
        let first_change = self.call.own_changes.len();
        frame.is_tallied = true;
        self.execute_from(0, definition, spec, frame);
        self.send_execution_cues(definition, spec, frame, first_change);
        frame.is_tallied = false;
    }

    /// The modifiers from the `first` on, and then the steps.
    #[inline]
    pub(crate) fn execute_from(
        &mut self,
        first: usize,
        definition: &EffectDef,
        spec: &mut Spec,
        frame: &Frame,
    ) {
        let mut place = first;
        while let Some(modifier) = definition.executed.get(place) {
            if self.must_wait(Patience::Part) {
                return self.postpone_execution(spec, frame, place);
            }
            vars::read(self.world.view, spec, frame);
            if let Some(magnitude) = self.magnitude(definition, modifier, spec, frame) {
                let ModifierDef { attribute, op, .. } = *modifier;
                let share = if matches!(op, Op::Add | Op::AddFinal) { frame.share } else { 1.0 };
                self.execute_change(spec, frame, BaseChange { attribute, op, magnitude: magnitude * share });
            }
            place += 1;
        }
        self.run_steps(&definition.execution, spec, frame, 0.0);
    }

    #[cold]
    fn postpone_execution(&mut self, spec: &Spec, frame: &Frame, modifier: usize) {
        self.postpone(Job::Execute { spec: spec.clone(), frame: *frame, modifier });
    }

    /// Scaled by stacks. `None` if the modifier does not count, or with a warning, if it is not finite.
    #[inline]
    fn magnitude(
        &mut self,
        definition: &EffectDef,
        modifier: &ModifierDef,
        spec: &Spec,
        frame: &Frame,
    ) -> Option<f64> {
        match modifier.magnitude.constant() {
            Some(constant)
                if frame.stacks == 1 && modifier.always_counts() && self.world.may_skip_evaluator() =>
            {
                Some(constant)
            }
            _ => self.world.evaluate(frame.source, frame.cause, |evaluator| {
                evaluator.magnitude(definition, modifier, &Scope::new(spec, frame))
            }),
        }
    }

    /// `first_change` is the place of the execution's first among the own changes.
    pub(crate) fn send_execution_cues(
        &mut self,
        definition: &EffectDef,
        spec: &Spec,
        frame: &Frame,
        first_change: usize,
    ) {
        if self.call.backlog.is_unwinding() {
            return self.postpone(Job::Cues { spec: spec.clone(), frame: *frame, first_change });
        }
        let changes = Some(self.call.own_changes.get(first_change..).unwrap_or_default());
        for cue in &definition.cues {
            cues::send(&mut self.world, &CueCall { changes, ..CueCall::new(*cue, spec, frame) });
        }
        self.call.own_changes.truncate(first_change);
    }
}
