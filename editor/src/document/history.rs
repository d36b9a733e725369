use std::collections::BTreeMap;
use std::sync::Arc;

use gasworks_schemas::{AssetFile, Project};

/// Tells one drag, or one stretch of typing, from the next.
pub type Gesture = u64;

/// A file before and after. `None` is no file.
type Versions = [Option<Arc<AssetFile>>; 2];

struct Step {
    label: String,
    gesture: Option<Gesture>,
    files: BTreeMap<String, Versions>,
}

impl Step {
    fn put(&self, version: usize, project: &Project) -> Project {
        let mut project = project.clone();
        for (path, versions) in &self.files {
            project.put(path, versions[version].clone());
        }
        project
    }
}

/// Undo keeps whole files, text and all, so going back gives the very same bytes.
#[derive(Default)]
pub(super) struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
}

impl History {
    /// Says whether the two projects differ at all.
    pub fn record(
        &mut self,
        label: String,
        before: &Project,
        after: &Project,
        gesture: Option<Gesture>,
    ) -> bool {
        let mut paths =
            after.differences(before).filter(|path| before.file(path) != after.file(path)).peekable();
        if paths.peek().is_none() {
            return false;
        }
        let continued =
            self.done.pop_if(|last| gesture.is_some() && last.gesture == gesture && self.undone.is_empty());
        let mut step = continued.unwrap_or(Step { label, gesture, files: BTreeMap::new() });
        for path in paths {
            step.files.entry(path.to_owned()).or_insert_with(|| [before.file(path).cloned(), None])[1] =
                after.file(path).cloned();
        }
        self.done.push(step);
        self.undone.clear();
        true
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.done.last().map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.undone.last().map(|step| step.label.as_str())
    }

    pub fn undo(&mut self, project: &Project) -> Option<Project> {
        let step = self.done.pop()?;
        Some(self.undone.push_mut(step).put(0, project))
    }

    pub fn redo(&mut self, project: &Project) -> Option<Project> {
        let step = self.undone.pop()?;
        Some(self.done.push_mut(step).put(1, project))
    }
}
