//! `gasworks new`

use std::process::Command;

use crate::sandbox::{BINARY, Sandbox, files_in, repository};

#[test]
fn an_empty_project_is_sound_and_named_after_its_folder() {
    let sandbox = Sandbox::empty();
    sandbox.gasworks("new games/闘技場/").exits(0).says("Created");
    assert_eq!(
        sandbox.files().keys().collect::<Vec<_>>(),
        ["games/闘技場/Body.attributes.ron", "games/闘技場/gasworks.ron"]
    );
    assert!(sandbox.read("games/闘技場/gasworks.ron").contains(r#"name: "闘技場""#));
    sandbox.gasworks("check games/闘技場").exits(0).says("0 errors, 0 warnings");
    sandbox.gasworks_changing_nothing("fmt games/闘技場").exits(0);
    sandbox.gasworks("test games/闘技場").exits(0).says("0 passed, 0 failed");
}

#[test]
fn each_sample_is_copied_byte_for_byte() {
    for (command, sample) in [
        ("new . --sample", "sample-project"),
        ("new --sample .", "sample-project"),
        ("new . --sample=arena", "sample-project"),
        ("new --sample=tactics .", "sample-tactics"),
    ] {
        let sandbox = Sandbox::empty();
        sandbox.gasworks(command).exits(0);
        assert!(sandbox.files() == files_in(&repository(sample)), "{command}");
    }
}

#[test]
fn an_unknown_sample_is_refused_with_those_that_there_are() {
    Sandbox::empty().gasworks_changing_nothing("new . --sample=chess").exits(2).complains("arena, tactics");
}

#[test]
fn no_file_is_ever_replaced() {
    Sandbox::poisoning().gasworks_changing_nothing("new .").exits(2).complains("exists already");
    let sandbox = Sandbox::empty().with("bleed/Bleed.effect.ron", "mine");
    sandbox.gasworks_changing_nothing("new . --sample").exits(2).complains("Bleed.effect.ron");
    sandbox.gasworks_changing_nothing("new bleed/Bleed.effect.ron").exits(2);
}

#[test]
fn a_project_gets_a_folder_of_its_own() {
    let sandbox = Sandbox::empty().with("users/al/notes.txt", "");
    let new = |folder: &str| {
        let mut command = Command::new(&*BINARY);
        command
            .args(["new", folder])
            .current_dir(sandbox.path("users/al"))
            .env("HOME", sandbox.path("users/al"));
        String::from_utf8(command.output().unwrap().stderr).unwrap()
    };
    for shared in [".", "..", "../al/"].into_iter().filter(|_| cfg!(unix)) {
        assert!(new(shared).contains("give it a new folder"), "{shared}");
    }
    assert_eq!(new("games/arena"), "");
    assert!(new("games/arena/spells").contains("is inside the project"));
    assert!(new("games").contains("holds the project"));
    assert_eq!(sandbox.files().len(), 3);
}
