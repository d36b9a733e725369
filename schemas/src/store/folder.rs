//! Reads a project's folder.

use std::fs;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::changes::Unusable;
use super::disk::Deadline;
use super::journal::{self, Interrupted, Journal};
use super::lock::Lock;
use super::relay::{Beside, alone, relay};
use super::text::{NotText, decode};
use super::walk::{Found, walk};
use super::{Images, bounds, disk, is_hidden, kind_of, looks_like_image, unread};
use crate::assets::AssetKind;
use crate::limits::{LARGEST_FILE, Size, TooLarge, within_limits};
use crate::project::Encoding;

use crate::{AssetFile, Diagnostic, Project, SETTINGS_FILE, Severity};

/// Parsing takes many times a file's size, so past this a file is counted, and waits until the rest is known to fit.
/// So few bytes cannot hold too many values.
const BYTES_PARSED_EARLY: usize = 6 << 20;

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
    /// The project is past one of the limits of a project as a whole.
    #[error("{} is too large to open: it has {excess}. Move some of its files out", folder.display())]
    #[non_exhaustive]
    TooLarge {
        /// The path that was asked for.
        folder: PathBuf,
        /// Such as `more than 100,000 files`.
        excess: String,
    },
}

/// A file that has been read, and has yet to be parsed.
struct Unparsed {
    path: String,
    kind: AssetKind,
    text: Result<Text, Box<Diagnostic>>,
    link: Option<PathBuf>,
}

struct Text {
    text: String,
    encoding: Encoding,
}

