//! The text whose checksum tells a saved world whether a graph or a montage is still the same.
//!
//! Saves hold the checksum, so this is a stored format: content that a release could express must keep its text, or
//! every ability that was running in a save is cancelled. A later field is written only where it is used.

use std::fmt::{Debug, Write};

use super::{Field, Pin, PinKind, Pins, Wiring};
use crate::Formula;
use crate::assets::{AfterSection, Graph, Montage, Node, Notify, Query, Section, Variable, Window};

/// One graph, without the sub-graphs that it calls.
pub fn graph_signature(graph: &Graph, wiring: &Wiring<'_>) -> String {
    let mut text = Text(String::with_capacity(256 * wiring.nodes.len()));
    text.list(&graph.variables, Text::variable);
    text.list(&graph.wires, |text, (from, to)| text.put("(").quoted(from).put(", ").quoted(to).put(")"));
    for (name, node, pins) in &wiring.nodes {
        let unused = node.map(Node::unused_additions).unwrap_or_default();
        text.put(name).optional(node, |text, node| text.node(node, &unused)).pin_kinds(pins, &unused);
    }
    text.0
}

/// `sections` are in the order in which they are played.
pub fn montage_signature(montage: &Montage, sections: &[Section]) -> String {
    let mut text = Text(String::new());
    text.put("(").debug(&montage.length).put(", ").debug(&montage.blend_out);
    text.put(", ").list(sections, Text::section);
    text.put(", ").list(&montage.notifies, Text::notify);
    text.put(", ").list(&montage.windows, Text::window).put(")");
    text.0
}

/// Each method adds to the end.
struct Text(String);

impl Text {
    fn variable(&mut self, Variable { name, holds, value }: &Variable) -> &mut Self {
        self.put("Variable { name: ").quoted(name);
        self.put(", holds: ").debug(holds);
        self.put(", value: ").debug(value).put(" }")
    }

    fn node(&mut self, node: &Node, unused: &[&str]) -> &mut Self {
        self.put(node.keyword());
        let mut has_fields = false;
        for (name, value) in node.clone().fields().iter().filter(|(name, _)| !unused.contains(name)) {
            self.put(if has_fields { ", " } else { " { " }).put(name).put(": ").field(value);
            has_fields = true;
        }
        self.put(if has_fields { " }" } else { "" })
    }

    fn pin_kinds(&mut self, pins: &Pins, unused: &[&str]) -> &mut Self {
        let is_used = |pin: &&Pin| pin.field.is_none_or(|field| !unused.contains(&field));
        self.list(pins.inputs.iter().chain(&pins.outputs).filter(is_used), |text, pin| match pin.kind {
            PinKind::Flow => text.put("Flow"),
            PinKind::Data(kind) => text.put("Data(").debug(&kind).put(")"),
        })
    }

    fn field(&mut self, field: &Field<'_>) -> &mut Self {
        match field {
            Field::Number(value)
            | Field::Condition(value)
            | Field::Expression(value)
            | Field::Live(value) => self.formula(value),
            Field::OptionalNumber(value) | Field::SortKey(value) => self.optional(value, Self::formula),
            Field::Weights(weights) => self.list(weights.iter(), Self::formula),
            Field::Arguments(pairs) | Field::NumbersBy(_, pairs) => {
                self.put("Pairs(");
                self.list(pairs.iter(), |text, (name, value)| {
                    text.put("(").quoted(name).put(", ").formula(value).put(")")
                });
                self.put(")")
            }
            Field::Inputs(texts) | Field::Tags(texts) | Field::Names(_, texts) => self.names(texts),
            Field::Name(_, name) | Field::Variable(name) | Field::Section(name) => self.quoted(name),
            Field::OptionalName(_, name) => self.optional_name(name),
            Field::Query(value) => self.query(value),
            Field::Flag(flag) => self.debug(flag),
            Field::Count(count) => self.debug(count),
            Field::Whom(value) | Field::Start(value) => self.debug(value),
            Field::Side(value) => self.debug(value),
            Field::Cooldowns(value) => self.debug(value),
            // Nothing of them outlasts a call, so a running ability survives an edit of them.
            Field::Steps(_) => self,
            Field::Shape(value) => self.debug(value),
            Field::Confirmation(value) => self.debug(value),
            Field::Comparison(value) => self.debug(value),
            Field::CooldownChange(value) => self.debug(value),
            Field::Declaration(_)
            | Field::Text(_)
            | Field::Numbers(_)
            | Field::Party(_)
            | Field::OptionalSource(_)
            | Field::Op(_)
            | Field::OptionalParty(_)
            | Field::ActorSet(_)
            | Field::LinkPlace(_)
            | Field::Ways(_) => unreachable!("only a step has such a field"),
        }
    }

