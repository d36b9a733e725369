//! A timing wheel: items in exact order, at a cost for each that hardly grows with their number.
//!
//! An item goes unsorted into the bucket for its millisecond, and a bucket is sorted when its turn comes. A heap takes
//! what no bucket can: items for a bucket that is already open, those past the last, and the few of a small world.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::schedule::Due;
use crate::Micros;

/// A bucket spans 1,024 µs, and all of them 16.8 s.
const BUCKET_BITS: u32 = 10;
const BUCKETS: u64 = 1 << 14;
/// With fewer items than this, a world does without buckets, which keeps it cheap to clone.
const FEWEST_FOR_BUCKETS: usize = 64;
/// Buckets that are due are opened together up to about this, so that there are items to fetch memory ahead for.
const ENOUGH_OPEN: usize = 512;
const CHUNK: usize = 7;
const NO_CHUNK: u32 = u32::MAX;

/// A bucket is a list of these. All share one store, so memory follows the number of items, wherever they are.
#[derive(Clone, Debug)]
struct Chunk {
    items: [Due; CHUNK],
    len: u32,
    next: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Wheel {
    heap: BinaryHeap<Reverse<Due>>,
    /// What is left of the open buckets, the soonest last.
    open: Vec<Due>,
    /// The number of the first bucket that has not been opened, counted from time zero.
    turn: u64,
    /// Each bucket's newest chunk.
    heads: Vec<u32>,
    chunks: Vec<Chunk>,
    free: u32,
    in_buckets: usize,
}

impl Default for Wheel {
    fn default() -> Self {
        let (heap, open, heads, chunks) = Default::default();
        Self { heap, open, turn: 0, heads, chunks, free: NO_CHUNK, in_buckets: 0 }
    }
}

#[inline]
fn bucket_of(time: Micros) -> u64 {
    time.get() >> BUCKET_BITS
}

impl Wheel {
    #[inline]
    pub fn len(&self) -> usize {
        self.heap.len() + self.open.len() + self.in_buckets
    }

    #[inline(always)]
    pub fn push(&mut self, due: Due) {
        let bucket = bucket_of(due.at());
        if bucket.wrapping_sub(self.turn) >= BUCKETS || self.heads.is_empty() {
            return self.push_on_heap(due);
        }
        let head = (bucket % BUCKETS) as usize;
        match self.chunks.get_mut(self.heads[head] as usize).filter(|chunk| (chunk.len as usize) < CHUNK) {
            Some(chunk) => {
                chunk.items[chunk.len as usize] = due;
                chunk.len += 1;
            }
            None => self.add_chunk(head, due),
        }
        self.in_buckets += 1;
    }

    #[inline(never)]
    fn push_on_heap(&mut self, due: Due) {
        self.heap.push(Reverse(due));
        if self.heads.is_empty() && self.heap.len() >= FEWEST_FOR_BUCKETS {
            self.heads = vec![NO_CHUNK; BUCKETS as usize];
        }
    }

    #[inline(never)]
    fn add_chunk(&mut self, head: usize, first: Due) {
        if self.free == NO_CHUNK {
            self.free = self.chunks.len() as u32;
            if self.chunks.len() == self.chunks.capacity() {
                self.chunks.reserve_exact(self.chunks.len() / 8 + 16);
            }
            self.chunks.push(Chunk { items: [Due::NOTHING; CHUNK], len: 0, next: NO_CHUNK });
        }
        let taken = self.free;
        let chunk = &mut self.chunks[self.free as usize];
        self.free = std::mem::replace(&mut chunk.next, std::mem::replace(&mut self.heads[head], taken));
        chunk.items[0] = first;
        chunk.len = 1;
    }

    /// Moves a bucket's items to the end of `open`, in the order in which they came. That is often their order in time.
    fn empty_bucket(&mut self, head: usize) {
        let start = self.open.len();
        let mut next = std::mem::replace(&mut self.heads[head], NO_CHUNK);
        while let Some(chunk) = self.chunks.get_mut(next as usize) {
            self.open.extend(chunk.items[..chunk.len as usize].iter().rev());
            self.in_buckets -= chunk.len as usize;
            next = std::mem::replace(&mut chunk.next, std::mem::replace(&mut self.free, next));
        }
        self.open[start..].reverse();
    }

    /// Opens the next buckets, but none that the heap's first or `until` comes before.
    #[inline(never)]
    fn open_next(&mut self, until: Micros) {
        let last = bucket_of(self.heap.peek().map_or(until, |first| first.0.at().min(until)));
        while self.turn <= last && self.open.len() < ENOUGH_OPEN && self.in_buckets > 0 {
            let start = self.open.len();
            self.empty_bucket((self.turn % BUCKETS) as usize);
            self.open[start..].sort_unstable();
            self.turn += 1;
        }
        if self.len() == self.heap.len() {
            self.turn = self.turn.max(last + 1);
        }
        self.open.reverse();
    }

    /// The item that is most likely to come after so many others.
    #[inline]
    pub fn coming(&self, after: usize) -> Option<&Due> {
        self.open.get(self.open.len().wrapping_sub(after + 1))
    }

    /// The first item, if it is due by `until`.
    #[inline]
    pub fn pop(&mut self, until: Micros) -> Option<Due> {
        if self.open.is_empty() {
            self.open_next(until);
        }
        match self.heap.peek().filter(|first| self.open.last().is_none_or(|own| first.0 < *own)) {
            Some(first) if first.0.at() > until => None,
            Some(_) => self.heap.pop().map(|first| first.0),
            None => self.open.pop_if(|first| first.at() <= until),
        }
    }

    /// Drops the items that fail, and those that are there twice.
    #[cold]
    pub fn weed(&mut self, is_kept: impl Fn(&Due) -> bool) {
        let weed = |items: &mut Vec<Due>, start: usize| {
            items[start..].sort_unstable_by(|a, b| b.cmp(a));
            let mut previous = None;
            items
                .extract_if(start.., |due| previous.replace(*due) == Some(*due) || !is_kept(due))
                .for_each(drop);
        };
        let mut items: Vec<Due> =
            std::mem::take(&mut self.heap).into_vec().into_iter().map(|due| due.0).collect();
        weed(&mut items, 0);
        self.heap = items.into_iter().map(Reverse).collect();
        weed(&mut self.open, 0);
        let open = self.open.len();
        for head in 0..self.heads.len() {
            self.empty_bucket(head);
            weed(&mut self.open, open);
            while self.open.len() > open
                && let Some(due) = self.open.pop()
            {
                self.push(due);
            }
        }
    }

    #[cfg(feature = "scenario")]
    pub fn earliest(&self) -> Option<Micros> {
        let heads =
            (self.turn..self.turn + BUCKETS).take_while(|_| self.in_buckets > 0 && self.open.is_empty());
        let first = heads
            .filter_map(|bucket| self.chunks.get(self.heads[(bucket % BUCKETS) as usize] as usize))
            .next();
        let chunks = std::iter::successors(first, |chunk| self.chunks.get(chunk.next as usize));
        let in_bucket = chunks.flat_map(|chunk| &chunk.items[..chunk.len as usize]);
        in_bucket.chain(self.open.last()).chain(self.heap.peek().map(|first| &first.0)).map(Due::at).min()
    }

    /// Time may go back after this.
    pub fn clear(&mut self) {
        let mut heap = std::mem::take(&mut self.heap);
        heap.clear();
        *self = Self { heap, ..Self::default() };
    }
}
