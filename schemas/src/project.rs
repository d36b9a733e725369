use crate::references::Needs;
use std::cmp::Ordering;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::Diagnostic;
use crate::assets::{Asset, AssetKind, Settings};
use crate::references::{Usage, usages_in};
use crate::sort::sort_by;

/// The file that makes a folder a project.
pub const SETTINGS_FILE: &str = "gasworks.ron";

/// How a file's text is stored as bytes. All but the first start with a byte order mark, which is no part of the text.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "store"), expect(dead_code, reason = "only a folder has files in the others"))]
pub(crate) enum Encoding {
    Utf8,
    MarkedUtf8,
    Utf16Le,
    Utf16Be,
}

/// One file of a project: its text, and the asset that the text holds.
#[derive(Debug)]
pub struct AssetFile {
    pub(crate) path: String,
    /// Its name, where the file system has decomposed that in its path.
    pub(crate) composed_name: Option<String>,
    /// The file that holds its text, if it was read through a link.
    #[cfg_attr(not(feature = "store"), expect(dead_code, reason = "only a folder has links"))]
    pub(crate) link: Option<PathBuf>,
    pub(crate) kind: AssetKind,
    pub(crate) text: String,
    pub(crate) encoding: Encoding,
    pub(crate) asset: Option<Box<Asset>>,
    pub(crate) unreadable: Vec<Diagnostic>,
    /// The parts of the text that the asset leaves out, since they were not understood.
    pub(crate) unread: Vec<Range<usize>>,
    /// How many values and comments the text has, if it was read.
    pub(crate) values: usize,
    pub(crate) usages: OnceLock<Box<[Usage]>>,
    pub(crate) needs: OnceLock<Needs>,
}

impl PartialEq for AssetFile {
    fn eq(&self, other: &Self) -> bool {
        let Self { path, kind, text, encoding, asset, unreadable, unread, .. } = self;
        (path, kind, text, asset) == (&other.path, &other.kind, &other.text, &other.asset)
            && (encoding, unreadable, unread) == (&other.encoding, &other.unreadable, &other.unread)
    }
}

#[doc(hidden)]
impl AssetFile {
    /// A file with no text, such as one from a bundle.
    pub fn bare(path: &str, asset: impl Into<Box<Asset>>) -> Self {
        let asset = asset.into();
        let kind = asset.kind();
        Self { asset: Some(asset), ..Self::without_text(path, kind) }
    }

    pub(crate) fn is_bare(&self) -> bool {
        self.text.is_empty() && self.asset.is_some()
    }

    pub(crate) fn without_text(path: &str, kind: AssetKind) -> Self {
        let (unreadable, unread, usages) = (Vec::new(), Vec::new(), OnceLock::new());
        let (text, encoding) = (String::new(), Encoding::Utf8);
        Self {
            path: path.to_owned(),
            composed_name: None,
            link: None,
            kind,
            text,
            encoding,
            asset: None,
            unreadable,
            unread,
            values: 0,
            usages,
            needs: OnceLock::new(),
        }
    }

    /// The path of the asset `name` in `folder`, which is empty for the project's top.
    pub fn path_for(folder: &str, name: &str, kind: AssetKind) -> String {
        let slash = if folder.is_empty() { "" } else { "/" };
        [folder, slash, name, ".", kind.suffix(), ".ron"].concat()
    }

    /// From the project's folder, with forward slashes.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn folder(&self) -> &str {
        &self.path[..self.path.bytes().rposition(|byte| byte == b'/').unwrap_or(0)]
    }

    pub fn file_name(&self) -> &str {
        self.path.rsplit_once('/').map_or(&self.path, |(_, file_name)| file_name)
    }

    pub fn name(&self) -> &str {
        if let Some(name) = &self.composed_name {
            return name;
        }
        // Sorting thousands of files by name calls this often.
        let mut start = 0;
        let mut end = self.path.len();
        let mut dots = 0;
        for (position, byte) in self.path.bytes().enumerate().rev() {
            if byte == b'/' {
                start = position + 1;
                break;
            }
            if byte == b'.' && dots < 2 {
                dots += 1;
                end = position;
            }
        }
        &self.path[start..end]
    }

    pub fn kind(&self) -> AssetKind {
        self.kind
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// What could be read. A broken file may still give most of its asset, so that its names stay declared.
    pub fn asset(&self) -> Option<&Asset> {
        self.asset.as_deref()
    }

    /// Every use of a project's name in its asset. They are found once.
    pub fn usages(&self) -> &[Usage] {
        self.usages
            .get_or_init(|| self.asset().map(|asset| usages_in(&self.path, asset)).unwrap_or_default().into())
    }

    pub fn needs(&self) -> &Needs {
        self.needs.get_or_init(|| self.asset().map(|asset| Needs::of(asset, &self.text)).unwrap_or_default())
    }

    /// Whether some of the text was not understood. Writing such a file would lose that text.
    pub fn is_broken(&self) -> bool {
        !self.unreadable.is_empty()
    }
}

