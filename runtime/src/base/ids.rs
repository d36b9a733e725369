use gasworks_schemas::assets::NameKind;

pub(crate) mod sealed {
    use super::NameKind;

    pub trait Indexed: Copy {
        #[doc(hidden)]
        const KIND: NameKind;
        #[doc(hidden)]
        fn at(index: u32) -> Self;
        #[doc(hidden)]
        fn number(self) -> u32;
    }
}

/// The id of something in a [`Library`](crate::Library). It holds for that library only: look it up again after a swap.
pub trait Id: sealed::Indexed {}

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident: $kind:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub(crate) u32);

        impl sealed::Indexed for $id {
            const KIND: NameKind = NameKind::$kind;

            #[inline]
            fn at(index: u32) -> Self {
                Self(index)
            }

            #[inline]
            fn number(self) -> u32 {
                self.0
            }
        }

        impl Id for $id {}
    )*};
}

ids! {
    /// A tag.
    TagId: Tag,
    /// An attribute.
    AttributeId: Attribute,
    /// An attribute set.
    SetId: Set,
    /// An effect.
    EffectId: Effect,
    /// A curve.
    CurveId: Curve,
    /// An actor template.
    TemplateId: Actor,
    /// One of the project's own context fields.
    ContextFieldId: Context,
    /// An ability.
    AbilityId: Ability,
    /// A montage.
    MontageId: Montage,
    /// A cue asset.
    CueId: Cue,
}

impl EffectId {
    /// For a spec that only carries a level, a context or tags.
    pub(crate) const NONE: Self = Self(u32::MAX);
}

/// An actor. Ids sort in spawn order, are never reused, and survive a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActorId {
    pub(crate) serial: u32,
    pub(crate) slot: u32,
}

impl ActorId {
    /// The target of an activation that has none. Serials start at 1, so it names no actor.
    pub(crate) const NOBODY: Self = Self { serial: 0, slot: 0 };

    /// The id as a number, for a game to keep in its own saves.
    #[inline]
    pub fn to_bits(self) -> u64 {
        u64::from(self.serial) << 32 | u64::from(self.slot)
    }

    /// The reverse of [`to_bits`](Self::to_bits). Any number is safe: a wrong one names no actor.
    pub fn from_bits(bits: u64) -> Self {
        Self { serial: (bits >> 32) as u32, slot: bits as u32 }
    }
}

/// `actor 3` for the third to spawn.
impl std::fmt::Display for ActorId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "actor {}", self.serial)
    }
}

macro_rules! handles {
    ($($(#[$doc:meta])* $handle:ident,)*) => {$(
        $(#[$doc])*
        /// Handles are never reused, and survive a save.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $handle {
            pub(crate) actor: ActorId,
            pub(crate) serial: u64,
        }

        impl $handle {
            /// The actor that it belongs to.
            pub fn actor(self) -> ActorId {
                self.actor
            }

            /// The handle as numbers, for a game to keep in its own saves.
            #[inline]
            pub fn to_bits(self) -> [u64; 2] {
                [self.actor.to_bits(), self.serial]
            }

            /// The reverse of [`to_bits`](Self::to_bits). Any numbers are safe: wrong ones name nothing.
            pub fn from_bits([actor, serial]: [u64; 2]) -> Self {
                Self { actor: ActorId::from_bits(actor), serial }
            }
        }
    )*};
}

handles! {
    /// One active effect on one actor.
    EffectHandle,
    /// One ability that one actor has been given.
    GrantHandle,
    /// One activation of an ability.
    AbilityHandle,
    /// One wait of a running ability.
    TaskHandle,
    /// One projectile, which belongs to the actor that launched it.
    ProjectileHandle,
}

/// A node of an ability's graph, or of a sub-graph that it calls. [`Library::node`](crate::Library::node) says which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    pub(crate) ability: AbilityId,
    pub(crate) index: u32,
}

impl NodeId {
    /// The ability that runs it.
    pub fn ability(self) -> AbilityId {
        self.ability
    }
}
