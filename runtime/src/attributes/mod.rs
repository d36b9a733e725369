//! Attributes: how they are stored, worked out and written.
//!
//! A change marks what depends on it as stale, [`Engine::refresh`](crate::world::Engine::refresh) works the stale
//! values out, and settling later enforces bounds on base and announces what is different. Where nothing but the
//! actor's own attributes can follow from a change, [`direct`] gives the same result without that bookkeeping.

mod aggregate;
mod changes;
mod direct;
mod execute;
mod explain;
mod plain;
mod resolve;
mod sets;
mod slots;
mod value;
mod write;

pub(crate) use aggregate::scaled;
pub(crate) use changes::Changes;
pub(crate) use direct::Scratch;
pub(crate) use plain::{Occasion, Overwritten};
pub(crate) use resolve::Resolving;
pub(crate) use slots::{Attributes, Layouts};
pub(crate) use value::{Limits, Value};
