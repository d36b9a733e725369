use crate::ClockId;
use crate::state::ActiveEffect;
use crate::{ActorId, EffectHandle, Micros, Spec, Tooltip, View};

/// A look at an active effect.
#[derive(Clone, Copy, Debug)]
pub struct EffectInfo<'a> {
    pub(super) holder: ActorId,
    pub(super) view: &'a View,
    pub(super) active: &'a ActiveEffect,
}

impl<'a> EffectInfo<'a> {
    /// Its handle.
    pub fn handle(&self) -> EffectHandle {
        self.active.handle(self.holder)
    }

    /// Its effect, source, level, context and caller values.
    pub fn spec(&self) -> &'a Spec {
        &self.active.spec
    }

    /// Its `vars`, each with its name.
    pub fn vars(&self) -> impl Iterator<Item = (&'a str, f64)> + use<'a> {
        let declared =
            self.view.library().effect(self.active.spec.effect).into_iter().flat_map(|effect| &effect.vars);
        declared.map(|(name, _)| &**name).zip(self.active.spec.extras.vars.iter().copied())
    }

    /// Its text and its numbers.
    pub fn tooltip(&self) -> Tooltip<'a> {
        Tooltip::of_active(self.view, self.holder, self.active)
    }

    /// How many stacks it has.
    pub fn stacks(&self) -> u32 {
        self.active.stacks
    }

    /// Whether its `ongoing` query is failing, or another in its exclusive group outranks it.
    pub fn is_inhibited(&self) -> bool {
        !self.active.is_on
    }

    /// The clock whose seconds or turns its times are in.
    pub fn clock(&self) -> ClockId {
        self.active.clock()
    }

    /// Its latest duration; `None` if it stays until it is removed.
    pub fn duration(&self) -> Option<Micros> {
        self.active.timer.duration()
    }

    /// The time until its timer runs out; `None` if it stays until it is removed.
    pub fn remaining(&self) -> Option<Micros> {
        self.active.remaining(self.view)
    }
}
