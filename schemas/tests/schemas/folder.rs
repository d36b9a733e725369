//! Projects on disk.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use gasworks_schemas::store::{save_changes, write_atomically};
use gasworks_schemas::{LoadError, Project};
use tempfile::TempDir;

use crate::fixture::{file, problems};

pub const A: &str = "A.effect.ron";
pub const B: &str = "B.effect.ron";

pub fn folder(files: &[(&str, &[u8])]) -> (TempDir, Project) {
    let folder = TempDir::new().unwrap();
    for (path, bytes) in [("gasworks.ron", &b"(format: 1)"[..])].iter().chain(files) {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let project = Project::load(&folder).unwrap();
    (folder, project)
}

/// Every file and folder below this one, hidden or not.
pub fn contents(folder: &TempDir) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    entries
        .map(|entry| (entry.path().display().to_string(), fs::read(entry.path()).unwrap_or_default()))
        .collect()
}

fn make_read_only(path: &Path) {
    let mut permissions = fs::metadata(path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
}

pub fn moved(project: &Project, from: &str, to: &str) -> Project {
    let mut wanted = project.clone();
    wanted.remove(from);
    wanted.insert(project.file(from).unwrap().moved(to));
    wanted
}

#[test]
fn assets_are_found_at_any_depth_but_not_in_hidden_folders_or_a_builds() {
    let (folder, project) = folder(&[
        ("abilities/target/A.effect.ron", b"()"),
        (".git/B.effect.ron", b"()"),
        ("Cargo.toml", b""),
        ("target/C.effect.ron", b"()"),
        ("out/CACHEDIR.TAG", b""),
        ("out/D.effect.ron", b"()"),
        ("notes.txt", b""),
    ]);
    let paths: Vec<&str> = project.files().map(|file| file.path()).collect();
    assert_eq!(paths, ["abilities/target/A.effect.ron", "gasworks.ron"]);
    assert_eq!(problems(&project), [""; 0]);
    let into = |path: &str| save_changes(folder.path(), &project, &moved(&project, paths[0], path));
    assert!(into("target/A.effect.ron").unwrap_err().to_string().contains("a build's"));
    into("abilities/target/B.effect.ron").unwrap();
}

#[test]
fn whatever_looks_like_an_asset_and_is_not_read_is_named() {
    for name in
        ["B.effect.ron.txt", "B.effect", ".B.effect.ron", "B.effect.ron ", "B.effect (1).ron", "B.RON"]
    {
        // Windows drops a space at the end of a name.
        if cfg!(windows) && name.ends_with(' ') {
            continue;
        }
        let found = problems(&folder(&[(name, b"()")]).1);
        assert!(
            matches!(&found[..], [only] if only.starts_with(&format!("{name}:1:1: this file is not read")))
        );
    }
    for name in
        ["A.effect.ron.orig", "A.effect.ron~", "._A.effect.ron", ".A.effect.ron.swp", "effect", "a.rondo"]
    {
        assert_eq!(problems(&folder(&[(A, b"()"), (name, b"()")]).1), [""; 0], "{name}");
    }
}

#[test]
fn a_save_stops_if_any_file_has_come_or_changed_since_the_reading() {
    for other in [B, "gasworks.ron"] {
        let (folder, on_disk) = folder(&[(A, b"()")]);
        fs::write(folder.path().join(other), "(description: \"Theirs\")").unwrap();
        let before = contents(&folder);
        let refusal = save_changes(folder.path(), &on_disk, &moved(&on_disk, A, "C.effect.ron")).unwrap_err();
        assert!(refusal.is_overtaken() && refusal.to_string().contains(other), "{refusal}");
        assert_eq!(contents(&folder), before);
    }
}

#[test]
fn a_folder_without_settings_is_no_project() {
    let empty = TempDir::new().unwrap();
    assert!(matches!(Project::load(&empty), Err(LoadError::NotAProject { .. })));
    assert!(matches!(Project::load(empty.path().join("missing")), Err(LoadError::Unreadable { .. })));
}

#[test]
fn a_file_that_is_misnamed_or_not_text_is_reported() {
    let (_folder, project) = folder(&[(A, b"(\n\xff)"), ("B.efect.ron", b"()")]);
    assert_eq!(
        problems(&project),
        [
            "A.effect.ron:2:1: line 2 is not UTF-8 text; save the file again as UTF-8",
            "B.efect.ron:1:1: this file is not read: `efect` is no kind of asset in this version; did you mean `effect`?",
        ],
    );
}

#[test]
fn reloading_keeps_the_files_that_did_not_change() {
    let (folder, project) = folder(&[(A, b"()"), (B, b"()")]);
    fs::write(folder.path().join(B), "(chance: 0)").unwrap();
    let reloaded = project.reload(folder.path()).unwrap();
    assert!(Arc::ptr_eq(project.file(A).unwrap(), reloaded.file(A).unwrap()));
    assert_eq!(reloaded.differences(&project).collect::<Vec<_>>(), [B]);
}

#[test]
fn a_save_writes_adds_and_removes_only_what_differs() {
    let (folder, on_disk) = folder(&[(A, b"( )"), (B, b"( )"), ("C.effect.ron", b"( )")]);
    // Writing it would fail.
    make_read_only(&folder.path().join(A));
    let mut wanted = moved(&on_disk, "C.effect.ron", "new/C.effect.ron");
    wanted.insert(file(A, "( )"));
    wanted.insert(file(B, "(chance: 0)"));
    assert_eq!(
        save_changes(folder.path(), &on_disk, &wanted).unwrap(),
        [B, "new/C.effect.ron", "C.effect.ron"]
    );
    assert_eq!(Project::load(&folder).unwrap(), wanted);
    assert!(!contents(&folder).keys().any(|path| path.contains(".gasworks")));
}

#[test]
fn a_rename_by_case_alone_leaves_one_file() {
    let (folder, on_disk) = folder(&[(A, b"()")]);
    let wanted = moved(&on_disk, A, "a.effect.ron");
    save_changes(folder.path(), &on_disk, &wanted).unwrap();
    assert_eq!(Project::load(&folder).unwrap(), wanted);
}

#[test]
fn a_read_only_file_stops_the_whole_save() {
    let (folder, on_disk) = folder(&[(A, b"()"), (B, b"()")]);
    make_read_only(&folder.path().join(B));
    let before = contents(&folder);
    let mut edited = moved(&on_disk, A, "A/A.effect.ron");
    edited.insert(file(B, "(chance: 0)"));
    for wanted in [edited, moved(&on_disk, B, "C.effect.ron")] {
        let error = save_changes(folder.path(), &on_disk, &wanted).unwrap_err().to_string();
        assert!(error.ends_with("B.effect.ron: it is read-only; check it out first"), "{error}");
        assert_eq!(contents(&folder), before);
    }
}

#[test]
fn a_file_that_cannot_be_written_stops_the_whole_save() {
    let (folder, on_disk) = folder(&[(A, b"()"), ("blocked", b"a file, not a folder")]);
    let before = contents(&folder);
    let mut wanted = on_disk.clone();
    wanted.insert(file(A, "(chance: 0)"));
    wanted.insert(file("blocked/B.effect.ron", "()"));
    assert!(save_changes(folder.path(), &on_disk, &wanted).is_err());
    assert_eq!(contents(&folder), before);
}

#[test]
fn moving_a_file_that_could_not_be_read_does_not_empty_it() {
    let (folder, on_disk) = folder(&[(A, b"(description: \"caf\xe9\")")]);
    let before = contents(&folder);
    assert!(save_changes(folder.path(), &on_disk, &moved(&on_disk, A, B)).is_err());
    assert_eq!(contents(&folder), before);
}

#[test]
fn a_file_is_replaced_whole_and_never_written_in_place() {
    let (folder, _) = folder(&[(A, b"old")]);
    let (path, twin) = (folder.path().join(A), folder.path().join("twin"));
    fs::hard_link(&path, &twin).unwrap();
    write_atomically(&path, b"new").unwrap();
    assert_eq!([path, twin].map(|path| fs::read_to_string(path).unwrap()), ["new", "old"]);
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (folder, _) = folder(&[("real", b"old")]);
    let (link, real) = (folder.path().join(A), folder.path().join("real"));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o660)).unwrap();
    symlink(&real, &link).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), "new");
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o660);
}

