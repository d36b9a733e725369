use serde::{Deserialize, Serialize};

use super::Pairs;
use super::encoding::is_default;

/// Declares tags. A project may have any number of these lists; they are merged.
///
/// Unreal: DefaultGameplayTags.ini and the files under Config/Tags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TagList {
    /// A note for other designers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// Each tag's dotted path, with what it means. Declaring a tag declares its parents.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Pairs<String>,
}
