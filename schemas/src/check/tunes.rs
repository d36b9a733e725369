//! Which abilities a tune can change.

use super::Report;
use crate::Project;
use crate::assets::{NameKind, Query, Tune, Tuned};
use crate::names::{Kit, Names, did_you_mean, is_within, place_of, same_name};
use crate::path::FieldPath;

/// The abilities that a tune picks and that have its number. A query's `when` is taken to hold.
pub fn tuned_abilities<'a>(
    project: &'a Project,
    names: &'a Names,
    tune: &'a Tune,
) -> impl Iterator<Item = u32> + 'a {
    picked(project, names, tune).filter(|index| has_number(names, names.kit(*index), &tune.what))
}

fn picked<'a>(project: &'a Project, names: &'a Names, tune: &'a Tune) -> impl Iterator<Item = u32> + 'a {
    let named = tune.ability.as_ref().map(|name| names.find(NameKind::Ability, name).ok());
    (0..names.kits().len() as u32).filter(move |index| {
        may_pass(names, &tune.abilities, names.kit(*index))
            && named
                .is_none_or(|named| named.is_some_and(|named| names.descends_from(project, *index, named)))
    })
}

fn may_pass(names: &Names, query: &Query, kit: &Kit) -> bool {
    let declared =
        |tag: &str| names.find(NameKind::Tag, tag).map_or("", |index| names.name(NameKind::Tag, index));
    let has = |tag: &String| {
        let outer = declared(tag);
        let mut own = kit.tags.iter().map(|own| declared(own));
        own.any(|own| if query.exact { same_name(own, outer) } else { is_within(own, outer) })
    };
    query.all.iter().all(has)
        && (query.any.is_empty() || query.any.iter().any(has))
        && !query.none.iter().any(has)
        && query.all_of.iter().all(|inner| may_pass(names, inner, kit))
        && (query.any_of.is_empty() || query.any_of.iter().any(|inner| may_pass(names, inner, kit)))
}

fn has_number(names: &Names, kit: &Kit, what: &Tuned) -> bool {
    let attribute = |name: &str| names.find(NameKind::Attribute, name).ok();
    match what {
        Tuned::Level => true,
        Tuned::Param(name) => place_of(name, &kit.params).is_some(),
        Tuned::Cost(name) => kit.costs.iter().any(|own| attribute(own) == attribute(name)),
        Tuned::Cooldown | Tuned::Charges => kit.has_cooldown,
        Tuned::Range => kit.may_have_range,
    }
}

impl Report<'_> {
    pub(super) fn idle_tunes(&mut self, tunes: &[Tune]) {
        let Self { project, names, .. } = *self;
        for (index, tune) in tunes.iter().enumerate() {
            let is_known =
                tune.ability.as_ref().is_none_or(|name| names.find(NameKind::Ability, name).is_ok());
            if !is_known || tuned_abilities(project, names, tune).next().is_some() {
                continue;
            }
            let field = FieldPath::of("tunes").join(index);
            if picked(project, names, tune).next().is_none() {
                self.warning(
                    &field,
                    "this tune picks no ability",
                    "give an ability the tags that it asks for",
                );
                continue;
            }
            let advice = "give an ability that number, or tune another";
            let (number, hint) = match &tune.what {
                Tuned::Param(name) => {
                    let known = picked(project, names, tune).flat_map(|index| &names.kit(index).params);
                    (format!("a parameter `{name}`"), did_you_mean(name, known.map(String::as_str), advice))
                }
                Tuned::Cost(name) => (format!("a cost in `{name}`"), advice.to_owned()),
                Tuned::Range => ("a range".to_owned(), advice.to_owned()),
                Tuned::Level | Tuned::Cooldown | Tuned::Charges => {
                    ("a cooldown".to_owned(), advice.to_owned())
                }
            };
            self.warning(&field.join("what"), format!("no ability that this tune picks has {number}"), hint);
        }
    }
}
