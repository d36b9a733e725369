//! What a server and a client need of a world's insides.

use crate::events::Tap;
use crate::sim::Simulation;
use crate::state::{Actor, Authority};
use crate::write::{WorldMut, index};
use crate::{ActorId, Event, EventKind, Interest, Library, Micros, NoHost, World};

impl World {
    /// Starts to note which actors change, and to keep the events that clients are told of. Says whether it had not yet.
    pub(super) fn start_journal(&mut self) -> bool {
        let is_new = self.simulation.view.actors.start_journal();
        if is_new {
            self.simulation.events.tap(Tap::Network, Interest::CUES | Interest::ABILITIES);
            self.take_net_events();
        }
        is_new
    }

    /// The actors that may have changed since the last time.
    pub(super) fn take_touched(&mut self) -> Vec<ActorId> {
        self.simulation.view.actors.take_touched()
    }

    pub(super) fn net_events(&self) -> &[Event] {
        self.simulation.events.tapped(Tap::Network)
    }

    pub(super) fn take_net_events(&mut self) -> Vec<Event> {
        std::mem::take(self.simulation.events.tapped_mut(Tap::Network))
    }

    /// A world in which nothing changes but the actors that it is told to predict.
    pub(super) fn for_client(library: &Library) -> Self {
        let mut world = Self::new(library, 0);
        world.simulation.view.authority = Authority::client();
        world.simulation.events.tap(Tap::Network, Interest::CUES);
        world
    }

    /// For a change or an event that comes from outside the rules, and needs no host.
    pub(crate) fn write<T>(&mut self, change: impl FnOnce(&mut WorldMut<'_>) -> T) -> T {
        change(&mut self.simulation.engine(&mut NoHost).world)
    }

    pub(super) fn emit(&mut self, topic: Interest, actor: ActorId, kind: EventKind) {
        self.write(|world| world.emit(topic, actor, None, || kind));
    }

    /// Takes the predicted actors out of the indexes, so that any actor can be replaced.
    pub(super) fn stop_predicting(&mut self) {
        self.write(|world| {
            for actor in world.view.authority.predict(Vec::new()) {
                index::leave(world, actor);
            }
            world.schedule.clear();
        });
    }

    /// Gives the living actor that had its slot.
    pub(super) fn install(&mut self, id: ActorId, state: Actor) -> Option<(ActorId, Actor)> {
        let Simulation { view, events, .. } = &mut self.simulation;
        // It starts afresh, since after a server's restart an old id names another actor.
        if !view.contains(id) {
            view.user_data.set(id, 0);
            events.edit_subjects(|subjects| subjects.clear_slot(id));
        }
        view.actors.install(id, state)
    }

    /// `predicted` is sorted. The game hears nothing until [`Self::end_replay`].
    pub(super) fn start_replay(&mut self, predicted: Vec<ActorId>, from: Micros) {
        self.write(|world| {
            world.view.now = from;
            for actor in &predicted {
                index::enter(world, *actor);
            }
            world.view.authority.predict(predicted);
            world.view.authority.set_predicting_again(true);
            world.events.set_muted(true);
        });
    }

    pub(super) fn end_replay(&mut self) {
        self.simulation.view.authority.set_predicting_again(false);
        self.simulation.events.set_muted(false);
    }
}
