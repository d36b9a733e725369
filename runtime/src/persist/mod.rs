//! Saved worlds and recordings.

pub(crate) mod recording;
pub(crate) mod save;

pub use save::CarryOver;
