//! Refuses a file that is past a limit, before the work that the limit is there to prevent.

use super::Fault;
use super::outline::Outline;
use super::scan::{atom_length, block_comment_length};
use crate::assets::Asset;
use crate::limits::{
    LARGEST_FILE, MAX_FORMULA_BYTES, MAX_LOCAL_NAMES, MAX_VALUES, excess_in, excess_in_formulas, grouped,
};

/// By byte: whether it can open a comment, a string or a group, or part two values.
const NOTABLE: [bool; 256] = {
    let mut table = [false; 256];
    let mut rest = b"/\"'r([{,".as_slice();
    while let [byte, others @ ..] = rest {
        table[*byte as usize] = true;
        rest = others;
    }
    table
};

/// The fields, items, entries and comments in a text, or `None` if they are too many. It allocates nothing.
pub(super) fn values_in(text: &str) -> Option<usize> {
    let (bytes, mut at, mut values, mut expects_value) = (text.as_bytes(), 0, 0, false);
    while at < bytes.len() && values <= MAX_VALUES {
        // A file is mostly indentation and plain words.
        let rest = &bytes[at..];
        at += if expects_value {
            rest.iter().take_while(|byte| byte.is_ascii_whitespace()).count()
        } else {
            rest.iter().take_while(|byte| !NOTABLE[usize::from(**byte)]).count()
        };
        if at == bytes.len() {
            break;
        }
        let (length, is_comment) = match bytes[at..] {
            [b'/', b'/', ..] => (text[at..].find('\n'), true),
            [b'/', b'*', ..] => (block_comment_length(&text[at..]), true),
            [b'"' | b'\'', ..] | [b'r', b'"' | b'#', ..] => (atom_length(&text[at..]), false),
            _ => (Some(1), false),
        };
        if is_comment {
            values += 1;
        } else if !bytes[at].is_ascii_whitespace() {
            values += usize::from(expects_value && !matches!(bytes[at], b')' | b']' | b'}'));
            expects_value = matches!(bytes[at], b'(' | b'[' | b'{' | b',');
        }
        at = length.map_or(bytes.len(), |length| at + length);
    }
    (values <= MAX_VALUES).then_some(values)
}

pub(super) fn too_many_bytes() -> Fault {
    Fault::new(0..0, format!("this file is larger than {} MiB", LARGEST_FILE >> 20), "split it up")
}

pub(super) fn too_many_values() -> Fault {
    let message = format!("this file has more than {} values and comments", grouped(MAX_VALUES as u64));
    Fault::new(0..0, message, "split it up")
}

/// `asset` is what `text`, with so many `values`, holds.
pub(super) fn excess(asset: &Asset, text: &str, values: usize) -> Option<Fault> {
    let is_large = values > MAX_LOCAL_NAMES || text.len() > MAX_FORMULA_BYTES;
    let excess = excess_in(asset).or_else(|| is_large.then(|| excess_in_formulas(&mut asset.clone()))?)?;
    let span = Outline::of(text).map_or(0..0, |outline| outline.span_of(&excess.field, None));
    Some(Fault::new(span, excess.message, excess.hint))
}
