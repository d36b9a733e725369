//! Montages playing on the world's clock.

use std::sync::Arc;

use gasworks_schemas::assets::Node;
use smallvec::SmallVec;

use super::flow::At;
use super::state::{Playing, Stage, Wait};
use crate::formula::Frame;
use crate::library::{Mark, MontageDef, WindowDef};
use crate::tags::TagCounts;
use crate::world::{Engine, Phase};
use crate::{
    AbilityHandle, ActorId, EventId, EventKind, Interest, Micros, MontageId, Payload, PinValue, TagId,
    TaskHandle,
};

/// However fast it plays, so that a loop always lets time pass.
const SHORTEST_SECTION: Micros = Micros::new(1000);

/// Why a montage stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MontageEnd {
    /// It played to its end.
    Completed,
    /// Another montage took its slot.
    Interrupted,
    /// Its task was stopped, its ability ended, or its avatar went.
    Cancelled,
}

impl Playing {
    fn next_mark(&self, definition: &MontageDef) -> Option<(Micros, Mark)> {
        let (offset, mark) = *definition.sections.get(self.section)?.marks.get(self.mark)?;
        let shortest = if matches!(mark, Mark::End) { SHORTEST_SECTION } else { Micros::ZERO };
        Some((self.section_began + Micros::from_seconds(offset / self.rate).max(shortest), mark))
    }

    fn enter(&mut self, section: usize, now: Micros) {
        (self.section, self.section_began, self.mark) = (section, now, 0);
        (self.queued, self.is_blending_out, self.due) = (None, false, None);
    }
}

impl<'a> Engine<'a> {
    fn playing_mut(&mut self, actor: ActorId, serial: u64) -> Option<&mut Playing> {
        self.abilities_mut(actor)?.montages.get_mut(serial)
    }

    pub(super) fn montages_of(&self, handle: AbilityHandle) -> SmallVec<[u64; 8]> {
        let Some(abilities) = self.abilities(handle.actor) else { return SmallVec::new() };
        abilities.montages.serials(|playing| {
            abilities.tasks.get(playing.task).is_some_and(|task| task.instance == handle.serial)
        })
    }

    fn in_slot_of(&self, actor: ActorId, definition: &MontageDef) -> Option<u64> {
        let is_rival = |playing: &&Playing| {
            self.library.montage(playing.montage).is_some_and(|other| other.slot == definition.slot)
        };
        self.abilities(actor)?.montages.iter().find(is_rival).map(|playing| playing.serial)
    }

    /// Its first marks run when the present flow is done, so that a wait which follows this node hears them.
    pub(super) fn play_montage(&mut self, at: At<'a>, section: &str) -> Option<()> {
        let (actor, now, montage) = (at.handle.actor, self.view.now(), at.node.montage?);
        let rate = self.number_in(at, "rate").filter(|rate| *rate > 0.0);
        let definition = self.library.montage(montage);
        let start = definition.and_then(|definition| Some((definition, definition.section(section)?, rate?)));
        if let Some(old) = start.and_then(|(definition, ..)| self.in_slot_of(actor, definition)) {
            self.stop_montage(actor, old, MontageEnd::Interrupted, at.cause);
        }
        self.instance(at.handle).filter(|instance| instance.stage == Stage::Running)?;
        // What the interruption set off may have taken the slot again.
        let Some((_, section, rate)) =
            start.filter(|(definition, ..)| self.in_slot_of(actor, definition).is_none())
        else {
            self.leave(at, "cancelled");
            return Some(());
        };
        let task = self.add_task(at, None, None, Wait::Plain)?.serial;
        let cause =
            self.emit(Interest::ABILITIES, actor, at.cause, || EventKind::MontageStarted { montage, rate });
        let is_local = self.is_local(at.id.ability);
        let abilities = self.abilities_mut(actor)?;
        let serial = abilities.serial(is_local);
        abilities.montages.push(Playing {
            serial,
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
            task,
            due: None,
            is_running_marks: false,
        });
        Some(())
    }

    pub(super) fn jump(
        &mut self,
        actor: ActorId,
        montage: MontageId,
        section: &str,
        queued: bool,
    ) -> Option<()> {
        let (now, section) = (self.view.now(), self.library.montage(montage)?.section(section)?);
        let serial =
            self.abilities(actor)?.montages.iter().find(|playing| playing.montage == montage)?.serial;
        let playing = self.playing_mut(actor, serial)?;
        if queued {
            (playing.queued, playing.is_blending_out) = (Some(section), false);
        } else {
            playing.enter(section, now);
        }
        Some(())
    }

    /// For montages that have just started or jumped, at the end of one of `handle`'s flows. One whose ability is in
    /// the middle of another flow is left for the end of that.
    pub(super) fn run_new_marks(&mut self, handle: AbilityHandle) -> Option<()> {
        loop {
            let abilities = self.abilities(handle.actor)?;
            let is_in_mid_flow = |playing: &Playing| {
                let task = abilities.tasks.get(playing.task);
                let instance = task.and_then(|task| abilities.instances.get(task.instance));
                instance.is_some_and(|instance| instance.flows > u32::from(instance.serial == handle.serial))
            };
            let is_new = |playing: &&Playing| playing.due.is_none() && !playing.is_running_marks;
            let serial =
                abilities.montages.iter().filter(is_new).find(|playing| !is_in_mid_flow(playing))?.serial;
            self.playing_mut(handle.actor, serial)?.is_running_marks = true;
            self.run_marks(handle.actor, serial);
        }
    }

