//! What an instance gives actors until it ends: stacks, tags and cues.

use smallvec::SmallVec;

use crate::eval::{Frame, stack_to_join};
use crate::sim::actions::Outcome;
use crate::sim::engine::Engine;
use crate::state::{Action, Holder, Instance, ScopedGrant, Slot, TagChange};
use crate::write::looping_cues;
use crate::{AbilityHandle, ActorId, EffectHandle, EffectId, EventId, Refusal, Spec, View};

/// What an actor has given to others until something of its own ends, each with how many.
pub(crate) struct OutsideGrants {
    by_instances: Vec<(AbilityHandle, Slot, ScopedGrant, u32)>,
    /// The lender and what effect it is, and then the effect that has its stacks.
    by_effects: Vec<(EffectHandle, EffectId, EffectHandle, u32)>,
}

impl OutsideGrants {
    pub fn of(view: &View, actor: ActorId) -> Self {
        let mut all = Vec::new();
        for instance in view.abilities_of(actor).map_or(&[][..], |abilities| &abilities.instances) {
            let handle = AbilityHandle { actor, serial: instance.serial };
            let outside = instance.scoped_grants.iter().filter(|(grant, _)| grant.holder() != actor);
            all.extend(outside.map(|(grant, count)| (handle, instance.slot, *grant, *count)));
        }
        let mut by_effects = Vec::new();
        for active in view.actors.get(actor).into_iter().flat_map(|state| state.effects.iter()) {
            let outside = active.upkeep.lent.iter().filter(|(lent, _)| lent.actor != actor);
            by_effects.extend(
                outside.map(|(lent, count)| (active.handle(actor), active.spec.effect, *lent, *count)),
            );
        }
        Self { by_instances: all, by_effects }
    }
}

pub(crate) struct Lent {
    pub effect: EffectHandle,
    /// False if a full stack has denied it.
    pub has_landed: bool,
}

