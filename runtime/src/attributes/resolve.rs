//! Works out stale attributes from the world's state alone, so the order of past changes never shows.
//!
//! Each stale attribute is worked out as the start of its own chain of reads. A read that comes back to an
//! attribute already in the chain closes a cycle, and gives base.

use super::aggregate::{self, Contribution, scaled};
use super::slots::{Load, Slot};
use super::{Limits, Value};
use crate::formula::{Evaluator, Program, Scope};
use crate::library::{AttributeDef, EffectDef, ModifierDef};
use crate::tags::Tested;
use crate::{ActorId, AttributeId, Warning};

/// Past these, the attribute at the start of the chain cannot be worked out yet, or in a cycle, at all. Seven values that
/// all read each other take 13,699 reads.
const LONGEST_CHAIN: usize = 48;
const MOST_READS: u32 = 16_384;

/// Bounds come after every channel.
pub(super) const BOUNDS: u32 = u32::MAX;

struct Link {
    actor: ActorId,
    attribute: AttributeId,
    /// The channel whose modifier is being worked out. Those before it can be read without a cycle.
    channel: u32,
}

#[derive(Default)]
pub(crate) struct Resolving {
    chain: Vec<Link>,
    contributions: Vec<Contribution>,
    /// The earliest link that a read has come back to. The values from that link on are in a cycle, so they depend
    /// on where the chain began and must not be reused.
    cycle_start: Option<usize>,
    /// Whether a read has been cut short since the chain began.
    was_cut_short: bool,
    /// How many values were settled for good in this pass.
    finished: usize,
    depth: usize,
    reads: u32,
    /// For an explanation: every living actor's attribute counts as stale, and nothing is kept.
    pub(super) is_afresh: bool,
}

impl Resolving {
    /// Says which channel of the innermost attribute is being worked out.
    pub(super) fn enter_channel(&mut self, channel: u32) {
        self.chain.last_mut().into_iter().for_each(|link| link.channel = channel);
    }

    fn note_cycle(&mut self, start: Option<usize>) {
        self.cycle_start = self.cycle_start.into_iter().chain(start).min();
    }
}

