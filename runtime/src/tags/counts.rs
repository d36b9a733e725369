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
    held: Vec<Held>,
}

impl TagCounts {
    pub fn exactly(&self, tag: TagId) -> u32 {
        self.held.binary_search_by_key(&tag, |held| held.tag).map_or(0, |index| self.held[index].count())
    }

    /// The count of `tag` and all below it.
    pub fn within(&self, tag: TagId, library: &Library) -> u32 {
        let from = &self.held[self.held.partition_point(|held| held.tag < tag)..];
        from.iter()
            .take_while(|held| library.tag_matches(held.tag, tag))
            .map(Held::count)
            .fold(0, u32::saturating_add)
    }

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
        self.change(tag, |held| (held.loose, held.granted) = (loose, granted));
    }

    pub fn add_loose(&mut self, tag: TagId) {
        self.add_loose_times(tag, 1);
    }

    pub fn add_loose_times(&mut self, tag: TagId, times: u32) {
        self.change(tag, |held| held.loose = held.loose.saturating_add(times));
    }

    pub fn remove_loose(&mut self, tag: TagId) {
        self.remove_loose_times(tag, 1);
    }

    pub fn remove_loose_times(&mut self, tag: TagId, times: u32) {
        self.change(tag, |held| held.loose = held.loose.saturating_sub(times));
    }

    pub fn grant(&mut self, tag: TagId) {
        self.change(tag, |held| held.granted += 1);
    }

    pub fn revoke(&mut self, tag: TagId) {
        self.change(tag, |held| held.granted = held.granted.saturating_sub(1));
    }

    fn change(&mut self, tag: TagId, change: impl FnOnce(&mut Held)) {
        let index = self.held.binary_search_by_key(&tag, |held| held.tag).unwrap_or_else(|index| {
            self.held.insert(index, Held { tag, loose: 0, granted: 0 });
            index
        });
        change(&mut self.held[index]);
        if self.held[index].count() == 0 {
            self.held.remove(index);
        }
    }
}
