//! The bundle as an asset.

use bevy_app::{App, PreUpdate};
use bevy_asset::io::Reader;
use bevy_asset::{
    Asset, AssetApp, AssetEvent, AssetLoader, AssetPath, AssetServer, AssetTrackingSystems, Assets, Handle,
    LoadContext,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use gasworks_runtime::Library;

use crate::Gasworks;
use crate::plugin::Swap;

/// What `gasworks export` wrote. One that cannot load is an `AssetLoadFailedEvent<GasworksBundle>`, which Bevy logs.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct GasworksBundle(Library);

impl GasworksBundle {
    /// Its content.
    pub fn library(&self) -> &Library {
        &self.0
    }
}

#[derive(TypePath)]
struct BundleLoader;

impl AssetLoader for BundleLoader {
    type Asset = GasworksBundle;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<GasworksBundle> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(GasworksBundle(Library::from_bundle(&bytes)?))
    }

    fn extensions(&self) -> &[&str] {
        &["bundle"]
    }
}

#[derive(Resource)]
struct Playing(Handle<GasworksBundle>);

pub(crate) fn load_and_follow(app: &mut App, path: &AssetPath<'static>) {
    app.init_asset::<GasworksBundle>().register_asset_loader(BundleLoader);
    let handle = app.world().resource::<AssetServer>().load(path);
    let system = follow.run_if(on_message::<AssetEvent<GasworksBundle>>);
    app.insert_resource(Playing(handle))
        .add_systems(PreUpdate, system.in_set(Swap).after(AssetTrackingSystems));
}

fn follow(
    playing: Res<Playing>,
    bundles: Res<Assets<GasworksBundle>>,
    mut changes: MessageReader<AssetEvent<GasworksBundle>>,
    mut gasworks: Gasworks,
) {
    let own = playing.0.id();
    if changes.read().filter(|change| change.is_added(own) || change.is_modified(own)).count() > 0
        && let Some(bundle) = bundles.get(own)
    {
        swap_in(bundle.library(), &mut gasworks);
    }
}

/// For content that comes by itself, when there is no caller to give an error to.
pub(crate) fn swap_in(library: &Library, gasworks: &mut Gasworks) {
    if let Err(error) = gasworks.swap_library(library) {
        log::error!("the old content stays: {error}");
    }
}
