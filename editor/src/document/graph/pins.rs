//! Keeps wires on the right pins while those pins change, and finds the formula behind a pin.

use std::collections::BTreeSet;

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Asset, Node, ValueKind};
use gasworks_schemas::graph::{End, Field, Pin, PinKind, Setting, Wiring, fits};
use gasworks_schemas::names::same_name;

use super::Draft;

/// A new order for the list that numbers a node's pins, such as its cases or its weights.
pub struct Reordering {
    /// The node's place in the file.
    pub node: usize,
    /// Where each item that is left was before.
    pub order: Vec<usize>,
}

impl Reordering {
    /// What a pin is called afterwards, if it is still there.
    fn renamed(&self, pin: &str) -> Option<String> {
        let number = pin.trim_start_matches("weight_");
        let Ok(old) = number.parse::<usize>() else { return Some(pin.to_owned()) };
        let new = self.order.iter().position(|place| place + 1 == old)? + 1;
        Some(format!("{}{new}", &pin[..pin.len() - number.len()]))
    }
}

impl Draft<'_> {
    /// After a change to fields or variables, moves the wires that were sound along with their pins, and drops those
    /// whose pin went or no longer fits. Wires that were broken already stay, to be seen and mended.
    pub fn follow_pins(&mut self, before: &Asset, reordering: Option<&Reordering>) {
        let Some(old) = Setting::of(self.document.project(), self.document.names(), before) else { return };
        let setting = self.setting();
        if old.graph.wires != setting.graph.wires || old.graph.nodes.len() != setting.graph.nodes.len() {
            return;
        }
        let (entries, old, new) = (setting.entries().len(), Wiring::new(&old), Wiring::new(&setting));
        let follow = |end: End, pin: &Pin, pins: &[Pin]| {
            let name = match reordering.filter(|reordering| reordering.node + entries == end.node) {
                Some(reordering) => reordering.renamed(&pin.name)?,
                None => pin.name.to_string(),
            };
            Some(End { pin: pins.iter().position(|pin| same_name(&pin.name, &name))?, ..end })
        };
        let (mut dropped, mut moved) = (BTreeSet::new(), Vec::new());
        for wire in &old.wires {
            let from = follow(wire.from, old.output(wire.from), &new.nodes[wire.from.node].2.outputs);
            let to = follow(wire.to, old.input(wire.to), &new.nodes[wire.to.node].2.inputs);
            let now = new.wires.binary_search_by_key(&wire.index, |wire| wire.index).map(|at| new.wires[at]);
            match from.zip(to).filter(|(from, to)| fits(new.output(*from).kind, new.input(*to).kind)) {
                Some(ends) if now.is_ok_and(|now| (now.from, now.to) == ends) => {}
                Some((from, to)) => moved.push((wire.index, new.text(from, to))),
                None => drop(dropped.insert(wire.index)),
            }
        }
        let lost = |(place, (.., pins)): (usize, &(&str, _, gasworks_schemas::graph::Pins))| {
            let is_kept =
                |pin: &Pin| new.nodes[place].2.inputs.iter().any(|now| same_name(&now.name, &pin.name));
            pins.inputs.iter().filter(|pin| !is_kept(pin)).map(|pin| pin.name.to_string()).collect()
        };
        let lost: Vec<Vec<String>> = old.nodes.iter().enumerate().skip(entries).map(lost).collect();

        moved.into_iter().for_each(|(index, text)| self.graph().wires[index] = text);
        self.disconnect(&dropped);
        for ((_, node), lost) in self.graph().nodes.iter_mut().zip(lost) {
            for (_, field) in node.fields() {
                if let Field::Arguments(arguments) = field {
                    arguments.retain(|(name, _)| !lost.iter().any(|pin| same_name(pin, name)));
                }
            }
        }
    }
}

fn weight_place(pin: &Pin) -> Option<usize> {
    pin.name.strip_prefix("weight_")?.parse::<usize>().ok()?.checked_sub(1)
}

fn field_of<'a>(node: &'a mut Node, pin: &Pin) -> Option<Field<'a>> {
    node.fields().into_iter().find(|(name, _)| Some(*name) == pin.field).map(|(_, field)| field)
}

/// The formula that an input uses while it has no wire.
pub fn stand_in(node: &Node, pin: &Pin) -> Option<Formula> {
    if !matches!(pin.kind, PinKind::Data(ValueKind::Number | ValueKind::Condition)) {
        return None;
    }
    match field_of(&mut node.clone(), pin)? {
        Field::Number(formula) | Field::Condition(formula) => Some(formula.clone()),
        Field::OptionalNumber(formula) => formula.clone(),
        Field::Weights(weights) => weights.get(weight_place(pin)?).cloned(),
        Field::Arguments(arguments) => {
            let given = arguments.iter().find(|(name, _)| same_name(name, &pin.name));
            Some(given.map_or_else(|| 0.0.into(), |(_, formula)| formula.clone()))
        }
        _ => None,
    }
}

pub fn set_stand_in(node: &mut Node, pin: &Pin, new: Formula) {
    match field_of(node, pin) {
        Some(Field::Number(formula) | Field::Condition(formula)) => *formula = new,
        Some(Field::OptionalNumber(formula)) => *formula = Some(new),
        Some(Field::Weights(weights)) => {
            if let Some(weight) = weight_place(pin).and_then(|place| weights.get_mut(place)) {
                *weight = new;
            }
        }
        Some(Field::Arguments(arguments)) => {
            match arguments.iter_mut().find(|(name, _)| same_name(name, &pin.name)) {
                Some((_, formula)) => *formula = new,
                None => arguments.push((pin.name.to_string(), new)),
            }
        }
        _ => {}
    }
}
