use std::num::NonZeroU64;

use gasworks_schemas::assets::StackDuration;

use crate::Micros;
use crate::base::{Pooled, Reusable, stock};

/// When an active effect, or each of its stacks, ends.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Timer {
    /// With the latest duration.
    Shared { duration: NonZeroU64, end: Micros },
    /// With no ends, the effect stays until it is removed.
    PerStack(Pooled<StackEnds>),
}

#[derive(Debug, PartialEq)]
pub(crate) struct StackEnds {
    duration: Option<Micros>,
    /// Each end with how many stacks go then, the soonest first.
    ends: Vec<(Micros, u32)>,
}

stock!(Box<StackEnds>, StackEnds { duration: None, ends: Vec::new() });

impl Reusable for StackEnds {
    fn copy_from(&mut self, other: &Self) {
        self.duration = other.duration;
        self.ends.clone_from(&other.ends);
    }

    fn is_blank(&self) -> bool {
        self.duration.is_none()
    }
}

impl Timer {
    #[inline]
    pub fn new(now: Micros, duration: Option<Micros>, per_stack: Option<u32>) -> Self {
        duration.map_or(Self::PerStack(Pooled::BLANK), |duration| {
            Self::ending(now + duration, duration, per_stack)
        })
    }

    /// A duration is at least 1 µs.
    #[inline]
    fn ending(end: Micros, duration: Micros, per_stack: Option<u32>) -> Self {
        let duration = NonZeroU64::new(duration.get()).unwrap_or(NonZeroU64::MIN);
        let Some(stacks) = per_stack.filter(|stacks| *stacks > 0) else {
            return Self::Shared { duration, end };
        };
        let mut own = Pooled::<StackEnds>::BLANK;
        own.duration = Some(Micros::new(duration.get()));
        own.ends.push((end, stacks));
        Self::PerStack(own)
    }

    /// From saved parts, made to fit the effect's present stacking. `None` if they make no sense.
    pub fn restore(duration: Option<Micros>, ends: &[(Micros, u32)], per_stack: Option<u32>) -> Option<Self> {
        let (duration, last) = match (duration, ends.last()) {
            (None, None) => return Some(Self::new(Micros::ZERO, None, None)),
            (Some(duration), Some((last, _))) if duration > Micros::ZERO => (duration, *last),
            _ => return None,
        };
        let mut timer = Self::ending(last, duration, per_stack);
        let counted: u64 = ends.iter().map(|(_, count)| u64::from(*count)).sum();
        if let Self::PerStack(own) = &mut timer
            && per_stack.map(u64::from) == Some(counted)
            && ends.iter().all(|(_, count)| *count > 0)
        {
            own.ends = ends.to_vec();
        }
        ends.is_sorted_by_key(|(end, _)| *end).then_some(timer)
    }

    /// The latest. `None` for an effect that stays until it is removed.
    #[inline]
    pub fn duration(&self) -> Option<Micros> {
        match self {
            Self::Shared { duration, .. } => Some(Micros::new(duration.get())),
            Self::PerStack(own) => own.duration,
        }
    }

    #[inline]
    pub fn duration_seconds(&self) -> f64 {
        self.duration().map_or(f64::INFINITY, Micros::seconds)
    }

    /// Each end with how many stacks go then, the soonest first. A shared end has a count of 0.
    #[inline]
    pub fn ends(&self) -> impl DoubleEndedIterator<Item = (Micros, u32)> {
        let (shared, own) = match self {
            Self::Shared { end, .. } => (Some((*end, 0)), &[][..]),
            Self::PerStack(own) => (None, &own.ends[..]),
        };
        shared.into_iter().chain(own.iter().copied())
    }

    #[inline]
    pub fn next_end(&self) -> Option<Micros> {
        match self {
            Self::Shared { end, .. } => Some(*end),
            Self::PerStack(own) => own.ends.first().map(|(end, _)| *end),
        }
    }

    #[inline]
    pub fn last_end(&self) -> Option<Micros> {
        match self {
            Self::Shared { end, .. } => Some(*end),
            Self::PerStack(own) => own.ends.last().map(|(end, _)| *end),
        }
    }

    pub fn remaining(&self, now: Micros) -> Option<Micros> {
        self.last_end().map(|end| end - now)
    }

    /// An application with `incoming` stacks joins, after which there are `total`.
    pub fn join(
        &mut self,
        now: Micros,
        duration: Option<Micros>,
        policy: StackDuration,
        incoming: u32,
        total: u32,
    ) {
        let (Some(new), Some(left)) = (duration, self.remaining(now)) else {
            // One of the two is endless, which only a spec's override or a content patch brings about.
            *self = Self::new(now, duration, (policy == StackDuration::PerStack).then_some(total));
            return;
        };
        let left = match policy {
            StackDuration::PerStack => return self.add_stacks(now, new, incoming.min(total), total),
            StackDuration::Keep => left,
            StackDuration::Longest => left.max(new),
            StackDuration::Extend => left + new,
            StackDuration::Pandemic(share) => new + left.min(Micros::from_seconds(share * new.seconds())),
            StackDuration::Refresh => new,
        };
        *self = Self::ending(now + left, new, None);
    }

    fn add_stacks(&mut self, now: Micros, duration: Micros, added: u32, total: u32) {
        self.keep_stacks(total - added);
        let Self::PerStack(own) = self else { return *self = Self::new(now, Some(duration), Some(total)) };
        own.duration = Some(duration);
        match own.ends.binary_search_by_key(&(now + duration), |(end, _)| *end) {
            Ok(index) => own.ends[index].1 += added,
            Err(index) => own.ends.insert(index, (now + duration, added)),
        }
    }

    /// Where stacks have timers of their own, drops those that would end first until `wanted` are left.
    pub fn keep_stacks(&mut self, wanted: u32) {
        if let Self::PerStack(own) = self
            && let Some(StackEnds { ends, .. }) = own.written_mut()
        {
            let mut surplus = ends.iter().map(|(_, count)| *count).sum::<u32>().saturating_sub(wanted);
            ends.retain_mut(|(_, count)| {
                let dropped = surplus.min(*count);
                surplus -= dropped;
                *count -= dropped;
                *count > 0
            });
        }
    }

    /// How many stacks have run out, where they have timers of their own.
    #[inline]
    pub fn stacks_due(&self, now: Micros) -> Option<u32> {
        let Self::PerStack(own) = self else { return None };
        own.duration.map(|_| own.ends.iter().filter(|(end, _)| *end <= now).map(|(_, count)| *count).sum())
    }

    pub fn restart(&mut self, now: Micros) {
        *self = Self::new(now, self.duration(), None);
    }

    /// Stacks with timers of their own all move by as much as the last.
    pub fn set_remaining(&mut self, now: Micros, remaining: Micros, per_stack: Option<u32>) {
        match (self.last_end(), &mut *self) {
            (None, _) => *self = Self::new(now, Some(remaining), per_stack),
            (_, Self::Shared { end, .. }) => *end = now + remaining,
            (Some(last), Self::PerStack(own)) => {
                for (end, _) in &mut own.ends {
                    *end = (now + remaining - (last - *end)).max(now);
                }
            }
        }
    }
}
