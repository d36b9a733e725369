//! Gasworks as its users meet it: the real binary, real folders and the runtime that a game links.

mod ability_looks;
mod ability_outputs;
mod bundle;
mod check;
mod conformance;
mod disk;
mod export;
mod fmt;
mod formula_fields;
mod frozen;
mod gui;
mod import;
mod manual;
mod new;
mod quick_look;
mod reaction_outputs;
mod recipes;
mod rename;
mod run;
mod sandbox;
mod sweep;
mod test;
mod timelines;
mod undo;
mod usage;
