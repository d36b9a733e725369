//! A bundle loads by a reader and a check of its own. They must refuse what `rmp_serde` and the full check refuse, in
//! the same words.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use gasworks_runtime::{DecodeError, Library};
use gasworks_schemas::assets::{Asset, AssetKind};
use gasworks_schemas::check::Checked;
use gasworks_schemas::{AssetFile, Diagnostic, Project, SETTINGS_FILE};
use serde::{Deserialize, Serialize};

use crate::arena::library;
use crate::battle;

const CHECKSUM: usize = 12;
const BODY: usize = 16;

#[derive(Deserialize)]
struct Bundle {
    assets: Vec<(String, Asset)>,
}

fn sample_bundle() -> Vec<u8> {
    let project = Project::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../sample-project")).unwrap();
    Library::compile(&project).unwrap().to_bundle()
}

fn read_by_rmp_serde(bundle: &[u8]) -> Result<Bundle, String> {
    let mut decoder = rmp_serde::Deserializer::from_read_ref(&bundle[BODY..]);
    decoder.set_max_depth(128);
    Bundle::deserialize(&mut decoder).map_err(|error| error.to_string())
}

/// Whether `rmp_serde` refuses it.
#[track_caller]
fn assert_read_alike(mut bytes: Vec<u8>) -> bool {
    let checksum = crc32fast::hash(&bytes[BODY..]);
    bytes[CHECKSUM..BODY].copy_from_slice(&checksum.to_le_bytes());
    let loaded = Library::from_bundle(&bytes).err();
    match read_by_rmp_serde(&bytes) {
        Err(message) => {
            assert_eq!(loaded, Some(DecodeError::Damaged(message)));
            true
        }
        Ok(_) => {
            // Only the check, whose errors name a file, may still refuse it.
            if let Some(DecodeError::Damaged(message)) = loaded {
                assert!(message.contains(".ron"), "{message}");
            }
            false
        }
    }
}

#[test]
fn every_marker_in_every_place_is_read_as_rmp_serde_reads_it() {
    let bundle = library(battle::FILES).to_bundle();
    let fixed = [0x00, 0x01, 0x80, 0x81, 0x82, 0x90, 0x91, 0xa0, 0xa1, 0xff];
    let markers: Vec<u8> = (0xc0..0xe0).chain(fixed).collect();
    let mut refused = 0;
    for place in (BODY..bundle.len()).filter(|place| !bundle[*place].is_ascii_graphic()) {
        for marker in markers.iter().skip(place % 3).step_by(3) {
            let mut copy = bundle.clone();
            copy[place] = *marker;
            refused += usize::from(assert_read_alike(copy));
        }
    }
    assert!(refused > 1000, "{refused}");
}

#[test]
fn a_bundle_cut_anywhere_is_refused_as_rmp_serde_refuses_it() {
    let bundle = library(battle::FILES).to_bundle();
    for length in BODY..bundle.len() {
        assert!(assert_read_alike(bundle[..length].to_vec()));
    }
}

#[test]
fn nesting_is_refused_at_the_depth_at_which_rmp_serde_refuses_it() {
    let bundle = library(battle::FILES).to_bundle();
    // With an unknown field before the assets, which is passed over.
    let nested =
        |depth| [&bundle[..BODY], b"\x82\xa1x", &vec![0x91; depth], &[0], &bundle[BODY + 1..]].concat();
    assert!(!assert_read_alike(nested(126)));
    assert!(assert_read_alike(nested(127)));
}

#[test]
fn a_struct_stored_as_an_array_is_read_as_rmp_serde_reads_it() {
    let bundle = sample_bundle();
    let header = &bundle[..BODY];
    let is_refused = |body: Vec<u8>| assert_read_alike([header, &body].concat());
    assert!(!is_refused(as_arrays("Curve", ("", [(1, 2)]))));
    assert!(!is_refused(as_arrays("Curve", ("", [(1, 2)], "Linear"))));
    assert!(is_refused(as_arrays("Curve", ("", [(1, 2)], "Linear", "too many"))));
    // An attribute needs its name.
    assert!(!is_refused(as_arrays("Attributes", ("", (), [["Health"]]))));
    assert!(is_refused(as_arrays("Attributes", ("", (), [[0; 0]]))));
    // These leave their default fields out, which puts the others in the wrong places.
    for asset in read_by_rmp_serde(&bundle).unwrap().assets {
        is_refused(rmp_serde::to_vec(&([asset],)).unwrap());
    }
}

/// The body of a bundle of one asset, with the fields in order and without their names.
fn as_arrays(kind: &str, fields: impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec(&([("Name", HashMap::from([(kind, fields)]))],)).unwrap()
}

#[test]
fn an_empty_array_in_place_of_a_struct_is_read_as_rmp_serde_reads_it() {
    let bundle = sample_bundle();
    let mut refused = 0;
    let mut seen = HashSet::new();
    for place in BODY + 4..bundle.len() {
        // Each map that follows a name, once for each name. What was in it is then read as further values.
        if (0x80..0x90).contains(&bundle[place]) && seen.insert(&bundle[place - 4..place]) {
            let mut copy = bundle.clone();
            copy[place] = 0x90;
            refused += usize::from(assert_read_alike(copy));
        }
    }
    assert!(refused > 50, "{refused}");
}

/// The reader gives a type the index of a name, and serde lists aliases among the names.
#[test]
fn no_stored_type_has_an_alias() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut waiting = vec![root.join("src"), root.join("../schemas/src/assets")];
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            assert!(!fs::read_to_string(&path).unwrap().contains("alias = \""), "{}", path.display());
        }
    }
}

fn project_of(bundle: Bundle) -> Project {
    let mut project = Project::default();
    for (name, asset) in bundle.assets {
        let path = match asset.kind() {
            AssetKind::Settings => SETTINGS_FILE.to_owned(),
            kind => AssetFile::path_for("", &name, kind),
        };
        project.insert(AssetFile::bare(&path, asset));
    }
    project
}

/// Whether it has any.
#[track_caller]
fn assert_same_errors(project: Project) -> bool {
    let all: Vec<Diagnostic> = Checked::new(project.clone()).errors().cloned().collect();
    assert_eq!(Checked::without_errors(project).err().unwrap_or_default(), all);
    !all.is_empty()
}

#[test]
fn leaving_out_warnings_leaves_out_no_error() {
    let bundle = sample_bundle();
    let mut outcomes = Vec::new();
    for place in (BODY..bundle.len()).step_by(97) {
        let mut copy = bundle.clone();
        copy[place] ^= 1;
        if let Ok(altered) = read_by_rmp_serde(&copy) {
            outcomes.push(assert_same_errors(project_of(altered)));
        }
    }
    let refused = outcomes.iter().filter(|has_errors| **has_errors).count();
    assert!(refused >= 50 && refused < outcomes.len(), "{refused} of {}", outcomes.len());
}

#[test]
fn missing_settings_are_reported_among_the_other_errors() {
    let mut project = project_of(read_by_rmp_serde(&sample_bundle()).unwrap());
    project.remove(SETTINGS_FILE);
    assert!(assert_same_errors(project));
}

#[test]
fn a_loaded_bundle_still_gives_its_warnings_when_asked() {
    let bundle = library(&[("Idle", "(on_expired: [RemoveSelf()])")]).to_bundle();
    let loaded = Library::from_bundle(&bundle).unwrap();
    let mut problems = loaded.checked().diagnostics();
    assert!(problems.any(|found| found.message() == "`on_expired` does nothing on an instant effect"));
}
