//! The arithmetic of modifiers.

use gasworks_schemas::assets::{Keep, Op};

use crate::library::ModifierDef;
use crate::state::{ActiveEffect, Limits, Totals, divisor};

/// A lasting modifier that counts, with its magnitude evaluated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contribution {
    pub channel: u32,
    pub op: Op,
    pub magnitude: f64,
    /// When its effect was last applied or joined, among the holder's.
    pub stamp: u64,
}

impl Contribution {
    #[inline]
    pub fn new(modifier: &ModifierDef, magnitude: f64, active: &ActiveEffect) -> Self {
        Self { channel: modifier.channel, op: modifier.op, magnitude, stamp: active.stamp() }
    }
}

/// A magnitude at several stacks.
#[inline]
pub(crate) fn scaled(op: Op, magnitude: f64, stacks: u32) -> f64 {
    match op {
        _ if stacks == 1 => magnitude,
        Op::Add | Op::AddFinal => magnitude * f64::from(stacks),
        Op::Multiply | Op::Divide => 1.0 + (magnitude - 1.0) * f64::from(stacks),
        Op::Compound => libm::pow(magnitude, f64::from(stacks)),
        _ => magnitude,
    }
}

/// Base after an instant effect's or a tick's modifier.
#[inline(always)]
pub(crate) fn executed(op: Op, base: f64, magnitude: f64) -> f64 {
    if op == Op::Add { base + magnitude } else { executed_by_any(op, base, magnitude) }
}

#[cold]
fn executed_by_any(op: Op, base: f64, magnitude: f64) -> f64 {
    match op {
        Op::Add | Op::AddFinal => base + magnitude,
        Op::Multiply | Op::Compound => base * magnitude,
        Op::Divide => base / divisor(magnitude),
        _ => magnitude,
    }
}

/// The modifiers of one channel and op that `keep` lets through, where the channel's input is `input`.
pub(super) fn kept(
    all: &[Contribution],
    channel: u32,
    keep: Keep,
    op: Op,
    input: f64,
) -> impl Iterator<Item = &Contribution> {
    let candidates =
        move || all.iter().filter(move |modifier| modifier.channel == channel && modifier.op == op);
    let is_rival = move |modifier: &Contribution| match (keep, op) {
        (Keep::Highest | Keep::Lowest, _) => true,
        (Keep::WorstPenalty, Op::Add | Op::AddFinal) => modifier.magnitude < 0.0,
        (Keep::WorstPenalty, Op::Multiply | Op::Compound) => modifier.magnitude < 1.0,
        (Keep::WorstPenalty, Op::Divide) => modifier.magnitude > 1.0,
        (Keep::WorstPenalty, _) => modifier.magnitude < input,
        _ => false,
    };
    let highest_wins = keep == Keep::Highest || (keep == Keep::WorstPenalty && op == Op::Divide);
    let rivals = candidates().take_while(|_| keep != Keep::All).filter(|modifier| is_rival(modifier));
    let winner = rivals.reduce(|best, next| {
        let is_better =
            if highest_wins { next.magnitude > best.magnitude } else { next.magnitude < best.magnitude };
        if is_better { next } else { best }
    });
    candidates().filter(move |modifier| {
        !is_rival(modifier) || winner.is_some_and(|winner| std::ptr::eq(winner, *modifier))
    })
}

/// Passes `base` through the channels, in order.
pub(crate) fn through(channels: &[Keep], all: &[Contribution], base: f64) -> f64 {
    if all.is_empty() {
        return base;
    }
    (0..).zip(channels).fold(base, |input, (channel, keep)| {
        if *keep == Keep::All {
            return through_all(all, channel, input);
        }
        if let Some(last) =
            kept(all, channel, *keep, Op::Override, input).max_by_key(|modifier| modifier.stamp)
        {
            return last.magnitude;
        }
        let magnitudes = |op: Op| kept(all, channel, *keep, op, input).map(|modifier| modifier.magnitude);
        let share = |op: Op| magnitudes(op).map(|magnitude| magnitude - 1.0).sum::<f64>();
        let totals = Totals {
            added: magnitudes(Op::Add).sum(),
            multiplied: share(Op::Multiply),
            divided: share(Op::Divide),
            compounded: magnitudes(Op::Compound).product(),
            added_last: magnitudes(Op::AddFinal).sum(),
        };
        totals.applied_to(input)
    })
}

/// A channel that keeps every modifier needs only one pass.
fn through_all(all: &[Contribution], channel: u32, input: f64) -> f64 {
    let mut totals = Totals::NONE;
    let mut last: Option<&Contribution> = None;
    for modifier in all.iter().filter(|modifier| modifier.channel == channel) {
        match modifier.op {
            Op::Add => totals.added += modifier.magnitude,
            Op::Multiply => totals.multiplied += modifier.magnitude - 1.0,
            Op::Divide => totals.divided += modifier.magnitude - 1.0,
            Op::Compound => totals.compounded *= modifier.magnitude,
            Op::AddFinal => totals.added_last += modifier.magnitude,
            _ if last.is_none_or(|last| last.stamp <= modifier.stamp) => last = Some(modifier),
            _ => {}
        }
    }
    last.map_or_else(|| totals.applied_to(input), |last| last.magnitude)
}

pub(crate) fn limits(min: f64, max: f64, channels: &[Keep], all: &[Contribution]) -> Limits {
    Limits {
        min,
        max,
        floor: if min.is_finite() && !all.is_empty() { min - spendable_bonus(channels, all) } else { min },
    }
}

/// How far base may sink below `min`.
fn spendable_bonus(channels: &[Keep], all: &[Contribution]) -> f64 {
    let added = |(channel, keep): (u32, &Keep)| {
        [Op::Add, Op::AddFinal]
            .map(|op| kept(all, channel, *keep, op, 0.0).map(|modifier| modifier.magnitude).sum::<f64>())
    };
    let sum: f64 = (0..).zip(channels).flat_map(added).sum();
    if sum > 0.0 && sum.is_finite() { sum } else { 0.0 }
}
