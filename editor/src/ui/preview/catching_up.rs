//! Keeps the run and the playhead up with the document and the clock.

use std::sync::Arc;

use gasworks_runtime::{Micros, NoHost};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::AssetKind;

use super::hand::Hand;
use super::pause::Pause;
use super::run::{Order, Played};
use super::{Preview, Run};
use crate::analysis::debugger::Breakpoints;
use crate::analysis::{quick_look, roster};
use crate::document::{Document, Gesture};
use crate::ui::jobs;

impl Preview {
    /// Replays if anything has changed, takes in a run that is ready, and moves the playhead.
    pub fn catch_up(
        &mut self,
        ctx: &egui::Context,
        document: &Document,
        gesture: Option<Gesture>,
        breakpoints: &Breakpoints,
    ) {
        let (serial, is_edited) = (self.serial, self.played != Some(document.revision()));
        let library = self.run.trace.library.clone();
        self.link.iter_mut().for_each(|link| link.catch_up(ctx, document));
        if gesture.is_some() && ctx.dragged_id().is_some() {
            self.drag = gesture;
        }
        let is_scrubbed = !self.is_at_end();
        if let Some(inspector) = &mut self.inspector {
            if is_scrubbed {
                inspector.stay();
            }
            (self.played, self.is_outdated) = (Some(document.revision()), false);
            inspector.poll(ctx).into_iter().for_each(|run| self.take_recorded(run));
        } else {
            self.next.take_if(|_| self.played.is_none());
            self.take_next(document);
            let end = self.run.trace.duration.seconds();
            // A step that was just played has lengthened the scenario already.
            let is_settled = !(self.is_working() || self.is_outdated || is_edited);
            self.is_outdated |=
                self.is_playing && is_settled && self.hand.asks_for_time(&self.at_playhead, end);
            // Steps come thick and fast, and a run that each one cancelled would never be seen.
            let is_live = self.ahead.is_some() && self.is_playing;
            let waits = self.next.as_ref().is_some_and(|(playing, _)| is_live || playing.is_nearly_done());
            if (self.is_outdated || is_edited) && !waits {
                self.replay(ctx, document, gesture);
            }
        }
        let is_new_run = self.serial != serial;
        let is_there = self.took.is_some() || self.inspector.is_some();
        self.arrival.take_if(|_| is_there).into_iter().for_each(|time| self.seek(time));
        let has_sought = std::mem::take(&mut self.hand.has_sought);
        let is_stale =
            self.ahead.take_if(|_| has_sought || self.next.is_none()).is_some() || is_new_run || has_sought;
        if is_stale && self.ahead.is_none() && self.is_working() {
            self.at_playhead = self.run.trace.playback_at(Micros::from_seconds(self.playhead));
        }
        self.go_ahead();
        if let Some(time) = self.hand.beat.take() {
            self.play_for(time - self.playhead, breakpoints);
            self.is_playing = false;
        }
        if self.is_playing {
            self.play_for(f64::from(ctx.input(|input| input.stable_dt).min(0.25)) * self.speed, breakpoints);
        }
        self.playhead = self.playhead.min(self.end());
        let now = Micros::from_seconds(self.playhead);
        let now = if self.ahead.is_some() { now } else { now.min(self.run.trace.end()) };
        let has_moved = is_stale || self.is_playing || self.at_playhead.world().now() != now;
        if has_moved {
            // Playing on is less work than playing again from a keyframe, much less so with a network.
            if self.ahead.is_some() || (self.is_playing && !is_stale && self.at_playhead.world().now() <= now)
            {
                let _known_from_the_run = self.at_playhead.play_until(now, &mut NoHost);
            } else {
                self.at_playhead = self.run.trace.playback_at(now);
            }
            self.listen_ahead();
            self.present = roster::present(&self.at_playhead, self.run.trace.scenario());
            ctx.request_repaint();
        }
        if let Some(mut answer) = self.answer.take_if(|answer| has_moved || is_edited || answer.is_new) {
            answer.catch_up(self, document, is_new_run || is_edited);
            self.answer = Some(answer).filter(|answer| answer.question.actor(&self.run.trace).is_some());
            ctx.request_repaint();
        }
        // The old run may have been the last to hold all that the tests had compiled.
        if is_new_run && jobs::is_large(document) {
            jobs::discard(library);
        }
    }

