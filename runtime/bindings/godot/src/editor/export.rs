//! Puts a project into an exported game as a bundle.

use gasworks_schemas::SETTINGS_FILE;
use godot::classes::{EditorExportPlugin, FileAccess, IEditorExportPlugin};
use godot::prelude::*;

use crate::loader::{is_settings, on_disk};
use crate::project::{compile, describe};

/// `EditorExportPlatform.EXPORT_MESSAGE_ERROR`.
const ERROR: i64 = 3;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorExportPlugin)]
pub struct GasworksExport {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for GasworksExport {
    fn get_name(&self) -> GString {
        "Gasworks".into()
    }

    fn export_file(&mut self, path: GString, _: GString, _: PackedStringArray) {
        if is_settings(&path) {
            self.export_project(&path);
        }
        // The sources hold the designers' notes.
        if path.get_extension() == "ron" && is_in_project(&path) {
            self.base_mut().skip();
        }
    }

    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

fn is_in_project(path: &GString) -> bool {
    let above = |path: &GString| Some(path.get_base_dir()).filter(|folder| folder != path);
    std::iter::successors(above(path), above)
        .any(|top| FileAccess::file_exists(&top.path_join(SETTINGS_FILE)))
}

impl GasworksExport {
    /// From the files as they are now, since the loaded resource may be older.
    fn export_project(&mut self, path: &GString) {
        let folder = path.get_base_dir();
        match compile(&on_disk(&folder)) {
            Ok(library) => self.base_mut().add_file(path, &library.to_bundle().into(), false),
            Err(error) => {
                let platform = self.base_mut().call("get_export_platform", &[]);
                let words = format!(
                    "{path} is left out, as it has errors:\n{}",
                    describe(&error, &folder).join("\n")
                );
                platform.call("add_message", &variants![ERROR, "Gasworks", words]);
            }
        }
    }
}
