use std::path::PathBuf;

use super::{Failure, Outcome, open, output, save};
use crate::describe::words::counted;
use crate::document::Edit;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// Writes nothing, and fails if a file would change
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let mut document = open(&arguments.project)?;
    let project = document.project().clone();
    let (broken, sound): (Vec<_>, Vec<_>) = project.files().partition(|file| file.is_broken());
    output::problems(&document, broken.iter().flat_map(|file| document.checked().in_file(file.path())));
    let edits = sound.iter().map(|file| Edit::Format { path: file.path().to_owned() }).collect();
    document.edit(Edit::Group { label: "Format".to_owned(), edits }, None).map_err(Failure::Content)?;

    let changed =
        if arguments.check { document.unsaved().map(str::to_owned).collect() } else { save(&mut document)? };
    changed.iter().for_each(|path| {
        output::say(format_args!("{} {path}", if arguments.check { "Would format" } else { "Formatted" }))
    });
    if !broken.is_empty() {
        return Err(Failure::Content(format!(
            "left {} untouched that cannot be read",
            counted(broken.len(), "file")
        )));
    }
    if arguments.check && !changed.is_empty() {
        Err(Failure::Content(format!("{} would change", counted(changed.len(), "file"))))
    } else {
        Ok(())
    }
}
