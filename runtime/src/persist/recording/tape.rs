//! Writing a recording.

use std::sync::Weak;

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

/// Who takes a recording. Each has its own, so a game can write a file while an editor watches.
#[derive(Clone, Copy)]
pub(crate) enum Outlet {
    Game,
    Editor,
}

#[derive(Default)]
pub(super) struct Tape {
    /// For each outlet that records, what it has not yet taken.
    frames: [Option<Vec<u8>>; 2],
    /// The editor's outlet stops by itself once this is dead, so a world that outlives its link piles nothing up.
    lease: Weak<()>,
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
        for frames in self.frames.iter_mut().flatten() {
            add_frame(frames, envelope);
        }
    }
}

fn add_frame(frames: &mut Vec<u8>, envelope: &[u8]) {
    frames.extend([MARKER, &(envelope.len() as u32).to_le_bytes()[..], envelope].concat());
}

/// The two envelopes that begin a part.
fn beginning(world: &Simulation) -> [Vec<u8>; 2] {
    let view = &world.view;
    let template = |actor: ActorId| Some(world.library.name(view.actors.get(actor)?.template?).to_owned());
    let templates = view.actors().filter_map(|actor| Some((actor.to_bits(), template(actor)?))).collect();
    [world.library.to_exact_bundle(), START.seal(&Start { world: capture(world), templates })]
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
            self.check_lease();
        }
    }

    #[cold]
    fn check_lease(&mut self) {
        if self.0.as_ref().is_some_and(|tape| tape.lease.strong_count() == 0) {
            self.shut(Outlet::Editor);
        }
    }

    fn shut(&mut self, outlet: Outlet) -> Option<Vec<u8>> {
        let rest = self.0.as_mut()?.frames[outlet as usize].take();
        self.0.take_if(|tape| tape.frames.iter().all(Option::is_none));
        rest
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
    pub fn start(&mut self, world: &Simulation, outlet: Outlet) {
        self.seal_chunk(world);
        let frames = self.0.get_or_insert_default().frames[outlet as usize].get_or_insert_default();
        for envelope in beginning(world) {
            add_frame(frames, &envelope);
        }
    }

    /// `None` unless the outlet records.
    pub fn drain(&mut self, world: &Simulation, outlet: Outlet) -> Option<Vec<u8>> {
        self.check_lease();
        self.seal_chunk(world);
        self.0.as_mut()?.frames[outlet as usize].as_mut().map(std::mem::take)
    }

    /// Begins the editor's recording afresh, for as long as the lease lives.
    pub fn start_streaming(&mut self, world: &Simulation, lease: Weak<()>) {
        self.shut(Outlet::Editor);
        self.start(world, Outlet::Editor);
        self.0.get_or_insert_default().lease = lease;
    }

    pub fn stop(&mut self, world: &Simulation) -> Vec<u8> {
        self.seal_chunk(world);
        self.shut(Outlet::Game).unwrap_or_default()
    }

    fn seal_chunk(&mut self, world: &Simulation) {
        let Some(tape) = self.0.as_mut().filter(|tape| !tape.calls.is_empty()) else { return };
        let Tape { frames, lease, names, calls, answers, places, .. } = std::mem::take(&mut **tape);
        (tape.frames, tape.lease) = (frames, lease);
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
            Some(tape) => {
                let report = save::swap_library(world, library, host);
                for envelope in beginning(world) {
                    tape.frame(&envelope);
                }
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
