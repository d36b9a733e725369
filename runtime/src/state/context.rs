use std::sync::Arc;

use crate::base::{CowPooled, Reusable, copy_list, stock};
use crate::{AbilityId, ActorId, ContextFieldId, Error, Key, Library};

/// Where something struck.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The point of impact.
    pub point: [f64; 3],
    /// The surface's direction there.
    pub normal: [f64; 3],
    /// The game's own number for the bone or part.
    pub part: u32,
}

impl Hit {
    /// A hit from its three parts.
    pub fn new(point: [f64; 3], normal: [f64; 3], part: u32) -> Self {
        Self { point, normal, part }
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.point.iter().chain(&self.normal).all(|part| part.is_finite())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Detail {
    Instigator(ActorId),
    Causer(ActorId),
    SourceObject(u64),
    Actor(ActorId),
    Hit(Hit),
    Origin([f64; 3]),
}

impl Detail {
    fn rank(&self) -> u8 {
        match self {
            Self::Instigator(_) => 0,
            Self::Causer(_) => 1,
            Self::SourceObject(_) => 2,
            Self::Actor(_) => 3,
            Self::Hit(_) => 4,
            Self::Origin(_) => 5,
        }
    }
}

/// The circumstances of an application. Each application gets a copy, which reaches its steps, events and cues.
// There is one way to store each content, so that a context equals itself after a save.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Context(CowPooled<Contents>);

#[derive(Debug, PartialEq)]
struct Contents {
    /// By field id, up to the last that is not 0.
    fields: Vec<f64>,
    ability: Option<AbilityId>,
    /// Only what was given, since most contexts have none of it. By rank, and only actors repeat.
    details: Vec<Detail>,
}

stock!(Arc<Contents>, Contents { fields: Vec::new(), ability: None, details: Vec::new() });

impl Reusable for Contents {
    fn copy_from(&mut self, Self { fields, ability, details }: &Self) {
        copy_list(&mut self.fields, fields);
        self.ability = *ability;
        copy_list(&mut self.details, details);
    }

    #[inline]
    fn clear(&mut self) {
        let Self { fields, ability, details } = self;
        fields.clear();
        *ability = None;
        details.clear();
    }
}

macro_rules! details {
    ($($what:literal: $variant:ident($type:ty), $get:ident, $with:ident;)*) => {$(
        #[doc = concat!("Gives ", $what, ".")]
        pub fn $get(&self) -> Option<$type> {
            self.0.details.iter().find_map(|detail| if let Detail::$variant(value) = detail { Some(*value) } else { None })
        }

        #[doc = concat!("Sets ", $what, ".")]
        #[must_use]
        pub fn $with(mut self, value: $type) -> Self {
            self.0.details.retain(|detail| !matches!(detail, Detail::$variant(_)));
            self.with_detail(Detail::$variant(value))
        }
    )*};
}

impl Context {
    details! {
        "who is responsible, if not the source": Instigator(ActorId), instigator, with_instigator;
        "the actor that physically did it, such as a trap": Causer(ActorId), causer, with_causer;
        "the game's own id for the thing that it came from": SourceObject(u64), source_object, with_source_object;
        "where it struck": Hit(Hit), hit, with_hit;
        "where it came from": Origin([f64; 3]), origin, with_origin;
    }

    pub(crate) const BLANK: Self = Self(CowPooled::BLANK);

    /// Gives the ability that it came from.
    #[inline]
    pub fn ability(&self) -> Option<AbilityId> {
        self.0.ability
    }

    /// Sets the ability that it came from.
    #[must_use]
    pub fn with_ability(mut self, ability: AbilityId) -> Self {
        self.0.ability = Some(ability);
        self
    }

    /// Whether it has the same fields as another.
    #[inline]
    pub(crate) fn has_fields_of(&self, other: &Self) -> bool {
        self.0.is_same(&other.0) || self.fields() == other.fields()
    }

    /// Other actors that are involved.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.0
            .details
            .iter()
            .filter_map(|detail| if let Detail::Actor(actor) = detail { Some(*actor) } else { None })
    }

    /// Adds an actor to those involved.
    #[must_use]
    pub fn with_actor(self, actor: ActorId) -> Self {
        self.with_detail(Detail::Actor(actor))
    }

    fn with_detail(mut self, detail: Detail) -> Self {
        let place = self.0.details.partition_point(|other| other.rank() <= detail.rank());
        self.0.details.insert(place, detail);
        self
    }

    /// One of the project's own fields; 0 unless it was set.
    #[inline]
    pub fn field(&self, field: ContextFieldId) -> f64 {
        self.0.fields.get(field.0 as usize).copied().unwrap_or(0.0)
    }

    /// Sets one of the project's own fields.
    #[must_use]
    pub fn with_field(mut self, field: ContextFieldId, value: f64) -> Self {
        self.set_field(field, value);
        self
    }

    /// Most rolls fail, and a context that was never written to is the cheapest to copy.
    #[inline]
    pub(crate) fn update_field(&mut self, field: ContextFieldId, value: f64) {
        if self.field(field).to_bits() != value.to_bits() {
            self.set_field(field, value);
        }
    }

    pub(crate) fn set_field(&mut self, field: ContextFieldId, value: f64) {
        let index = field.0 as usize;
        let fields = &mut self.0.fields;
        while fields.len() <= index {
            fields.push(0.0);
        }
        fields[index] = value;
        while fields.pop_if(|last| *last == 0.0).is_some() {}
    }

    /// For what a hit sets off, which is a hit of its own.
    #[inline]
    pub(crate) fn without_fields(&self) -> Self {
        self.with_fields(&[])
    }

    /// `fields` are another context's.
    #[inline]
    pub(crate) fn with_fields(&self, fields: &[f64]) -> Self {
        let mut context = self.clone();
        if self.fields() != fields {
            copy_list(&mut context.0.fields, fields);
        }
        context
    }

    /// Refuses what a game could have put in that the world must not store.
    #[inline]
    pub(crate) fn validate(&self, library: &Library) -> Result<(), Error> {
        if self.0.written().is_some() { self.validate_contents(library) } else { Ok(()) }
    }

    fn validate_contents(&self, library: &Library) -> Result<(), Error> {
        if let Some(ability) = self.ability() {
            ability.resolve(library)?;
        }
        if self.0.fields.len() > library.count(gasworks_schemas::assets::NameKind::Context) as usize {
            return Err(Error::OtherLibrary);
        }
        let is_finite = |detail: &Detail| match detail {
            Detail::Hit(hit) => hit.is_finite(),
            Detail::Origin(origin) => origin.iter().all(|part| part.is_finite()),
            _ => true,
        };
        if self.0.details.iter().all(is_finite) && self.0.fields.iter().all(|field| field.is_finite()) {
            Ok(())
        } else {
            Err(Error::InvalidNumber)
        }
    }

    #[inline]
    pub(crate) fn fields(&self) -> &[f64] {
        &self.0.fields
    }
}
