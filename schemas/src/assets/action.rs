use serde::{Deserialize, Serialize};

use super::encoding::{is_default, is_one, is_unit, one, optional_whole, unit};
use super::{Pairs, Reason, Sighting};
use crate::Formula;

fn tolerance() -> f64 {
    0.000_001
}

fn is_tolerance(within: &f64) -> bool {
    *within == tolerance()
}

/// What a scenario's step does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub enum Action {
    /// Applies an effect.
    Apply {
        /// The effect.
        effect: String,
        /// Who applies it. Left out, the target does.
        #[serde(default, skip_serializing_if = "is_default")]
        source: Option<String>,
        /// Who gets it.
        target: String,
        /// Its level.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        level: Formula,
        /// How many stacks.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        stacks: Formula,
        /// Values for `caller(…)` to read, by tag.
        #[serde(default, skip_serializing_if = "is_default")]
        caller: Pairs<Formula>,
        /// Values for the project's context fields.
        #[serde(default, skip_serializing_if = "is_default")]
        context: Pairs<Formula>,
        /// Where on the stage it is aimed, for steps and motions that use the aim.
        #[serde(default, skip_serializing_if = "is_default")]
        point: Option<(f64, f64)>,
    },
    /// Removes every copy of an effect, or some stacks of each.
    Remove {
        /// The effect.
        effect: String,
        /// Who loses it.
        target: String,
        /// So many stacks from each copy. Left out, all of them.
        #[serde(default, skip_serializing_if = "is_default")]
        stacks: Option<Formula>,
    },
    /// Adds one to a loose tag's count.
    AddTag {
        /// Who gets it.
        actor: String,
        /// The tag.
        tag: String,
    },
    /// Takes one from a loose tag's count.
    RemoveTag {
        /// Who loses it.
        actor: String,
        /// The tag.
        tag: String,
    },
    /// Sets an attribute's base. It obeys bounds, but is no execution.
    SetBase {
        /// Whose attribute.
        actor: String,
        /// The attribute.
        attribute: String,
        /// The new base.
        value: Formula,
    },
    /// Takes an actor out of the world. Its last values stand for the effects that it applied.
    Despawn {
        /// Who goes.
        actor: String,
    },
    /// Starts an ability. A refusal is no failure: it is an event, with its reason.
    Activate {
        /// Who uses it.
        actor: String,
        /// The ability.
        ability: String,
        /// Who is aimed at.
        #[serde(default, skip_serializing_if = "is_default")]
        target: Option<String>,
        /// Where on the stage is aimed at.
        #[serde(default, skip_serializing_if = "is_default")]
        point: Option<(f64, f64)>,
        /// Only a grant with this item.
        #[serde(default, skip_serializing_if = "is_default")]
        item: Option<String>,
    },
    /// Cancels every running instance of an ability.
    Cancel {
        /// Whose ability.
        actor: String,
        /// The ability.
        ability: String,
    },
    /// Presses a button and keeps it down. That starts an ability, or tells one that is running.
    Press {
        /// Who presses it.
        actor: String,
        /// The button: a tag that grants name as their `input`.
        #[serde(default, skip_serializing_if = "is_default")]
        input: Option<String>,
        /// In place of `input`: the ability whose own button it is.
        #[serde(default, skip_serializing_if = "is_default")]
        ability: Option<String>,
        /// Only a grant with this item.
        #[serde(default, skip_serializing_if = "is_default")]
        item: Option<String>,
        /// Who is aimed at.
        #[serde(default, skip_serializing_if = "is_default")]
        target: Option<String>,
        /// Where on the stage is aimed at.
        #[serde(default, skip_serializing_if = "is_default")]
        point: Option<(f64, f64)>,
    },
    /// Lets go of a button.
    Release {
        /// Who lets go.
        actor: String,
        /// The button: a tag that grants name as their `input`.
        #[serde(default, skip_serializing_if = "is_default")]
        input: Option<String>,
        /// In place of `input`: the ability whose own button it is.
        #[serde(default, skip_serializing_if = "is_default")]
        ability: Option<String>,
        /// Only a grant with this item.
        #[serde(default, skip_serializing_if = "is_default")]
        item: Option<String>,
    },
    /// Confirms, as a player, what the actor's abilities are waiting for.
    Confirm {
        /// Who confirms.
        actor: String,
        /// Who is aimed at.
        #[serde(default, skip_serializing_if = "is_default")]
        target: Option<String>,
        /// Where on the stage is aimed at.
        #[serde(default, skip_serializing_if = "is_default")]
        point: Option<(f64, f64)>,
    },
    /// Declines, as a player, what the actor's abilities are waiting for.
    Decline {
        /// Who declines.
        actor: String,
    },
    /// Gives an aim, as the game would, to the actor's targeting that waits for the host.
    Supply {
        /// Whose targeting.
        actor: String,
        /// Who is aimed at.
        #[serde(default, skip_serializing_if = "is_default")]
        target: Option<String>,
        /// Where on the stage is aimed at.
        #[serde(default, skip_serializing_if = "is_default")]
        point: Option<(f64, f64)>,
    },
    /// Sends a gameplay event.
    Send {
        /// Who receives it.
        actor: String,
        /// The tag that names the event.
        event: String,
        /// Who sends it. Left out, the receiver does.
        #[serde(default, skip_serializing_if = "is_default")]
        source: Option<String>,
        /// Who it is about.
        #[serde(default, skip_serializing_if = "is_default")]
        target: Option<String>,
        /// A number that goes with it.
        #[serde(default, skip_serializing_if = "is_default")]
        magnitude: Formula,
    },
    /// Gives an actor an ability.
    Grant {
        /// Who gets it.
        actor: String,
        /// The ability.
        ability: String,
        /// Its level.
        #[serde(default = "unit", skip_serializing_if = "is_unit")]
        level: f64,
        /// A tag that names the button which starts it.
        #[serde(default, skip_serializing_if = "is_default")]
        input: Option<String>,
        /// The actor that its formulas and costs know as `item`.
        #[serde(default, skip_serializing_if = "is_default")]
        item: Option<String>,
    },
    /// Takes every grant of an ability away, and cancels it.
    Revoke {
        /// Who loses it.
        actor: String,
        /// The ability.
        ability: String,
    },
    /// Gives an actor the effects that an item `wears` and the abilities that it `lends`.
    Equip {
        /// Who takes it up.
        actor: String,
        /// The item: another of the scenario's actors.
        item: String,
    },
    /// Takes away the grants that have an item, and what it `wears`.
    Unequip {
        /// Who puts it down.
        actor: String,
        /// The item: another of the scenario's actors.
        item: String,
    },
    /// Moves an item to another actor: its grants with their cooldowns, and what it `wears`.
    HandOver {
        /// Who has it.
        actor: String,
        /// The item: another of the scenario's actors.
        item: String,
        /// Who gets it.
        to: String,
    },
    /// Changes the level of every grant of an ability, or of every copy of an effect. Cooldowns and durations run on.
    SetLevel {
        /// Whose.
        actor: String,
        /// The ability.
        #[serde(default, skip_serializing_if = "is_default")]
        ability: Option<String>,
        /// The effect, in place of an ability.
        #[serde(default, skip_serializing_if = "is_default")]
        effect: Option<String>,
        /// The new level.
        level: f64,
    },
    /// Gives an actor a new body, as on a respawn. Its attributes, effects and cooldowns stay.
    SwapAvatar {
        /// Who gets it.
        actor: String,
    },
    /// Puts an actor somewhere else on the stage.
    Move {
        /// Who moves.
        actor: String,
        /// Where to.
        to: (f64, f64),
    },
    /// Has an actor walk straight to a place, at the project's `speed`.
    Walk {
        /// Who walks.
        actor: String,
        /// Where to.
        to: (f64, f64),
    },
    /// Has an actor walk one way until it is told otherwise, as while a key is held.
    Steer {
        /// Who walks.
        actor: String,
        /// In degrees: 0 is towards +x, and 90 towards +y. Left out, it stops.
        #[serde(default, skip_serializing_if = "is_default")]
        heading: Option<f64>,
    },
    /// Moves an actor's count of a stepped clock on, as at the end of its turn.
    Advance {
        /// Whose count.
        actor: String,
        /// The clock. Left out, `Turn`.
        #[serde(default, skip_serializing_if = "is_default")]
        clock: Option<String>,
        /// By how many turns.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        by: Formula,
    },
    /// Checks a value. The scenario fails if it is wrong.
    Expect {
        /// A formula to check, such as `dummy.Health`.
        value: Formula,
        /// What it should be.
        is: Formula,
        /// How far off it may be.
        #[serde(default = "tolerance", skip_serializing_if = "is_tolerance")]
        within: f64,
    },
    /// Checks that an event has happened by now, or how often. The scenario fails if that is wrong.
    ExpectEvent {
        /// What happened.
        event: Sighting,
        /// The effect, the ability, the attribute or the tag that it is about.
        of: String,
        /// Only a refusal or a denial for this reason.
        #[serde(default, skip_serializing_if = "is_default")]
        reason: Option<Reason>,
        /// Only on this actor: the target of an effect, a cue or an event, or the owner of an ability.
        #[serde(default, skip_serializing_if = "is_default")]
        actor: Option<String>,
        /// Exactly how often; 0 is never. Left out, at least once.
        #[serde(default, deserialize_with = "optional_whole", skip_serializing_if = "is_default")]
        count: Option<u32>,
        /// Only from this time on, in seconds.
        #[serde(default, skip_serializing_if = "is_default")]
        since: f64,
    },
}

