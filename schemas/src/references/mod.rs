//! The one walk over every name, formula and number in an asset.
//!
//! The check, use counts and renaming are each a [`Visitor`] of it.

mod bearing;
mod needs;
mod usages;
mod walk;

pub use bearing::Bearing;
pub use needs::Needs;
pub use usages::{Usage, usages, usages_in};
pub use walk::walk;

use crate::Formula;
use crate::assets::{Asset, Graph, NameKind, Step};
use crate::formula::{Mentioned, Scope};
use crate::path::FieldPath;

/// The graph of an ability or a sub-graph.
pub fn graph_of(asset: &Asset) -> Option<&Graph> {
    match asset {
        Asset::Ability(ability) => Some(&ability.graph),
        Asset::Graph(sub_graph) => Some(&sub_graph.graph),
        _ => None,
    }
}

/// What a name does where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Use,
    Declaration,
    /// Where a redirect leads.
    RedirectTarget,
}

/// Where the walk is.
#[derive(Debug)]
pub struct Site {
    pub path: FieldPath,
    pub scope: Scope,
}

/// What to do with each thing that the walk finds.
pub trait Visitor {
    fn name(&mut self, site: &Site, what: &Mentioned, role: Role, name: &mut String);
    /// A use of whatever has that name, among these kinds.
    fn name_of_any_kind(&mut self, site: &Site, kinds: &[NameKind], name: &mut String) {
        kinds.iter().for_each(|kind| self.name(site, &Mentioned::Project(*kind), Role::Use, name));
    }
    fn formula(&mut self, site: &Site, formula: &mut Formula);
    fn number(&mut self, _site: &Site, _number: &mut f64) {}
    /// The `vars` or the `params` that the effect or the ability being walked has from its parents.
    fn inherited_vars(&self) -> Vec<String> {
        Vec::new()
    }
    /// The variables of the graph that the ability being walked has from a parent.
    fn inherited_variables(&self) -> Vec<String> {
        Vec::new()
    }
    /// Called before the step's own fields.
    fn step(&mut self, _site: &Site, _step: &mut Step) {}

    /// Something reads a spec's aim.
    fn aim(&mut self) {}

    /// An `Each` step goes through those that this effect has reached.
    fn reached(&mut self, _effect: &str) {}
}
