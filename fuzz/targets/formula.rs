//! A formula is checked, compiled and played in each kind of place.
#![no_main]

use std::sync::LazyLock;

use gasworks_fuzz::{content, play};
use gasworks_runtime::Library;
use gasworks_runtime::scenario::{Options, Playback};
use gasworks_schemas::formula::{FUNCTIONS, parse};
use gasworks_schemas::store::kind_of;
use gasworks_schemas::{AssetFile, Project};

/// A file, and its text with `$` for the formula.
const PLACES: [(&str, &str); 5] = [
    ("F.effect.ron", r#"(modifiers: [(attribute: "Health", op: Add, magnitude: $)])"#),
    (
        "F.effect.ron",
        r#"(duration: Seconds($), modifiers: [(attribute: "Speed", op: Multiply, magnitude: $)])"#,
    ),
    ("F.effect.ron", r#"(duration: Infinite, period: (every: $), stacking: (by: Target, limit: $))"#),
    ("F.attributes.ron", r#"(attributes: [(name: "Other", derived: $)])"#),
    (
        "F.scenario.ron",
        r#"(duration: 1, actors: {"hero": (template: "Hero"), "dummy": (template: "Dummy")},
            steps: [(at: 1, do: Expect(value: $, is: 0))])"#,
    ),
];

static PROJECT: LazyLock<Project> = LazyLock::new(content::small_project);

fn seeds() -> Vec<Vec<u8>> {
    let sample = content::sample();
    let texts = sample.files().chain(PROJECT.files()).flat_map(|file| file.text().split('"'));
    let written = texts.filter(|text| text.contains(['(', '*']) && parse(text).is_ok()).map(str::to_owned);
    let calls = FUNCTIONS.iter().map(|function| format!("{}(1, 'Health', hero)", function.name));
    let formulas: Vec<String> = written.chain(calls).collect();
    formulas.iter().flat_map(|text| [0, 4].map(|place| [&[place], text.as_bytes()].concat())).collect()
}

libfuzzer_sys::fuzz_target!(init: content::seed("formula", seeds), |data: &[u8]| {
    let Some((place, Ok(formula))) = data.split_first().map(|(first, rest)| (first, str::from_utf8(rest))) else {
        return;
    };
    if let Err(error) = parse(formula) {
        return assert!(formula.get(error.span).is_some(), "an error points into its formula");
    }
    let (path, text) = PLACES[usize::from(*place) % PLACES.len()];
    let mut project = PROJECT.clone();
    let kind = kind_of(path).expect("each place is an asset");
    project.insert(AssetFile::parse(path, kind, text.replace('$', &format!("{formula:?}"))));
    let Ok(library) = Library::compile(&project) else { return };
    match Playback::new(&library, "F", Options::default()) {
        Ok(mut playback) => _ = playback.play(&mut gasworks_runtime::NoHost),
        Err(_) => play::play_on(play::busy_world(&library)),
    }
});
