//! The system parameters.

use std::any::Any;
use std::io::Write;
use std::ops::Deref;

use bevy_ecs::prelude::{Entity, Res, ResMut};
use bevy_ecs::system::SystemParam;
use gasworks_runtime::net::{Input, PredictionKey};
use gasworks_runtime::{
    AbilityHandle, AbilityId, CarryOver, Driver, EffectHandle, EffectId, Host, Library, Payload, Spec, TagId,
    World,
};

use crate::actor_world::Shared;
use crate::{ActorWorld, ClientMut, Error, Lookup, Role, ServerMut};

/// Reads actors, by the methods of [`ActorWorld`]. Systems that only have this run in parallel.
#[derive(SystemParam)]
pub struct GasworksView<'w> {
    shared: Res<'w, Shared>,
}

impl Deref for GasworksView<'_> {
    type Target = ActorWorld;

    fn deref(&self) -> &ActorWorld {
        &self.shared.0
    }
}

/// Changes actors, and reads them by the methods of [`ActorWorld`].
///
/// Each call finishes, with all that follows from it, before it returns. Its messages come later. A client
/// changes nothing but by [`input`](Self::input).
#[derive(SystemParam)]
pub struct Gasworks<'w> {
    shared: ResMut<'w, Shared>,
}

impl Deref for Gasworks<'_> {
    type Target = ActorWorld;

    fn deref(&self) -> &ActorWorld {
        &self.shared.0
    }
}

impl Gasworks<'_> {
    pub(crate) fn actors_mut(&mut self) -> &mut ActorWorld {
        &mut self.shared.0
    }

    /// Applies an effect at level 1. Gives the effect that it started or joined, or `None` for an instant one.
    pub fn apply(
        &mut self,
        effect: impl Lookup<EffectId>,
        source: Entity,
        target: Entity,
    ) -> Result<Option<EffectHandle>, Error> {
        self.apply_spec(&self.spec(effect, source)?, target)
    }

    /// Makes a spec, to shape or to apply to many. After a reload that it no longer fits, applying it is an error.
    pub fn spec(&self, effect: impl Lookup<EffectId>, source: Entity) -> Result<Spec, Error> {
        Ok(self.world()?.spec(effect.look_up(self.library()?)?, self.actor(source)?)?)
    }

    /// Applies a copy of a spec.
    pub fn apply_spec(&mut self, spec: &Spec, target: Entity) -> Result<Option<EffectHandle>, Error> {
        let target = self.actor(target)?;
        Ok(self.drive()?.apply(spec, target)?)
    }

    /// Starts an ability. To aim it at an entity, pass `Payload::at(gasworks.actor(target)?)`.
    pub fn activate(
        &mut self,
        entity: Entity,
        ability: impl Lookup<AbilityId>,
        payload: &Payload,
    ) -> Result<AbilityHandle, Error> {
        let (actor, ability) = (self.actor(entity)?, ability.look_up(self.library()?)?);
        Ok(self.drive()?.activate(actor, ability, payload)?)
    }

    /// Presses a button, and says how many abilities have it. If one may not start, a `Denied` message says why.
    pub fn press(
        &mut self,
        entity: Entity,
        input: impl Lookup<TagId>,
        payload: &Payload,
    ) -> Result<usize, Error> {
        let (actor, input) = (self.actor(entity)?, input.look_up(self.library()?)?);
        Ok(self.drive()?.press(actor, input, payload)?)
    }

    /// Lets go of a button.
    pub fn release(&mut self, entity: Entity, input: impl Lookup<TagId>) -> Result<(), Error> {
        let (actor, input) = (self.actor(entity)?, input.look_up(self.library()?)?);
        Ok(self.drive()?.release(actor, input)?)
    }

    /// The runtime's own driver, for every other call. It takes [actors](ActorWorld::actor) in place of entities.
    /// Leave taking events and swapping the library to the plugin.
    pub fn drive(&mut self) -> Result<Driver<'_>, Error> {
        self.shared.0.drive()
    }

    /// The runtime's own world, as to keep accounts.
    pub fn world_mut(&mut self) -> Result<&mut World, Error> {
        Ok(self.world_and_host()?.0)
    }

    /// For the calls that take a host, such as [`World::dry_run`]. It is the game's, with the [`Space`](crate::Space)
    /// behind it.
    pub fn world_and_host(&mut self) -> Result<(&mut World, &mut dyn Host), Error> {
        self.shared.0.world_and_host()
    }

    /// The game's [host](crate::GasworksPlugin::with_host), if it is of this type.
    pub fn host_mut<H: Host + 'static>(&mut self) -> Option<&mut H> {
        (&mut *self.shared.0.hosts.game as &mut dyn Any).downcast_mut()
    }

    /// Plays a library that does not come from the asset server, as a load or a reload of the bundle would.
    pub fn swap_library(&mut self, library: &Library) -> Result<(), Error> {
        self.shared.0.swap_library(library)
    }

    /// Replaces the world with a [saved](World::save) one. Every entity loses its actor: tie the saved ones to entities
    /// with [`Actor::existing`](crate::Actor::existing). After an error, nothing has changed.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<CarryOver, Error> {
        self.shared.0.restore(bytes)
    }

    /// Records for the editor from now on, or from when the bundle loads, through reloads and restores. It writes at the
    /// end of each frame. If that fails, the reason is logged and the recording ends.
    pub fn start_recording(&mut self, to: impl Write + Send + Sync + 'static) -> Result<(), Error> {
        let actors = &mut self.shared.0;
        if actors.seat.is_some() {
            return Err(Error::OnClient);
        }
        actors.recording.start(Box::new(to), actors.world.as_mut());
        Ok(())
    }

    /// Writes the rest of the recording, and drops its writer.
    pub fn stop_recording(&mut self) {
        let actors = &mut self.shared.0;
        actors.recording.stop(actors.world.as_mut());
    }

    /// Starts an empty world in this role, as when a player hosts, joins or leaves a match. Every entity loses its actor.
    pub fn start_as(&mut self, role: Role) {
        self.shared.0.start_as(role);
    }

    /// The runtime's own server, for its packets and for who is sent what.
    pub fn server_mut(&mut self) -> Result<ServerMut<'_>, Error> {
        let actors = &mut self.shared.0;
        let server = actors.server.as_mut().ok_or(Error::NotAServer)?;
        let world = actors.world.as_mut().ok_or(Error::NotLoaded)?;
        Ok(ServerMut { server, world, host: actors.hosts.as_host() })
    }

    /// The runtime's own client, for its packets.
    pub fn client_mut(&mut self) -> Result<ClientMut<'_>, Error> {
        let actors = &mut self.shared.0;
        let client =
            actors.seat.as_mut().ok_or(Error::NotAClient)?.client.as_mut().ok_or(Error::NotLoaded)?;
        Ok(ClientMut { client, host: actors.hosts.as_host() })
    }

    /// On a client: does something as the player, at once if it can be predicted, and sends it.
    pub fn input(&mut self, entity: Entity, input: Input) -> Result<PredictionKey, Error> {
        let actor = self.actor(entity)?;
        let ClientMut { client, host } = self.client_mut()?;
        client.input(actor, input, host).map_err(Error::Rejected)
    }
}