impl Evaluator<'_> {
    /// The value of each stale attribute, in order.
    pub(super) fn stale_values(&mut self, values: &mut Vec<Value>) {
        // A chain that is too long for one pass gets shorter in each, as its far end becomes known.
        loop {
            let mut tangled = Vec::new();
            self.memory.resolving.finished = 0;
            values.clear();
            for index in 0..self.memory.changes.stale.len() {
                let change = self.memory.changes.unsettled[self.memory.changes.stale[index] as usize];
                let mut value = self.attribute(change.actor, change.attribute);
                if std::mem::take(&mut self.memory.resolving.was_cut_short) {
                    value = self.without_modifiers(change.actor, change.attribute);
                    tangled.push((change.actor, Warning::Tangled { attribute: change.attribute }));
                }
                values.push(value);
            }
            if tangled.is_empty() || self.memory.resolving.finished == 0 {
                return self.memory.warnings.extend(tangled);
            }
        }
    }

    fn without_modifiers(&self, actor: ActorId, attribute: AttributeId) -> Value {
        let last = self.slot(actor, attribute).map_or(Value::unmodified(0.0), |slot| slot.value);
        Value { current: last.limits.clamp_current(last.base), ..last }
    }

    /// Scaled by stacks. `None` if the modifier does not count, or with a warning, if it is not finite.
    pub fn magnitude(
        &mut self,
        effect: &EffectDef,
        modifier: &ModifierDef,
        scope: &Scope<'_>,
    ) -> Option<f64> {
        self.counts(modifier, scope).then(|| self.scaled_magnitude(effect, modifier, scope))?
    }

    pub fn counts(&mut self, modifier: &ModifierDef, scope: &Scope<'_>) -> bool {
        let frame = &scope.frame;
        self.passes(modifier.source_requires.as_ref(), Tested::Actor(frame.source), scope)
            && self.passes(modifier.target_requires.as_ref(), Tested::Actor(frame.target), scope)
    }

    pub fn scaled_magnitude(
        &mut self,
        effect: &EffectDef,
        modifier: &ModifierDef,
        scope: &Scope<'_>,
    ) -> Option<f64> {
        let (frame, single) = (&scope.frame, self.finite(&modifier.magnitude, scope)?);
        let magnitude = scaled(modifier.op, single, if effect.scales { frame.stacks } else { 1 });
        self.if_finite(magnitude, &modifier.magnitude, frame.target)
    }

    /// How much of base does not show, because modifiers would take current past its maximum.
    pub(super) fn hidden_base(&mut self, actor: ActorId, attribute: AttributeId) -> Option<f64> {
        let slot = self.slot(actor, attribute)?;
        let (channels, start) =
            (&self.view.library().attribute(attribute).channels, self.gather(actor, &slot, BOUNDS));
        let resolving = &mut self.memory.resolving;
        let through = |base: f64| aggregate::through(channels, &resolving.contributions[start..], base);
        let (surplus, slope) = (through(slot.value.base) - slot.value.current, through(1.0) - through(0.0));
        resolving.contributions.truncate(start);
        resolving.chain.pop();
        Some(surplus / slope).filter(|hidden| surplus > 0.0 && *hidden > 0.0 && hidden.is_finite())
    }

    fn slot(&self, actor: ActorId, attribute: AttributeId) -> Option<Slot> {
        self.view.actors.remains(actor)?.attributes.get(attribute)
    }

    /// All zeros if the actor lacks it.
    pub fn attribute(&mut self, actor: ActorId, attribute: AttributeId) -> Value {
        let Some(slot) = &self.slot(actor, attribute) else { return Value::unmodified(0.0) };
        match self.memory.changes.of(actor, attribute).filter(|change| change.is_stale) {
            _ if self.memory.resolving.is_afresh && self.view.contains(actor) => {}
            Some(change) if let Some(value) = change.worked_out => return value,
            Some(_) => {}
            None => return slot.value,
        }
        self.deeper(slot.value, |evaluator| match evaluator.closes_cycle(actor, attribute, BOUNDS) {
            true => Value::unmodified(evaluator.own_base(actor, slot)),
            false if evaluator.memory.resolving.is_afresh => evaluator.work_out(actor, slot),
            false => evaluator.work_out_and_keep(actor, slot),
        })
    }

    fn work_out_and_keep(&mut self, actor: ActorId, slot: &Slot) -> Value {
        let (link, outer_cycle) =
            (self.memory.resolving.chain.len(), self.memory.resolving.cycle_start.take());
        let value = self.work_out(actor, slot);
        let resolving = &mut self.memory.resolving;
        if resolving.cycle_start.is_none_or(|start| start > link)
            && let Some(change) = self.memory.changes.of_mut(actor, slot.id)
        {
            change.worked_out = Some(value);
            resolving.finished += 1;
        }
        resolving.note_cycle(outer_cycle);
        value
    }

    pub fn up_to(&mut self, actor: ActorId, attribute: AttributeId, channel: u32) -> f64 {
        let Some(slot) = &self.slot(actor, attribute) else { return 0.0 };
        let is_first = self.memory.resolving.depth == 0 && !self.memory.resolving.is_afresh;
        let value = self.deeper(slot.value.base, |evaluator| {
            if evaluator.closes_cycle(actor, attribute, channel) {
                return evaluator.own_base(actor, slot);
            }
            let (definition, start) =
                (evaluator.view.library().attribute(attribute), evaluator.gather(actor, slot, channel));
            let base = evaluator.own_base(actor, slot);
            let base = if definition.derived.is_some() {
                evaluator.limits(actor, definition, start).clamp_base(base)
            } else {
                base
            };
            evaluator.fold(definition, start, base)
        });
        if is_first && std::mem::take(&mut self.memory.resolving.was_cut_short) { f64::NAN } else { value }
    }

    fn deeper<T>(&mut self, last_value: T, read: impl FnOnce(&mut Self) -> T) -> T {
        let resolving = &mut self.memory.resolving;
        resolving.reads = if resolving.depth == 0 { 0 } else { resolving.reads + 1 };
        if resolving.depth >= LONGEST_CHAIN || resolving.reads >= MOST_READS {
            (resolving.cycle_start, resolving.was_cut_short) = (Some(0), true);
            return last_value;
        }
        resolving.depth += 1;
        let value = read(self);
        self.memory.resolving.depth -= 1;
        value
    }

    fn closes_cycle(&mut self, actor: ActorId, attribute: AttributeId, through: u32) -> bool {
        let resolving = &mut self.memory.resolving;
        let start = resolving
            .chain
            .iter()
            .position(|link| link.actor == actor && link.attribute == attribute && link.channel <= through);
        // An attribute that reads itself gets its base wherever the chain began.
        resolving.note_cycle(start.filter(|start| start + 1 < resolving.chain.len()));
        start.is_some()
    }

    /// Base before bounds.
    fn own_base(&mut self, actor: ActorId, slot: &Slot) -> f64 {
        let derived = self.view.library().attribute(slot.id).derived.as_ref();
        derived.and_then(|formula| self.finite(formula, &Scope::of_actor(actor))).unwrap_or(slot.value.base)
    }

    /// Base is as it will be once bounds are enforced, so that conditions never see a half-way state.
    pub(super) fn work_out(&mut self, actor: ActorId, slot: &Slot) -> Value {
        let known = self.known(|evaluator| evaluator.work_out_fully(actor, slot));
        // A client keeps what the server last said, and moves only what no modifier stands between.
        known.unwrap_or_else(|| match slot.value {
            value
                if self
                    .view
                    .actors
                    .remains(actor)
                    .is_some_and(|state| state.effects.modify(slot.id, self.view.library())) =>
            {
                value
            }
            value => Value { current: value.limits.clamp_current(value.base), ..value },
        })
    }

    fn work_out_fully(&mut self, actor: ActorId, slot: &Slot) -> Value {
        let definition = self.view.library().attribute(slot.id);
        let start = self.gather(actor, slot, BOUNDS);
        let own_base = self.own_base(actor, slot);
        let limits = self.limits(actor, definition, start);
        let old_max = definition.keeps_ratio.then(|| self.memory.changes.of(actor, slot.id)).flatten();
        let old_max = old_max.map(|change| change.announced.limits.max);
        let base = if definition.meta { own_base } else { limits.enforce(own_base, old_max) };
        let mut current = self.fold(definition, start, base);
        if !current.is_finite() {
            self.memory.warnings.push((actor, Warning::Overflow { attribute: slot.id }));
            current = base;
        }
        Value { base, current: if definition.meta { base } else { limits.clamp_current(current) }, limits }
    }

    /// Joins the chain, and works out the modifiers up to a channel. Gives where they start; `fold` ends both.
    pub(super) fn gather(&mut self, actor: ActorId, slot: &Slot, through: u32) -> usize {
        let (view, start) = (self.view, self.memory.resolving.contributions.len());
        self.memory.resolving.chain.push(Link { actor, attribute: slot.id, channel: 0 });
        let effects = view
            .actors
            .remains(actor)
            .filter(|_| slot.load != Load::Bare)
            .into_iter()
            .flat_map(|state| state.effects.iter());
        for effect in effects.filter(|effect| effect.is_on) {
            let Some(definition) = view.library().effect(effect.spec.effect) else { continue };
            self.memory.effort += 1;
            for modifier in definition
                .lasting
                .iter()
                .filter(|modifier| modifier.attribute == slot.id && modifier.channel <= through)
            {
                self.memory.resolving.enter_channel(modifier.channel);
                let scope = Scope::of_active(actor, effect, view.now());
                if let Some(magnitude) = self.magnitude(definition, modifier, &scope) {
                    let (channel, op, stamp) = (modifier.channel, modifier.op, effect.stamp());
                    self.memory.resolving.contributions.push(Contribution { channel, op, magnitude, stamp });
                }
            }
        }
        // Base and bounds feed the first channel, so from here any read of this attribute is a cycle.
        self.memory.resolving.enter_channel(0);
        start
    }

    fn limits(&mut self, actor: ActorId, definition: &AttributeDef, start: usize) -> Limits {
        let [min, max] = [&definition.min, &definition.max].map(|bound| self.bound(actor, bound.as_ref()?));
        let bounds = (min.unwrap_or(Limits::NONE.min), max.unwrap_or(Limits::NONE.max));
        aggregate::limits(bounds, &definition.channels, &self.memory.resolving.contributions[start..])
    }

    /// `None` if it reads an attribute that the actor lacks, or with a warning, if it is not finite.
    fn bound(&mut self, actor: ActorId, formula: &Program) -> Option<f64> {
        let value = self.value_if_present(formula, &Scope::of_actor(actor))?;
        self.if_finite(value, formula, actor)
    }

    fn fold(&mut self, definition: &AttributeDef, start: usize, base: f64) -> f64 {
        let resolving = &mut self.memory.resolving;
        let value = aggregate::through(&definition.channels, &resolving.contributions[start..], base);
        resolving.contributions.truncate(start);
        resolving.chain.pop();
        value
    }
}
