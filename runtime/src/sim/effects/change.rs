//! An executed change: a modifier or a step that changes base, with the reactions and the steps around it.

use gasworks_schemas::assets::Op;

use super::reactions::Stimulus;
use super::triggers::Eligible;
use crate::eval::{Frame, aggregate};
use crate::library::{AttributeDef, ReactionTrigger};
use crate::sim::backlog::{Job, Patience};
use crate::sim::budget::Nesting;
use crate::sim::engine::{CallState, Engine};
use crate::state::StoredAttribute;
use crate::write::{
    Adjusted, BaseChange, Executed, KernelWork, OpenChange, Progress, Unfinished, attributes, step_kernel,
};
use crate::{ActorId, AttributeId, Context, EventId, Execution, Interest, Spec, Warning};

/// A context with the fields that the spec has of its own, before a change gives it others.
#[inline(always)]
fn own_fields(spec: &Spec) -> Context {
    if spec.context.fields().is_empty() { Context::BLANK } else { spec.context.clone() }
}

/// The steps after a change can read the fields that it was given, but their next change starts afresh.
#[inline(always)]
fn restore_own_fields(spec: &mut Spec, own: &Context) {
    if spec.extras.own_context.is_some() || !spec.context.has_fields_of(own) {
        spec.extras.own_context = Some(spec.context.with_fields(own.fields()));
    }
}

