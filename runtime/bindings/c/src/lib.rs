//! The Gasworks runtime for C, and for whatever can call C. `include/gasworks.h` is generated from this crate, so its
//! doc comments are written for a C programmer, and `docs/c.md` is its manual.
//!
//! Every entry point goes through [`status::guard`]. Pointers are checked for null and alignment in [`memory`]; that
//! they lead to what the header says is the caller's promise, and the one condition for safety of every call.

#![expect(unsafe_code, reason = "it is the boundary with C")]
#![expect(non_camel_case_types, reason = "types are spelt as in the header")]

mod abilities;
mod actors;
mod bridge;
mod client;
mod clocks;
mod context;
mod cues;
mod details;
mod display;
mod effects;
mod event_kinds;
mod events;
mod explanations;
mod flatten;
mod grants;
mod handles;
mod hooks;
mod host;
mod inbox;
mod library;
mod link;
mod loans;
mod memory;
mod meters;
mod names;
mod nested;
mod play;
mod playback;
mod reasons;
mod recording;
mod running;
mod server;
mod session;
mod space;
mod status;
mod tasks;
mod tooltips;
mod world;

/// Goes up when the header gains something. Nothing in it is ever changed or taken out.
pub const GW_ABI_VERSION: u32 = 2;

/// The library's own `GW_ABI_VERSION`. A game can use a library whose number is at least its header's.
#[unsafe(no_mangle)]
pub extern "C" fn gw_abi_version() -> u32 {
    GW_ABI_VERSION
}

/// The release of Gasworks, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn gw_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
