//! What an executed change is asked to do, and what it tells the game.

use gasworks_schemas::assets::Op;

use super::OwnChange;
use crate::library::ModifierDef;
use crate::{ActorId, AttributeId, EffectId, EventId, EventKind, Spec};

/// A modifier or a step that changes base.
#[derive(Clone, Copy)]
pub(crate) struct BaseChange {
    pub attribute: AttributeId,
    pub op: Op,
    pub magnitude: f64,
}

impl BaseChange {
    /// A partial tick adds only its `share`.
    #[inline(always)]
    pub fn of_modifier(modifier: &ModifierDef, magnitude: f64, share: f64) -> Self {
        let ModifierDef { attribute, op, .. } = *modifier;
        Self {
            attribute,
            op,
            magnitude: if matches!(op, Op::Add | Op::AddFinal) { magnitude * share } else { magnitude },
        }
    }
}

/// What the reactions have made of a change.
#[derive(Clone, Copy)]
pub(crate) struct Adjusted<'a> {
    pub magnitude: f64,
    /// Each that changed it, with what it left.
    pub by: &'a [(EffectId, f64)],
}

impl Adjusted<'_> {
    #[inline]
    pub fn not(magnitude: f64) -> Self {
        Self { magnitude, by: &[] }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Executed {
    pub event: EventId,
    /// How far base moved.
    pub amount: f64,
    /// How far it would have moved without bounds.
    unbounded_amount: f64,
    excess: f64,
}

impl Executed {
    /// Base was `old`, would be `wanted` without bounds, and is to be `new`.
    #[inline(always)]
    pub fn new(event: EventId, old: f64, wanted: f64, new: f64) -> Self {
        Self { event, amount: new - old, unbounded_amount: wanted - old, excess: wanted - new }
    }

    #[inline(always)]
    pub fn event_kind(
        &self,
        spec: &Spec,
        source: ActorId,
        asked: BaseChange,
        adjusted: Adjusted<'_>,
    ) -> EventKind {
        EventKind::Executed {
            attribute: asked.attribute,
            effect: spec.effect,
            source,
            asked: asked.magnitude,
            reactions: adjusted.by.iter().copied().collect(),
            magnitude: adjusted.magnitude,
            amount: self.amount,
            excess: self.excess,
            context: spec.context.clone(),
        }
    }

    #[inline(always)]
    pub fn own_change(&self, actor: ActorId, attribute: AttributeId) -> OwnChange {
        OwnChange { actor, attribute, amount: self.unbounded_amount }
    }
}
