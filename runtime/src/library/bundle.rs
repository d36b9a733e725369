//! A bundle holds the assets by name, and is checked and compiled as it loads. So it outlives any change to the
//! runtime's own structs, and a bundle that was tampered with meets the same check as a project.

use gasworks_schemas::assets::{Asset, AssetKind};
use gasworks_schemas::{AssetFile, Project, SETTINGS_FILE};
use serde::{Deserialize, Serialize};

use crate::DecodeError;
use crate::envelope::Envelope;

const BUNDLE: Envelope = Envelope { noun: "bundle", magic: b"GASWBNDL", version: 1 };

#[derive(Serialize, Deserialize)]
struct Bundle<N, A> {
    assets: Vec<(N, A)>,
}

pub(super) fn encode(project: &Project) -> Vec<u8> {
    let shipped = project.files().filter(|file| file.kind() != AssetKind::Scenario);
    let mut assets: Vec<(&str, &Asset)> =
        shipped.filter_map(|file| Some((file.name(), file.asset()?))).collect();
    // Moving files between folders does not change the bundle.
    assets.sort_by_key(|(name, asset)| (asset.kind(), *name));
    BUNDLE.seal(&Bundle { assets })
}

pub(super) fn decode(bytes: &[u8]) -> Result<Project, DecodeError> {
    let bundle: Bundle<String, Asset> = BUNDLE.open(bytes)?;
    let mut project = Project::default();
    for (index, (name, asset)) in bundle.assets.into_iter().enumerate() {
        let path = match asset.kind() {
            AssetKind::Settings => SETTINGS_FILE.to_owned(),
            // Tag lists may share a name.
            AssetKind::Tags => AssetFile::path_for(&format!("{index:08}"), &name, AssetKind::Tags),
            kind => AssetFile::path_for("", &name, kind),
        };
        project.insert(AssetFile::bare(&path, asset));
    }
    Ok(project)
}
