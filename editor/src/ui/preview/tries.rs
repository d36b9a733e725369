//! What was played by hand on each asset's quick look. It is kept while the project is open.

use std::collections::HashMap;

use crate::analysis::amendment::Amendment;
use crate::analysis::renames::Renames;

pub(super) struct Try {
    /// The document's, at the time.
    pub revision: Option<u64>,
    pub amendment: Amendment,
}

/// By the path of the asset.
#[derive(Default)]
pub(super) struct Tries(HashMap<Option<String>, Vec<Try>>);

impl Tries {
    pub fn of(&self, subject: &Option<String>) -> &[Try] {
        self.0.get(subject).map_or(&[], Vec::as_slice)
    }

    pub fn of_mut(&mut self, subject: &Option<String>) -> &mut Vec<Try> {
        self.0.entry(subject.clone()).or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.values().all(Vec::is_empty)
    }

    pub fn follow_move(&mut self, path: &str, successor: &str) {
        if let Some(tries) = self.0.remove(&Some(path.to_owned())) {
            self.0.insert(Some(successor.to_owned()), tries);
        }
    }

    pub fn follow_renames(&mut self, renames: &Renames) {
        for tried in self.0.values_mut().flatten() {
            tried.amendment.rename(renames);
        }
    }
}
