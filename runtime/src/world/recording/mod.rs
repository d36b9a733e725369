//! A game's calls, its host's answers and its reloads, as bytes that play again the same.
//!
//! A recording is a row of frames, each a marker, a length and a sealed envelope, so that a reader can follow a file
//! as it grows. A bundle and a start begin a part, and chunks of calls follow. A reload that keeps every name is a
//! bundle between chunks. One that changes names begins a new part, so that within a part an id has one meaning.

#[cfg(feature = "scenario")]
mod cursor;
mod format;
mod hooks;
#[cfg(feature = "scenario")]
mod perform;
#[cfg(feature = "scenario")]
mod read;
mod tape;

#[cfg(feature = "scenario")]
pub(crate) use cursor::Cursor;
pub(crate) use format::{Call, Deed};
pub(crate) use hooks::Hooks;
#[cfg(feature = "scenario")]
pub use read::{Part, Recording};
pub(crate) use tape::Recorder;
