use std::fmt;

use crate::Choice;
use crate::limits::LISTED_PROBLEMS;

/// Where something is in the imported file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// Or a sheet's row, counted from 1.
    pub line: Option<u32>,
    /// A sheet's column, counted from 0.
    pub column: Option<u32>,
}

impl Place {
    pub const FILE: Self = Self { line: None, column: None };

    pub(crate) fn line(line: u32) -> Self {
        Self { line: Some(line), column: None }
    }

    /// The line that holds this byte.
    pub(crate) fn in_text(text: &[u8], offset: usize) -> Self {
        Self::line(1 + text.iter().take(offset).filter(|byte| **byte == b'\n').count() as u32)
    }

    /// As a spreadsheet heads it: `A`, `Z`, `AA`.
    pub fn column_letters(self) -> Option<String> {
        let digits = std::iter::successors(Some(self.column?), |rest| (rest / 26).checked_sub(1));
        let letters: Vec<char> = digits.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
        Some(letters.into_iter().rev().collect())
    }
}

/// Something that stops the import, or that it leaves out or doubts.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub is_error: bool,
    pub place: Place,
    pub message: String,
    pub hint: String,
    /// Any one of these settles it.
    pub choices: Vec<Choice>,
}

impl Problem {
    pub fn error(place: Place, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { is_error: true, place, message: message.into(), hint: hint.into(), choices: Vec::new() }
    }

    pub(crate) fn warning(place: Place, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(place, message, hint) }
    }

    pub(crate) fn offering(self, choices: impl IntoIterator<Item = Choice>) -> Self {
        Self { choices: choices.into_iter().collect(), ..self }
    }
}

/// Some of the file's text in a message: in backticks, short, and on one line.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", excerpt(self.0))
    }
}

pub(crate) fn excerpt(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut start: String = chars.by_ref().take(80).collect();
    start.extend(chars.next().map(|_| '…'));
    start
}

#[derive(Default)]
pub(crate) struct Problems {
    listed: Vec<Problem>,
    errors: usize,
    warnings: usize,
}

impl Problems {
    pub fn add(&mut self, problem: Problem) {
        let count = if problem.is_error { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count <= LISTED_PROBLEMS {
            self.listed.push(problem);
        }
    }

    pub fn error(&mut self, place: Place, message: impl Into<String>, hint: impl Into<String>) {
        self.add(Problem::error(place, message, hint));
    }

    pub fn warn(&mut self, place: Place, message: impl Into<String>, hint: impl Into<String>) {
        self.add(Problem::warning(place, message, hint));
    }

    /// Adds the problem, if it is one.
    pub fn take<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.add(problem)).ok()
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn into_list(mut self) -> Vec<Problem> {
        self.listed.sort_by_key(|problem| (!problem.is_error, problem.place));
        for (count, noun) in [(self.errors, "errors"), (self.warnings, "warnings")] {
            if count > LISTED_PROBLEMS {
                let message = format!("only {LISTED_PROBLEMS} of {count} {noun} are listed");
                self.listed.push(Problem::warning(Place::FILE, message, "fix these to see the rest"));
            }
        }
        self.listed
    }
}
