//! The members of a pack, or the spawns of one template, which share a lane until it is unfolded.

use std::collections::HashMap;

use gasworks_runtime::{ActorId, EventKind};

use super::{AttributeLane, Point};
use crate::analysis::trace::Trace;

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    /// Places among the timeline's actors.
    pub members: Vec<usize>,
    /// How many of them are in the world.
    pub count: AttributeLane,
}

/// In the order in which they first appear. `actors` are those that have lanes.
pub(super) fn of(trace: &Trace, actors: &[ActorId]) -> Vec<Group> {
    let (mut groups, mut by_name) = (Vec::<Group>::new(), HashMap::new());
    for (place, name) in actors.iter().enumerate().filter_map(|(place, id)| Some((place, trace.group(*id)?)))
    {
        let index = *by_name.entry(name).or_insert(groups.len());
        if index == groups.len() {
            let count = AttributeLane { name: "how many".to_owned(), ..AttributeLane::default() };
            groups.push(Group { name: name.to_owned(), members: Vec::new(), count });
        }
        groups[index].members.push(place);
    }
    for event in &trace.events {
        let change = match event.kind {
            EventKind::Spawned => 1.0,
            EventKind::Despawned => -1.0,
            _ => continue,
        };
        let Some(index) = trace.group(event.actor).and_then(|name| by_name.get(name)) else { continue };
        let lane = &mut groups[*index].count;
        let count = lane.points.last().map_or(0.0, |last| last.current) + change;
        lane.set(Point { at: event.at.seconds(), base: count, current: count }, false);
    }
    groups
}
