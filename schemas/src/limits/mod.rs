//! How large a file and a project can be. `docs/limits.md` lists these for designers.
//!
//! What is past one of them is never taken in, so the check, the compiler and the editor need no guard of their own.

mod asset;
mod project;

pub use asset::{excess_in, excess_in_formulas};
pub use project::{Size, TooLarge, within_limits};

use crate::path::FieldPath;

/// In bytes.
pub const LARGEST_FILE: usize = 16 << 20;
/// Fields, items, entries and comments of one file. Each takes far more memory than its few bytes of text.
pub const MAX_VALUES: usize = 500_000;
/// Of all the formulas in one file.
pub const MAX_FORMULA_BYTES: usize = 1 << 20;
/// In bytes. Such a name is copied for each tag below it, and for each row of a timeline.
pub const LONGEST_NAME: usize = 255;
/// Of each kind of name that is found by looking through a list: actors, variables, functions and so on.
pub const MAX_LOCAL_NAMES: usize = 1_000;
/// Of one ability, with those that it inherits.
pub const MAX_PARAMS: usize = 64;
/// The highest `max_level`.
pub const MAX_RANKS: usize = 1000;
/// As they are written. Repeats count against the work of a run.
pub const MAX_STEPS: usize = 10_000;
/// Each plays a world of its own.
pub const MAX_CLIENTS: usize = 64;
/// What a template gives to each of its actors.
pub const LARGEST_LOADOUT: usize = 10_000;
/// The errors that one file reports, and its warnings.
pub const MAX_PROBLEMS: usize = 1_000;

/// In bytes. The check warns of a larger one, and the editor does not draw it.
pub const LARGEST_ICON: u64 = 4 << 20;

pub const MAX_FILES: usize = 100_000;
/// In bytes.
pub const LARGEST_PROJECT: usize = 64 << 20;
pub const MAX_PROJECT_VALUES: usize = 4_000_000;
pub const MAX_TAGS: usize = 250_000;
pub const MAX_SETS: usize = 5_000;
pub const MAX_ATTRIBUTES: usize = 10_000;
/// With every call to a sub-graph written out, as it is compiled.
pub const MAX_PROJECT_NODES: usize = 500_000;

/// The part of a file that is past a limit.
#[derive(Clone, Debug, PartialEq)]
pub struct Excess {
    pub field: FieldPath,
    pub message: String,
    pub hint: &'static str,
}

/// As `10,000`.
pub fn grouped(count: impl Into<u64>) -> String {
    match count.into() {
        count @ ..1000 => count.to_string(),
        count => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}
