//! What a graph amounts to with its calls written out, found by looking at each sub-graph once.

use std::collections::HashMap;

use super::endings::{Deadline, Endings};
use super::flow::{AtOnce, Flow};
use crate::assets::{NameKind, Node};
use crate::graph::{DEEPEST_CALL, Group, Setting, Wiring};

/// What some nodes hold, those of their sub-graphs included.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Summary {
    pub nodes: usize,
    /// How deep its calls go.
    pub depth: usize,
    pub has_tasks: bool,
    pub has_variables: bool,
    pub pays_cost: bool,
    pub starts_cooldown: bool,
    /// Whether it has a node that ends the ability.
    pub ends: bool,
    /// Whether it has a call that cannot be followed, so that it may hold more.
    pub is_partial: bool,
    /// For a call: whether it returns with no wait.
    pub returns: AtOnce,
    /// For a call: the microseconds within which it is sure to end the ability.
    pub ends_within: Option<u64>,
}

impl Summary {
    fn of_node(node: &Node) -> Self {
        Self {
            nodes: 1,
            has_tasks: node.group() == Group::Task,
            pays_cost: matches!(node, Node::Commit | Node::CommitCost),
            starts_cooldown: matches!(node, Node::Commit | Node::CommitCooldown),
            ends: matches!(node, Node::End | Node::Cancel),
            is_partial: matches!(node, Node::Call { .. }),
            ..Self::default()
        }
    }

    pub fn of_all(parts: &[Self]) -> Self {
        parts.iter().fold(Self::default(), |all, part| Self {
            nodes: all.nodes.saturating_add(part.nodes),
            depth: all.depth.max(part.depth),
            has_tasks: all.has_tasks || part.has_tasks,
            has_variables: all.has_variables || part.has_variables,
            pays_cost: all.pays_cost || part.pays_cost,
            starts_cooldown: all.starts_cooldown || part.starts_cooldown,
            ends: all.ends || part.ends,
            is_partial: all.is_partial || part.is_partial,
            returns: AtOnce::Never,
            ends_within: None,
        })
    }
}

/// Why a call cannot be written out.
#[derive(Clone, Debug)]
pub(super) enum Endless {
    /// The sub-graphs that are called in turn, the last of them for the second time.
    Cycle(Vec<u32>),
    TooDeep,
}

#[derive(Default)]
pub(super) struct Calls {
    known: HashMap<u32, Summary>,
    /// Only for calls from the top, since a depth counts from there.
    refused: HashMap<u32, Endless>,
    /// The calls that are being followed. Its length bounds the recursion.
    trail: Vec<u32>,
}

impl Calls {
    /// A graph's flow, and each of its nodes that cannot be written out.
    pub fn flow<'a>(&mut self, setting: &Setting<'a>) -> (Flow<'a>, Vec<(usize, Endless)>) {
        let (wiring, mut faults) = (Wiring::new(setting), Vec::new());
        let mut summaries = vec![Summary::default(); wiring.nodes.len()];
        for (place, (_, node, _)) in wiring.nodes.iter().enumerate() {
            let Some(node) = node else { continue };
            summaries[place] = self.node(setting, node).unwrap_or_else(|fault| {
                faults.push((place, fault));
                Summary::of_node(node)
            });
            // One fault is enough for a caller, and going on would visit sub-graphs again and again.
            if !faults.is_empty() && !self.trail.is_empty() {
                break;
            }
        }
        (Flow::new(wiring, summaries), faults)
    }

    fn node(&mut self, setting: &Setting<'_>, node: &Node) -> Result<Summary, Endless> {
        let Node::Call { graph, .. } = node else { return Ok(Summary::of_node(node)) };
        let (Ok(index), Some(callee)) = (setting.names.find(NameKind::Graph, graph), setting.callee(graph))
        else {
            return Ok(Summary::of_node(node));
        };
        let summary = match (self.known.get(&index), self.refused.get(&index)) {
            (Some(summary), _) => *summary,
            (_, Some(fault)) if self.trail.is_empty() => return Err(fault.clone()),
            _ => self.follow(index, &callee)?,
        };
        if self.trail.len() + summary.depth > DEEPEST_CALL { Err(Endless::TooDeep) } else { Ok(summary) }
    }

    fn follow(&mut self, index: u32, callee: &Setting<'_>) -> Result<Summary, Endless> {
        if self.trail.contains(&index) {
            return Err(Endless::Cycle(self.trail.iter().copied().chain([index]).collect()));
        }
        if self.trail.len() == DEEPEST_CALL {
            return Err(Endless::TooDeep);
        }
        self.trail.push(index);
        let (flow, mut faults) = self.flow(callee);
        self.trail.pop();
        if let Some((_, fault)) = faults.pop() {
            if self.trail.is_empty() {
                self.refused.insert(index, fault.clone());
            }
            return Err(fault);
        }
        let returns = || flow.places(|node| matches!(node, Node::Return { .. }));
        let mut summary = Summary::of_all(&flow.summaries);
        summary.nodes = summary.nodes.saturating_add(1);
        summary.depth += 1;
        summary.has_variables |= !callee.graph.variables.is_empty();
        if flow.always_at_once().leading_to(returns())[0] {
            summary.returns = AtOnce::Always;
        } else if flow.perhaps_at_once().leading_to(returns())[0] {
            summary.returns = AtOnce::Perhaps;
        }
        if summary.ends {
            let micros = Endings::new(&flow).deadlines[0].micros;
            summary.ends_within = (micros < Deadline::NEVER.micros).then_some(micros);
        }
        self.known.insert(index, summary);
        Ok(summary)
    }
}
