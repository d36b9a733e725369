//! The parts of the manual that follow from the code.

use std::fs;
use std::iter::once;
use std::path::PathBuf;

use gasworks::document::recipes;
use gasworks::document::recipes::Recipe;
use gasworks_schemas::Project;
use gasworks_schemas::assets::{AssetKind, Node, SubGraph};
use gasworks_schemas::formula::FUNCTIONS;
use gasworks_schemas::graph::{Group, Pin, PinKind, Pins, Setting};
use gasworks_schemas::help::{Entry, Help, Topic, help, topics};
use gasworks_schemas::names::Names;

use crate::sandbox::{Sandbox, files_in, repository};

const INTRODUCTION: &str = "# Reference

Every formula function and every field, in the words of the editor's tooltips. [format.md](format.md) shows whole files.
Nodes have [a page of their own](nodes.md). A field in bold must be written. A `Formula` is a number, or a formula in quotes.

This page is generated from the asset types: `UPDATE_MANUAL=1 cargo test --workspace manual`.
";

const NODES_INTRODUCTION: &str = "# Nodes

Every node of an ability's graph, in the words of the editor's tooltips. [Your first ability](first-ability.md) builds a
graph, [format.md](format.md#graphs-and-wires) shows how one is written, and [rules.md](rules.md) says how it runs.

A field in bold must be written. An input pin that stands for a field uses that field while it has no wire. `Sequence`,
`RandomBranch` and `SwitchOnTag` have a numbered pin for each way. `Call`, `Return` and `HostTask` also have the pins that
their sub-graph or task declares, and `Formula` one for each of its `inputs`. A variable's pin is of the variable's kind.

This page is generated from the node types: `UPDATE_MANUAL=1 cargo test --workspace manual`.
";

const COOKBOOK_INTRODUCTION: &str = "# Cookbook

Mechanics from shipped games, made of assets alone. Each recipe is a folder of the sample, with a scenario that proves its
numbers. [rules.md](rules.md) says how their parts behave, and [reference.md](reference.md) lists every field.

To use one, choose **File ▸ New from a recipe…** in the editor, or press Ctrl+R. Type to search, move with the arrow keys, and
press Enter or **Add to project**. The recipe and its scenario go into a folder of their own under `recipes/`, as one undo step.

- **Attributes** go to yours of the same name, or of an equivalent one such as `HP`. You can pick any other, or have one created.
  Those that recipes share, such as `Damage`, are created in the set `Basics`: give it to your own actors too.
- **Tags** are kept if you have them, and otherwise declared. If you pick one of yours instead, the tags below it follow.
- **Settings** get a `team` if the recipe tells allies from enemies, and a `speed` if anyone walks in it. If you have set them,
  they stay, and the recipe uses their attributes.
- **Clocks** that it needs are added to the settings, unless one of yours has the same rate. A new `Body`, which hitstop and slow
  motion act on, also becomes the `default_clock` if you have none, and the gallery says so. Give your actors the set `Time`.
- **Nothing is overwritten.** An asset whose name is taken gets a free one, unless yours is the very same, which is then used.
- **The scenario sets its own starting values**, so it passes where your numbers differ. Where your rules differ, as with a fixed
  cap on health, the gallery says what fails before you add it.

This page is generated from the recipes: `UPDATE_MANUAL=1 cargo test --workspace manual`.
";

const GROUPS: [(Group, &str, &str); 4] = [
    (Group::Flow, "Flow", "These choose what runs next."),
    (Group::Value, "Values", "These have no flow pins, and are worked out whenever they are read."),
    (Group::Action, "Actions", "These do something, and go on at once."),
    (Group::Task, "Tasks", "These wait, and the ability lasts while any of them does."),
];

fn topic(name: &str) -> Option<&'static Topic> {
    topics().iter().find(|topic| topic.name == name)
}

fn is_about_nodes(topic: &Topic) -> bool {
    topic.name.split('.').next() == Some("Node")
}

/// Links a type to its section, which is on `page`.
fn holds(words: &str, page: &str) -> String {
    let (container, name) = words
        .rsplit_once(' ')
        .map_or((String::new(), words), |(container, name)| (format!("{container} "), name));
    match topic(name) {
        Some(topic) if is_about_nodes(topic) => format!("{container}[{name}](nodes.md)"),
        Some(_) => format!("{container}[{name}]({page}#{})", name.to_lowercase()),
        None => words.to_owned(),
    }
}

