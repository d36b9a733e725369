//! The real binary on a disk that cannot flush, and on one that fails to.

use std::process::{Command, Output};

use crate::sandbox::{BINARY, Sandbox, repository};

const EIO: i32 = 5;
const EINVAL: i32 = 22;
const ENOTTY: i32 = 25;
const ENOSPC: i32 = 28;
const ENOSYS: i32 = 38;
const ENOTSUP: i32 = 95;

const RENAME: &str = "rename . effect Poison Venom";
const EXPORT: &str = "export . --out game.bundle";

/// Holds `flushing.c`, compiled.
struct Disk(Sandbox);

impl Disk {
    fn new() -> Self {
        let (folder, mut cc) = (Sandbox::empty(), Command::new("cc"));
        cc.args(["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-o"]).arg(folder.path("disk.so"));
        assert!(cc.arg(repository("tests/tests/end_to_end/flushing.c")).status().unwrap().success());
        Self(folder)
    }

    fn run(&self, project: &Sandbox, arguments: &str, faults: &[(&str, i32)]) -> Output {
        let mut command = Command::new(&*BINARY);
        command
            .args(arguments.split(' '))
            .current_dir(project.folder())
            .env("LD_PRELOAD", self.0.path("disk.so"));
        command.envs(faults.iter().map(|(name, value)| (name, value.to_string()))).output().unwrap()
    }
}

#[test]
fn a_disk_that_cannot_flush_still_saves_and_exports() {
    let (disk, expected) = (Disk::new(), Sandbox::poisoning());
    expected.gasworks(RENAME).exits(0);
    expected.gasworks(EXPORT).exits(0);
    for errno in [ENOTSUP, EINVAL, ENOTTY, ENOSYS] {
        let project = Sandbox::poisoning();
        for command in [RENAME, EXPORT] {
            let output = disk.run(&project, command, &[("FILES_FAIL", errno), ("FOLDERS_FAIL", errno)]);
            assert!(output.status.success(), "{errno}: {output:?}");
        }
        assert!(project.files() == expected.files(), "{errno}");
    }
}

#[test]
fn a_flush_that_fails_is_an_error_and_changes_nothing() {
    let (disk, project) = (Disk::new(), Sandbox::poisoning().with("game.bundle", "old"));
    let before = project.files();
    for (errno, words) in [(EIO, "Input/output error"), (ENOSPC, "the disk is full")] {
        // The third flush of a folder comes after the files were replaced.
        for (command, fault, spared) in [
            (EXPORT, "FILES_FAIL", 0),
            (RENAME, "FILES_FAIL", 0),
            (RENAME, "FOLDERS_FAIL", 0),
            (RENAME, "FOLDERS_FAIL", 2),
        ] {
            let output = disk.run(&project, command, &[(fault, errno), ("SPARED", spared)]);
            assert_eq!(output.status.code(), Some(2), "{command}, {fault}: {output:?}");
            assert!(String::from_utf8_lossy(&output.stderr).contains(words), "{output:?}");
            assert!(project.files() == before, "{command}, {fault} after {spared}");
        }
    }
}
