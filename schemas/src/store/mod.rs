//! Reads and writes a project's files.
//!
//! `ron` decides what a text means. An [outline](outline) of the same text says where each value and comment
//! is, which gives errors their place and lets comments survive a save.

mod bounds;
mod changes;
mod comments;
mod disk;
mod explain;
mod folder;
mod images;
mod journal;
mod links;
mod lock;
mod outline;
mod portable;
mod print;
mod read;
mod relay;
mod save;
mod scan;
mod sources;
mod text;
mod unread;
mod walk;

pub use changes::{Change, Changes, Unusable};
#[doc(hidden)]
pub use disk::remove_file;
pub use folder::LoadError;
pub use images::{Image, Images, NoImage, looks_like_image};
pub use portable::{folder_problem, path_problem};
pub use relay::Beside;
pub use save::{SaveError, finish_interrupted_save, save_changes, write_atomically};
pub use unread::looks_like_asset;
pub use walk::{Links, is_hidden, is_skipped_folder, links, project_around, project_below};

use std::ops::Range;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::assets::{Asset, AssetKind};
use crate::path::FieldPath;
use crate::{AssetFile, Diagnostic, SETTINGS_FILE, Severity};
use outline::Outline;

/// Steps and queries nest about a quarter as deep as this, since `ron` counts several levels for each.
const RECURSION_LIMIT: usize = 96;

fn ron_options() -> ron::Options {
    ron::Options::default()
        .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
        .with_recursion_limit(RECURSION_LIMIT)
}

/// The kind of asset that a file at this path holds, if any.
pub fn kind_of(path: &str) -> Option<AssetKind> {
    if path == SETTINGS_FILE {
        return Some(AssetKind::Settings);
    }
    let mut endings = path.as_bytes().rsplitn(3, |byte| *byte == b'.');
    let (extension, suffix, _name) = (endings.next()?, endings.next()?, endings.next()?);
    let kind = AssetKind::NAMED.iter().find(|kind| suffix.eq_ignore_ascii_case(kind.suffix().as_bytes()));
    kind.copied().filter(|_| extension.eq_ignore_ascii_case(b"ron"))
}

/// A problem at some bytes of a file's text.
struct Fault {
    span: Range<usize>,
    message: String,
    hint: String,
}

impl Fault {
    fn new(span: Range<usize>, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { span, message: message.into(), hint: hint.into() }
    }

    fn too_deep(span: Range<usize>) -> Self {
        Self::new(span, "this is nested too deeply", "flatten it, or move steps to another effect")
    }
}

/// An asset whose text would be past a limit of a file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{path} could not be read back after this: {why}")]
pub struct Unwritable {
    path: String,
    why: String,
}

impl Unwritable {
    fn new(path: &str, message: &str, hint: &str) -> Self {
        Self { path: path.to_owned(), why: format!("{message}; {hint}") }
    }
}

impl AssetFile {
    /// Reads a file's text. What is not understood becomes the file's own errors.
    pub fn parse(path: &str, kind: AssetKind, text: String) -> Self {
        let read::Reading { asset, faults, unread, values } = read::read(kind, &text);
        let mut unreadable = Vec::new();
        for Fault { span, message, hint } in faults {
            unreadable.push_mut(Diagnostic::new(Severity::Error, path, message, hint)).place(&text, span);
        }
        Self { text, asset: asset.map(Box::new), unreadable, unread, values, ..Self::in_folder(path, kind) }
    }

    /// With the same name on every system, so that each checkout gives the same bundle and the same constants.
    fn in_folder(path: &str, kind: AssetKind) -> Self {
        let file = Self::without_text(path, kind);
        let is_composed = path.is_ascii() || is_nfc(file.name());
        Self { composed_name: (!is_composed).then(|| file.name().nfc().collect()), ..file }
    }

    fn stored_like(self, other: &Self) -> Self {
        Self { encoding: other.encoding, link: other.link.clone(), ..self }
    }

    /// Whether not even its text could be read, so that it can never be written back. An empty file has no text
    /// either, but it is all there.
    pub fn is_opaque(&self) -> bool {
        self.text.is_empty() && self.is_broken() && *self != self.retyped(String::new())
    }

    /// A new file in canonical form.
    pub fn new(path: &str, asset: Asset) -> Result<Self, Unwritable> {
        Self::rewritten(path, asset, "")
    }

    /// This file holding another asset, in canonical form, with its comments, encoding and line endings.
    pub fn edited(&self, asset: Asset) -> Result<Self, Unwritable> {
        Ok(Self::rewritten(&self.path, asset, &self.text)?.stored_like(self))
    }

