//! A 60 Hz game loop, in which a hero makes a dummy bleed.
//!
//! ```text
//! cargo run --release -- export sample-project --out sample.bundle
//! cargo run -p gasworks-runtime --example game_loop -- sample.bundle
//! ```

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use gasworks_runtime::{AttributeId, EffectId, EventKind, Interest, Library, Micros, NoHost, World};

const FRAMES_PER_SECOND: u32 = 60;
const SECONDS: u32 = 10;

fn main() -> ExitCode {
    let Some(path) = std::env::args_os().nth(1).map(PathBuf::from) else {
        eprintln!("usage: game_loop BUNDLE\nWrite a bundle with `gasworks export PROJECT --out BUNDLE`.");
        return ExitCode::from(2);
    };
    match play(&path) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cannot play {}: {error}", path.display());
            ExitCode::FAILURE
        }
    }
}

fn play(bundle: &Path) -> Result<(), Box<dyn Error>> {
    let library = Library::from_bundle(&std::fs::read(bundle)?)?;
    // Names work in every call, but an id saves looking one up each frame.
    let (bleed, health): (EffectId, AttributeId) = (library.id("Bleed")?, library.id("Health")?);

    let (mut world, mut host) = (World::new(&library, 7), NoHost);
    let hero = world.drive(&mut host).spawn("Hero")?;
    let dummy = world.drive(&mut host).spawn("Dummy")?;
    world.listen(Interest::ATTRIBUTES);

    // A real game would wait for the display between frames. The results are the same.
    for frame in 0..SECONDS * FRAMES_PER_SECOND {
        let mut game = world.drive(&mut host);
        if frame % FRAMES_PER_SECOND == 0 {
            match game.apply(&game.spec(bleed, hero)?, dummy) {
                Ok(_) => {}
                Err(gasworks_runtime::Error::Refused(reason)) => {
                    writeln!(std::io::stdout(), "Bleed did not apply: {reason}")?;
                }
                Err(error) => return Err(error.into()),
            }
        }

        // A sixtieth is no whole number of microseconds, so aim at the frame's end, lest rounding add up.
        let frame_end = Micros::from_seconds(f64::from(frame + 1) / f64::from(FRAMES_PER_SECOND));
        game.advance(frame_end - game.now())?;

        for event in game.drain_events() {
            if let EventKind::AttributeChanged { attribute, old_current, current, .. } = event.kind
                && attribute == health
            {
                let name = if event.actor == hero { "Hero" } else { "Dummy" };
                writeln!(
                    std::io::stdout(),
                    "{:5.2} s  {name} Health {old_current:.1} -> {current:.1}",
                    event.at.seconds()
                )?;
            }
        }
    }
    Ok(())
}
