//! One projectile in the air.

use gasworks_runtime::net::Server;
use gasworks_runtime::{ActorId, Hit, Micros, ProjectileHandle, ProjectileInfo, View};
use glam::DVec3;
use godot::prelude::*;

use super::spatial::SKIN;
use super::{Body, Report, Space, Spatial, Stage, VAST};

/// How far an actor reaches whose body has no collision shapes, as in the preview.
const BODY_RADIUS: f64 = 0.5;
/// Each halves the doubt about where in a frame it touches someone.
const HALVINGS: usize = 14;
/// In units. Physics is asked so much more widely, since it has a body where that stood at its last step.
const DRIFT: f64 = 1.0;
/// In units: how far the shapes of a body that has gone further than that are taken to reach.
const LARGEST_BODY: f64 = 16.0;

#[derive(Default)]
pub struct Flight {
    pub effect: String,
    pub ability: String,
    pub from: DVec3,
    pub since: Micros,
    pub direction: DVec3,
    pub speed: f64,
    pub radius: f64,
    /// It flies this far above the way from feet to feet.
    pub lift: DVec3,
    /// How far it may still go.
    pub left: f64,
    pub ends: Micros,
    pub homing: Option<ActorId>,
    /// Whom it left from, and those that it has touched.
    pub passed: Vec<ActorId>,
    /// On a client. It hits nobody, and stops at a wall until the server ends it.
    pub is_ghost: bool,
    pub node: Option<InstanceId>,
    pub course: Course,
    pub audience: Audience,
}

/// What a server needs, to tell its clients no more than they may know.
#[derive(Default)]
pub struct Audience {
    pub is_public: bool,
    /// The actors whose places its start and its length give away.
    pub start: Option<ActorId>,
    pub aim: Option<ActorId>,
    /// The peers that know of it.
    pub told: Vec<i32>,
}

#[derive(Default)]
pub struct Course {
    has_set_off: bool,
    is_over: bool,
    /// How far ahead it has looked.
    foreseen: Option<Micros>,
    next: Option<(Micros, Report)>,
}

pub fn sane(size: f64) -> f64 {
    if size > 0.0 { size.min(VAST) } else { 0.0 }
}

impl Flight {
    pub fn new(view: &View, info: &ProjectileInfo<'_>, start: Option<&Body>, space: &Space) -> Self {
        let library = view.library();
        // One that leaves from a point names its owner as its start, and may hit it.
        let is_from_start = start.is_some_and(|body| info.origin() == Some(body.position.into()));
        Self {
            effect: library.name(info.spec().effect()).to_owned(),
            ability: library.name(info.ability()).to_owned(),
            from: info.origin().unwrap_or_default().into(),
            since: view.now(),
            direction: DVec3::from(info.direction()).normalize_or(DVec3::X),
            speed: sane(info.speed()),
            radius: sane(info.radius()),
            lift: start.map_or(DVec3::ZERO, |body| body.lift(space)),
            passed: is_from_start.then(|| view.carrier(info.start())).into_iter().collect(),
            left: info.stops_after().filter(|_| info.homing().is_none()).unwrap_or(f64::INFINITY),
            ends: info.ends(),
            homing: info.homing(),
            audience: Audience {
                is_public: Server::is_public(view, info),
                start: Some(info.start()),
                aim: info.aim().actors().first().copied(),
                told: Vec::new(),
            },
            ..Self::default()
        }
    }

    fn flown(&self, at: Micros) -> f64 {
        (self.speed * (at.min(self.ends) - self.since).seconds()).min(self.left)
    }

    pub fn position(&self, at: Micros) -> DVec3 {
        self.from + self.direction * self.flown(at)
    }

    /// Counts from a later moment on.
    pub fn rebase(&mut self, at: Micros) {
        (self.from, self.left, self.since) =
            (self.position(at), self.left - self.flown(at), at.max(self.since));
        (self.course.foreseen, self.course.next) = (None, None);
    }

    pub fn pass(&mut self, actor: ActorId, now: Micros) {
        self.passed.push(actor);
        self.rebase(self.course.next.map_or(now, |(at, _)| at));
    }

    pub fn stop(&mut self, now: Micros) {
        self.rebase(now);
        (self.left, self.course.is_over) = (0.0, true);
    }

    pub fn next(&self) -> Option<(Micros, Report)> {
        self.course.next
    }

    pub fn show(&self, now: Micros, space: &Space) {
        if let Some(node) = self.node.and_then(Spatial::find).filter(Spatial::is_in_tree) {
            node.set_position(self.position(now) + self.lift, space);
            node.turn(self.direction);
        }
    }

