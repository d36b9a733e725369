use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// A place among the rows that are shown, and a column.
pub(super) type Place = (usize, usize);

/// Any rows, and the columns from the anchor's to the cursor's. It always holds the cursor.
pub(super) struct Selection {
    pub cursor: Place,
    pub anchor: Place,
    pub rows: BTreeSet<usize>,
}

impl Default for Selection {
    fn default() -> Self {
        Self::at((0, 0))
    }
}

fn between(a: usize, b: usize) -> RangeInclusive<usize> {
    a.min(b)..=a.max(b)
}

impl Selection {
    pub fn at(place: Place) -> Self {
        Self { cursor: place, anchor: place, rows: [place.0].into() }
    }

    pub fn columns(&self) -> RangeInclusive<usize> {
        between(self.anchor.1, self.cursor.1)
    }

    pub fn holds(&self, (row, column): Place) -> bool {
        self.rows.contains(&row) && self.columns().contains(&column)
    }

    pub fn extend_to(&mut self, place: Place) {
        (self.cursor, self.rows) = (place, between(self.anchor.0, place.0).collect());
    }

    /// Adds a row, or takes it out unless it is the only one. The columns stay.
    pub fn toggle(&mut self, row: usize) {
        if !self.rows.insert(row) && self.rows.len() > 1 {
            self.rows.remove(&row);
        }
        let nearest = self.rows.range(row..).next().or(self.rows.last()).copied().unwrap_or(row);
        (self.cursor.0, self.anchor.0) = (nearest, nearest);
    }
}
