use std::path::{Path, PathBuf};

use gasworks_build::Output;

use super::{Failure, Outcome, open, open_to_check, output};
use crate::analysis::curve_table::curve_table;
use crate::document::write_output;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("files").required(true).multiple(true))]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// The bundle to write
    #[arg(long, value_name = "FILE", group = "files")]
    out: Option<PathBuf>,
    /// A Rust file to write, with a constant for every name
    #[arg(long, value_name = "FILE", group = "files")]
    rust: Option<PathBuf>,
    /// A C header to write, with a constant for every name
    #[arg(long, value_name = "FILE", group = "files")]
    c: Option<PathBuf>,
    /// A CSV file to write, with every curve, as one of Unreal's curve tables
    #[arg(long, value_name = "FILE", group = "files", conflicts_with_all = ["out", "rust", "c"])]
    curves: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    if let Some(to) = &arguments.curves {
        let table = curve_table(open(&arguments.project)?.project()).map_err(Failure::Content)?;
        write_output(to, &table).map_err(Failure::Usage)?;
        output::say(format_args!("Wrote {} ({} bytes)", to.display(), table.len()));
        return Ok(());
    }
    let document = open_to_check(&arguments.project)?;
    output::problems(&document, document.checked().diagnostics());
    let files =
        [(Output::Bundle, &arguments.out), (Output::Rust, &arguments.rust), (Output::C, &arguments.c)];
    let files: Vec<_> = files.into_iter().filter_map(|(what, to)| Some((what, to.as_deref()?))).collect();
    refuse_bad_paths(&files).map_err(Failure::Usage)?;
    let failure = if output::verdict(&document).is_ok() { Failure::Usage } else { Failure::Content };
    for (what, to) in files {
        match document.export(what, to).map_err(failure)? {
            file if file.is_changed => {
                output::say(format_args!("Wrote {} ({} bytes)", to.display(), file.size))
            }
            _ => output::say(format_args!("{} is up to date", to.display())),
        }
    }
    Ok(())
}

/// Before any is written, so that a slip does not leave a new bundle beside old constants.
fn refuse_bad_paths(files: &[(Output, &Path)]) -> Result<(), String> {
    let whole = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    for (place, (what, to)) in files.iter().enumerate() {
        if files[..place].iter().any(|(_, other)| whole(other) == whole(to)) {
            return Err(format!("{} is given twice; each output needs a file of its own", to.display()));
        }
        what.may_replace(to)?;
    }
    Ok(())
}
