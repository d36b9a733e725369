//! The parts of the manual that follow from the code.

use std::fs;

use gasworks_schemas::formula::FUNCTIONS;
use gasworks_schemas::help::{Help, Topic, topics};

use crate::sandbox::{files_in, repository};

const INTRODUCTION: &str = "# Reference

Every formula function and every field, in the words of the editor's tooltips. [format.md](format.md) shows whole files.
A field in bold must be written. A `Formula` is a number, or a formula in quotes.

This page is generated from the asset types: `UPDATE_MANUAL=1 cargo test --workspace manual`.
";

fn holds(words: &str) -> String {
    let (container, name) = words
        .rsplit_once(' ')
        .map_or((String::new(), words), |(container, name)| (format!("{container} "), name));
    let is_topic = topics().iter().any(|topic| topic.name == name);
    if is_topic { format!("{container}[{name}](#{})", name.to_lowercase()) } else { words.to_owned() }
}

fn section(topic: &Topic) -> String {
    let unreal = |help: &Help| help.unreal.clone().unwrap_or_default();
    let known_as = topic.help.unreal.as_ref().map(|name| format!(" In Unreal: {name}.")).unwrap_or_default();
    let is_choice = topic.entries.iter().all(|entry| entry.holds.is_empty());
    let header = if is_choice {
        "| choice | meaning |\n|---|---|"
    } else {
        "| field | holds | meaning | in Unreal |\n|---|---|---|---|"
    };
    let rows = topic.entries.iter().map(|entry| {
        let name = if entry.required { format!("**`{}`**", entry.name) } else { format!("`{}`", entry.name) };
        let rest = if is_choice {
            entry.help.text.clone()
        } else {
            format!("{} | {} | {}", holds(&entry.holds), entry.help.text, unreal(&entry.help))
        };
        format!("| {name} | {rest} |\n")
    });
    format!("\n## {}\n\n{}{known_as}\n\n{header}\n{}", topic.name, topic.help.text, rows.collect::<String>())
}

#[test]
fn the_reference_says_what_the_editor_says() {
    let functions: String = FUNCTIONS
        .iter()
        .map(|function| format!("| `{}` | {} |\n", function.signature, function.help))
        .collect();
    let sections: String = topics().iter().map(section).collect();
    let page =
        format!("{INTRODUCTION}\n## Functions\n\n| function | gives |\n|---|---|\n{functions}{sections}");
    let path = repository("docs/reference.md");
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "docs/reference.md is outdated; its introduction says how to update it"
    );
}

#[test]
fn every_link_to_a_file_leads_somewhere() {
    let pages = files_in(&repository("docs"))
        .into_keys()
        .filter(|name| name.ends_with(".md"))
        .map(|name| format!("docs/{name}"));
    for page in pages.chain(["README.md".to_owned()]).map(|page| repository(&page)) {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(page.with_file_name(target).exists(), "{} links to {target}", page.display());
        }
    }
}
