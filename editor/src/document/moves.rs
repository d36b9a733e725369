//! Tells a file that was moved or renamed from one that was deleted.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use gasworks_schemas::names::fold;
use gasworks_schemas::{AssetFile, Project};

/// The new path of each file that has gone, if just one new file has its name, or else its text.
pub fn moves(before: &Project, after: &Project) -> BTreeMap<String, String> {
    let mut sides = [Vec::new(), Vec::new()];
    for versions in after.changes_from(before) {
        match versions {
            [Some(gone), None] => sides[0].push(gone),
            [None, Some(added)] => sides[1].push(added),
            _ => {}
        }
    }
    let mut moves = BTreeMap::new();
    pair(&mut sides, &mut moves, |file| fold(file.file_name()));
    pair(&mut sides, &mut moves, |file| (file.kind().suffix(), file.text()));
    moves
}

/// Leaves the files that found no partner.
fn pair<'a, K: Eq + Hash>(
    sides: &mut [Vec<&'a AssetFile>; 2],
    moves: &mut BTreeMap<String, String>,
    key: impl Fn(&'a AssetFile) -> K,
) {
    let mut alike: HashMap<K, [Vec<&AssetFile>; 2]> = HashMap::new();
    for (side, files) in sides.iter_mut().enumerate() {
        files.drain(..).for_each(|file| alike.entry(key(file)).or_default()[side].push(file));
    }
    for [gone, added] in alike.into_values() {
        if let ([gone], [added]) = (&gone[..], &added[..]) {
            moves.insert(gone.path().to_owned(), added.path().to_owned());
        } else {
            sides[0].extend(gone);
            sides[1].extend(added);
        }
    }
}
