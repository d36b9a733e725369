//! Saves that are cut short, fail half-way or meet each other. The end-to-end tests kill real ones.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use gasworks_schemas::Project;
use gasworks_schemas::store::{Change, Changes, finish_interrupted_save, save_changes};
use proptest::prelude::*;
use proptest::sample::select;
use tempfile::TempDir;

use crate::fixture::{file, problems, seeded};
use crate::folder::{A, B, contents, folder};

const C: &str = "C.effect.ron";
const OLD: &str = "(chance: 0.1)";
const NEW: &str = "(chance: 0.2)";
const THEIRS: &str = "(chance: 0.3)";

/// Leaves a journal, and the numbered files of the changes that are still to make.
fn leave_journal(folder: &Path, journal: &str, pending: std::ops::Range<usize>) {
    let own = folder.join(".gasworks-save");
    fs::create_dir(&own).unwrap();
    fs::write(own.join("journal"), journal).unwrap();
    pending.for_each(|index| fs::write(own.join(index.to_string()), "").unwrap());
}

/// A save of three files that was killed after it had replaced so many.
fn killed_after(made: usize) -> TempDir {
    let (folder, _) = folder(&[A, B, C].map(|path| (path, OLD.as_bytes())));
    let changes = [A, B, C].map(|path| Change::new(path, Some(&file(path, OLD)), Some(&file(path, NEW))));
    leave_journal(folder.path(), &Changes::new(folder.path(), changes.into()).to_text(), made..3);
    [A, B, C][..made].iter().for_each(|path| fs::write(folder.path().join(path), NEW).unwrap());
    folder
}

/// Asserts what a load gives without writing, and that the disk holds the same once the save is settled.
#[track_caller]
fn settles_as(folder: &TempDir, texts: [&str; 3]) -> String {
    let (before, loaded) = (contents(folder), Project::load(folder).unwrap());
    assert_eq!([A, B, C].map(|path| loaded.file(path).unwrap().text()), texts);
    assert_eq!(contents(folder), before);
    let said = finish_interrupted_save(folder.path()).unwrap_or_default();
    assert_eq!([A, B, C].map(|path| fs::read_to_string(folder.path().join(path)).unwrap()), texts);
    assert!(!folder.path().join(".gasworks-save").exists());
    said
}

#[test]
fn a_save_that_was_cut_short_is_all_there_or_not_at_all() {
    assert!(settles_as(&killed_after(0), [OLD; 3]).contains("before it changed any file"));
    for made in 1..3 {
        assert!(settles_as(&killed_after(made), [NEW; 3]).contains("has now been finished"));
    }
    assert_eq!(settles_as(&killed_after(3), [NEW; 3]), "");
}

#[test]
fn a_file_that_was_changed_after_the_kill_is_never_overwritten() {
    let folder = killed_after(1);
    fs::write(folder.path().join(B), THEIRS).unwrap();
    assert!(settles_as(&folder, [NEW, THEIRS, NEW]).contains("B.effect.ron changed since"));
}

#[test]
fn the_rest_of_a_save_is_not_written_over_a_revert_or_another_branch() {
    for text in [OLD, THEIRS] {
        let folder = killed_after(1);
        fs::write(folder.path().join(A), text).unwrap();
        assert!(settles_as(&folder, [text, OLD, OLD]).contains("it was not finished"));
    }
}

#[test]
fn the_next_save_finishes_an_earlier_one_first() {
    let folder = killed_after(1);
    let on_disk = Project::load(&folder).unwrap();
    let mut wanted = on_disk.clone();
    wanted.insert(file(B, THEIRS));
    save_changes(folder.path(), &on_disk, &wanted).unwrap();
    settles_as(&folder, [NEW, THEIRS, NEW]);
}

#[test]
fn a_new_project_that_lacks_only_its_settings_opens() {
    let folder = TempDir::new().unwrap();
    let files = [(A, NEW), ("gasworks.ron", "(format: 1)")];
    let changes = files.map(|(path, text)| Change::new(path, None, Some(&file(path, text))));
    leave_journal(folder.path(), &Changes::new(folder.path(), changes.into()).to_text(), 1..2);
    fs::write(folder.path().join(A), NEW).unwrap();
    assert_eq!(Project::load(&folder).unwrap().files().len(), 2);
}

#[test]
fn a_failure_half_way_takes_back_what_was_written() {
    let (folder, on_disk) = folder(&[(A, OLD.as_bytes())]);
    let (before, mut wanted) = (contents(&folder), on_disk.clone());
    // Nothing is wrong with the third until the second is in its folder's place.
    [A, B, "B.effect.ron/C.effect.ron"].iter().for_each(|path| wanted.insert(file(path, NEW)));
    let error = save_changes(folder.path(), &on_disk, &wanted).unwrap_err().to_string();
    assert!(error.contains(C), "{error}");
    assert_eq!(contents(&folder), before);
}

