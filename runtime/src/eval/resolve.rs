//! Evaluates stale attributes from the world's state alone, so the order of past changes never shows.
//!
//! Each stale attribute is evaluated as the start of its own chain of reads. A read that comes back to an
//! attribute already in the chain closes a cycle, and gives base.

use super::aggregate;
use super::aggregate::{Contribution, scaled};
use super::evaluator::Evaluator;
use super::query::Tested;
use super::scope::{Frame, Scope};
use crate::library::{AttributeDef, EffectDef, ModifierDef, Program};
use crate::state::{ActiveEffect, Limits, StoredAttribute, Value};
use crate::{ActorId, AttributeId, Warning};

/// Past these, the attribute at the start of the chain cannot be evaluated yet, or in a cycle, at all. Seven values that
/// all read each other take 13,699 reads.
const MAX_CHAIN: usize = 48;
const MAX_READS: u32 = 16_384;

/// Bounds come after every channel.
pub(super) const BOUNDS: u32 = u32::MAX;

struct ChainLink {
    actor: ActorId,
    attribute: AttributeId,
    /// The channel whose modifier is being evaluated. Those before it can be read without a cycle.
    channel: u32,
}

#[derive(Default)]
pub(crate) struct Resolving {
    chain: Vec<ChainLink>,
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
    /// Says which channel of the innermost attribute is being evaluated.
    pub(super) fn enter_channel(&mut self, channel: u32) {
        if let Some(link) = self.chain.last_mut() {
            link.channel = channel;
        }
    }

    fn note_cycle(&mut self, start: Option<usize>) {
        self.cycle_start = self.cycle_start.into_iter().chain(start).min();
    }
}

