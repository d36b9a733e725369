//! The Gasworks editor and command line. This library exists for the binary and its tests; it is not a public API.
//! Games use `gasworks-runtime`.

#![expect(missing_docs, reason = "nothing here is a public API")]

#[doc(hidden)]
pub mod analysis;
mod cli;
#[doc(hidden)]
pub mod describe;
#[doc(hidden)]
pub mod document;
#[doc(hidden)]
pub mod manual;
#[doc(hidden)]
pub mod starter;
#[doc(hidden)]
pub mod ui;

#[doc(hidden)]
pub use cli::main;
