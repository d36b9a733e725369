//! A project's folder as a resource.

use std::path::{Path, PathBuf};

use gasworks_runtime::{Library, Project};
use gasworks_schemas::assets::NameKind;
use gasworks_watch::{Error, FolderWatcher, LiveLibrary};
use godot::classes::ResourceLoader;
use godot::prelude::*;

use crate::problem::{self, Outcome, fail};

#[derive(Default)]
enum Source {
    /// A bundle in an exported game, or a folder that cannot be watched.
    #[default]
    Fixed,
    Live(LiveLibrary),
    /// It has had errors ever since it was loaded.
    Broken(FolderWatcher),
}

/// The content that was made in Gasworks. Put the project's folder anywhere in your Godot project, and load its
/// `gasworks.ron`.
///
/// It reloads whenever a file in the folder is saved, and emits [signal Resource.changed]. While there are errors, the last
/// sound content stays. An exported game holds the compiled content, and none of the folder's `.ron` files.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct GasworksProject {
    base: Base<Resource>,
    /// As Godot names it.
    folder: GString,
    on_disk: PathBuf,
    source: Source,
    library: Option<Library>,
    errors: Vec<String>,
    /// Grows with each new library.
    version: u64,
}

#[godot_api]
impl GasworksProject {
    /// What is wrong with the files now, each with its file, line and column. It is empty if nothing is.
    #[func]
    pub fn get_errors(&self) -> PackedStringArray {
        self.errors.iter().map(GString::from).collect()
    }

    /// Every name of one kind: `"ability"`, `"attribute"`, `"clock"`, `"cue"`, `"curve"`, `"effect"`, `"montage"`, `"set"`,
    /// `"tag"` or `"template"`.
    #[func]
    fn get_names(&self, kind: GString) -> PackedStringArray {
        let names =
            kind_of(&kind.to_string()).map(|kind| self.names(kind).iter().map(GString::from).collect());
        problem::or_report(self.base().instance_id(), names)
    }

    /// A curve's value at `x`.
    #[func]
    fn sample_curve(&self, curve: GString, x: f64) -> f64 {
        let value = self.sound().and_then(|library| Ok(library.curve(&*curve.to_string(), x)?));
        problem::or_report(self.base().instance_id(), value)
    }
}

fn kind_of(word: &str) -> Outcome<NameKind> {
    Ok(match word {
        "ability" => NameKind::Ability,
        "attribute" => NameKind::Attribute,
        "clock" => NameKind::Clock,
        "cue" => NameKind::Cue,
        "curve" => NameKind::Curve,
        "effect" => NameKind::Effect,
        "montage" => NameKind::Montage,
        "set" => NameKind::Set,
        "tag" => NameKind::Tag,
        "template" => NameKind::Actor,
        _ => return fail(format!("there is no kind of name `{word}`; see the help of `get_names`")),
    })
}

pub fn compile(folder: &Path) -> Result<Library, Error> {
    Ok(Library::compile(&Project::load(folder)?)?)
}

/// Each starts with its file as Godot names it.
pub fn describe(error: &Error, folder: &GString) -> Vec<String> {
    match error {
        Error::Compile(errors) => {
            let top = folder.to_string();
            let slash = if top.ends_with('/') { "" } else { "/" };
            errors.errors().iter().map(|error| format!("{top}{slash}{error}")).collect()
        }
        _ => vec![format!("{folder}: {error}")],
    }
}

impl GasworksProject {
    pub fn of_bundle(folder: GString, bytes: &[u8]) -> Gd<Self> {
        let mut resource = Self::new_gd();
        let mut project = resource.bind_mut();
        project.folder = folder;
        project.take(Library::from_bundle(bytes).map_err(Error::from));
        drop(project);
        resource
    }

    /// With errors it is still a resource, so that the scenes which use it open.
    pub fn of_folder(folder: GString, on_disk: PathBuf) -> Gd<Self> {
        let mut resource = Self::new_gd();
        let mut project = resource.bind_mut();
        (project.folder, project.on_disk) = (folder, on_disk);
        project.open();
        drop(project);
        resource
    }

    fn open(&mut self) {
        // First, so that a save during the load is not missed.
        let watcher = FolderWatcher::new(&self.on_disk, |_| {});
        let (source, loaded) = match LiveLibrary::open(&self.on_disk) {
            Ok(live) => {
                let library = live.library().clone();
                (Source::Live(live), Ok(library))
            }
            Err(Error::System(why)) => {
                problem::warn(&format!("{why}; saves will not be reloaded"));
                (Source::Fixed, compile(&self.on_disk))
            }
            Err(error) => (watcher.map_or(Source::Fixed, Source::Broken), Err(error)),
        };
        self.source = source;
        self.take(loaded);
    }

    fn take(&mut self, loaded: Result<Library, Error>) {
        self.errors = loaded.as_ref().err().map(|error| describe(error, &self.folder)).unwrap_or_default();
        self.errors.iter().for_each(|error| problem::report(error));
        if let Ok(library) = loaded {
            self.library = Some(library);
            self.version += 1;
        }
    }

    /// Takes in what has been saved, and says whether there was anything.
    pub fn poll(mut this: Gd<Self>) -> bool {
        let mut project = this.bind_mut();
        match &mut project.source {
            Source::Live(live) => match live.poll() {
                Some(loaded) => project.take(loaded),
                None => return false,
            },
            Source::Broken(watcher) if watcher.has_news() == Ok(true) => project.open(),
            _ => return false,
        }
        drop(project);
        this.emit_changed();
        true
    }

    pub fn library(&self) -> Option<&Library> {
        self.library.as_ref()
    }

    fn sound(&self) -> Outcome<&Library> {
        self.library().map_or_else(|| fail("the project has errors"), Ok)
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn names(&self, kind: NameKind) -> Vec<String> {
        let names = self.library.iter().flat_map(|library| library.checked().names().written_names(kind));
        let mut names: Vec<String> = names.map(str::to_owned).collect();
        names.sort();
        names
    }

    /// An image in the folder, as Godot has imported it.
    pub fn icon(&self, path: &str) -> Option<Gd<Resource>> {
        let (path, mut loader) = (self.folder.path_join(path), ResourceLoader::singleton());
        if loader.exists(&path) { loader.load(&path) } else { None }
    }
}
