//! Plays Gasworks content in a Bevy app.
//!
//! Add the [`GasworksPlugin`], give entities an [`Actor`], change them through [`Gasworks`], read them through
//! [`GasworksView`], and hear what happens as [`ActorMessage`]s.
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
mod messages;
mod names;
mod params;
mod plugin;
mod ties;

pub use actor::Actor;
pub use actor_world::ActorWorld;
pub use bundle::GasworksBundle;
pub use error::Error;
/// The runtime that the plugin plays, for its payloads, events, ids and `Host`.
pub use gasworks_runtime as runtime;
pub use messages::{ActorMessage, LibraryLoaded};
pub use names::{Lookup, Named};
pub use params::{Gasworks, GasworksView};
pub use plugin::{GasworksPlugin, GasworksSystems, library_is_loaded};
