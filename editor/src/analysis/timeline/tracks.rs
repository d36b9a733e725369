//! The lanes of abilities and of what they set going. Each is spans and marks with their words, so that the window
//! and the picture draw them alike. Times are in seconds.

use std::collections::{BTreeMap, BTreeSet};

use gasworks_runtime::{AbilityId, ActorId, MontageId};

use super::Fold;
use crate::describe::words::number;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TrackKind {
    Ability,
    Denials,
    Tasks,
    Cooldown,
    Projectiles,
    Montage,
    Cues,
    /// A client's.
    Predictions,
}

impl TrackKind {
    /// For a track that lies under its ability's, what it is called there.
    pub fn part_name(self) -> Option<&'static str> {
        match self {
            Self::Denials => Some("denied"),
            Self::Tasks => Some("tasks"),
            Self::Cooldown => Some("cooldown"),
            Self::Projectiles => Some("projectiles"),
            Self::Ability | Self::Montage | Self::Cues | Self::Predictions => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Span {
    pub start: f64,
    /// `None` if it outlasts the scenario.
    pub end: Option<f64>,
    /// What is written on it from each time on.
    pub labels: Vec<(f64, String)>,
    /// From when a montage blends out, or a cue lingers.
    pub fades: Option<f64>,
    /// How it was cut short, in a word.
    pub cut: Option<&'static str>,
    /// What more there is to say of it.
    pub detail: String,
    pub row: usize,
}

impl Span {
    /// Each label with the time from which and to which it holds.
    pub fn stretches(&self, end_of_time: f64) -> impl Iterator<Item = (f64, f64, &str)> {
        let ends = self.labels.iter().skip(1).map(|(at, _)| *at).chain([self.end.unwrap_or(end_of_time)]);
        self.labels.iter().zip(ends).map(|((from, label), to)| (*from, to, label.as_str()))
    }

    pub(super) fn label(&mut self, at: f64, label: String) {
        self.labels.pop_if(|(last, _)| *last == at);
        self.labels.push((at, label));
    }

    /// All that is known of it at a time. `fading` is what to call that part.
    pub fn words(&self, time: f64, fading: &str) -> String {
        let label = self.labels.iter().rfind(|(at, _)| *at <= time).map_or("", |(_, label)| label);
        let when = match self.end {
            Some(end) if end == self.start => format!("at {} s", number(end)),
            Some(end) => format!("{} to {} s", number(self.start), number(end)),
            None => format!("from {} s on", number(self.start)),
        };
        let fading = if self.fades.is_some_and(|fades| fades <= time) { fading } else { "" };
        let parts = [label, &self.detail, fading, &when, self.cut.unwrap_or_default()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    Commit,
    Denial,
    /// A press that was denied, but is kept.
    Buffered,
    Notify,
    Hit,
    Burst,
    Predicted,
    Confirmed,
    Rejected,
    Corrected,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub at: f64,
    pub kind: MarkKind,
    pub label: String,
    pub row: usize,
}

impl Mark {
    /// The others lie on a span, whose own label needs the room.
    pub fn is_labelled(&self) -> bool {
        matches!(
            self.kind,
            MarkKind::Denial
                | MarkKind::Buffered
                | MarkKind::Burst
                | MarkKind::Rejected
                | MarkKind::Corrected
        )
    }
}

#[derive(Clone, Debug)]
pub struct Track {
    pub kind: TrackKind,
    /// The ability's or montage's.
    pub name: String,
    pub spans: Vec<Span>,
    pub marks: Vec<Mark>,
    pub fold: Option<Fold>,
    rows: usize,
    free_rows: BTreeSet<usize>,
}

impl Track {
    pub(super) fn new(kind: TrackKind, name: &str) -> Self {
        let (spans, marks, free_rows) = Default::default();
        Self { kind, name: name.to_owned(), spans, marks, fold: None, rows: 0, free_rows }
    }

    pub fn rows(&self) -> usize {
        self.rows.max(1)
    }

    /// Such as `Fireball tasks`.
    pub fn title(&self) -> String {
        self.kind.part_name().map_or_else(|| self.name.clone(), |part| format!("{} {part}", self.name))
    }

    /// What is marked at a time, then what goes on then, in words.
    pub fn at(&self, time: f64) -> impl Iterator<Item = String> {
        let fading = if self.kind == TrackKind::Cues { "lingering" } else { "blending out" };
        let marks = self.marks.iter().filter(move |mark| mark.at == time).map(|mark| mark.label.clone());
        let spans = self
            .spans
            .iter()
            .filter(move |span| span.start <= time && span.end.is_none_or(|end| time <= end));
        marks.chain(spans.map(move |span| span.words(time, fading)))
    }

    /// For each row, when its spans and labelled marks begin, which is where the label before has to stop. Rows
    /// beyond `most` share the last.
    pub fn starts(&self, most: usize) -> Vec<Vec<f64>> {
        let mut rows = vec![Vec::new(); self.rows().min(most)];
        let marks = self.marks.iter().filter(|mark| mark.is_labelled()).map(|mark| (mark.row, mark.at));
        for (row, at) in self.spans.iter().map(|span| (span.row, span.start)).chain(marks) {
            rows[row.min(most - 1)].push(at);
        }
        rows.iter_mut().for_each(|starts| starts.sort_by(f64::total_cmp));
        rows
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty() && self.marks.is_empty()
    }

    pub(super) fn take_row(&mut self) -> usize {
        let row = self.free_rows.pop_first().unwrap_or(self.rows);
        self.rows = self.rows.max(row + 1);
        row
    }

    /// Gives the new span's place.
    pub(super) fn open(&mut self, start: f64, label: String, detail: String) -> usize {
        let row = self.take_row();
        self.spans.push(Span { start, labels: vec![(start, label)], detail, row, ..Span::default() });
        self.spans.len() - 1
    }

    pub(super) fn close(&mut self, place: usize, at: f64, cut: Option<&'static str>) {
        let span = &mut self.spans[place];
        (span.end, span.cut) = (Some(at), cut);
        self.free_rows.insert(span.row);
    }

    /// For a track whose spans never overlap.
    pub(super) fn running(&self) -> Option<usize> {
        self.spans.last().filter(|span| span.end.is_none()).map(|_| self.spans.len() - 1)
    }
}

#[derive(Clone, Debug)]
pub struct AbilityTracks {
    pub activations: Track,
    pub denials: Track,
    pub tasks: Track,
    pub projectiles: Track,
    pub cooldown: Track,
    /// How many are left from each time on.
    pub charges: Vec<(f64, u32)>,
    /// When a press was kept, and until when.
    pub buffered: Vec<(f64, f64)>,
}

impl AbilityTracks {
    pub(super) fn new(name: &str) -> Self {
        Self {
            activations: Track::new(TrackKind::Ability, name),
            denials: Track::new(TrackKind::Denials, name),
            tasks: Track::new(TrackKind::Tasks, name),
            projectiles: Track::new(TrackKind::Projectiles, name),
            cooldown: Track::new(TrackKind::Cooldown, name),
            charges: Vec::new(),
            buffered: Vec::new(),
        }
    }
}

/// One actor's.
#[derive(Clone, Debug, Default)]
pub struct Tracks {
    /// By ability and item.
    pub abilities: BTreeMap<(AbilityId, Option<ActorId>), AbilityTracks>,
    pub montages: BTreeMap<MontageId, Track>,
    /// With a row for each tag.
    pub cues: Option<Track>,
}

impl Tracks {
    /// Each ability with its parts under it, then the montages.
    pub fn of_abilities(&self) -> impl Iterator<Item = &Track> {
        let abilities = self.abilities.values().flat_map(|ability| {
            let parts = [&ability.denials, &ability.tasks, &ability.projectiles, &ability.cooldown];
            std::iter::once(&ability.activations).chain(parts.into_iter().filter(|part| !part.is_empty()))
        });
        abilities.chain(self.montages.values())
    }
}
