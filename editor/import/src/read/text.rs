//! Bytes to text.

use encoding_rs::{
    BIG5, EUC_KR, Encoding, GBK, MACINTOSH, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_874, WINDOWS_1250,
    WINDOWS_1251, WINDOWS_1252, WINDOWS_1253, WINDOWS_1254, WINDOWS_1255, WINDOWS_1256, WINDOWS_1257,
    WINDOWS_1258,
};

use super::Format;
use crate::problem::excerpt;
use crate::{Choice, Place, Problem};

/// Those that a file is likely to be in, by what they are used for.
pub static ENCODINGS: [(&Encoding, &str); 18] = [
    (UTF_8, "Unicode"),
    (WINDOWS_1252, "Western"),
    (WINDOWS_1250, "Central European"),
    (WINDOWS_1251, "Cyrillic"),
    (GBK, "Simplified Chinese"),
    (BIG5, "Traditional Chinese"),
    (SHIFT_JIS, "Japanese"),
    (EUC_KR, "Korean"),
    (WINDOWS_1253, "Greek"),
    (WINDOWS_1254, "Turkish"),
    (WINDOWS_1255, "Hebrew"),
    (WINDOWS_1256, "Arabic"),
    (WINDOWS_1257, "Baltic"),
    (WINDOWS_1258, "Vietnamese"),
    (WINDOWS_874, "Thai"),
    (MACINTOSH, "Western, on a Mac"),
    (UTF_16LE, "Unicode"),
    (UTF_16BE, "Unicode"),
];

/// A byte order mark decides, or else the encoding that was chosen, or else UTF-8. Each line ends in `\n` alone.
pub fn decode(
    bytes: &[u8],
    chosen: Option<&'static Encoding>,
    format: &mut Format,
) -> Result<String, Problem> {
    let (text, encoding, is_garbled) = chosen.unwrap_or(UTF_8).decode(bytes);
    *format = Format::Text(encoding);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some(at) = text.find(|c| c == '\0' || is_garbled && c == '\u{fffd}') {
        let (place, message) =
            (Place::in_text(text.as_bytes(), at), format!("this line is not {} text", encoding.name()));
        return Err(match Encoding::for_bom(bytes) {
            Some(_) => Problem::error(place, message, "the file is damaged, so save or export it again"),
            None => Problem::error(place, message, "choose the file's encoding, or save it as UTF-8")
                .offering(ENCODINGS.map(|(encoding, _)| Choice::Encoding(encoding))),
        });
    }
    // The tools of DOS end a file with Ctrl+Z.
    Ok(text.trim_end_matches('\u{1a}').to_owned())
}

/// What a person needs to see to tell whether this is the file's encoding: its first words that are not plain ASCII.
/// `None` if the bytes are not text in it.
pub fn preview(bytes: &[u8], encoding: &'static Encoding) -> Option<String> {
    let text = decode(bytes, Some(encoding), &mut Format::Unknown).ok()?;
    let parts = text.split(['\n', '"', ',', ';', '\t']).filter(|part| !part.is_ascii());
    let telling: Vec<&str> = parts.take(8).map(str::trim).collect();
    Some(excerpt(&if telling.is_empty() { text.clone() } else { telling.join(", ") }))
}

/// Space, or one of the unseen characters that come along from web pages and joined files.
pub fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

pub fn tidied(text: &str) -> String {
    text.trim_matches(is_padding).replace('\u{a0}', " ")
}
