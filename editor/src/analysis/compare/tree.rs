//! Any asset as a tree of plain values, so that comparing needs no list of fields.
//!
//! JSON would not do: it tells no map from a struct, and a link to a field needs the field's own static name.

use gasworks_schemas::formula::number_text;
use serde::ser::{self, Serialize};

use crate::describe::units::Unit;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Tree {
    Leaf(String),
    /// A variant's name, around its contents.
    Variant(&'static str, Box<Tree>),
    /// Those that hold their default are left out.
    Fields(Vec<(&'static str, Tree)>),
    List(Vec<Tree>),
    Map(Vec<(String, Tree)>),
    /// Something that has a sentence of its own.
    Told(String, Box<Tree>),
}

/// Notes and drawing, which change nothing in play.
const NOISE: [&str; 3] = ["description", "layout", "frames"];

impl Tree {
    pub fn of(value: &(impl Serialize + ?Sized)) -> Self {
        value.serialize(Grower).unwrap_or(Self::Leaf(String::new()))
    }

    /// What is inside any sentence and any variant's name.
    pub fn bare(&self) -> &Self {
        match self {
            Self::Told(_, inside) | Self::Variant(_, inside) => inside.bare(),
            _ => self,
        }
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        let Self::Fields(fields) = self.bare() else { return None };
        fields.iter().find(|(key, _)| *key == name).map(|(_, it)| it)
    }

    /// A list's items, or a map's values, each with its key.
    pub fn members(&self) -> Vec<(&str, &Self)> {
        match self.bare() {
            Self::List(items) => items.iter().map(|item| ("", item)).collect(),
            Self::Map(entries) => entries.iter().map(|(key, it)| (key.as_str(), it)).collect(),
            _ => Vec::new(),
        }
    }

    pub fn words(&self) -> String {
        let joined = |parts: Vec<String>| parts.join(", ");
        match self {
            Self::Leaf(text) | Self::Told(text, _) => text.clone(),
            Self::Variant("Seconds", seconds) => format!("{} s", seconds.words()),
            Self::Variant("Turns", turns) => Unit::Turns.after(&turns.words()),
            Self::Variant(name, inside) if matches!(**inside, Self::Fields(_)) => {
                format!("{name}{}", inside.words())
            }
            Self::Variant(name, inside) => format!("{name}({})", inside.words()),
            Self::Fields(fields) => {
                format!(
                    "({})",
                    joined(fields.iter().map(|(key, it)| format!("{key}: {}", it.words())).collect())
                )
            }
            Self::List(items) => format!("[{}]", joined(items.iter().map(Self::words).collect())),
            Self::Map(entries) => {
                joined(entries.iter().map(|(key, it)| format!("{key}: {}", it.words())).collect())
            }
        }
    }
}

struct Grower;

/// A tree that is still being filled, and the variant that it belongs to.
struct Branch(Tree, Option<&'static str>);

type Error = std::fmt::Error;
type Grown = Result<Tree, Error>;

macro_rules! leaves {
    ($($method:ident($($value:ident: $type:ty),*) => $text:expr;)*) => {
        $(fn $method(self, $($value: $type),*) -> Grown { Ok(Tree::Leaf($text.to_string())) })*
    };
}

macro_rules! branches {
    ($($associated:ident, $method:ident($($value:ident: $type:ty),*) => $shape:ident, $variant:expr;)*) => {$(
        type $associated = Branch;
        fn $method(self, $($value: $type),*) -> Result<Branch, Error> { Ok(Branch(Tree::$shape(Vec::new()), $variant)) }
    )*};
}

type Name = &'static str;

impl ser::Serializer for Grower {
    type Ok = Tree;
    type Error = Error;

    leaves! {
        serialize_bool(it: bool) => it;
        serialize_i8(it: i8) => it;
        serialize_i16(it: i16) => it;
        serialize_i32(it: i32) => it;
        serialize_i64(it: i64) => it;
        serialize_u8(it: u8) => it;
        serialize_u16(it: u16) => it;
        serialize_u32(it: u32) => it;
        serialize_u64(it: u64) => it;
        serialize_f32(it: f32) => it;
        serialize_f64(it: f64) => number_text(it);
        serialize_char(it: char) => it;
        serialize_str(it: &str) => it;
        serialize_bytes(it: &[u8]) => it.escape_ascii();
        serialize_none() => "none";
        serialize_unit() => "none";
        serialize_unit_struct(name: Name) => name;
        serialize_unit_variant(_of: Name, _index: u32, name: Name) => name;
    }

    branches! {
        SerializeSeq, serialize_seq(_length: Option<usize>) => List, None;
        SerializeTuple, serialize_tuple(_length: usize) => List, None;
        SerializeTupleStruct, serialize_tuple_struct(_of: Name, _length: usize) => List, None;
        SerializeTupleVariant, serialize_tuple_variant(_of: Name, _index: u32, name: Name, _length: usize) => List, Some(name);
        SerializeMap, serialize_map(_length: Option<usize>) => Map, None;
        SerializeStruct, serialize_struct(_of: Name, _length: usize) => Fields, None;
        SerializeStructVariant, serialize_struct_variant(_of: Name, _index: u32, name: Name, _length: usize) => Fields, Some(name);
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Grown {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Grown {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        name: Name,
        value: &T,
    ) -> Grown {
        Ok(Tree::Variant(name, Tree::of(value).into()))
    }
}

impl Branch {
    fn add(&mut self, key: Name, value: Tree) {
        match &mut self.0 {
            Tree::Fields(fields) if !NOISE.contains(&key) => fields.push((key, value)),
            Tree::List(items) => items.push(value),
            Tree::Map(entries) if key == "key" => entries.push((value.words(), value)),
            Tree::Map(entries) => entries.last_mut().into_iter().for_each(|last| last.1 = value.clone()),
            _ => {}
        }
    }
}

macro_rules! filled_by {
    ($($shape:ident: $($method:ident($($key:ident)?) => $name:expr),*;)*) => {$(
        impl ser::$shape for Branch {
            type Ok = Tree;
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<(), Error> {
                self.add($name, Tree::of(value));
                Ok(())
            })*

            fn end(self) -> Grown {
                Ok(match self.1 {
                    Some(name) => Tree::Variant(name, self.0.into()),
                    None => self.0,
                })
            }
        }
    )*};
}

filled_by! {
    SerializeSeq: serialize_element() => "";
    SerializeTuple: serialize_element() => "";
    SerializeTupleStruct: serialize_field() => "";
    SerializeTupleVariant: serialize_field() => "";
    SerializeMap: serialize_key() => "key", serialize_value() => "value";
    SerializeStruct: serialize_field(key) => key;
    SerializeStructVariant: serialize_field(key) => key;
}
