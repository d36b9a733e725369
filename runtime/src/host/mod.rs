//! What a world asks of the game.

mod commands;
mod dry;
mod hooks;
mod requests;

pub use commands::Commands;
pub(crate) use dry::OnlyAsked;
pub use hooks::{Change, ChangeHooks, CustomCall, Execution, Host, NoHost};
pub use requests::{HostTaskCall, ProjectileInfo, TargetQuery};
