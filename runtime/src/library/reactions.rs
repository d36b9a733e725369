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
