//! The actor template that the player plays, and giving it abilities.

use std::cmp::Reverse;

use gasworks_schemas::assets::{
    Ability, Action, ActorTemplate, Asset, NameKind, Payer, Scenario, StartingAbility,
};
use gasworks_schemas::check::FEW_FILES;
use gasworks_schemas::names::{Names, same_name};
use gasworks_schemas::references::usages;
use gasworks_schemas::{AssetFile, Project};

use super::conventions::{END_TURN, health};
use crate::document::declare::declare;
use crate::document::files::{change, create};

/// What it is called where the project has none yet.
pub const HERO: &str = "Hero";
/// The stage has a digit for so many abilities.
pub const KEYS: usize = 10;

fn templates(project: &Project) -> impl Iterator<Item = (&AssetFile, &ActorTemplate)> {
    project.files().filter_map(|file| match file.asset()? {
        Asset::Actor(template) => Some((&**file, template)),
        _ => None,
    })
}

/// By its name, or else the one with the most abilities of those that do not fight by themselves. One that has none
/// counts while nothing uses it: a designer has just made it.
pub fn hero(project: &Project) -> Option<(&AssetFile, &ActorTemplate)> {
    let named = |name: &str| templates(project).find(|(file, _)| same_name(file.name(), name));
    let played =
        || templates(project).filter(|(_, template)| template.priorities.is_empty() && template.targetable);
    let able = played().filter(|(_, template)| !template.abilities.is_empty());
    // In a project that is large, a template with no use is no sign of anything, and finding one takes long.
    let is_fresh = |(file, template): &(&AssetFile, &ActorTemplate)| {
        let is_item = !template.lends.is_empty() || !template.wears.is_empty();
        project.files().len() <= FEW_FILES
            && !is_item
            && !same_name(file.name(), "Dummy")
            && !is_used(project, file)
    };
    named(HERO)
        .or_else(|| named("Player"))
        .or_else(|| able.min_by_key(|(_, template)| Reverse(template.abilities.len())))
        .or_else(|| played().find(is_fresh))
}

fn is_used(project: &Project, template: &AssetFile) -> bool {
    usages(project).any(|usage| usage.kind == NameKind::Actor && same_name(&usage.name, template.name()))
}

/// Whether a scenario with expectations plays the hero, so that a passive would change its results.
pub fn is_tested(project: &Project) -> bool {
    let Some((hero, _)) = hero(project) else { return false };
    project.files().any(|file| {
        let Some(Asset::Scenario(scenario)) = file.asset() else { return false };
        let mut templates = scenario.actors.iter().filter_map(|(_, actor)| actor.template.as_ref());
        has_expectations(scenario) && templates.any(|name| same_name(name, hero.name()))
    })
}

pub fn has_expectations(scenario: &Scenario) -> bool {
    scenario
        .steps
        .iter()
        .any(|step| matches!(step.action, Action::Expect { .. } | Action::ExpectEvent { .. }))
}

pub fn has(project: &Project, ability: &str) -> bool {
    hero(project).is_some_and(|(_, hero)| hero.abilities.iter().any(|held| same_name(&held.ability, ability)))
}

/// The hero's abilities that have a key on the stage, in the order of the keys.
pub fn keyed<'a>(project: &'a Project, names: &Names) -> Vec<&'a str> {
    let has_key = |held: &&StartingAbility| {
        let index = names.find(NameKind::Ability, &held.ability).ok();
        let ability = index.and_then(|index| names.ability(project, index));
        let starts_itself =
            ability.is_some_and(|ability| !ability.triggers.is_empty()) && held.input.is_none();
        !starts_itself && !same_name(&held.ability, END_TURN)
    };
    let held = hero(project).into_iter().flat_map(|(_, template)| &template.abilities);
    held.filter(has_key).map(|held| held.ability.as_str()).collect()
}

/// Adds the sets that declare these attributes, where those that are there do not bring them.
pub(super) fn add_sets(sets: &mut Vec<String>, attributes: impl Iterator<Item = u32>, names: &Names) {
    for attribute in attributes {
        if !holds(sets, attribute, names) {
            sets.push(names.name(NameKind::Set, names.attribute(attribute).set).to_owned());
        }
    }
}

