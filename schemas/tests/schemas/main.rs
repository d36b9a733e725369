//! What a designer can say, tested through the crate's API. `--all-features` adds the tests that take their
//! assets from the help's schema.

mod abilities;
mod check;
mod clients;
mod clocks;
mod comments;
mod editing;
mod encodings;
mod endings;
mod fixture;
mod folder;
mod formulas;
#[cfg(feature = "help")]
mod generated;
mod graph_files;
mod graph_renaming;
mod graphs;
#[cfg(feature = "help")]
mod help;
mod journal;
mod kits;
mod limits;
#[cfg(unix)]
mod links;
mod prediction;
mod printing;
mod reactions;
mod reading;
mod renaming;
#[cfg(feature = "help")]
mod round_trips;
mod sample;
mod signatures;
mod sorting;
mod steps;
mod syntax;
#[cfg(feature = "help")]
mod walk;
mod warnings;
mod world;
