use serde::{Deserialize, Serialize};

use super::encoding::is_default;

/// A value that depends on another, usually on the level. It is flat beyond its keys.
///
/// Unreal: a row of a curve table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Curve {
    /// A note for other designers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// The points that the curve passes through, each `(x, value)`.
    pub keys: Vec<(f64, f64)>,
    /// How the value moves between keys.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interpolation: Interpolation,
}

impl Default for Curve {
    fn default() -> Self {
        let keys = vec![(1.0, 10.0), (10.0, 100.0)];
        Self { description: String::new(), keys, interpolation: Interpolation::Linear }
    }
}

/// How a curve moves between its keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum Interpolation {
    /// Straight lines.
    #[default]
    Linear,
    /// Holds the key to the left.
    Step,
    /// A smooth line, with Catmull-Rom tangents that are flat at the ends.
    Cubic,
}
