//! Reading and writing the game's memory.
//!
//! The unsafe functions ask one thing: that a pointer which is not null leads to as much as the header says. An output is
//! checked before the work that fills it, so that a call which fails has done nothing.

use std::ffi::{CStr, CString, c_char, c_void};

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

#[cold]
fn wrong(what: &str, how: &str) -> Failure {
    Failure::argument(format!("`{what}` is {how}"))
}

#[inline]
fn usable<T>(pointer: *const T, what: &str) -> Outcome {
    match (pointer.is_null(), pointer.is_aligned()) {
        (true, _) => Err(wrong(what, "null")),
        (_, false) => Err(wrong(what, "misaligned")),
        _ => Ok(()),
    }
}

#[cold]
fn wrong_size(what: &str, size: usize, ours: usize) -> Failure {
    Failure::argument(if size > ours {
        format!(
            "the size of `{what}` is {size}, and this library's is {ours}; set it with sizeof, or use a newer library"
        )
    } else {
        format!("the size of `{what}` is {size}; set it with sizeof")
    })
}

/// How much of the struct the game's header knows.
#[inline]
pub(crate) unsafe fn size<T: Growing>(pointer: *const T, what: &str) -> Outcome<usize> {
    usable(pointer, what)?;
    let size = unsafe { pointer.cast::<usize>().read() };
    let fits = (1..=size_of::<T>()).contains(&size) && size.is_multiple_of(align_of::<T>());
    if fits { Ok(size) } else { Err(wrong_size(what, size, size_of::<T>())) }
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

#[inline]
pub(crate) unsafe fn list<'a, T>(items: *const T, count: usize, what: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    usable(items, what)?;
    std::alloc::Layout::array::<T>(count).map_err(|_| wrong(what, "too long"))?;
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

pub(crate) unsafe fn vector(xyz: *const f64, what: &str) -> Outcome<Option<[f64; 3]>> {
    Ok(unsafe { list(xyz, if xyz.is_null() { 0 } else { 3 }, what)? }.try_into().ok())
}

pub(crate) unsafe fn finite_vector(xyz: *const f64, what: &str) -> Outcome<Option<[f64; 3]>> {
    match unsafe { vector(xyz, what)? } {
        Some(xyz) if !xyz.into_iter().all(f64::is_finite) => Err(wrong(what, "NaN or infinite")),
        xyz => Ok(xyz),
    }
}

pub(crate) unsafe fn text<'a>(text: *const c_char, what: &str) -> Outcome<&'a str> {
    usable(text, what)?;
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| wrong(what, "not UTF-8"))
}

pub(crate) unsafe fn text_or_none<'a>(given: *const c_char, what: &str) -> Outcome<Option<&'a str>> {
    (!given.is_null()).then(|| unsafe { text(given, what) }).transpose()
}

pub(crate) fn unused(reserved: u32) -> Outcome {
    if reserved == 0 { Ok(()) } else { Err(Failure::argument("`reserved` is not 0")) }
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

#[inline]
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

/// For a call that only reads, and so need not check its output first.
pub(crate) unsafe fn give<T: Copy>(to: *mut T, what: &str, value: T) -> Outcome {
    unsafe { put(to, what) }.map(|to| to.set(value))
}

pub(crate) unsafe fn give_sized<T: Growing>(to: *mut T, what: &str, value: T) -> Outcome {
    unsafe { put_sized(to, what) }.map(|to| to.set(value))
}

/// Sets the count. With a null `buffer` and no capacity, only that is wanted.
unsafe fn has_room<T>(buffer: *mut T, capacity: usize, count: *mut usize, needed: usize) -> Outcome<bool> {
    unsafe { give(count, "count", needed)? };
    if buffer.is_null() && capacity == 0 {
        return Ok(false);
    }
    usable(buffer, "buffer")?;
    if needed > capacity {
        let message = format!("the buffer has room for {capacity}, and needs {needed}");
        return Err(Failure::new(GW_ERROR_TOO_SMALL, message));
    }
    Ok(true)
}

pub(crate) unsafe fn fill<T: Copy>(
    buffer: *mut T,
    capacity: usize,
    count: *mut usize,
    items: &[T],
) -> Outcome {
    if unsafe { has_room(buffer, capacity, count, items.len())? } {
        unsafe { items.as_ptr().copy_to_nonoverlapping(buffer, items.len()) };
    }
    Ok(())
}

/// Like [`fill`], for bytes that are given only once. They stay if they do not fit, or if only their count is wanted.
pub(crate) unsafe fn hand_over(
    buffer: *mut c_void,
    capacity: usize,
    count: *mut usize,
    bytes: &mut Vec<u8>,
) -> Outcome {
    unsafe { fill(buffer.cast(), capacity, count, bytes)? };
    if !buffer.is_null() {
        bytes.clear();
    }
    Ok(())
}

/// The count includes the closing zero.
pub(crate) unsafe fn fill_text(
    buffer: *mut c_char,
    capacity: usize,
    count: *mut usize,
    text: &str,
) -> Outcome {
    if text.contains('\0') {
        return unsafe { fill(buffer.cast(), capacity, count, c_string(text).as_bytes_with_nul()) };
    }
    if unsafe { has_room(buffer, capacity, count, text.len() + 1)? } {
        unsafe { text.as_ptr().copy_to_nonoverlapping(buffer.cast(), text.len()) };
        unsafe { buffer.add(text.len()).write(0) };
    }
    Ok(())
}

pub(crate) unsafe fn fill_from<T: Copy>(
    buffer: *mut T,
    capacity: usize,
    count: *mut usize,
    items: impl IntoIterator<Item = T>,
) -> Outcome {
    unsafe { fill(buffer, capacity, count, &items.into_iter().collect::<Vec<_>>()) }
}
