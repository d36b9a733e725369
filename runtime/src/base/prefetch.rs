//! With many actors, what an effect costs is mostly cache misses. Asking for memory early lets other work go on meanwhile.

const CACHE_LINE: usize = 64;

/// Asks for the cache lines of a `T`, which need not exist. It does nothing but on x86-64.
#[inline(always)]
pub(crate) fn prefetch<T>(place: *const T) {
    for line in 0..size_of::<T>().div_ceil(CACHE_LINE) {
        prefetch_line(place.cast::<i8>().wrapping_add(line * CACHE_LINE));
    }
    prefetch_line(place.wrapping_add(1).cast::<i8>().wrapping_sub(1));
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
#[expect(unsafe_code, reason = "the standard library has no safe prefetch yet")]
fn prefetch_line(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 has SSE, and a prefetch of any address neither faults nor changes what a program sees.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch_line(_: *const i8) {}
