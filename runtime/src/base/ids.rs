use std::num::NonZeroU64;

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
/// A clock.
ClockId: Clock,
}

impl AbilityId {
    /// Stands for the ability of a projectile that no ability led to. It equals no real id, and its name is empty.
    pub const NONE: Self = Self(u32::MAX);
}

impl ClockId {
    /// The world's own time, which is the same for every actor.
    pub const WORLD: Self = Self(gasworks_schemas::assets::WORLD_CLOCK);
    /// The stepped clock that every project has.
    pub const TURN: Self = Self(gasworks_schemas::assets::TURN_CLOCK);
}

impl EffectId {
    /// For a spec that only carries a level, a context or tags.
    pub(crate) const NONE: Self = Self(u32::MAX);
}

/// An actor. Ids sort in spawn order, are never reused, and survive a save.
// One more than its bits, so that an optional one fits in a register too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActorId(NonZeroU64);

impl ActorId {
    /// The target of an activation that has none. Serials start at 1, so it names no actor.
    pub(crate) const NOBODY: Self = Self(NonZeroU64::MIN);

    #[inline]
    pub(crate) const fn new(serial: u32, slot: u32) -> Self {
        Self(NonZeroU64::MIN.saturating_add((serial as u64) << 32 | slot as u64))
    }

    /// Its place in the order of spawning.
    #[inline(always)]
    pub(crate) fn serial(self) -> u32 {
        (self.to_bits() >> 32) as u32
    }

    /// Its place in the arena, which a later actor may get.
    #[inline(always)]
    pub(crate) fn slot(self) -> u32 {
        self.to_bits() as u32
    }

    /// The id as a number, for a game to keep in its own saves.
    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0.get() - 1
    }

    /// The reverse of [`to_bits`](Self::to_bits). Any number is safe: a wrong one names no actor.
    pub fn from_bits(bits: u64) -> Self {
        Self(NonZeroU64::MIN.saturating_add(bits))
    }
}

impl std::fmt::Debug for ActorId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ActorId").field("serial", &self.serial()).field("slot", &self.slot()).finish()
    }
}

/// `actor 3` for the third to spawn.
impl std::fmt::Display for ActorId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "actor {}", self.serial())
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
