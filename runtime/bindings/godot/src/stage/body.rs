//! Where one actor is, and what moves it.

use std::collections::VecDeque;

use gasworks_runtime::{Micros, Motion};
use glam::DVec3;
use godot::prelude::*;

use super::{Owners, Space, Spatial, VAST};

/// As far back as a server looks for a client.
const MEMORY: Micros = Micros::new(1_100_000);
/// In units. A body that has gone less far was only nudged, and keeps its facing.
const STEP: f64 = 0.01;

struct Moving {
    motion: Motion,
    /// The body has been moved up to this moment.
    until: Micros,
    /// How far ahead it has looked for a wall.
    foreseen: Micros,
    blocked: Option<Micros>,
}

pub struct Body {
    /// `None` before a spawn has got its node, and after a despawn.
    pub node: Option<InstanceId>,
    /// Whether the node's rotation is its facing.
    pub turns: bool,
    pub position: DVec3,
    pub facing: DVec3,
    /// False while its node is out of the tree.
    pub is_present: bool,
    pub has_physics: bool,
    /// Whether it is a collision object, which may get its shapes later.
    pub is_collider: bool,
    /// How often it was blocked in this frame.
    pub blocks: u32,
    /// Its facing, while a dry run has given it another.
    true_facing: Option<DVec3>,
    moving: Option<Moving>,
    trail: VecDeque<(Micros, DVec3)>,
}

impl Body {
    pub fn new(position: DVec3, facing: DVec3) -> Self {
        Self {
            node: None,
            turns: false,
            position,
            facing,
            is_present: true,
            has_physics: false,
            is_collider: false,
            blocks: 0,
            true_facing: None,
            moving: None,
            trail: VecDeque::new(),
        }
    }

    pub(super) fn spatial(&self) -> Option<Spatial> {
        Spatial::find(self.node?).filter(Spatial::is_in_tree)
    }

    pub fn lift(&self, space: &Space) -> DVec3 {
        self.spatial().map_or(DVec3::ZERO, |node| node.lift(space))
    }

    /// It stays where it last stood. Gives its node.
    pub fn retire(&mut self) -> Option<InstanceId> {
        self.moving = None;
        self.node.take()
    }

    /// Reads where the game has put the node, and then moves it as far as its motion has come.
    pub fn catch_up(&mut self, now: Micros, space: &Space, owners: &Owners) {
        let node = self.spatial();
        self.is_present = node.is_some() || self.node.is_none();
        if let Some(node) = &node {
            self.follow(node, space);
            self.has_physics = self.has_physics || (self.is_collider && node.has_physics());
        }
        let Some(moving) = self.moving.as_mut().filter(|it| it.until < now && !space.is_frozen) else {
            return;
        };
        let to = moving.motion.moved(self.position.into(), (now - moving.until).seconds()).into();
        moving.until = now;
        match node {
            Some(node) => {
                if node.travel(to, space, owners) {
                    moving.blocked.get_or_insert(now);
                }
                self.position = node.position(space);
            }
            None => self.position = to,
        }
    }

    fn follow(&mut self, node: &Spatial, space: &Space) {
        let position = node.position(space);
        if !position.is_finite() {
            return;
        }
        let walked = space.level(position - std::mem::replace(&mut self.position, position));
        let facing = self.true_facing.as_mut().unwrap_or(&mut self.facing);
        if self.turns {
            *facing = node.forward();
        } else if walked.length() > STEP {
            *facing = walked.normalize_or(*facing);
        }
    }

    pub fn put(&mut self, point: DVec3, space: &Space) {
        self.position = point;
        if let Some(node) = self.spatial() {
            node.set_position(point, space);
            node.node().reset_physics_interpolation();
        }
    }

    pub fn face(&mut self, way: DVec3, space: &Space) {
        if space.is_frozen {
            self.true_facing.get_or_insert(self.facing);
        }
        self.facing = space.level(way).normalize_or(self.facing);
        if let Some(node) = self.spatial().filter(|_| self.turns && !space.is_frozen) {
            node.turn(self.facing);
        }
    }

    pub fn end_dry_run(&mut self) {
        self.facing = self.true_facing.take().unwrap_or(self.facing);
    }

    pub fn is_moving(&self) -> bool {
        self.moving.is_some()
    }

    pub(super) fn set_motion(&mut self, motion: Option<Motion>, now: Micros) {
        self.moving = motion.map(|mut motion| {
            motion.speed = motion.speed.min(VAST);
            Moving { motion, until: now, foreseen: now, blocked: None }
        });
    }

    /// When a wall will stop its motion, if that is by `until`. It tries the way, and puts the node back.
    pub fn next_block(
        &mut self,
        now: Micros,
        until: Micros,
        space: &Space,
        owners: &Owners,
    ) -> Option<Micros> {
        if self.moving.as_ref().is_some_and(|it| it.foreseen < until && it.blocked.is_none()) {
            self.catch_up(now, space, owners);
            let (node, moving) = (self.spatial()?, self.moving.as_mut()?);
            moving.foreseen = until;
            let to = moving.motion.moved(self.position.into(), (until - now).seconds()).into();
            if to != self.position && node.travel(to, space, owners) {
                let seconds = self.position.distance(node.position(space)) / moving.motion.speed;
                moving.blocked = Some(until.min(now + Micros::from_seconds(seconds)));
            }
            node.set_position(self.position, space);
        }
        self.moving.as_ref()?.blocked
    }

    /// False if its motion has changed since the block was foreseen.
    pub fn take_block(&mut self, now: Micros, space: &Space, owners: &Owners) -> bool {
        self.catch_up(now, space, owners);
        let is_blocked = self.moving.take_if(|moving| moving.blocked.is_some()).is_some();
        self.blocks += u32::from(is_blocked);
        is_blocked
    }

    pub fn extend_trail(&mut self, now: Micros) {
        self.trail.retain(|(at, _)| *at < now && *at + MEMORY > now);
        self.trail.push_back((now, self.position));
    }

    /// Where a client saw it.
    pub fn position_at(&self, moment: Micros) -> DVec3 {
        self.trail.iter().find(|(at, _)| *at >= moment).map_or(self.position, |(_, position)| *position)
    }
}
