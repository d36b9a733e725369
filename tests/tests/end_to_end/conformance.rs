//! The projects whose scenarios pin the rules.

use crate::sandbox::Sandbox;

fn passes_at_any_frame_length(folder: &str) {
    let project = Sandbox::copy_of(folder);
    let scenarios = project.files().keys().filter(|path| path.ends_with(".scenario.ron")).count();
    assert!(scenarios > 0);
    for step in ["", " --step 0.016667", " --step 0.7"] {
        project.gasworks(&format!("test .{step}")).exits(0).says(&format!("\n{scenarios} passed, 0 failed"));
    }
}

#[test]
fn the_cases_of_kits_pass_at_any_frame_length() {
    passes_at_any_frame_length("tests/conformance/kits");
}

#[test]
fn the_cases_of_clocks_pass_at_any_frame_length() {
    passes_at_any_frame_length("tests/conformance/clocks");
}

#[test]
fn the_conformance_cases_pass_at_any_frame_length() {
    passes_at_any_frame_length("tests/conformance/effects");
}

#[test]
fn the_ability_cases_pass_at_any_frame_length() {
    passes_at_any_frame_length("tests/conformance/abilities");
}

#[test]
fn the_reaction_cases_pass_at_any_frame_length() {
    passes_at_any_frame_length("tests/conformance/reactions");
}

#[test]
fn the_world_cases_pass_at_any_frame_length() {
    passes_at_any_frame_length("tests/conformance/world");
}

#[test]
fn the_network_cases_pass_at_any_frame_length() {
    passes_at_any_frame_length("tests/conformance/network");
}

#[test]
fn the_projects_that_once_played_wrongly_pass_at_any_frame_length() {
    let projects = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/conformance/faults")).unwrap();
    let names: Vec<_> = projects.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    assert!(names.len() >= 11);
    names.iter().for_each(|name| passes_at_any_frame_length(&format!("tests/conformance/faults/{name}")));
}

#[test]
fn the_sample_passes_at_any_frame_length() {
    passes_at_any_frame_length("sample-project");
}

#[test]
fn the_turn_based_sample_passes_at_any_frame_length() {
    passes_at_any_frame_length("sample-tactics");
}

#[test]
fn the_samples_are_canonical_and_give_no_warning() {
    for sample in ["sample-project", "sample-tactics"].map(Sandbox::copy_of) {
        for command in ["check .", "test .", "fmt . --check"] {
            assert_eq!(sample.gasworks(command).exits(0).stderr, "");
        }
    }
}
