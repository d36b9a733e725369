//! Plays a recipe as it would be in a project, before anything is changed.

use gasworks_runtime::Library;
use gasworks_runtime::scenario::Options;
use gasworks_schemas::assets::{Asset, AssetKind};
use gasworks_schemas::check::Checked;
use gasworks_schemas::{AssetFile, Project, SETTINGS_FILE};

use crate::analysis::log::describe_outcome;
use crate::analysis::timeline::Timeline;
use crate::analysis::trace::Trace;
use crate::document::recipes::{Copied, Mapping, Recipe};

/// A project's own attributes take part in a trial, which in a small project runs on the window's thread.
const MAX_WORK: u64 = 300_000;

pub struct Trial {
    pub copied: Copied,
    pub timeline: Timeline,
    /// The first thing that would be wrong, in words.
    pub problem: Option<String>,
}

impl Trial {
    pub fn new(recipe: &Recipe, project: &Project, mapping: &Mapping) -> Result<Self, String> {
        let copied = recipe.copy_into(project, mapping)?;
        let library = Library::compile_sound_parts(Checked::begin(copied.project.clone()));
        let scenario = copied.scenario().ok_or("this recipe has no scenario")?.clone();
        let trace = Trace::record(&library, scenario, Options::default().most_work(MAX_WORK));
        let problems = copied.files.iter().flat_map(|brought| library.checked().in_file(&brought.path));
        let error = problems.filter(|problem| problem.is_error()).min_by_key(|error| error.file());
        let failure = trace.outcomes.iter().find(|outcome| outcome.is_failure());
        let problem = error
            .map(|error| format!("{}: {}", error.file(), error.message()))
            .or(failure.map(|failure| {
                format!("at {}, {}", failure.at, describe_outcome(failure, trace.step(failure.step)))
            }))
            .or(trace.stopped.map(|stopped| format!("it is stopped at {}", stopped.at)));
        Ok(Self { timeline: Timeline::new(&trace), problem, copied })
    }

    /// In an empty project.
    pub fn alone(recipe: &Recipe) -> Result<Self, String> {
        let mut empty = Project::default();
        empty.insert(
            AssetFile::new(SETTINGS_FILE, Asset::blank(AssetKind::Settings))
                .map_err(|error| error.to_string())?,
        );
        Self::new(recipe, &empty, &Mapping::default())
    }
}
