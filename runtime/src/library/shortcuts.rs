//! What can be known ahead about where play may take a short way.

use super::{AttributeDef, EffectDef, LifetimeDef};
use crate::AttributeId;

/// A change that reaches more attributes than this takes the long way.
const LONGEST_CASCADE: usize = 32;

pub(super) fn plan_cascades(attributes: &mut [AttributeDef]) {
    for index in 0..attributes.len() {
        let (cascade, own) = (cascade(attributes, AttributeId(index as u32)), &mut attributes[index]);
        own.stands_alone = own.derived.is_none() && cascade.as_ref().is_some_and(Vec::is_empty);
        own.cascade = cascade;
    }
}

/// Breadth first, which is the order in which the long way announces them.
fn cascade(attributes: &[AttributeDef], changed: AttributeId) -> Option<Vec<AttributeId>> {
    let (mut order, mut next) = (vec![changed], 0);
    while let Some(attribute) = order.get(next).map(|id| &attributes[id.0 as usize]) {
        let mut formulas = [&attribute.min, &attribute.max, &attribute.derived].into_iter().flatten();
        formulas.all(|formula| formula.quick().is_some()).then_some(())?;
        for reader in &attribute.readers {
            match order.iter().position(|id| id == reader) {
                // It would be worked out before something that it reads.
                Some(place) if place <= next => return None,
                Some(_) => {}
                None if order.len() > LONGEST_CASCADE => return None,
                None => order.push(*reader),
            }
        }
        next += 1;
    }
    Some(order.split_off(1))
}

impl EffectDef {
    pub(super) fn find_shortcuts(&mut self) {
        for modifier in &mut self.lasting {
            modifier.is_fixed = modifier.source_requires.is_none()
                && modifier.target_requires.is_none()
                && modifier.magnitude.quick().is_some()
                && !modifier.magnitude.reads_actors();
        }
        let mut modified: Vec<AttributeId> = self.lasting.iter().map(|modifier| modifier.attribute).collect();
        modified.sort_unstable();
        self.has_distinct_modifiers = modified.windows(2).all(|pair| pair[0] != pair[1]);
        self.is_unconditional =
            [&self.requires, &self.source_requires, &self.removed_when].iter().all(|query| query.is_none())
                && self.chance.is_none()
                && self.stacking.is_none()
                && self.vars.is_empty()
                && !self.may_roll_times_twice()
                && self.captures.iter().all(|capture| capture.is_of_source());
        self.only_executes = self.is_unconditional
            && self.is_instant()
            && self.period.is_none()
            && [&self.cues, &self.cancels, &self.removes].iter().all(|tags| tags.is_empty())
            && self.on_applied.instructions.is_empty();
    }

    /// The short way can give up at the period, and the long way then works both times out again.
    fn may_roll_times_twice(&self) -> bool {
        let Some(period) = &self.period else { return false };
        let rolls_duration =
            matches!(&self.lifetime, LifetimeDef::Seconds(seconds) if !seconds.is_repeatable());
        rolls_duration || !period.every.is_repeatable()
    }
}
