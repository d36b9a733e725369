//! Each step's operands, and what it does with them. A step whose formula fails, or whose party is not there, is skipped.
//!
//! Steps nest deeply, and a debug build keeps the locals of every arm on the stack, so each is a function of its own.

use super::Lender;
use crate::library::ChildDef;
use std::sync::Arc;

use gasworks_schemas::assets::Party;
use smallvec::SmallVec;

use crate::eval::Frame;
use crate::library::{ApplyDef, ChangeCooldownDef, ExtendDef, Program, RemoveDef, SendDef, StepEffects};
use crate::sim::backlog::{Job, Patience};
use crate::sim::engine::Engine;
use crate::state::{AbilitySelector, Action, EffectSelector, Sender};
use crate::write::{BaseChange, WorldMut, effects, vars};
use crate::{
    ActorId, Context, ContextFieldId, CustomCall, EffectHandle, EventKind, Interest, Payload, Spec, TagId,
    View,
};

/// `frame` turned towards a step's parties.
#[inline]
pub(super) fn between(view: &View, frame: &Frame, from: Party, on: Party) -> Option<Frame> {
    let target = frame.party(on, view).filter(|actor| view.may_change(*actor))?;
    Some(Frame { source: frame.party(from, view)?, target, ..*frame })
}

/// The effects that a step means, and the frame of their holder.
fn selector<'a>(view: &View, effects: &'a StepEffects, frame: &Frame) -> Option<(EffectSelector<'a>, Frame)> {
    let parties = between(view, frame, effects.from.unwrap_or(Party::Source), effects.on)?;
    Some((
        EffectSelector {
            source: effects.from.map(|_| parties.source),
            ..EffectSelector::of(&effects.matcher)
        },
        parties,
    ))
}

/// The outer `None` is a formula that failed; the inner one, a count that was left out.
pub(super) fn optional_count(
    world: &mut WorldMut<'_>,
    program: Option<&Program>,
    spec: &Spec,
    frame: &Frame,
) -> Option<Option<u32>> {
    match program {
        Some(program) => Some(Some(world.number(program, spec, frame)? as u32)),
        None => Some(None),
    }
}

/// The spec's context, with only the fields that a step gives.
fn context_to_pass_on(
    world: &mut WorldMut<'_>,
    fields: &[(ContextFieldId, Program)],
    spec: &Spec,
    frame: &Frame,
) -> Option<Context> {
    let mut context = spec.context.without_fields();
    for (field, value) in fields {
        context.set_field(*field, world.number(value, spec, frame)?);
    }
    Some(context)
}