    /// Finds what it meets next, up to `until`.
    pub fn look_ahead(
        &mut self,
        own: ProjectileHandle,
        stage: &Stage,
        view: &View,
        space: &Space,
        until: Micros,
    ) {
        let info = view.projectile(own).ok();
        if info.is_none() && !self.is_ghost && !self.course.is_over {
            self.stop(view.now());
        }
        if self.course.is_over || self.course.next.is_some() || self.course.foreseen >= Some(until) {
            return;
        }
        if let Some(foreseen) = self.course.foreseen {
            self.rebase(foreseen);
        }
        self.course.foreseen = Some(until);
        if let Some(info) = info.filter(|info| info.origin().is_none() && !self.is_ghost) {
            self.course.next = Some((self.since, self.without_places(own, &info)));
            return;
        }
        if std::mem::replace(&mut self.course.has_set_off, true) {
            self.steer(stage, view);
        }
        let (start, length) = (self.from + self.lift, self.flown(until));
        if let Some(far) = space.first_wall(start, start + self.direction * (length + SKIN), &stage.owners) {
            self.left = self.left.min((far - SKIN).max(0.0));
        }
        let Some(info) = info.filter(|_| !self.is_ghost) else { return };
        let length = self.flown(until);
        let can_hit = |actor| {
            stage.can_find(view, actor) && !info.passes_through(actor) && !self.passed.contains(&actor)
        };
        let time = |far: f64| until.min(self.since + Micros::from_seconds(far / self.speed));
        self.course.next = match self.first_touch(length, stage, space, can_hit) {
            Some((far, actor)) => {
                let hit = Hit::new((self.from + self.direction * far).into(), (-self.direction).into(), 0);
                Some((time(far), Report::Hit(own, actor, hit)))
            }
            None => (length >= self.left - 1e-9).then(|| (time(length), Report::End(own))),
        };
    }

    /// In a game whose actors have no bodies, it reaches its aim at once.
    fn without_places(&self, own: ProjectileHandle, info: &ProjectileInfo<'_>) -> Report {
        match info.aim().actors().first().filter(|_| self.passed.is_empty()) {
            Some(aim) => Report::Hit(own, *aim, Hit::new([0.0; 3], (-self.direction).into(), 0)),
            None => Report::End(own),
        }
    }

    /// If it cannot hit its aim, it flies to where that is, and ends.
    fn steer(&mut self, stage: &Stage, view: &View) {
        let Some((aim, body)) = self.homing.and_then(|aim| Some((aim, stage.bodies.get(&aim)?))) else {
            return;
        };
        let can_hit = !self.is_ghost && stage.can_find(view, aim) && !self.passed.contains(&aim);
        self.direction = (body.position - self.from).normalize_or(self.direction);
        self.left = if can_hit { f64::INFINITY } else { self.from.distance(body.position) };
    }

    /// How far it flies until it touches an actor, and whom.
    fn first_touch(
        &self,
        length: f64,
        stage: &Stage,
        space: &Space,
        can_hit: impl Fn(ActorId) -> bool,
    ) -> Option<(f64, ActorId)> {
        let around = self.radius + length / 2.0 + LARGEST_BODY;
        let near = stage.grid.near(self.from + self.direction * length / 2.0, around, space);
        let (mut shaped, shapeless): (Vec<_>, Vec<_>) =
            near.into_iter().partition(|actor| stage.bodies.get(actor).is_some_and(|body| body.has_physics));
        let touches = shapeless.into_iter().filter_map(|actor| {
            let (offset, reach) = (stage.bodies.get(&actor)?.position - self.from, self.radius + BODY_RADIUS);
            let ahead = offset.dot(self.direction);
            let half_chord = (reach * reach - (offset.length_squared() - ahead * ahead)).sqrt();
            let is_touched = ahead + half_chord >= 0.0 && ahead - half_chord <= length && can_hit(actor);
            is_touched.then(|| ((ahead - half_chord).max(0.0), actor))
        });
        let mut first = touches.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

        shaped.retain(|actor| stage.grid.drift(*actor) > DRIFT);
        let nodes = space.swept(self.from + self.lift, self.direction, length, self.radius + DRIFT);
        shaped.extend(nodes.into_iter().flat_map(|node| stage.owners.of(node)));
        shaped.sort_unstable();
        shaped.dedup();
        for actor in shaped.into_iter().filter(|actor| can_hit(*actor)) {
            let node = stage.bodies.get(&actor).and_then(Body::spatial);
            let far = node.and_then(|node| self.way_to(&node, first.map_or(length, |(far, _)| far), space));
            if let Some(far) = far.filter(|far| first.is_none_or(|(best, _)| *far < best)) {
                first = Some((far, actor));
            }
        }
        first
    }

    /// How far it flies until it touches a collision object, if that is within `length`.
    fn way_to(&self, node: &Spatial, length: f64, space: &Space) -> Option<f64> {
        // Its way is moved to where physics still has the object.
        let lag = node.lag(space);
        let (from, direction) =
            (lag.transform_point3(self.from + self.lift), lag.transform_vector3(self.direction));
        let touches = |far: f64| space.swept(from, direction, far, self.radius).contains(&node.id());
        let (mut near, mut far) = touches(length).then_some((0.0, length))?;
        for _ in 0..HALVINGS {
            let middle = (near + far) / 2.0;
            if touches(middle) { far = middle } else { near = middle }
        }
        Some(near)
    }
}
