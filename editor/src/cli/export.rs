use std::path::PathBuf;

use super::{Failure, Outcome, open, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// The bundle to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let document = open(&arguments.project)?;
    output::problems(&document, document.checked().diagnostics());
    let failure = if output::verdict(&document).is_ok() { Failure::Usage } else { Failure::Content };
    let size = document.export(&arguments.out).map_err(failure)?;
    output::say(format_args!("Wrote {} ({size} bytes)", arguments.out.display()));
    Ok(())
}
