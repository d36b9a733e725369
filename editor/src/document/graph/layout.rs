//! Automatic layout: flow runs from left to right, and a value sits just before what reads it.
//! A long graph wraps into rows, as text does.

use gasworks_schemas::graph::{Group, Wire, Wiring};

use super::Point;

const COLUMN_GAP: f64 = 48.0;
const STACK_GAP: f64 = 24.0;
/// Room for the wires that run back to the start of the next row.
const ROW_GAP: f64 = 52.0;
/// A usual canvas. Layout does not go by the real one, so that it is the same for everyone.
const PAGE: Point = (720.0, 320.0);
/// A layout that is harder to follow must show this much larger to be chosen.
const WORTHWHILE: f64 = 1.08;

/// A top left corner for each of the wiring's nodes, given their sizes. No two overlap.
/// `step` is how far below a wire's first node its second must be for the wire to be level.
pub fn arrange(wiring: &Wiring<'_>, sizes: &[Point], step: impl Fn(&Wire) -> f64) -> Vec<Point> {
    let count = wiring.nodes.len();
    let is_value = |node: usize| wiring.nodes[node].1.is_some_and(|node| node.group() == Group::Value);
    let (mut after, mut before) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    let mut wires = wiring.wires.clone();
    wires.sort_by_key(|wire| wire.from.pin);
    for wire in &wires {
        after[wire.from.node].push((wire.to.node, step(wire)));
        before[wire.to.node].push((wire.from.node, -step(wire)));
    }
    let is_loose = |node: usize| node > 0 && after[node].is_empty() && before[node].is_empty();
    let mut roots: Vec<usize> = (0..count).collect();
    roots.sort_by_key(|node| {
        (is_loose(*node), is_value(*node), !before[*node].iter().all(|(source, _)| is_value(*source)))
    });
    let onward: Vec<Vec<usize>> =
        after.iter().map(|next| next.iter().map(|(node, _)| *node).collect()).collect();
    let mut columns = columns(&onward, &roots, is_value);

    let (mut order, mut seen) = (Vec::new(), vec![false; count]);
    for &root in &roots {
        let mut waiting = vec![(root, if is_loose(root) { Anchor::Top } else { Anchor::Bottom })];
        while let Some((node, anchor)) = waiting.pop() {
            if !std::mem::replace(&mut seen[node], true) {
                order.push((node, anchor));
                let next = after[node].iter().filter(|_| !is_value(node));
                let values = before[node].iter().filter(|(source, _)| is_value(*source));
                waiting.extend(
                    values.chain(next).rev().map(|(other, step)| (*other, Anchor::Beside(node, *step))),
                );
            }
        }
    }

    // Nodes without wires go under the first, unless they take less room at the end of the last row.
    let stacked = best_wrap(&order, &columns, sizes, count);
    let end = columns.iter().max().map_or(0, |last| last + 1);
    (0..count).filter(|node| is_loose(*node)).zip(end..).for_each(|(node, column)| columns[node] = column);
    let trailing = best_wrap(&order, &columns, sizes, end);
    if pages(&trailing, sizes) < pages(&stacked, sizes) { trailing } else { stacked }
}

/// How high in its row a node would like to be.
#[derive(Clone, Copy)]
enum Anchor {
    Top,
    /// Below all that has been placed.
    Bottom,
    /// This far below another node's top.
    Beside(usize, f64),
}

/// How many times too large for the page a layout is, and at least 1.
fn pages(places: &[Point], sizes: &[Point]) -> f64 {
    let corners = places.iter().zip(sizes);
    corners.map(|(at, size)| ((at.0 + size.0) / PAGE.0).max((at.1 + size.1) / PAGE.1)).fold(1.0, f64::max)
}

/// Tries ever shorter rows. The column `glued` never starts one.
fn best_wrap(order: &[(usize, Anchor)], columns: &[usize], sizes: &[Point], glued: usize) -> Vec<Point> {
    let mut widths = vec![0.0_f64; columns.iter().max().map_or(0, |last| last + 1)];
    columns.iter().zip(sizes).for_each(|(column, size)| widths[*column] = widths[*column].max(size.0));
    let wrap = |limit: f64| {
        let (mut row, mut left, mut slots) = (0, 0.0, Vec::new());
        for (column, width) in widths.iter().enumerate() {
            if column > 0 && column != glued && left + width > limit {
                (row, left) = (row + 1, 0.0);
            }
            slots.push((row, left));
            left += width + COLUMN_GAP;
        }
        place(order, columns, sizes, &slots)
    };
    let mut limit: f64 = widths.iter().map(|width| width + COLUMN_GAP).sum();
    let mut best = wrap(limit);
    while limit > PAGE.0 / 2.0 {
        limit *= 0.95;
        let other = wrap(limit);
        if pages(&other, sizes) * WORTHWHILE < pages(&best, sizes) {
            best = other;
        }
    }
    best
}

/// `slots` has each column's row and left edge.
fn place(
    order: &[(usize, Anchor)],
    columns: &[usize],
    sizes: &[Point],
    slots: &[(usize, f64)],
) -> Vec<Point> {
    let row_of = |node: usize| slots[columns[node]].0;
    let (mut tops, mut floors) = (vec![0.0; sizes.len()], vec![f64::MIN; slots.len()]);
    let mut spans = vec![(0.0_f64, 0.0_f64); slots.last().map_or(0, |(row, _)| row + 1)];
    for &(node, anchor) in order {
        let (span, floor) = (&mut spans[row_of(node)], &mut floors[columns[node]]);
        let wanted = match anchor {
            Anchor::Beside(other, step) if row_of(other) == row_of(node) => tops[other] + step,
            Anchor::Bottom if span.1 > 0.0 => span.1 + STACK_GAP,
            _ => 0.0,
        };
        tops[node] = floor.max(wanted);
        *floor = tops[node] + sizes[node].1 + STACK_GAP;
        *span = (span.0.min(tops[node]), span.1.max(tops[node] + sizes[node].1));
    }
    let (mut next, mut shifts) = (0.0, Vec::new());
    for (top, bottom) in spans {
        shifts.push(next - top);
        next += bottom - top + ROW_GAP;
    }
    (0..sizes.len()).map(|node| (slots[columns[node]].1, tops[node] + shifts[row_of(node)])).collect()
}

/// Each node comes after all that lead to it, leaving out the wires that close a loop.
fn columns(after: &[Vec<usize>], roots: &[usize], is_value: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut seen, mut finished) = (vec![false; after.len()], Vec::new());
    for root in roots {
        let mut path = Vec::from_iter((!std::mem::replace(&mut seen[*root], true)).then_some((*root, 0)));
        while let Some((node, next)) = path.pop() {
            let Some(&other) = after[node].get(next) else {
                finished.push(node);
                continue;
            };
            path.push((node, next + 1));
            path.extend((!std::mem::replace(&mut seen[other], true)).then_some((other, 0)));
        }
    }
    let mut rank = vec![0; after.len()];
    finished.iter().enumerate().for_each(|(place, node)| rank[*node] = place);
    let rank = &rank;
    let onward = |node: usize| after[node].iter().copied().filter(move |other| rank[*other] < rank[node]);
    let mut columns = vec![0; after.len()];
    for &node in finished.iter().rev() {
        onward(node).for_each(|other| columns[other] = columns[other].max(columns[node] + 1));
    }
    for &node in finished.iter().filter(|node| is_value(**node)) {
        columns[node] = onward(node).map(|reader| columns[reader] - 1).min().unwrap_or(columns[node]);
    }
    columns
}
