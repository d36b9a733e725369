//! `gasworks fmt`

use crate::sandbox::{MISSPELT, Sandbox};

#[test]
fn check_names_the_files_and_writes_nothing() {
    let ran = Sandbox::poisoning().gasworks_changing_nothing("fmt . --check");
    ran.exits(1).says("Would format venom/Poison.effect.ron");
}

#[test]
fn formatting_keeps_comments_and_meaning_and_is_done_in_one_pass() {
    let project = Sandbox::poisoning();
    project.gasworks("fmt .").exits(0).says("Formatted venom/Poison.effect.ron");
    let text = project.read("venom/Poison.effect.ron");
    assert!(
        ["// Weak, but cheap.", "// not at once", "Seconds(3)"].iter().all(|part| text.contains(part)),
        "{text}"
    );
    project.gasworks("test .").exits(0);
    assert_eq!(project.gasworks_changing_nothing("fmt .").exits(0).stdout, "");
    project.gasworks("fmt . --check").exits(0);
}

#[test]
fn a_file_that_cannot_be_read_whole_is_left_alone_and_the_rest_formatted() {
    for broken in [&b"(tags: ["[..], b"(duraton:   Infinite)", b"(description: \"caf\xe9\")", b""] {
        let project = Sandbox::poisoning().with("Bad.effect.ron", broken);
        project
            .gasworks("fmt .")
            .exits(1)
            .complains("Bad.effect.ron:1:")
            .says("Formatted venom/Poison.effect.ron");
        assert_eq!(project.files()["Bad.effect.ron"], broken);
    }
}

#[test]
fn an_unknown_name_does_not_stop_formatting() {
    let project = Sandbox::poisoning().with("Bad.effect.ron", MISSPELT);
    project.gasworks("fmt .").exits(0).says("Formatted Bad.effect.ron");
}
