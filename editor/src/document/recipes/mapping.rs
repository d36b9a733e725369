//! Which of a project's attributes and tags stand for a recipe's.

use gasworks_schemas::assets::{Attribute, NameKind, Settings};
use gasworks_schemas::names::{Names, fold, same_name};

use super::settings::attribute_for;
use super::{Ingredient, Recipe};
use crate::describe::words::free_name;

/// What else projects call the plain attributes. `Max` may go before or after any of these.
const EQUIVALENTS: [(&str, &[&str]); 6] = [
    ("health", &["hp", "life", "hitpoints", "healthpoints", "currenthealth", "currenthp"]),
    ("damage", &["incomingdamage", "damagetaken", "dmg"]),
    ("speed", &["movespeed", "movementspeed", "walkspeed", "runspeed"]),
    ("team", &["faction", "side", "teamid"]),
    ("mana", &["mp", "manapoints", "magicka", "currentmana"]),
    ("stamina", &["endurance", "currentstamina"]),
];

/// What the user wants for one of a recipe's attributes or tags.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    /// One of the project's own.
    Use(String),
    Create,
}

/// The user's choices. Whatever has none goes to its likeliest match, or is created.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mapping(Vec<(NameKind, String, Choice)>);

/// One of a recipe's attributes or tags, and what it is in the project.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub kind: NameKind,
    pub from: String,
    pub to: String,
    /// Its index in the project, unless it is created.
    pub existing: Option<u32>,
}

impl Mapping {
    pub fn choose(&mut self, kind: NameKind, name: &str, choice: Choice) {
        self.0.insert(0, (kind, name.to_owned(), choice));
    }

    fn choice(&self, kind: NameKind, name: &str) -> Option<&Choice> {
        self.0.iter().find(|(of, from, _)| *of == kind && same_name(from, name)).map(|(.., choice)| choice)
    }

    /// The attributes, and then the tags.
    pub(super) fn links(
        &self,
        recipe: &Recipe,
        settings: &Settings,
        names: &Names,
    ) -> Result<Vec<Link>, String> {
        let mut links = self.attributes(recipe, settings, names)?;
        links.extend(self.tags(recipe, names)?);
        Ok(links)
    }

    fn attributes(&self, recipe: &Recipe, settings: &Settings, names: &Names) -> Result<Vec<Link>, String> {
        const KIND: NameKind = NameKind::Attribute;
        let mut linked: Vec<(&Ingredient, Link)> = Vec::new();
        for ingredient in &recipe.attributes {
            let from = &ingredient.definition.name;
            let choice = self.choice(KIND, from);
            let existing = match choice {
                Some(Choice::Use(name)) => Some(find(names, KIND, name)?),
                Some(Choice::Create) => None,
                None => attribute_for(from, settings, names)
                    .or_else(|| cap_of_linked(&linked, from, names))
                    .or_else(|| likeliest(&ingredient.definition, names)),
            };
            let is_needed = ingredient.is_named
                || choice.is_some()
                || linked.iter().any(|(other, link)| link.existing.is_none() && other.reads(from));
            let is_taken =
                |name: &str| !names.attributes_called(name).is_empty() || names.find(KIND, name).is_ok();
            let to = match existing {
                Some(index) => names.written_name(KIND, index).to_owned(),
                None if is_needed => free_name(from, is_taken),
                None => continue,
            };
            linked.push((ingredient, Link { kind: KIND, from: from.clone(), to, existing }));
        }
        Ok(linked.into_iter().map(|(_, link)| link).collect())
    }

    fn tags(&self, recipe: &Recipe, names: &Names) -> Result<Vec<Link>, String> {
        const KIND: NameKind = NameKind::Tag;
        let mut links: Vec<Link> = Vec::new();
        for (from, _) in &recipe.tags {
            // A tag goes where its parent went, so that a query for the parent still matches it.
            let below_moved = from.rmatch_indices('.').find_map(|(dot, _)| {
                let (parent, below) = from.split_at(dot);
                let linked = links.iter().find(|link| same_name(&link.from, parent));
                match (linked, self.choice(KIND, parent)) {
                    (Some(Link { to, .. }), _) | (None, Some(Choice::Use(to))) => {
                        Some(format!("{to}{below}"))
                    }
                    _ => None,
                }
            });
            let natural = below_moved.unwrap_or_else(|| from.clone());
            let existing = match self.choice(KIND, from) {
                Some(Choice::Use(name)) => Some(find(names, KIND, name)?),
                Some(Choice::Create) => None,
                None => names.find(KIND, &natural).ok(),
            };
            let to = match existing {
                Some(index) => names.name(KIND, index).to_owned(),
                None => free_name(&natural, |tag| names.find(KIND, tag).is_ok()),
            };
            links.push(Link { kind: KIND, from: from.clone(), to, existing });
        }
        Ok(links)
    }
}

fn find(names: &Names, kind: NameKind, name: &str) -> Result<u32, String> {
    names.find(kind, name).map_err(|unknown| format!("{}; {}", unknown.message(), unknown.hint(names)))
}

/// The attribute that is another's `max`.
/// The attribute that is its maximum, if that is all that the formula says.
pub(in crate::document) fn cap(attribute: &Attribute) -> Option<&str> {
    attribute.max.as_ref()?.text().trim().strip_prefix("self.")
}

/// MaxHealth is whatever caps the attribute that Health went to, by any name.
fn cap_of_linked(linked: &[(&Ingredient, Link)], name: &str, names: &Names) -> Option<u32> {
    let (_, capped) = linked.iter().find(|(other, _)| cap(&other.definition) == Some(name))?;
    names.find(NameKind::Attribute, cap(&names.attribute(capped.existing?).definition)?).ok()
}

/// The attribute of the same name, or else of an equivalent one. A `Damage` that is a weapon's strength does not
/// stand for one that is a mailbox.
fn likeliest(wanted: &Attribute, names: &Names) -> Option<u32> {
    let all = 0..names.declared(NameKind::Attribute).len() as u32;
    let mut suitable = all.filter(|index| names.attribute(*index).definition.meta == wanted.meta);
    let name = |index: &u32| names.attribute(*index).definition.name.as_str();
    let namesake = suitable.clone().find(|index| same_name(name(index), &wanted.name));
    namesake.or_else(|| suitable.find(|index| meaning(name(index)) == meaning(&wanted.name)))
}

/// The project's attribute that is no mailbox, and has this name or an equivalent one.
pub(in crate::document) fn attribute_like(name: &str, names: &Names) -> Option<u32> {
    likeliest(&Attribute { name: name.to_owned(), ..Attribute::default() }, names)
}

/// Whether it is a maximum, and of what. The number that made a name free does not count.
fn meaning(name: &str) -> (bool, String) {
    let letters: String = fold(name).chars().filter(|letter| letter.is_alphabetic()).collect();
    let of_maximum =
        ["maximum", "max"].iter().find_map(|word| letters.strip_prefix(word).or(letters.strip_suffix(word)));
    let stem = of_maximum.unwrap_or(&letters);
    let plain = EQUIVALENTS.iter().find(|(_, others)| others.contains(&stem));
    (of_maximum.is_some(), plain.map_or(stem, |(plain, _)| plain).to_owned())
}
