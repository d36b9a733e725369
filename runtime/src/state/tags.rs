use crate::base::{Pooled, stock_list};
use crate::{Library, TagId};

#[derive(Clone, Copy, Debug)]
struct Held {
    tag: TagId,
    loose: u32,
    granted: u32,
}

impl Held {
    fn count(&self) -> u32 {
        self.loose.saturating_add(self.granted)
    }
}

/// The tags that one actor holds. Parents are not stored: ids put the tags below one in a run right after it.
#[derive(Clone, Debug, Default)]
pub(crate) struct TagCounts {
    /// Sorted by tag, with no count of 0.
    held: Pooled<Vec<Held>>,
}

stock_list!(Held);

impl TagCounts {
    pub fn exactly(&self, tag: TagId) -> u32 {
        self.held.binary_search_by_key(&tag, |held| held.tag).map_or(0, |index| self.held[index].count())
    }

    /// The count of `tag` and all below it.
    #[inline]
    pub fn within(&self, tag: TagId, library: &Library) -> u32 {
        let mut count = 0u32;
        for held in &self.held[self.held.partition_point(|held| held.tag < tag)..] {
            if !library.tag_matches(held.tag, tag) {
                break;
            }
            count = count.saturating_add(held.count());
        }
        count
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (TagId, u32)> {
        self.held.iter().map(|held| (held.tag, held.count()))
    }

    pub fn loose(&self) -> impl Iterator<Item = (TagId, u32)> {
        self.held.iter().filter(|held| held.loose > 0).map(|held| (held.tag, held.loose))
    }

    /// Each tag's loose and granted counts.
    #[cfg(feature = "net")]
    pub fn parts(&self) -> impl Iterator<Item = (TagId, (u32, u32))> {
        self.held.iter().map(|held| (held.tag, (held.loose, held.granted)))
    }

    #[cfg(feature = "net")]
    pub fn set_parts(&mut self, tag: TagId, loose: u32, granted: u32) {
        self.edit(tag, |held| *held = Held { tag, loose, granted });
    }

    /// Gives the tag's new count, if that is another.
    pub fn change(&mut self, tag: TagId, change: TagChange) -> Option<u32> {
        self.edit(tag, |held| match change {
            TagChange::AddLoose(times) => held.loose = held.loose.saturating_add(times),
            TagChange::RemoveLoose(times) => held.loose = held.loose.saturating_sub(times),
            TagChange::Grant => held.granted += 1,
            TagChange::Revoke => held.granted = held.granted.saturating_sub(1),
        })
    }

    /// For state that comes from outside the rules, which tells nobody.
    pub fn grant_all(&mut self, tags: impl IntoIterator<Item = TagId>) {
        for tag in tags {
            self.change(tag, TagChange::Grant);
        }
    }

    fn edit(&mut self, tag: TagId, edit: impl FnOnce(&mut Held)) -> Option<u32> {
        let found = self.held.binary_search_by_key(&tag, |held| held.tag);
        let mut held = found.map_or(Held { tag, loose: 0, granted: 0 }, |place| self.held[place]);
        let before = held.count();
        edit(&mut held);
        match (found, held.count()) {
            (Ok(place), 0) => _ = self.held.remove(place),
            (Ok(place), _) => self.held[place] = held,
            (Err(_), 0) => {}
            (Err(place), _) => self.held.insert(place, held),
        }
        (held.count() != before).then_some(held.count())
    }
}

/// The game and `AddTag` nodes add loose counts. Effects, abilities, cooldowns and montages grant theirs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TagChange {
    AddLoose(u32),
    RemoveLoose(u32),
    Grant,
    Revoke,
}

impl TagChange {
    #[inline]
    pub fn granted(is_on: bool) -> Self {
        if is_on { Self::Grant } else { Self::Revoke }
    }
}
