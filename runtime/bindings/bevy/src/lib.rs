//! Plays Gasworks content in a Bevy app.
//!
//! Add the [`GasworksPlugin`], give entities an [`Actor`], change them through [`Gasworks`], read them through
//! [`GasworksView`], and hear what happens as [`ActorMessage`]s. A [`Space`] puts them where their `Transform` is, and a
//! [`Role`] makes the app a server or a client.
//!
//! ```no_run
//! use bevy_app::{App, Update};
//! use bevy_ecs::prelude::*;
//! use gasworks_bevy::runtime::Payload;
//! use gasworks_bevy::{Actor, Gasworks, GasworksPlugin};
//!
//! fn cast(mut gasworks: Gasworks, mage: Single<Entity, With<Actor>>) {
//!     if let Err(reason) = gasworks.activate(*mage, "Fireball", &Payload::default()) {
//!         println!("{reason}");
//!     }
//! }
//!
//! let mut app = App::new(); // and Bevy's own plugins
//! app.add_plugins(GasworksPlugin::new("game.bundle")).add_systems(Update, cast);
//! app.world_mut().spawn(Actor::new("Mage"));
//! app.run();
//! ```

mod actor;
mod actor_world;
mod bundle;
mod error;
#[cfg(feature = "link")]
mod link;
mod messages;
mod mirror;
mod names;
mod net;
mod params;
mod plugin;
mod recording;
mod stage;
mod ties;

pub use actor::{Actor, DespawnWithActor};
pub use actor_world::ActorWorld;
pub use bundle::GasworksBundle;
pub use error::Error;
#[cfg(feature = "link")]
pub use gasworks_link::{Link, Options as LinkOptions};
/// The runtime that the plugin plays, for its payloads, events, ids and `Host`.
pub use gasworks_runtime as runtime;
#[cfg(feature = "link")]
pub use link::LiveLink;
pub use messages::{ActorMessage, LibraryLoaded, ServerNotice};
pub use names::{Lookup, Named};
pub use net::{ClientMut, Owned, OwnedBy, Role, ServerMut};
pub use params::{Gasworks, GasworksView};
pub use plugin::{GasworksPlugin, GasworksSystems, library_is_loaded};
pub use stage::{Duty, Facing, Projectile, Space, sync_transforms};
