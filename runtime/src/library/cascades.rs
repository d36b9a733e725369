//! The order in which a change of one attribute reaches the others of its actor, where that can be known ahead.

use super::definitions::AttributeDef;
use super::formula::Program;
use crate::AttributeId;

/// A change that reaches more attributes than this takes the general path.
const MAX_CASCADE: usize = 32;

pub(super) fn plan_cascades(attributes: &mut [AttributeDef]) {
    for index in 0..attributes.len() {
        let cascade = cascade(attributes, AttributeId(index as u32));
        let own = &mut attributes[index];
        own.stands_alone = own.derived.is_none() && cascade.as_ref().is_some_and(Vec::is_empty);
        own.cascade = cascade;
    }
}

/// Breadth first, which is the order in which the general path announces them.
fn cascade(attributes: &[AttributeDef], changed: AttributeId) -> Option<Vec<AttributeId>> {
    let mut order = vec![changed];
    let mut next = 0;
    while let Some(id) = order.get(next) {
        let attribute = &attributes[id.0 as usize];
        let mut formulas = [&attribute.min, &attribute.max, &attribute.derived].into_iter().flatten();
        // No kernel rounds, counts a change of team or tells a clock.
        if attribute.is_whole
            || attribute.sets_rate
            || attribute.is_team
            || !formulas.all(Program::reads_only_stored)
        {
            return None;
        }
        for reader in &attribute.readers {
            match order.iter().position(|id| id == reader) {
                // It would be evaluated before something that it reads.
                Some(place) if place <= next => return None,
                Some(_) => {}
                None if order.len() > MAX_CASCADE => return None,
                None => order.push(*reader),
            }
        }
        next += 1;
    }
    Some(order.split_off(1))
}
