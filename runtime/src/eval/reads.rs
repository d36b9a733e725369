//! What a formula can read of an actor.

use gasworks_schemas::formula::{Read, Who};

use super::evaluator::Evaluator;
use super::scope::Scope;
use crate::library::attribute_of;
use crate::state::ActiveEffect;
use crate::{AbilityId, ActorId, AttributeId, EffectId, Micros, NetRole, TagId};

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn read(&mut self, who: Who, read: Read, scope: &Scope<'_>) -> f64 {
        if matches!(read, Read::Distance(_) | Read::Angle(_)) {
            return self.measure(scope.actor(who), read, scope);
        }
        let Some(id) = scope.actor(who) else { return 0.0 };
        if self.view.is_client() && self.is_hidden(id, read) {
            return self.unknown();
        }
        let actor = self.view.actors.last_known(id);
        if scope.notes_missing
            && let Some(attribute) = attribute_of(read)
        {
            self.memory.has_missed |= actor.is_none_or(|actor| !actor.attributes.has(attribute));
        }
        let Some(actor) = actor else { return 0.0 };
        match read {
            Read::Current(attribute) => self.attribute(id, AttributeId(attribute)).current,
            Read::Base(attribute) => self.attribute(id, AttributeId(attribute)).base,
            Read::Bonus(attribute) => {
                let value = self.attribute(id, AttributeId(attribute));
                value.current - value.base
            }
            Read::UpTo(attribute, channel) => self.up_to(id, AttributeId(attribute), channel),
            Read::Has(tag) => f64::from(self.tag_count(id, TagId(tag), false, scope) > 0),
            Read::Count(tag) => f64::from(self.tag_count(id, TagId(tag), false, scope)),
            Read::Stacks(effect, from) => {
                self.memory.fuel += actor.effects.len() as u64 / 16;
                let is_counted = |copy: &&ActiveEffect| {
                    from.is_none_or(|from| scope.actor(from) == Some(copy.spec.source))
                };
                let counted = actor.effects.copies_of(EffectId(effect)).filter(is_counted);
                counted.map(|copy| u64::from(copy.stacks)).sum::<u64>() as f64
            }
            Read::Active(ability) => {
                actor.abilities.instances.iter().filter(|running| running.slot.ability.0 == ability).count()
                    as f64
            }
            Read::Ally(_)
            | Read::Enemy(_)
            | Read::Distance(_)
            | Read::Angle(_)
            | Read::Link(..)
            | Read::Links(_)
            | Read::Spawned(_)
            | Read::Reached(_) => self.relation(id, actor, read, scope),
            Read::Cooldown(ability) => self.cooldown(id, AbilityId(ability)),
            Read::Charges(ability) => self.charges(id, AbilityId(ability)),
            Read::Level(ability) | Read::Param(ability, _) | Read::Cost(ability, _) => {
                self.read_kit(id, AbilityId(ability), read)
            }
            Read::Remaining(effect) => {
                let left = actor.effects.copies_of(EffectId(effect)).map(|copy| copy.remaining(self.view));
                left.map(|left| left.map_or(f64::INFINITY, Micros::seconds)).fold(0.0, f64::max)
            }
        }
    }

    /// Whether a client was not sent this.
    pub(super) fn is_hidden(&self, id: ActorId, read: Read) -> bool {
        let Some(actor) = self.view.actors.last_known(id) else { return id != ActorId::NOBODY };
        // A client keeps no casts.
        if actor.abilities.role != NetRole::Mirror {
            return match read {
                Read::Link(name, _) => self.view.library().secrets().hides_link(TagId(name)),
                _ => matches!(read, Read::Reached(_)),
            };
        }
        match read {
            Read::Current(id) | Read::Base(id) | Read::Bonus(id) => {
                !actor.attributes.has(AttributeId(id)) && self.view.library().is_owner_only(AttributeId(id))
            }
            Read::Has(_)
            | Read::Count(_)
            | Read::Ally(_)
            | Read::Enemy(_)
            | Read::Distance(_)
            | Read::Angle(_) => false,
            Read::Stacks(..) | Read::Remaining(_) => actor.abilities.hides_effects,
            Read::UpTo(..)
            | Read::Active(_)
            | Read::Cooldown(_)
            | Read::Charges(_)
            | Read::Level(_)
            | Read::Param(..)
            | Read::Cost(..)
            | Read::Link(..)
            | Read::Links(_)
            | Read::Spawned(_)
            | Read::Reached(_) => true,
        }
    }
}
