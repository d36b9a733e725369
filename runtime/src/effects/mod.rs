//! Effects: specs, applying, stacking, ticking, steps and removal.

mod active;
mod admit;
mod apply;
mod conditions;
mod context;
mod execute;
mod lifecycle;
mod removal;
mod rhythm;
mod spares;
mod spec;
mod steps;
mod timer;

pub use active::EffectInfo;
pub(crate) use active::{ActiveEffect, ActiveEffects, Samples};
pub use admit::Refusal;
pub use context::{Context, Hit};
pub use removal::EffectFilter;
pub(crate) use removal::Selection;
pub(crate) use rhythm::Rhythm;
pub(crate) use spares::Spares;
pub use spec::Spec;
pub(crate) use timer::Timer;
