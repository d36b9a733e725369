//! Tags, from an ini or a tag table.

use std::collections::{BTreeMap, HashMap, HashSet};

use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, AssetKind, NameKind, TagList};
use gasworks_schemas::names::{fold, insert_in_order, same_name};

use super::sheet::{self, DESCRIPTION_HEADINGS, NAME_HEADINGS, Sheet};
use super::{Draft, redirects};
use crate::change::Comparison;
use crate::limits::{self, TAGS};
use crate::problem::{Problems, Quoted};
use crate::read::{Cell, Entry, Table, TagEntries};
use crate::{Place, Problem};

/// The header's row, and the heading of the tags.
pub fn header(table: &Table) -> Option<(usize, &Cell)> {
    let found =
        sheet::top_rows(table).filter_map(|(index, row)| Some((index, row.find(&["tag", "gameplaytag"])?)));
    // The word alone may be a title.
    found.min_by_key(|(index, _)| table.rows[*index].cells.len() == 1)
}

pub fn entries(table: &Table, problems: &mut Problems) -> Result<TagEntries, Problem> {
    let (index, tags) = header(table).ok_or_else(|| {
        let hint = "a tag table has a `Tag` column, and an ini has `GameplayTagList=` lines";
        Problem::error(Place::FILE, "this file has no `Tag` column", hint)
    })?;
    let header = &table.rows[index];
    // A row's name, which Unreal puts first, is not its tag.
    let row_names =
        header.find(NAME_HEADINGS).map(|heading| heading.column).or(header.get(0).is_none().then_some(0));
    let (sheet, comments) =
        (Sheet::new(table, index, tags.column, row_names, problems), header.find(DESCRIPTION_HEADINGS));
    sheet.expect_only(&[Some(tags), comments], problems);
    let mut entries = TagEntries::default();
    for row in &sheet.rows {
        let comment = row.under(comments);
        if let Some((cell, flaw)) = comment.and_then(|cell| Some((cell, cell.flaw?))) {
            problems.error(cell.place, format!("{} {flaw}", cell.quoted()), "write it as plain text");
        }
        // Unreal writes `None` for a row without a tag, and Markdown ends a table with a fence.
        if matches!(&*row.name.text, "None" | "```") {
            problems.warn(
                row.name.place,
                format!("{} is no tag, and is left out", row.name.quoted()),
                "remove the row",
            );
            continue;
        }
        let text = comment.map(|cell| cell.text.clone()).unwrap_or_default();
        entries.tags.push(Entry { tag: row.name.text.clone(), text, place: row.name.place });
    }
    Ok(entries)
}

/// A tag list that is being changed, with each folded tag's place in it.
struct OpenList {
    list: TagList,
    places: HashMap<String, usize>,
    /// How many tags it had. The rest are new.
    known: usize,
}

impl OpenList {
    fn new(asset: Option<&Asset>) -> Self {
        let list = if let Some(Asset::Tags(list)) = asset { list.clone() } else { TagList::default() };
        let mut places = HashMap::new();
        for (place, (tag, _)) in list.tags.iter().enumerate() {
            // Of two listings, the first with a description is the one that stands.
            let standing = places.entry(fold(tag)).or_insert(place);
            if list.tags[*standing].1.is_empty() {
                *standing = place;
            }
        }
        Self { known: list.tags.len(), list, places }
    }

    fn close(mut self) -> Asset {
        let new = self.list.tags.split_off(self.known);
        insert_in_order(&mut self.list.tags, new, |(tag, _)| fold(tag));
        Asset::Tags(self.list)
    }
}

pub fn merge(entries: &TagEntries, draft: &mut Draft<'_>) -> Result<(), Problem> {
    let own = draft
        .project
        .files()
        .find(|file| file.kind() == AssetKind::Tags && same_name(file.name(), &draft.stem));
    let own = own
        .map_or_else(|| AssetFile::path_for("", &draft.stem, AssetKind::Tags), |file| file.path().to_owned());
    let mut lists = BTreeMap::<String, OpenList>::new();
    for entry in distinct(&entries.tags, draft)? {
        let names = &draft.names;
        let listed = names
            .find_declared(NameKind::Tag, &entry.tag)
            .filter(|tag| names.tag_nodes()[*tag as usize].listed);
        let path = listed.map_or(&own, |tag| &names.declared(NameKind::Tag)[tag as usize].file);
        let OpenList { list, places, .. } =
            lists.entry(path.clone()).or_insert_with(|| OpenList::new(draft.project.asset(path)));
        let place = *places.entry(fold(&entry.tag)).or_insert_with(|| {
            list.tags.push((entry.tag.clone(), String::new()));
            list.tags.len() - 1
        });
        let mut comparison = Comparison::default();
        comparison.describe(&mut list.tags[place].1, &entry.text);
        draft.changes.push(comparison.into_change(listed.is_none(), NameKind::Tag, &entry.tag, entry.place));
    }
    lists.into_iter().try_for_each(|(path, open)| draft.write(&path, open.close()))?;
    redirects::merge(&entries.redirects, draft)
}

/// A tag that is declared twice keeps its first spelling, and every comment.
fn distinct(entries: &[Entry], draft: &mut Draft<'_>) -> Result<Vec<Entry>, Problem> {
    let (mut tags, mut places) = (Vec::<Entry>::new(), HashMap::new());
    let (mut with_parents, mut comments) = (HashSet::new(), HashSet::new());
    for entry in entries {
        if !draft.accepts(NameKind::Tag, &entry.tag, entry.place) {
            continue;
        }
        let tag = draft.present_name(NameKind::Tag, &entry.tag);
        let folded = fold(&tag);
        let parents = folded.match_indices('.').map(|(dot, _)| folded[..dot].to_owned());
        with_parents.extend(parents.chain([folded.clone()]));
        limits::at_most(TAGS, with_parents.len(), "tags, counting their parents", entry.place)?;
        let place = *places.entry(folded).or_insert(tags.len());
        let is_new_comment = !entry.text.is_empty() && comments.insert((place, &entry.text));
        let Some(first) = tags.get_mut(place) else {
            tags.push(Entry { tag, ..entry.clone() });
            continue;
        };
        let mut warn = |outcome: &str| {
            let (tag, line) = (Quoted(&tag), first.place.line.unwrap_or(1));
            draft.problems.warn(
                entry.place,
                format!("{tag} is also on line {line}{outcome}"),
                "remove one of them",
            );
        };
        if first.tag != tag {
            warn(" in another letter case, and that spelling stands");
        }
        if is_new_comment && !first.text.is_empty() {
            warn(", so its comments are joined");
            first.text.push_str("; ");
        }
        first.text.extend(is_new_comment.then_some(&*entry.text));
    }
    Ok(tags)
}
