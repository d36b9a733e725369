//! Activating abilities, running their graphs, and ending them.

mod action_nodes;
mod activate;
mod buffer;
mod buttons;
mod commit;
mod cooldowns;
mod do_steps;
mod ending;
mod flow;
mod grants;
mod host_tasks;
mod items;
mod launch_node;
mod listening;
mod montage;
mod nodes;
mod pins;
mod roles;
mod scoped_grants;
mod targeting;
mod tasks;
mod until;

pub(crate) use activate::Started;
pub(crate) use flow::{PausedFlow, Pending};
pub(crate) use scoped_grants::OutsideGrants;
