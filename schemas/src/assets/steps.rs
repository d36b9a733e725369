use serde::{Deserialize, Serialize};

use super::encoding::{is_default, is_one, one};
use super::{CooldownChange, Op, Pairs, Query};
use crate::Formula;

/// Whom a step acts on, or comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum Party {
    /// The actor that has the effect, or that owns the attribute.
    #[default]
    Target,
    /// The actor that the effect or the change came from.
    Source,
    /// In a reaction, the other party; in `Nearby`, the actor that was found; in `on_removed`, whoever removed it.
    Other,
}

fn source() -> Party {
    Party::Source
}

fn is_source(party: &Party) -> bool {
    *party == Party::Source
}

/// One instruction. Steps run in order, each seeing the last one's result, and are not scaled by stacks.
///
/// Unreal: an execution calculation, written in C++.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub enum Step {
    /// Gives a number a name, for the rest of this run of steps.
    Let {
        /// The name that later formulas use.
        name: String,
        /// The number.
        value: Formula,
    },
    /// Changes a number that already has a name.
    Set {
        /// One of the effect's `vars`, a name from an earlier `Let`, or in a reaction `amount`.
        name: String,
        /// The new number.
        value: Formula,
    },
    /// Runs one of two lists of steps.
    If {
        /// A formula; anything but 0 is true.
        condition: Formula,
        /// The steps to run if it is true.
        #[serde(default, skip_serializing_if = "is_default")]
        then: Vec<Step>,
        /// The steps to run if it is false.
        #[serde(default, skip_serializing_if = "is_default")]
        otherwise: Vec<Step>,
    },
    /// Changes an attribute's base for good.
    Modify {
        /// Whose attribute changes.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party,
        /// Who counts as the source of the change.
        #[serde(default = "source", skip_serializing_if = "is_source")]
        from: Party,
        /// The attribute to change.
        attribute: String,
        /// How the magnitude changes it.
        op: Op,
        /// By how much.
        magnitude: Formula,
        /// For an amount that has had its source's bonuses already, such as damage that is redirected or stored. It skips
        /// `Outgoing` reactions, and in a reaction it keeps the tags and the context fields of what happened.
        #[serde(default, skip_serializing_if = "is_default")]
        passed_on: bool,
    },
    /// Sets one of the project's context fields, for later steps, events and cues.
    SetContext {
        /// A field from the project's settings.
        field: String,
        /// Its new value.
        value: Formula,
    },
    /// Applies an effect, passing on the level and the caller values. Context fields go along only if `context` says so.
    Apply {
        /// The effect to apply.
        effect: String,
        /// Who gets it.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party,
        /// Who counts as its source.
        #[serde(default = "source", skip_serializing_if = "is_source")]
        from: Party,
        /// Its level, if not this effect's own.
        #[serde(default, skip_serializing_if = "is_default")]
        level: Option<Formula>,
        /// How many stacks. With fewer than one, nothing is applied.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        stacks: Formula,
        /// Caller values to add or replace, by tag.
        #[serde(default, skip_serializing_if = "is_default")]
        caller: Pairs<Formula>,
        /// Context fields to give it. To pass one on, give it its own value, such as `context.critical`.
        #[serde(default, skip_serializing_if = "is_default")]
        context: Pairs<Formula>,
    },
    /// Removes active effects, the newest first.
    Remove {
        /// Only copies of this effect.
        #[serde(default, skip_serializing_if = "is_default")]
        effect: Option<String>,
        /// Only effects that have or grant one of these tags.
        #[serde(default, skip_serializing_if = "is_default")]
        tags: Vec<String>,
        /// Whose effects are removed.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party,
        /// Only effects from this source. Left out, every source's.
        #[serde(default, skip_serializing_if = "is_default")]
        from: Option<Party>,
        /// At most so many effects. Left out, all that match.
        #[serde(default, skip_serializing_if = "is_default")]
        most: Option<Formula>,
        /// So many stacks from each. Left out, all of them.
        #[serde(default, skip_serializing_if = "is_default")]
        stacks: Option<Formula>,
    },
    /// Removes the active effect whose steps these are.
    RemoveSelf {
        /// So many stacks. Left out, all of them.
        #[serde(default, skip_serializing_if = "is_default")]
        stacks: Option<Formula>,
    },
    /// Adds to the remaining time of active effects, or takes from it. One that has no end is left alone.
    Extend {
        /// Only copies of this effect. With no effect and no tags, the effect whose steps these are.
        #[serde(default, skip_serializing_if = "is_default")]
        effect: Option<String>,
        /// Only effects that have or grant one of these tags.
        #[serde(default, skip_serializing_if = "is_default")]
        tags: Vec<String>,
        /// Whose effects.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party,
        /// Only effects from this source. Left out, every source's.
        #[serde(default, skip_serializing_if = "is_default")]
        from: Option<Party>,
        /// How much. If no time is left, the effect's time runs out.
        seconds: Formula,
    },
    /// Changes running cooldowns. With no ability and no tags, all of them.
    ChangeCooldown {
        /// Only this ability's.
        #[serde(default, skip_serializing_if = "is_default")]
        ability: Option<String>,
        /// Only those of abilities with one of these tags.
        #[serde(default, skip_serializing_if = "is_default")]
        tags: Vec<String>,
        /// Whose cooldowns.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party,
        /// What happens to them.
        #[serde(default)]
        change: CooldownChange,
        /// Seconds, or for `SpeedUp` a factor.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        amount: Formula,
    },
    /// Runs steps for each actor near another, that one included. In them, and in `filter` and `sort_by`, the actor
    /// is `other`. The game says who is near, and in the preview the stage does.
    Nearby {
        /// Who stands in the middle.
        #[serde(default, skip_serializing_if = "is_default")]
        around: Party,
        /// How far it reaches.
        radius: Formula,
        /// What each must hold.
        #[serde(default, skip_serializing_if = "is_default")]
        filter: Query,
        /// The lowest comes first. Left out, the game's order: on the stage, the nearest.
        #[serde(default, skip_serializing_if = "is_default")]
        sort_by: Option<Formula>,
        /// How many to keep. Left out, all.
        #[serde(default, skip_serializing_if = "is_default")]
        most: Option<Formula>,
        /// The steps to run for each.
        #[serde(default, skip_serializing_if = "is_default")]
        steps: Vec<Step>,
    },
    /// Sends a gameplay event, which can start abilities and end their waits. The game sees it too.
    Send {
        /// The tag that names the event.
        event: String,
        /// Who receives it.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party,
        /// Who sent it.
        #[serde(default = "source", skip_serializing_if = "is_source")]
        from: Party,
        /// A number that goes with it.
        #[serde(default, skip_serializing_if = "is_default")]
        magnitude: Formula,
        /// Context fields for the abilities that it starts. To pass one on, give it its own value.
        #[serde(default, skip_serializing_if = "is_default")]
        context: Pairs<Formula>,
    },
    /// Tells the game to play something cosmetic once.
    Cue {
        /// The tag that names the cue.
        cue: String,
        /// Where it plays.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party,
        /// A number that goes with it.
        #[serde(default, skip_serializing_if = "is_default")]
        magnitude: Formula,
    },
    /// Calls the game's own code. The preview only logs it.
    Custom {
        /// The name that the game's code looks for.
        name: String,
        /// Numbers to pass to it.
        #[serde(default, skip_serializing_if = "is_default")]
        arguments: Vec<Formula>,
    },
}

