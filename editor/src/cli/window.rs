//! `gasworks` with no command: the editor. After a double click nobody sees what is printed, so a failure is also
//! told in a dialog.

use std::io::{self, IsTerminal};
use std::panic;
use std::path::PathBuf;

use super::{Failure, Outcome};
use crate::describe::words::capitalised;

pub fn run(project: Option<PathBuf>, recording: Option<PathBuf>) -> Outcome {
    let has_arguments = project.is_some() || recording.is_some();
    let tell = |message: &str| {
        if !is_stderr_read(has_arguments) {
            show_dialog(message);
        }
    };
    // Some failures of a graphics driver reach us as a panic.
    let outcome = panic::catch_unwind(|| crate::ui::launch(project, recording)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        tell(&format!(
            "Gasworks has stopped: {}\nThe next start offers back any unsaved edits. If the window never opened, \
             update the graphics driver: the editor needs OpenGL 2.0 or later",
            cause.unwrap_or("the cause is unknown")
        ));
        panic::resume_unwind(panic)
    });
    outcome.inspect_err(|message| tell(message)).map_err(Failure::Usage)
}

fn show_dialog(message: &str) {
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("Gasworks")
        .set_description(capitalised(message).replace('\n', "\n\n"))
        .show();
}

#[cfg(windows)]
fn is_stderr_read(has_arguments: bool) -> bool {
    match super::console::programs() {
        0 => has_arguments && super::console::is_stderr_redirected(),
        // A console that was opened for this program closes with it.
        1 => !io::stderr().is_terminal(),
        _ => true,
    }
}

/// A script, which a dialog would hold up, may read it through a socket or a file. But so does a desktop's log, so
/// those count only with arguments, which may be a mistyped command.
#[cfg(unix)]
fn is_stderr_read(has_arguments: bool) -> bool {
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;

    let metadata =
        io::stderr().as_fd().try_clone_to_owned().and_then(|it| std::fs::File::from(it).metadata());
    let is_read =
        |kind: std::fs::FileType| kind.is_fifo() || has_arguments && (kind.is_socket() || kind.is_file());
    io::stderr().is_terminal() || metadata.is_ok_and(|metadata| is_read(metadata.file_type()))
}
