//! The shape of a RON text: where each value is, and which comments belong to it.

use std::ops::Range;

use crate::path::{FieldPath, Segment};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Outline {
    /// The file's one value, with the comments above it.
    pub root: Entry,
    pub footer: Vec<String>,
}

/// A field, an item of a list, or an entry of a map.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    pub key: Option<Node>,
    pub value: Node,
    /// From the key to the comma, with any `Some(…)` around the value.
    pub span: Range<usize>,
    pub above: Vec<String>,
    /// On the line where the entry ends.
    pub after: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Node {
    /// A number, string or word as written; for a group, the word before its bracket.
    pub text: String,
    pub group: Option<Group>,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Group {
    pub brackets: (char, char),
    pub entries: Vec<Entry>,
    /// After the last entry.
    pub closing: Vec<String>,
}

impl Node {
    /// What an error underlines: of a group, only the word or bracket that opens it.
    pub fn head(&self) -> Range<usize> {
        self.span.start..self.span.start + self.text.len().max(1)
    }

    pub fn entries(&self) -> &[Entry] {
        self.group.as_ref().map_or(&[], |group| &group.entries)
    }

    /// A string's contents.
    pub fn string(&self) -> Option<String> {
        self.text.ends_with(['"', '#']).then(|| ron::from_str(&self.text.replace("\r\n", "\n")).ok())?
    }

    fn child(&self, segment: Segment) -> Option<&Self> {
        match segment {
            Segment::Field(name) => {
                let is_field = |entry: &&Entry| {
                    entry.key.as_ref().is_some_and(|key| key.text.trim_start_matches("r#") == name)
                };
                self.entries().iter().find(is_field).map(|entry| &entry.value)
            }
            Segment::Index(index) => self.entries().get(index).map(|entry| &entry.value),
            Segment::Key(index) => self.entries().get(index)?.key.as_ref(),
        }
    }

    /// Where a byte of this string's contents is in the file.
    fn position_in_string(&self, offset: usize) -> usize {
        let Some(quote) = self.text.find('"') else { return self.span.start };
        let (mut written, mut meant) = (quote + 1, 0);
        while meant < offset && written < self.text.len() {
            let rest = &self.text[written..];
            let escape = (2..=10).filter(|_| quote == 0 && rest.starts_with('\\')).find_map(|length| {
                let character: String = ron::from_str(&format!("\"{}\"", rest.get(..length)?)).ok()?;
                Some((length, character.len()))
            });
            let plain = rest.chars().next().map_or(1, char::len_utf8);
            let line_break = rest.starts_with("\r\n").then_some((2, 1));
            let (in_file, in_string) = escape.or(line_break).unwrap_or((plain, plain));
            written += in_file;
            meant += in_string;
        }
        self.span.start + written
    }
}

impl Outline {
    /// `None` if the punctuation is wrong.
    pub fn of(text: &str) -> Option<Self> {
        super::scan::scan(text).ok()
    }

    /// The bytes of a field, or of the nearest thing around it that is written.
    pub fn span_of(&self, field: &FieldPath, in_formula: Option<Range<usize>>) -> Range<usize> {
        let mut node = &self.root.value;
        for segment in field.segments() {
            let Some(child) = node.child(*segment) else { break };
            node = child;
        }
        match in_formula {
            Some(part) if node.string().is_some() => {
                node.position_in_string(part.start)..node.position_in_string(part.end)
            }
            _ => node.head(),
        }
    }

    /// The entries that lead from the root to this byte. Space after an entry counts as part of it.
    pub fn entries_at(&self, position: usize) -> Vec<&Entry> {
        std::iter::successors(Some(&self.root), |outer| {
            let inner = outer.value.entries().iter().take_while(|entry| entry.span.start <= position).last();
            inner.filter(|_| position < outer.value.span.end)
        })
        .collect()
    }
}