    /// A playhead at the end stays at the end, which is how a running game is followed.
    fn take_recorded(&mut self, run: Run) {
        let follows = self.is_at_end();
        let time = if follows {
            run.timeline.duration
        } else {
            self.playhead.max(run.timeline.start).min(run.timeline.duration)
        };
        (self.playhead, self.pause, self.run) = (time, Pause::default(), run);
        self.serial += 1;
    }

    fn play_for(&mut self, seconds: f64, breakpoints: &Breakpoints) {
        let from = Micros::from_seconds(self.playhead);
        let to = from + Micros::from_seconds(seconds);
        let stops = |path: &str, node: &str| breakpoints.iter().any(|set| set.0 == path && set.1 == node);
        let stop = self.pause.run_to(&self.run.trace, from, to, stops);
        self.playhead = stop.unwrap_or(to).seconds();
        self.is_playing = stop.is_none() && self.playhead < self.end();
    }

    fn replay(&mut self, ctx: &egui::Context, document: &Document, gesture: Option<Gesture>) {
        let played = self.played.replace(document.revision());
        if played.is_none() {
            (self.hand, self.took) = (Hand::default(), None);
        }
        // While a formula is half typed, the time axis stays as it was.
        let is_half_typed = |file: &AssetFile| {
            played.is_some_and(|old| old != document.revision())
                && self.took.is_some()
                && matches!(file.kind(), AssetKind::Effect | AssetKind::Ability)
                && document.checked().has_errors_in(file.path())
        };
        let subject =
            self.subject(document).map(|file| if is_half_typed(file) { &self.run.trace.file } else { file });
        let player = || self.hand.caster.as_deref().unwrap_or(quick_look::SOURCE).to_owned();
        let order = Order {
            library: document.library().clone(),
            subject: subject.cloned(),
            level: self.level,
            build: self.builds.of(self.subject.as_deref().unwrap_or_default()),
            tries: self.tries().iter().map(|tried| tried.amendment.clone()).collect(),
            network: self.network.map(|network| (network, player())),
            overtime: self.hand.overtime,
            is_running: self.is_playing,
        };
        let playing = order.start(ctx, jobs::is_large(document), self.took.unwrap_or_default());
        let is_ready = playing.is_ready;
        (self.next, self.is_outdated) = (Some((playing, gesture)), false);
        if is_ready {
            self.take_next(document);
        } else if played.is_none() {
            // Another subject's run must not pass for this one's.
            std::mem::replace(&mut self.run, Run::of_nothing(document.library())).discard();
            self.ghost = None;
            self.serial += 1;
            self.seek(0.0);
        }
    }

    fn take_next(&mut self, document: &Document) {
        let ready = self.next.as_ref().and_then(|(playing, gesture)| Some((playing.take()?, *gesture)));
        let Some((Played { mut run, overtime, took }, gesture)) = ready else { return };
        if gesture.is_some() && gesture == self.drag && self.took.is_some() {
            Arc::make_mut(&mut run.timeline).keep_order_of(&self.run.timeline);
        }
        (self.next, self.hand.overtime, self.serial) = (None, overtime, self.serial + 1);
        self.pause.carry_over(&self.run.trace, &run.trace);
        let old = std::mem::replace(&mut self.run, run);
        let continues_gesture = std::mem::replace(&mut self.gesture, gesture) == gesture && gesture.is_some();
        if self.took.replace(took).is_none() {
            // Where most is to be seen: at the last step but one, before an overflow or a removal undoes the rest.
            let mut steps: Vec<Micros> = self.run.trace.outcomes.iter().map(|outcome| outcome.at).collect();
            steps.dedup();
            // An ability is shown from its start, where the designer's own key can take over.
            steps.retain(|_| self.subject(document).is_none_or(|file| file.kind() != AssetKind::Ability));
            self.ghost = None;
            self.seek(steps.get(steps.len().saturating_sub(2)).map_or(0.0, |at| at.seconds()));
        } else if self.is_playing && self.hand.is_playing && self.hand.steering.is_some() {
            // The run before the last turn is no use to compare with.
            self.ghost = None;
        } else if !continues_gesture && old.left_out.is_empty() {
            self.ghost = Some(Arc::clone(&old.timeline));
        }
        old.discard();
    }
}
