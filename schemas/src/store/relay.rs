//! Lets other threads parse while one reads. Threads that all read would contend for the process's open files.

use std::sync::mpsc::channel;
use std::sync::{Mutex, PoisonError};

/// Calls the second function on this thread, and meanwhile the first on any number of others. It returns once all have.
#[doc(hidden)]
pub type Beside = fn(&(dyn Fn() + Sync), &mut dyn FnMut());

pub(super) fn alone(_: &(dyn Fn() + Sync), own: &mut dyn FnMut()) {
    own();
}

/// Fewer items at a time would spend more on waking threads.
const BATCH: usize = 64;

type Source<'a, T, E> = &'a mut dyn FnMut(&mut dyn FnMut(T)) -> Result<(), E>;

/// Maps each item that `source` passes on. The results are in no order.
pub(super) fn relay<T: Send, U: Send, E>(
    beside: Beside,
    source: Source<'_, T, E>,
    map: &(dyn Fn(T) -> U + Sync),
) -> Result<Vec<U>, E> {
    let (sender, receiver) = channel::<Vec<T>>();
    let receiver = Mutex::new(receiver);
    let next = || receiver.lock().ok()?.recv().ok();
    let results = Mutex::new(Vec::new());
    let work = || {
        let mapped: Vec<U> = std::iter::from_fn(next).flatten().map(map).collect();
        results.lock().unwrap_or_else(PoisonError::into_inner).extend(mapped);
    };
    let mut sender = Some(sender);
    let mut outcome = Ok(());
    beside(&work, &mut || {
        // The others stop when it is dropped, even by a panic.
        let Some(sender) = sender.take() else { return };
        let mut batch = Vec::new();
        outcome = source(&mut |item| {
            batch.push(item);
            if batch.len() == BATCH {
                _ = sender.send(std::mem::take(&mut batch));
            }
        });
        _ = sender.send(batch);
        drop(sender);
        if outcome.is_ok() {
            work();
        }
    });
    outcome.map(|()| results.into_inner().unwrap_or_else(PoisonError::into_inner))
}
