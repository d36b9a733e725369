//! The sample project is an example of how to write one.

use gasworks_schemas::assets::{Asset, NameKind};
use gasworks_schemas::names::Names;

use crate::fixture::{problems, sample};

#[test]
fn it_has_no_errors_or_warnings() {
    assert_eq!(problems(&sample()), [""; 0]);
}

#[test]
fn it_is_in_canonical_form() {
    for file in sample().files() {
        assert_eq!(file.formatted().unwrap().text(), file.text());
    }
}

#[test]
fn every_asset_attribute_and_tag_is_described() {
    let sample = sample();
    for file in sample.files() {
        assert!(file.text().contains("\n    description: "), "{}", file.path());
        if let Some(Asset::Attributes(set)) = file.asset() {
            assert!(
                set.attributes.iter().all(|attribute| !attribute.description.is_empty()),
                "{}",
                file.path()
            );
        }
    }
    let names = Names::new(&sample);
    for (tag, node) in names.written_names(NameKind::Tag).zip(names.tag_nodes()) {
        assert!(!node.description.is_empty(), "{tag}");
    }
}
