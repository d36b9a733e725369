//! How the check of one file depends on other files.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::Checked;
use crate::assets::{Asset, AssetKind, NameKind};
use crate::graph::Field;
use crate::names::{Names, same_name};
use crate::path::FieldPath;
use crate::{AssetFile, Project, SETTINGS_FILE};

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

/// The places of the files that the check of this one reads, besides what is in the names.
fn used_by(project: &Project, names: &Names, file: &AssetFile) -> Vec<usize> {
    let find = |kind: NameKind, name: &Option<String>| Some((kind, names.find(kind, name.as_ref()?).ok()?));
    let used = match file.asset() {
        Some(Asset::Effect(effect)) => Vec::from_iter(find(NameKind::Effect, &effect.parent)),
        Some(Asset::Scenario(scenario)) => {
            scenario.actors.iter().filter_map(|(_, actor)| find(NameKind::Actor, &actor.template)).collect()
        }
        Some(Asset::Settings(settings)) => {
            let sides = settings.tag_responses.iter().flat_map(|both| [&both.positive, &both.negative]);
            sides.flatten().filter_map(|side| find(NameKind::Effect, &side.effect)).collect()
        }
        Some(asset @ Asset::Ability(ability)) => {
            parts_of(asset, names).into_iter().chain(find(NameKind::Ability, &ability.parent)).collect()
        }
        asset => asset.map(|asset| parts_of(asset, names)).unwrap_or_default(),
    };
    let spawned = file
        .needs()
        .spawns
        .iter()
        .filter_map(|name| Some((NameKind::Actor, names.find(NameKind::Actor, name).ok()?)));
    let files = used.into_iter().chain(spawned).filter(|(kind, _)| *kind != NameKind::Task);
    files.filter_map(|(kind, index)| project.place(&names.declared(kind)[index as usize].file).ok()).collect()
}

/// Each used file with each of its users, by their places, in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Users(Vec<(usize, usize)>);

impl Users {
    pub fn new<'a>(
        project: &Project,
        names: &Names,
        files: impl Iterator<Item = &'a Arc<AssetFile>>,
    ) -> Self {
        let pairs = |(user, file)| used_by(project, names, file).into_iter().map(move |used| (used, user));
        let mut pairs: Vec<_> = files.map(Arc::as_ref).enumerate().flat_map(pairs).collect();
        pairs.sort_unstable();
        Self(pairs)
    }

    /// Takes in the new version of the file at a place.
    pub fn update(
        users: &mut Arc<Self>,
        project: &Project,
        names: &Names,
        place: usize,
        versions: [&AssetFile; 2],
    ) {
        let [old, new] = versions.map(|file| used_by(project, names, file));
        if old != new {
            let Self(pairs) = Arc::make_mut(users);
            pairs.retain(|(_, user)| *user != place);
            pairs.extend(new.into_iter().map(|used| (used, place)));
            pairs.sort();
        }
    }

    /// The `changed` files and those that use them, however indirectly, in order.
    pub fn reached_from(&self, mut changed: Vec<usize>, project: &Project) -> Vec<usize> {
        let mut found = BTreeSet::new();
        // Cues may clash with each other, and attributes form a cycle.
        for kind in [AssetKind::Cue, AssetKind::Attributes] {
            let is_one = |place: &usize| project.file_at(*place).kind() == kind;
            if changed.iter().any(is_one) {
                found.extend((0..project.files().len()).filter(is_one));
            }
        }
        while let Some(place) = changed.pop() {
            if found.insert(place) {
                let from_here = &self.0[self.0.partition_point(|(used, _)| *used < place)..];
                changed.extend(from_here.iter().take_while(|(used, _)| *used == place).map(|(_, user)| user));
            }
        }
        found.into_iter().collect()
    }
}

impl Checked {
    /// Whether the sub-graphs and host tasks that an ability or a sub-graph runs are free of errors.
    pub(super) fn runs_only_sound_parts(&self, kind: NameKind, index: u32) -> bool {
        let (mut waiting, mut seen) = (vec![(kind, index)], HashSet::new());
        while let Some((kind, index)) = waiting.pop() {
            let asset = self.names().asset(self.project(), kind, index);
            for part in asset.map(|asset| parts_of(asset, self.names())).unwrap_or_default() {
                match part {
                    _ if !seen.insert(part) => {}
                    (NameKind::Task, index) if self.has_errors_in_task(index) => return false,
                    (kind @ NameKind::Graph, index) => {
                        if self.has_errors_in(&self.names().declared(kind)[index as usize].file) {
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
        let name = self.names().name(NameKind::Task, index);
        let mut tasks = self.project().settings().into_iter().flat_map(|settings| &settings.tasks);
        tasks.position(|task| same_name(&task.name, name)).is_some_and(|place| {
            let task = FieldPath::of("tasks").join(place);
            self.in_file(SETTINGS_FILE).iter().any(|found| found.spoils(&task))
        })
    }
}
