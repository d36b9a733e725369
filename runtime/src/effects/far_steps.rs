//! The steps that reach beyond an effect's two parties and their attributes: to timers, and to who stands near.

use gasworks_schemas::assets::Shape;
use smallvec::SmallVec;

use super::run::{Position, Round};
use super::{Selection, Spec};
use crate::formula::{Frame, Scope};
use crate::library::NearbyDef;
use crate::tags::Tested;
use crate::world::{Engine, Nesting};
use crate::{ActorId, EffectHandle, Host, Micros, TargetQuery, Targets};

impl Engine<'_> {
    pub(super) fn selected(
        &mut self,
        actor: ActorId,
        selection: &Selection<'_>,
    ) -> SmallVec<[EffectHandle; 4]> {
        let Some(state) = self.view.actors.get(actor) else { return SmallVec::new() };
        self.work.memory.effort += state.effects.len() as u64 / 4;
        let matching = state.effects.iter().filter(|active| selection.matches(active, self.library));
        matching.map(|active| EffectHandle { actor, serial: active.serial }).collect()
    }

    pub(super) fn extend(&mut self, handle: EffectHandle, seconds: f64, frame: &Frame) -> Option<()> {
        let now = self.view.now();
        let left = self.active_mut(handle)?.timer.remaining(now)?;
        let left = left + Micros::from_seconds(seconds) - Micros::from_seconds(-seconds);
        self.spend(frame).then_some(())?;
        // Both or neither, and within this call's budget: an end that was left to the schedule would get a new budget,
        // and effects which cut each other short would never stop.
        self.nested(Nesting::Answer, None, frame, |engine| {
            engine.alter(handle, frame.cause, |active| active.timer.set_remaining(now, left, None));
            if seconds < 0.0 && engine.active(handle)?.timer.next_end() <= Some(now) {
                engine.expire(handle);
            }
            Some(())
        })?
    }

    /// Gives the rest of the round, if that has to wait.
    pub(super) fn for_nearby(
        &mut self,
        nearby: &NearbyDef,
        begun: Option<Box<Round>>,
        spec: &mut Spec,
        frame: &Frame,
    ) -> Option<Box<Round>> {
        let Round { mut actors, mut position, contexts } = match begun {
            Some(round) => *round,
            None => Round {
                actors: self.find_nearby(nearby, spec, frame)?,
                position: Position::default(),
                contexts: nearby.hits.then(|| (spec.context().clone(), spec.extras.own_context.clone())),
            },
        };
        self.nested(Nesting::Answer, None, frame, |engine| {
            while let Some(other) = actors.last().copied() {
                let (frame, from) = (Frame { other: Some(other), ..*frame }, std::mem::take(&mut position));
                if let Some(position) = engine.run_instructions(&nearby.steps, from, spec, &frame) {
                    return Some(Box::new(Round { actors, position, contexts }));
                }
                actors.pop();
                if let Some((context, own)) = contexts
                    .as_ref()
                    .filter(|before| (spec.context(), &spec.extras.own_context) != (&before.0, &before.1))
                {
                    (spec.extras.context, spec.extras.own_context) = (context.clone(), own.clone());
                }
            }
            None
        })?
    }

    /// The first last.
    #[inline(never)]
    fn find_nearby(
        &mut self,
        nearby: &NearbyDef,
        spec: &Spec,
        frame: &Frame,
    ) -> Option<SmallVec<[ActorId; 2]>> {
        let (owner, radius) = (frame.party(nearby.around)?, self.number(&nearby.radius, spec, frame)?);
        let (most, aim) = (self.count(nearby.most.as_ref(), spec, frame)?, Targets::from(owner));
        let query = TargetQuery {
            owner,
            ability: None,
            shape: Shape::Radius,
            aim: &aim,
            range: f64::INFINITY,
            radius,
            angle: 0.0,
        };
        let found = self.host.find_targets(self.view, &query).unwrap_or_else(|| aim.clone());
        let mut kept = self.evaluate(frame.source, frame.cause, |evaluator| {
            evaluator.sift(&found, most, (nearby.filter.as_ref(), nearby.sort_by.as_ref()), |other| {
                Scope::new(spec, &Frame { other: Some(other), ..*frame })
            })
        });
        kept.reverse();
        Some(kept)
    }
}

impl crate::formula::Evaluator<'_> {
    /// The living actors that pass a filter, in the order of a key. Equals keep their order.
    pub(crate) fn sift<'s>(
        &mut self,
        candidates: &Targets,
        most: Option<u32>,
        (filter, key): (Option<&crate::tags::QueryDef>, Option<&crate::formula::Program>),
        scope_of: impl Fn(ActorId) -> Scope<'s>,
    ) -> SmallVec<[ActorId; 2]> {
        let mut kept: SmallVec<[(f64, ActorId); 8]> = SmallVec::new();
        self.memory.effort += candidates.actors.len() as u64;
        for actor in candidates.actors.iter().copied().filter(|actor| self.view.contains(*actor)) {
            let scope = scope_of(actor);
            if self.passes(filter, Tested::Actor(actor), &scope) {
                let key = key.map_or(Some(0.0), |key| self.finite(key, &scope));
                kept.push((key.unwrap_or(f64::INFINITY) + 0.0, actor));
            }
        }
        kept.sort_by(|a, b| a.0.total_cmp(&b.0));
        kept.into_iter().take(most.map_or(usize::MAX, |most| most as usize)).map(|(_, actor)| actor).collect()
    }
}
