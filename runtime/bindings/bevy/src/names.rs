//! Ways to name content that stay right when the library is swapped.

use std::sync::{PoisonError, RwLock};

use gasworks_runtime::{Id, Library, NameOf};

use crate::Error;

/// A name that remembers its id. Unlike a bare id, it means the same thing after a reload, or gives an error.
///
/// ```
/// # use gasworks_bevy::{Named, runtime::AttributeId};
/// static HEALTH: Named<AttributeId> = Named::new("Health");
/// ```
#[derive(Debug)]
pub struct Named<I> {
    name: &'static str,
    /// With its place among the library's ids.
    remembered: RwLock<Option<(usize, I)>>,
}

impl<I: Id + PartialEq> Named<I> {
    /// Nothing is looked up yet.
    pub const fn new(name: &'static str) -> Self {
        Self { name, remembered: RwLock::new(None) }
    }

    /// For a constant of `gasworks export --rust`.
    pub const fn of(name: NameOf<I>) -> Self {
        Self::new(name.as_str())
    }

    /// Its id in this library. While the id stays the same, that costs one comparison of names, and no allocation.
    pub fn id(&self, library: &Library) -> Result<I, Error> {
        let is_meant = |id| library.name(id).eq_ignore_ascii_case(self.name);
        let remembered = *self.remembered.read().unwrap_or_else(PoisonError::into_inner);
        if let Some((place, id)) = remembered
            && place < library.ids::<I>().size_hint().0
            && is_meant(id)
        {
            return Ok(id);
        }
        let id = library.id(self.name)?;
        // A name that was reached by a redirect could never pass the test above.
        if is_meant(id) {
            let found = library.ids::<I>().enumerate().find(|(_, other)| *other == id);
            *self.remembered.write().unwrap_or_else(PoisonError::into_inner) = found;
        }
        Ok(id)
    }

    /// Whether an id from this library, as in a message, is the one that it names.
    pub fn is(&self, id: I, library: &Library) -> bool {
        self.id(library).is_ok_and(|own| own == id)
    }
}

/// A `&str`, a [`NameOf`] or a `&`[`Named`]. A bare id is not taken, since it may name something else after a reload.
pub trait Lookup<I>: sealed::Sealed<I> {}

impl<I: Id> Lookup<I> for &str {}
impl<I: Id> Lookup<I> for NameOf<I> {}
impl<I: Id + PartialEq> Lookup<I> for &Named<I> {}

mod sealed {
    use super::{Error, Id, Library, NameOf, Named};

    pub trait Sealed<I> {
        fn look_up(self, library: &Library) -> Result<I, Error>;
    }

    impl<I: Id> Sealed<I> for &str {
        fn look_up(self, library: &Library) -> Result<I, Error> {
            Ok(library.id(self)?)
        }
    }

    impl<I: Id> Sealed<I> for NameOf<I> {
        fn look_up(self, library: &Library) -> Result<I, Error> {
            Ok(self.id(library)?)
        }
    }

    impl<I: Id + PartialEq> Sealed<I> for &Named<I> {
        fn look_up(self, library: &Library) -> Result<I, Error> {
            self.id(library)
        }
    }
}
