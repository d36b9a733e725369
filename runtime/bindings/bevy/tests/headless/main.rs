//! The plugin in an app with no display or GPU, playing the sample project.

mod actors;
mod game;
#[cfg(feature = "link")]
mod link;
mod messages;
mod mirrors;
mod net;
mod page;
mod places;
mod preview;
mod reach;
mod recording;
mod reload;
mod scenarios;
mod schedules;
mod spawns;
