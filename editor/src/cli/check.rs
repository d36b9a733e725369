use std::io::Write;
use std::path::PathBuf;

use super::{Outcome, open_to_check, output};
use crate::analysis::json;
use crate::describe::words::counted;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// Prints the problems as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let document = open_to_check(&arguments.project)?;
    let checked = document.checked();
    if arguments.json {
        output::stream(|out| {
            serde_json::to_writer_pretty(&mut *out, &json::problems(checked))?;
            writeln!(out)
        })?;
    } else {
        output::problems(&document, checked.diagnostics());
        let (files, errors) = (document.project().files().count(), checked.errors().count());
        let warnings = checked.diagnostics().count() - errors;
        output::say(format_args!(
            "Checked {}: {}, {}",
            counted(files, "file"),
            counted(errors, "error"),
            counted(warnings, "warning")
        ));
    }
    output::verdict(&document)
}
