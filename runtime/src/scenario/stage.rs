//! The flat world in which a scenario's actors stand. It answers targeting and flies projectiles, as a game would.

use crate::{
    ActorId, ChangeHooks, Commands, CustomCall, Hit, Host, HostTaskCall, Micros, ProjectileHandle,
    ProjectileInfo, Shape, Spec, TargetQuery, Targets, TaskHandle, View,
};

/// A place on the stage.
pub type Point = (f64, f64);

fn minus(a: Point, b: Point) -> Point {
    (a.0 - b.0, a.1 - b.1)
}

fn dot(a: Point, b: Point) -> f64 {
    a.0 * b.0 + a.1 * b.1
}

fn length(a: Point) -> f64 {
    dot(a, a).sqrt()
}

fn along(from: Point, heading: Point, distance: f64) -> Point {
    (from.0 + heading.0 * distance, from.1 + heading.1 * distance)
}

/// So that an actor exactly on a shape's edge is inside it, whatever the rounding.
const EDGE: f64 = 1e-9;

/// A targeting shape, laid on the stage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Area {
    /// Its kind.
    pub shape: Shape,
    /// Where its owner stands.
    pub origin: Point,
    /// From there towards the aim, with a length of 1.
    pub heading: Point,
    /// The middle of a circle.
    pub centre: Point,
    /// As in the [`TargetQuery`].
    pub range: f64,
    /// As in the [`TargetQuery`].
    pub radius: f64,
    /// As in the [`TargetQuery`].
    pub angle: f64,
}

impl Area {
    fn contains(&self, point: Point) -> bool {
        let offset = minus(point, self.origin);
        let distance = length(offset);
        let ahead = dot(offset, self.heading);
        match self.shape {
            Shape::Radius | Shape::Point => length(minus(point, self.centre)) <= self.radius + EDGE,
            Shape::Cone => {
                let half = (self.angle / 2.0).clamp(0.0, 180.0).to_radians();
                distance <= self.range + EDGE && ahead >= distance * libm::cos(half) - EDGE
            }
            Shape::Line => {
                let aside = (offset.0 * self.heading.1 - offset.1 * self.heading.0).abs();
                (-EDGE..=self.range + EDGE).contains(&ahead) && aside <= self.radius + EDGE
            }
            _ => distance <= self.range + EDGE,
        }
    }
}

/// A projectile, which flies straight from its owner towards where its aim was at the launch.
#[derive(Clone, Debug)]
pub struct Flight {
    projectile: ProjectileHandle,
    origin: Point,
    heading: Point,
    speed: f64,
    reach: f64,
    since: Micros,
    /// Its owner, and those that it has reached.
    passed: Vec<ActorId>,
    ahead: Ahead,
}

/// What a flight meets next. It is kept, since the stage is asked at every packet of a networked run.
#[derive(Clone, Copy, Debug)]
enum Ahead {
    Unknown,
    Nothing,
    Contact(Micros, ActorId),
}

impl Flight {
    /// Its handle.
    pub fn projectile(&self) -> ProjectileHandle {
        self.projectile
    }

    /// Where it is at a time.
    pub fn position(&self, at: Micros) -> Point {
        along(self.origin, self.heading, self.speed * (at - self.since).seconds())
    }

    /// When it first touches an actor that stands at `point` from `now` on.
    fn contact(&self, point: Point, now: Micros) -> Option<Micros> {
        let offset = minus(point, self.origin);
        let ahead = dot(offset, self.heading);
        let half_chord = (self.reach * self.reach - (dot(offset, offset) - ahead * ahead)).sqrt();
        let time = |distance: f64| self.since + Micros::from_seconds(distance / self.speed);
        (ahead + half_chord >= 0.0 && time(ahead + half_chord) >= now)
            .then(|| time(ahead - half_chord).max(now))
    }
}

/// Where a scenario's actors stand, and what flies between them.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    /// An item has no place.
    places: Vec<(ActorId, Point)>,
    flights: Vec<Flight>,
    latest_area: Option<(Micros, Area)>,
}

