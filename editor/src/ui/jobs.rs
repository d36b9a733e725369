//! How the window keeps long work off its thread.

use std::time::Duration;

use egui::{Context, Id};
use gasworks_schemas::check::FEW_FILES;

use crate::analysis::job::{Job, Progress};
use crate::document::Document;

/// Makes each frame wait for the work that it starts, so that a test sees the same frames on every run.
pub fn wait_for_jobs(ctx: &Context, waits: bool) {
    ctx.data_mut(|data| data.insert_temp(Id::new("waits for jobs"), waits));
}

pub(super) fn are_waited_for(ctx: &Context) -> bool {
    ctx.data(|data| data.get_temp(Id::new("waits for jobs"))) == Some(true)
}

/// The end of the work wakes the window.
pub(super) fn start<T: Send + 'static>(
    ctx: &Context,
    work: impl FnOnce(&Progress) -> T + Send + 'static,
) -> Job<T> {
    if are_waited_for(ctx) {
        return Job::finished(work(&Progress::default()));
    }
    let waker = ctx.clone();
    Job::start(move || waker.request_repaint(), work)
}

/// Whether work on every file takes more than a frame.
pub(super) fn is_large(document: &Document) -> bool {
    document.project().files().len() > FEW_FILES
}

/// Something that is worked out from the whole project, with the key that it is for. In a large project that is done
/// by a job, and the last value stands meanwhile.
pub(super) struct Latest<K, T> {
    value: Option<(K, T)>,
    job: Option<(K, Job<T>)>,
}

impl<K, T> Default for Latest<K, T> {
    fn default() -> Self {
        Self { value: None, job: None }
    }
}

impl<K: PartialEq, T: Send + 'static> Latest<K, T> {
    /// A job that is under way is left to end, so that a drag never has more than one going.
    pub fn catch_up(
        &mut self,
        ctx: &Context,
        document: &Document,
        key: K,
        work: impl FnOnce() -> T + Send + 'static,
    ) {
        self.catch_up_with(ctx, is_large(document), key, work);
    }

    /// For work whose length does not go by the project's size.
    pub fn catch_up_with(
        &mut self,
        ctx: &Context,
        is_long: bool,
        key: K,
        work: impl FnOnce() -> T + Send + 'static,
    ) {
        self.take_in();
        if self.job.is_some() || self.for_key(&key).is_some() {
            return;
        }
        if is_long {
            self.job = Some((key, start(ctx, |progress| (work(), progress.finish_piece()).0)));
            self.take_in();
        } else {
            self.value = Some((key, work()));
        }
    }

    fn take_in(&mut self) {
        if let Some(value) = self.job.as_ref().and_then(|(_, job)| job.take()) {
            let new = self.job.take().map(|(key, _)| (key, value));
            std::mem::replace(&mut self.value, new).into_iter().for_each(|(_, old)| discard(old));
        }
    }

    pub fn get(&self) -> Option<&T> {
        self.value.as_ref().map(|(_, value)| value)
    }

    pub fn key(&self) -> Option<&K> {
        self.value.as_ref().map(|(key, _)| key)
    }

    pub fn for_key(&self, key: &K) -> Option<&T> {
        self.value.as_ref().filter(|(own, _)| own == key).map(|(_, value)| value)
    }

    pub fn is_working(&self) -> bool {
        // A pane that is hidden does not take its value in.
        self.job.as_ref().is_some_and(|(_, job)| job.progress().counts().0 == 0)
    }
}

/// Freeing what a job made can take most of a frame.
pub(super) fn discard(value: impl Send + 'static) {
    std::thread::spawn(move || {
        let_the_frame_end();
        drop(value);
    });
}

/// For the start of work that nobody waits for. A new thread may take the window's core in mid-frame.
pub(super) fn let_the_frame_end() {
    std::thread::sleep(Duration::from_millis(15));
}
