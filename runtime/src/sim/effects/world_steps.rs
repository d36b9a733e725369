//! The steps that reach beyond one actor's numbers: projectiles, links, copies and activations.

use std::sync::Arc;

use gasworks_schemas::assets::{LinkPlace, Party};
use smallvec::SmallVec;

use super::steps::{between, child_spec};
use crate::eval::Frame;
use crate::library::{LaunchDef, Program};
use crate::sim::Engine;
use crate::sim::projectiles::{Launch, Numbers};
use crate::state::KeptFilter;
use crate::write::links::{self, MAX_LINKED};
use crate::write::{WakeUp, WorldMut};
use crate::{AbilityId, Limit, Payload, Spec, TagId, Targets, Warning};

fn read_launch(world: &mut WorldMut<'_>, step: &LaunchDef, spec: &Spec, frame: &Frame) -> Option<Launch> {
    let start = frame.spot(step.start, spec, world.view)?;
    // With no aim it still flies, towards +x.
    let aim = frame.spot(step.at, spec, world.view).or((step.at == Party::Aim).then(Targets::default))?;
    let mut number = |program: &Program| world.number(program, spec, frame);
    let numbers = Numbers {
        speed: number(&step.speed)?,
        radius: number(&step.radius)?,
        lifetime: number(&step.lifetime)?,
        hits: number(&step.hits)?,
        count: number(&step.count)?,
        spread: number(&step.spread)?,
    };
    let filter = step.filter.as_ref().map(|filter| {
        let mut spec = spec.clone();
        if spec.shows_other_hit() || spec.extras.answered.is_some() {
            spec.extras.own_context = None;
            spec.extras.answered = None;
        }
        let Frame { target, other: outer, stacks, duration, elapsed, .. } = *frame;
        Box::new(KeptFilter { filter: Arc::clone(filter), spec, target, outer, stacks, duration, elapsed })
    });
    Some(Launch {
        slot: spec.slot(),
        node: None,
        locals: if filter.is_some() {
            SmallVec::from_slice(&world.memory.locals[frame.locals..])
        } else {
            SmallVec::new()
        },
        filter,
        spec: child_spec(world, &step.child, frame.source, spec, frame)?,
        start: Some(start),
        aim,
        numbers,
        rules: step.rules,
        is_shotgun: step.is_shotgun,
    })
}

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn launch_step(&mut self, step: &LaunchDef, spec: &Spec, frame: &Frame) {
        if self.world.view.authority.may_change(frame.source)
            && let Some(launch) = read_launch(&mut self.world, step, spec, frame)
        {
            self.launch_all(frame.source, launch, frame.cause);
        }
    }

    #[inline(never)]
    pub(super) fn link_step(
        &mut self,
        name: TagId,
        [on, to]: [Party; 2],
        add: &Program,
        place: LinkPlace,
        spec: &Spec,
        frame: &Frame,
    ) {
        let world = &mut self.world;
        let Some(Frame { target: holder, source: other, .. }) = between(world.view, frame, to, on) else {
            return;
        };
        if world.view.is_client() && world.library.secrets().hides_link(name) {
            return;
        }
        let Some(add) = world.number(add, spec, frame).filter(|_| world.view.contains(other)) else { return };
        let link = world.view.actors.get(holder).and_then(|state| state.ties.link(name));
        let length = link.map_or(0, |link| link.actors().len());
        let old = link.and_then(|link| link.number(other));
        let place = match place {
            _ if old.is_some() => 0.0,
            _ if length >= MAX_LINKED => {
                return world.warn(
                    holder,
                    frame.cause,
                    Warning::PastLimit { effect: spec.effect, limit: Limit::Linked },
                );
            }
            LinkPlace::Front => 0.0,
            LinkPlace::Back => length as f64,
            LinkPlace::Random => {
                (length + 1) as f64
                    * world.evaluate(frame.source, frame.cause, |evaluator| evaluator.roll(frame.source))
            }
        };
        let number = (old.unwrap_or(0.0) + add).clamp(f64::MIN, f64::MAX);
        // A client's roll is NaN.
        if old != Some(number) && !place.is_nan() {
            let event = links::set(world, holder, name, (other, number), place as usize, frame.cause);
            self.settle(event);
        }
    }

    #[inline(never)]
    pub(super) fn unlink_step(&mut self, name: TagId, on: Party, to: Option<Party>, frame: &Frame) {
        let world = &mut self.world;
        let Some(Frame { target: holder, source: other, .. }) =
            between(world.view, frame, to.unwrap_or(on), on)
        else {
            return;
        };
        let Some(link) = world.view.actors.get(holder).and_then(|state| state.ties.link(name)) else {
            return;
        };
        let leaving = if to.is_some() { vec![other] } else { link.actors().to_vec() };
        let mut event = None;
        for other in leaving.into_iter().rev() {
            event = links::remove(world, holder, name, other, frame.cause);
        }
        self.settle(event);
    }

    /// The copy keeps the original's snapshots, so a reflected spell has its first caster's power.
    #[inline(never)]
    pub(super) fn reapply_step(&mut self, on: Party, from: Party, spec: &Spec, frame: &Frame) {
        let Some(original) = spec.extras.answered.as_ref().filter(|original| !original.extras.is_copy) else {
            return;
        };
        let Some(parties) = between(self.world.view, frame, from, on) else { return };
        let mut copy = original.clone();
        copy.forget_other_hit();
        copy.source = parties.source;
        copy.is_response = false;
        copy.extras.is_copy = true;
        self.apply_or_postpone(copy, None, &parties);
    }

    #[inline(never)]
    pub(super) fn activate_step(
        &mut self,
        ability: AbilityId,
        on: Party,
        at: Option<Party>,
        is_free: bool,
        spec: &Spec,
        frame: &Frame,
    ) {
        let view = &*self.world.view;
        let owner = frame.party(on, view).filter(|owner| view.may_change(*owner));
        let aim = at.map_or(Some(Targets::default()), |at| frame.spot(at, spec, view));
        if let Some((owner, aim)) = owner.zip(aim) {
            self.world.agenda.wake_up(
                owner,
                WakeUp::Activate(ability, Payload { is_free, ..Payload::at(aim) }),
                frame.cause,
            );
            self.settle(frame.cause);
        }
    }
}
