//! Reads MessagePack as `rmp_serde` does, with the same errors, in a fraction of the code.
//!
//! `rmp_serde` offers every kind of value to every type, so each struct, enum and field name gets a whole decoder of
//! its own. Here one function reads a [`Token`], and a type is offered only the kinds that it asked for.

use std::borrow::Cow;
use std::fmt;
use std::io::{ErrorKind, Read};
use std::str::Utf8Error;

use rmp::Marker;
use rmp_serde::decode::Error as Cause;
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, Expected, Unexpected, Visitor};

use super::DEEPEST;
use super::fields::{Fields, Variant};

/// Boxed, since every step of every decoder passes one on.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub(crate) struct Error(Box<Cause>);

impl From<Cause> for Error {
    #[cold]
    #[inline(never)]
    fn from(cause: Cause) -> Self {
        Self(Box::new(cause))
    }
}

/// Keeps serde's own wording, and the code that formats it, out of every type's decoder.
macro_rules! outlined {
    ($($method:ident($($argument:ident: $kind:ty),*);)*) => {$(
        #[cold]
        #[inline(never)]
        fn $method($($argument: $kind),*) -> Self {
            Cause::$method($($argument),*).into()
        }
    )*};
}

impl de::Error for Error {
    outlined! {
        invalid_type(found: Unexpected<'_>, expected: &dyn Expected);
        invalid_value(found: Unexpected<'_>, expected: &dyn Expected);
        invalid_length(length: usize, expected: &dyn Expected);
        missing_field(field: &'static str);
        duplicate_field(field: &'static str);
    }

    #[inline(never)]
    fn custom<T: fmt::Display>(message: T) -> Self {
        Cause::Syntax(message.to_string()).into()
    }
}

pub(super) type Result<T, E = Error> = std::result::Result<T, E>;

/// The names of a struct's fields or of an enum's variants.
pub(super) type Names = &'static [&'static str];

/// A value, or the start of one that holds others.
#[derive(Clone, Copy)]
enum Token<'de> {
    Nil,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Text(&'de str),
    BadText(&'de [u8], Utf8Error),
    Binary(&'de [u8]),
    Array(u32),
    Map(u32),
    Extension(u32),
}

impl Token<'_> {
    #[cold]
    #[inline(never)]
    fn instead_of(self, expected: &dyn Expected) -> Error {
        let found = match self {
            Self::Nil => Unexpected::Unit,
            Self::Bool(value) => Unexpected::Bool(value),
            Self::Unsigned(value) => Unexpected::Unsigned(value),
            Self::Signed(value) => Unexpected::Signed(value),
            Self::Float(value) => Unexpected::Float(value),
            Self::Text(text) => Unexpected::Str(text),
            Self::BadText(_, error) => return Cause::Utf8Error(error).into(),
            Self::Binary(bytes) => Unexpected::Bytes(bytes),
            Self::Array(_) => Unexpected::Seq,
            Self::Map(_) => Unexpected::Map,
            Self::Extension(_) => Unexpected::NewtypeStruct,
        };
        Error::invalid_type(found, expected)
    }
}

/// An array or a map that is being read.
#[derive(Clone, Copy)]
pub(super) struct Open<'de> {
    pub is_map: bool,
    pub length: u32,
    /// For binary data that is read as an array: what follows it.
    after_bytes: Option<&'de [u8]>,
}

/// The name of a field or a variant.
enum Identifier<'de> {
    Name(Cow<'de, str>),
    Index(u64),
}

pub(crate) struct Reader<'de> {
    rest: &'de [u8],
    depth: usize,
    /// Inside binary data that is read as an array, where each byte is a number.
    in_bytes: bool,
    /// Why the last identifier was no text.
    bad_name: Option<Utf8Error>,
    /// The last identifier, if it was none of the names that were expected.
    stray_name: Option<Cow<'de, str>>,
    /// What the open structs that are stored as arrays call themselves in an error.
    pub(super) array_structs: Vec<String>,
}

impl<'de> Reader<'de> {
    pub fn new(body: &'de [u8]) -> Self {
        Self {
            rest: body,
            depth: 0,
            in_bytes: false,
            bad_name: None,
            stray_name: None,
            array_structs: Vec::new(),
        }
    }

    fn marker(&mut self) -> Result<Marker> {
        let mut byte = [0];
        self.rest.read_exact(&mut byte).map_err(Cause::InvalidMarkerRead)?;
        Ok(Marker::from_u8(byte[0]))
    }

    fn next_marker(&self) -> Option<Marker> {
        self.rest.first().map(|byte| Marker::from_u8(*byte))
    }

    /// A big-endian number.
    #[inline(never)]
    fn unsigned(&mut self, width: usize) -> Result<u64> {
        let mut bytes = [0; 8];
        self.rest.read_exact(&mut bytes[8 - width..]).map_err(Cause::InvalidDataRead)?;
        Ok(u64::from_be_bytes(bytes))
    }

    fn length(&mut self, width: usize) -> Result<u32> {
        Ok(self.unsigned(width)? as u32)
    }

    fn take(&mut self, length: u32) -> Result<&'de [u8]> {
        let taken = self.rest.split_off(..length as usize);
        taken.ok_or_else(|| Cause::InvalidDataRead(ErrorKind::UnexpectedEof.into()).into())
    }

    fn text(&mut self, length: u32) -> Result<Token<'de>> {
        let bytes = self.take(length)?;
        Ok(str::from_utf8(bytes).map_or_else(|error| Token::BadText(bytes, error), Token::Text))
    }

