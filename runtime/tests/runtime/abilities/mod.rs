//! Abilities, their graphs and cues.

mod actions;
mod activation;
pub mod caster;
mod costs;
mod cues;
mod ending;
mod flow;
mod game_calls;
mod grants;
mod limits;
mod montages;
#[cfg(feature = "scenario")]
mod stage;
mod targeting;
mod waits;
