//! Writing a recording.

use super::format::{Answer, CHUNK, Call, Chunk, Filter, MARKER, START, SavedPayload, SavedPlace, Start};
use super::taping_host::TapingHost;
use crate::persist::save::{self, NameTable, Writer, capture, saved_targets};
use crate::sim::Simulation;
use crate::state::{AbilitySelector, EffectSelector};
use crate::{ActorId, CarryOver, Context, Host, Library, Payload};

/// Whether a world is recording, and what it has not yet handed over.
#[derive(Default)]
pub(crate) struct Recorder(Option<Box<Tape>>);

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
    pub places: Vec<(u64, SavedPlace)>,
    /// How many places were asked for in this chunk.
    pub asked_places: u64,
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
    /// Gives `run` the host, whose answers are recorded on the way if this is recording.
    #[inline]
    pub fn with_host<T>(&mut self, host: &mut dyn Host, run: impl FnOnce(&mut dyn Host) -> T) -> T {
        let mut taping;
        run(match self.0.as_deref_mut() {
            Some(tape) => {
                taping = TapingHost { host, tape };
                &mut taping
            }
            None => host,
        })
    }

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

    /// Begins a part.
    pub fn start(&mut self, world: &Simulation) {
        self.seal_chunk(world);
        let view = &world.view;
        let template =
            |actor: ActorId| Some(world.library.name(view.actors.get(actor)?.template?).to_owned());
        let templates = view.actors().filter_map(|actor| Some((actor.to_bits(), template(actor)?))).collect();
        let start = START.seal(&Start { world: capture(world), templates });
        let tape = self.0.get_or_insert_default();
        tape.frame(&world.library.to_exact_bundle());
        tape.frame(&start);
    }

    pub fn drain(&mut self, world: &Simulation) -> Vec<u8> {
        self.seal_chunk(world);
        self.0.as_mut().map(|tape| std::mem::take(&mut tape.frames)).unwrap_or_default()
    }

    fn seal_chunk(&mut self, world: &Simulation) {
        let Some(tape) = self.0.as_mut().filter(|tape| !tape.calls.is_empty()) else { return };
        let Tape { frames, names, calls, answers, places, .. } = std::mem::take(&mut **tape);
        tape.frames = frames;
        let end = (world.view.now().get(), world.events.count());
        tape.frame(&CHUNK.seal(&Chunk { names: names.into_list(), calls, answers, places, end }));
    }

    /// Makes a swap, and records it.
    pub fn swap_library(
        &mut self,
        world: &mut Simulation,
        library: &Library,
        host: &mut dyn Host,
    ) -> CarryOver {
        self.seal_chunk(world);
        match &mut self.0 {
            None => save::swap_library(world, library, host),
            Some(tape) if world.library.has_same_names(library) => {
                tape.frame(&library.to_exact_bundle());
                tape.calls.push(Call::Swap);
                save::swap_library(world, library, &mut TapingHost { host, tape })
            }
            Some(_) => {
                let report = save::swap_library(world, library, host);
                self.start(world);
                report
            }
        }
    }
}

impl Writer<'_> {
    pub fn payload(&mut self, payload: &Payload) -> Box<SavedPayload> {
        Box::new(SavedPayload {
            instigator: payload.instigator.map(ActorId::to_bits),
            targets: saved_targets(&payload.targets),
            magnitude: payload.magnitude,
            context: (payload.context != Context::default()).then(|| self.context(&payload.context)),
        })
    }

    pub fn ability_filter(&mut self, selector: &AbilitySelector<'_>) -> Filter {
        Filter {
            what: selector.ability.map(|ability| self.name(ability)),
            actor: selector.item.map(ActorId::to_bits),
            tags: selector.tags.lists().map(|tags| self.tags(tags)),
            stacks: None,
        }
    }

    pub fn effect_filter(&mut self, selector: &EffectSelector<'_>) -> Filter {
        Filter {
            what: selector.effect.map(|effect| self.name(effect)),
            actor: selector.source.map(ActorId::to_bits),
            tags: selector.tags.lists().map(|tags| self.tags(tags)),
            stacks: selector.stacks,
        }
    }
}
