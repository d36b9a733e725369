//! The numbers that an effect keeps, over time.

use super::{Bar, BarLane};

/// One var of one effect on one actor.
#[derive(Clone, Debug, Default)]
pub struct VarLane {
    pub name: String,
    /// One for each copy of the effect, oldest first.
    pub lines: Vec<VarLine>,
}

#[derive(Clone, Debug, Default)]
pub struct VarLine {
    /// The copy's place among the effect's bars. The line ends with it.
    pub bar: usize,
    /// Each value that it took, with the time. Several may share an instant.
    pub points: Vec<(f64, f64)>,
}

impl VarLane {
    /// The lowest and highest value. It takes in 0, so that a height means an amount.
    pub fn range(&self) -> (f64, f64) {
        let values = self.lines.iter().flat_map(|line| &line.points);
        values.fold((0.0, 0.0), |(low, high), (_, value)| (value.min(low), value.max(high)))
    }

    /// The value in each copy that is there at a time.
    pub fn at<'a>(&'a self, bars: &'a [Bar], time: f64) -> impl Iterator<Item = f64> + 'a {
        let present = self.lines.iter().filter(move |line| bars[line.bar].end.is_none_or(|end| time < end));
        present.filter_map(move |line| {
            Some(line.points[line.points.partition_point(|(at, _)| *at <= time).checked_sub(1)?].1)
        })
    }
}

impl BarLane {
    pub(super) fn set_var(&mut self, bar: usize, name: &str, at: f64, value: f64) {
        let place = self.vars.iter().position(|var| var.name == name).unwrap_or_else(|| {
            self.vars.push(VarLane { name: name.to_owned(), lines: Vec::new() });
            self.vars.len() - 1
        });
        let lines = &mut self.vars[place].lines;
        let place = lines.binary_search_by_key(&bar, |line| line.bar).unwrap_or_else(|place| {
            lines.insert(place, VarLine { bar, points: Vec::new() });
            place
        });
        let points = &mut lines[place].points;
        if points.last().is_none_or(|(_, last)| *last != value) {
            points.push((at, value));
        }
    }
}
