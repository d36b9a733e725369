//! Gasworks as its users meet it: the real binary, real folders and the runtime that a game links.

mod ability_looks;
mod ability_outputs;
mod bundle;
mod check;
mod conformance;
mod diff;
mod disk;
mod explanations;
mod export;
mod fmt;
mod formula_fields;
mod frozen;
#[path = "../../../editor/benches/editor/generated.rs"]
mod generated;
mod gui;
mod import;
mod kills;
mod lag;
mod large;
mod live_game;
mod manual;
mod multiplayer;
mod names;
mod new;
mod quick_look;
mod reaction_outputs;
mod recipes;
mod rename;
mod run;
mod sandbox;
mod sweep;
mod table;
mod test;
mod timelines;
mod undo;
mod usage;
