//! Starting a skill and adding to it. All that is made here is ordinary assets, written to suit the project.

pub mod conventions;
pub mod hero;
mod mechanic;
pub mod motion;
pub mod on_hit;
pub mod pipeline;
mod template;
mod writer;

pub use mechanic::Mechanic;
pub use template::{Setup, Template};
pub use writer::free_asset_name;
