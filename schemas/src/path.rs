//! Where a value sits inside an asset.

use std::fmt;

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
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FieldPath(Vec<Segment>);

impl FieldPath {
    pub fn of(field: &'static str) -> Self {
        Self(vec![field.into()])
    }

    /// An empty one, with room to go so deep.
    pub(crate) fn with_capacity(depth: usize) -> Self {
        Self(Vec::with_capacity(depth))
    }

    #[must_use]
    pub fn join(&self, segment: impl Into<Segment>) -> Self {
        self.joined(segment.into())
    }

    fn joined(&self, segment: Segment) -> Self {
        let mut segments = Vec::with_capacity(self.0.len() + 1);
        segments.extend_from_slice(&self.0);
        segments.push(segment);
        Self(segments)
    }

    pub fn push(&mut self, segment: impl Into<Segment>) {
        self.0.push(segment.into());
    }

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
