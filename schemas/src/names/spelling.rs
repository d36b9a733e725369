//! How names are compared, suggested and judged.

use unicode_normalization::UnicodeNormalization;

use crate::assets::NameKind;

/// The form in which names are compared: an `é` is the same in one character as in two, which is how macOS writes it.
pub fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { folded(name).collect() }
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    lowered(name.nfd()).nfc()
}

/// Letter by letter: `str::to_lowercase` treats a Greek sigma by its place in the word.
fn lowered(letters: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    letters.flat_map(char::to_lowercase).map(|c| if c == 'ς' { 'σ' } else { c })
}

/// The form in which names are numbered. Recordings hold those numbers, so it never changes.
pub fn caseless(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { lowered(name.chars()).collect() }
}

pub fn same_name(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || (!(a.is_ascii() && b.is_ascii()) && same_when_folded(a, b))
}

#[cold]
#[inline(never)]
fn same_when_folded(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

/// Where a name is in a list. A bundle may hold two that differ only in how they are composed, and then each is itself.
pub fn place_of(name: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<usize> {
    let mut in_another_form = None;
    for (place, other) in names.into_iter().enumerate() {
        if same_name(other.as_ref(), name) {
            if same_form(other.as_ref(), name) {
                return Some(place);
            }
            in_another_form.get_or_insert(place);
        }
    }
    in_another_form
}

/// Whether two names differ by case at most.
pub(crate) fn same_form(a: &str, b: &str) -> bool {
    a == b || a.eq_ignore_ascii_case(b) || (!(a.is_ascii() && b.is_ascii()) && same_when_lowered(a, b))
}

#[cold]
#[inline(never)]
fn same_when_lowered(a: &str, b: &str) -> bool {
    lowered(a.chars()).eq(lowered(b.chars()))
}

/// What to call a character that passes for a plain space, or for nothing at all.
pub(crate) fn unseen_character(c: char) -> Option<String> {
    let noun = match c {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => "a no-break space",
        '\u{1680}' | '\u{2000}'..='\u{200a}' | '\u{205f}' | '\u{3000}' => "a special space",
        '\u{200b}' | '\u{2060}' => "a zero-width space",
        '\u{ad}' => "a soft hyphen",
        '\u{feff}' => "a stray byte order mark",
        _ => return None,
    };
    Some(format!("{noun} (U+{:04X})", u32::from(c)))
}

/// The candidate that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest_among(name, &mut candidates.into_iter())
}

/// Apart from [`nearest`], so that it is compiled once.
fn nearest_among<'a>(name: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let name = fold(name);
    let tolerated = (name.chars().count() / 3).clamp(1, 6);
    let distance = |candidate: &str| {
        let candidate = fold(candidate);
        if candidate.len().abs_diff(name.len()) <= 4 * tolerated && name.len() < 256 {
            let slips = strsim::osa_distance(&name, &candidate);
            if slips <= tolerated {
                return Some(slips);
            }
        }
        let is_part = name.len() > 2 && (candidate.ends_with(&name) || candidate.starts_with(&name));
        is_part.then_some(tolerated + 1)
    };
    candidates.filter_map(|candidate| Some((distance(candidate)?, candidate))).min().map(|(_, name)| name)
}

/// A hint: the nearest candidate, or else all of them, or `advice` where there are none or too many.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>, advice: &str) -> String {
    hint_among(name, &mut candidates.into_iter(), advice)
}

/// Apart from [`did_you_mean`], so that it is compiled once.
#[cold]
fn hint_among(name: &str, candidates: &mut dyn Iterator<Item = &str>, advice: &str) -> String {
    let candidates: Vec<&str> = candidates.collect();
    match nearest(name, candidates.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if candidates.is_empty() || (candidates.len() > 12 && !advice.is_empty()) => advice.to_owned(),
        None => format!("choose from `{}`", candidates.join("`, `")),
    }
}

/// The most parts that a tag can have.
const DEEPEST_TAG: usize = 32;

/// Why `name` cannot be the name of such a thing, if it cannot. `None` as the kind is any file's name.
pub fn name_problem(kind: Option<NameKind>, name: &str) -> Option<String> {
    if kind.is_some_and(|kind| kind.asset_kind().is_none()) {
        return spelling_problem(kind, name);
    }
    spelling_problem(kind, name).map(|problem| problem + file_reason(name)).or_else(|| {
        Some(format!(
            "Windows keeps the name `{}` for a device, and cannot store such a file",
            device_in(name)?
        ))
    })
}

/// What to add to a problem with a file's name.
fn file_reason(name: &str) -> &'static str {
    if name.contains(['/', '\\']) {
        ", since that would put the file in another folder"
    } else if name.contains(['"', '<', '>', ':', '|', '?', '*']) || name.ends_with(['.', ' ']) {
        ", since Windows could not store it"
    } else {
        ""
    }
}

/// Windows goes by what is before the first dot.
fn device_in(name: &str) -> Option<&str> {
    let stem = name.split('.').next()?.trim_end();
    let (start, rest) = stem.split_at_checked(3)?;
    let is_one_of = |text: &str, words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    let is_digit = matches!(rest.as_bytes(), [b'0'..=b'9']) || matches!(rest, "¹" | "²" | "³");
    let is_device = is_one_of(stem, &["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"])
        || is_digit && is_one_of(start, &["COM", "LPT"]);
    is_device.then_some(stem)
}

/// Whether a name is one word of ASCII letters, digits and `_`, or with `has_parts` several between dots.
fn is_plain(name: &str, has_parts: bool) -> bool {
    let mut in_word = false;
    for byte in name.bytes() {
        if byte.is_ascii_alphanumeric() || byte == b'_' {
            in_word = true;
        } else if byte == b'.' && has_parts && in_word {
            in_word = false;
        } else {
            return false;
        }
    }
    in_word
}

/// As [`name_problem`], without what only a file system minds.
pub(crate) fn spelling_problem(kind: Option<NameKind>, name: &str) -> Option<String> {
    // Nearly every name is a short run of plain words, and a project can have many thousands.
    if name.len() <= 2 * DEEPEST_TAG && is_plain(name, kind == Some(NameKind::Tag)) {
        return None;
    }
    let is_file = kind.is_none_or(|kind| kind.asset_kind().is_some());
    let forbidden = match kind {
        _ if is_file => "\"/\\<>:|?*",
        Some(NameKind::Tag) => "\"',",
        _ => "\".",
    };
    if name.is_empty() {
        Some("a name cannot be empty".to_owned())
    } else if let Some(c) = name.chars().find(|c| c.is_control() || forbidden.contains(*c)) {
        Some(format!(
            "this name cannot hold `{}`",
            if c.is_control() { c.escape_default().to_string() } else { c.to_string() }
        ))
    } else if name.split('.').any(str::is_empty) {
        Some("a dot needs a word on each side".to_owned())
    } else if name.trim() != name || (!is_file && name.split('.').any(|part| part.trim() != part)) {
        Some("a name cannot start or end with a space".to_owned())
    } else if name.split('.').count() > DEEPEST_TAG {
        Some(format!("a name cannot have more than {DEEPEST_TAG} parts"))
    } else if is_file && name.len() > 200 {
        Some("a file's name cannot be longer than 200 bytes".to_owned())
    } else {
        None
    }
}
