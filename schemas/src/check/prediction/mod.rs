//! Warnings about what a client cannot predict, in a project that is networked.
//!
//! Each file has a short list of [`Reliance`]s, so an edit walks only the files that it affects. Following the lists from
//! file to file takes linear time, and is done afresh after each edit that changes a list.

mod nodes;
mod reliance;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use super::{Diagnostic, Severity};
use crate::assets::{ActorTemplate, Asset, NameKind, NetPolicy, Replication};
use crate::graph::node_at;
use crate::names::Names;
use crate::path::FieldPath;
use crate::{AssetFile, Project};
use reliance::{Hidden, On, Reliance};

#[derive(Clone, Debug, Default)]
pub(super) struct Prediction {
    /// By file. `None` while the project is not networked, which then pays nothing for this.
    reliances: Option<Arc<Reliances>>,
    warnings: Arc<BTreeMap<String, Vec<Diagnostic>>>,
}

type Reliances = BTreeMap<Arc<str>, Arc<[Reliance]>>;

impl Prediction {
    pub fn new<'a>(
        project: &Project,
        names: &Names,
        files: impl Iterator<Item = &'a Arc<AssetFile>>,
    ) -> Self {
        if !assets(project).any(|(_, asset)| is_networked(asset)) {
            return Self::default();
        }
        let all = files.map(|file| (file.path(), Reliance::all_of(project, names, file)));
        let reliances =
            all.filter(|(_, found)| !found.is_empty()).map(|(path, found)| (path.into(), found.into()));
        Self::of(project, names, Arc::new(reliances.collect()))
    }

    fn of(project: &Project, names: &Names, reliances: Arc<Reliances>) -> Self {
        let warnings = Arc::new(Survey { project, names, reliances: &reliances }.warnings());
        Self { reliances: Some(reliances), warnings }
    }

    /// Takes in the old and new versions of the `affected` files, and gives the paths of those whose warnings have changed.
    pub fn update(&mut self, project: &Project, names: &Names, affected: &[[&AssetFile; 2]]) -> Vec<String> {
        let is_turned = affected.iter().any(|[old, new]| stance(old) != stance(new));
        let after = match &self.reliances {
            None if !is_turned => return Vec::new(),
            Some(known) if !is_turned || assets(project).any(|(_, asset)| is_networked(asset)) => {
                let mut reliances = Arc::clone(known);
                for [_, file] in affected {
                    match Reliance::all_of(project, names, file) {
                        found if *found == *known.get(file.path()).map_or(&[][..], |known| known) => {}
                        found => drop(Arc::make_mut(&mut reliances).insert(file.path().into(), found.into())),
                    }
                }
                if !is_turned && Arc::ptr_eq(known, &reliances) {
                    return Vec::new();
                }
                Self::of(project, names, reliances)
            }
            _ => Self::new(project, names, project.files()),
        };
        let before = std::mem::replace(self, after);
        let paths = before.warnings.keys().chain(self.warnings.keys());
        paths.filter(|path| before.warnings.get(*path) != self.warnings.get(*path)).cloned().collect()
    }

    pub fn warnings(&self, path: &str) -> &[Diagnostic] {
        self.warnings.get(path).map_or(&[], Vec::as_slice)
    }
}

fn assets(project: &Project) -> impl Iterator<Item = (&str, &Asset)> {
    project.files().filter_map(|file| Some((file.path(), file.asset()?)))
}

/// Whether it says anything that matters only with a network.
fn is_networked(asset: &Asset) -> bool {
    match asset {
        Asset::Scenario(scenario) => scenario.network.is_some(),
        Asset::Ability(ability) => ability.net != NetPolicy::default() || ability.client_may.is_some(),
        Asset::Actor(actor) => actor.replication != Replication::default() || actor.update_rate.is_some(),
        Asset::Attributes(set) => {
            set.attributes.iter().any(|one| !one.meta && (one.owner_only.is_some() || one.always_notify))
        }
        _ => false,
    }
}

/// All that the survey reads of a file besides its reliances.
fn stance(file: &AssetFile) -> (bool, Option<NetPolicy>, Option<&ActorTemplate>) {
    let is_networked = file.asset().is_some_and(is_networked);
    match file.asset() {
        Some(Asset::Ability(ability)) => (is_networked, Some(ability.net), None),
        Some(Asset::Actor(template)) => (is_networked, None, Some(template)),
        _ => (is_networked, None, None),
    }
}

/// Where a file's trouble starts: in that file itself, or in one that it runs.
type Origin<'a> = (&'a str, &'a Reliance);

struct Survey<'a> {
    project: &'a Project,
    names: &'a Names,
    reliances: &'a Reliances,
}

impl<'a> Survey<'a> {
    fn warnings(&self) -> BTreeMap<String, Vec<Diagnostic>> {
        let shows_effects = self.is_everyone_full();
        let all = self.reliances.values().flat_map(|all| all.iter());
        let shuffles: Vec<&On> = all.map(|one| &one.on).filter(|on| matches!(on, On::Shuffle(_))).collect();
        let is_unknown = |on: &On| match on {
            On::Hidden(Hidden::Effects(_)) => !shows_effects,
            On::Hidden(Hidden::Order(link)) => shuffles.contains(&&On::Shuffle(*link)),
            on => matches!(on, On::Hidden(_)),
        };
        let is_undone = |on: &On| matches!(on, On::Cost | On::Application | On::Change(_));
        let (unknown, undone) = (self.origins(is_unknown), self.origins(is_undone));
        let found = assets(self.project).map(|(path, asset)| {
            let warnings = match asset {
                Asset::Ability(ability) if ability.net == NetPolicy::LocalPredicted => {
                    self.troubles(path, is_unknown, &unknown)
                }
                Asset::Ability(ability) if ability.net == NetPolicy::LocalOnly => {
                    self.troubles(path, is_undone, &undone)
                }
                Asset::Actor(template) => Vec::from_iter(self.unpredicted_inputs(path, template)),
                _ => Vec::new(),
            };
            (path, warnings)
        });
        found.filter(|(_, found)| !found.is_empty()).map(|(path, found)| (path.to_owned(), found)).collect()
    }

