//! Attributes as the game's own components.

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use gasworks_runtime::AttributeId;

use crate::{Actor, GasworksView, Named};

/// It compares values and does not follow events, as a swap, a restore or a rollback changes values without any.
pub(crate) fn system<C: Component<Mutability = Mutable> + PartialEq, const N: usize>(
    attributes: [&'static str; N],
    make: fn([f64; N]) -> C,
) -> ScheduleConfigs<ScheduleSystem> {
    let names = attributes.map(Named::<AttributeId>::new);
    let mut is_logged = false;
    let mirror = move |gasworks: GasworksView,
                       mut mirrors: Query<(Entity, Option<&mut C>), With<Actor>>,
                       mut commands: Commands| {
        let Ok(world) = gasworks.world() else { return };
        let ids = names.each_ref().map(|name| name.id(world.library()));
        let unknown = ids.iter().find_map(|id| id.as_ref().err());
        if let Some(error) = unknown.filter(|_| !is_logged) {
            log::error!("`{}` cannot be mirrored: {error}", std::any::type_name::<C>());
        }
        is_logged = unknown.is_some();
        let ids = ids.map(Result::ok);
        for (entity, mirror) in &mut mirrors {
            // One that has lost its actor keeps its last values.
            let Ok(actor) = gasworks.actor(entity) else { continue };
            let values = ids.map(|id| world.current(actor, id?).ok());
            let wanted = (!values.contains(&None)).then(|| make(values.map(Option::unwrap_or_default)));
            match (mirror, wanted) {
                (Some(mut mirror), Some(wanted)) => _ = mirror.set_if_neq(wanted),
                (None, Some(wanted)) => _ = commands.entity(entity).try_insert(wanted),
                (Some(_), None) => _ = commands.entity(entity).try_remove::<C>(),
                (None, None) => {}
            }
        }
    };
    mirror.into_configs()
}
