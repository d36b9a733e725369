//! The editor's window, worked by clicks and keys alone, with no display.

mod assets;
mod driver;
mod effects;
mod files;
mod formulas;
mod looking;
mod preview;
mod projects;
mod scenarios;
mod settings;
mod spine;
mod tags;
mod undo;
