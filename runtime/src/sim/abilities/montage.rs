//! Montages playing on their ability's clock.

use crate::Micros;
use crate::state::{Stopwatch, date_of};
use std::sync::Arc;

use smallvec::SmallVec;

use super::flow::NodeRun;
use crate::library::{FIRST_EXIT, Mark, MontageDef, MontageOp, WindowDef};
use crate::sim::engine::Engine;
use crate::state::{Playing, Sender, Stage, TagChange, Wait};
use crate::write::{Due, Phase, tags};
use crate::{
    AbilityHandle, ActorId, EventId, EventKind, Interest, MontageEnd, MontageId, Payload, PinValue, TagId,
    TaskHandle, View,
};

#[inline]
fn playing_mut(view: &mut View, actor: ActorId, serial: u64) -> Option<&mut Playing> {
    view.abilities_mut(actor)?.montages.get_mut(serial)
}

/// The present, in a montage's own time.
#[inline]
fn time_of(view: &View, actor: ActorId, serial: u64) -> Micros {
    view.time_on(view.abilities_of(actor).and_then(|own| own.montages.get(serial)?.stopwatch.as_ref()))
}

/// The serial of the montage that is playing in the same slot.
fn rival(view: &View, actor: ActorId, definition: &MontageDef) -> Option<u64> {
    let is_rival = |playing: &&Playing| {
        view.library().montage(playing.montage).is_some_and(|other| other.slot == definition.slot)
    };
    view.abilities_of(actor)?.montages.iter().find(is_rival).map(|playing| playing.serial)
}

/// One that has just started or jumped, unless its ability is in the middle of another flow than that of `handle`.
#[inline]
fn with_new_marks(view: &View, handle: AbilityHandle) -> Option<u64> {
    let abilities = view.abilities_of(handle.actor)?;
    let is_in_mid_flow = |playing: &Playing| {
        let instance =
            abilities.tasks.get(playing.task).and_then(|task| abilities.instances.get(task.instance));
        instance.is_some_and(|instance| instance.flows > u32::from(instance.serial == handle.serial))
    };
    let is_new =
        |playing: &&Playing| playing.due.is_none() && !playing.is_running_marks && !is_in_mid_flow(playing);
    Some(abilities.montages.iter().find(is_new)?.serial)
}

