//! Lays one actor's events out on its tracks.

use std::collections::HashMap;

use gasworks_runtime::{
    AbilityHandle, AbilityId, ActorId, ClockId, CueId, CuePhase, Event, EventKind, Micros, MontageEnd,
    MontageId, ProjectileHandle, TagId, TaskHandle,
};

use super::recharges::{self, Countdown};
use super::tracks::{AbilityTracks, Mark, MarkKind, Span, Track, TrackKind, Tracks};
use crate::analysis::log::{aim_words, commit_words};
use crate::analysis::trace::Trace;
use crate::describe::caster::denial_reason;
use crate::describe::words::number;

type Slot = (AbilityId, Option<ActorId>);

/// A cue tag's row, and while it is on, its span and how many hold it.
#[derive(Clone, Copy)]
struct CueRow {
    row: usize,
    span: Option<usize>,
    holders: u32,
}

pub(super) struct TrackBuilder<'a> {
    trace: &'a Trace,
    pub tracks: Tracks,
    countdowns: HashMap<Slot, Countdown>,
    /// Of the clocks that have left the rate of 1.
    rates: HashMap<ClockId, f64>,
    activations: HashMap<AbilityHandle, (Slot, usize)>,
    tasks: HashMap<TaskHandle, (Slot, usize)>,
    projectiles: HashMap<ProjectileHandle, (Slot, usize)>,
    /// The item of each ability's activation that ran a node last, since a launch names no activation.
    items: HashMap<AbilityId, Option<ActorId>>,
    cues: HashMap<TagId, CueRow>,
    /// The tag that each cue asset last played for.
    played: HashMap<CueId, TagId>,
}

impl<'a> TrackBuilder<'a> {
    pub fn new(trace: &'a Trace) -> Self {
        let (tracks, countdowns, rates, activations, tasks, projectiles, items, cues, played) =
            Default::default();
        Self { trace, tracks, countdowns, rates, activations, tasks, projectiles, items, cues, played }
    }

    pub fn take(&mut self, event: &Event) {
        self.take_ability(event);
        self.take_projectile(event);
        self.take_montage(event);
        self.take_cue(event);
    }

    fn ability(&mut self, slot @ (ability, item): Slot) -> &mut AbilityTracks {
        self.tracks.abilities.entry(slot).or_insert_with(|| {
            let item = item.map(|item| format!(" ({})", self.trace.actor_name(item))).unwrap_or_default();
            // An effect's `Launch` step needs no ability.
            let name =
                if ability == AbilityId::NONE { "No ability" } else { self.trace.library.name(ability) };
            AbilityTracks::new(&format!("{name}{item}"))
        })
    }

