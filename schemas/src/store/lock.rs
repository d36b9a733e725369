//! Keeps a save apart from other saves, and from loads. The system lifts the lock of a process that dies.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

/// The holder may be a game that is stopped in a debugger.
const PATIENCE: Duration = Duration::from_secs(10);

/// Holds nothing on a file system that has no locks.
pub(super) struct Lock(Option<File>);

impl Lock {
    /// A load goes ahead in the end, since the journal of a stopped save still gives it a whole project.
    pub fn for_loading(folder: &Path) -> Self {
        Self::take(folder, File::try_lock_shared).unwrap_or(Self(None))
    }

    pub fn for_saving(folder: &Path) -> io::Result<Self> {
        Self::take(folder, File::try_lock)
            .ok_or_else(|| io::Error::other("another program is still loading or saving it; try again"))
    }

    fn take(folder: &Path, attempt: fn(&File) -> Result<(), TryLockError>) -> Option<Self> {
        let Ok(file) = lockable(folder) else { return Some(Self(None)) };
        let start = Instant::now();
        while let Err(TryLockError::WouldBlock) = attempt(&file) {
            if start.elapsed() > PATIENCE {
                return None;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        Some(Self(Some(file)))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child process that is being started shares the file.
        self.0.iter().for_each(|file| drop(file.unlock()));
    }
}

/// Nothing is written into the project, which may be read-only. Windows cannot lock a folder, so there a file among
/// the user's temporary ones stands for it.
fn lockable(folder: &Path) -> io::Result<File> {
    if cfg!(unix) {
        return File::open(folder);
    }
    // FNV-1a, since programs that were built by different compilers must agree on the name.
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    let hash = folder.canonicalize()?.as_os_str().as_encoded_bytes().iter().fold(0xcbf2_9ce4_8422_2325, step);
    let path = std::env::temp_dir().join(format!("gasworks-{hash:016x}.lock"));
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}
