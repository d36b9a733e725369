//! What a designer can say, tested through the crate's API. `--all-features` adds the tests that take their
//! assets from the help's schema.

mod check;
mod comments;
mod fixture;
mod folder;
mod formulas;
#[cfg(feature = "help")]
mod generated;
#[cfg(feature = "help")]
mod help;
mod printing;
mod reading;
mod renaming;
#[cfg(feature = "help")]
mod round_trips;
mod sample;
mod syntax;
#[cfg(feature = "help")]
mod walk;