    #[inline(never)]
    fn token(&mut self) -> Result<Token<'de>> {
        if self.in_bytes {
            return Ok(Token::Unsigned(self.unsigned(1)?));
        }
        let marker = self.marker()?;
        let width = match marker {
            Marker::Str16 | Marker::Bin16 | Marker::Array16 | Marker::Map16 | Marker::Ext16 => 2,
            Marker::Str32 | Marker::Bin32 | Marker::Array32 | Marker::Map32 | Marker::Ext32 => 4,
            _ => 1,
        };
        Ok(match marker {
            Marker::Null => Token::Nil,
            Marker::True => Token::Bool(true),
            Marker::False => Token::Bool(false),
            Marker::FixPos(value) => Token::Unsigned(value.into()),
            Marker::U8 => Token::Unsigned(self.unsigned(1)?),
            Marker::U16 => Token::Unsigned(self.unsigned(2)?),
            Marker::U32 => Token::Unsigned(self.unsigned(4)?),
            Marker::U64 => Token::Unsigned(self.unsigned(8)?),
            Marker::FixNeg(value) => Token::Signed(value.into()),
            Marker::I8 => Token::Signed((self.unsigned(1)? as i8).into()),
            Marker::I16 => Token::Signed((self.unsigned(2)? as i16).into()),
            Marker::I32 => Token::Signed((self.unsigned(4)? as i32).into()),
            Marker::I64 => Token::Signed(self.unsigned(8)? as i64),
            Marker::F32 => Token::Float(f32::from_bits(self.unsigned(4)? as u32).into()),
            Marker::F64 => Token::Float(f64::from_bits(self.unsigned(8)?)),
            Marker::FixStr(length) => self.text(length.into())?,
            Marker::Str8 | Marker::Str16 | Marker::Str32 => {
                let length = self.length(width)?;
                self.text(length)?
            }
            Marker::Bin8 | Marker::Bin16 | Marker::Bin32 => {
                let length = self.length(width)?;
                Token::Binary(self.take(length)?)
            }
            Marker::FixArray(length) => Token::Array(length.into()),
            Marker::Array16 | Marker::Array32 => Token::Array(self.length(width)?),
            Marker::FixMap(length) => Token::Map(length.into()),
            Marker::Map16 | Marker::Map32 => Token::Map(self.length(width)?),
            Marker::FixExt1 => Token::Extension(1),
            Marker::FixExt2 => Token::Extension(2),
            Marker::FixExt4 => Token::Extension(4),
            Marker::FixExt8 => Token::Extension(8),
            Marker::FixExt16 => Token::Extension(16),
            Marker::Ext8 | Marker::Ext16 | Marker::Ext32 => Token::Extension(self.length(width)?),
            Marker::Reserved => return Err(Cause::TypeMismatch(marker).into()),
        })
    }

    /// The next value's bytes and what follows them, if it is text of under 32 bytes, as most values are.
    #[inline]
    fn peek_short_text(&self) -> Option<(&'de [u8], &'de [u8])> {
        let (marker, rest) = self.rest.split_first()?;
        match Marker::from_u8(*marker) {
            Marker::FixStr(length) if !self.in_bytes => rest.split_at_checked(length.into()),
            _ => None,
        }
    }

    pub(super) fn nil(&mut self) -> Result<()> {
        match self.marker()? {
            Marker::Null => Ok(()),
            other => Err(Cause::TypeMismatch(other).into()),
        }
    }

    /// Nil, a truth or a number.
    #[inline(never)]
    fn scalar(&mut self) -> Result<Token<'de>> {
        let marker = self.next_marker().filter(|_| !self.in_bytes);
        match marker {
            None | Some(Marker::Null | Marker::True | Marker::False | Marker::F32 | Marker::F64) => {
                self.token()
            }
            Some(Marker::FixPos(_) | Marker::U8 | Marker::U16 | Marker::U32 | Marker::U64) => self.token(),
            Some(Marker::FixNeg(_) | Marker::I8 | Marker::I16 | Marker::I32 | Marker::I64) => self.token(),
            Some(other) => Err(Cause::TypeMismatch(other).into()),
        }
    }

    #[inline(never)]
    fn identifier(&mut self, expected: &dyn Expected) -> Result<Identifier<'de>> {
        self.bad_name = None;
        match self.token()? {
            Token::Text(name) => Ok(Identifier::Name(name.into())),
            Token::Unsigned(index) => Ok(Identifier::Index(index)),
            Token::Binary(bytes) => Ok(Identifier::Name(String::from_utf8_lossy(bytes))),
            Token::BadText(bytes, error) => {
                self.bad_name = Some(error);
                Ok(Identifier::Name(String::from_utf8_lossy(bytes)))
            }
            other => Err(other.instead_of(expected)),
        }
    }

    /// Reads an identifier as its index among `names`, looking from `likely` on first. An unknown name is `u64::MAX`.
    #[inline(never)]
    pub(super) fn index_among(
        &mut self,
        names: Names,
        likely: usize,
        expected: &dyn Expected,
    ) -> Result<u64> {
        if let Some((bytes, rest)) = self.peek_short_text()
            && let Some(later) = names.get(likely..)
            && let Some(offset) = later.iter().position(|name| name.as_bytes() == bytes)
        {
            self.rest = rest;
            return Ok((likely + offset) as u64);
        }
        self.stray_name = None;
        match self.identifier(expected)? {
            Identifier::Index(index) => Ok(index),
            Identifier::Name(name) => match names.iter().position(|known| *known == name) {
                Some(index) => Ok(index as u64),
                None => {
                    self.stray_name = Some(name);
                    Ok(u64::MAX)
                }
            },
        }
    }

    /// The error for an [index](Self::index_among) that a type has refused, by the name that it stood for.
    #[cold]
    #[inline(never)]
    pub(super) fn refused_index(
        &self,
        error: Error,
        names: Names,
        unknown: fn(&str, Names) -> Error,
    ) -> Error {
        match &self.stray_name {
            Some(name) => self.unknown_name(unknown(name, names)),
            None => error,
        }
    }

    /// An unknown name that is not even text is reported as that.
    #[cold]
    #[inline(never)]
    fn unknown_name(&self, error: Error) -> Error {
        self.bad_name.map_or(error, |bad| Cause::Utf8Error(bad).into())
    }

    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth == DEEPEST { Err(Cause::DepthLimitExceeded.into()) } else { Ok(()) }
    }

    #[inline(never)]
    fn enter(&mut self, token: Token<'de>, expected: &dyn Expected) -> Result<Open<'de>> {
        self.descend()?;
        match token {
            Token::Array(length) => Ok(Open { is_map: false, length, after_bytes: None }),
            Token::Map(length) => Ok(Open { is_map: true, length, after_bytes: None }),
            Token::Binary(bytes) => {
                self.in_bytes = true;
                let after_bytes = Some(std::mem::replace(&mut self.rest, bytes));
                Ok(Open { is_map: false, length: bytes.len() as u32, after_bytes })
            }
            other => Err(other.instead_of(expected)),
        }
    }

    /// Starts a struct, which can be a map or an array.
    #[inline(never)]
    pub(super) fn open_struct(&mut self, expected: &dyn Expected) -> Result<Open<'de>> {
        match self.token()? {
            token @ (Token::Map(_) | Token::Array(_) | Token::Binary(_)) => self.enter(token, expected),
            other => Err(other.instead_of(expected)),
        }
    }

    #[inline(never)]
    fn open_array(&mut self, expected: &dyn Expected) -> Result<Open<'de>> {
        let open = self.open_struct(expected)?;
        if open.is_map { Err(Token::Map(0).instead_of(expected)) } else { Ok(open) }
    }

    #[inline(never)]
    fn open_map(&mut self, expected: &dyn Expected) -> Result<Open<'de>> {
        match self.token()? {
            token @ Token::Map(_) => self.enter(token, expected),
            other => Err(other.instead_of(expected)),
        }
    }

    #[inline(never)]
    pub(super) fn close(&mut self, open: &Open<'de>, left: u32) -> Result<()> {
        self.depth -= 1;
        if let Some(rest) = open.after_bytes {
            self.rest = rest;
            self.in_bytes = false;
        } else if left > 0 {
            return Err(Cause::LengthMismatch(open.length - left).into());
        }
        Ok(())
    }

    fn items<T>(
        &mut self,
        open: Open<'de>,
        visit: impl FnOnce(&mut Items<'_, 'de>) -> Result<T>,
    ) -> Result<T> {
        let mut items = Items { reader: self, left: open.length };
        let value = visit(&mut items)?;
        let left = items.left;
        self.close(&open, left)?;
        Ok(value)
    }

    /// A byte of binary data can only be a number.
    fn refuse_byte(&mut self, expected: &dyn Expected) -> Result<()> {
        if self.in_bytes { Err(self.token()?.instead_of(expected)) } else { Ok(()) }
    }

    /// Whether an option has a value.
    #[inline(never)]
    fn open_option(&mut self, expected: &dyn Expected) -> Result<bool> {
        self.refuse_byte(expected)?;
        if matches!(self.next_marker(), None | Some(Marker::Null)) {
            self.marker()?;
            return Ok(false);
        }
        Ok(true)
    }

    /// Whether a variant has a value, in which case it is a map of one entry.
    #[inline(never)]
    fn open_enum(&mut self, expected: &dyn Expected) -> Result<bool> {
        self.refuse_byte(expected)?;
        if !matches!(self.next_marker(), Some(Marker::FixMap(_) | Marker::Map16 | Marker::Map32)) {
            return Ok(false);
        }
        match self.token()? {
            Token::Map(length) if length != 1 => Err(Cause::LengthMismatch(length).into()),
            _ => Ok(true),
        }
    }
}

