//! Renames what graphs name beside another asset: a montage's sections, and the pins of sub-graphs and host tasks.

use std::collections::HashSet;

use super::respell::edit_all;
use super::{Refused, available, find, names_of, rename_local};
use crate::assets::{AfterSection, Asset, Graph, HostTask, NameKind, Node, Pairs, Step, SubGraph};
use crate::formula::is_identifier;
use crate::graph::{CALLED, Field};
use crate::names::{did_you_mean, fold, same_name};
use crate::path::FieldPath;
use crate::{Project, SETTINGS_FILE};

/// One of the lists in which a sub-graph or a host task declares pins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PinList {
    Inputs,
    Outputs,
    /// Only a host task has these.
    Exits,
}

#[derive(Clone, Copy)]
struct Change<'a> {
    old: &'a str,
    new: &'a str,
}

impl Change<'_> {
    /// Refuses unless the old name is `declared`, and the new one is neither that nor among `others`.
    fn allowed(self, noun: &str, declared: &[&str], others: &[&str]) -> Result<(), Refused> {
        let Self { old, new } = self;
        if !declared.iter().any(|name| same_name(name, old)) {
            let hint = did_you_mean(old, declared.iter().copied(), "add it first");
            return Err(Refused(format!("no {noun} `{old}`; {hint}")));
        }
        let is_taken = !same_name(old, new) && declared.iter().chain(others).any(|name| same_name(name, new));
        available(NameKind::Attribute, new, is_taken)
    }

    /// Says whether any was the old name.
    fn names<'n>(self, names: impl IntoIterator<Item = &'n mut String>) -> bool {
        let mut has_changed = false;
        for name in names.into_iter().filter(|name| same_name(name, self.old)) {
            self.new.clone_into(name);
            has_changed = true;
        }
        has_changed
    }

    fn keys<V>(self, pairs: &mut Pairs<V>) -> bool {
        self.names(pairs.iter_mut().map(|(name, _)| name))
    }

    /// Changes an input or an output of some nodes, by their folded names, in the wires.
    fn wires(self, graph: &mut Graph, nodes: &HashSet<String>, is_input: bool) -> bool {
        let mut has_changed = false;
        for end in graph.wires.iter_mut().map(|(from, to)| if is_input { to } else { from }) {
            if let Some((node, pin)) = end.split_once('.')
                && same_name(pin, self.old)
                && nodes.contains(&fold(node))
            {
                *end = format!("{node}.{}", self.new);
                has_changed = true;
            }
        }
        has_changed
    }

    /// Changes an input or an output of some nodes, in their wires and their arguments.
    fn pins(self, graph: &mut Graph, is_input: bool, is_ours: impl Fn(&Node) -> bool) -> bool {
        let (mut nodes, mut has_changed) = (HashSet::new(), false);
        for (name, node) in graph.nodes.iter_mut().filter(|(_, node)| is_ours(node)) {
            nodes.insert(fold(name));
            for (_, field) in node.fields() {
                if let (Field::Arguments(arguments), true) = (field, is_input) {
                    has_changed |= self.keys(arguments);
                }
            }
        }
        self.wires(graph, &nodes, is_input) || has_changed
    }
}

fn graph_of(asset: &mut Asset) -> Option<&mut Graph> {
    match asset {
        Asset::Ability(ability) => Some(&mut ability.graph),
        Asset::Graph(sub) => Some(&mut sub.graph),
        _ => None,
    }
}

fn keys<V>(pairs: &Pairs<V>) -> Vec<&str> {
    pairs.iter().map(|(name, _)| name.as_str()).collect()
}

/// Gives the paths of the `Formula` nodes in which an input hides the variable `old`. If `within` is such a node,
/// the input is what is meant, and its wire is changed.
pub(super) fn settle_formula_inputs(
    asset: &mut Asset,
    within: &FieldPath,
    old: &str,
    new: &str,
) -> Vec<FieldPath> {
    let (meant, hidden): (Vec<_>, _) =
        formulas_hiding(asset, old).into_iter().partition(|node| within.starts_with(node));
    if let Some(graph) = graph_of(asset) {
        let nodes = graph.nodes.iter().enumerate().filter(|(index, _)| meant.contains(&node_path(*index)));
        let meant = nodes.map(|(_, (name, _))| fold(name)).collect();
        Change { old, new }.wires(graph, &meant, true);
    }
    hidden
}

/// The names that the `Let` steps of a graph's `Do` nodes declare, which would hide a variable or a parameter.
pub fn step_names(graph: &Graph) -> Vec<String> {
    let (mut names, mut waiting) = (Vec::new(), Vec::new());
    for (_, node) in graph.nodes.iter() {
        if let Node::Do { steps, .. } = node {
            waiting.extend(steps);
        }
    }
    while let Some(step) = waiting.pop() {
        if let Step::Let { name, .. } = step {
            names.push(name.clone());
        }
        waiting.extend(step.lists().into_iter().flat_map(|(_, steps)| steps));
    }
    names
}

fn node_path(index: usize) -> FieldPath {
    FieldPath::of("graph").join("nodes").join(index)
}

/// The paths of the `Formula` nodes that have an input of this name.
pub(super) fn formulas_hiding(asset: &Asset, name: &str) -> Vec<FieldPath> {
    let nodes =
        crate::references::graph_of(asset).into_iter().flat_map(|graph| graph.nodes.iter()).enumerate();
    let hides = |node: &Node| matches!(node, Node::Formula { inputs, .. } if inputs.iter().any(|input| same_name(input, name)));
    nodes.filter(|(_, (_, node))| hides(node)).map(|(index, _)| node_path(index)).collect()
}

