//! How abilities and sub-graphs depend on other files.

use std::collections::{HashMap, HashSet};

use super::Checked;
use crate::assets::{Asset, AssetKind, NameKind};
use crate::graph::Field;
use crate::names::{Names, same_name};
use crate::path::FieldPath;
use crate::{Project, SETTINGS_FILE};

/// What an ability or a sub-graph names in its cost, its cooldown and its nodes. A formula needs only a name's index.
fn parts_of(asset: &Asset, names: &Names) -> Vec<(NameKind, u32)> {
    let (graph, effects) = match asset {
        Asset::Ability(ability) => {
            let cooldown = ability.cooldown.as_ref().and_then(|cooldown| cooldown.effect.as_ref());
            (&ability.graph, [ability.cost_effect.as_ref(), cooldown])
        }
        Asset::Graph(sub) => (&sub.graph, [None; 2]),
        _ => return Vec::new(),
    };
    let find = |kind: NameKind, name: &str| Some((kind, names.find(kind, name).ok()?));
    let mut parts: Vec<_> = effects.into_iter().filter_map(|name| find(NameKind::Effect, name?)).collect();
    for (_, node) in graph.nodes.iter() {
        for (_, field) in node.clone().fields() {
            if let Field::Name(kind, name) | Field::OptionalName(kind, Some(name)) = field
                && matches!(kind, NameKind::Effect | NameKind::Graph | NameKind::Montage | NameKind::Task)
            {
                parts.extend(find(kind, name));
            }
        }
    }
    parts
}

/// The paths of the abilities and sub-graphs that use one of the `changed` files, through any number of calls.
pub(super) fn graphs_that_depend_on<'a>(
    project: &'a Project,
    names: &'a Names,
    changed: &HashSet<&'a str>,
) -> HashSet<&'a str> {
    let can_be_used = |path: &&str| {
        project.file(path).is_some_and(|file| {
            matches!(file.kind(), AssetKind::Effect | AssetKind::Graph | AssetKind::Montage)
        })
    };
    let mut waiting: Vec<&str> = changed.iter().copied().filter(can_be_used).collect();
    let mut users: HashMap<&str, Vec<&str>> = HashMap::new();
    for file in project.files().filter(|_| !waiting.is_empty()) {
        for (kind, index) in file.asset().map(|asset| parts_of(asset, names)).unwrap_or_default() {
            for index in names.lineage(project, kind, index).0 {
                users.entry(&names.declared(kind)[index as usize].file).or_default().push(file.path());
            }
        }
    }
    let mut found = HashSet::new();
    while let Some(path) = waiting.pop() {
        waiting.extend(users.remove(path).into_iter().flatten().filter(|user| found.insert(*user)));
    }
    found
}

impl Checked {
    /// Whether the sub-graphs and host tasks that an ability or a sub-graph runs are free of errors.
    pub(super) fn runs_only_sound_parts(&self, kind: NameKind, index: u32) -> bool {
        let (mut waiting, mut seen) = (vec![(kind, index)], HashSet::new());
        while let Some((kind, index)) = waiting.pop() {
            let asset = self.names.asset(&self.project, kind, index);
            for part in asset.map(|asset| parts_of(asset, &self.names)).unwrap_or_default() {
                match part {
                    _ if !seen.insert(part) => {}
                    (NameKind::Task, index) if self.has_errors_in_task(index) => return false,
                    (kind @ NameKind::Graph, index) => {
                        if self.has_errors_in(&self.names.declared(kind)[index as usize].file) {
                            return false;
                        }
                        waiting.push(part);
                    }
                    _ => {}
                }
            }
        }
        true
    }

    fn has_errors_in_task(&self, index: u32) -> bool {
        let name = self.names.name(NameKind::Task, index);
        let mut tasks = self.project.settings().into_iter().flat_map(|settings| &settings.tasks);
        tasks.position(|task| same_name(&task.name, name)).is_some_and(|place| {
            let task = FieldPath::of("tasks").join(place);
            self.in_file(SETTINGS_FILE).iter().any(|found| found.is_error() && found.field.starts_with(&task))
        })
    }
}