    /// Any template but an item's may be the target's.
    fn is_everyone_full(&self) -> bool {
        let modes = assets(self.project).filter_map(|(_, asset)| match asset {
            Asset::Actor(template) if template.lends.is_empty() && template.wears.is_empty() => {
                Some(template.replication)
            }
            _ => None,
        });
        modes.map(|mode| mode == Replication::Full).min().unwrap_or(false)
    }

    /// For each file that leads to a trouble, the nearest one.
    fn origins(&self, is_trouble: impl Fn(&On) -> bool) -> HashMap<&'a str, Origin<'a>> {
        let (mut users, mut waiting) = (HashMap::<&str, Vec<&str>>::new(), VecDeque::new());
        for (path, reliances) in self.reliances {
            for reliance in reliances.iter() {
                match &reliance.on {
                    On::File(used) => users.entry(used).or_default().push(path),
                    on if is_trouble(on) => waiting.push_back((&**path, (&**path, reliance))),
                    _ => {}
                }
            }
        }
        let mut origins = HashMap::new();
        while let Some((path, origin)) = waiting.pop_front() {
            origins.entry(path).or_insert(origin);
            waiting.extend(users.remove(path).into_iter().flatten().map(|user| (user, origin)));
        }
        origins
    }

    fn troubles(
        &self,
        path: &str,
        is_trouble: impl Fn(&On) -> bool,
        origins: &HashMap<&str, Origin<'_>>,
    ) -> Vec<Diagnostic> {
        let warning = |reliance: &Reliance| {
            let (subject, place, trouble) = match &reliance.on {
                On::File(used) => {
                    let (file, trouble) = origins.get(used.as_str())?;
                    let file = self.project.file(file)?;
                    let place = match file.asset().and_then(|asset| node_at(asset, &trouble.field)) {
                        Some((title, _)) => format!(" in its node `{title}`"),
                        None => format!(" in {}", trouble.field),
                    };
                    (format!("`{}`", file.name()), place, *trouble)
                }
                on if is_trouble(on) => ("this".to_owned(), String::new(), reliance),
                _ => return None,
            };
            let (message, hint) = self.words(&subject, &place, trouble)?;
            Some(Diagnostic::new(Severity::Warning, path, message, hint).in_field(reliance.field.clone()))
        };
        self.reliances.get(path).into_iter().flat_map(|all| all.iter()).filter_map(warning).collect()
    }

    fn words(&self, subject: &str, place: &str, trouble: &Reliance) -> Option<(String, String)> {
        let undone = |deed: &str| {
            let message =
                format!("{subject} {deed}{place}, which the server never sees in a LocalOnly ability");
            (
                message,
                "the next update undoes it, so make the ability LocalPredicted, or remove this".to_owned(),
            )
        };
        let (deed, remedy) = match trouble.on {
            On::File(_) | On::Shuffle(_) => return None,
            On::Cost => return Some(undone("is a cost")),
            On::Application => return Some(undone("applies an effect")),
            On::Change(change) => return Some(undone(change)),
            On::Hidden(Hidden::Unsent(what)) => (what.to_owned(), "do it in an effect on the target"),
            On::Hidden(Hidden::Dice) => ("rolls dice".to_owned(), "roll in an effect on the target"),
            On::Hidden(Hidden::Order(link)) => {
                let name = self.names.written_name(NameKind::Tag, link);
                (format!("goes through the shuffled link `{name}`"), "do it in an effect on the target")
            }
            On::Hidden(Hidden::Attribute(index)) => {
                let name = self.names.written_name(NameKind::Attribute, index);
                (format!("reads another actor's owner-only `{name}`"), "send that attribute to everyone")
            }
            On::Hidden(Hidden::Private(function)) => {
                (format!("reads `{function}` of another actor"), "test a tag or an attribute instead")
            }
            On::Hidden(Hidden::Effects(function)) => (
                format!("reads `{function}` of another actor"),
                "test a tag instead, make every template Full",
            ),
        };
        let message = format!("{subject} {deed}{place}, which the client of a predicted ability cannot do");
        Some((
            message,
            format!("{} for the server, so {remedy}, or make the ability ServerInitiated", trouble.waits),
        ))
    }

    fn unpredicted_inputs(&self, path: &str, template: &ActorTemplate) -> Option<Diagnostic> {
        let bound = template.abilities.iter().filter(|grant| grant.input.is_some());
        let mut bound = bound.filter(|_| template.replication == Replication::Minimal);
        let grant = bound.find(|grant| {
            let index = self.names.find(NameKind::Ability, &grant.ability).ok();
            let asset = index.and_then(|index| self.names.asset(self.project, NameKind::Ability, index));
            matches!(asset, Some(Asset::Ability(ability)) if ability.net == NetPolicy::LocalPredicted)
        })?;
        let message = format!(
            "a Minimal actor predicts nothing, but has an input for the predicted `{}`",
            grant.ability
        );
        let hint = "each press waits for the server, so make it Mixed, or if no player controls it, remove its inputs";
        Some(Diagnostic::new(Severity::Warning, path, message, hint).in_field(FieldPath::of("replication")))
    }
}
