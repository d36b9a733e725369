//! The kinds of scenario step, and the events that one can expect, in a designer's words.

use gasworks_schemas::assets::{Action, Reason, Sighting};

/// What a step is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Play,
    Check,
    Change,
    Outfit,
    Move,
    Live,
}

impl Purpose {
    /// In the order of the menu.
    pub const ALL: [Self; 6] = [Self::Play, Self::Check, Self::Change, Self::Outfit, Self::Move, Self::Live];

    pub fn title(self) -> &'static str {
        match self {
            Self::Play => "Using abilities",
            Self::Check => "Checking the result",
            Self::Change => "Effects, tags and numbers",
            Self::Outfit => "Learning and items",
            Self::Move => "Moving",
            Self::Live => "Turns and lives",
        }
    }
}

pub struct StepKind {
    pub purpose: Purpose,
    pub title: &'static str,
    /// One line.
    pub help: &'static str,
    /// Other words that a designer may search for.
    pub also: &'static str,
}

pub fn step_kind(action: &Action) -> StepKind {
    use Purpose::{Change, Check, Live, Move, Outfit, Play};
    let (purpose, title, help, also) = match action {
        Action::Activate { .. } => {
            (Play, "Use an ability", "Starts it, at an actor or a point", "cast skill")
        }
        Action::Cancel { .. } => (Play, "Cancel an ability", "Stops it while it runs", "interrupt"),
        Action::Press { .. } => (Play, "Press a button", "And holds it, as to charge a shot", "key input"),
        Action::Release { .. } => (Play, "Release a button", "Lets go of one that is held", "key input"),
        Action::Confirm { .. } => (Play, "Confirm", "Says yes to an ability that waits", "accept aim"),
        Action::Decline { .. } => (Play, "Decline", "Says no to an ability that waits", "refuse aim"),
        Action::Supply { .. } => (Play, "Give an aim", "For targeting that waits for the game", "target"),
        Action::Expect { .. } => (Check, "Expect a value", "Fails unless a number is right", "assert test"),
        Action::ExpectEvent { .. } => {
            (Check, "Expect an event", "Fails unless something has happened", "assert test")
        }
        Action::Apply { .. } => (Change, "Apply an effect", "Puts it on an actor", "buff debuff damage heal"),
        Action::Remove { .. } => {
            (Change, "Remove an effect", "Takes it off, or some stacks", "cleanse dispel")
        }
        Action::AddTag { .. } => (Change, "Add a tag", "Gives it with no effect behind it", "state"),
        Action::RemoveTag { .. } => (Change, "Remove a tag", "Takes back one that was added", "state"),
        Action::SetBase { .. } => {
            (Change, "Set an attribute", "Changes its base at once", "health mana stat")
        }
        Action::Send { .. } => (Change, "Send an event", "For triggers and reactions to hear", "signal"),
        Action::Grant { .. } => (Outfit, "Learn an ability", "Gives an actor a new one", "skill"),
        Action::Revoke { .. } => (Outfit, "Lose an ability", "Takes it away, and cancels it", "skill forget"),
        Action::Equip { .. } => (Outfit, "Equip an item", "With its effects and abilities", "wear weapon"),
        Action::Unequip { .. } => (Outfit, "Unequip an item", "Its effects and abilities go", "drop weapon"),
        Action::HandOver { .. } => (Outfit, "Hand an item over", "Its cooldowns go with it", "give trade"),
        Action::SetLevel { .. } => (Outfit, "Set a level", "The rank of an ability or an effect", "upgrade"),
        Action::Move { .. } => (Move, "Teleport", "Puts an actor at a point at once", "place position"),
        Action::Walk { .. } => (Move, "Walk to a point", "In a straight line, at its speed", "move run"),
        Action::Steer { .. } => (Move, "Walk one way, or stop", "As while a key is held", "move run"),
        Action::Despawn { .. } => (Live, "Remove an actor", "Takes it out of the world", "kill die"),
        Action::SwapAvatar { .. } => (Live, "Respawn", "A new body; effects and cooldowns stay", "revive"),
        Action::Advance { .. } => (Live, "End a turn", "Moves an actor's count of turns on", "clock round"),
    };
    StepKind { purpose, title, help, also }
}

/// Goes on from "Expect that".
pub fn event_words(event: Sighting) -> &'static str {
    match event {
        Sighting::Applied => "an effect lands",
        Sighting::Refused => "an effect is refused",
        Sighting::Ticked => "an effect ticks",
        Sighting::Expired => "an effect runs out",
        Sighting::Removed => "an effect ends early",
        Sighting::Activated => "an ability starts",
        Sighting::Denied => "an ability is denied",
        Sighting::Cancelled => "an ability is cancelled",
        Sighting::Ended => "an ability finishes",
        Sighting::Cue => "a cue plays",
        Sighting::Sent => "an event is sent",
        Sighting::Fault => "there is a fault in",
        Sighting::Predicted => "a client predicts an ability",
        Sighting::Confirmed => "the server confirms an ability",
        Sighting::Rejected => "the server rejects an ability",
        Sighting::Corrected => "the server corrects an attribute",
        Sighting::TagCorrected => "the server corrects a tag",
        Sighting::EffectCorrected => "the server corrects an effect",
        Sighting::AbilityCorrected => "the server corrects an ability",
        Sighting::CueTakenBack => "a client takes back a cue",
    }
}

/// Goes on from "because".
pub fn reason_words(event: Sighting, reason: Reason) -> &'static str {
    let is_an_effects = event == Sighting::Refused;
    match reason {
        Reason::Requires if !is_an_effects => "the caster fails a condition",
        Reason::Requires | Reason::TargetRequires => "the target fails a condition",
        Reason::SourceRequires if is_an_effects => "the source fails a condition",
        Reason::SourceRequires => "the instigator fails a condition",
        Reason::Range => "it is out of range",
        Reason::Immune => "the target is immune",
        Reason::Chance => "its roll fails",
        Reason::RemovedWhen => "it would be removed at once",
        Reason::Resisted => "it is resisted",
        Reason::Overflow => "its stack is full",
        Reason::NotGranted => "the caster does not have it",
        Reason::AlreadyActive => "it is running already",
        Reason::Cooldown => "it is on cooldown",
        Reason::Cost => "its cost cannot be paid",
        Reason::Blocked => "it is blocked",
    }
}
