//! The runtime's layers import one way.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Lowest first.
const LAYERS: [&str; 12] = [
    "base", "library", "state", "events", "host", "eval", "write", "sim", "persist", "api", "net", "scenario",
];

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// Docs may link to anything.
fn without_comments(text: &str) -> String {
    text.lines().map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The layer of each name at the crate's root.
fn root_names() -> BTreeMap<String, usize> {
    let root = without_comments(&std::fs::read_to_string(source_folder().join("lib.rs")).unwrap());
    let mut names: BTreeMap<_, _> =
        LAYERS.iter().enumerate().map(|(layer, name)| (name.to_string(), layer)).collect();
    for export in root.split("pub use ").skip(1) {
        let mut words = words(export.split(';').next().unwrap());
        let from = words.next().unwrap();
        let layer = LAYERS.iter().position(|layer| *layer == from).unwrap_or(0);
        names.extend(words.map(|name| (name.to_owned(), layer)));
    }
    names
}

/// The root's names that a file of `layer` uses and that belong to a higher one. `depth` is how many `super`s reach the root.
fn upward_imports(code: &str, layer: usize, depth: usize, names: &BTreeMap<String, usize>) -> Vec<String> {
    let code = without_comments(code).replace(&"super::".repeat(depth), "crate::");
    let mut found = Vec::new();
    for path in code.split("crate::").skip(1) {
        let used: Vec<&str> = match path.strip_prefix('{') {
            Some(group) => words(group.split(';').next().unwrap()).collect(),
            None => words(path).take(1).collect(),
        };
        found.extend(
            used.into_iter()
                .filter(|name| names.get(*name).is_some_and(|own| *own > layer))
                .map(str::to_owned),
        );
    }
    found
}

#[test]
fn no_layer_imports_from_one_above_it() {
    let names = root_names();
    let mut faults = Vec::new();
    for path in files_in(&source_folder()).into_iter().filter(|path| !path.ends_with("lib.rs")) {
        let inner = path.strip_prefix(source_folder()).unwrap();
        let layer =
            LAYERS.iter().position(|layer| inner.starts_with(layer)).expect("every file is in a layer");
        let depth = inner.components().count() - usize::from(inner.ends_with("mod.rs"));
        for name in upward_imports(&std::fs::read_to_string(&path).unwrap(), layer, depth, &names) {
            faults.push(format!("{} uses {name}", inner.display()));
        }
    }
    assert_eq!(faults, Vec::<String>::new());
}

#[test]
fn an_upward_import_is_seen_however_it_is_spelt() {
    let code = "use crate::{ActorId, World};\nuse crate::sim::Engine;\nfn f(_: super::super::Driver) {}\n/// [crate::Host]";
    assert_eq!(upward_imports(code, 2, 2, &root_names()), ["World", "sim", "Driver"]);
}

#[test]
fn only_the_layer_that_runs_content_adds_to_the_engine() {
    let has_methods = |path: &PathBuf| {
        let code = std::fs::read_to_string(path).unwrap();
        code.lines().any(|line| line.starts_with("impl") && line.contains(" Engine<"))
    };
    let files: Vec<_> = files_in(&source_folder()).into_iter().filter(has_methods).collect();
    assert!(!files.is_empty());
    assert!(files.iter().all(|path| path.starts_with(source_folder().join("sim"))), "{files:?}");
}
