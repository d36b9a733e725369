//! What formulas and the game can read of an actor's abilities.

use super::state::Slot;
use crate::formula::{Evaluator, Frame, Scope};
use crate::{AbilityId, ActorId, Denial, Spec};

/// A number of charges that reads another's, through attributes, stops here.
const DEEPEST_COUNT: u32 = 8;

impl Evaluator<'_> {
    /// At least 1.
    pub(super) fn most_charges(&mut self, owner: ActorId, slot: Slot, level: f64) -> u32 {
        let library = self.view.library();
        let cooldown = library.ability(slot.ability).and_then(|definition| definition.cooldown.as_ref());
        let Some(cooldown) = cooldown.filter(|_| self.memory.counting_charges < DEEPEST_COUNT) else {
            return 1;
        };
        let spec = Spec::blank(library.effect_for(slot.ability), owner).with_level(level);
        self.memory.counting_charges += 1;
        let most = self.finite(&cooldown.charges, &Scope::new(&spec, &Frame::new(owner, owner)));
        self.memory.counting_charges -= 1;
        most.map_or(1, |most| (most as u32).max(1))
    }

    /// Those left, and the most.
    pub(crate) fn charges_of(&mut self, owner: ActorId, slot: Slot) -> (u32, u32) {
        let Some(state) = self.view.actors.remains(owner) else { return (0, 0) };
        let recharge = state.abilities.recharge(slot);
        let level = recharge
            .map(|recharge| recharge.level)
            .or(state.abilities.best_grant(slot).map(|grant| grant.level));
        let most = self.most_charges(owner, slot, level.unwrap_or(1.0));
        (most.saturating_sub(recharge.map_or(0, |recharge| recharge.spent)), most)
    }

    /// Infinite if it waits for a tag that no timer will take away.
    pub(super) fn cooldown_of(&mut self, owner: ActorId, slot: Slot) -> f64 {
        let definition = self.view.library().ability(slot.ability);
        match definition.map(|definition| self.off_cooldown(definition, owner, slot)) {
            Some(Err(Denial::Cooldown { remaining, .. })) => {
                remaining.map_or(f64::INFINITY, |left| left.seconds())
            }
            _ => 0.0,
        }
    }

    fn slots_of(&self, owner: ActorId, ability: AbilityId) -> impl Iterator<Item = Slot> + use<> {
        let state = self.view.actors.remains(owner);
        state.map(|state| state.abilities.slots(|grant| grant.slot.ability == ability)).into_iter().flatten()
    }

    /// With several items, of the one that is ready first.
    pub fn cooldown(&mut self, owner: ActorId, ability: AbilityId) -> f64 {
        let soonest =
            self.slots_of(owner, ability).map(|slot| self.cooldown_of(owner, slot)).reduce(f64::min);
        soonest.unwrap_or_else(|| self.cooldown_of(owner, Slot { ability, item: None }))
    }

    /// With several items, of them all.
    pub fn charges(&mut self, owner: ActorId, ability: AbilityId) -> f64 {
        self.slots_of(owner, ability).fold(0.0, |sum, slot| sum + f64::from(self.charges_of(owner, slot).0))
    }
}
