use gasworks_schemas::formula::number_text;

use crate::{AbilityId, AttributeId, EffectId, Library, Micros, TagId};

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
    #[error("it is on cooldown")]
    #[non_exhaustive]
    Cooldown { remaining: Option<Micros>, tag: Option<TagId> },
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

impl Unmet {
    pub(crate) fn describe(self, who: &str, field: &str, library: &Library) -> String {
        match self {
            Self::Lacks(tag) => format!("{who} lacks {}", library.name(tag)),
            Self::Holds(tag) => format!("{who} has {}", library.name(tag)),
            Self::Condition => format!("the condition in `{field}` does not hold"),
        }
    }
}

impl Denial {
    /// The reason in words, with names and numbers: "needs 20 Mana, has 12".
    pub fn describe(&self, library: &Library) -> String {
        // Rounded apart, so that what is missing never reads as enough.
        let number = |value: f64, round: fn(f64) -> f64| {
            let hundredths = (value * 1e8).round() / 1e6;
            number_text(if hundredths.is_finite() { round(hundredths) / 100.0 } else { value })
        };
        match *self {
            Self::Cooldown { remaining, tag } => {
                let time =
                    remaining.map(|left| format!(" for another {} s", number(left.seconds(), f64::ceil)));
                let shared = tag.map(|tag| format!(", through {}", library.name(tag)));
                format!("on cooldown{}{}", time.unwrap_or_default(), shared.unwrap_or_default())
            }
            Self::Cost { attribute, needs, has, of_item } => {
                let (needs, has) = (number(needs, f64::ceil), number(has, f64::floor));
                let whose = if of_item { "its item " } else { "" };
                format!("needs {needs} {}, {whose}has {has}", library.name(attribute))
            }
            Self::EffectRefused(effect) => format!("its effect {} was refused", library.name(effect)),
            Self::BlockedByAbility(ability) => format!("blocked by {}", library.name(ability)),
            Self::BlockedByEffect(effect) => format!("blocked by {}", library.name(effect)),
            Self::Requires(part) => part.describe("the owner", "requires", library),
            Self::SourceRequires(part) => part.describe("the source", "source_requires", library),
            Self::TargetRequires(part) => part.describe("the target", "target_requires", library),
            _ => self.to_string(),
        }
    }
}
