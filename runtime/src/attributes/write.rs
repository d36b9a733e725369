//! Changes to attributes, with the host's hooks in their order.

use gasworks_schemas::assets::Op;

use super::slots::Slot;
use super::{Value, aggregate};
use crate::abilities::Notice;
use crate::effects::Happening;
use crate::formula::{Evaluator, Frame};
use crate::library::{OccasionDef, Signal};
use crate::world::{Engine, Nesting};
use crate::{ActorId, AttributeId, Change, EventId, EventKind, Execution, Host, Interest, Spec, Warning};

impl Engine<'_> {
    fn slot_mut(&mut self, actor: ActorId, attribute: AttributeId) -> Option<&mut Slot> {
        self.actor_mut(actor)?.attributes.get_mut(attribute)
    }

    pub(crate) fn mark_stale(&mut self, actor: ActorId, attribute: AttributeId) {
        let state = self.view.actors.get_mut(actor).filter(|_| self.work.may_change(actor));
        if let Some(slot) = state.and_then(|state| state.attributes.get_mut(attribute)) {
            self.work.memory.changes.mark_stale(actor, slot);
        }
    }

    /// For a lasting modifier that has come, gone or changed.
    pub(crate) fn mark_modified(&mut self, actor: ActorId, attribute: AttributeId) {
        let library = self.library;
        if let Some(state) = self.actor_mut(actor)
            && let Some(slot) = state.attributes.get_mut(attribute)
        {
            slot.modified = state.effects.modify(attribute, library);
        }
        self.mark_stale(actor, attribute);
    }

    /// Brings every stale attribute, and all that depends on it, up to date. Nothing is announced yet.
    pub(crate) fn refresh(&mut self) {
        while let Some(place) = self.work.memory.changes.stale.get(self.work.memory.changes.spread) {
            let change = self.work.memory.changes.unsettled[*place as usize];
            self.work.memory.changes.spread += 1;
            self.signal(change.actor, Signal::Attribute(change.attribute));
        }
        let mut values = std::mem::take(&mut self.work.values);
        Evaluator::new(self.view, &mut self.work.memory, None).stale_values(&mut values);
        let changes = &mut self.work.memory.changes;
        changes.spread = 0;
        for (place, value) in changes.stale.drain(..).zip(values.drain(..)) {
            let change = &mut changes.unsettled[place as usize];
            (change.is_stale, change.worked_out) = (false, None);
            if let Some(slot) = self
                .view
                .actors
                .get_mut(change.actor)
                .and_then(|state| state.attributes.get_mut(change.attribute))
            {
                // Bounds reach a written base only when the world settles, so a dip in between costs nothing.
                let is_derived = self.library.attribute(change.attribute).derived.is_some();
                slot.value = Value { base: if is_derived { value.base } else { slot.value.base }, ..value };
            }
        }
        self.work.values = values;
    }

    /// Enforces bounds on every changed attribute's base and announces it. Says whether any base moved.
    pub(crate) fn enforce_bounds(&mut self, cause: Option<EventId>) -> bool {
        let mut moved = false;
        let mut place = 0;
        while let Some(change) = self.work.memory.changes.unsettled.get(place).copied() {
            moved |= self.enforce(change.actor, change.attribute, cause);
            place += 1;
        }
        moved
    }

    /// Announces every changed attribute as it stands, for when bounds will not come to rest.
    pub(crate) fn announce_changes(&mut self, cause: Option<EventId>) {
        for place in 0..self.work.memory.changes.unsettled.len() {
            let change = self.work.memory.changes.unsettled[place];
            self.announce(change.actor, change.attribute, cause);
        }
    }

    /// Ends the tracking of changed attributes, once all are announced.
    pub(crate) fn forget_changes(&mut self) {
        for change in self.work.memory.changes.unsettled.drain(..) {
            if let Some(slot) = self
                .view
                .actors
                .remains_mut(change.actor)
                .and_then(|state| state.attributes.get_mut(change.attribute))
            {
                slot.change = None;
            }
        }
    }

    fn enforce(&mut self, actor: ActorId, attribute: AttributeId, cause: Option<EventId>) -> bool {
        let definition = self.library.attribute(attribute);
        let Some(slot) = self.view.actors.get(actor).and_then(|state| state.attributes.get(attribute)) else {
            return false;
        };
        let Some(change) = self.work.memory.changes.of(slot) else { return false };
        let old_max = Some(change.announced.limits.max).filter(|_| definition.keeps_ratio);
        let base = if definition.meta {
            slot.value.base
        } else {
            slot.value.limits.enforce(slot.value.base, old_max)
        };
        let moves = base != slot.value.base;
        if moves {
            self.write_base(actor, attribute, base, cause)
        } else {
            self.announce(actor, attribute, cause)
        }
        moves
    }

    /// `base` is already within bounds.
    fn write_base(&mut self, actor: ActorId, attribute: AttributeId, base: f64, cause: Option<EventId>) {
        let Some(old) = self.slot_mut(actor, attribute).map(|slot| slot.value.base) else { return };
        let change = Change { actor, attribute, old, new: base };
        self.host.before_base_change(self.view, &change, &mut self.work.commands);
        self.mark_stale(actor, attribute);
        if let Some(slot) =
            self.view.actors.get_mut(actor).and_then(|state| state.attributes.get_mut(attribute))
        {
            slot.value.base = base;
            if let Some(place) = slot.change {
                // The new base belongs to today's maximum, and must not be scaled to it again.
                self.work.memory.changes.unsettled[place as usize].announced.limits = slot.value.limits;
            }
        }
        self.refresh();
        self.announce(actor, attribute, cause);
        self.host.after_base_change(self.view, &change, &mut self.work.commands);
    }

    fn announce(&mut self, actor: ActorId, attribute: AttributeId, cause: Option<EventId>) {
        let Some((Some(place), new)) = self.slot_mut(actor, attribute).map(|slot| (slot.change, slot.value))
        else {
            return;
        };
        let old = std::mem::replace(&mut self.work.memory.changes.unsettled[place as usize].announced, new);
        if old.current != new.current {
            let change = Change { actor, attribute, old: old.current, new: new.current };
            // The first hook sees the world as it was.
            self.slot_mut(actor, attribute).into_iter().for_each(|slot| slot.value.current = old.current);
            self.host.before_change(self.view, &change, &mut self.work.commands);
            self.slot_mut(actor, attribute).into_iter().for_each(|slot| slot.value.current = new.current);
            self.host.after_change(self.view, &change, &mut self.work.commands);
            self.notify(actor, &Notice::Attribute { attribute, old: old.current, new: new.current }, cause);
        }
        if old.current != new.current || old.base != new.base {
            self.emit_change(actor, attribute, (old, new), cause);
            self.explain_latest(actor, attribute, None);
        }
    }

    pub(crate) fn emit_change(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        (old, new): (Value, Value),
        cause: Option<EventId>,
    ) {
        self.emit(Interest::ATTRIBUTES, actor, cause, || EventKind::AttributeChanged {
            attribute,
            old_base: old.base,
            base: new.base,
            old_current: old.current,
            current: new.current,
        });
    }

    /// The value to write over, with any bounds that moved earlier in a batch enforced first.
    fn before_write(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        cause: Option<EventId>,
    ) -> Option<Value> {
        self.slot_mut(actor, attribute)?;
        self.enforce(actor, attribute, cause);
        Some(self.slot_mut(actor, attribute)?.value)
    }

    /// No execution, so a meta attribute stays at 0.
    pub(crate) fn set_base(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        wanted: f64,
        cause: Option<EventId>,
    ) {
        let definition = self.library.attribute(attribute);
        if let Some(value) = self
            .before_write(actor, attribute, cause)
            .filter(|_| !definition.meta && definition.derived.is_none())
        {
            self.write_base(actor, attribute, value.limits.clamp_base(wanted), cause);
            self.settle(cause);
        }
    }

    /// One executed change to `frame.target`, from `frame.source`.
    pub(crate) fn execute_change(
        &mut self,
        spec: &mut Spec,
        frame: &Frame,
        attribute: AttributeId,
        op: Op,
        magnitude: f64,
    ) {
        let (actor, source, definition) = (frame.target, frame.source, self.library.attribute(attribute));
        let Some(mut value) = self.before_write(actor, attribute, frame.cause) else { return };
        self.nested(Nesting::Write, spec.effect, frame, |engine| {
            let asked = Execution { actor, attribute, source, spec, magnitude };
            let Some(magnitude) = engine.host.before_execute(engine.view, &asked, &mut engine.work.commands)
            else {
                return;
            };
            let witnesses = matches!(op, Op::Add | Op::AddFinal).then(|| engine.witnesses(frame)).flatten();
            let (asked, mut happening) = (magnitude, Happening::new(spec, magnitude, frame.cause));
            if let Some(witnesses) = witnesses {
                engine.react_to_change(
                    frame,
                    witnesses,
                    [OccasionDef::Outgoing(attribute), OccasionDef::Incoming(attribute)],
                    &mut happening,
                );
                let Some(now) = engine.before_write(actor, attribute, frame.cause) else { return };
                value = now;
            }
            let Happening { amount: magnitude, trail, .. } = happening;
            let old_base = if definition.meta { 0.0 } else { value.base };
            let wanted = aggregate::executed(op, old_base, magnitude);
            if !wanted.is_finite() {
                return engine.warn(actor, frame.cause, Warning::Overflow { attribute });
            }
            let base = value.limits.clamp_base(wanted);
            let amount = base - old_base;
            let cause = Some(engine.emit(Interest::EXECUTIONS, actor, frame.cause, || EventKind::Executed {
                attribute,
                effect: spec.effect,
                source,
                asked,
                reactions: trail.into_vec(),
                magnitude,
                amount,
                excess: wanted - base,
                context: spec.context.clone(),
            }));
            engine.explain_latest(actor, attribute, Some(wanted));
            engine.work.tally.extend(frame.is_tallied.then_some((actor, attribute, wanted - old_base)));
            engine.write_base(actor, attribute, base, cause);
            engine.settle(cause);
            engine.run_steps(
                &definition.on_execute,
                spec,
                &Frame {
                    cause,
                    other: None,
                    happened: None,
                    is_passed_on: false,
                    is_tallied: false,
                    ..*frame
                },
                &[amount],
            );
            if definition.meta {
                engine.empty_mailbox(actor, attribute, cause);
            }
            if let Some(witnesses) = witnesses {
                engine.react_to_change(
                    frame,
                    witnesses,
                    [OccasionDef::Dealt(attribute), OccasionDef::Taken(attribute)],
                    &mut Happening::new(spec, amount, cause),
                );
            }
            let done = Execution { actor, attribute, source, spec, magnitude };
            engine.host.after_execute(engine.view, &done, &mut engine.work.commands);
        });
    }

    /// Returns a meta attribute to 0. That is bookkeeping, so it calls no hook.
    fn empty_mailbox(&mut self, actor: ActorId, attribute: AttributeId, cause: Option<EventId>) {
        let Some(slot) = self.slot_mut(actor, attribute).filter(|slot| slot.value.base != 0.0) else {
            return;
        };
        let (old, place) = (slot.value, slot.change);
        let empty = Value { base: 0.0, current: 0.0, ..old };
        slot.value = empty;
        place
            .into_iter()
            .for_each(|place| self.work.memory.changes.unsettled[place as usize].announced = empty);
        self.emit_change(actor, attribute, (old, empty), cause);
        self.signal(actor, Signal::Attribute(attribute));
        self.settle(cause);
    }
}