pub(super) fn holds(sets: &[String], attribute: u32, names: &Names) -> bool {
    let mut known = sets.iter().filter_map(|set| names.find(NameKind::Set, set).ok());
    known.any(|set| names.members(set).contains(&attribute))
}

/// Those of the hero, or else of the dummy, or else all, as a quick look gives an actor that has no template.
pub(super) fn fighters_sets(project: &Project, names: &Names) -> Vec<String> {
    let dummy = || templates(project).find(|(file, _)| same_name(file.name(), "Dummy"));
    let mut sets = match hero(project).or_else(dummy) {
        Some((_, template)) => template.sets.clone(),
        None => names.written_names(NameKind::Set).map(str::to_owned).collect(),
    };
    add_sets(&mut sets, health(project, names).into_iter().chain(names.team()), names);
    sets
}

/// Makes the hero if there is none, and sees to it that it has what the ability costs.
pub(in crate::document) fn give(known: &Names, project: &mut Project, ability: &str) -> Result<(), String> {
    let names = known.after_edit(project);
    let index = names.find(NameKind::Ability, ability).map_err(|unknown| unknown.message())?;
    let given: Ability =
        names.ability(project, index).ok_or(format!("{ability} cannot be read"))?.into_owned();
    let (path, mut template) = match hero(project) {
        Some((file, template)) => (Some(file.path().to_owned()), template.clone()),
        None => (None, ActorTemplate { description: "The player.".to_owned(), ..ActorTemplate::default() }),
    };
    if let Some(team) = names.team() {
        let has_side = |template: &ActorTemplate| {
            template.values.iter().any(|(name, _)| names.find(NameKind::Attribute, name) == Ok(team))
        };
        // Where the designer has set sides, the hero's is meant as it is.
        let is_first = template.abilities.iter().all(|held| same_name(&held.ability, ability));
        if path.is_none() || (is_first && !templates(project).any(|(_, template)| has_side(template))) {
            let others = names.attribute(team).definition.base;
            template.values.push((names.written_name(NameKind::Attribute, team).to_owned(), others + 1.0));
        }
    }
    // It may be listed already: by hand, or for a deleted ability of this name.
    let place = template.abilities.iter().position(|held| same_name(&held.ability, ability));
    let mut held =
        place.map_or_else(|| StartingAbility::new(ability), |place| template.abilities.remove(place));
    if given.triggers.is_empty() && held.input.is_none() {
        held.input = Some(free_input(project));
    }
    template.sets = fighters_sets(project, &names);
    let paid = given.cost.iter().filter(|cost| cost.of == Payer::Owner);
    add_sets(
        &mut template.sets,
        paid.filter_map(|cost| names.find(NameKind::Attribute, &cost.attribute).ok()),
        &names,
    );
    let input = held.input.clone();
    template.abilities.insert(place.unwrap_or(template.abilities.len()), held);
    match path {
        Some(path) => change(project, &path, Asset::Actor(template))?,
        None => create(project, "", HERO, Asset::Actor(template))?,
    }
    match input {
        Some(input) if names.find(NameKind::Tag, &input).is_err() => {
            declare(&names, project, NameKind::Tag, &input, "")
        }
        _ => Ok(()),
    }
}

/// The first `Input.SkillN` that the hero does not use, by its template or in any scenario.
fn free_input(project: &Project) -> String {
    let mut taken: Vec<&String> = Vec::new();
    if let Some((hero, template)) = hero(project) {
        taken.extend(template.abilities.iter().filter_map(|held| held.input.as_ref()));
        for file in project.files() {
            let Some(Asset::Scenario(scenario)) = file.asset() else { continue };
            for (_, actor) in scenario.actors.iter() {
                if actor.template.as_ref().is_some_and(|name| same_name(name, hero.name())) {
                    taken.extend(actor.abilities.iter().filter_map(|held| held.input.as_ref()));
                }
            }
        }
    }
    let mut inputs = (1..=taken.len() + 1).map(|number| format!("Input.Skill{number}"));
    inputs.find(|input| !taken.iter().any(|other| same_name(other, input))).unwrap_or_default()
}