impl Evaluator<'_> {
    /// The value of each stale attribute, in order.
    pub fn stale_values(&mut self, values: &mut Vec<Value>) {
        // A chain that is too long for one pass gets shorter in each, as its far end becomes known.
        loop {
            let mut tangled = Vec::new();
            self.memory.resolving.finished = 0;
            values.clear();
            while let Some((actor, attribute)) = self.memory.dirty.nth_stale(values.len()) {
                let mut value = self.attribute(actor, attribute);
                if std::mem::take(&mut self.memory.resolving.was_cut_short) {
                    value = self.without_modifiers(actor, attribute);
                    tangled.push((actor, Warning::Tangled { attribute }));
                }
                values.push(value);
            }
            if tangled.is_empty() || self.memory.resolving.finished == 0 {
                return self.memory.warnings.extend(tangled);
            }
        }
    }

    fn without_modifiers(&self, actor: ActorId, attribute: AttributeId) -> Value {
        let last = self.stored(actor, attribute).map_or(Value::unmodified(0.0), |stored| stored.value);
        Value {
            current: self.view.library().attribute(attribute).rounded(last.limits.clamp_current(last.base)),
            ..last
        }
    }

    /// Scaled by stacks. `None` if the modifier does not count, or with a warning, if it is not finite.
    #[inline]
    pub fn magnitude(
        &mut self,
        effect: &EffectDef,
        modifier: &ModifierDef,
        scope: &Scope<'_>,
    ) -> Option<f64> {
        if self.counts(modifier, scope) { self.scaled_magnitude(effect, modifier, scope) } else { None }
    }

    #[inline]
    pub fn counts(&mut self, modifier: &ModifierDef, scope: &Scope<'_>) -> bool {
        let frame = scope.frame;
        self.passes(modifier.source_requires.as_ref(), Tested::Actor(frame.source), scope)
            && self.passes(modifier.target_requires.as_ref(), Tested::Actor(frame.target), scope)
    }

    #[inline]
    pub fn scaled_magnitude(
        &mut self,
        effect: &EffectDef,
        modifier: &ModifierDef,
        scope: &Scope<'_>,
    ) -> Option<f64> {
        let frame = scope.frame;
        let single = self.finite(&modifier.magnitude, scope)?;
        let magnitude = scaled(modifier.op, single, if effect.scales { frame.stacks } else { 1 });
        self.if_finite(magnitude, &modifier.magnitude, frame.target)
    }

    /// How much of base does not show, because modifiers would take current past its maximum.
    pub fn hidden_base(&mut self, actor: ActorId, attribute: AttributeId) -> Option<f64> {
        let stored = self.stored(actor, attribute)?;
        let channels = &self.view.library().attribute(attribute).channels;
        let start = self.gather(actor, &stored, BOUNDS);
        let resolving = &mut self.memory.resolving;
        let through = |base: f64| aggregate::through(channels, &resolving.contributions[start..], base);
        let surplus = through(stored.value.base) - stored.value.current;
        let slope = through(1.0) - through(0.0);
        resolving.contributions.truncate(start);
        resolving.chain.pop();
        Some(surplus / slope).filter(|hidden| surplus > 0.0 && *hidden > 0.0 && hidden.is_finite())
    }

    fn stored(&self, actor: ActorId, attribute: AttributeId) -> Option<StoredAttribute> {
        self.view.actors.last_known(actor)?.attributes.get(attribute)
    }

    /// All zeros if the actor lacks it.
    pub fn attribute(&mut self, actor: ActorId, attribute: AttributeId) -> Value {
        let Some(stored) = &self.stored(actor, attribute) else { return Value::unmodified(0.0) };
        match self.memory.dirty.of(actor, attribute).filter(|change| change.is_stale) {
            _ if self.memory.resolving.is_afresh && self.view.contains(actor) => {}
            Some(change) if let Some(value) = change.evaluated => return value,
            Some(_) => {}
            None => return stored.value,
        }
        self.deeper(stored.value, |evaluator| match evaluator.closes_cycle(actor, attribute, BOUNDS) {
            true => Value::unmodified(evaluator.own_base(actor, stored)),
            false if evaluator.memory.resolving.is_afresh => evaluator.evaluate_attribute(actor, stored),
            false => evaluator.evaluate_and_keep(actor, stored),
        })
    }

    fn evaluate_and_keep(&mut self, actor: ActorId, stored: &StoredAttribute) -> Value {
        let link = self.memory.resolving.chain.len();
        let outer_cycle = self.memory.resolving.cycle_start.take();
        let value = self.evaluate_attribute(actor, stored);
        let resolving = &mut self.memory.resolving;
        if resolving.cycle_start.is_none_or(|start| start > link)
            && let Some(change) = self.memory.dirty.of_mut(actor, stored.id)
        {
            change.evaluated = Some(value);
            resolving.finished += 1;
        }
        resolving.note_cycle(outer_cycle);
        value
    }

    pub fn up_to(&mut self, actor: ActorId, attribute: AttributeId, channel: u32) -> f64 {
        let Some(stored) = &self.stored(actor, attribute) else { return 0.0 };
        let is_first = self.memory.resolving.depth == 0 && !self.memory.resolving.is_afresh;
        let value = self.deeper(stored.value.base, |evaluator| {
            if evaluator.closes_cycle(actor, attribute, channel) {
                return evaluator.own_base(actor, stored);
            }
            let definition = evaluator.view.library().attribute(attribute);
            let start = evaluator.gather(actor, stored, channel);
            let base = evaluator.own_base(actor, stored);
            let base = if definition.derived.is_some() {
                definition.rounded(evaluator.limits(actor, definition, start).clamp_base(base))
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
        if resolving.depth >= MAX_CHAIN || resolving.reads >= MAX_READS {
            resolving.cycle_start = Some(0);
            resolving.was_cut_short = true;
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
    fn own_base(&mut self, actor: ActorId, stored: &StoredAttribute) -> f64 {
        let derived = self.view.library().attribute(stored.id).derived.as_ref();
        derived
            .and_then(|formula| self.finite(formula, &Scope::bare(&Frame::on(actor, None))))
            .unwrap_or(stored.value.base)
    }

    /// Base is as it will be once bounds are enforced, so that conditions never see a half-way state.
    pub(super) fn evaluate_attribute(&mut self, actor: ActorId, stored: &StoredAttribute) -> Value {
        let known = self.known(|evaluator| evaluator.evaluate_fully(actor, stored));
        // A client keeps what the server last said, and moves only what no modifier stands between.
        known.unwrap_or_else(|| {
            let value = stored.value;
            let state = self.view.actors.last_known(actor);
            if state.is_some_and(|state| state.effects.modify(stored.id, self.view.library())) {
                value
            } else {
                Value { current: value.limits.clamp_current(value.base), ..value }
            }
        })
    }

    fn evaluate_fully(&mut self, actor: ActorId, stored: &StoredAttribute) -> Value {
        let definition = self.view.library().attribute(stored.id);
        let start = self.gather(actor, stored, BOUNDS);
        let own_base = self.own_base(actor, stored);
        let limits = self.limits(actor, definition, start);
        let old_max = definition.keeps_ratio.then(|| self.memory.dirty.of(actor, stored.id)).flatten();
        let old_max = old_max.map(|change| change.announced.limits.max);
        let base =
            if definition.meta { own_base } else { definition.rounded(limits.enforce(own_base, old_max)) };
        let mut current = self.fold(definition, start, base);
        if !current.is_finite() {
            self.memory.warnings.push((actor, Warning::Overflow { attribute: stored.id }));
            current = base;
        }
        Value {
            base,
            current: if definition.meta { base } else { definition.rounded(limits.clamp_current(current)) },
            limits,
        }
    }

    /// Joins the chain, and evaluates the modifiers up to a channel. Gives where they start; `fold` ends both.
    pub(super) fn gather(&mut self, actor: ActorId, stored: &StoredAttribute, through: u32) -> usize {
        let start = self.memory.resolving.contributions.len();
        self.memory.resolving.chain.push(ChainLink { actor, attribute: stored.id, channel: 0 });
        if stored.is_modified
            && let Some(state) = self.view.actors.last_known(actor)
        {
            for active in state.effects.iter().filter(|active| active.is_on) {
                self.gather_from(actor, active, stored.id, through);
            }
        }
        // Base and bounds feed the first channel, so from here any read of this attribute is a cycle.
        self.memory.resolving.enter_channel(0);
        start
    }

    #[inline]
    fn gather_from(&mut self, holder: ActorId, active: &ActiveEffect, attribute: AttributeId, through: u32) {
        let Some(definition) = self.view.library().effect(active.spec.effect) else { return };
        self.memory.fuel += 1;
        for modifier in &definition.lasting {
            if modifier.attribute != attribute || modifier.channel > through {
                continue;
            }
            self.memory.resolving.enter_channel(modifier.channel);
            let frame = Frame::of_active(holder, active, active.now(self.view));
            if let Some(magnitude) = self.magnitude(definition, modifier, &Scope::of_active(active, &frame)) {
                self.memory.resolving.contributions.push(Contribution::new(modifier, magnitude, active));
            }
        }
    }

    fn limits(&mut self, actor: ActorId, definition: &AttributeDef, start: usize) -> Limits {
        let min = self.bound(actor, definition.min.as_ref()).unwrap_or(Limits::NONE.min);
        let max = self.bound(actor, definition.max.as_ref()).unwrap_or(Limits::NONE.max);
        aggregate::limits(min, max, &definition.channels, &self.memory.resolving.contributions[start..])
    }

    /// `None` if it reads an attribute that the actor lacks, or with a warning, if it is not finite.
    fn bound(&mut self, actor: ActorId, formula: Option<&Program>) -> Option<f64> {
        let formula = formula?;
        if let Some(constant) = self.constant(formula) {
            return Some(constant);
        }
        let value = self.value_if_present(formula, &Scope::bare(&Frame::on(actor, None)))?;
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
