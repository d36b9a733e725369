//! The panes that list a project and what was found in it, and the one that holds the open assets.

mod browser;
mod matrix;
mod problems;
mod source;
mod tab_strip;
mod tabs;
mod tag_tree;
mod tests;
mod usages;

pub use browser::Browser;
pub use matrix::Matrix;
pub use problems::problems;
pub use tabs::Tabs;
pub use tag_tree::TagTree;
pub use tests::Tests;
pub use usages::{Usages, look as subject_look};
