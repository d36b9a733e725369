use std::any::Any;

use bevy_ecs::prelude::{Entity, Resource};
use bevy_math::Vec3;
use gasworks_runtime::net::{Client, Server};
use gasworks_runtime::{
    ActorId, AttributeId, CarryOver, Driver, GrantInfo, Host, Interest, Library, Micros, TagId, World,
};

use crate::messages::Outbox;
use crate::net::{Given, Seat};
use crate::recording::Recording;
use crate::stage::{Hosts, Pose, Stage};
use crate::ties::Ties;
use crate::{Actor, Error, LibraryLoaded, Lookup, Role};

#[derive(Resource)]
pub(crate) struct Shared(pub ActorWorld);

/// The runtime's world, read by entity. [`Gasworks`](crate::Gasworks) and [`GasworksView`](crate::GasworksView) have all
/// of its methods.
pub struct ActorWorld {
    /// `None` until there is a library, and on a client.
    pub(crate) world: Option<World>,
    pub(crate) server: Option<Server>,
    pub(crate) given: Given,
    pub(crate) seat: Option<Seat>,
    pub(crate) hosts: Hosts,
    pub(crate) ties: Ties,
    pub(crate) outbox: Outbox,
    pub(crate) recording: Recording,
    seed: u64,
    interest: Interest,
}

impl ActorWorld {
    /// The runtime's own world, for every read that is not here, and to [save](World::save) it. On a client, it is
    /// what the player sees.
    pub fn world(&self) -> Result<&World, Error> {
        self.world.as_ref().or(self.client().ok().map(Client::world)).ok_or(Error::NotLoaded)
    }

    /// The content that is playing. Its ids hold until the next reload.
    pub fn library(&self) -> Result<&Library, Error> {
        Ok(self.world()?.library())
    }

    /// An entity's actor, or why it has none.
    pub fn actor(&self, entity: Entity) -> Result<ActorId, Error> {
        let actor = self.ties.actor(entity)?;
        self.world()?.contains(actor).then_some(actor).ok_or(Error::NoActor(entity))
    }

    /// A living actor's entity.
    pub fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.ties.entity(actor).filter(|_| self.world().is_ok_and(|world| world.contains(actor)))
    }

    /// An attribute's value with its lasting modifiers.
    pub fn current(&self, entity: Entity, attribute: impl Lookup<AttributeId>) -> Result<f64, Error> {
        let world = self.world()?;
        Ok(world.current(self.actor(entity)?, attribute.look_up(world.library())?)?)
    }

    /// An attribute's value without its lasting modifiers.
    pub fn base(&self, entity: Entity, attribute: impl Lookup<AttributeId>) -> Result<f64, Error> {
        let world = self.world()?;
        Ok(world.base(self.actor(entity)?, attribute.look_up(world.library())?)?)
    }

    /// Whether an entity holds a tag or one below it.
    pub fn has_tag(&self, entity: Entity, tag: impl Lookup<TagId>) -> Result<bool, Error> {
        let world = self.world()?;
        Ok(world.has_tag(self.actor(entity)?, tag.look_up(world.library())?)?)
    }

    /// The abilities that an entity can use, with their inputs, charges and cooldowns.
    pub fn grants(&self, entity: Entity) -> Result<impl Iterator<Item = GrantInfo<'_>>, Error> {
        Ok(self.world()?.grants(self.actor(entity)?)?)
    }

    /// With a [`Space`](crate::Space): where the plugin last saw or put an actor, which may have been despawned since.
    pub fn translation(&self, actor: ActorId) -> Option<Vec3> {
        self.hosts.stage.as_ref()?.bodies.translation(self.world().ok()?, actor)
    }

    /// The runtime's own client, for its `status`.
    pub fn client(&self) -> Result<&Client, Error> {
        self.seat.as_ref().ok_or(Error::NotAClient)?.client.as_ref().ok_or(Error::NotLoaded)
    }

    /// The game's [host](crate::GasworksPlugin::with_host), if it is of this type.
    pub fn host<H: Host + 'static>(&self) -> Option<&H> {
        (&*self.hosts.game as &dyn Any).downcast_ref()
    }
}

impl ActorWorld {
    pub(crate) fn new(hosts: Hosts, role: Role, seed: u64, interest: Interest) -> Self {
        // `Spawned` and `Despawned` are how the ties learn of actors that come and go by themselves.
        let interest = interest | Interest::ACTORS | Interest::WARNINGS;
        let (given, ties, outbox, recording) = Default::default();
        let (server, seat) = role.into_parts();
        Self { world: None, server, given, seat, hosts, ties, outbox, recording, seed, interest }
    }

    pub(crate) fn world_and_host(&mut self) -> Result<(&mut World, &mut dyn Host), Error> {
        let why = if self.seat.is_some() { Error::OnClient } else { Error::NotLoaded };
        Ok((self.world.as_mut().ok_or(why)?, self.hosts.as_host()))
    }