impl Engine<'_> {
    /// If the instance has ended meanwhile, the grant is taken back at once.
    pub(crate) fn keep_until_ended(
        &mut self,
        handle: AbilityHandle,
        grant: ScopedGrant,
        count: u32,
        cause: Option<EventId>,
    ) {
        let view = &mut *self.world.view;
        let Some(instance) = view.instance_mut(handle) else {
            return self.take_back(handle, grant, count, cause);
        };
        let mut grants = std::mem::take(&mut instance.scoped_grants);
        self.world.memory.fuel += grants.len() as u64 / 64;
        // Only now and then, or an aura on a crowd would look each of its effects up for each of them.
        if grants.len().is_power_of_two() {
            grants.retain(
                |(grant, _)| !matches!(grant, ScopedGrant::Stacks(effect) if view.active(*effect).is_none()),
            );
        }
        match grants.iter_mut().find(|(other, _)| *other == grant) {
            Some((_, total)) => *total = total.saturating_add(count),
            None => grants.push((grant, count)),
        }
        if let Some(instance) = view.instance_mut(handle) {
            instance.scoped_grants = grants;
        }
    }

    /// Lets go of up to `most`, which will then not be taken back. Says how many that was.
    pub(super) fn forget_grant(&mut self, handle: AbilityHandle, grant: ScopedGrant, most: u32) -> u32 {
        self.world.view.instance_mut(handle).map_or(0, |instance| instance.forget_grant(grant, most))
    }

    pub fn take_back(
        &mut self,
        handle: AbilityHandle,
        grant: ScopedGrant,
        count: u32,
        cause: Option<EventId>,
    ) {
        match grant {
            ScopedGrant::Stacks(effect) => self.take_back_stacks(effect, count, handle.actor, cause),
            ScopedGrant::Tag(actor, tag) => self.change_tag(actor, tag, TagChange::RemoveLoose(count), cause),
            ScopedGrant::Cue(actor, tag) => {
                looping_cues::remove(&mut self.world, actor, Holder::Ability(handle), tag, cause)
            }
        }
    }

    /// Those that were lent past the stack's limit go first.
    pub(crate) fn take_back_stacks(
        &mut self,
        effect: EffectHandle,
        mut count: u32,
        lender: ActorId,
        cause: Option<EventId>,
    ) {
        if let Some(active) = self.world.view.active_mut(effect)
            && let Some(spare) = active.upkeep.spare_stacks
        {
            active.upkeep.spare_stacks = Some(spare.saturating_sub(count));
            count -= spare.min(count);
        }
        self.remove(effect, Some(count), Some(lender), cause);
    }

    /// Applies a spec to the frame's target until the instance ends.
    #[inline(never)]
    pub(crate) fn apply_until_ended(
        &mut self,
        instance: AbilityHandle,
        spec: Spec,
        frame: &Frame,
    ) -> Option<EffectHandle> {
        let asked = spec.extras.stacks;
        let lent = self.lend_stacks(spec, frame)?;
        self.keep_until_ended(instance, ScopedGrant::Stacks(lent.effect), asked, frame.cause);
        lent.has_landed.then_some(lent.effect)
    }

    /// Applies a spec to the frame's target, in such a way that its stacks can be taken back.
    pub(crate) fn lend_stacks(&mut self, spec: Spec, frame: &Frame) -> Option<Lent> {
        let asked = spec.extras.stacks;
        let definition = self.library.effect(spec.effect);
        let copies = self.world.view.actors.get(frame.target)?.effects.copies_of(spec.effect);
        let before: SmallVec<[(u64, u32, bool); 4]> =
            copies.map(|copy| (copy.serial, copy.stacks, copy.upkeep.spare_stacks.is_some())).collect();
        self.world.memory.fuel += before.len() as u64 / 4;
        let alike = Spec::blank(spec.effect, spec.source);
        let handle = match self.perform(Action::Apply(spec), frame) {
            Outcome::Applied(Ok(Some(handle))) => handle,
            Outcome::Applied(Err(Refusal::Overflow)) => {
                // The stack is full and denies more, but must stay for as long as this lender would have given it.
                let handle =
                    stack_to_join(self.world.view, definition?, &alike, frame.target)?.handle(frame.target);
                let upkeep = &mut self.world.view.active_mut(handle)?.upkeep;
                upkeep.spare_stacks = Some(upkeep.spare_stacks.unwrap_or(0).saturating_add(asked));
                return Some(Lent { effect: handle, has_landed: false });
            }
            _ => return None,
        };
        let (_, held, was_scoped) =
            before.into_iter().find(|(serial, ..)| *serial == handle.serial).unwrap_or_default();
        // From its first scoped stack on, each join keeps this count.
        if !was_scoped
            && definition.is_some_and(|definition| definition.stacking.is_some())
            && let Some(active) = self.world.view.active_mut(handle)
        {
            active.upkeep.spare_stacks = Some(asked.saturating_sub(active.stacks.saturating_sub(held)));
        }
        Some(Lent { effect: handle, has_landed: true })
    }

    /// After a replay, which rolls back only the giver: the others still hold what they held before. That goes back to
    /// the same instance or effect, or else is taken back. The caller has a batch open, and settles.
    pub fn restore_outside_grants(&mut self, actor: ActorId, before: OutsideGrants) {
        let replayed = OutsideGrants::of(self.world.view, actor);
        for (handle, _, grant, count) in replayed.by_instances {
            self.forget_grant(handle, grant, count);
        }
        for (lender, ..) in replayed.by_effects {
            if let Some(active) = self.world.view.active_mut(lender) {
                active.upkeep.lent.retain(|(lent, _)| lent.actor == actor);
            }
        }
        for (lender, effect, lent, count) in before.by_effects {
            match self.world.view.active_mut(lender).filter(|active| active.spec.effect == effect) {
                Some(active) => active.upkeep.lent.push((lent, count)),
                None => self.take_back_stacks(lent, count, actor, None),
            }
        }
        for (handle, slot, grant, count) in before.by_instances {
            if self.world.view.instance(handle).is_some_and(|instance| instance.slot == slot) {
                self.keep_until_ended(handle, grant, count, None);
            } else {
                self.take_back(handle, grant, count, None);
            }
        }
        // No call of the game's can take off a cue whose ability has let go of it since the checkpoint.
        let Some(state) = self.world.view.actors.get(actor) else { return };
        for hold in state.cues.holds.clone() {
            let Holder::Ability(giver) = hold.holder else { continue };
            let gives = |instance: &Instance| {
                instance.scoped_grants.iter().any(|(grant, _)| *grant == ScopedGrant::Cue(actor, hold.sent))
            };
            if !self.world.view.instance(giver).is_some_and(gives) {
                looping_cues::remove(&mut self.world, actor, hold.holder, hold.sent, None);
            }
        }
    }
}
