//! Spawns, links, casts, motions and flights in a saved world. These types are permanent, as those of `format` are.

use gasworks_schemas::assets::Side;
use serde::{Deserialize, Serialize};

use super::format::{MAX_COUNT, Name, SavedSpec, require};
use crate::base::geometry::{Point, is_finite};
use crate::sim::MAX_PROJECTILES;

/// Whom an actor has spawned is left out, since it follows from their makers.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedTies {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub making: Option<SavedMaking>,
    /// Each from front to back, with the actors' numbers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<(Name, Vec<(u64, f64)>)>,
    /// Each serial with the effects and the actors that they reached, in that order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub casts: Vec<(u64, Vec<(Name, u64)>)>,
    pub counter: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedMaking {
    pub maker: u64,
    pub point: Option<Point>,
    pub since: u64,
    pub ends: Option<u64>,
    pub ends_with_maker: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedHeritage {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aim: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aimed_at: Option<u64>,
    /// Its actor and its serial.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cast: Option<(u64, u64)>,
    pub hit_index: u32,
}

/// Direction, speed and goal.
pub(crate) type SavedMotion = (Point, f64, Option<Point>);

/// How a projectile flies, and whom it passes.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedFlight {
    pub side: Side,
    pub homing: bool,
    pub stops_at_aim: bool,
    pub on_end: Option<Name>,
    pub origin: Option<Point>,
    pub direction: Point,
    pub distance: Option<f64>,
    pub start: Option<u64>,
    pub ignored: Vec<u64>,
    /// The first serial of its launch, and the one after its last.
    pub volley: (u64, u64),
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filter: Option<Box<SavedFilter>>,
}

/// A `Launch` step's filter, with what its formulas could read.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedFilter {
    /// Where it is written.
    pub key: Name,
    pub runner: SavedRunner,
    pub spec: SavedSpec,
    /// In a `Do` node: the instance, its item and the slot of the first variable.
    pub doing: Option<(u64, Option<u64>, u32)>,
    pub target: u64,
    pub outer: Option<u64>,
    pub stacks: u32,
    pub duration: f64,
    pub elapsed: f64,
}

/// Whose spec the steps ran with.
#[derive(Serialize, Deserialize)]
pub(crate) enum SavedRunner {
    Effect(Name),
    Ability(Name),
    Neither,
}

const NOT_FINITE: &str = "a place or a number is not finite";

impl SavedTies {
    pub fn validate(&self) -> Result<(), &'static str> {
        let are_in_order = self.casts.is_sorted_by(|a, b| a.0 < b.0);
        require(self.counter < MAX_COUNT && are_in_order, "a cast's number is impossible")?;
        require(self.making.iter().filter_map(|making| making.point).all(is_finite), NOT_FINITE)?;
        let mut members = self.links.iter().flat_map(|(_, members)| members);
        require(members.all(|(_, number)| number.is_finite()), NOT_FINITE)
    }
}

impl SavedHeritage {
    pub fn validate(&self) -> Result<(), &'static str> {
        require(self.aim.is_none_or(is_finite), NOT_FINITE)
    }
}

pub(super) fn validate_motion(&(direction, speed, goal): &SavedMotion) -> Result<(), &'static str> {
    let is_sound = is_finite(direction) && goal.is_none_or(is_finite) && speed.is_finite() && speed >= 0.0;
    require(is_sound, "a motion is impossible")
}

impl SavedFlight {
    pub fn validate(&self) -> Result<(), &'static str> {
        require(is_finite(self.direction) && self.origin.is_none_or(is_finite), NOT_FINITE)?;
        require(self.distance.is_none_or(|distance| distance >= 0.0), NOT_FINITE)?;
        let (first, end) = self.volley;
        require(first <= end && end - first <= MAX_PROJECTILES as u64, "a launch has too many projectiles")?;
        self.filter.iter().try_for_each(|filter| filter.spec.validate())
    }
}