/// The project with one of a montage's sections renamed, there and in every node that names it.
pub fn rename_section(project: &Project, montage: &str, old: &str, new: &str) -> Result<Project, Refused> {
    const MONTAGE: NameKind = NameKind::Montage;
    let (names, change) = (&names_of(project)?, Change { old, new });
    let index = find(names, MONTAGE, montage)?;
    let home = &names.declared(MONTAGE)[index as usize].file;
    let Some(Asset::Montage(montage)) = project.asset(home) else { return Err(super::unreadable(home)) };
    let sections: Vec<&str> = montage.sections.iter().map(|section| section.name.as_str()).collect();
    change.allowed("section", &sections, &[])?;
    edit_all(project, old, |path, asset| match asset {
        Asset::Montage(montage) if path == home => {
            change.names(montage.sections.iter_mut().flat_map(|section| {
                let next = if let AfterSection::Go(next) = &mut section.then { Some(next) } else { None };
                next.into_iter().chain([&mut section.name])
            }))
        }
        _ => graph_of(asset).is_some_and(|graph| {
            change.names(graph.nodes.iter_mut().filter_map(|(_, node)| match node {
                Node::PlayMontage { montage, section, .. } | Node::JumpToSection { montage, section, .. } => {
                    (names.find(MONTAGE, montage) == Ok(index)).then_some(section)
                }
                _ => None,
            }))
        }),
    })
}

/// The project with a pin of `owner` renamed, with the wires, arguments and formulas that use it. `kind` is
/// [`NameKind::Graph`] or [`NameKind::Task`].
pub fn rename_pin(
    project: &Project,
    kind: NameKind,
    owner: &str,
    list: PinList,
    old: &str,
    new: &str,
) -> Result<Project, Refused> {
    let (names, change) = (&names_of(project)?, Change { old, new });
    let index = find(names, kind, owner)?;
    let home = &names.declared(kind)[index as usize].file;
    if list == PinList::Inputs && !is_identifier(new) {
        return Err(Refused(format!("a formula cannot use `{new}` as a name; use letters, digits and _")));
    }
    let mut declaring = project.asset(home).cloned().ok_or_else(|| super::unreadable(home))?;
    match &mut declaring {
        Asset::Graph(sub) => rename_in_sub_graph(sub, list, change)?,
        Asset::Settings(settings) if kind == NameKind::Task => {
            let mut tasks = settings.tasks.iter_mut().enumerate();
            let task = tasks.find(|(_, task)| task.name == names.name(kind, index));
            let (place, task) = task.ok_or_else(|| super::unreadable(SETTINGS_FILE))?;
            rename_in_task(task, list, change)?;
            if list == PinList::Inputs {
                rename_local(&mut declaring, &FieldPath::of("tasks").join(place), old, new);
            }
        }
        _ => return Err(Refused("only sub-graphs and host tasks declare pins".to_owned())),
    }
    if (kind, list) == (NameKind::Graph, PinList::Inputs) {
        rename_local(&mut declaring, &FieldPath::default(), old, new);
    }
    let is_ours = |node: &Node| match (node, kind) {
        (Node::Call { graph: name, .. }, NameKind::Graph)
        | (Node::HostTask { task: name, .. }, NameKind::Task) => names.find(kind, name) == Ok(index),
        _ => false,
    };
    edit_all(project, old, |path, asset| {
        if path == home {
            asset.clone_from(&declaring);
        }
        graph_of(asset).is_some_and(|graph| change.pins(graph, list == PinList::Inputs, is_ours))
            || path == home
    })
}

/// All but an input's declaration and its uses by name, which are those of any local.
fn rename_in_sub_graph(sub: &mut SubGraph, list: PinList, change: Change<'_>) -> Result<(), Refused> {
    match list {
        PinList::Inputs => {
            let in_steps = step_names(&sub.graph);
            let variables = sub
                .graph
                .variables
                .iter()
                .map(|variable| &variable.name)
                .chain(&in_steps)
                .map(String::as_str);
            change.allowed(
                "input",
                &keys(&sub.inputs),
                &variables.chain(["in", "then"]).collect::<Vec<_>>(),
            )?;
            change.wires(&mut sub.graph, &HashSet::from([CALLED.to_owned()]), false);
        }
        PinList::Outputs => {
            change.allowed("output", &keys(&sub.outputs), &["in", "returned"])?;
            change.keys(&mut sub.outputs);
            change.pins(&mut sub.graph, true, |node| matches!(node, Node::Return { .. }));
        }
        PinList::Exits => return Err(Refused("a sub-graph's one exit keeps its name".to_owned())),
    }
    Ok(())
}

/// All but an input's declaration and its uses by name, which are those of any local.
fn rename_in_task(task: &mut HostTask, list: PinList, change: Change<'_>) -> Result<(), Refused> {
    match list {
        PinList::Inputs => change.allowed("input", &keys(&task.inputs), &["in", "stop"])?,
        PinList::Outputs => {
            change.allowed("output", &keys(&task.outputs), &task.exit_names())?;
            change.keys(&mut task.outputs);
            change.keys(&mut task.stand_in.values);
        }
        PinList::Exits => {
            change.allowed("exit", &task.exit_names(), &keys(&task.outputs))?;
            task.exits = task.exit_names().into_iter().map(str::to_owned).collect();
            change.names(task.exits.iter_mut().chain(&mut task.stand_in.exit));
        }
    }
    Ok(())
}