impl Project {
    /// Reads every asset in and below a folder. A broken file does not stop it; [`Project::check`] reports it.
    ///
    /// It writes nothing, and never gives half of a save: not of one that is under way, nor of one that was cut short.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::default().reload(folder.as_ref())
    }

    /// Like [`Self::load`], for a program that has threads to parse on while it reads.
    #[doc(hidden)]
    pub fn load_with(folder: &Path, beside: Beside) -> Result<Self, LoadError> {
        Self::default().lock_and_read(folder, beside)
    }

    /// Reads the folder again, keeping this project's files wherever the text is the same.
    #[doc(hidden)]
    pub fn reload(&self, folder: &Path) -> Result<Self, LoadError> {
        self.lock_and_read(folder, alone)
    }

    fn lock_and_read(&self, folder: &Path, beside: Beside) -> Result<Self, LoadError> {
        fs::read_dir(folder).map_err(|source| LoadError::Unreadable { folder: folder.to_owned(), source })?;
        let _lock = Lock::for_loading(folder);
        self.read_folder(folder, beside)
    }

    pub(super) fn reload_while_locked(&self, folder: &Path) -> Result<Self, LoadError> {
        self.read_folder(folder, alone)
    }

    fn read_folder(&self, folder: &Path, beside: Beside) -> Result<Self, LoadError> {
        let mut skipped = Vec::new();
        let deadline = Deadline::default();
        let interrupted = Journal::of(folder).interrupted(&deadline).unwrap_or_else(|why| {
            // Its files may be half of a change.
            let severity = if why == Unusable::Newer { Severity::Error } else { Severity::Warning };
            let message = format!("the journal of an unfinished save is not used, since {why}");
            let hint = "open the project with the Gasworks that was saving it, or remove this folder";
            skipped.push(Diagnostic::new(severity, journal::FOLDER, message, hint));
            None
        });
        let unwritten = || interrupted.iter().flat_map(Interrupted::rest).map(|(_, change)| change);
        if !folder.join(SETTINGS_FILE).is_file() && !unwritten().any(|change| change.path() == SETTINGS_FILE)
        {
            return Err(LoadError::NotAProject { folder: folder.to_owned() });
        }
        // The walk joins names to the folder as it is spelt, and `Path::strip_prefix` is slow.
        let top = folder.join("").to_string_lossy().into_owned();
        let relative = |path: &Path| {
            let whole = path.to_string_lossy();
            let below = whole.strip_prefix(&top).unwrap_or(if path == folder { "" } else { &whole });
            if cfg!(windows) { below.replace('\\', "/") } else { below.to_owned() }
        };

        let mut images = Images::default();
        let mut read_all = |pass_on: &mut dyn FnMut(Unparsed)| {
            let mut bytes = Vec::with_capacity(1 << 16);
            let mut size = Size::default();
            let mut fits = Ok(());
            let mut held_back = Vec::new();
            walk(folder, |found| {
                let (on_disk, link) = match found {
                    Found::File(on_disk) => (on_disk, None),
                    Found::Link(on_disk, real) => (on_disk, Some(real)),
                    Found::Skipped(path, why) => {
                        let (message, hint) =
                            (format!("this was skipped: {why}"), "check its link and permissions");
                        skipped.push(Diagnostic::new(Severity::Warning, &relative(path), message, hint));
                        return ControlFlow::Continue(());
                    }
                };
                let path = relative(on_disk);
                match kind_of(&path).filter(|_| !path.split('/').any(is_hidden)) {
                    Some(kind) => {
                        let text = read_text(&path, on_disk, &mut bytes, &deadline);
                        let is_early = size.bytes() + bytes.len() <= BYTES_PARSED_EARLY;
                        let values = match &text {
                            Ok(late) if !is_early => bounds::values_in(&late.text).unwrap_or(0),
                            _ => 0,
                        };
                        fits = size.add_file(bytes.len(), values);
                        let file = Unparsed { path, kind, text, link };
                        if is_early { pass_on(file) } else { held_back.push(file) }
                    }
                    None if looks_like_image(&path) && !path.split('/').any(is_hidden) => {
                        images.add(&path, on_disk)
                    }
                    None => skipped.extend(unread::warning(&path, on_disk)),
                }
                if fits.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            fits.map(|()| held_back.into_iter().for_each(pass_on))
        };
        let too_large =
            |excess: TooLarge| LoadError::TooLarge { folder: folder.to_owned(), excess: excess.to_string() };
        let files = relay(beside, &mut read_all, &|file| self.parse(file)).map_err(too_large)?;
        let mut project = Self::of(files, skipped);
        project.images = Some(Arc::new(images));
        for change in unwritten() {
            project.put(change.path(), change.after().map(Arc::new));
        }
        within_limits(&project).map_err(too_large)?;
        project.skipped.extend(project.unportable_paths());
        project.skipped.sort_by(|one, other| one.file().cmp(other.file()));
        Ok(project)
    }

    /// Reads one file again, if it is there.
    #[doc(hidden)]
    pub fn reload_file(&self, folder: &Path, path: &str) -> Option<Arc<AssetFile>> {
        let on_disk = Some(folder.join(path)).filter(|on_disk| on_disk.is_file())?;
        let link = on_disk.canonicalize().ok().filter(|_| on_disk.is_symlink());
        let kind = kind_of(path)?;
        let text = read_text(path, &on_disk, &mut Vec::new(), &Deadline::default());
        Some(self.parse(Unparsed { path: path.to_owned(), kind, text, link }))
    }

    /// What a load found wrong with the folder, apart from its files' texts.
    #[doc(hidden)]
    pub fn folder_problems(&self) -> &[Diagnostic] {
        &self.skipped
    }

    fn parse(&self, Unparsed { path, kind, text, link }: Unparsed) -> Arc<AssetFile> {
        match text {
            Ok(Text { text, encoding }) => {
                let is_same =
                    |file: &AssetFile| file.text == text && file.encoding == encoding && file.link == link;
                match self.file(&path).filter(|file| is_same(file) && !text.is_empty()) {
                    Some(unchanged) => Arc::clone(unchanged),
                    None => {
                        let file = AssetFile::parse(&path, kind, text);
                        // While its text is at hand, since compiling asks every file.
                        file.needs();
                        AssetFile { encoding, link, ..file }.into()
                    }
                }
            }
            Err(problem) => {
                let unreadable = vec![*problem];
                AssetFile { unreadable, ..AssetFile::in_folder(&path, kind) }.into()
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

/// Stops just past the largest size. `bytes` is kept from file to file, since one that has room is filled by a single
/// call to the system.
pub(super) fn read_bytes(on_disk: &Path, bytes: &mut Vec<u8>, deadline: &Deadline) -> io::Result<()> {
    deadline.read(|| {
        bytes.clear();
        fs::File::open(on_disk)?.take(LARGEST_FILE as u64 + 1).read_to_end(bytes).map(drop)
    })
}

fn read_text(
    path: &str,
    on_disk: &Path,
    bytes: &mut Vec<u8>,
    deadline: &Deadline,
) -> Result<Text, Box<Diagnostic>> {
    let problem =
        |message: String, hint: &str| Box::new(Diagnostic::new(Severity::Error, path, message, hint));
    read_bytes(on_disk, bytes, deadline).map_err(|error| {
        if disk::is_held(&error) {
            problem("this file cannot be read: another program has it open".to_owned(), "close that program")
        } else {
            problem(format!("this file cannot be read: {error}"), "check its permissions")
        }
    })?;
    if bytes.len() > LARGEST_FILE {
        let fault = bounds::too_many_bytes();
        return Err(problem(fault.message, &fault.hint));
    }
    match decode(bytes) {
        Ok((text, encoding)) => Ok(Text { text: text.into_owned(), encoding }),
        Err(NotText { readable, message, hint }) => {
            let mut problem = problem(message, hint);
            problem.place(&readable, readable.len()..readable.len());
            Err(problem)
        }
    }
}
