//! Reading and writing `Transform`s. `GlobalTransform` is a frame old, so this walks the hierarchy itself.

use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Vec3};
use bevy_transform::components::Transform;

use super::bodies::Move;
use super::space::{Space, turn};
use crate::actor_world::Shared;
use crate::{Actor, Gasworks};

/// So that a ring of parents cannot hang.
const DEEPEST: usize = 1024;

/// Which way an actor faces, in global axes. The plugin reads and turns this in place of the entity's rotation, which
/// suits a sprite that stays upright.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Facing(pub Vec3);

/// Where an entity is, in Bevy's global coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub translation: Vec3,
    pub facing: Vec3,
}

type Parts<'a> = (Option<&'a Transform>, Option<&'a ChildOf>, Option<&'a Facing>);
type Entities<'w, 's> =
    Query<'w, 's, (Option<&'static mut Transform>, Option<&'static ChildOf>, Option<&'static mut Facing>)>;

impl Pose {
    /// `None` without a space or a `Transform`, or under a parent that is gone.
    pub fn of(world: &World, entity: Entity) -> Option<Self> {
        let space = world.get_resource::<Shared>()?.0.hosts.stage.as_ref()?.bodies.space;
        Self::read(space, entity, |entity| {
            world.get_entity(entity).ok().map(|own| (own.get(), own.get(), own.get()))
        })
    }

    fn read<'a>(space: Space, entity: Entity, parts: impl Fn(Entity) -> Option<Parts<'a>>) -> Option<Self> {
        let (own, parent, facing) = parts(entity)?;
        let global = frame(parent, parts)?.0 * own?.compute_affine();
        let facing = facing.map_or_else(|| global.transform_vector3(space.forward), |facing| facing.0);
        Some(Self { translation: global.translation.into(), facing })
    }
}

/// What a child's `Transform` is relative to, and how many ancestors make that up.
fn frame<'a>(
    mut parent: Option<&'a ChildOf>,
    parts: impl Fn(Entity) -> Option<Parts<'a>>,
) -> Option<(Affine3A, usize)> {
    let mut frame = Affine3A::IDENTITY;
    for depth in 0..DEEPEST {
        let Some(link) = parent else { return Some((frame, depth)) };
        let (Some(transform), next, _) = parts(link.parent())? else { return Some((frame, depth)) };
        (frame, parent) = (transform.compute_affine() * frame, next);
    }
    None
}

fn frame_of(entity: Entity, entities: &Entities) -> Option<(Affine3A, usize)> {
    frame(entities.get(entity).ok()?.1, |ancestor| entities.get(ancestor).ok())
}

fn write(space: Space, entity: Entity, Move { translation, facing }: Move, entities: &mut Entities) {
    let Some(to_local) = frame_of(entity, entities).map(|(frame, _)| frame.inverse()) else { return };
    let Ok((Some(mut transform), _, own_facing)) = entities.get_mut(entity) else { return };
    let mut wanted = *transform;
    if let Some(translation) = translation {
        let local = to_local.transform_point3(translation);
        wanted.translation = if space.is_flat { local.with_z(wanted.translation.z) } else { local };
    }
    match (facing, own_facing) {
        (Some(way), Some(mut own)) => _ = own.set_if_neq(Facing(way)),
        (Some(way), None) => {
            let [up, way] = [space.up(), way].map(|global| to_local.transform_vector3(global));
            let turn = turn(up, wanted.rotation * (wanted.scale * space.forward), way);
            wanted.rotation = (turn * wanted.rotation).normalize();
        }
        (None, _) => {}
    }
    // A parent with a scale of 0 has no inverse.
    if wanted.is_finite() {
        transform.set_if_neq(wanted);
    }
}

/// Writes to the `Transform`s what content has done to actors and projectiles, and then reads where each actor is.
///
/// The plugin runs it on either side of the clock's advance, after the fixed steps, and in `PostUpdate`. Add it once
/// more between a system that moves an actor and one whose call has to see that in the same frame.
pub fn sync_transforms(mut gasworks: Gasworks, actors: Query<Entity, With<Actor>>, mut entities: Entities) {
    let actor_world = gasworks.actors_mut();
    let (world, Some(stage), ties) = actor_world.parts() else { return };
    let space = stage.bodies.space;
    let pose_of = |entity, entities: &Entities| Pose::read(space, entity, |own| entities.get(own).ok());
    if let Some(world) = world {
        let moves = stage.bodies.take_moves(world).into_iter();
        let mut moves: Vec<_> =
            moves.filter_map(|(actor, to)| Some((actor, ties.holder(actor)?, to))).collect();
        // Parents first, since a rider's `Transform` depends on where its mount ends up.
        moves.sort_by_key(|(_, entity, _)| frame_of(*entity, &entities).map(|(_, depth)| depth));
        for (actor, entity, to) in moves {
            write(space, entity, to, &mut entities);
            stage.bodies.note_written(actor, to, pose_of(entity, &entities));
        }
        for (entity, to) in stage.flights.moves(world, space) {
            write(space, entity, to, &mut entities);
        }
    }
    for entity in &actors {
        let pose = pose_of(entity, &entities);
        match (world, ties.actor(entity)) {
            (Some(world), Ok(actor)) => stage.bodies.read(world, actor, pose),
            _ => ties.move_waiting(entity, pose),
        }
    }
}
