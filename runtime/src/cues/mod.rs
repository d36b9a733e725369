//! Cues: from the tag that is sent to the cue assets that play, and the instances of those that loop.

mod info;
mod looping;
mod route;

pub use info::{CueInfo, CueParameters};
pub(crate) use looping::{Cues, Hold, Holder, Loop};
pub(crate) use route::CueCall;
