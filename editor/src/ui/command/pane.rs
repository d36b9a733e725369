use serde::{Deserialize, Serialize};

use crate::manual::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pane {
    Project,
    Tags,
    Editor,
    Stage,
    Timeline,
    Log,
    Problems,
    Matrix,
    Why,
    Usages,
    Tests,
    Meters,
    Compare,
    Table,
    Sweep,
}

impl Pane {
    pub const ALL: [Self; 15] = [
        Self::Project,
        Self::Tags,
        Self::Editor,
        Self::Table,
        Self::Sweep,
        Self::Stage,
        Self::Why,
        Self::Usages,
        Self::Timeline,
        Self::Log,
        Self::Problems,
        Self::Tests,
        Self::Meters,
        Self::Compare,
        Self::Matrix,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Project => "Project",
            Self::Tags => "Tags",
            Self::Editor => "Editor",
            Self::Stage => "Stage",
            Self::Timeline => "Timeline",
            Self::Log => "Log",
            Self::Problems => "Problems",
            Self::Matrix => "Matrix",
            Self::Why => "Why",
            Self::Usages => "Usages",
            Self::Tests => "Tests",
            Self::Meters => "Meters",
            Self::Compare => "Compare",
            Self::Table => "Table",
            Self::Sweep => "Sweep",
        }
    }

    /// Where the manual tells of it.
    pub fn place(self) -> Place {
        Place::new(match self {
            Self::Project => "editor.md#the-project-list",
            Self::Tags => "editor.md#tags",
            Self::Editor => "editor.md",
            Self::Stage => "editor/stage.md",
            Self::Timeline | Self::Log => "editor/timeline.md",
            Self::Problems => "problems.md",
            Self::Matrix => "editor.md#the-matrix",
            Self::Why => "lab/why.md",
            Self::Usages => "lab/finding.md#usages",
            Self::Tests => "lab/tests.md#the-tests-pane",
            Self::Meters => "lab/meters.md#the-meters-pane",
            Self::Compare => "lab/compare.md",
            Self::Table => "lab/table.md",
            Self::Sweep => "lab/sweep.md",
        })
    }
}
