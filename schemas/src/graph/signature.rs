//! The text whose checksum tells a saved world whether a graph or a montage is still the same.
//!
//! Saves hold the checksum, so this is a stored format: content that a release could express must keep its text, or
//! every ability that was running in a save is cancelled. A later field is written only where it is used.

use super::{Field, Pin, PinKind, Pins, Wiring};
use crate::Formula;
use crate::assets::{AfterSection, Graph, Montage, Node, Notify, Query, Section, Variable, Window};

/// One graph, without the sub-graphs that it calls.
pub fn graph_signature(graph: &Graph, wiring: &Wiring<'_>) -> String {
    let mut text = list(&graph.variables, variable);
    text += &list(&graph.wires, |(from, to)| format!("({}, {})", quoted(from), quoted(to)));
    for (name, node, pins) in &wiring.nodes {
        let unused = node.map(Node::unused_additions).unwrap_or_default();
        text += name;
        text += &optional(node, |node| node_fields(node, &unused));
        text += &pin_kinds(pins, &unused);
    }
    text
}

/// `sections` are in the order in which they are played.
pub fn montage_signature(montage: &Montage, sections: &[Section]) -> String {
    format!(
        "({}, {}, {}, {}, {})",
        number(montage.length),
        number(montage.blend_out),
        list(sections, section),
        list(&montage.notifies, notify),
        list(&montage.windows, window)
    )
}

fn variable(Variable { name, holds, value }: &Variable) -> String {
    record("Variable", &[("name", quoted(name)), ("holds", choice(holds)), ("value", number(*value))])
}

fn node_fields(node: &Node, unused: &[&str]) -> String {
    let mut copy = node.clone();
    let used = copy.fields().into_iter().filter(|(name, _)| !unused.contains(name));
    let fields: Vec<_> = used.map(|(name, value)| (name, field(&value))).collect();
    record(node.keyword(), &fields)
}

fn pin_kinds(pins: &Pins, unused: &[&str]) -> String {
    let is_used = |pin: &&Pin| pin.field.is_none_or(|field| !unused.contains(&field));
    list(pins.inputs.iter().chain(&pins.outputs).filter(is_used), |pin| match pin.kind {
        PinKind::Flow => "Flow".to_owned(),
        PinKind::Data(kind) => format!("Data({})", choice(kind)),
    })
}

fn field(field: &Field<'_>) -> String {
    match field {
        Field::Number(value) | Field::Condition(value) | Field::Expression(value) => formula(value),
        Field::OptionalNumber(value) | Field::SortKey(value) => optional(value, formula),
        Field::Weights(weights) => list(weights.iter(), formula),
        Field::Arguments(pairs) => {
            let pairs = list(pairs.iter(), |(name, value)| format!("({}, {})", quoted(name), formula(value)));
            format!("Pairs({pairs})")
        }
        Field::Inputs(texts) | Field::Tags(texts) => names(texts),
        Field::Name(_, name) | Field::Variable(name) | Field::Section(name) => quoted(name),
        Field::OptionalName(_, name) => optional(name, |name| quoted(name)),
        Field::Query(value) => query(value),
        Field::Flag(flag) => flag.to_string(),
        Field::Count(count) => count.to_string(),
        Field::Whom(value) => choice(value),
        Field::Shape(value) => choice(value),
        Field::Confirmation(value) => choice(value),
        Field::Comparison(value) => choice(value),
        Field::CooldownChange(value) => choice(value),
    }
}

fn query(Query { all, any, none, exact, when, all_of, any_of }: &Query) -> String {
    let fields = [
        ("all", names(all)),
        ("any", names(any)),
        ("none", names(none)),
        ("exact", exact.to_string()),
        ("when", optional(when, formula)),
        ("all_of", list(all_of, query)),
        ("any_of", list(any_of, query)),
    ];
    record("Query", &fields)
}

fn section(Section { name, start, then }: &Section) -> String {
    let then = match then {
        AfterSection::Continue => "Continue".to_owned(),
        AfterSection::Stop => "Stop".to_owned(),
        AfterSection::Go(name) => format!("Go({})", quoted(name)),
    };
    record("Section", &[("name", quoted(name)), ("start", number(*start)), ("then", then)])
}

fn notify(Notify { at, event, magnitude }: &Notify) -> String {
    record("Notify", &[("at", number(*at)), ("event", quoted(event)), ("magnitude", number(*magnitude))])
}

fn window(Window { start, end, on_begin, on_end, grants }: &Window) -> String {
    let fields = [
        ("start", number(*start)),
        ("end", number(*end)),
        ("on_begin", optional(on_begin, |tag| quoted(tag))),
        ("on_end", optional(on_end, |tag| quoted(tag))),
        ("grants", names(grants)),
    ];
    record("Window", &fields)
}

fn record(name: &str, fields: &[(&str, String)]) -> String {
    if fields.is_empty() {
        return name.to_owned();
    }
    let fields: Vec<_> = fields.iter().map(|(field, value)| format!("{field}: {value}")).collect();
    format!("{name} {{ {} }}", fields.join(", "))
}

fn list<T>(items: impl IntoIterator<Item = T>, write: impl Fn(T) -> String) -> String {
    format!("[{}]", items.into_iter().map(write).collect::<Vec<_>>().join(", "))
}

fn optional<T>(value: &Option<T>, write: impl Fn(&T) -> String) -> String {
    value.as_ref().map_or("None".to_owned(), |value| format!("Some({})", write(value)))
}

fn names(names: &[String]) -> String {
    list(names, |name| quoted(name))
}

fn formula(formula: &Formula) -> String {
    format!("Formula({})", quoted(formula.text()))
}

fn quoted(text: &str) -> String {
    format!("{text:?}")
}

fn number(number: f64) -> String {
    format!("{number:?}")
}

/// A variant without fields, by the word that files use for it.
fn choice(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}")
}
