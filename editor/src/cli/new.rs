use std::path::PathBuf;

use super::{Failure, Outcome, output};
use crate::starter::{Genre, Sample, Starter};

#[derive(clap::Args)]
#[command(override_usage = "gasworks new <DIR> [--genre <GENRE> | --sample[=<NAME>]]")]
pub struct Arguments {
    /// The folder to make the project in
    dir: PathBuf,
    /// Starts with health, a damage pipeline, sides, a hero, a dummy and a scenario to play in
    #[arg(long, ignore_case = true, conflicts_with = "sample")]
    genre: Option<Genre>,
    /// Copies a sample project: the arena, unless another is named, as in --sample=tactics
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true, default_missing_value = "arena", ignore_case = true)]
    sample: Option<Sample>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let starter = match (arguments.genre, arguments.sample) {
        (Some(genre), _) => Starter::Genre(genre),
        (None, Some(sample)) => Starter::Sample(sample),
        (None, None) => Starter::Empty,
    };
    starter.create(&arguments.dir).map_err(Failure::Usage)?;
    output::say(format_args!("Created {0}. Open it with: gasworks {0}", arguments.dir.display()));
    Ok(())
}
