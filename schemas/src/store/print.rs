//! The canonical form of a file.
//!
//! The layout follows from the shape alone, never from a line's length, so one edit is one changed line. The
//! top's fields and the items of lists of records each get a line. So do the fields of a record that has a
//! description or holds such lines. In a graph, each node, wire and so on gets just one, whatever its shape.
//! Everything else stays on its owner's line.

use std::fmt::Write;

use super::outline::{Entry, Node, Outline};
use crate::formula::number_text;

const INDENT: &str = "    ";

/// How a value is laid out.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    ByShape,
    /// A field of the top.
    TopField,
    Graph,
    GraphList,
    /// Unless it holds comments.
    OneLine,
}

impl Form {
    fn of_line(self, entry: &Entry, depth: usize) -> Self {
        match self {
            Self::Graph => Self::GraphList,
            Self::GraphList if !holds_comments(&entry.value) => Self::OneLine,
            _ if depth != 1 => Self::ByShape,
            _ if entry.key.as_ref().is_some_and(|key| key.text == "graph") => Self::Graph,
            _ => Self::TopField,
        }
    }
}

pub(super) fn print(outline: &Outline) -> String {
    let mut out = String::new();
    line(&mut out, &outline.root, 0, Form::ByShape);
    comment_lines(&mut out, &outline.footer, 0);
    out
}

fn comment_lines(out: &mut String, comments: &[String], depth: usize) {
    for comment in comments {
        *out += &INDENT.repeat(depth);
        *out += comment;
        out.push('\n');
    }
}

fn line(out: &mut String, entry: &Entry, depth: usize, form: Form) {
    // Nothing can follow a `//` on its line, so only the last comment stays there if an earlier one is such.
    let crowded = entry.after.iter().rev().skip(1).any(|comment| comment.starts_with("//"));
    let (moved_up, after) = entry.after.split_at(if crowded { entry.after.len() - 1 } else { 0 });
    comment_lines(out, &entry.above, depth);
    comment_lines(out, moved_up, depth);
    *out += &INDENT.repeat(depth);
    key_and_value(out, entry, depth, form);
    if depth > 0 {
        out.push(',');
    }
    for comment in after {
        out.push(' ');
        *out += comment;
    }
    out.push('\n');
}

fn key_and_value(out: &mut String, entry: &Entry, depth: usize, form: Form) {
    if let Some(key) = &entry.key {
        atom(out, key);
        *out += ": ";
    }
    let Some(group) = &entry.value.group else { return atom(out, &entry.value) };
    *out += &entry.value.text;
    out.push(group.brackets.0);
    let is_table = match form {
        Form::Graph | Form::GraphList => true,
        Form::TopField => group.brackets.0 == '{',
        Form::ByShape | Form::OneLine => depth == 0,
    };
    if is_table && !group.entries.is_empty() || form != Form::OneLine && has_own_lines(&entry.value) {
        out.push('\n');
        group.entries.iter().for_each(|entry| line(out, entry, depth + 1, form.of_line(entry, depth + 1)));
        comment_lines(out, &group.closing, depth + 1);
        *out += &INDENT.repeat(depth);
    } else {
        for (index, entry) in group.entries.iter().enumerate() {
            *out += if index > 0 { ", " } else { "" };
            key_and_value(out, entry, depth, if form == Form::OneLine { form } else { Form::ByShape });
        }
    }
    out.push(group.brackets.1);
}

fn holds_comments(node: &Node) -> bool {
    let has_any = |entry: &Entry| entry.above.len() + entry.after.len() > 0 || holds_comments(&entry.value);
    node.group.as_ref().is_some_and(|group| !group.closing.is_empty() || group.entries.iter().any(has_any))
}

/// Whether each of a group's entries gets a line.
fn has_own_lines(node: &Node) -> bool {
    let Some(group) = &node.group else { return false };
    let any = |test: fn(&Entry) -> bool| group.entries.iter().any(test);
    if !group.closing.is_empty() || any(|entry| entry.above.len() + entry.after.len() > 0) {
        return true;
    }
    if group.brackets.0 != '(' {
        return any(|entry| entry.value.group.is_some());
    }
    // A step keeps its fields beside its word, so that `If(condition: …, then: [` reads as one line.
    node.text.is_empty()
        && any(|entry| {
            entry.key.as_ref().is_some_and(|key| key.text == "description") || spans_lines(&entry.value)
        })
}

fn spans_lines(node: &Node) -> bool {
    let Some(group) = &node.group else { return false };
    let is_step = !node.text.is_empty();
    has_own_lines(node) || is_step && group.entries.iter().any(|entry| spans_lines(&entry.value))
}

fn atom(out: &mut String, node: &Node) {
    *out += &canonical_atom(node);
}

/// One spelling for each number and string.
pub(super) fn canonical_atom(node: &Node) -> String {
    if let Some(string) = node.string() {
        let mut out = String::from('"');
        for c in string.chars() {
            // `ron` would also escape the single quotes that formulas use, and many scripts' marks.
            if c == '"' || c == '\\' || c.is_control() {
                let _infallible = write!(out, "{}", c.escape_default());
            } else {
                out.push(c);
            }
        }
        return out + "\"";
    }
    match node.text.parse::<f64>() {
        // A whole number is left alone: a seed can have more digits than a float.
        Ok(number) if number.is_finite() && node.text.parse::<u64>().is_err() => number_text(number),
        _ => node.text.clone(),
    }
}
