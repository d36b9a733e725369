//! How quick the editor is in a large project. The method and the figures are in `docs/benchmarks/editor.md`.
//!
//! `cargo bench --workspace --bench editor` prints every table. After `--`, a word picks the rows that hold it, and
//! `--write FOLDER` only writes the project there.

mod edits;
mod frames;
mod generated;
mod opening;
mod saving;
mod timing;
mod window;

use std::path::Path;

use gasworks_schemas::Project;
use gasworks_schemas::assets::NameKind;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../sample-project");
    let mut project = Project::load(&sample).unwrap();
    generated::add_schools(&mut project, 50);
    generated::add_heavy_assets(&mut project);
    if let [flag, folder] = &arguments[..]
        && flag == "--write"
    {
        assert!(!Path::new(folder).exists(), "{folder} exists already; choose another folder");
        generated::write(&project, Path::new(folder));
        return describe(project);
    }
    let large = tempfile::tempdir().unwrap();
    generated::write(&project, large.path());
    describe(project);
    let is_wanted = |name: &str| arguments.iter().all(|word| name.contains(word));
    if is_wanted("Opening") {
        opening::report(large.path());
    }
    edits::report(&sample, large.path(), |name| is_wanted(&format!("Edit: {name}")));
    frames::report(large.path(), |name| is_wanted(&format!("Frame: {name}")));
    // Last, since it changes the folder.
    saving::report(large.path(), |name| is_wanted(&format!("Job: {name}")));
}

fn describe(project: Project) {
    let (files, bytes) =
        (project.files().len(), project.files().map(|file| file.text().len()).sum::<usize>());
    let checked = gasworks_schemas::check::Checked::new(project);
    assert_eq!(checked.errors().next(), None);
    let [effects, abilities, tags] =
        [NameKind::Effect, NameKind::Ability, NameKind::Tag].map(|kind| checked.names().declared(kind).len());
    println!(
        "{effects} effects, {abilities} abilities and {tags} tags, in {files} files of {:.1} MB, with {} warnings",
        bytes as f64 / 1e6,
        checked.diagnostics().count()
    );
}
