//! The calls that systems and disks answer differently. Whatever replaces, removes or flushes a file does it here.

use std::cell::OnceCell;
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, Instant};

/// Virus scanners, indexers and sync clients open each new file, and let go well within this.
const PATIENCE: Duration = Duration::from_secs(3);

mod windows {
    pub const INVALID_FUNCTION: i32 = 1;
    pub const ACCESS_DENIED: i32 = 5;
    pub const SHARING_VIOLATION: i32 = 32;
    pub const LOCK_VIOLATION: i32 = 33;
    pub const NOT_SUPPORTED: i32 = 50;
    pub const DIR_NOT_EMPTY: i32 = 145;
    pub const DELETE_PENDING: i32 = 303;
    pub const USER_MAPPED_FILE: i32 = 1224;
}

mod unix {
    pub const EBADF: i32 = 9;
    pub const ENODEV: i32 = 19;
    pub const ENOTTY: i32 = 25;
    /// Elsewhere it is `EOPNOTSUPP`, which has an `ErrorKind`.
    pub const APPLE_ENOTSUP: i32 = 45;
}

/// Whether the error says that another program has the file open. Outside Windows, only a network share says so.
pub(super) fn is_held(error: &io::Error) -> bool {
    use windows::{DELETE_PENDING, LOCK_VIOLATION, SHARING_VIOLATION, USER_MAPPED_FILE};
    match error.raw_os_error() {
        Some(SHARING_VIOLATION | LOCK_VIOLATION | DELETE_PENDING | USER_MAPPED_FILE) if cfg!(windows) => true,
        _ => matches!(error.kind(), ErrorKind::ResourceBusy | ErrorKind::ExecutableFileBusy),
    }
}

/// Windows denies the replacement of an open file in the words that it has for a lack of rights, and keeps an open
/// file in its folder after it is removed.
fn may_be_held(error: &io::Error) -> bool {
    is_held(error)
        || cfg!(windows)
            && matches!(error.raw_os_error(), Some(windows::ACCESS_DENIED | windows::DIR_NOT_EMPTY))
}

/// Says in plain words that a file is held.
pub(super) fn held(error: &io::Error) -> io::Error {
    let otherwise = if is_held(error) { "" } else { ", or you may not change it" };
    let why = format!("another program has it open{otherwise}; close that program, then try again");
    io::Error::new(ErrorKind::ResourceBusy, why)
}

/// When to stop waiting. It is set by the first file that is held, so reads that share one wait only once.
#[derive(Default)]
pub(super) struct Deadline(OnceCell<Instant>);

impl Deadline {
    fn retry<T>(
        &self,
        may_pass: fn(&io::Error) -> bool,
        mut attempt: impl FnMut() -> io::Result<T>,
    ) -> io::Result<T> {
        let mut pause = Duration::from_millis(1);
        loop {
            match attempt() {
                Err(error) if may_pass(&error) => {
                    if Instant::now() >= *self.0.get_or_init(|| Instant::now() + PATIENCE) {
                        return Err(held(&error));
                    }
                }
                outcome => return outcome,
            }
            std::thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(100));
        }
    }

    /// For a read, which a lack of rights must not hold up.
    pub(super) fn read<T>(&self, attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
        self.retry(is_held, attempt)
    }
}

fn patiently<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    Deadline::default().retry(may_be_held, attempt)
}

pub(super) fn create_new(path: &Path) -> io::Result<File> {
    patiently(|| File::create_new(path))
}

pub(super) fn create_folder(path: &Path) -> io::Result<()> {
    patiently(|| fs::create_dir(path))
}

pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

/// Waits a little for a file that another program holds. One that is not there is no error.
pub fn remove_file(path: &Path) -> io::Result<()> {
    match patiently(|| fs::remove_file(path)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

pub(super) fn remove_folder(path: &Path) -> io::Result<()> {
    patiently(|| fs::remove_dir_all(path))
}

/// Whether the disk has no such call, as opposed to having tried and failed.
fn is_unsupported(error: &io::Error) -> bool {
    match error.raw_os_error() {
        Some(windows::INVALID_FUNCTION | windows::NOT_SUPPORTED) if cfg!(windows) => true,
        Some(unix::ENODEV | unix::ENOTTY) if cfg!(unix) => true,
        Some(unix::APPLE_ENOTSUP) if cfg!(target_vendor = "apple") => true,
        _ => matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput),
    }
}

fn where_supported(outcome: io::Result<()>) -> io::Result<()> {
    outcome.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// A disk without permissions gives every file the same ones, and may refuse to set even those.
pub(super) fn set_permissions(file: &File, permissions: Permissions) -> io::Result<()> {
    if file.metadata()?.permissions() == permissions {
        return Ok(());
    }
    where_supported(file.set_permissions(permissions))
}

/// Puts a file on the disk, as far as the disk can promise that.
pub(super) fn flush(file: &File) -> io::Result<()> {
    let outcome = file.sync_all();
    #[cfg(target_vendor = "apple")]
    let outcome = outcome.or_else(|error| if is_unsupported(&error) { fsync(file) } else { Err(error) });
    where_supported(outcome)
}

/// On a Mac, `sync_all` asks for `F_FULLFSYNC`. An SMB share refuses that, and yet may have the plain call.
#[cfg(target_vendor = "apple")]
#[expect(unsafe_code, reason = "the standard library has no plain fsync on Apple's systems")]
fn fsync(file: &File) -> io::Result<()> {
    use std::os::fd::{AsFd, BorrowedFd};
    unsafe extern "C" {
        safe fn fsync(file: BorrowedFd<'_>) -> std::ffi::c_int;
    }
    if fsync(file.as_fd()) == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Puts a folder's list of names on the disk.
pub(super) fn flush_folder(folder: &Path) -> io::Result<()> {
    // Windows cannot open a folder so, and some disks flush only what is open for writing, which no folder is.
    let Ok(folder) = File::open(folder) else { return Ok(()) };
    match flush(&folder) {
        Err(error) if error.raw_os_error() == Some(unix::EBADF) => Ok(()),
        Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::IsADirectory) => Ok(()),
        outcome => outcome,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn once_a_deadline_has_passed_each_file_gets_one_try() {
        let (deadline, mut tries) = (Deadline(Instant::now().into()), 0);
        let held = deadline.read(|| {
            tries += 1;
            Err::<(), _>(ErrorKind::ResourceBusy.into())
        });
        assert!(is_held(&held.unwrap_err()) && tries == 1);
        assert_eq!(deadline.read(|| Ok(7)).unwrap(), 7);
    }
}
