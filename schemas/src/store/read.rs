//! Text to an asset, with `ron`'s errors put in a designer's words.

use std::ops::Range;

use ron::Error;
use ron::error::{Position, SpannedError, SpannedResult};

use super::outline::Outline;
use super::ron_options;
use crate::assets::{Asset, AssetKind};
use crate::names::did_you_mean;
use crate::path::FieldPath;
use crate::{Diagnostic, FORMAT_VERSION, Severity};

/// Each unknown field costs another parse.
const MOST_ERRORS: usize = 20;

pub(super) fn read(path: &str, kind: AssetKind, text: &str) -> (Option<Asset>, Vec<Diagnostic>) {
    let mut errors = Vec::new();
    let mut report = |span: Range<usize>, (message, hint): (String, String)| {
        errors.push_mut(Diagnostic::new(Severity::Error, path, message, hint)).place(text, span);
    };
    if let Some((span, version)) = newer_format(text).filter(|_| kind == AssetKind::Settings) {
        let message =
            format!("this project is in format {version}, and this Gasworks reads up to {FORMAT_VERSION}");
        report(span, (message, "open it with a newer Gasworks".to_owned()));
        return (None, errors);
    }
    // Blanking keeps every other byte in its place. `ron` rejects a byte order mark, and a last comment with
    // no end of line.
    let mut readable = format!("{text}\n");
    blank(&mut readable, 0..if text.starts_with('\u{feff}') { 3 } else { 0 });
    for _ in 0..MOST_ERRORS {
        let error = match deserialize(kind, &readable) {
            Ok(asset) => return (Some(asset), errors),
            Err(error) => error,
        };
        let span = span_of(&error, &readable);
        let outline =
            Outline::of(&readable).filter(|_| matches!(error.code, Error::NoSuchStructField { .. }));
        let unknown = outline.as_ref().and_then(|outline| outline.keyed_entry_at(span.start));
        let at_fault = unknown.map_or(span, |(key, _)| key.span.clone());
        report(at_fault.clone(), explain(&error.code, &readable[at_fault.start..], text));
        let Some((key, value)) = unknown else { break };
        // Reading on without the unknown field finds the file's other problems too.
        let rest = readable[value.span.end..].trim_start();
        let end = rest.strip_prefix(',').map_or(value.span.end, |rest| readable.len() - rest.len());
        blank(&mut readable, key.span.start..end);
    }
    // A misspelt field is also a missing one; saying both would be noise.
    if errors.len() > 1 {
        errors.pop_if(|last| last.message().ends_with(IS_MISSING));
    }
    (None, errors)
}

fn blank(text: &mut String, span: Range<usize>) {
    let spaces: String =
        text[span.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    text.replace_range(span, &spaces);
}

fn deserialize(kind: AssetKind, text: &str) -> SpannedResult<Asset> {
    let options = ron_options();
    match kind {
        AssetKind::Settings => options.from_str(text).map(Asset::Settings),
        AssetKind::Tags => options.from_str(text).map(Asset::Tags),
        AssetKind::Attributes => options.from_str(text).map(Asset::Attributes),
        AssetKind::Curve => options.from_str(text).map(Asset::Curve),
        AssetKind::Effect => options.from_str(text).map(Asset::Effect),
        AssetKind::Actor => options.from_str(text).map(Asset::Actor),
        AssetKind::Scenario => options.from_str(text).map(Asset::Scenario),
    }
}

/// Looked for in the outline, since a newer format may hold fields that this version would reject first.
pub(super) fn newer_format(text: &str) -> Option<(Range<usize>, f64)> {
    let span = text.contains("format").then(|| Outline::of(text))??.span_of(&FieldPath::of("format"), None);
    let version: f64 = text[span.clone()].parse().ok()?;
    (version > f64::from(FORMAT_VERSION)).then_some((span, version))
}

fn span_of(error: &SpannedError, text: &str) -> Range<usize> {
    let offset = |Position { line, col }: Position| {
        let line_start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        text[line_start..]
            .char_indices()
            .nth(col.saturating_sub(1))
            .map_or(text.len(), |(at, _)| line_start + at)
    };
    let (start, end) = (offset(error.span.start), offset(error.span.end));
    // `ron`'s span starts where it last stood, which can be before white space and comments.
    let written = text[start.min(end)..end].trim_start();
    let is_trivia = written.is_empty() || written.starts_with('/');
    let start = if is_trivia { end } else { end - written.len() };
    let last = text.trim_end().len();
    start.min(last)..end.min(last)
}

const IS_MISSING: &str = "is missing";

fn explain(error: &Error, rest: &str, whole: &str) -> (String, String) {
    let plain = |message: &str, hint: &str| (message.to_owned(), hint.to_owned());
    if whole.lines().any(|line| line.starts_with("<<<<<<<")) {
        return plain("this file has merge conflict markers", "resolve the conflict in a text editor");
    }
    match error {
        Error::NoSuchStructField { expected, found, .. } => {
            (format!("no field `{found}` here"), did_you_mean(found, expected.iter().copied(), ""))
        }
        Error::NoSuchEnumVariant { expected, found, .. } => (
            format!("`{found}` is not one of the choices here"),
            did_you_mean(found, expected.iter().copied(), ""),
        ),
        Error::MissingStructField { field, .. } => {
            (format!("the field `{field}` {IS_MISSING}"), format!("add `{field}: …`"))
        }
        Error::DuplicateStructField { field, .. } => {
            (format!("the field `{field}` is written twice"), "remove one".into())
        }
        Error::InvalidValueForType { expected, found } => {
            (format!("{found} cannot go here"), format!("write {expected}"))
        }
        Error::ExceededRecursionLimit => {
            plain("this is nested too deeply", "flatten it, or move steps to another effect")
        }
        _ if whole.trim().is_empty() => {
            plain("this file is empty", "write `()` for an asset with nothing in it")
        }
        Error::ExpectedStringEnd => plain("this text's quote is never closed", "add the closing `\"`"),
        Error::UnclosedBlockComment => plain("a comment is never closed", "end it with `*/`"),
        _ if rest.trim().is_empty() => plain("the file ends too early", "close each `(`, `[` and `{`"),
        Error::ExpectedComma => plain(
            "a comma or a closing bracket is missing before this",
            "separate values with commas, and put formulas in quotes",
        ),
        Error::ExpectedString => plain("text in double quotes goes here", "write it like \"Health\""),
        Error::ExpectedFloat | Error::ExpectedInteger => {
            plain("a number goes here", "write it like 12 or 0.5")
        }
        Error::ExpectedBoolean => plain("`true` or `false` goes here", "write one of the two"),
        Error::ExpectedArray => plain("a list goes here", "put its items in square brackets: [a, b]"),
        Error::ExpectedMap => plain("a map goes here", "write it like {\"name\": value}"),
        Error::ExpectedMapColon => plain("a colon is missing here", "write `name: value`"),
        Error::ExpectedIdentifier => plain(
            "a field's name or a choice goes here",
            "write it without quotes, like `Add` or `Seconds(5)`",
        ),
        Error::ExpectedStructLike
        | Error::ExpectedNamedStructLike(_)
        | Error::ExpectedDifferentStructName { .. } => {
            plain("round brackets go here", "write it like (name: value), or Seconds(5)")
        }
        Error::TrailingCharacters => {
            plain("there is text after the asset's closing bracket", "remove it, or look for a `)` too many")
        }
        other => {
            (other.to_string(), "look for a missing comma, quote or bracket here or just before".to_owned())
        }
    }
}
