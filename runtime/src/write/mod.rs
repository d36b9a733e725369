//! Changes to state that keep the indexes, the attributes and the events in step, and run no content.

pub(crate) mod abilities;
mod agenda;
pub(crate) mod attributes;
pub(crate) mod casts;
pub(crate) mod clocks;
mod conditions;
pub(crate) mod cues;
pub(crate) mod effects;
pub(crate) mod exclusive;
mod executed;
pub(crate) mod index;
pub(crate) mod kernels;
pub(crate) mod landing;
pub(crate) mod links;
pub(crate) mod looping_cues;
pub(crate) mod motion;
pub(crate) mod notices;
pub(crate) mod recharges;
mod schedule;
pub(crate) mod sets;
pub(crate) mod settling;
pub(crate) mod signals;
pub(crate) mod step_kernel;
pub(crate) mod sweep;
pub(crate) mod tags;
pub(crate) mod vars;
mod watchers;
mod wheel;
mod world_mut;

pub(crate) use agenda::{Agenda, Deferred, WakeUp};
#[cfg(feature = "net")]
pub(crate) use attributes::BaseAndCurrent;
pub(crate) use cues::{CueCall, OwnChange};
pub(crate) use effects::Ending;
pub(crate) use executed::{Adjusted, BaseChange, Executed};
pub(crate) use kernels::Kernels;
pub(crate) use notices::Notice;
pub(crate) use schedule::{Due, Phase, Schedule};
pub(crate) use step_kernel::{KernelWork, OpenChange, Progress, Unfinished};
pub(crate) use watchers::Watchers;
pub(crate) use world_mut::WorldMut;
