//! Applying an effect from a step, and taking its stacks back if that was `until_ended`.

use crate::eval::Frame;
use crate::sim::Engine;
use crate::sim::backlog::{Job, Patience};
use crate::state::Action;
use crate::{AbilityHandle, ActorId, EffectHandle, EventId, Spec};

/// What has to end for stacks to be taken back.
#[derive(Clone, Copy)]
pub(crate) enum Lender {
    Effect(EffectHandle),
    Ability(AbilityHandle),
}

impl Lender {
    /// That of the running steps. `None` if it is over, or was instant.
    pub(super) fn of(spec: &Spec, frame: &Frame, view: &crate::View) -> Option<Self> {
        match spec.extras.doing {
            Some(doing) => Some(Self::Ability(AbilityHandle { actor: frame.source, serial: doing.instance })),
            None => frame.handle.filter(|handle| view.active(*handle).is_some()).map(Self::Effect),
        }
    }
}

impl Engine<'_> {
    /// To the frame's target.
    #[inline]
    pub(crate) fn apply_or_postpone(&mut self, spec: Spec, lender: Option<Lender>, frame: &Frame) {
        if self.must_wait(Patience::Awaited) {
            self.postpone(Job::Apply { spec, target: frame.target, lender, cause: frame.cause });
        } else {
            self.apply_for(spec, lender, frame);
        }
    }

    #[inline]
    pub(crate) fn apply_for(&mut self, spec: Spec, lender: Option<Lender>, frame: &Frame) {
        match lender {
            _ if !self.world.view.may_change(frame.target) => {}
            None => _ = self.perform(Action::Apply(spec), frame),
            Some(Lender::Ability(instance)) => _ = self.apply_until_ended(instance, spec, frame),
            Some(Lender::Effect(lender)) => self.lend_for_effect(lender, spec, frame),
        }
    }

    /// If the lender has ended meanwhile, the stacks are taken back at once.
    #[inline(never)]
    fn lend_for_effect(&mut self, lender: EffectHandle, spec: Spec, frame: &Frame) {
        let stacks = spec.extras.stacks;
        let Some(effect) = self.lend_stacks(spec, frame).map(|lent| lent.effect) else { return };
        let view = &mut *self.world.view;
        let Some(active) = view.active_mut(lender) else {
            return self.take_back_stacks(effect, stacks, lender.actor, frame.cause);
        };
        let mut lent = std::mem::take(&mut active.upkeep.lent);
        self.world.memory.fuel += lent.len() as u64 / 64;
        // Only now and then, or an aura on a crowd would look each of its effects up for each of them.
        if lent.len().is_power_of_two() {
            lent.retain(|(effect, _)| view.active(*effect).is_some());
        }
        match lent.iter_mut().find(|(other, _)| *other == effect) {
            Some((_, total)) => *total = total.saturating_add(stacks),
            None => lent.push((effect, stacks)),
        }
        if let Some(active) = view.active_mut(lender) {
            active.upkeep.lent = lent;
        }
    }

    /// What the effects of an actor that is leaving the world have lent to others. The caller has a batch open.
    pub(crate) fn take_back_loans(&mut self, actor: ActorId, cause: Option<EventId>) {
        let effects = self.world.view.actors.get(actor).into_iter().flat_map(|state| state.effects.iter());
        let loans =
            effects.flat_map(|active| &active.upkeep.lent).filter(|(effect, _)| effect.actor != actor);
        for (effect, stacks) in loans.copied().collect::<Vec<_>>().into_iter().rev() {
            self.take_back_stacks(effect, stacks, actor, cause);
        }
    }
}