fn paragraph(help: &Help) -> String {
    let known_as = help.unreal.as_ref().map(|name| format!(" In Unreal: {name}.")).unwrap_or_default();
    format!("{}{known_as}", help.text)
}

fn entry_name(entry: &Entry) -> String {
    if entry.required { format!("**`{}`**", entry.name) } else { format!("`{}`", entry.name) }
}

fn section(topic: &Topic) -> String {
    let unreal = |help: &Help| help.unreal.clone().unwrap_or_default();
    let is_choice = topic.entries.iter().all(|entry| entry.holds.is_empty());
    let header = if is_choice {
        "| choice | meaning |\n|---|---|"
    } else {
        "| field | holds | meaning | in Unreal |\n|---|---|---|---|"
    };
    let rows = topic.entries.iter().map(|entry| {
        let rest = if is_choice {
            entry.help.text.clone()
        } else {
            format!("{} | {} | {}", holds(&entry.holds, ""), entry.help.text, unreal(&entry.help))
        };
        format!("| {} | {rest} |\n", entry_name(entry))
    });
    format!("\n## {}\n\n{}\n\n{header}\n{}", topic.name, paragraph(&topic.help), rows.collect::<String>())
}

/// Nothing, if it has no rows.
fn table(columns: &[&str], rows: impl Iterator<Item = String>) -> String {
    let rows: String = rows.map(|row| format!("| {row} |\n")).collect();
    if rows.is_empty() {
        return rows;
    }
    format!("\n| {} |\n|{}\n{rows}", columns.join(" | "), "---|".repeat(columns.len()))
}

fn pin_table(pins: &Pins) -> String {
    let row = |side: &str, pin: &Pin| {
        let kind = match pin.kind {
            PinKind::Flow => "Flow".to_owned(),
            PinKind::Data(kind) => format!("{kind:?}"),
        };
        let meaning = match pin.field {
            Some(field) if pin.help.is_empty() => format!("Stands for `{field}`."),
            _ => pin.help.to_owned(),
        };
        format!("`{}` | {side} | {kind} | {meaning}", pin.name)
    };
    let rows = pins.inputs.iter().map(|pin| row("input", pin));
    table(&["pin", "side", "kind", "meaning"], rows.chain(pins.outputs.iter().map(|pin| row("output", pin))))
}

fn node_section(setting: &Setting<'_>, node: &Node) -> String {
    let word = node.keyword();
    let fields = topic(&format!("Node.{word}")).into_iter().flat_map(|topic| &topic.entries).map(|entry| {
        format!(
            "{} | {} | {}",
            entry_name(entry),
            holds(&entry.holds, "reference.md"),
            paragraph(&entry.help)
        )
    });
    let (about, fields) =
        (paragraph(help("Node", word).unwrap()), table(&["field", "holds", "meaning"], fields));
    format!("\n### {word}\n\n{about}\n{fields}{}", pin_table(&setting.pins(node)))
}

fn assert_page_is(name: &str, page: &str) {
    let path = repository(name);
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        fs::write(&path, page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "{name} is outdated; its introduction says how to update it"
    );
}

#[test]
fn the_reference_says_what_the_editor_says() {
    let functions: String = FUNCTIONS
        .iter()
        .map(|function| format!("| `{}` | {} |\n", function.signature, function.help))
        .collect();
    let sections: String = topics().iter().filter(|topic| !is_about_nodes(topic)).map(section).collect();
    let page =
        format!("{INTRODUCTION}\n## Functions\n\n| function | gives |\n|---|---|\n{functions}{sections}");
    assert_page_is("docs/reference.md", &page);
}

