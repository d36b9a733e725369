//! Priority lists, compiled.

use std::collections::BTreeMap;
use std::sync::Arc;

use gasworks_schemas::assets::{Asset, Movement, NameKind, Priority, Scenario};
use gasworks_schemas::formula::{Place, Scope, bind};
use gasworks_schemas::path::FieldPath;

use crate::library::{Lowering, Program};
use crate::{AbilityId, Library, TemplateId};

#[derive(Clone, Copy)]
pub(super) enum Aim {
    Nothing,
    /// A place in the scenario's list.
    Actor(usize),
    NearestEnemy,
}

/// One line of a list.
pub(super) struct Entry {
    pub ability: AbilityId,
    pub aim: Aim,
    pub when: Option<Program>,
    /// Whether `when` reads `self` and `target`, and not the scenario's names.
    pub is_a_templates: bool,
    pub drifts: bool,
}

pub(super) type List = Arc<[Arc<Entry>]>;

/// An entry with an unknown name is left out.
#[derive(Default)]
pub(in crate::scenario) struct Lists {
    /// By place in the scenario's list: its own entries, and then its template's.
    pub(super) by_role: Vec<List>,
    /// Only those that have any.
    pub(super) by_template: BTreeMap<TemplateId, List>,
}

impl Lists {
    pub fn new(library: &Library, lowering: &mut Lowering<'_>, scenario: &Scenario) -> Self {
        let by_template = of_templates(library);
        let mut by_role = Vec::new();
        for (role, (_, actor)) in scenario.actors.iter().enumerate() {
            let is_hunter = actor.moves != Movement::Stand || actor.pack.is_some();
            let mut list = Vec::new();
            for (index, priority) in actor.priorities.iter().enumerate() {
                let aim = match &priority.target {
                    Some(target) => lowering.scope.participant(target).map(Aim::Actor),
                    None if is_hunter => Some(Aim::NearestEnemy),
                    None => Some(Aim::Nothing),
                };
                let field = FieldPath::of("actors").join(role).join("priorities").join(index);
                list.extend(aim.and_then(|aim| entry(lowering, &field, priority, aim)));
            }
            let template = actor.template.as_ref().and_then(|name| lowering.id::<TemplateId>(name));
            if let Some(inherited) = template.and_then(|template| by_template.get(&template)) {
                list.extend(inherited.iter().cloned());
            }
            by_role.push(list.into());
        }
        Self { by_role, by_template }
    }
}

fn of_templates(library: &Library) -> BTreeMap<TemplateId, List> {
    let names = library.names();
    let mut lists = BTreeMap::new();
    for index in 0..names.declared(NameKind::Actor).len() as u32 {
        if let Some(Asset::Actor(template)) = names.asset(library.checked().project(), NameKind::Actor, index)
            && !template.priorities.is_empty()
        {
            let mut lowering =
                Lowering::new(names, names.name(NameKind::Actor, index), Scope::new(Place::Priority));
            let entries = template.priorities.iter().enumerate().filter_map(|(place, priority)| {
                entry(&mut lowering, &FieldPath::of("priorities").join(place), priority, Aim::NearestEnemy)
            });
            lists.insert(TemplateId(index), entries.collect());
        }
    }
    lists
}

fn entry(
    lowering: &mut Lowering<'_>,
    field: &FieldPath,
    priority: &Priority,
    aim: Aim,
) -> Option<Arc<Entry>> {
    let term = priority.when.as_ref().and_then(|when| bind(when, &lowering.scope, lowering.names).ok());
    Some(Arc::new(Entry {
        ability: lowering.id(&priority.ability)?,
        aim,
        when: lowering.optional(&field.join("when"), priority.when.as_ref()),
        is_a_templates: lowering.scope.place == Place::Priority,
        drifts: term.is_some_and(|term| term.drifts()),
    }))
}
