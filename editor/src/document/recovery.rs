//! Copies of unsaved edits, kept outside the project so that they outlive a crash.
//!
//! Each editor has a folder of its own for its copy, and holds the lock on a file there. A copy whose lock is free was
//! left by an editor that is gone.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};
use std::{io, process};

use gasworks_schemas::store::{Change, Changes, remove_file, write_atomically};

use super::Document;
use super::disk::Unsaved;

const COPY: &str = "unsaved";
const LOCK: &str = "lock";

/// A drag is an edit in every frame. Those within this time share one write.
const GATHERING: Duration = Duration::from_millis(300);

/// A folder that has had no copy for so long is not about to get its first.
const STRAY_AFTER: Duration = Duration::from_secs(3600);

/// One editor's folder, which no other touches while this lives.
struct Slot {
    folder: PathBuf,
    lock: File,
}

impl Slot {
    fn create(home: &Path) -> io::Result<Self> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let folder = home.join(format!("{now}-{}", process::id()));
        fs::create_dir_all(&folder)?;
        Self::claim(folder)
    }

    fn claim(folder: PathBuf) -> io::Result<Self> {
        let lock = File::options().write(true).create(true).truncate(false).open(folder.join(LOCK))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
            // Where there are no locks, to offer a running editor's edits is better than to keep none.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { folder, lock }),
        }
    }

    fn remove(self) {
        let _at_worst_it_is_offered_again = remove_file(&self.folder.join(COPY));
        let folder = self.folder.clone();
        drop(self);
        let _a_later_start_sweeps_it_up = fs::remove_dir_all(folder);
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        // Closing is not enough while a child process that is being started shares the file.
        let _closing_follows = self.lock.unlock();
    }
}

/// The edits of an editor that is gone. They stay on disk until they are restored or discarded.
pub struct Abandoned {
    slot: Slot,
    changes: Changes,
    written: SystemTime,
}

impl Abandoned {
    /// Oldest first. A copy that this version cannot read is left alone.
    fn all(home: &Path, is_wanted: impl Fn(&Changes) -> bool) -> Vec<Self> {
        let modified = |path: &Path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
        let claim = |folder: PathBuf| {
            let copy = folder.join(COPY);
            if !copy.exists() && modified(&folder)?.elapsed().ok()? > STRAY_AFTER {
                Slot::claim(folder).ok()?.remove();
                return None;
            }
            Changes::read(&copy).ok().filter(&is_wanted)?;
            // Its editor may have written again before it let go.
            let slot = Slot::claim(folder).ok()?;
            Some(Self { slot, changes: Changes::read(&copy).ok()?, written: modified(&copy)? })
        };
        let folders = fs::read_dir(home).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut all: Vec<Self> = folders.filter_map(claim).collect();
        all.sort_by_key(|abandoned| abandoned.written);
        all
    }

    /// The project whose editor was the last to go with edits unsaved.
    pub fn latest_project(home: &Path) -> Option<PathBuf> {
        let latest =
            Self::all(home, |changes| changes.folder().join(gasworks_schemas::SETTINGS_FILE).is_file());
        Some(latest.last()?.changes.folder().to_owned())
    }

    pub fn files(&self) -> &[Change] {
        self.changes.files()
    }

    pub fn age(&self) -> Duration {
        self.written.elapsed().unwrap_or_default()
    }
}

enum Order {
    Keep(Unsaved),
    /// Once its edits are safe in this editor's own copy.
    Retire(Slot),
    Discard,
}

/// Keeps one document's copy up to date, and holds what earlier editors of its project left. Dropping it leaves every
/// copy in place, as a panic must.
pub struct Recovery {
    writer: Option<(Sender<Order>, JoinHandle<()>)>,
    failures: Receiver<String>,
    kept: Unsaved,
    abandoned: Vec<Abandoned>,
}

