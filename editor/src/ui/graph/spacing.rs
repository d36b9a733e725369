//! Keeps nodes clear of each other. It moves only the picture, so looking at a graph never changes its file.

use egui::{Rangef, Rect, Vec2, pos2, vec2};
use gasworks_schemas::graph::Wire;

use super::picture::{Picture, Port};

/// Nodes that are closer than this, across and down, are moved apart.
const CLOSEST: Vec2 = vec2(16.0, 2.0);
/// How far apart they are then.
const APART: Vec2 = vec2(36.0, 20.0);
/// On each side of a node that is put into a wire.
const WIRE_ROOM: f32 = 48.0;
const FRAME_MARGIN: f32 = 12.0;

impl Picture {
    pub fn card_rects(&self) -> Vec<Rect> {
        self.cards.iter().map(|card| card.rect).collect()
    }

    /// Pushes nodes to the right or down, in their order, until none covers another.
    pub fn separate(&mut self) {
        let wanted = self.card_rects();
        let mut rects = wanted.clone();
        // Judged by where they want to be, so that a whole row gives way together.
        let is_beside = |left: usize, right: usize| {
            let apart = wanted[right].min - wanted[left].min;
            let upper = if apart.y < 0.0 { right } else { left };
            apart.x / wanted[left].width() > apart.y.abs() / wanted[upper].height()
        };
        push_along(&mut rects, 0, is_beside);
        push_along(&mut rects, 1, |_, _| true);
        self.move_cards(&rects);
    }

    /// Puts a card just after a wire's start, by one of its inputs, and moves the rest of that row along.
    /// A card that is in a fitting place already stays there.
    pub fn make_room(&mut self, place: usize, input: Port, wire: Wire) {
        let mut rects = self.card_rects();
        let (source, own, target) = (rects[wire.from.node], rects[place], rects[wire.to.node]);
        let is_forward = source.right() <= target.left();
        let room = own.expand2(APART);
        let is_free = rects.iter().enumerate().all(|(other, rect)| other == place || !rect.intersects(room));
        if is_free && (!is_forward || (source.right() < room.left() && room.right() < target.left())) {
            return;
        }
        let level = self.pin_at(Port::Output(wire.from)).zip(self.pin_at(input));
        let top = level.map_or(source.top(), |(from, to)| own.top() + from.y - to.y);
        rects[place] = Rect::from_min_size(pos2(source.right() + WIRE_ROOM, top), own.size());

        let mut band = rects[place].y_range();
        if is_forward {
            band = Rangef::new(band.min.min(target.top()), band.max.max(target.bottom()));
        }
        let after =
            (0..rects.len()).filter(|other| *other != place && rects[*other].left() >= source.right());
        let row = row_of(band, after.collect(), &rects);
        let first = row.iter().map(|other| rects[*other].left()).fold(f32::INFINITY, f32::min);
        let shift = (rects[place].right() + WIRE_ROOM - first).max(0.0);
        for other in row {
            rects[other] = rects[other].translate(vec2(shift, 0.0));
        }
        self.cards[place].rect = rects[place];
        self.move_cards(&rects);
    }

    /// A frame goes along if all its cards move alike, and else grows to keep them.
    fn move_cards(&mut self, rects: &[Rect]) {
        for (_, frame) in &mut self.frames {
            let held = self.cards.iter().zip(rects).filter(|(card, _)| frame.contains_rect(card.rect));
            let moves: Vec<(Vec2, Rect)> =
                held.map(|(card, rect)| (rect.min - card.rect.min, *rect)).collect();
            let Some(&(first, _)) = moves.first() else { continue };
            if moves.iter().all(|(step, _)| *step == first) {
                *frame = frame.translate(first);
            } else {
                for (_, rect) in moves.iter().filter(|(step, _)| *step != Vec2::ZERO) {
                    frame.max = frame.max.max(rect.max + Vec2::splat(FRAME_MARGIN));
                }
            }
        }
        for (card, rect) in self.cards.iter_mut().zip(rects) {
            card.rect = *rect;
        }
    }
}

/// Those of the `candidates` that reach into a band, or into one that does.
fn row_of(mut band: Rangef, mut candidates: Vec<usize>, rects: &[Rect]) -> Vec<usize> {
    let mut row = Vec::new();
    loop {
        let known = row.len();
        row.extend(candidates.extract_if(.., |place| rects[*place].y_range().intersects(band)));
        if row.len() == known {
            return row;
        }
        for place in &row[known..] {
            band = Rangef::new(band.min.min(rects[*place].top()), band.max.max(rects[*place].bottom()));
        }
    }
}

/// Moves each rectangle along an axis, past every earlier one that lies across its way and `pushes` it.
fn push_along(rects: &mut [Rect], axis: usize, pushes: impl Fn(usize, usize) -> bool) {
    let across = 1 - axis;
    let mut order: Vec<usize> = (0..rects.len()).collect();
    order.sort_by(|a, b| rects[*a].min[axis].total_cmp(&rects[*b].min[axis]));
    // The earlier ones that still reach this far.
    let mut reaching: Vec<usize> = Vec::new();
    for place in order {
        let rect = rects[place];
        reaching.retain(|other| rects[*other].max[axis] + CLOSEST[axis] > rect.min[axis]);
        let pushers = reaching.iter().filter(|other| pushes(**other, place)).map(|other| rects[*other]);
        let in_line = pushers
            .filter(|other| other.min[across] < rect.max[across] && rect.min[across] < other.max[across]);
        if let Some(farthest) = in_line.map(|other| other.max[axis]).reduce(f32::max) {
            let mut step = Vec2::ZERO;
            step[axis] = farthest + APART[axis] - rect.min[axis];
            rects[place] = rect.translate(step);
        }
        reaching.push(place);
    }
}
