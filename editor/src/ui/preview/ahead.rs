//! Play by hand does not wait for a long run to be made again. The playback on the stage takes the new steps at once,
//! and goes on ahead until a run has caught up with it.

use gasworks_runtime::{Event, Micros};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, Scenario, ScenarioStep};

use super::Preview;
use crate::analysis::amendment::{Amendment, take_over};
use crate::analysis::runaway::MAX_WORK;

/// For how many seconds the stage shows anything of an event.
const MEMORY: f64 = 3.0;
/// How far past the playhead it may go without another step.
const LEAD: f64 = 60.0;

pub(super) struct Ahead {
    scenario: Scenario,
    /// The latest, which no run has yet.
    events: Vec<Event>,
}

impl Preview {
    /// Call it before the playhead moves.
    pub(super) fn go_ahead(&mut self) {
        let steps = std::mem::take(&mut self.hand.fresh);
        if !self.is_working() || self.took.is_none() {
            return;
        }
        let is_live = self.is_playing && self.hand.is_playing;
        if steps.is_empty() && (self.ahead.is_some() || !is_live) {
            return;
        }
        let now = self.at_playhead.world().now();
        let Some(mut ahead) = self.ahead.take().or_else(|| self.set_off(now, &steps)) else { return };
        steps.iter().for_each(|step| Amendment::Step(step.clone()).apply(&mut ahead.scenario));
        ahead.scenario.duration = ahead.scenario.duration.max(now.seconds() + LEAD);
        let place = |new: &ScenarioStep| {
            ahead.scenario.steps.iter().rposition(|step| (step.at, &step.action) == (new.at, &new.action))
        };
        let added: Vec<usize> = steps.iter().filter_map(place).collect();
        let file = AssetFile::bare(self.run.trace.file.path(), Asset::Scenario(ahead.scenario.clone()));
        self.at_playhead.amend(&file, &added, MAX_WORK);
        self.ahead = Some(ahead);
    }

    fn set_off(&mut self, now: Micros, steps: &[ScenarioStep]) -> Option<Ahead> {
        let mut scenario = self.run.trace.scenario()?.clone();
        // A late step is in no run, and a longer scenario must not bring it in.
        let end = Micros::from_seconds(scenario.duration);
        scenario.steps.retain(|step| Micros::from_seconds(step.at) <= end);
        let played = self.tries().iter().filter_map(|tried| tried.amendment.as_played()).count();
        if let Some(first) = steps.first().filter(|_| played == steps.len()) {
            take_over(&mut scenario, first);
        }
        self.at_playhead.drain_events().for_each(drop);
        let mut events: Vec<Event> = self.run.trace.recent(now, MEMORY).cloned().collect();
        events.reverse();
        Some(Ahead { scenario, events })
    }

    /// Call it after the playhead has moved.
    pub(super) fn listen_ahead(&mut self) {
        let Some(Ahead { events, .. }) = &mut self.ahead else { return };
        let now = self.at_playhead.world().now();
        events.extend(self.at_playhead.drain_events());
        events.drain(..events.partition_point(|event| (now - event.at).seconds() > MEMORY));
    }

    /// The events of the last `seconds` up to the playhead, in the view that is shown, latest first.
    pub(super) fn recent(&self, seconds: f64) -> impl Iterator<Item = &Event> {
        let (now, trace) = (self.at_playhead.world().now(), self.seen_trace());
        let events = match &self.ahead {
            Some(ahead) if trace.client.is_none() => &ahead.events,
            _ => trace.until(now),
        };
        events.iter().rev().take_while(move |event| (now - event.at).seconds() <= seconds)
    }

    /// How far the playhead can go.
    pub(super) fn end(&self) -> f64 {
        if self.ahead.is_some() { self.at_playhead.duration().seconds() } else { self.run.timeline.duration }
    }
}
