//! What a server and a client need of a world's insides.

use super::actors::Touched;
use super::{Actor, Listener};
use crate::{ActorId, Event, Interest, Library, Micros, NoHost, World};

impl World {
    /// Starts to note which actors change, and to keep the events that clients are told of. Says whether it had not yet.
    pub(crate) fn start_journal(&mut self) -> bool {
        let is_new = self.view.actors.touched.is_none();
        if is_new {
            self.view.actors.touched = Some(Touched::default());
            self.events.net = Listener { interest: Interest::CUES | Interest::ABILITIES, events: Vec::new() };
        }
        is_new
    }

    /// The actors that may have changed since the last time.
    pub(crate) fn take_touched(&mut self) -> impl Iterator<Item = ActorId> + use<> {
        self.view.actors.touched.as_mut().map(Touched::take).into_iter().flatten()
    }

    pub(crate) fn net_events(&self) -> &[Event] {
        &self.events.net.events
    }

    pub(crate) fn take_net_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events.net.events)
    }

    /// A world in which nothing changes but the actors that it is told to simulate.
    pub(crate) fn for_client(library: &Library) -> Self {
        let mut world = Self::new(library, 0);
        (world.view.is_client, world.work.simulated) = (true, Some(Vec::new()));
        world.events.net.interest = Interest::CUES;
        world.work.takes_long_way = true;
        world
    }

    pub(crate) fn simulates(&self, actor: ActorId) -> bool {
        self.work.may_change(actor)
    }

    /// Takes the simulated actors out of the indexes, so that any actor can be replaced.
    pub(crate) fn stop_simulating(&mut self) {
        let (simulated, mut host) = (self.work.simulated.replace(Vec::new()), NoHost);
        simulated.into_iter().flatten().for_each(|actor| self.engine(&mut host).unindex(actor));
        self.schedule.clear();
    }

    /// Gives the living actor that had its place.
    pub(crate) fn install(&mut self, id: ActorId, state: Actor) -> Option<(ActorId, Actor)> {
        // It starts afresh, since after a server's restart an old id names another actor.
        if !self.contains(id) {
            self.view.user_data.set(id, 0);
            self.events.edit_subjects(|subjects| subjects.clear_slot(id));
        }
        self.view.actors.install(id, state)
    }

    /// `simulated` is sorted. The game hears nothing until [`Self::end_replay`] is given what this gives.
    pub(crate) fn start_replay(&mut self, simulated: Vec<ActorId>, from: Micros) -> Interest {
        (self.view.now, self.view.is_replaying) = (from, true);
        simulated.iter().for_each(|actor| self.engine(&mut NoHost).index(*actor));
        self.work.simulated = Some(simulated);
        std::mem::take(&mut self.events.interest)
    }

    pub(crate) fn end_replay(&mut self, interest: Interest) {
        (self.view.is_replaying, self.events.interest) = (false, interest);
    }
}
