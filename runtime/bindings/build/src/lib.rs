//! Does what `gasworks export` does from a build script, with no editor installed.
//!
//! In the `main` of `build.rs`:
//!
//! ```no_run
//! gasworks_build::export("content");
//! ```
//!
//! In the game:
//!
//! ```text
//! mod names {
//!     include!(concat!(env!("OUT_DIR"), "/names.rs"));
//! }
//! const BUNDLE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/game.bundle"));
//! ```

mod c;
mod constants;
mod csharp;
mod identifier;
mod output;
mod rust;

use std::path::{Path, PathBuf};

use gasworks_runtime::{Library, Project};
use gasworks_schemas::check::Checked;
#[doc(hidden)]
pub use output::{Output, Written, refuse_asset_name};

/// Checks the project in `folder`, and writes `game.bundle` and `names.rs` to `OUT_DIR`.
///
/// Cargo runs the script again when anything in the folder changes. The project's warnings become Cargo's, and its
/// errors fail the build, each with its file, line and a hint.
pub fn export(folder: impl AsRef<Path>) {
    if let Err(message) = try_export(folder.as_ref()) {
        tell_cargo("error", &message);
    }
}

fn try_export(folder: &Path) -> Result<(), String> {
    let out = std::env::var_os("OUT_DIR").map(PathBuf::from);
    let out = out.expect("`gasworks_build::export` is for build scripts, which have an OUT_DIR");
    tell_cargo("rerun-if-changed", &folder.display().to_string());
    let checked = Checked::new(Project::load(folder).map_err(|error| error.to_string())?);
    for problem in checked.diagnostics() {
        let level = if problem.is_error() { "error" } else { "warning" };
        tell_cargo(level, &format!("{}{problem}", folder.join("").display()));
    }
    if checked.errors().next().is_some() {
        return Err(format!("the project in {} has errors, so it was not exported", folder.display()));
    }
    let library = Library::compile_sound_parts(checked);
    Output::Bundle.write(&library, &out.join("game.bundle"))?;
    Output::Rust.write(&library, &out.join("names.rs")).map(drop)
}

/// A message can quote the project, and Cargo would take a second line of it for an instruction.
fn tell_cargo(instruction: &str, text: &str) {
    println!("cargo::{instruction}={}", text.replace(char::is_control, " "));
}