impl Action {
    /// Applies one stack of `effect` at `level`.
    pub fn apply(effect: &str, source: Option<&str>, target: &str, level: f64) -> Self {
        Self::Apply {
            effect: effect.to_owned(),
            source: source.map(str::to_owned),
            target: target.to_owned(),
            level: level.into(),
            stacks: one(),
            caller: Pairs::default(),
            context: Pairs::default(),
            point: None,
        }
    }

    /// Removes every copy of `effect`.
    pub fn remove(effect: &str, target: &str) -> Self {
        Self::Remove { effect: effect.to_owned(), target: target.to_owned(), stacks: None }
    }

    /// Adds a loose tag.
    pub fn add_tag(actor: &str, tag: &str) -> Self {
        Self::AddTag { actor: actor.to_owned(), tag: tag.to_owned() }
    }

    /// Removes a loose tag.
    pub fn remove_tag(actor: &str, tag: &str) -> Self {
        Self::RemoveTag { actor: actor.to_owned(), tag: tag.to_owned() }
    }

    /// Starts `ability`, aimed at `target`.
    pub fn activate(actor: &str, ability: &str, target: Option<&str>) -> Self {
        let (actor, ability, target) = (actor.to_owned(), ability.to_owned(), target.map(str::to_owned));
        Self::Activate { actor, ability, target, point: None, item: None }
    }

