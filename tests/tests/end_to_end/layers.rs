//! The editor's folders import one way.

use std::path::Path;

/// Lowest first, as are those of `ui/`.
const LAYERS: [&str; 7] = ["describe", "manual", "starter", "document", "analysis", "ui", "cli"];
const UI_LAYERS: [&str; 20] = [
    "keys",
    "scroll",
    "fonts",
    "theme",
    "jobs",
    "command",
    "widgets",
    "help",
    "forms",
    "graph",
    "sheet",
    "preview",
    "sweep",
    "table",
    "panes",
    "session",
    "workspace",
    "shell",
    "preferences",
    "app",
];

/// The layers above its own that a file names after `root`. `depth` is how many `super`s reach the root.
fn upward_imports(code: &str, root: &str, depth: usize, above: &[&str]) -> Vec<String> {
    let code: String = code.lines().map(|line| line.split("//").next().unwrap()).collect();
    let code = code.replace(&"super::".repeat(depth), root);
    let mut found = Vec::new();
    for path in code.split(root).skip(1) {
        let (path, most) = match path.strip_prefix('{') {
            Some(group) => (group.split(';').next().unwrap(), usize::MAX),
            None => (path, 1),
        };
        let names = path.split(|c: char| !c.is_alphanumeric() && c != '_').take(most);
        found.extend(names.filter(|name| above.contains(name)).map(str::to_owned));
    }
    found
}

fn faults_in(folder: &str, root: &str, layers: &[&str]) -> Vec<String> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
    let mut faults = Vec::new();
    for entry in walkdir::WalkDir::new(&top).into_iter().map(Result::unwrap) {
        let inner = entry.path().strip_prefix(&top).unwrap().with_extension("");
        if !entry.path().is_file() || ["lib", "main", "mod"].iter().any(|name| inner == Path::new(name)) {
            continue;
        }
        let layer = layers.iter().position(|layer| inner.starts_with(layer));
        let above = &layers[layer.unwrap_or_else(|| panic!("{} is in no layer", inner.display())) + 1..];
        let depth = inner.components().count() - usize::from(inner.ends_with("mod"));
        for name in upward_imports(&std::fs::read_to_string(entry.path()).unwrap(), root, depth, above) {
            faults.push(format!("{} uses {name}", inner.display()));
        }
    }
    faults
}

#[test]
fn no_folder_of_the_editor_imports_from_one_above_it() {
    assert_eq!(faults_in("editor/src", "crate::", &LAYERS), [""; 0]);
    assert_eq!(faults_in("editor/src/ui", "crate::ui::", &UI_LAYERS), [""; 0]);
}

#[test]
fn an_upward_import_is_seen_however_it_is_spelt() {
    let code = "use crate::ui::{Command, shell};\nfn f(_: super::super::app::App) {}\n/// [crate::ui::panes]";
    assert_eq!(upward_imports(code, "crate::ui::", 2, &["panes", "shell", "app"]), ["shell", "app"]);
}
