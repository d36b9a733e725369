//! Files that another program has open, which only Windows minds.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::time::Duration;

use gasworks_schemas::Project;
use gasworks_schemas::store::{remove_file, write_atomically};

use crate::sandbox::Sandbox;

/// As a scanner or a game holds a file: others may read it, but not replace it.
const SHARE_READ: u32 = 1;
const SHARE_NOTHING: u32 = 0;

const RENAME: &str = "rename . effect Poison Venom";
/// The rename rewrites the first, and removes the second.
const RENAMED: [&str; 2] = ["venom/Bite.scenario.ron", "venom/Poison.effect.ron"];

fn hold(project: &Sandbox, path: &str, sharing: u32) -> File {
    File::options().read(true).share_mode(sharing).open(project.path(path)).unwrap()
}

/// Lets go of the file a moment after `has_begun`.
fn briefly<T: Send>(file: File, has_begun: impl Fn() -> bool, work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let work = scope.spawn(work);
        while !has_begun() && !work.is_finished() {
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(Duration::from_millis(300));
        drop(file);
        work.join().unwrap()
    })
}

#[test]
fn a_save_waits_for_a_file_that_is_let_go() {
    let expected = Sandbox::poisoning();
    expected.gasworks(RENAME).exits(0);
    for path in RENAMED {
        let project = Sandbox::poisoning();
        let has_begun = || project.path(".gasworks-save/journal").exists();
        briefly(hold(&project, path, SHARE_READ), has_begun, || project.gasworks(RENAME)).exits(0);
        assert!(project.files() == expected.files(), "{path}");
    }
}

#[test]
fn a_load_a_write_and_a_removal_wait_too() {
    let (project, path) = (Sandbox::poisoning(), RENAMED[1]);
    let held = || hold(&project, path, SHARE_NOTHING);
    let loaded = briefly(held(), || true, || Project::load(project.folder())).unwrap();
    assert_eq!(loaded.file(path).unwrap().text(), project.read(path));
    briefly(held(), || true, || write_atomically(&project.path(path), b"new")).unwrap();
    assert_eq!(project.read(path), "new");
    briefly(held(), || true, || remove_file(&project.path(path))).unwrap();
    assert!(!project.path(path).exists());
}

#[test]
fn a_file_that_stays_held_is_named_and_nothing_changes() {
    let project = Sandbox::poisoning().with("game.bundle", "old");
    for (command, path) in
        [(RENAME, RENAMED[0]), (RENAME, RENAMED[1]), ("export . --out game.bundle", "game.bundle")]
    {
        let _held = hold(&project, path, SHARE_READ);
        let ran = project.gasworks_changing_nothing(command).exits(2);
        ran.complains(path).complains("another program has it open");
    }
}

#[test]
fn a_file_that_cannot_even_be_read_is_said_to_be_held_and_not_changed() {
    let (project, path) = (Sandbox::poisoning(), RENAMED[1]);
    let (before, on_disk) = (project.files(), Project::load(project.folder()).unwrap());
    let mut wanted = on_disk.clone();
    wanted.remove(path);
    let held = hold(&project, path, SHARE_NOTHING);
    let error = gasworks_schemas::store::save_changes(project.folder(), &on_disk, &wanted).unwrap_err();
    assert!(!error.is_overtaken() && error.to_string().contains("another program has it open"), "{error}");
    project.gasworks("check .").exits(1).complains("another program has it open");
    drop(held);
    assert!(project.files() == before);
}
