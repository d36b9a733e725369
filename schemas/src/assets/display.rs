use serde::{Deserialize, Serialize};

use super::Pairs;
use super::encoding::is_default;

/// What players see of something. A child takes from its parent each field that it leaves out.
///
/// Unreal: UGameplayEffectUIData.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Display {
    /// Its name for players.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// An image, by its path in the project, such as `icons/fireball.png`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub icon: Option<String>,
    /// Its tooltip. It names numbers in braces: `{damage}`, `{damage:0}`, `{slow:%}` or `{damage:ranks}`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: Option<String>,
    /// Whether the game should keep it off the screen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: Option<bool>,
    /// Texts for the game's own use, such as a slot or a rarity.
    #[serde(default, skip_serializing_if = "is_default")]
    pub data: Option<Pairs<String>>,
}

impl Display {
    /// This one with what it leaves out taken from `parent`.
    #[must_use]
    pub fn inheriting(&self, parent: &Self) -> Self {
        Self {
            name: self.name.as_ref().or(parent.name.as_ref()).cloned(),
            icon: self.icon.as_ref().or(parent.icon.as_ref()).cloned(),
            text: self.text.as_ref().or(parent.text.as_ref()).cloned(),
            hidden: self.hidden.or(parent.hidden),
            data: self.data.as_ref().or(parent.data.as_ref()).cloned(),
        }
    }
}
