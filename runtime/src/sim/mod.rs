//! The rules that run content, and so can set each other off.

mod abilities;
mod actions;
mod backlog;
mod budget;
mod dry_run;
mod effects;
mod engine;
mod population;
mod projectiles;
mod prototype;
mod simulation;
mod spawns;
mod turns;

pub(crate) use abilities::OutsideGrants;
pub(crate) use budget::{MAX_WORK_LIMIT, SMALL_CALL};
pub use dry_run::DryRunDice;
pub(crate) use engine::Engine;
pub(crate) use projectiles::MAX_PROJECTILES;
#[cfg(feature = "scenario")]
pub use projectiles::fan_direction;
pub(crate) use simulation::Simulation;
