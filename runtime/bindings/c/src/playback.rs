//! Playing a scenario or a recording, for a game's tests.

use std::collections::VecDeque;
use std::ffi::{c_char, c_void};
use std::sync::Arc;

use gasworks_runtime::scenario::{self, Measure, Options, Playback, Verdict};
use gasworks_runtime::{Host, Micros, Recording};

use crate::context::with;
use crate::event_kinds::gw_topics;
use crate::events::interest;
use crate::handles::{self, gw_actor};
use crate::library::{Content, LIBRARIES, gw_library};
use crate::loans::lend;
use crate::memory::{
    Growing, fill_from, fill_text, give, give_sized, gw_bool, list, put, put_sized, sized_or_blank, text,
};
use crate::names::{gw_id, word};
use crate::play::Play;
use crate::session::{Session, manage};
use crate::status::{Failure, GW_ERROR_DATA, GW_ERROR_LIMIT, GW_ERROR_NAME, Outcome, guard, gw_status};
use crate::world::{gw_micros, gw_world, length, micros};

/// How to play a scenario or a recording. Null is the scenario's own seed, and no events.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_playback_options {
    pub size: usize,
    pub topics: gw_topics,
    /// Whether `seed` replaces the scenario's own.
    pub has_seed: gw_bool,
    pub seed: u64,
    /// Unless 0, it advances in frames of this length, as a game would.
    pub frame: gw_micros,
    /// It stops after about so many steps, formulas and events. 0 means 200 million.
    pub most_work: u64,
}

/// How a playback stands.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_playback_info {
    pub size: usize,
    /// The world's time at its end.
    pub end: gw_micros,
    /// Whether a recording has stopped playing as it did in the game.
    pub is_out_of_step: gw_bool,
    pub reserved: u32,
}

/// What a step came to. Later versions may add more.
pub type gw_verdict = u32;

/// It was done.
pub const GW_VERDICT_DONE: gw_verdict = 1;
/// It `expected` a value, and found `actual`.
pub const GW_VERDICT_CHECKED: gw_verdict = 2;
/// It could not be done, and `text` says why.
pub const GW_VERDICT_FAILED: gw_verdict = 3;
/// There was a fault in play that no step expects, and `text` says which.
pub const GW_VERDICT_FAULT: gw_verdict = 4;

/// One run of a scenario's step, or a fault in play.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_outcome {
    pub size: usize,
    pub verdict: gw_verdict,
    /// Whether it makes the scenario fail.
    pub is_failure: gw_bool,
    pub at: gw_micros,
    /// Its place in the scenario's list, or -1.
    pub step: i64,
    /// The place of the client that it ran on, or -1 for the server.
    pub client: i64,
    pub expected: f64,
    pub actual: f64,
    /// The numbers of the first event that it sent, and of the one after its last.
    pub first_event: u64,
    pub next_event: u64,
    /// Never null.
    pub text: *const c_char,
}

unsafe impl Growing for gw_playback_options {}
unsafe impl Growing for gw_playback_info {}
unsafe impl Growing for gw_outcome {}

#[derive(Clone)]
pub(crate) struct Playing {
    pub playback: Playback,
    /// How far it was asked to play. A recording's world stops at the last call before that.
    until: Micros,
    is_recording: bool,
    outcomes: VecDeque<scenario::Outcome>,
    measures: Vec<(String, Measure)>,
}

impl Playing {
    pub(crate) fn advance(&mut self, time: Micros, host: &mut dyn Host) -> Outcome {
        self.until = self.until + time;
        let until = self.until.min(self.playback.duration());
        self.playback.play_until(until, host).map_err(|error| Failure::new(GW_ERROR_LIMIT, error.to_string()))
    }
}

fn register(playback: Playback, is_recording: bool, content: Arc<Content>) -> Outcome<gw_world> {
    let playing = Playing {
        until: playback.world().now(),
        playback,
        is_recording,
        outcomes: VecDeque::new(),
        measures: Vec::new(),
    };
    Session::new(Play::Playback(Box::new(playing)), content).register()
}

unsafe fn own_options(given: *const gw_playback_options) -> Outcome<Options> {
    let given = unsafe { sized_or_blank(given, "options")? };
    let options = Options::default().listen(interest(given.topics)?);
    let options = with(options, (given.has_seed != 0).then_some(given.seed), Options::seed);
    let options =
        with(options, Some(length(given.frame)?).filter(|frame| *frame > Micros::ZERO), Options::frame);
    Ok(with(options, Some(given.most_work).filter(|most| *most > 0), Options::most_work))
}

fn as_playback(world: gw_world, call: impl FnOnce(&mut Playing, &Arc<Content>) -> Outcome) -> gw_status {
    guard(|| {
        manage(world, |Session { play, content, .. }| match play {
            Play::Playback(playing) => call(playing, content),
            _ => Err(Failure::not_now("this world is no playback")),
        })
    })
}

/// Makes a world that plays a scenario as `gw_advance` moves it on, and can otherwise only be read. It can be given a host.
/// Bundles hold no scenarios, so the library is one from `gw_library_compile`. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_playback_of_scenario(
    library: gw_library,
    name: *const c_char,
    options: *const gw_playback_options,
    world: *mut gw_world,
) -> gw_status {
    guard(|| {
        let content = LIBRARIES.get(library)?;
        let (name, options, world) =
            unsafe { (text(name, "name")?, own_options(options)?, put(world, "world")?) };
        world.set(register(Playback::new(&content.library, name, options)?, false, content)?);
        Ok(())
    })
}