impl Stage {
    /// How far an actor reaches from its middle, for projectiles. Shapes test the middle alone.
    pub const BODY_RADIUS: f64 = 0.5;

    /// Where the actor with this place among those on the stage stands, unless the scenario says.
    pub(super) fn default_position(index: usize) -> Point {
        let side = if index.is_multiple_of(2) { 2.0 } else { -2.0 };
        if index == 0 { (0.0, 0.0) } else { (5.0, side * (index / 2) as f64 + 0.0) }
    }

    /// Where an actor stands; `None` for an item.
    pub fn position(&self, actor: ActorId) -> Option<Point> {
        self.places.iter().find(|(other, _)| *other == actor).map(|(_, point)| *point)
    }

    /// The projectiles in the air.
    pub fn flights(&self) -> &[Flight] {
        &self.flights
    }

    /// The shape that was last looked in, and when.
    pub fn latest_area(&self) -> Option<(Micros, Area)> {
        self.latest_area
    }

    /// Where a query would look.
    pub fn area(&self, query: &TargetQuery<'_>) -> Area {
        let (origin, heading, distance) = self.line_of_sight(query.owner, query.aim);
        let centre = if query.shape == Shape::Point {
            along(origin, heading, distance.min(query.range))
        } else {
            origin
        };
        Area {
            shape: query.shape,
            origin,
            heading,
            centre,
            range: query.range,
            radius: query.radius,
            angle: query.angle,
        }
    }

    /// From where, which way and how far an owner aims. With no aim, it faces right.
    fn line_of_sight(&self, owner: ActorId, aim: &Targets) -> (Point, Point, f64) {
        let origin = self.position(owner).unwrap_or_default();
        let aimed = aim.point().map(|[x, y, _]| (x, y)).or_else(|| self.position(aim.first()?));
        let offset = minus(aimed.unwrap_or(origin), origin);
        match length(offset) {
            distance if distance.is_normal() => {
                (origin, (offset.0 / distance, offset.1 / distance), distance)
            }
            _ => (origin, (1.0, 0.0), 0.0),
        }
    }

    pub(super) fn place(&mut self, actor: ActorId, point: Point) {
        for flight in &mut self.flights {
            flight.ahead = Ahead::Unknown;
        }
        match self.places.iter_mut().find(|(other, _)| *other == actor) {
            Some((_, old)) => *old = point,
            None => self.places.push((actor, point)),
        }
    }

    /// Nearest first.
    fn find(&self, query: &TargetQuery<'_>) -> Targets {
        let area = self.area(query);
        let may_count = |actor: ActorId| match query.shape {
            Shape::Actor => query.aim.actors().contains(&actor),
            Shape::Cone | Shape::Line => actor != query.owner,
            _ => true,
        };
        let mut found: Vec<_> =
            self.places.iter().filter(|(actor, point)| may_count(*actor) && area.contains(*point)).collect();
        found.sort_by(|a, b| length(minus(a.1, area.centre)).total_cmp(&length(minus(b.1, area.centre))));
        let targets: Targets = found.into_iter().map(|(actor, _)| *actor).collect();
        if query.shape == Shape::Point {
            targets.with_point([area.centre.0, area.centre.1, 0.0])
        } else {
            targets
        }
    }

    /// Forgets the projectiles that are gone, and finds what each other meets next. Gives the work that this took.
    pub(super) fn look_ahead(&mut self, world: &View) -> u64 {
        self.flights.retain(|flight| world.projectile(flight.projectile).is_ok());
        let mut work = self.flights.len();
        for flight in &mut self.flights {
            let is_known = match flight.ahead {
                Ahead::Unknown => false,
                Ahead::Nothing => true,
                Ahead::Contact(at, actor) => at >= world.now() && world.contains(actor),
            };
            if is_known {
                continue;
            }
            let first = self
                .places
                .iter()
                .filter(|(actor, _)| world.contains(*actor) && !flight.passed.contains(actor))
                .filter_map(|(actor, point)| Some((flight.contact(*point, world.now())?, *actor)))
                .min();
            flight.ahead = first.map_or(Ahead::Nothing, |(at, actor)| Ahead::Contact(at, actor));
            work += self.places.len();
        }
        work as u64
    }

