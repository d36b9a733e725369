//! Reads a project's folder.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::kind_of;
use crate::assets::AssetKind;
use crate::names::did_you_mean;
use crate::{AssetFile, Diagnostic, Project, SETTINGS_FILE, Severity};

/// In bytes.
const LARGEST_FILE: u64 = 16 << 20;

/// A folder that cannot be opened as a project. Problems inside its files are [`Diagnostic`]s instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The folder cannot be read.
    #[error("cannot read {}: {source}", folder.display())]
    #[non_exhaustive]
    Unreadable {
        /// The path that was asked for.
        folder: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The folder has no `gasworks.ron`.
    #[error("{} is not a project: it has no {SETTINGS_FILE}. `gasworks new` starts one", folder.display())]
    #[non_exhaustive]
    NotAProject {
        /// The path that was asked for.
        folder: PathBuf,
    },
}

pub fn is_skipped_folder(name: &str) -> bool {
    name.starts_with('.') || name == "target"
}

impl Project {
    /// Reads every asset in and below a folder. A broken file does not stop it; [`Project::check`] reports it.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::default().reload(folder.as_ref())
    }

    /// Reads the folder again, keeping this project's files wherever the text is the same.
    #[doc(hidden)]
    pub fn reload(&self, folder: &Path) -> Result<Self, LoadError> {
        fs::read_dir(folder).map_err(|source| LoadError::Unreadable { folder: folder.to_owned(), source })?;
        if !folder.join(SETTINGS_FILE).is_file() {
            return Err(LoadError::NotAProject { folder: folder.to_owned() });
        }
        let (mut files, mut skipped, mut bytes) = (Vec::new(), Vec::new(), Vec::with_capacity(1 << 16));
        let relative = |path: &Path| {
            let parts = path.strip_prefix(folder).unwrap_or(path).iter().map(|part| part.to_string_lossy());
            parts.collect::<Vec<_>>().join("/")
        };
        let entries = WalkDir::new(folder).follow_links(true).min_depth(1).into_iter();
        for entry in entries.filter_entry(|entry| !is_skipped_folder(&entry.file_name().to_string_lossy())) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    let path = relative(entry.path());
                    match kind_of(&path) {
                        Some(kind) => files.push(self.read(&path, kind, entry.path(), &mut bytes)),
                        None => skipped.extend(misnamed(&path)),
                    }
                }
                Ok(_) => {}
                Err(error) => {
                    let (path, message) =
                        (relative(error.path().unwrap_or(folder)), format!("this was skipped: {error}"));
                    skipped.push(Diagnostic::new(
                        Severity::Warning,
                        &path,
                        message,
                        "check its link and permissions",
                    ));
                }
            }
        }
        skipped.sort_by(|one, other| one.file().cmp(other.file()));
        Ok(Self::of(files, skipped))
    }

    fn read(&self, path: &str, kind: AssetKind, on_disk: &Path, bytes: &mut Vec<u8>) -> Arc<AssetFile> {
        match read_text(path, on_disk, bytes) {
            Ok(text) => match self.file(path).filter(|file| file.text() == text && !text.is_empty()) {
                Some(unchanged) => Arc::clone(unchanged),
                None => AssetFile::parse(path, kind, text.to_owned()).into(),
            },
            Err(problem) => {
                let unreadable = vec![*problem];
                AssetFile { unreadable, ..AssetFile::without_text(path, kind) }.into()
            }
        }
    }

    /// Whether a newer Gasworks wrote it, in which case nothing in it may be rewritten.
    #[doc(hidden)]
    pub fn is_newer(&self) -> bool {
        self.file(SETTINGS_FILE)
            .is_some_and(|file| file.asset().is_none() && super::read::newer_format(file.text()).is_some())
    }
}

/// `bytes` is kept from file to file, since one that has room is filled by a single call to the system.
fn read_text<'a>(path: &str, on_disk: &Path, bytes: &'a mut Vec<u8>) -> Result<&'a str, Box<Diagnostic>> {
    let problem =
        |message: String, hint: &str| Box::new(Diagnostic::new(Severity::Error, path, message, hint));
    bytes.clear();
    fs::File::open(on_disk)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(bytes))
        .map_err(|error| problem(format!("this file cannot be read: {error}"), "check its permissions"))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(problem(format!("this file is larger than {} MiB", LARGEST_FILE >> 20), "split it up"));
    }
    let valid = str::from_utf8(bytes)
        .unwrap_or_else(|_| bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
    let readable = valid.split('\0').next().unwrap_or_default();
    if readable.len() == bytes.len() {
        return Ok(readable);
    }
    let line = 1 + readable.matches('\n').count();
    let mut problem = problem(format!("line {line} is not UTF-8 text"), "save the file again as UTF-8");
    problem.place(readable, readable.len()..readable.len());
    Err(problem)
}

/// A warning for a RON file that is not read, which is most likely a slip in its name.
fn misnamed(path: &str) -> Option<Diagnostic> {
    let stem = path.rsplit('/').next()?.strip_suffix(".ron")?;
    let (message, hint) = match stem.rsplit_once('.') {
        Some((_, suffix)) => {
            let kinds = AssetKind::NAMED.iter().map(|kind| kind.suffix());
            (
                format!("this file is not read: `{suffix}` is no kind of asset in this version"),
                did_you_mean(suffix, kinds, ""),
            )
        }
        None if stem == "gasworks" => (
            "this is another project's settings, but the assets beside it are read as part of this one"
                .to_owned(),
            "move that project out of this folder".to_owned(),
        ),
        None => (
            "this file is not read: its name gives no kind".to_owned(),
            format!("name it like {stem}.effect.ron"),
        ),
    };
    Some(Diagnostic::new(Severity::Warning, path, message, hint))
}
