//! The thread that does one end's waiting.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// How long a thread sleeps between two looks at a socket that is in use.
pub(crate) const BUSY: Duration = Duration::from_millis(4);

/// What a thread and its owner share. Neither holds it for longer than it takes to move a value.
#[derive(Default)]
pub(crate) struct Mailbox<T>(Mutex<T>);

impl<T> Mailbox<T> {
    pub fn open(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Dropping it ends the thread.
pub(crate) struct Worker<T> {
    pub mailbox: Arc<Mailbox<T>>,
    alive: Option<Arc<()>>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Default + Send + 'static> Worker<T> {
    /// `turn` gives how long to sleep before the next, or `None` if it was the last.
    pub fn start(mut turn: impl FnMut(&Mailbox<T>) -> Option<Duration> + Send + 'static) -> io::Result<Self> {
        let (mailbox, alive) = (Arc::new(Mailbox::default()), Arc::new(()));
        let (shared, owner) = (Arc::clone(&mailbox), Arc::downgrade(&alive));
        let thread = thread::Builder::new().name("gasworks-link".to_owned()).spawn(move || {
            while owner.strong_count() > 0
                && let Some(sleep) = turn(&shared)
            {
                thread::park_timeout(sleep);
            }
        })?;
        Ok(Self { mailbox, alive: Some(alive), thread: Some(thread) })
    }
}

impl<T> Worker<T> {
    /// Ends the thread and waits for it, which an engine that unloads our code next needs.
    pub fn join(&mut self) {
        self.alive = None;
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            // A panic has been reported already.
            _ = thread.join();
        }
    }
}
