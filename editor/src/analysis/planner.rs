//! An actor's numbers with a build, and the difference that each choice makes. Every one is read from a run.

use gasworks_runtime::{ActorId, Library, NumberName, View};
use gasworks_schemas::assets::{Asset, Lifetime, NameKind};
use gasworks_schemas::check::{Checked, tuned_abilities};

use super::quick_look::build::{Build, played};
use super::quick_look::{SOURCE, actor_id};
use super::tuning::{Tuning, tunings};
use crate::describe::words::number;

/// An attribute, or one of an ability's numbers.
pub struct Figure {
    pub name: String,
    pub label: String,
    pub value: f64,
    /// For an ability's number.
    pub tunings: Vec<Tuning>,
}

/// One of the actor's grants.
pub struct Skill {
    pub ability: String,
    /// Its name for players, with its item.
    pub title: String,
    pub icon: Option<String>,
    pub text: String,
    /// Before tunes.
    pub rank: f64,
    pub max_rank: Option<u32>,
    pub figures: Vec<Figure>,
    item: Option<String>,
}

#[derive(Default)]
pub struct Sheet {
    pub attributes: Vec<Figure>,
    pub skills: Vec<Skill>,
}

pub struct Plan {
    pub sheet: Sheet,
    /// With no choice made.
    pub plain: Sheet,
    /// For each choice, in words: how the build differs from the same one without it.
    pub differences: Vec<Vec<String>>,
}

impl Plan {
    pub fn new(library: &Library, template: &str, build: &Build) -> Self {
        let sheet = Sheet::new(library, template, build);
        let difference = |place| sheet.changes_from(&Sheet::new(library, template, &build.without(place)));
        let differences = (0..build.choices.len()).map(difference).collect();
        Self { plain: Sheet::new(library, template, &Build::default()), sheet, differences }
    }
}

impl Figure {
    /// The value of its like among `others`, if that reads differently.
    pub fn was(&self, others: &[Self]) -> Option<f64> {
        let other = others.iter().find(|other| other.name == self.name)?;
        (number(other.value) != number(self.value)).then_some(other.value)
    }

    fn change_from(&self, others: &[Self]) -> Option<String> {
        Some(format!("{} {} → {}", self.label, number(self.was(others)?), number(self.value)))
    }
}

impl Sheet {
    fn new(library: &Library, template: &str, build: &Build) -> Self {
        let playback = played(library, template, build);
        let Some(actor) = actor_id(&playback, SOURCE) else { return Self::default() };
        let world = playback.world();
        let name_of = |item| playback.actors().find(|(_, id)| *id == item).map(|(name, _)| name.to_owned());
        let skills = world.grants(actor).into_iter().flatten().map(|grant| {
            let (tooltip, item) = (grant.tooltip(), grant.item().and_then(name_of));
            let display = tooltip.display();
            let figures = tooltip.values().map(|(name, value)| Figure {
                name: name.to_string(),
                label: match name {
                    NumberName::Cost(attribute) => format!("{attribute} cost"),
                    _ => name.to_string(),
                },
                value,
                tunings: tunings(tooltip, &name.to_string()),
            });
            Skill {
                ability: library.name(grant.ability()).to_owned(),
                title: match &item {
                    Some(item) => format!("{} ({item})", display.name()),
                    None => display.name().to_owned(),
                },
                icon: display.icon().map(str::to_owned),
                text: tooltip.to_string(),
                rank: grant.level(),
                max_rank: library.max_level(grant.ability()).ok().flatten(),
                figures: figures.collect(),
                item,
            }
        });
        Self { attributes: attributes(world, actor), skills: skills.collect() }
    }

    /// The same grant as one in another sheet.
    pub fn like(&self, skill: &Skill) -> Option<&Skill> {
        self.skills.iter().find(|own| own.ability == skill.ability && own.item == skill.item)
    }

    fn changes_from(&self, old: &Self) -> Vec<String> {
        let mut changes: Vec<_> =
            self.attributes.iter().filter_map(|figure| figure.change_from(&old.attributes)).collect();
        for skill in &self.skills {
            let Some(was) = old.like(skill) else {
                changes.push(format!("gains {}", skill.title));
                continue;
            };
            let own: Vec<_> = skill.figures.iter().filter_map(|own| own.change_from(&was.figures)).collect();
            if !own.is_empty() {
                changes.push(format!("{}: {}", skill.title, own.join(", ")));
            }
        }
        let lost = old.skills.iter().filter(|skill| self.like(skill).is_none());
        changes.extend(lost.map(|skill| format!("loses {}", skill.title)));
        changes
    }
}

/// A meta attribute holds nothing between writes, so it is left out.
fn attributes(world: &View, actor: ActorId) -> Vec<Figure> {
    let (library, names) = (world.library(), world.library().checked().names());
    let figure = |attribute| {
        let name = library.name(attribute);
        let index = names.find(NameKind::Attribute, name).ok()?;
        let value = world.current(actor, attribute).ok()?;
        let label = library.display(attribute).name().to_owned();
        let figure = Figure { name: name.to_owned(), label, value, tunings: Vec::new() };
        (!names.attribute(index).definition.meta).then_some(figure)
    };
    world.attributes(actor).into_iter().flatten().filter_map(figure).collect()
}

/// The lasting effects, each with the abilities of the sheet that it tunes. Those that tune any come first.
pub fn talents<'a>(project: &'a Checked, sheet: &Sheet) -> Vec<(&'a str, Vec<String>)> {
    let (names, project) = (project.names(), project.project());
    let lasting = (0..).zip(names.written_names(NameKind::Effect)).filter_map(|(index, name)| {
        let effect = names.effect(project, index)?;
        let lifetime = effect.duration.as_ref().filter(|lifetime| **lifetime != Lifetime::Instant)?;
        let tunes = effect.tunes.iter().flatten();
        let tuned: Vec<u32> = tunes.flat_map(|tune| tuned_abilities(project, names, tune)).collect();
        let is_tuned = |skill: &&Skill| {
            names.find(NameKind::Ability, &skill.ability).is_ok_and(|index| tuned.contains(&index))
        };
        let titles: Vec<_> = sheet.skills.iter().filter(is_tuned).map(|skill| skill.title.clone()).collect();
        Some((name, titles, *lifetime != Lifetime::Infinite))
    });
    let mut lasting: Vec<_> = lasting.collect();
    lasting.sort_by_key(|(_, titles, ends)| (titles.is_empty(), *ends));
    lasting.into_iter().map(|(name, titles, _)| (name, titles)).collect()
}

/// The templates that wear or lend something, each with what.
pub fn items(project: &Checked) -> Vec<(&str, Vec<String>)> {
    let items = project.project().files().filter_map(|file| {
        let Asset::Actor(template) = file.asset()? else { return None };
        let worn = template.wears.iter().map(|worn| worn.effect.clone());
        let gifts: Vec<_> = worn.chain(template.lends.iter().map(|lent| lent.ability.clone())).collect();
        (!gifts.is_empty()).then(|| (file.name(), gifts))
    });
    items.collect()
}
