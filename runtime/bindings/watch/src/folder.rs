use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use gasworks_schemas::store::{is_skipped_folder, linked_folders};
use notify::{Config, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

/// A save or a checkout is many events, and a file is half written between them.
const QUIET: Duration = Duration::from_millis(150);

/// Notices changes to a project's folder.
pub struct FolderWatcher {
    _source: RecommendedWatcher,
    last_change: Arc<Mutex<Option<Instant>>>,
}

impl FolderWatcher {
    /// `wake` is called from another thread, with how long to wait before asking [`Self::has_news`].
    pub fn new(folder: &Path, wake: impl Fn(Duration) + Send + 'static) -> notify::Result<Self> {
        Self::of(folder, None, wake)
    }

    /// With a `file`, only that one in the folder matters. It may be replaced, as a safe save does.
    pub(crate) fn of(
        folder: &Path,
        file: Option<OsString>,
        wake: impl Fn(Duration) + Send + 'static,
    ) -> notify::Result<Self> {
        let depth = if file.is_some() { RecursiveMode::NonRecursive } else { RecursiveMode::Recursive };
        let last_change = Arc::new(Mutex::new(None));
        let (shared, root) = (Arc::clone(&last_change), folder.canonicalize()?);
        let linked = if file.is_some() { Vec::new() } else { linked_folders(&root) };
        let tops = [linked.as_slice(), std::slice::from_ref(&root)].concat();
        let notice = move |event: notify::Result<notify::Event>| {
            let is_read = |path: &Path| {
                if let Some(file) = &file {
                    return path.file_name() == Some(file);
                }
                let below = tops.iter().filter_map(|top| path.strip_prefix(top).ok());
                let below = below.min_by_key(|below| below.as_os_str().len()).unwrap_or(path);
                !below.iter().any(|part| is_skipped_folder(&part.to_string_lossy()))
            };
            // Reading fires events too, and a reload reads.
            let matters = |event: notify::Event| {
                !matches!(event.kind, EventKind::Access(_))
                    && (event.need_rescan() || event.paths.iter().any(|path| is_read(path)))
            };
            if event.map_or(true, matters)
                && let Ok(mut last_change) = shared.lock()
            {
                *last_change = Some(Instant::now());
                wake(QUIET);
            }
        };
        // `notify` would follow every path through the links, and a few links can make billions.
        let mut source = RecommendedWatcher::new(notice, Config::default().with_follow_symlinks(false))?;
        [root].iter().chain(&linked).try_for_each(|top| source.watch(top, depth))?;
        Ok(Self { _source: source, last_change })
    }

    /// Whether the folder has changed and been quiet since. If it is not quiet yet, gives how long to wait.
    pub fn has_news(&self) -> Result<bool, Duration> {
        let Ok(mut last_change) = self.last_change.lock() else { return Ok(false) };
        match last_change.and_then(|at| QUIET.checked_sub(at.elapsed())) {
            Some(wait) => Err(wait),
            None => Ok(last_change.take().is_some()),
        }
    }
}
