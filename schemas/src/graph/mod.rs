//! What a graph's nodes offer and how its wires join them. The check, the compiler and the editor all read this.

mod field;
mod pins;
mod signature;
mod titles;
mod wiring;

pub use field::{Field, Group};
pub(crate) use pins::LONGEST_SEQUENCE;
pub use pins::{Pin, PinKind, Pins, fits};
pub use signature::{graph_signature, montage_signature};
pub use titles::{kind_title, lone_step, node_at, title, title_of};
pub use wiring::{End, Wire, WireFault, Wiring};

use crate::Project;
use crate::assets::{Ability, Asset, Graph, HostTask, NameKind, SubGraph, ValueKind};
use crate::formula::Scope;
use crate::names::{Names, param_names, place_of};

/// The entries of an ability's graph.
pub const ACTIVATED: &str = "activated";
pub const ENDED: &str = "ended";
/// The entry of a sub-graph.
pub const CALLED: &str = "called";

/// The most nodes that an ability can have, with every call to a sub-graph written out.
pub const MOST_NODES: usize = 10_000;
/// How deep calls to sub-graphs can go.
pub const DEEPEST_CALL: usize = 16;

/// A graph, with what its pins depend on.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub project: &'a Project,
    pub names: &'a Names,
    pub graph: &'a Graph,
    /// `None` in an ability.
    pub sub_graph: Option<&'a SubGraph>,
    /// Gives the parameters.
    pub ability: Option<&'a Ability>,
}

impl<'a> Setting<'a> {
    /// `None` for an asset that has no graph.
    pub fn of(project: &'a Project, names: &'a Names, asset: &'a Asset) -> Option<Self> {
        match asset {
            Asset::Ability(ability) => Some(Self::of_ability(project, names, ability)),
            Asset::Graph(sub) => Some(Self::of_sub_graph(project, names, sub)),
            _ => None,
        }
    }

    pub fn of_ability(project: &'a Project, names: &'a Names, ability: &'a Ability) -> Self {
        Self { project, names, graph: &ability.graph, sub_graph: None, ability: Some(ability) }
    }

    pub fn of_sub_graph(project: &'a Project, names: &'a Names, sub: &'a SubGraph) -> Self {
        Self { project, names, graph: &sub.graph, sub_graph: Some(sub), ability: None }
    }

    pub fn entries(&self) -> &'static [&'static str] {
        if self.sub_graph.is_some() { &[CALLED] } else { &[ACTIVATED, ENDED] }
    }

    /// The sub-graph that a `Call` names.
    pub fn callee(&self, name: &str) -> Option<Self> {
        let index = self.names.find(NameKind::Graph, name).ok()?;
        Self::of(self.project, self.names, self.names.asset(self.project, NameKind::Graph, index)?)
    }

    pub fn host_task(&self, name: &str) -> Option<&'a HostTask> {
        let name = self.names.name(NameKind::Task, self.names.find(NameKind::Task, name).ok()?);
        self.project.settings()?.tasks.iter().find(|task| task.name == name)
    }

    /// A sub-graph's inputs, then the graph's own variables.
    pub fn variables(&self) -> impl Iterator<Item = (&'a str, ValueKind)> + use<'a> {
        let inputs = self.sub_graph.into_iter().flat_map(|sub| sub.inputs.iter());
        let own = self.graph.variables.iter().map(|variable| (variable.name.as_str(), variable.holds));
        inputs.map(|(name, kind)| (name.as_str(), *kind)).chain(own)
    }

    /// A variable's place among [`Self::variables`], and what it holds.
    pub fn variable(&self, name: &str) -> Option<(usize, ValueKind)> {
        let place = place_of(name, self.variables().map(|(other, _)| other))?;
        Some((place, self.variables().nth(place)?.1))
    }

    /// What its formulas can name. A `Formula` node adds its `inputs` to the end of the locals.
    pub fn scope(&self) -> Scope {
        let mut scope = Scope::of_graph(self.sub_graph.map_or(&[], |sub| &sub.inputs), self.graph);
        if let Some(ability) = self.ability {
            scope.vars = param_names(self.names.inherited_params(ability), ability);
        }
        scope
    }
}
