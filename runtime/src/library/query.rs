//! Tests of tags.

use super::formula::Program;
use crate::{Error, Key, Library, TagId};
use gasworks_schemas::assets::Side;

/// Tags of which something must have any, all and none. An empty list asks nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TagFilter<List> {
    pub any: List,
    pub all: List,
    pub none: List,
}

impl TagFilter<Vec<TagId>> {
    /// A game's filter may hold another library's ids.
    pub fn checked(&self, library: &Library) -> Result<TagFilter<&[TagId]>, Error> {
        let Self { any, all, none } = self;
        for tag in any.iter().chain(all).chain(none) {
            tag.resolve(library)?;
        }
        Ok(TagFilter { any, all, none })
    }
}

impl<'a> TagFilter<&'a [TagId]> {
    pub fn any_of(any: &'a [TagId]) -> Self {
        Self { any, ..Self::default() }
    }

    /// Those that `spares` name are left out.
    pub fn any_but(any: &'a [TagId], spares: &'a [TagId]) -> Self {
        Self { any, all: &[], none: spares }
    }

    pub fn lists(self) -> [&'a [TagId]; 3] {
        [self.any, self.all, self.none]
    }

    #[inline]
    pub fn passes(self, has: impl Fn(&TagId) -> bool) -> bool {
        self.all.iter().all(&has)
            && (self.any.is_empty() || self.any.iter().any(&has))
            && !self.none.iter().any(&has)
    }
}

pub(crate) struct QueryDef {
    pub all: Vec<TagId>,
    pub any: Vec<TagId>,
    pub none: Vec<TagId>,
    pub exact: bool,
    pub when: Option<Program>,
    pub all_of: Vec<QueryDef>,
    pub any_of: Vec<QueryDef>,
}

/// Which of some actors to keep, and in what order.
pub(crate) struct Criteria {
    pub side: Side,
    pub only_targetable: bool,
    pub filter: Option<QueryDef>,
    pub sort_by: Option<Program>,
}
