//! An actor's role on this machine, which its items share.

use std::collections::BTreeSet;

use crate::sim::engine::Engine;
use crate::{ActorId, EventId, NetRole};

impl Engine<'_> {
    /// For the actor, its items and theirs.
    pub fn set_role(&mut self, actor: ActorId, role: NetRole, cause: Option<EventId>) {
        let mut waiting = vec![actor];
        let mut reached = BTreeSet::new();
        while let Some(next) = waiting.pop() {
            if reached.insert(next)
                && let Some(abilities) = self.world.view.abilities_mut(next)
            {
                abilities.role = role;
                waiting.extend(abilities.grants.iter().filter_map(|grant| grant.slot.item));
                waiting.extend(abilities.worn.iter().map(|worn| worn.item));
            }
        }
        if role == NetRole::Server {
            // A passive that is its player's to run has started here, as the actor spawned.
            let library = self.library;
            for actor in reached {
                self.cancel_where(actor, cause, |running| library.is_local_only(running.slot.ability));
            }
        }
    }

    /// For an item that `holder` has just been given.
    pub(super) fn share_role(&mut self, holder: ActorId, item: ActorId, cause: Option<EventId>) {
        let Some(role) = self.world.view.abilities_of(holder).map(|abilities| abilities.role) else { return };
        // The item may be a player's own actor, which a holder without a player does not take from them.
        if role != NetRole::Standalone
            && self.world.view.abilities_of(item).is_some_and(|own| own.role != role)
        {
            self.set_role(item, role, cause);
        }
    }
}
