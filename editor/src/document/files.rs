//! Changing, making and moving one file of a project.

use std::sync::Arc;

use gasworks_schemas::assets::{Asset, AssetKind};
use gasworks_schemas::names::{name_problem, same_name};
use gasworks_schemas::store::folder_problem;
use gasworks_schemas::{AssetFile, Project};

pub(super) fn file(project: &Project, path: &str) -> Result<Arc<AssetFile>, String> {
    project.file(path).cloned().ok_or_else(|| format!("{path} is no longer in the project"))
}

pub(super) fn unreadable(path: &str) -> String {
    format!("{path} cannot be read whole, so it is left as it is; fix it first")
}

/// A file whose text is all here, so that undo can bring it back.
pub(super) fn movable(project: &Project, path: &str, even_settings: bool) -> Result<Arc<AssetFile>, String> {
    match file(project, path)? {
        file if file.is_opaque() => Err(unreadable(path)),
        file if file.kind() == AssetKind::Settings && !even_settings => {
            Err("the project's settings stay where they are".to_owned())
        }
        file => Ok(file),
    }
}

pub(super) fn change(project: &mut Project, path: &str, asset: Asset) -> Result<(), String> {
    let old = file(project, path)?;
    if old.is_broken() {
        return Err(unreadable(path));
    }
    let new = old.edited(asset).map_err(|error| error.to_string())?;
    // An edit that comes to nothing must not reformat the file.
    if new.asset() != old.asset() {
        project.insert(new);
    }
    Ok(())
}

pub(super) fn create(project: &mut Project, folder: &str, name: &str, asset: Asset) -> Result<(), String> {
    let path = free_path(project, folder, name, asset.kind())?;
    project.insert(AssetFile::new(&path, asset).map_err(|error| error.to_string())?);
    Ok(())
}

pub(super) fn relocate(
    project: &mut Project,
    path: &str,
    folder: Option<&str>,
    name: Option<&str>,
) -> Result<(), String> {
    let file = movable(project, path, false)?;
    // While the file is still there, since it may be the last in its folder.
    let folder = usable_folder(project, folder.unwrap_or(file.folder()))?;
    project.remove(path);
    let path = free_path(project, &folder, name.unwrap_or(file.name()), file.kind())?;
    project.insert(file.moved(&path));
    Ok(())
}

fn usable_folder(project: &Project, typed: &str) -> Result<String, String> {
    let folder = typed.trim().trim_end_matches('/');
    folder_problem(folder).map_or_else(|| Ok(project.folder_as_spelled(folder)), Err)
}

/// The path for a new asset, if its name and folder are usable.
pub(super) fn free_path(
    project: &Project,
    folder: &str,
    name: &str,
    kind: AssetKind,
) -> Result<String, String> {
    let folder = usable_folder(project, folder)?;
    name_problem(None, name).map_or(Ok(()), Err)?;
    match project.files().find(|file| file.kind() == kind && same_name(file.name(), name)) {
        Some(taken) if taken.name() != name => Err(format!(
            "the name `{name}` is taken by {}, since case alone does not tell names apart; choose another",
            taken.path()
        )),
        Some(taken) => Err(format!("the name `{name}` is taken by {}; choose another", taken.path())),
        None => Ok(AssetFile::path_for(&folder, name, kind)),
    }
}
