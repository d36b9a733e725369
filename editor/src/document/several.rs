//! Edits of several files at once, each of which is one undo step.

use std::collections::{HashMap, HashSet};

use gasworks_schemas::assets::NameKind;
use gasworks_schemas::names::fold;
use gasworks_schemas::rename::rename_each;
use gasworks_schemas::{AssetFile, Project};

use super::Edit;
use crate::describe::words::{counted, free_name};

fn each(verb: &str, paths: &[String], edit: impl Fn(String) -> Edit) -> Edit {
    if let [only] = paths {
        return edit(only.clone());
    }
    let label = format!("{verb} {}", counted(paths.len(), "asset"));
    Edit::Group { label, edits: paths.iter().cloned().map(edit).collect() }
}

pub fn delete(paths: &[String]) -> Edit {
    each("Delete", paths, |path| Edit::Delete { path })
}

pub fn move_to(paths: &[String], folder: &str) -> Edit {
    each("Move", paths, |path| Edit::Move { path, folder: folder.to_owned() })
}

/// Each copy is named after its original. The copies use one another where the originals did.
pub fn duplicate(project: &Project, paths: &[String]) -> Edit {
    let mut taken: HashSet<_> =
        project.files().map(|file| (file.kind().suffix(), fold(file.name()))).collect();
    let mut copies = Vec::new();
    let mut new_names = HashMap::new();
    for file in paths.iter().filter_map(|path| project.file(path)) {
        let key = |name: &str| (file.kind().suffix(), fold(name));
        let name = free_name(&format!("{}Copy", file.name()), |name| taken.contains(&key(name)));
        taken.insert(key(&name));
        new_names.insert(key(file.name()), name.clone());
        copies.push((file, name));
    }
    let respelt =
        |kind: NameKind, used: &str| new_names.get(&(kind.asset_kind()?.suffix(), fold(used))).cloned();
    let label = format!("Duplicate {}", counted(copies.len(), "asset"));
    let mut edits = Vec::new();
    for (file, name) in copies {
        let copy = AssetFile::path_for(file.folder(), &name, file.kind());
        edits.push(Edit::Duplicate { path: file.path().to_owned(), name });
        if let Some(asset) = file.asset().filter(|_| !file.is_broken()) {
            let mut asset = asset.clone();
            rename_each(&mut asset, respelt);
            edits.push(Edit::change(&copy, asset));
        }
    }
    Edit::Group { label, edits }
}
