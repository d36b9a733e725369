use super::ClockOf;
use super::Motion;
use super::{Display, Tune};
use serde::{Deserialize, Serialize};

use super::encoding::{inside, is_default, is_yes, one, written, yes};
use super::{Exclusive, GrantedAbility, Pairs, Query, Reaction, Stacking, Step};
use crate::Formula;
use crate::names::same_name;

/// A change to an actor: at once, for a while, or until it is removed.
///
/// Unreal: UGameplayEffect.
// A field that is `None` was not written: it takes the parent's value, or else the default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Effect {
    /// A note for other designers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// An effect to start from. Fields written here replace the parent's, and tag lists add to its lists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<String>,
    /// What players see of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub display: Display,
    /// What the effect is. Cleanses and immunities match these.
    ///
    /// Unreal: Asset Tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    /// Tags that the target holds while the effect is active.
    ///
    /// Unreal: Granted Tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grants: Vec<String>,
    /// Tags to leave out of the parent's lists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub without: Without,
    /// How long it stays. Instant, if left out.
    ///
    /// Unreal: Duration Policy and Duration Magnitude.
    #[serde(default, skip_serializing_if = "is_default")]
    pub duration: Option<Lifetime>,
    /// The clock of its duration, its period and its reactions' cooldowns. Left out, `Turn` for turns, and otherwise the
    /// project's default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clock: Option<String>,
    /// Whose count of that clock it runs on. Left out, its holder's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clock_of: Option<ClockOf>,
    /// Whether its time and its rhythm stand still while it is inhibited.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pauses: Option<bool>,
    /// Puts it in a group, of which only the strongest works at a time.
    #[serde(
        default,
        deserialize_with = "written",
        serialize_with = "inside",
        skip_serializing_if = "is_default"
    )]
    pub exclusive: Option<Option<Exclusive>>,
    /// Numbers that it keeps. Each application works them out in this order, and a joining one can read the old
    /// values. Its formulas read them by name, and `Set` changes them. A child adds to its parent's, or replaces one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub vars: Pairs<Formula>,
    /// Makes the modifiers and steps execute again and again, changing base each time.
    ///
    /// Unreal: Period.
    #[serde(
        default,
        deserialize_with = "written",
        serialize_with = "inside",
        skip_serializing_if = "is_default"
    )]
    pub period: Option<Option<Period>>,
    /// The changes to attributes. They change base on an instant or periodic effect, and otherwise last while it does.
    ///
    /// Unreal: Modifiers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub modifiers: Option<Vec<Modifier>>,
    /// Changes to the numbers of the target's abilities, while the effect is active. On an item, to those that it lends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tunes: Option<Vec<Tune>>,
    /// Moves the holder: a push, a pull or a dash. On an instant effect it is a teleport.
    #[serde(
        default,
        deserialize_with = "written",
        serialize_with = "inside",
        skip_serializing_if = "is_default"
    )]
    pub motion: Option<Option<Motion>>,
    /// Whether it is removed when its source is despawned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ends_with_source: Option<bool>,
    /// Makes repeated applications join one active effect. Without it, each is an effect of its own.
    #[serde(
        default,
        deserialize_with = "written",
        serialize_with = "inside",
        skip_serializing_if = "is_default"
    )]
    pub stacking: Option<Option<Stacking>>,
    /// What the target must hold for the effect to apply.
    ///
    /// Unreal: Application Tag Requirements.
    #[serde(default, skip_serializing_if = "is_default")]
    pub requires: Option<Query>,
    /// What the source must hold for the effect to apply.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source_requires: Option<Query>,
    /// While this fails the effect is inhibited: it does nothing, but its time runs on.
    ///
    /// Unreal: Ongoing Tag Requirements.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ongoing: Option<Query>,
    /// When this holds the effect is removed, or refused if it holds already. An empty one never holds.
    ///
    /// Unreal: Removal Tag Requirements.
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed_when: Option<Query>,
    /// How likely it is to apply, from 0 to 1. Certain, if left out.
    ///
    /// Unreal: Chance to Apply to Target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub chance: Option<Formula>,
    /// On landing, it removes other effects that have or grant one of these tags.
    ///
    /// Unreal: Remove Gameplay Effects with Tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub removes: Vec<String>,
    /// Abilities that the target has while the effect is active.
    ///
    /// Unreal: Grant Gameplay Abilities.
    #[serde(default, skip_serializing_if = "is_default")]
    pub abilities: Option<Vec<GrantedAbility>>,
    /// While it is active, the target's abilities with one of these tags cannot start.
    ///
    /// Unreal: Block Abilities with Tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocks: Vec<String>,
    /// As it lands, joins a stack or resumes, the target's running abilities with one of these tags are cancelled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cancels: Vec<String>,
    /// Abilities and effects with one of these tags are left alone by its `blocks`, `cancels` and `removes`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spares: Vec<String>,
    /// Effects that the target refuses while this one is active.
    ///
    /// Unreal: Immunity component.
    #[serde(default, skip_serializing_if = "is_default")]
    pub immunities: Option<Vec<Immunity>>,
    /// Steps that run when something happens to its holder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reactions: Option<Vec<Reaction>>,
    /// Steps that run after it lands or joins a stack.
    ///
    /// Unreal: On Application Gameplay Effects.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_applied: Option<Vec<Step>>,
    /// Steps that run after its time runs out.
    ///
    /// Unreal: On Complete Normal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_expired: Option<Vec<Step>>,
    /// Steps that run after it is removed early.
    ///
    /// Unreal: On Complete Prematurely.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_removed: Option<Vec<Step>>,
    /// Steps that run after it loses some stacks and stays. `amount` is how many, and `other` who took them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_stacks_lost: Option<Vec<Step>>,
    /// Tags that tell the game what to show and play.
    ///
    /// Unreal: Gameplay Cues.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cues: Vec<String>,
    /// Steps that run after the modifiers, on an instant effect or at each tick.
    ///
    /// Unreal: Executions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub execution: Option<Vec<Step>>,
}