/// Everything that a designer has written, by name. A clone shares the files, so it is cheap.
#[derive(Clone, Debug, Default)]
pub struct Project {
    /// In order of path.
    files: Arc<Vec<Arc<AssetFile>>>,
    /// Files in the folder that look like assets but were not read.
    pub(crate) skipped: Vec<Diagnostic>,
    #[cfg(feature = "store")]
    pub(crate) images: Option<Arc<crate::store::Images>>,
}

/// Its images do not count, so a project equals itself once saved and loaded.
impl PartialEq for Project {
    fn eq(&self, other: &Self) -> bool {
        self.files == other.files && self.skipped == other.skipped
    }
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
    pub fn files(&self) -> std::slice::Iter<'_, Arc<AssetFile>> {
        self.files.iter()
    }

    pub fn of(mut files: Vec<Arc<AssetFile>>, skipped: Vec<Diagnostic>) -> Self {
        sort_by(&mut files, |one, other| one.path().cmp(other.path()));
        files.dedup_by(|one, other| one.path() == other.path());
        Self {
            files: Arc::new(files),
            skipped,
            #[cfg(feature = "store")]
            images: None,
        }
    }

    /// The same folder with other files.
    #[must_use]
    pub fn with_files(&self, files: Vec<Arc<AssetFile>>) -> Self {
        Self { files: Self::of(files, Vec::new()).files, ..self.clone() }
    }

    pub fn file(&self, path: &str) -> Option<&Arc<AssetFile>> {
        Some(self.file_at(self.place(path).ok()?))
    }

    /// A file's place in order of path, or else the place that it would take.
    pub(crate) fn place(&self, path: &str) -> Result<usize, usize> {
        self.files.binary_search_by(|file| file.path().cmp(path))
    }

    pub(crate) fn file_at(&self, place: usize) -> &Arc<AssetFile> {
        &self.files[place]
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
        match (self.place(file.path()), Arc::make_mut(&mut self.files)) {
            (Ok(place), files) => files[place] = file,
            (Err(place), files) => files.insert(place, file),
        }
    }

    pub fn remove(&mut self, path: &str) {
        if let Ok(place) = self.place(path) {
            Arc::make_mut(&mut self.files).remove(place);
        }
    }

    /// A quick look that never mistakes two projects for one, though it may take equal ones for two.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.files, &other.files)
    }

    /// Makes a path hold this file, or none.
    pub fn put(&mut self, path: &str, file: Option<Arc<AssetFile>>) {
        match file {
            Some(file) => self.insert(file),
            None => self.remove(path),
        }
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.file(path).map(|file| file.text())
    }

    /// Those of the [differences](Self::differences) that a save would write or remove.
    pub fn text_differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let changed = self
            .changes_from(other)
            .filter_map(|[old, new]| new.filter(|new| old.is_none_or(|old| old.text != new.text)));
        changed.map(AssetFile::path).chain(self.missing_from(other))
    }

    fn missing_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        self.changes_from(other).filter_map(|[old, new]| old.filter(|_| new.is_none())).map(AssetFile::path)
    }

    /// The paths at which the two projects hold different files, and then those at which only `other` holds one.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let changed = self.changes_from(other).filter_map(|[_, new]| new);
        changed.map(AssetFile::path).chain(self.missing_from(other))
    }

    /// The old and the new version of each file that differs, in order of path.
    pub fn changes_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = [Option<&'a AssetFile>; 2]> {
        let (mut own, mut others) = (&self.files[..], &other.files[..]);
        std::iter::from_fn(move || {
            // A file that both share is passed without a look inside it.
            let shared = own.iter().zip(others).take_while(|(one, twin)| Arc::ptr_eq(one, twin)).count();
            (own, others) = (&own[shared..], &others[shared..]);
            let order = match (own.first(), others.first()) {
                (Some(one), Some(twin)) => one.path().cmp(twin.path()),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let one = order.is_le().then(|| own.split_off_first()).flatten();
            let twin = order.is_ge().then(|| others.split_off_first()).flatten();
            one.or(twin).map(|_| [twin, one].map(|file| file.map(Arc::as_ref)))
        })
    }
}
