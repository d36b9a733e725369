//! The rows of the project list that are selected.

use std::collections::{BTreeMap, HashSet};

use gasworks_schemas::{Project, SETTINGS_FILE};

use super::Row;

#[derive(Default)]
pub(super) struct Selection {
    files: HashSet<String>,
    /// Where the arrow keys go on from.
    cursor: Option<Row>,
    /// The other end of a range.
    anchor: Option<Row>,
}

impl Selection {
    pub fn of(row: &Row) -> Self {
        let files = row.file().map(str::to_owned).into_iter().collect();
        Self { files, cursor: Some(row.clone()), anchor: Some(row.clone()) }
    }

    pub fn cursor(&self) -> Option<&Row> {
        self.cursor.as_ref()
    }

    pub fn holds(&self, path: &str) -> bool {
        self.files.contains(path)
    }

    pub fn has_several(&self) -> bool {
        self.files.len() > 1
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.cursor.is_none()
    }

    /// What a command acts on. A file that is folded or filtered out of `rows` is spared, and so are the settings.
    pub fn paths(&self, rows: &[Row]) -> Vec<String> {
        let files = rows.iter().filter_map(Row::file);
        files.filter(|path| self.holds(path) && *path != SETTINGS_FILE).map(str::to_owned).collect()
    }

    pub fn toggle(&mut self, path: &str) {
        if !self.files.remove(path) {
            self.files.insert(path.to_owned());
        }
        self.cursor = Some(Row::File(path.to_owned()));
        self.anchor.clone_from(&self.cursor);
    }

    /// Selects the files from the anchor to `row`.
    pub fn extend_to(&mut self, rows: &[Row], row: &Row) {
        let place = |row: &Row| rows.iter().position(|other| other == row);
        let Some((from, to)) = self.anchor.as_ref().and_then(place).zip(place(row)) else {
            *self = Self::of(row);
            return;
        };
        self.select(&rows[from.min(to)..=from.max(to)]);
        self.cursor = Some(row.clone());
    }

    pub fn select(&mut self, rows: &[Row]) {
        self.files = rows.iter().filter_map(Row::file).map(str::to_owned).collect();
    }

    /// Goes along with the files that have `moved`, and forgets those that have gone.
    pub fn follow(&mut self, project: &Project, moved: &BTreeMap<String, String>) {
        let now = |path: &String| moved.get(path).or(project.file(path).map(|_| path)).cloned();
        self.files = self.files.iter().filter_map(now).collect();
        for end in [&mut self.cursor, &mut self.anchor] {
            if let Some(Row::File(path)) = end {
                *end = now(path).map(Row::File);
            }
        }
    }
}
