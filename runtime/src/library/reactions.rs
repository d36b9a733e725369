//! Reactions to their compiled form.

use gasworks_schemas::assets::{Occasion, Reaction};
use gasworks_schemas::formula::Place;
use gasworks_schemas::path::FieldPath;

use super::{Lowering, Steps};
use crate::formula::Program;
use crate::{AttributeId, TagId};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OccasionDef {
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

/// A set of occasions. It may hold more than was put in, since attributes share bits and tags are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Occasions(u64);

impl Occasions {
    pub const NONE: Self = Self(0);
    pub const APPLICATIONS: Self = Self(1);
    pub const EVENTS: Self = Self(1 << 1);
    pub const ABILITIES: Self = Self(1 << 2);
    pub const BLOCKS: Self = Self(1 << 3);

    #[inline]
    pub fn of(occasion: OccasionDef) -> Self {
        // Fifteen groups of four bits follow those above.
        let of_change = |attribute: AttributeId, kind: u32| Self(1 << (4 + 4 * (attribute.0 % 15) + kind));
        match occasion {
            OccasionDef::Outgoing(attribute) => of_change(attribute, 0),
            OccasionDef::Incoming(attribute) => of_change(attribute, 1),
            OccasionDef::Dealt(attribute) => of_change(attribute, 2),
            OccasionDef::Taken(attribute) => of_change(attribute, 3),
            OccasionDef::Applying(_)
            | OccasionDef::Receiving(_)
            | OccasionDef::Applied(_)
            | OccasionDef::Received(_) => Self::APPLICATIONS,
            OccasionDef::Event(_) => Self::EVENTS,
            OccasionDef::Activated(_) | OccasionDef::Committed(_) | OccasionDef::Ended(_) => Self::ABILITIES,
            OccasionDef::Blocked => Self::BLOCKS,
        }
    }

    /// Those of an attribute's change, for its source and for its target.
    #[inline]
    pub fn of_change(attribute: AttributeId) -> [Self; 2] {
        [
            Self::of(OccasionDef::Outgoing(attribute)).union(Self::of(OccasionDef::Dealt(attribute))),
            Self::of(OccasionDef::Incoming(attribute)).union(Self::of(OccasionDef::Taken(attribute))),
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
    pub on: OccasionDef,
    pub can_alter: bool,
    pub order: f64,
    pub when: Option<Program>,
    pub cooldown: Option<Program>,
    pub steps: Steps,
}

impl Lowering<'_> {
    pub(super) fn reaction(&mut self, field: &FieldPath, reaction: &Reaction) -> Option<ReactionDef> {
        self.scope = self.scope.moved_to(Place::Reaction);
        Some(ReactionDef {
            on: match &reaction.on {
                Occasion::Outgoing(name) => OccasionDef::Outgoing(self.id(name)?),
                Occasion::Incoming(name) => OccasionDef::Incoming(self.id(name)?),
                Occasion::Dealt(name) => OccasionDef::Dealt(self.id(name)?),
                Occasion::Taken(name) => OccasionDef::Taken(self.id(name)?),
                Occasion::Applying(name) => OccasionDef::Applying(self.id(name)?),
                Occasion::Receiving(name) => OccasionDef::Receiving(self.id(name)?),
                Occasion::Applied(name) => OccasionDef::Applied(self.id(name)?),
                Occasion::Received(name) => OccasionDef::Received(self.id(name)?),
                Occasion::Event(name) => OccasionDef::Event(self.id(name)?),
                Occasion::Activated(name) => OccasionDef::Activated(self.id(name)?),
                Occasion::Committed(name) => OccasionDef::Committed(self.id(name)?),
                Occasion::Ended(name) => OccasionDef::Ended(self.id(name)?),
                Occasion::Blocked => OccasionDef::Blocked,
                _ => return None,
            },
            can_alter: reaction.on.can_alter(),
            order: reaction.order + 0.0,
            when: self.optional(&field.join("when"), reaction.when.as_ref()),
            cooldown: self.optional(&field.join("cooldown"), reaction.cooldown.as_ref()),
            steps: self.steps(&field.join("steps"), Place::Reaction, &reaction.steps),
        })
    }
}
