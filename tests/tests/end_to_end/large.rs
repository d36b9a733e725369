//! A project with too many files to check within a frame.

use gasworks::analysis::reach::reached;
use gasworks::analysis::trace::Trace;
use gasworks::document::table::{Block, Listing, Sheet};
use gasworks::document::{Document, Edit};
use gasworks_runtime::scenario::Options;
use gasworks_runtime::{Event, Library};
use gasworks_schemas::Project;
use gasworks_schemas::check::Checked;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::generated;
use crate::sandbox::{Sandbox, files_in, repository};

pub const PARENT: &str = "schools/EmberAdept/effects/EmberAdeptBane1.effect.ron";
const SCENARIO: &str = "schools/EmberAdept/EmberAdeptOpens.scenario.ron";

/// The sample, two of the benchmark's schools, and its heavy assets.
pub fn large() -> Sandbox {
    let (sandbox, mut project) = (Sandbox::empty(), Project::load(repository("sample-project")).unwrap());
    generated::add_schools(&mut project, 2);
    generated::add_heavy_assets(&mut project);
    generated::write(&project, sandbox.folder());
    for (name, bytes) in files_in(&repository("sample-project/icons")) {
        sandbox.write(&format!("icons/{name}"), bytes);
    }
    sandbox
}

fn events(library: &Library) -> Vec<Event> {
    let file = library.checked().project().file(SCENARIO).unwrap().clone();
    Trace::record(library, file, Options::default()).events
}

fn checked_document() -> Document {
    let document = large().open();
    assert!(!document.checked().is_finished());
    assert_eq!(document.checked().errors().next(), None);
    document
}

#[test]
fn an_edit_to_a_parent_compiles_its_family_again_and_nothing_else() {
    let mut document = checked_document();
    let before = Library::compile(document.project()).unwrap();
    let text = document.project().file(PARENT).unwrap().text().replace("Seconds(6)", "Seconds(7)");
    document.edit(Edit::Retype { path: PARENT.to_owned(), text }, None).unwrap();
    let after = before.after_edit(document.project().clone());
    let differing = after.ids().filter(|effect| !after.shares_effect(&before, *effect));
    let family: Vec<String> = (1..=5).map(|rank| format!("EmberAdeptBane{rank}")).collect();
    assert_eq!(differing.map(|effect| after.name(effect)).collect::<Vec<_>>(), family);
}

#[test]
fn after_any_edits_the_problems_the_run_and_the_table_are_those_of_a_fresh_start() {
    let sandbox = large();
    let config =
        Config { cases: 2, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let edit = (any::<Index>(), any::<Index>(), prop::sample::select(vec!["0", "3", "-2", "x"]));
    proptest!(config, |(edits in prop::collection::vec(edit, 8))| {
        let mut document = sandbox.open();
        let mut sheet = Sheet::default();
        let scenario = document.project().file(SCENARIO).unwrap().clone();
        let paths: Vec<String> = reached(document.checked(), &scenario).into_iter().map(str::to_owned).collect();
        for (file, digit, new) in edits {
            let path = file.get(&paths).clone();
            let mut text = document.project().file(&path).unwrap().text().to_owned();
            let digits: Vec<usize> = text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
            let Some(at) = digits.get(digit.index(digits.len().max(1))) else { continue };
            text.replace_range(*at..=*at, new);
            document.edit(Edit::Retype { path, text }, None).unwrap();
            let played = events(document.library());
            let fresh = Library::compile_sound_parts(Checked::new(document.project().clone()));
            prop_assert_eq!(played, events(&fresh));
            prop_assert!(document.checked().diagnostics().eq(fresh.checked().diagnostics()));
            if !sheet.follow(document.checked(), Listing::Effects) {
                sheet = Sheet::new(document.checked(), Listing::Effects);
            }
            let all = |sheet: &Sheet| {
                sheet.copy(&Block { rows: (0..sheet.rows.len()).collect(), columns: 0..=sheet.columns.len() - 1 })
            };
            prop_assert_eq!(all(&sheet), all(&Sheet::new(fresh.checked(), Listing::Effects)));
        }
    });
}
