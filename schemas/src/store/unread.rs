//! Files that look like assets, but are not read for a slip in their name.

use std::path::Path;

use super::is_hidden;
use crate::assets::AssetKind;
use crate::names::did_you_mean;
use crate::{Diagnostic, Severity};

/// Whether a file of this name is an asset, or may be meant as one.
pub fn looks_like_asset(file_name: &str) -> bool {
    let lower = file_name.to_ascii_lowercase();
    // What macOS and Emacs keep beside a file.
    let is_companion = lower.starts_with("._") || lower.starts_with(".#");
    let lacks_ending = lower.rsplit_once('.').is_some_and(|(name, last)| !name.is_empty() && is_kind(last));
    !is_companion && (lower.ends_with(".ron") || asset_name_in(file_name).is_some() || lacks_ending)
}

fn is_kind(word: &str) -> bool {
    AssetKind::NAMED.iter().any(|kind| kind.suffix().eq_ignore_ascii_case(word))
}

/// The `Burn.effect.ron` in `Burn.effect.ron.txt`.
fn asset_name_in(file_name: &str) -> Option<&str> {
    let stem = &file_name[..file_name.to_ascii_lowercase().rfind(".ron")?];
    is_kind(stem.rsplit_once('.')?.1).then(|| &file_name[..stem.len() + ".ron".len()])
}

/// For a file that a load leaves out.
pub(super) fn warning(path: &str, on_disk: &Path) -> Option<Diagnostic> {
    let file_name = path.rsplit('/').next().filter(|name| looks_like_asset(name))?;
    let not_read = |why: &str| format!("this file is not read: {why}");
    let stem = file_name.to_ascii_lowercase().strip_suffix(".ron").map(|stem| &file_name[..stem.len()]);
    let (message, hint) = match (asset_name_in(file_name), stem) {
        // A backup, or what another tool keeps beside the asset.
        (Some(meant), _) if on_disk.with_file_name(meant.trim_start_matches(['.', '#'])).exists() => {
            return None;
        }
        (Some(_), Some(_)) => (not_read("a dot at its start hides it"), "take the dot away".to_owned()),
        _ if is_hidden(file_name) => return None,
        (Some(meant), None) => (not_read("its name does not end in `.ron`"), format!("name it {meant}")),
        (None, None) => (not_read("its name does not end in `.ron`"), format!("name it {file_name}.ron")),
        (None, Some("gasworks")) => (
            "this is another project's settings, but the assets beside it are read as part of this one"
                .to_owned(),
            "move that project out of this folder".to_owned(),
        ),
        (None, Some(stem)) => match stem.rsplit_once('.') {
            Some((_, suffix)) => (
                not_read(&format!("`{suffix}` is no kind of asset in this version")),
                did_you_mean(suffix, AssetKind::NAMED.iter().map(|kind| kind.suffix()), ""),
            ),
            None => (not_read("its name gives no kind"), format!("name it like {stem}.effect.ron")),
        },
    };
    Some(Diagnostic::new(Severity::Warning, path, message, hint))
}
