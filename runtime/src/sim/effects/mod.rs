//! Applying effects, running their steps and reactions, and taking them off.

mod apply;
mod change;
mod execute;
mod lending;
mod reactions;
mod removal;
mod responses;
mod rounds;
mod run;
mod steps;
mod ticks;
mod triggers;
mod world_steps;

pub(crate) use apply::Applied;
pub(crate) use lending::Lender;
pub(crate) use reactions::{ReactionId, Reactor, Stimulus};
pub(crate) use run::PausedSteps;
pub(super) use steps::child_spec;
