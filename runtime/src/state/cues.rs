//! The cues that are on an actor: who holds them, and the one instance of each looping cue asset.

use crate::base::{Reusable, stock};
use crate::{AbilityHandle, CueId, Library, Micros, Spec, TagId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Holder {
    /// By its serial on the same actor.
    Effect(u64),
    Ability(AbilityHandle),
}

/// A cue that is on.
#[derive(Clone, Debug)]
pub(crate) struct Hold {
    pub holder: Holder,
    pub sent: TagId,
    /// As it was translated when it came on, so that the same cues are taken off.
    pub played: TagId,
    pub magnitude: f64,
    /// An ability's level and context. An effect has its own.
    pub spec: Option<Spec>,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub serial: u64,
    pub cue: CueId,
    pub since: Micros,
    /// Set while it lingers.
    pub ends: Option<Micros>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cues {
    pub holds: Vec<Hold>,
    pub loops: Vec<Loop>,
}

stock!(Box<Cues>, Cues { holds: Vec::new(), loops: Vec::new() });

impl Reusable for Cues {
    fn copy_from(&mut self, other: &Self) {
        self.clone_from(other);
    }
}

impl Cues {
    pub fn is_on(&self, cue: CueId) -> bool {
        self.loops.iter().any(|looping| looping.cue == cue && looping.ends.is_none())
    }

    pub fn is_held(&self, cue: CueId, library: &Library) -> bool {
        self.holds.iter().any(|hold| library.loops_for(hold.played).any(|other| other.id == cue))
    }
}
