use std::path::PathBuf;

use super::{Failure, Outcome, output};
use crate::starter::{Sample, Starter};

#[derive(clap::Args)]
#[command(override_usage = "gasworks new <DIR> [--sample[=<NAME>]]")]
pub struct Arguments {
    /// The folder to make the project in
    dir: PathBuf,
    /// Copies a sample project: the arena, unless another is named, as in --sample=tactics
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true, default_missing_value = "arena", ignore_case = true)]
    sample: Option<Sample>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let starter = arguments.sample.map_or(Starter::Empty, Starter::Sample);
    starter.create(&arguments.dir).map_err(Failure::Usage)?;
    output::say(format_args!("Created {0}. Open it with: gasworks {0}", arguments.dir.display()));
    Ok(())
}
