//! The shape of a RON text: where each value is, and which comments belong to it.

use std::ops::Range;

use crate::path::{FieldPath, Segment};

/// Deeper than anything that `ron` accepts here; it only bounds the stack.
const DEEPEST: usize = 128;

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
    pub fn entries(&self) -> &[Entry] {
        self.group.as_ref().map_or(&[], |group| &group.entries)
    }

    /// A string's contents.
    pub fn string(&self) -> Option<String> {
        self.text.ends_with(['"', '#']).then(|| ron::from_str(&self.text).ok())?
    }

    fn child(&self, segment: Segment) -> Option<&Self> {
        match segment {
            Segment::Field(name) => {
                let is_field = |entry: &&Entry| entry.key.as_ref().is_some_and(|key| key.text == name);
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
            let (in_file, in_string) = escape.unwrap_or((plain, plain));
            written += in_file;
            meant += in_string;
        }
        self.span.start + written
    }
}

impl Outline {
    /// `None` if the brackets or quotes do not match.
    pub fn of(text: &str) -> Option<Self> {
        let mut scanner = Scanner { text, at: 0, comments: Vec::new() };
        scanner.skip()?;
        while scanner.eat("#!") {
            // An attribute, which switches on an extension that canonical text does not need.
            scanner.node(0)?;
            scanner.skip()?;
        }
        let root = scanner.entry(0)?;
        (scanner.at == text.len()).then(|| Self { root, footer: scanner.take_comments() })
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
            _ if node.group.is_some() => node.span.start..node.span.start + node.text.len().max(1),
            _ => node.span.clone(),
        }
    }

    /// The innermost entry with a key that holds this byte.
    pub fn keyed_entry_at(&self, position: usize) -> Option<(&Node, &Node)> {
        let (mut node, mut found) = (&self.root.value, None);
        let holds = |entry: &&Entry| {
            (entry.key.as_ref().unwrap_or(&entry.value).span.start..=entry.value.span.end).contains(&position)
        };
        while let Some(entry) = node.entries().iter().find(holds) {
            node = &entry.value;
            found = entry.key.as_ref().map(|key| (key, node)).or(found);
        }
        found
    }
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    /// Comments that nothing has claimed yet, each with whether it starts its line.
    comments: Vec<(String, bool)>,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest().starts_with(symbol);
        self.at += if found { symbol.len() } else { 0 };
        found
    }

    fn take_comments(&mut self) -> Vec<String> {
        self.comments.drain(..).map(|(comment, _)| comment).collect()
    }

    /// Passes white space and comments.
    fn skip(&mut self) -> Option<()> {
        loop {
            let rest = self
                .rest()
                .trim_start_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200e}\u{200f}".contains(c));
            let start = self.text.len() - rest.len();
            let starts_line = self.text[..start].trim_end_matches([' ', '\t']).ends_with('\n');
            let length = match rest.get(..2) {
                Some("//") => rest.find('\n').unwrap_or(rest.len()),
                Some("/*") => block_comment_length(rest)?,
                _ => 0,
            };
            self.at = start + length;
            if length == 0 {
                return Some(());
            }
            self.comments.push((rest[..length].trim_end().replace("\r\n", "\n"), starts_line));
        }
    }

    fn entry(&mut self, depth: usize) -> Option<Entry> {
        let mut above = self.take_comments();
        let mut key = None;
        let mut value = self.node(depth)?;
        self.skip()?;
        if self.eat(":") {
            self.skip()?;
            above.extend(self.take_comments());
            key = Some(std::mem::replace(&mut value, self.node(depth)?));
            self.skip()?;
        }
        if self.eat(",") {
            self.skip()?;
        }
        let mut same_line = self.comments.iter().take_while(|(_, starts_line)| !starts_line).count();
        if self.text[..self.at].trim_end_matches([' ', '\t']).ends_with("*/")
            && !self.rest().starts_with([')', ']', '}'])
        {
            // A block comment right before the next value describes that value.
            same_line =
                same_line.min(self.comments.len().saturating_sub(usize::from(!self.rest().is_empty())));
        }
        let after = self.comments.drain(..same_line).map(|(comment, _)| comment).collect();
        Some(Entry { key, value, above, after })
    }

    fn node(&mut self, depth: usize) -> Option<Node> {
        let start = self.at;
        self.at += atom_length(self.rest())?;
        let mut node = Node { text: self.text[start..self.at].to_owned(), group: None, span: start..self.at };
        if !node.text.is_empty() {
            self.skip()?;
        }
        let opens = |(open, _): &(char, char)| {
            self.rest().starts_with(*open) && (*open == '(' || node.text.is_empty())
        };
        let Some(brackets) = [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find(opens) else {
            return (!node.text.is_empty()).then_some(node);
        };
        self.at += 1;
        self.skip()?;
        let mut entries = Vec::new();
        while !self.eat(brackets.1.encode_utf8(&mut [0])) {
            entries.push(self.entry((depth < DEEPEST).then_some(depth + 1)?)?);
        }
        if node.text == "Some" && entries.len() == 1 {
            let Entry { value, above, after, .. } = entries.pop()?;
            self.comments.splice(..0, above.into_iter().chain(after).map(|comment| (comment, false)));
            return Some(value);
        }
        node.span.end = self.at;
        node.group = Some(Group { brackets, entries, closing: self.take_comments() });
        Some(node)
    }
}

fn block_comment_length(text: &str) -> Option<usize> {
    let (mut at, mut depth) = (0, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (at, depth) = (at + 2, depth + 1),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
}

/// The length of the string, number or word that `text` starts with.
fn atom_length(text: &str) -> Option<usize> {
    if let Some(raw) = text.strip_prefix('r')
        && let Some(contents) = raw.trim_start_matches('#').strip_prefix('"')
    {
        let end = format!("\"{}", &raw[..raw.len() - contents.len() - 1]);
        return Some(text.len() - contents.len() + contents.find(&end)? + end.len());
    }
    if let Some(quote @ (b'"' | b'\'')) = text.bytes().next() {
        let mut at = 1;
        while *text.as_bytes().get(at)? != quote {
            at += if text.as_bytes()[at] == b'\\' { 2 } else { 1 };
        }
        return Some(at + 1);
    }
    Some(text.find(|c: char| c.is_whitespace() || "()[]{}:,/\"".contains(c)).unwrap_or(text.len()))
}
