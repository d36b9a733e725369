//! Lets Godot load a `gasworks.ron`.

use std::cell::Cell;
use std::path::PathBuf;

use gasworks_schemas::SETTINGS_FILE;
use godot::classes::{Engine, FileAccess, IResourceFormatLoader, ResourceLoader};
use godot::prelude::*;

use crate::project::GasworksProject;

/// How a bundle starts. In an exported game, one has taken the place of the settings.
const BUNDLE: &[u8] = b"GASWBNDL";

thread_local! {
    static LOADER: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

pub fn register() {
    let loader = GasworksLoader::new_gd();
    LOADER.set(Some(loader.instance_id()));
    ResourceLoader::singleton().add_resource_format_loader(&loader);
}

pub fn unregister() {
    if let Some(loader) = LOADER.take().and_then(|id| Gd::<GasworksLoader>::try_from_instance_id(id).ok()) {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}

pub fn is_settings(path: &GString) -> bool {
    path.get_file() == SETTINGS_FILE
}

/// Calls one of the singletons that the short build of the `godot` crate leaves out.
pub fn call_singleton(name: &str, method: &str, arguments: &[Variant]) -> Variant {
    Engine::singleton().get_singleton(name).map_or_else(Variant::nil, |mut it| it.call(method, arguments))
}

pub fn on_disk(path: &GString) -> PathBuf {
    let path = call_singleton("ProjectSettings", "globalize_path", &variants![path]).to_string();
    // A game that runs from its own folder gives `res://` as nothing.
    if path.is_empty() { ".".into() } else { path.into() }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = ResourceFormatLoader)]
struct GasworksLoader;

#[godot_api]
impl IResourceFormatLoader for GasworksLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        PackedStringArray::from([GString::from("ron")])
    }

    fn recognize_path(&self, path: GString, _: StringName) -> bool {
        is_settings(&path)
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == "GasworksProject" || class == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if is_settings(&path) { "GasworksProject".into() } else { GString::new() }
    }

    /// None, or Godot would write a `gasworks.ron.uid` into the project.
    fn get_resource_uid(&self, _: GString) -> i64 {
        -1
    }

    fn load(&self, path: GString, _: GString, _: bool, _: i32) -> Variant {
        if !FileAccess::file_exists(&path) {
            return godot::global::Error::ERR_FILE_NOT_FOUND.to_variant();
        }
        let (bytes, folder) = (FileAccess::get_file_as_bytes(&path), path.get_base_dir());
        if bytes.as_slice().starts_with(BUNDLE) {
            GasworksProject::of_bundle(folder, bytes.as_slice()).to_variant()
        } else {
            GasworksProject::of_folder(folder.clone(), on_disk(&folder)).to_variant()
        }
    }
}
