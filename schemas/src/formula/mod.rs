//! Formulas: text, to a tree with spans, to terms whose names are resolved.

mod bind;
mod bind_meters;
mod functions;
mod lex;
mod mentions;
mod parse;
mod ranks;
mod scope;
mod term;

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use smol_str::SmolStr;

pub use bind::{bind, bind_with_spans};
pub use functions::{FUNCTIONS, Function};
pub use lex::{is_identifier, quote, word};
pub use mentions::{Mention, Mentioned};
pub use parse::{Expr, ExprKind, Word, parse};
pub use ranks::slashed_numbers;
pub use scope::{Answers, EVENT_MAGNITUDE, Nesting, Place, Scope};
pub use term::{BinaryOp, Changes, Math, Meter, Read, Sum, Term, Variable, Who};

/// A number, or text that works one out, such as `10 * curve('Fire', level)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula(SmolStr);

impl Formula {
    /// A formula from its text. Mistakes in it are found by the project's check.
    pub fn new(text: impl Into<String>) -> Self {
        Self::from_text(&text.into())
    }

    fn from_text(text: &str) -> Self {
        let formula = Self(text.into());
        if let Some(number) = formula.as_number() {
            return number.into();
        }
        formula.as_ranks().map_or(formula, |ranks| Self::from_ranks(&ranks))
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.0
    }

    /// Its value, if it is just a number.
    pub fn as_number(&self) -> Option<f64> {
        // Most are small and whole, and those are far quicker to read.
        if let Ok(whole) = self.0.parse::<u32>() {
            return Some(whole.into());
        }
        let text = self.0.trim();
        if !text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '+' | '.')) {
            return None;
        }
        text.parse().ok().filter(|number: &f64| number.is_finite())
    }
}

/// The shortest text that reads back as the same number, with no needless `.0`.
pub fn number_text(number: f64) -> String {
    let plain = number == 0.0 || (1e-9..1e15).contains(&number.abs());
    let whole = number as i64;
    if !plain {
        format!("{number:?}")
    } else if whole as f64 == number {
        // Far quicker than printing a float, and it turns -0 into 0.
        whole.to_string()
    } else {
        number.to_string()
    }
}

impl From<f64> for Formula {
    fn from(number: f64) -> Self {
        // Nearly every default is a digit, whose text needs no printing.
        let digit = number as usize;
        if digit < 10 && digit as f64 == number {
            return Self(SmolStr::new_static(&"0123456789"[digit..=digit]));
        }
        Self(number_text(number).into())
    }
}

impl Default for Formula {
    fn default() -> Self {
        Self::from(0.0)
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if let Some(number) = self.as_number() {
            return to.serialize_f64(number);
        }
        match self.as_ranks() {
            Some(ranks) => to.collect_seq(ranks),
            None => to.serialize_str(&self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(NumberOrText)
    }
}

struct NumberOrText;

impl<'de> de::Visitor<'de> for NumberOrText {
    type Value = Formula;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or a formula in quotes")
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> Result<Formula, E> {
        Ok(f64::from(truth).into())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Formula, E> {
        Ok((number as f64).into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Formula, E> {
        Ok((number as f64).into())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Formula, E> {
        Ok(number.into())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Formula, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = list.next_element::<Formula>()? {
            entries.push(entry);
        }
        Ok(Formula::from_entries(&entries))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Formula, E> {
        Ok(Formula::from_text(text))
    }
}

#[cfg(feature = "help")]
impl schemars::JsonSchema for Formula {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Formula".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": ["number", "string"]})
    }
}

/// A mistake in a formula, at a range of bytes in its text.
#[derive(Clone, Debug, PartialEq)]
pub struct FormulaError {
    pub span: Range<usize>,
    pub message: String,
    pub hint: String,
}

impl FormulaError {
    #[cold]
    #[inline(never)]
    fn new(span: &Range<usize>, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into(), hint: hint.into() }
    }
}
