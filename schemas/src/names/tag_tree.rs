//! All tag lists, merged into one tree.

use std::collections::BTreeMap;

use super::{Declared, fold, name_problem, same_name};
use crate::AssetFile;
use crate::assets::{Asset, NameKind};

/// A tag's place in the tree.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TagNode {
    /// One past the last tag below this one, so that "is below" is a range check.
    pub end: u32,
    /// 0 for a tag with no parent.
    pub depth: usize,
    pub description: String,
    /// Whether a list names it, and not just a tag below it.
    pub listed: bool,
}

/// Whether `tag` is `outer` or below it.
pub fn is_within(tag: &str, outer: &str) -> bool {
    let mut parts = tag.split('.');
    outer.split('.').all(|outer| parts.next().is_some_and(|part| same_name(part, outer)))
}

/// Each tag comes right before those below it.
pub(super) fn build<'a>(files: impl Iterator<Item = &'a AssetFile>) -> Vec<(Declared, TagNode)> {
    let mut tree: BTreeMap<Vec<String>, (Declared, TagNode)> = BTreeMap::new();
    for file in files {
        let Some(Asset::Tags(list)) = file.asset() else { continue };
        let declared = |name: &str| Declared { name: name.to_owned(), file: file.path().to_owned() };
        let key = |name: &str| name.split('.').map(fold).collect::<Vec<String>>();
        for (tag, description) in
            list.tags.iter().filter(|(tag, _)| name_problem(Some(NameKind::Tag), tag).is_none())
        {
            for (dot, _) in tag.match_indices('.') {
                tree.entry(key(&tag[..dot])).or_insert_with(|| (declared(&tag[..dot]), TagNode::default()));
            }
            let entry = tree.entry(key(tag)).or_insert_with(|| (declared(tag), TagNode::default()));
            if !entry.1.listed || (entry.1.description.is_empty() && !description.is_empty()) {
                *entry = (
                    declared(tag),
                    TagNode { description: description.clone(), listed: true, ..TagNode::default() },
                );
            }
        }
    }
    let mut tags: Vec<(Declared, TagNode)> = Vec::with_capacity(tree.len());
    let mut open: Vec<usize> = Vec::new();
    for (parts, (declared, node)) in tree {
        open.truncate(parts.len() - 1);
        open.push(tags.len());
        tags.push((declared, TagNode { depth: parts.len() - 1, ..node }));
        let end = tags.len() as u32;
        open.iter().for_each(|ancestor| tags[*ancestor].1.end = end);
    }
    tags
}
