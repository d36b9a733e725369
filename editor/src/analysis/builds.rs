//! The build chosen for each actor template. It is kept while the project is open.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use gasworks_schemas::AssetFile;

use crate::analysis::planner::Plan;
use crate::analysis::quick_look::build::Build;
use crate::analysis::renames::Renames;
use crate::document::Document;

/// The document's revision, the template's path and its build.
type PlanKey = (u64, String, Build);

#[derive(Default)]
pub struct Builds {
    by_path: HashMap<String, Build>,
    /// A plan takes a run for each choice, so the latest is kept.
    latest: RefCell<Option<(PlanKey, Arc<Plan>)>>,
}

impl Builds {
    pub fn of(&self, path: &str) -> Build {
        self.by_path.get(path).cloned().unwrap_or_default()
    }

    pub fn plan(&self, document: &Document, file: &AssetFile) -> Arc<Plan> {
        let key = (document.revision(), file.path().to_owned(), self.of(file.path()));
        let mut latest = self.latest.borrow_mut();
        latest.take_if(|(old, _)| *old != key);
        let (_, plan) = latest.get_or_insert_with(|| {
            let plan = Plan::new(document.library(), file.name(), &key.2);
            (key, plan.into())
        });
        Arc::clone(plan)
    }

    pub fn set(&mut self, path: String, build: Build) {
        self.by_path.insert(path, build);
    }

    pub fn is_empty(&self) -> bool {
        self.by_path.is_empty()
    }

    pub fn follow(&mut self, path: &str, successor: Option<&str>) {
        if let Some(successor) = successor
            && let Some(build) = self.by_path.remove(path)
        {
            self.set(successor.to_owned(), build);
        }
    }

    pub fn follow_renames(&mut self, renames: &Renames) {
        self.by_path.values_mut().for_each(|build| build.rename(renames));
    }
}
