//! Counts the values in a bundle without keeping any. One byte of MessagePack can stand for a struct of hundreds.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::base::envelope::Reader;

/// Whether `body` holds more than `most` values. Damage is left for the real reading to report.
pub(super) fn has_more_values(body: &[u8], most: usize) -> bool {
    if body.len() <= most {
        return false;
    }
    let mut left = most + 1;
    Countdown(&mut left).deserialize(&mut Reader::new(body)).is_err() && left == 0
}

struct Countdown<'a>(&'a mut usize);

impl<'de> DeserializeSeed<'de> for Countdown<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        *self.0 -= 1;
        if *self.0 == 0 { Err(D::Error::custom("too many values")) } else { from.deserialize_any(self) }
    }
}

macro_rules! leaves {
    ($($method:ident($($kind:ty)?)),*) => {$(
        fn $method<E: Error>(self $(, _: $kind)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for Countdown<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    leaves!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64));
    leaves!(visit_str(&str), visit_bytes(&[u8]));

    fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.deserialize(from)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Countdown(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while entries.next_key::<serde::de::IgnoredAny>()?.is_some() {
            entries.next_value_seed(Countdown(self.0))?;
        }
        Ok(())
    }
}
