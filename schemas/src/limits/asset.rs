//! The limits of one asset.

use super::{
    Excess, LARGEST_LOADOUT, LONGEST_NAME, MAX_CLIENTS, MAX_FORMULA_BYTES, MAX_LOCAL_NAMES, MAX_PARAMS,
    MAX_STEPS, grouped,
};
use crate::Formula;
use crate::assets::{Asset, Graph};
use crate::formula::Mentioned;
use crate::graph::MOST_NODES;
use crate::path::{FieldPath, Segment};
use crate::references::{Role, Site, Visitor, walk};

fn at_most(most: usize, count: usize, field: &[&'static str], what: &str) -> Option<Excess> {
    (count > most).then(|| Excess {
        field: field.iter().fold(FieldPath::default(), |path, field| path.join(*field)),
        message: format!(
            "there are {} {what} here, and the most is {}",
            grouped(count as u64),
            grouped(most as u64)
        ),
        hint: "remove some, or split this into several assets",
    })
}

/// Each change of a rate works all of them out again.
const MAX_CLOCKS: usize = 64;

fn local_names(count: usize, field: &'static str) -> Option<Excess> {
    at_most(MAX_LOCAL_NAMES, count, &[field], field)
}

fn long_name<'a>(
    mut names: impl Iterator<Item = &'a String>,
    field: &'static str,
    segment: fn(usize) -> Segment,
) -> Option<Excess> {
    names.position(|name| name.len() > LONGEST_NAME).map(|index| Excess {
        field: FieldPath::of(field).join(segment(index)),
        message: format!("this name is longer than {LONGEST_NAME} bytes"),
        hint: "shorten it",
    })
}

fn in_graph(graph: &Graph) -> Option<Excess> {
    at_most(MOST_NODES, graph.nodes.len(), &["graph", "nodes"], "nodes")
        .or_else(|| at_most(MAX_LOCAL_NAMES, graph.variables.len(), &["graph", "variables"], "variables"))
}

/// The first list that is too long. This costs next to nothing.
pub fn excess_in(asset: &Asset) -> Option<Excess> {
    match asset {
        Asset::Settings(settings) => local_names(settings.functions.len(), "functions")
            .or_else(|| local_names(settings.tasks.len(), "tasks"))
            .or_else(|| at_most(MAX_CLOCKS, settings.clocks.len(), &["clocks"], "clocks"))
            .or_else(|| at_most(MAX_LOCAL_NAMES, settings.context.len(), &["context"], "context fields")),
        Asset::Tags(list) => long_name(list.tags.iter().map(|(tag, _)| tag), "tags", Segment::Key),
        Asset::Attributes(set) => {
            long_name(set.attributes.iter().map(|attribute| &attribute.name), "attributes", Segment::Index)
        }
        Asset::Effect(effect) => local_names(effect.vars.len(), "vars")
            .or_else(|| local_names(effect.tunes.as_ref().map_or(0, Vec::len), "tunes")),
        Asset::Actor(actor) => {
            let grants =
                actor.abilities.len() + actor.lends.len() + actor.wears.len() + actor.priorities.len();
            let all = actor.sets.len() + actor.values.len() + actor.tags.len() + actor.effects.len() + grants;
            at_most(LARGEST_LOADOUT, all, &[], "sets, values, tags, effects and abilities")
        }
        Asset::Scenario(scenario) => local_names(scenario.actors.len(), "actors")
            .or_else(|| local_names(scenario.walls.len(), "walls"))
            .or_else(|| at_most(MAX_STEPS, scenario.steps.len(), &["steps"], "steps"))
            .or_else(|| long_name(scenario.actors.iter().map(|(name, _)| name), "actors", Segment::Key))
            .or_else(|| {
                scenario.network?;
                at_most(MAX_CLIENTS, scenario.clients().len(), &["network"], "clients")
            }),
        Asset::Ability(ability) => in_graph(&ability.graph)
            .or_else(|| at_most(MAX_PARAMS, ability.params.len(), &["params"], "parameters")),
        Asset::Graph(sub) => in_graph(&sub.graph)
            .or_else(|| local_names(sub.inputs.len(), "inputs"))
            .or_else(|| local_names(sub.outputs.len(), "outputs")),
        Asset::Montage(montage) => local_names(montage.sections.len(), "sections"),
        Asset::Curve(_) | Asset::Cue(_) => None,
    }
}

/// The first formula that is one too many, or that can name too many values. The asset is left as it is.
pub fn excess_in_formulas(asset: &mut Asset) -> Option<Excess> {
    let mut formulas = Formulas::default();
    walk(asset, &mut formulas);
    formulas.excess
}

#[derive(Default)]
struct Formulas {
    bytes: usize,
    excess: Option<Excess>,
}

impl Visitor for Formulas {
    fn name(&mut self, site: &Site, _: &Mentioned, _: Role, _: &mut String) {
        // A scope may start with one name that is built in.
        if self.excess.is_none() && site.scope.locals.len() > MAX_LOCAL_NAMES + 1 {
            let message = format!("more than {} values have a name here", grouped(MAX_LOCAL_NAMES as u64));
            self.excess = Some(Excess { field: site.path.clone(), message, hint: "use some names again" });
        }
    }

    fn formula(&mut self, site: &Site, formula: &mut Formula) {
        self.bytes += formula.text().len();
        if self.excess.is_none() && self.bytes > MAX_FORMULA_BYTES {
            let message = format!("this file's formulas come to more than {} MiB", MAX_FORMULA_BYTES >> 20);
            let hint = "shorten them, or split this into several assets";
            self.excess = Some(Excess { field: site.path.clone(), message, hint });
        }
    }
}
