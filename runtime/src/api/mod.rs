//! What a game calls: [`World`], [`Driver`], and the looks at a [`View`](crate::View).

mod ability_calls;
mod ability_info;
mod cue_info;
mod driver;
mod effect_info;
mod replay;
mod view;
mod world;

pub use ability_info::{AbilityInfo, GrantInfo, MontageInfo, NodeInfo, TaskInfo, Waiting};
pub use cue_info::CueInfo;
pub use driver::Driver;
pub use effect_info::EffectInfo;
pub use replay::Checkpoint;
pub use world::World;
