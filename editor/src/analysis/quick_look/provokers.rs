//! Which of a project's effects and abilities could set a reaction off, likeliest first.

use gasworks_runtime::Library;
use gasworks_schemas::assets::{Asset, AssetKind, Effect, NameKind, Occasion, Op, Reaction, Step};
use gasworks_schemas::names::{is_within, same_name};
use gasworks_schemas::references::usages_in;

use crate::describe::applied::nested;

/// An effect of the project, other than the one that is looked at.
pub struct Provoker<'a> {
    pub name: &'a str,
    pub effect: Effect,
    is_neighbour: bool,
}

impl<'a> Provoker<'a> {
    pub fn all(library: &'a Library, subject: &str) -> Vec<Self> {
        let (checked, names) = (library.checked(), library.checked().names());
        let files = || checked.project().files().filter(|file| file.kind() == AssetKind::Effect);
        let home = files().find(|file| same_name(file.name(), subject)).map(|file| file.folder());
        let others =
            files().filter(|file| !same_name(file.name(), subject) && !checked.has_errors_in(file.path()));
        others
            .filter_map(|file| {
                let index = names.find(NameKind::Effect, file.name()).ok()?;
                let effect = names.resolved_effect(checked.project(), index)?;
                Some(Self { name: file.name(), effect, is_neighbour: Some(file.folder()) == home })
            })
            .collect()
    }

    /// Whether its level is plainly how hard it hits.
    pub fn is_sized_by_level(&self) -> bool {
        let mut magnitudes = self.effect.modifiers.iter().flatten().map(|modifier| modifier.magnitude.text());
        magnitudes.any(|text| text.trim_start_matches('-') == "level")
    }

    fn has(&self, tag: &str) -> bool {
        self.effect.tags.iter().chain(&self.effect.grants).any(|own| is_within(own, tag))
    }

    /// The attributes that it adds to.
    fn writes(&self) -> Vec<&str> {
        let modifiers = self.effect.modifiers.iter().flatten();
        let executed = modifiers.filter(|modifier| adds(modifier.op) && !self.effect.is_lasting(modifier));
        let steps = [&self.effect.execution, &self.effect.on_applied].into_iter().flatten();
        executed
            .map(|modifier| modifier.attribute.as_str())
            .chain(steps.flat_map(|steps| added_to(steps)))
            .collect()
    }

    /// Itself, or through the steps of an attribute such as `Damage`.
    fn adds_to(&self, library: &Library, attribute: &str) -> bool {
        let names = library.checked().names();
        let index = |name: &str| names.find(NameKind::Attribute, name).ok();
        let Some(wanted) = index(attribute) else { return false };
        self.writes().into_iter().filter_map(index).any(|written| {
            let mut passed_on = added_to(&names.attribute(written).definition.on_execute);
            written == wanted || passed_on.any(|name| index(name) == Some(wanted))
        })
    }
}

fn adds(op: Op) -> bool {
    matches!(op, Op::Add | Op::AddFinal)
}

fn added_to(steps: &[Step]) -> impl Iterator<Item = &str> {
    nested(steps).into_iter().filter_map(|step| match step {
        Step::Modify { attribute, op, .. } if adds(*op) => Some(attribute.as_str()),
        _ => None,
    })
}

/// Those with a tag that the reaction asks about come first, then the plain and the near.
pub fn effects_for<'a>(
    library: &Library,
    all: &'a [Provoker<'a>],
    subject: &Effect,
    reaction: &Reaction,
) -> Vec<&'a Provoker<'a>> {
    use Occasion::*;
    let answers =
        nested(&reaction.steps).iter().any(|step| matches!(step, Step::Refuse | Step::Reapply { .. }));
    let suits = |provoker: &&Provoker<'_>| match &reaction.on {
        Outgoing(name) | Incoming(name) | Dealt(name) | Taken(name) => provoker.adds_to(library, name),
        Applying(tag) | Receiving(tag) => provoker.has(tag) && (answers || !provoker.effect.is_instant()),
        Applied(tag) | Received(tag) => provoker.has(tag),
        Blocked => subject.immunities.iter().flatten().any(|immunity| {
            let query = &immunity.effect_tags;
            query.all.iter().all(|tag| provoker.has(tag))
                && (query.any.is_empty() || query.any.iter().any(|tag| provoker.has(tag)))
                && !query.none.iter().any(|tag| provoker.has(tag))
        }),
        Event(_) | Activated(_) | Committed(_) | Ended(_) => false,
    };
    let alone = Effect { reactions: Some(vec![reaction.clone()]), ..Effect::default() };
    let mut asked = usages_in("", &Asset::Effect(alone));
    asked.retain(|usage| usage.kind == NameKind::Tag);
    let mut found: Vec<_> = all.iter().filter(suits).collect();
    found.sort_by_cached_key(|provoker| {
        let effect = &provoker.effect;
        (
            !asked.iter().any(|usage| provoker.has(&usage.name)),
            !(effect.is_instant() || reaction.on == Blocked),
            !provoker.is_neighbour,
            !provoker.is_sized_by_level(),
            effect.tags.len()
                + effect.modifiers.iter().flatten().count()
                + effect.execution.iter().flatten().count(),
        )
    });
    found
}

pub fn abilities_with<'a>(library: &'a Library, tag: &'a str) -> impl Iterator<Item = &'a str> {
    let checked = library.checked();
    checked.project().files().filter_map(move |file| match file.asset()? {
        Asset::Ability(_) if !checked.has_errors_in(file.path()) => {
            super::parts::ability(library, file.name())?
                .tags
                .iter()
                .any(|own| is_within(own, tag))
                .then(|| file.name())
        }
        _ => None,
    })
}
