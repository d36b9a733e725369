//! Bytes to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::Format;
use crate::problem::{Problems, Quoted};
use crate::{Choice, Place, Problem};

/// Every line of the text ends in `\n` alone.
pub fn decode(
    bytes: &[u8],
    chosen: Option<&'static Encoding>,
    format: &mut Format,
    problems: &mut Problems,
) -> Result<String, Problem> {
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let known = marked.or(chosen).or(match bytes {
        [1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, ..] => Some(UTF_16BE),
        _ => str::from_utf8(bytes).is_ok().then_some(UTF_8),
    });
    let encoding = known.unwrap_or_else(|| guess(bytes));
    *format = Format::Text(encoding);
    let (text, _, is_garbled) = encoding.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (name, place) = (encoding.name(), |at: usize| Place::in_text(text.as_bytes(), at));
    if let Some(at) = text.find('\0') {
        return Err(Problem::error(
            place(at),
            "this line holds a NUL, so it is not text",
            "save the file as UTF-8",
        ));
    }
    if let Some(at) = text.find('\u{fffd}').filter(|_| is_garbled) {
        let hint = "choose the file's encoding, or save it as UTF-8";
        return Err(Problem::error(place(at), format!("this line is not valid {name}"), hint));
    }
    if let Some(at) = text.find(|c: char| !c.is_ascii()).filter(|_| known.is_none()) {
        let start = text[..at].rfind(['\n', '"', ',', ';', '\t']).map_or(0, |before| before + 1);
        let reading = Quoted(text[start..].split(['\n', '"', ',', ';', '\t']).next().unwrap_or_default());
        let message = format!("this file is not UTF-8; in {name}, its likeliest encoding, it says {reading}");
        let hint = "confirm the encoding or choose another, or save the file as UTF-8";
        problems.guessed_encoding =
            Some(Problem::warning(place(at), message, hint).offering([Choice::Encoding(encoding)]));
        if is_partly_utf_8(bytes) {
            problems.require_known_encoding();
        }
    }
    // The tools of DOS end a file with Ctrl+Z.
    Ok(text.trim_end_matches('\u{1a}').to_owned())
}

/// Without padding, and without the unseen characters that come along from web pages and joined files.
pub fn tidied(text: &str) -> String {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}');
    text.trim_matches(is_padding).replace('\u{a0}', " ")
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    const ENOUGH: usize = 1 << 16;
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(64);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..bytes.len().min(start + ENOUGH)], bytes.len() <= start + ENOUGH);
    detector.guess(None, Utf8Detection::Deny)
}

/// As after edits in two programs. No one encoding reads such a file right.
fn is_partly_utf_8(bytes: &[u8]) -> bool {
    bytes.split(|byte| *byte == b'\n').any(|line| !line.is_ascii() && str::from_utf8(line).is_ok())
}
