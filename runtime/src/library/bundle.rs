//! A bundle holds the assets by name, and is checked and compiled as it loads. So it outlives any change to the
//! runtime's own structs, and a bundle that was tampered with meets the same check as a project.

use gasworks_schemas::assets::{Asset, AssetKind};
use gasworks_schemas::check::Checked;
use gasworks_schemas::limits::{self, LARGEST_PROJECT, MAX_FILES, MAX_PROJECT_VALUES, grouped};
use gasworks_schemas::sort::sort_by_key;
use gasworks_schemas::{AssetFile, Project, SETTINGS_FILE};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::bundle_size::has_more_values;
use crate::DecodeError;
use crate::base::{Envelope, contents};

const BUNDLE: Envelope = Envelope { noun: "bundle", magic: b"GASWBNDL", version: 1 };

/// With room for the names of fields, and the defaults, that a project's files leave out.
const LARGEST: usize = 4 * LARGEST_PROJECT;
const MAX_VALUES: usize = MAX_PROJECT_VALUES * 3 / 2;
/// In bytes.
const SMALLEST_ASSET: usize = 8;

#[derive(Serialize, Deserialize)]
struct Bundle<N, A> {
    assets: Vec<(N, A)>,
}

/// Whether `ignore_costs` and `ignore_cooldowns` go into a bundle.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cheats {
    Dropped,
    /// For a recording, which has to play as its game did, and for telling libraries apart.
    Kept,
}

pub(super) fn encode(checked: &Checked, cheats: Cheats) -> Vec<u8> {
    let shipped = checked.project().files().filter(|file| file.kind() != AssetKind::Scenario);
    let mut assets: Vec<(&str, Asset)> =
        shipped.filter_map(|file| Some((file.name(), file.asset()?.without_notes()))).collect();
    for (_, asset) in &mut assets {
        match asset {
            Asset::Settings(settings) if cheats == Cheats::Dropped => {
                settings.ignore_costs = false;
                settings.ignore_cooldowns = false;
            }
            Asset::Tags(list) => checked.names().unify_forms(list),
            _ => {}
        }
    }
    // Moving files between folders does not change the bundle.
    sort_by_key(&mut assets, |(name, asset)| (asset.kind(), *name));
    BUNDLE.seal(&Bundle { assets })
}

pub(super) fn decode(bytes: &[u8]) -> Result<Project, DecodeError> {
    let past = |limit: String| DecodeError::TooLarge(format!("it has {limit}"));
    let body = BUNDLE.body(bytes)?;
    if body.len() > LARGEST {
        return Err(past(format!("more than {} MiB", LARGEST >> 20)));
    } else if has_more_values(body, MAX_VALUES) {
        return Err(past(format!("more than {} values", grouped(MAX_VALUES as u64))));
    }
    // An asset is large even when it is empty, so they are counted first.
    if body.len() > MAX_FILES * SMALLEST_ASSET
        && contents::<Bundle<IgnoredAny, IgnoredAny>>(body)?.assets.len() > MAX_FILES
    {
        return Err(past(format!("more than {} assets", grouped(MAX_FILES as u64))));
    }
    let bundle: Bundle<String, Box<Asset>> = contents(body)?;
    let mut files = Vec::with_capacity(bundle.assets.len());
    // Of two assets with one name, the later stands.
    for (index, (name, mut asset)) in bundle.assets.into_iter().enumerate().rev() {
        let path = match asset.kind() {
            AssetKind::Settings => SETTINGS_FILE.to_owned(),
            // Tag lists may share a name.
            AssetKind::Tags => AssetFile::path_for(&format!("{index:08}"), &name, AssetKind::Tags),
            kind => AssetFile::path_for("", &name, kind),
        };
        if let Some(excess) = limits::excess_in(&asset).or_else(|| limits::excess_in_formulas(&mut asset)) {
            return Err(DecodeError::TooLarge(format!("{path}: {}", excess.message)));
        }
        files.push(AssetFile::bare(&path, asset).into());
    }
    let project = Project::of(files, Vec::new());
    limits::within_limits(&project).map_err(|excess| past(excess.to_string()))?;
    Ok(project)
}
