//! What a client's events say of its predictions.

use crate::{AbilityId, AttributeId, Denial, EffectId, Library, TagId};

/// The number of one input of one client. Later inputs have higher keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PredictionKey(pub(crate) u64);

impl PredictionKey {
    /// The number, counted from 1 in each session. It is 0 for an input that is only for `LocalOnly` abilities.
    pub fn get(self) -> u64 {
        self.0
    }
}

/// Why a client's input did nothing on the server.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// The ability's own rules did not let it start, or commit.
    #[error("{0}")]
    Denied(Denial),
    /// The actor is not this client's.
    #[error("the actor is not this player's")]
    NotOwner,
    /// The ability's `client_may` does not allow it, or is left out and its grant has no input.
    #[error("a player may not ask for that without an input on its grant, or a `client_may` that allows it")]
    Forbidden,
    /// The aim has more than 16 actors, one that is hidden from the client or does not exist, or a point that is not finite. Or
    /// the server's check by places failed, or [`Host::allows_aim`](crate::Host::allows_aim) said no.
    #[error("its aim is not allowed")]
    BadAim,
    /// The client has made too many inputs.
    #[error("the player makes too many inputs")]
    TooFast,
    /// Nothing was running or waiting for it.
    #[error("nothing was waiting for it")]
    NothingWaits,
    /// There is no connection, or it was lost before the server answered.
    #[error("there is no connection")]
    Disconnected,
}

impl Rejection {
    /// The reason in words, with names and numbers.
    pub fn describe(&self, library: &Library) -> String {
        if let Self::Denied(denial) = self { denial.describe(library) } else { self.to_string() }
    }
}

/// Something that a client had predicted, and that the server's state has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "net", expect(missing_docs, reason = "each variant's own comment covers its fields"))]
pub enum Correction {
    /// Current was `predicted`, and is now `actual`.
    #[non_exhaustive]
    Attribute { attribute: AttributeId, predicted: f64, actual: f64 },
    /// The count of a tag.
    Tag(TagId),
    /// The stacks of an effect.
    Effect(EffectId),
    /// Whether an ability is running.
    Ability(AbilityId),
    /// An ability's charges, or when the next comes back.
    Cooldown(AbilityId),
}
