use crate::assets::Asset;
use std::collections::HashSet;

use super::Report;
use super::attributes::attributes_read;
use crate::assets::{ActorTemplate, NameKind, Pairs};
use crate::path::{FieldPath, Segment};

impl Report<'_> {
    pub(super) fn template(&mut self, template: &ActorTemplate) {
        self.plain_display(&FieldPath::default(), &template.display);
        self.starting_values(&FieldPath::of("values"), &template.values, template.sets.iter());
        self.unmet_bounds(&FieldPath::of("sets"), template.sets.iter());
        for (index, priority) in template.priorities.iter().enumerate() {
            if priority.target.is_some() {
                self.error(
                    &FieldPath::of("priorities").join(index).join("target"),
                    "a template knows no actor to aim at",
                    "remove `target`: it then aims at the nearest enemy",
                );
            }
        }
        if template.update_rate.is_some_and(|rate| rate <= 0.0) {
            self.error(
                &FieldPath::of("update_rate"),
                "an update rate must be above 0",
                "give the updates in a second, or leave it out to send every update",
            );
        }
    }

    /// The starting values of a `Spawn` step.
    pub(super) fn spawned_values<V>(&mut self, field: &FieldPath, template: &str, values: &Pairs<V>) {
        let index = self.names.find(NameKind::Actor, template).ok();
        let Some(Asset::Actor(template)) = index.and_then(|index| self.whole_asset(NameKind::Actor, index))
        else {
            return;
        };
        let held = self.attributes_of(template.sets.iter());
        let team = self.project.settings().and_then(|settings| settings.team.as_ref());
        if let Some((name, Ok(team))) = team.map(|name| (name, self.names.find(NameKind::Attribute, name)))
            && !template.priorities.is_empty()
            && held.as_ref().is_some_and(|held| !held.contains(&team))
        {
            self.warning(
                field,
                format!("this spawn has no `{name}`, so it fights its own maker"),
                "give its template the set that has that attribute",
            );
        }
        for (index, (attribute, _)) in values.iter().enumerate() {
            self.held(&field.join(Segment::Key(index)), attribute, held.as_deref());
        }
    }

    /// The game may add the missing set later, so it is only a warning.
    pub(super) fn unmet_bounds<'s>(&mut self, field: &FieldPath, sets: impl Iterator<Item = &'s String>) {
        if !self.found.wants_warnings() {
            return;
        }
        let Some(held) = self.attributes_of(sets) else { return };
        let (names, is_held) = (self.names, held.iter().copied().collect::<HashSet<u32>>());
        let mut missing_sets = HashSet::new();
        for attribute in held {
            let definition = &names.attribute(attribute).definition;
            for (bound, formula) in [("min", &definition.min), ("max", &definition.max)] {
                for read in formula.iter().flat_map(|formula| attributes_read(names, formula)) {
                    let set = names.attribute(read).set;
                    if !is_held.contains(&read) && missing_sets.insert(set) {
                        let [own, read] =
                            [attribute, read].map(|index| names.written_name(NameKind::Attribute, index));
                        let message = format!(
                            "the `{bound}` of `{own}` is ignored, as this actor does not have `{read}`"
                        );
                        self.warning(
                            field,
                            message,
                            format!("give it the set `{}`", names.name(NameKind::Set, set)),
                        );
                    }
                }
            }
        }
    }

    /// The attributes of these sets, or `None` if one of them is unknown, which is reported where it is named.
    pub(super) fn attributes_of<'s>(&self, sets: impl Iterator<Item = &'s String>) -> Option<Vec<u32>> {
        let members =
            sets.map(|set| self.names.find(NameKind::Set, set).ok().map(|set| self.names.members(set)));
        Some(members.collect::<Option<Vec<_>>>()?.concat())
    }

    pub(super) fn held(&mut self, field: &FieldPath, attribute: &str, held: Option<&[u32]>) {
        if let (Ok(index), Some(held)) = (self.names.find(NameKind::Attribute, attribute), held)
            && !held.contains(&index)
        {
            let set = self.names.name(NameKind::Set, self.names.attribute(index).set);
            self.lack(
                field,
                format!("this actor does not have `{attribute}`"),
                format!("give it the set `{set}`"),
            );
        }
    }

    pub(super) fn starting_values<'s>(
        &mut self,
        field: &FieldPath,
        values: &Pairs<f64>,
        sets: impl Iterator<Item = &'s String>,
    ) {
        // `Health` and `Vitals.Health` are one attribute.
        let one_spelling = |name: &String| match self.names.find(NameKind::Attribute, name) {
            Ok(index) => self.names.written_name(NameKind::Attribute, index).to_owned(),
            Err(_) => name.clone(),
        };
        let attributes: Vec<String> = values.iter().map(|(name, _)| one_spelling(name)).collect();
        self.unique("attribute", &attributes, |index| field.join(Segment::Key(index)));
        let held = self.attributes_of(sets);
        for (index, (attribute, _)) in values.iter().enumerate() {
            let field = field.join(Segment::Key(index));
            self.held(&field, attribute, held.as_deref());
            self.settable(&field, attribute);
        }
    }

    pub(super) fn settable(&mut self, field: &FieldPath, attribute: &str) {
        self.writable(field, attribute);
        if self.definition(attribute).is_some_and(|definition| definition.meta) {
            let message = format!("`{attribute}` is a meta attribute, so setting it does nothing");
            self.warning(field, message, "write to it with an effect");
        }
    }
}
