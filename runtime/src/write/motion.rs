//! Effects that move their holder. The world fixes the way, and the host moves the body.

use gasworks_schemas::assets::Way;

use super::WorldMut;
use crate::base::geometry::{self, Point};
use crate::eval::Frame;
use crate::library::MotionDef;
use crate::{ActorId, EventKind, Interest, Motion, Placement, Spec};

/// From where, and as far as in one second. `None` if a place or the aim is missing, or its formula fails.
fn plan(
    world: &mut WorldMut<'_>,
    definition: &MotionDef,
    spec: &Spec,
    frame: &Frame,
) -> Option<(Point, Motion)> {
    let distance = world.number(&definition.distance, spec, frame)?.max(0.0);
    let own = Placement::of(frame.target, world.view, world.host)?;
    let mut source = || Some(Placement::of(frame.source, world.view, world.host)?.position);
    let (direction, goal) = match definition.way {
        Way::Forward => (own.facing, None),
        Way::Away => (
            geometry::way(source()?, own.position).map_or(own.facing.map(|part| 0.0 - part), |(way, _)| way),
            None,
        ),
        Way::Towards | Way::ToAim => {
            let goal = if definition.way == Way::Towards { source()? } else { spec.aim()? };
            (geometry::way(own.position, goal).map_or(own.facing, |(way, _)| way), Some(goal))
        }
    };
    Some((own.position, Motion { direction, speed: distance, goal }))
}

/// For an instant effect.
#[inline(never)]
pub(crate) fn teleport(world: &mut WorldMut<'_>, definition: &MotionDef, spec: &Spec, frame: &Frame) {
    let to = plan(world, definition, spec, frame).map(|(from, motion)| motion.moved(from, 1.0));
    let Some(to) = to.filter(|to| geometry::is_finite(*to)) else { return };
    world.emit(Interest::ACTORS, frame.target, frame.cause, || EventKind::Teleported {
        effect: spec.effect,
        to,
    });
    if !world.view.is_replaying() {
        world.host.teleport(world.view, frame.target, to);
    }
}

/// For the frame's effect, which has landed or been joined, and is to cover its distance in so many seconds.
#[inline(never)]
pub(super) fn fix(
    world: &mut WorldMut<'_>,
    definition: &MotionDef,
    spec: &Spec,
    frame: &Frame,
    seconds: f64,
) {
    let motion = plan(world, definition, spec, frame)
        .map(|(_, motion)| Motion { speed: motion.speed / seconds, ..motion });
    if let Some(active) = frame.handle.and_then(|handle| world.view.active_mut(handle)) {
        active.upkeep.motion = motion.filter(|motion| motion.speed.is_finite() && motion.speed >= 0.0);
        tell_host(world, frame.target);
    }
}

/// After an effect with a motion has come, gone or been switched.
#[inline(never)]
pub(crate) fn tell_host(world: &mut WorldMut<'_>, actor: ActorId) {
    if !world.view.is_replaying() {
        let motion = world.view.motion(actor);
        world.host.set_motion(world.view, actor, motion.as_ref());
    }
}
