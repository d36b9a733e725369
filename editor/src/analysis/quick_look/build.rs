//! An actor's quick look with ranks, talents and items.

use gasworks_runtime::Library;
use gasworks_runtime::scenario::Playback;
use gasworks_schemas::assets::{
    Action, ActorTemplate, Asset, HeldAbility, NameKind, Participant, Scenario, ScenarioStep, Side,
    StartingEffect, Trigger,
};
use gasworks_schemas::names::{name_problem, same_name};

use super::{ITEM, SOURCE, actor_id, cast, of_nothing, staging, trial_until};
use crate::analysis::renames::Renames;
use crate::describe::words::free_name;

/// An ability's rank, an effect as a talent, or a template as an item.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub kind: NameKind,
    pub name: String,
    /// An item has no use for it.
    pub level: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Build {
    pub choices: Vec<Choice>,
}

impl Build {
    pub fn without(&self, place: usize) -> Self {
        let mut rest = self.clone();
        rest.choices.remove(place);
        rest
    }

    pub fn set_rank(&mut self, ability: &str, level: f64) {
        let is_it = |own: &&mut Choice| own.kind == NameKind::Ability && same_name(&own.name, ability);
        match self.choices.iter_mut().find(is_it) {
            Some(choice) => choice.level = level,
            None => self.choices.push(Choice { kind: NameKind::Ability, name: ability.to_owned(), level }),
        }
    }

    pub fn rename(&mut self, renames: &Renames) {
        for choice in &mut self.choices {
            if let Some(new) = renames.new_name(choice.kind, &choice.name) {
                choice.name = new;
            }
        }
    }

    /// Leaves out what the project no longer has.
    fn of_kind<'a>(&'a self, library: &'a Library, kind: NameKind) -> impl Iterator<Item = &'a Choice> {
        let names = library.checked().names();
        self.choices.iter().filter(move |own| own.kind == kind && names.find(kind, &own.name).is_ok())
    }
}

/// An actor with abilities or a build is the caster. Any other is there to be aimed at.
pub fn of_template(library: &Library, template: &str, build: &Build) -> Scenario {
    if !build.choices.is_empty() || written(library, template).is_some_and(|own| !own.abilities.is_empty()) {
        return as_caster(library, template, build);
    }
    let mut scenario = of_nothing(library);
    scenario.actors[1].1 = cast(library.checked().names(), template);
    scenario
}

/// The build at time 0, on the caster.
pub fn played(library: &Library, template: &str, build: &Build) -> Playback {
    trial_until(library, &as_caster(library, template, build), 0.0).0
}

fn written<'a>(library: &'a Library, template: &str) -> Option<&'a ActorTemplate> {
    let (names, project) = (library.checked().names(), library.checked().project());
    match names.asset(project, NameKind::Actor, names.find(NameKind::Actor, template).ok()?)? {
        Asset::Actor(template) => Some(template),
        _ => None,
    }
}

fn as_caster(library: &Library, template: &str, build: &Build) -> Scenario {
    let (mut scenario, names) = (of_nothing(library), library.checked().names());
    let mut caster = with_passives_ranked(library, template, build).unwrap_or_else(|| cast(names, template));
    for talent in build.of_kind(library, NameKind::Effect) {
        caster.effects.push_mut(StartingEffect::new(&talent.name)).level = talent.level;
    }
    for item in build.of_kind(library, NameKind::Actor) {
        let stem = Some(item.name.to_lowercase()).filter(|stem| name_problem(None, stem).is_none());
        let is_taken = |name: &str| scenario.actors.iter().any(|(other, _)| same_name(other, name));
        let name = free_name(stem.as_deref().unwrap_or(ITEM), is_taken);
        caster.items.push(name.clone());
        scenario.actors.push((name, cast(names, &item.name)));
    }
    scenario.actors[0].1 = caster;
    if let Some(team) = staging::team(library) {
        staging::choose_side(&mut scenario, library, team, Side::Enemies);
    }
    set_ranks(&mut scenario, library, build);
    scenario
}

/// A passive starts with its grant and keeps that level, so a template with a ranked one is written out in full.
fn with_passives_ranked(library: &Library, template: &str, build: &Build) -> Option<Participant> {
    let (names, project) = (library.checked().names(), library.checked().project());
    let rank_of = |ability: &str| {
        let rank = build.of_kind(library, NameKind::Ability).find(|rank| same_name(&rank.name, ability))?;
        let ability = names.ability(project, names.find(NameKind::Ability, ability).ok()?)?;
        ability.triggers.contains(&Trigger::Granted).then_some(rank.level)
    };
    let template = written(library, template)
        .filter(|template| template.abilities.iter().any(|own| rank_of(&own.ability).is_some()))?
        .clone();
    let mut caster = Participant::default();
    (caster.sets, caster.values) = (template.sets, template.values);
    (caster.tags, caster.effects) = (template.tags, template.effects);
    for own in template.abilities {
        let held = caster.abilities.push_mut(HeldAbility::new(&own.ability));
        (held.level, held.input) = (rank_of(&own.ability).unwrap_or(own.level), own.input);
    }
    Some(caster)
}

/// A rank waits unused while the item or talent that gave its ability is out of the build.
fn set_ranks(scenario: &mut Scenario, library: &Library, build: &Build) {
    if build.of_kind(library, NameKind::Ability).next().is_none() {
        return;
    }
    let (playback, _) = trial_until(library, scenario, 0.0);
    let Some(caster) = actor_id(&playback, SOURCE) else { return };
    for rank in build.of_kind(library, NameKind::Ability) {
        let mut grants = playback.world().grants(caster).into_iter().flatten();
        if grants.any(|own| same_name(library.name(own.ability()), &rank.name) && own.level() != rank.level) {
            let (actor, ability) = (SOURCE.to_owned(), Some(rank.name.clone()));
            let action = Action::SetLevel { actor, ability, effect: None, level: rank.level };
            scenario.steps.push(ScenarioStep::new(0.0, action));
        }
    }
}
