//! Memory of ours that the pointers in a struct for the game lead to.

use std::cell::RefCell;
use std::ffi::c_char;

use crate::status::{Failure, Outcome};

const WORD: usize = size_of::<u64>();

/// Hands out pieces of a block that never moves. After [`end`](Self::end) it uses its largest block again.
#[derive(Default)]
pub(crate) struct Loans {
    /// Only its capacity is used.
    block: Vec<u64>,
    /// In bytes.
    used: usize,
    full: Vec<Vec<u64>>,
}

impl Loans {
    pub(crate) fn list<T: Copy>(&mut self, items: impl IntoIterator<Item = T>) -> (*const T, usize) {
        const { assert!(align_of::<T>() <= align_of::<u64>()) };
        let mut count = 0;
        for item in items {
            if self.used + (count + 1) * size_of::<T>() > self.block.capacity() * WORD {
                self.grow(count * size_of::<T>(), size_of::<T>());
            }
            unsafe { self.free().cast::<T>().add(count).write(item) };
            count += 1;
        }
        let start = if count == 0 { std::ptr::null() } else { self.free().cast_const().cast() };
        self.used += (count * size_of::<T>()).next_multiple_of(WORD);
        (start, count)
    }

    fn free(&mut self) -> *mut u8 {
        // `used` is never beyond the capacity.
        unsafe { self.block.as_mut_ptr().cast::<u8>().add(self.used) }
    }

    /// Takes the bytes of the list that is `begun` along.
    #[cold]
    fn grow(&mut self, begun: usize, more: usize) {
        let mut block = Vec::<u64>::with_capacity((self.block.capacity() * 2).max(64) + more.div_ceil(WORD));
        unsafe { self.free().copy_to_nonoverlapping(block.as_mut_ptr().cast(), begun) };
        let old = std::mem::replace(&mut self.block, block);
        if std::mem::take(&mut self.used) > 0 {
            self.full.push(old);
        }
    }

    pub(crate) fn one<T: Copy>(&mut self, item: T) -> *const T {
        self.list([item]).0
    }

    pub(crate) fn vector(&mut self, xyz: Option<[f64; 3]>) -> *const f64 {
        self.list(xyz).0.cast()
    }

    pub(crate) fn text(&mut self, text: &str) -> *const c_char {
        if text.contains('\0') {
            return self.text(&text.replace('\0', "\u{fffd}"));
        }
        self.list(text.bytes().chain([0])).0.cast()
    }

    #[inline]
    pub(crate) fn end(&mut self) {
        self.full.clear();
        self.used = 0;
    }
}

thread_local! {
    static OF_THREAD: RefCell<Loans> = RefCell::default();
}

/// For a call that "lends". Many threads may be reading a world, so the world cannot keep these.
pub(crate) fn lend(call: impl FnOnce(&mut Loans) -> Outcome) -> Outcome {
    let outcome = OF_THREAD.try_with(|loans| {
        let loans = &mut *loans.borrow_mut();
        loans.end();
        call(loans)
    });
    outcome.map_err(|_| Failure::not_now("this thread is ending"))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_lent_stays_as_more_is_lent() {
        let mut loans = Loans::default();
        let lent: Vec<_> = (0..200u64).map(|length| (loans.text("odd"), loans.list(0..length))).collect();
        for (length, (text, (items, count))) in (0..).zip(lent) {
            assert_eq!(unsafe { std::ffi::CStr::from_ptr(text) }, c"odd");
            let items = unsafe { crate::memory::list(items, count, "items") }.unwrap();
            assert_eq!(items, (0..length).collect::<Vec<u64>>());
        }
    }
}
