//! The editor's window, worked by clicks and keys alone, with no display.

mod ability_details;
mod assets;
mod cues;
mod debugger;
mod driver;
mod effects;
mod files;
mod fireball;
mod formulas;
mod graph;
mod graph_driver;
mod graph_editing;
mod lanes;
mod looking;
mod matrix;
mod montages;
mod preview;
mod projects;
mod scenarios;
mod settings;
mod spine;
mod stage;
mod tags;
mod templates;
mod undo;