#[test]
fn a_journal_that_came_with_a_copy_writes_nothing_outside_the_project() {
    let outside = TempDir::new().unwrap();
    let name = outside.path().file_name().unwrap().to_str().unwrap();
    let mut paths = vec![format!("../{name}/{B}"), format!("{}/{B}", outside.path().display())];
    paths.extend([format!(".git/{B}"), "build.rs".to_owned()]);
    paths.extend(cfg!(unix).then(|| format!("link/{B}")));
    for path in paths {
        let (folder, _) = folder(&[(A, NEW.as_bytes())]);
        #[cfg(unix)]
        std::os::unix::fs::symlink(&outside, folder.path().join("link")).unwrap();
        let (before, new) = (contents(&folder), file(A, NEW));
        let changes =
            vec![Change::new(A, Some(&file(A, OLD)), Some(&new)), Change::new(&path, None, Some(&new))];
        leave_journal(folder.path(), &Changes::new(Path::new("/elsewhere"), changes).to_text(), 1..2);
        assert!(
            problems(&Project::load(&folder).unwrap())[0].contains("no asset inside the project"),
            "{path}"
        );
        assert!(finish_interrupted_save(folder.path()).unwrap().contains("dropped"));
        assert_eq!((contents(&folder), contents(&outside).len()), (before, 1));
    }
}

#[test]
fn a_newer_journal_is_an_error_and_stays() {
    let (folder, on_disk) = folder(&[]);
    leave_journal(folder.path(), "GASWEDIT 2\nanything", 0..0);
    let (before, mut wanted) = (contents(&folder), on_disk.clone());
    wanted.insert(file(A, NEW));
    assert!(Project::load(&folder).unwrap().check()[0].is_error());
    assert!(save_changes(folder.path(), &on_disk, &wanted).unwrap_err().to_string().contains("newer"));
    assert_eq!(contents(&folder), before);
}

#[test]
fn the_frozen_journal_is_still_finished() {
    let journal = include_str!("../../../tests/fixtures/format-1/rename.edits");
    let wide: Vec<u8> = "\u{feff}() // 火\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (folder, _) = folder(&[("Child.effect.ron", b"(parent: \"New\")\n"), ("fire/Old.effect.ron", &wide)]);
    leave_journal(folder.path(), journal, 1..3);
    finish_interrupted_save(folder.path()).unwrap();
    assert_eq!(fs::read(folder.path().join("fire/New.effect.ron")).unwrap(), wide);
    assert!(!folder.path().join("fire/Old.effect.ron").exists());
}

#[test]
fn any_text_comes_back_from_stored_changes() {
    let parts = select(
        &["\"", "#", "\"#", "r#\"", "\\", "\\n", "\n", "\r", "\0", "'", "\u{feff}", "火", "//", " "][..],
    );
    let folder = TempDir::new().unwrap();
    proptest!(seeded(200), |(parts in prop::collection::vec(parts, 0..8))| {
        let (text, path) = (format!("({}", parts.concat()), folder.path().join("stored"));
        let changes = Changes::new(folder.path(), vec![Change::new(A, None, Some(&file(A, &text)))]);
        fs::write(&path, changes.to_text()).unwrap();
        let read = Changes::read(&path).unwrap();
        prop_assert_eq!(read.files()[0].text_after(), Some(&*text));
    });
}

#[test]
fn two_writers_lose_no_save_and_a_reader_never_sees_half_of_one() {
    let paths: Vec<String> = (0..12).map(|index| format!("{index}.effect.ron")).collect();
    let (folder, _) = folder(&paths.iter().map(|path| (path.as_str(), &b"()"[..])).collect::<Vec<_>>());
    let count = || {
        let project = Project::load(&folder).unwrap();
        let lengths: Vec<usize> = paths.iter().map(|path| project.file(path).unwrap().text().len()).collect();
        assert!(lengths.iter().all(|length| *length == lengths[0]), "{lengths:?}");
        (lengths[0] - 2, project)
    };
    // Each save adds a space to every file.
    let save_once = || {
        let (spaces, on_disk) = count();
        let mut wanted = on_disk.clone();
        paths.iter().for_each(|path| wanted.insert(file(path, &format!("({})", " ".repeat(spaces + 1)))));
        let refusal = save_changes(folder.path(), &on_disk, &wanted).err().map(|error| error.to_string());
        refusal.inspect(|why| assert!(why.ends_with("try again"), "{why}")).is_none()
    };
    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let writers =
            [(); 2].map(|()| scope.spawn(|| std::iter::repeat_with(save_once).filter(|saved| *saved).nth(4)));
        scope.spawn(|| {
            while !is_over.load(Ordering::Relaxed) {
                count();
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
        });
        let ended = writers.map(|writer| writer.join().is_ok());
        is_over.store(true, Ordering::Relaxed);
        assert_eq!(ended, [true; 2]);
    });
    assert_eq!(count().0, 10);
}