impl Step {
    /// A step of each kind, with nothing filled in.
    pub fn blanks() -> Vec<Self> {
        let (on, from, zero, text) = (Party::Target, Party::Source, Formula::default, String::new);
        vec![
            Self::Modify { on, from, attribute: text(), op: Op::Add, magnitude: zero(), passed_on: false },
            Self::Apply {
                effect: text(),
                on,
                from,
                level: None,
                stacks: one(),
                caller: Pairs::default(),
                context: Pairs::default(),
            },
            Self::Remove { effect: None, tags: Vec::new(), on, from: None, most: None, stacks: None },
            Self::RemoveSelf { stacks: None },
            Self::If { condition: one(), then: Vec::new(), otherwise: Vec::new() },
            Self::Let { name: "value".to_owned(), value: zero() },
            Self::Set { name: "value".to_owned(), value: zero() },
            Self::SetContext { field: text(), value: one() },
            Self::Nearby {
                around: on,
                radius: 5.0.into(),
                filter: Query::default(),
                sort_by: None,
                most: None,
                steps: Vec::new(),
            },
            Self::Extend { effect: None, tags: Vec::new(), on, from: None, seconds: one() },
            Self::ChangeCooldown {
                ability: None,
                tags: Vec::new(),
                on,
                change: CooldownChange::Shorten,
                amount: one(),
            },
            Self::Send { event: text(), on, from, magnitude: zero(), context: Pairs::default() },
            Self::Cue { cue: text(), on, magnitude: zero() },
            Self::Custom { name: text(), arguments: Vec::new() },
        ]
    }

    /// The word that it starts with in a file.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Let { .. } => "Let",
            Self::Set { .. } => "Set",
            Self::If { .. } => "If",
            Self::Modify { .. } => "Modify",
            Self::SetContext { .. } => "SetContext",
            Self::Apply { .. } => "Apply",
            Self::Remove { .. } => "Remove",
            Self::RemoveSelf { .. } => "RemoveSelf",
            Self::Extend { .. } => "Extend",
            Self::ChangeCooldown { .. } => "ChangeCooldown",
            Self::Nearby { .. } => "Nearby",
            Self::Send { .. } => "Send",
            Self::Cue { .. } => "Cue",
            Self::Custom { .. } => "Custom",
        }
    }
}
