//! Which lanes are folded away: passives that do nothing in a run, and plumbing.

use std::collections::HashSet;

use gasworks_runtime::{
    AbilityId, ActorId, AttributeId, EffectId, Event, EventId, EventKind, Library, Micros, TagId,
};

use super::{AbilityTracks, ActorLanes, Timeline};
use crate::analysis::trace::Trace;

/// Why a lane is folded away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// Its actor came with it, and nothing has happened to it since.
    Idle,
    /// Its display is `hidden`, or it is a tag that only such effects grant.
    Hidden,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Attribute(AttributeId),
    Effect(EffectId),
    Tag(TagId),
    Ability(AbilityId),
    Cues,
}

/// What a run did, apart from setting its actors up.
#[derive(Default)]
struct Activity {
    busy: HashSet<(ActorId, Subject)>,
    /// The tags that something other than a hidden effect gave.
    seen_tags: HashSet<(ActorId, TagId)>,
}

impl Activity {
    fn of(trace: &Trace) -> Self {
        let steps: HashSet<EventId> = trace.outcomes.iter().map(|outcome| outcome.events.start).collect();
        let mut activity = Self::default();
        let mut setting_up = HashSet::new();
        let mut now = Micros::ZERO;
        let mut tick = None;
        for event in &trace.events {
            let is_play = steps.contains(&event.id) || matches!(event.kind, EventKind::Committed { .. });
            if !setting_up.is_empty() && (event.at != now || is_play) {
                setting_up.clear();
            }
            now = event.at;
            match event.kind {
                EventKind::Spawned => _ = setting_up.insert(event.actor),
                // A tick counts only by what it causes, so regeneration at full health is idle.
                EventKind::Ticked { effect, .. } => tick = Some((event.id, event.actor, effect)),
                EventKind::Executed { amount: 0.0, .. } => {}
                _ => {
                    if let Some((id, actor, effect)) = tick
                        && event.cause == Some(id)
                    {
                        activity.busy.insert((actor, Subject::Effect(effect)));
                    }
                    activity.take(trace, event, setting_up.contains(&event.actor));
                }
            }
        }
        activity
    }

    fn take(&mut self, trace: &Trace, event: &Event, is_set_up: bool) {
        use EventKind::*;
        if let TagChanged { tag, count: 1.., .. } = event.kind
            && !is_from_hidden_effect(trace, event)
        {
            self.seen_tags.insert((event.actor, tag));
        }
        let subject = match event.kind {
            // A game may strike in the instant in which it spawns.
            Executed { attribute, .. } => Subject::Attribute(attribute),
            AttributeChanged { attribute, .. } if event.cause.is_none() => Subject::Attribute(attribute),
            Applied { effect, handle: None, .. } | Applied { effect, ends: Some(_), .. } => {
                Subject::Effect(effect)
            }
            _ if is_set_up => return,
            AttributeChanged { attribute, .. } => Subject::Attribute(attribute),
            TagChanged { tag, .. } => Subject::Tag(tag),
            Applied { effect, .. }
            | Refused { effect, .. }
            | Altered { effect, .. }
            | VarSet { effect, .. }
            | Reacted { effect, .. }
            | Inhibited { effect, .. }
            | Resumed { effect, .. }
            | Removed { effect, .. } => Subject::Effect(effect),
            Activated { ability, .. } => Subject::Ability(ability),
            Cue { .. } => Subject::Cues,
            _ => return,
        };
        self.busy.insert((event.actor, subject));
    }

    fn fold(&self, library: &Library, actor: ActorId, lanes: &mut ActorLanes) {
        let idle = |subject| (!self.busy.contains(&(actor, subject))).then_some(Fold::Idle);
        for (id, lane) in &mut lanes.attributes {
            lane.fold = idle(Subject::Attribute(*id));
        }
        for (id, lane) in &mut lanes.effects {
            let is_hidden = library.display(*id).is_hidden();
            lane.fold = if is_hidden { Some(Fold::Hidden) } else { idle(Subject::Effect(*id)) };
        }
        for (id, lane) in &mut lanes.tags {
            let is_hidden = !self.seen_tags.contains(&(actor, *id));
            lane.fold = if is_hidden { Some(Fold::Hidden) } else { idle(Subject::Tag(*id)) };
        }
        for ((id, _), tracks) in &mut lanes.tracks.abilities {
            let is_hidden = *id != AbilityId::NONE && library.display(*id).is_hidden();
            let fold = match is_hidden {
                true => Some(Fold::Hidden),
                false if only_waits(tracks) => idle(Subject::Ability(*id)),
                false => None,
            };
            let AbilityTracks { activations, denials, tasks, projectiles, cooldown, .. } = tracks;
            for track in [activations, denials, tasks, projectiles, cooldown] {
                track.fold = fold;
            }
        }
        if let Some(cues) = &mut lanes.tracks.cues {
            cues.fold = idle(Subject::Cues).filter(|_| cues.marks.is_empty());
        }
    }
}

/// Whether an ability did nothing after the instant in which it started.
fn only_waits(tracks: &AbilityTracks) -> bool {
    let [first] = &tracks.activations.spans[..] else { return false };
    let mut spans = tracks.tasks.spans.iter().chain([first]);
    spans.all(|span| span.start == first.start && span.end.is_none_or(|end| end == first.start))
        && tracks.activations.marks.is_empty()
        && [&tracks.denials, &tracks.projectiles, &tracks.cooldown].iter().all(|track| track.is_empty())
}

fn is_from_hidden_effect(trace: &Trace, event: &Event) -> bool {
    use EventKind::*;
    match event.cause.and_then(|cause| trace.event(cause)).map(|cause| &cause.kind) {
        Some(Applied { effect, .. } | Resumed { effect, .. } | Removed { effect, .. }) => {
            trace.library.display(*effect).is_hidden()
        }
        _ => false,
    }
}

pub(super) fn mark(timeline: &mut Timeline, trace: &Trace) {
    let activity = Activity::of(trace);
    for (actor, place) in &timeline.places {
        activity.fold(&trace.library, *actor, &mut timeline.actors[*place]);
    }
}
