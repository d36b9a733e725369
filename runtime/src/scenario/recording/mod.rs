//! Reading a game's recording, and playing it again.

mod cursor;
mod perform;
mod read;

pub(super) use cursor::Cursor;
pub use read::{Part, Recording};
