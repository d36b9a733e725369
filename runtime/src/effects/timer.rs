use gasworks_schemas::assets::StackDuration;
use smallvec::SmallVec;

use crate::Micros;

/// When an active effect, or each of its stacks, ends.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Timer {
    /// The latest duration. `None` for an effect that stays until it is removed.
    duration: Option<Micros>,
    /// Each end with how many stacks go then, the soonest first. One shared end has a count of 0.
    ends: SmallVec<[(Micros, u32); 1]>,
}

impl Timer {
    pub fn start(&mut self, now: Micros, duration: Option<Micros>, per_stack: Option<u32>) {
        self.duration = duration;
        self.ends.clear();
        self.ends.extend(duration.map(|duration| (now + duration, per_stack.unwrap_or(0))));
    }

    /// From saved parts, made to fit the effect's present stacking. `None` if they make no sense.
    pub fn restore(duration: Option<Micros>, ends: &[(Micros, u32)], per_stack: Option<u32>) -> Option<Self> {
        let mut timer = Self { duration, ends: ends.into() };
        let counted: u64 = ends.iter().map(|(_, count)| u64::from(*count)).sum();
        if per_stack.map(u64::from) != Some(counted) || ends.iter().any(|(_, count)| *count == 0) {
            timer.ends = ends.last().map(|(end, _)| (*end, per_stack.unwrap_or(0))).into_iter().collect();
        }
        (duration.is_some() != ends.is_empty()
            && duration != Some(Micros::ZERO)
            && ends.is_sorted_by_key(|(end, _)| *end))
        .then_some(timer)
    }

    pub fn duration(&self) -> Option<Micros> {
        self.duration
    }

    pub fn duration_seconds(&self) -> f64 {
        self.duration.map_or(f64::INFINITY, Micros::seconds)
    }

    pub fn ends(&self) -> &[(Micros, u32)] {
        &self.ends
    }

    pub fn next_end(&self) -> Option<Micros> {
        self.ends.first().map(|(end, _)| *end)
    }

    pub fn last_end(&self) -> Option<Micros> {
        self.ends.last().map(|(end, _)| *end)
    }

    pub fn remaining(&self, now: Micros) -> Option<Micros> {
        self.last_end().map(|end| end - now)
    }

    pub fn is_per_stack(&self) -> bool {
        self.ends.first().is_some_and(|(_, count)| *count > 0)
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
            return self.start(now, duration, (policy == StackDuration::PerStack).then_some(total));
        };
        self.duration = duration;
        let left = match policy {
            StackDuration::PerStack => return self.add_stacks(now + new, incoming.min(total), total),
            StackDuration::Keep => left,
            StackDuration::Longest => left.max(new),
            StackDuration::Extend => left + new,
            StackDuration::Pandemic(share) => new + left.min(Micros::from_seconds(share * new.seconds())),
            _ => new,
        };
        self.ends[0].0 = now + left;
    }

    fn add_stacks(&mut self, end: Micros, added: u32, total: u32) {
        self.keep_stacks(total - added);
        match self.ends.binary_search_by_key(&end, |(end, _)| *end) {
            Ok(index) => self.ends[index].1 += added,
            Err(index) => self.ends.insert(index, (end, added)),
        }
    }

    /// Where stacks have timers of their own, drops those that would end first until `wanted` are left.
    pub fn keep_stacks(&mut self, wanted: u32) {
        if self.is_per_stack() {
            let mut surplus = self.ends.iter().map(|(_, count)| *count).sum::<u32>().saturating_sub(wanted);
            self.ends.retain(|(_, count)| {
                let dropped = surplus.min(*count);
                (surplus, *count) = (surplus - dropped, *count - dropped);
                *count > 0
            });
        }
    }

    /// How many stacks have run out, where they have timers of their own.
    pub fn stacks_due(&self, now: Micros) -> Option<u32> {
        self.is_per_stack()
            .then(|| self.ends.iter().filter(|(end, _)| *end <= now).map(|(_, count)| *count).sum())
    }

    pub fn restart(&mut self, now: Micros) {
        self.start(now, self.duration, None);
    }

    /// Stacks with timers of their own all move by as much as the last.
    pub fn set_remaining(&mut self, now: Micros, remaining: Micros, per_stack: Option<u32>) {
        match self.last_end() {
            Some(last) => {
                self.ends.iter_mut().for_each(|(end, _)| *end = (now + remaining - (last - *end)).max(now))
            }
            None => {
                self.start(now, Some(remaining), per_stack);
                self.duration = Some(remaining.max(Micros::new(1)));
            }
        }
    }
}