    /// The same text at another path.
    #[must_use]
    pub fn moved(&self, path: &str) -> Self {
        Self::parse(path, self.kind, self.text.clone()).stored_like(self)
    }

    /// The same text in a file of its own, even if this one is a link.
    #[must_use]
    pub fn copied(&self, path: &str) -> Self {
        Self { link: None, ..self.moved(path) }
    }

    /// This file in canonical form, or `None` if it is broken.
    pub fn formatted(&self) -> Option<Self> {
        self.edited(self.asset().cloned().filter(|_| !self.is_broken())?).ok()
    }

    fn rewritten(path: &str, mut asset: Asset, old_text: &str) -> Result<Self, Unwritable> {
        if let Asset::Effect(effect) = &mut asset {
            effect.drop_defaults();
        }
        let outline =
            compact_text(&asset).map_err(|_| Fault::too_deep(0..0)).and_then(|text| scan::scan(&text));
        let mut outline = outline.map_err(|fault| Unwritable::new(path, &fault.message, &fault.hint))?;
        let may_have_comments = old_text.contains("//") || old_text.contains("/*");
        if may_have_comments && let Some(old) = Outline::of(old_text) {
            comments::carry_over(old, &mut outline);
        }
        Self::printed(path, asset.kind(), &outline, old_text)
    }

    fn printed(path: &str, kind: AssetKind, outline: &Outline, old_text: &str) -> Result<Self, Unwritable> {
        let text = text::in_style_of(old_text, print::print(outline));
        // Reading it back guarantees that what is in memory is exactly what the file will give.
        let file = Self::parse(path, kind, text);
        file.unreadable
            .first()
            .map(|problem| Unwritable::new(path, problem.message(), problem.hint()))
            .map_or(Ok(file), Err)
    }

    /// The comments above, inside and after the value of a field.
    #[doc(hidden)]
    pub fn comments_on(&self, field: &FieldPath) -> Vec<String> {
        let mut found = Vec::new();
        if let Some(outline) = Outline::of(&self.text)
            && let Some(entry) =
                outline.entries_at(outline.span_of(field, None).start).get(field.segments().len())
        {
            comments::take_comments(&mut (*entry).clone(), &mut found);
        }
        found.retain(|comment| !comment.trim().is_empty());
        found
    }

    /// Gives each diagnostic the line and column of its field.
    pub fn locate(&self, diagnostics: &mut [Diagnostic]) {
        let outline = diagnostics.first().and_then(|_| Outline::of(&read::without(&self.text, &self.unread)));
        let Some(outline) = outline.filter(|_| self.asset.is_some()) else { return };
        let mut spans: Vec<_> = diagnostics
            .iter_mut()
            .map(|own| (outline.span_of(&own.field, own.in_formula.clone()), own))
            .collect();
        // In order, so that the lines of a large file are counted once.
        spans.sort_by_key(|(span, _)| span.start);
        spans.into_iter().fold((0, 1, 1), |known, (span, own)| own.place_after(&self.text, span, known));
    }

    /// Whether a diagnostic is at a name that a part which was not read may well declare.
    pub(crate) fn may_be_unread(&self, diagnostic: &Diagnostic) -> bool {
        let name = self.text[diagnostic.span()].trim_matches('"');
        let is_in = |part: &Range<usize>| {
            let part = self.text.get(part.clone()).unwrap_or_default();
            part.starts_with(&format!("\"{name}\"")) || part.contains(&format!("name: \"{name}\""))
        };
        self.unread.iter().any(is_in)
    }
}

fn compact_text(asset: &Asset) -> ron::Result<String> {
    // Without a pretty configuration, `ron` writes `Some(…)` out; the outline drops it.
    let options = ron_options().without_recursion_limit();
    match asset {
        Asset::Settings(settings) => options.to_string(settings),
        Asset::Tags(tags) => options.to_string(tags),
        Asset::Attributes(set) => options.to_string(set),
        Asset::Curve(curve) => options.to_string(curve),
        Asset::Effect(effect) => options.to_string(effect),
        Asset::Actor(template) => options.to_string(template),
        Asset::Scenario(scenario) => options.to_string(scenario),
        Asset::Ability(ability) => options.to_string(ability),
        Asset::Graph(graph) => options.to_string(graph),
        Asset::Montage(montage) => options.to_string(montage),
        Asset::Cue(cue) => options.to_string(cue),
    }
}
