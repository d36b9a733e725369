//! When a periodic effect executes.

use crate::Micros;
use gasworks_schemas::assets::{Resume, StackExpiry};
use gasworks_schemas::check::SHORTEST_PERIOD;

use crate::eval::Frame;
use crate::library::EffectDef;
use crate::sim::engine::Engine;
use crate::state::{PeriodTimer, is_far_behind};
use crate::write::{Due, Phase, effects};
use crate::{EffectHandle, EventId, EventKind, Interest, Spec};

impl Engine<'_> {
    /// A tick that the schedule found due. An inhibited effect loses it, but its period timer runs on.
    #[inline(never)]
    pub(crate) fn run_due_tick(&mut self, due: &Due) {
        let handle = EffectHandle { actor: due.actor, serial: due.serial };
        let now = self.world.view.now();
        let Some(active) = self.world.view.active_mut(handle) else { return };
        if active.stopwatch().is_some() {
            // On a fast clock, a tick that is just past the end can share its microsecond.
            let is_past_end = active
                .timer
                .last_end()
                .zip(active.period_timer())
                .is_some_and(|(end, timer)| timer.next_tick() > end);
            if !is_past_end && due.is_current(&self.world.view.actors) {
                self.run_tick(handle);
            }
            return;
        }
        let age = active.age(handle.actor);
        let Some(timer) = active.period_timer() else { return };
        if Due::of_effect(Phase::Tick, age, timer.next_tick()) != *due {
            return;
        }
        let Some(definition) = self.library.effect(active.spec.effect) else { return };
        if definition.period.as_ref().is_some_and(|period| period.is_live) {
            return self.run_tick(handle);
        }
        let next = timer.at_tick(timer.tick + 1);
        active.set_period_timer(Some(next));
        let is_on = active.is_on;
        let mut spec = active.spec.clone();
        let mut frame = Frame::of_active(handle.actor, active, now);
        self.world.schedule.push(Due::of_effect(Phase::Tick, age, next.next_tick()), &self.world.view.actors);
        if is_on {
            self.execute_tick(handle, definition, &mut spec, &mut frame);
        }
    }

    /// Any tick that is due. A live period is evaluated again first, and is never under 1 ms.
    #[inline(never)]
    pub(crate) fn run_tick(&mut self, handle: EffectHandle) {
        let Some(active) = self.world.view.active(handle) else { return };
        let Some(mut timer) = active.period_timer() else { return };
        let now = active.now(self.world.view);
        if is_far_behind(timer.next_tick(), now, Micros::from_seconds(timer.period)) {
            timer = PeriodTimer::new(now, timer.period).at_tick(0);
        }
        let period = self.library.effect(active.spec.effect).and_then(|effect| effect.period.as_ref());
        let live = period.filter(|period| period.is_live && active.spec.extras.period.is_none());
        let cause = Some(active.cause);
        let seconds = live.and_then(|period| {
            self.world
                .evaluate_active(handle, cause, |evaluator, scope| evaluator.finite(&period.every, scope))?
        });
        let next = match seconds.map(|seconds| seconds.max(SHORTEST_PERIOD)) {
            Some(seconds) if seconds != timer.period => PeriodTimer::new(timer.next_tick(), seconds),
            _ => timer.at_tick(timer.tick + 1),
        };
        effects::set_period_timer(&mut self.world, handle, Some(next));
        self.tick(handle, 1.0, None);
    }

    /// `share` is of a period. Without a `cause`, the effect's latest application is the cause.
    pub(crate) fn tick(&mut self, handle: EffectHandle, share: f64, cause: Option<EventId>) {
        if self.world.view.active(handle).is_some_and(|active| active.is_on)
            && let Some((mut spec, frame)) = effects::detach(self.world.view, handle)
            && let Some(definition) = self.library.effect(spec.effect)
        {
            self.execute_tick(
                handle,
                definition,
                &mut spec,
                &mut Frame { share, cause: cause.or(frame.cause), ..frame },
            );
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn execute_tick(
        &mut self,
        handle: EffectHandle,
        definition: &EffectDef,
        spec: &mut Spec,
        frame: &mut Frame,
    ) {
        let ticked = || EventKind::Ticked { effect: spec.effect, handle, stacks: frame.stacks };
        frame.cause = Some(self.world.emit(Interest::EFFECTS, handle.actor, frame.cause, ticked));
        frame.spec_is_kept = false;
        if !definition.samples.is_empty() {
            effects::sample(&mut self.world, definition, handle, frame.cause);
            effects::note_altered(&mut self.world, handle);
            self.settle(frame.cause);
        }
        self.execute(definition, spec, frame);
    }

    /// The last tick of a `partial` period, if this expiry is the effect's end.
    pub(super) fn tick_partly(&mut self, handle: EffectHandle, definition: &EffectDef) {
        let Some(active) = self.world.view.active(handle) else { return };
        // A fast clock may have gone past its end within the microsecond.
        let now = active.now(self.world.view).min(active.timer.last_end().unwrap_or(Micros::NEVER));
        let goes_on = match (
            active.timer.stacks_due(now),
            definition.stacking.as_ref().map(|stacking| stacking.expiry),
        ) {
            (Some(due), _) => due < active.stacks,
            (_, Some(StackExpiry::RemoveOne)) => active.stacks > 1,
            (_, expiry) => expiry == Some(StackExpiry::Refresh),
        };
        let Some(timer) = active.period_timer() else { return };
        let share = timer.share(now);
        if share > 0.0 && !goes_on {
            // That much of the period is paid for, even if the tick gives the effect more time.
            effects::set_period_timer(&mut self.world, handle, Some(PeriodTimer::new(now, timer.period)));
            self.tick(handle, share, None);
        }
    }

    /// An effect is no longer inhibited.
    pub(crate) fn resume(&mut self, handle: EffectHandle, cause: Option<EventId>) {
        let Some(active) = self.world.view.active(handle).filter(|active| active.is_on) else { return };
        let Some(definition) = self.library.effect(active.spec.effect) else { return };
        self.cancel_tagged(handle.actor, &definition.cancels, &definition.spares, None, cause);
        let Some(active) = self.world.view.active(handle).filter(|active| active.is_on) else { return };
        let Some((period, timer)) = definition.period.as_ref().zip(active.period_timer()) else { return };
        if period.on_resume != Resume::Keep {
            let restarted = PeriodTimer::new(active.now(self.world.view), timer.period);
            effects::set_period_timer(&mut self.world, handle, Some(restarted));
        }
        if period.on_resume == Resume::ExecuteAndReset {
            self.tick(handle, 1.0, cause);
        }
    }
}
