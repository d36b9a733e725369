//! Whether this machine decides, predicts or replays.

use gasworks_schemas::assets::NetPolicy;

use crate::{ActorId, Micros, NodeId};

/// What this machine is for an actor, which decides which `net` policies may start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NetRole {
    /// Both the server and the actor's player, as in a game on one machine. Every ability may start.
    #[default]
    Standalone,
    /// The server, for a player elsewhere. `LocalOnly` abilities may not start.
    Server,
    /// The actor's player. `ServerOnly` and `ServerInitiated` abilities may not start.
    Client,
    /// Neither. Nothing may start.
    Mirror,
}

impl NetRole {
    #[inline]
    pub(crate) fn allows(self, policy: NetPolicy) -> bool {
        match self {
            Self::Standalone => true,
            Self::Server => policy != NetPolicy::LocalOnly,
            Self::Client => matches!(policy, NetPolicy::LocalOnly | NetPolicy::LocalPredicted),
            Self::Mirror => false,
        }
    }
}

/// A player elsewhere, whose input a server is running.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Remote {
    pub actor: ActorId,
    /// How long ago the world was as the player saw it.
    pub lag: Micros,
    /// How much nearer the aim has been since then. It adds to each range.
    pub slack: f64,
    /// Whether the server has checked the aim by places.
    pub is_checked: bool,
}

/// Which actors this machine may change, and what it knows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Authority {
    /// Whether either of the next two is set, so that a world which decides everything pays one test.
    is_restricted: bool,
    /// The actor that is being rolled back and replayed, and the present that the replay runs up to.
    rollback: Option<(ActorId, Micros)>,
    /// On a client, the actors that it predicts, sorted.
    predicted: Option<Vec<ActorId>>,
    is_client: bool,
    is_predicting_again: bool,
    /// On a client, the host tasks that the game takes on. It is not asked again while they are predicted again.
    taken_tasks: Vec<NodeId>,
    /// Only while an input runs.
    pub remote: Option<Remote>,
}

impl Authority {
    /// If the input that is running is for this actor.
    #[inline]
    pub fn remote_of(&self, actor: ActorId) -> Option<Remote> {
        self.remote.filter(|remote| remote.actor == actor)
    }

    #[inline]
    pub fn lag_of(&self, actor: ActorId) -> Micros {
        self.remote_of(actor).map_or(Micros::ZERO, |remote| remote.lag)
    }

    #[inline]
    pub fn may_change(&self, actor: ActorId) -> bool {
        !self.is_restricted || self.is_chosen(actor)
    }

    #[inline(never)]
    fn is_chosen(&self, actor: ActorId) -> bool {
        self.rollback.is_none_or(|(replayed, _)| replayed == actor)
            && self.predicted.as_ref().is_none_or(|predicted| predicted.binary_search(&actor).is_ok())
    }

    /// Whether it lacks what only the server knows.
    #[inline]
    pub fn is_client(&self) -> bool {
        self.is_client
    }

    /// Whether a client is playing again what it has predicted before.
    #[inline]
    pub fn is_predicting_again(&self) -> bool {
        self.is_predicting_again
    }

    #[inline]
    pub fn is_rolled_back(&self) -> bool {
        self.rollback.is_some()
    }

    /// The clock goes no further.
    #[inline]
    pub fn latest_time(&self) -> Micros {
        self.rollback.map_or(Micros::END_OF_TIME, |(_, present)| present)
    }

    pub fn roll_back(&mut self, actor: ActorId, present: Micros) {
        self.rollback = Some((actor, present));
        self.is_restricted = true;
    }

    pub fn end_rollback(&mut self) {
        self.rollback = None;
        self.is_restricted = self.is_client;
    }

    pub fn has_taken_task(&self, node: NodeId) -> bool {
        self.taken_tasks.contains(&node)
    }

    pub fn note_taken_task(&mut self, node: NodeId) {
        if self.is_client && !self.has_taken_task(node) {
            self.taken_tasks.push(node);
        }
    }
}

#[cfg(feature = "net")]
impl Authority {
    /// It predicts no actor yet.
    pub fn client() -> Self {
        Self { is_restricted: true, predicted: Some(Vec::new()), is_client: true, ..Self::default() }
    }

    /// `actors` are sorted. Gives those that it predicted before.
    pub fn predict(&mut self, actors: Vec<ActorId>) -> Vec<ActorId> {
        self.predicted.replace(actors).unwrap_or_default()
    }

    pub fn set_predicting_again(&mut self, is_on: bool) {
        self.is_predicting_again = is_on;
    }
}

#[cfg(all(test, feature = "net"))]
mod tests {
    use super::*;

    #[test]
    fn a_rollback_narrows_who_may_change_and_its_end_does_not_widen_a_clients_choice() {
        let [own, other] = [1, 2].map(|serial| ActorId::new(serial, serial));
        let mut server = Authority::default();
        server.roll_back(own, Micros::new(5));
        assert_eq!([server.may_change(own), server.may_change(other)], [true, false]);
        server.end_rollback();
        assert!(server.may_change(other));

        let mut client = Authority::client();
        client.predict(vec![own]);
        client.roll_back(own, Micros::new(5));
        client.end_rollback();
        assert_eq!([client.may_change(own), client.may_change(other)], [true, false]);
    }
}
