//! Lets the editor attach to a running game. Edits reach the game as they are made, and the editor shows the game's
//! actors, timeline and explanations.
//!
//! ```no_run
//! use gasworks_link::Link;
//! use gasworks_runtime::{Library, NoHost, World};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut world = World::new(&Library::from_bundle(&std::fs::read("arena.bundle")?)?, 7);
//! let mut link = Link::open("Arena")?;
//! loop {
//!     if let Some(library) = link.poll(&mut world) {
//!         world.drive(&mut NoHost).swap_library(&library)?;
//!     }
//!     // The rest of the frame.
//! }
//! # }
//! ```

mod attachment;
mod handshake;
mod link;
mod listener;
mod listing;
mod wire;
mod worker;

#[doc(hidden)]
pub use attachment::{Attachment, News, Trouble};
pub use link::{Error, Link, Options};
#[doc(hidden)]
pub use listing::{Listing, listings, listings_folder};
