use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_reflect::Reflect;
use bevy_reflect::std_traits::ReflectDefault;
use gasworks_runtime::{ActorId, Driver, View};

use crate::Error;
use crate::actor_world::Shared;
use crate::stage::Pose;

/// Gives its entity an actor, for as long as the entity has this component. Inserting it again starts afresh.
///
/// The actor spawns as the component is inserted, or as soon as the bundle has loaded. If it cannot, as when the template
/// is unknown, the reason is logged, calls on the entity give it, and each reload tries again.
///
/// The default is an actor that has nothing yet.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[component(immutable, on_insert = tie, on_discard = untie)]
#[reflect(Component, Default, no_auto_register)]
pub struct Actor {
    template: Option<String>,
    values: Vec<(String, f64)>,
    existing: Option<u64>,
}

impl Actor {
    /// An actor made from a template.
    pub fn new(template: impl Into<String>) -> Self {
        Self { template: Some(template.into()), ..Self::default() }
    }

    /// An actor that is in the world already, as after [`restore`](crate::Gasworks::restore). If the plugin has made an
    /// entity for it, this one takes its place. On a client, it waits until the actor comes into sight.
    pub fn existing(actor: ActorId) -> Self {
        Self { existing: Some(actor.to_bits()), ..Self::default() }
    }

    /// Replaces one of the template's starting values. It does nothing for an actor that has no template.
    #[must_use]
    pub fn with_value(mut self, attribute: impl Into<String>, value: f64) -> Self {
        self.values.push((attribute.into(), value));
        self
    }

    /// The name that it was made with.
    pub fn template(&self) -> Option<&str> {
        self.template.as_deref()
    }

    /// For an entity that the plugin makes.
    pub(crate) fn of(world: &View, actor: ActorId) -> Self {
        let template = world.template(actor).map(|template| world.library().name(template).to_owned());
        Self { template, ..Self::existing(actor) }
    }

    pub(crate) fn claim(&self) -> Option<ActorId> {
        self.existing.map(ActorId::from_bits)
    }

    pub(crate) fn spawn(&self, game: &mut Driver<'_>) -> Result<ActorId, Error> {
        Ok(match self.template() {
            Some(template) => {
                let values = self.values.iter().map(|(name, value)| Ok((game.library().id(name)?, *value)));
                let values = values.collect::<Result<Vec<_>, Error>>()?;
                game.spawn_with(template, &values)?
            }
            None => game.spawn_empty()?,
        })
    }
}

/// Despawns its entity when that loses its actor. The plugin puts it on the entities that it makes, for content's spawns
/// and for a client's actors. Remove it to keep one, as for a dying animation.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, no_auto_register)]
pub struct DespawnWithActor;

fn tie(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    let Some(actor) = world.get::<Actor>(entity).cloned() else { return };
    let pose = Pose::of(&world, entity);
    match world.get_resource_mut::<Shared>() {
        Some(mut shared) => shared.0.admit(entity, actor, pose),
        None => log::error!("entity {entity} gets no actor: add the `GasworksPlugin` before any `Actor`"),
    }
}

fn untie(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    let pose = Pose::of(&world, entity);
    if let Some(mut shared) = world.get_resource_mut::<Shared>() {
        shared.0.dismiss(entity, pose);
    }
}
