//! The operands of the nodes that act at once.

use smallvec::SmallVec;

use super::flow::{NodeRun, Pending};
use crate::eval::Frame;
use crate::library::{
    AbilityMatcher, ApplyOp, FIRST_EXIT, InputPin, NodeOp, OutputPin, RemoveOp, SpecRecipe, Verb,
};
use crate::sim::actions::Outcome;
use crate::sim::engine::Engine;
use crate::state::{AbilitySelector, Action, EffectSelector, Holder, ScopedGrant, Sender};
use crate::write::{CueCall, looping_cues};
use crate::{ActorId, Denial, EffectHandle, EventId, Handles, Payload, PinValue, Spec, TagId};

/// An `ApplyEffect` or `ApplySpec` on its way through its targets.
pub(crate) struct Applying {
    wired: Option<Spec>,
    /// The next last.
    targets: SmallVec<[ActorId; 2]>,
    handles: Handles,
    cause: Option<EventId>,
}

impl Engine<'_> {
    /// Each target counts as work. There are no more once the instance has ended.
    #[inline]
    fn may_act_on(&mut self, at: &NodeRun<'_>, target: ActorId) -> bool {
        self.world.view.may_change(target)
            && self.world.view.instance(at.handle).is_some()
            && self.spend(target, at.cause)
    }

    pub(super) fn for_targets(
        &mut self,
        at: &NodeRun<'_>,
        pin: InputPin,
        mut each: impl FnMut(&mut Self, &Frame),
    ) {
        for target in self.actors_in(at, pin).actors() {
            if self.may_act_on(at, *target) {
                each(self, &at.frame(*target));
            }
        }
    }

    /// Does a node's verb to the frame's target.
    #[inline(never)]
    pub(super) fn run_verb(&mut self, at: &NodeRun<'_>, verb: &Verb, frame: &Frame) {
        let NodeRun { handle, cause, .. } = *at;
        let target = frame.target;
        match *verb {
            Verb::AddTag { tag, until_ended } => {
                let Some(tag) = self.tag_in(at, tag) else { return };
                if until_ended {
                    self.keep_until_ended(handle, ScopedGrant::Tag(target, tag), 1, cause);
                }
                self.perform(Action::AddTag(tag), frame);
            }
            Verb::RemoveTag { tag } => {
                let Some(tag) = self.tag_in(at, tag) else { return };
                self.forget_grant(handle, ScopedGrant::Tag(target, tag), 1);
                self.perform(Action::RemoveTag(tag), frame);
            }
            Verb::SendEvent { event, magnitude, about } => {
                let Some((tag, magnitude, own)) = self.message(at, event, magnitude, target) else { return };
                let payload = Payload::at(self.actors_in(at, about))
                    .with_instigator(handle.actor)
                    .with_magnitude(magnitude)
                    .with_context(own.context);
                self.perform(Action::SendEvent { tag, payload, sender: Sender::Ability }, frame);
            }
            Verb::PlayCue { cue, magnitude } => {
                let Some((tag, magnitude, own)) = self.message(at, cue, magnitude, target) else { return };
                self.perform(Action::PlayCue { tag, spec: &own, magnitude }, frame);
            }
            Verb::AddCue { cue, magnitude } => {
                let Some((tag, magnitude, own)) = self.message(at, cue, magnitude, target) else { return };
                // An instance holds a cue once, however often it adds it.
                let call = CueCall::new(tag, &own, frame).with_magnitude(magnitude);
                if self.forget_grant(handle, ScopedGrant::Cue(target, tag), 1) == 0 {
                    looping_cues::add(&mut self.world, &call, Holder::Ability(handle));
                } else {
                    looping_cues::update(&mut self.world, &call, Holder::Ability(handle));
                }
                self.keep_until_ended(handle, ScopedGrant::Cue(target, tag), 1, cause);
            }
            Verb::RemoveCue { cue } => {
                let Some(tag) = self.tag_in(at, cue) else { return };
                if self.forget_grant(handle, ScopedGrant::Cue(target, tag), 1) > 0 {
                    self.take_back(handle, ScopedGrant::Cue(target, tag), 1, cause);
                }
            }
            Verb::CancelAbility(ref abilities) => {
                self.perform(
                    Action::Cancel { abilities: AbilitySelector::of(abilities), except: handle },
                    frame,
                );
            }
            Verb::ChangeCooldown { ref abilities, which, change, amount } => {
                let Some(slot) = self.world.view.instance(handle).map(|instance| instance.slot) else {
                    return;
                };
                let Some(amount) = self.number_for(at, amount, Some(target)) else { return };
                let abilities = AbilitySelector::of_cooldowns(abilities, which, slot);
                self.perform(
                    Action::ChangeCooldowns {
                        abilities,
                        change,
                        amount,
                        by: self.library.effect_for(slot.ability),
                    },
                    frame,
                );
            }
        }
    }

    /// The tag and the magnitude of an event or a cue, and the instance's spec, which gives the rest.
    fn message(
        &mut self,
        at: &NodeRun<'_>,
        tag: InputPin,
        magnitude: InputPin,
        target: ActorId,
    ) -> Option<(TagId, f64, Spec)> {
        let tag = self.tag_in(at, tag)?;
        let magnitude = self.number_for(at, magnitude, Some(target))?;
        Some((tag, magnitude, self.world.view.instance(at.handle)?.spec.clone()))
    }

    #[inline(never)]
    pub(super) fn activate_node(
        &mut self,
        at: &NodeRun<'_>,
        abilities: &AbilityMatcher,
        targets: InputPin,
        failed: OutputPin,
    ) {
        let payload = Payload::at(self.actors_in(at, targets));
        let Some(item) = self.world.view.instance(at.handle).map(|instance| instance.slot.item) else {
            return;
        };
        let action = Action::Activate { abilities: AbilitySelector::of(abilities), item, payload };
        let Outcome::Started(started) = self.perform(action, &at.frame(at.handle.actor)) else { return };
        self.call.needs_server |= self.world.view.is_client() && started == Err(Denial::Role);
        self.leave(at, if started.is_ok() { FIRST_EXIT } else { failed });
    }

    pub(super) fn make_spec(
        &mut self,
        at: &NodeRun<'_>,
        recipe: &SpecRecipe,
        target: Option<ActorId>,
    ) -> Option<Spec> {
        let level = self.optional_in(at, recipe.level, target)?;
        let stacks = self.optional_in(at, recipe.stacks, target)?.unwrap_or(1.0) as u32;
        if stacks == 0 {
            return None;
        }
        let duration = self.optional_in(at, recipe.duration, target)?;
        let mut spec = self.world.make_spec(recipe.effect, at.handle.actor).with_stacks(stacks);
        let own = &self.world.view.instance(at.handle)?.spec;
        spec.level = level.unwrap_or(own.level);
        spec.context = own.context.clone();
        spec.inherit(own);
        if duration.is_some() {
            spec.extras.duration = duration;
        }
        if !at.node.callers.is_empty() {
            self.set_callers(at, &mut spec, target)?;
        }
        Some(spec)
    }

    /// `None` if one of the node's caller values fails.
    #[inline(never)]
    pub(super) fn set_callers(
        &mut self,
        at: &NodeRun<'_>,
        spec: &mut Spec,
        target: Option<ActorId>,
    ) -> Option<()> {
        let target = if at.node.acts_on_self { None } else { target };
        for (tag, value) in &at.node.callers {
            if self.waits_for_secret(at) {
                return None;
            }
            let value =
                self.evaluate_at(at, target, &[], |evaluator, scope| evaluator.finite(value, scope))??;
            spec.set_caller(*tag, value);
        }
        Some(())
    }

    #[inline(never)]
    pub(super) fn make_spec_node(&mut self, at: &NodeRun<'_>, recipe: &SpecRecipe, output: OutputPin) {
        let spec = self.make_spec(at, recipe, None);
        self.put(at, output, || PinValue::Spec(spec));
        self.leave(at, FIRST_EXIT);
    }

    #[inline(never)]
    pub(super) fn set_caller_node(
        &mut self,
        at: &NodeRun<'_>,
        spec: InputPin,
        tag: InputPin,
        value: InputPin,
        output: OutputPin,
    ) {
        let mut spec = self.spec_in(at, spec);
        let tag = self.tag_in(at, tag);
        let value = self.number_in(at, value);
        if let (Some(spec), Some(tag), Some(value)) = (&mut spec, tag, value) {
            spec.set_caller(tag, value);
        }
        self.put(at, output, || PinValue::Spec(spec));
        self.leave(at, FIRST_EXIT);
    }

    #[inline(never)]
    pub(super) fn apply_node(&mut self, at: &NodeRun<'_>, apply: &ApplyOp) {
        let wired = self.spec_in(at, apply.spec.wired);
        let mut targets = self.actors_in(at, apply.targets).actors;
        targets.reverse();
        self.apply_to_targets(*at, Applying { wired, targets, handles: Handles::default(), cause: at.cause });
    }

    /// One target is finished, with all that it sets off, before the next is begun.
    #[inline]
    pub(super) fn apply_to_targets(&mut self, mut at: NodeRun<'_>, mut rest: Applying) {
        let NodeOp::Apply(apply) = &at.node.op else { return };
        at.cause = rest.cause;
        while let Some(target) = rest.targets.pop() {
            if let Some(handle) = self.apply_to_target(&at, apply, rest.wired.as_ref(), target) {
                rest.handles.0.push(handle);
            }
            if self.call.backlog.is_unwinding() && !rest.targets.is_empty() {
                return self.call.flow.push(Pending::Applying(at.id.index, Box::new(rest)));
            }
        }
        self.put(&at, apply.handle, || PinValue::Handle(rest.handles));
        self.leave(&at, FIRST_EXIT);
    }

    fn apply_to_target(
        &mut self,
        at: &NodeRun<'_>,
        apply: &ApplyOp,
        wired: Option<&Spec>,
        target: ActorId,
    ) -> Option<EffectHandle> {
        if !self.may_act_on(at, target) {
            return None;
        }
        let spec = match wired {
            Some(wired) => wired.clone(),
            None => self.make_spec(at, apply.spec.recipe.as_ref()?, Some(target))?,
        };
        if apply.until_ended {
            return self.apply_until_ended(at.handle, spec, &at.frame(target));
        }
        match self.perform(Action::Apply(spec), &at.frame(target)) {
            Outcome::Applied(Ok(handle)) => handle,
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn remove_node(&mut self, at: &NodeRun<'_>, remove: &RemoveOp) {
        let owner = at.handle.actor;
        let Some(stacks) = self.optional_in(at, remove.stacks, None) else { return };
        let stacks = stacks.map(|stacks| stacks as u32);
        if let Some(handles) = self.handles_in(at, remove.handle) {
            for &effect in &handles {
                self.forget_grant(at.handle, ScopedGrant::Stacks(effect), stacks.unwrap_or(u32::MAX));
                self.perform(Action::Remove { effect, stacks, by: Some(owner) }, &at.frame(effect.actor));
            }
            return;
        }
        let effects = EffectSelector {
            source: remove.only_own.then_some(owner),
            stacks,
            ..EffectSelector::of(&remove.effects)
        };
        self.for_targets(at, remove.targets, |engine, frame| {
            _ = engine.perform(Action::RemoveMatching { effects, by: owner }, frame)
        });
    }
}
