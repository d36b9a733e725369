//! What travels along a graph's wires, and into an activation.

use std::collections::BTreeSet;

use gasworks_schemas::assets::ValueKind;
use smallvec::SmallVec;

use crate::base::{Pooled, Reusable, stock};
use crate::library::GraphDef;
use crate::{ActorId, Context, Error, Handles, Key, Spec, TagId, View};

/// Any number of actors, each once, and perhaps a point: an aim, or what targeting found.
#[derive(Debug, Default, PartialEq)]
pub struct Targets {
    pub(crate) actors: SmallVec<[ActorId; 2]>,
    /// Out of line, which keeps every event small enough to be moved without a call.
    point: Pooled<Option<[f64; 3]>>,
}

stock!(Box<Option<[f64; 3]>>, None);

impl Reusable for Option<[f64; 3]> {
    fn copy_from(&mut self, other: &Self) {
        *self = *other;
    }
}

impl Clone for Targets {
    // A derived clone would copy the actors one by one, and a copy of a slice is a call.
    #[inline]
    fn clone(&self) -> Self {
        let actors = match self.actors[..] {
            [] => SmallVec::new(),
            [only] => SmallVec::from_buf_and_len([only; 2], 1),
            _ => SmallVec::from_slice(&self.actors),
        };
        Self { actors, point: self.point.clone() }
    }
}

impl Targets {
    /// Sets the point.
    #[must_use]
    pub fn with_point(mut self, point: [f64; 3]) -> Self {
        *self.point = Some(point);
        self
    }

    /// No actor is there twice.
    pub(crate) fn new(actors: SmallVec<[ActorId; 2]>, point: Option<[f64; 3]>) -> Self {
        let targets = Self { actors, point: Pooled::BLANK };
        match point {
            Some(point) => targets.with_point(point),
            None => targets,
        }
    }

    pub(crate) fn at_point(point: Option<[f64; 3]>) -> Self {
        Self::new(SmallVec::new(), point)
    }

    /// The actors, in order.
    pub fn actors(&self) -> &[ActorId] {
        &self.actors
    }

    /// The point.
    pub fn point(&self) -> Option<[f64; 3]> {
        *self.point
    }

    /// Whether it has neither an actor nor a point.
    pub fn is_empty(&self) -> bool {
        self.actors.is_empty() && self.point.is_none()
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<ActorId> {
        self.actors.first().copied()
    }

    #[inline]
    pub(crate) fn validate(&self) -> Result<(), Error> {
        if self.point.written().is_none_or(|point| point.iter().flatten().all(|part| part.is_finite())) {
            Ok(())
        } else {
            Err(Error::InvalidNumber)
        }
    }
}

impl From<ActorId> for Targets {
    #[inline]
    fn from(actor: ActorId) -> Self {
        Self { actors: SmallVec::from_buf_and_len([actor; 2], 1), point: Pooled::BLANK }
    }
}

const SEARCHED_IN_PLACE: usize = 64;

/// An actor that comes again is left out.
impl FromIterator<ActorId> for Targets {
    fn from_iter<I: IntoIterator<Item = ActorId>>(actors: I) -> Self {
        let mut unique = SmallVec::<[ActorId; 2]>::new();
        // The first few are searched in place, so that a usual aim needs no set.
        let mut later = BTreeSet::new();
        for actor in actors {
            let is_early = unique.iter().take(SEARCHED_IN_PLACE).any(|other| *other == actor);
            if !is_early && (unique.len() < SEARCHED_IN_PLACE || later.insert(actor)) {
                unique.push(actor);
            }
        }
        Self { actors: unique, point: Pooled::BLANK }
    }
}

/// The value on a data pin, or in a variable.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PinValue {
    /// A number.
    Number(f64),
    /// True or false.
    Condition(bool),
    /// Actors, and perhaps a point.
    Actors(Targets),
    /// A tag, once one is set.
    Tag(Option<TagId>),
    /// A spec, once one is set.
    Spec(Option<Spec>),
    /// The active effects that an application started or joined.
    Handle(Handles),
}

impl PinValue {
    pub(crate) fn blank(kind: ValueKind) -> Self {
        Self::Number(0.0).into_kind(kind)
    }

    /// What an instance's values start as.
    pub(crate) fn initial(graph: &GraphDef) -> impl Iterator<Item = Self> {
        graph.slots.iter().map(|(kind, number)| Self::Number(*number).into_kind(*kind))
    }

    /// Numbers and conditions turn into each other. Anything else that does not fit becomes empty.
    #[inline]
    pub(crate) fn into_kind(self, kind: ValueKind) -> Self {
        match (kind, self) {
            (ValueKind::Actors, value @ Self::Actors(_))
            | (ValueKind::Tag, value @ Self::Tag(_))
            | (ValueKind::Spec, value @ Self::Spec(_))
            | (ValueKind::Handle, value @ Self::Handle(_)) => value,
            (ValueKind::Actors, _) => Self::Actors(Targets::default()),
            (ValueKind::Tag, _) => Self::Tag(None),
            (ValueKind::Spec, _) => Self::Spec(None),
            (ValueKind::Handle, _) => Self::Handle(Handles::default()),
            (ValueKind::Condition, value) => Self::Condition(value.number() != 0.0),
            (ValueKind::Number, value) => Self::Number(value.number()),
        }
    }

    /// As a formula reads it: a list gives its count, and a tag or spec 1 once it is set.
    #[inline]
    pub fn number(&self) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Condition(holds) => f64::from(*holds),
            Self::Actors(targets) => targets.actors.len() as f64,
            Self::Tag(tag) => f64::from(tag.is_some()),
            Self::Spec(spec) => f64::from(spec.is_some()),
            Self::Handle(handles) => handles.len() as f64,
        }
    }

    /// Refuses what a game could have put in that the world must not store.
    pub(crate) fn validate(&self, view: &View) -> Result<(), Error> {
        match self {
            Self::Number(number) if !number.is_finite() => Err(Error::InvalidNumber),
            Self::Actors(targets) => targets.validate(),
            Self::Tag(Some(tag)) => tag.resolve(view.library()).map(drop),
            Self::Spec(Some(spec)) => view.accepts(spec),
            _ => Ok(()),
        }
    }
}

/// What goes with a gameplay event, or with a call or a press that starts an ability.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Payload {
    pub(crate) tag: Option<TagId>,
    pub(crate) instigator: Option<ActorId>,
    pub(crate) targets: Targets,
    pub(crate) magnitude: f64,
    pub(crate) context: Context,
    /// Only an `Activate` step sets it, so it is never buffered or recorded.
    pub(crate) is_free: bool,
}

impl Payload {
    /// Aimed at an actor, or at several, or at a point.
    #[inline]
    pub fn at(targets: impl Into<Targets>) -> Self {
        Self { targets: targets.into(), ..Self::default() }
    }

    /// Sets who it comes from, which is otherwise the actor that gets it.
    #[must_use]
    pub fn with_instigator(self, instigator: ActorId) -> Self {
        Self { instigator: Some(instigator), ..self }
    }

    /// Sets the number that formulas read as `event.magnitude`.
    #[must_use]
    pub fn with_magnitude(self, magnitude: f64) -> Self {
        Self { magnitude, ..self }
    }

    /// Sets the context, which the ability passes on to its effects.
    #[must_use]
    pub fn with_context(self, context: Context) -> Self {
        Self { context, ..self }
    }

    pub(crate) fn validate(&self, view: &View) -> Result<(), Error> {
        if !self.magnitude.is_finite() {
            return Err(Error::InvalidNumber);
        }
        self.context.validate(view.library())?;
        self.targets.validate()
    }
}
