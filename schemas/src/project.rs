use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::Diagnostic;
use crate::assets::{Asset, AssetKind, Settings};

/// The file that makes a folder a project.
pub const SETTINGS_FILE: &str = "gasworks.ron";

/// One file of a project: its text, and the asset that the text holds.
#[derive(Debug, PartialEq)]
pub struct AssetFile {
    pub(crate) path: String,
    pub(crate) kind: AssetKind,
    pub(crate) text: String,
    pub(crate) asset: Option<Asset>,
    pub(crate) unreadable: Vec<Diagnostic>,
    /// The parts of the text that the asset leaves out, since they were not understood.
    pub(crate) unread: Vec<Range<usize>>,
}

#[doc(hidden)]
impl AssetFile {
    /// A file with no text, such as one from a bundle.
    pub fn bare(path: &str, asset: Asset) -> Self {
        let kind = asset.kind();
        Self { asset: Some(asset), ..Self::without_text(path, kind) }
    }

    pub(crate) fn without_text(path: &str, kind: AssetKind) -> Self {
        let (unreadable, unread) = (Vec::new(), Vec::new());
        Self { path: path.to_owned(), kind, text: String::new(), asset: None, unreadable, unread }
    }

    /// The path of the asset `name` in `folder`, which is empty for the project's top.
    pub fn path_for(folder: &str, name: &str, kind: AssetKind) -> String {
        let slash = if folder.is_empty() { "" } else { "/" };
        format!("{folder}{slash}{name}.{}.ron", kind.suffix())
    }

    /// From the project's folder, with forward slashes.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn file_name(&self) -> &str {
        self.path.rsplit_once('/').map_or(&self.path, |(_, file_name)| file_name)
    }

    pub fn name(&self) -> &str {
        self.file_name().rsplitn(3, '.').last().unwrap_or_default()
    }

    pub fn kind(&self) -> AssetKind {
        self.kind
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// What could be read. A broken file may still give most of its asset, so that its names stay declared.
    pub fn asset(&self) -> Option<&Asset> {
        self.asset.as_ref()
    }

    /// Whether some of the text was not understood. Writing such a file would lose that text.
    pub fn is_broken(&self) -> bool {
        !self.unreadable.is_empty()
    }
}

/// Everything that a designer has written, by name. A clone shares the files, so it is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    files: BTreeMap<Arc<str>, Arc<AssetFile>>,
    /// Files in the folder that look like assets but were not read.
    pub(crate) skipped: Vec<Diagnostic>,
}

impl Project {
    /// Every error and warning, by file and line.
    pub fn check(&self) -> Vec<Diagnostic> {
        crate::check::Checked::new(self.clone()).diagnostics().cloned().collect()
    }
}

#[doc(hidden)]
impl Project {
    /// In order of path.
    pub fn files(&self) -> impl Iterator<Item = &Arc<AssetFile>> {
        self.files.values()
    }

    pub fn file(&self, path: &str) -> Option<&Arc<AssetFile>> {
        self.files.get(path)
    }

    pub fn asset(&self, path: &str) -> Option<&Asset> {
        self.file(path)?.asset()
    }

    pub fn settings(&self) -> Option<&Settings> {
        match self.asset(SETTINGS_FILE)? {
            Asset::Settings(settings) => Some(settings),
            _ => None,
        }
    }

    pub fn insert(&mut self, file: impl Into<Arc<AssetFile>>) {
        let file = file.into();
        self.files.insert(file.path().into(), file);
    }

    pub fn remove(&mut self, path: &str) {
        self.files.remove(path);
    }

    /// The paths at which the two projects hold different files, or only one holds a file.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let changed =
            self.files().filter(|file| other.file(file.path()).is_none_or(|twin| !Arc::ptr_eq(file, twin)));
        let missing = other.files().filter(|file| self.file(file.path()).is_none());
        changed.chain(missing).map(|file| file.path())
    }
}
