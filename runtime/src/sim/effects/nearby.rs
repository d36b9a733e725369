//! The `Nearby` step, which runs steps for each actor that the host finds.

use gasworks_schemas::assets::Shape;
use smallvec::SmallVec;

use super::run::Position;
use super::steps::optional_count;
use crate::eval::{Frame, Scope};
use crate::library::NearbyDef;
use crate::sim::engine::Engine;
use crate::write::WorldMut;
use crate::{ActorId, Context, Spec, TargetQuery, Targets};

/// A `Nearby` step that has begun.
pub(super) struct NearbyRound {
    /// Those still to be finished, the present one last.
    actors: SmallVec<[ActorId; 2]>,
    position: Position,
    /// If each actor gets a hit of its own: the spec's context and its own context before the first.
    contexts: Option<(Context, Option<Context>)>,
}

impl Engine<'_> {
    /// Gives the rest of the round, if that has to wait.
    #[inline(never)]
    pub(super) fn for_nearby(
        &mut self,
        nearby: &NearbyDef,
        begun: Option<Box<NearbyRound>>,
        spec: &mut Spec,
        frame: &Frame,
    ) -> Option<Box<NearbyRound>> {
        let NearbyRound { mut actors, mut position, contexts } = match begun {
            Some(round) => *round,
            None => NearbyRound {
                actors: find_nearby(&mut self.world, nearby, spec, frame)?,
                position: Position::default(),
                contexts: nearby.hits.then(|| (spec.context.clone(), spec.extras.own_context.clone())),
            },
        };
        self.answer(frame.target, frame.cause, |engine| {
            while let Some(other) = actors.last().copied() {
                let frame = Frame { other: Some(other), ..*frame };
                if let Some(position) =
                    engine.run_instructions(&nearby.steps, std::mem::take(&mut position), spec, &frame)
                {
                    return Some(Box::new(NearbyRound { actors, position, contexts }));
                }
                actors.pop();
                if let Some((context, own)) = &contexts {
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

/// The first last.
#[inline(never)]
fn find_nearby(
    world: &mut WorldMut<'_>,
    nearby: &NearbyDef,
    spec: &Spec,
    frame: &Frame,
) -> Option<SmallVec<[ActorId; 2]>> {
    let owner = frame.party(nearby.around)?;
    let radius = world.number(&nearby.radius, spec, frame)?;
    let most = optional_count(world, nearby.most.as_ref(), spec, frame)?;
    let aim = Targets::from(owner);
    let query = TargetQuery {
        owner,
        ability: None,
        shape: Shape::Radius,
        aim: &aim,
        range: f64::INFINITY,
        radius,
        angle: 0.0,
    };
    let found = world.host.find_targets(world.view, &query).unwrap_or_else(|| aim.clone());
    let mut kept = world.evaluate(frame.source, frame.cause, |evaluator| {
        let scope = Scope::new(spec, frame);
        evaluator.sift(
            &found,
            most,
            nearby.filter.as_ref(),
            nearby.sort_by.as_ref(),
            &scope,
            |frame, actor| frame.other = Some(actor),
        )
    });
    kept.reverse();
    Some(kept)
}
