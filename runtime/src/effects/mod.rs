//! Effects: specs, applying, stacking, ticking, steps and removal.

mod active;
mod admit;
mod apply;
mod conditions;
mod context;
mod exclusive;
mod execute;
mod far_steps;
mod lifecycle;
mod reactions;
mod removal;
mod rhythm;
mod run;
mod spec;
mod steps;
mod timer;
mod vars;

pub use active::EffectInfo;
pub(crate) use active::{ActiveEffect, ActiveEffects};
pub use admit::Refusal;
pub use context::{Context, Hit};
pub(crate) use reactions::{Happening, Heard, ReactionId};
pub use removal::EffectFilter;
pub(crate) use removal::Selection;
pub(crate) use rhythm::Rhythm;
pub(crate) use run::PausedSteps;
pub use spec::Spec;
pub(crate) use timer::Timer;
