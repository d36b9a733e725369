//! An actor's counts and stopwatches in a saved world. These types are permanent, as those of `format` are.

use serde::{Deserialize, Serialize};

use super::format::{MAX_COUNT, Name, require};
use crate::Micros;
use crate::write::clocks::MAX_RATE;

/// The times of what has a stopwatch here are on that, and not the world's.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedClocks {
    pub counts: Vec<SavedCount>,
    /// In the order of their serials.
    pub effects: Vec<(u64, SavedStopwatch)>,
    /// The same for instances, tasks, recharges, global cooldowns, montages, and grants whose button is down.
    pub abilities: Vec<(u64, SavedStopwatch)>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedCount {
    pub clock: Name,
    /// In the world's time.
    pub since: u64,
    pub count: u64,
    /// `None` for a stepped clock.
    pub rate: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedStopwatch {
    pub clock: Name,
    pub stepped: bool,
    pub paused: bool,
    pub owner: u64,
    /// What it shows beyond its owner's count. While it is paused, all that it shows.
    pub offset: i64,
}

pub(super) fn stopwatch_of(list: &[(u64, SavedStopwatch)], serial: u64) -> Option<&SavedStopwatch> {
    Some(&list[list.binary_search_by_key(&serial, |(own, _)| *own).ok()?].1)
}

impl SavedClocks {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn validate(&self) -> Result<(), &'static str> {
        let is_sound = |count: &SavedCount| {
            count.since.max(count.count) <= Micros::END_OF_TIME.get()
                && count.rate.is_none_or(|rate| (0.0..=MAX_RATE).contains(&rate))
        };
        require(self.counts.iter().all(is_sound), "a clock's count is impossible")?;
        let are_sound = |list: &[(u64, SavedStopwatch)]| {
            list.is_sorted_by(|a, b| a.0 < b.0)
                && list.iter().all(|(_, own)| own.offset.unsigned_abs() < MAX_COUNT)
        };
        require(are_sound(&self.effects) && are_sound(&self.abilities), "a timer's clock is impossible")
    }
}
