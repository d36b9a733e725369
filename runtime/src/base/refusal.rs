use crate::EffectId;

/// Why an effect did not apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// This active effect on the target makes it immune.
    #[error("the target is immune")]
    Immune(EffectId),
    /// The target failed `requires`.
    #[error("the target does not meet `requires`")]
    Requires,
    /// The source failed `source_requires`.
    #[error("the source does not meet `source_requires`")]
    SourceRequires,
    /// It ends with its source, which has been despawned.
    #[error("its source is gone")]
    SourceGone,
    /// The roll against `chance` failed.
    #[error("the roll of `chance` failed")]
    Chance,
    /// `removed_when` already holds.
    #[error("`removed_when` already holds")]
    RemovedWhen,
    /// The duration is NaN or infinite.
    #[error("its duration is not a finite number")]
    BadDuration,
    /// The duration is 0 or less.
    #[error("its duration is 0 or less")]
    NoTime,
    /// The period is under 1 ms, NaN or infinite.
    #[error("its period is under 1 ms, or not a finite number")]
    BadPeriod,
    /// A reaction of this active effect refused it, or left it no time.
    #[error("a reaction refused it, or left it no time")]
    Resisted(EffectId),
    /// The stack was at its limit, and its overflow denies or clears.
    #[error("the stack overflowed")]
    Overflow,
    /// The chain of effects that led here is too deep or too long.
    #[error("the chain of effects was stopped")]
    ChainStopped,
    /// The target has 16,384 active effects already.
    #[error("the target has too many active effects")]
    TooManyEffects,
    /// On a client, it depends on dice or on something hidden, and so waits for the server. There is no event for this.
    #[error("only the server can tell")]
    Unknown,
    /// The effect has errors. Only the editor's preview plays such a library.
    #[error("it has errors")]
    Broken,
}
