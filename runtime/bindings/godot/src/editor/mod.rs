//! What runs only in Godot's editor. Godot turns it on by itself.

mod export;
pub mod pickers;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gasworks_schemas::SETTINGS_FILE;
use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use crate::loader::call_singleton;
use crate::project::GasworksProject;
use crate::{actor, world};
use export::GasworksExport;

thread_local! {
    static PROJECTS: RefCell<Vec<InstanceId>> = const { RefCell::new(Vec::new()) };
}

/// The Gasworks projects among the Godot project's files.
pub fn projects() -> Vec<Gd<GasworksProject>> {
    PROJECTS.with_borrow(|ids| ids.iter().filter_map(|id| Gd::try_from_instance_id(*id).ok()).collect())
}

/// Keeps every project loaded, so that a save shows its errors and reaches the pickers, whichever scene is open.
#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct GasworksPlugin {
    base: Base<EditorPlugin>,
    export: Option<Gd<GasworksExport>>,
    projects: Vec<Gd<GasworksProject>>,
    have_files_changed: Rc<Cell<bool>>,
}

#[godot_api]
impl IEditorPlugin for GasworksPlugin {
    fn enter_tree(&mut self) {
        let export = GasworksExport::new_gd();
        self.base_mut().add_export_plugin(&export);
        self.export = Some(export);

        let flag = Rc::clone(&self.have_files_changed);
        flag.set(true);
        let note = Callable::from_linked_fn("note_files", &self.to_gd(), move |_| flag.set(true));
        file_system().call("connect", &variants!["filesystem_changed", note]);

        let mut tree = self.base().get_tree();
        let check = Callable::from_linked_fn("check_nodes", &self.to_gd(), move |_| {
            call_nodes(&mut tree, "update_configuration_warnings");
        });
        call_singleton("EditorInterface", "get_inspector", &[])
            .call("connect", &variants!["property_edited", check]);
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
        self.projects.clear();
    }

    fn process(&mut self, _: f64) {
        let mut has_news = self.have_files_changed.take() && self.find_projects();
        for project in &self.projects {
            has_news |= GasworksProject::poll(project.clone());
        }
        if has_news {
            let mut tree = self.base().get_tree();
            call_nodes(&mut tree, "update_configuration_warnings");
            call_nodes(&mut tree, "notify_property_list_changed");
        }
    }
}

fn call_nodes(tree: &mut Gd<SceneTree>, method: &str) {
    for group in [actor::GROUP, world::GROUP] {
        tree.call_group(group, method, &[]);
    }
}

fn file_system() -> Variant {
    call_singleton("EditorInterface", "get_resource_filesystem", &[])
}

impl GasworksPlugin {
    /// Says whether they are others than before.
    fn find_projects(&mut self) -> bool {
        let (mut found, mut folders) = (Vec::new(), vec![file_system().call("get_filesystem", &[])]);
        while let Some(folder) = folders.pop() {
            let Ok(mut folder) = folder.try_to::<Gd<Object>>() else { continue };
            let index = folder.call("find_file_index", &variants![SETTINGS_FILE]);
            if index.to::<i64>() >= 0 {
                found.extend(try_load(&folder.call("get_file_path", &[index]).to::<GString>()));
            }
            let count = folder.call("get_subdir_count", &[]).to::<i64>();
            folders.extend((0..count).map(|index| folder.call("get_subdir", &variants![index])));
        }
        PROJECTS.set(found.iter().map(Gd::instance_id).collect());
        std::mem::replace(&mut self.projects, found) != self.projects
    }
}
