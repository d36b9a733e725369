//! Printing. A reader that has gone away, such as `head`, is no error.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use gasworks_schemas::Diagnostic;

use super::terminal::{Inert, inert};
use super::{Failure, Outcome};
use crate::describe::words::counted;
use crate::document::Document;

/// Of one command. Nobody scrolls through more, and `check --json` has them all.
const MAX_PROBLEMS: usize = 1000;
/// In bytes, to either side of a problem's start. A generated file may be one line.
const MAX_CONTEXT: usize = 12_000;

pub fn say(line: impl Display) {
    let _ = writeln!(Inert(io::stdout()), "{line}");
}

/// For long output, which would otherwise cost a system call a line.
pub fn stream(write: impl FnOnce(&mut Inert<BufWriter<StdoutLock>>) -> io::Result<()>) -> Outcome {
    let mut out = Inert(BufWriter::new(io::stdout().lock()));
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Usage(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn warning(message: impl Display) {
    let _ = writeln!(Inert(io::stderr()), "warning: {message}");
}

pub fn error(message: &str) {
    let _ = writeln!(Inert(io::stderr()), "error: {message}");
}

/// With its source line and hint. `text` is the whole file, and `path` how to name it.
pub fn diagnostic(problem: &Diagnostic, path: &str, text: &str) {
    let level = if problem.is_error() { Level::ERROR } else { Level::WARNING };
    // Only the first line of the span is shown, so only that is handed over, however large the file is.
    let start = problem.span().start.min(text.len());
    let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
    let is_shown = !text.is_empty() && start - line_start <= MAX_CONTEXT;
    let line_start = if is_shown { line_start } else { start };
    let line =
        text[line_start..text.ceil_char_boundary(start + MAX_CONTEXT)].lines().next().unwrap_or_default();
    let within = |offset: usize| offset.saturating_sub(line_start).min(line.len());
    let span = AnnotationKind::Primary.span(within(start)..within(problem.span().end));
    // The renderer replaces most control characters itself. What takes their place here is as long as they are.
    let source = line.replace(|c| matches!(c, '\u{80}'..='\u{9f}'), "¿");
    let [path, message, hint] = [path, problem.message(), problem.hint()].map(inert);
    let snippet = Snippet::source(&*source).line_start(problem.line()).path(&*path).annotation(span);
    // A file that is not text has no line to show, and a part of a line would be given the wrong column.
    let origin = Origin::path(&*path).line(problem.line()).char_column(problem.column());
    let place = if is_shown { snippet.into() } else { Element::from(origin) };
    let report = level.primary_title(&*message).element(place).element(Level::HELP.message(&*hint));
    let _ = writeln!(anstream::stderr(), "{}\n", Renderer::styled().render(&[report]));
}

/// If they are too many, errors go before warnings.
pub fn problems<'a>(document: &Document, problems: impl Iterator<Item = &'a Diagnostic>) {
    let mut problems: Vec<&Diagnostic> = problems.collect();
    if problems.len() > MAX_PROBLEMS {
        problems.sort_by_key(|problem| !problem.is_error());
    }
    for problem in problems.iter().take(MAX_PROBLEMS) {
        let text = document.project().file(problem.file()).map_or("", |file| file.text());
        diagnostic(problem, &document.folder().join(problem.file()).display().to_string(), text);
    }
    if let more @ 1.. = problems.len().saturating_sub(MAX_PROBLEMS) {
        warning(format_args!(
            "left out {}; `gasworks check --json` lists them all",
            counted(more, "more problem")
        ));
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
