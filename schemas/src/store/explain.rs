//! `ron`'s errors, tied to the entry at fault and put in a designer's words.

use std::ops::Range;

use ron::Error;
use ron::error::{Position, SpannedError};

use super::Fault;
use super::outline::{Entry, Node, Outline};
use super::read::deserialize;
use crate::assets::AssetKind;
use crate::names::did_you_mean;

/// No field or choice is called this, so `ron` answers it with those that there are.
const NONSENSE: &str = "_";

/// An error in a text whose punctuation is right.
pub(super) struct Misreading<'a> {
    kind: AssetKind,
    text: &'a str,
    error: Error,
    position: usize,
    /// From the root to just above `entry`.
    outer: Vec<&'a Entry>,
    entry: &'a Entry,
}

impl<'a> Misreading<'a> {
    pub fn new(kind: AssetKind, text: &'a str, outline: &'a Outline, error: SpannedError) -> Self {
        let (start, end) = (offset(text, error.span.start), offset(text, error.span.end));
        // These are found at the closing bracket, and belong to the whole group.
        let is_of_group =
            matches!(error.code, Error::MissingStructField { .. } | Error::ExpectedDifferentLength { .. });
        // `ron`'s span starts where it last stood, which can be before white space and comments.
        let written = text[start.min(end)..end].trim_start();
        let position = if is_of_group || written.starts_with('/') { end } else { end - written.len() };
        let mut outer = outline.entries_at(position);
        outer.retain(|entry| !is_of_group || position < entry.value.span.end);
        let entry = outer.pop().unwrap_or(&outline.root);
        Self { kind, text, error: error.code, position, outer, entry }
    }

    /// Whether it only misses a field that was left out, having been reported as misspelt or wrong.
    pub fn follows_from(&self, unread: &[Range<usize>]) -> bool {
        let Node { span, .. } = &self.entry.value;
        let is_own_field = |part: &Range<usize>| {
            span.contains(&part.start)
                && !self.entry.value.entries().iter().any(|field| field.span.contains(&part.start))
        };
        matches!(self.error, Error::MissingStructField { .. }) && unread.iter().any(is_own_field)
    }

    /// The smallest field or item that the rest can be read without.
    pub fn part_to_leave_out(&self) -> Option<Range<usize>> {
        let mut part = self.entry;
        for owner in self.outer.iter().rev() {
            let is_list = owner.value.group.as_ref().is_some_and(|group| group.brackets.0 == '[');
            if part.key.is_some() || is_list {
                return Some(part.span.clone());
            }
            part = owner;
        }
        None
    }

