//! Long work, on a thread of its own, so that the window never waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, channel};

/// What a job and its owner share. Work that runs in the foreground passes a default one.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// Adds to the amount of work that there is.
    pub fn expect(&self, pieces: u64) {
        self.total.fetch_add(pieces, Ordering::Relaxed);
    }

    pub fn finish_piece(&self) {
        self.done.fetch_add(1, Ordering::Relaxed);
    }

    /// The pieces that are done, and all of them.
    pub fn counts(&self) -> (u64, u64) {
        (self.done.load(Ordering::Relaxed), self.total.load(Ordering::Relaxed))
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Work looks at this between pieces.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// Dropping it cancels the work.
pub struct Job<T> {
    progress: Arc<Progress>,
    result: Receiver<T>,
}

impl<T: Send + 'static> Job<T> {
    /// `wake` is called once the result can be taken.
    pub fn start(
        wake: impl FnOnce() + Send + 'static,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
    ) -> Self {
        let (progress, (sender, result)) = (Arc::<Progress>::default(), channel());
        let shared = Arc::clone(&progress);
        std::thread::spawn(move || {
            if sender.send(work(&shared)).is_ok() {
                wake();
            }
        });
        Self { progress, result }
    }

    /// For work that has been done on this thread.
    pub fn finished(value: T) -> Self {
        let (sender, result) = channel();
        let _the_receiver_is_here = sender.send(value);
        Self { progress: Arc::default(), result }
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The result, once, when the work is done.
    pub fn take(&self) -> Option<T> {
        self.result.try_recv().ok()
    }

    /// Like [`Self::take`], but waits for the work to end.
    pub fn wait(&self) -> Option<T> {
        self.result.recv().ok()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
