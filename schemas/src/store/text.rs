//! A file's bytes as text, and the habits of the program that saved it: encoding, byte order mark and line endings.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::project::Encoding;
use crate::{AssetFile, Project};

/// Bytes that are not all text.
pub(super) struct NotText {
    /// The text before the first byte at fault.
    pub readable: String,
    pub message: String,
    pub hint: &'static str,
}

/// UTF-8, unless a byte order mark says otherwise.
pub(super) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, Encoding), NotText> {
    let (text, used, is_garbled) = UTF_8.decode(bytes);
    let fault = text.find('\0').into_iter().chain(is_garbled.then(|| text.find('\u{fffd}')).flatten()).min();
    if let Some(end) = fault {
        let readable = text[..end].to_owned();
        let message = format!("line {} is not {} text", 1 + readable.matches('\n').count(), used.name());
        return Err(NotText { readable, message, hint: "save the file again as UTF-8" });
    }
    let encoding = match encoding_rs::Encoding::for_bom(bytes) {
        None => Encoding::Utf8,
        Some(_) if used == UTF_16LE => Encoding::Utf16Le,
        Some(_) if used == UTF_16BE => Encoding::Utf16Be,
        Some(_) => Encoding::MarkedUtf8,
    };
    Ok((text, encoding))
}

fn with_windows_line_endings(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', "\r\n")
}

/// `text`, with Windows line endings if most lines of `model` have them.
pub(super) fn in_style_of(model: &str, text: String) -> String {
    let is_windows = 2 * model.matches("\r\n").count() >= model.matches('\n').count().max(1);
    if is_windows { with_windows_line_endings(&text) } else { text }
}

#[doc(hidden)]
impl AssetFile {
    /// The text as it is typed: with plain line endings.
    pub fn plain_text(&self) -> String {
        self.text.replace("\r\n", "\n")
    }

    /// This file with another text, in its own encoding and line endings.
    #[must_use]
    pub fn retyped(&self, text: String) -> Self {
        Self::parse(&self.path, self.kind, in_style_of(&self.text, text)).stored_like(self)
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
        let (mut lead, mut files) = (0_isize, self.files());
        while lead.unsigned_abs() <= files.len()
            && let Some(file) = files.next()
        {
            if let Some((line, _)) = file.text().split_once('\n') {
                lead += if line.ends_with('\r') { 1 } else { -1 };
            }
        }
        lead > 0
    }
}
