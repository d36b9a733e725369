//! The walk over references misses nothing, and knows where everything is.

use std::collections::{BTreeMap, BTreeSet};

use gasworks_schemas::assets::{Asset, NameKind};
use gasworks_schemas::check::check_file_in_full;
use gasworks_schemas::formula::Mentioned;
use gasworks_schemas::help::topics;
use gasworks_schemas::names::Names;
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::references::{Role, Site, Visitor, usages_in, walk};
use gasworks_schemas::{AssetFile, Diagnostic, Formula};
use serde_json::Value;

use crate::fixture::{EFFECT, asset, file, project};
use crate::generated::{BLANK, PLAIN_NUMBER, full_assets, path_of};

/// The ends of the paths of texts that name nothing in the project.
const NOT_NAMES: &[&str] = &[
    "/description",
    "/Settings/name",
    "/Tags/tags/value",
    // An old name, which a later rename must leave as it is.
    "/redirects/from",
    // Any is an error.
    "/Actor/priorities/target",
    // Clients, which only their own scenario names.
    "/actors/value/client",
    "/steps/on",
    // The game's own code knows this one.
    "/Custom/name",
    "/Cue/resource",
    // For players and the game. Only what a text has in braces is a name.
    "/display/name",
    "/display/icon",
    "/display/text",
    "/display/data",
    "/display/data/value",
    "/Montage/slot",
    "/Cue/colour",
    "/frames/text",
    // The names of nodes, pins and sections, which have checks and renames of their own.
    "/graph/nodes",
    "/graph/wires",
    "/graph/layout",
    "/outputs",
    "/exits",
    "/stand_in/exit",
    "/stand_in/values",
    "/Call/arguments",
    "/HostTask/arguments",
    "/Return/values",
    "/section",
    "/sections/name",
    "/then/Go",
];

#[derive(Default)]
struct Visited(BTreeMap<String, FieldPath>);

impl Visitor for Visited {
    fn name(&mut self, site: &Site, _: &Mentioned, _: Role, name: &mut String) {
        assert_eq!(self.0.insert(name.clone(), site.path.clone()), None, "visited twice");
    }

    fn name_of_any_kind(&mut self, site: &Site, _: &[gasworks_schemas::assets::NameKind], name: &mut String) {
        self.name(site, &Mentioned::Local, Role::Use, name);
    }

    fn formula(&mut self, site: &Site, formula: &mut Formula) {
        self.name(site, &Mentioned::Local, Role::Use, &mut formula.text().to_owned());
    }
}

fn visited(asset: &Asset) -> BTreeMap<String, FieldPath> {
    let mut visited = Visited::default();
    walk(&mut asset.clone(), &mut visited);
    visited.0
}

/// Every key and string in an asset's serialised form, each with the fields that lead to it.
fn strings(asset: &Asset) -> Vec<(String, String)> {
    fn collect(value: &Value, path: &str, found: &mut Vec<(String, String)>) {
        match value {
            Value::String(text) => found.push((text.clone(), path.to_owned())),
            Value::Array(items) => items.iter().for_each(|item| collect(item, path, found)),
            Value::Object(fields) => fields.iter().for_each(|(key, value)| {
                found.push((key.clone(), path.to_owned()));
                collect(
                    value,
                    &format!("{path}/{}", if key.starts_with(BLANK) { "value" } else { key }),
                    found,
                );
            }),
            _ => {}
        }
    }
    let mut found = Vec::new();
    collect(&serde_json::to_value(asset).unwrap(), "", &mut found);
    found
}

fn check(file: &AssetFile) -> Vec<Diagnostic> {
    let project = project(&[]);
    check_file_in_full(&project, &Names::new(&project), file)
}

#[test]
fn the_full_assets_write_every_field_that_the_help_lists() {
    let written: BTreeSet<String> = full_assets().iter().flat_map(strings).map(|(text, _)| text).collect();
    for topic in topics() {
        for field in topic.entries.iter().filter(|entry| !entry.holds.is_empty()) {
            assert!(written.contains(&field.name), "{}.{}", topic.name, field.name);
        }
        assert!(
            topic.name.split_once('.').is_none_or(|(_, choice)| written.contains(choice)),
            "{}",
            topic.name
        );
    }
}

#[test]
fn every_text_that_is_not_prose_is_visited() {
    for asset in full_assets() {
        let visited = visited(&asset);
        for (text, path) in strings(&asset).into_iter().filter(|(text, _)| text.starts_with(BLANK)) {
            let is_name = !NOT_NAMES.iter().any(|end| path.ends_with(end));
            assert_eq!(visited.contains_key(&text), is_name, "{path}");
        }
    }
}

#[test]
fn every_path_that_the_walk_gives_leads_to_its_text() {
    for asset in full_assets() {
        let (visited, file) = (visited(&asset), AssetFile::new(&path_of(&asset), asset).unwrap());
        let mut starts: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for problem in check(&file) {
            starts.entry(problem.field().to_string()).or_default().push(problem.span().start);
        }
        for (text, path) in visited.iter().map(|(text, path)| (format!("\"{text}\""), path.to_string())) {
            // The check passes over a channel whose attribute is unknown, and a tune's parameter whose ability is.
            let Some(starts) = starts.get(&path) else {
                assert!(path.ends_with(".channel") || path.ends_with(".what[0]"), "{path}");
                continue;
            };
            let is_in_text = |start: &usize| {
                file.text()[..=*start].rfind('"').is_some_and(|at| file.text()[at..].starts_with(&text))
            };
            assert!(starts.iter().any(is_in_text), "{path}");
        }
    }
}

#[test]
fn every_number_is_visited_at_its_place() {
    for asset in full_assets() {
        let plain = AssetFile::new(&path_of(&asset), asset).unwrap();
        let text = plain.text().replace(&PLAIN_NUMBER.to_string(), "NaN");
        let found = check(&file(plain.path(), &text));
        let reported = found.iter().filter(|problem| problem.message().starts_with("`NaN` is not"));
        let reported: Vec<usize> = reported.map(|problem| problem.span().start).collect();
        assert_eq!(
            reported,
            text.match_indices("NaN").map(|(at, _)| at).collect::<Vec<_>>(),
            "{}",
            plain.path()
        );
    }
}

#[test]
fn usages_include_the_names_in_formulas() {
    let text = r#"(parent: "A", execution: [Let(name: "x", value: "curve('B', target.C)")])"#;
    let found: Vec<_> = usages_in(EFFECT, &asset(EFFECT, text))
        .into_iter()
        .map(|usage| (usage.kind, format!("{} at {}", usage.name, usage.field)))
        .collect();
    let expected = [
        (NameKind::Effect, "A at parent"),
        (NameKind::Curve, "B at execution[0].value"),
        (NameKind::Attribute, "C at execution[0].value"),
    ];
    assert_eq!(found, expected.map(|(kind, place)| (kind, place.to_owned())));
}
