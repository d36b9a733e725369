//! Bytes to a table or an ini's entries. Nothing here knows the project.

mod delimited;
mod ini;
mod json;
mod number;
mod table;
mod text;
mod workbook;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::Encoding;

pub(crate) use ini::{Entry, TagEntries};
pub(crate) use number::{Numbers, is_number};
pub(crate) use table::{Cell, Row, Table};
pub use text::{ENCODINGS, preview};

use crate::limits::{self, FILE_BYTES};
use crate::problem::Problems;
use crate::{Options, Place, Problem};

/// What the bytes turned out to be.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Format {
    #[default]
    Unknown,
    Text(&'static Encoding),
    Workbook {
        sheets: Vec<String>,
        /// The one that was read.
        sheet: Option<String>,
    },
}

pub(crate) enum Source {
    Ini(TagEntries),
    Table(Table),
}

/// Reads no more of a file than it takes to refuse it as too large.
pub fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    let read = || {
        // Opening a pipe would wait for ever.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    read().map_err(|error| format!("cannot read {}: {error}", path.display()))
}

pub(crate) fn read(
    bytes: &[u8],
    options: &Options,
    format: &mut Format,
    problems: &mut Problems,
) -> Result<Source, Problem> {
    let refuse = |message: &str, hint: &str| Err(Problem::error(Place::FILE, message, hint));
    match bytes {
        _ if bytes.len() > FILE_BYTES => return Err(limits::too_large("this file", FILE_BYTES)),
        [b'P', b'K', 3, 4, ..] => return workbook::read(bytes, options, format).map(Source::Table),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            return refuse("this is an old .xls workbook, or has a password", "save it as a plain .xlsx");
        }
        [0xc1, 0x83, 0x2a, 0x9e, ..] => {
            return refuse("this is a .uasset", "export the table from Unreal as CSV or JSON");
        }
        _ => {}
    }
    let text = text::decode(bytes, options.encoding, format)?;
    if text.trim().is_empty() {
        refuse("this file is empty", "export it again")
    } else if ini::is_ini(&text) {
        ini::read(&text, problems).map(Source::Ini)
    } else if json::is_json(&text) {
        json::read(&text).map(Source::Table)
    } else {
        delimited::read(&text).map(Source::Table)
    }
}
