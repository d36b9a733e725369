//! The document and its folder: saving, outside changes and watching.

use std::fs;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use gasworks::document::{Document, Edit, Watcher};
use gasworks_schemas::assets::{Asset, AssetKind, NameKind};

use crate::sandbox::Sandbox;
use crate::undo::{POISON, describe};

const THEIRS: &str = "(description: \"theirs\")";

/// With one unsaved edit, to the poison.
fn edited() -> (Sandbox, Document) {
    let project = Sandbox::poisoning();
    let mut document = project.open();
    describe(&mut document, "mine", None);
    (project, document)
}

#[test]
fn a_save_writes_only_what_was_edited() {
    let (_project, mut document) = edited();
    assert_eq!(document.save().unwrap(), [POISON]);
    assert_eq!((document.reload(), document.save()), (Ok(false), Ok(Vec::new())));
}

#[test]
fn outside_changes_come_in_beside_unsaved_edits() {
    let (project, mut document) = edited();
    project.replace("Core.tags.ron", "{", r#"{"State.Wet": "", "#);
    project.write("Burn.effect.ron", "()");
    fs::remove_file(project.path("venom/Bite.scenario.ron")).unwrap();
    assert_eq!(document.reload(), Ok(true));
    let has = |kind, name| document.names().find(kind, name).is_ok();
    assert!(
        has(NameKind::Tag, "State.Wet") && has(NameKind::Effect, "Burn") && !has(NameKind::Scenario, "Bite")
    );
    assert_eq!(document.save().unwrap(), [POISON]);
}

#[test]
fn a_conflict_blocks_saving_until_mine_is_kept() {
    let (project, mut document) = edited();
    project.write(POISON, THEIRS);
    for _ in 0..2 {
        assert!(document.save().unwrap_err().contains(POISON));
    }
    assert_eq!((document.conflict(), document.versions(POISON)[1]), (Some(POISON), Some(THEIRS)));
    assert_eq!(project.read(POISON), THEIRS);
    document.keep_mine(POISON);
    document.save().unwrap();
    assert!(project.read(POISON).contains("mine"));
}

#[test]
fn taking_theirs_settles_a_conflict_and_can_be_undone() {
    let (project, mut document) = edited();
    project.write(POISON, THEIRS);
    document.reload().unwrap();
    document.take_theirs(&[POISON]);
    assert_eq!(document.save(), Ok(Vec::new()));
    document.undo();
    document.save().unwrap();
    assert!(project.read(POISON).contains("mine"));
}

#[test]
fn deleting_an_edited_file_outside_is_a_conflict() {
    let (project, mut document) = edited();
    fs::remove_file(project.path(POISON)).unwrap();
    assert!(document.save().is_err());
    assert!(matches!(document.versions(POISON), [Some(_), None]));
}

#[test]
fn a_conflict_ends_when_the_disk_comes_to_agree() {
    let (project, mut document) = edited();
    project.write(POISON, THEIRS);
    document.reload().unwrap();
    project.write(POISON, document.versions(POISON)[0].unwrap());
    assert_eq!((document.save(), document.conflict()), (Ok(Vec::new()), None));
}

#[test]
fn saving_brings_back_a_folder_that_was_deleted_or_emptied() {
    for is_left_empty in [false, true] {
        let (project, mut document) = edited();
        let before = project.files();
        fs::remove_dir_all(project.folder()).unwrap();
        if is_left_empty {
            fs::create_dir(project.folder()).unwrap();
        }
        assert!(document.reload().is_err());
        document.save().unwrap();
        assert!(project.files().keys().eq(before.keys()) && project.read(POISON).contains("mine"));
    }
}

#[test]
fn a_conflict_is_noticed_even_when_the_settings_have_gone() {
    let (project, mut document) = edited();
    fs::remove_file(project.path("gasworks.ron")).unwrap();
    project.write(POISON, THEIRS);
    assert!(document.save().is_err());
    assert_eq!(project.read(POISON), THEIRS);
    document.keep_mine(POISON);
    assert_eq!(document.save().unwrap(), ["gasworks.ron", POISON]);
}

#[test]
fn a_read_only_file_stops_the_whole_save_and_loses_no_edit() {
    let (project, mut document) = edited();
    document.edit(Edit::Format { path: "Core.tags.ron".into() }, None).unwrap();
    let (before, writable) = (project.files(), fs::metadata(project.path(POISON)).unwrap().permissions());
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(project.path(POISON), read_only).unwrap();
    assert!(document.save().unwrap_err().contains("read-only"));
    assert!(project.files() == before);
    fs::set_permissions(project.path(POISON), writable).unwrap();
    assert_eq!(document.save().unwrap(), ["Core.tags.ron", POISON]);
}

#[test]
fn a_file_that_is_not_text_is_never_replaced() {
    let (project, mut document) = edited();
    let path = || "Dummy.actor.ron".to_owned();
    project.write(&path(), b"caf\xe9");
    document.reload().unwrap();
    let change = Edit::change(&path(), Asset::blank(AssetKind::Actor));
    for edit in [change, Edit::Delete { path: path() }, Edit::Retype { path: path(), text: "()".into() }] {
        assert!(document.edit(edit, None).is_err());
    }
    document.undo();
    document.save().unwrap();
    assert_eq!(project.files()[&path()], b"caf\xe9");
}

#[test]
fn a_file_that_was_emptied_can_be_typed_again() {
    let (_project, mut document) = edited();
    for text in ["", "()"] {
        document.edit(Edit::Retype { path: POISON.into(), text: text.into() }, None).unwrap();
    }
}

#[test]
fn a_project_that_became_newer_meanwhile_is_not_saved() {
    let (project, mut document) = edited();
    project.write("gasworks.ron", "(format: 2)");
    let before = project.files();
    assert!(document.save().unwrap_err().contains("newer"));
    assert!(project.files() == before);
}

#[test]
fn the_watcher_notices_a_write_but_no_read_and_no_hidden_file() {
    let project = Sandbox::poisoning().with(".git/index", "");
    let (wake, woken) = mpsc::channel();
    let watcher = Watcher::new(project.folder(), move |wait| _ = wake.send(wait)).unwrap();
    // Some systems report the writes from just before the watch began.
    while woken.recv_timeout(Duration::from_millis(300)).is_ok() {}
    let _ = watcher.has_news();

    project.open();
    project.write(".git/index", "changed");
    assert!(woken.recv_timeout(Duration::from_millis(300)).is_err());
    assert_eq!(watcher.has_news(), Ok(false));

    project.write(POISON, THEIRS);
    let (patience, start) = (Duration::from_secs(60), Instant::now());
    let wait = woken.recv_timeout(patience).unwrap();
    while watcher.has_news() != Ok(true) {
        assert!(start.elapsed() < patience);
        std::thread::sleep(wait);
    }
}

#[test]
fn a_conflict_ends_when_the_checkout_puts_the_file_back() {
    let (project, mut document) = edited();
    let original = project.read(POISON);
    fs::remove_file(project.path(POISON)).unwrap();
    document.reload().unwrap();
    project.write(POISON, THEIRS);
    document.reload().unwrap();
    assert_eq!(document.conflict(), Some(POISON));
    project.write(POISON, original);
    assert_eq!(document.save().unwrap(), [POISON]);
}

#[test]
fn an_edit_follows_its_file_and_is_a_conflict_there_if_that_changed_too() {
    for (path, has_changed) in [("venom/Toxin.effect.ron", false), ("Poison.effect.ron", true)] {
        let (project, mut document) = edited();
        fs::rename(project.path(POISON), project.path(path)).unwrap();
        if has_changed {
            project.write(path, THEIRS);
        }
        document.reload().unwrap();
        assert_eq!(document.conflict(), has_changed.then_some(path));
        document.keep_mine(path);
        assert_eq!(document.save().unwrap(), [path]);
        assert!(project.read(path).contains("mine"));
    }
}

#[test]
fn of_two_editors_the_second_to_save_is_asked_and_other_files_merge() {
    let (project, mut first) = edited();
    let mut second = project.open();
    describe(&mut second, "second", None);
    second.edit(Edit::Format { path: "Core.tags.ron".into() }, None).unwrap();
    first.save().unwrap();
    assert!(second.save().unwrap_err().contains("also changed on disk"));
    second.take_theirs(&[POISON]);
    assert_eq!(second.save().unwrap(), ["Core.tags.ron"]);
    assert!(project.read(POISON).contains("mine") && first.reload().unwrap());
}

#[test]
fn a_file_with_conflict_markers_is_not_rewritten_even_where_they_parse() {
    let git = "<<<<<<< HEAD\nweak\n=======\nstrong\n>>>>>>> other\n";
    let perforce = ">>>> ORIGINAL //a#1\nold\n==== THEIRS //a#2\nweak\n==== YOURS //b\nstrong\n<<<<\n";
    for markers in [git, perforce] {
        for form in ["(\n@)", "/*\n@*/ ()", "(description: \"\n@\")"] {
            let project = Sandbox::poisoning().with(POISON, form.replace('@', markers));
            project
                .gasworks("check .")
                .exits(1)
                .complains("merge conflict markers")
                .complains("effect.ron:2:1");
            let (before, mut document) = (project.read(POISON), project.open());
            assert!(document.edit(Edit::change(POISON, Asset::blank(AssetKind::Effect)), None).is_err());
            project.gasworks("fmt .").exits(1);
            assert_eq!(project.read(POISON), before);
        }
    }
}

#[test]
fn new_files_take_the_projects_line_endings_and_typed_text_its_files() {
    let project = Sandbox::poisoning();
    project.gasworks("fmt .").exits(0);
    for path in project.files().keys().filter(|path| *path != "Dummy.actor.ron") {
        project.write(path, format!("\u{feff}{}", project.read(path).replace('\n', "\r\n")));
    }
    project.gasworks("fmt . --check").exits(0);
    let mut document = project.open();
    for edit in [
        Edit::Create {
            folder: String::new(),
            name: "New".into(),
            asset: Asset::blank(AssetKind::Effect).into(),
        },
        Edit::Retype { path: POISON.into(), text: "// Typed.\n()\n".into() },
        Edit::Move { path: "Dummy.actor.ron".into(), folder: "venom".into() },
    ] {
        document.edit(edit, None).unwrap();
    }
    document.save().unwrap();
    assert_eq!(project.read("New.effect.ron"), "()\r\n");
    assert_eq!(project.read(POISON), "\u{feff}// Typed.\r\n()\r\n");
    assert!(!project.read("venom/Dummy.actor.ron").contains('\r'));
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_is_reported_and_changes_nothing() {
    let project =
        Sandbox::poisoning().with("Long.effect.ron", format!("(description: \"{}\")", "x".repeat(9000)));
    let before = project.files();
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", r#"trap '' XFSZ; ulimit -f 4; exec "$0" fmt ."#]).arg(&*crate::sandbox::BINARY);
    let output = limited.current_dir(project.folder()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && said.contains("cannot write ./Long.effect.ron"), "{said}");
    assert!(project.files() == before);
}

#[cfg(unix)]
#[test]
fn the_watcher_passes_a_lattice_of_links_and_notices_a_write_at_its_end() {
    let (project, shared) = (Sandbox::poisoning(), Sandbox::empty());
    shared.write("40/Far.effect.ron", "()");
    for level in 0..40 {
        fs::create_dir(shared.path(&level.to_string())).unwrap();
        for link in ["a", "b"] {
            std::os::unix::fs::symlink(format!("../{}", level + 1), shared.path(&format!("{level}/{link}")))
                .unwrap();
        }
    }
    std::os::unix::fs::symlink(shared.path("10"), project.path("shared")).unwrap();
    let (wake, woken) = mpsc::channel();
    let _watcher = Watcher::new(project.folder(), move |wait| _ = wake.send(wait)).unwrap();
    while woken.recv_timeout(Duration::from_millis(300)).is_ok() {}
    shared.write("40/Far.effect.ron", THEIRS);
    woken.recv_timeout(Duration::from_secs(60)).unwrap();
}
