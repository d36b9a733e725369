use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::text::rounded;
use crate::FormulaOrigin;

/// A formula as it was worked out once, with the value of each thing that it read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Working {
    /// Its text, and where it is written.
    pub formula: Arc<FormulaOrigin>,
    /// What it came to.
    pub value: f64,
    /// Places in the text, from left to right, each before those inside it. A branch that was not taken has none.
    pub(crate) readings: Vec<(Range<usize>, f64)>,
}

impl Working {
    /// What it read, as written, each with its value: `("source.Power", 20.0)`.
    pub fn readings(&self) -> impl Iterator<Item = (&str, f64)> {
        self.readings.iter().map(|(span, value)| (&self.formula.text()[span.clone()], *value))
    }

    /// Its text with values in the place of names, each as `number` writes it: `-2 - 0.1 * 20`.
    pub fn filled(&self, number: impl Fn(f64) -> String) -> String {
        let text = self.formula.text();
        let mut filled = String::new();
        let mut done = 0;
        for (span, value) in &self.readings {
            let Some(between) = text.get(done..span.start) else { continue };
            filled += between;
            let is_bare = *value >= 0.0 || span.len() == text.trim().len();
            filled += &if is_bare { number(*value) } else { format!("({})", number(*value)) };
            done = span.end;
        }
        filled + &text[done..]
    }
}

/// The formula, then with its values filled in, then its result, leaving out what would repeat.
impl fmt::Display for Working {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut stages = vec![self.formula.text().to_owned(), self.filled(rounded), rounded(self.value)];
        stages.dedup();
        f.write_str(&stages.join(" = "))
    }
}
