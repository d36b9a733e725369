//! The values that `snapshot(…)` freezes in a spec.

use super::evaluator::{Evaluator, Memory};
use super::scope::{Frame, Scope};
use crate::library::EffectDef;
use crate::{ActorId, EffectId, Spec, View};

/// A spec at level 1, with its snapshots of the source. A world that is in the middle of a change gives its `memory`.
#[inline]
pub(crate) fn make_spec(view: &View, effect: EffectId, source: ActorId, memory: Option<&mut Memory>) -> Spec {
    let mut spec = Spec::blank(effect, source);
    if let Some(definition) = view.library().effect(effect) {
        spec.signature = definition.signature;
        if !definition.captures.is_empty() {
            take_snapshots(view, &mut spec, definition, memory);
        }
    }
    spec
}

#[inline(never)]
fn take_snapshots(view: &View, spec: &mut Spec, definition: &EffectDef, memory: Option<&mut Memory>) {
    match memory {
        Some(memory) => Evaluator::new(view, memory, None).capture_source(spec, definition),
        None => Evaluator::new(view, &mut Memory::default(), None).capture_source(spec, definition),
    }
}

impl Evaluator<'_> {
    /// Takes the snapshots of the source, as making a spec does.
    pub(super) fn capture_source(&mut self, spec: &mut Spec, definition: &EffectDef) {
        let frame = Frame::on(spec.source, None);
        for capture in &definition.captures {
            let value =
                if capture.is_of_source() { self.value(&capture.program, &Scope::bare(&frame)) } else { 0.0 };
            spec.extras.captured.push(value);
        }
    }

    /// Takes the other snapshots, as applying a spec does. A later one may read an earlier one.
    #[inline]
    pub(super) fn capture_target(&mut self, spec: &mut Spec, definition: &EffectDef, frame: &Frame) {
        for (index, capture) in definition.captures.iter().enumerate() {
            if !capture.is_of_source() {
                let value = self.value(&capture.program, &Scope::new(spec, frame));
                spec.extras.captured[index] = value;
            }
        }
    }
}
