//! Where a value sits inside an asset.

use std::fmt;

use smallvec::SmallVec;

/// One move down into a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    Field(&'static str),
    /// An item of a list or tuple, or the value of a map's entry.
    Index(usize),
    /// The name of a map's entry.
    Key(usize),
}

impl From<&'static str> for Segment {
    fn from(field: &'static str) -> Self {
        Self::Field(field)
    }
}

impl From<usize> for Segment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// The way from an asset's top to one of its values, printed as `modifiers[0].magnitude`.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct FieldPath(SmallVec<[Segment; INLINE_DEPTH]>);

/// The check and the compiler make a path for every field that they pass, and few are deeper than this.
const INLINE_DEPTH: usize = 5;

impl Clone for FieldPath {
    fn clone(&self) -> Self {
        // One copy, where `SmallVec::clone` goes item by item.
        Self(SmallVec::from_slice(&self.0))
    }
}

impl FieldPath {
    /// This path, and then all of another.
    #[must_use]
    pub fn extended(&self, rest: &Self) -> Self {
        rest.segments().iter().fold(self.clone(), |path, segment| path.join(*segment))
    }

    #[inline(never)]
    pub fn of(field: &'static str) -> Self {
        let mut path = Self::default();
        path.0.push(field.into());
        path
    }

    #[must_use]
    pub fn join(&self, segment: impl Into<Segment>) -> Self {
        self.joined(segment.into())
    }

    #[inline(never)]
    fn joined(&self, segment: Segment) -> Self {
        let mut path = self.clone();
        path.0.push(segment);
        path
    }

    #[inline(never)]
    pub fn push(&mut self, segment: impl Into<Segment>) {
        self.0.push(segment.into());
    }

    #[inline(never)]
    pub fn pop(&mut self) {
        self.0.pop();
    }

    pub fn segments(&self) -> &[Segment] {
        &self.0
    }

    pub fn starts_with(&self, outer: &Self) -> bool {
        self.0.starts_with(&outer.0)
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Field(name) if position == 0 => f.write_str(name)?,
                Segment::Field(name) => write!(f, ".{name}")?,
                Segment::Index(index) | Segment::Key(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}
