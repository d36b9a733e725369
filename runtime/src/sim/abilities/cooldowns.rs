//! Changes to running cooldowns.

use gasworks_schemas::assets::CooldownChange;
use smallvec::SmallVec;

use crate::sim::engine::Engine;
use crate::state::AbilitySelector;
use crate::write::{WorldMut, recharges};
use crate::{ActorId, EffectHandle, EffectId, EventId, Micros};

/// The owner's active effects that its matching abilities name as their cooldown.
fn cooldown_effects(
    world: &mut WorldMut<'_>,
    owner: ActorId,
    selector: &AbilitySelector<'_>,
) -> SmallVec<[EffectHandle; 2]> {
    let library = world.library;
    let Some(state) = world.view.actors.get(owner) else { return SmallVec::new() };
    let grants = state.abilities.grants.iter().filter(|grant| selector.matches(grant.slot, library));
    let mut named: SmallVec<[EffectId; 4]> =
        grants.filter_map(|grant| library.ability(grant.slot.ability)?.cooldown.as_ref()?.effect).collect();
    named.sort_unstable();
    named.dedup();
    world.memory.fuel += (state.abilities.grants.len() + named.len() * state.effects.len()) as u64 / 16;
    named
        .into_iter()
        .flat_map(|effect| state.effects.copies_of(effect))
        .map(|active| active.handle(owner))
        .collect()
}

impl Engine<'_> {
    /// Gives how many were running.
    pub fn change_cooldowns(
        &mut self,
        owner: ActorId,
        selector: &AbilitySelector<'_>,
        change: CooldownChange,
        amount: f64,
        cause: Option<EventId>,
    ) -> usize {
        let Some(abilities) = self.world.view.abilities_of(owner) else { return 0 };
        let serials = abilities.recharges.serials(|recharge| selector.matches(recharge.slot, self.library));
        for serial in &serials {
            recharges::retime(&mut self.world, owner, *serial, change, amount, cause);
        }
        let effects = cooldown_effects(&mut self.world, owner, selector);
        for effect in &effects {
            self.change_cooldown_effect(*effect, change, amount, cause);
        }
        self.settle(cause);
        serials.len() + effects.len()
    }

    fn change_cooldown_effect(
        &mut self,
        effect: EffectHandle,
        change: CooldownChange,
        amount: f64,
        cause: Option<EventId>,
    ) {
        let Some(active) = self.world.view.active(effect) else { return };
        let now = active.now(self.world.view);
        let speed = active.upkeep.speed.unwrap_or(1.0);
        let left = match (change, active.timer.remaining(now)) {
            (CooldownChange::Reset, _) => Micros::ZERO,
            (CooldownChange::Shorten, Some(left)) => Micros::from_seconds(left.seconds() - amount),
            (CooldownChange::Lengthen, Some(left)) => Micros::from_seconds(left.seconds() + amount),
            (CooldownChange::SpeedUp, Some(left)) if amount > 0.0 => {
                Micros::from_seconds(left.seconds() * speed / amount)
            }
            _ => return,
        };
        if left == Micros::ZERO {
            return self.remove(effect, None, None, cause);
        }
        self.alter(effect, cause, |active| {
            active.timer.set_remaining(now, left, None);
            if change == CooldownChange::SpeedUp {
                active.upkeep.speed = (amount != 1.0).then_some(amount);
            }
        });
    }
}
