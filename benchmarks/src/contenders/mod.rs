//! Each contender sets up the workloads that it can express.

#[cfg(feature = "peers")]
mod alchemy;
pub mod gasworks;
#[cfg(feature = "peers")]
mod gauge;
mod plain;

use crate::workload::{Round, Workload};

pub struct Contender {
    pub name: &'static str,
    pub is_peer: bool,
    pub set_up: fn(Workload) -> Option<Round>,
}

/// Gasworks comes first.
pub const ALL: &[Contender] = &[
    Contender { name: "Gasworks", is_peer: false, set_up: gasworks::set_up },
    #[cfg(feature = "peers")]
    Contender { name: "bevy_gauge", is_peer: true, set_up: gauge::set_up },
    #[cfg(feature = "peers")]
    Contender { name: "bevy_alchemy", is_peer: true, set_up: alchemy::set_up },
    Contender { name: "Plain arrays", is_peer: false, set_up: plain::set_up },
];
