//! Checking where a player aims.

use super::trails::SMOOTHING;
use super::trails::Trails;
use crate::eval::ask_with;
use crate::net::MAX_LAG;
use crate::net::{Input, Rejection};
use crate::state::{Remote, Slot};
use crate::{ActorId, Denial, Host, Library, Micros, Placement, Targets, View};
use rustc_hash::FxHashMap;

/// What a [`Server`](super::Server) checks its players' aims by. An input without an aim needs neither.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum AimCheck {
    /// By [`Host::place`]. An aim by or at an actor that has no place is rejected. An ability with a `range` is held
    /// to that. [`Host::allows_aim`] may refuse more.
    Places {
        /// How far an ability without a `range` may be aimed, such as the farthest that a player can see.
        farthest: f64,
    },
    /// By [`Host::allows_aim`], as in a game without positions. Until that is implemented, every aim is rejected.
    Host,
}

#[derive(Clone)]
pub(super) struct Aims {
    check: AimCheck,
    /// `None` if no ability has a `range`.
    trails: Option<Trails>,
    /// When each actor last moved itself by an input. Its player saw that at once, so its older places excuse nothing.
    jumps: FxHashMap<ActorId, Micros>,
}

/// How far one actor or point of an aim is from the player's actor.
struct Gap {
    now: f64,
    /// The least that the player may have seen.
    seen: f64,
}

impl Gap {
    fn slack(&self) -> f64 {
        // Two infinite distances give NaN, which `max` drops.
        (self.now - self.seen).max(0.0)
    }
}

impl Aims {
    pub fn new(check: AimCheck) -> Self {
        Self { check, trails: None, jumps: FxHashMap::default() }
    }

    pub fn start_afresh(&mut self, library: &Library) {
        let has_ranges = library.ids().any(|id| library.ability(id).is_some_and(|own| own.range.is_some()));
        self.trails = has_ranges.then(Trails::default);
    }

    pub fn note_places(&mut self, world: &View, host: &mut dyn Host) {
        if let Some(trails) = &mut self.trails {
            trails.note(world, host);
        }
        self.jumps.retain(|_, at| *at + MAX_LAG + SMOOTHING >= world.now());
    }

    pub fn note_jump(&mut self, actor: ActorId, at: Micros) {
        self.jumps.insert(actor, at);
    }

    /// The rules check only an aim's first actor, or else its point. Of the rest, this drops what is out of reach.
    pub fn admit(
        &self,
        world: &View,
        host: &mut dyn Host,
        actor: ActorId,
        input: &Input,
        lag: Micros,
    ) -> Result<(Input, Remote), Rejection> {
        let farthest = match self.check {
            AimCheck::Places { farthest } => Some(farthest),
            AimCheck::Host => None,
        };
        let mut remote = Remote { actor, lag, slack: 0.0, is_checked: farthest.is_some() };
        let aim = input.aim();
        if aim.is_empty() {
            return Ok((input.clone(), remote));
        }
        let slots = input.aimed(world, actor);
        let has_no_range =
            |slot: &Slot| world.library().ability(slot.ability).is_none_or(|own| own.range.is_none());
        let limit = if slots.iter().any(has_no_range) { farthest } else { None };
        let actors = aim.actors().iter().map(|target| Targets::from(*target));
        let parts = actors.chain(aim.point().map(|point| Targets::at_point(Some(point))));
        let mut kept = Vec::new();
        for (index, part) in parts.enumerate() {
            let Some(gap) = self.gap(world, host, actor, &part, world.now() - lag) else {
                if remote.is_checked {
                    return Err(Rejection::BadAim);
                }
                kept.push(part);
                continue;
            };
            let is_within_limit = limit.is_none_or(|limit| gap.seen <= limit);
            if index == 0 {
                if !is_within_limit {
                    return Err(Rejection::BadAim);
                }
                remote.slack = gap.slack();
                kept.push(part);
            } else if is_within_limit
                && slots.iter().all(|slot| is_in_range(world, host, actor, *slot, &part, &gap))
            {
                kept.push(part);
            }
        }
        let point = kept.iter().find_map(Targets::point);
        let aim = Targets::new(kept.iter().filter_map(Targets::first).collect(), point);
        Ok((input.clone().at(aim), remote))
    }

    /// `None` if either end has no place.
    fn gap(
        &self,
        world: &View,
        host: &mut dyn Host,
        actor: ActorId,
        part: &Targets,
        seen_at: Micros,
    ) -> Option<Gap> {
        let own = Placement::of(actor, world, host)?.position;
        let aimed = crate::host::places::point_of(part, world, host)?;
        let measure = world.library().shared().distance;
        let trail = |actor: Option<ActorId>, now| {
            let earlier =
                self.trails.iter().zip(actor).flat_map(move |(trails, actor)| trails.since(actor, seen_at));
            earlier.chain([now])
        };
        let has_jumped = self.jumps.get(&actor).is_some_and(|at| *at + SMOOTHING >= seen_at);
        let distances = trail(Some(actor).filter(|_| !has_jumped), own)
            .flat_map(|from| trail(part.first(), aimed).map(move |to| measure.between(from, to)));
        Some(Gap { now: measure.between(own, aimed), seen: distances.fold(f64::INFINITY, f64::min) })
    }
}

fn is_in_range(
    world: &View,
    host: &mut dyn Host,
    actor: ActorId,
    slot: Slot,
    part: &Targets,
    gap: &Gap,
) -> bool {
    match ask_with(world, Some(host), |evaluator| evaluator.check_range(actor, slot, part)) {
        Err(Denial::Range { range, .. }) => gap.seen <= range,
        verdict => verdict.is_ok(),
    }
}
