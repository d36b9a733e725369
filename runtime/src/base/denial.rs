use crate::ClockId;
use crate::{AbilityId, AttributeId, EffectId, Micros, TagId};

/// Why an ability did not start, or could not commit.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's own comment covers its fields")]
pub enum Denial {
    /// The actor has no grant that matches.
    #[error("it is not granted")]
    NotGranted,
    /// The ability's `net` policy does not let it start in the actor's [role](crate::NetRole), or only the server can
    /// tell whether it may.
    #[error("it may not start on this machine")]
    Role,
    /// It is `PerActor` without `retrigger`, and is running.
    #[error("it is already active")]
    AlreadyActive,
    /// It has no charge left, or the owner holds `tag`. `remaining` is `None` if no timer will take that tag away.
    /// It is in the seconds or the turns of `clock`.
    #[error("it is on cooldown")]
    #[non_exhaustive]
    Cooldown { remaining: Option<Micros>, tag: Option<TagId>, clock: ClockId },
    /// The owner, or the item if `of_item`, `has` less than the ability `needs`.
    #[error("its cost cannot be paid")]
    #[non_exhaustive]
    Cost { attribute: AttributeId, needs: f64, has: f64, of_item: bool },
    /// A cost or a cooldown is NaN or infinite.
    #[error("its cost or cooldown is not a finite number")]
    NotFinite,
    /// At a commit: the owner refused this effect, which is the cost or the cooldown.
    #[error("the effect of its cost or cooldown was refused")]
    EffectRefused(EffectId),
    /// This running ability blocks it.
    #[error("an ability blocks it")]
    BlockedByAbility(AbilityId),
    /// This active effect blocks it.
    #[error("an effect blocks it")]
    BlockedByEffect(EffectId),
    /// The owner failed `requires`.
    #[error("the owner does not meet `requires`")]
    Requires(Unmet),
    /// The instigator failed `source_requires`.
    #[error("the source does not meet `source_requires`")]
    SourceRequires(Unmet),
    /// The first target failed `target_requires`.
    #[error("the target does not meet `target_requires`")]
    TargetRequires(Unmet),
    /// The first target, or else the point, is at a `distance` beyond the ability's `range`.
    #[error("it is out of range")]
    #[non_exhaustive]
    Range { distance: f64, range: f64 },
    /// The actor has 1,024 running abilities already.
    #[error("the actor has too many running abilities")]
    TooManyInstances,
    /// The chain that led here is too deep or too long.
    #[error("the chain that led here was stopped")]
    ChainStopped,
    /// The ability has errors. Only the editor's preview plays such a library.
    #[error("it has errors")]
    Broken,
}

/// The part of a query that failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unmet {
    /// The actor lacks this tag, or all of a list that starts with it.
    Lacks(TagId),
    /// The actor holds this tag, which it may not.
    Holds(TagId),
    /// A `when` formula, or a nested query.
    Condition,
}
