//! Every kind of step, declared once with its fields and what a new one starts with.

use serde::{Deserialize, Serialize};

use super::Line::{Below, Folded};
use super::Rule::{AtLeastOne, NotNegative, Writable};
use super::encoding::{is_default, is_one, one};
use super::variants::variants;
use super::{CooldownChange, FieldOptions, Op, Pairs, Query, StepField};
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

/// A field is written as for `variants!`, and may end in `[option: value, …]` to set its [`FieldOptions`].
macro_rules! steps {
    (@list Steps $field:ident) => { Some((stringify!($field), $field.as_slice())) };
    (@list $kind:ident $field:ident) => { None };
    ($(
        $(#[$doc:meta])* $step:ident { $(
            $(#[$meta:meta])* $field:ident: $type:ty $(= $blank:expr)? => $kind:ident $(($names:ident))?
                $([$($option:ident: $value:expr),*])?,
        )* },
    )*) => {
        variants! {
            /// One instruction. Steps run in order, each seeing the last one's result, and are not scaled by stacks.
            ///
            /// Unreal: an execution calculation, written in C++.
            Step {$(
                $(#[$doc])* $step { $($(#[$meta])* $field: $type $(= $blank)? => $kind $(($names))?,)* },
            )*}
        }

        impl Step {
            /// A new step of the same kind.
            pub fn blank(&self) -> Self {
                match self {
                    $(Self::$step { .. } => Self::$step { $($field: variants!(@blank $($blank)?),)* },)*
                }
            }

            /// Its fields in file order, each with its options.
            pub fn fields_with_options(&mut self) -> impl Iterator<Item = StepField<'_>> {
                let options: &[FieldOptions] = match self {$(
                    Self::$step { .. } => {
                        &[$(FieldOptions { $($($option: $value,)*)? ..FieldOptions::DEFAULT },)*]
                    }
                )*};
                let fields = self.fields().into_iter().zip(options);
                fields.map(|((name, value), options)| StepField { name, value, options })
            }

            /// The lists of steps inside it, each with its field's name.
            #[allow(unused_variables)]
            pub fn lists(&self) -> Vec<(&'static str, &[Step])> {
                match self {$(
                    Self::$step { $($field,)* } => {
                        [$(steps!(@list $kind $field),)*].into_iter().flatten().collect()
                    }
                )*}
            }
        }
    };
}

