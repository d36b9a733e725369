//! A template's attributes and tags as they are once settled, so that a spawn can copy them.

use std::sync::Arc;

use super::{Engine, World};
use crate::attributes::Attributes;
use crate::library::Loadout;
use crate::tags::TagCounts;
use crate::{ActorId, AttributeId, EventId, EventKind, Interest, Library, NoHost, TemplateId};

struct Prototype {
    attributes: Attributes,
    tags: TagCounts,
    /// What the settling announced. The cause of each is the spawn.
    events: Vec<(Interest, Option<AttributeId>, EventKind)>,
}

impl Prototype {
    /// Spawns the template in a world of its own. `None` if that does more than set attributes and tags.
    fn new(library: &Library, template: TemplateId) -> Option<Self> {
        let Loadout { sets, values, tags, .. } = library.template(template).clone();
        if !tags.is_empty() && !library.shared().responses.is_empty() {
            return None;
        }
        let mut world = World::new(library, 0);
        world.listen(Interest::ALL);
        let loadout = Loadout { sets, values, tags, ..Loadout::default() };
        let actor = world.engine(&mut NoHost).call(|engine| engine.spawn(&loadout)).ok()?;
        let mut events = Vec::new();
        for event in world.drain_events() {
            match event.kind {
                EventKind::Spawned => {}
                EventKind::AttributeChanged { attribute, .. } => {
                    events.push((Interest::ATTRIBUTES, Some(attribute), event.kind))
                }
                EventKind::TagChanged { .. } => events.push((Interest::TAGS, None, event.kind)),
                _ => return None,
            }
        }
        let state = world.view.actors.get(actor)?;
        Some(Self { attributes: state.attributes.clone(), tags: state.tags.clone(), events })
    }
}

/// By template, each made at its first spawn.
#[derive(Default)]
pub(crate) struct Prototypes(Vec<Option<Option<Arc<Prototype>>>>);

impl Prototypes {
    fn get(&mut self, library: &Library, template: TemplateId) -> Option<Arc<Prototype>> {
        let index = template.0 as usize;
        if index >= self.0.len() {
            self.0.resize(index + 1, None);
        }
        self.0[index].get_or_insert_with(|| Prototype::new(library, template).map(Arc::new)).clone()
    }
}

impl Engine<'_> {
    /// Gives a new actor its template's attributes and tags, unless something could observe the steps on the way.
    /// Says whether it did.
    pub(super) fn copy_prototype(
        &mut self,
        actor: ActorId,
        template: TemplateId,
        cause: Option<EventId>,
    ) -> bool {
        let is_observed = !self.may_cut_short()
            || self.host.has_change_hooks()
            || self.events.keeps_accounts
            || self.is_followed(actor, |_| true)
            || !self.watchers.listeners(actor).is_empty();
        if is_observed {
            return false;
        }
        let Some(prototype) = self.work.prototypes.get(self.library, template) else { return false };
        let Some(state) = self.actor_mut(actor) else { return false };
        state.attributes = prototype.attributes.clone();
        state.tags = prototype.tags.clone();
        for (topic, attribute, kind) in &prototype.events {
            self.emit_about(*topic, actor, *attribute, cause, || kind.clone());
        }
        true
    }
}
