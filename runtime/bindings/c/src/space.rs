//! Places, motion, teams, spawns and the links between actors.

use gasworks_runtime::{ActorId, Error, Motion, TagId, View};

use crate::handles::{self, gw_actor, or_nobody};
use crate::memory::{Growing, fill_from, finite_vector, give, give_sized, gw_bool, put, put_if_wanted};
use crate::names::gw_id;
use crate::session::{change, read};
use crate::status::{Failure, Outcome, gw_status};
use crate::world::gw_world;

/// Where an actor is. A hook gets it facing +x, with +z as up. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_placement {
    pub position: [f64; 3],
    /// Of any length.
    pub facing: [f64; 3],
    /// What a fan of its projectiles turns around.
    pub up: [f64; 3],
}

/// How an actor is being pushed, pulled or dashing. The game moves the body, and its walking waits meanwhile.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_motion {
    pub size: usize,
    /// With a length of 1.
    pub direction: [f64; 3],
    /// In the game's units of length, per second.
    pub speed: f64,
    /// With `has_goal`, the body goes straight here from wherever it is, and stops.
    pub goal: [f64; 3],
    pub has_goal: gw_bool,
    pub reserved: u32,
}

/// An actor that content is making. It gets its attributes and effects once the game has been told.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_spawn_info {
    pub size: usize,
    pub actor: gw_actor,
    pub actor_template: gw_id,
    /// It may have been despawned.
    pub maker: gw_actor,
    /// Three numbers, or null if the game gave no place for the actor that it appears at.
    pub point: *const f64,
}

/// An actor in another's link, with its number. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_member {
    pub actor: gw_actor,
    pub number: f64,
}

unsafe impl Growing for gw_motion {}

pub(crate) fn motion(own: &Motion) -> gw_motion {
    let (goal, has_goal) = (own.goal.unwrap_or_default(), own.goal.is_some().into());
    gw_motion { direction: own.direction, speed: own.speed, goal, has_goal, ..gw_motion::blank() }
}

pub(crate) fn living(view: &View, actor: gw_actor) -> Outcome<ActorId> {
    Ok(Some(handles::required(actor)?).filter(|actor| view.contains(*actor)).ok_or(Error::NoSuchActor)?)
}

/// What is moving an actor now, or `GW_EMPTY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_motion_read(world: gw_world, actor: gw_actor, info: *mut gw_motion) -> gw_status {
    read(world, |view, _| {
        let own = view.motion(living(view, actor)?).ok_or_else(Failure::empty)?;
        unsafe { give_sized(info, "info", motion(&own)) }
    })
}

/// Moves the three numbers of `position` as an actor's motion does in so many seconds, or gives `GW_EMPTY` if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_motion_step(
    world: gw_world,
    actor: gw_actor,
    seconds: f64,
    position: *mut f64,
) -> gw_status {
    read(world, |view, _| {
        let (to, from) =
            unsafe { (put(position.cast::<[f64; 3]>(), "position")?, finite_vector(position, "position")?) };
        if !seconds.is_finite() || seconds < 0.0 {
            return Err(Failure::argument("`seconds` is negative, NaN or infinite"));
        }
        let own = view.motion(living(view, actor)?).ok_or_else(Failure::empty)?;
        to.set(own.moved(from.unwrap_or_default(), seconds));
        Ok(())
    })
}

/// Reports that a wall has stopped an actor's motion. That effect's `on_blocked` steps run, and it is removed.
/// `was_moving` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_block_motion(
    world: gw_world,
    actor: gw_actor,
    was_moving: *mut gw_bool,
) -> gw_status {
    change(world, |game, _| {
        let was_moving = unsafe { put_if_wanted(was_moving, "was_moving")? };
        was_moving.set(game.block_motion(handles::required(actor)?)?.into());
        Ok(())
    })
}

/// How fast an actor walks now. `GW_EMPTY` if the project has no `speed`, or the actor lacks what that reads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_speed(world: gw_world, actor: gw_actor, speed: *mut f64) -> gw_status {
    read(world, |view, _| unsafe {
        give(speed, "speed", view.speed(living(view, actor)?).ok_or_else(Failure::empty)?)
    })
}

/// Whether two actors are of one team, or are one actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_are_allies(
    world: gw_world,
    one: gw_actor,
    other: gw_actor,
    are_allies: *mut gw_bool,
) -> gw_status {
    let [one, other] = [one, other].map(handles::actor);
    read(world, |view, _| unsafe { give(are_allies, "are_allies", view.are_allies(one, other).into()) })
}

/// Whether targeting and projectiles can find it: it is alive, and its template does not hide it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_is_targetable(
    world: gw_world,
    actor: gw_actor,
    is_targetable: *mut gw_bool,
) -> gw_status {
    let actor = handles::actor(actor);
    read(world, |view, _| unsafe { give(is_targetable, "is_targetable", view.is_targetable(actor).into()) })
}

/// Who holds an item, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_holder(world: gw_world, item: gw_actor, holder: *mut gw_actor) -> gw_status {
    read(world, |view, _| unsafe { give(holder, "holder", or_nobody(view.holder(handles::actor(item)))) })
}

/// The actor whose `Spawn` step made it, or 0. Either may have been despawned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_maker(world: gw_world, actor: gw_actor, maker: *mut gw_actor) -> gw_status {
    read(world, |view, _| unsafe { give(maker, "maker", or_nobody(view.maker(handles::actor(actor)))) })
}

/// The template that a `Spawn` step made an actor from, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_spawned_from(
    world: gw_world,
    actor: gw_actor,
    actor_template: *mut gw_id,
) -> gw_status {
    read(world, |view, content| {
        let id = content.id_or_none(view.spawned_from(handles::actor(actor)));
        unsafe { give(actor_template, "actor_template", id) }
    })
}

/// Lists the living actors that an actor has spawned, by template and then the oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_spawns(
    world: gw_world,
    maker: gw_actor,
    buffer: *mut gw_actor,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, _| unsafe {
        fill_from(buffer, capacity, count, view.spawns(handles::actor(maker)).map(ActorId::to_bits))
    })
}

/// Lists those in one of an actor's links, which a tag names, from front to back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_linked(
    world: gw_world,
    actor: gw_actor,
    tag: gw_id,
    buffer: *mut gw_member,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, content| {
        let members = view.link(handles::required(actor)?, content.own::<TagId>(tag)?)?;
        let members = members.map(|(actor, number)| gw_member { actor: actor.to_bits(), number });
        unsafe { fill_from(buffer, capacity, count, members) }
    })
}