    /// The one of [`Self::blanks`] that starts with `keyword`.
    pub fn blank(keyword: &str, actor: &str) -> Option<Self> {
        Self::blanks(actor).into_iter().find(|action| action.keyword() == keyword)
    }

    /// An action of each kind on `actor`, with nothing else filled in.
    pub fn blanks(actor: &str) -> Vec<Self> {
        let (who, text) = (|| actor.to_owned(), String::new);
        vec![
            Self::apply("", None, actor, 1.0),
            Self::remove("", actor),
            Self::add_tag(actor, ""),
            Self::remove_tag(actor, ""),
            Self::SetBase { actor: actor.to_owned(), attribute: String::new(), value: Formula::default() },
            Self::Despawn { actor: actor.to_owned() },
            Self::Activate { actor: who(), ability: text(), target: None, point: None, item: None },
            Self::Cancel { actor: who(), ability: text() },
            Self::Press { actor: who(), input: None, ability: None, item: None, target: None, point: None },
            Self::Release { actor: who(), input: None, ability: None, item: None },
            Self::Confirm { actor: who(), target: None, point: None },
            Self::Decline { actor: who() },
            Self::Supply { actor: who(), target: None, point: None },
            Self::Send {
                actor: who(),
                event: text(),
                source: None,
                target: None,
                magnitude: Formula::default(),
            },
            Self::Grant { actor: who(), ability: text(), level: unit(), input: None, item: None },
            Self::Revoke { actor: who(), ability: text() },
            Self::Equip { actor: who(), item: text() },
            Self::Unequip { actor: who(), item: text() },
            Self::HandOver { actor: who(), item: text(), to: text() },
            Self::SetLevel { actor: who(), ability: None, effect: None, level: 2.0 },
            Self::SwapAvatar { actor: who() },
            Self::Advance { actor: who(), clock: None, by: one() },
            Self::Move { actor: who(), to: (0.0, 0.0) },
            Self::Walk { actor: who(), to: (0.0, 0.0) },
            Self::Steer { actor: who(), heading: Some(0.0) },
            Self::Expect { value: Formula::default(), is: Formula::default(), within: tolerance() },
            Self::ExpectEvent {
                event: Sighting::Applied,
                of: text(),
                reason: None,
                actor: None,
                count: None,
                since: 0.0,
            },
        ]
    }

