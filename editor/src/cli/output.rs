//! Printing. A reader that has gone away, such as `head`, is no error.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use gasworks_schemas::Diagnostic;

use super::{Failure, Outcome};
use crate::analysis::words::counted;
use crate::document::Document;

pub fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

/// For long output, which would otherwise cost a system call a line.
pub fn stream(write: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>) -> Outcome {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Usage(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn warning(message: impl Display) {
    let _ = writeln!(io::stderr(), "warning: {message}");
}

pub fn error(message: &str) {
    let _ = writeln!(io::stderr(), "error: {message}");
}

/// With its source line and hint. `text` is the whole file, and `path` how to name it.
pub fn diagnostic(problem: &Diagnostic, path: &str, text: &str) {
    let level = if problem.is_error() { Level::ERROR } else { Level::WARNING };
    // Only the first line of the span is shown, so only that is handed over, however large the file is.
    let start = problem.span().start.min(text.len());
    let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let mark = line.len() - line.trim_start_matches('\u{feff}').len();
    let within = |offset: usize| offset.saturating_sub(line_start).clamp(mark, line.len()) - mark;
    let span = AnnotationKind::Primary.span(within(start)..within(problem.span().end));
    let snippet = Snippet::source(&line[mark..]).line_start(problem.line()).path(path).annotation(span);
    // A file that is not text has no line to show.
    let origin = Origin::path(path).line(problem.line()).char_column(problem.column());
    let place = if text.is_empty() { Element::from(origin) } else { snippet.into() };
    let report =
        level.primary_title(problem.message()).element(place).element(Level::HELP.message(problem.hint()));
    let _ = writeln!(anstream::stderr(), "{}\n", Renderer::styled().render(&[report]));
}

pub fn problems<'a>(document: &Document, problems: impl Iterator<Item = &'a Diagnostic>) {
    for problem in problems {
        let text = document.project().file(problem.file()).map_or("", |file| file.text());
        diagnostic(problem, &document.folder().join(problem.file()).display().to_string(), text);
    }
}

/// Prints the project's errors, and fails if it has any.
pub fn errors(document: &Document) -> Outcome {
    problems(document, document.checked().errors());
    verdict(document)
}

pub fn verdict(document: &Document) -> Outcome {
    match document.checked().errors().count() {
        0 => Ok(()),
        errors => Err(Failure::Content(format!("the project has {}", counted(errors, "error")))),
    }
}
