use std::path::PathBuf;

use super::{Failure, Outcome, output};
use crate::starter::Starter;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to make the project in
    dir: PathBuf,
    /// Copies the sample project, an arena game
    #[arg(long)]
    sample: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let starter = if arguments.sample { Starter::Sample } else { Starter::Empty };
    starter.create(&arguments.dir).map_err(Failure::Usage)?;
    output::say(format_args!("Created {0}. Open it with: gasworks {0}", arguments.dir.display()));
    Ok(())
}
