//! Gasworks as its users meet it: the real binary, real folders and the runtime that a game links.

mod ability_looks;
mod ability_outputs;
mod broken_assets;
mod bundle;
mod cheats;
mod check;
mod clock_outputs;
mod conformance;
mod describe;
mod diff;
mod disk;
mod explanations;
mod export;
#[cfg(target_os = "linux")]
mod flushing;
mod fmt;
mod formula_fields;
mod frozen;
#[path = "../../../editor/benches/editor/generated.rs"]
mod generated;
mod gui;
mod handouts;
#[cfg(windows)]
mod held_files;
mod icons;
mod import;
mod kills;
mod lag;
mod large;
mod layers;
mod limits;
mod live_game;
mod manual;
mod multiplayer;
mod names;
mod new;
mod quick_look;
mod rank_typing;
mod reaction_outputs;
mod recipes;
mod rename;
mod run;
mod sandbox;
mod skills;
mod sweep;
mod table;
mod team;
mod test;
mod timelines;
mod undo;
mod usage;
mod world_looks;
