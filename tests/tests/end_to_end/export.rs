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

#[test]
fn only_the_files_that_would_change_are_written() {
    const ALL: &str =
        "export . --out game.bundle --rust code/names.rs --c code/names.h --csharp code/Names.cs";
    let project = Sandbox::poisoning();
    project.gasworks(ALL).exits(0).says("Wrote code/names.rs").says("Wrote code/names.h");
    assert!(project.read("code/names.rs").contains(r#"POISON: NameOf<EffectId> = NameOf::new("Poison");"#));
    assert!(project.read("code/names.h").contains(r#"GWN_EFFECT_POISON gw_name(GW_KIND_EFFECT, "Poison")"#));
    assert!(project.read("code/Names.cs").contains(r#"EffectId POISON = new EffectId("Poison");"#));

    let written = || {
        ["code/names.rs", "code/names.h", "code/Names.cs"]
            .map(|file| project.path(file).metadata().unwrap().modified().unwrap())
    };
    let before = written();
    project.replace("venom/Poison.effect.ron", "3.0", "4.0");
    project.gasworks(ALL).exits(0).says("Wrote game.bundle").says("code/names.rs is up to date");
    assert_eq!(written(), before);
    project.gasworks(ALL).exits(0).says("game.bundle is up to date");
}

#[test]
fn a_redirect_gets_no_constant() {
    let project = Sandbox::poisoning();
    for command in ["export . --c names.h", "rename . effect Poison Venom --redirect", "export . --c names.h"]
    {
        project.gasworks(command).exits(0);
    }
    let header = project.read("names.h");
    assert!(header.contains("GWN_EFFECT_VENOM") && !header.contains("GWN_EFFECT_POISON"), "{header}");
}

#[test]
fn one_bad_path_stops_every_output_and_no_code_is_lost() {
    let project = Sandbox::poisoning().with("main.rs", "fn main() {}");
    for (paths, reason) in [
        ("--rust main.rs", "Gasworks did not write main.rs"),
        ("--csharp main.rs", "Gasworks did not write main.rs"),
        ("--c Core.tags.ron", "the name of an asset"),
        ("--rust names --c ./names", "given twice"),
    ] {
        project
            .gasworks_changing_nothing(&format!("export . --out game.bundle {paths}"))
            .exits(2)
            .complains(reason);
    }
    project.write("Bad.effect.ron", MISSPELT);
    project.gasworks_changing_nothing("export . --rust names.rs --c names.h").exits(1);
}
