//! The images in a project's folder. They are listed, and never read here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use unicode_normalization::UnicodeNormalization;

use crate::Project;

/// What engines load. The editor draws only the first.
const EXTENSIONS: [&str; 17] = [
    "png", "jpg", "jpeg", "webp", "svg", "gif", "bmp", "tga", "tif", "tiff", "dds", "ktx", "ktx2", "basis",
    "qoi", "avif", "psd",
];

/// An image as the last load found it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub on_disk: PathBuf,
    pub bytes: u64,
    modified: Option<SystemTime>,
}

/// By path in the project.
#[derive(Debug, Default, PartialEq)]
pub struct Images(BTreeMap<String, Image>);

/// Why a path gives no image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoImage {
    Outside,
    OtherKind,
    Missing,
}

pub fn looks_like_image(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, own)| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

impl Images {
    pub(super) fn add(&mut self, path: &str, on_disk: &Path) {
        if let Ok(found) = on_disk.metadata() {
            let image =
                Image { on_disk: on_disk.to_owned(), bytes: found.len(), modified: found.modified().ok() };
            self.0.insert(path.nfc().collect(), image);
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The answer is the same on every system: case counts, and only `/` separates.
    pub fn find(&self, path: &str) -> Result<&Image, NoImage> {
        let has_drive = matches!(path.as_bytes(), [_, b':', ..]);
        if path.starts_with(['/', '\\']) || has_drive || path.contains("://") {
            return Err(NoImage::Outside);
        }
        let mut parts = Vec::new();
        for part in path.split('/') {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop().ok_or(NoImage::Outside)?,
                _ => parts.push(part),
            }
        }
        let lack = if looks_like_image(path) { NoImage::Missing } else { NoImage::OtherKind };
        self.0.get(&parts.join("/").nfc().collect::<String>()).ok_or(lack)
    }
}

#[doc(hidden)]
impl Project {
    /// `None` unless it was loaded from a folder.
    pub fn images(&self) -> Option<&Images> {
        self.images.as_deref()
    }

    pub fn has_images_of(&self, other: &Self) -> bool {
        // After an edit they are shared, and there may be thousands.
        self.images().map(std::ptr::from_ref) == other.images().map(std::ptr::from_ref)
            || self.images == other.images
    }
}
