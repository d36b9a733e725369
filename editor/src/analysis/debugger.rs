//! A graph as it stood at a point in a run, read from the run's events.

use std::collections::{BTreeMap, BTreeSet};

use gasworks_runtime::{AbilityHandle, ActorId, Event, EventKind, Micros, NodeId, PinValue};
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::graph::ACTIVATED;

use super::trace::Trace;
use super::words::{counted, number};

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
    let visits = events.iter().filter_map(|event| match event.kind {
        EventKind::NodeRan { handle, node, .. } => name_of(node).map(|_| (event.actor, handle)),
        EventKind::Activated { handle, .. } => {
            reached(trace, event).filter(|(file, _)| *file == path).map(|_| (event.actor, handle))
        }
        _ => None,
    });
    let Some(instance) = followed(visits, paused_at.is_some(), caster) else { return lights };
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

/// Among the instances whose flow has visited a graph, in the order of their visits.
fn followed(
    visits: impl Iterator<Item = (ActorId, AbilityHandle)>,
    is_paused: bool,
    caster: Option<ActorId>,
) -> Option<AbilityHandle> {
    let (mut last, mut casters) = (None, None);
    for (actor, handle) in visits {
        last = Some(handle);
        // Handles are given out in order, and an older instance may well be the last to run a node.
        casters = casters.max(last.filter(|_| Some(actor) == caster));
    }
    casters.filter(|_| !is_paused).or(last)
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
