//! The doc comments of the asset types as data, so that the editor and the manual say the same thing.

use std::sync::LazyLock;

use serde_json::Value;

use crate::assets::{
    Ability, ActorTemplate, AttributeSet, Cue, Curve, Effect, Montage, Scenario, Settings, SubGraph, TagList,
};

/// A type, or one choice of a type that has fields of its own, such as `Step.Apply`.
#[derive(Debug)]
pub struct Topic {
    pub name: String,
    pub help: Help,
    /// Its fields, or its choices, in file order.
    pub entries: Vec<Entry>,
}

#[derive(Debug)]
pub struct Entry {
    pub name: String,
    pub help: Help,
    /// What it holds, such as `list of Modifier`. Empty for a choice.
    pub holds: String,
    pub required: bool,
}

#[derive(Debug, Default)]
pub struct Help {
    pub text: String,
    /// What Unreal's Gameplay Ability System calls it.
    pub unreal: Option<String>,
}

impl Help {
    fn of(schema: &Value) -> Self {
        let description = schema["description"].as_str().unwrap_or_default();
        let (text, unreal) = description
            .split_once("\n\nUnreal: ")
            .map_or((description, None), |(text, name)| (text, Some(name)));
        Self {
            text: text.replace('\n', " "),
            unreal: unreal.map(|name| name.trim_end_matches('.').to_owned()),
        }
    }
}

/// Every type that a file can hold, each before the types inside it.
pub fn topics() -> &'static [Topic] {
    static TOPICS: LazyLock<Vec<Topic>> = LazyLock::new(|| {
        let schema = schemars::schema_for!((
            Settings,
            TagList,
            AttributeSet,
            Curve,
            Effect,
            Ability,
            SubGraph,
            Montage,
            Cue,
            ActorTemplate,
            Scenario
        ));
        let definitions = schema.as_value()["$defs"].as_object().into_iter().flatten();
        definitions
            .flat_map(|(name, schema)| topics_of(name, schema))
            .filter(|topic| !topic.entries.is_empty())
            .collect()
    });
    &TOPICS
}

/// The help of a field or a choice, such as `("Effect", "duration")` or `("Op", "Add")`.
pub fn help(topic: &str, entry: &str) -> Option<&'static Help> {
    let topic = topics().iter().find(|candidate| candidate.name == topic)?;
    topic.entries.iter().find(|candidate| candidate.name == entry).map(|entry| &entry.help)
}

fn topics_of(name: &str, schema: &Value) -> Vec<Topic> {
    let mut own = Topic { name: name.to_owned(), help: Help::of(schema), entries: fields(schema) };
    let mut inner = Vec::new();
    for choice in schema["oneOf"].as_array().into_iter().flatten() {
        let with_value = choice["properties"].as_object().and_then(|properties| properties.iter().next());
        let word = with_value.map_or(choice["const"].as_str().unwrap_or_default(), |(word, _)| word);
        own.entries.push(Entry {
            name: word.to_owned(),
            help: Help::of(choice),
            holds: String::new(),
            required: false,
        });
        inner.extend(with_value.map(|(_, value)| Topic {
            name: format!("{name}.{word}"),
            help: Help::of(choice),
            entries: fields(value),
        }));
    }
    std::iter::once(own).chain(inner).collect()
}

fn fields(schema: &Value) -> Vec<Entry> {
    let required = |name: &str| {
        schema["required"].as_array().is_some_and(|names| names.iter().any(|other| other == name))
    };
    let properties = schema["properties"].as_object().into_iter().flatten();
    properties
        .map(|(name, field)| Entry {
            name: name.clone(),
            help: Help::of(field),
            holds: holds(field),
            required: required(name),
        })
        .collect()
}

fn holds(schema: &Value) -> String {
    if let Some(reference) = schema["$ref"].as_str() {
        return reference.trim_start_matches("#/$defs/").to_owned();
    }
    if let Some(first) = schema["anyOf"].get(0) {
        return holds(first);
    }
    match schema["type"].get(0).unwrap_or(&schema["type"]).as_str() {
        Some("array") if schema["items"].is_object() => format!("list of {}", holds(&schema["items"])),
        Some("array") if schema["prefixItems"][0]["type"] == "string" => "pair of texts".to_owned(),
        Some("array") => "pair of numbers".to_owned(),
        Some("object") => format!("map of {}", holds(&schema["additionalProperties"])),
        Some("string") => "text".to_owned(),
        Some("integer") => "whole number".to_owned(),
        Some("boolean") => "true or false".to_owned(),
        _ => "number".to_owned(),
    }
}
