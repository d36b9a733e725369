//! Faults in content that show only in play.

use std::sync::Arc;

use crate::{AttributeId, EffectId, FormulaOrigin, Library, NodeId, TagId};

/// A fault in content that showed only in play. It is an event whatever the game [listens](crate::World::listen) to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's own comment covers its fields")]
pub enum Warning {
    /// A formula gave NaN or infinity, or tested NaN, so what it was for was skipped or taken as false.
    #[non_exhaustive]
    NotFinite { formula: Arc<FormulaOrigin> },
    /// Finite magnitudes added up to something that is not, so they were ignored.
    #[non_exhaustive]
    Overflow { attribute: AttributeId },
    /// A formula read a caller value that nobody set, and went on as with NaN.
    #[non_exhaustive]
    MissingCaller { tag: TagId, formula: Arc<FormulaOrigin> },
    /// A reaction set `amount` to NaN or infinity, so it was left as it was.
    #[non_exhaustive]
    BadAmount { effect: EffectId },
    /// An effect kept switching itself off and on, so it stays inhibited.
    #[non_exhaustive]
    Unstable { effect: EffectId },
    /// An attribute is in a cycle of live reads that is too long or too dense to work out, so it has no modifiers.
    #[non_exhaustive]
    Tangled { attribute: AttributeId },
    /// An attribute's bounds kept moving, so it was left as it stood.
    #[non_exhaustive]
    Unsettled { attribute: AttributeId },
    /// An ability was cancelled at this node: the call's work had run out, as in a loop with no wait, or its chain was
    /// too deep, or its actor had 4,096 tasks.
    #[non_exhaustive]
    GraphStopped { node: NodeId },
    /// These effects and [abilities](crate::Library::ability_of), each once and the outermost first, went `too_deep` or
    /// used up the call's work.
    #[non_exhaustive]
    ChainStopped { chain: Vec<EffectId>, too_deep: bool },
    /// This effect or [ability](crate::Library::ability_of) went past a limit.
    #[non_exhaustive]
    PastLimit { effect: EffectId, limit: Limit },
}

/// Something that there can only be so much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    /// On one actor.
    #[error("was refused, as its target has too many active effects")]
    Effects,
    /// On one actor.
    #[error("was not granted, as the actor has too many grants")]
    Grants,
    /// On one actor.
    #[error("was denied, as the actor has too many running abilities")]
    RunningAbilities,
    /// Of one actor.
    #[error("has too many projectiles in flight, so the oldest has ended")]
    Projectiles,
    /// By one call or timer, or in the world at once.
    #[error("spawned nothing, as there are too many spawns; look for a summon that summons itself")]
    Spawns,
    /// In one link.
    #[error("linked nobody, as the link is full")]
    Linked,
    /// By one cast.
    #[error("has reached too many actors for its cast to remember any more")]
    Reached,
    /// It cannot be 0 or less.
    #[error("set a cooldown's speed to 0 or less, which was ignored; use a small number, such as 0.001")]
    Speed,
    /// Of one cue.
    #[error("plays a cue whose translations go on too long; look for a ring")]
    Translations,
}

impl Warning {
    pub(crate) fn formula(&self) -> Option<&Arc<FormulaOrigin>> {
        match self {
            Self::NotFinite { formula } | Self::MissingCaller { formula, .. } => Some(formula),
            _ => None,
        }
    }

    /// The names of the effects, abilities, attributes or other things that it is a fault of.
    pub fn culprits<'a>(&'a self, library: &'a Library) -> Vec<&'a str> {
        match self {
            Self::NotFinite { formula } | Self::MissingCaller { formula, .. } => vec![formula.asset()],
            Self::Overflow { attribute } | Self::Tangled { attribute } | Self::Unsettled { attribute } => {
                vec![library.name(*attribute)]
            }
            Self::BadAmount { effect } | Self::Unstable { effect } | Self::PastLimit { effect, .. } => {
                vec![library.name(*effect)]
            }
            Self::GraphStopped { node } => vec![library.name(node.ability())],
            Self::ChainStopped { chain, .. } => chain.iter().map(|effect| library.name(*effect)).collect(),
        }
    }

    /// What went wrong in words, with names, for a log.
    pub fn describe(&self, library: &Library) -> String {
        let culprits = self.culprits(library);
        let name = culprits.first().copied().unwrap_or_default();
        match self {
            Self::NotFinite { formula } => {
                let formula = formula.describe(library);
                format!("{formula} met a number that is not finite; look for a division by 0")
            }
            Self::Overflow { .. } => format!("a change to {name} came to no finite number, and was skipped"),
            Self::MissingCaller { tag, formula } => {
                let formula = formula.describe(library);
                format!("nobody set the caller value {}, so {formula} was skipped", library.name(*tag))
            }
            Self::BadAmount { .. } => {
                format!("a reaction of {name} set amount to no finite number, so it stays as it was")
            }
            Self::Unstable { .. } => format!("{name} keeps switching itself off, so it stays inhibited"),
            Self::Tangled { .. } => format!(
                "{name} has no modifiers, as too many values read each other; read `base(…)` or a `snapshot(…)` in some"
            ),
            Self::Unsettled { .. } => format!("the bounds of {name} keep moving, so it was left as it stood"),
            Self::GraphStopped { node } => format!(
                "{name} was cancelled at its node {}, as it did too much at once; look for a loop with no wait in it",
                library.node_title(*node).unwrap_or_default()
            ),
            Self::ChainStopped { too_deep, .. } => {
                let names: Vec<&str> =
                    culprits.iter().copied().take(6).chain((culprits.len() > 6).then_some("…")).collect();
                let how = if *too_deep { "deep" } else { "much work" };
                format!("a chain was stopped for being too {how}: {}", names.join(" → "))
            }
            Self::PastLimit { limit, .. } => format!("{name} {limit}"),
        }
    }
}
