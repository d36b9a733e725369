//! The panes that list a project, and one panel for each kind of asset.

pub(super) mod ability;
mod action;
mod actor;
mod attributes;
mod browser;
mod cue;
mod curve;
mod effect;
mod expect_event;
mod host_task;
pub(super) mod lone_step;
mod matrix;
mod modifiers;
mod montage;
mod montage_tracks;
mod problems;
pub(super) mod query;
mod reactions;
mod scenario;
mod settings;
mod source;
mod stacking;
mod step_fields;
mod step_moves;
mod steps;
mod tabs;
mod tag_tree;
mod tests;
mod vars;

pub use browser::Browser;
pub use matrix::Matrix;
pub use problems::problems;
pub use tabs::Tabs;
pub(super) use tabs::land;
pub use tag_tree::TagTree;
pub use tests::Tests;