steps! {
    /// Gives a number a name, for the rest of this run of steps.
    Let {
        /// The name that later formulas use.
        name: String = "value".to_owned() => Declaration,
        /// The number.
        value: Formula => Expression [label: "="],
    },
    /// Changes a number that already has a name.
    Set {
        /// One of the effect's `vars`, a name from an earlier `Let`, or in a reaction `amount`.
        name: String = "value".to_owned() => Variable,
        /// The new number.
        value: Formula => Expression [label: "="],
    },
    /// Runs one of two lists of steps.
    If {
        /// A formula; anything but 0 is true.
        condition: Formula = one() => Condition,
        /// The steps to run if it is true.
        #[serde(default, skip_serializing_if = "is_default")]
        then: Vec<Step> => Steps,
        /// The steps to run if it is false.
        #[serde(default, skip_serializing_if = "is_default")]
        otherwise: Vec<Step> => Steps,
    },
    /// Changes an attribute's base for good.
    Modify {
        /// Whose attribute changes.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party => Party [line: Folded, label: "on"],
        /// Who counts as the source of the change.
        #[serde(default = "source", skip_serializing_if = "is_source")]
        from: Party = source() => Party [line: Folded, label: "from"],
        /// The attribute to change.
        attribute: String => Name(Attribute) [rule: Some(Writable)],
        /// How the magnitude changes it.
        op: Op => Op,
        /// By how much.
        magnitude: Formula => Number,
        /// For an amount that has had its source's bonuses already, such as damage that is redirected or stored. It skips
        /// `Outgoing` reactions, and in a reaction it keeps the tags and the context fields of what happened.
        #[serde(default, skip_serializing_if = "is_default")]
        passed_on: bool => Flag [line: Folded, label: "passed on"],
    },
    /// Sets one of the project's context fields, for later steps, events and cues.
    SetContext {
        /// A field from the project's settings.
        field: String => Name(Context),
        /// Its new value.
        value: Formula = one() => Expression [label: "="],
    },
    /// Applies an effect, passing on the level and the caller values. Context fields go along only if `context` says so.
    Apply {
        /// The effect to apply.
        effect: String => Name(Effect),
        /// Who gets it.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party => Party [line: Folded, label: "on"],
        /// Who counts as its source.
        #[serde(default = "source", skip_serializing_if = "is_source")]
        from: Party = source() => Party [line: Folded, label: "from"],
        /// Its level, if not this effect's own.
        #[serde(default, skip_serializing_if = "is_default")]
        level: Option<Formula> => OptionalNumber [line: Folded, label: "level", unset: "the same"],
        /// How many stacks. With fewer than one, nothing is applied.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        stacks: Formula = one() => Number [rule: Some(AtLeastOne), line: Folded, label: "stacks"],
        /// Caller values to add or replace, by tag.
        #[serde(default, skip_serializing_if = "is_default")]
        caller: Pairs<Formula> => NumbersBy(Tag) [line: Folded, label: "Caller value"],
        /// Context fields to give it. To pass one on, give it its own value, such as `context.critical`.
        #[serde(default, skip_serializing_if = "is_default")]
        context: Pairs<Formula> => NumbersBy(Context) [line: Folded, label: "Context field"],
    },
    /// Removes active effects, the newest first.
    Remove {
        /// Only copies of this effect.
        #[serde(default, skip_serializing_if = "is_default")]
        effect: Option<String> => OptionalName(Effect) [unset: "any effect"],
        /// Only effects that have or grant one of these tags.
        #[serde(default, skip_serializing_if = "is_default")]
        tags: Vec<String> => Tags [label: "tagged"],
        /// Whose effects are removed.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party => Party [line: Below, label: "on"],
        /// Only effects from this source. Left out, every source's.
        #[serde(default, skip_serializing_if = "is_default")]
        from: Option<Party> => OptionalSource [line: Below, label: "from"],
        /// At most so many effects. Left out, all that match.
        #[serde(default, skip_serializing_if = "is_default")]
        most: Option<Formula> => OptionalNumber
            [rule: Some(AtLeastOne), line: Below, label: "at most", unset: "all"],
        /// So many stacks from each. Left out, all of them.
        #[serde(default, skip_serializing_if = "is_default")]
        stacks: Option<Formula> => OptionalNumber
            [rule: Some(AtLeastOne), line: Below, label: "stacks of each", unset: "all"],
    },
    /// Removes the active effect whose steps these are.
    RemoveSelf {
        /// So many stacks. Left out, all of them.
        #[serde(default, skip_serializing_if = "is_default")]
        stacks: Option<Formula> => OptionalNumber [rule: Some(AtLeastOne), label: "stacks", unset: "all"],
    },
    /// Adds to the remaining time of active effects, or takes from it. One that has no end is left alone.
    Extend {
        /// Only copies of this effect. With no effect and no tags, the effect whose steps these are.
        #[serde(default, skip_serializing_if = "is_default")]
        effect: Option<String> => OptionalName(Effect) [unset: "any effect"],
        /// Only effects that have or grant one of these tags.
        #[serde(default, skip_serializing_if = "is_default")]
        tags: Vec<String> => Tags [line: Folded, label: "tagged"],
        /// Whose effects.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party => Party [line: Folded, label: "on"],
        /// Only effects from this source. Left out, every source's.
        #[serde(default, skip_serializing_if = "is_default")]
        from: Option<Party> => OptionalSource [line: Folded, label: "from"],
        /// How much. If no time is left, the effect's time runs out.
        seconds: Formula = one() => Number [label: "by seconds"],
    },
    /// Changes running cooldowns. With no ability and no tags, all of them.
    ChangeCooldown {
        /// Only this ability's.
        #[serde(default, skip_serializing_if = "is_default")]
        ability: Option<String> => OptionalName(Ability) [line: Below, label: "of", unset: "any ability"],
        /// Only those of abilities with one of these tags.
        #[serde(default, skip_serializing_if = "is_default")]
        tags: Vec<String> => Tags [line: Below, label: "tagged"],
        /// Whose cooldowns.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party => Party [line: Below, label: "on"],
        /// What happens to them.
        #[serde(default)]
        change: CooldownChange = CooldownChange::Shorten => CooldownChange,
        /// Seconds, or for `SpeedUp` a factor.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        amount: Formula = one() => Number [label: "by seconds"],
    },
    /// Runs steps for each actor near another, that one included. In them, and in `filter` and `sort_by`, the actor
    /// is `other`. The game says who is near, and in the preview the stage does.
    Nearby {
        /// Who stands in the middle.
        #[serde(default, skip_serializing_if = "is_default")]
        around: Party => Party [label: "around"],
        /// How far it reaches.
        radius: Formula = 5.0.into() => Number [rule: Some(NotNegative("a radius")), label: "within"],
        /// What each must hold.
        #[serde(default, skip_serializing_if = "is_default")]
        filter: Query => Query [has_other: true, line: Folded, label: "Only one who"],
        /// The lowest comes first. Left out, the game's order: on the stage, the nearest.
        #[serde(default, skip_serializing_if = "is_default")]
        sort_by: Option<Formula> => SortKey
            [has_other: true, line: Folded, label: "Lowest first by", unset: "distance"],
        /// How many to keep. Left out, all.
        #[serde(default, skip_serializing_if = "is_default")]
        most: Option<Formula> => OptionalNumber [rule: Some(AtLeastOne), label: "at most", unset: "all"],
        /// The steps to run for each.
        #[serde(default, skip_serializing_if = "is_default")]
        steps: Vec<Step> => Steps [has_other: true],
    },
    /// Sends a gameplay event, which can start abilities and end their waits. The game sees it too.
    Send {
        /// The tag that names the event.
        event: String => Name(Tag),
        /// Who receives it.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party => Party [line: Folded, label: "on"],
        /// Who sent it.
        #[serde(default = "source", skip_serializing_if = "is_source")]
        from: Party = source() => Party [line: Folded, label: "from"],
        /// A number that goes with it.
        #[serde(default, skip_serializing_if = "is_default")]
        magnitude: Formula => Number [label: "with"],
        /// Context fields for the abilities that it starts. To pass one on, give it its own value.
        #[serde(default, skip_serializing_if = "is_default")]
        context: Pairs<Formula> => NumbersBy(Context) [line: Folded, label: "Context field"],
    },
    /// Tells the game to play something cosmetic once.
    Cue {
        /// The tag that names the cue.
        cue: String => Name(Tag),
        /// Where it plays.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party => Party [label: "on"],
        /// A number that goes with it.
        #[serde(default, skip_serializing_if = "is_default")]
        magnitude: Formula => Number [label: "with"],
    },
    /// Calls the game's own code. The preview only logs it.
    Custom {
        /// The name that the game's code looks for.
        name: String => Text [unset: "the game's name for it"],
        /// Numbers to pass to it.
        #[serde(default, skip_serializing_if = "is_default")]
        arguments: Vec<Formula> => Numbers [line: Below, label: "Argument"],
    },
}
