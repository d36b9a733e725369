//! Keeps loans between actors true across a replay, which rolls back only one side of them.

use super::state::{Instance, Loan, Slot};
use crate::cues::Holder;
use crate::world::Engine;
use crate::{AbilityHandle, ActorId};

/// What an actor's abilities have lent to others, each with how many.
pub(crate) struct OutsideLoans(Vec<(AbilityHandle, Slot, Loan, u32)>);

impl Loan {
    fn borrower(self) -> ActorId {
        match self {
            Self::Stacks(effect) => effect.actor,
            Self::Tag(actor, _) | Self::Cue(actor, _) => actor,
        }
    }
}

impl Engine<'_> {
    pub(crate) fn outside_loans(&self, actor: ActorId) -> OutsideLoans {
        let instances = self.abilities(actor).into_iter().flat_map(|abilities| abilities.instances.iter());
        let loans = instances.flat_map(|Instance { serial, slot, loans, .. }| {
            let outside = loans.iter().filter(move |(loan, _)| loan.borrower() != actor);
            outside.map(move |(loan, count)| (AbilityHandle { actor, serial: *serial }, *slot, *loan, *count))
        });
        OutsideLoans(loans.collect())
    }

    /// The others still hold what they held before the replay. That goes back to the same instance, or else is taken
    /// back. The caller has a batch open, and settles.
    pub(crate) fn restore_loans(&mut self, actor: ActorId, before: OutsideLoans) -> Option<()> {
        for (handle, _, loan, count) in self.outside_loans(actor).0 {
            self.forgive(handle, loan, count);
        }
        for (handle, slot, loan, count) in before.0 {
            if self.instance(handle).is_some_and(|instance| instance.slot == slot) {
                self.lend(handle, loan, count, None);
            } else {
                self.take_back(handle, loan, count, None);
            }
        }
        // No call of the game's can take off a cue whose ability has let go of it since the checkpoint.
        for hold in self.view.actors.get(actor)?.cues.holds.clone() {
            let Holder::Ability(lender) = hold.holder else { continue };
            let lends = |instance: &Instance| {
                instance.loans.iter().any(|(loan, _)| *loan == Loan::Cue(actor, hold.sent))
            };
            if !self.instance(lender).is_some_and(lends) {
                self.remove_cue(actor, hold.holder, hold.sent, None);
            }
        }
        Some(())
    }
}
