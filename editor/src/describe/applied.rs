//! The effects that nodes and steps apply.

use std::collections::VecDeque;

use gasworks_schemas::assets::{Asset, NameKind, Node, Pairs, Step};
use gasworks_schemas::formula::Mentioned;
use gasworks_schemas::names::Names;
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::references::{Role, Site, Usage, Visitor, walk};
use gasworks_schemas::{AssetFile, Formula, Project};

/// These steps, and all that are inside them.
pub fn nested(steps: &[Step]) -> Vec<&Step> {
    let mut all: Vec<&Step> = steps.iter().collect();
    let mut next = 0;
    while let Some(step) = all.get(next).copied() {
        all.extend(step.lists().into_iter().flat_map(|(_, steps)| steps));
        next += 1;
    }
    all
}

/// The effect that a node makes a spec of, and the caller values that it gives.
pub fn carried(node: &Node) -> Option<(&str, &Pairs<Formula>)> {
    match node {
        Node::ApplyEffect { effect, caller, .. } | Node::MakeSpec { effect, caller, .. } => {
            Some((effect, caller))
        }
        Node::LaunchProjectile { effect, caller, .. } => Some((effect.as_deref()?, caller)),
        _ => None,
    }
}

/// The effects that a node or its steps apply, then those that they pass the caller values on to.
pub fn effects_of<'a>(project: &'a Project, names: &Names, node: &Node) -> Vec<&'a AssetFile> {
    let mut first: Vec<&str> = carried(node).map(|(effect, _)| effect).into_iter().collect();
    match node {
        Node::LaunchProjectile { on_end, .. } => first.extend(on_end.as_deref()),
        Node::Do { steps, .. } => {
            first.extend(nested(steps).into_iter().flat_map(applied_by).map(|(_, name)| name))
        }
        _ => {}
    }
    let file = |name: &str| {
        let index = names.find(NameKind::Effect, name).ok()?;
        project.file(&names.declared(NameKind::Effect)[index as usize].file).map(|file| &**file)
    };
    let mut waiting: VecDeque<&AssetFile> = first.into_iter().filter_map(file).collect();
    let mut found: Vec<&AssetFile> = Vec::new();
    while let Some(next) = waiting.pop_front() {
        if !found.iter().any(|known| known.path() == next.path()) {
            found.push(next);
            waiting.extend(applications(next).into_iter().filter_map(|usage| file(&usage.name)));
        }
    }
    found
}

/// The effects that a step passes its caller values on to, each with its field.
fn applied_by(step: &Step) -> Vec<(&'static str, &str)> {
    match step {
        Step::Apply { effect, .. } => vec![("effect", effect)],
        Step::Launch { effect, on_end, .. } => [("effect", effect.as_str())]
            .into_iter()
            .chain(on_end.as_deref().map(|last| ("on_end", last)))
            .collect(),
        Step::Spawn { effects, .. } => effects.iter().map(|effect| ("effects", effect.as_str())).collect(),
        _ => Vec::new(),
    }
}

/// Where an effect's steps name what they apply.
pub fn applications(file: &AssetFile) -> Vec<&Usage> {
    struct Finder(Vec<FieldPath>);
    impl Visitor for Finder {
        fn name(&mut self, _: &Site, _: &Mentioned, _: Role, _: &mut String) {}

        fn formula(&mut self, _: &Site, _: &mut Formula) {}

        fn step(&mut self, site: &Site, step: &mut Step) {
            self.0.extend(applied_by(step).into_iter().map(|(field, _)| site.path.join(field)));
        }
    }
    let mut finder = Finder(Vec::new());
    if let Some(asset @ Asset::Effect(_)) = file.asset() {
        walk(&mut asset.clone(), &mut finder);
    }
    file.usages().iter().filter(|usage| finder.0.iter().any(|field| usage.field.starts_with(field))).collect()
}
