//! The C# binding. The tests that need .NET and Mono are ignored until `.ci/csharp` runs them.

mod arena;
mod checks;
mod package;
#[path = "../../../c/tests/c/preview.rs"]
mod preview;
mod raw;
mod workshop;
mod wrappers;

use std::path::{Path, PathBuf};

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Every file below a folder, in a fixed order.
fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()).collect()
}