#[inline]
pub(crate) fn child_spec(
    world: &mut WorldMut<'_>,
    apply: &ChildDef,
    source: ActorId,
    spec: &Spec,
    frame: &Frame,
) -> Option<Spec> {
    let level = match &apply.level {
        Some(level) => world.number(level, spec, frame)?,
        None => spec.level,
    };
    let stacks = optional_count(world, apply.stacks.as_ref(), spec, frame)?.unwrap_or(1);
    if stacks == 0 {
        return None;
    }
    let mut child = world.make_spec(apply.effect, source).with_level(level).with_stacks(stacks);
    child.context = context_to_pass_on(world, &apply.context, spec, frame)?;
    child.inherit(spec);
    if let Some(duration) = &apply.duration {
        child.extras.duration = Some(world.number(duration, spec, frame)?);
    }
    for (tag, value) in &spec.extras.callers {
        child.set_caller(*tag, *value);
    }
    for (tag, value) in &apply.caller {
        match world.number(value, spec, frame) {
            Some(value) => child.set_caller(*tag, value),
            None => child.extras.callers.retain(|(key, _)| key != tag),
        }
    }
    Some(child)
}

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn modify(
        &mut self,
        change: BaseChange,
        from: Party,
        on: Party,
        is_passed_on: bool,
        spec: &mut Spec,
        frame: &Frame,
    ) {
        // The commonest needs no frame of its own.
        if from == Party::Source && on == Party::Target && !is_passed_on && frame.trigger_tags.is_none() {
            self.execute_change(spec, frame, change);
        } else if let Some(parties) = between(self.world.view, frame, from, on) {
            self.modify_between(change, spec, &Frame { is_passed_on, ..parties });
        }
    }

    #[inline(never)]
    fn modify_between(&mut self, change: BaseChange, spec: &mut Spec, frame: &Frame) {
        let Some((start, end)) = frame.trigger_tags else { return self.execute_change(spec, frame, change) };
        // A reaction's change is a hit of its own, and leaves what the reaction reads as it is.
        let mut own = spec.clone();
        if frame.is_passed_on {
            let extras = &mut *own.extras;
            extras.tags.extend_from_slice(&self.world.memory.trigger_tags[start as usize..end as usize]);
            extras.own_context = None;
        }
        if self.must_wait(Patience::Awaited) {
            self.postpone(Job::Change { spec: own, frame: *frame, change });
        } else {
            self.execute_change(&mut own, frame, change);
        }
    }

    #[inline(never)]
    pub(super) fn set_context(&mut self, field: ContextFieldId, value: f64, spec: &mut Spec, frame: &Frame) {
        spec.context.update_field(field, value);
        if spec.extras.own_context.is_some()
            && let Some(own) = &mut spec.extras.own_context
        {
            own.set_field(field, value);
        }
        // Set as the effect lands, it belongs to the application, so its later ticks and follow-ups see it too.
        if frame.spec_is_kept
            && let Some(handle) = frame.handle
            && let Some(active) = self.world.view.active_mut(handle)
            && active.spec.context.field(field) != value
        {
            active.spec.context.set_field(field, value);
            effects::note_altered(&mut self.world, handle);
            self.settle(frame.cause);
        }
    }

    #[inline(never)]
    pub(super) fn set_var(&mut self, place: usize, value: &Program, spec: &mut Spec, frame: &Frame) {
        if let Some(value) = self.world.number(value, spec, frame)
            && let Some(event) = vars::set(&mut self.world, spec, frame, place, value)
        {
            self.settle(Some(event));
        }
    }

    #[inline(never)]
    pub(super) fn apply_step(&mut self, apply: &ApplyDef, spec: &Spec, frame: &Frame) {
        let Some(parties) = between(self.world.view, frame, apply.from, apply.on) else { return };
        let lender = if apply.until_ended { Lender::of(spec, frame, self.world.view) } else { None };
        if lender.is_some() == apply.until_ended
            && let Some(child) = child_spec(&mut self.world, &apply.child, parties.source, spec, frame)
        {
            self.apply_or_postpone(child, lender, &parties);
        }
    }

    #[inline(never)]
    pub(super) fn remove_step(&mut self, remove: &RemoveDef, spec: &Spec, frame: &Frame) {
        if let Some((effects, parties)) = selector(self.world.view, &remove.effects, frame)
            && let Some(most) = optional_count(&mut self.world, remove.most.as_ref(), spec, frame)
            && let Some(stacks) = optional_count(&mut self.world, remove.stacks.as_ref(), spec, frame)
        {
            self.perform(
                Action::RemoveMatching {
                    effects: EffectSelector { most, stacks, ..effects },
                    by: frame.source,
                },
                &parties,
            );
        }
    }

    #[inline(never)]
    pub(super) fn remove_self_step(&mut self, stacks: Option<&Program>, spec: &Spec, frame: &Frame) {
        if let Some(stacks) = optional_count(&mut self.world, stacks, spec, frame)
            && let Some(effect) = frame.handle
        {
            self.perform(Action::Remove { effect, stacks, by: Some(frame.source) }, frame);
        }
    }

    /// With no effect and no tags, it means the effect whose step it is.
    #[inline(never)]
    pub(super) fn extend_step(&mut self, extend: &ExtendDef, spec: &Spec, frame: &Frame) {
        let Some(seconds) = self.world.number(&extend.seconds, spec, frame) else { return };
        let Some((effects, parties)) = selector(self.world.view, &extend.effects, frame) else { return };
        let mut handles = SmallVec::<[EffectHandle; 4]>::new();
        if effects.effect.is_none() && effects.tags.any.is_empty() {
            handles.extend(frame.handle);
        } else if let Some(state) = self.world.view.actors.get(parties.target) {
            self.world.memory.fuel += state.effects.len() as u64 / 4;
            let matching = state.effects.iter().filter(|active| effects.matches(active, self.library));
            handles.extend(matching.map(|active| active.handle(parties.target)));
        }
        for effect in handles {
            self.perform(Action::Extend { effect, seconds }, frame);
        }
    }

    #[inline(never)]
    pub(super) fn change_cooldown_step(&mut self, step: &ChangeCooldownDef, spec: &Spec, frame: &Frame) {
        if let Some(amount) = self.world.number(&step.amount, spec, frame)
            && let Some(parties) = between(self.world.view, frame, Party::Source, step.on)
        {
            let abilities = AbilitySelector::of_cooldowns(&step.abilities, step.which, spec.slot());
            self.perform(
                Action::ChangeCooldowns { abilities, change: step.change, amount, by: spec.effect },
                &parties,
            );
        }
    }

    #[inline(never)]
    pub(super) fn send_step(&mut self, send: &SendDef, spec: &Spec, frame: &Frame) {
        if let Some(magnitude) = self.world.number(&send.magnitude, spec, frame)
            && let Some(parties) = between(self.world.view, frame, send.from, send.on)
            && let Some(passed_on) = context_to_pass_on(&mut self.world, &send.context, spec, frame)
        {
            let payload = Payload::at(frame.target)
                .with_instigator(parties.source)
                .with_magnitude(magnitude)
                .with_context(spec.context.clone());
            self.perform(
                Action::SendEvent { tag: send.event, payload, sender: Sender::Effect { spec, passed_on } },
                &parties,
            );
        }
    }

    #[inline(never)]
    pub(super) fn cue_step(
        &mut self,
        tag: TagId,
        on: Party,
        magnitude: &Program,
        spec: &Spec,
        frame: &Frame,
    ) {
        if let Some(magnitude) = self.world.number(magnitude, spec, frame)
            && let Some(parties) = between(self.world.view, frame, Party::Source, on)
        {
            self.perform(Action::PlayCue { tag, spec, magnitude }, &parties);
        }
    }

    #[inline(never)]
    pub(super) fn custom_step(&mut self, name: &Arc<str>, arguments: &[Program], spec: &Spec, frame: &Frame) {
        let world = &mut self.world;
        let start = world.memory.locals.len();
        for argument in arguments {
            let value = world.number(argument, spec, frame);
            world.memory.locals.extend(value);
        }
        if world.memory.locals.len() - start < arguments.len() {
            return world.memory.locals.truncate(start);
        }
        let cause = Some(world.emit(Interest::GAMEPLAY, frame.target, frame.cause, || EventKind::Custom {
            name: Arc::clone(name),
        }));
        let arguments = &world.memory.locals[start..];
        let call =
            CustomCall { name, arguments, spec: Some(spec), source: frame.source, target: frame.target };
        world.host.custom_step(world.view, &call, world.commands);
        world.memory.locals.truncate(start);
        // The next step sees what the host asked for.
        if self.must_wait(Patience::Awaited) {
            self.postpone(Job::Commands { cause });
        } else {
            self.run_commands(cause);
        }
    }
}
