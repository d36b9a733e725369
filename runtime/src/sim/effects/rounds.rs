//! The steps that run other steps several times: `Nearby`, `Each`, `Repeat` and `Pick`.

use gasworks_schemas::assets::Side;
use smallvec::SmallVec;

use super::run::Position;
use super::steps::optional_count;
use crate::eval::{Frame, Scope};
use crate::library::{ActorsDef, Rounds, RoundsDef, SetDef};
use crate::sim::Engine;
use crate::write::WorldMut;
use crate::{AbilityHandle, ActorId, Context, Shape, Spec, TargetQuery, Targets};

/// Such a step that has begun.
pub(super) struct Round {
    index: u32,
    count: u32,
    /// Of `Nearby` and `Each`.
    actors: SmallVec<[ActorId; 2]>,
    /// Of `Pick`.
    weights: SmallVec<[f64; 4]>,
    /// The body and the place in it, if the present round has begun.
    position: Option<(usize, Position)>,
    /// If each round is a hit of its own: the spec's context and its own context before the first.
    contexts: Option<(Context, Option<Context>)>,
}

impl Engine<'_> {
    /// Gives the rest of the rounds, if that has to wait.
    #[inline(never)]
    pub(super) fn run_rounds(
        &mut self,
        rounds: &RoundsDef,
        begun: Option<Box<Round>>,
        spec: &mut Spec,
        frame: &Frame,
    ) -> Option<Box<Round>> {
        let mut round = match begun {
            Some(round) => *round,
            None => first_round(&mut self.world, rounds, spec, frame)?,
        };
        let unknowns = self.world.memory.unknowns();
        self.answer(frame.target, frame.cause, |engine| {
            while round.index < round.count && engine.world.memory.unknowns() == unknowns {
                let inner = round.frame(&rounds.over, frame);
                let begun = round.position.take();
                if begun.is_none() && round.actors.is_empty() && !engine.spend(frame.target, frame.cause) {
                    break;
                }
                let next = begun.or_else(|| {
                    Some((round.choose_body(&mut engine.world, &rounds.over, &inner)?, Position::default()))
                });
                if let Some((body, position)) = next
                    && let Some(position) =
                        engine.run_instructions(&rounds.bodies[body], position, spec, &inner)
                {
                    round.position = Some((body, position));
                    return Some(Box::new(round));
                }
                round.index += 1;
                if let Some((context, own)) = &round.contexts {
                    spec.context = context.clone();
                    if spec.extras.own_context != *own {
                        spec.extras.own_context = own.clone();
                    }
                }
            }
            None
        })?
    }
}

impl Round {
    fn frame(&self, over: &Rounds, outside: &Frame) -> Frame {
        let Self { index, count, .. } = *self;
        match over {
            Rounds::Actors(_) => Frame {
                other: Some(self.actors[index as usize]),
                outer: outside.other,
                index,
                count,
                ..*outside
            },
            Rounds::Times(_) => Frame { index, ..*outside },
            Rounds::Draws { .. } => *outside,
        }
    }

    /// `None` if this round is skipped.
    fn choose_body(&mut self, world: &mut WorldMut<'_>, over: &Rounds, frame: &Frame) -> Option<usize> {
        match over {
            Rounds::Actors(_) => world.view.contains(frame.other?).then_some(0),
            Rounds::Times(_) => Some(0),
            Rounds::Draws { is_distinct, .. } => {
                world.memory.fuel += self.weights.len() as u64 / 16;
                let has_ways = self.weights.iter().any(|weight| *weight > 0.0);
                let drawn =
                    if has_ways { world.draw(&self.weights, frame.source, frame.cause) } else { None };
                match drawn {
                    Some(way) if *is_distinct => self.weights[way] = 0.0,
                    Some(_) => {}
                    None => self.count = 0,
                }
                drawn.filter(|_| !world.view.is_client())
            }
        }
    }
}

#[inline(never)]
fn first_round(world: &mut WorldMut<'_>, rounds: &RoundsDef, spec: &Spec, frame: &Frame) -> Option<Round> {
    let mut actors = SmallVec::new();
    let mut weights = SmallVec::new();
    let unknowns = world.memory.unknowns();
    let count = match &rounds.over {
        Rounds::Actors(set) => {
            actors = find_actors(world, set, spec, frame)?;
            actors.len() as u32
        }
        Rounds::Times(times) => world.number(times, spec, frame)? as u32,
        Rounds::Draws { times, weights: formulas, .. } => {
            let times = world.number(times, spec, frame)? as u32;
            weights.extend(
                formulas.iter().map(|weight| world.number(weight, spec, frame).unwrap_or(0.0).max(0.0)),
            );
            times
        }
    };
    let contexts = rounds.hits.then(|| (spec.context.clone(), spec.extras.own_context.clone()));
    (world.memory.unknowns() == unknowns).then_some(Round {
        index: 0,
        count,
        actors,
        weights,
        position: None,
        contexts,
    })
}

fn find_actors(
    world: &mut WorldMut<'_>,
    actors: &ActorsDef,
    spec: &Spec,
    frame: &Frame,
) -> Option<SmallVec<[ActorId; 2]>> {
    let of = frame.spot(actors.of, spec, world.view)?;
    let radius = match &actors.set {
        SetDef::Near(radius) => Some(world.number(radius, spec, frame)?),
        _ => None,
    };
    let most = optional_count(world, actors.most.as_ref(), spec, frame)?;
    let near = radius.map(|radius| find_near(world, of.clone(), radius, actors.criteria.side, spec, frame));
    Some(world.evaluate(frame.source, frame.cause, |evaluator| {
        let all = near.unwrap_or_else(|| {
            Targets::new(evaluator.members(&actors.set, of.first().unwrap_or(frame.target), spec), None)
        });
        evaluator.sift(&all, most, &actors.criteria, &Scope::new(spec, frame), |frame, actor| {
            frame.other = Some(actor)
        })
    }))
}

/// `middle` is an actor or a point.
fn find_near(
    world: &mut WorldMut<'_>,
    middle: Targets,
    radius: f64,
    side: Side,
    spec: &Spec,
    frame: &Frame,
) -> Targets {
    let (owner, shape, aim) = match middle.first().map(|actor| world.view.carrier(actor)) {
        Some(actor) => (actor, Shape::Radius, actor.into()),
        None => (frame.source, Shape::Point, middle),
    };
    let distance = world.library.shared().distance;
    let seen_at = match spec.extras.doing {
        Some(doing) => world.view.seen_at(AbilityHandle { actor: frame.source, serial: doing.instance }),
        None => world.view.now(),
    };
    let query = TargetQuery {
        owner,
        ability: None,
        shape,
        aim: &aim,
        range: f64::INFINITY,
        radius,
        angle: 0.0,
        distance,
        seen_at,
        enemies_of: (side == Side::Enemies).then_some(frame.source),
    };
    world.host.find_targets(world.view, &query).unwrap_or_else(|| aim.clone())
}
