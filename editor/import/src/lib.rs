//! Other tools' files to assets. This crate exists for the Gasworks editor; it is not a public API.
//!
//! `read/` turns bytes into a table or an ini's entries. `merge/` finds their meaning, and drafts the files that change.

#![doc(hidden)]
#![allow(missing_docs, reason = "nothing here is a public API")]

mod change;
pub mod limits;
mod merge;
mod options;
mod problem;
mod read;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use gasworks_schemas::{AssetFile, Project};

pub use change::{Change, Status};
pub use encoding_rs::Encoding;
pub use merge::source_name;
pub use options::{Choice, Decimal, Kind, Levels, Options};
pub use problem::{Place, Problem};
pub use read::{ENCODINGS, Format, preview, read_file};

use merge::Draft;
use problem::Problems;

/// What importing a file would do.
#[derive(Debug, Default)]
pub struct Import {
    /// What the file was taken to hold.
    pub kind: Option<Kind>,
    pub format: Format,
    /// Everything that the file names, in its order, and then what follows from that. An import that failed has none.
    pub changes: Vec<Change>,
    /// Errors first, then by line.
    pub problems: Vec<Problem>,
    /// The project's files that are new or different. An import that failed has none.
    pub files: Vec<Arc<AssetFile>>,
}

impl Import {
    pub fn has_failed(&self) -> bool {
        self.problems.first().is_some_and(|problem| problem.is_error)
    }

    pub fn count(&self, status: Status) -> usize {
        self.changes.iter().filter(|change| change.status == status).count()
    }

    /// Such as `2 tags added, 1 redirect added, 30 tags unchanged`.
    pub fn summary(&self) -> String {
        let mut counts = BTreeMap::<_, usize>::new();
        for change in &self.changes {
            *counts.entry((change.status, Reverse(change.noun))).or_default() += 1;
        }
        let words = counts.into_iter().map(|((status, Reverse(noun)), count)| {
            format!("{count} {noun}{} {status:?}", if count == 1 { "" } else { "s" }).to_lowercase()
        });
        words.collect::<Vec<_>>().join(", ")
    }
}

/// Works out what a file would change in a project. It touches no disk, and any bytes are safe to give.
///
/// The format is told from the bytes. `file_name` is its [`source_name`], which tells its values from other files' and
/// names what is new: a tag list, a set or a folder.
pub fn import(file_name: &str, bytes: &[u8], options: &Options, project: &Project) -> Import {
    let mut import = Import { kind: options.kind, ..Import::default() };
    let mut draft = Draft::new(project, file_name);
    let merged = read::read(bytes, options, &mut import.format, &mut draft.problems).and_then(|source| {
        let kind = *import.kind.get_or_insert_with(|| merge::kind_of(&source));
        if let Format::Workbook { sheet, .. } = &import.format {
            draft.source.sheet.clone_from(sheet);
        }
        merge::merge(&source, kind, options, &mut draft)
    });
    let outcome = merged.and_then(|()| draft.verify());
    let Draft { project: drafted, changes, mut problems, .. } = draft;
    outcome.unwrap_or_else(|problem| problems.add(problem));
    if !problems.has_errors() {
        import.files = drafted.differences(project).filter_map(|path| drafted.file(path).cloned()).collect();
        import.changes = changes;
    }
    Import { problems: Problems::into_list(problems), ..import }
}
