//! Reading and writing the game's memory, and lending it ours.
//!
//! The unsafe functions ask one thing: that a pointer which is not null leads to as much as the header says. An output is
//! checked before the work that fills it, so that a call which fails has done nothing.

use std::any::Any;
use std::ffi::{CStr, CString, c_char};

use crate::status::{Failure, GW_ERROR_TOO_SMALL, Outcome};

/// 0 for false, and anything else for true. The library gives only 0 and 1.
pub type gw_bool = u32;

/// A struct that later versions may add fields to.
///
/// # Safety
/// It is `repr(C)`, starts with `size: usize`, has no padding, and all zeros are a value of it.
pub(crate) unsafe trait Growing: Copy {
    fn blank() -> Self {
        let mut blank: Self = unsafe { std::mem::zeroed() };
        unsafe { (&raw mut blank).cast::<usize>().write(size_of::<Self>()) };
        blank
    }
}

fn usable<T>(pointer: *const T, what: &str) -> Outcome {
    match (pointer.is_null(), pointer.is_aligned()) {
        (true, _) => Err(Failure::argument(format!("`{what}` is null"))),
        (_, false) => Err(Failure::argument(format!("`{what}` is misaligned"))),
        _ => Ok(()),
    }
}

/// How much of the struct the game's header knows.
pub(crate) unsafe fn size<T: Growing>(pointer: *const T, what: &str) -> Outcome<usize> {
    usable(pointer, what)?;
    match unsafe { pointer.cast::<usize>().read() } {
        size if size > size_of::<T>() => Err(Failure::argument(format!(
            "the size of `{what}` is {size}, and this library's is {}; set it with sizeof, or use a newer library",
            size_of::<T>()
        ))),
        size if size == 0 || !size.is_multiple_of(align_of::<T>()) => {
            Err(Failure::argument(format!("the size of `{what}` is {size}; set it with sizeof")))
        }
        size => Ok(size),
    }
}

/// Fields that the game's header lacks are zero.
pub(crate) unsafe fn sized<T: Growing>(pointer: *const T, what: &str) -> Outcome<T> {
    let (mut whole, size) = (T::blank(), unsafe { size(pointer, what)? });
    unsafe { pointer.cast::<u8>().copy_to_nonoverlapping((&raw mut whole).cast(), size) };
    Ok(whole)
}

/// Null stands for all zeros.
pub(crate) unsafe fn sized_or_blank<T: Growing>(pointer: *const T, what: &str) -> Outcome<T> {
    if pointer.is_null() { Ok(T::blank()) } else { unsafe { sized(pointer, what) } }
}

pub(crate) unsafe fn list<'a, T>(items: *const T, count: usize, what: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    usable(items, what)?;
    std::alloc::Layout::array::<T>(count).map_err(|_| Failure::argument(format!("`{what}` is too long")))?;
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

pub(crate) unsafe fn vector(xyz: *const f64, what: &str) -> Outcome<Option<[f64; 3]>> {
    Ok(unsafe { list(xyz, if xyz.is_null() { 0 } else { 3 }, what)? }.try_into().ok())
}

pub(crate) unsafe fn text<'a>(text: *const c_char, what: &str) -> Outcome<&'a str> {
    usable(text, what)?;
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| Failure::argument(format!("`{what}` is not UTF-8")))
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// A place in the game's memory, of which the bytes in `part` are written.
pub(crate) struct Put<T> {
    to: *mut T,
    part: std::ops::Range<usize>,
}

impl<T: Copy> Put<T> {
    pub(crate) fn set(&self, value: T) {
        let (from, to, start) = ((&raw const value).cast::<u8>(), self.to.cast::<u8>(), self.part.start);
        if !self.part.is_empty() {
            unsafe { from.add(start).copy_to_nonoverlapping(to.add(start), self.part.len()) };
        }
    }
}

pub(crate) unsafe fn put<T>(to: *mut T, what: &str) -> Outcome<Put<T>> {
    usable(to, what).map(|()| Put { to, part: 0..size_of::<T>() })
}

/// Null means that the game does not want it.
pub(crate) unsafe fn put_if_wanted<T>(to: *mut T, what: &str) -> Outcome<Put<T>> {
    if to.is_null() { Ok(Put { to, part: 0..0 }) } else { unsafe { put(to, what) } }
}

/// The game's `size` stays, and nothing beyond it is written.
pub(crate) unsafe fn put_sized<T: Growing>(to: *mut T, what: &str) -> Outcome<Put<T>> {
    Ok(Put { to, part: size_of::<usize>()..unsafe { size(to, what)? } })
}

/// With a null `buffer` and no capacity, only the count is wanted.
pub(crate) unsafe fn fill<T: Copy>(
    buffer: *mut T,
    capacity: usize,
    count: *mut usize,
    items: &[T],
) -> Outcome {
    unsafe { put(count, "count")? }.set(items.len());
    if buffer.is_null() && capacity == 0 {
        return Ok(());
    }
    usable(buffer, "buffer")?;
    if items.len() > capacity {
        let message = format!("the buffer has room for {capacity}, and needs {}", items.len());
        return Err(Failure::new(GW_ERROR_TOO_SMALL, message));
    }
    unsafe { items.as_ptr().copy_to_nonoverlapping(buffer, items.len()) };
    Ok(())
}

/// The count includes the closing zero.
pub(crate) unsafe fn fill_text(
    buffer: *mut c_char,
    capacity: usize,
    count: *mut usize,
    text: &str,
) -> Outcome {
    unsafe { fill(buffer.cast(), capacity, count, c_string(text).as_bytes_with_nul()) }
}

/// Owns what the pointers in a struct for the game lead to.
#[derive(Default)]
pub(crate) struct Loans(Vec<Box<dyn Any>>);

// It holds plain data that is never read or changed through it, only dropped.
unsafe impl Send for Loans {}
unsafe impl Sync for Loans {}

impl Loans {
    pub(crate) fn list<T: Copy + 'static>(
        &mut self,
        items: impl IntoIterator<Item = T>,
    ) -> (*const T, usize) {
        let items: Vec<T> = items.into_iter().collect();
        if items.is_empty() {
            return (std::ptr::null(), 0);
        }
        let lent = (items.as_ptr(), items.len());
        self.0.push(Box::new(items));
        lent
    }

    pub(crate) fn one<T: Copy + 'static>(&mut self, item: T) -> *const T {
        self.list([item]).0
    }

    pub(crate) fn vector(&mut self, xyz: Option<[f64; 3]>) -> *const f64 {
        self.list(xyz.into_iter().flatten()).0
    }

    pub(crate) fn text(&mut self, text: &str) -> *const c_char {
        self.list(c_string(text).into_bytes_with_nul()).0.cast()
    }

    pub(crate) fn end(&mut self) {
        self.0.clear();
    }
}