impl Engine<'_> {
    /// Its first marks run when the present flow is done, so that a wait which follows this node hears them.
    #[inline(never)]
    pub(super) fn play_montage(&mut self, at: &NodeRun<'_>, op: &MontageOp) {
        let actor = at.handle.actor;
        let montage = op.montage;
        let rate = self.number_in(at, op.rate).filter(|rate| *rate > 0.0);
        let definition = self.library.montage(montage);
        let (Some(rate), Some(definition), Some(section)) =
            (rate, definition, definition.and_then(|own| own.section(&op.section)))
        else {
            return self.leave(at, op.cancelled);
        };
        if let Some(old) = rival(self.world.view, actor, definition) {
            self.stop_montage(actor, old, MontageEnd::Interrupted, at.cause);
            if self.world.view.instance(at.handle).is_none_or(|instance| instance.stage != Stage::Running) {
                return;
            }
            // What the interruption set off may have taken the slot again.
            if rival(self.world.view, actor, definition).is_some() {
                return self.leave(at, op.cancelled);
            }
        }
        let Some(task) = self.add_task(at, None, None, Wait::Plain) else { return };
        let stopwatch = Stopwatch::start(self.world.view, actor, at.ability.clock);
        let shown = rate * stopwatch.map_or(1.0, |own| own.rate(&self.world.view.actors));
        let cause = self.world.emit(Interest::ABILITIES, actor, at.cause, || EventKind::MontageStarted {
            montage,
            rate: shown,
        });
        let now = self.world.view.now();
        let is_local = self.world.view.is_local(at.id.ability);
        let Some(abilities) = self.world.view.abilities_mut(actor) else { return };
        let serial = abilities.serial(is_local);
        abilities.montages.push(Playing {
            serial,
            stopwatch,
            montage,
            since: now,
            cause,
            rate,
            section,
            section_began: now,
            mark: 0,
            queued: None,
            is_blending_out: false,
            open_windows: SmallVec::new(),
            task: task.serial,
            due: None,
            is_running_marks: false,
        });
    }

    #[inline(never)]
    pub(super) fn jump(&mut self, actor: ActorId, montage: MontageId, section: &str, queued: bool) {
        let Some(section) = self.library.montage(montage).and_then(|definition| definition.section(section))
        else {
            return;
        };
        let Some(abilities) = self.world.view.abilities_of(actor) else { return };
        let Some(serial) = abilities
            .montages
            .iter()
            .find(|playing| playing.montage == montage)
            .map(|playing| playing.serial)
        else {
            return;
        };
        let now = time_of(self.world.view, actor, serial);
        let Some(playing) = playing_mut(self.world.view, actor, serial) else { return };
        if queued {
            playing.queued = Some(section);
            playing.is_blending_out = false;
        } else {
            playing.enter(section, now);
        }
    }

    /// At the end of one of `handle`'s flows.
    #[inline]
    pub(super) fn run_new_marks(&mut self, handle: AbilityHandle) {
        while let Some(serial) = with_new_marks(self.world.view, handle)
            && let Some(playing) = playing_mut(self.world.view, handle.actor, serial)
        {
            playing.is_running_marks = true;
            self.run_marks(handle.actor, serial);
        }
    }

    /// Runs the marks that are due, and schedules the next. They share one budget, so a restart at 0 comes to an end.
    pub(crate) fn run_marks(&mut self, actor: ActorId, serial: u64) {
        let now = time_of(self.world.view, actor, serial);
        while let Some(playing) = playing_mut(self.world.view, actor, serial)
            && let Some(definition) = self.library.montage(playing.montage)
            && let Some((due, mark)) = playing.next_mark(definition)
        {
            playing.is_running_marks = due <= now;
            playing.due = (due > now).then_some(due);
            if due > now {
                let Playing { since, stopwatch, .. } = *playing;
                if let Some(due) = date_of(stopwatch.as_ref(), due, &self.world.view.actors) {
                    self.world
                        .schedule
                        .push(Due::new(Phase::Task, since, due, actor, serial), &self.world.view.actors);
                }
                return;
            }
            playing.mark += 1;
            let task = TaskHandle { actor, serial: playing.task };
            let cause = Some(playing.cause);
            if self.spend(actor, cause) {
                self.pass_mark(actor, serial, definition, mark, due);
                continue;
            }
            // Its ability may be waiting for a notify that will now never come.
            if let Some(at) = self.task_node(task, cause) {
                self.give_up(&at);
            }
            self.stop_montage(actor, serial, MontageEnd::Cancelled, cause);
        }
    }

    fn pass_mark(&mut self, actor: ActorId, serial: u64, definition: &MontageDef, mark: Mark, due: Micros) {
        let Some(playing) = playing_mut(self.world.view, actor, serial) else { return };
        let section = &definition.sections[playing.section];
        let montage = playing.montage;
        let cause = Some(playing.cause);
        let task = TaskHandle { actor, serial: playing.task };
        let next = playing.queued.or(section.next);
        let open = &mut playing.open_windows;
        match mark {
            Mark::Begin => match open
                .iter()
                .position(|window| !definition.windows[*window].span.contains(&section.start))
            {
                Some(place) => {
                    let window = &definition.windows[open.remove(place)];
                    playing.mark -= 1;
                    self.cross_window(task, window, false, cause);
                }
                None => {
                    let entered = || EventKind::MontageSection {
                        montage,
                        section: Arc::clone(&section.name),
                        start: section.start,
                    };
                    self.world.emit(Interest::ABILITIES, actor, cause, entered);
                }
            },
            Mark::Open(window) if !open.contains(&window) => {
                open.push(window);
                self.cross_window(task, &definition.windows[window], true, cause);
            }
            Mark::Close(window) if open.contains(&window) => {
                open.retain(|other| *other != window);
                self.cross_window(task, &definition.windows[window], false, cause);
            }
            Mark::Notify(tag, magnitude) => self.send_notify(task, tag, magnitude, cause),
            Mark::BlendOut if next.is_none() => {
                playing.is_blending_out = true;
                let cause =
                    Some(self.world.emit(Interest::ABILITIES, actor, cause, || {
                        EventKind::MontageBlendingOut { montage }
                    }));
                self.wake(task, false, cause, |engine, at| {
                    if let Some(op) = at.node.op.montage() {
                        engine.leave(at, op.blend_out);
                    }
                });
            }
            Mark::End => match next {
                Some(next) => playing.enter(next, due),
                None => self.stop_montage(actor, serial, MontageEnd::Completed, cause),
            },
            Mark::Open(_) | Mark::Close(_) | Mark::BlendOut => {}
        }
    }

    fn cross_window(&mut self, task: TaskHandle, window: &WindowDef, opens: bool, cause: Option<EventId>) {
        tags::change_all(&mut self.world, task.actor, &window.grants, TagChange::granted(opens), cause);
        self.settle(cause);
        if let Some(tag) = if opens { window.on_begin } else { window.on_end } {
            self.send_notify(task, tag, 0.0, cause);
        }
    }

    fn send_notify(&mut self, task: TaskHandle, tag: TagId, magnitude: f64, cause: Option<EventId>) {
        self.send_event(task.actor, tag, Payload::default().with_magnitude(magnitude), Sender::Game, cause);
        self.wake(task, false, cause, |engine, at| {
            if let Some(op) = at.node.op.montage() {
                engine.put(at, op.tag, || PinValue::Tag(Some(tag)));
                engine.put(at, op.magnitude, || PinValue::Number(magnitude));
                engine.leave(at, op.notify);
            }
        });
    }

    pub(super) fn cancel_montages_of(&mut self, handle: AbilityHandle, cause: Option<EventId>) {
        let Some(abilities) = self.world.view.abilities_of(handle.actor) else { return };
        let is_ours = |playing: &Playing| {
            abilities.tasks.get(playing.task).is_some_and(|task| task.instance == handle.serial)
        };
        for playing in abilities.montages.serials(is_ours) {
            self.stop_montage(handle.actor, playing, MontageEnd::Cancelled, cause);
        }
    }

    pub fn stop_montage(&mut self, actor: ActorId, serial: u64, end: MontageEnd, cause: Option<EventId>) {
        let Some(playing) =
            self.world.view.abilities_mut(actor).and_then(|abilities| abilities.montages.remove(serial))
        else {
            return;
        };
        let montage = playing.montage;
        let task = TaskHandle { actor, serial: playing.task };
        let cause = Some(
            self.world.emit(Interest::ABILITIES, actor, cause, || EventKind::MontageEnded { montage, end }),
        );
        for window in &playing.open_windows {
            if let Some(window) =
                self.library.montage(montage).and_then(|definition| definition.windows.get(*window))
            {
                self.cross_window(task, window, false, cause);
            }
        }
        let Some(at) = self.task_node(task, cause) else { return };
        let Some(op) = at.node.op.montage() else { return };
        let exit = match end {
            MontageEnd::Cancelled => op.cancelled,
            MontageEnd::Interrupted if op.interrupt_after_blend_out || !playing.is_blending_out => {
                op.interrupted
            }
            MontageEnd::Interrupted | MontageEnd::Completed => FIRST_EXIT,
        };
        let is_cancelling =
            self.world.view.instance(at.handle).is_some_and(|instance| instance.stage == Stage::Cancelling);
        let stage = if is_cancelling { Stage::Cancelling } else { Stage::Running };
        self.wake_at(&at, stage, Some(task), &mut |engine, at| engine.leave(at, exit));
    }
}
