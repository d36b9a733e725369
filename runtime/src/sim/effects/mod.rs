//! Applying effects, running their steps and reactions, and taking them off.

mod apply;
mod change;
mod execute;
mod nearby;
mod reactions;
mod removal;
mod responses;
mod run;
mod steps;
mod ticks;
mod triggers;

pub(crate) use apply::Applied;
pub(crate) use reactions::{ReactionId, Reactor, Stimulus};
pub(crate) use run::PausedSteps;
