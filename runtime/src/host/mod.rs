//! What a world asks of the game.

mod commands;
mod hooks;
mod requests;

pub use commands::Commands;
pub use hooks::{Change, ChangeHooks, CustomCall, Execution, Host, NoHost};
pub use requests::{HostTaskCall, ProjectileInfo, TargetQuery};