    /// The key or the value at fault.
    fn node(&self) -> &'a Node {
        let key = self.entry.key.as_ref().filter(|key| self.position <= key.span.end);
        key.unwrap_or(&self.entry.value)
    }

    pub fn fault(&self) -> Fault {
        let node = self.node();
        let (message, hint) = match &self.error {
            Error::ExceededRecursionLimit => return Fault::too_deep(node.head()),
            Error::NoSuchStructField { expected, found, .. } => {
                let hint = did_you_mean(found, expected.iter().copied(), "");
                (format!("no field `{found}` here"), hint)
            }
            Error::NoSuchEnumVariant { expected, found, .. } => {
                let hint = did_you_mean(found, expected.iter().copied(), "");
                (format!("`{found}` is not one of the choices here"), hint)
            }
            Error::MissingStructField { field, .. } => {
                (format!("the field `{field}` is missing"), format!("add `{field}: …`"))
            }
            Error::DuplicateStructField { field, .. } => {
                (format!("the field `{field}` is written twice"), "remove one".to_owned())
            }
            Error::InvalidEscape(_) => (
                "this text has a `\\` that escapes nothing".to_owned(),
                "write `\\\\` for a backslash".to_owned(),
            ),
            Error::ExpectedStructLike if node.group.is_none() && self.position >= node.span.end => {
                (format!("`{}` needs round brackets", node.text), format!("write `{}(…)`", node.text))
            }
            _ => (format!("`{}` cannot go here", shortened(node)), self.what_goes_here(node)),
        };
        Fault::new(node.head(), message, hint)
    }

    fn what_goes_here(&self, node: &Node) -> String {
        let advice = match &self.error {
            Error::InvalidValueForType { expected, .. } => return format!("write {expected}"),
            Error::ExpectedDifferentStructName { expected, .. } if self.outer.is_empty() => {
                return format!("write `{expected}(…)`, or just the round brackets");
            }
            Error::ExpectedDifferentStructName { .. } if node.group.is_some() => {
                "leave out the word before the bracket"
            }
            Error::ExpectedString => "write text in double quotes, like \"Health\"",
            _ if node.text.starts_with('\'') => "write text and formulas in double quotes",
            Error::ExpectedFloat | Error::ExpectedInteger => "write a number, like 12 or 0.5",
            Error::ExpectedBoolean => "write `true` or `false`",
            Error::ExpectedArray => "write a list, in square brackets: [a, b]",
            Error::ExpectedMap => "write a map, like {\"name\": value}",
            Error::ExpectedMapColon => "write `name: value`",
            Error::ExpectedDifferentLength { .. } => "write two numbers, like (1, 10)",
            Error::ExpectedStructLikeEnd if self.entry.key.is_none() => {
                "the brackets hold one value too many"
            }
            Error::ExpectedComma | Error::ExpectedStructLikeEnd if node.group.is_some() => {
                "leave out the brackets"
            }
            Error::UnexpectedChar(')') => "write a value between the brackets",
            _ => return self.choices(node),
        };
        advice.to_owned()
    }

    /// Asks `ron` which choices or fields it would take in the node's place.
    fn choices(&self, node: &Node) -> String {
        let answer_to = |stand_in: &str| {
            let mut text = self.text.to_owned();
            text.replace_range(node.span.clone(), stand_in);
            deserialize(self.kind, &text).err().map(|error| error.code)
        };
        let word = node.string().unwrap_or_default();
        match [NONSENSE.to_owned(), format!("({NONSENSE}: 0)"), "()".to_owned()].map(|text| answer_to(&text))
        {
            [Some(Error::NoSuchEnumVariant { expected, found, .. }), ..] if found == NONSENSE => {
                match expected.iter().find(|choice| **choice == word) {
                    Some(choice) => format!("write `{choice}`, without quotes"),
                    None => did_you_mean(&word, expected.iter().copied(), ""),
                }
            }
            [Some(Error::NoSuchStructField { found, .. }), ..] if found == NONSENSE => match self.entry.key {
                Some(_) => "write a field's name without quotes".to_owned(),
                None => "put its field's name before it: `name: value`".to_owned(),
            },
            [_, Some(Error::NoSuchStructField { expected, found, .. }), _] if found == NONSENSE => {
                let field = expected.iter().find(|field| **field != "description").unwrap_or(&"name");
                format!("write fields in round brackets, like ({field}: …)")
            }
            [.., Some(Error::ExpectedDifferentLength { .. })] => "write two numbers, like (1, 10)".to_owned(),
            _ => "write a plain number with no unit, or put text and formulas in double quotes".to_owned(),
        }
    }
}

fn offset(text: &str, Position { line, col }: Position) -> usize {
    let line_start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let column = text[line_start..].char_indices().nth(col.saturating_sub(1));
    column.map_or(text.len(), |(at, _)| line_start + at)
}

/// A value as a message quotes it.
fn shortened(node: &Node) -> String {
    let start: String = node.text.chars().take_while(|c| !c.is_control()).take(40).collect();
    let more = if start.len() < node.text.len() { "…" } else { "" };
    match &node.group {
        Some(group) if group.entries.is_empty() => format!("{start}{}{}", group.brackets.0, group.brackets.1),
        Some(group) => format!("{start}{}…{}", group.brackets.0, group.brackets.1),
        None => format!("{start}{more}"),
    }
}
