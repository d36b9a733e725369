//! Two versions of a file, side by side.

use std::time::Duration;

use gasworks_schemas::AssetFile;
use gasworks_schemas::store::kind_of;
use similar::{ChangeTag, DiffTag, TextDiff};

/// Past this, a comparison marks more than it must.
const PATIENCE: Duration = Duration::from_millis(200);
/// Unchanged lines around a change.
const CONTEXT_LINES: usize = 2;
/// Unchanged characters around a change in a line.
const CONTEXT_CHARS: usize = 80;

/// The pieces of a line, each with whether the other version lacks it.
pub type Line = Vec<(bool, String)>;

/// The stretches that differ, each as rows with a line of both versions. A line that one lacks is empty.
pub fn differences(path: &str, versions: [&str; 2]) -> Vec<Vec<[Line; 2]>> {
    // The editor rewrites a file in canonical form, which would bury the real difference among those of layout.
    let canonical = versions.map(|text| AssetFile::parse(path, kind_of(path)?, text.to_owned()).formatted());
    let texts = match &canonical {
        [Some(a), Some(b)] if !a.text().lines().eq(b.text().lines()) => [a.text(), b.text()],
        _ => versions,
    };
    let [old, new] = texts.map(|text| text.lines().collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new);
    let rows_of = |op: &similar::DiffOp| {
        let (tag, old_range, new_range) = op.as_tag_tuple();
        let (old, new) = (&old[old_range], &new[new_range]);
        (0..old.len().max(new.len())).map(move |row| match (old.get(row), new.get(row)) {
            (Some(old), Some(new)) => compared(old, new),
            (old, new) => [old, new].map(|line| {
                line.map(|line| (tag != DiffTag::Equal, (*line).to_owned())).into_iter().collect()
            }),
        })
    };
    diff.grouped_ops(CONTEXT_LINES).iter().map(|ops| ops.iter().flat_map(rows_of).collect()).collect()
}

fn compared(old: &str, new: &str) -> [Line; 2] {
    let mut lines = [Line::new(), Line::new()];
    for change in TextDiff::configure().timeout(PATIENCE).diff_words(old, new).iter_all_changes() {
        let differs = change.tag() != ChangeTag::Equal;
        for (line, absent) in lines.iter_mut().zip([ChangeTag::Insert, ChangeTag::Delete]) {
            match line.last_mut() {
                _ if change.tag() == absent => {}
                Some((last, text)) if *last == differs => text.push_str(change.value()),
                _ => line.push((differs, change.value().to_owned())),
            }
        }
    }
    for (_, text) in lines.iter_mut().flatten().filter(|(differs, _)| !differs) {
        let starts: Vec<usize> = text.char_indices().map(|(at, _)| at).collect();
        if starts.len() > 3 * CONTEXT_CHARS {
            text.replace_range(starts[CONTEXT_CHARS]..starts[starts.len() - CONTEXT_CHARS], " … ");
        }
    }
    lines
}
