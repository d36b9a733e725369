//! Names and folders that some system could not store.

use gasworks::document::{Edit, Setup, Template};
use gasworks_schemas::assets::{Asset, AssetKind, NameKind};

use crate::sandbox::Sandbox;
use crate::undo::POISON;

const BAD_NAMES: &[(&str, &str)] = &[
    ("CON", "for a device"),
    ("aux.x", "for a device"),
    ("Lpt1", "for a device"),
    ("COM²", "for a device"),
    ("Burn.", "Windows could not store it"),
    ("a<b", "Windows could not store it"),
    ("a|b", "Windows could not store it"),
    ("a?", "Windows could not store it"),
    ("C:Burn", "Windows could not store it"),
    ("..", "a dot needs a word"),
    ("../Burn", "another folder"),
    ("..\\Burn", "another folder"),
    ("/tmp/Burn", "another folder"),
];

fn create(folder: &str, name: &str) -> Edit {
    Edit::Create { folder: folder.into(), name: name.into(), asset: Asset::blank(AssetKind::Effect).into() }
}

#[test]
fn every_edit_that_names_a_file_refuses_a_bad_name_with_the_reason() {
    let (project, long) = (Sandbox::poisoning(), "x".repeat(201));
    let mut document = project.open();
    for (name, why) in
        BAD_NAMES.iter().chain(&[("Burn ", "Windows"), ("nul .x", "device"), (&long, "longer than")])
    {
        let name = || (*name).to_owned();
        for edit in [
            create("", &name()),
            Edit::CreateAbility {
                folder: String::new(),
                name: name(),
                template: Template::Instant,
                setup: Setup::default(),
            },
            Edit::Duplicate { path: POISON.into(), name: name() },
            Edit::RenameFile { path: POISON.into(), name: name(), redirect: false },
            Edit::RenameFile { path: "Core.tags.ron".into(), name: name(), redirect: false },
            Edit::Declare { kind: NameKind::Curve, name: name(), home: POISON.into() },
        ] {
            let refusal = document.edit(edit.clone(), None).unwrap_err();
            assert!(refusal.contains(why), "{edit:?}: {refusal}");
        }
    }
    for name in ["Console", "COM10", "x.aux", "火"] {
        document.edit(create("", name), None).unwrap();
    }
}

#[test]
fn the_command_line_refuses_them_too() {
    let project = Sandbox::poisoning();
    for (name, why) in BAD_NAMES {
        project.gasworks_changing_nothing(&format!("rename . effect Poison {name}")).exits(2).complains(why);
    }
}

#[test]
fn a_folder_must_be_inside_the_project_and_fit_every_system() {
    let (project, deep) = (Sandbox::poisoning(), ["folder"; 32].join("/"));
    let mut document = project.open();
    for (folder, why) in [
        ("..", "would leave the project"),
        ("venom/../../x", "would leave the project"),
        ("/etc", "would leave the project"),
        ("C:\\Game", "would leave the project"),
        ("\\\\server\\share", "would leave the project"),
        ("a\\b", "put `/` between folders"),
        ("a/prn/b", "for a device"),
        ("a./b", "Windows could not store it"),
        ("a /b", "Windows could not store it"),
        (".git", "are not read"),
        (&deep, "too long for Windows"),
    ] {
        for edit in [create(folder, "Burn"), Edit::Move { path: POISON.into(), folder: folder.into() }] {
            let refusal = document.edit(edit, None).unwrap_err();
            assert!(refusal.contains(why), "{folder}: {refusal}");
        }
    }
}

#[test]
fn case_alone_never_makes_a_second_file_or_folder() {
    let project = Sandbox::poisoning().with("Art/notes.txt", "");
    let mut document = project.open();
    assert!(document.edit(create("", "POISON"), None).unwrap_err().contains("case alone"));
    document.edit(create("VENOM/New", "Burn"), None).unwrap();
    document
        .edit(Edit::Move { path: "venom/New/Burn.effect.ron".into(), folder: "Venom/new".into() }, None)
        .unwrap();
    assert_eq!(document.save().unwrap(), ["venom/New/Burn.effect.ron"]);

    if !project.path("art").exists() {
        document.edit(create("art", "Glow"), None).unwrap();
        assert!(document.save().unwrap_err().contains("`Art` differs from its own by case alone"));
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_has_a_bad_name_already_can_be_renamed() {
    let project = Sandbox::poisoning().with("Aux.effect.ron", "()");
    project.gasworks("check .").exits(1).complains("for a device");
    project.gasworks("rename . effect Aux Helper").exits(0);
    project.gasworks("check .").exits(0);
}
