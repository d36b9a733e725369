//! Wires to a lower row, which go round the nodes instead of curving across them.

use egui::epaint::QuadraticBezierShape;
use egui::{Color32, Pos2, Rect, Stroke, pos2};
use gasworks_schemas::graph::Wire;

use super::canvas::curve;
use super::picture::{Picture, Port};

const CLEARANCE: f32 = 12.0;
/// Leaves room above a node for the debugger's word.
const HEADROOM: f32 = 26.0;
/// Between wires that share a gap.
const SPACING: f32 = 5.0;
const ROUNDING: f32 = 10.0;

pub struct Detour {
    pub wire: Wire,
    pub points: Vec<Pos2>,
}

impl Detour {
    pub fn all(picture: &Picture) -> Vec<Self> {
        let mut detours = Vec::new();
        for wire in &picture.wires {
            let corners = corners(picture, wire, SPACING * (detours.len() % 4) as f32);
            detours.extend(corners.map(|corners| Self { wire: *wire, points: rounded(corners) }));
        }
        detours
    }

    pub fn is_near(&self, at: Pos2, reach: f32) -> bool {
        self.points.windows(2).any(|ends| Rect::from_points(ends).distance_to_pos(at) <= reach)
    }

    pub fn middle(&self) -> Pos2 {
        let half = self.points.len() / 2;
        self.points[half - 1].lerp(self.points[half], 0.5)
    }
}

/// Out, down to the gap above the wire's end, along it, down and in.
fn corners(picture: &Picture, wire: &Wire, aside: f32) -> Option<[Pos2; 6]> {
    let (from, to) = picture.pin_at(Port::Output(wire.from)).zip(picture.pin_at(Port::Input(wire.to)))?;
    let (source, target) = (picture.cards[wire.from.node].rect, picture.cards[wire.to.node].rect);
    if target.top() - HEADROOM < source.bottom() {
        return None;
    }
    let in_the_way = |a: Pos2, b: Pos2| {
        picture.cards.iter().map(|card| card.rect).find(|rect| rect.intersects(Rect::from_two_pos(a, b)))
    };
    let direct = curve(from, to, Stroke::NONE);
    let mut samples = (2..15).map(|step| direct.sample(step as f32 / 16.0));
    if to.x > from.x && samples.all(|at| in_the_way(at, at).is_none()) {
        return None;
    }
    let (mut out, back) = (from.x + CLEARANCE + aside, to.x - CLEARANCE - aside);
    let mut lane = target.top() - HEADROOM - aside;
    // Each turn gets past one node for good.
    while lane > from.y {
        if let Some(card) = in_the_way(pos2(out, lane), pos2(back, lane)) {
            lane = card.top() - HEADROOM - aside;
        } else if let Some(card) = in_the_way(pos2(out, from.y), pos2(out, lane)) {
            out = card.right() + CLEARANCE + aside;
        } else {
            return Some([from, pos2(out, from.y), pos2(out, lane), pos2(back, lane), pos2(back, to.y), to]);
        }
    }
    None
}

fn rounded(corners: [Pos2; 6]) -> Vec<Pos2> {
    let bends = corners.windows(3).flat_map(|bend| {
        let towards = |other: Pos2| {
            bend[1] + (other - bend[1]).normalized() * ROUNDING.min(other.distance(bend[1]) / 2.0)
        };
        let points = [towards(bend[0]), bend[1], towards(bend[2])];
        let arc = QuadraticBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, Stroke::NONE);
        [0.0, 0.25, 0.5, 0.75, 1.0].map(|along| arc.sample(along))
    });
    [corners[0]].into_iter().chain(bends).chain([corners[5]]).collect()
}
