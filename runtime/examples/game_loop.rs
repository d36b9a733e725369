//! A 60 Hz game loop, in which a hero makes a dummy bleed and a mage throws fireballs at it.
//!
//! ```text
//! cargo run --release -- export sample-project --out sample.bundle
//! cargo run -p gasworks-runtime --example game_loop -- sample.bundle
//! ```

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use gasworks_runtime::{
    AttributeId, EffectId, EventKind, Host, Interest, Library, Micros, Payload, ProjectileHandle,
    ProjectileInfo, View, World,
};

const FRAMES_PER_SECOND: u32 = 60;
const SECONDS: u32 = 10;
/// From the mage to the dummy.
const DISTANCE: f64 = 5.0;

/// The game's side of projectiles: when each will reach the dummy.
#[derive(Default)]
struct Physics {
    arrivals: Vec<(Micros, ProjectileHandle)>,
}

impl Host for Physics {
    fn launch(&mut self, world: &View, projectile: &ProjectileInfo<'_>) {
        self.arrivals
            .push((world.now() + Micros::from_seconds(DISTANCE / projectile.speed()), projectile.handle()));
    }
}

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

    let (mut world, mut physics) = (World::new(&library, 7), Physics::default());
    let mut game = world.drive(&mut physics);
    let (hero, mage, dummy) = (game.spawn("Hero")?, game.spawn("Mage")?, game.spawn("Dummy")?);
    world.listen(Interest::ATTRIBUTES | Interest::ABILITIES);

    // A real game would wait for the display between frames. The results are the same.
    for frame in 0..SECONDS * FRAMES_PER_SECOND {
        let arrived: Vec<_> = physics.arrivals.extract_if(.., |(at, _)| *at <= world.now()).collect();
        let mut game = world.drive(&mut physics);
        for (_, projectile) in arrived {
            // Its lifetime may have run out on the way.
            if game.projectile(projectile).is_ok() {
                game.projectile_hit(projectile, dummy, None)?;
            }
        }
        if frame % FRAMES_PER_SECOND == 0 {
            match game.apply(&game.spec(bleed, hero)?, dummy) {
                Ok(_) => {}
                Err(gasworks_runtime::Error::Refused(reason)) => {
                    writeln!(std::io::stdout(), "Bleed did not apply: {reason}")?;
                }
                Err(error) => return Err(error.into()),
            }
        }
        if frame % (2 * FRAMES_PER_SECOND) == 0 {
            game.press(mage, "Input.Skill1", &Payload::at(dummy))?;
            game.release(mage, "Input.Skill1")?;
        }

        // A sixtieth is no whole number of microseconds, so aim at the frame's end, lest rounding add up.
        let frame_end = Micros::from_seconds(f64::from(frame + 1) / f64::from(FRAMES_PER_SECOND));
        game.advance(frame_end - game.now())?;

        for event in game.drain_events() {
            let news = match event.kind {
                EventKind::AttributeChanged { attribute, old_current, current, .. }
                    if (event.actor, attribute) == (dummy, health) =>
                {
                    format!("Dummy Health {old_current:.1} -> {current:.1}")
                }
                EventKind::Activated { ability, .. } => format!("Mage casts {}", library.name(ability)),
                EventKind::Denied { ability, reason, .. } => {
                    format!("Mage cannot cast {}: {}", library.name(ability), reason.describe(&library))
                }
                _ => continue,
            };
            writeln!(std::io::stdout(), "{:5.2} s  {news}", event.at.seconds())?;
        }
    }
    Ok(())
}
