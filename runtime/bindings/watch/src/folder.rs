use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use gasworks_schemas::store::{
    Links, is_hidden, is_skipped_folder, links, looks_like_asset, looks_like_image,
};
use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

/// A save or a checkout is many events, and a file is half written between them.
const QUIET: Duration = Duration::from_millis(150);

/// A program that never stops writing must not hide what others change.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// Notices changes to a project's folder.
pub struct FolderWatcher {
    _source: RecommendedWatcher,
    news: Arc<Mutex<Option<News>>>,
}

/// When the changes came that have not been asked for yet.
struct News {
    first: Instant,
    last: Instant,
}

impl News {
    fn wait(&self, now: Instant) -> Option<Duration> {
        (self.last + QUIET).min(self.first + LONGEST_WAIT).checked_duration_since(now)
    }
}

/// Whether an event can change what a load gives.
fn matters(event: &Event, Links { folders, files }: &Links) -> bool {
    let may_be_of_folder = matches!(
        event.kind,
        EventKind::Any | EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
    );
    let is_read = |path: &PathBuf| {
        let top = folders.iter().filter(|top| path.starts_with(top)).max_by_key(|top| top.as_os_str().len());
        let Some(top) = top else { return false };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        (looks_like_asset(&name) || looks_like_image(&name) || may_be_of_folder && !path.is_file())
            && (path == top || !is_hidden(&name))
            && !path.ancestors().take_while(|above| above != top).any(is_skipped_folder)
    };
    // Reading fires events too, and a reload reads.
    !matches!(event.kind, EventKind::Access(_))
        && (event.need_rescan() || event.paths.iter().any(|path| files.contains(path) || is_read(path)))
}

impl FolderWatcher {
    /// `wake` is called from another thread, with how long to wait before asking [`Self::has_news`].
    pub fn new(folder: &Path, wake: impl Fn(Duration) + Send + 'static) -> notify::Result<Self> {
        let root = folder.canonicalize()?;
        let mut watched = links(&root);
        watched.folders.push(root);
        Self::of(watched, wake)
    }

    /// The paths have their links resolved.
    pub(crate) fn of(watched: Links, wake: impl Fn(Duration) + Send + 'static) -> notify::Result<Self> {
        // A file may be replaced, as a safe save does, so it is watched through its folder.
        let homes = watched.files.iter().filter_map(|file| file.parent());
        let homes: BTreeSet<&Path> =
            homes.filter(|home| !watched.folders.iter().any(|top| home.starts_with(top))).collect();
        let shallow = homes.into_iter().map(|home| (home.to_owned(), RecursiveMode::NonRecursive));
        let deep = watched.folders.iter().map(|top| (top.clone(), RecursiveMode::Recursive));
        let places: Vec<_> = shallow.chain(deep).collect();
        let news = Arc::new(Mutex::new(None::<News>));
        let shared = Arc::clone(&news);
        let notice = move |event: notify::Result<Event>| {
            if event.ok().is_none_or(|event| matters(&event, &watched))
                && let Ok(mut news) = shared.lock()
            {
                let now = Instant::now();
                news.get_or_insert(News { first: now, last: now }).last = now;
                wake(QUIET);
            }
        };
        // `notify` would follow every path through the links, and a few links can make billions.
        let mut source = RecommendedWatcher::new(notice, Config::default().with_follow_symlinks(false))?;
        places.iter().try_for_each(|(place, depth)| source.watch(place, *depth))?;
        Ok(Self { _source: source, news })
    }

    /// Whether the folder has changed and been quiet since. If it is not quiet yet, gives how long to wait.
    pub fn has_news(&self) -> Result<bool, Duration> {
        let Ok(mut news) = self.news.lock() else { return Ok(false) };
        match news.as_ref().and_then(|news| news.wait(Instant::now())) {
            Some(wait) => Err(wait),
            None => Ok(news.take().is_some()),
        }
    }
}

#[cfg(test)]
mod tests {
    use notify::event::{DataChange, RemoveKind};

    use super::*;

    #[test]
    fn changes_that_never_end_are_reported_all_the_same() {
        let first = Instant::now();
        let wait_after_changes_until = |last: Duration| {
            News { first, last: first + last }.wait(first + last + Duration::from_millis(50))
        };
        assert_eq!(wait_after_changes_until(Duration::from_secs(1)), Some(Duration::from_millis(100)));
        assert_eq!(wait_after_changes_until(LONGEST_WAIT), None);
    }

    #[test]
    fn only_what_a_load_would_read_matters() {
        let watched = Links { folders: vec!["/game".into()], files: vec!["/shared/fire".into()] };
        let (grows, goes) =
            (EventKind::Modify(ModifyKind::Data(DataChange::Any)), EventKind::Remove(RemoveKind::Any));
        for (kind, path, expected) in [
            (grows, "/game/play.log", false),
            (grows, "/game/.git/A.effect.ron", false),
            (grows, "/game/abilities/target/A.effect.ron", true),
            (grows, "/game/icons/fire.png", true),
            (goes, "/game/abilities", true),
            (goes, "/game", true),
            (grows, "/shared/fire", true),
            (grows, "/shared/Other.effect.ron", false),
        ] {
            assert_eq!(matters(&Event::new(kind).add_path(path.into()), &watched), expected, "{path}");
        }
    }
}
