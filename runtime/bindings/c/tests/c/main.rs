//! The library as a C programmer meets it: its header, and programs built with `cc`.

#![cfg(unix)]

mod header;
mod link;
mod parity;
mod preview;
mod programs;
mod surface;
mod workshop;
