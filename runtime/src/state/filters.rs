//! Which of an actor's abilities or effects a call, a step or a node means.

use super::abilities::Slot;
use super::effects::ActiveEffect;
use crate::library::{AbilityMatcher, EffectMatcher, TagFilter};
use crate::{AbilityId, ActorId, EffectHandle, EffectId, Error, Key, Library, TagId};
use gasworks_schemas::assets::Cooldowns;

/// Which of an actor's abilities a call means. Each condition that is added must hold; with none, all match.
#[derive(Clone, Debug, Default)]
pub struct AbilityFilter {
    ability: Option<AbilityId>,
    item: Option<ActorId>,
    tags: TagFilter<Vec<TagId>>,
}

impl AbilityFilter {
    /// Only this ability.
    #[must_use]
    pub fn ability(self, ability: AbilityId) -> Self {
        Self { ability: Some(ability), ..self }
    }

    /// Only abilities that were granted with this item.
    #[must_use]
    pub fn item(self, item: ActorId) -> Self {
        Self { item: Some(item), ..self }
    }

    /// Only abilities with at least one of these tags.
    #[must_use]
    pub fn any_tag(self, tags: &[TagId]) -> Self {
        Self { tags: TagFilter { any: tags.to_vec(), ..self.tags }, ..self }
    }

    /// Only abilities with every one of these tags.
    #[must_use]
    pub fn all_tags(self, tags: &[TagId]) -> Self {
        Self { tags: TagFilter { all: tags.to_vec(), ..self.tags }, ..self }
    }

    /// Only abilities with none of these tags.
    #[must_use]
    pub fn no_tag(self, tags: &[TagId]) -> Self {
        Self { tags: TagFilter { none: tags.to_vec(), ..self.tags }, ..self }
    }

    pub(crate) fn selector(&self, library: &Library) -> Result<AbilitySelector<'_>, Error> {
        let Self { ability, item, tags } = self;
        ability.map(|ability| ability.resolve(library)).transpose()?;
        Ok(AbilitySelector { ability: *ability, item: *item, tags: tags.checked(library)?, except: None })
    }
}

/// An [`AbilityFilter`] that borrows its tags.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AbilitySelector<'a> {
    pub ability: Option<AbilityId>,
    /// Nobody stands for a grant without an item.
    pub item: Option<ActorId>,
    pub tags: TagFilter<&'a [TagId]>,
    pub except: Option<AbilityId>,
}

impl<'a> AbilitySelector<'a> {
    #[inline]
    pub fn only(ability: AbilityId) -> Self {
        Self { ability: Some(ability), ..Self::default() }
    }

    pub fn of(matcher: &'a AbilityMatcher) -> Self {
        Self { ability: matcher.ability, tags: TagFilter::any_of(&matcher.tags), ..Self::default() }
    }

    /// For a `ChangeCooldown`, whose step or node belongs to `own`.
    pub fn of_cooldowns(matcher: &'a AbilityMatcher, which: Cooldowns, own: Slot) -> Self {
        if which == Cooldowns::This && matcher.ability.is_none() && matcher.tags.is_empty() {
            Self { item: own.item, ..Self::only(own.ability) }
        } else {
            Self::of(matcher)
        }
    }

    #[inline]
    pub fn matches(&self, slot: Slot, library: &Library) -> bool {
        let has = |tag: &TagId| {
            library
                .ability(slot.ability)
                .is_some_and(|ability| library.any_tag_matches(&ability.tags, &[*tag]))
        };
        self.ability.is_none_or(|ability| ability == slot.ability)
            && self.except != Some(slot.ability)
            && self.item.is_none_or(|item| item == slot.item.unwrap_or(ActorId::NOBODY))
            && self.tags.passes(has)
    }
}

/// Which of an actor's active effects a call means. Each condition that is added must hold; with none, all match.
#[derive(Clone, Debug, Default)]
pub struct EffectFilter {
    effect: Option<EffectId>,
    source: Option<ActorId>,
    tags: TagFilter<Vec<TagId>>,
    stacks: Option<u32>,
}

impl EffectFilter {
    /// Only copies of this effect.
    #[must_use]
    pub fn effect(self, effect: EffectId) -> Self {
        Self { effect: Some(effect), ..self }
    }

    /// Only effects from this source.
    #[must_use]
    pub fn source(self, source: ActorId) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Only effects that have or grant at least one of these tags.
    #[must_use]
    pub fn any_tag(self, tags: &[TagId]) -> Self {
        Self { tags: TagFilter { any: tags.to_vec(), ..self.tags }, ..self }
    }

    /// Only effects that have or grant every one of these tags.
    #[must_use]
    pub fn all_tags(self, tags: &[TagId]) -> Self {
        Self { tags: TagFilter { all: tags.to_vec(), ..self.tags }, ..self }
    }

    /// Only effects that have and grant none of these tags.
    #[must_use]
    pub fn no_tag(self, tags: &[TagId]) -> Self {
        Self { tags: TagFilter { none: tags.to_vec(), ..self.tags }, ..self }
    }

    /// Takes so many stacks from each, and not the whole effect.
    #[must_use]
    pub fn stacks(self, stacks: u32) -> Self {
        Self { stacks: Some(stacks), ..self }
    }

    pub(crate) fn selector(&self, library: &Library) -> Result<EffectSelector<'_>, Error> {
        let Self { effect, source, tags, stacks } = self;
        effect.map(|effect| effect.resolve(library)).transpose()?;
        Ok(EffectSelector {
            effect: *effect,
            source: *source,
            tags: tags.checked(library)?,
            stacks: *stacks,
            ..EffectSelector::default()
        })
    }
}

/// An [`EffectFilter`] that borrows its tags, so that steps can make one without allocating.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EffectSelector<'a> {
    pub effect: Option<EffectId>,
    pub source: Option<ActorId>,
    pub tags: TagFilter<&'a [TagId]>,
    pub except: Option<EffectHandle>,
    pub most: Option<u32>,
    pub stacks: Option<u32>,
}

impl<'a> EffectSelector<'a> {
    pub fn of(matcher: &'a EffectMatcher) -> Self {
        Self { effect: matcher.effect, tags: TagFilter::any_of(&matcher.tags), ..Self::default() }
    }

    pub fn matches(&self, active: &ActiveEffect, library: &Library) -> bool {
        self.effect.is_none_or(|effect| effect == active.spec.effect)
            && self.source.is_none_or(|source| source == active.spec.source)
            && self.except.is_none_or(|except| except.serial != active.serial)
            && self.tags.passes(|tag| active.spec.matches(library, *tag))
    }
}