    /// When, which flight and whom, as of [`Self::look_ahead`]. Among equals, the oldest flight and the first actor.
    pub(super) fn next_contact(&self) -> Option<(Micros, usize, ActorId)> {
        let contacts = self.flights.iter().enumerate().filter_map(|(index, flight)| match flight.ahead {
            Ahead::Contact(at, actor) => Some((at, index, actor)),
            Ahead::Unknown | Ahead::Nothing => None,
        });
        contacts.min()
    }

    pub(super) fn touch(&mut self, flight: usize, actor: ActorId, now: Micros) -> (ProjectileHandle, Hit) {
        let flight = &mut self.flights[flight];
        flight.passed.push(actor);
        flight.ahead = Ahead::Unknown;
        let (x, y) = flight.position(now);
        let (dx, dy) = flight.heading;
        (flight.projectile, Hit::new([x, y, 0.0], [-dx, -dy, 0.0], 0))
    }
}

/// A game's host, with the stage answering whatever it does not.
pub(super) struct Staged<'a> {
    pub stage: &'a mut Stage,
    pub host: &'a mut dyn Host,
}

macro_rules! pass_on {
    ($($hook:ident($($argument:ident: $type:ty),*) $(-> $answer:ty)?;)*) => {$(
        fn $hook(&mut self, world: &View, $($argument: $type),*) $(-> $answer)? {
            self.host.$hook(world, $($argument),*)
        }
    )*};
}

macro_rules! pass_on_all_but_the_stages {
    () => {
        fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
            self.host.change_hooks()
        }

        pass_on! {
            adjust_duration(spec: &Spec, target: ActorId, seconds: f64) -> f64;
            custom_function(call: &CustomCall<'_>) -> Option<f64>;
            custom_step(call: &CustomCall<'_>, commands: &mut Commands);
            start_task(call: &HostTaskCall<'_>, commands: &mut Commands) -> bool;
            stop_task(task: TaskHandle);
            allows_aim(actor: ActorId, ability: Option<crate::AbilityId>, aim: &Targets) -> bool;
        }
    };
}

#[deny(clippy::missing_trait_methods, reason = "a hook that is not passed on would silently never run")]
impl Host for Staged<'_> {
    pass_on_all_but_the_stages!();

    fn find_targets(&mut self, world: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        self.host.find_targets(world, query).or_else(|| {
            self.stage.latest_area = Some((world.now(), self.stage.area(query)));
            Some(self.stage.find(query))
        })
    }

    fn launch(&mut self, world: &View, projectile: &ProjectileInfo<'_>) {
        let owner = projectile.handle().actor();
        let (origin, heading, _) = self.stage.line_of_sight(owner, projectile.aim());
        self.stage.flights.push(Flight {
            projectile: projectile.handle(),
            origin,
            heading,
            speed: projectile.speed().max(0.0),
            reach: projectile.radius().max(0.0) + Stage::BODY_RADIUS,
            since: world.now(),
            passed: vec![owner],
            ahead: Ahead::Unknown,
        });
        self.host.launch(world, projectile);
    }
}

/// A client's host. The stage answers its targeting, but only the server's projectiles fly.
pub(super) struct Grounded<'a> {
    pub stage: &'a Stage,
    pub host: &'a mut dyn Host,
}

#[deny(clippy::missing_trait_methods, reason = "a hook that is not passed on would silently never run")]
impl Host for Grounded<'_> {
    pass_on_all_but_the_stages!();

    fn find_targets(&mut self, world: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        self.host.find_targets(world, query).or_else(|| Some(self.stage.find(query)))
    }

    fn launch(&mut self, _: &View, _: &ProjectileInfo<'_>) {}
}
