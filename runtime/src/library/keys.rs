//! The ways in which a game can name something in a library.

use crate::{Error, Id, Library};

mod sealed {
    pub trait Sealed<I> {}
}

/// A name or an id. A name is looked up on each call, ignoring case; an id from [`Library::id`] costs nothing.
pub trait Key<I: Id>: sealed::Sealed<I> {
    #[doc(hidden)]
    fn resolve(self, library: &Library) -> Result<I, Error>;
}

impl<I: Id> sealed::Sealed<I> for I {}

impl<I: Id> Key<I> for I {
    #[inline]
    fn resolve(self, library: &Library) -> Result<I, Error> {
        if self.number() < library.count(I::KIND) { Ok(self) } else { Err(Error::OtherLibrary) }
    }
}

impl<I: Id> sealed::Sealed<I> for &str {}

impl<I: Id> Key<I> for &str {
    fn resolve(self, library: &Library) -> Result<I, Error> {
        library.id(self)
    }
}

/// A name that knows its kind, as the constants of `gasworks export --rust` are. It holds for any library that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NameOf<I>(&'static str, std::marker::PhantomData<I>);

impl<I: Id> NameOf<I> {
    /// Nothing is checked until it is used.
    pub const fn new(name: &'static str) -> Self {
        Self(name, std::marker::PhantomData)
    }

    /// The name itself.
    pub const fn as_str(self) -> &'static str {
        self.0
    }

    /// The same as [`Library::id`].
    pub fn id(self, library: &Library) -> Result<I, Error> {
        library.id(self.0)
    }
}

impl<I: Id> sealed::Sealed<I> for NameOf<I> {}

impl<I: Id> Key<I> for NameOf<I> {
    fn resolve(self, library: &Library) -> Result<I, Error> {
        self.id(library)
    }
}