    fn query(&mut self, Query { all, any, none, exact, when, all_of, any_of }: &Query) -> &mut Self {
        self.put("Query { all: ").names(all);
        self.put(", any: ").names(any);
        self.put(", none: ").names(none);
        self.put(", exact: ").debug(exact);
        self.put(", when: ").optional(when, Self::formula);
        self.put(", all_of: ").list(all_of, Self::query);
        self.put(", any_of: ").list(any_of, Self::query).put(" }")
    }

    fn section(&mut self, Section { name, start, then }: &Section) -> &mut Self {
        self.put("Section { name: ").quoted(name);
        self.put(", start: ").debug(start);
        match then {
            AfterSection::Continue => self.put(", then: Continue }"),
            AfterSection::Stop => self.put(", then: Stop }"),
            AfterSection::Go(name) => self.put(", then: Go(").quoted(name).put(") }"),
        }
    }

    fn notify(&mut self, Notify { at, event, magnitude }: &Notify) -> &mut Self {
        self.put("Notify { at: ").debug(at);
        self.put(", event: ").quoted(event);
        self.put(", magnitude: ").debug(magnitude).put(" }")
    }

    fn window(&mut self, Window { start, end, on_begin, on_end, grants }: &Window) -> &mut Self {
        self.put("Window { start: ").debug(start);
        self.put(", end: ").debug(end);
        self.put(", on_begin: ").optional_name(on_begin);
        self.put(", on_end: ").optional_name(on_end);
        self.put(", grants: ").names(grants).put(" }")
    }

    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        self.put("[");
        for (place, item) in items.into_iter().enumerate() {
            if place > 0 {
                self.put(", ");
            }
            write(self, item);
        }
        self.put("]")
    }

    fn optional<'v, T>(
        &mut self,
        value: &'v Option<T>,
        write: impl for<'t> Fn(&'t mut Self, &'v T) -> &'t mut Self,
    ) -> &mut Self {
        match value {
            Some(value) => write(self.put("Some("), value).put(")"),
            None => self.put("None"),
        }
    }

    fn optional_name(&mut self, name: &Option<String>) -> &mut Self {
        self.optional(name, |text, name| text.quoted(name))
    }

    fn names(&mut self, names: &[String]) -> &mut Self {
        self.list(names, |text, name| text.quoted(name))
    }

    fn formula(&mut self, formula: &Formula) -> &mut Self {
        self.put("Formula(").quoted(formula.text()).put(")")
    }

    fn quoted(&mut self, text: &str) -> &mut Self {
        let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
        if text.bytes().all(is_plain) { self.put("\"").put(text).put("\"") } else { self.debug(&text) }
    }

    /// For a number, a text, or a variant without fields, which has the word that files use for it.
    fn debug(&mut self, value: &dyn Debug) -> &mut Self {
        // Writing to a `String` cannot fail.
        _ = write!(self.0, "{value:?}");
        self
    }

    fn put(&mut self, text: &str) -> &mut Self {
        self.0.push_str(text);
        self
    }
}
