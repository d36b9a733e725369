//! The repository's own content, from which each target makes its first inputs.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use gasworks_runtime::Library;
use gasworks_schemas::Project;
use gasworks_schemas::assets::AssetKind;

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

pub fn fixture(name: &str) -> Vec<u8> {
    fs::read(repository("tests/fixtures/format-1").join(name)).expect("the fixtures are in the repository")
}

pub fn small_project() -> Project {
    Project::load(repository("tests/fixtures/format-1/project")).expect("the fixture is a project")
}

pub fn sample() -> Project {
    Project::load(repository("sample-project")).expect("the sample is a project")
}

/// Each folder of the sample with what it names, since a small library loads many times faster than the whole.
/// Then the frozen bundles that have turns and the rarest nodes.
pub fn mechanics() -> Vec<Library> {
    let sample = sample();
    let folders: BTreeSet<&str> = sample.files().map(|file| file.folder()).collect();
    let parts = folders.into_iter().filter_map(|folder| Library::compile(&part(&sample, folder)).ok());
    let frozen = ["kits", "world", "clocks", "tactics", "rest"].map(|name| {
        Library::from_bundle(&fixture(&format!("kits-world-clocks/{name}.bundle"))).expect("a fixture loads")
    });
    parts.chain(frozen).collect()
}

fn part(sample: &Project, folder: &str) -> Project {
    let (mut part, mut text) = (Project::default(), String::new());
    while let Some(file) = sample.files().find(|file| {
        let is_shared = matches!(file.kind(), AssetKind::Settings | AssetKind::Tags | AssetKind::Attributes);
        let is_named =
            ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{}{quote}", file.name())));
        let is_needed =
            is_shared || file.folder() == folder || is_named && file.kind() != AssetKind::Scenario;
        is_needed && part.file(file.path()).is_none()
    }) {
        text += file.text();
        part.insert(file.clone());
    }
    part
}

/// Fills a target's corpus, unless an earlier run has.
pub fn seed(target: &str, inputs: impl FnOnce() -> Vec<Vec<u8>>) {
    let corpus = repository("fuzz/corpus").join(target);
    if corpus.join("seed-0").exists() {
        return;
    }
    fs::create_dir_all(&corpus).expect("the corpus can be written");
    for (number, input) in inputs().iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), input).expect("the corpus can be written");
    }
}
