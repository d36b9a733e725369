//! Attributes: how they are stored, worked out and written.
//!
//! A change marks what depends on it as stale, [`Engine::refresh`](crate::world::Engine::refresh) works the stale
//! values out, and settling later enforces bounds on base and announces what is different.

mod aggregate;
mod changes;
mod explain;
mod resolve;
mod sets;
mod slots;
mod write;

pub(crate) use changes::Changes;
pub(crate) use resolve::Resolving;
pub(crate) use slots::{Attributes, Limits, Value};
