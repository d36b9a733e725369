//! An ability as something that its owner's effects react to.

use crate::effects::Happening;
use crate::library::{OccasionDef, Occasions};
use crate::world::Engine;
use crate::{AbilityHandle, ActorId, EventId, Spec, TagId};

/// An instance's spec, and its first target.
pub(super) type Subject = (Spec, Option<ActorId>);

impl Engine<'_> {
    /// `None` if the owner has no reactions to abilities.
    pub(super) fn subject_of(&mut self, handle: AbilityHandle) -> Option<Subject> {
        let state = self
            .view
            .actors
            .get(handle.actor)
            .filter(|state| state.effects.may_answer(Occasions::ABILITIES))?;
        let instance = state.abilities.instances.get(handle.serial)?;
        Some((instance.spec.clone(), instance.targets.first()))
    }

    pub(super) fn react_to_ability(
        &mut self,
        subject: Option<Subject>,
        kind: fn(TagId) -> OccasionDef,
        amount: f64,
        cause: Option<EventId>,
    ) {
        let (library, Some((mut spec, target))) = (self.library, subject) else { return };
        self.react(
            (spec.source, target),
            Occasions::ABILITIES,
            &mut Happening::new(&mut spec, amount, cause),
            |on, _, spec| {
                let (OccasionDef::Activated(tag) | OccasionDef::Committed(tag) | OccasionDef::Ended(tag)) =
                    on
                else {
                    return false;
                };
                on == kind(tag) && spec.matches(library, tag)
            },
        );
    }
}
