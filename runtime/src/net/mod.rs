//! Replication and prediction. A [`Server`] and a [`Client`] are state machines with no I/O: bytes and time go in,
//! and bytes and events come out. Packets may be lost, repeated or reordered.
//!
//! ```
//! use gasworks_runtime::net::{Client, ClientId, Server};
//! use gasworks_runtime::{Library, Micros, NoHost, World};
//!
//! /// A game would do each side on its own machine, with a socket between them.
//! fn frame(server: &mut Server, world: &mut World, client: &mut Client) {
//!     let player = ClientId::new(1);
//!     let time = Micros::new(16_667);
//!     while let Some(packet) = client.poll_transmit() {
//!         server.receive(world, player, &packet);
//!     }
//!     server.advance(world, &mut NoHost, time);
//!     while let Some((_to, packet)) = server.poll_transmit() {
//!         client.receive(&packet, &mut NoHost);
//!     }
//!     client.advance(time, &mut NoHost);
//! }
//! ```
//!
//! A client's clock runs ahead of the server's by the time that a packet takes, so that an input arrives just before
//! the world time that it carries. Both then run it at the same time on the same state, and come to the same result.

mod aim;
mod client;
pub(crate) mod difference;
mod input;
mod packet;
mod queue;
mod records;
mod redact;
mod server;
mod state;
mod update;
mod wire;
mod world;

pub use client::{Client, Status};
pub use input::Input;
pub use packet::Mismatch;
pub use server::{AimCheck, ClientId, Notice, Server};

use crate::Micros;
pub use crate::events::{Correction, PredictionKey, Rejection};

/// No packet is longer than so many bytes.
pub const MTU: usize = 1200;

/// Each side says something at least this often.
const HEARTBEAT: Micros = Micros::new(250_000);
/// A side that hears nothing for this long gives the other up.
const TIMEOUT: Micros = Micros::new(5_000_000);
/// However far behind a client says that it is, it counts as no more than this.
const MAX_LAG: Micros = Micros::new(1_000_000);
/// A client predicts no further than this past the last state that it has, which bounds the work of a replay.
const MAX_LEAD: Micros = Micros::new(2_000_000);
