//! What a designer can say in Gasworks: the asset types, their formulas, the check and the project folder.
//!
//! A game needs none of this but what `gasworks-runtime` exports again, and only that is stable. The rest serves the
//! runtime and the editor of the same version, so that a field can be added to an asset without breaking a program.

#[doc(hidden)]
pub mod assets;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod formula;
#[doc(hidden)]
pub mod graph;
#[cfg(feature = "help")]
#[doc(hidden)]
pub mod help;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod names;
#[doc(hidden)]
pub mod path;
mod project;
#[doc(hidden)]
pub mod references;
#[cfg(feature = "store")]
#[doc(hidden)]
pub mod rename;
#[doc(hidden)]
pub mod sort;
#[cfg(feature = "store")]
#[doc(hidden)]
pub mod store;
#[doc(hidden)]
pub mod text;

pub use check::{Diagnostic, Severity};
#[doc(hidden)]
pub use formula::Formula;
pub use project::Project;
#[doc(hidden)]
pub use project::{AssetFile, SETTINGS_FILE};
#[doc(hidden)]
pub use smol_str::SmolStr;
#[cfg(feature = "store")]
pub use store::LoadError;

/// The version of the project format that this crate reads and writes.
#[doc(hidden)]
pub const FORMAT_VERSION: u32 = 1;
