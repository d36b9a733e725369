//! The values that `snapshot(…)` freezes in a spec.

use gasworks_schemas::formula::{Read, Who};

use super::evaluator::{Evaluator, Memory};
use super::scope::{Frame, Scope};
use crate::base::CowPooled;
use crate::library::EffectDef;
use crate::state::Extras;
use crate::{ActorId, AttributeId, Context, EffectId, Spec, View};

/// A spec at level 1, with its snapshots of the source. A world that is in the middle of a change gives its `memory`.
#[inline(always)]
pub(crate) fn make_spec(view: &View, effect: EffectId, source: ActorId, memory: Option<&mut Memory>) -> Spec {
    let definition = view.library().effect(effect);
    let signature = definition.map(|definition| definition.signature).unwrap_or_default();
    let extras = match definition {
        Some(definition) if !definition.captures.is_empty() => {
            snapshots(view, effect, definition, source, memory)
        }
        _ => CowPooled::BLANK,
    };
    Spec { effect, signature, is_response: false, source, level: 1.0, context: Context::BLANK, extras }
}

/// It gives only the extras, so that the caller's spec can stay in registers.
#[inline(never)]
fn snapshots(
    view: &View,
    effect: EffectId,
    definition: &EffectDef,
    source: ActorId,
    memory: Option<&mut Memory>,
) -> CowPooled<Extras> {
    let mut spec = Spec::blank(effect, source);
    match memory {
        Some(memory) => Evaluator::new(view, memory, None).capture_source(&mut spec, definition),
        // Between calls every stored value is up to date, and most snapshots are of one.
        None if copy_stored(view, &mut spec, definition) => {}
        None => Evaluator::new(view, &mut Memory::default(), None).capture_source(&mut spec, definition),
    }
    spec.extras
}

/// Takes the snapshots if each is an attribute that the source has, and says whether it did.
fn copy_stored(view: &View, spec: &mut Spec, definition: &EffectDef) -> bool {
    let Some(source) = view.actors.last_known(spec.source) else { return false };
    let captured = &mut spec.extras.captured;
    for capture in &definition.captures {
        if let Some((Who::Source, Read::Current(attribute))) = capture.read
            && let Some(value) = source.attributes.current(AttributeId(attribute))
        {
            captured.push(value);
        } else {
            captured.clear();
            return false;
        }
    }
    true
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
