//! An execution: an instant effect, or one tick.

use crate::Spec;
use crate::eval::{Frame, Scope};
use crate::library::EffectDef;
use crate::sim::backlog::{Job, Patience};
use crate::sim::engine::Engine;
use crate::write::{BaseChange, CueCall, KernelWork, cues, vars};

impl Engine<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn execute(&mut self, definition: &EffectDef, spec: &mut Spec, frame: &mut Frame) {
        let first_change = self.world.kernels.own_changes.len();
        frame.is_tallied = !definition.cues.is_empty();
        self.execute_from(0, definition, spec, frame);
        if frame.is_tallied {
            self.send_execution_cues(definition, spec, frame, first_change);
            frame.is_tallied = false;
        }
    }

    /// The modifiers from the `first` on, and then the steps.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn execute_from(
        &mut self,
        first: usize,
        definition: &EffectDef,
        spec: &mut Spec,
        frame: &Frame,
    ) {
        let mut next = first;
        if next < definition.executed.len() {
            let reached = self.run_kernel(KernelWork::Modifiers(definition, first), spec, frame);
            next = reached.map_or(first, |progress| progress.next);
        }
        if next == definition.executed.len() || self.execute_modifiers(next, definition, spec, frame) {
            self.run_steps(&definition.execution, spec, frame, 0.0);
        }
    }

    /// Says false if the rest of the execution has to wait.
    #[inline(never)]
    fn execute_modifiers(
        &mut self,
        first: usize,
        definition: &EffectDef,
        spec: &mut Spec,
        frame: &Frame,
    ) -> bool {
        for (place, modifier) in definition.executed.iter().enumerate().skip(first) {
            if self.must_wait(Patience::Part) {
                self.postpone(Job::Execute { spec: spec.clone(), frame: *frame, modifier: place });
                return false;
            }
            vars::read(self.world.view, spec, frame);
            let magnitude = self.world.evaluate(frame.source, frame.cause, |evaluator| {
                evaluator.magnitude(definition, modifier, &Scope::new(spec, frame))
            });
            if let Some(magnitude) = magnitude {
                self.execute_change(spec, frame, BaseChange::of_modifier(modifier, magnitude, frame.share));
            }
        }
        true
    }

    /// `first_change` is the place of the execution's first among the own changes.
    #[inline(never)]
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
        let mut all = std::mem::take(&mut self.world.kernels.own_changes);
        let changes = Some(all.get(first_change..).unwrap_or_default());
        for cue in &definition.cues {
            cues::send(&mut self.world, &CueCall { changes, ..CueCall::new(*cue, spec, frame) });
        }
        all.truncate(first_change);
        self.world.kernels.own_changes = all;
    }
}
