//! Writing a recording.

use super::format::{Answer, CHUNK, Call, Chunk, Filter, MARKER, START, SavedPayload, Start};
use crate::abilities::Choice;
use crate::effects::Selection;
use crate::world::save::{self, NameTable, Writer};
use crate::{ActorId, Context, Library, Payload, World};

/// Whether a world is recording, and what it has not yet handed over.
#[derive(Default)]
pub(crate) struct Recorder(pub(super) Option<Box<Tape>>);

/// A copy of a world goes its own way, which is no part of the recording.
impl Clone for Recorder {
    fn clone(&self) -> Self {
        Self(None)
    }
}

#[derive(Default)]
pub(super) struct Tape {
    frames: Vec<u8>,
    pub names: NameTable,
    calls: Vec<Call>,
    pub answers: Vec<(u64, Answer)>,
    /// How many hooks were called in this chunk.
    pub hooks: u64,
    /// Calls before this place are outside the innermost batch or replay.
    floor: usize,
}

impl Tape {
    #[cold]
    fn note(&mut self, library: &Library, call: impl FnOnce(&mut Writer<'_>) -> Call) {
        let call = call(&mut Writer::new(library, &mut self.names));
        // How time is cut into frames never matters.
        if matches!((&call, &self.calls[self.floor..]), (Call::Advance(_), [.., Call::Advance(_)])) {
            self.calls.pop();
        }
        self.calls.push(call);
    }

    fn frame(&mut self, envelope: &[u8]) {
        self.frames.extend([MARKER, &(envelope.len() as u32).to_le_bytes()[..], envelope].concat());
    }
}

impl Recorder {
    /// `call` is worked out only while recording.
    #[inline]
    pub fn note(&mut self, library: &Library, call: impl FnOnce(&mut Writer<'_>) -> Call) {
        if let Some(tape) = &mut self.0 {
            tape.note(library, call);
        }
    }

    /// Begins calls that are inside another. What it gives is for [`Self::close`].
    pub fn open(&mut self) -> usize {
        self.0.as_mut().map_or(0, |tape| std::mem::replace(&mut tape.floor, tape.calls.len()))
    }

    pub fn close(
        &mut self,
        outer: usize,
        library: &Library,
        call: impl FnOnce(&mut Writer<'_>, Vec<Call>) -> Call,
    ) {
        let Some(tape) = &mut self.0 else { return };
        let inner = tape.calls.split_off(std::mem::replace(&mut tape.floor, outer));
        self.note(library, |writer| call(writer, inner));
    }
}

impl World {
    /// From now on, keeps every call, every answer of the host and every swap of the library, with the library and
    /// the world as they stand. It never changes a result. A clone of the world does not record.
    pub fn start_recording(&mut self) {
        self.seal_chunk();
        let template = |actor: ActorId| Some(self.library.name(self.actors.get(actor)?.template?).to_owned());
        let templates = self.actors().filter_map(|actor| Some((actor.to_bits(), template(actor)?))).collect();
        let start = START.seal(&Start { world: save::capture(self), templates });
        let tape = self.recorder.0.get_or_insert_default();
        tape.frame(&self.library.to_exact_bundle());
        tape.frame(&start);
    }

    /// Takes what was recorded since the last time, to be appended to a file. It piles up until it is taken.
    pub fn drain_recording(&mut self) -> Vec<u8> {
        self.seal_chunk();
        self.recorder.0.as_mut().map(|tape| std::mem::take(&mut tape.frames)).unwrap_or_default()
    }

    /// Ends the recording, and gives what was not yet taken.
    pub fn stop_recording(&mut self) -> Vec<u8> {
        let rest = self.drain_recording();
        self.recorder = Recorder::default();
        rest
    }

    fn seal_chunk(&mut self) {
        let Some(tape) = self.recorder.0.as_mut().filter(|tape| !tape.calls.is_empty()) else { return };
        let Tape { frames, names, calls, answers, .. } = std::mem::take(&mut **tape);
        tape.frames = frames;
        let end = (self.view.now().get(), self.events.count);
        tape.frame(&CHUNK.seal(&Chunk { names: names.into_list(), calls, answers, end }));
    }

    /// Makes a swap, and records it.
    pub(in crate::world) fn record_swap<T>(
        &mut self,
        library: &Library,
        swap: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.seal_chunk();
        match &mut self.recorder.0 {
            None => swap(self),
            Some(tape) if self.library.has_same_names(library) => {
                tape.frame(&library.to_exact_bundle());
                tape.calls.push(Call::Swap);
                swap(self)
            }
            Some(_) => {
                let recorder = std::mem::take(&mut self.recorder);
                let result = swap(self);
                self.recorder = recorder;
                self.start_recording();
                result
            }
        }
    }
}

impl Writer<'_> {
    pub fn payload(&mut self, payload: &Payload) -> Box<SavedPayload> {
        Box::new(SavedPayload {
            instigator: payload.instigator.map(ActorId::to_bits),
            targets: save::saved_targets(&payload.targets),
            magnitude: payload.magnitude,
            context: (payload.context != Context::default()).then(|| self.context(&payload.context)),
        })
    }

    pub fn choice(&mut self, choice: &Choice<'_>) -> Filter {
        Filter {
            what: choice.ability.map(|ability| self.name(ability)),
            actor: choice.item.map(ActorId::to_bits),
            tags: choice.tags.lists().map(|tags| self.tags(tags)),
            stacks: None,
        }
    }

    pub fn selection(&mut self, selection: &Selection<'_>) -> Filter {
        Filter {
            what: selection.effect.map(|effect| self.name(effect)),
            actor: selection.source.map(ActorId::to_bits),
            tags: selection.tags.lists().map(|tags| self.tags(tags)),
            stacks: selection.stacks,
        }
    }
}
