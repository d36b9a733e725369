//! Every kind of step, declared once with its fields and what a new one starts with.

use super::Inside::{Candidate, EachActor, EachTime};
use super::{ActorSet, Cooldowns, LinkPlace, PickWay, Side};
use crate::path::FieldPath;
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
    /// In a reaction, the other party; in `Nearby` and `Each`, the actor that was found; in `on_removed` and
    /// `on_stacks_lost`, whoever took it.
    Other,
    /// The actor that spawned the source.
    Maker,
    /// No actor, but the point that the ability was aimed at. Only a step that needs a place takes it.
    Aim,
}

fn source() -> Party {
    Party::Source
}

fn is_source(party: &Party) -> bool {
    *party == Party::Source
}

fn other() -> Party {
    Party::Other
}

fn is_other(party: &Party) -> bool {
    *party == Party::Other
}

fn all() -> Cooldowns {
    Cooldowns::All
}

fn is_all(which: &Cooldowns) -> bool {
    *which == Cooldowns::All
}

/// A field is written as for `variants!`, and may end in `[option: value, …]` to set its [`FieldOptions`].
macro_rules! steps {
    (@lists $all:ident Steps $field:ident) => {
        $all.push((FieldPath::of(stringify!($field)), $field.as_slice()))
    };
    (@lists $all:ident Ways $field:ident) => {
        for (index, way) in $field.iter().enumerate() {
            $all.push((FieldPath::of(stringify!($field)).join(index).join("steps"), way.steps.as_slice()));
        }
    };
    (@lists $all:ident $kind:ident $field:ident) => {};
    ($(
        $(#[$doc:meta])*
        $step:ident $({
            $(
                $(#[$meta:meta])*
                $field:ident: $type:ty $(= $blank:expr)? => $kind:ident $(($names:ident))? $([$($option:ident: $value:expr),*])?,
            )*
        })?,
    )*) => {
        variants! {
            /// One instruction. Steps run in order, each seeing the last one's result, and are not scaled by stacks.
            ///
            /// Unreal: an execution calculation, written in C++.
            Step {$(
                $(#[$doc])*
                $step $({ $($(#[$meta])* $field: $type $(= $blank)? => $kind $(($names))?,)* })?,
            )*}
        }

        impl Step {
            /// A new step of the same kind.
            pub fn blank(&self) -> Self {
                match self {
                    $(Self::$step { .. } => Self::$step $({ $($field: variants!(@blank $($blank)?),)* })?,)*
                }
            }

            /// Its fields in file order, each with its options.
            pub fn fields_with_options(&mut self) -> impl Iterator<Item = StepField<'_>> {
                let options: &[FieldOptions] = match self {$(
                    Self::$step { .. } => {
                        &[$($(FieldOptions { $($($option: $value,)*)? ..FieldOptions::DEFAULT },)*)?]
                    }
                )*};
                let fields = self.fields().into_iter().zip(options);
                fields.map(|((name, value), options)| StepField { name, value, options })
            }

            /// The lists of steps inside it, each with the way there from the step.
            #[allow(unused_variables)]
            pub fn lists(&self) -> Vec<(FieldPath, &[Step])> {
                let mut all = Vec::new();
                match self {$(
                    Self::$step $({ $($field,)* })? => {
                        $($(steps!(@lists all $kind $field);)*)?
                    }
                )*}
                all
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
        /// Its duration, if not the effect's own.
        #[serde(default, skip_serializing_if = "is_default")]
        duration: Option<Formula> => OptionalNumber [line: Folded, label: "lasting", unset: "its own time"],
        /// Whether the stacks that it adds are taken back when the effect or the ability whose step this is ends.
        #[serde(default, skip_serializing_if = "is_default")]
        until_ended: bool => Flag [line: Folded, label: "until this ends"],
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
        /// How much, in the seconds or the turns of each effect. If no time is left, the effect's time runs out.
        seconds: Formula = one() => Number [label: "by seconds"],
    },
    /// Changes running cooldowns.
    ChangeCooldown {
        /// Only this ability's.
        #[serde(default, skip_serializing_if = "is_default")]
        ability: Option<String> => OptionalName(Ability) [line: Below, label: "of", unset: "any ability"],
        /// Only those of abilities with one of these tags.
        #[serde(default, skip_serializing_if = "is_default")]
        tags: Vec<String> => Tags [line: Below, label: "tagged"],
        /// With no ability and no tags: which cooldowns. Left out, all.
        #[serde(default = "all", skip_serializing_if = "is_all")]
        which: Cooldowns = all() => Cooldowns [line: Below, label: "or else of"],
        /// Whose cooldowns.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party => Party [line: Below, label: "on"],
        /// What happens to them.
        #[serde(default)]
        change: CooldownChange = CooldownChange::Shorten => CooldownChange,
        /// In the cooldown's own seconds or turns, or for `SpeedUp` a factor.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        amount: Formula = one() => Number [label: "by seconds"],
    },
    /// Runs steps for each actor near another, that one included. In them, and in `filter` and `sort_by`, the actor
    /// is `other`. The game says who is near, and in the preview the stage does.
    Nearby {
        /// Who stands in the middle.
        #[serde(default, skip_serializing_if = "is_default")]
        around: Party => Party [takes_aim: true, label: "around"],
        /// How far it reaches.
        radius: Formula = 5.0.into() => Number [rule: Some(NotNegative("a radius")), label: "within"],
        /// Whose side they must be on, seen from the source.
        #[serde(default, skip_serializing_if = "is_default")]
        side: Side = Side::Enemies => Side,
        /// What each must hold.
        #[serde(default, skip_serializing_if = "is_default")]
        filter: Query => Query [inside: Candidate, line: Folded, label: "Only one who"],
        /// The lowest comes first. Left out, the game's order: on the stage, the nearest.
        #[serde(default, skip_serializing_if = "is_default")]
        sort_by: Option<Formula> => SortKey
            [inside: Candidate, line: Folded, label: "Lowest first by", unset: "distance"],
        /// How many to keep. Left out, all.
        #[serde(default, skip_serializing_if = "is_default")]
        most: Option<Formula> => OptionalNumber [rule: Some(AtLeastOne), label: "at most", unset: "all"],
        /// The steps to run for each.
        #[serde(default, skip_serializing_if = "is_default")]
        steps: Vec<Step> => Steps [inside: EachActor],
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
    /// Sends off projectiles that carry an effect, passing on what `Apply` does. The game flies them and reports their
    /// hits; in the preview the stage does.
    Launch {
        /// The effect that a hit applies.
        effect: String => Name(Effect),
        /// Whom it leaves from. It never hits that actor.
        #[serde(default = "source", skip_serializing_if = "is_source")]
        start: Party = source() => Party [takes_aim: true, line: Below, label: "from"],
        /// What it flies towards.
        #[serde(default, skip_serializing_if = "is_default")]
        at: Party => Party [takes_aim: true, line: Below, label: "at"],
        /// In the game's units of length, per second.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        speed: Formula = 20.0.into() => Number [rule: Some(NotNegative("a speed")), line: Below, label: "speed"],
        /// How many seconds it flies before it is gone.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        lifetime: Formula = one() => Number [rule: Some(NotNegative("a lifetime")), line: Below, label: "seconds"],
        /// How far from its middle it reaches.
        #[serde(default, skip_serializing_if = "is_default")]
        radius: Formula => Number [rule: Some(NotNegative("a radius")), line: Folded, label: "radius"],
        /// How many actors it can hit.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        hits: Formula = one() => Number [rule: Some(AtLeastOne), line: Folded, label: "hits"],
        /// The effect's level, if not this one's own.
        #[serde(default, skip_serializing_if = "is_default")]
        level: Option<Formula> => OptionalNumber [line: Folded, label: "level", unset: "the same"],
        /// Caller values to add or replace, by tag.
        #[serde(default, skip_serializing_if = "is_default")]
        caller: Pairs<Formula> => NumbersBy(Tag) [line: Folded, label: "Caller value"],
        /// Whose side they must be on, seen from the source.
        #[serde(default, skip_serializing_if = "is_default")]
        side: Side = Side::Enemies => Side,
        /// What an actor must hold to be hit; it flies through the others. In `when`, that is `other`.
        #[serde(default, skip_serializing_if = "is_default")]
        filter: Query => Query [inside: Candidate, line: Folded, label: "Only one who"],
        /// How many fly. They are spread evenly, and centred on the aim.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        count: Formula = one() => Number [rule: Some(AtLeastOne), line: Folded, label: "count"],
        /// Degrees between the outer two. At 360 they make a ring, with one on the aim.
        #[serde(default, skip_serializing_if = "is_default")]
        spread: Formula => Number [line: Folded, label: "spread"],
        /// Whether several of one launch can hit the same actor. If not, the others fly through it.
        #[serde(default, skip_serializing_if = "is_default")]
        shotgun: bool => Flag [line: Folded, label: "can all hit one"],
        /// Whether it follows the actor that it is aimed at, and can hit nobody else.
        #[serde(default, skip_serializing_if = "is_default")]
        homing: bool => Flag [line: Folded, label: "homing"],
        /// Whether it ends on reaching the point that it was aimed at.
        #[serde(default, skip_serializing_if = "is_default")]
        stop_at_aim: bool => Flag [line: Folded, label: "stops at its aim"],
        /// An effect for its source as each one ends, after any hit. Its aim is the end point, so it can leave a zone there.
        #[serde(default, skip_serializing_if = "is_default")]
        on_end: Option<String> => OptionalName(Effect) [line: Folded, label: "as it ends", unset: "nothing"],
    },
    /// Makes a new actor on the source's team, such as a zone, a trap, a turret or a summon. The source is its maker.
    Spawn {
        /// What it starts from.
        template: String => Name(Actor),
        /// Where it appears.
        #[serde(default = "source", skip_serializing_if = "is_source")]
        at: Party = source() => Party [takes_aim: true, label: "at"],
        /// How long it stays. Left out, until it is despawned.
        #[serde(default, skip_serializing_if = "is_default")]
        seconds: Option<Formula> => OptionalNumber [rule: Some(NotNegative("a lifetime")), line: Below, label: "for seconds", unset: "ever"],
        /// How many of this template the maker may have. Beyond that, its oldest go.
        #[serde(default, skip_serializing_if = "is_default")]
        most: Option<Formula> => OptionalNumber [rule: Some(AtLeastOne), line: Below, label: "at most", unset: "any number"],
        /// Base values that replace the template's.
        #[serde(default, skip_serializing_if = "is_default")]
        values: Pairs<Formula> => NumbersBy(Attribute) [rule: Some(Writable), line: Folded, label: "Starting value"],
        /// Effects that the maker applies to it, passing on what `Apply` does. So a zone's damage is its maker's.
        #[serde(default, skip_serializing_if = "is_default")]
        effects: Vec<String> => Names(Effect) [line: Below, label: "with"],
        /// Whether it goes when its maker does.
        #[serde(default, skip_serializing_if = "is_default")]
        ends_with_maker: bool => Flag [line: Folded, label: "goes with its maker"],
    },
    /// Takes an actor out of the world, once the present call or timer is done.
    Despawn {
        /// Who goes.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party => Party,
    },
    /// Runs steps for each actor of a set. In them, and in `filter` and `sort_by`, the actor is `other`. The steps also
    /// read `index`, from 0, and `count`.
    Each {
        /// The set. It is fixed before the first round.
        #[serde(default, skip_serializing_if = "is_default")]
        of: ActorSet => ActorSet,
        /// Whose spawns, or whose link.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party => Party [label: "of"],
        /// Whose side they must be on, seen from the source.
        #[serde(default, skip_serializing_if = "is_default")]
        side: Side => Side,
        /// What each must hold.
        #[serde(default, skip_serializing_if = "is_default")]
        filter: Query => Query [inside: Candidate, line: Folded, label: "Only one who"],
        /// The lowest comes first. Left out, the set's own order.
        #[serde(default, skip_serializing_if = "is_default")]
        sort_by: Option<Formula> => SortKey [inside: Candidate, line: Folded, label: "Lowest first by", unset: "the set's order"],
        /// How many to keep. Left out, all.
        #[serde(default, skip_serializing_if = "is_default")]
        most: Option<Formula> => OptionalNumber [rule: Some(AtLeastOne), label: "at most", unset: "all"],
        /// The steps to run for each.
        #[serde(default, skip_serializing_if = "is_default")]
        steps: Vec<Step> => Steps [inside: EachActor],
    },
    /// Adds an actor to a link, or adds to its number there. A link is an actor's ordered list of actors, such as a threat
    /// table, a deck or a tether.
    Link {
        /// The tag that names the link.
        name: String => Name(Tag),
        /// Whose link.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party => Party [label: "of"],
        /// Who is added.
        #[serde(default = "other", skip_serializing_if = "is_other")]
        to: Party = source() => Party [label: "to"],
        /// What its number gains. A newcomer's starts at 0.
        #[serde(default, skip_serializing_if = "is_default")]
        add: Formula => Number [line: Below, label: "add"],
        /// Where a newcomer goes.
        #[serde(default, skip_serializing_if = "is_default")]
        place: LinkPlace => LinkPlace [line: Below, label: "at the"],
    },
    /// Takes an actor out of a link.
    Unlink {
        /// The tag that names the link.
        name: String => Name(Tag),
        /// Whose link.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party => Party [label: "of"],
        /// Who is taken out. Left out, everyone.
        #[serde(default, skip_serializing_if = "is_default")]
        to: Option<Party> => OptionalParty [label: "to", unset: "everyone"],
    },
    /// Runs steps several times. They read `index`, from 0.
    Repeat {
        /// How often. It is worked out once.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        times: Formula = 3.0.into() => Number [rule: Some(NotNegative("a count")), label: "times"],
        /// The steps to run each time.
        #[serde(default, skip_serializing_if = "is_default")]
        steps: Vec<Step> => Steps [inside: EachTime],
    },
    /// Draws one of several ways by their weights, with the source's dice, and runs its steps.
    Pick {
        /// How often it draws. It is worked out once, as the weights are.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        times: Formula = one() => Number [rule: Some(NotNegative("a count")), label: "times"],
        /// Whether a way that was drawn cannot come again.
        #[serde(default, skip_serializing_if = "is_default")]
        distinct: bool => Flag [label: "each once"],
        /// The ways. With no weight above 0, nothing happens.
        #[serde(default, skip_serializing_if = "is_default")]
        ways: Vec<PickWay> = vec![PickWay::default(); 2] => Ways,
    },
    /// In an `Applying` or `Receiving` reaction: refuses the effect, an instant one too. These steps finish, and later
    /// reactions do not run.
    Refuse,
    /// In a reaction to an application: applies a copy of it, as a mirror would. A copy is never copied again.
    Reapply {
        /// Who gets the copy.
        #[serde(default = "other", skip_serializing_if = "is_other")]
        on: Party = other() => Party [label: "on"],
        /// Who counts as its source.
        #[serde(default, skip_serializing_if = "is_default")]
        from: Party => Party [label: "from"],
    },
    /// Starts an ability once the world has settled, as a trigger would.
    Activate {
        /// The ability. The actor must have it.
        ability: String => Name(Ability),
        /// Who uses it.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party => Party [label: "by"],
        /// What it is aimed at. Left out, nothing.
        #[serde(default, skip_serializing_if = "is_default")]
        at: Option<Party> => OptionalParty [takes_aim: true, label: "at", unset: "nobody"],
        /// Whether its cost and its cooldown are neither checked nor paid.
        #[serde(default, skip_serializing_if = "is_default")]
        free: bool => Flag [label: "free"],
    },
    /// Moves an actor's count of a stepped clock on, and runs all that comes due, before the next step.
    Advance {
        /// Whose count.
        #[serde(default, skip_serializing_if = "is_default")]
        on: Party => Party [label: "of"],
        /// The clock. Left out, `Turn`.
        #[serde(default, skip_serializing_if = "is_default")]
        clock: Option<String> => OptionalName(Clock) [label: "clock", unset: "Turn"],
        /// By how many turns. With 0 or less, nothing happens.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        by: Formula = one() => Number [label: "by"],
    },
}
