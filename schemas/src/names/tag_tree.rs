//! All tag lists, merged into one tree.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use super::map::NameKey;
use super::{Names, Table, caseless, fold, name_key, name_problem, same_form, same_name};
use crate::assets::{Asset, NameKind, TagList};
use crate::sort::sort_by;
use crate::{AssetFile, Project};

/// A tag's place in the tree.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TagNode {
    /// One past the last tag below this one, so that "is below" is a range check.
    pub end: u32,
    /// 0 for a tag with no parent.
    pub depth: usize,
    pub description: Arc<str>,
    /// Whether a list names it, and not just a tag below it.
    pub listed: bool,
}

/// Whether `tag` is `outer` or below it.
pub fn is_within(tag: &str, outer: &str) -> bool {
    let mut parts = tag.split('.');
    outer.split('.').all(|outer| parts.next().is_some_and(|part| same_name(part, outer)))
}

#[derive(Clone, Debug, Default)]
pub(super) struct TagTree {
    /// Each tag comes right before those below it.
    pub table: Arc<Table>,
    pub nodes: Arc<[TagNode]>,
    has_repeats: bool,
}

/// One entry of a list.
struct Listing<'a> {
    key: NameKey,
    /// Among all lists' entries.
    turn: usize,
    tag: Cow<'a, str>,
    description: &'a str,
    file: &'a str,
}

/// A tag, and the listing whose spelling and file it takes.
struct Branch<'a> {
    listing: &'a Listing<'a>,
    depth: usize,
    end: u32,
    listed: bool,
}

/// Without case, and with a NUL for each dot, so that it sorts part by part.
fn sort_key(tag: &str) -> NameKey {
    let mut key = name_key(tag, caseless);
    key.iter_mut().for_each(|byte| *byte = if *byte == b'.' { 0 } else { *byte });
    key
}

/// The one entry that `new` has besides those of `old`.
fn added_entry<'a>(old: &AssetFile, new: &'a AssetFile) -> Option<&'a (String, String)> {
    let (old, new) = (entries(old), entries(new));
    let place = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let (added, rest) = new[place..].split_first()?;
    (old[place..] == *rest).then_some(added)
}

fn entries(file: &AssetFile) -> &[(String, String)] {
    if let Some(Asset::Tags(list)) = file.asset() { &list.tags } else { &[] }
}

/// A tag with each part composed as it first was, so that two forms of a part are one branch.
fn in_first_forms<'a>(tag: &'a str, forms: &mut HashMap<String, &'a str>) -> Cow<'a, str> {
    if tag.is_ascii() {
        return tag.into();
    }
    let first_form = |part: &'a str| {
        let first = *forms.entry(fold(part)).or_insert(part);
        if same_form(first, part) { part } else { first }
    };
    tag.split('.').map(first_form).collect::<Vec<_>>().join(".").into()
}

impl Names {
    /// Composes a list's tags as the tree does. In a bundle, each form is a tag of its own.
    pub fn unify_forms(&self, list: &mut TagList) {
        for (tag, _) in list.tags.iter_mut().filter(|(tag, _)| !tag.is_ascii()) {
            let known = self.find_declared(NameKind::Tag, tag).map(|index| self.name(NameKind::Tag, index));
            if let Some(known) = known.filter(|known| !same_form(known, tag)) {
                known.clone_into(tag);
            }
        }
    }
}

