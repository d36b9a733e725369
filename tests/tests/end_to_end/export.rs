//! `gasworks export`

use std::fs;

use crate::sandbox::{MISSPELT, Sandbox};

#[test]
fn errors_refuse_the_export_and_leave_the_last_bundle_alone() {
    let project = Sandbox::poisoning();
    project.gasworks("export . --out old.bundle").exits(0).says("Wrote old.bundle");
    project.write("Bad.effect.ron", MISSPELT);
    for bundle in ["old.bundle", "build/new.bundle"] {
        let ran = project.gasworks_changing_nothing(&format!("export . --out {bundle}"));
        ran.exits(1).complains("Bad.effect.ron:1:").complains("not exported");
    }
    assert!(!project.path("build").exists());
}

#[test]
fn a_warning_is_shown_but_does_not_refuse_it() {
    let project = Sandbox::poisoning().with("Burn.efect.ron", "()");
    project.gasworks("export . --out game.bundle").exits(0).complains("warning");
    assert!(project.path("game.bundle").exists());
}

#[test]
fn formatting_does_not_change_the_bundle() {
    let project = Sandbox::poisoning();
    for command in ["export . --out a.bundle", "fmt .", "export . --out b.bundle"] {
        project.gasworks(command).exits(0);
    }
    assert_eq!(fs::read(project.path("a.bundle")).unwrap(), fs::read(project.path("b.bundle")).unwrap());
}

#[test]
fn a_bundle_never_replaces_an_asset_or_a_folder() {
    let project = Sandbox::poisoning();
    for out in ["venom/Poison.effect.ron", "gasworks.ron", "venom", "Core.tags.ron/game.bundle"] {
        project.gasworks_changing_nothing(&format!("export . --out {out}")).exits(2);
    }
}
