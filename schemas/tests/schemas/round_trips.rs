//! Whatever can be written survives a save.

use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, AssetKind};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::fixture::{file, project, seeded};
use crate::generated::{KINDS, any_asset, full_assets, path_of};

fn saved(asset: &Asset) -> AssetFile {
    AssetFile::new(&path_of(asset), asset.clone()).unwrap()
}

/// A save leaves out what only repeats a default.
fn tidied(mut asset: Asset) -> Asset {
    if let Asset::Effect(effect) = &mut asset {
        effect.drop_defaults();
    }
    asset
}

#[test]
fn a_blank_asset_survives_save_and_load() {
    for kind in AssetKind::NAMED.iter().chain(&[AssetKind::Settings]) {
        assert_eq!(saved(&Asset::blank(*kind)).asset(), Some(&Asset::blank(*kind)));
    }
    assert_eq!(KINDS.len(), AssetKind::NAMED.len() + 1, "every kind is generated");
}

#[test]
fn every_field_and_choice_survives_save_and_load() {
    for asset in full_assets() {
        assert_eq!(saved(&asset).asset(), Some(&asset));
    }
}

#[test]
fn any_asset_survives_save_and_load_and_can_be_checked() {
    let base = project(&[]);
    for kind in KINDS {
        proptest!(seeded(80), |(asset in any_asset(kind))| {
            let loaded = file(&path_of(&asset), saved(&asset).text());
            prop_assert_eq!(loaded.asset(), Some(&tidied(asset)));
            prop_assert_eq!(&loaded.formatted().unwrap(), &loaded);
            let mut project = base.clone();
            project.insert(loaded);
            project.check();
        });
    }
}

/// The places in a canonical text where a comment may go: around each bracket, comma and colon.
fn gaps(text: &str) -> Vec<usize> {
    let (mut gaps, mut in_string, mut is_escaped) = (vec![0, text.len()], false, false);
    for (at, c) in text.char_indices() {
        in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        if !in_string && "()[]{},:\n".contains(c) {
            gaps.extend([at, at + 1]);
        }
    }
    gaps
}

const COMMENTS: &[&str] =
    &["// @\n", "\n// @ \"(\r\n", "/* @ */", "\n/* @ */\n", " /* @\n /* 火 */ ] // */ ", "/// @ /*\n"];

fn mark(number: usize) -> String {
    format!("note-{number}-")
}

#[test]
fn comments_at_any_place_survive_formatting_and_any_edit() {
    for kind in KINDS {
        let comments = prop::collection::vec((any::<Index>(), select(COMMENTS)), 1..12);
        let assets = any_asset(kind);
        proptest!(seeded(60), |(asset in assets.clone(), other in assets, comments in comments)| {
            let plain = saved(&asset);
            let (mut text, gaps) = (plain.text().to_owned(), gaps(plain.text()));
            let mut placed: Vec<_> = comments.iter().map(|(gap, comment)| (*gap.get(&gaps), comment)).collect();
            placed.sort();
            for (number, (at, comment)) in placed.into_iter().enumerate().rev() {
                text.insert_str(at, &comment.replace('@', &mark(number)));
            }
            let commented = file(plain.path(), &text);
            let (formatted, edited) = (commented.formatted().unwrap(), commented.edited(other.clone()).unwrap());
            prop_assert_eq!(formatted.asset(), plain.asset());
            prop_assert_eq!(edited.asset(), Some(&tidied(other)));
            for rewritten in [formatted, edited] {
                for number in 0..comments.len() {
                    prop_assert_eq!(rewritten.text().matches(&mark(number)).count(), 1, "{}", text);
                }
                let again = rewritten.formatted().unwrap();
                prop_assert_eq!(again.text(), rewritten.text(), "{}", text);
            }
        });
    }
}
