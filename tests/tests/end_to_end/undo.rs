//! The document's history.

use gasworks::document::{Document, Edit};
use gasworks_schemas::assets::{Asset, AssetKind, NameKind};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::sandbox::Sandbox;

pub const POISON: &str = "venom/Poison.effect.ron";

const EDIT_KINDS: usize = 14;

/// Gives the poison another description.
pub fn describe(document: &mut Document, description: &str, gesture: Option<u64>) {
    let Some(Asset::Effect(mut effect)) = document.project().asset(POISON).cloned() else {
        panic!("no poison")
    };
    description.clone_into(&mut effect.description);
    document.edit(Edit::change(POISON, Asset::Effect(effect)), gesture).unwrap();
}

/// An edit of the `kind`th kind, on whatever the project holds by now. The document may refuse it.
fn edit(document: &Document, kind: usize, [a, b, c]: [Index; 3]) -> Edit {
    let files: Vec<_> = document.project().files().collect();
    let file = a.get(&files);
    let (path, redirect) = (file.path().to_owned(), c.index(2) == 0);
    let name = b.get(&["Burn", "poison", "Poison", "State.Cold", "毒", "Gear"]).to_string();
    let folder = c.get(&["", "venom", "deep/down"]).to_string();
    let known = |kind| {
        let names: Vec<&str> = document.names().written_names(kind).chain(["Unknown"]).collect();
        c.get(&names).to_string()
    };
    let name_kind = *a.get(NameKind::ALL);
    match kind {
        0 => Edit::change(&path, Asset::blank(file.kind())),
        1 => Edit::Retype {
            path,
            text: b.get(&[format!("// Typed.\n{}", file.text()), "(".into(), String::new()]).clone(),
        },
        2 => Edit::Format { path },
        3 => Edit::Create { folder, name, asset: Asset::blank(*a.get(AssetKind::NAMED)).into() },
        4 => Edit::Duplicate { path, name },
        5 => Edit::Move { path, folder },
        6 => Edit::Delete { path },
        7 => Edit::RenameFile { path, name, redirect },
        8 => Edit::Rename { kind: name_kind, old: known(name_kind), new: name, redirect },
        9 => Edit::RenameChannel { attribute: "Power".into(), old: "Gear".into(), new: name },
        10 => Edit::Declare { kind: name_kind, name, home: path },
        11 => Edit::DescribeTag { tag: known(NameKind::Tag), description: name },
        12 => Edit::DeleteTag { tag: known(NameKind::Tag) },
        _ => {
            let edits =
                vec![edit(document, b.index(kind), [c, a, b]), edit(document, c.index(kind), [b, c, a])];
            Edit::Group { label: "Both".into(), edits }
        }
    }
}

#[test]
fn any_run_of_edits_undone_gives_the_original_bytes_and_redone_the_later_ones() {
    let config =
        Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let moves = (0..EDIT_KINDS, any::<[Index; 3]>(), prop::option::of(0..2u64), prop::bool::weighted(0.25));
    let made = [const { std::cell::Cell::new(false) }; EDIT_KINDS];
    let outcome = TestRunner::new(config).run(&prop::collection::vec(moves, 1..14), |moves| {
        let project = Sandbox::poisoning()
            .with(
                "Growth.curve.ron",
                "\u{feff}/* From Windows. */\r\n(keys:[(1,1.0),(2,5)],\r\n interpolation:Linear)",
            )
            .with("Unknown.effect.ron", "(duraton: Infinite) // not understood");
        let (original, mut document) = (project.files(), project.open());
        for (kind, choices, gesture, saves) in moves {
            let revision = document.revision();
            let refused = document.edit(edit(&document, kind, choices), gesture).is_err();
            prop_assert!(!refused || document.revision() == revision);
            made[kind].set(made[kind].get() || document.revision() > revision);
            if saves {
                document.save().unwrap();
            }
        }
        document.save().unwrap();
        let later = project.files();
        let held =
            document.project().files().map(|file| (file.path().to_owned(), file.text().as_bytes().to_vec()));
        let unmarked = |bytes: &[u8]| bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).to_vec();
        let written: Vec<_> = later.iter().map(|(path, bytes)| (path.clone(), unmarked(bytes))).collect();
        prop_assert_eq!(written, held.collect::<Vec<_>>());

        while document.undo_label().is_some() {
            document.undo();
        }
        document.save().unwrap();
        prop_assert_eq!(project.files(), original);
        while document.redo_label().is_some() {
            document.redo();
        }
        document.save().unwrap();
        prop_assert_eq!(project.files(), later);
        Ok(())
    });
    outcome.unwrap();
    assert_eq!(made.map(|made| made.get()), [true; EDIT_KINDS], "some kind of edit was always refused");
}

#[test]
fn one_gesture_is_one_undo_step() {
    let project = Sandbox::poisoning();
    let mut document = project.open();
    for (description, gesture) in [("a", 1), ("ab", 1), ("abc", 2), ("abcd", 2)] {
        describe(&mut document, description, Some(gesture));
    }
    document.undo();
    assert!(document.project().file(POISON).unwrap().text().contains("\"ab\""));
    document.undo();
    assert_eq!((document.undo_label(), document.unsaved().count()), (None, 0));
}

#[test]
fn a_rename_is_one_undo_step_however_many_files_it_touches() {
    let project = Sandbox::poisoning();
    let mut document = project.open();
    let rename =
        Edit::Rename { kind: NameKind::Attribute, old: "Health".into(), new: "Life".into(), redirect: true };
    document.edit(rename, None).unwrap();
    // The set, the effect, the scenario, and the settings for the redirect.
    assert_eq!((document.undo_label(), document.unsaved().count()), (Some("Rename Health"), 4));
    document.undo();
    assert_eq!((document.undo_label(), document.unsaved().count()), (None, 0));
}

#[test]
fn an_edit_that_changes_nothing_is_no_step_and_reformats_nothing() {
    let project = Sandbox::poisoning();
    let mut document = project.open();
    describe(&mut document, "", None);
    assert_eq!((document.undo_label(), document.unsaved().count()), (None, 0));
}

#[test]
fn a_new_edit_drops_what_was_undone() {
    let project = Sandbox::poisoning();
    let mut document = project.open();
    describe(&mut document, "first", None);
    document.undo();
    describe(&mut document, "second", None);
    assert_eq!(document.redo_label(), None);
}
