//! Some files of a project, each before and after a change. A save's journal and the editor's recovery copy are both
//! stored in this form: a line with the version, and then RON.

use std::borrow::Cow;
use std::fs;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use super::{is_hidden, kind_of, ron_options};
use crate::AssetFile;
use crate::project::Encoding;

const MAGIC: &str = "GASWEDIT ";
const VERSION: u32 = 1;
const MARK: &str = "\u{feff}";

#[derive(Serialize, Deserialize)]
pub struct Changes {
    /// Where the project was, with links resolved.
    folder: String,
    pub(super) files: Vec<Change>,
}

/// `None` is no file.
#[derive(Serialize, Deserialize)]
pub struct Change {
    pub(super) path: String,
    pub(super) before: Option<Contents>,
    pub(super) after: Option<Contents>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Contents {
    encoding: Units,
    /// Every character of the file, so with its byte order mark.
    text: String,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Units {
    Utf8,
    Utf16Le,
    Utf16Be,
}

/// Why stored changes cannot be used.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unusable {
    #[error("a newer Gasworks wrote it")]
    Newer,
    #[error("it is damaged")]
    Damaged,
    #[error("it names `{0}`, which is no asset inside the project")]
    Outside(String),
}

impl Contents {
    pub fn of(file: &AssetFile) -> Self {
        let (encoding, mark) = match file.encoding {
            Encoding::Utf8 => (Units::Utf8, ""),
            Encoding::MarkedUtf8 => (Units::Utf8, MARK),
            Encoding::Utf16Le => (Units::Utf16Le, MARK),
            Encoding::Utf16Be => (Units::Utf16Be, MARK),
        };
        Self { encoding, text: [mark, &file.text].concat() }
    }

    fn as_in_a_file(&self) -> (&str, Encoding) {
        let unmarked = self.text.strip_prefix(MARK);
        let encoding = match self.encoding {
            Units::Utf8 => unmarked.map_or(Encoding::Utf8, |_| Encoding::MarkedUtf8),
            Units::Utf16Le => Encoding::Utf16Le,
            Units::Utf16Be => Encoding::Utf16Be,
        };
        (unmarked.unwrap_or(&self.text), encoding)
    }

    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match self.encoding {
            Units::Utf8 => self.text.as_bytes().into(),
            Units::Utf16Le => self.text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Units::Utf16Be => self.text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

impl Change {
    pub fn new(path: &str, before: Option<&AssetFile>, after: Option<&AssetFile>) -> Self {
        Self { path: path.to_owned(), before: before.map(Contents::of), after: after.map(Contents::of) }
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn before(&self) -> Option<AssetFile> {
        self.file(self.before.as_ref()?)
    }

    pub fn after(&self) -> Option<AssetFile> {
        self.file(self.after.as_ref()?)
    }

    pub fn text_before(&self) -> Option<&str> {
        Some(self.before.as_ref()?.as_in_a_file().0)
    }

    pub fn text_after(&self) -> Option<&str> {
        Some(self.after.as_ref()?.as_in_a_file().0)
    }

    fn file(&self, contents: &Contents) -> Option<AssetFile> {
        let (text, encoding) = contents.as_in_a_file();
        Some(AssetFile { encoding, ..AssetFile::parse(&self.path, kind_of(&self.path)?, text.to_owned()) })
    }

    /// Whether a load could have given its path.
    pub(super) fn is_inside(&self) -> bool {
        let is_plain = |part| matches!(part, Component::Normal(name) if !is_hidden(&name.to_string_lossy()));
        kind_of(&self.path).is_some() && Path::new(&self.path).components().all(is_plain)
    }
}

fn resolved(folder: &Path) -> String {
    let resolved = folder.canonicalize().or_else(|_| std::path::absolute(folder));
    resolved.as_deref().unwrap_or(folder).to_string_lossy().into_owned()
}

impl Changes {
    pub fn new(folder: &Path, files: Vec<Change>) -> Self {
        Self { folder: resolved(folder), files }
    }

    pub fn read(path: &Path) -> Result<Self, Unusable> {
        let is_plain = fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file());
        let text = is_plain.then(|| fs::read_to_string(path).ok()).flatten().ok_or(Unusable::Damaged)?;
        let (version, body) =
            text.strip_prefix(MAGIC).and_then(|rest| rest.split_once('\n')).ok_or(Unusable::Damaged)?;
        if version.trim().parse::<u32>().map_err(|_| Unusable::Damaged)? > VERSION {
            return Err(Unusable::Newer);
        }
        let changes: Self = ron_options().from_str(body).map_err(|_| Unusable::Damaged)?;
        match changes.files.iter().find(|change| !change.is_inside()) {
            Some(change) => Err(Unusable::Outside(change.path.clone())),
            None => Ok(changes),
        }
    }

    /// Each file's text stands in it as it is, so that a person can also copy it out.
    pub fn to_text(&self) -> String {
        let layout = ron::ser::PrettyConfig::new().escape_strings(false).new_line("\n");
        let body = ron_options().to_string_pretty(self, layout).expect("strings in lists can be written");
        format!("{MAGIC}{VERSION}\n{body}\n")
    }

    pub fn folder(&self) -> &Path {
        Path::new(&self.folder)
    }

    pub fn are_of(&self, folder: &Path) -> bool {
        self.folder == resolved(folder)
    }

    pub fn files(&self) -> &[Change] {
        &self.files
    }
}
