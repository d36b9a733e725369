//! Formulas, queries and checks. They read the world and never change it.

mod activation;
mod admission;
pub(crate) mod aggregate;

mod cooldowns;
mod costs;
mod dirty;
mod evaluator;
mod explain;
mod kits;
mod operands;
mod query;
mod reads;
mod relations;
mod resolve;
mod scope;
mod snapshots;
mod tunes;

pub(crate) use admission::{Terms, stack_to_join};
pub(crate) use aggregate::{Contribution, scaled};
pub(crate) use costs::Prices;
pub(crate) use evaluator::{Evaluator, Memory, ask, ask_with};
pub(crate) use kits::{Cast, Number};
pub(crate) use operands::Operands;
pub(crate) use query::Tested;
pub(crate) use scope::{Frame, Scope};
pub(crate) use snapshots::make_spec;
