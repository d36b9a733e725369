use serde::{Deserialize, Serialize};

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
}
