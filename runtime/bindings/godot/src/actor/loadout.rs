//! What an actor's node says that it starts with.

use gasworks_runtime::{
    AbilityId, ActorId, AttributeId, Driver, EffectId, Error, Grant, Id, Library, SetId, TagId, TemplateId,
};
use godot::prelude::*;

use super::GasworksActor;
use crate::problem::Outcome;

pub struct Loadout {
    template: Option<TemplateId>,
    sets: Vec<SetId>,
    values: Vec<(AttributeId, f64)>,
    tags: Vec<TagId>,
    effects: Vec<EffectId>,
    abilities: Vec<(AbilityId, Option<TagId>)>,
}

fn optional<I: Id>(name: &str, library: &Library) -> Result<Option<I>, Error> {
    (!name.is_empty()).then(|| library.id(name)).transpose()
}

/// A row that was added in the inspector and left empty does not count.
fn ids<I: Id>(names: &PackedStringArray, library: &Library) -> Result<Vec<I>, Error> {
    names.as_slice().iter().filter_map(|name| optional(&name.to_string(), library).transpose()).collect()
}

impl GasworksActor {
    pub fn loadout(&self, library: &Library) -> Outcome<Loadout> {
        let abilities = self.extra_abilities.entries().into_iter().map(|(ability, input)| {
            let input = if input.is_nil() { None } else { optional(&input.to_string(), library)? };
            Ok((library.id(&ability)?, input))
        });
        Ok(Loadout {
            template: optional(&self.template.to_string(), library)?,
            sets: ids(&self.extra_sets, library)?,
            values: self.starting_values.as_numbers(library)?,
            tags: ids(&self.starting_tags, library)?,
            effects: ids(&self.starting_effects, library)?,
            abilities: abilities.collect::<Outcome<_>>()?,
        })
    }
}

impl Loadout {
    pub fn spawn(&self, game: &mut Driver<'_>) -> Outcome<ActorId> {
        // Values that go in with the template are there before its effects start.
        let early = self.template.map(|template| game.spawn_with(template, &self.values));
        let (actor, late) = match (early, self.template) {
            (Some(Err(Error::MissingAttribute)), Some(template)) if !self.sets.is_empty() => {
                (game.spawn(template)?, &self.values[..])
            }
            (Some(spawned), _) => (spawned?, &[][..]),
            (None, _) => (game.spawn_empty()?, &self.values[..]),
        };
        game.batch(|game| {
            self.sets.iter().try_for_each(|set| game.add_set(actor, *set))?;
            // Twice, since one value may be the bound of another that comes before it.
            late.iter()
                .chain(late)
                .try_for_each(|(attribute, value)| game.set_base(actor, *attribute, *value))?;
            self.tags.iter().try_for_each(|tag| game.add_tag(actor, *tag))
        })?;
        for effect in &self.effects {
            let _a_refusal_is_a_signal = game.apply(&game.spec(*effect, actor)?, actor);
        }
        for (ability, input) in &self.abilities {
            game.grant(
                actor,
                *ability,
                input.map_or(Grant::default(), |input| Grant::default().with_input(input)),
            )?;
        }
        Ok(actor)
    }
}