    fn take_ability(&mut self, event: &Event) -> Option<()> {
        let (trace, at) = (self.trace, event.at.seconds());
        match &event.kind {
            EventKind::Activated { ability, handle, item, level, targets, .. } => {
                let detail = format!("level {}{}", number(*level), aim_words(trace, targets));
                let place = self.ability((*ability, *item)).activations.open(at, String::new(), detail);
                self.activations.insert(*handle, ((*ability, *item), place));
            }
            EventKind::Committed { handle, cost, cooldown, .. } => {
                let (slot, place) = *self.activations.get(handle)?;
                let track = &mut self.ability(slot).activations;
                let (label, row) = (commit_words(*cost, *cooldown).to_owned(), track.spans[place].row);
                track.marks.push(Mark { at, kind: MarkKind::Commit, label, row });
            }
            EventKind::Ended { handle, cancelled, .. } => {
                let (slot, place) = self.activations.remove(handle)?;
                self.ability(slot).activations.close(place, at, cancelled.then_some("cancelled"));
            }
            EventKind::Denied { ability, item, reason, at_commit, .. } => {
                let when = if *at_commit { "at commit: " } else { "" };
                let label = format!("{when}{}", denial_reason(*reason, &trace.library));
                self.ability((*ability, *item)).denials.marks.push(Mark {
                    at,
                    kind: MarkKind::Denial,
                    label,
                    row: 0,
                });
            }
            EventKind::Buffered { ability, item, until, .. } => {
                let tracks = self.ability((*ability, *item));
                tracks.buffered.push((at, until.seconds()));
                // It takes the place of the denial that it follows.
                let marks = &mut tracks.denials.marks;
                let denial = marks.pop_if(|last| last.at == at && last.kind == MarkKind::Denial);
                let why = denial.map(|denial| format!(": {}", denial.label)).unwrap_or_default();
                let label = format!("buffered until {} s{why}", number(until.seconds()));
                marks.push(Mark { at, kind: MarkKind::Buffered, label, row: 0 });
            }
            EventKind::NodeRan { handle, .. } => {
                let ((ability, item), _) = *self.activations.get(handle)?;
                self.items.insert(ability, item);
            }
            EventKind::TaskStarted { handle, task, node, .. } => {
                let (slot, _) = *self.activations.get(handle)?;
                let title = trace.library.node_title(*node)?;
                let place = self.ability(slot).tasks.open(at, title, String::new());
                self.tasks.insert(*task, (slot, place));
            }
            EventKind::TaskEnded { task, .. } => {
                let (slot, place) = self.tasks.remove(task)?;
                self.ability(slot).tasks.close(place, at, None);
            }
            EventKind::CooldownChanged { ability, item, charges, next, left, .. } => {
                let slot = (*ability, *item);
                recharge(self.ability(slot), at, *charges, *next);
                // In an advance of several turns, the next charge counts from where the last came back. A client is
                // told only of the outcome.
                let overshoot = match self.countdowns.remove(&slot) {
                    Some(earlier) if trace.client.is_none() => earlier.left.min(0.0),
                    _ => 0.0,
                };
                if let Some(left) = left {
                    let clock = trace.library.cooldown_clock(*ability);
                    let left = left.seconds() + overshoot;
                    self.countdowns
                        .insert(slot, Countdown { clock, charges: *charges, left, since: event.at });
                    if *next == Some(Micros::NEVER) {
                        self.relabel(slot);
                    }
                }
            }
            EventKind::RateChanged { clock, rate, .. } => {
                let old = self.rates.insert(*clock, *rate).unwrap_or(1.0);
                self.count_down(*clock, event.at, |own| {
                    ((event.at - own.since).seconds() * old).min(own.left)
                });
            }
            EventKind::Advanced { clock, by, .. } => self.count_down(*clock, event.at, |_| *by),
            EventKind::Despawned => {
                for track in self.tracks.abilities.values_mut().map(|ability| &mut ability.cooldown) {
                    track.running().into_iter().for_each(|place| track.close(place, at, None));
                }
            }
            _ => {}
        }
        Some(())
    }

    /// Takes what has `passed` off each cooldown that runs on a clock.
    fn count_down(&mut self, clock: ClockId, now: Micros, passed: impl Fn(&Countdown) -> f64) {
        let mut slots = Vec::new();
        for (slot, countdown) in self.countdowns.iter_mut().filter(|(_, own)| own.clock == clock) {
            countdown.left -= passed(countdown);
            countdown.since = now;
            slots.push(*slot);
        }
        for slot in slots {
            self.relabel(slot);
        }
    }

    /// Begins a new part on a cooldown's bar, unless it is about to end.
    fn relabel(&mut self, slot: Slot) {
        let countdown = self.countdowns[&slot];
        let rate = self.rates.get(&countdown.clock).copied().unwrap_or(1.0);
        let words = countdown.words(&self.trace.library, rate);
        let track = &mut self.ability(slot).cooldown;
        if countdown.left > 0.0
            && let Some(span) = track.running()
        {
            track.spans[span].label(countdown.since.seconds(), words);
        }
    }

    fn take_projectile(&mut self, event: &Event) -> Option<()> {
        let at = event.at.seconds();
        match &event.kind {
            EventKind::Launched { projectile, ability, .. } => {
                let slot = (*ability, self.items.get(ability).copied().flatten());
                let place = self.ability(slot).projectiles.open(at, String::new(), "in flight".to_owned());
                self.projectiles.insert(*projectile, (slot, place));
            }
            EventKind::Struck { projectile, target, .. } => {
                let (slot, place) = *self.projectiles.get(projectile)?;
                let label = format!("hits {}", self.trace.actor_name(*target));
                let track = &mut self.ability(slot).projectiles;
                track.marks.push(Mark { at, kind: MarkKind::Hit, label, row: track.spans[place].row });
            }
            EventKind::ProjectileEnded { projectile, .. } => {
                let (slot, place) = self.projectiles.remove(projectile)?;
                self.ability(slot).projectiles.close(place, at, None);
            }
            _ => {}
        }
        Some(())
    }

    fn playing(&mut self, montage: MontageId) -> Option<&mut Span> {
        self.tracks.montages.get_mut(&montage)?.spans.last_mut()
    }

