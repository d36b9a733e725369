//! Reading a recording, perhaps while it grows.

use std::sync::Arc;

use crate::persist::recording::format::{CHUNK, Call, Chunk, MARKER, START, Start};
use crate::{DecodeError, Library, Micros};

/// What a game [recorded](crate::World::start_recording). [`Playback::of_recording`](crate::scenario::Playback::of_recording)
/// plays it.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    parts: Vec<Part>,
    library: Option<Library>,
    /// The start of a frame whose end has not come yet.
    rest: Vec<u8>,
}

/// A stretch of a recording in which nothing is added to the content, renamed or taken away.
#[derive(Clone)]
pub struct Part {
    pub(super) library: Library,
    pub(super) start: Arc<Start>,
    /// Each with the library that it plays.
    pub(super) chunks: Arc<Vec<Arc<(Library, Chunk)>>>,
}

impl Recording {
    /// Reads a whole file. One that is cut off, as by a crash, is good up to there.
    pub fn read(bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut recording = Self::default();
        recording.extend(bytes)?;
        if recording.parts.is_empty() {
            Err(DecodeError::Damaged("it is cut short".to_owned()))
        } else {
            Ok(recording)
        }
    }

    /// Reads the next bytes of a file, cut anywhere. After an error, what came before it stays.
    #[doc(hidden)]
    pub fn extend(&mut self, bytes: &[u8]) -> Result<(), DecodeError> {
        let mut waiting = std::mem::take(&mut self.rest);
        waiting.extend_from_slice(bytes);
        let mut rest = &waiting[..];
        let outcome = self.take_frames(&mut rest);
        self.rest = rest.to_vec();
        outcome
    }

    /// In order. A reload that changes names begins a new one.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Lets go of the earliest part, unless it is the only one.
    #[doc(hidden)]
    pub fn forget_first_part(&mut self) {
        if self.parts.len() > 1 {
            self.parts.remove(0);
        }
    }

    fn take_frames(&mut self, rest: &mut &[u8]) -> Result<(), DecodeError> {
        loop {
            if !MARKER.starts_with(&rest[..rest.len().min(MARKER.len())]) {
                return Err(match self.library {
                    None => DecodeError::WrongKind(START.noun),
                    Some(_) => DecodeError::Damaged("something else is written in it".to_owned()),
                });
            }
            let length = rest.get(MARKER.len()..).and_then(<[u8]>::split_first_chunk);
            let frame =
                length.and_then(|(length, tail)| tail.split_at_checked(u32::from_le_bytes(*length) as usize));
            let Some((envelope, tail)) = frame else { return Ok(()) };
            self.take(envelope)?;
            *rest = tail;
        }
    }

    fn take(&mut self, envelope: &[u8]) -> Result<(), DecodeError> {
        let damaged = |how: &str| DecodeError::Damaged(how.to_owned());
        if !envelope.starts_with(START.magic) && !envelope.starts_with(CHUNK.magic) {
            self.library = Some(Library::from_bundle(envelope)?);
            return Ok(());
        }
        let library = self.library.clone().ok_or_else(|| damaged("its beginning is missing"))?;
        if envelope.starts_with(START.magic) {
            let start: Start = START.open(envelope)?;
            start.world.validate().map_err(damaged)?;
            self.parts.push(Part { library, start: Arc::new(start), chunks: Arc::default() });
            return Ok(());
        }
        let chunk: Chunk = CHUNK.open(envelope)?;
        let part = self.parts.last_mut().ok_or_else(|| damaged("its beginning is missing"))?;
        if Micros::new(chunk.end.0) < part.end() || !part.library().has_same_names(&library) {
            return Err(damaged("its pieces do not belong together"));
        }
        Arc::make_mut(&mut part.chunks).push(Arc::new((library, chunk)));
        Ok(())
    }
}

impl Part {
    /// The world's clock when it begins.
    pub fn start(&self) -> Micros {
        Micros::new(self.start.world.now)
    }

    /// The world's clock at its end so far.
    pub fn end(&self) -> Micros {
        self.chunks.last().map_or(self.start(), |last| Micros::new(last.1.end.0))
    }

    /// The content at its end so far. Its ids hold for the whole part.
    pub fn library(&self) -> &Library {
        self.chunks.last().map_or(&self.library, |last| &last.0)
    }

    /// When the game swapped its library.
    #[doc(hidden)]
    pub fn reloads(&self) -> impl Iterator<Item = Micros> {
        let starts =
            std::iter::once(self.start()).chain(self.chunks.iter().map(|chunk| Micros::new(chunk.1.end.0)));
        let swaps = self.chunks.iter().map(|chunk| matches!(chunk.1.calls.first(), Some(Call::Swap)));
        starts.zip(swaps).filter_map(|(start, swaps)| swaps.then_some(start))
    }
}

impl std::fmt::Debug for Part {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Part").field("start", &self.start()).field("end", &self.end()).finish_non_exhaustive()
    }
}
