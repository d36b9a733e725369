//! An executed change: a modifier or a step that changes base, with the reactions and the steps around it.

use super::reactions::Stimulus;
use super::triggers::Eligible;
use crate::eval::{Frame, aggregate};
use crate::library::ReactionTrigger;
use crate::sim::backlog::Job;
use crate::sim::budget::Nesting;
use crate::sim::engine::Engine;
use crate::state::StoredAttribute;
use crate::write::{OwnChange, attributes};
use crate::{
    ActorId, AttributeId, Context, EffectId, EventId, EventKind, Execution, Interest, Spec, Warning,
};
use gasworks_schemas::assets::Op;

#[derive(Clone, Copy)]
pub(crate) struct BaseChange {
    pub attribute: AttributeId,
    pub op: Op,
    pub magnitude: f64,
}

/// What the reactions have made of a change.
struct Adjusted<'a> {
    magnitude: f64,
    /// Each that changed it, with what it left.
    by: &'a [(EffectId, f64)],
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
                old.value.limits.clamp_base(wanted),
                cause,
            );
            self.settle(cause);
        }
    }

    /// One executed change to `frame.target`, from `frame.source`.
    pub(crate) fn execute_change(&mut self, spec: &mut Spec, frame: &Frame, change: BaseChange) {
        let Some(old) =
            attributes::before_write(&mut self.world, frame.target, change.attribute, frame.cause)
        else {
            return;
        };
        spec.forget_other_hit();
        let with_own_fields =
            if spec.context.fields().is_empty() { Context::BLANK } else { spec.context.clone() };
        self.nested(Nesting::Work, spec.effect, frame.target, frame.cause, |engine| {
            let definition = engine.library.attribute(change.attribute);
            let adds = matches!(change.op, Op::Add | Op::AddFinal);
            let eligible =
                if adds { Eligible::find(engine.world.view, frame, definition.triggers) } else { None };
            if eligible.is_some() || engine.world.has_change_hooks {
                engine.write_observed(spec, frame, change, eligible);
            } else {
                engine.write(spec, frame, &old, change, Adjusted { magnitude: change.magnitude, by: &[] });
            }
        });
        // The steps after it can read the fields that it was given, but their next change starts afresh.
        if spec.extras.own_context.is_some() || !spec.context.has_fields_of(&with_own_fields) {
            spec.extras.own_context = Some(spec.context.with_fields(with_own_fields.fields()));
        }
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
        let Some((amount, event)) =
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

    /// Gives how far base moved, and the event. `None` if it would not be finite.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(
        &mut self,
        spec: &mut Spec,
        frame: &Frame,
        old: &StoredAttribute,
        asked: BaseChange,
        adjusted: Adjusted<'_>,
    ) -> Option<(f64, EventId)> {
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
        let base = old.value.limits.clamp_base(wanted);
        let amount = base - old_base;
        let event = self.world.emit_about(Interest::EXECUTIONS, actor, attribute, frame.cause, || {
            EventKind::Executed {
                attribute,
                effect: spec.effect,
                source: frame.source,
                asked: asked.magnitude,
                reactions: adjusted.by.iter().copied().collect(),
                magnitude: adjusted.magnitude,
                amount,
                excess: wanted - base,
                context: spec.context.clone(),
            }
        });
        let cause = Some(event);
        attributes::explain_latest(&mut self.world, actor, attribute, Some(wanted));
        if frame.is_tallied {
            self.call.own_changes.push(OwnChange { actor, attribute, amount: wanted - old_base });
        }
        attributes::write_base(&mut self.world, actor, definition, old, base, cause);
        self.settle(cause);
        if !definition.on_execute.instructions.is_empty() {
            self.run_steps_in(&definition.on_execute, spec, frame.for_on_execute(cause), amount);
        }
        if definition.meta {
            if self.call.backlog.is_unwinding() {
                self.postpone(Job::EmptyMeta { actor, attribute, cause });
            } else {
                self.empty_meta(actor, attribute, cause);
            }
        }
        Some((amount, event))
    }

    #[inline(never)]
    fn hidden_base(&mut self, actor: ActorId, attribute: AttributeId, cause: Option<EventId>) -> f64 {
        let hidden =
            self.world.evaluate_known(actor, cause, |evaluator| evaluator.hidden_base(actor, attribute));
        hidden.flatten().unwrap_or(0.0)
    }

    pub(crate) fn empty_meta(&mut self, actor: ActorId, attribute: AttributeId, cause: Option<EventId>) {
        if attributes::empty_meta(&mut self.world, actor, attribute, cause) {
            self.settle(cause);
        }
    }
}