/// The same for one part of a recording, counted from 0, or `GW_EMPTY` beyond the last. The recording holds its library and
/// its host's answers, so no hook is called.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_playback_of_recording(
    bytes: *const c_void,
    count: usize,
    part: usize,
    options: *const gw_playback_options,
    world: *mut gw_world,
) -> gw_status {
    guard(|| {
        let (bytes, options, world) =
            unsafe { (list(bytes.cast(), count, "bytes")?, own_options(options)?, put(world, "world")?) };
        let recording = Recording::read(bytes)?;
        let part = recording.parts().get(part).ok_or_else(Failure::empty)?;
        world.set(register(
            Playback::of_recording(part, options),
            true,
            Arc::new(Content::new(part.library().clone())),
        )?);
        Ok(())
    })
}

/// Reads how a playback stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_playback_read(world: gw_world, info: *mut gw_playback_info) -> gw_status {
    as_playback(world, |Playing { playback, .. }, _| {
        let (end, is_out_of_step) = (micros(playback.duration()), playback.is_out_of_step().into());
        unsafe {
            give_sized(info, "info", gw_playback_info { end, is_out_of_step, ..gw_playback_info::blank() })
        }
    })
}

/// Takes the oldest outcome of a step, or gives `GW_EMPTY`. It lends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_playback_next_outcome(world: gw_world, outcome: *mut gw_outcome) -> gw_status {
    as_playback(world, |Playing { playback, outcomes, .. }, _| {
        let outcome = unsafe { put_sized(outcome, "outcome")? };
        outcomes.extend(playback.drain_outcomes());
        let own = outcomes.pop_front().ok_or_else(Failure::empty)?;
        let (verdict, expected, actual, text) = match &own.verdict {
            Verdict::Done => (GW_VERDICT_DONE, 0.0, 0.0, String::new()),
            Verdict::Checked { expected, actual, .. } => {
                (GW_VERDICT_CHECKED, *expected, *actual, String::new())
            }
            Verdict::Failed(error) => (GW_VERDICT_FAILED, 0.0, 0.0, error.to_string()),
            Verdict::Fault { words, .. } => (GW_VERDICT_FAULT, 0.0, 0.0, words.clone()),
            _ => (0, 0.0, 0.0, String::new()),
        };
        lend(|loans| {
            outcome.set(gw_outcome {
                size: 0,
                verdict,
                is_failure: own.is_failure().into(),
                at: micros(own.at),
                step: if own.step == scenario::Outcome::NO_STEP { -1 } else { own.step as i64 },
                client: own.client.map_or(-1, |client| client as i64),
                expected,
                actual,
                first_event: own.events.start.get(),
                next_event: own.events.end.get(),
                text: loans.text(&text),
            });
            Ok(())
        })
    })
}

/// The actor that has this name in the scenario, once play has begun. A pack's name means its first member.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_playback_actor(
    world: gw_world,
    name: *const c_char,
    actor: *mut gw_actor,
) -> gw_status {
    as_playback(world, |playing, _| {
        let name = unsafe { text(name, "name")? };
        let unknown = || Failure::new(GW_ERROR_NAME, format!("this playback has no actor `{name}` so far"));
        let (_, found) = playing.playback.actors().find(|(own, _)| *own == name).ok_or_else(unknown)?;
        unsafe { give(actor, "actor", found.to_bits()) }
    })
}

/// What to call any actor of the run so far, living or not, or `GW_EMPTY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_playback_name(
    world: gw_world,
    actor: gw_actor,
    buffer: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    as_playback(world, |playing, _| {
        let name = playing.playback.name_of(handles::actor(actor)).ok_or_else(Failure::empty)?;
        unsafe { fill_text(buffer, capacity, count, &name) }
    })
}

/// The present value of a formula with the scenario's actor names. Ask once before play for one that reads meters, so that
/// they see the whole run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_playback_measure(
    world: gw_world,
    formula: *const c_char,
    value: *mut f64,
) -> gw_status {
    as_playback(world, |Playing { playback, measures, .. }, _| {
        let (formula, value) = unsafe { (text(formula, "formula")?, put(value, "value")?) };
        let place = measures.iter().position(|(known, _)| known == formula).unwrap_or(measures.len());
        if place == measures.len() {
            let measure =
                playback.watch(formula).map_err(|error| Failure::new(GW_ERROR_DATA, error.to_string()))?;
            measures.push((formula.to_owned(), measure));
        }
        value.set(playback.read(&measures[place].1));
        Ok(())
    })
}

/// Starts the same scenario and measures again, with another seed.
#[unsafe(no_mangle)]
pub extern "C" fn gw_playback_reseed(world: gw_world, seed: u64) -> gw_status {
    as_playback(world, |playing, _| {
        if playing.is_recording {
            return Err(Failure::not_now("a recording has no other seed"));
        }
        playing.playback = playing.playback.reseeded(seed);
        playing.until = playing.playback.world().now();
        playing.outcomes.clear();
        Ok(())
    })
}

/// Lists the names of a networked scenario's clients, as words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_playback_clients(
    world: gw_world,
    buffer: *mut gw_id,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    as_playback(world, |playing, _| unsafe {
        fill_from(buffer, capacity, count, playing.playback.clients().map(word))
    })
}

/// A copy of the world as the client at this place among them sees it now, or `GW_EMPTY`. Free it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_playback_client_world(
    world: gw_world,
    client: usize,
    copy: *mut gw_world,
) -> gw_status {
    as_playback(world, |playing, content| {
        let copy = unsafe { put(copy, "copy")? };
        let seen = playing.playback.client_world(client).ok_or_else(Failure::empty)?;
        copy.set(Session::new(Play::of(seen.clone()), Arc::clone(content)).register()?);
        Ok(())
    })
}
