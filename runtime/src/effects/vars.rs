//! The numbers that an active effect keeps.
//!
//! They live in its spec. Steps run on a copy of that, which is brought up to date before each of them.

use std::sync::Arc;

use super::{ActiveEffect, Spec};
use crate::formula::{Evaluator, Frame, Scope};
use crate::library::EffectDef;
use crate::world::Engine;
use crate::{EffectHandle, EventId, EventKind, Interest};

impl Spec {
    /// An application starts from the values of the stack that it would join.
    pub(super) fn inherit_vars(&mut self, definition: &EffectDef, stack: Option<&ActiveEffect>) {
        if definition.vars.is_empty() && self.extras.vars.is_empty() {
            return;
        }
        self.extras.vars.clear();
        self.extras.vars.extend(stack.into_iter().flat_map(|stack| &stack.spec.extras.vars).copied());
        self.extras.vars.resize(definition.vars.len(), 0.0);
    }

    /// In order, each seeing those before it. One whose formula fails keeps its value.
    pub(super) fn work_out_vars(
        &mut self,
        evaluator: &mut Evaluator<'_>,
        definition: &EffectDef,
        frame: &Frame,
    ) {
        for (place, (_, formula)) in definition.vars.iter().enumerate() {
            if let Some(value) = evaluator.finite(formula, &Scope::new(self, frame)) {
                self.extras.vars[place] = value;
            }
        }
    }
}

impl Engine<'_> {
    #[inline(always)]
    pub(super) fn read_vars(&self, spec: &mut Spec, frame: &Frame) {
        if !spec.extras.vars.is_empty() {
            self.copy_vars(spec, frame);
        }
    }

    #[inline(never)]
    fn copy_vars(&self, spec: &mut Spec, frame: &Frame) {
        if let Some(active) = frame.keeper().and_then(|handle| self.active(handle)) {
            spec.extras.vars.clone_from(&active.spec.extras.vars);
        }
    }

    pub(super) fn set_var(&mut self, spec: &mut Spec, frame: &Frame, place: usize, value: f64) -> Option<()> {
        *spec.extras.vars.get_mut(place)? = value;
        let handle = frame.keeper()?;
        let kept = self.active_mut(handle)?.spec.extras.vars.get_mut(place).filter(|kept| **kept != value)?;
        *kept = value;
        let cause = self.announce_var(handle, place, frame.cause);
        self.note_altered(handle);
        self.settle(cause);
        Some(())
    }

    /// Gives an effect the vars of an application that has landed or joined.
    #[inline]
    pub(super) fn keep_vars(&mut self, handle: EffectHandle, spec: &Spec, cause: Option<EventId>) {
        if !spec.extras.vars.is_empty()
            && let Some(active) = self.active_mut(handle)
        {
            active.spec.extras.vars.clone_from(&spec.extras.vars);
            (0..spec.extras.vars.len()).for_each(|place| _ = self.announce_var(handle, place, cause));
        }
    }

    fn announce_var(
        &mut self,
        handle: EffectHandle,
        place: usize,
        cause: Option<EventId>,
    ) -> Option<EventId> {
        let spec = &self.active(handle)?.spec;
        let (effect, value) = (spec.effect, *spec.extras.vars.get(place)?);
        let (name, _) = self.library.effect(effect)?.vars.get(place)?;
        let event = || EventKind::VarSet { effect, handle, name: Arc::clone(name), value };
        Some(self.emit(Interest::EFFECTS, handle.actor, cause, event))
    }
}
