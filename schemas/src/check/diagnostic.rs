use std::fmt;
use std::ops::Range;

use crate::path::FieldPath;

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
            message: message.into(),
            hint: hint.into(),
            field: FieldPath::default(),
            in_formula: None,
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
        self.span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end.max(span.start));
        let before = &text[..self.span.start];
        self.line = 1 + before.matches('\n').count();
        self.column = 1 + before.chars().rev().take_while(|c| !matches!(c, '\n' | '\u{feff}')).count();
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
