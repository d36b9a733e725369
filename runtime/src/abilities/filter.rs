use super::state::Slot;
use crate::library::NodeDef;
use crate::tags::TagFilter;
use crate::{AbilityId, ActorId, Error, Key, Library, TagId};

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

    pub(super) fn choice(&self, library: &Library) -> Result<Choice<'_>, Error> {
        let Self { ability, item, tags } = self;
        ability.map(|ability| ability.resolve(library)).transpose()?;
        Ok(Choice { ability: *ability, item: *item, tags: tags.checked(library)?, except: None })
    }
}

/// An [`AbilityFilter`] that borrows its tags.
#[derive(Clone, Copy, Default)]
pub(crate) struct Choice<'a> {
    pub ability: Option<AbilityId>,
    /// Nobody stands for a grant without an item.
    pub item: Option<ActorId>,
    pub tags: TagFilter<&'a [TagId]>,
    pub except: Option<AbilityId>,
}

impl<'a> Choice<'a> {
    pub fn of_node(node: &'a NodeDef) -> Self {
        Self { ability: node.ability, tags: TagFilter::any_of(&node.tags), ..Self::default() }
    }

    pub fn matches(&self, slot: Slot, library: &Library) -> bool {
        let own = library.ability(slot.ability).map_or(&[][..], |definition| &definition.tags);
        self.ability.is_none_or(|ability| ability == slot.ability)
            && self.except != Some(slot.ability)
            && self.item.is_none_or(|item| item == slot.item.unwrap_or(ActorId::NOBODY))
            && self.tags.passes(|tag| library.any_tag_matches(own, &[*tag]))
    }
}
