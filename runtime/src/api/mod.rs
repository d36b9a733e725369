//! What a game calls: [`World`], [`Driver`], and the looks at a [`View`](crate::View).

mod ability_calls;
mod ability_info;
mod clocks;
mod cue_info;
mod display;
mod driver;
mod dry_run;
mod effect_info;
mod replay;
mod space;
mod tooltip;
mod view;
mod world;

pub use ability_info::{AbilityInfo, GrantInfo, MontageInfo, NodeInfo, TaskInfo, Waiting};
pub use cue_info::CueInfo;
pub use display::{DisplayInfo, Displayed, TextKey};
pub use driver::{Driver, Levelled};
pub use effect_info::EffectInfo;
pub use replay::Checkpoint;
pub use tooltip::{NumberName, Tooltip};
pub use world::World;
