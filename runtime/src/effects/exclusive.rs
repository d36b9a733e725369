//! Groups of effects of which only the highest rank works.

use super::ActiveEffect;
use crate::formula::Scope;
use crate::library::EffectDef;
use crate::world::Engine;
use crate::{EffectHandle, EventId};

impl ActiveEffect {
    /// Whether only its group could inhibit it.
    fn is_contender(&self) -> bool {
        self.is_on || self.upkeep.is_outranked
    }

    fn beats(&self, other: &Self) -> bool {
        self.upkeep.rank > other.upkeep.rank
            || (self.upkeep.rank == other.upkeep.rank && self.serial < other.serial)
    }
}

impl Engine<'_> {
    /// From the spec that the effect has kept, with its present stacks and vars. A rank whose formula fails is 0.
    #[inline]
    pub(crate) fn rank(&mut self, definition: &EffectDef, handle: EffectHandle) -> Option<()> {
        let ((_, rank), active) = (definition.exclusive.as_ref()?, self.active(handle)?);
        let rank = self.evaluate(active.spec.source, Some(active.cause), |evaluator| {
            let active = evaluator.view.actors.get(handle.actor)?.effects.get(handle.serial)?;
            evaluator.finite(rank, &Scope::of_active(handle.actor, active, evaluator.view.now()))
        });
        self.active_mut(handle)?.upkeep.rank = rank.unwrap_or(0.0);
        Some(())
    }

    /// The other contenders in an effect's group.
    fn rivals(&self, handle: EffectHandle) -> impl Iterator<Item = &ActiveEffect> {
        let group_of =
            |active: &ActiveEffect| Some(self.library.effect(active.spec.effect)?.exclusive.as_ref()?.0);
        let (group, holder) = (self.active(handle).and_then(group_of), self.view.actors.get(handle.actor));
        let others = holder.filter(|_| group.is_some()).into_iter().flat_map(|state| state.effects.iter());
        others.filter(move |other| {
            other.serial != handle.serial && other.is_contender() && group_of(other) == group
        })
    }

    /// Has the best of the others look again, for when this one gives way. It looks before any other effect does, so
    /// that no query sees the group empty in between.
    pub(super) fn queue_best_rival(&mut self, handle: EffectHandle) {
        let best = self.rivals(handle).reduce(|best, next| if next.beats(best) { next } else { best });
        if let Some(serial) = best.filter(|best| !best.is_on).map(|best| best.serial) {
            self.work.agenda.queue_heir(EffectHandle { serial, ..handle });
        }
    }

    /// Whether an effect in a group is to be on, given whether its `ongoing` holds. The one that it displaces goes
    /// off first, so that the two never count together.
    pub(super) fn contend(
        &mut self,
        handle: EffectHandle,
        is_eligible: bool,
        cause: Option<EventId>,
    ) -> bool {
        self.work.memory.effort +=
            self.view.actors.get(handle.actor).map_or(0, |state| state.effects.len() as u64 / 8);
        let is_beaten =
            self.active(handle).is_some_and(|own| self.rivals(handle).any(|rival| rival.beats(own)));
        self.active_mut(handle)
            .into_iter()
            .for_each(|own| own.upkeep.is_outranked = is_eligible && is_beaten);
        if !is_eligible || is_beaten {
            self.queue_best_rival(handle);
            return false;
        }
        let displaced: smallvec::SmallVec<[u64; 1]> =
            self.rivals(handle).filter(|rival| rival.is_on).map(|rival| rival.serial).collect();
        for rival in displaced.into_iter().map(|serial| EffectHandle { serial, ..handle }) {
            self.switch(rival, false, cause);
            self.active_mut(rival).into_iter().for_each(|rival| rival.upkeep.is_outranked = true);
            self.work.agenda.note_switched(rival);
        }
        true
    }
}
