//! Why an ability was denied, in words.

use gasworks_schemas::formula::number_text;

use crate::{Denial, Library, Unmet};

impl Unmet {
    pub(crate) fn describe(self, who: &str, field: &str, library: &Library) -> String {
        match self {
            Self::Lacks(tag) => format!("{who} lacks {}", library.name(tag)),
            Self::Holds(tag) => format!("{who} has {}", library.name(tag)),
            Self::Condition => format!("the condition in `{field}` does not hold"),
        }
    }
}

impl Denial {
    /// The reason in words, with names and numbers: "needs 20 Mana, has 12".
    pub fn describe(&self, library: &Library) -> String {
        // Rounded apart, so that what is missing never reads as enough.
        let number = |value: f64, round: fn(f64) -> f64| {
            let hundredths = (value * 1e8).round() / 1e6;
            number_text(if hundredths.is_finite() { round(hundredths) / 100.0 } else { value })
        };
        match *self {
            Self::Cooldown { remaining, tag, clock } => {
                let time = remaining.map(|left| {
                    let left = number(left.seconds(), f64::ceil);
                    format!(" for another {left} {}", library.unit(clock, left == "1"))
                });
                let shared = tag.map(|tag| format!(", through {}", library.name(tag)));
                format!("on cooldown{}{}", time.unwrap_or_default(), shared.unwrap_or_default())
            }
            Self::Cost { attribute, needs, has, of_item } => {
                let needs = number(needs, f64::ceil);
                let has = number(has, f64::floor);
                let whose = if of_item { "its item " } else { "" };
                format!("needs {needs} {}, {whose}has {has}", library.name(attribute))
            }
            Self::EffectRefused(effect) => format!("its effect {} was refused", library.name(effect)),
            Self::BlockedByAbility(ability) => format!("blocked by {}", library.name(ability)),
            Self::BlockedByEffect(effect) => format!("blocked by {}", library.name(effect)),
            Self::Requires(part) => part.describe("the owner", "requires", library),
            Self::SourceRequires(part) => part.describe("the source", "source_requires", library),
            Self::Range { distance, range } => format!(
                "its aim is {} away, and its range is {}",
                number(distance, f64::ceil),
                number(range, f64::floor)
            ),
            Self::TargetRequires(part) => part.describe("the target", "target_requires", library),
            _ => self.to_string(),
        }
    }
}
