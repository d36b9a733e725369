//! A template's attributes and tags as they are once settled, so that a spawn can copy them.

use super::simulation::Simulation;
use crate::events::EventHeader;
use crate::library::Loadout;
use crate::state::{Attributes, TagCounts};
use crate::write::{WorldMut, signals};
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
        let mut world = Simulation::new(library, 0);
        world.events.listen(Interest::ALL);
        let loadout = Loadout { sets, values, tags, ..Loadout::default() };
        let actor = world.engine(&mut NoHost).call(|engine| engine.spawn(&loadout)).ok()?;
        let mut events = Vec::new();
        for event in world.events.drain() {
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
pub(super) struct Prototypes(Vec<Option<Option<Box<Prototype>>>>);

impl Prototypes {
    /// Gives a new actor its template's attributes and tags, unless something could observe the steps on the way.
    /// Says whether it did.
    pub fn copy(
        &mut self,
        world: &mut WorldMut<'_>,
        template: TemplateId,
        actor: ActorId,
        cause: Option<EventId>,
    ) -> bool {
        let is_observed = !world.is_quiet()
            || !world.has_kernels
            || world.has_change_hooks
            || world.watchers.has_listeners(actor)
            || signals::is_followed(world, actor, |_| true);
        if is_observed {
            return false;
        }
        let index = template.0 as usize;
        if index >= self.0.len() {
            self.0.resize_with(index + 1, || None);
        }
        let prototype =
            self.0[index].get_or_insert_with(|| Prototype::new(world.library, template).map(Box::new));
        let (Some(prototype), Some(state)) = (prototype, world.view.actor_mut(actor)) else { return false };
        state.attributes.copy_from(&prototype.attributes);
        state.tags = prototype.tags.clone();
        for &(topic, attribute, ref kind) in &prototype.events {
            world
                .events
                .emit(EventHeader { topic, at: world.view.now(), actor, attribute, cause }, || kind.clone());
        }
        true
    }
}
