//! A RON file is read, checked and formatted. Formatting must keep its comments, and be done after one pass.
#![no_main]

use std::sync::LazyLock;

use gasworks_fuzz::content;
use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::{AssetFile, Project};

static PROJECT: LazyLock<Project> = LazyLock::new(content::small_project);

fn seeds() -> Vec<Vec<u8>> {
    let sample = content::sample();
    let files = sample.files().chain(PROJECT.files());
    let place = |file: &AssetFile| AssetKind::NAMED.iter().position(|kind| *kind == file.kind());
    files.filter_map(|file| Some([&[place(file)? as u8], file.text().as_bytes()].concat())).collect()
}

libfuzzer_sys::fuzz_target!(init: content::seed("asset", seeds), |data: &[u8]| {
    let Some((kind, Ok(text))) = data.split_first().map(|(first, rest)| (first, str::from_utf8(rest))) else {
        return;
    };
    let kind = AssetKind::NAMED[usize::from(*kind) % AssetKind::NAMED.len()];
    let file = AssetFile::parse(&AssetFile::path_for("", "F", kind), kind, text.to_owned());
    if let Some(formatted) = file.formatted() {
        assert_eq!(formatted.formatted().as_ref().map(AssetFile::text), Some(formatted.text()));
        for mark in ["//", "/*"].into_iter().filter(|_| !text.contains(['\\', '#'])) {
            assert_eq!(text.contains(mark), formatted.text().contains(mark), "{}", formatted.text());
        }
    }
    if file.asset().is_some() {
        let mut project = PROJECT.clone();
        project.insert(file);
        project.check().iter().for_each(|problem| _ = problem.to_string());
    }
});
