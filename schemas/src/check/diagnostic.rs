use std::fmt;
use std::ops::Range;

use crate::path::FieldPath;

/// In bytes. A message may quote a name, which can be as long as its file.
const LONGEST_MESSAGE: usize = 2_000;

fn shortened(mut text: String) -> String {
    if text.len() > LONGEST_MESSAGE {
        text = format!("{}…", &text[..text.floor_char_boundary(LONGEST_MESSAGE)]);
    }
    text
}

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The content works, but probably not as meant.
    Warning,
    /// The content cannot be used, and the project cannot be exported.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// A problem in a project: where it is, what is wrong and what to do.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    severity: Severity,
    file: String,
    message: String,
    hint: String,
    pub(crate) field: FieldPath,
    /// The bytes of a formula's own text that are at fault.
    pub(crate) in_formula: Option<Range<usize>>,
    /// Whether it stands for the errors that were too many to report, which may be anywhere in the file.
    pub(crate) is_the_rest: bool,
    span: Range<usize>,
    line: usize,
    column: usize,
}

impl Diagnostic {
    /// A problem at the start of a file, until it is [placed](Self::place).
    #[doc(hidden)]
    pub fn new(severity: Severity, file: &str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            severity,
            file: file.to_owned(),
            message: shortened(message.into()),
            hint: shortened(hint.into()),
            field: FieldPath::default(),
            in_formula: None,
            is_the_rest: false,
            span: 0..0,
            line: 1,
            column: 1,
        }
    }

    /// Names the field at fault, from which the file can work out its place.
    #[doc(hidden)]
    #[must_use]
    pub fn in_field(self, field: FieldPath) -> Self {
        Self { field, ..self }
    }

    /// Points at some bytes of the file's text.
    #[doc(hidden)]
    pub fn place(&mut self, text: &str, span: Range<usize>) {
        self.place_after(text, span, (0, 1, 1));
    }

    /// Counts on from a byte, line and column that are not after the span, and gives its own.
    pub(crate) fn place_after(
        &mut self,
        text: &str,
        span: Range<usize>,
        (from, line, column): (usize, usize, usize),
    ) -> (usize, usize, usize) {
        self.span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end.max(span.start));
        let between = &text[from..self.span.start];
        let on_its_line = between.rsplit('\n').next().unwrap_or_default();
        self.line = line + between.matches('\n').count();
        self.column = on_its_line.chars().count() + if self.line == line { column } else { 1 };
        (self.span.start, self.line, self.column)
    }

    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Whether it stops an export.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The file's path from the project's folder, with forward slashes.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Counted from 1, in characters.
    pub fn column(&self) -> usize {
        self.column
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn hint(&self) -> &str {
        &self.hint
    }

    #[doc(hidden)]
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// Whether it is an error that makes this part of its asset unusable.
    #[doc(hidden)]
    pub fn spoils(&self, part: &FieldPath) -> bool {
        self.is_error() && (self.is_the_rest || self.field.starts_with(part))
    }

    #[doc(hidden)]
    pub fn field(&self) -> &FieldPath {
        &self.field
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}; {}", self.file, self.line, self.column, self.message, self.hint)
    }
}
