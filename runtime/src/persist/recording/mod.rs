//! A game's calls, its host's answers and its reloads, as bytes that play again the same.
//!
//! A recording is a row of frames, each a marker, a length and a sealed envelope, so that a reader can follow a file
//! as it grows. A bundle and a start begin a part, and chunks of calls follow. A reload that keeps every name is a
//! bundle between chunks. One that changes names begins a new part, so that within a part an id has one meaning.

pub(crate) mod format;
mod tape;
mod taping_host;

pub(crate) use tape::{Outlet, Recorder};
