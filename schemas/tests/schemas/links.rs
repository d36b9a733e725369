//! Links and other odd things in a project's folder.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use gasworks_schemas::Project;
use gasworks_schemas::assets::Asset;
use gasworks_schemas::store::save_changes;
use tempfile::TempDir;

use crate::fixture::{effect, file, problems};
use crate::folder::{A, B, folder, moved};

fn paths(project: &Project) -> Vec<&str> {
    project.files().map(|file| file.path()).collect()
}

#[test]
fn loops_and_second_ways_to_a_folder_are_skipped_with_a_warning() {
    let (folder, _) = folder(&[("fire/A.effect.ron", b"()")]);
    for (link, target) in [("again", "fire"), ("fire/up", ".."), ("itself", "itself"), ("root", "/")] {
        symlink(target, folder.path().join(link)).unwrap();
    }
    let project = Project::load(&folder).unwrap();
    assert_eq!(paths(&project), ["fire/A.effect.ron", "gasworks.ron"]);
    let whys = ["read already", "makes a loop", "leads nowhere", "makes a loop"];
    let found = problems(&project);
    assert!(found.len() == 4 && found.iter().zip(whys).all(|(found, why)| found.contains(why)), "{found:?}");
}

#[test]
fn a_lattice_of_links_is_read_once_and_saved_through() {
    let ((folder, _), shared) = (folder(&[]), TempDir::new().unwrap());
    let level = |level: usize| shared.path().join(level.to_string());
    (0..=30).for_each(|at| fs::create_dir(level(at)).unwrap());
    for at in 0..30 {
        ["a", "b"].iter().for_each(|link| symlink(level(at + 1), level(at).join(link)).unwrap());
    }
    fs::write(level(30).join(A), "()").unwrap();
    symlink(level(0), folder.path().join("shared")).unwrap();

    let (on_disk, path) = (Project::load(&folder).unwrap(), format!("shared/{}{A}", "a/".repeat(30)));
    assert_eq!(paths(&on_disk), ["gasworks.ron", &path]);
    let mut wanted = on_disk.clone();
    wanted.insert(file(&path, "(chance: 1)"));
    save_changes(folder.path(), &on_disk, &wanted).unwrap();
    assert_eq!(fs::read_to_string(level(30).join(A)).unwrap(), "(chance: 1)");
}

#[test]
fn a_save_writes_through_a_link_to_a_file_and_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;

    let (folder, _) = folder(&[("real", b"()")]);
    let real = folder.path().join("real");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o660)).unwrap();
    symlink("real", folder.path().join(A)).unwrap();
    let on_disk = Project::load(&folder).unwrap();
    let mut wanted = on_disk.clone();
    wanted.insert(file(A, "(chance: 1)"));
    save_changes(folder.path(), &on_disk, &wanted).unwrap();
    assert_eq!(fs::read_to_string(&real).unwrap(), "(chance: 1)");
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o660);
}

#[test]
fn a_pipe_that_is_named_like_an_asset_is_neither_read_nor_replaced() {
    let (folder, _) = folder(&[]);
    assert!(Command::new("mkfifo").arg(folder.path().join(B)).status().unwrap().success());
    let on_disk = Project::load(&folder).unwrap();
    assert!(problems(&on_disk)[0].starts_with("B.effect.ron:1:1: this was skipped: it is not a plain file"));
    let mut wanted = on_disk.clone();
    wanted.insert(file(B, "()"));
    assert!(
        save_changes(folder.path(), &on_disk, &wanted).unwrap_err().to_string().contains("not a plain file")
    );
}

#[test]
fn a_link_stays_one_when_it_is_renamed_moved_edited_and_put_back() {
    let (folder, _) = folder(&[("shared/real", b"()")]);
    symlink("shared/real", folder.path().join(A)).unwrap();
    let (first, deep) = (Project::load(&folder).unwrap(), "fire/hot/B.effect.ron");
    let renamed = moved(&first, A, B);
    let mut edited = moved(&renamed, B, deep);
    edited.insert(edited.file(deep).unwrap().edited(Asset::Effect(effect("(chance: 0.5)"))).unwrap());
    for (from, to, link, target) in [
        (&first, &renamed, B, "shared/real"),
        (&renamed, &edited, deep, "../../shared/real"),
        (&edited, &first, A, "shared/real"),
    ] {
        save_changes(folder.path(), from, to).unwrap();
        assert_eq!(fs::read_link(folder.path().join(link)).unwrap().to_str(), Some(target));
        assert_eq!(&Project::load(&folder).unwrap(), to);
    }
}

#[test]
fn a_copy_of_a_link_is_a_file_of_its_own() {
    let (folder, _) = folder(&[("real", b"()")]);
    symlink("real", folder.path().join(A)).unwrap();
    let on_disk = Project::load(&folder).unwrap();
    let mut wanted = on_disk.clone();
    wanted.insert(on_disk.file(A).unwrap().copied(B).retyped("(chance: 0)".to_owned()));
    wanted.remove(A);
    save_changes(folder.path(), &on_disk, &wanted).unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("real")).unwrap(), "()");
}

#[test]
fn a_file_that_another_asset_links_to_is_not_renamed_from_under_it() {
    let (folder, _) = folder(&[(A, b"()")]);
    symlink(A, folder.path().join(B)).unwrap();
    let on_disk = Project::load(&folder).unwrap();
    let refusal = save_changes(folder.path(), &on_disk, &moved(&on_disk, A, "C.effect.ron")).unwrap_err();
    assert!(refusal.to_string().contains("B.effect.ron is a link to it"), "{refusal}");
}
