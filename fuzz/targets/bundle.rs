//! A bundle is refused, or else plays.
#![no_main]

use gasworks_fuzz::{content, envelope, play, reshape};
use gasworks_runtime::Library;

fn seeds() -> Vec<Vec<u8>> {
    let bundles = content::mechanics().into_iter().map(|library| library.to_bundle());
    bundles
        .chain([content::fixture("project.bundle")])
        .map(|bundle| envelope::body(&bundle).to_vec())
        .collect()
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    reshape::mutate(0, data, size, room, seed)
});

libfuzzer_sys::fuzz_target!(init: content::seed("bundle", seeds), |data: &[u8]| {
    _ = Library::from_bundle(data);
    if let Ok(library) = Library::from_bundle(&envelope::seal(b"GASWBNDL", data)) {
        play::play_on(play::busy_world(&library));
    }
});
