//! An edit in two parts, so that the slow one can run on any thread.

use gasworks_runtime::Library;
use gasworks_schemas::Project;
use gasworks_schemas::limits::within_limits;

use super::{Document, Edit, Gesture, new_files, redirects};

/// What an edit makes of one revision of a document.
pub struct Prepared {
    label: String,
    revision: u64,
    /// `None` if it comes to nothing.
    library: Option<Library>,
}

impl Document {
    /// The slow part of an [edit](Self::edit), which changes nothing.
    pub fn preparer(
        &self,
        edit: Edit,
    ) -> Result<impl FnOnce() -> Result<Prepared, String> + Send + use<>, String> {
        self.writable()?;
        let before = self.library.clone();
        let on_disk = self.on_disk.clone();
        let revision = self.revision;
        Ok(move || Ok(Prepared { label: edit.label(), revision, library: edited(&before, &on_disk, edit)? }))
    }

    /// The rest of an [edit](Self::edit). It is refused if the document has changed since it was prepared.
    pub fn commit(&mut self, prepared: Prepared, gesture: Option<Gesture>) -> Result<(), String> {
        if prepared.revision != self.revision {
            return Err("the project changed meanwhile; try again".to_owned());
        }
        let Some(library) = prepared.library else { return Ok(()) };
        let (before, after) = (self.library.checked().project(), library.checked().project());
        if self.history.record(prepared.label, before, after, gesture) {
            self.install(library);
        }
        Ok(())
    }
}

fn edited(library: &Library, on_disk: &Project, mut edit: Edit) -> Result<Option<Library>, String> {
    let before = library.checked();
    let mut project = before.project().clone();
    redirects::spare(before, on_disk, &mut edit);
    edit.apply_knowing(before.names(), &mut project)?;
    if project.is_clone_of(before.project()) {
        return Ok(None);
    }
    new_files::admit(before.project(), &mut project)?;
    // Once saved, such a project would not open again.
    within_limits(&project).map_err(|excess| format!("the project would have {excess}"))?;
    let after = library.after_edit(project);
    Ok(Some(match redirects::without_spent(before, after.checked())? {
        Some(tidied) => library.after_edit(tidied),
        None => after,
    }))
}
