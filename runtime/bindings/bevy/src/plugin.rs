use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bevy_app::{App, FixedUpdate, Last, Plugin};
use bevy_asset::AssetPath;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::Time;
use gasworks_runtime::{Host, Interest, Micros, NoHost};

use crate::actor_world::{AnyHost, Shared};
use crate::{Actor, ActorMessage, ActorWorld, Gasworks, GasworksView, LibraryLoaded, bundle, messages};

/// Plays one bundle. Add it after Bevy's `AssetPlugin` and `TimePlugin`, which `DefaultPlugins` has.
///
/// The default loads nothing and needs no `AssetPlugin`: it waits for [`Gasworks::swap_library`].
pub struct GasworksPlugin {
    bundle: Option<AssetPath<'static>>,
    /// Building only borrows the plugin, and must move the host out.
    host: Mutex<Option<Box<dyn AnyHost>>>,
    schedule: InternedScheduleLabel,
    seed: u64,
    interest: Interest,
}

impl Default for GasworksPlugin {
    fn default() -> Self {
        Self {
            bundle: None,
            host: Mutex::default(),
            schedule: FixedUpdate.intern(),
            seed: 0,
            interest: Interest::ATTRIBUTES
                | Interest::EXECUTIONS
                | Interest::TAGS
                | Interest::EFFECTS
                | Interest::ABILITIES
                | Interest::CUES
                | Interest::GAMEPLAY
                | Interest::WARNINGS,
        }
    }
}

impl GasworksPlugin {
    /// Plays the bundle at this asset path, and swaps it in again whenever the asset server reloads it.
    pub fn new(bundle: impl Into<AssetPath<'static>>) -> Self {
        Self { bundle: Some(bundle.into()), ..Self::default() }
    }

    /// Sets the game's own code, for targeting, projectiles, host tasks and custom functions. Systems reach it through
    /// [`Gasworks::host_mut`].
    #[must_use]
    pub fn with_host(self, host: impl Host + Send + Sync + 'static) -> Self {
        Self { host: Mutex::new(Some(Box::new(host))), ..self }
    }

    /// Sets where the clock advances, by that schedule's `Time`. The default is `FixedUpdate`.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Sets the seed of every actor's dice. The default is 0.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Chooses which events become messages. Those of `ACTORS` always do. The default is all but `GRAPHS` and `NETWORK`.
    #[must_use]
    pub fn with_interest(self, interest: Interest) -> Self {
        Self { interest, ..self }
    }
}

impl Plugin for GasworksPlugin {
    fn build(&self, app: &mut App) {
        use GasworksSystems::{Advance, Load, Publish};

        let host = self.host.lock().unwrap_or_else(PoisonError::into_inner).take();
        let actors = ActorWorld::new(host.unwrap_or_else(|| Box::new(NoHost)), self.seed, self.interest);
        app.insert_resource(Shared(actors))
            .register_type::<Actor>()
            .add_message::<ActorMessage>()
            .add_message::<LibraryLoaded>()
            .configure_sets(self.schedule, (Load, Advance, Publish).chain())
            .add_systems(self.schedule, (advance.in_set(Advance), messages::publish.in_set(Publish)))
            // So that no message waits for a fixed step, which never comes while time is paused.
            .add_systems(Last, messages::publish.after(Publish));
        if let Some(path) = &self.bundle {
            bundle::load_and_follow(app, path);
        }
    }
}

impl std::fmt::Debug for GasworksPlugin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GasworksPlugin").field("bundle", &self.bundle).finish_non_exhaustive()
    }
}

/// The plugin's systems, to order a game's own around.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GasworksSystems {
    /// In `PreUpdate`: swaps in a bundle that has loaded or changed, and spawns the actors that waited for it.
    Load,
    /// In the [chosen schedule](GasworksPlugin::in_schedule): moves the clock on. A run condition on it pauses the clock.
    Advance,
    /// After `Advance`: writes the messages. Those of later calls are written in `Last`.
    Publish,
}

/// A run condition: whether there is content to play.
pub fn library_is_loaded(gasworks: GasworksView) -> bool {
    gasworks.library().is_ok()
}

/// A step is seldom a whole number of microseconds, so this rounds their sum, and the error never adds up.
fn advance(mut gasworks: Gasworks, time: Res<Time>, mut played: Local<Duration>) {
    let Ok(mut game) = gasworks.drive() else { return };
    let before = Micros::from(*played);
    *played += time.delta();
    let _only_refused_in_a_batch = game.advance(Micros::from(*played) - before);
}
