use serde::{Deserialize, Serialize};

use super::Query;
use super::encoding::is_default;

/// What to show for a cue tag, and for the tags below it that have no cue of their own.
///
/// Unreal: a gameplay cue notify.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Cue {
    /// A note for other designers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// The tag that it answers.
    ///
    /// Unreal: Gameplay Cue Tag.
    pub tag: String,
    /// Whether it plays once, or stays on its target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: CueKind,
    /// The moments that it handles. Left out, a burst handles `Executed`, and a looping cue `OnActive`, `WhileActive`
    /// and `Removed`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub handles: Vec<CueMoment>,
    /// Whether the cues of the tags above it stay silent when this one plays.
    ///
    /// Unreal: Is Override.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overrides: bool,
    /// Seconds for which a looping cue stays after it is removed, to fade out.
    ///
    /// Unreal: Auto Destroy Delay.
    #[serde(default, skip_serializing_if = "is_default")]
    pub linger: f64,
    /// Tells the game not to send it to other players.
    #[serde(default, skip_serializing_if = "is_default")]
    pub local: bool,
    /// Sends every player its magnitude, level and context, even those that are worked out from an `owner_only` attribute.
    #[serde(default, skip_serializing_if = "is_default")]
    pub public: bool,
    /// The attribute whose change is the magnitude. Left out, the first that the execution changes.
    ///
    /// Unreal: Magnitude Attribute.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attribute: Option<String>,
    /// The sizes of magnitude that count as 0 and as 1 once normalised. Left out, 0 and 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Option<(f64, f64)>,
    /// Rules that swap this very tag for another before anything plays. The first that holds wins.
    ///
    /// Unreal: UGameplayCueTranslator.
    #[serde(default, skip_serializing_if = "is_default")]
    pub translations: Vec<Translation>,
    /// How the preview draws it. The game can read this too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub look: Look,
    /// Red, green and blue, written `#ff8800`. Left out, white.
    #[serde(default, skip_serializing_if = "is_default")]
    pub colour: Option<String>,
    /// The game's own name for the particles or sound to play.
    #[serde(default, skip_serializing_if = "is_default")]
    pub resource: String,
}

impl Cue {
    /// Whether it plays at this moment.
    pub fn plays_at(&self, moment: CueMoment) -> bool {
        let by_kind =
            (self.kind == CueKind::Burst) == (moment == CueMoment::Executed) && moment != CueMoment::Updated;
        if self.handles.is_empty() { by_kind } else { self.handles.contains(&moment) }
    }

    /// Its colour, unless that is left out or not written as `#rrggbb`.
    pub fn rgb(&self) -> Option<[u8; 3]> {
        let digits = self.colour.as_ref()?.strip_prefix('#')?;
        let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?.to_be_bytes();
        Some([red, green, blue])
    }
}

/// Whether a cue keeps state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum CueKind {
    /// It plays and is forgotten.
    ///
    /// Unreal: GameplayCueNotify_Burst.
    #[default]
    Burst,
    /// It has one instance on each target, until the last effect or ability that added it is gone.
    ///
    /// Unreal: GameplayCueNotify_Looping.
    Looping,
}

/// A moment at which a cue can play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum CueMoment {
    /// An instant effect, a tick, or a step or node that plays it.
    #[default]
    Executed,
    /// A lasting effect has just started or resumed, or an ability has added it.
    OnActive,
    /// It is on. A player who joins late gets only this.
    WhileActive,
    /// It has ended, or its effect is inhibited.
    Removed,
    /// A looping cue's stacks or magnitude have changed. It plays only where `handles` lists it.
    Updated,
}

/// How a cue is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Look {
    /// A brief flash on the target.
    #[default]
    Flash,
    /// Its magnitude, floating up from the target.
    Number,
    /// A ring around the target.
    Aura,
}

/// Swaps a cue's tag by what the actors hold, such as `Cue.Hit` for `Cue.Hit.Metal`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Translation {
    /// What the actor on which it plays must hold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target_requires: Query,
    /// What the actor that it comes from must hold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source_requires: Query,
    /// The tag to play instead.
    pub to: String,
}
