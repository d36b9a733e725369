use serde::{Deserialize, Serialize};

use super::encoding::is_default;
use super::{NameKind, Step};
use crate::Formula;

/// Steps that an active effect runs when something happens to its holder, unless it is inhibited. `target` is the
/// holder and `source` the effect's own; `other` is the other party, and `effect` and `context` are those of what
/// happened. A reaction never sets itself off.
///
/// Unreal: C++ in an attribute set or an execution calculation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Reaction {
    /// What it answers.
    pub on: Occasion,
    /// Among reactions of the same kind, the lowest runs first; then the effect that ends soonest, then the oldest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub order: f64,
    /// A formula that must be true for the steps to run, such as `has(effect, 'Damage.Fire')`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<Formula>,
    /// Seconds for which it rests after its steps have run: an internal cooldown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cooldown: Option<Formula>,
    /// What it does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
}

impl Reaction {
    /// A reaction with no steps.
    pub fn new(on: Occasion) -> Self {
        Self { on, order: 0.0, when: None, cooldown: None, steps: Vec::new() }
    }
}

/// What sets a reaction off. A tag also matches those below it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub enum Occasion {
    /// The holder is about to add to this attribute of `other`. `Set` can change `amount`.
    Outgoing(String),
    /// `other` is about to add to this attribute of the holder. `Set` can change `amount`.
    Incoming(String),
    /// The holder has added to this attribute of `other`. `amount` is the change after bounds.
    Dealt(String),
    /// `other` has added to this attribute of the holder. `amount` is the change after bounds.
    Taken(String),
    /// The holder is about to put an effect that has or grants this tag on `other`. `amount` is its seconds; `Set`
    /// can change them, and 0 refuses it.
    Applying(String),
    /// `other` is about to put an effect that has or grants this tag on the holder. `amount` is its seconds; `Set`
    /// can change them, and 0 refuses it.
    Receiving(String),
    /// The holder has applied an effect that has or grants this tag to `other`. `amount` is the stacks that it brought.
    Applied(String),
    /// `other` has applied an effect that has or grants this tag to the holder. `amount` is the stacks that it brought.
    Received(String),
    /// The holder gets a gameplay event with this tag from `other`. `amount` is its magnitude.
    Event(String),
    /// The holder has started an ability with this tag, aimed at `other`. `effect` has the ability's tags.
    Activated(String),
    /// One of the holder's abilities with this tag has paid its cost, its cooldown or both.
    Committed(String),
    /// One of the holder's abilities with this tag has ended. `amount` is 1 if it was cancelled.
    Ended(String),
    /// This effect's immunity has refused something from `other`.
    Blocked,
}

impl Occasion {
    /// An occasion of each kind, with nothing chosen.
    pub fn blanks() -> Vec<Self> {
        let named = [
            Self::Incoming,
            Self::Outgoing,
            Self::Taken,
            Self::Dealt,
            Self::Receiving,
            Self::Applying,
            Self::Received,
            Self::Applied,
            Self::Event,
            Self::Activated,
            Self::Committed,
            Self::Ended,
        ];
        named.into_iter().map(|occasion| occasion(String::new())).chain([Self::Blocked]).collect()
    }

    /// The word that it starts with in a file.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Outgoing(_) => "Outgoing",
            Self::Incoming(_) => "Incoming",
            Self::Dealt(_) => "Dealt",
            Self::Taken(_) => "Taken",
            Self::Applying(_) => "Applying",
            Self::Receiving(_) => "Receiving",
            Self::Applied(_) => "Applied",
            Self::Received(_) => "Received",
            Self::Event(_) => "Event",
            Self::Activated(_) => "Activated",
            Self::Committed(_) => "Committed",
            Self::Ended(_) => "Ended",
            Self::Blocked => "Blocked",
        }
    }

    /// The attribute or the tag that it names.
    #[doc(hidden)]
    pub fn subject(&mut self) -> Option<(NameKind, &mut String)> {
        match self {
            Self::Outgoing(name) | Self::Incoming(name) | Self::Dealt(name) | Self::Taken(name) => {
                Some((NameKind::Attribute, name))
            }
            Self::Applying(name)
            | Self::Receiving(name)
            | Self::Applied(name)
            | Self::Received(name)
            | Self::Event(name)
            | Self::Activated(name)
            | Self::Committed(name)
            | Self::Ended(name) => Some((NameKind::Tag, name)),
            Self::Blocked => None,
        }
    }

    /// Whether it comes before the deed, so that its steps can change `amount`.
    pub fn can_alter(&self) -> bool {
        match self {
            Self::Outgoing(_) | Self::Incoming(_) | Self::Applying(_) | Self::Receiving(_) => true,
            Self::Dealt(_)
            | Self::Taken(_)
            | Self::Applied(_)
            | Self::Received(_)
            | Self::Event(_)
            | Self::Activated(_)
            | Self::Committed(_)
            | Self::Ended(_)
            | Self::Blocked => false,
        }
    }
}

/// Of an actor's effects in one group, only the highest rank works. The others are inhibited, and their time runs on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Exclusive {
    /// A tag that names the group.
    pub group: String,
    /// Worked out on each application. Among equals, the oldest effect wins.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rank: Formula,
}