/// Calls a macro with the fields that a child replaces, so that no such list can go out of step.
#[doc(hidden)]
#[macro_export]
macro_rules! replaced_fields {
    ($each:ident) => {
        $each!(duration, period, modifiers, stacking, requires, source_requires, ongoing, removed_when);
        $each!(clock, clock_of, pauses, motion, ends_with_source, on_stacks_lost);
        $each!(
            chance, tunes, exclusive, reactions, abilities, immunities, on_applied, on_expired, on_removed,
            execution
        );
    };
}

impl Effect {
    /// This effect with what it leaves out taken from `parent`.
    pub fn inheriting(&self, parent: &Self) -> Self {
        let mut merged = self.clone();
        macro_rules! inherit {
            ($($field:ident),*) => { $(merged.$field = merged.$field.or_else(|| parent.$field.clone());)* };
        }
        replaced_fields!(inherit);
        macro_rules! add_and_remove {
            ($($list:ident),*) => {$(
                let dropped = |tag: &&String| self.without.$list.iter().any(|other| same_name(tag, other));
                merged.$list = parent.$list.iter().filter(|tag| !dropped(tag)).chain(&self.$list).cloned().collect();
            )*};
        }
        add_and_remove!(tags, grants, removes, cues, blocks, cancels, spares);
        merged.display = self.display.inheriting(&parent.display);
        merged.vars = self.vars.inheriting(&parent.vars);
        merged
    }

    /// Unsets fields that only repeat the default. In a child they replace the parent's value, so they stay.
    pub fn drop_defaults(&mut self) {
        if self.parent.is_some() {
            return;
        }
        macro_rules! unset {
            ($($field:ident),*) => { $(self.$field.take_if(|value| is_default(value));)* };
        }
        // The default chance is 1, and not a formula's own default of 0.
        let chance = self.chance.take().filter(|chance| *chance != one());
        replaced_fields!(unset);
        self.chance = chance;
    }

    /// Whether it is gone as soon as it has executed.
    pub fn is_instant(&self) -> bool {
        matches!(self.duration, None | Some(Lifetime::Instant))
    }

    /// Its period, unless it has none or is instant.
    pub fn active_period(&self) -> Option<&Period> {
        self.period.as_ref()?.as_ref().filter(|_| !self.is_instant())
    }

    /// Its motion, if it has any.
    pub fn motion(&self) -> Option<&Motion> {
        self.motion.as_ref()?.as_ref()
    }

    /// Its stacking, if it has any.
    pub fn stacking(&self) -> Option<&Stacking> {
        self.stacking.as_ref()?.as_ref()
    }

