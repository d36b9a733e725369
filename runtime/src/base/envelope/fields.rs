//! Structs and enums. A name is looked up here and a type is given its index, so that no type's own code for
//! matching names, nor its `visit_seq`, is compiled.
//!
//! A stored type must have no `#[serde(alias)]`: serde lists aliases among the names, which shifts the indices.

use serde::de::value::U64Deserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, Expected, Unexpected, Visitor};

use super::reader::{Error, Names, Open, Reader, Result};

/// The fields of a struct that is being read. It may be stored as a map by name, or as an array in order.
pub(super) struct Fields<'a, 'de> {
    reader: &'a mut Reader<'de>,
    names: Names,
    open: Open<'de>,
    left: u32,
    /// Fields are written in order, so the search for a name starts after the last one.
    likely: usize,
    is_closed: bool,
}

impl<'a, 'de> Fields<'a, 'de> {
    #[inline(never)]
    pub fn open(reader: &'a mut Reader<'de>, names: Names, expected: &dyn Expected) -> Result<Self> {
        let open = reader.open_struct(expected)?;
        if !open.is_map {
            reader.array_structs.push(expected.to_string());
        }
        Ok(Self { reader, names, open, left: open.length, likely: 0, is_closed: false })
    }

    /// Closes the struct after its last field.
    #[inline(never)]
    fn next_index(&mut self) -> Result<Option<u64>> {
        let position = self.open.length - self.left;
        if self.left == 0 || (!self.open.is_map && position as usize == self.names.len()) {
            self.is_closed = true;
            self.reader.close(&self.open, self.left)?;
            return Ok(None);
        }
        self.left -= 1;
        if !self.open.is_map {
            return Ok(Some(position.into()));
        }
        let index = self.reader.index_among(self.names, self.likely, &"field identifier")?;
        self.likely = (index as usize).saturating_add(1);
        Ok(Some(index))
    }

    /// Ends the reading. A field that is missing from an array is reported as the array being too short.
    #[inline(never)]
    pub fn finish(&mut self, error: Option<&mut Error>) {
        if self.open.is_map {
            return;
        }
        let type_name = self.reader.array_structs.pop().unwrap_or_default();
        let Some(error) = error else { return };
        let message = error.to_string();
        let is_missing = |name: &&'static str| Error::missing_field(name).to_string() == message;
        if self.is_closed
            && let Some(position) = self.names.iter().position(is_missing)
        {
            let count = self.names.len();
            let expected = format!("{type_name} with {count} element{}", if count == 1 { "" } else { "s" });
            *error = Error::invalid_length(position, &expected.as_str());
        }
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_, 'de> {
    type Error = Error;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some(index) = self.next_index()? else { return Ok(None) };
        match seed.deserialize(U64Deserializer::new(index)) {
            Ok(field) => Ok(Some(field)),
            Err(error) => Err(self.reader.refused_index(error, self.names, Error::unknown_field)),
        }
    }

    #[inline(never)]
    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        seed.deserialize(&mut *self.reader)
    }
}

/// The variant of an enum that is being read.
pub(super) struct Variant<'a, 'de> {
    pub reader: &'a mut Reader<'de>,
    pub names: Names,
    pub has_value: bool,
}

impl<'a, 'de> Variant<'a, 'de> {
    #[inline(never)]
    fn value(self, kind: &str) -> Result<&'a mut Reader<'de>> {
        if self.has_value {
            Ok(self.reader)
        } else {
            Err(Error::invalid_type(Unexpected::UnitVariant, &kind))
        }
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self)> {
        let index = self.reader.index_among(self.names, 0, &"variant identifier")?;
        match seed.deserialize(U64Deserializer::new(index)) {
            Ok(variant) => Ok((variant, self)),
            Err(error) => Err(self.reader.refused_index(error, self.names, Error::unknown_variant)),
        }
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Error;

    #[inline(never)]
    fn unit_variant(self) -> Result<()> {
        if self.has_value { self.reader.nil() } else { Ok(()) }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        seed.deserialize(self.value("newtype variant")?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.value("tuple variant")?.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value> {
        self.value("struct variant")?.deserialize_struct("", fields, visitor)
    }
}
