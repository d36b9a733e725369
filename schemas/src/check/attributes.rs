use std::collections::{HashMap, VecDeque};

use super::Report;
use crate::assets::{Attribute, AttributeSet, NameKind};
use crate::formula::{Mentioned, Place, Scope};
use crate::path::FieldPath;
use crate::{Formula, names::Names};

fn followed_formulas(attribute: &Attribute) -> impl Iterator<Item = (&'static str, &Formula)> {
    let fields = [("derived", &attribute.derived), ("min", &attribute.min), ("max", &attribute.max)];
    fields.into_iter().filter_map(|(field, formula)| Some((field, formula.as_ref()?)))
}

pub(super) fn attributes_read(names: &Names, formula: &Formula) -> Vec<u32> {
    let mentions = formula.mentions(&Scope::new(Place::Attribute));
    let attributes =
        mentions.iter().filter(|mention| mention.what == Mentioned::Project(NameKind::Attribute));
    attributes.filter_map(|mention| names.find(NameKind::Attribute, &mention.name).ok()).collect()
}

/// What each attribute's bounds and derived value read, parsed once and only when needed.
struct Dependencies<'a> {
    names: &'a Names,
    reads: HashMap<u32, Vec<u32>>,
}

impl Dependencies<'_> {
    /// The shortest way from one of `starts` to `goal`, both ends included.
    fn way(&mut self, starts: Vec<u32>, goal: u32) -> Option<Vec<u32>> {
        let mut came_from: HashMap<u32, Option<u32>> = starts.iter().map(|start| (*start, None)).collect();
        let mut queue = VecDeque::from(starts);
        while let Some(attribute) = queue.pop_front() {
            if attribute == goal {
                let mut way: Vec<u32> = std::iter::successors(Some(goal), |step| came_from[step]).collect();
                way.reverse();
                return Some(way);
            }
            let reads = self.reads.entry(attribute).or_insert_with(|| {
                let formulas = followed_formulas(&self.names.attribute(attribute).definition);
                formulas.flat_map(|(_, formula)| attributes_read(self.names, formula)).collect()
            });
            for next in reads {
                came_from.entry(*next).or_insert_with(|| {
                    queue.push_back(*next);
                    Some(attribute)
                });
            }
        }
        None
    }
}

impl Report<'_> {
    pub(super) fn attribute_set(&mut self, set: &AttributeSet) {
        self.lineage(NameKind::Set, "extends");
        let list = FieldPath::of("attributes");
        self.unique("attribute", set.attributes.iter().map(|attribute| &attribute.name), |index| {
            list.join(index).join("name")
        });
        for (position, attribute) in set.attributes.iter().enumerate() {
            let field = list.join(position);
            self.plain_display(&field, &attribute.display);
            self.attribute(&field, attribute);
        }
        let Some(own_set) = self.own_index() else { return };
        let names = self.names;
        let mut dependencies = Dependencies { names, reads: HashMap::new() };
        let members = names.members(own_set);
        for index in members.iter().copied().filter(|index| names.attribute(*index).set == own_set) {
            let entry = names.attribute(index);
            let (field, name) = (list.join(entry.position), &entry.definition.name);
            let is_namesake =
                |other: u32| self.identity(&names.attribute(other).definition.name) == self.identity(name);
            let clashes = |other: &u32| *other != index && members.contains(other) && is_namesake(*other);
            if names.attributes_called(name).iter().any(clashes) {
                let message = format!("`{name}` already comes from the set that this one extends");
                self.error(
                    &field.join("name"),
                    message,
                    "remove it here; an actor template can give it another value",
                );
            }
            for (formula_field, formula) in followed_formulas(&entry.definition) {
                let Some(way) = dependencies.way(attributes_read(names, formula), index) else { continue };
                let way: Vec<&str> =
                    way.iter().map(|step| names.written_name(NameKind::Attribute, *step)).collect();
                let message = format!("this is a cycle: {name} → {}", way.join(" → "));
                self.error(&field.join(formula_field), message, "make one of them independent of the others");
            }
        }
    }

    fn attribute(&mut self, field: &FieldPath, attribute: &Attribute) {
        let channels = attribute.channels.iter().map(|channel| &channel.name);
        self.unique("channel", channels, |index| field.join("channels").join(index).join("name"));
        if attribute.meta && attribute.derived.is_some() {
            self.error(
                &field.join("derived"),
                "a meta attribute is written, so it cannot be derived",
                "choose one of the two",
            );
        }
        let number = |bound: &Option<Formula>| bound.as_ref().and_then(Formula::as_number);
        if let (Some(min), Some(max)) = (number(&attribute.min), number(&attribute.max))
            && min > max
        {
            self.warning(
                &field.join("min"),
                format!("min is above max, so the value is always {min}"),
                "swap them",
            );
        }
    }
}
