//! Serde rules that all assets share: defaults are left out, and `5` is as good as `5.0`.

use std::fmt;

use serde::de::{self, Unexpected};
use serde::{Deserialize, Deserializer};

use crate::Formula;

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(super) fn yes() -> bool {
    true
}

pub(super) fn is_yes(value: &bool) -> bool {
    *value
}

pub(super) fn one() -> Formula {
    Formula::from(1.0)
}

pub(super) fn is_one(value: &Formula) -> bool {
    value.as_number() == Some(1.0)
}

pub(super) fn unit() -> f64 {
    1.0
}

pub(super) fn is_unit(value: &f64) -> bool {
    *value == 1.0
}

/// Reads a field that was written, so that `period: None` differs from no `period` at all.
pub(super) fn written<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

/// Writes the inside of a field that [`written`] reads.
pub(super) fn inside<T: serde::Serialize, S: serde::Serializer>(
    value: &Option<Option<T>>,
    to: S,
) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&value.as_ref().and_then(Option::as_ref), to)
}

pub(super) fn whole<'de, T: TryFrom<u64>, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    let number = from.deserialize_any(Whole)?;
    T::try_from(number)
        .map_err(|_| de::Error::invalid_value(Unexpected::Unsigned(number), &"a smaller number"))
}

pub(super) fn optional_whole<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    #[derive(Deserialize)]
    #[serde(transparent)]
    struct Count(#[serde(deserialize_with = "whole")] u32);
    Ok(Option::<Count>::deserialize(from)?.map(|count| count.0))
}

struct Whole;

impl de::Visitor<'_> for Whole {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number that is not negative")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<u64, E> {
        Ok(number)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<u64, E> {
        u64::try_from(number).map_err(|_| E::invalid_value(Unexpected::Signed(number), &self))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<u64, E> {
        let whole = number as u64;
        if whole as f64 == number {
            Ok(whole)
        } else {
            Err(E::invalid_value(Unexpected::Float(number), &self))
        }
    }
}
