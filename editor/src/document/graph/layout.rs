//! Automatic layout: flow runs from left to right, and a value sits just before what reads it.

use gasworks_schemas::graph::{Group, Wiring};

use super::Point;

const COLUMN_GAP: f64 = 48.0;
const ROW_GAP: f64 = 24.0;

/// A top left corner for each of the wiring's nodes, given their sizes. No two overlap.
pub fn arrange(wiring: &Wiring<'_>, sizes: &[Point]) -> Vec<Point> {
    let count = wiring.nodes.len();
    let is_value = |node: usize| wiring.nodes[node].1.is_some_and(|node| node.group() == Group::Value);
    let (mut after, mut before) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    let mut wires = wiring.wires.clone();
    wires.sort_by_key(|wire| wire.from.pin);
    for wire in wires {
        after[wire.from.node].push(wire.to.node);
        before[wire.to.node].push(wire.from.node);
    }
    let mut roots: Vec<usize> = (0..count).collect();
    roots.sort_by_key(|node| (is_value(*node), !before[*node].iter().all(|source| is_value(*source))));
    let columns = columns(&after, &roots, is_value);

    let mut lefts = vec![0.0_f64; count + 1];
    (0..count)
        .for_each(|node| lefts[columns[node] + 1] = lefts[columns[node] + 1].max(sizes[node].0 + COLUMN_GAP));
    (1..=count).for_each(|column| lefts[column] += lefts[column - 1]);

    let (mut places, mut bottoms) = (vec![None; count], vec![0.0_f64; count]);
    let mut lowest = 0.0_f64;
    for root in roots {
        let mut waiting = vec![(root, lowest)];
        while let Some((node, wanted)) = waiting.pop() {
            if places[node].is_some() {
                continue;
            }
            let top = wanted.max(bottoms[columns[node]]);
            places[node] = Some((lefts[columns[node]], top));
            bottoms[columns[node]] = top + sizes[node].1 + ROW_GAP;
            lowest = lowest.max(bottoms[columns[node]]);
            let next = after[node].iter().filter(|_| !is_value(node));
            let values = before[node].iter().filter(|source| is_value(**source));
            waiting.extend(values.chain(next).rev().map(|other| (*other, top)));
        }
    }
    places.into_iter().map(Option::unwrap_or_default).collect()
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