impl Engine<'_> {
    /// No execution, so a meta attribute stays at 0.
    pub fn set_base(&mut self, actor: ActorId, attribute: AttributeId, wanted: f64, cause: Option<EventId>) {
        let definition = self.library.attribute(attribute);
        let Some(old) = attributes::before_write(&mut self.world, actor, attribute, cause) else { return };
        if !definition.meta && definition.derived.is_none() {
            attributes::write_base(
                &mut self.world,
                actor,
                definition,
                &old,
                definition.rounded(old.value.limits.clamp_base(wanted)),
                cause,
            );
            self.settle(cause);
        }
    }

    /// One executed change to `frame.target`, from `frame.source`.
    pub(crate) fn execute_change(&mut self, spec: &mut Spec, frame: &Frame, change: BaseChange) {
        let definition = self.library.attribute(change.attribute);
        let may_be_unheard = definition.stands_alone
            && self.world.is_quiet()
            && Eligible::find(&self.world, frame, definition.triggers).is_none();
        if !may_be_unheard || !self.execute_in_kernel(spec, frame, change) {
            self.execute_in_general(spec, frame, change);
        }
    }

    #[inline(never)]
    fn execute_in_kernel(&mut self, spec: &mut Spec, frame: &Frame, change: BaseChange) -> bool {
        self.run_kernel(KernelWork::Change(change), spec, frame).is_some()
    }

    /// Lets the step kernel run, pays for what it did, and finishes the changes that it left open. `None` if it may not.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn run_kernel(
        &mut self,
        work: KernelWork<'_>,
        spec: &mut Spec,
        frame: &Frame,
    ) -> Option<Progress> {
        let CallState { budget, backlog, .. } = &mut *self.call;
        // No step may have to wait, however deep the kernel goes.
        if backlog.is_unwinding() || budget.depth() >= Patience::Link as u32 - step_kernel::MAX_NESTING {
            return None;
        }
        let units = budget.room(frame.target, step_kernel::MAX_NESTING);
        let progress = step_kernel::run(&mut self.world, work, units, spec, frame)?;
        budget.pay(units - progress.units_left);
        if progress.has_stopped {
            self.take_over(spec, frame);
        }
        Some(progress)
    }

    #[inline(never)]
    fn take_over(&mut self, spec: &mut Spec, frame: &Frame) {
        let Unfinished { open, refused } = std::mem::take(&mut self.world.kernels.unfinished);
        self.finish_changes(&open, refused, spec, frame);
    }

    /// Goes on as if it had come to the innermost of these by the general path.
    #[inline(never)]
    fn finish_changes(
        &mut self,
        open: &[OpenChange],
        refused: Option<BaseChange>,
        spec: &mut Spec,
        frame: &Frame,
    ) {
        let Some((&OpenChange { attribute, event, next, locals }, inner)) = open.split_last() else {
            if let Some(change) = refused {
                self.execute_in_general(spec, frame, change);
            }
            return;
        };
        let definition = self.library.attribute(attribute);
        let own_fields = own_fields(spec);
        self.call.budget.descend(spec.effect);
        let steps_frame = Frame { locals, ..frame.for_on_execute(Some(event)) };
        let unknowns = self.world.memory.unknowns();
        self.finish_changes(inner, refused, spec, &steps_frame);
        // On a client, the rest waits for the server if the step under way has read what only that knows.
        let is_known = self.world.memory.unknowns() == unknowns;
        let next = if is_known { next } else { definition.on_execute.instructions.len() };
        self.finish_steps(&definition.on_execute, next, spec, &steps_frame);
        self.after_on_execute(definition, frame.target, attribute, Some(event));
        self.ascend();
        restore_own_fields(spec, &own_fields);
    }

    /// [`Self::finish_changes`] does the same around the steps of a change that the kernel has begun.
    #[inline(never)]
    fn execute_in_general(&mut self, spec: &mut Spec, frame: &Frame, change: BaseChange) {
        let Some(old) =
            attributes::before_write(&mut self.world, frame.target, change.attribute, frame.cause)
        else {
            return;
        };
        spec.forget_other_hit();
        let own_fields = own_fields(spec);
        if self.descend(Nesting::Work, spec.effect, frame.target, frame.cause) {
            let adds = matches!(change.op, Op::Add | Op::AddFinal);
            let triggers = self.library.attribute(change.attribute).triggers;
            let eligible = if adds { Eligible::find(&self.world, frame, triggers) } else { None };
            if eligible.is_some() || self.world.has_change_hooks {
                self.write_observed(spec, frame, change, eligible);
            } else {
                self.write(spec, frame, &old, change, Adjusted::not(change.magnitude));
            }
            self.ascend();
        }
        restore_own_fields(spec, &own_fields);
    }

    /// The hooks come outside the reactions, and those outside the write.
    #[inline(never)]
    fn write_observed(
        &mut self,
        spec: &mut Spec,
        frame: &Frame,
        mut change: BaseChange,
        eligible: Option<Eligible>,
    ) {
        let Frame { target: actor, source, cause, .. } = *frame;
        let attribute = change.attribute;
        let mut allowed = Some(change.magnitude);
        self.world.call_hook(|hooks, view, commands| {
            allowed = hooks.before_execute(
                view,
                &Execution { actor, attribute, source, spec, magnitude: change.magnitude },
                commands,
            );
        });
        let Some(asked) = allowed else { return };
        change.magnitude = asked;

        let mut before = Stimulus::new(spec, asked, cause);
        let mut old = self.world.view.changeable(actor).and_then(|state| state.attributes.get(attribute));
        if let Some(eligible) = eligible {
            let outgoing = (!frame.is_passed_on).then_some(ReactionTrigger::Outgoing(attribute));
            self.react_to_change(
                frame,
                eligible,
                outgoing,
                ReactionTrigger::Incoming(attribute),
                &mut before,
            );
            old = attributes::before_write(&mut self.world, actor, attribute, cause);
        }
        let Stimulus { amount: magnitude, changed_by, .. } = before;
        let Some(old) = old else { return };
        let Some(Executed { amount, event, .. }) =
            self.write(spec, frame, &old, change, Adjusted { magnitude, by: &changed_by })
        else {
            return;
        };
        if let Some(eligible) = eligible {
            let dealt = Some(ReactionTrigger::Dealt(attribute));
            self.react_to_change(
                frame,
                eligible,
                dealt,
                ReactionTrigger::Taken(attribute),
                &mut Stimulus::new(spec, amount, Some(event)),
            );
        }
        self.world.call_hook(|hooks, view, commands| {
            hooks.after_execute(view, &Execution { actor, attribute, source, spec, magnitude }, commands);
        });
    }

    /// `None` if base would not be finite.
    fn write(
        &mut self,
        spec: &mut Spec,
        frame: &Frame,
        old: &StoredAttribute,
        asked: BaseChange,
        adjusted: Adjusted<'_>,
    ) -> Option<Executed> {
        let BaseChange { attribute, op, .. } = asked;
        let actor = frame.target;
        let definition = self.library.attribute(attribute);
        let mut old_base = if definition.meta { 0.0 } else { old.value.base };
        let mut wanted = aggregate::executed(op, old_base, adjusted.magnitude);
        let may_hide_base = old.is_modified
            && definition.is_pool
            && !definition.meta
            && old.value.current >= old.value.limits.max;
        if may_hide_base && op != Op::Override && wanted < old_base {
            // A loss starts from what shows, or what is hidden above the maximum would soak it.
            let hidden = self.hidden_base(actor, attribute, frame.cause);
            old_base -= hidden;
            wanted -= hidden;
        }
        if !wanted.is_finite() {
            self.world.warn(actor, frame.cause, Warning::Overflow { attribute });
            return None;
        }
        wanted = definition.rounded(wanted);
        let base = definition.rounded(old.value.limits.clamp_base(wanted));
        let executed = Executed::new(self.world.events.next_id(), old_base, wanted, base);
        let cause = Some(self.world.emit_about(Interest::EXECUTIONS, actor, attribute, frame.cause, || {
            executed.event_kind(spec, frame.source, asked, adjusted)
        }));
        attributes::explain_latest(&mut self.world, actor, attribute, Some(wanted));
        if frame.is_tallied {
            self.world.kernels.own_changes.push(executed.own_change(actor, attribute));
        }
        attributes::write_base(&mut self.world, actor, definition, old, base, cause);
        self.settle(cause);
        if !definition.on_execute.instructions.is_empty() {
            self.run_steps_in(&definition.on_execute, spec, frame.for_on_execute(cause), executed.amount);
        }
        self.after_on_execute(definition, actor, attribute, cause);
        Some(executed)
    }

    /// A meta attribute goes back to 0.
    #[inline]
    fn after_on_execute(
        &mut self,
        definition: &AttributeDef,
        actor: ActorId,
        attribute: AttributeId,
        cause: Option<EventId>,
    ) {
        if !definition.meta {
            return;
        }
        if self.call.backlog.is_unwinding() {
            self.postpone(Job::EmptyMeta { actor, attribute, cause });
        } else {
            self.empty_meta(actor, attribute, cause);
        }
    }

    #[inline(never)]
    fn hidden_base(&mut self, actor: ActorId, attribute: AttributeId, cause: Option<EventId>) -> f64 {
        let hidden =
            self.world.evaluate_known(actor, cause, |evaluator| evaluator.hidden_base(actor, attribute));
        hidden.flatten().unwrap_or(0.0)
    }

    #[inline(never)]
    pub(crate) fn empty_meta(&mut self, actor: ActorId, attribute: AttributeId, cause: Option<EventId>) {
        if attributes::empty_meta(&mut self.world, actor, attribute, cause) {
            self.settle(cause);
        }
    }
}
