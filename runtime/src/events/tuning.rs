//! Why one of an ability's numbers is what it is.

use crate::{EffectHandle, EffectId, Op, Working};

/// One tune that changes a number.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TuneAccount {
    /// The effect that has the tune.
    pub effect: EffectId,
    /// The copy of it, which is on the ability's owner or on its item.
    pub handle: EffectHandle,
    /// How it changes the number.
    pub op: Op,
    /// The stacks that scale it.
    pub stacks: u32,
    /// After that scaling.
    pub magnitude: f64,
    /// The magnitude for one stack.
    pub working: Working,
}

/// One number of an ability, from what is written to what a cast would use.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NumberAccount {
    /// Its formula. A cost may have several, which add up, and a level has none.
    pub written: Vec<Working>,
    /// In the order of their effects.
    pub tunes: Vec<TuneAccount>,
    /// The result.
    pub value: f64,
}