impl Recovery {
    /// `home` holds the copies of all projects. `wake` is called from another thread when there is a failure to take.
    pub fn start(home: &Path, document: &Document, wake: impl Fn() + Send + 'static) -> Self {
        let mut abandoned = Abandoned::all(home, |changes| changes.are_of(document.folder()));
        // The editor went between a save and the removal of its copy.
        let is_saved = |left: &mut Abandoned| left.files().iter().all(|change| document.has_saved(change));
        abandoned.extract_if(.., is_saved).for_each(|left| left.slot.remove());

        let ((orders, inbox), (failed, failures)) = (channel(), channel());
        // The folder may be gone by the time of a write, and its links could then not be resolved.
        let project = document.folder().canonicalize().unwrap_or_else(|_| document.folder().to_owned());
        let writer = Writer { home: home.to_owned(), project, slot: None };
        let report = move |why| failed.send(why).into_iter().for_each(|()| wake());
        let thread = std::thread::spawn(move || writer.run(&inbox, report));
        Self { writer: Some((orders, thread)), failures, kept: document.snapshot(), abandoned }
    }

    fn order(&self, order: Order) {
        if let Some((orders, _)) = &self.writer {
            let _it_runs_until_this_is_dropped = orders.send(order);
        }
    }

    /// Costs next to nothing while the document stays as it is.
    pub fn keep(&mut self, document: &Document) {
        if !self.kept.is_of(document) {
            self.kept = document.snapshot();
            self.order(Order::Keep(self.kept.clone()));
        }
    }

    /// Why no copy is being kept. It is given once, until a write succeeds again.
    pub fn take_failure(&self) -> Option<String> {
        self.failures.try_recv().ok()
    }

    /// The newest edits that an earlier editor left.
    pub fn offer(&self) -> Option<&Abandoned> {
        self.abandoned.last()
    }

    pub fn restore_offer(&mut self, document: &mut Document) -> Result<(), String> {
        self.offer().map_or(Ok(()), |offer| document.restore(offer.files()))?;
        self.kept = document.snapshot();
        self.order(Order::Keep(self.kept.clone()));
        self.abandoned.pop().into_iter().for_each(|offer| self.order(Order::Retire(offer.slot)));
        Ok(())
    }

    pub fn discard_offer(&mut self) {
        self.abandoned.pop().into_iter().for_each(|offer| offer.slot.remove());
    }

    /// For a project that the user has left, having saved its edits or given them up. An offer that is still open stays.
    pub fn close(self) {
        self.order(Order::Discard);
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        if let Some((orders, thread)) = self.writer.take() {
            drop(orders);
            let _a_panic_there_has_been_printed = thread.join();
        }
    }
}

struct Writer {
    home: PathBuf,
    project: PathBuf,
    slot: Option<Slot>,
}

impl Writer {
    /// Sleeps until there is an order.
    fn run(mut self, inbox: &Receiver<Order>, report: impl Fn(String)) {
        let (mut retired, mut is_failing) = (Vec::new(), false);
        while let Ok(first) = inbox.recv() {
            let (due, mut files) = (Instant::now() + GATHERING, None);
            let later =
                std::iter::from_fn(|| inbox.recv_timeout(due.checked_duration_since(Instant::now())?).ok());
            for order in std::iter::once(first).chain(later) {
                match order {
                    Order::Keep(unsaved) => files = Some(Some(unsaved)),
                    Order::Discard => files = Some(None),
                    Order::Retire(slot) => retired.push(slot),
                }
            }
            if let Some(unsaved) = files {
                let written = self.write(unsaved.map(|unsaved| unsaved.changes()).unwrap_or_default());
                if let (Err(why), false) = (&written, is_failing) {
                    report(format!("unsaved edits would not survive a crash, so save often: {why}"));
                }
                is_failing = written.is_err();
            }
            if !is_failing {
                retired.drain(..).for_each(Slot::remove);
            }
        }
    }

    fn write(&mut self, files: Vec<Change>) -> Result<(), String> {
        if files.is_empty() {
            self.slot.take().into_iter().for_each(Slot::remove);
            return Ok(());
        }
        let slot = self.slot.take().map_or_else(|| Slot::create(&self.home), Ok);
        let slot = slot.map_err(|error| format!("cannot write in {}: {error}", self.home.display()))?;
        let text = Changes::new(&self.project, files).to_text();
        write_atomically(&self.slot.insert(slot).folder.join(COPY), text.as_bytes())
            .map_err(|error| error.to_string())
    }
}
