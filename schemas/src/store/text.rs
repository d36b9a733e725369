//! A file's bytes as text, and the habits of the program that saved it: encoding, byte order mark and line endings.

use std::borrow::Cow;

use crate::project::Encoding;
use crate::{AssetFile, Project};

const MARK: char = '\u{feff}';

/// Bytes that are not all text.
pub(super) struct NotText {
    /// The text before the first byte at fault.
    pub readable: String,
    pub message: String,
    pub hint: &'static str,
}

/// The text keeps its byte order mark, so that [`encode`] gives the same bytes back.
pub(super) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, Encoding), NotText> {
    let wide = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let characters = char::decode_utf16(pairs.iter().copied().map(unit));
        let text: String = characters.map_while(Result::ok).collect();
        (odd.is_empty() && text.encode_utf16().count() == pairs.len(), Cow::Owned(text))
    };
    // RON starts with an ASCII character, which in UTF-16 has a zero byte.
    let (encoding, (is_whole, text)) = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => (Encoding::Utf16Le, wide(u16::from_le_bytes)),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => (Encoding::Utf16Be, wide(u16::from_be_bytes)),
        _ => match str::from_utf8(bytes) {
            Ok(text) => (Encoding::Utf8, (true, text.into())),
            Err(error) => (Encoding::Utf8, (false, String::from_utf8_lossy(&bytes[..error.valid_up_to()]))),
        },
    };
    let end = text.find('\0');
    if is_whole && end.is_none() {
        return Ok((text, encoding));
    }
    let readable = text[..end.unwrap_or(text.len())].to_owned();
    let (name, hint) = match encoding {
        Encoding::Utf8 if !bytes.contains(&0) => {
            ("UTF-8", "the file seems to be in a Windows code page (ANSI), so save it again as UTF-8")
        }
        Encoding::Utf8 => ("UTF-8", "save the file again as UTF-8"),
        Encoding::Utf16Le | Encoding::Utf16Be => ("UTF-16", "save the file again as UTF-8"),
    };
    let message = format!("line {} is not {name} text", 1 + readable.matches('\n').count());
    Err(NotText { readable, message, hint })
}

pub(super) fn encode(text: &str, encoding: Encoding) -> Cow<'_, [u8]> {
    match encoding {
        Encoding::Utf8 => text.as_bytes().into(),
        Encoding::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Encoding::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}

fn with_windows_line_endings(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', "\r\n")
}

/// `text` with the byte order mark of `model`, and with Windows line endings if most of its lines have them.
pub(super) fn in_style_of(model: &str, mut text: String) -> String {
    if 2 * model.matches("\r\n").count() >= model.matches('\n').count().max(1) {
        text = with_windows_line_endings(&text);
    }
    if model.starts_with(MARK) && !text.starts_with(MARK) {
        text.insert(0, MARK);
    }
    text
}

#[doc(hidden)]
impl AssetFile {
    /// The text as it is typed: with no byte order mark, and with plain line endings.
    pub fn plain_text(&self) -> String {
        self.text.trim_start_matches(MARK).replace("\r\n", "\n")
    }

    /// This file with another text, in its own encoding and line endings.
    #[must_use]
    pub fn retyped(&self, text: String) -> Self {
        Self::decoded(&self.path, self.kind, in_style_of(&self.text, text), self.encoding)
    }

    #[must_use]
    pub fn with_windows_line_endings(&self) -> Self {
        self.retyped(with_windows_line_endings(&self.text))
    }
}

#[doc(hidden)]
impl Project {
    /// Whether most files have them, going by the first line of each.
    pub fn has_windows_line_endings(&self) -> bool {
        let first_lines = self.files().filter_map(|file| file.text().split_once('\n'));
        first_lines.map(|(line, _)| if line.ends_with('\r') { 1 } else { -1 }).sum::<i64>() > 0
    }
}
