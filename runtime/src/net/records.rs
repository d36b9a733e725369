//! Records in few bytes. They arrive once each and in order, so both sides can remember the same recent cues, and most
//! cues differ from one of those only in their actors and magnitude.

use super::update::{Record, SentCue};
use super::wire::Wire;
use crate::ActorId;

/// A client that lacks more records than this is dropped.
pub(super) const MAX_RECORDS: usize = 16_384;
const MAX_PATTERNS: usize = 128;
/// A longer cue is not remembered, which bounds what one byte of a packet can unpack to.
const MAX_PATTERN_BYTES: usize = 64;

#[derive(Clone)]
pub(super) enum PackedRecord {
    Plain(Record),
    Cue {
        pattern: usize,
        /// Its actor and source, unless they are those of the cue before.
        actors: Option<(ActorId, ActorId)>,
        /// Unless it is the last that this pattern had.
        magnitude: Option<f64>,
    },
}

#[derive(Clone, Debug)]
struct Pattern {
    /// A cue without its actors and magnitude.
    bytes: Vec<u8>,
    magnitude: f64,
}

/// What one side of a session remembers of the cues so far.
#[derive(Clone, Debug, Default)]
pub(super) struct CueHistory {
    patterns: Vec<Pattern>,
    /// The place of the next new pattern. Once all are taken, that is the oldest's.
    next: usize,
    actors: Option<(ActorId, ActorId)>,
}

fn pattern_of(cue: &SentCue) -> Vec<u8> {
    SentCue { actor: ActorId::NOBODY, source: ActorId::NOBODY, magnitude: 0.0, ..cue.clone() }.encoded()
}

impl CueHistory {
    pub fn pack(&mut self, record: Record) -> PackedRecord {
        let Record::Cue(cue) = &record else { return PackedRecord::Plain(record) };
        let bytes = pattern_of(cue);
        let Some(pattern) = self.patterns.iter().position(|known| known.bytes == bytes) else {
            self.remember(cue, bytes);
            return PackedRecord::Plain(record);
        };
        let actors = (cue.actor, cue.source);
        let last_actors = self.actors.replace(actors);
        let last_magnitude = std::mem::replace(&mut self.patterns[pattern].magnitude, cue.magnitude);
        PackedRecord::Cue {
            pattern,
            actors: (last_actors != Some(actors)).then_some(actors),
            magnitude: (last_magnitude.to_bits() != cue.magnitude.to_bits()).then_some(cue.magnitude),
        }
    }

    /// `None` if it refers to a cue that never came.
    pub fn unpack(&mut self, packed: &PackedRecord) -> Option<Record> {
        match *packed {
            PackedRecord::Plain(ref record) => {
                if let Record::Cue(cue) = record {
                    self.remember(cue, pattern_of(cue));
                }
                Some(record.clone())
            }
            PackedRecord::Cue { pattern, actors, magnitude } => {
                let pattern = self.patterns.get_mut(pattern)?;
                pattern.magnitude = magnitude.unwrap_or(pattern.magnitude);
                self.actors = actors.or(self.actors);
                let (actor, source) = self.actors?;
                let rest = SentCue::decoded(&pattern.bytes)?;
                Some(Record::Cue(Box::new(SentCue { actor, source, magnitude: pattern.magnitude, ..rest })))
            }
        }
    }

    fn remember(&mut self, cue: &SentCue, bytes: Vec<u8>) {
        self.actors = Some((cue.actor, cue.source));
        if bytes.len() > MAX_PATTERN_BYTES {
            return;
        }
        let pattern = Pattern { bytes, magnitude: cue.magnitude };
        match self.patterns.get_mut(self.next) {
            Some(oldest) => *oldest = pattern,
            None => self.patterns.push(pattern),
        }
        self.next = (self.next + 1) % MAX_PATTERNS;
    }
}

/// One number comes first: 0 for a plain record, or else the pattern and a bit for each part that follows.
impl Wire for PackedRecord {
    fn put(&self, out: &mut Vec<u8>) {
        match self {
            Self::Plain(record) => {
                0usize.put(out);
                record.put(out);
            }
            Self::Cue { pattern, actors, magnitude } => {
                let parts = usize::from(actors.is_some()) << 1 | usize::from(magnitude.is_some());
                ((pattern + 1) << 2 | parts).put(out);
                if let Some(actors) = actors {
                    actors.put(out);
                }
                if let Some(magnitude) = magnitude {
                    magnitude.put(out);
                }
            }
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let head = usize::take(bytes)?;
        if head == 0 {
            return Record::take(bytes).map(Self::Plain);
        }
        Some(Self::Cue {
            pattern: (head >> 2).checked_sub(1)?,
            actors: if head & 2 == 0 { None } else { Some(Wire::take(bytes)?) },
            magnitude: if head & 1 == 0 { None } else { Some(Wire::take(bytes)?) },
        })
    }
}
