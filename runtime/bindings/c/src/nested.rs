//! Batches, dry runs and replays, each of which runs a function of the game's that makes calls of its own.

use std::ffi::c_void;
use std::sync::Mutex;

use gasworks_runtime::{Checkpoint, Driver, DryRunDice};

use crate::bridge::Bridge;
use crate::handles::{self, Registry, gw_actor};
use crate::inbox::Inbox;
use crate::memory::{give, put};
use crate::session::{Inside, Session, call_out, drive, inspect, manage};
use crate::status::{Failure, Outcome, guard, gw_status};
use crate::world::{gw_micros, gw_world, micros};

/// A copy of one actor at one moment.
pub type gw_checkpoint = u64;

static CHECKPOINTS: Registry<Checkpoint> = Registry::new(0xD4, "checkpoint");

/// What a dry run rolls with.
pub type gw_dice = u32;

/// Dice that differ for each seed, and tell nothing of the real ones.
pub const GW_DICE_OTHER: gw_dice = 0;
/// Those that real play would roll next, so the run foretells it exactly.
pub const GW_DICE_REAL: gw_dice = 1;

#[derive(Clone, Copy)]
struct Calls {
    function: unsafe extern "C" fn(*mut c_void, gw_world),
    user: *mut c_void,
}

impl Calls {
    fn new(
        function: Option<unsafe extern "C" fn(*mut c_void, gw_world)>,
        user: *mut c_void,
    ) -> Outcome<Self> {
        Ok(Self { function: function.ok_or_else(|| Failure::argument("`calls` is null"))?, user })
    }

    fn run(self, game: &mut Driver<'_>, bridge: Bridge<'_>, inbox: &mut Inbox) {
        let lent = Mutex::new((game, inbox));
        call_out(bridge, Inside::Calls(&lent), || unsafe { (self.function)(self.user, bridge.world) });
        // That panic stopped at its own call, short of the world's lock.
        assert!(!lent.is_poisoned(), "one of the calls inside this one met one");
    }
}

/// Runs `calls`, which may change the world but not advance it, and settles once afterwards, so that swapping gear does
/// not dip Health.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_batch(
    world: gw_world,
    calls: Option<unsafe extern "C" fn(user: *mut c_void, world: gw_world)>,
    user: *mut c_void,
) -> gw_status {
    guard(|| {
        drive(world, &mut |game, bridge, inbox| {
            let calls = Calls::new(calls, user)?;
            game.batch(|game| calls.run(game, bridge, inbox));
            Ok(())
        })
    })
}

/// Runs `calls`, which may change, advance and read the world and take the run's own events. Afterwards none of it has
/// happened. Hooks are asked, but never told, and `before_execute` is the only one of a change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_dry_run(
    world: gw_world,
    dice: gw_dice,
    seed: u64,
    calls: Option<unsafe extern "C" fn(user: *mut c_void, world: gw_world)>,
    user: *mut c_void,
) -> gw_status {
    guard(|| {
        manage(world, |Session { play, content, host, .. }| {
            let dice = match dice {
                GW_DICE_OTHER => DryRunDice::Other(seed),
                GW_DICE_REAL => DryRunDice::Real,
                _ => return Err(Failure::argument(format!("{dice} is no GW_DICE"))),
            };
            let (calls, bridge) = (Calls::new(calls, user)?, Bridge { world, content, host });
            play.own()?
                .world
                .dry_run(&mut { bridge }, dice, |game| calls.run(game, bridge, &mut Inbox::default()));
            Ok(())
        })
    })
}

/// Copies one actor, for `gw_replay`. Free it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_checkpoint_new(
    world: gw_world,
    actor: gw_actor,
    checkpoint: *mut gw_checkpoint,
) -> gw_status {
    guard(|| {
        inspect(world, |session| {
            let checkpoint = unsafe { put(checkpoint, "checkpoint")? };
            checkpoint.set(CHECKPOINTS.add(session.play.world().checkpoint(handles::required(actor)?)?)?);
            Ok(())
        })
    })
}

/// When it was taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_checkpoint_time(checkpoint: gw_checkpoint, at: *mut gw_micros) -> gw_status {
    guard(|| unsafe { give(at, "at", micros(CHECKPOINTS.get(checkpoint)?.at())) })
}

/// Its world is not touched.
#[unsafe(no_mangle)]
pub extern "C" fn gw_checkpoint_free(checkpoint: gw_checkpoint) -> gw_status {
    guard(|| CHECKPOINTS.remove(checkpoint))
}

/// Puts an actor and the clock back to a checkpoint, runs `calls`, and plays on to the present. Meanwhile other actors are
/// read as they are now, and cannot be changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_replay(
    world: gw_world,
    checkpoint: gw_checkpoint,
    calls: Option<unsafe extern "C" fn(user: *mut c_void, world: gw_world)>,
    user: *mut c_void,
) -> gw_status {
    guard(|| {
        drive(world, &mut |game, bridge, inbox| {
            let (checkpoint, calls) = (CHECKPOINTS.get(checkpoint)?, Calls::new(calls, user)?);
            Ok(game.replay(&checkpoint, |game| calls.run(game, bridge, inbox))?)
        })
    })
}
