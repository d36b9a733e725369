//! Parts that most values lack, kept out of line so that the values stay small.
//!
//! Their memory comes from a store of spares for each thread, so a warm game allocates none, not even for the specs
//! that it makes itself.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::thread::LocalKey;

/// Of one type, on one thread. Any more go back to the allocator.
const MAX_SPARES: usize = 32_768;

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
    type Pointer: From<Self>;
    const BLANK: Self;
    fn blank() -> &'static Self;
    fn spares() -> &'static LocalKey<RefCell<Vec<Self::Pointer>>>;
}

/// Gives a type its blank value and its spares: boxes for [`Pooled`], or `Arc`s for [`CowPooled`].
macro_rules! stock {
    ($pointer:ident<$type:ty>, $blank:expr) => {
        impl $crate::base::Stocked for $type {
            type Pointer = $pointer<$type>;
            const BLANK: Self = $blank;

            #[inline]
            fn blank() -> &'static Self {
                static BLANK: $type = <$type as $crate::base::Stocked>::BLANK;
                &BLANK
            }

            #[inline]
            fn spares() -> &'static std::thread::LocalKey<std::cell::RefCell<Vec<Self::Pointer>>> {
                use std::cell::RefCell;
                thread_local!(static SPARES: RefCell<Vec<$pointer<$type>>> = const { RefCell::new(Vec::new()) });
                &SPARES
            }
        }
    };
}
pub(crate) use stock;

/// Lets a `Vec` of this type be pooled.
macro_rules! stock_list {
    ($item:ty) => {
        $crate::base::stock!(Box<Vec<$item>>, Vec::new());

        impl $crate::base::Reusable for Vec<$item> {
            fn copy_from(&mut self, other: &Self) {
                self.clone_from(other);
            }

            #[inline]
            fn clear(&mut self) {
                Vec::clear(self);
            }

            #[inline]
            fn is_blank(&self) -> bool {
                self.is_empty()
            }
        }
    };
}
pub(crate) use stock_list;

/// Spares are blank.
#[inline]
fn take_spare<T: Stocked>() -> T::Pointer {
    match T::spares().try_with(|spares| spares.borrow_mut().pop()) {
        Ok(Some(spare)) => spare,
        _ => T::BLANK.into(),
    }
}

#[inline]
fn keep_spare<T: Stocked>(spare: T::Pointer) {
    let _while_the_thread_ends = T::spares().try_with(|spares| {
        let mut spares = spares.borrow_mut();
        if spares.len() < MAX_SPARES {
            spares.push(spare);
        }
    });
}

/// Reads as a blank `T`, and takes one word, until it is first written to.
pub(crate) struct Pooled<T: Reusable<Pointer = Box<T>>>(ManuallyDrop<Option<Box<T>>>);

impl<T: Reusable<Pointer = Box<T>>> Pooled<T> {
    pub const BLANK: Self = Self::of(None);

    /// `None` if it was never written to.
    #[inline]
    pub fn written(&self) -> Option<&T> {
        self.0.as_deref()
    }

    #[inline]
    pub fn written_mut(&mut self) -> Option<&mut T> {
        self.0.as_deref_mut()
    }

    #[inline(never)]
    fn boxed_blank() -> Box<T> {
        take_spare::<T>()
    }

    #[inline(never)]
    fn boxed_copy(of: &T) -> Box<T> {
        let mut copy = take_spare::<T>();
        copy.copy_from(of);
        copy
    }

    #[inline(never)]
    fn give_back(&mut self) {
        let Some(mut spare) = self.0.take() else { return };
        // This returns any pooled parts of its own.
        Reusable::clear(&mut *spare);
        keep_spare::<T>(spare);
    }
}

impl<T: Reusable<Pointer = Box<T>>> From<T> for Pooled<T> {
    fn from(part: T) -> Self {
        Self::of(Some(Box::new(part)))
    }
}

impl<T> FromIterator<T> for Pooled<Vec<T>>
where
    Vec<T>: Reusable<Pointer = Box<Vec<T>>>,
{
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::BLANK;
        for item in items {
            list.push(item);
        }
        list
    }
}

impl<T: Reusable<Pointer = Box<T>>> DerefMut for Pooled<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0.get_or_insert_with(Self::boxed_blank)
    }
}

impl<T: Reusable<Pointer = Box<T>>> Clone for Pooled<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self::of(self.written().filter(|part| !part.is_blank()).map(Self::boxed_copy))
    }
}

/// Like [`Pooled`], for what is copied far more often than it is changed. Clones share it until one is written to.
pub(crate) struct CowPooled<T: Reusable<Pointer = Arc<T>>>(ManuallyDrop<Option<Arc<T>>>);

impl<T: Reusable<Pointer = Arc<T>>> CowPooled<T> {
    pub const BLANK: Self = Self::of(None);

    /// `None` if it was never written to.
    #[inline]
    pub fn written(&self) -> Option<&T> {
        self.0.as_deref()
    }

    /// Whether the two share their contents, which tells that they are equal without a look at them.
    #[inline]
    pub fn is_same(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    #[inline(never)]
    fn unshare(&mut self) {
        let mut own = take_spare::<T>();
        if let Some(shared) = &*self.0
            && let Some(copy) = Arc::get_mut(&mut own)
        {
            copy.copy_from(shared);
        }
        *self = Self::of(Some(own));
    }

    #[inline(never)]
    fn give_back(&mut self) {
        if let Some(mut spare) = self.0.take()
            && Arc::strong_count(&spare) == 1
            && let Some(part) = Arc::get_mut(&mut spare)
        {
            part.clear();
            keep_spare::<T>(spare);
        }
    }
}

impl<T: Reusable<Pointer = Arc<T>>> DerefMut for CowPooled<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        if self.0.as_ref().is_none_or(|part| Arc::strong_count(part) > 1) {
            self.unshare();
        }
        self.0.as_mut().and_then(Arc::get_mut).expect("nothing else holds it, and there are no weak pointers")
    }
}

impl<T: Reusable<Pointer = Arc<T>>> Clone for CowPooled<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self::of(Option::clone(&self.0))
    }
}

macro_rules! reads_as_its_part {
    ($($pooled:ident: $pointer:ident),*) => {$(
        impl<T: Reusable<Pointer = $pointer<T>>> $pooled<T> {
            /// `drop` empties it. Without the compiler's own dropping after that, it is small enough to be inlined.
            #[inline(always)]
            const fn of(part: Option<$pointer<T>>) -> Self {
                Self(ManuallyDrop::new(part))
            }
        }

        impl<T: Reusable<Pointer = $pointer<T>>> Default for $pooled<T> {
            #[inline]
            fn default() -> Self {
                Self::BLANK
            }
        }

        impl<T: Reusable<Pointer = $pointer<T>>> Deref for $pooled<T> {
            type Target = T;

            #[inline]
            fn deref(&self) -> &T {
                self.written().unwrap_or(T::blank())
            }
        }

        impl<T: Reusable<Pointer = $pointer<T>>> Drop for $pooled<T> {
            #[inline(always)]
            fn drop(&mut self) {
                if self.0.is_some() {
                    self.give_back();
                }
            }
        }

        impl<T: Reusable<Pointer = $pointer<T>> + PartialEq> PartialEq for $pooled<T> {
            fn eq(&self, other: &Self) -> bool {
                **self == **other
            }
        }

        impl<T: Reusable<Pointer = $pointer<T>> + std::fmt::Debug> std::fmt::Debug for $pooled<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                (**self).fmt(f)
            }
        }
    )*};
}

reads_as_its_part!(Pooled: Box, CowPooled: Arc);
