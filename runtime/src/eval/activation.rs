//! The checks that an activation goes through. They change nothing, so a game can ask ahead.

use gasworks_schemas::assets::{Instancing, NetPolicy};

use super::costs::Prices;
use super::evaluator::Evaluator;
use super::scope::{Frame, Scope};
use crate::library::AbilityDef;
use crate::state::{Abilities, Actor, Slot};
use crate::{ActorId, Denial, Library, Payload, PinValue, Spec, TagId};

/// On one actor. Abilities that breed would otherwise fill the memory.
const MAX_INSTANCES: usize = 1024;

impl Evaluator<'_> {
    /// Gives the level that it would start at.
    pub fn check_activation(&mut self, owner: ActorId, slot: Slot, payload: &Payload) -> Result<f64, Denial> {
        let library = self.view.library();
        let state = self.view.actors.get(owner).ok_or(Denial::NotGranted)?;
        let level = state.abilities.best_grant(slot).ok_or(Denial::NotGranted)?.level;
        let definition = library.ability(slot.ability).ok_or(Denial::Broken)?;
        let level = self
            .known(|evaluator| evaluator.tuned_level(definition, owner, slot.item, level))
            .ok_or(Denial::Role)?;
        let spec = Spec::blank(library.effect_for(slot.ability), owner).with_level(level);
        let frame = Frame {
            locals: self.memory.locals.len(),
            ..Frame::of_ability(owner, payload.targets.first(), slot.item)
        };
        self.memory.locals.push(payload.magnitude);
        if !definition.graph.variables.is_empty() {
            self.push_variables(definition, &state.abilities, slot);
        }
        let verdict = self.known(|evaluator| {
            evaluator.may_start(definition, state, slot, payload, &Scope::new(&spec, &frame))
        });
        self.memory.locals.truncate(frame.locals);
        verdict.unwrap_or(Err(Denial::Role))?;
        Ok(level)
    }

    /// The check of its `range` alone.
    #[cfg(feature = "net")]
    pub fn check_range(&mut self, owner: ActorId, slot: Slot, aim: &crate::Targets) -> Result<(), Denial> {
        let library = self.view.library();
        let abilities = self.view.abilities_of(owner).ok_or(Denial::NotGranted)?;
        let definition = library.ability(slot.ability).ok_or(Denial::Broken)?;
        let grant = abilities.best_grant(slot).or(abilities.grants.iter().find(|grant| grant.slot == slot));
        let level = self.tuned_level(definition, owner, slot.item, grant.ok_or(Denial::NotGranted)?.level);
        let spec = Spec::blank(library.effect_for(slot.ability), owner).with_level(level);
        let frame =
            Frame { locals: self.memory.locals.len(), ..Frame::of_ability(owner, aim.first(), slot.item) };
        self.memory.locals.push(0.0);
        self.push_variables(definition, abilities, slot);
        let verdict = self.in_range(definition, aim, &Scope::new(&spec, &frame));
        self.memory.locals.truncate(frame.locals);
        verdict
    }

    /// As an activation would find them.
    pub(super) fn push_variables(&mut self, definition: &AbilityDef, abilities: &Abilities, slot: Slot) {
        let count = definition.graph.variables.len();
        let running =
            abilities.instances.iter().find(|other| other.slot == slot).map(|instance| &instance.values);
        let kept = abilities.kept.iter().find(|(other, _)| *other == slot).map(|(_, values)| values);
        match running.or(kept) {
            Some(values) if definition.instancing == Instancing::PerActor => {
                self.memory.locals.extend(values[..count].iter().map(PinValue::number));
            }
            _ => self.memory.locals.extend(definition.graph.slots[..count].iter().map(|(_, number)| *number)),
        }
    }

    /// In the order of the rules. The scope's source is the owner, whose `state` this is.
    #[inline]
    fn may_start(
        &mut self,
        definition: &AbilityDef,
        state: &Actor,
        slot: Slot,
        payload: &Payload,
        scope: &Scope<'_>,
    ) -> Result<(), Denial> {
        let owner = scope.frame.source;
        let abilities = &*state.abilities;
        self.memory.fuel += abilities.instances.len() as u64 / 16;
        if !abilities.role.allows(definition.net)
            || (self.view.is_replaying() && definition.net == NetPolicy::LocalOnly)
        {
            return Err(Denial::Role);
        }
        if definition.instancing == Instancing::PerActor
            && !definition.retrigger
            && abilities.is_running(slot)
        {
            return Err(Denial::AlreadyActive);
        }
        if !payload.is_free {
            self.off_cooldown(definition, owner, slot)?;
            self.cooldowns_are_finite(definition, scope)?;
            self.price(definition, scope, &mut Prices::new())?;
        }
        unblocked(self.view.library(), definition, state, slot)?;
        self.meets(definition.requires.as_ref(), owner, scope).map_err(Denial::Requires)?;
        let instigator = payload.instigator.unwrap_or(owner);
        self.meets(definition.source_requires.as_ref(), instigator, scope).map_err(Denial::SourceRequires)?;
        self.meets(definition.target_requires.as_ref(), scope.frame.target, scope)
            .map_err(Denial::TargetRequires)?;
        self.in_range(definition, &payload.targets, scope)?;
        if abilities.instances.len() < MAX_INSTANCES { Ok(()) } else { Err(Denial::TooManyInstances) }
    }
}

#[inline]
fn unblocked(library: &Library, definition: &AbilityDef, owner: &Actor, slot: Slot) -> Result<(), Denial> {
    let stops = |blocks: &[TagId], spares: &[TagId]| {
        library.any_tag_matches(&definition.tags, blocks)
            && !library.any_tag_matches(&definition.tags, spares)
    };
    for running in owner.abilities.instances.iter() {
        let other = running.slot.ability;
        if other != slot.ability
            && library.ability(other).is_some_and(|other| stops(&other.blocks, &other.spares))
        {
            return Err(Denial::BlockedByAbility(other));
        }
    }
    if library.overview().has_blocking_effects {
        for active in owner.effects.iter() {
            if active.is_on
                && library
                    .effect(active.spec.effect)
                    .is_some_and(|effect| stops(&effect.blocks, &effect.spares))
            {
                return Err(Denial::BlockedByEffect(active.spec.effect));
            }
        }
    }
    Ok(())
}
