use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bevy_app::{
    App, FixedUpdate, Last, Plugin, PostUpdate, PreUpdate, RunFixedMainLoop, RunFixedMainLoopSystems,
};
use bevy_asset::AssetPath;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleConfigs, ScheduleLabel};
use bevy_ecs::system::ScheduleSystem;
use bevy_time::Time;
use bevy_transform::TransformSystems;
use gasworks_runtime::{Host, Interest, Micros, NoHost};

use crate::actor_world::Shared;
use crate::stage::{AnyHost, Hosts};
use crate::{
    Actor, ActorMessage, ActorWorld, DespawnWithActor, GasworksView, LibraryLoaded, Role, ServerNotice,
    Space, bundle, messages, mirror, net, recording, sync_transforms,
};

type Systems = ScheduleConfigs<ScheduleSystem>;

/// Plays one bundle. Add it after Bevy's `AssetPlugin` and `TimePlugin`, which `DefaultPlugins` has.
///
/// The default loads nothing and needs no `AssetPlugin`: it waits for [`Gasworks::swap_library`](crate::Gasworks::swap_library).
pub struct GasworksPlugin {
    bundle: Option<AssetPath<'static>>,
    /// Building only borrows the plugin, and must move the host out.
    host: Mutex<Option<Box<dyn AnyHost>>>,
    schedule: InternedScheduleLabel,
    seed: u64,
    interest: Interest,
    space: Option<Space>,
    role: Role,
    /// Each makes a system, for each schedule that publishes.
    mirrors: Vec<Box<dyn Fn() -> Systems + Send + Sync>>,
    #[cfg(feature = "link")]
    link: Option<crate::LinkOptions>,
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
                | Interest::NETWORK
                | Interest::WARNINGS,
            space: None,
            role: Role::Alone,
            mirrors: Vec::new(),
            #[cfg(feature = "link")]
            link: None,
        }
    }
}

impl GasworksPlugin {
    /// Plays the bundle at this asset path, and swaps it in again whenever the asset server reloads it.
    pub fn new(bundle: impl Into<AssetPath<'static>>) -> Self {
        Self { bundle: Some(bundle.into()), ..Self::default() }
    }

    /// Sets the game's own code, for targeting, projectiles, host tasks and custom functions. Systems reach it through
    /// [`Gasworks::host_mut`](crate::Gasworks::host_mut). With a [`Space`], it answers first and is told everything.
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

    /// Chooses which events become messages. Those of `ACTORS` always do. The default is all but `GRAPHS`.
    #[must_use]
    pub fn with_interest(self, interest: Interest) -> Self {
        Self { interest, ..self }
    }

    /// Puts actors where their `Transform` is, and lets content find, move and spawn them.
    #[must_use]
    pub fn with_space(self, space: Space) -> Self {
        Self { space: Some(space), ..self }
    }

    /// Makes the app a server or a client from the start. [`Gasworks::start_as`](crate::Gasworks::start_as) does so later.
    #[must_use]
    pub fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// Keeps a component of the game's on each entity whose actor has all these attributes, made from their current
    /// values. It is written only when it would differ, so `Changed` means a change.
    ///
    /// ```
    /// # use bevy_ecs::prelude::*;
    /// # use gasworks_bevy::GasworksPlugin;
    /// #[derive(Component, PartialEq)]
    /// struct Health(f64);
    ///
    /// GasworksPlugin::new("game.bundle").with_mirror(["Health"], |[now]| Health(now));
    /// ```
    #[must_use]
    pub fn with_mirror<C: Component<Mutability = Mutable> + PartialEq, const N: usize>(
        mut self,
        attributes: [&'static str; N],
        make: fn([f64; N]) -> C,
    ) -> Self {
        self.mirrors.push(Box::new(move || mirror::system(attributes, make)));
        self
    }

    /// Lets the editor attach, and plays its edits as reloads. It takes a name for the game, or
    /// [`LinkOptions`](crate::LinkOptions). If the link cannot open, the reason is logged and the game goes on.
    #[cfg(feature = "link")]
    #[must_use]
    pub fn with_link(self, options: impl Into<crate::LinkOptions>) -> Self {
        Self { link: Some(options.into()), ..self }
    }

    /// The entities that `publish` makes are there for the systems that follow it.
    fn publishing(&self) -> Systems {
        let first = (messages::publish, net::mark_owned).chain();
        self.mirrors.iter().fold(first, |earlier, mirror| (earlier, mirror()).chain())
    }
}

impl Plugin for GasworksPlugin {
    fn build(&self, app: &mut App) {
        use GasworksSystems::{Advance, Load, Publish};

        let host = self.host.lock().unwrap_or_else(PoisonError::into_inner).take();
        let hosts = Hosts::new(host.unwrap_or_else(|| Box::new(NoHost)), self.space);
        let has_loaded = |shared: Res<Shared>| !shared.0.outbox.loads.is_empty();
        app.insert_resource(Shared(ActorWorld::new(hosts, self.role.clone(), self.seed, self.interest)))
            .register_type::<Actor>()
            .register_type::<DespawnWithActor>()
            .add_message::<ActorMessage>()
            .add_message::<LibraryLoaded>()
            .add_message::<ServerNotice>()
            .configure_sets(PreUpdate, Swap.in_set(Load))
            .add_systems(PreUpdate, self.publishing().run_if(has_loaded).in_set(Load).after(Swap))
            .configure_sets(self.schedule, (Load, Advance, Publish).chain())
            .add_systems(self.schedule, self.publishing().in_set(Publish))
            // So that no message waits for a fixed step, which never comes while time is paused.
            .add_systems(Last, (self.publishing(), recording::write).chain().after(Publish));
        let advance = (net::give_to_owners, advance).chain();
        if self.space.is_some() {
            app.add_systems(
                self.schedule,
                (sync_transforms, advance, sync_transforms).chain().in_set(Advance),
            )
            .add_systems(
                RunFixedMainLoop,
                sync_transforms.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            )
            .add_systems(PostUpdate, sync_transforms.before(TransformSystems::Propagate));
        } else {
            app.add_systems(self.schedule, advance.in_set(Advance));
        }
        #[cfg(feature = "link")]
        crate::link::open_and_follow(app, self.link.clone());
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
    /// In `PreUpdate`: swaps in content that has loaded or changed, and spawns the actors that waited for it.
    Load,
    /// In the [chosen schedule](GasworksPlugin::in_schedule): moves the clock on. A run condition on it pauses the clock.
    Advance,
    /// After `Advance`: writes the messages and the mirrors, and makes and despawns entities. For later calls, that is
    /// done in `Last`.
    Publish,
}

/// The systems in `Load` that bring new content.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Swap;

/// A run condition: whether there is content to play.
pub fn library_is_loaded(gasworks: GasworksView) -> bool {
    gasworks.library().is_ok()
}

/// A step is seldom a whole number of microseconds, so this rounds their sum, and the error never adds up.
fn advance(mut shared: ResMut<Shared>, time: Res<Time>, mut played: Local<Duration>) {
    if shared.0.world().is_ok() {
        let before = Micros::from(*played);
        *played += time.delta();
        shared.0.advance(Micros::from(*played) - before);
    }
}
