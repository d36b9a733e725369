//! A game that runs in real time, takes in each save of its content, and records itself for the editor.
//!
//! ```text
//! cargo run -p gasworks-watch --example live_game -- sample-project fight.recording
//! cargo run --release -- sample-project --recording fight.recording
//! ```
//!
//! A hero keeps a dummy bleeding. Change Bleed in the editor and save, and the next tick shows it. Enter ends the game.

use std::error::Error;
use std::fs::File;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use gasworks_runtime::{ActorId, Driver, EffectFilter, EventKind, Interest, Micros, NoHost, World};
use gasworks_watch::LiveLibrary;

type Outcome = Result<(), Box<dyn Error>>;

const FRAME: Duration = Duration::from_millis(16);

fn main() -> ExitCode {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let ([content] | [content, _]) = &paths[..] else {
        eprintln!("usage: live_game PROJECT_OR_BUNDLE [RECORDING]");
        return ExitCode::from(2);
    };
    match play(content, paths.get(1).map(PathBuf::as_path)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cannot play {}: {error}", content.display());
            ExitCode::FAILURE
        }
    }
}

fn play(content: &Path, recording: Option<&Path>) -> Outcome {
    let mut content = LiveLibrary::open(content)?;
    let (mut world, mut host) = (World::new(content.library(), 7), NoHost);
    world.listen(Interest::EXECUTIONS);
    let mut recording = recording.map(File::create).transpose()?;
    if recording.is_some() {
        world.start_recording();
    }
    let (hero, dummy) = (world.drive(&mut host).spawn("Hero")?, world.drive(&mut host).spawn("Dummy")?);

    let (began, enter) =
        (Instant::now(), std::thread::spawn(|| std::io::stdin().read_line(&mut String::new())));
    while !enter.is_finished() {
        let mut game = world.drive(&mut host);
        match content.poll() {
            Some(Ok(library)) => {
                let report = game.swap_library(&library)?;
                writeln!(stdout(), "Reloaded")?;
                report.lost().try_for_each(|what| writeln!(stdout(), "  Lost: {what}"))?;
            }
            Some(Err(error)) => writeln!(stdout(), "The old content stays, since {error}")?,
            None => {}
        }
        keep_bleeding(&mut game, hero, dummy)?;
        game.advance(Micros::from_seconds(began.elapsed().as_secs_f64()) - game.now())?;
        tell(&mut game, dummy)?;
        if let Some(file) = &mut recording {
            file.write_all(&world.drain_recording())?;
        }
        std::thread::sleep(FRAME);
    }
    writeln!(stdout(), "{}", world.dump(dummy)?)?;
    Ok(())
}

/// By name and not by id, since an id holds only until the next reload.
fn keep_bleeding(game: &mut Driver<'_>, hero: ActorId, dummy: ActorId) -> Outcome {
    if game.stacks(dummy, "Bleed")? == 0 {
        if let (true, (_, Some(full))) =
            (game.current(dummy, "Health")? <= 0.0, game.bounds(dummy, "Health")?)
        {
            game.set_base(dummy, "Health", full)?;
            if let Ok(dead) = game.library().id("Dead") {
                game.remove_matching(dummy, &EffectFilter::default().effect(dead))?;
            }
        }
        match game.apply(&game.spec("Bleed", hero)?.with_stacks(3), dummy) {
            Ok(_) | Err(gasworks_runtime::Error::Refused(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

fn tell(game: &mut Driver<'_>, dummy: ActorId) -> Outcome {
    for event in game.drain_events().collect::<Vec<_>>() {
        let EventKind::Executed { effect, attribute, amount, .. } = event.kind else { continue };
        let (library, at) = (game.library(), event.at.seconds());
        let active = game.effects(dummy)?.find(|active| active.spec().effect() == effect);
        let state = active.and_then(|active| {
            Some(format!(
                " ×{}, until {:.2} s",
                active.stacks(),
                (game.now() + active.remaining()?).seconds()
            ))
        });
        let (attribute, effect) = (library.name(attribute), library.name(effect));
        writeln!(stdout(), "{at:6.2} s  {attribute} {amount:+} by {effect}{}", state.unwrap_or_default())?;
    }
    Ok(())
}
