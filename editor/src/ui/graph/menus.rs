//! The menus of a node and of a wire.

use std::collections::BTreeSet;

use egui::{Pos2, Response, Ui};
use gasworks_schemas::graph::{End, Wire};

use super::View;
use super::action::{Action, Joint};
use super::opening::named_by;
use crate::ui::widgets::{Form, keyed_item};

/// What was right-clicked.
#[derive(Clone, Copy)]
pub enum MenuOf {
    Card(usize),
    /// With the point in the graph.
    Wire(Wire, Pos2),
}

impl View {
    pub(super) fn context_menu(&mut self, form: &mut Form<'_>, canvas: &Response, actions: &mut Vec<Action>) {
        let Some(subject) = self.menu_of else { return };
        let shown = canvas.context_menu(|ui| {
            ui.set_min_width(190.0);
            match subject {
                MenuOf::Card(place) => self.node_menu(ui, form, place, actions),
                MenuOf::Wire(wire, at) => {
                    if keyed_item(ui, "Insert a node", "A") {
                        actions.push(Action::OpenAddMenu(Joint::Wire(wire), Some(at)));
                    }
                    if keyed_item(ui, "Remove the wire", "") {
                        actions.push(Action::Disconnect([wire.index].into()));
                    }
                }
            }
        });
        if shown.is_none() {
            self.menu_of = None;
        }
    }

    fn node_menu(&self, ui: &mut Ui, form: &mut Form<'_>, place: usize, actions: &mut Vec<Action>) {
        for (name, command) in named_by(form, &self.picture, place) {
            if keyed_item(ui, &format!("Open {name}"), "") {
                form.commands.push(command);
            }
        }
        let is_selected = |end: End| self.selection.nodes.contains(&self.picture.cards[end.node].name);
        let wires = self.picture.wires.iter().filter(|wire| is_selected(wire.from) || is_selected(wire.to));
        let wires: BTreeSet<usize> = wires.map(|wire| wire.index).collect();
        let is_node = self.picture.cards[place].node.is_some();
        let selected = self.selection.nodes.iter().cloned().collect();
        for (applies, label, key, action) in [
            (is_node, "Cut", "Ctrl+X", Action::Cut),
            (is_node, "Copy", "Ctrl+C", Action::Copy),
            (is_node, "Duplicate", "Ctrl+D", Action::Duplicate),
            (is_node, "Delete", "Del", Action::Delete),
            (!wires.is_empty(), "Disconnect", "", Action::Disconnect(wires)),
            (true, "Put in a frame", "C", Action::AddFrame),
            (true, "Toggle breakpoint", "F9", Action::ToggleBreakpoints(selected)),
        ] {
            if applies && keyed_item(ui, label, key) {
                actions.push(action);
            }
        }
    }
}
