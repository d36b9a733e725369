//! Reactions to their compiled form.

use super::Instruction;
use gasworks_schemas::assets::{Occasion, Reaction};
use gasworks_schemas::formula::Place;
use gasworks_schemas::path::FieldPath;

use super::formula::Program;
use super::{Lowering, Steps};
use crate::{AttributeId, TagId};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ReactionTrigger {
    Outgoing(AttributeId),
    Incoming(AttributeId),
    Dealt(AttributeId),
    Taken(AttributeId),
    Applying(TagId),
    Receiving(TagId),
    Applied(TagId),
    Received(TagId),
    Event(TagId),
    Activated(TagId),
    Committed(TagId),
    Ended(TagId),
    Blocked,
}

/// A set of reaction triggers. It may hold more than was put in, since attributes share bits and tags are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TriggerMask(u64);

impl TriggerMask {
    pub const NONE: Self = Self(0);
    pub const APPLICATIONS: Self = Self(1);
    pub const EVENTS: Self = Self(1 << 1);
    pub const ABILITIES: Self = Self(1 << 2);
    pub const BLOCKS: Self = Self(1 << 3);
    /// Not a reaction, but looked for in the same way.
    pub const IMMUNITIES: Self = Self(1 << 4);

    #[inline]
    pub fn of(trigger: ReactionTrigger) -> Self {
        // Fourteen groups of four bits follow those above.
        let of_change = |attribute: AttributeId, kind: u32| Self(1 << (5 + 4 * (attribute.0 % 14) + kind));
        match trigger {
            ReactionTrigger::Outgoing(attribute) => of_change(attribute, 0),
            ReactionTrigger::Incoming(attribute) => of_change(attribute, 1),
            ReactionTrigger::Dealt(attribute) => of_change(attribute, 2),
            ReactionTrigger::Taken(attribute) => of_change(attribute, 3),
            ReactionTrigger::Applying(_)
            | ReactionTrigger::Receiving(_)
            | ReactionTrigger::Applied(_)
            | ReactionTrigger::Received(_) => Self::APPLICATIONS,
            ReactionTrigger::Event(_) => Self::EVENTS,
            ReactionTrigger::Activated(_) | ReactionTrigger::Committed(_) | ReactionTrigger::Ended(_) => {
                Self::ABILITIES
            }
            ReactionTrigger::Blocked => Self::BLOCKS,
        }
    }

    /// Those of a change's source that concern what it deals, and those of its target that concern what it takes.
    #[inline]
    pub fn between(source: Self, target: Self) -> Self {
        // `Outgoing` and `Dealt` are the even bits of their groups.
        const OF_SOURCE: u64 = 0x0055_5555_5555_5555 << 5;
        Self(source.0 & OF_SOURCE | target.0 & !OF_SOURCE)
    }

    /// Those of an attribute's change, for its source and for its target.
    #[inline]
    pub fn of_change(attribute: AttributeId) -> [Self; 2] {
        [
            Self::of(ReactionTrigger::Outgoing(attribute)).union(Self::of(ReactionTrigger::Dealt(attribute))),
            Self::of(ReactionTrigger::Incoming(attribute)).union(Self::of(ReactionTrigger::Taken(attribute))),
        ]
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

pub(crate) struct ReactionDef {
    pub on: ReactionTrigger,
    pub can_alter: bool,
    /// Whether it has a `Reapply` step, which needs a copy of what it answers.
    pub reapplies: bool,
    pub order: f64,
    pub when: Option<Program>,
    pub cooldown: Option<Program>,
    pub steps: Steps,
}

impl Lowering<'_> {
    pub(super) fn reaction(&mut self, field: &FieldPath, reaction: &Reaction) -> Option<ReactionDef> {
        self.scope = self.scope.moved_to(Place::Reaction);
        let mut compiled = ReactionDef {
            reapplies: false,
            on: match &reaction.on {
                Occasion::Outgoing(name) => ReactionTrigger::Outgoing(self.id(name)?),
                Occasion::Incoming(name) => ReactionTrigger::Incoming(self.id(name)?),
                Occasion::Dealt(name) => ReactionTrigger::Dealt(self.id(name)?),
                Occasion::Taken(name) => ReactionTrigger::Taken(self.id(name)?),
                Occasion::Applying(name) => ReactionTrigger::Applying(self.id(name)?),
                Occasion::Receiving(name) => ReactionTrigger::Receiving(self.id(name)?),
                Occasion::Applied(name) => ReactionTrigger::Applied(self.id(name)?),
                Occasion::Received(name) => ReactionTrigger::Received(self.id(name)?),
                Occasion::Event(name) => ReactionTrigger::Event(self.id(name)?),
                Occasion::Activated(name) => ReactionTrigger::Activated(self.id(name)?),
                Occasion::Committed(name) => ReactionTrigger::Committed(self.id(name)?),
                Occasion::Ended(name) => ReactionTrigger::Ended(self.id(name)?),
                Occasion::Blocked => ReactionTrigger::Blocked,
            },
            can_alter: reaction.on.can_alter(),
            order: reaction.order + 0.0,
            when: self.optional(&field.join("when"), reaction.when.as_ref()),
            cooldown: self.optional(&field.join("cooldown"), reaction.cooldown.as_ref()),
            steps: self.steps(&field.join("steps"), Place::Reaction, &reaction.steps),
        };
        compiled.reapplies = Instruction::any(&compiled.steps.instructions, &mut |step| {
            matches!(step, Instruction::Reapply { .. })
        });
        Some(compiled)
    }
}
