//! Parts that most values lack, kept out of line so that the values stay small.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::thread::LocalKey;

/// Of one type, on one thread. Any more go back to the allocator.
const MOST_SPARES: usize = 8192;

pub(crate) type Spares<T> = RefCell<Vec<Box<T>>>;

/// A type whose values can be used again with the memory that they hold.
pub(crate) trait Reusable: Stocked {
    /// Becomes equal to `other`, keeping its capacity.
    fn copy_from(&mut self, other: &Self);
    /// Becomes blank, keeping its capacity.
    #[inline]
    fn clear(&mut self) {
        self.copy_from(Self::blank());
    }
    /// Whether a copy can do without it.
    fn is_blank(&self) -> bool {
        false
    }
}

/// Most are empty, and a copy of nothing would still be a call.
#[inline]
pub(crate) fn copy_list<T: Copy>(list: &mut Vec<T>, other: &[T]) {
    list.clear();
    if !other.is_empty() {
        list.extend_from_slice(other);
    }
}

/// Implemented by [`stock`].
pub(crate) trait Stocked: Sized + 'static {
    const BLANK: Self;
    fn blank() -> &'static Self;
    fn spares() -> &'static LocalKey<Spares<Self>>;
}

/// Gives a type its blank value and its spares.
macro_rules! stock {
    ($type:ty, $blank:expr) => {
        impl $crate::pooled::Stocked for $type {
            const BLANK: Self = $blank;

            #[inline]
            fn blank() -> &'static Self {
                static BLANK: $type = <$type as $crate::pooled::Stocked>::BLANK;
                &BLANK
            }

            fn spares() -> &'static std::thread::LocalKey<$crate::pooled::Spares<Self>> {
                thread_local!(static SPARES: $crate::pooled::Spares<$type> = const { std::cell::RefCell::new(Vec::new()) });
                &SPARES
            }
        }
    };
}
pub(crate) use stock;

/// Lets a `Vec` of this type be pooled.
macro_rules! stock_list {
    ($item:ty) => {
        $crate::pooled::stock!(Vec<$item>, Vec::new());

        impl $crate::pooled::Reusable for Vec<$item> {
            fn copy_from(&mut self, other: &Self) {
                self.clone_from(other);
            }

            fn is_blank(&self) -> bool {
                self.is_empty()
            }
        }
    };
}
pub(crate) use stock_list;

/// Reads as a blank `T`, and takes one word, until it is first written to. The box that it then takes is a spare
/// if the thread has one, so a warm game allocates none, not even for the specs that it makes itself.
pub(crate) struct Pooled<T: Reusable>(Option<Box<T>>);

impl<T: Reusable> Pooled<T> {
    pub const BLANK: Self = Self(None);

    pub fn copy_of(part: &T) -> Self {
        Self((!part.is_blank()).then(|| Self::boxed_copy(part)))
    }

    /// `None` if it was never written to.
    #[inline]
    pub fn written(&self) -> Option<&T> {
        self.0.as_deref()
    }

    #[inline]
    pub fn written_mut(&mut self) -> Option<&mut T> {
        self.0.as_deref_mut()
    }

    #[inline(always)]
    fn take_spare() -> Box<T> {
        let spare = T::spares().try_with(|spares| spares.borrow_mut().pop()).ok().flatten();
        spare.unwrap_or_else(|| Box::new(T::BLANK))
    }

    /// Spares are blank.
    #[inline(never)]
    fn boxed_blank() -> Box<T> {
        Self::take_spare()
    }

    #[inline(never)]
    fn boxed_copy(of: &T) -> Box<T> {
        let mut copy = Self::take_spare();
        copy.copy_from(of);
        copy
    }

    #[inline(never)]
    fn give_back(mut spare: Box<T>) {
        // This returns any pooled parts of its own.
        Reusable::clear(&mut *spare);
        let _while_the_thread_ends = T::spares().try_with(|spares| {
            let mut spares = spares.borrow_mut();
            if spares.len() < MOST_SPARES {
                spares.push(spare);
            }
        });
    }
}

impl<T: Reusable> Default for Pooled<T> {
    #[inline]
    fn default() -> Self {
        Self::BLANK
    }
}

impl<T: Reusable> From<T> for Pooled<T> {
    fn from(part: T) -> Self {
        Self(Some(Box::new(part)))
    }
}

impl<T> FromIterator<T> for Pooled<Vec<T>>
where
    Vec<T>: Reusable,
{
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::BLANK;
        items.into_iter().for_each(|item| list.push(item));
        list
    }
}

impl<T: Reusable> Deref for Pooled<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.written().unwrap_or(T::blank())
    }
}

impl<T: Reusable> DerefMut for Pooled<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0.get_or_insert_with(Self::boxed_blank)
    }
}

impl<T: Reusable> Clone for Pooled<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.written().filter(|part| !part.is_blank()).map(Self::boxed_copy))
    }
}

impl<T: Reusable> Drop for Pooled<T> {
    #[inline]
    fn drop(&mut self) {
        if let Some(spare) = self.0.take() {
            Self::give_back(spare);
        }
    }
}

impl<T: Reusable + PartialEq> PartialEq for Pooled<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Reusable + std::fmt::Debug> std::fmt::Debug for Pooled<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (**self).fmt(f)
    }
}
