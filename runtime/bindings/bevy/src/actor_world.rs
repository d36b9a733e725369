use std::any::Any;

use bevy_ecs::prelude::{Entity, Resource};
use gasworks_runtime::{
    ActorId, AttributeId, CarryOver, Driver, EventKind, GrantInfo, Host, Interest, Library, TagId, Warning,
    World,
};

use crate::ties::Ties;
use crate::{Actor, ActorMessage, Error, LibraryLoaded, Lookup};

const MOST_LOGGED: usize = 100;

#[derive(Resource)]
pub(crate) struct Shared(pub ActorWorld);

pub(crate) trait AnyHost: Host + Any + Send + Sync {}

impl<H: Host + Any + Send + Sync> AnyHost for H {}

/// The runtime's world, read by entity. [`Gasworks`](crate::Gasworks) and [`GasworksView`](crate::GasworksView) have all
/// of its methods.
pub struct ActorWorld {
    /// `None` until there is a library.
    pub(crate) world: Option<World>,
    pub(crate) host: Box<dyn AnyHost>,
    pub(crate) ties: Ties,
    pub(crate) unsent_events: Vec<ActorMessage>,
    pub(crate) unsent_loads: Vec<LibraryLoaded>,
    /// Each is logged once, since one in a tick would come again and again.
    logged_faults: Vec<Warning>,
    seed: u64,
    interest: Interest,
}

impl ActorWorld {
    /// The runtime's own world, for every read that is not here, and to [save](World::save) it.
    pub fn world(&self) -> Result<&World, Error> {
        self.world.as_ref().ok_or(Error::NotLoaded)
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
        self.ties.entity(actor).filter(|_| self.world.as_ref().is_some_and(|world| world.contains(actor)))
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

    /// The game's [host](crate::GasworksPlugin::with_host), if it is of this type.
    pub fn host<H: Host + 'static>(&self) -> Option<&H> {
        (&*self.host as &dyn Any).downcast_ref()
    }
}

impl ActorWorld {
    pub(crate) fn new(host: Box<dyn AnyHost>, seed: u64, interest: Interest) -> Self {
        // `Despawned` is how the ties learn of an actor that a host took out.
        let interest = interest | Interest::ACTORS | Interest::WARNINGS;
        let (unsent_events, unsent_loads, logged_faults) = Default::default();
        Self {
            world: None,
            host,
            ties: Ties::default(),
            unsent_events,
            unsent_loads,
            logged_faults,
            seed,
            interest,
        }
    }

    pub(crate) fn drive(&mut self) -> Result<Driver<'_>, Error> {
        Ok(self.world.as_mut().ok_or(Error::NotLoaded)?.drive(&mut *self.host))
    }

    pub(crate) fn admit(&mut self, entity: Entity, wanted: Actor) {
        let Ok(mut game) = self.drive() else { return self.ties.wait(entity, wanted, Error::NotLoaded) };
        if let Err(why) = wanted.spawn(&mut game).and_then(|actor| self.ties.tie(entity, actor)) {
            let why = Error::NotSpawned(entity, Box::new(why));
            log::error!("{why}");
            self.ties.wait(entity, wanted, why);
        }
    }

    pub(crate) fn dismiss(&mut self, entity: Entity) {
        if let Some(actor) = self.ties.untie(entity) {
            let _may_be_gone_already = self.drive().map(|mut game| game.despawn(actor));
        }
    }

    pub(crate) fn swap_library(&mut self, library: &Library) -> Result<(), Error> {
        // Their ids belong to the old library.
        self.collect_events();
        let (is_reload, carry_over) = match self.drive() {
            Ok(mut game) => (true, game.swap_library(library)?),
            Err(_) => {
                self.start(World::new(library, self.seed));
                (false, CarryOver::default())
            }
        };
        carry_over.lost().for_each(|what| log::warn!("{what}"));
        self.unsent_loads.push(LibraryLoaded { is_reload, carry_over });
        self.ties.take_waiting().for_each(|(entity, wanted)| self.admit(entity, wanted));
        Ok(())
    }

    pub(crate) fn restore(&mut self, bytes: &[u8]) -> Result<CarryOver, Error> {
        let library = self.library()?.clone();
        let (world, carry_over) = World::restore(&library, bytes, &mut *self.host).map_err(Error::Decode)?;
        self.collect_events();
        self.ties.untie_all();
        self.start(world);
        Ok(carry_over)
    }

    fn start(&mut self, world: World) {
        self.world.insert(world).listen(self.interest);
    }

    pub(crate) fn collect_events(&mut self) {
        let Some(world) = &mut self.world else { return };
        let library = world.library().clone();
        for event in world.drain_events() {
            if event.kind == EventKind::Despawned {
                self.ties.note_despawn(event.actor);
            }
            if let EventKind::Warning(fault) = &event.kind
                && self.logged_faults.len() < MOST_LOGGED
                && !self.logged_faults.contains(fault)
            {
                log::warn!("{}", fault.describe(&library));
                self.logged_faults.push(fault.clone());
            }
            self.unsent_events.push(ActorMessage::new(event, &library, &self.ties));
        }
        self.ties.forget_departed(world);
    }
}

impl std::fmt::Debug for ActorWorld {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ActorWorld").field("world", &self.world).finish_non_exhaustive()
    }
}