    /// Runs the marks that are due, and schedules the next. They share one budget, so a restart at 0 comes to an end.
    pub(super) fn run_marks(&mut self, actor: ActorId, serial: u64) -> Option<()> {
        let (now, library) = (self.view.now(), self.library);
        loop {
            let playing = self.playing_mut(actor, serial)?;
            let (definition, cause) = (library.montage(playing.montage)?, Some(playing.cause));
            let (due, mark) = playing.next_mark(definition)?;
            (playing.due, playing.is_running_marks) = (Some(due).filter(|due| *due > now), due <= now);
            if due > now {
                self.schedule.enter(Phase::Task, actor, serial, &self.view.actors);
                return Some(());
            }
            playing.mark += 1;
            let task = TaskHandle { actor, serial: playing.task };
            if self.spend(&Frame { cause, ..Frame::new(actor, actor) }) {
                self.pass_mark(actor, serial, definition, mark);
            } else {
                // Its ability may be waiting for a notify that will now never come.
                self.at_task(task, cause).into_iter().for_each(|at| self.give_up(at));
                self.stop_montage(actor, serial, MontageEnd::Cancelled, cause);
            }
        }
    }

    fn pass_mark(&mut self, actor: ActorId, serial: u64, definition: &MontageDef, mark: Mark) -> Option<()> {
        let now = self.view.now();
        let playing = self.playing_mut(actor, serial)?;
        let (section, montage, cause) =
            (&definition.sections[playing.section], playing.montage, Some(playing.cause));
        let (task, next) = (TaskHandle { actor, serial: playing.task }, playing.queued.or(section.next));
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
                    let (section, start) = (Arc::clone(&section.name), section.start);
                    self.emit(Interest::ABILITIES, actor, cause, || EventKind::MontageSection {
                        montage,
                        section,
                        start,
                    });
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
                    Some(self.emit(Interest::ABILITIES, actor, cause, || EventKind::MontageBlendingOut {
                        montage,
                    }));
                self.wake(task, false, cause, |engine, at| engine.leave(at, "blend_out"));
            }
            Mark::End => match next {
                Some(next) => playing.enter(next, now),
                None => self.stop_montage(actor, serial, MontageEnd::Completed, cause),
            },
            Mark::Open(_) | Mark::Close(_) | Mark::BlendOut => {}
        }
        Some(())
    }

    fn cross_window(&mut self, task: TaskHandle, window: &WindowDef, opens: bool, cause: Option<EventId>) {
        self.hold_window_tags(task.actor, window, opens, cause);
        self.settle(cause);
        let event = if opens { window.on_begin } else { window.on_end };
        event.into_iter().for_each(|tag| self.send_notify(task, tag, 0.0, cause));
    }

    fn hold_window_tags(&mut self, actor: ActorId, window: &WindowDef, holds: bool, cause: Option<EventId>) {
        for tag in &window.grants {
            self.change_tag(actor, *tag, cause, if holds { TagCounts::grant } else { TagCounts::revoke });
        }
    }

    fn send_notify(&mut self, task: TaskHandle, tag: TagId, magnitude: f64, cause: Option<EventId>) {
        self.send_event(task.actor, tag, Payload::default().with_magnitude(magnitude), cause);
        self.wake(task, false, cause, |engine, at| {
            engine.put(at, "tag", || PinValue::Tag(Some(tag)));
            engine.put(at, "magnitude", || PinValue::Number(magnitude));
            engine.leave(at, "notify");
        });
    }

    pub(crate) fn stop_montage(
        &mut self,
        actor: ActorId,
        serial: u64,
        end: MontageEnd,
        cause: Option<EventId>,
    ) {
        let Some(playing) = self.abilities_mut(actor).and_then(|abilities| abilities.montages.remove(serial))
        else {
            return;
        };
        let (montage, task) = (playing.montage, TaskHandle { actor, serial: playing.task });
        let cause =
            Some(self.emit(Interest::ABILITIES, actor, cause, || EventKind::MontageEnded { montage, end }));
        let windows = self.library.montage(montage).map_or(&[][..], |definition| &definition.windows);
        for window in playing.open_windows.iter().filter_map(|window| windows.get(*window)) {
            self.cross_window(task, window, false, cause);
        }
        let Some(at) = self.at_task(task, cause) else { return };
        let may_be_late =
            matches!(at.node.written, Some(Node::PlayMontage { interrupt_after_blend_out: true, .. }));
        let exit = match end {
            MontageEnd::Cancelled => "cancelled",
            MontageEnd::Interrupted if may_be_late || !playing.is_blending_out => "interrupted",
            _ => "completed",
        };
        let is_cancelling =
            self.instance(at.handle).is_some_and(|instance| instance.stage == Stage::Cancelling);
        let stage = if is_cancelling { Stage::Cancelling } else { Stage::Running };
        self.wake_in(stage, task, true, cause, |engine, at| engine.leave(at, exit));
    }
}