#[test]
fn the_node_reference_says_what_the_editor_says() {
    let (project, sub_graph, nodes) = (Project::default(), SubGraph::default(), Node::blanks());
    let names = Names::new(&project);
    let ability =
        Setting { project: &project, names: &names, graph: &sub_graph.graph, sub_graph: None, ability: None };
    let of_group = |group: Group| nodes.iter().filter(move |node| node.group() == group);
    let mut page = NODES_INTRODUCTION.to_owned();

    let link = |node: &Node| format!("[{}](#{})", node.keyword(), node.keyword().to_lowercase());
    let contents = GROUPS.iter().map(|(group, title, _)| {
        format!("{title} | {}", of_group(*group).map(link).collect::<Vec<_>>().join(", "))
    });
    page += &table(&["group", "nodes"], contents);

    let kinds = topic("ValueKind").unwrap().entries.iter();
    let kinds = kinds.map(|kind| format!("{} | {}", kind.name, paragraph(&kind.help)));
    page += "\n## Kinds of pin\n\nA wire joins an output to an input of the same kind.\n";
    page += &table(&["kind", "carries"], once("Flow | The turn to run.".to_owned()).chain(kinds));

    page += "\n## Entries\n\nEvery graph has its entries, which are not listed among its nodes.\n";
    for (setting, whose) in
        [(ability, "an ability"), (Setting { sub_graph: Some(&sub_graph), ..ability }, "a sub-graph")]
    {
        for entry in setting.entries() {
            page += &format!("\n### {entry}\n\nIn {whose}.\n{}", pin_table(&setting.entry_pins(entry)));
        }
    }

    for (group, title, about) in GROUPS {
        page += &format!("\n## {title}\n\n{about}\n");
        page.extend(of_group(group).map(|node| node_section(&ability, node)));
    }
    assert_eq!(nodes.iter().find(|node| !page.contains(&format!("### {}\n", node.keyword()))), None);
    assert_page_is("docs/nodes.md", &page);
}

fn recipe_section(recipe: &Recipe) -> String {
    let link = |file: &gasworks_schemas::AssetFile| {
        format!("[{}](../sample-project/{})", file.file_name(), file.path())
    };
    let (shown, others): (Vec<_>, Vec<_>) =
        recipe.own_files().partition(|file| !matches!(file.kind(), AssetKind::Scenario | AssetKind::Tags));
    let listings: String =
        shown.iter().map(|file| format!("\n```ron\n// {}\n{}```\n", file.file_name(), file.text())).collect();
    let others: Vec<_> = others.into_iter().map(link).collect();
    format!("\n### {}\n\n{}\n{listings}\nWith {}.\n", recipe.title, recipe.text, others.join(" and "))
}

#[test]
fn the_cookbook_shows_every_recipe_as_the_sample_has_it() {
    let of_group = |group: &'static str| recipes::all().iter().filter(move |recipe| recipe.group == group);
    let link =
        |recipe: &Recipe| format!("[{}](#{})", recipe.title, recipe.title.to_lowercase().replace(' ', "-"));
    let contents = recipes::GROUPS
        .iter()
        .map(|(_, group)| format!("{group} | {}", of_group(group).map(link).collect::<Vec<_>>().join(", ")));
    let mut page = COOKBOOK_INTRODUCTION.to_owned() + &table(&["group", "recipes"], contents);
    for (_, group) in recipes::GROUPS {
        page += &format!("\n## {group}\n");
        page.extend(of_group(group).map(recipe_section));
    }
    assert_page_is("docs/cookbook.md", &page);
}

#[test]
fn the_examples_of_the_format_make_a_project_that_is_sound_and_canonical() {
    let (page, project) = (fs::read_to_string(repository("docs/format.md")).unwrap(), Sandbox::empty());
    for listing in page.split("```ron\n// ").skip(1) {
        let (name, text) = listing.split("```").next().unwrap().split_once('\n').unwrap();
        project.write(name, text);
    }
    let problems = project.gasworks("check . --json").exits(0).json();
    assert_eq!(problems["problems"], serde_json::json!([]));
    project.gasworks("test .").exits(0).says("BurnStacks");
    project.gasworks("fmt . --check").exits(0);
}

/// The README, and every page below `docs/`.
pub fn pages() -> impl Iterator<Item = PathBuf> {
    let names = files_in(&repository("docs")).into_keys().filter(|name| name.ends_with(".md"));
    names.map(|name| repository("docs").join(name)).chain([repository("README.md")])
}

/// What a link puts after `#` to reach each heading of a page.
fn anchors(page: &str) -> impl Iterator<Item = String> {
    page.lines().filter(|line| line.starts_with('#')).map(|heading| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    })
}

#[test]
fn every_link_leads_to_a_file_and_to_its_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || anchors(&fs::read_to_string(&file).unwrap()).any(|it| it == anchor);
            if !file.exists() || !(anchor.is_empty() || has_heading()) {
                broken.push(format!("{} links to {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
