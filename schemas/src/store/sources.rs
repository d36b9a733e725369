//! Which table an import took a list's entries from. That is a comment, so it stays with its entry through edits, moves
//! and merges, and never reaches a game.

use super::Unwritable;
use super::outline::{Entry, Outline};
use crate::AssetFile;

const LABEL: &str = "// Imported from ";

fn source(comments: &[String]) -> Option<&str> {
    comments.iter().rev().find_map(|comment| comment.strip_prefix(LABEL))
}

fn set_source(comments: &mut Vec<String>, source: Option<&str>) {
    comments.retain(|comment| !comment.starts_with(LABEL));
    comments.extend(source.map(|source| [LABEL, source].concat()));
}

fn field<'a>(outline: &'a mut Outline, name: &str) -> Option<&'a mut Entry> {
    let fields = &mut outline.root.value.group.as_mut()?.entries;
    fields.iter_mut().find(|field| field.key.as_ref().is_some_and(|key| key.text == name))
}

impl AssetFile {
    /// For each entry of one of the asset's own lists: the source on its line, or else that above the list.
    pub fn sources(&self, list: &str) -> Vec<Option<String>> {
        let mut outline = Outline::of(&self.text);
        let Some(list) = outline.as_mut().and_then(|outline| field(outline, list)) else { return Vec::new() };
        let of_entry = |entry: &Entry| source(&entry.after).or(source(&list.above)).map(str::to_owned);
        list.value.entries().iter().map(of_entry).collect()
    }

    /// This file in canonical form, with a source for the entries at these different places. `name` is one line.
    pub fn with_source(&self, list: &str, places: &[usize], name: &str) -> Result<Self, Unwritable> {
        let Some(mut outline) = Outline::of(&self.text) else { return Ok(self.moved(&self.path)) };
        if let Some(Entry { above, value, .. }) = field(&mut outline, list)
            && let Some(group) = &mut value.group
        {
            if places.len() == group.entries.len() {
                set_source(above, Some(name));
            }
            let own = Some(name).filter(|_| source(above) != Some(name));
            for place in places {
                group.entries.get_mut(*place).into_iter().for_each(|entry| set_source(&mut entry.after, own));
            }
        }
        Ok(Self::printed(&self.path, self.kind, &outline, &self.text)?.stored_like(self))
    }
}