impl TagTree {
    pub fn new(lists: &[&AssetFile]) -> Self {
        let all = lists.iter().flat_map(|file| entries(file).iter().map(move |entry| (file, entry)));
        let sound = all.filter(|(_, (tag, _))| name_problem(Some(NameKind::Tag), tag).is_none());
        let mut first_forms = HashMap::new();
        let mut listings: Vec<Listing<'_>> = (sound.enumerate())
            .map(|(turn, (file, (tag, description)))| {
                let tag = if file.is_bare() { tag.into() } else { in_first_forms(tag, &mut first_forms) };
                Listing { key: sort_key(&tag), turn, tag, description, file: file.path() }
            })
            .collect();
        sort_by(&mut listings, |one, other| one.key[..].cmp(&other.key[..]));
        let branches = branches(&listings);
        let mut table = Table::with_capacity(branches.len());
        for Branch { listing: Listing { tag, file, .. }, depth, listed, .. } in &branches {
            let end = if *listed { None } else { tag.match_indices('.').nth(*depth) };
            table.declare(&tag[..end.map_or(tag.len(), |(dot, _)| dot)], file);
        }
        let node = |&Branch { listing, depth, end, listed }: &Branch<'_>| {
            let description = if listed { listing.description.into() } else { Arc::default() };
            TagNode { end, depth, description, listed }
        };
        Self {
            table: Arc::new(table),
            nodes: branches.iter().map(node).collect(),
            has_repeats: listings.windows(2).any(|pair| pair[0].key == pair[1].key),
        }
    }

    /// The tree after a list has gained one tag, unless that takes a [new](Self::new) one.
    pub fn with_new_tag(&self, project: &Project, old: &AssetFile, new: &AssetFile) -> Option<Self> {
        let (tag, description) = added_entry(old, new)?;
        let is_plain = tag.is_ascii() && name_problem(Some(NameKind::Tag), tag).is_none();
        if !is_plain || self.table.get_in_same_form(tag).is_some() || old.is_bare() != new.is_bare() {
            return None;
        }
        let lineage: Vec<&str> = tag.match_indices('.').map(|(dot, _)| &tag[..dot]).chain([&**tag]).collect();
        let above: Vec<u32> = lineage.iter().map_while(|name| self.table.get_in_same_form(name)).collect();
        for (index, name) in above.iter().zip(&lineage) {
            // A parent that is only implied could pass to this list, or take this tag's spelling.
            let parent = &self.table.entries[*index as usize];
            let stays = self.nodes[*index as usize].listed
                || parent.file == new.path() && parent.name == *name
                || caseless(project.file(&parent.file)?.name()) < caseless(new.name());
            if !stays {
                return None;
            }
        }
        let added = &lineage[above.len()..];
        let key = sort_key(tag);
        let place = self.table.entries.partition_point(|other| sort_key(&other.name) < key);
        let count = added.len() as u32;
        let mut nodes = self.nodes.to_vec();
        for index in above.iter().map(|index| *index as usize).chain(place..nodes.len()) {
            nodes[index].end += count;
        }
        let node = |depth: usize| {
            let listed = depth + 1 == lineage.len();
            let description = if listed { description.as_str().into() } else { Arc::default() };
            TagNode { end: place as u32 + count, depth, description, listed }
        };
        nodes.splice(place..place, (above.len()..lineage.len()).map(node));
        Some(Self {
            table: Arc::new(self.table.with(place as u32, added, new.path())),
            nodes: nodes.into(),
            has_repeats: self.has_repeats,
        })
    }

    /// Whether two versions of a list give the same tree, but for descriptions.
    pub fn is_kept_by(&self, old: &AssetFile, new: &AssetFile) -> bool {
        let [old, new] = [old, new].map(|file| entries(file).iter().map(|(tag, _)| tag));
        // Of a tag that is listed twice, the descriptions decide which listing stands.
        !self.has_repeats && old.eq(new)
    }

    /// Takes the descriptions from a new version of a list, by which the tree [is kept](Self::is_kept_by).
    pub fn describe(&mut self, old: &AssetFile, new: &AssetFile) {
        for (_, (tag, description)) in entries(old).iter().zip(entries(new)).filter(|(old, new)| old != new) {
            if let Some(index) = self.table.get(tag) {
                Arc::make_mut(&mut self.nodes)[index as usize].description = description.as_str().into();
            }
        }
    }
}

/// `listings` are in order of key, and then of turn.
fn branches<'a>(listings: &'a [Listing<'a>]) -> Vec<Branch<'a>> {
    let (mut branches, mut open, mut previous) = (Vec::<Branch<'a>>::new(), Vec::<usize>::new(), &[][..]);
    for same in listings.chunk_by(|one, other| one.key == other.key) {
        let (first, parts) = (&same[0], |key: &'a [u8]| key.split(|byte| *byte == 0));
        open.truncate(parts(previous).zip(parts(&first.key)).take_while(|(one, other)| one == other).count());
        previous = &first.key;
        for depth in open.len()..parts(&first.key).count() {
            open.push(branches.len());
            branches.push(Branch { listing: first, depth, end: 0, listed: false });
        }
        let end = branches.len() as u32;
        if let Some(own) = branches.last_mut() {
            own.listed = true;
            own.listing = same.iter().find(|listing| !listing.description.is_empty()).unwrap_or(first);
        }
        for place in &open {
            let branch = &mut branches[*place];
            branch.end = end;
            // A parent that is only implied belongs to the first list that implies it.
            if !branch.listed && first.turn < branch.listing.turn {
                branch.listing = first;
            }
        }
    }
    branches
}