#[test]
fn every_read_only_file_is_named_so_that_all_can_be_checked_out() {
    let (folder, on_disk) = folder(&[(A, b"()"), (B, b"()")]);
    let mut wanted = on_disk.clone();
    for path in [A, B] {
        make_read_only(&folder.path().join(path));
        wanted.insert(file(path, "(chance: 0)"));
    }
    let error = save_changes(folder.path(), &on_disk, &wanted).unwrap_err().to_string();
    assert!(
        error.ends_with("A.effect.ron: it is read-only; check it out first, with B.effect.ron"),
        "{error}"
    );
}

#[test]
fn paths_on_disk_that_windows_cannot_store_are_reported() {
    let (folder, _) = folder(&[("Fire/A.effect.ron", b"()"), ("Core.tags.ron", b"()")]);
    if cfg!(windows) || folder.path().join("fire").exists() {
        return;
    }
    let (_folder, project) = self::folder(&[
        ("Fire/A.effect.ron", b"()"),
        ("fire/deep/B.effect.ron", b"()"),
        ("Core.tags.ron", b"()"),
        ("core.tags.ron", b"()"),
        ("aux/C.effect.ron", b"()"),
        ("Nul.effect.ron", b"()"),
        ("art./notes.txt", b""),
    ]);
    assert_eq!(
        problems(&project),
        [
            "Nul.effect.ron:1:1: Windows keeps the name `Nul` for a device, and cannot store such a file; rename the file",
            "aux:1:1: Windows keeps the name `aux` for a device, and cannot store such a file; rename it",
            "core.tags.ron:1:1: this differs from Core.tags.ron by case alone, so on Windows they are one; rename it",
            "fire:1:1: this differs from Fire by case alone, so on Windows they are one; rename it",
        ],
    );
}
