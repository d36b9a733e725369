//! What a world holds, as plain data that keeps its own invariants. Nothing here evaluates a formula or sends an event.

mod abilities;
mod action;
mod actors;
mod attributes;
mod authority;
mod by_serial;
mod clocks;
mod context;
mod cues;
mod effects;
mod filters;
mod holders;
mod journal;
mod motion;
mod period;
mod pin_values;
mod rng;
mod spec;
mod tags;
mod ties;
mod timer;
mod totals;
mod user_data;
mod value;
mod view;

pub(crate) use abilities::KeptFilter;
pub(crate) use abilities::Worn;
#[cfg(feature = "net")]
pub(crate) use abilities::is_local_serial;
pub(crate) use abilities::{
    Abilities, Buffered, Granted, Instance, Pause, Playing, Projectile, Recharge, ScopedGrant, Slot, Stage,
    Task, Wait,
};
pub(crate) use action::{Action, Sender};
pub(crate) use actors::ArenaMark;
pub(crate) use actors::{Actor, Actors, ArenaSlot};
pub(crate) use attributes::{Attributes, StoredAttribute};
#[cfg(feature = "net")]
pub(crate) use authority::Authority;
pub use authority::NetRole;
pub(crate) use authority::Remote;
#[cfg(feature = "net")]
pub(crate) use by_serial::{BySerial, Numbered};
pub(crate) use clocks::{Count, Stopwatch, date_of, is_far_behind};
pub use context::{Context, Hit};
#[cfg(feature = "net")]
pub(crate) use cues::Cues;
pub(crate) use cues::{Hold, Holder, Loop};
pub(crate) use effects::{ActiveEffect, ActiveEffects, Age, Dates};
pub use filters::{AbilityFilter, EffectFilter};
pub(crate) use filters::{AbilitySelector, EffectSelector};
pub(crate) use journal::Journal;
pub(crate) use motion::Course;
pub use motion::Motion;
pub(crate) use period::PeriodTimer;
pub use pin_values::{Payload, PinValue, Targets};
pub(crate) use rng::Rng;
pub use spec::Spec;
pub(crate) use spec::{Doing, Heritage};
pub(crate) use spec::{Extras, NO_SPEC};
pub(crate) use tags::{TagChange, TagCounts};
pub(crate) use ties::{CastId, CastMemory, Making, Ties};
pub(crate) use timer::Timer;
pub(crate) use totals::{Modifiers, Totals, divisor};
pub(crate) use value::{Limits, Value};
pub(crate) use view::DEFAULT_WORK_LIMIT;
pub use view::View;
