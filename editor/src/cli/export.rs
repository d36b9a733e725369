use std::collections::HashSet;
use std::path::{Path, PathBuf};

use gasworks_build::{Output, refuse_asset_name};
use gasworks_schemas::assets::NameKind;

use super::{Failure, Outcome, find, open, open_to_check, output};
use crate::analysis::curve_table::curve_table;
use crate::analysis::handout::Handout;
use crate::document::{Document, write_output};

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
    /// A C# file to write, with a constant for every name
    #[arg(long, value_name = "FILE", group = "files")]
    csharp: Option<PathBuf>,
    /// An .xlsx or .csv file to write, with the numbers of every ability at every rank
    #[arg(long, value_name = "FILE", group = "files")]
    balance: Vec<PathBuf>,
    /// Works out the balance sheet for this template [default: the first that has or lends each ability]
    #[arg(long, value_name = "TEMPLATE", requires = "balance")]
    actor: Option<String>,
    /// A .csv, .po or .pot file to write, with all that players read
    #[arg(long, value_name = "FILE", group = "files")]
    text: Vec<PathBuf>,
    /// A Markdown page to write, of what the game must supply
    #[arg(long, value_name = "FILE", group = "files")]
    needs: Option<PathBuf>,
    /// A CSV file to write, with every curve, as one of Unreal's curve tables
    #[arg(long, value_name = "FILE", group = "files", conflicts_with_all = ["out", "rust", "c", "csharp", "balance", "actor", "text", "needs"])]
    curves: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    if let Some(to) = &arguments.curves {
        let table = curve_table(open(&arguments.project)?.project()).map_err(Failure::Content)?;
        return write(to, &table);
    }
    let document = open_to_check(&arguments.project)?;
    output::problems(&document, document.checked().diagnostics());
    let files = [
        (Output::Bundle, &arguments.out),
        (Output::Rust, &arguments.rust),
        (Output::C, &arguments.c),
        (Output::CSharp, &arguments.csharp),
    ];
    let files: Vec<_> = files.into_iter().filter_map(|(what, to)| Some((what, to.as_deref()?))).collect();
    let handouts = handouts(arguments, &document)?;
    // Before any is written, so that a slip does not leave a new bundle beside old constants.
    refuse_repeats(files.iter().map(|(_, to)| *to).chain(handouts.iter().map(|(to, _)| *to)))?;
    files.iter().try_for_each(|(what, to)| what.may_replace(to)).map_err(Failure::Usage)?;
    handouts.iter().try_for_each(|(to, _)| refuse_asset_name(to)).map_err(Failure::Usage)?;
    let failure = if output::verdict(&document).is_ok() { Failure::Usage } else { Failure::Content };
    for (what, to) in files {
        match document.export(what, to).map_err(failure)? {
            file if file.is_changed => {
                output::say(format_args!("Wrote {} ({} bytes)", to.display(), file.size))
            }
            _ => output::say(format_args!("{} is up to date", to.display())),
        }
    }
    handouts.iter().try_for_each(|(to, bytes)| write(to, bytes))
}

fn write(to: &Path, bytes: &[u8]) -> Outcome {
    write_output(to, bytes).map_err(Failure::Usage)?;
    output::say(format_args!("Wrote {} ({} bytes)", to.display(), bytes.len()));
    Ok(())
}

/// Each that was asked for, with its contents.
fn handouts<'a>(arguments: &'a Arguments, document: &Document) -> Result<Vec<(&'a Path, Vec<u8>)>, Failure> {
    let asked = [
        (Handout::Balance, arguments.balance.as_slice()),
        (Handout::Text, arguments.text.as_slice()),
        (Handout::Needs, arguments.needs.as_slice()),
    ];
    let mut handouts = Vec::new();
    for (what, to) in asked.into_iter().flat_map(|(what, paths)| paths.iter().map(move |to| (what, to))) {
        output::verdict(document)?;
        let actor = arguments.actor.as_ref().map(|name| find(document, NameKind::Actor, name)).transpose()?;
        handouts.push((to.as_path(), what.bytes(document.library(), actor, to).map_err(Failure::Usage)?));
    }
    Ok(handouts)
}

fn refuse_repeats<'a>(paths: impl Iterator<Item = &'a Path>) -> Outcome {
    let mut seen = HashSet::new();
    for to in paths {
        if !seen.insert(std::path::absolute(to).unwrap_or_else(|_| to.to_owned())) {
            let message = format!("{} is given twice; each output needs a file of its own", to.display());
            return Err(Failure::Usage(message));
        }
    }
    Ok(())
}
