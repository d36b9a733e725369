//! What leads to what among numbered points. All of it takes linear time, and none of it recurses.

use smallvec::SmallVec;

use crate::sort::sort_by;

/// The points next to one point, which are seldom many.
type Neighbours = SmallVec<[usize; 2]>;

pub(super) struct Arrows {
    onward: Vec<Neighbours>,
    back: Vec<Neighbours>,
}

impl Arrows {
    pub fn new(points: usize, arrows: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut onward = Vec::new();
        let mut back = Vec::new();
        onward.resize_with(points, Neighbours::new);
        back.resize_with(points, Neighbours::new);
        for (from, to) in arrows {
            onward[from].push(to);
            back[to].push(from);
        }
        Self { onward, back }
    }

    /// For each point, whether it is `start` or follows from it.
    pub fn reached_from(&self, start: usize) -> Vec<bool> {
        let mut seen = vec![false; self.onward.len()];
        spread(&self.onward, [start], &mut seen);
        seen
    }

    /// For each point, whether it is one of `ends` or leads to one.
    pub fn leading_to(&self, ends: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut seen = vec![false; self.back.len()];
        spread(&self.back, ends, &mut seen);
        seen
    }

    /// The groups whose points all lead to each other, each before those that it leads to (Kosaraju's method).
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let (mut seen, mut finished) = (vec![false; self.onward.len()], Vec::new());
        for start in 0..self.onward.len() {
            if std::mem::replace(&mut seen[start], true) {
                continue;
            }
            let mut trail = vec![(start, self.onward[start].iter())];
            while let Some((point, rest)) = trail.last_mut() {
                if let Some(&next) = rest.find(|next| !seen[**next]) {
                    seen[next] = true;
                    trail.push((next, self.onward[next].iter()));
                } else {
                    finished.push(*point);
                    trail.pop();
                }
            }
        }
        seen.fill(false);
        let groups = finished.into_iter().rev().map(|point| spread(&self.back, [point], &mut seen));
        groups.filter(|group| !group.is_empty()).collect()
    }

    /// The lowest point of each group that no other group leads to, in order of number.
    pub fn heads(&self) -> Vec<usize> {
        let mut seen = vec![false; self.onward.len()];
        let lowest = self.groups().into_iter().filter_map(|group| group.into_iter().min());
        let mut heads: Vec<usize> =
            lowest.filter(|point| !spread(&self.onward, [*point], &mut seen).is_empty()).collect();
        sort_by(&mut heads, Ord::cmp);
        heads
    }

    /// Each group of points that lead back to themselves, in order of number.
    pub fn cycles(&self) -> Vec<Vec<usize>> {
        // Most graphs list their nodes in the order in which they run.
        if self.onward.iter().enumerate().all(|(from, next)| next.iter().all(|to| *to > from)) {
            return Vec::new();
        }
        let mut cycles = self.groups();
        cycles.retain(|group| group.len() > 1 || self.onward[group[0]].contains(&group[0]));
        cycles.iter_mut().for_each(|cycle| sort_by(cycle, Ord::cmp));
        cycles
    }

    /// For each point, how many are in the longest chain that ends at it. There must be no cycle.
    pub fn depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.back.len()];
        for point in self.groups().into_iter().flatten() {
            depths[point] = 1 + self.back[point].iter().map(|before| depths[*before]).max().unwrap_or(0);
        }
        depths
    }
}

/// Marks what can be reached and was not seen before, and lists it.
fn spread(next: &[Neighbours], starts: impl IntoIterator<Item = usize>, seen: &mut [bool]) -> Vec<usize> {
    let (mut waiting, mut found) = (Vec::from_iter(starts), Vec::new());
    while let Some(point) = waiting.pop() {
        if !std::mem::replace(&mut seen[point], true) {
            found.push(point);
            waiting.extend(&next[point]);
        }
    }
    found
}
