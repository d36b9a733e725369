//! The plugin in an app with no display or GPU, playing the sample project.

mod actors;
mod game;
mod messages;
mod reload;
mod scenarios;
mod schedules;
