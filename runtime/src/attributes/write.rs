//! Changes to attributes, with the host's hooks in their order.

use super::Value;
use crate::abilities::Notice;
use crate::formula::Evaluator;
use crate::library::Signal;
use crate::world::Engine;
use crate::{ActorId, AttributeId, Change, EventId, EventKind, Interest, Warning};

impl Engine<'_> {
    /// `None` if the actor lacks it, or may not change.
    #[inline]
    fn changeable(&self, actor: ActorId, attribute: AttributeId) -> Option<Value> {
        let attributes = &self.view.actors.get(actor).filter(|_| self.work.may_change(actor))?.attributes;
        attributes.cell(attribute).map(|cell| attributes.read(cell))
    }

    pub(crate) fn mark_stale(&mut self, actor: ActorId, attribute: AttributeId) {
        let state = self.view.actors.get(actor).filter(|_| self.work.may_change(actor));
        if let Some(slot) = state.and_then(|state| state.attributes.get(attribute)) {
            self.work.memory.changes.mark_stale(actor, &slot);
        }
    }

    /// For a lasting modifier that has come, gone or changed.
    pub(crate) fn mark_modified(&mut self, actor: ActorId, attribute: AttributeId) {
        let library = self.library;
        if let Some(state) = self.actor_mut(actor) {
            state.attributes.set_modified(attribute, state.effects.modify(attribute, library));
        }
        self.mark_stale(actor, attribute);
    }

    /// Brings every stale attribute, and all that depends on it, up to date. Nothing is announced yet.
    pub(crate) fn refresh(&mut self) {
        if self.work.memory.changes.is_fresh() {
            return;
        }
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
            if let Some(state) = self.view.actors.get_mut(change.actor) {
                // Bounds reach a written base only when the world settles, so a dip in between costs nothing.
                let is_derived = self.library.attribute(change.attribute).derived.is_some();
                state.attributes.change(change.attribute, |own| {
                    *own = Value { base: if is_derived { value.base } else { own.base }, ..value };
                });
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
    pub(crate) fn give_up_on_bounds(&mut self, cause: Option<EventId>) {
        if let Some(first) = self.work.memory.changes.unsettled.first().copied() {
            self.warn(first.actor, cause, Warning::Unsettled { attribute: first.attribute });
        }
        for place in 0..self.work.memory.changes.unsettled.len() {
            let change = self.work.memory.changes.unsettled[place];
            self.announce(change.actor, change.attribute, cause);
        }
    }

    fn enforce(&mut self, actor: ActorId, attribute: AttributeId, cause: Option<EventId>) -> bool {
        let definition = self.library.attribute(attribute);
        let Some(slot) = self.view.actors.get(actor).and_then(|state| state.attributes.get(attribute)) else {
            return false;
        };
        let Some(change) = self.work.memory.changes.of(actor, attribute) else { return false };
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
        let Some(old) = self.changeable(actor, attribute) else { return };
        let change = Change { actor, attribute, old: old.base, new: base };
        self.host.before_base_change(self.view, &change, &mut self.work.commands);
        self.write_and_refresh(&change, cause);
    }

    fn write_and_refresh(&mut self, change: &Change, cause: Option<EventId>) {
        let Change { actor, attribute, new: base, .. } = *change;
        self.mark_stale(actor, attribute);
        if let Some(state) = self.view.actors.get_mut(actor) {
            state.attributes.change(attribute, |value| {
                value.base = base;
                if let Some(change) = self.work.memory.changes.of_mut(actor, attribute) {
                    // The new base belongs to today's maximum, and must not be scaled to it again.
                    change.announced.limits = value.limits;
                }
            });
        }
        self.refresh();
        self.announce(actor, attribute, cause);
        self.host.after_base_change(self.view, change, &mut self.work.commands);
    }

    /// Writes a base that is within the bounds of `old`, and settles.
    #[inline]
    pub(super) fn commit_base(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        old: &Value,
        base: f64,
        cause: Option<EventId>,
    ) {
        let change = Change { actor, attribute, old: old.base, new: base };
        self.host.before_base_change(self.view, &change, &mut self.work.commands);
        match self.rebase_directly(actor, attribute, old, base) {
            Some(current) => {
                self.tell_change(actor, attribute, (old.base, old.current), (base, current), cause);
                self.host.after_base_change(self.view, &change, &mut self.work.commands);
                self.tell_moves(actor, cause);
            }
            None => self.write_and_refresh(&change, cause),
        }
        self.settle(cause);
    }

    fn announce(&mut self, actor: ActorId, attribute: AttributeId, cause: Option<EventId>) {
        if let Some(new) = self.changeable(actor, attribute)
            && let Some(change) = self.work.memory.changes.of_mut(actor, attribute)
        {
            let old = std::mem::replace(&mut change.announced, new);
            self.tell_change(actor, attribute, (old.base, old.current), (new.base, new.current), cause);
        }
    }

    /// Tells the host, the tasks and the game, if base or current differ. The new ones are stored already.
    #[inline(always)]
    pub(super) fn tell_change(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        old: (f64, f64),
        new: (f64, f64),
        cause: Option<EventId>,
    ) {
        if old.1 != new.1 {
            if self.host.has_change_hooks() {
                self.call_change_hooks(&Change { actor, attribute, old: old.1, new: new.1 }, new.0);
            }
            if !self.watchers.listeners(actor).is_empty() {
                self.notify(actor, &Notice::Attribute { attribute, old: old.1, new: new.1 }, cause);
            }
        }
        if old != new {
            self.emit_pair(actor, attribute, old, new, cause);
            if self.events.keeps_accounts {
                self.explain_latest(actor, attribute, None);
            }
        }
    }

    fn call_change_hooks(&mut self, change: &Change, base: f64) {
        let show = |engine: &mut Self, current: f64| {
            let attributes = &mut engine.actor_mut(change.actor)?.attributes;
            attributes.cell(change.attribute).map(|cell| attributes.write_pair(cell, base, current))
        };
        // The first hook sees the world as it was.
        show(self, change.old);
        self.host.before_change(self.view, change, &mut self.work.commands);
        show(self, change.new);
        self.host.after_change(self.view, change, &mut self.work.commands);
    }

    pub(crate) fn emit_change(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        (old, new): (Value, Value),
        cause: Option<EventId>,
    ) {
        self.emit_pair(actor, attribute, (old.base, old.current), (new.base, new.current), cause);
    }

    #[inline]
    pub(super) fn emit_pair(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        (old_base, old_current): (f64, f64),
        (base, current): (f64, f64),
        cause: Option<EventId>,
    ) {
        let event = move || EventKind::AttributeChanged { attribute, old_base, base, old_current, current };
        self.emit_about(Interest::ATTRIBUTES, actor, Some(attribute), cause, event);
    }

    /// The value to write over, with any bounds that moved earlier in a batch enforced first.
    #[inline]
    pub(super) fn before_write(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        cause: Option<EventId>,
    ) -> Option<Value> {
        if !self.work.memory.changes.is_empty() {
            self.changeable(actor, attribute)?;
            self.enforce(actor, attribute, cause);
        }
        self.changeable(actor, attribute)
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
            self.commit_base(actor, attribute, &value, value.limits.clamp_base(wanted), cause);
        }
    }
}
