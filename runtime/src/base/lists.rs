//! The lists that events and pins carry. They read as slices, and unlike a `Vec`, a warm game allocates none.

use super::pooled::{Pooled, stock_list};
use crate::{EffectHandle, EffectId, TagId};

macro_rules! lists {
    ($($(#[$doc:meta])* $list:ident: $item:ty,)*) => {$(
        $(#[$doc])*
        /// It reads as a slice.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct $list(pub(crate) Pooled<Vec<$item>>);

        stock_list!($item);

        impl std::ops::Deref for $list {
            type Target = [$item];

            fn deref(&self) -> &[$item] {
                &self.0
            }
        }

        impl<'a> IntoIterator for &'a $list {
            type Item = &'a $item;
            type IntoIter = std::slice::Iter<'a, $item>;

            fn into_iter(self) -> Self::IntoIter {
                self.iter()
            }
        }

        impl FromIterator<$item> for $list {
            fn from_iter<I: IntoIterator<Item = $item>>(items: I) -> Self {
                Self(items.into_iter().collect())
            }
        }
    )*};
}

lists! {
    /// Any number of active effects.
    Handles: EffectHandle,
    /// Any number of tags.
    Tags: TagId,
    /// The effects whose reactions changed an amount, in order, each with what it left.
    Reactions: (EffectId, f64),
}
