use std::path::PathBuf;

use gasworks_schemas::Diagnostic;

use super::{Failure, Outcome, open, output};
use crate::import::TagImport;

#[derive(clap::Subcommand)]
pub enum Arguments {
    /// Reads one of Unreal's tag ini files, with its comments and redirects
    Tags {
        /// DefaultGameplayTags.ini, or a file from Config/Tags
        file: PathBuf,
        /// The project's folder
        #[arg(long, value_name = "PROJECT")]
        into: PathBuf,
    },
}

pub fn run(Arguments::Tags { file, into }: &Arguments) -> Outcome {
    let mut document = open(into)?;
    let import = TagImport::read(file).map_err(Failure::Usage)?;
    import.problems().iter().for_each(|problem| output::diagnostic(problem, problem.file(), &import.text));
    if import.problems().iter().any(Diagnostic::is_error) {
        return Err(Failure::Content("nothing was imported".to_owned()));
    }
    let (edit, words) = import.edit(document.project()).map_err(Failure::Content)?;
    document.edit(edit, None).map_err(Failure::Content)?;
    document.save().map_err(Failure::Usage)?;
    output::say(words);
    Ok(())
}
