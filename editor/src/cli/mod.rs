//! The command line, one file per command.

mod check;
#[cfg(windows)]
mod console;
mod describe;
mod diff;
mod export;
mod fmt;
mod import;
mod junit;
mod new;
mod output;
mod play;
mod rename;
mod run;
mod sweep;
mod terminal;
mod test;
mod window;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use clap::error::ErrorKind;
use gasworks_runtime::Id;
use gasworks_schemas::assets::NameKind;

use crate::document::Document;

/// Author gameplay tags, attributes, effects and abilities, and watch them on a timeline.
///
/// Exit 0: fine. 1: the content has errors, or an expectation failed. 2: bad usage, or a path that cannot be used.
#[derive(Parser)]
#[command(name = "gasworks", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// Opens this project in the editor [default: the start page]
    project: Option<PathBuf>,
    /// Also opens what a game has recorded, and follows it as it grows
    #[arg(long, value_name = "FILE")]
    recording: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Parser)]
#[command(name = "gasworks")]
enum Command {
    /// Starts a project: an empty one, one of a genre, or a copy of a sample
    New(new::Arguments),
    /// Reports every problem in a project
    Check(check::Arguments),
    /// Runs scenarios and checks their expectations
    Test(test::Arguments),
    /// Plays one scenario and prints its log, or writes its timeline
    Run(run::Arguments),
    /// Measures a scenario over a range of numbers, or over many seeds
    Sweep(sweep::Arguments),
    /// Tells what changed between two copies of a project, and which results moved
    Diff(diff::Arguments),
    /// Prints an ability's tooltip and numbers, as an actor would have them
    Describe(describe::Arguments),
    /// Checks, then writes a bundle or constants for a game, a balance sheet, or the text to translate
    Export(export::Arguments),
    /// Rewrites files in canonical form, keeping their comments
    Fmt(fmt::Arguments),
    /// Renames something and every use of it
    Rename(rename::Arguments),
    /// Brings in another tool's files
    #[command(subcommand)]
    Import(import::Arguments),
}

/// Why a command did not end with 0.
enum Failure {
    Content(String),
    Usage(String),
    /// Another program changed the project between the command's reading and its writing.
    Overtaken(String),
}

type Outcome = Result<(), Failure>;

pub fn main() -> ExitCode {
    let parsed = Arguments::try_parse();
    // The window stays apart from the terminal, whose closing would end it.
    #[cfg(windows)]
    if !matches!(parsed, Ok(Arguments { command: None, .. })) {
        console::attach();
    }
    // A first word with more after it was meant as a command, so a slip in it should be told as one.
    let arguments = parsed.unwrap_or_else(|error| match error.kind() {
        ErrorKind::ArgumentConflict | ErrorKind::UnknownArgument => {
            Arguments { project: None, recording: None, command: Some(Command::parse()) }
        }
        _ => error.exit(),
    });
    let outcome = match arguments.command {
        None => window::run(arguments.project, arguments.recording),
        Some(Command::New(arguments)) => new::run(&arguments),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Test(arguments)) => test::run(&arguments),
        Some(Command::Run(arguments)) => run::run(&arguments),
        Some(Command::Sweep(arguments)) => sweep::run(&arguments),
        Some(Command::Diff(arguments)) => diff::run(&arguments),
        Some(Command::Describe(arguments)) => describe::run(&arguments),
        Some(Command::Export(arguments)) => export::run(&arguments),
        Some(Command::Fmt(arguments)) => in_turn(|| fmt::run(&arguments)),
        Some(Command::Rename(arguments)) => in_turn(|| rename::run(&arguments)),
        Some(Command::Import(arguments)) => in_turn(|| import::run(&arguments)),
    };
    let (code, message) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Content(message)) => (1, message),
        Err(Failure::Usage(message) | Failure::Overtaken(message)) => (2, message),
    };
    output::error(&message);
    ExitCode::from(code)
}

/// Starts a command again for as long as others get in first, within reason.
fn in_turn(command: impl Fn() -> Outcome) -> Outcome {
    const MAX_ATTEMPTS: usize = 10;
    for _ in 1..MAX_ATTEMPTS {
        match command() {
            Err(Failure::Overtaken(_)) => {
                output::warning("another program changed the project; starting again")
            }
            outcome => return outcome,
        }
    }
    command()
}

/// Gives the files that it wrote or removed.
fn save(document: &mut Document) -> Result<Vec<String>, Failure> {
    document.save_unless_overtaken().map_err(|error| {
        if error.is_overtaken() {
            Failure::Overtaken(error.to_string())
        } else {
            Failure::Usage(error.to_string())
        }
    })
}

/// What the command line names.
fn find<I: Id>(document: &Document, kind: NameKind, name: &str) -> Result<I, Failure> {
    let names = document.names();
    names
        .find(kind, name)
        .map_err(|unknown| Failure::Usage(format!("{}; {}", unknown.message(), unknown.hint(names))))?;
    document.library().id(name).map_err(|error| Failure::Usage(error.to_string()))
}

/// Names the files that were not read, since any result may lack them.
fn open(project: &Path) -> Result<Document, Failure> {
    let document = open_to_check(project)?;
    output::problems(&document, document.project().folder_problems().iter().filter(|it| !it.is_error()));
    Ok(document)
}

/// For a command that goes on to print every problem.
fn open_to_check(project: &Path) -> Result<Document, Failure> {
    let document = Document::open(project).map_err(Failure::Usage)?;
    document.interrupted_save().into_iter().for_each(output::warning);
    Ok(document)
}
