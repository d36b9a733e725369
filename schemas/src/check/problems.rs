//! The problems of one file, of which only so many are kept.

use super::{Diagnostic, Severity};
use crate::limits::grouped;

pub(super) struct Problems {
    /// Of errors, and of warnings.
    most: usize,
    kept: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
    wants_warnings: bool,
}

impl Problems {
    pub fn up_to(most: usize) -> Self {
        Self { most, kept: Vec::new(), errors: 0, warnings: 0, wants_warnings: true }
    }

    /// Drops every warning.
    pub fn errors_up_to(most: usize) -> Self {
        Self { wants_warnings: false, ..Self::up_to(most) }
    }

    /// If not, a check that can only warn need not run.
    pub fn wants_warnings(&self) -> bool {
        self.wants_warnings
    }

    /// Gives it back if it is kept.
    pub fn add(&mut self, problem: Diagnostic) -> Option<&mut Diagnostic> {
        if !problem.is_error() && !self.wants_warnings {
            return None;
        }
        let count = if problem.is_error() { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        (*count <= self.most).then(|| self.kept.push_mut(problem))
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether there is no use in looking for more errors.
    pub fn is_full(&self) -> bool {
        self.errors > self.most
    }

    /// Those that were kept, and a word on the rest.
    pub fn finish(mut self, path: &str) -> Vec<Diagnostic> {
        for (severity, count) in [(Severity::Error, self.errors), (Severity::Warning, self.warnings)] {
            if count > self.most {
                let message = format!("this file has more than {} {severity}s", grouped(self.most as u64));
                let rest =
                    Diagnostic::new(severity, path, message, "fix those that are shown, to see the next");
                self.kept.push_mut(rest).is_the_rest = true;
            }
        }
        self.kept
    }
}
