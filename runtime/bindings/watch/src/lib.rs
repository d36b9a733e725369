//! Reloads content into a running game whenever a designer saves it.
//!
//! ```no_run
//! use gasworks_runtime::{NoHost, World};
//! use gasworks_watch::LiveLibrary;
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut content = LiveLibrary::open("my-project")?;
//! let mut world = World::new(content.library(), 7);
//! loop {
//!     match content.poll() {
//!         Some(Ok(library)) => {
//!             let report = world.drive(&mut NoHost).swap_library(&library)?;
//!             report.lost().for_each(|what| eprintln!("{what}"));
//!         }
//!         Some(Err(error)) => eprintln!("the old content stays: {error}"),
//!         None => {}
//!     }
//!     // The rest of the frame.
//! }
//! # }
//! ```

mod folder;

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

#[doc(hidden)]
pub use folder::FolderWatcher;
use gasworks_runtime::{CompileError, DecodeError, Library, LoadError, Project};
use gasworks_schemas::store::Links;

/// Why content could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The project's folder cannot be read.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The project has errors.
    #[error(transparent)]
    Compile(#[from] CompileError),
    /// The bundle is damaged, or too new.
    #[error(transparent)]
    Decode(#[from] DecodeError),
    /// The bundle cannot be read, or the path cannot be watched. The text says which, and why.
    #[error("{0}")]
    System(String),
}

/// A project's folder or a bundle, and the last sound library that it held.
pub struct LiveLibrary {
    path: PathBuf,
    watcher: FolderWatcher,
    library: Library,
    /// To tell a save that changed nothing for the game. `None` after an error, so that the mending is reported.
    bundle: Option<Vec<u8>>,
    loading: Option<JoinHandle<Loaded>>,
}

impl LiveLibrary {
    /// Loads a project's folder or a bundle, which must have no errors, and starts to watch it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let given = path.as_ref();
        let cannot_watch =
            |why: &dyn std::fmt::Display| Error::System(format!("cannot watch {}: {why}", given.display()));
        let path = given.canonicalize().map_err(|why| cannot_watch(&why))?;
        // First, so that a save during the load is not missed.
        let watcher = if path.is_file() {
            FolderWatcher::of(Links { files: vec![path.clone()], ..Links::default() }, |_| {})
        } else {
            FolderWatcher::new(&path, |_| {})
        };
        let watcher = watcher.map_err(|why| cannot_watch(&why))?;
        let (library, bundle) = load(&path)?;
        Ok(Self { path, watcher, library, bundle: Some(bundle), loading: None })
    }

    /// The last library that had no errors.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// Call it once a frame. It never waits, since loading happens on another thread. After a save, it gives the new
    /// library to [swap in](gasworks_runtime::Driver::swap_library), or why there is none. A save that changes nothing
    /// for the game, such as a comment or a scenario, gives nothing.
    pub fn poll(&mut self) -> Option<Result<Library, Error>> {
        if self.loading.is_none() && self.watcher.has_news() == Ok(true) {
            let path = self.path.clone();
            self.loading = Some(std::thread::spawn(move || load(&path)));
        }
        let loaded = self.loading.take_if(|loading| loading.is_finished())?.join();
        match loaded.unwrap_or_else(|_| Err(Error::System("loading stopped short".to_owned()))) {
            Ok((_, bundle)) if self.bundle.as_ref() == Some(&bundle) => None,
            Ok((library, bundle)) => {
                (self.library, self.bundle) = (library.clone(), Some(bundle));
                Some(Ok(library))
            }
            Err(error) => {
                self.bundle = None;
                Some(Err(error))
            }
        }
    }
}

impl std::fmt::Debug for LiveLibrary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("LiveLibrary").field("path", &self.path).finish_non_exhaustive()
    }
}

/// With its bundle.
type Loaded = Result<(Library, Vec<u8>), Error>;

fn load(path: &Path) -> Loaded {
    let library = if path.is_dir() {
        Library::compile(&Project::load(path)?)?
    } else {
        let cannot_read = |why| Error::System(format!("cannot read {}: {why}", path.display()));
        Library::from_bundle(&std::fs::read(path).map_err(cannot_read)?)?
    };
    let bundle = library.to_exact_bundle();
    Ok((library, bundle))
}
