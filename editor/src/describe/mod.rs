//! What content says, read without playing it: summaries, titles, units and numbers, and the words for them.

pub mod ability_summary;
pub mod actions;
pub mod applied;
pub mod balance;
pub mod caster;
mod flow_summary;
pub mod holder;
pub mod literals;
mod node_summary;
pub mod nodes;
pub mod step_summary;
pub mod summary;
pub mod typed;
pub mod units;
pub mod words;
