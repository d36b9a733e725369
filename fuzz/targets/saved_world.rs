//! A saved world is refused, or else plays on. The first byte chooses its library.
#![no_main]

use std::sync::LazyLock;

use gasworks_fuzz::{content, envelope, play, reshape};
use gasworks_runtime::{Library, NoHost, World};

static LIBRARIES: LazyLock<Vec<Library>> = LazyLock::new(content::mechanics);

fn seeds() -> Vec<Vec<u8>> {
    let saves = LIBRARIES.iter().map(|library| play::busy_world(library).save());
    saves.zip(0..).map(|(save, choice)| [&[choice], envelope::body(&save)].concat()).collect()
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    reshape::mutate(1, data, size, room, seed)
});

libfuzzer_sys::fuzz_target!(init: content::seed("saved_world", seeds), |data: &[u8]| {
    let Some((choice, body)) = data.split_first() else { return };
    let library = &LIBRARIES[usize::from(*choice) % LIBRARIES.len()];
    if let Ok((world, _)) = World::restore(library, &envelope::seal(b"GASWSAVE", body), &mut NoHost) {
        play::play_on(world);
    }
});
