//! The frame around bundles and saved worlds: eight bytes of magic, a version, a CRC-32, then MessagePack.

mod fields;
mod reader;

use serde::de::DeserializeOwned;
use serde::ser::{Serialize, SerializeSeq, Serializer};

use crate::DecodeError;
pub(crate) use reader::Reader;

/// Deeper than any asset that the store reads, and shallow enough for a small stack.
pub(crate) const DEEPEST: usize = 128;

pub(crate) struct Envelope {
    pub noun: &'static str,
    pub magic: &'static [u8; 8],
    pub version: u32,
}

impl Envelope {
    /// Fields are written by name, so a later version can add some and still read this one.
    pub fn seal(&self, contents: &impl Serialize) -> Vec<u8> {
        let list = as_only_item(contents).expect("plain data always encodes into a Vec");
        // A list of one has a single byte before its item.
        let body = &list[1..];
        [&self.magic[..], &self.version.to_le_bytes(), &crc32fast::hash(body).to_le_bytes(), body].concat()
    }

    pub fn open<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, DecodeError> {
        contents(self.body(bytes)?)
    }

    /// The MessagePack, once the frame is found to be whole.
    pub fn body<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], DecodeError> {
        let damaged = |how: &str| DecodeError::Damaged(how.to_owned());
        let rest = bytes.strip_prefix(self.magic).ok_or(DecodeError::WrongKind(self.noun))?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(|| damaged("it is cut short"))?;
        match u32::from_le_bytes(*version) {
            0 => return Err(damaged("its version is 0")),
            found if found > self.version => {
                return Err(DecodeError::Newer { found, supported: self.version });
            }
            _ => {}
        }
        let (checksum, body) = rest.split_first_chunk().ok_or_else(|| damaged("it is cut short"))?;
        if u32::from_le_bytes(*checksum) != crc32fast::hash(body) {
            return Err(damaged("its checksum is wrong"));
        }
        Ok(body)
    }
}

/// `rmp_serde` writes the items of a list of unknown length with a serializer of another type, for which every stored
/// type is compiled in any case. Starting inside such a list keeps them from being compiled for a second one.
fn as_only_item(item: &impl Serialize) -> Result<Vec<u8>, rmp_serde::encode::Error> {
    let mut serializer = rmp_serde::Serializer::new(Vec::new()).with_struct_map();
    let mut list = serializer.serialize_seq(None)?;
    list.serialize_element(item)?;
    list.end()?;
    Ok(serializer.into_inner())
}

pub(crate) fn contents<T: DeserializeOwned>(body: &[u8]) -> Result<T, DecodeError> {
    T::deserialize(&mut Reader::new(body)).map_err(|error| DecodeError::Damaged(error.to_string()))
}