    pub(crate) fn drive(&mut self) -> Result<Driver<'_>, Error> {
        self.world_and_host().map(|(world, host)| world.drive(host))
    }

    /// To read the world while changing the others.
    pub(crate) fn parts(&mut self) -> (Option<&World>, Option<&mut Stage>, &mut Ties) {
        let world = self.world.as_ref().or_else(|| Some(self.seat.as_ref()?.client.as_ref()?.world()));
        (world, self.hosts.stage.as_mut(), &mut self.ties)
    }

    pub(crate) fn admit(&mut self, entity: Entity, wanted: Actor, pose: Option<Pose>) {
        let Ok(world) = self.world() else { return self.ties.wait(entity, wanted, pose, Error::NotLoaded) };
        let actor = match wanted.claim() {
            Some(actor) if world.contains(actor) => Ok(actor),
            Some(_) => Err(gasworks_runtime::Error::NoSuchActor.into()),
            None => self.spawn(&wanted, pose),
        };
        match actor.and_then(|actor| self.ties.tie(entity, actor).map(|()| actor)) {
            Ok(actor) => self.place(actor, pose),
            Err(why) => {
                let why = Error::NotSpawned(entity, Box::new(why));
                let is_on_its_way = self.seat.is_some() && wanted.claim().is_some();
                if !is_on_its_way {
                    log::error!("{why}");
                }
                self.ties.wait(entity, wanted, pose, why);
            }
        }
    }

    /// Its starting effects may ask where it is, before anyone knows its id.
    fn spawn(&mut self, wanted: &Actor, pose: Option<Pose>) -> Result<ActorId, Error> {
        if let Some(stage) = &mut self.hosts.stage {
            stage.bodies.expect(pose);
        }
        let actor = self.drive().and_then(|mut game| wanted.spawn(&mut game));
        if let Some(stage) = &mut self.hosts.stage {
            stage.bodies.welcome(actor.as_ref().ok().copied());
        }
        actor
    }

    fn place(&mut self, actor: ActorId, pose: Option<Pose>) {
        if let (Some(world), Some(stage), _) = self.parts()
            && pose.is_some()
        {
            stage.bodies.read(world, actor, pose);
        }
    }

    pub(crate) fn dismiss(&mut self, entity: Entity, last_pose: Option<Pose>) {
        if let Some(actor) = self.ties.untie(entity) {
            self.place(actor, last_pose);
            let _may_be_gone_already = self.drive().map(|mut game| game.despawn(actor));
        }
    }

    pub(crate) fn advance(&mut self, time: Micros) {
        if let Some(seat) = &mut self.seat {
            return seat.advance(time, &mut self.hosts, self.interest);
        }
        let Some(world) = &mut self.world else { return };
        let end = world.now() + time;
        loop {
            let stop = self.hosts.next_stop(world).map_or(end, |stop| stop.min(end));
            let step = stop - world.now();
            match &mut self.server {
                Some(server) => server.advance(world, self.hosts.as_host(), step),
                None => _ = world.drive(self.hosts.as_host()).advance(step),
            }
            self.hosts.fly_and_strike(world);
            if stop >= end {
                return;
            }
        }
    }

    pub(crate) fn swap_library(&mut self, library: &Library) -> Result<(), Error> {
        let is_reload = self.world().is_ok();
        let mut carry_over = CarryOver::default();
        if self.world.is_some() {
            // Their ids belong to the old library.
            self.take_events();
            carry_over = self.drive()?.swap_library(library)?;
        } else {
            self.leave();
            self.start(library);
        }
        carry_over.lost().for_each(|what| log::warn!("{what}"));
        self.outbox.loads.push(LibraryLoaded { is_reload, carry_over });
        self.admit_waiting();
        Ok(())
    }

    pub(crate) fn restore(&mut self, bytes: &[u8]) -> Result<CarryOver, Error> {
        let library = self.drive()?.library().clone();
        // The stage's bodies are those of the old world.
        let (world, carry_over) =
            World::restore(&library, bytes, &mut *self.hosts.game).map_err(Error::Decode)?;
        self.leave();
        self.enter(world);
        Ok(carry_over)
    }

    pub(crate) fn start_as(&mut self, role: Role) {
        let library = self.library().cloned();
        self.leave();
        (self.server, self.seat) = role.into_parts();
        if let Ok(library) = library {
            self.start(&library);
            self.admit_waiting();
        }
    }

    fn admit_waiting(&mut self) {
        self.ties.take_waiting().for_each(|(entity, wanted, pose)| self.admit(entity, wanted, pose));
    }

    fn start(&mut self, library: &Library) {
        match &mut self.seat {
            Some(seat) => seat.join(library, self.interest),
            None => self.enter(World::new(library, self.seed)),
        }
    }

    fn enter(&mut self, world: World) {
        let world = self.world.insert(world);
        world.listen(self.interest);
        self.recording.follow(world);
    }

    /// Takes all that the world still has to say, and ends it. Every entity loses its actor.
    fn leave(&mut self) {
        if let Some(seat) = &mut self.seat {
            seat.give_up(self.hosts.as_host());
        }
        self.take_all_back();
        self.address_events(None);
        if let Some(mut world) = self.world.take() {
            self.recording.write(&mut world);
        }
        self.ties.untie_all();
        if let Some(stage) = &mut self.hosts.stage {
            stage.clear();
        }
    }
}

impl std::fmt::Debug for ActorWorld {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ActorWorld").field("world", &self.world().ok()).finish_non_exhaustive()
    }
}
