//! What bounds the time and the memory of an import.

use crate::{Place, Problem};

const MIB: usize = 1 << 20;

pub const FILE_BYTES: usize = 16 * MIB;
/// All the parts of a workbook.
pub const UNPACKED_BYTES: usize = 64 * MIB;
/// Those that hold something.
pub const CELLS: usize = 1_000_000;
/// Empty ones too. A sheet in Excel has as many.
pub const COLUMNS: usize = 16_384;
/// The curves, templates or attributes of one file, and the keys of one curve.
pub const ENTRIES: usize = 10_000;
/// With their parents.
pub const TAGS: usize = 100_000;
/// In a sheet of actors.
pub const ATTRIBUTE_COLUMNS: usize = 1_000;
pub const NAME_BYTES: usize = gasworks_schemas::limits::LONGEST_NAME;
/// Errors and warnings each. The rest are only counted.
pub const LISTED_PROBLEMS: usize = 1_000;

pub(crate) fn at_most(limit: usize, count: usize, things: &str, place: Place) -> Result<(), Problem> {
    if count <= limit {
        return Ok(());
    }
    Err(Problem::error(place, format!("there are more than {limit} {things}"), "import it in smaller parts"))
}

pub(crate) fn too_large(what: &str, limit: usize) -> Problem {
    Problem::error(Place::FILE, format!("{what} is over {} MiB", limit / MIB), "import it in smaller parts")
}
