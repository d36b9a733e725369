//! What a run hit, which leads the timeline.

use std::collections::HashSet;

use gasworks_runtime::{ActorId, AttributeId, Event, EventKind, Library};

use super::Timeline;
use crate::analysis::trace::Trace;

/// An actor's attribute. It goes by names, so that its place can outlast an edit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hit {
    pub actor: String,
    pub attribute: String,
}

/// The most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    WoundedByAnother,
    DrainedByAnother,
    ChangedByAnother,
    Wounded,
}

pub fn is_health(library: &Library, attribute: AttributeId) -> bool {
    library.name(attribute).rsplit('.').next() == Some("Health")
}

fn hit_in(trace: &Trace, event: &Event) -> Option<(AttributeId, Kind)> {
    let EventKind::AttributeChanged { attribute, old_current, current, .. } = event.kind else { return None };
    let (source, is_executed) = match event.cause.and_then(|cause| trace.event(cause)).map(|it| &it.kind) {
        Some(EventKind::Spawned) => return None,
        Some(EventKind::Executed { source, .. }) => (*source, true),
        Some(EventKind::Applied { source, .. }) => (*source, false),
        _ => (event.actor, false),
    };
    let is_drop = current < old_current;
    let is_wound = is_drop && is_health(&trace.library, attribute);
    let kind = match (source != event.actor, is_wound) {
        (true, true) => Kind::WoundedByAnother,
        (true, false) if is_drop && is_executed => Kind::DrainedByAnother,
        (true, false) => Kind::ChangedByAnother,
        (false, true) => Kind::Wounded,
        (false, false) => return None,
    };
    Some((attribute, kind))
}

/// Those of the most telling kind that the run has, by when each first happened. Amounts play no part, so that tuning a
/// number does not reorder them. The first of a pack to be hit stands for it.
pub(super) fn of(timeline: &Timeline, trace: &Trace) -> Vec<Hit> {
    let mut best = Kind::Wounded;
    let mut hits = Vec::new();
    let mut known = HashSet::<(Result<&str, ActorId>, AttributeId)>::new();
    for event in &trace.events {
        let Some((attribute, kind)) = hit_in(trace, event) else { continue };
        let Some(actor) = timeline.of(event.actor) else { continue };
        let Some(lane) = actor.attributes.get(&attribute) else { continue };
        if kind > best || lane.is_meta || !lane.has_changed() {
            continue;
        }
        if kind < best {
            best = kind;
            hits.clear();
            known.clear();
        }
        if known.insert((trace.group(event.actor).ok_or(event.actor), attribute)) {
            hits.push(Hit { actor: actor.name.clone(), attribute: lane.name.clone() });
        }
    }
    hits
}

impl Timeline {
    /// Keeps what an earlier run hit in its order, and puts anything new after it.
    pub fn keep_order_of(&mut self, earlier: &Self) {
        let known: HashSet<&Hit> = earlier.hits.iter().collect();
        self.hits.retain(|hit| !known.contains(hit));
        self.hits.splice(..0, earlier.hits.iter().cloned());
    }
}
