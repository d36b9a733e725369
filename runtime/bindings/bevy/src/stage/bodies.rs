//! Where each actor is, in the content's units, and what content has done to it since its entity was last written.

use std::collections::{BTreeSet, HashMap};

use bevy_math::{DVec3, Vec3};
use bevy_transform::components::Transform;
use gasworks_runtime::{ActorId, Micros, Motion, Placement, View};

use super::{Duty, Pose, Space};

/// What to write to an entity, in Bevy's global coordinates.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub translation: Option<Vec3>,
    pub facing: Option<Vec3>,
}

#[derive(Clone, Copy, Default)]
struct Body {
    position: DVec3,
    /// When it was there. With a motion, it is somewhere else at each moment of a step.
    since: Micros,
    motion: Option<Motion>,
    facing: DVec3,
    /// While its entity stays so, the body keeps its own finer numbers, and no rounding adds up.
    seen: Option<Pose>,
    is_moved: bool,
    is_turned: bool,
}

impl Body {
    fn position(&self, now: Micros) -> DVec3 {
        let seconds = (now - self.since).seconds();
        self.motion.map_or(self.position, |motion| motion.moved(self.position.into(), seconds).into())
    }

    fn catch_up(&mut self, now: Micros) {
        if self.motion.is_some() && now > self.since {
            (self.position, self.is_moved) = (self.position(now), true);
        }
        // In a replay the clock goes back, but the body has moved through that time already.
        self.since = self.since.max(now);
    }

    /// What content has done, and is not yet written, stands.
    fn read(&mut self, space: Space, pose: Pose) {
        if !self.is_moved && self.seen.is_none_or(|seen| seen.translation != pose.translation) {
            self.position = space.position(pose.translation);
        }
        if !self.is_turned && self.seen.is_none_or(|seen| seen.facing != pose.facing) {
            self.facing = space.flatten(pose.facing);
        }
        self.seen = Some(pose);
    }
}

pub(crate) struct Bodies {
    pub space: Space,
    /// It also holds the despawned, for as long as the world does.
    all: HashMap<ActorId, Body>,
    /// Those with a motion, or with something to write.
    restless: BTreeSet<ActorId>,
    /// Of the actor that is being spawned for an entity, whose id is not yet known.
    expected: Option<Body>,
}

impl Bodies {
    pub(super) fn new(space: Space) -> Self {
        Self { space, all: HashMap::new(), restless: BTreeSet::new(), expected: None }
    }

    pub fn expect(&mut self, pose: Option<Pose>) {
        self.expected = pose.map(|pose| {
            let mut body = Body::default();
            body.read(self.space, pose);
            body
        });
    }

    pub fn welcome(&mut self, actor: Option<ActorId>) {
        self.all.extend(actor.zip(self.expected.take()));
    }

    /// Ids rise in the order of spawning.
    fn is_expected(&self, world: &View, actor: ActorId) -> bool {
        self.expected.is_some()
            && !self.all.contains_key(&actor)
            && !world.actors().any(|other| other > actor && world.maker(other).is_none())
            && world.contains(actor)
            && world.maker(actor).is_none()
    }

    fn get(&self, world: &View, actor: ActorId) -> Option<&Body> {
        if self.is_expected(world, actor) { self.expected.as_ref() } else { self.all.get(&actor) }
    }

    fn disturb(&mut self, world: &View, actor: ActorId, duty: Duty) -> Option<&mut Body> {
        if !self.space.does(duty) {
            return None;
        }
        let body =
            if self.is_expected(world, actor) { self.expected.as_mut() } else { self.all.get_mut(&actor) }?;
        self.restless.insert(actor);
        body.catch_up(world.now());
        Some(body)
    }

    pub(super) fn placement(&self, world: &View, actor: ActorId) -> Option<Placement> {
        let body = self.get(world, actor)?;
        let placement =
            Placement::new(self.space.flatten(body.position(world.now())).into(), body.facing.into());
        Some(placement.with_up(self.space.up().as_dvec3().into()))
    }

    pub fn translation(&self, world: &View, actor: ActorId) -> Option<Vec3> {
        Some(self.space.translation(self.placement(world, actor)?.position))
    }

    /// For a new entity.
    pub fn transform(&self, world: &View, actor: ActorId) -> Option<Transform> {
        let rotation = self.space.rotation(self.get(world, actor)?.facing);
        Some(Transform::from_translation(self.translation(world, actor)?).with_rotation(rotation))
    }

    pub(super) fn add(&mut self, world: &View, actor: ActorId, position: DVec3, facing: DVec3) {
        self.all.insert(actor, Body { position, facing, since: world.now(), ..Body::default() });
    }

    pub(super) fn turn(&mut self, world: &View, actor: ActorId, way: DVec3) {
        let level = way.reject_from_normalized(self.space.up().as_dvec3());
        if let Some(facing) = level.try_normalize()
            && let Some(body) = self.disturb(world, actor, Duty::Turns)
        {
            (body.facing, body.is_turned) = (facing, true);
        }
    }

    pub(super) fn teleport(&mut self, world: &View, actor: ActorId, to: [f64; 3]) {
        let to = self.space.flatten(to);
        if let Some(body) = self.disturb(world, actor, Duty::Teleports) {
            (body.position, body.is_moved) = (to, true);
        }
    }

    pub(super) fn set_motion(&mut self, world: &View, actor: ActorId, motion: Option<Motion>) {
        if let Some(body) = self.disturb(world, actor, Duty::Motions) {
            body.motion = motion;
        }
    }

    pub(super) fn take_moves(&mut self, world: &View) -> Vec<(ActorId, Move)> {
        let mut moves = Vec::new();
        self.restless.retain(|actor| {
            let Some(body) = self.all.get_mut(actor) else { return false };
            body.catch_up(world.now());
            let translation =
                std::mem::take(&mut body.is_moved).then(|| self.space.translation(body.position.into()));
            let facing = std::mem::take(&mut body.is_turned).then(|| body.facing.as_vec3());
            if translation.is_some() || facing.is_some() {
                moves.push((*actor, Move { translation, facing }));
            }
            body.motion = body.motion.and(world.motion(*actor));
            body.motion.is_some()
        });
        moves
    }

    /// Of what was not written, the game may have changed something, which is still to be read.
    pub(super) fn note_written(&mut self, actor: ActorId, written: Move, pose: Option<Pose>) {
        if let Some((seen, pose)) = self.all.get_mut(&actor).and_then(|body| body.seen.as_mut()).zip(pose) {
            seen.translation = written.translation.map_or(seen.translation, |_| pose.translation);
            seen.facing = written.facing.map_or(seen.facing, |_| pose.facing);
        }
    }

    /// It asks for the motion too, since a restore or a swap tells a host nothing.
    pub fn read(&mut self, world: &View, actor: ActorId, pose: Option<Pose>) {
        let Some(pose) = pose else { return self.forget(actor) };
        let body = self.all.entry(actor).or_default();
        body.catch_up(world.now());
        body.read(self.space, pose);
        body.since = world.now();
        body.motion = world.motion(actor).filter(|_| self.space.does(Duty::Motions));
        if body.motion.is_some() {
            self.restless.insert(actor);
        }
    }

    pub fn forget(&mut self, actor: ActorId) {
        self.all.remove(&actor);
    }

    /// The world keeps a despawned actor's user data for just as long as anything may ask about that actor.
    pub fn forget_departed(&mut self, world: &View) {
        self.all.retain(|actor, _| world.user_data(*actor).is_ok());
    }
}