    /// Whether one of its modifiers changes current, and not base.
    pub fn is_lasting(&self, modifier: &Modifier) -> bool {
        !self.is_instant() && (modifier.lasting || !self.executes())
    }

    /// Whether it changes base, as an instant or periodic effect does.
    pub fn executes(&self) -> bool {
        self.is_instant() || self.active_period().is_some()
    }
}

/// Tags that a child effect leaves out of its parent's lists.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Without {
    /// Left out of `tags`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    /// Left out of `grants`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grants: Vec<String>,
    /// Left out of `removes`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub removes: Vec<String>,
    /// Left out of `cues`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cues: Vec<String>,
    /// Left out of `blocks`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocks: Vec<String>,
    /// Left out of `cancels`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cancels: Vec<String>,
    /// Left out of `spares`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spares: Vec<String>,
}

/// How long an effect stays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub enum Lifetime {
    /// It changes base once, and is gone.
    #[default]
    Instant,
    /// It stays for so many seconds.
    Seconds(Formula),
    /// It stays until it is removed.
    Infinite,
    /// It stays for so many turns of a stepped clock.
    Turns(Formula),
}

impl Lifetime {
    /// Its seconds or its turns.
    pub fn length(&self) -> Option<&Formula> {
        match self {
            Self::Seconds(length) | Self::Turns(length) => Some(length),
            Self::Instant | Self::Infinite => None,
        }
    }
}

/// The rhythm of a periodic effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Period {
    /// Seconds or turns between ticks, at least 0.001.
    ///
    /// Unreal: Period.
    pub every: Formula,
    /// Whether it also executes as it lands.
    ///
    /// Unreal: Execute Periodic Effect on Application.
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub on_application: bool,
    /// What the rhythm does when the effect is no longer inhibited.
    ///
    /// Unreal: Periodic Inhibition Policy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_resume: Resume,
    /// Whether `every` is worked out again just before each tick, so that haste speeds up a running effect.
    #[serde(default, skip_serializing_if = "is_default")]
    pub live: bool,
    /// Whether it ends with a last tick as its time runs out, with `Add` modifiers scaled by the share of a period
    /// that has passed. Steps can read that as `share`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub partial: bool,
}

impl Default for Period {
    fn default() -> Self {
        Self { every: one(), on_application: true, on_resume: Resume::Keep, live: false, partial: false }
    }
}

/// What a period does when its effect is no longer inhibited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum Resume {
    /// The old rhythm goes on.
    #[default]
    Keep,
    /// The rhythm starts again.
    Reset,
    /// It executes at once, and the rhythm starts again.
    ExecuteAndReset,
}

/// One change to one attribute.
///
/// Unreal: FGameplayModifierInfo.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Modifier {
    /// The target's attribute to change.
    pub attribute: String,
    /// How the magnitude changes it.
    ///
    /// Unreal: Modifier Op.
    pub op: Op,
    /// By how much, for one stack.
    ///
    /// Unreal: Modifier Magnitude.
    pub magnitude: Formula,
    /// On a periodic effect: it changes current while the effect lasts, and not base at each tick.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lasting: bool,
    /// The attribute's channel that a lasting modifier goes into. `Default`, if left out.
    ///
    /// Unreal: Evaluation Channel.
    #[serde(default, skip_serializing_if = "is_default")]
    pub channel: Option<String>,
    /// The modifier counts only while the source passes this.
    ///
    /// Unreal: Source Tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source_requires: Query,
    /// The modifier counts only while the target passes this.
    ///
    /// Unreal: Target Tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target_requires: Query,
}

/// How a magnitude changes an attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Op {
    /// Adds, before anything multiplies.
    #[default]
    Add,
    /// Multiplies. Lasting ones add up: two of 1.5 give ×2.
    Multiply,
    /// Divides. Lasting ones add up: two of 2 give ÷3.
    Divide,
    /// Multiplies. Lasting ones compound: two of 1.5 give ×2.25.
    Compound,
    /// Adds, after everything has multiplied.
    AddFinal,
    /// Replaces the value. The one applied last wins.
    Override,
}

/// Effects that an actor refuses. Both queries must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Immunity {
    /// A test of the incoming effect's own and granted tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effect_tags: Query,
    /// A test of the tags that the incoming effect's source holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source_tags: Query,
}
