//! Where wires run. One that leads backwards, or would pass behind a node, goes round.

use std::collections::{BTreeSet, HashMap};

use egui::epaint::{CubicBezierShape, QuadraticBezierShape};
use egui::{Color32, Pos2, Rect, Stroke, pos2, vec2};
use gasworks_schemas::graph::{End, PinKind, Wire};

use super::picture::{Picture, Port};

/// How far a wire runs level before it bends.
const WIRE_REACH: f32 = 32.0;
const CURVE_POINTS: u8 = 20;
const CLEARANCE: f32 = 12.0;
/// Leaves room above a node for the debugger's word.
const HEADROOM: f32 = 26.0;
/// Between wires that share a gap.
const SPACING: f32 = 5.0;
const ROUNDING: f32 = 10.0;
/// How far from a wire's ends a way round is looked for.
const SEARCH: f32 = 500.0;
const MAX_LANES: usize = 40;

pub struct Route {
    pub wire: Wire,
    pub kind: PinKind,
    /// An even number of them.
    pub points: Vec<Pos2>,
    pub bounds: Rect,
    /// Counted from 1, where its flow pin has several wires.
    pub turn: Option<usize>,
}

impl Route {
    /// Nodes that are `lifted` by the pointer are in no other wire's way.
    pub fn all(picture: &Picture, lifted: &BTreeSet<String>) -> Vec<Self> {
        let standing = picture.cards.iter().filter(|card| !lifted.contains(&card.name));
        let standing: Vec<Rect> = standing.map(|card| card.rect).collect();
        let mut routes = Vec::new();
        let mut detours = 0_usize;
        let mut counts: HashMap<End, usize> = HashMap::new();
        for wire in &picture.wires {
            let output = Port::Output(wire.from);
            let (Some(socket), Some(from), Some(to)) =
                (picture.socket(output), picture.pin_at(output), picture.pin_at(Port::Input(wire.to)))
            else {
                continue;
            };
            let mut points = curve(from, to);
            if to.x < from.x || is_hidden(&points, &standing) {
                let ends = [wire.from, wire.to].map(|end| picture.cards[end.node].rect);
                if let Some(corners) = way_round(from, to, ends, &standing, SPACING * (detours % 3) as f32) {
                    points = rounded(corners);
                    detours += 1;
                }
            }
            let count = counts.entry(wire.from).or_default();
            *count += 1;
            let bounds = Rect::from_points(&points);
            routes.push(Self { wire: *wire, kind: socket.pin.kind, points, bounds, turn: Some(*count) });
        }
        for route in &mut routes {
            if route.kind != PinKind::Flow || counts[&route.wire.from] == 1 {
                route.turn = None;
            }
        }
        routes
    }

    pub fn distance_to(&self, at: Pos2) -> f32 {
        let distance = |ends: &[Pos2]| {
            let along = ends[1] - ends[0];
            let share = (at - ends[0]).dot(along) / along.length_sq().max(f32::EPSILON);
            at.distance(ends[0] + along * share.clamp(0.0, 1.0))
        };
        self.points.windows(2).map(distance).fold(f32::INFINITY, f32::min)
    }

    pub fn crosses(&self, rect: Rect) -> bool {
        self.bounds.intersects(rect) && crosses(&self.points, rect)
    }

    pub fn middle(&self) -> Pos2 {
        let half = self.points.len() / 2;
        self.points[half - 1].lerp(self.points[half], 0.5)
    }
}

/// The direct way from an output to an input.
pub fn curve(from: Pos2, to: Pos2) -> Vec<Pos2> {
    if from.y == to.y && from.x <= to.x {
        return vec![from, to];
    }
    let points = [from, from + vec2(WIRE_REACH, 0.0), to - vec2(WIRE_REACH, 0.0), to];
    let curve = CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, Stroke::NONE);
    (0..CURVE_POINTS).map(|step| curve.sample(f32::from(step) / f32::from(CURVE_POINTS - 1))).collect()
}

fn crosses(points: &[Pos2], rect: Rect) -> bool {
    points.windows(2).any(|ends| Rect::from_two_pos(ends[0], ends[1]).intersects(rect))
}

fn is_hidden(points: &[Pos2], cards: &[Rect]) -> bool {
    let bounds = Rect::from_points(points);
    cards.iter().any(|card| card.intersects(bounds) && crosses(points, card.shrink(2.0)))
}

/// Out, up or down to the nearest free lane, along it, and in. Only a wire that leads forwards may have no way round.
fn way_round(from: Pos2, to: Pos2, ends: [Rect; 2], cards: &[Rect], aside: f32) -> Option<[Pos2; 6]> {
    let area = Rect::from_two_pos(from, to).expand(SEARCH);
    let near: Vec<Rect> = cards.iter().copied().filter(|card| card.intersects(area)).chain(ends).collect();
    let length = |lane: f32| (lane - from.y).abs() + 1.01 * (lane - to.y).abs();
    for aside in [aside, 0.0] {
        let margin = CLEARANCE + aside;
        let lanes = near.iter().flat_map(|card| [card.top() - HEADROOM - aside, card.bottom() + margin]);
        let mut lanes: Vec<f32> = lanes.collect();
        lanes.sort_by(|a, b| length(*a).total_cmp(&length(*b)));
        lanes.dedup();
        let found = lanes.into_iter().take(MAX_LANES).find_map(|lane| by_lane(from, to, lane, margin, &near));
        if found.is_some() {
            return found;
        }
    }
    let below = ends[0].bottom().max(ends[1].bottom()) + CLEARANCE;
    (to.x < from.x).then(|| corners(from, from.x + CLEARANCE, below, to.x - CLEARANCE, to))
}

fn by_lane(from: Pos2, to: Pos2, lane: f32, margin: f32, cards: &[Rect]) -> Option<[Pos2; 6]> {
    let in_the_way =
        |a: Pos2, b: Pos2| cards.iter().find(|card| card.expand(3.0).intersects(Rect::from_two_pos(a, b)));
    // Each turn gets past one node for good.
    let mut out = from.x + margin;
    while let Some(card) = in_the_way(pos2(out, from.y), pos2(out, lane)) {
        out = card.right() + margin;
    }
    let mut back = to.x - margin;
    while let Some(card) = in_the_way(pos2(back, lane), pos2(back, to.y)) {
        back = card.left() - margin;
    }
    let corners = corners(from, out, lane, back, to);
    let doubles_back = from.x <= to.x && back < out;
    let is_free = in_the_way(corners[2], corners[3]).is_none() && !is_hidden(&corners, cards);
    (is_free && !doubles_back).then_some(corners)
}

fn corners(from: Pos2, out: f32, lane: f32, back: f32, to: Pos2) -> [Pos2; 6] {
    [from, pos2(out, from.y), pos2(out, lane), pos2(back, lane), pos2(back, to.y), to]
}

fn rounded(corners: [Pos2; 6]) -> Vec<Pos2> {
    let bends = corners.windows(3).flat_map(|bend| {
        let towards = |other: Pos2| {
            bend[1] + (other - bend[1]).normalized() * ROUNDING.min(other.distance(bend[1]) / 2.1)
        };
        let points = [towards(bend[0]), bend[1], towards(bend[2])];
        let arc = QuadraticBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, Stroke::NONE);
        [0.0, 0.25, 0.5, 0.75, 1.0].map(|along| arc.sample(along))
    });
    [corners[0]].into_iter().chain(bends).chain([corners[5]]).collect()
}
