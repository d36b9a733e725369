//! Which wire a node would go into, and putting it there.

use egui::Pos2;
use gasworks_schemas::graph::{End, PinKind, Wire};

use super::View;
use super::picture::{Picture, Port};
use crate::document::graph::{Draft, passage};

/// On the screen: how near a wire the pointer must be to mean it.
const REACH: f32 = 7.0;

impl Picture {
    /// What a wire's start gives, and what its end takes.
    pub fn kinds(&self, wire: Wire) -> Option<(PinKind, PinKind)> {
        Some((self.socket(Port::Output(wire.from))?.pin.kind, self.socket(Port::Input(wire.to))?.pin.kind))
    }

    /// The input by which a card would go into a wire. A card that has wires of that sort is only being moved.
    fn way_in(&self, place: usize, wire: Wire) -> Option<Port> {
        let card = self.cards.get(place)?;
        let (gives, takes) = self.kinds(wire)?;
        let is_flow = |kind: PinKind| kind == PinKind::Flow;
        if card.sockets().any(|socket| socket.is_wired && is_flow(socket.pin.kind) == is_flow(gives)) {
            return None;
        }
        let (pin, _) = passage(card.node.as_ref()?, &card.pins(), gives, takes)?;
        Some(Port::Input(End { node: place, pin }))
    }
}

impl View {
    /// The wire at a point in the graph.
    pub(super) fn wire_at(&self, at: Pos2) -> Option<Wire> {
        let reach = REACH / self.camera.to_screen(self.canvas).scaling;
        let near = self.routes.iter().filter(|route| route.bounds.expand(reach).contains(at));
        let distances = near.map(|route| (route.distance_to(at), route.wire));
        let (distance, wire) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (distance <= reach).then_some(wire)
    }

    /// Of the wires under a dragged card that could take it, the one nearest to the pointer or the card's middle.
    pub(super) fn wire_under(&self, place: usize, pointer: Pos2) -> Option<Wire> {
        let card = &self.picture.cards[place];
        // A node that is part of the flow is only being moved.
        let is_running = card.sockets().any(|socket| socket.is_wired && socket.pin.kind == PinKind::Flow);
        let under = self.routes.iter().filter(|route| {
            !is_running && route.crosses(card.rect) && self.picture.way_in(place, route.wire).is_some()
        });
        let ranked = under.map(|route| {
            let distance = route.distance_to(pointer).min(route.distance_to(card.rect.center()));
            ((route.kind != PinKind::Flow, distance as u32), route.wire)
        });
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, wire)| wire)
    }

    /// Leads the wire at a place in the file through a node, if that fits. The picture must be of the draft.
    pub(super) fn insert(&mut self, draft: &mut Draft<'_>, name: &str, index: usize) -> Result<(), String> {
        let wire = self.picture.wires.iter().find(|wire| wire.index == index).copied();
        let Some((place, wire)) = self.picture.place(name).zip(wire) else { return Ok(()) };
        let Some(input) = self.picture.way_in(place, wire) else { return Ok(()) };
        draft.insert(place, index)?;
        self.picture.make_room(place, input, wire);
        self.picture.separate();
        self.keep_places(draft);
        self.pictured = None;
        self.must_reveal = true;
        Ok(())
    }
}
