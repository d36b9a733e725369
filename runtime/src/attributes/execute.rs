//! An executed change: a modifier or a step that changes base, with the reactions and the steps around it.

use gasworks_schemas::assets::Op;
use smallvec::SmallVec;

use super::slots::Load;
use super::{Value, aggregate};
use crate::effects::Happening;
use crate::formula::Frame;
use crate::library::{OccasionDef, Occasions, Signal};
use crate::world::{Engine, Job, Nesting};
use crate::{ActorId, AttributeId, EventId, EventKind, Execution, Interest, Spec, Warning};

/// A change that the host and the reactions have let through.
struct Agreed {
    attribute: AttributeId,
    op: Op,
    asked: f64,
    magnitude: f64,
    /// What it is written over.
    value: Value,
}

impl Engine<'_> {
    /// One executed change to `frame.target`, from `frame.source`.
    pub(crate) fn execute_change(
        &mut self,
        spec: &mut Spec,
        frame: &Frame,
        attribute: AttributeId,
        op: Op,
        magnitude: f64,
    ) {
        let (actor, source) = (frame.target, frame.source);
        let Some(value) = self.before_write(actor, attribute, frame.cause) else { return };
        spec.forget_other_hit();
        let mut own_fields = SmallVec::<[f64; 8]>::new();
        if !spec.context().fields().is_empty() {
            own_fields.extend_from_slice(spec.context().fields());
        }
        self.nested(Nesting::Deed, spec.effect, frame, |engine| {
            let wish = Execution { actor, attribute, source, spec, magnitude };
            let asked = engine.host.before_execute(engine.view, &wish, &mut engine.work.commands)?;
            let change = Agreed { attribute, op, asked, magnitude: asked, value };
            let magnitude = match matches!(op, Op::Add | Op::AddFinal)
                .then(|| engine.witnesses(frame, Occasions::of_change(attribute)))
                .flatten()
            {
                Some(witnesses) => engine.write_before_witnesses(spec, frame, change, witnesses)?,
                None => engine.write_agreed(spec, frame, &change, &[]).map(|_| asked)?,
            };
            let done = Execution { actor, attribute, source, spec, magnitude };
            engine.host.after_execute(engine.view, &done, &mut engine.work.commands);
            Some(())
        });
        // The steps after it can read the fields that it was given, but their next change starts afresh.
        if spec.context().fields() != &own_fields[..] || spec.extras.own_context.is_some() {
            spec.extras.own_context = Some(spec.context().with_fields(&own_fields));
        }
    }

    /// Gives the magnitude that the reactions left.
    #[inline(never)]
    fn write_before_witnesses(
        &mut self,
        spec: &mut Spec,
        frame: &Frame,
        change: Agreed,
        witnesses: [u64; 2],
    ) -> Option<f64> {
        let (attribute, mut happening) = (change.attribute, Happening::new(spec, change.asked, frame.cause));
        let before = [OccasionDef::Outgoing(attribute), OccasionDef::Incoming(attribute)];
        self.react_to_change(frame, witnesses, before, &mut happening);
        let Happening { amount: magnitude, trail, .. } = happening;
        let value = self.before_write(frame.target, attribute, frame.cause)?;
        let (amount, cause) =
            self.write_agreed(spec, frame, &Agreed { magnitude, value, ..change }, &trail)?;
        let after = [OccasionDef::Dealt(attribute), OccasionDef::Taken(attribute)];
        self.react_to_change(frame, witnesses, after, &mut Happening::new(spec, amount, cause));
        Some(magnitude)
    }

    /// Gives how far base moved, and the event.
    #[inline]
    fn write_agreed(
        &mut self,
        spec: &mut Spec,
        frame: &Frame,
        &Agreed { attribute, op, asked, magnitude, ref value }: &Agreed,
        trail: &[(crate::EffectId, f64)],
    ) -> Option<(f64, Option<EventId>)> {
        let (actor, definition) = (frame.target, self.library.attribute(attribute));
        let mut old_base = if definition.meta { 0.0 } else { value.base };
        let mut wanted = aggregate::executed(op, old_base, magnitude);
        let is_full = definition.is_pool && !definition.meta && value.current >= value.limits.max;
        if is_full && op != Op::Override && wanted < old_base {
            // A loss starts from what shows, or what is hidden above the maximum would soak it.
            let hidden = self.hidden_base(actor, attribute, frame.cause);
            (old_base, wanted) = (old_base - hidden, wanted - hidden);
        }
        if !wanted.is_finite() {
            self.warn(actor, frame.cause, Warning::Overflow { attribute });
            return None;
        }
        let base = value.limits.clamp_base(wanted);
        let (amount, by) = (base - old_base, &*spec);
        let cause =
            Some(self.emit_about(Interest::EXECUTIONS, actor, Some(attribute), frame.cause, move || {
                EventKind::Executed {
                    attribute,
                    effect: by.effect,
                    source: frame.source,
                    asked,
                    reactions: trail.iter().copied().collect(),
                    magnitude,
                    amount,
                    excess: wanted - base,
                    context: by.context().clone(),
                }
            }));
        if self.events.keeps_accounts {
            self.explain_latest(actor, attribute, Some(wanted));
        }
        if frame.is_tallied {
            self.work.tally.push((actor, attribute, wanted - old_base));
        }
        self.commit_base(actor, attribute, value, base, cause);
        if !definition.on_execute.instructions.is_empty() {
            let own = Frame {
                cause,
                other: None,
                happened: None,
                is_passed_on: false,
                is_tallied: false,
                is_awaited: false,
                spec_is_kept: false,
                ..*frame
            };
            self.run_steps(&definition.on_execute, spec, &own, &[amount]);
        }
        if definition.meta && self.work.backlog.is_unwinding() {
            self.postpone(Job::EmptyMailbox { actor, attribute, cause });
        } else if definition.meta {
            self.empty_mailbox(actor, attribute, cause);
        }
        Some((amount, cause))
    }

    #[inline(never)]
    fn hidden_base(&mut self, actor: ActorId, attribute: AttributeId, cause: Option<EventId>) -> f64 {
        let slot = self.view.actors.get(actor).and_then(|state| state.attributes.get(attribute));
        if slot.is_none_or(|slot| slot.load == Load::Bare) {
            return 0.0;
        }
        self.evaluate_known(actor, cause, |evaluator| evaluator.hidden_base(actor, attribute))
            .flatten()
            .unwrap_or(0.0)
    }

    /// Returns a meta attribute to 0. That is bookkeeping, so it calls no hook.
    pub(crate) fn empty_mailbox(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        cause: Option<EventId>,
    ) -> Option<()> {
        let attributes = &mut self.actor_mut(actor)?.attributes;
        let cell = attributes.cell(attribute)?;
        let old = Some(attributes.read(cell)).filter(|old| old.base != 0.0)?;
        attributes.write_pair(cell, 0.0, 0.0);
        if let Some(change) = self.work.memory.changes.of_mut(actor, attribute) {
            change.announced = Value { base: 0.0, current: 0.0, ..old };
        }
        self.emit_pair(actor, attribute, (old.base, old.current), (0.0, 0.0), cause);
        if !self.library.attribute(attribute).readers.is_empty() || self.is_followed(actor, |_| true) {
            self.signal(actor, Signal::Attribute(attribute));
        }
        self.settle(cause);
        Some(())
    }
}
