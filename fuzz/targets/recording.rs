//! A recording is refused, or else plays. The first byte chooses its bundle; then come its start and its chunks.
#![no_main]

use std::sync::LazyLock;

use gasworks_fuzz::{content, envelope, play, reshape};
use gasworks_runtime::scenario::{Options, Playback};
use gasworks_runtime::{Interest, Library, NoHost, Recording};

const MARKER: &[u8] = b"GASWRECD";

fn frame(sealed: &[u8]) -> Vec<u8> {
    [MARKER, &(sealed.len() as u32).to_le_bytes(), sealed].concat()
}

static LIBRARIES: LazyLock<Vec<Library>> = LazyLock::new(content::mechanics);

/// Each has read a bundle, which is the slow part and has a target of its own.
static BEGUN: LazyLock<Vec<Recording>> = LazyLock::new(|| {
    let begun = |library: &Library| {
        let mut recording = Recording::default();
        recording.extend(&frame(&library.to_bundle())).expect("a library's own bundle loads");
        recording
    };
    LIBRARIES.iter().map(begun).collect()
});

fn seeds() -> Vec<Vec<u8>> {
    let seed = |(library, choice): (&Library, u8)| {
        let mut world = play::busy_world(library);
        world.start_recording();
        play::make_every_call(&mut world);
        let (recorded, mut bodies) = (world.drain_recording(), Vec::new());
        let mut rest = &recorded[..];
        while let Some((length, tail)) = rest.strip_prefix(MARKER).and_then(<[u8]>::split_first_chunk) {
            let sealed;
            (sealed, rest) = tail.split_at(u32::from_le_bytes(*length) as usize);
            bodies.push(envelope::body(sealed));
        }
        [vec![choice], bodies[1..].concat()].concat()
    };
    LIBRARIES.iter().zip(0..).map(seed).collect()
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    reshape::mutate(1, data, size, room, seed)
});

libfuzzer_sys::fuzz_target!(init: content::seed("recording", seeds), |data: &[u8]| {
    let Some((choice, mut rest)) = data.split_first() else { return };
    _ = Recording::read(&[MARKER, data].concat());
    let (mut recording, mut magic) = (BEGUN[usize::from(*choice) % BEGUN.len()].clone(), b"GASWPART");
    while !rest.is_empty() {
        let body;
        (body, rest) = rest.split_at(reshape::first_length(rest).unwrap_or(rest.len()));
        if recording.extend(&frame(&envelope::seal(magic, body))).is_err() {
            break;
        }
        magic = b"GASWCALL";
    }
    for part in recording.parts() {
        let options = Options::default().listen(Interest::ALL).most_work(50_000);
        _ = Playback::of_recording(part, options).play(&mut NoHost);
    }
});
