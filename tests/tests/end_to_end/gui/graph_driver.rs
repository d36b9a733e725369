//! Works the graph editor. A node goes by its name, and a pin by `node.pin`.

use egui::{Event, Key, PointerButton, Pos2, Rect, vec2};
use gasworks_schemas::assets::{Asset, Graph};

use super::driver::Editor;

impl Editor {
    pub fn graph(&self, path: &str) -> Graph {
        match self.document().project().asset(path) {
            Some(Asset::Ability(ability)) => ability.graph.clone(),
            Some(Asset::Graph(sub)) => sub.graph.clone(),
            _ => panic!("{path} has no graph"),
        }
    }

    /// Each as `from > to`.
    pub fn wires(&self, path: &str) -> Vec<String> {
        self.graph(path).wires.iter().map(|(from, to)| format!("{from} > {to}")).collect()
    }

    #[track_caller]
    pub fn node_rect(&mut self, node: &str) -> Rect {
        self.rect(&format!("Node {node}"))
    }

    /// A point on its title.
    #[track_caller]
    pub fn grip(&mut self, node: &str) -> Pos2 {
        self.node_rect(node).lerp_inside([0.4, 0.12])
    }

    #[track_caller]
    pub fn select_node(&mut self, node: &str) -> &mut Self {
        let at = self.grip(node);
        self.click_at(at, PointerButton::Primary, 1)
    }

    /// Adds the first node that a search finds, near the middle of the view.
    pub fn add_node(&mut self, search: &str) -> &mut Self {
        self.click("Add node").enter(search)
    }

    /// Drops a wire from an output on empty space, which opens the add menu.
    #[track_caller]
    pub fn drop_wire(&mut self, output: &str) -> &mut Self {
        let from = self.rect(&format!("Output {output}")).center();
        let to = self.rect("Graph canvas").center_bottom() - vec2(0.0, 8.0);
        self.drag(from, to)
    }

    /// Adds a node that is wired to an output, and lays the graph out so that all of it is in view.
    #[track_caller]
    pub fn add_node_after(&mut self, output: &str, search: &str) -> &mut Self {
        self.drop_wire(output).enter(search).click("Lay out the graph (L)")
    }

    #[track_caller]
    pub fn wire(&mut self, output: &str, input: &str) -> &mut Self {
        self.drag_onto(&format!("Output {output}"), &format!("Input {input}"))
    }

    /// Drags a box round these nodes.
    #[track_caller]
    pub fn box_select(&mut self, nodes: &[&str]) -> &mut Self {
        let area = nodes.iter().map(|node| self.node_rect(node)).fold(Rect::NOTHING, Rect::union);
        self.drag(area.min - vec2(0.0, 14.0), area.max + vec2(0.0, 14.0))
    }

    /// Gives the clipboard's text.
    pub fn copy(&mut self) -> String {
        self.send([Event::Copy]).copied().expect("nothing was copied")
    }

    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.send([Event::Paste(text.to_owned())]).frames(2)
    }

    pub fn delete(&mut self) -> &mut Self {
        self.press(Key::Delete)
    }
}
