//! What a networked scenario's clients saw, predicted, sent and received.

use std::collections::HashMap;

use gasworks_runtime::scenario::Transmission;
use gasworks_runtime::{CuePhase, EventKind};

use super::{Mark, MarkKind, Timeline, Track, TrackKind};
use crate::analysis::log::describe;
use crate::analysis::trace::Trace;

#[derive(Clone, Debug)]
pub struct ClientLanes {
    pub name: String,
    pub is_owner: bool,
    pub timeline: Timeline,
    /// A span for each input, from its prediction to the server's answer.
    pub predictions: Track,
    pub traffic: Traffic,
}

impl ClientLanes {
    pub(super) fn new(trace: &Trace) -> Self {
        let name = trace.client.clone().unwrap_or_default();
        Self {
            is_owner: trace.scenario().is_some_and(|scenario| scenario.owners().contains(&name.as_str())),
            timeline: Timeline::new(trace),
            predictions: predictions(trace),
            traffic: Traffic::new(&trace.traffic, trace.end().seconds()),
            name,
        }
    }
}

fn predictions(trace: &Trace) -> Track {
    let (mut track, mut waiting) = (Track::new(TrackKind::Predictions, "Predictions"), HashMap::new());
    for event in &trace.events {
        let at = event.at.seconds();
        let (kind, span) = match &event.kind {
            EventKind::Predicted { key, ability, .. } => {
                let name = trace.library.name(*ability).to_owned();
                let span =
                    waiting.entry(*key).or_insert_with(|| track.open(at, name, "unconfirmed".to_owned()));
                (MarkKind::Predicted, Some(*span))
            }
            EventKind::Confirmed { key, .. } => (MarkKind::Confirmed, waiting.remove(key)),
            EventKind::Rejected { key, .. } => (MarkKind::Rejected, waiting.remove(key)),
            EventKind::CueTakenBack { phase: CuePhase::WhileActive, .. } => continue,
            EventKind::Corrected { .. } | EventKind::CueTakenBack { .. } => (MarkKind::Corrected, None),
            _ => continue,
        };
        if let Some(span) = span.filter(|_| kind != MarkKind::Predicted) {
            track.close(span, at, None);
        }
        let row = span.map_or(0, |span| track.spans[span].row);
        track.marks.push(Mark { at, kind, label: describe(trace, event), row });
    }
    // Corrections have a row to themselves, under the inputs.
    let last = track.spans.iter().map(|span| span.row + 1).max().unwrap_or(0);
    if track.marks.iter().any(|mark| mark.kind == MarkKind::Corrected) {
        while track.take_row() < last {}
    }
    track.marks.iter_mut().filter(|mark| mark.kind == MarkKind::Corrected).for_each(|mark| mark.row = last);
    track
}

/// Bytes a second to a client, and from it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rate {
    pub down: f64,
    pub up: f64,
}

impl Rate {
    pub fn words(self) -> String {
        format!("{:.0} B/s down, {:.0} up", self.down, self.up)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Traffic {
    /// Over the whole run, with the packets that were lost.
    pub mean: Rate,
    /// Each from its time to the next one's.
    pub rates: Vec<(f64, Rate)>,
}

impl Traffic {
    const SHORTEST_STRETCH: f64 = 0.5;
    const MAX_STRETCHES: f64 = 400.0;

    fn new(packets: &[Transmission], duration: f64) -> Self {
        let count = (duration / Self::SHORTEST_STRETCH).floor().clamp(1.0, Self::MAX_STRETCHES);
        let (length, mut mean) = ((duration / count).max(Self::SHORTEST_STRETCH), Rate::default());
        let mut rates: Vec<_> =
            (0..count as usize).map(|index| (index as f64 * length, Rate::default())).collect();
        for packet in packets {
            let stretch = &mut rates[((packet.at.seconds() / length) as usize).min(count as usize - 1)].1;
            for (rate, seconds) in [(stretch, length), (&mut mean, length * count)] {
                *(if packet.is_upward { &mut rate.up } else { &mut rate.down }) +=
                    packet.bytes as f64 / seconds;
            }
        }
        Self { mean, rates }
    }

    pub fn at(&self, time: f64) -> Rate {
        self.rates.iter().rfind(|(from, _)| *from <= time).map(|(_, rate)| *rate).unwrap_or_default()
    }
}