    /// Whose input it is, if it is one that a player gives.
    pub fn player(&self) -> Option<&str> {
        match self {
            Self::Activate { actor, .. }
            | Self::Cancel { actor, .. }
            | Self::Press { actor, .. }
            | Self::Release { actor, .. }
            | Self::Confirm { actor, .. }
            | Self::Decline { actor }
            | Self::Supply { actor, .. } => Some(actor),
            Self::Apply { .. }
            | Self::Remove { .. }
            | Self::AddTag { .. }
            | Self::RemoveTag { .. }
            | Self::SetBase { .. }
            | Self::Despawn { .. }
            | Self::Send { .. }
            | Self::Grant { .. }
            | Self::Revoke { .. }
            | Self::Equip { .. }
            | Self::Unequip { .. }
            | Self::HandOver { .. }
            | Self::SetLevel { .. }
            | Self::SwapAvatar { .. }
            | Self::Advance { .. }
            | Self::Move { .. }
            | Self::Walk { .. }
            | Self::Steer { .. }
            | Self::Expect { .. }
            | Self::ExpectEvent { .. } => None,
        }
    }

    /// Whether it is a player's input or an expectation. The rest is for the server alone.
    pub fn may_run_on_a_client(&self) -> bool {
        self.player().is_some() || matches!(self, Self::Expect { .. } | Self::ExpectEvent { .. })
    }

    /// The word that it starts with in a file.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Apply { .. } => "Apply",
            Self::Remove { .. } => "Remove",
            Self::AddTag { .. } => "AddTag",
            Self::RemoveTag { .. } => "RemoveTag",
            Self::SetBase { .. } => "SetBase",
            Self::Despawn { .. } => "Despawn",
            Self::Activate { .. } => "Activate",
            Self::Cancel { .. } => "Cancel",
            Self::Press { .. } => "Press",
            Self::Release { .. } => "Release",
            Self::Confirm { .. } => "Confirm",
            Self::Decline { .. } => "Decline",
            Self::Supply { .. } => "Supply",
            Self::Send { .. } => "Send",
            Self::Grant { .. } => "Grant",
            Self::Revoke { .. } => "Revoke",
            Self::Equip { .. } => "Equip",
            Self::Unequip { .. } => "Unequip",
            Self::HandOver { .. } => "HandOver",
            Self::SetLevel { .. } => "SetLevel",
            Self::SwapAvatar { .. } => "SwapAvatar",
            Self::Move { .. } => "Move",
            Self::Advance { .. } => "Advance",
            Self::Walk { .. } => "Walk",
            Self::Steer { .. } => "Steer",
            Self::Expect { .. } => "Expect",
            Self::ExpectEvent { .. } => "ExpectEvent",
        }
    }
}
