//! Text to an [`Outline`], or to the first slip in its punctuation.

use super::Fault;
use super::outline::{Entry, Group, Node, Outline};
use crate::names::unseen_character;

/// Deeper than anything that `ron` accepts here; it only bounds the stack.
const DEEPEST: usize = 128;

const CLOSERS: [char; 3] = [')', ']', '}'];

pub(super) fn scan(text: &str) -> Result<Outline, Fault> {
    if text.len() > crate::limits::MAX_VALUES && super::bounds::values_in(text).is_none() {
        return Err(super::bounds::too_many_values());
    }
    let mut scanner = Scanner { text, at: 0, comments: Vec::new() };
    scanner.skip()?;
    scanner.attributes()?;
    if scanner.rest().is_empty() {
        return Err(Fault::new(0..0, "this file is empty", "write `()` for an asset with nothing in it"));
    }
    let root = scanner.entry(0)?;
    if let Some(key) = &root.key {
        return Err(Fault::new(
            key.head(),
            "an asset starts with `(`",
            "put round brackets around its fields",
        ));
    }
    if !scanner.rest().is_empty() {
        let hint = "remove it, or look for a `)` too many";
        return Err(scanner.fault("there is text after the asset's closing bracket", hint));
    }
    Ok(Outline { root, footer: scanner.take_comments() })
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

    fn fault(&self, message: impl Into<String>, hint: impl Into<String>) -> Fault {
        Fault::new(self.at..self.at + 1, message, hint)
    }

    fn take_comments(&mut self) -> Vec<String> {
        self.comments.drain(..).map(|(comment, _)| comment).collect()
    }

    /// Passes white space and comments.
    fn skip(&mut self) -> Result<(), Fault> {
        loop {
            let rest = self.rest().trim_start_matches(is_space);
            self.at = self.text.len() - rest.len();
            if let Some(unseen) = rest.chars().next().and_then(unseen_character) {
                let hint =
                    "replace each one with a plain space; they come along with text from web pages and chats";
                return Err(self.fault(format!("this is {unseen}, which cannot go between values"), hint));
            }
            let length = match rest.get(..2) {
                Some("//") => rest.find('\n').unwrap_or(rest.len()),
                Some("/*") => block_comment_length(rest)
                    .ok_or_else(|| self.fault("this comment is never closed", "end it with `*/`"))?,
                _ => return Ok(()),
            };
            let starts_line = self.text[..self.at].trim_end_matches([' ', '\t']).ends_with('\n');
            let mut comment: String =
                rest[..length].split('\n').flat_map(|line| [line.trim_end(), "\n"]).collect();
            comment.pop();
            self.comments.push((comment, starts_line));
            self.at += length;
        }
    }

    /// Passes each `#![…]`, which switches on an extension that canonical text does not need.
    fn attributes(&mut self) -> Result<(), Fault> {
        while self.rest().starts_with('#') {
            let not_a_comment = self.not_a_comment();
            self.at += 1;
            self.skip()?;
            if !self.eat("!") {
                return Err(not_a_comment);
            }
            while let Some(c) = self.rest().chars().next() {
                self.at += c.len_utf8();
                self.skip()?;
                if c == ']' {
                    break;
                }
            }
        }
        Ok(())
    }

    fn not_a_comment(&self) -> Fault {
        self.fault("`#` does not start a comment", "write `//`")
    }

    fn entry(&mut self, depth: usize) -> Result<Entry, Fault> {
        let (start, mut above, mut key) = (self.at, self.take_comments(), None);
        let mut value = self.node(depth)?;
        self.skip()?;
        if self.eat(":") {
            self.skip()?;
            above.extend(self.take_comments());
            key = Some(std::mem::replace(&mut value, self.node(depth)?));
            self.skip()?;
        }
        let has_comma = depth > 0 && self.eat(",");
        let span = start..self.at;
        self.skip()?;
        let is_last = self.rest().is_empty() || self.rest().starts_with(CLOSERS);
        if !has_comma && !is_last && depth > 0 {
            return Err(self.missing_comma(key.is_some(), &value));
        }
        let mut same_line = self.comments.iter().take_while(|(_, starts_line)| !starts_line).count();
        if !is_last && self.text[..self.at].trim_end_matches([' ', '\t']).ends_with("*/") {
            // A block comment right before the next value describes that value.
            same_line = same_line.min(self.comments.len().saturating_sub(1));
        }
        let after = self.comments.drain(..same_line).map(|(comment, _)| comment).collect();
        Ok(Entry { key, value, span, above, after })
    }

    fn missing_comma(&self, has_key: bool, value: &Node) -> Fault {
        let is_same_line = !self.text[value.span.end..self.at].contains('\n');
        if is_same_line && value.text.contains('\n') {
            // The text ran on to the opening quote of a later one.
            return unclosed_quote(value.span.start);
        }
        match self.rest().chars().next() {
            Some('#') => self.not_a_comment(),
            Some(';') => self.fault("a semicolon does not separate values", "write a comma"),
            Some('=') if !has_key => self.fault("`=` does not give a field its value", "write `name: value`"),
            Some('+' | '-' | '*' | '/' | '%' | '^' | '<' | '>' | '=' | '!') if is_same_line => Fault::new(
                value.head(),
                "this formula has no quotes around it",
                "write it like \"2 * level\"",
            ),
            _ if is_same_line && !has_key && value.group.is_none() => self.fault(
                "a comma or a colon is missing before this",
                "separate values with commas, and write a field as `name: value`",
            ),
            _ => self.fault(
                "a comma is missing before this",
                "separate values with commas, and put formulas in quotes",
            ),
        }
    }

    fn node(&mut self, depth: usize) -> Result<Node, Fault> {
        let start = self.at;
        self.at += atom_length(self.rest()).ok_or_else(|| unclosed_quote(start))?;
        let mut node = Node { text: self.text[start..self.at].to_owned(), group: None, span: start..self.at };
        if node.text.contains('"') {
            return Ok(node);
        }
        self.skip()?;
        let opens = |(open, _): &(char, char)| {
            self.rest().starts_with(*open) && (*open == '(' || node.text.is_empty())
        };
        let Some(brackets) = [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find(opens) else {
            let missing = || self.fault("a value is missing here", "write one, or remove what is left over");
            return if node.text.is_empty() { Err(missing()) } else { Ok(node) };
        };
        let mut entries = self.entries(brackets, depth)?;
        if node.text == "Some"
            && let [Entry { key: None, .. }] = entries[..]
        {
            let Entry { value, above, after, .. } = entries.remove(0);
            self.comments.splice(..0, above.into_iter().chain(after).map(|comment| (comment, false)));
            return Ok(value);
        }
        node.span.end = self.at;
        node.group = Some(Group { brackets, entries, closing: self.take_comments() });
        Ok(node)
    }

    /// From an opening bracket to just past the one that closes it.
    fn entries(&mut self, (open, close): (char, char), depth: usize) -> Result<Vec<Entry>, Fault> {
        let opening = self.at..self.at + 1;
        if depth >= DEEPEST {
            return Err(Fault::too_deep(opening));
        }
        self.at += 1;
        self.skip()?;
        let mut entries = Vec::new();
        while !self.eat(close.encode_utf8(&mut [0])) {
            match self.rest().chars().next() {
                None => {
                    let message = format!("this `{open}` is never closed");
                    return Err(Fault::new(opening, message, format!("add the `{close}` that ends it")));
                }
                Some(other) if CLOSERS.contains(&other) => {
                    let line = 1 + self.text[..opening.start].matches('\n').count();
                    let message = format!("this `{other}` does not match the `{open}` on line {line}");
                    return Err(self.fault(message, format!("close that one with `{close}` first")));
                }
                Some(_) => entries.push(self.entry(depth + 1)?),
            }
        }
        // Most groups hold one or two, and an entry is large.
        entries.shrink_to_fit();
        Ok(entries)
    }
}

/// What `ron` takes for space.
fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')
}

fn unclosed_quote(at: usize) -> Fault {
    Fault::new(at..at + 1, "this quote is never closed", "add the closing quote")
}

pub(super) fn block_comment_length(text: &str) -> Option<usize> {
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
pub(super) fn atom_length(text: &str) -> Option<usize> {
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
    let is_mark = |c: char| matches!(c, '(' | ')' | '[' | ']' | '{' | '}' | ':' | ',' | '/' | '"');
    let ends =
        |c: char| !c.is_ascii_alphanumeric() && (is_space(c) || is_mark(c) || unseen_character(c).is_some());
    Some(text.find(ends).unwrap_or(text.len()))
}
