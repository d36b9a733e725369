//! A graph as it stood at a point in a run, read from the run's events.

use std::collections::{BTreeMap, BTreeSet};

use gasworks_runtime::{AbilityHandle, ActorId, Event, EventKind, Micros, NodeId, PinValue};
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::graph::ACTIVATED;

use super::trace::Trace;
use crate::describe::words::{counted, number};

/// How long a wire that was taken stays lit.
const AFTERGLOW: Micros = Micros::new(500_000);

/// Where the preview should pause: a file's path and a node's name. They are no part of the project.
pub type Breakpoints = BTreeSet<(String, String)>;

/// The state of one graph. Nodes and pins go by their names as the graph declares them.
#[derive(Clone, Debug, Default)]
pub struct Highlights {
    pub waiting: BTreeSet<String>,
    pub just_run: BTreeSet<String>,
    /// The wires just taken, by their places in the file.
    pub wires: BTreeSet<usize>,
    /// By node, pin, and whether that is an output, since an input may have the same name.
    pub values: BTreeMap<(String, String, bool), String>,
    pub paused_at: Option<String>,
}

fn file_of<'a>(trace: &'a Trace, kind: NameKind, name: &str) -> Option<&'a str> {
    let names = trace.library.checked().names();
    Some(&names.declared(kind)[names.find(kind, name).ok()? as usize].file)
}

/// The path of the file that a node is written in, and its name there.
fn place_of(trace: &Trace, node: NodeId) -> Option<(&str, &str)> {
    let info = trace.library.node(node)?;
    let file = match info.sub_graph() {
        Some(graph) => file_of(trace, NameKind::Graph, graph),
        None => file_of(trace, NameKind::Ability, trace.library.name(node.ability())),
    };
    Some((file?, info.name()))
}

/// The file and the name of the node that an event says flow has reached.
pub fn reached<'a>(trace: &'a Trace, event: &Event) -> Option<(&'a str, &'a str)> {
    match event.kind {
        EventKind::NodeRan { node, .. } => place_of(trace, node),
        EventKind::Activated { ability, .. } => {
            Some((file_of(trace, NameKind::Ability, trace.library.name(ability))?, ACTIVATED))
        }
        _ => None,
    }
}

/// The graph in the file at `path`, as the `caster`'s latest instance left it, or else anyone's.
/// `pause` is the place of an event that [`reached`] a node: nothing after it has happened yet.
pub fn highlights(
    trace: &Trace,
    path: &str,
    now: Micros,
    pause: Option<usize>,
    caster: Option<ActorId>,
) -> Highlights {
    let events = pause.and_then(|pause| trace.events.get(..=pause)).unwrap_or_else(|| trace.until(now));
    let paused = events.last().filter(|_| pause.is_some());
    let paused_at = paused.and_then(|event| reached(trace, event)).filter(|(file, _)| *file == path);
    let mut lights = Highlights { paused_at: paused_at.map(|(_, node)| node.to_owned()), ..<_>::default() };
    // A run may have many thousands of events, but they are about few nodes.
    let mut known = BTreeMap::new();
    let mut name_of = |node: NodeId| {
        let own = || place_of(trace, node).filter(|(file, _)| *file == path).map(|(_, name)| name);
        *known.entry(node).or_insert_with(own)
    };
    let visits = |event: &Event| match event.kind {
        EventKind::NodeRan { node, .. } => name_of(node).is_some(),
        _ => reached(trace, event).is_some_and(|(file, _)| file == path),
    };
    let Some(instance) = followed(events, visits, caster.filter(|_| paused_at.is_none())) else {
        return lights;
    };
    let events = &events[events.iter().rposition(|event| starts(event, instance)).unwrap_or(0)..];
    let (mut tasks, mut values) = (Vec::new(), BTreeMap::new());
    let glow = if pause.is_some() { Micros::ZERO } else { AFTERGLOW };
    for event in events {
        match &event.kind {
            EventKind::NodeRan { handle, node, wire, .. }
                if *handle == instance && event.at + glow >= now =>
            {
                if let Some(name) = name_of(*node) {
                    lights.just_run.insert(name.to_owned());
                    lights.wires.insert(*wire as usize);
                }
            }
            EventKind::PinSet { handle, node, pin, is_output, value, .. } if *handle == instance => {
                values.extend(name_of(*node).map(|name| ((*is_output, name, pin), value)));
            }
            EventKind::TaskStarted { handle, task, node, .. } if *handle == instance => {
                tasks.push((*task, *node));
            }
            EventKind::TaskEnded { task, .. } => tasks.retain(|(other, _)| other != task),
            _ => {}
        }
    }
    // A `Call` waits for as long as a node inside it does.
    let callers = |node| std::iter::successors(Some(node), |own| trace.library.node(*own)?.caller(*own));
    let waiting = tasks.into_iter().flat_map(|(_, node)| callers(node));
    lights.waiting = waiting.filter_map(name_of).map(str::to_owned).collect();
    for ((is_output, node, pin), value) in values {
        lights.values.insert((node.to_owned(), pin.to_string(), is_output), in_words(trace, value));
    }
    lights
}

fn starts(event: &Event, instance: AbilityHandle) -> bool {
    matches!(event.kind, EventKind::Activated { handle, .. } if handle == instance)
}

/// The caster's latest instance whose flow `visits` a graph, or else the last to visit it. A long run is read from its
/// end, and no further than that instance's start.
fn followed(
    events: &[Event],
    mut visits: impl FnMut(&Event) -> bool,
    caster: Option<ActorId>,
) -> Option<AbilityHandle> {
    let (mut last, mut casters) = (None, None);
    for event in events.iter().rev() {
        let (EventKind::NodeRan { handle, .. } | EventKind::Activated { handle, .. }) = event.kind else {
            continue;
        };
        let is_casters = Some(event.actor) == caster;
        if (last.is_none() || is_casters) && visits(event) {
            last = last.or(Some(handle));
            // Handles are given out in order, and an older instance may well be the last to run a node.
            casters = casters.max(is_casters.then_some(handle));
        }
        if casters.is_some_and(|latest| starts(event, latest)) || (caster.is_none() && last.is_some()) {
            break;
        }
    }
    casters.or(last)
}

fn in_words(trace: &Trace, value: &PinValue) -> String {
    match value {
        PinValue::Number(value) => number(*value),
        PinValue::Condition(holds) => holds.to_string(),
        PinValue::Actors(targets) => match (targets.actors(), targets.point()) {
            ([], None) => "nobody".to_owned(),
            ([], Some([x, y, _])) => format!("({}, {})", number(x), number(y)),
            (few @ ([_] | [_, _]), _) => {
                few.iter().map(|actor| trace.actor_name(*actor)).collect::<Vec<_>>().join(", ")
            }
            (many, _) => counted(many.len(), "actor"),
        },
        PinValue::Tag(Some(tag)) => trace.library.name(*tag).to_owned(),
        PinValue::Spec(Some(spec)) => trace.library.name(spec.effect()).to_owned(),
        PinValue::Handle(handles) => counted(handles.len(), "effect"),
        _ => "none".to_owned(),
    }
}
