//! What a world asks of the game.

mod area;
mod commands;
mod dry;
mod hooks;
pub(crate) mod places;
mod requests;

pub use area::Area;
pub use commands::Commands;
pub(crate) use dry::OnlyAsked;
pub use hooks::{Change, ChangeHooks, CustomCall, Execution, Host, NoHost};
pub use places::{Placement, SpawnInfo};
pub use requests::{HostTaskCall, ProjectileInfo, TargetQuery};
