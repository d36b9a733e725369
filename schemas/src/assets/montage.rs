use serde::{Deserialize, Serialize};

use super::encoding::is_default;

/// The timing of an animation. It plays on the world's clock, and the game mirrors it with the real one.
///
/// Unreal: UAnimMontage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Montage {
    /// A note for other designers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// In seconds, at a rate of 1.
    pub length: f64,
    /// An actor plays one montage in each slot, such as `UpperBody`. Left out, the whole body's.
    ///
    /// Unreal: Slot Group.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slot: String,
    /// How many seconds before its end it starts to blend out.
    ///
    /// Unreal: Blend Out Time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blend_out: f64,
    /// Named parts. Each lasts until the next one starts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sections: Vec<Section>,
    /// Moments that send a gameplay event to the actor.
    ///
    /// Unreal: anim notifies.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notifies: Vec<Notify>,
    /// Stretches that send an event as they begin and as they end.
    ///
    /// Unreal: anim notify states.
    #[serde(default, skip_serializing_if = "is_default")]
    pub windows: Vec<Window>,
}

impl Default for Montage {
    fn default() -> Self {
        Self {
            description: String::new(),
            length: 1.0,
            slot: String::new(),
            blend_out: 0.0,
            sections: Vec::new(),
            notifies: Vec::new(),
            windows: Vec::new(),
        }
    }
}

/// A named part of a montage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Section {
    /// What nodes call it.
    pub name: String,
    /// Where it starts, in seconds.
    pub start: f64,
    /// What plays after it.
    ///
    /// Unreal: Next Section.
    #[serde(default, skip_serializing_if = "is_default")]
    pub then: AfterSection,
}

/// What plays after a section.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub enum AfterSection {
    /// The one that follows it. After the last, the montage ends.
    #[default]
    Continue,
    /// Nothing: the montage ends.
    Stop,
    /// The section with this name. Its own name makes a loop.
    Go(String),
}

/// A moment in a montage that sends a gameplay event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Notify {
    /// When, in seconds.
    pub at: f64,
    /// The tag that names the event.
    pub event: String,
    /// A number that goes with it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub magnitude: f64,
}

/// A stretch of a montage. It also ends if the montage stops or jumps out of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Window {
    /// Where it starts, in seconds.
    pub start: f64,
    /// Where it ends, in seconds.
    pub end: f64,
    /// The event to send as it begins.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_begin: Option<String>,
    /// The event to send as it ends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_end: Option<String>,
    /// Tags that the actor holds meanwhile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grants: Vec<String>,
}