macro_rules! scalars {
    ($($method:ident)*) => {$(
        #[inline(never)]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match self.scalar()? {
                Token::Bool(value) => visitor.visit_bool(value),
                Token::Unsigned(value) => visitor.visit_u64(value),
                Token::Signed(value) => visitor.visit_i64(value),
                Token::Float(value) => visitor.visit_f64(value),
                _ => visitor.visit_unit(),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Error;

    fn is_human_readable(&self) -> bool {
        false
    }

    #[inline(never)]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.token()? {
            Token::Nil => visitor.visit_unit(),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::Unsigned(value) => visitor.visit_u64(value),
            Token::Signed(value) => visitor.visit_i64(value),
            Token::Float(value) => visitor.visit_f64(value),
            Token::Text(text) => visitor.visit_borrowed_str(text),
            Token::BadText(bytes, error) => {
                visitor.visit_borrowed_bytes(bytes).map_err(|_: Error| Cause::Utf8Error(error).into())
            }
            Token::Binary(bytes) => visitor.visit_borrowed_bytes(bytes),
            token @ Token::Array(_) => {
                let open = self.enter(token, &visitor)?;
                self.items(open, |items| visitor.visit_seq(items))
            }
            token @ Token::Map(_) => {
                let open = self.enter(token, &visitor)?;
                self.items(open, |items| visitor.visit_map(items))
            }
            Token::Extension(length) => {
                // Nothing stored has a meaning for one, so it can only be passed over.
                let value = visitor.visit_newtype_struct(de::value::UnitDeserializer::<Error>::new())?;
                self.unsigned(1)?;
                self.take(length)?;
                Ok(value)
            }
        }
    }

    scalars!(deserialize_bool deserialize_f32 deserialize_f64);
    scalars!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    scalars!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);

    #[inline(never)]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let Some((bytes, rest)) = self.peek_short_text()
            && let Ok(text) = str::from_utf8(bytes)
        {
            self.rest = rest;
            return visitor.visit_borrowed_str(text);
        }
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any!(char str bytes byte_buf unit unit_struct ignored_any);

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.identifier(&visitor)? {
            Identifier::Name(name) => visitor.visit_str(&name).map_err(|error| self.unknown_name(error)),
            Identifier::Index(index) => visitor.visit_u64(index),
        }
    }

    #[inline(never)]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.open_option(&visitor)? { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.refuse_byte(&visitor)?;
        visitor.visit_newtype_struct(self)
    }

    #[inline(never)]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let open = self.open_array(&visitor)?;
        self.items(open, |items| visitor.visit_seq(items))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    #[inline(never)]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let open = self.open_map(&visitor)?;
        self.items(open, |items| visitor.visit_map(items))
    }

    #[inline(never)]
    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, names: Names, visitor: V) -> Result<V::Value> {
        let mut fields = Fields::open(self, names, &visitor)?;
        let mut result = visitor.visit_map(&mut fields);
        fields.finish(result.as_mut().err());
        result
    }

    #[inline(never)]
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, names: Names, visitor: V) -> Result<V::Value> {
        let has_value = self.open_enum(&visitor)?;
        visitor.visit_enum(Variant { reader: self, names, has_value })
    }
}

/// What is left of an array or a map.
struct Items<'a, 'de> {
    reader: &'a mut Reader<'de>,
    left: u32,
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    #[inline(never)]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if self.left == 0 {
            return Ok(None);
        }
        self.left -= 1;
        seed.deserialize(&mut *self.reader).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left as usize)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        seed.deserialize(&mut *self.reader)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left as usize)
    }
}
