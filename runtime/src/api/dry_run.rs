//! Asking "what if".

use crate::host::OnlyAsked;
use crate::{Driver, DryRunDice, Host, World};

impl World {
    /// Makes calls and reads their results, and then none of it has happened: no value, handle, roll or event is left.
    ///
    /// The host is asked, but never told: custom steps do nothing, host tasks use their stand-ins, no projectile is
    /// launched, and `before_execute` is the only change hook. The run has events of its own, of the topics given
    /// to [`listen`](Self::listen). It cannot swap the library, replay or set user data.
    ///
    /// Its cost follows the actors that it changes. Letting time pass copies the schedule, and runs every actor's timers.
    ///
    /// ```
    /// # use gasworks_runtime::*;
    /// # let library = Library::from_bundle(&std::fs::read("../benchmarks/sample.bundle")?)?;
    /// # let mut world = World::new(&library, 7);
    /// # let hero = world.drive(&mut NoHost).spawn("Hero")?;
    /// # let dummy = world.drive(&mut NoHost).spawn("Dummy")?;
    /// let left = world.dry_run(&mut NoHost, DryRunDice::Other(1), |game| {
    ///     game.apply(&game.spec("Strike", hero)?, dummy)?;
    ///     game.current(dummy, "Health")
    /// })?;
    /// assert!(left < 1000.0);
    /// assert_eq!(world.current(dummy, "Health")?, 1000.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn dry_run<T>(
        &mut self,
        host: &mut dyn Host,
        dice: DryRunDice,
        calls: impl FnOnce(&mut Driver<'_>) -> T,
    ) -> T {
        let recorder = std::mem::take(&mut self.recorder);
        let start = self.simulation.begin_dry_run(dice);
        let result = calls(&mut self.drive(&mut OnlyAsked::new(host)));
        self.simulation.end_dry_run(start);
        self.recorder = recorder;
        result
    }
}
