//! How many actors a player may aim an ability at.

use std::collections::BTreeMap;

use gasworks_schemas::assets::{Confirmation, Shape, Whom};

use crate::library::{AbilityDef, Feed, NodeDef, NodeOp, TaskOp, ValueOp};
use crate::{ActorId, Targets};

pub(super) const MAX_TARGETS: usize = 16;
/// Wires can form a ring. No honest aim passes through more nodes than this on its way to targeting.
const MAX_HOPS: usize = 32;

/// The first actor of a player's aim, or as many as the ability's targeting asks for.
pub(super) fn narrowed(aim: &Targets, ability: &AbilityDef) -> Targets {
    let most = if aim.actors.len() > 1 { max_aimed(&ability.graph.nodes) } else { 1 };
    let actors: Vec<ActorId> = aim.actors.iter().copied().take(most).collect();
    Targets::new(actors.into(), aim.point())
}

/// The highest `most` of the nodes that choose among the aimed actors. An area's `most` counts what the game finds
/// there, so it asks nothing of the player.
fn max_aimed(nodes: &[NodeDef]) -> usize {
    let mut writers = BTreeMap::new();
    for (index, node) in nodes.iter().enumerate() {
        for output in &node.outputs {
            if let Some(slot) = output.slot {
                writers.insert(slot, (index, &*output.name));
            }
        }
    }
    let choosers = nodes.iter().filter(|node| chooses(node));
    let limits = choosers.filter_map(|node| {
        let most = match node.feed_named("most")? {
            // The node itself evaluates any other, and drops the rest.
            Feed::Formula(most) => most.constant().map_or(MAX_TARGETS, |most| most as usize),
            _ => MAX_TARGETS,
        };
        takes_aim(node, nodes, &writers).then_some(most)
    });
    limits.fold(1, usize::max)
}

fn chooses(node: &NodeDef) -> bool {
    matches!(node.op, NodeOp::FilterTargets { .. })
        || node.op.targeting().is_some_and(|own| own.shape == Shape::Actor)
}

/// Follows a node's actors back along the wires. `writers` gives the node and the output behind each slot.
fn takes_aim<'a>(
    mut node: &'a NodeDef,
    nodes: &'a [NodeDef],
    writers: &BTreeMap<usize, (usize, &'a str)>,
) -> bool {
    let mut pin = "targets";
    for _ in 0..MAX_HOPS {
        if node.op.targeting().is_some_and(|own| own.confirm != Confirmation::Instant) {
            return true;
        }
        let (index, output) = match node.feed_named(pin) {
            Some(Feed::Whom(whom)) => return *whom == Whom::Target,
            Some(Feed::Computed { node, .. }) => (*node as usize, "targets"),
            Some(Feed::Slot(slot)) if let Some(writer) = writers.get(slot) => *writer,
            _ => return false,
        };
        let writer = &nodes[index];
        (node, pin) = match (&writer.op, writer.caller) {
            (NodeOp::Entered, Some(call)) => (&nodes[call as usize], output),
            (NodeOp::Activated { .. }, _) => return output == "targets",
            (NodeOp::Task(TaskOp::Confirm { .. }), _) => return true,
            (NodeOp::Value(ValueOp::GetActors { .. }), _) => (writer, "targets"),
            _ if chooses(writer) => (writer, "targets"),
            _ => return false,
        };
    }
    false
}