    fn take_montage(&mut self, event: &Event) -> Option<()> {
        let (library, at) = (&self.trace.library, event.at.seconds());
        match &event.kind {
            EventKind::MontageStarted { montage, rate, .. } => {
                let new = || Track::new(TrackKind::Montage, library.name(*montage));
                let detail = format!("rate {}", number(*rate));
                self.tracks.montages.entry(*montage).or_insert_with(new).open(at, String::new(), detail);
            }
            EventKind::MontageSection { montage, section, .. } => {
                let span = self.playing(*montage)?;
                span.label(at, section.to_string());
                span.fades = None;
            }
            EventKind::MontageRate { montage, .. } => {
                self.playing(*montage)?.detail = "changing rate".to_owned()
            }
            EventKind::MontageBlendingOut { montage, .. } => self.playing(*montage)?.fades = Some(at),
            EventKind::MontageEnded { montage, end, .. } => {
                let cut = match end {
                    MontageEnd::Completed => None,
                    MontageEnd::Interrupted => Some("interrupted"),
                    _ => Some("cancelled"),
                };
                let track = self.tracks.montages.get_mut(montage)?;
                track.close(track.running()?, at, cut);
            }
            EventKind::Sent { tag, .. } => {
                let EventKind::MontageStarted { montage, .. } = self.trace.event(event.cause?)?.kind else {
                    return None;
                };
                let label = format!("notify {}", library.name(*tag));
                self.tracks.montages.get_mut(&montage)?.marks.push(Mark {
                    at,
                    kind: MarkKind::Notify,
                    label,
                    row: 0,
                });
            }
            _ => {}
        }
        Some(())
    }

    fn take_cue(&mut self, event: &Event) -> Option<()> {
        let at = event.at.seconds();
        match &event.kind {
            EventKind::Cue { tag, phase, .. } => {
                let track = self.tracks.cues.get_or_insert_with(|| Track::new(TrackKind::Cues, "Cues"));
                let cue = self.cues.entry(*tag).or_insert_with(|| CueRow {
                    row: track.take_row(),
                    span: None,
                    holders: 0,
                });
                let (label, row) = (self.trace.library.name(*tag).to_owned(), cue.row);
                match phase {
                    CuePhase::Executed => track.marks.push(Mark { at, kind: MarkKind::Burst, label, row }),
                    CuePhase::OnActive if cue.holders > 0 => cue.holders += 1,
                    CuePhase::OnActive => {
                        (cue.span, cue.holders) = (Some(track.spans.len()), 1);
                        track.spans.push(Span {
                            start: at,
                            labels: vec![(at, label)],
                            row,
                            ..Span::default()
                        });
                    }
                    CuePhase::Removed => {
                        cue.holders = cue.holders.checked_sub(1)?;
                        track.spans[cue.span?].end = (cue.holders == 0).then_some(at);
                    }
                    _ => {}
                }
            }
            EventKind::CueTakenBack { tag, phase: CuePhase::OnActive, .. } => {
                let cue = self.cues.get_mut(tag)?;
                cue.holders = cue.holders.checked_sub(1)?;
                self.tracks.cues.as_mut()?.spans[cue.span?].end = (cue.holders == 0).then_some(at);
            }
            EventKind::CuePlayed { cue, parameters, .. } => drop(self.played.insert(*cue, parameters.sent)),
            EventKind::CueDestroyed { cue, .. } => {
                let place = self.cues.get(self.played.get(cue)?)?.span?;
                let span = &mut self.tracks.cues.as_mut()?.spans[place];
                let removed = span.end.filter(|end| *end < at)?;
                (span.fades, span.end) = (span.fades.or(Some(removed)), Some(at));
            }
            _ => {}
        }
        Some(())
    }
}

/// One span lasts until every charge is back, and has a part for each change.
fn recharge(ability: &mut AbilityTracks, at: f64, charges: u32, next: Option<Micros>) {
    ability.charges.pop_if(|(last, _)| *last == at);
    ability.charges.push((at, charges));
    let track = &mut ability.cooldown;
    let Some(next) = next else {
        return track.running().into_iter().for_each(|place| track.close(place, at, None));
    };
    let place = track.running().unwrap_or_else(|| track.open(at, String::new(), String::new()));
    if next != Micros::NEVER {
        track.spans[place].label(at, recharges::words(charges, &format!("at {} s", number(next.seconds()))));
    }
}
